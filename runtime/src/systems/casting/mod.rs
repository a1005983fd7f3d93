//! Starts scenes and brings actors into them.

mod candidates;
pub(crate) mod caster;
pub(crate) mod openings;
mod places;
