//! Finds numbers for scripts: params that meet a stage's targets, and the times that actions take in a game.
//!
//! This crate serves the `loiter` command of the same version. Its API is not a promise; the output
//! that it gives is.

mod breeding;
mod figures;
mod page;
mod report;
mod search;
mod timings;
mod trial;

pub use report::Report;
pub use search::{Method, Search};
pub use timings::{NOTICE, Timings};

/// To four digits, or else whole.
fn rounded(number: f64) -> f64 {
    if number.abs() >= 1e3 {
        number.round()
    } else {
        format!("{number:.3e}").parse().unwrap_or(number)
    }
}
