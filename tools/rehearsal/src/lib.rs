//! Plays a stage with many seeds, and reports what happened and what never did.
//!
//! This crate serves the `loiter` command of the same version. Its API is not a promise; the JSON
//! that it gives is.

mod comparing;
mod fingerprints;
mod heat;
mod json;
mod lines;
mod lives;
mod observe;
mod page;
mod plan;
mod playing;
mod report;
mod roles;
mod shares;
mod sheets;
mod tally;
mod text;
mod track;
mod verdict;
mod wording;

pub use plan::Plan;
pub use report::Report;
