//! Times, and moments within them.

use serde::{Deserialize, Serialize};

/// Microseconds.
pub type Time = u64;

/// A moment. Many things happen at one time, and with `entry` only so many of all have.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Cursor {
    pub time: Time,
    #[serde(default)]
    #[cfg_attr(test, ts(optional = nullable))]
    pub entry: Option<usize>,
}

impl Cursor {
    /// It shows all of the run's first instant, but a move from there has that still ahead of it.
    pub fn is_opening(self) -> bool {
        self.entry == Some(0)
    }
}
