//! Checks what comes from JavaScript, and makes what goes there.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use js_sys::{Array, ArrayBuffer, Object, Reflect, Uint8Array};
use loiter_dynamic::{Data, Words};
use loiter_runtime::{
    ActorId, Holder, LocationId, Name, Program, PropId, Spot, TextId, Ticket, Value,
};
use wasm_bindgen::prelude::*;

/// The error is thrown.
pub type Outcome<T = ()> = Result<T, JsValue>;

/// The runtime's handles have so many bits. The kind goes above them, as in the C library.
const KEY_BITS: u32 = 48;
const LARGEST_WHOLE: f64 = js_sys::Number::MAX_SAFE_INTEGER;

thread_local! {
    /// Making a string costs more than all else about a field.
    static LABELS: RefCell<HashMap<&'static str, JsValue>> = RefCell::default();
}

pub fn refusal(why: impl ToString) -> JsValue {
    js_sys::Error::new(&why.to_string()).into()
}

pub fn expected<T>(found: Option<T>, what: &str) -> Outcome<T> {
    found.ok_or_else(|| js_sys::TypeError::new(&format!("expected {what}")).into())
}

pub fn optional<T>(value: &JsValue, read: impl Fn(&JsValue) -> Outcome<T>) -> Outcome<Option<T>> {
    if value.is_null_or_undefined() { Ok(None) } else { read(value).map(Some) }
}

pub fn list<T>(value: &JsValue, read: impl Fn(&JsValue) -> Outcome<T>) -> Outcome<Vec<T>> {
    expected(value.dyn_ref::<Array>(), "an array")?.iter().map(|item| read(&item)).collect()
}

/// A list that may be left out.
pub fn items<T>(
    value: Option<impl AsRef<JsValue>>,
    read: impl Fn(&JsValue) -> Outcome<T>,
) -> Outcome<Vec<T>> {
    value.map_or(Ok(Vec::new()), |value| list(value.as_ref(), read))
}

pub fn field(object: &JsValue, key: &'static str) -> Outcome<JsValue> {
    Reflect::get(expected(object.is_object().then_some(object), "an object")?, &label(key))
}

pub fn number(value: &JsValue) -> Outcome<f64> {
    expected(value.as_f64(), "a number")
}

pub fn whole<T: TryFrom<u64>>(value: &JsValue) -> Outcome<T> {
    let fits = |number: &f64| number.fract() == 0.0 && (0.0..=LARGEST_WHOLE).contains(number);
    let number = value.as_f64().filter(fits).and_then(|number| T::try_from(number as u64).ok());
    expected(number, "a whole number that is in range")
}

pub fn seconds(value: &JsValue) -> Outcome<Duration> {
    expected(value.as_f64().and_then(loiter_dynamic::seconds), "a number of seconds, 0 or more")
}

pub fn word(value: &JsValue) -> Outcome<String> {
    expected(value.as_string(), "a string")
}

pub fn bytes(value: &JsValue) -> Outcome<Vec<u8>> {
    let viewed = || value.dyn_ref::<ArrayBuffer>().map(|buffer| Uint8Array::new(buffer));
    let array = value.dyn_ref::<Uint8Array>().cloned().or_else(viewed);
    Ok(expected(array, "a Uint8Array or an ArrayBuffer")?.to_vec())
}

pub fn point(value: &JsValue) -> Outcome<[f64; 3]> {
    match list(value, number)?[..] {
        [x, y] => Ok([x, y, 0.0]),
        ref all => expected(all.try_into().ok(), "two or three coordinates"),
    }
}

pub fn ticket(value: &JsValue) -> Outcome<Ticket> {
    expected(u64::try_from(value.clone()).ok().map(Ticket::from_bits), "a ticket")
}

pub fn thing(value: &JsValue) -> Outcome<Value> {
    let bits = u64::try_from(value.clone()).unwrap_or(0);
    let key = bits & ((1 << KEY_BITS) - 1);
    match bits >> KEY_BITS {
        1 => Ok(ActorId::from_bits(key).into()),
        2 => Ok(PropId::from_bits(key).into()),
        3 => Ok(LocationId::from_bits(key).into()),
        _ => expected(None, "an actor, a prop or a location"),
    }
}

pub fn actor(value: &JsValue) -> Outcome<ActorId> {
    if let Ok(Value::Actor(actor)) = thing(value) { Ok(actor) } else { expected(None, "an actor") }
}

pub fn location(value: &JsValue) -> Outcome<LocationId> {
    if let Ok(Value::Location(at)) = thing(value) { Ok(at) } else { expected(None, "a location") }
}

pub fn holder(value: &JsValue) -> Outcome<Holder> {
    match thing(value) {
        Ok(Value::Actor(actor)) => Ok(actor.into()),
        Ok(Value::Location(location)) => Ok(location.into()),
        _ => expected(value.is_null().then_some(Holder::World), "an actor, a location or null"),
    }
}

pub fn name(words: &Words, value: &JsValue) -> Outcome<Name> {
    Ok(words.name(&word(value)?))
}

pub fn value(words: &Words, value: &JsValue) -> Outcome<Value> {
    if let Some(number) = value.as_f64() {
        Ok(number.into())
    } else if value.is_string() {
        name(words, value).map(Value::from)
    } else if value.is_array() {
        Spot::new(point(value)?).map(Value::from).map_err(refusal)
    } else if value.is_object() {
        let id = optional(&field(value, "id")?, whole)?.map(TextId::from_bits);
        id.map_or_else(|| word(&field(value, "text")?).map(|it| TextId::new(&it)), Ok)
            .map(Value::from)
    } else {
        expected(
            thing(value).ok(),
            "a number, a word, a text, a point, an actor, a prop or a location",
        )
    }
}

pub fn to_js(data: Data, words: &Words, program: &Program) -> JsValue {
    let again = |data| to_js(data, words, program);
    match data {
        Data::Nothing => JsValue::NULL,
        Data::Flag(flag) => flag.into(),
        Data::Count(count) => count.into(),
        Data::Words(text) => text.into(),
        Data::Label(text) => label(text),
        Data::Ticket(ticket) => ticket.to_bits().into(),
        Data::Site(site) => words.place(site).into(),
        Data::List(items) => items.into_iter().map(again).collect::<Array>().into(),
        Data::Record(fields) => {
            let object = Object::new();
            for (key, value) in fields {
                // Nothing can refuse a field of a new object.
                _ = Reflect::set(&object, &label(key), &again(value));
            }
            object.into()
        }
        Data::Value(Value::Number(number)) => number.into(),
        Data::Value(Value::Symbol(name)) => words.spelling(name).into(),
        Data::Value(Value::Text(id)) => {
            let text = program.text(id).unwrap_or_default().to_owned();
            again(Data::Record(vec![("text", text.into()), ("id", (id.to_bits() as f64).into())]))
        }
        Data::Value(Value::Actor(actor)) => (1 << KEY_BITS | actor.to_bits()).into(),
        Data::Value(Value::Prop(prop)) => (2 << KEY_BITS | prop.to_bits()).into(),
        Data::Value(Value::Location(location)) => (3 << KEY_BITS | location.to_bits()).into(),
        Data::Value(Value::Point(spot)) => again(spot.position().into_iter().collect()),
        Data::Value(_) => JsValue::UNDEFINED,
    }
}

fn label(text: &'static str) -> JsValue {
    LABELS.with_borrow_mut(|labels| labels.entry(text).or_insert_with(|| text.into()).clone())
}
