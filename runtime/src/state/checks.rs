//! What is still to be looked at in a settling.

use std::ops::{BitOr, BitOrAssign};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Checks(u8);

impl Checks {
    pub const NONE: Self = Self(0);
    /// The action might finish, or fail.
    pub const UNTIL: Self = Self(1);
    pub const WHILE: Self = Self(2);
    /// A turn might come to something.
    pub const TURN: Self = Self(4);
    pub const DEPARTURE: Self = Self(8);
    /// A joint action may have lost a partner.
    pub const PARTNERS: Self = Self(32);
    pub const ENDINGS: Self =
        Self(Self::UNTIL.0 | Self::WHILE.0 | Self::DEPARTURE.0 | Self::PARTNERS.0);
    pub const ALL_OF_A_MEMBER: Self = Self(Self::UNTIL.0 | Self::WHILE.0 | Self::TURN.0);
    /// Some member may be sleeping until a certain time, or the scene is closing.
    pub const TIMER: Self = Self(16);

    #[inline]
    pub fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    /// Removes a check, and says whether it was there.
    #[inline]
    pub fn take(&mut self, check: Self) -> bool {
        let had = self.has(check);
        self.0 &= !check.0;
        had
    }
}

impl BitOr for Checks {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Checks {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
