//! All of a world's state but its scenes: what any scene can see.

use rustc_hash::FxHashSet;

use super::arena::Arena;
use super::entities::Entities;
use super::facts::Facts;
use super::heard::Heard;
use super::location::Location;
use crate::basics::clock::{self, Time};
use crate::basics::event::{FaultKind, Site};
use crate::basics::event_buffer::Events;
use crate::basics::handle::{ActorId, Owner};
use crate::basics::value::Word;
use crate::format::{Relation, Scope};

#[derive(Clone, Default)]
pub(crate) struct Shared {
    /// The clock before it is rounded down, so that ticks of a 60th of a second do not drift.
    pub nanoseconds: u64,
    pub now: Time,
    /// The same, as scripts see it.
    pub seconds: f64,
    pub seed: u64,
    pub entities: Entities,
    pub locations: Arena<Location>,
    pub facts: Facts,
    pub heard: Heard,
    pub feeling_rules: FeelingRules,
    /// How many there have ever been.
    pub actor_births: u64,
    pub location_births: u64,
    /// The highest ticket serial of any scene whose owner has lost it. A new one goes on from there.
    pub retired_tickets: u64,
    pub reported: FxHashSet<(Site, FaultKind)>,
    pub events: Events,
    pub tracing: bool,
    pub checking: bool,
    /// Actors that have left a scene, for the world to offer to others.
    pub freed: Vec<ActorId>,
    /// Entities that have been named away from home, and by whom, for the world to remember.
    pub mentioned: Vec<(Word, Owner)>,
}

/// What the scripts of a program agree on about feelings.
#[derive(Clone, Copy, Default)]
pub(crate) struct FeelingRules {
    pub liking: Option<Relation>,
    pub fading: Option<f64>,
}

impl Shared {
    #[inline]
    pub fn set_clock(&mut self, nanoseconds: u64) {
        self.nanoseconds = nanoseconds;
        self.set_now((nanoseconds / 1000) as Time);
    }

    #[inline]
    pub fn set_now(&mut self, now: Time) {
        (self.now, self.seconds) = (now, clock::seconds(now));
    }

    /// `None` if it is gone.
    pub fn facts_of(&self, owner: Owner) -> Option<&Facts> {
        match owner.location() {
            Some(index) => Some(&self.locations.at(index)?.facts),
            None => self.entities.actors.at(owner.index())?.facts(),
        }
    }

    #[inline]
    pub fn facts_of_mut(&mut self, owner: Owner) -> Option<&mut Facts> {
        match owner.location() {
            Some(index) => Some(&mut self.locations.at_mut(index)?.facts),
            None => Some(self.entities.actors.at_mut(owner.index())?.facts_mut()),
        }
    }

    /// Says whether a fact may name these entities, and notes those that it names away from home.
    ///
    /// `holder` is the scene's owner for a scene's fact, and `None` for the world's.
    pub fn admit(&mut self, holder: Option<Owner>, scope: Scope, args: &[Word]) -> bool {
        let is_own = |entity: Word| scope == Scope::Actor && entity == args[0];
        args.iter().filter(|arg| arg.is_entity()).all(|&entity| {
            let Some((_, home)) = self.entities.locate(entity) else { return false };
            let is_actor = entity.as_actor().is_some();
            let is_here = home.is_some() && home == holder && scope != Scope::Actor;
            if scope == Scope::Scene && is_actor {
                return is_here;
            }
            if !is_own(entity) && (is_actor || !is_here) {
                self.mentioned.extend(holder.map(|holder| (entity, holder)));
            }
            true
        })
    }
}
