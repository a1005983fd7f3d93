//! Everything that the language says about how a scene plays.

mod actions;
mod changes;
pub(crate) mod choose;
pub(crate) mod claims;
mod company;
mod conversations;
mod effects;
mod endings;
mod guests;
mod lines;
mod membership;
mod nevers;
mod outcomes;
mod partners;
pub(crate) mod planner;
mod plans;
pub(crate) mod play;
mod reserves;
mod roles;
mod setbacks;
mod settle;
mod stack;
mod steps;
mod tasks;
mod visits;
