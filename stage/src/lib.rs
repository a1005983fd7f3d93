//! The stand-in game: reads stage files, and plays them on the real runtime.
//!
//! This crate serves the `loiter` command of the same version. Its API is not a promise; the stage
//! files and the output that it gives are.

mod agenda;
mod amend;
mod closing;
mod dice;
mod file;
mod guess_inputs;
mod happening;
mod improvise;
mod inquiry;
mod inspect;
mod json;
mod load;
mod motion;
mod narrate;
mod performance;
mod production;
mod reach;
mod read;
mod recording;
mod roster;
mod scripts;
mod stage;
pub mod verify;
mod view;
mod warnings;
mod watch;
mod why;
mod write;

pub use closing::CutShort;
pub use happening::{Audience, Happening, Loss};
pub use inspect::{Inspection, inspect, inspect_in};
pub use json::{end_json, happening_json, number_json, site_json};
pub use load::{Loaded, is_stage, load, load_built, load_each, load_in, scripts_of, symbols_path};
pub use narrate::{clock, describe_fault, explain_fault, narrate};
pub use performance::Performance;
pub use production::Production;
pub use recording::{LARGEST_RECORDING, Recording, Rerun, is_recording, load_recording};
pub use roster::subjects;
pub use stage::{LONGEST_SECONDS, Stage};
pub use view::View;
pub use watch::Watch;
pub use why::{explanation_json, explanation_text};

/// This crate has both the compiler and the runtime, so the manual's Rust examples are tested here.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
#[doc = include_str!("../../docs/saves.md")]
struct EmbeddingGuide;
