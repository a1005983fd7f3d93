//! What a world that is checking remembers of the actions that the game has yet to report.

use rustc_hash::FxHashMap;

use crate::basics::clock::Time;
use crate::basics::handle::Ticket;

#[derive(Clone, Default)]
pub(crate) struct Watch {
    pub is_off: bool,
    pub looked_at: Time,
    /// How many seconds each action has run.
    pub ages: FxHashMap<Ticket, f64>,
}
