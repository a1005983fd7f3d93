//! Where the stage's actors are, and where they are walking.

use std::collections::BTreeMap;

use loiter_project::geometry::{distance, part_way};
use loiter_project::stage::{Point, Stage, Time, micros};
use loiter_runtime::World;

use super::detours::Detours;
use super::paths::Paths;
use crate::view::View;

#[derive(Clone)]
pub(crate) struct Motion {
    /// By the actor's index in the stage.
    positions: Vec<Point>,
    walks: BTreeMap<usize, Walk>,
    /// On a stage with walls, it moves the walkers.
    detours: Option<Box<Detours>>,
    /// Whether the latest walk had no way to go.
    pub is_lost: bool,
}

#[derive(Clone)]
struct Walk {
    from: Point,
    to: Point,
    starts: Time,
    ends: Time,
    /// Whether its action is over when it gets there.
    is_a_journey: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Haste {
    /// Metres a second.
    Speed(f64),
    ThereBy(Time),
}

impl Motion {
    pub fn new(stage: &Stage) -> Self {
        Self {
            positions: stage.actors.iter().map(|actor| actor.at).collect(),
            walks: BTreeMap::new(),
            detours: Paths::of(stage).map(|paths| Detours::new(paths).into()),
            is_lost: false,
        }
    }

    pub fn add(&mut self, at: Point) {
        self.positions.push(at);
    }

    pub fn position(&self, actor: usize) -> Point {
        self.positions[actor]
    }

    pub fn is_still(&self) -> bool {
        self.walks.is_empty()
    }

    pub fn place(&mut self, actor: usize, at: Point) {
        self.halt(actor);
        self.positions[actor] = at;
    }

    #[inline]
    pub fn halt(&mut self, actor: usize) {
        if self.walks.remove(&actor).is_some() {
            self.detours.iter_mut().for_each(|detours| detours.halt(actor));
        }
    }

    /// Sets off, to stop `gap` metres short. Gives the time of arrival.
    pub fn walk(
        &mut self,
        view: &View,
        actor: usize,
        (towards, gap): (Point, f64),
        haste: Haste,
    ) -> Time {
        let (from, now) = (self.positions[actor], view.now);
        let trip = self.detours.as_ref().map(|it| it.trip(&view.world, [from, towards], gap));
        self.is_lost = matches!(trip, Some(None));
        let (trip, straight) = (trip.flatten(), distance(from, towards));
        let metres = trip.as_ref().map_or(straight - gap, |trip| trip.metres());
        if metres <= 0.0 || self.is_lost {
            return now;
        }
        let ends = match haste {
            Haste::Speed(speed) => {
                now + micros((metres / speed).min(loiter_project::LONGEST_SECONDS))
            }
            Haste::ThereBy(time) => time,
        };
        let mut to =
            if gap > 0.0 { part_way(from, towards, 1.0 - gap / straight) } else { towards };
        if let Some((detours, trip)) = self.detours.as_mut().zip(trip) {
            to = trip.end();
            detours.set_off(actor, trip, [now, ends]);
        }
        self.walks.insert(actor, Walk { from, to, starts: now, ends, is_a_journey: false });
        ends
    }

    /// Notes that an actor's action is nothing but its walk.
    pub fn make_a_journey(&mut self, actor: usize) {
        self.walks.entry(actor).and_modify(|walk| walk.is_a_journey = true);
    }

    pub fn journeys_end(&self, actor: usize) -> Option<Point> {
        self.walks.get(&actor).filter(|walk| walk.is_a_journey).map(|walk| walk.to)
    }

    /// The corners that an actor has yet to pass, and its end. There are none on a stage without walls.
    pub fn way_ahead(&self, actor: usize) -> &[Point] {
        self.detours.as_ref().map_or(&[], |detours| detours.way_ahead(actor))
    }

    /// Brings every walk up to the view's time, and tells its world.
    pub fn advance(&mut self, view: &mut View) {
        if self.is_still() {
            return;
        }
        let (View { world, actors, now, production, .. }, positions) = (view, &mut self.positions);
        let tell = |world: &mut World, actor: usize, at| {
            _ = actors[actor].map(|it| world.move_actor(it, at))
        };
        let Some(detours) = &mut self.detours else {
            return self.walks.retain(|&actor, walk| {
                let share = (*now - walk.starts) as f64 / (walk.ends - walk.starts) as f64;
                positions[actor] =
                    if *now < walk.ends { part_way(walk.from, walk.to, share) } else { walk.to };
                tell(world, actor, positions[actor]);
                *now < walk.ends
            });
        };
        let is_there = |actor: usize| {
            let routine = production.stage.actors[actor].routine;
            actors[actor].is_some_and(|it| world.is_unseen(it) == Ok(false))
                && !routine.is_some_and(|it| production.program.is_director(it))
        };
        for (actor, heading) in detours.advance(world, *now, positions, is_there) {
            tell(world, actor, positions[actor]);
            _ = actors[actor].map(|it| world.face_actor(it, heading));
        }
        self.walks.retain(|_, walk| *now < walk.ends);
    }
}
