//! Everything that the language says about how a scene plays.

mod actions;
mod changes;
pub(crate) mod choose;
pub(crate) mod claims;
mod endings;
mod guests;
mod lines;
mod membership;
mod nevers;
mod outcomes;
pub(crate) mod play;
mod setbacks;
mod settle;
mod stack;
mod steps;
mod visits;
