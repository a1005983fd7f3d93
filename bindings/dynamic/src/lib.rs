//! What the bindings for JavaScript and Godot share. In those languages a name is a string and an answer is
//! plain data, so both are made here, once. It is no API for games.

mod answers;
mod data;
mod events;
mod words;

pub use answers::{adjustment, explanation, facts, mood, part, routine, under_way, vacancy};
pub use data::Data;
pub use events::event;
pub use loiter_formatter::Formatter;
pub use words::{Words, emotion, load, seconds};
