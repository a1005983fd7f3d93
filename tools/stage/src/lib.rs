//! The stand-in game: plays a stage or a recording on the real runtime, and tells what happens.
//!
//! This crate serves the `loiter` command of the same version. Its API is not a promise; the output
//! that it gives is.

mod asking;
mod calendar;
mod closing;
mod happening;
mod performance;
mod replay;
mod reports;
mod roster;
mod verdict;
mod view;

pub use closing::CutShort;
pub use happening::{Audience, Happening, Loss};
pub use performance::Performance;
pub use replay::recording::{LARGEST_RECORDING, Recording, is_recording, load_recording};
pub use replay::rerun::Rerun;
pub use reports::json::{end_json, happening_json, number_json, site_json};
pub use reports::narrate::{clock, describe_fault, explain_fault, narrate};
pub use reports::why::{explanation_json, explanation_text, prospect_json};
pub use reports::why_places::Prospect;
pub use reports::why_there::Whereabouts;
pub use roster::subjects;
pub use verdict::{Outcome, Shortfall, Verdict};
pub use view::View;
