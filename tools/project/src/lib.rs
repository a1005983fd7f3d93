//! Finds, loads, checks and watches a project: its scripts, and the stages on which they play.
//!
//! This crate serves the `loiter` command of the same version. Its API is not a promise; the stage
//! files that it reads are.

mod check;
pub mod code;
mod day;
mod file;
mod finding;
pub mod geometry;
mod guess_inputs;
mod improvise;
mod live_edits;
mod load;
mod overview;
mod production;
pub mod reach;
mod read;
mod scripts;
mod sheets;
pub mod stage;
pub mod tuning;
mod warnings;
mod watch;
mod write;

pub use check::{Inspection, inspect};
pub use finding::Finding;
pub use load::{
    Loaded, Loader, is_stage, load, load_built, load_each, load_language, scripts_of, symbols_path,
};
pub use production::{Production, is_same_program};
pub use stage::{LONGEST_SECONDS, Stage};
pub use watch::Watch;

/// This crate has both the compiler and the runtime, so the manual's Rust examples are tested here.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
#[doc = include_str!("../../../docs/saves.md")]
struct EmbeddingGuide;
