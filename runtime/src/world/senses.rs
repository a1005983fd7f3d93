//! Walls and sight, and keeping track of who is where for those who wait to notice it.

use super::core::World;
use crate::basics::clock::{self, NEVER, Time};
use crate::basics::error::Error;
use crate::basics::geometry::{Up, checked_position};
use crate::basics::handle::ActorId;
use crate::basics::value::Word;
use crate::format::v2::recording::{Call, Id};
use crate::limits;
use crate::state::life::Sight;
use crate::state::nearby::Patch;
use crate::state::news::Topic;
use crate::state::walls::Walls;

/// One who walks unseen is filed under so many metres of its way at a time.
const STRETCH: f64 = 24.0;

impl World {
    /// Says which axis is up, for walls, sight and spots. At first it is `z`.
    pub fn set_up(&mut self, up: Up) {
        self.record(|| Some(Call::SetUp(up)));
        if up != self.up() {
            self.shared.senses.walls = Walls::new(up, self.walls());
            if self.shared.senses.nearby.is_some() {
                self.file_everything();
            }
            self.wake_everything();
        }
    }

    /// The axis that is up.
    pub fn up(&self) -> Up {
        self.shared.senses.walls.up()
    }

    /// Adds a straight wall, through which nobody sees at any height. Signals pass it, and so do the unseen.
    pub fn add_wall(&mut self, from: [f64; 3], to: [f64; 3]) -> Result<(), Error> {
        self.record(|| Some(Call::AddWall([from, to])));
        let ends = [checked_position(from)?, checked_position(to)?];
        if self.up().flat(from) == self.up().flat(to) {
            return Err(Error::OutOfRange { what: "length of a wall (above 0, seen from above)" });
        } else if self.shared.senses.walls.count() == limits::WALLS {
            return Err(Error::Full { what: "walls", limit: limits::WALLS });
        }
        self.shared.senses.walls.add(ends);
        self.tell_followers(Topic::Walls);
        Ok(())
    }

    /// Removes the wall with these ends, as when a door opens. Says whether there was one.
    pub fn remove_wall(&mut self, from: [f64; 3], to: [f64; 3]) -> bool {
        self.record(|| Some(Call::RemoveWall([from, to])));
        let was_there = checked_position(from).and(checked_position(to)).is_ok()
            && self.shared.senses.walls.remove([from, to]);
        if was_there {
            self.tell_followers(Topic::Walls);
        }
        was_there
    }

    /// The two ends of each wall.
    pub fn walls(&self) -> Vec<[[f64; 3]; 2]> {
        self.shared.senses.walls.all()
    }

    /// Whether there is a wall between two points.
    pub fn has_wall_between(&self, one: [f64; 3], other: [f64; 3]) -> Result<bool, Error> {
        Ok(self.shared.senses.walls.divide(checked_position(one)?, checked_position(other)?))
    }

    /// Sets how far an actor sees, and how wide its field of view is. At first 20 metres and 120 degrees.
    pub fn set_sight(&mut self, actor: ActorId, metres: f64, degrees: f64) -> Result<(), Error> {
        self.record(|| Some(Call::SetSight(Id::of(actor.to_bits()), [metres, degrees])));
        self.actor(actor)?;
        let sight = Some(Sight { metres, degrees }).filter(|sight| sight.is_sound());
        let what = "sight (0 metres or more, and 0 to 360 degrees)";
        self.actor_mut(actor)?.life_mut().sight = sight.ok_or(Error::OutOfRange { what })?;
        self.refile(Word::actor(actor));
        Ok(())
    }

    /// The metres and the degrees of an actor's sight.
    pub fn sight(&self, actor: ActorId) -> Result<(f64, f64), Error> {
        let Sight { metres, degrees } =
            self.actor(actor)?.life().map_or(Sight::USUAL, |it| it.sight);
        Ok((metres, degrees))
    }

    /// The edge of what an actor sees, with a point for every few degrees.
    #[cfg(feature = "explore")]
    #[doc(hidden)]
    pub fn outline_of_sight(&self, actor: ActorId) -> Result<Vec<[f64; 3]>, Error> {
        const RAYS: u32 = 180;
        let (from, (metres, degrees)) = (self.actor_position(actor)?, self.sight(actor)?);
        let (walls, up) = (&self.shared.senses.walls, self.up());
        let [x, y] = up.flat(self.shared.entities.facing(Word::actor(actor)).map(f64::from));
        let degrees = if [x, y] == [0.0; 2] { 360.0 } else { degrees };
        let edge = (0..=RAYS).map(|ray| {
            let turn = (f64::from(ray) / f64::from(RAYS) - 0.5) * degrees.to_radians();
            let ((sine, cosine), [across, along]) =
                (libm::sincos(libm::atan2(y, x) + turn), up.flat(from));
            let point = |far: f64| up.level_with(from, [across + cosine * far, along + sine * far]);
            let steps = (0..12).map(|halvings| metres / f64::from(1 << halvings));
            let go_on = |far: f64, step| {
                if far + step > metres || walls.divide(from, point(far + step)) {
                    far
                } else {
                    far + step
                }
            };
            point(steps.fold(0.0, go_on))
        });
        Ok(edge.chain((degrees < 360.0).then_some(from)).collect())
    }

    /// From now on, the world keeps track of who is near whom.
    pub(super) fn file_everything(&mut self) {
        self.shared.senses.nearby = Some(Box::default());
        let things = self.actors().map(Word::actor).chain(self.locations().map(Word::place));
        things.collect::<Vec<_>>().into_iter().for_each(|thing| self.refile(thing));
        self.alert_walkers(|_| true);
    }

    /// Call it when an actor or a location has come, moved, turned or gone.
    #[inline]
    pub(super) fn refile(&mut self, thing: Word) {
        if self.shared.senses.nearby.is_some() {
            self.refile_and_tell(thing);
        }
    }

    #[inline(never)]
    fn refile_and_tell(&mut self, thing: Word) {
        let (shared, up) = (&self.shared, self.up());
        let patch = shared.locate(thing).map(|(here, _)| {
            let life = thing.as_actor().and_then(|it| shared.entities.actors[it.0.index].life());
            let until = self.filed_until(shared.speed_of(thing));
            let ahead = life.filter(|_| until != NEVER).and_then(|life| life.position(until - 1));
            Patch::between(up.flat(here), up.flat(ahead.unwrap_or(here)))
        });
        let before = self.shared.senses.nearby.as_mut().and_then(|it| it.file(thing, patch));
        let Some(actor) = thing.as_actor() else { return };
        self.tell_followers(Topic::Pose(actor.0.index));
        let patches = patch.into_iter().chain(before.filter(|_| before != patch));
        patches.flat_map(Patch::topics_to_tell).for_each(|topic| self.tell_followers(topic));
    }

    /// When one who walks unseen at this speed must be filed anew.
    pub(super) fn filed_until(&self, speed: f64) -> Time {
        let now = self.shared.now;
        let is_filed = speed > 0.0 && self.shared.senses.nearby.is_some();
        if is_filed { clock::after(now, STRETCH / speed).max(now + 1) } else { NEVER }
    }
}
