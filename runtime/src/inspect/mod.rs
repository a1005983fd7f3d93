//! Looking into a world from outside: "Why not?", replays, and the hooks of the tools.

#[cfg(feature = "explore")]
mod choices;
#[cfg(feature = "inspect")]
mod clues;
#[cfg(feature = "inspect")]
pub(crate) mod explanation;
#[cfg(feature = "explore")]
pub(crate) mod guide;
#[cfg(feature = "explore")]
mod instruments;
#[cfg(feature = "explore")]
pub(crate) mod journal;
#[cfg(feature = "explore")]
mod overhearing;
#[cfg(feature = "inspect")]
mod prospects;
#[cfg(feature = "explore")]
pub(crate) mod questions;
#[cfg(feature = "replay")]
pub(crate) mod replay;
#[cfg(feature = "explore")]
pub(crate) mod snapshot;
#[cfg(feature = "inspect")]
pub(crate) mod why;
#[cfg(feature = "explore")]
pub(crate) mod why_not_cast;
