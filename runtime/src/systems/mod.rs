//! What works across scenes: casting, the schedule, and the indexes that keep both from searching.
//!
//! All that they hold follows from the state, so none of it is saved.

pub(crate) mod actor_grid;
pub(crate) mod casting;
pub(crate) mod fetcher;
pub(crate) mod followers;
pub(crate) mod location_grid;
pub(crate) mod mentions;
pub(crate) mod nearest;
pub(crate) mod schedule;
