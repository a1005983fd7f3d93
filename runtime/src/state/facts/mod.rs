//! The tuple space: the facts and counters of one scene, location or actor, or of the world.

pub(crate) mod claim;
mod label;
mod large;
mod small;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use label::Label;
pub(crate) use large::fingerprint;
pub(crate) use small::Block;
pub(crate) use tables::{Facts, Row, Take, fits};
