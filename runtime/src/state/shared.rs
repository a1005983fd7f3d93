//! All of a world's state but its scenes: what any scene can see.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::absences::{Identities, WaitingRoom};
use super::arena::Arena;
use super::entities::Entities;
use super::facts::Facts;
use super::heard::Heard;
use super::life::Life;
use super::location::Location;
use super::news::News;
use super::places::Places;
use super::pursuit::Planning;
use super::senses::Senses;
use crate::basics::clock::{self, Time};
use crate::basics::day::Day;
use crate::basics::event::{FaultKind, Site};
use crate::basics::event_buffer::Events;
use crate::basics::geometry::Point;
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
    pub planning: Planning,
    pub identities: Identities,
    pub waiting: WaitingRoom,
    pub feeling_rules: FeelingRules,
    pub day: Day,
    /// Those of the program.
    pub needs: Vec<Need>,
    pub places: Places,
    pub senses: Senses,
    /// Whether scenes can reach one another, or an actor has been unseen. If not, there is hardly any news.
    pub has_lives: bool,
    /// How many actions have been noted in the actors' lives.
    pub actions_noted: u64,
    /// By actor, whether it may be walking unseen. It spares a look at its life, which lies far off in memory.
    pub may_walk: Vec<bool>,
    /// Until then everyone is unseen.
    pub skips_until: Option<Time>,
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
    pub news: VecDeque<News>,
}

/// A counter that moves by itself. Its relation's unchanged value is the one with which an actor starts.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    pub relation: Relation,
    /// How much it moves in an hour of the day.
    pub rate: f64,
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

    /// The time by which an owner's timers go. While a location is held, that stands still.
    pub fn now_at(&self, owner: Owner) -> Time {
        let here = owner.location().and_then(|index| self.locations.at(index));
        here.and_then(|here| here.extras.as_ref()?.held_since).unwrap_or(self.now)
    }

    /// Where a living entity or a point is, and its home. Only a prop has one, or an actor in a scene who is not
    /// walking unseen.
    #[inline]
    pub fn locate(&self, entity: Word) -> Option<(Point, Option<Owner>)> {
        if self.has_lives || (entity.as_actor().is_none() && entity.as_prop().is_none()) {
            self.locate_any(entity)
        } else {
            self.entities.locate(entity)
        }
    }

    #[inline(never)]
    fn locate_any(&self, entity: Word) -> Option<(Point, Option<Owner>)> {
        if let Some(spot) = entity.as_point() {
            return Some((spot.position(), None));
        } else if let Some(place) = entity.as_place() {
            return Some((self.locations.get(place.0)?.area.centre, None));
        }
        let walked = self.walked_to(entity).map(|position| (position, None));
        walked.or_else(|| self.entities.locate(entity))
    }

    /// Where an actor is, if it is walking unseen.
    pub fn walked_to(&self, actor: Word) -> Option<Point> {
        self.life_of_a_walker(actor)?.position(self.now)
    }

    /// `None` unless it may be walking unseen.
    #[inline]
    pub(super) fn life_of_a_walker(&self, thing: Word) -> Option<&Life> {
        let may_walk = self.may_walk.get(thing.as_actor()?.0.index as usize) == Some(&true);
        may_walk.then(|| self.life_of(thing))?
    }

    /// `None` for anything but an actor that has one.
    #[inline]
    pub(super) fn life_of(&self, thing: Word) -> Option<&Life> {
        self.entities.actors.get(thing.as_actor()?.0)?.life()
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
            let Some((_, home)) = self.locate(entity) else { return false };
            let is_actor = entity.as_actor().is_some();
            let is_here = home.is_some() && home == holder && scope != Scope::Actor;
            if is_of_a_cast(holder, scope, entity) {
                return is_here || self.may_be_named(holder, scope, entity);
            }
            if !is_own(entity) && (is_actor || !is_here) {
                self.mentioned.extend(holder.map(|holder| (entity, holder)));
            }
            true
        })
    }

    /// The same answer for one entity, with nothing noted.
    pub fn may_be_named(&self, holder: Option<Owner>, scope: Scope, entity: Word) -> bool {
        let is_cast =
            || self.entities.actors[entity.key().index].scenes().any(|owner| Some(owner) == holder);
        self.locate(entity).is_some() && (!is_of_a_cast(holder, scope, entity) || is_cast())
    }
}

/// A scene's facts name no actors but its own. A routine's may name anyone.
#[inline]
fn is_of_a_cast(holder: Option<Owner>, scope: Scope, entity: Word) -> bool {
    scope == Scope::Scene && entity.as_actor().is_some() && !holder.is_some_and(Owner::is_actor)
}
