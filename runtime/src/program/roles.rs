//! Which of a script's roles an actor fits, and which have room.

use std::ops::{BitAnd, BitOr, Not};

use crate::basics::name::Name;
use crate::format::Role;
use crate::limits;

/// A bit for each role, by its place in the script.
#[derive(Clone, Copy, Default)]
pub(crate) struct RoleSet(pub u64);

/// How many actors each role has.
#[derive(Clone, Copy)]
pub(crate) struct Headcount(pub [u16; limits::ROLES]);

pub(crate) fn has_tags(tags: &[Name], role: &Role) -> bool {
    role.tags.iter().all(|(tag, wanted)| tags.contains(tag) == *wanted)
}

impl RoleSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    pub fn of(roles: &[Role], included: impl Fn(usize, &Role) -> bool) -> Self {
        let bit = |(index, role)| u64::from(included(index, role)) << index;
        Self(roles.iter().enumerate().map(bit).sum())
    }

    pub fn fitting(roles: &[Role], tags: &[Name]) -> Self {
        Self::of(roles, |_, role| has_tags(tags, role))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn first(self) -> Option<u8> {
        self.iter().next()
    }

    pub fn iter(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let role = (self.0 != 0).then_some(self.0.trailing_zeros() as u8)?;
            self.0 &= self.0 - 1;
            Some(role)
        })
    }

    /// Says whether it is new.
    pub fn insert(&mut self, role: u8) -> bool {
        let before = self.0;
        self.0 |= 1 << role;
        self.0 != before
    }
}

impl Headcount {
    pub fn of(roles: impl Iterator<Item = u8>) -> Self {
        let mut headcount = Self([0; _]);
        roles.for_each(|role| headcount.add(role));
        headcount
    }

    pub fn add(&mut self, role: u8) {
        self.0[usize::from(role)] += 1;
    }

    pub fn with_room(&self, roles: &[Role]) -> RoleSet {
        RoleSet::of(roles, |index, role| role.max.is_none_or(|max| self.0[index] < max))
    }

    /// The same, with room kept for some others.
    pub fn with_room_beside(&self, roles: &[Role], others: &Self) -> RoleSet {
        RoleSet::of(roles, |at, role| role.max.is_none_or(|max| self.0[at] + others.0[at] < max))
    }

    pub fn below_min(&self, roles: &[Role]) -> RoleSet {
        RoleSet::of(roles, |index, role| self.0[index] < role.min)
    }
}

impl BitAnd for RoleSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for RoleSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for RoleSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
