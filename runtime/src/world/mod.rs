//! The one object that a game talks to.

mod despawn;
mod facts;
mod feelings;
mod population;
mod record;
mod replay;
mod save;
mod schedule;
mod survey;
mod why;

use std::fmt;
use std::time::Duration;

use rustc_hash::FxHashMap;

pub(crate) use despawn::Keeper;
pub use facts::{Fact, Holder};
pub(crate) use population::checked_area;
pub use replay::Replay;
pub use save::{Adjustment, Restored};
pub use survey::Part;
pub use why::{Explanation, Obstacle, Standing};

use crate::arena::Arena;
use crate::casting::Caster;
use crate::clock::{self, Time};
use crate::entity::{Actor, Location};
use crate::error::Error;
use crate::event::{CloseReason, FailReason, FinishReason, LeaveReason};
use crate::event_buffer::Events;
use crate::handle::{ActorId, LocationId, Ticket};
use crate::machine::{Machine, Reads};
use crate::name::Name;
use crate::program::Program;
use crate::scene::{Commons, Play};
use crate::value::Word;
use despawn::Mentions;
use record::{Call, Id, Recording};
use schedule::Schedule;

/// So many locations stay in the processor's cache, and fetching them ahead gains nothing.
const CACHED_LOCATIONS: usize = 1024;

/// Locations, props and actors, and the scenes that play among them.
///
/// Scenes settle in [`tick`](Self::tick), and when the game reports on an action, takes an actor
/// out, stops a scene or removes something from one. Facts and positions that the game sets are seen
/// at the next settling. Events pile up until the game [takes](Self::take_events) them.
#[derive(Clone)]
pub struct World {
    pub(crate) program: Program,
    pub(crate) locations: Arena<Location>,
    pub(crate) commons: Commons,
    pub(crate) machine: Box<Machine>,
    pub(crate) caster: Caster,
    schedule: Schedule,
    recorder: Recording,
    pub(crate) mentions: Mentions,
    /// By location, whether its scene may care where its actors are. If not, a move need not visit it.
    watching_poses: Vec<bool>,
    /// For each world fact, the locations that offer a script that reads it. Some may be gone.
    readers: FxHashMap<Name, Vec<LocationId>>,
    /// The clock before it is rounded down, so that ticks of a 60th of a second do not drift.
    nanoseconds: u64,
    actor_births: u64,
    location_births: u64,
    /// The highest ticket serial of any removed location. A new one goes on from there.
    retired_tickets: u64,
    /// When next to give back memory, and the most events that were taken at once since the last time.
    trim_at: Time,
    most_events: usize,
    /// The most events for which a buffer keeps its room.
    roomiest: usize,
}

impl World {
    /// An empty world at time 0. The same program, seed and calls give the same events.
    pub fn new(program: Program, seed: u64) -> Self {
        Self {
            commons: Commons { seed, nature: program.nature(), ..Commons::default() },
            program,
            locations: Arena::default(),
            machine: Box::default(),
            caster: Caster::default(),
            schedule: Schedule::default(),
            recorder: Recording::default(),
            mentions: Mentions::default(),
            watching_poses: Vec::new(),
            readers: FxHashMap::default(),
            nanoseconds: 0,
            actor_births: 0,
            location_births: 0,
            retired_tickets: 0,
            trim_at: 0,
            most_events: 0,
            roomiest: usize::MAX,
        }
    }

    /// The program that it plays.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The clock: the sum of all ticks, in whole microseconds.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.commons.now as u64)
    }

    /// Whether to give the events `Fired` and `Entered`. Off at first.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.record(|| Some(Call::SetTracing(tracing)));
        self.commons.tracing = tracing;
    }

    /// Whether to test the scripts' `never` rows each time a scene comes to rest, and give a fault
    /// for one that is true. Off at first. It costs time, and changes nothing else.
    pub fn set_checking(&mut self, checking: bool) {
        self.record(|| Some(Call::SetChecking(checking)));
        if !std::mem::replace(&mut self.commons.checking, checking) && checking {
            // A scene that sleeps has not yet noted what its `never` rows read.
            self.wake_everything();
        }
    }

    /// Advances the clock, then settles and casts wherever that could come to anything.
    ///
    /// A tick of no length is a way to have new facts and positions seen at once.
    pub fn tick(&mut self, elapsed: Duration) {
        let elapsed = u64::try_from(elapsed.as_nanos()).unwrap_or(u64::MAX);
        self.record(|| Some(Call::Tick(elapsed)));
        self.nanoseconds = self.nanoseconds.saturating_add(elapsed);
        self.commons.now = (self.nanoseconds / 1000) as Time;
        self.commons.seconds = clock::seconds(self.commons.now);
        if self.commons.now >= self.trim_at {
            self.trim();
        }
        self.schedule.begin_tick(&mut self.locations, self.commons.now);
        while let Some(index) = self.schedule.next_visit() {
            self.visit(index);
        }
    }

    /// Until the clock reaches this time, a tick will do nothing unless another call comes first.
    /// `None` if no tick ever would.
    pub fn next_due(&self) -> Option<Duration> {
        self.schedule
            .earliest()
            .map(|time| Duration::from_micros(time.max(self.commons.now) as u64))
    }

    /// Replaces the content of `events` with all that has happened since the last call.
    #[inline]
    pub fn take_events(&mut self, events: &mut Events) {
        events.clear(self.roomiest);
        self.most_events = self.most_events.max(self.commons.events.len());
        std::mem::swap(events, &mut self.commons.events);
    }

    /// Reports that an action succeeded. Gives `false`, and does nothing, if it was already over.
    pub fn finish(&mut self, ticket: Ticket) -> bool {
        self.preload(&[ticket]);
        self.finish_preloaded(ticket)
    }

    #[inline(never)]
    fn finish_preloaded(&mut self, ticket: Ticket) -> bool {
        self.record(|| Some(Call::Finish(Id::of(ticket.to_bits()))));
        self.report(ticket, |play, machine, seat| {
            play.finish(machine, seat, FinishReason::Reported)
        })
    }

    /// The same as [`finish`](Self::finish) for each ticket in turn. In a large world it is faster,
    /// since the scenes are fetched from memory together.
    pub fn finish_all(&mut self, tickets: &[Ticket]) {
        for tickets in tickets.chunks(16) {
            self.preload(tickets);
            tickets.iter().for_each(|&ticket| _ = self.finish_preloaded(ticket));
        }
    }

    #[inline]
    fn preload(&self, tickets: &[Ticket]) {
        if self.locations.places() > CACHED_LOCATIONS {
            let locations =
                || tickets.iter().filter_map(|ticket| self.locations.at(ticket.location()));
            locations().for_each(Location::preload);
            locations().for_each(|location| location.scene.preload());
        }
    }

    /// Reports that an action failed. Gives `false`, and does nothing, if it was already over.
    pub fn fail(&mut self, ticket: Ticket) -> bool {
        self.record(|| Some(Call::Fail(Id::of(ticket.to_bits()))));
        self.report(ticket, |play, machine, seat| play.fail(machine, seat, FailReason::Reported))
    }

    /// Makes an actor leave its scene, and says whether it was in one. To keep it from being cast
    /// somewhere else at the next tick, also [set its casting](Self::set_casting).
    pub fn take_out(&mut self, actor: ActorId) -> Result<bool, Error> {
        self.record(|| Some(Call::TakeOut(Id::of(actor.to_bits()))));
        let Some(location) = self.actor(actor)?.location() else { return Ok(false) };
        self.play(location, |play, machine| {
            if let Some(seat) = play.here.scene.seat_of(Word::actor(actor)) {
                play.leave(machine, seat, LeaveReason::TakenOut);
                play.settle(machine);
            }
        });
        Ok(true)
    }

    /// Begins closing the scene at a location, or if it is closing already, makes everyone leave.
    /// Says whether there was a scene.
    pub fn stop(&mut self, location: LocationId) -> Result<bool, Error> {
        self.record(|| Some(Call::Stop(Id::of(location.to_bits()))));
        self.location(location)?;
        let stopped = self.play(location.0.index, |play, machine| {
            if play.here.scene.is_closing() {
                play.dismiss(machine, LeaveReason::Stopped);
            } else {
                play.close(machine, CloseReason::Stopped);
                play.settle(machine);
            }
        });
        Ok(stopped.is_some())
    }

    /// Forgets all that lets scenes sleep, which must change nothing but the time that the next calls
    /// take. Not part of the public API.
    #[doc(hidden)]
    pub fn wake_everything(&mut self) {
        for index in 0..self.locations.places() as u32 {
            if let Some(location) = self.locations.at_mut(index) {
                if location.scene.script.is_some() {
                    location.scene.rouse(|_| true);
                }
                self.recast(index);
            }
        }
    }

    #[inline]
    fn report(&mut self, ticket: Ticket, end: impl FnOnce(&mut Play, &mut Machine, usize)) -> bool {
        let reported = self.play(ticket.location(), |play, machine| {
            let seat = play.seat_of_ticket(ticket)?;
            end(play, machine, seat);
            play.settle(machine);
            Some(())
        });
        reported.flatten().is_some()
    }

    /// Gives back the memory of a burst, such as a whole town starting in one tick, once it is well past.
    #[cold]
    fn trim(&mut self) {
        self.trim_at = clock::after(self.commons.now, 4.0);
        self.roomiest = 8 * std::mem::take(&mut self.most_events).max(512);
        self.caster.grid.trim();
        self.schedule.trim();
    }

    /// One location's part of a tick.
    pub(crate) fn visit(&mut self, index: u32) {
        self.play(index, |play, machine| {
            if !machine.is_ahead(play.here.scene.closes_at, play.now()) {
                play.dismiss(machine, LeaveReason::TimedOut);
            } else {
                play.settle(machine);
            }
        });
        let here = &mut self.locations[index];
        if here.cast_at <= self.commons.now {
            self.machine.refill_budget();
            self.caster.cast(&self.program, here, &mut self.commons, &mut self.machine);
            self.play(index, |play, machine| play.settle(machine));
        }
        self.schedule.end_visit(&mut self.locations, index);
    }

    /// Works on the scene at a location, if there is one, and then on what follows for the world.
    #[inline]
    pub(crate) fn play<T>(
        &mut self,
        index: u32,
        work: impl FnOnce(&mut Play, &mut Machine) -> T,
    ) -> Option<T> {
        let here = self.locations.at_mut(index)?;
        let script = self.program.script(here.scene.script?);
        self.machine.refill_budget();
        let result =
            work(&mut Play { script, here, commons: &mut self.commons }, &mut self.machine);
        if here.scene.is_listening_to(Reads::POSES) {
            self.watching_poses[index as usize] = true;
        }
        self.reschedule(index);
        if !self.commons.mentioned.is_empty() {
            self.record_mentions();
        }
        while let Some(actor) = self.commons.freed.pop() {
            self.offer_for_casting(actor);
        }
        Some(result)
    }

    #[inline]
    fn reschedule(&mut self, index: u32) {
        self.schedule.arm(&mut self.locations, index);
    }

    pub(crate) fn actor(&self, actor: ActorId) -> Result<&Actor, Error> {
        self.commons.entities.actors.get(actor.0).ok_or(Error::StaleActor(actor))
    }

    #[inline]
    fn actor_mut(&mut self, actor: ActorId) -> Result<&mut Actor, Error> {
        self.commons.entities.actors.get_mut(actor.0).ok_or(Error::StaleActor(actor))
    }

    pub(crate) fn location(&self, location: LocationId) -> Result<&Location, Error> {
        self.locations.get(location.0).ok_or(Error::StaleLocation(location))
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("now", &self.now()).finish_non_exhaustive()
    }
}
