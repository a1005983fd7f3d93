//! The TypeScript types of parameters and results. To Rust each is any value, so `values.rs` checks it.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

macro_rules! types {
    ($($name:ident = $typescript:literal,)*) => {
        #[wasm_bindgen]
        extern "C" {$(
            #[wasm_bindgen(typescript_type = $typescript)]
            pub type $name;
        )*}
    };
}

types! {
    Actor = "Actor",
    Prop = "Prop",
    Location = "Location",
    Thing = "Thing",
    MaybeThing = "Thing | null",
    Ticket = "Ticket",
    Tickets = "readonly Ticket[]",
    Holder = "Holder",
    Point = "Point",
    Axis = r#""x" | "y" | "z""#,
    Word = "string",
    MaybeWord = "string | null",
    Words = "readonly string[]",
    Number = "number",
    Values = "readonly Value[]",
    Pattern = "readonly (Value | null)[]",
    Casting = "Casting",
    Builds = "Build | readonly Build[]",
    Bytes = "Uint8Array | ArrayBuffer",
    Line = "Line",
    Namer = "(value: Value) => string | null | undefined",
    Events = "Event[]",
    Starts = "Started[]",
    Facts = "Fact[]",
    Part = "Part | null",
    Routine = "Routine | null",
    Mood = "Mood",
    Appraisal = "Appraisal",
    UnderWay = "UnderWay[]",
    Vacancies = "Vacancy[]",
    Explanations = "Explanation[]",
    Adjustments = "Adjustment[]",
    Restored = "Restored",
    Actors = "readonly Actor[]",
    Locations = "readonly Location[]",
    Props = "Prop[]",
}
