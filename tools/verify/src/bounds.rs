//! The limits of a search.

/// With the spares, seats must fit in the bits of a number.
pub(crate) const MOST_ACTORS: usize = 16;

/// How much to explore.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The size of the cast, if not the usual one.
    pub actors: Option<usize>,
    /// Failures, departures, despawns and stops in one run. At most 15.
    pub most_faults: u8,
    /// Events of one name that the game lets wait at once.
    pub most_events: usize,
    /// The budget for each location.
    pub most_states: usize,
    /// The same, in memory.
    pub most_bytes: usize,
    /// A location with more states than this also gets a coarse search. It changes no proven verdict.
    pub exact_states: usize,
    /// Whether the whole stage is played too. Without that, a test can check the proofs against play.
    pub plays: bool,
    /// Whether anything is proved by reasoning. Without that, a test can check the search alone.
    pub reasons: bool,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            actors: None,
            most_faults: 2,
            most_events: 2,
            most_states: 2_000_000,
            most_bytes: 1_000_000_000,
            exact_states: 10_000,
            plays: true,
            reasons: true,
        }
    }
}

/// How far a search has got.
#[derive(Clone, Copy)]
pub struct Progress {
    /// Found so far.
    pub states: usize,
    /// Of those, the ones still to be looked at.
    pub waiting: usize,
}
