//! The small types that every other part speaks in. They know nothing of scripts or scenes.

pub(crate) mod clock;
pub(crate) mod day;
pub(crate) mod draw;
pub(crate) mod emotion;
pub(crate) mod error;
pub(crate) mod event;
pub(crate) mod event_buffer;
pub(crate) mod few;
pub(crate) mod geometry;
pub(crate) mod handle;
pub(crate) mod name;
pub(crate) mod prefetch;
pub(crate) mod spot;
pub(crate) mod value;
