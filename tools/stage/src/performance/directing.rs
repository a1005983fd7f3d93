//! Plays the events that do what a game does to its day, its locations and its actors.

use std::io;
use std::ops::Range;
use std::time::Duration;

use loiter_project::stage::{Change, micros};
use loiter_runtime::{ActorId, Casting, Error};

use super::{Audience, Happening, Performance, refused};
use crate::calendar::Calendar;

impl<A: Audience> Performance<'_, A> {
    /// The stage's own ticks play it, so all that falls inside it happens in its turn.
    pub(super) fn skip(&mut self, seconds: f64) -> io::Result<()> {
        self.tell(Happening::Skipping { seconds })?;
        self.view.world.start_skip(Duration::from_micros(micros(seconds))).map_err(refused)
    }

    /// Without a day, it stays the same one. But 24:00 is the start of the next.
    pub(super) fn set_time(&mut self, day: Option<u32>, hour: f64) -> io::Result<()> {
        let world = &mut self.view.world;
        let day = day.unwrap_or(world.day()).saturating_add(u32::from(hour == 24.0));
        world.set_time_of_day(day, hour % 24.0).map_err(refused)?;
        self.view.calendar = Calendar::of(world, self.view.now);
        self.replan_expectations();
        self.tell(Happening::TimeSet)
    }

    pub(super) fn hold(&mut self, location: usize, is_held: bool) -> io::Result<()> {
        let location = self.view.locations[location];
        self.tell(Happening::Held { location, is_held })?;
        let world = &mut self.view.world;
        if is_held { world.hold(location) } else { world.release(location) }.map_err(refused)
    }

    pub(super) fn change(&mut self, groups: &[Range<usize>], change: &Change) -> io::Result<()> {
        let stage = self.stage;
        for index in groups.iter().cloned().flatten() {
            let Some(actor) = self.view.actors[index] else { continue };
            self.tell(Happening::Changed { actor: &stage.actors[index].name, change })?;
            self.change_one(index, actor, change).map_err(refused)?;
            self.relay()?;
        }
        Ok(())
    }

    fn change_one(&mut self, index: usize, actor: ActorId, change: &Change) -> Result<(), Error> {
        let world = &mut self.view.world;
        match *change {
            Change::Unseen => world.set_unseen(actor, true),
            Change::Seen => world.set_unseen(actor, false),
            Change::Tags(ref tags) => world.set_tags(actor, tags),
            Change::Assign(None) => world.set_casting(actor, Casting::Nearby),
            Change::Assign(Some(location)) => {
                world.set_casting(actor, Casting::Assigned(self.view.locations[location]))
            }
            Change::Routine(routine) if world.routine(actor)?.map(|it| it.script) == routine => {
                Ok(())
            }
            Change::Routine(routine) => {
                world.set_routine(actor, routine).map(|()| self.rethink(index))
            }
            Change::Suspend => world.suspend_routine(actor).map(drop),
            Change::Resume => world.resume_routine(actor).map(drop),
        }
    }
}
