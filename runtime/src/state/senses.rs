//! What it takes to notice things beyond one's scene.

use std::collections::VecDeque;

use super::facts::Row;
use super::life::Sight;
use super::nearby::{Nearby, Patch};
use super::shared::Shared;
use super::walls::Walls;
use crate::basics::geometry::{Point, between, distance, dot};
use crate::basics::handle::ActorId;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::Relation;

#[derive(Clone, Default)]
pub(crate) struct Senses {
    pub walls: Walls,
    pub nearby: Option<Box<Nearby>>,
    /// The names of the program's directors.
    pub directors: Vec<Name>,
    /// One for each [`News::Message`](super::news::News::Message).
    pub messages: VecDeque<Message>,
}

/// An event on its way to other scenes.
#[derive(Clone)]
pub(crate) struct Message {
    pub event: Relation,
    pub row: Row,
    pub to: Recipients,
}

#[derive(Clone, Copy)]
pub(crate) enum Recipients {
    Within(f64, Point),
    RoutineOf(ActorId),
}

impl Shared {
    /// Whether it is an actor that plays a director, and so is nowhere.
    pub fn is_a_director(&self, thing: Word) -> bool {
        let routine = || self.life_of(thing)?.routine;
        !self.senses.directors.is_empty()
            && routine().is_some_and(|name| self.senses.directors.contains(&name))
    }

    /// The actors that have a body, each with its index, from one index on.
    pub fn people_from(&self, first: usize) -> impl Iterator<Item = (usize, Word)> {
        let actors = &self.entities.actors;
        let living = (first..actors.places()).filter(|&index| actors.at(index as u32).is_some());
        let all = living.map(|index| (index, Word::actor(ActorId(actors.key(index as u32)))));
        all.filter(|&(_, actor)| !self.is_a_director(actor))
    }

    /// Visits all the people and locations that are in a patch or walking into it, with where each is.
    /// Some come twice, and others may come too.
    pub fn visit_around(&self, patch: Patch, mut visit: impl FnMut(Word, Point)) {
        let mut look_at = |thing| {
            if let Some((position, _)) = self.locate(thing).filter(|_| !self.is_a_director(thing)) {
                visit(thing, position);
            }
        };
        match &self.senses.nearby {
            Some(nearby) => {
                let lists = nearby.around(patch);
                let each = || lists.iter().copied().flatten().copied();
                each().for_each(|thing| match thing.as_actor() {
                    Some(actor) => self.entities.actors.prefetch(actor.0.index),
                    None => self.locations.prefetch(thing.key().index),
                });
                each().for_each(look_at);
            }
            // Only a tool's question comes to this.
            None => self.people_from(0).for_each(|(_, actor)| look_at(actor)),
        }
    }

    /// Metres a second, for an actor who walks unseen. Nothing else moves without the world's being told.
    pub fn speed_of(&self, thing: Word) -> f64 {
        self.life_of_a_walker(thing).map_or(0.0, |life| life.walking_speed(self.now))
    }

    pub fn sight_of(&self, thing: Word) -> Sight {
        self.life_of(thing).map_or(Sight::USUAL, |life| life.sight)
    }

    /// Why a viewer at one point does not see another point. `None` if it does.
    pub fn hides(&self, (viewer, from): (Word, Point), to: Point) -> Option<Hidden> {
        let (Sight { metres, degrees }, up) = (self.sight_of(viewer), self.senses.walls.up());
        let [facing, way] = [self.entities.facing(viewer).map(f64::from), between(from, to)]
            .map(|direction| up.level_with([0.0; 3], up.flat(direction)));
        // The margin lets in what is on the very edge of the view.
        let least = libm::cos((degrees / 2.0).to_radians()) - 1e-6;
        if distance(from, to) > metres {
            Some(Hidden::TooFar)
        } else if dot(facing, way) < least * (dot(facing, facing) * dot(way, way)).sqrt() {
            Some(Hidden::NotFaced)
        } else {
            self.senses.walls.divide(from, to).then_some(Hidden::BehindAWall)
        }
    }
}

/// Why an actor does not see something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hidden {
    /// It is past the actor's range.
    TooFar,
    /// It is outside the actor's field of view.
    NotFaced,
    /// A wall is between the two.
    BehindAWall,
}
