//! A summary of what a look at some conditions depended on.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use crate::basics::clock::Time;

/// What could change the result of a look: a change to something that it read, or the clock.
#[derive(Clone, Copy)]
pub(crate) struct Wakeup {
    pub reads: Reads,
    pub time: Time,
}

/// One bit for each thing that can change. Relations share bits in a large script, which costs a
/// needless look at worst.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Reads(u64);

impl Reads {
    pub const NOTHING: Self = Self(0);
    pub const EVERYTHING: Self = Self(u64::MAX);
    /// Who is in the scene, in which role and with which tags.
    pub const MEMBERS: Self = Self(1 << 63);
    /// They change seldom enough to share a bit.
    pub const FEELINGS: Self = Self::MEMBERS;
    pub const STATES: Self = Self(1 << 62);
    pub const ACTIONS: Self = Self(1 << 61);
    pub const DRAWS: Self = Self(1 << 60);
    /// The poses of the scene's actors and the location's props.
    pub const POSES: Self = Self(1 << 59);
    /// The pose of anything else. Nothing tells the scene when that changes, so it must keep looking.
    pub const OUTSIDE: Self = Self(1 << 58);
    /// Another location or actor, about which the scene has asked the world for news.
    pub const AFAR: Self = Self(1 << 57);
    pub const ANY_CHANGE: Self = Self(!Self::OUTSIDE.0);

    pub fn relation(index: u16) -> Self {
        Self(1 << (index % 57))
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitAnd for Reads {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Reads {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Reads {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
