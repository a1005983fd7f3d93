//! The stand-in game: reads stage files, and plays them on the real runtime.
//!
//! This crate serves the `loiter` command of the same version. Its API is not a promise; the stage
//! files and the output that it gives are.

mod agenda;
mod dice;
mod file;
mod improvise;
mod inspect;
mod json;
mod load;
mod motion;
mod performance;
mod read;
mod stage;
mod statements;
mod view;
mod watch;

pub use inspect::{Inspection, inspect};
pub use json::{end_json, happening_json, number_json};
pub use load::{Loaded, Production, is_stage, load, load_built, scripts_of, symbols_path};
pub use performance::{Happening, Performance};
pub use stage::{LONGEST_SECONDS, Stage};
pub use view::View;
pub use watch::Watch;

/// This crate has both the compiler and the runtime, so the manual's Rust examples are tested here.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct EmbeddingGuide;
