//! A game's recording, told to an audience as if it were a performance.

pub(crate) mod recording;
pub(crate) mod rerun;
