//! Finds the cheapest plan, with the chooser and the effects of play on imagined facts.
//!
//! It is an A* search. Its estimate never exceeds what is left to pay, so the first plan found is the cheapest.

mod reach;
mod search;
mod steps;
mod tables;

pub(crate) use search::Outcome;
pub(crate) use steps::Planner;
