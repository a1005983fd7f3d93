//! The interpreter. It answers one condition or formula at a time, and changes nothing in the world.
//! It notes what it read, so that the scene can sleep until some of that changes.

pub(crate) mod activity;
mod candidates;
mod compute;
pub(crate) mod hoping;
mod inner_loop;
mod lookups;
pub(crate) mod matcher;
pub(crate) mod memory;
mod places;
pub(crate) mod readiness;
pub(crate) mod room;
mod search;
mod senses;
pub(crate) mod source;
mod standing;
pub(crate) mod view;
pub(crate) mod watcher;
