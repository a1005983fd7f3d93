//! What a script or a save knows about one name of facts or counters.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use crate::basics::name::Name;

/// All the facts, or all the values of a counter, that share a name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    pub name: Name,
    pub arity: u8,
    pub scope: Scope,
    pub kind: Kind,
    /// The game may change only what is declared.
    pub declared: bool,
}

/// Fingerprints hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scope {
    Scene = 0,
    Prop = 1,
    Location = 2,
    Actor = 3,
    World = 4,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Fact,
    Event,
    Counter { unchanged: f64 },
}

impl Relation {
    pub fn is_counter(&self) -> bool {
        matches!(self.kind, Kind::Counter { .. })
    }

    /// What a counter is until it is changed.
    pub fn unchanged(&self) -> f64 {
        match self.kind {
            Kind::Counter { unchanged } => unchanged,
            Kind::Fact | Kind::Event => 0.0,
        }
    }

    /// That of a kind of prop.
    pub fn of_props(kind: Name) -> Self {
        Self { name: kind, arity: 1, scope: Scope::Prop, kind: Kind::Fact, declared: true }
    }

    /// The words of one of its rows: the arguments, and a counter's value. Never none.
    pub fn width(&self) -> usize {
        (usize::from(self.arity) + usize::from(self.is_counter())).max(1)
    }

    /// Whether the name means one thing throughout a build.
    pub fn is_shared(&self) -> bool {
        matches!(self.scope, Scope::Location | Scope::Actor | Scope::World)
    }

    /// Whether the rows of one would do for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.scope, self.arity, discriminant(&self.kind))
            == (other.scope, other.arity, discriminant(&other.kind))
    }

    /// Whether two scripts may both use this name, one as `self` and one as `other`.
    pub fn agrees_with(&self, other: &Self) -> bool {
        !(self.is_shared() || other.is_shared()) || self.is_like(other)
    }
}
