//! How full a location is, as far as visitors need to know from afar.

use crate::basics::clock::Time;
use crate::basics::handle::ActorId;
use crate::basics::name::Name;
use crate::basics::prefetch::prefetch;

#[derive(Clone, Default)]
pub(crate) struct Room {
    /// A copy of what its scene is like, since one scene cannot look into another.
    pub playing: Option<u32>,
    pub is_closing: bool,
    /// By role, with those who are about to take it by `NEXT_ROLE`.
    pub headcount: Vec<u16>,
    /// Those for whom room is held. All are for one script.
    pub expected: Vec<Expected>,
}

#[derive(Clone, Copy)]
pub(crate) struct Expected {
    pub actor: ActorId,
    pub script: Name,
    pub role: u8,
    /// If it has arrived, when it gives up.
    pub waits_until: Option<Time>,
}

impl Room {
    pub const EMPTY: &Self =
        &Self { playing: None, is_closing: false, headcount: Vec::new(), expected: Vec::new() };

    #[inline]
    pub fn prefetch(&self) {
        prefetch(&self.headcount[..]);
        prefetch(&self.expected[..]);
    }
}
