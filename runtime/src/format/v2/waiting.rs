//! How a save knows a thing again after it has had other handles, and the facts that wait for such things.

use serde::{Deserialize, Serialize};

use super::relation::Relation;
use crate::basics::clock::Time;
use crate::basics::name::Name;
use crate::basics::value::Word;

/// Which actor, prop or location is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub origin: Origin,
    /// The game's own number for it.
    pub key: Option<u64>,
}

/// How a thing first came into a world. No other thing came in just that way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub seed: u64,
    /// A prop has that of its location.
    pub birth: u64,
    pub handle: Word,
    /// A hash of when, where and as what it was added. It is 0 for a thing from version 1.
    pub mark: u32,
}

/// Something stored that cannot be in the world for now, since a thing that it names is away or the scripts
/// give its name another shape.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Waiting {
    /// `None` for the world.
    pub holder: Option<Identity>,
    pub kind: WaitingKind,
    pub row: Vec<Stored>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum WaitingKind {
    Fact(Relation),
    /// One of the facts of the holder's routine, while that is this script.
    RoutineFact(Name, Relation),
    /// The row is that of an intensity, as it was at this time.
    Feeling(Time),
    /// The row is the location to which the holder is assigned.
    Assignment,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Stored {
    Value(Word),
    Thing(Identity),
}

impl Waiting {
    /// `None` if one of the things has no identity.
    pub fn of(
        holder: Option<Word>,
        kind: WaitingKind,
        row: &[Word],
        identity: impl Fn(Word) -> Option<Identity>,
    ) -> Option<Self> {
        let stored = |&word: &Word| match word.is_entity() {
            true => identity(word).map(Stored::Thing),
            false => Some(Stored::Value(word)),
        };
        let holder = holder.map_or(Some(None), |holder| identity(holder).map(Some))?;
        Some(Self { holder, kind, row: row.iter().map(stored).collect::<Option<_>>()? })
    }

    /// Its holder and all that it names.
    pub fn ends(&self) -> impl Iterator<Item = Identity> {
        let named = self.row.iter().filter_map(|stored| match *stored {
            Stored::Thing(identity) => Some(identity),
            Stored::Value(_) => None,
        });
        self.holder.into_iter().chain(named)
    }

    pub fn ends_mut(&mut self) -> impl Iterator<Item = &mut Identity> {
        let named = self.row.iter_mut().filter_map(|stored| match stored {
            Stored::Thing(identity) => Some(identity),
            Stored::Value(_) => None,
        });
        self.holder.iter_mut().chain(named)
    }

    pub fn relation(&self) -> Option<Relation> {
        match self.kind {
            WaitingKind::Fact(relation) | WaitingKind::RoutineFact(_, relation) => Some(relation),
            WaitingKind::Feeling(_) | WaitingKind::Assignment => None,
        }
    }
}
