//! Ticks, reports on actions, and the other calls that make scenes play.

use std::time::Duration;

use super::core::World;
use crate::basics::clock::{self, NEVER};
use crate::basics::error::Error;
use crate::basics::event::{CloseReason, FailReason, FinishReason, JoinReason, LeaveReason};
use crate::basics::event_buffer::Events;
use crate::basics::handle::{ActorId, LocationId, Owner, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::v2::recording::{Call, Id};
use crate::scene::play::Play;
use crate::state::scene::Scene;
use crate::systems::casting::roles::RoleSet;

/// So many scenes stay in the processor's cache, and fetching them ahead gains nothing.
const CACHED_SCENES: usize = 1024;

impl World {
    /// Whether to give the events `Fired` and `Entered`. Off at first.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.record(|| Some(Call::SetTracing(tracing)));
        self.shared.tracing = tracing;
    }

    /// Whether to test the scripts' `never` rows each time a scene comes to rest, and give a fault
    /// for one that is true. Off at first. It costs time, and changes nothing else.
    pub fn set_checking(&mut self, checking: bool) {
        self.record(|| Some(Call::SetChecking(checking)));
        if !std::mem::replace(&mut self.shared.checking, checking) && checking {
            // A scene that sleeps has not yet noted what its `never` rows read.
            self.wake_everything();
        }
    }

    /// Advances the clock, then settles and casts wherever that could come to anything.
    ///
    /// A tick of no length is a way to have new facts and positions seen at once.
    #[inline]
    pub fn tick(&mut self, elapsed: Duration) {
        let elapsed = u64::try_from(elapsed.as_nanos()).unwrap_or(u64::MAX);
        self.record(|| Some(Call::Tick(elapsed)));
        self.shared.set_clock(self.shared.nanoseconds.saturating_add(elapsed));
        if self.schedule.earliest().unwrap_or(NEVER).min(self.trim_at) <= self.shared.now {
            self.visit_all_due();
        }
    }

    /// Until the clock reaches this time, a tick will do nothing unless another call comes first.
    /// `None` if no tick ever would.
    #[inline]
    pub fn next_due(&self) -> Option<Duration> {
        self.schedule.earliest().map(|time| Duration::from_micros(time.max(self.shared.now) as u64))
    }

    /// Whether anything has happened since the events were last taken.
    #[inline]
    pub fn has_events(&self) -> bool {
        !self.shared.events.is_empty()
    }

    /// Replaces the content of `events` with all that has happened since the last call.
    #[inline]
    pub fn take_events(&mut self, events: &mut Events) {
        events.clear(self.roomiest);
        if self.shared.events.is_empty() {
            return;
        }
        if let Some(recorder) = &mut self.recorder.0 {
            recorder.before_taking(&self.shared.events);
        }
        let size = self.shared.events.size();
        self.most_events = [0, 1].map(|kind| self.most_events[kind].max(size[kind]));
        std::mem::swap(events, &mut self.shared.events);
    }

    /// Reports that an action succeeded. Gives `false`, and does nothing, if it was already over.
    #[inline]
    pub fn finish(&mut self, ticket: Ticket) -> bool {
        if self.scenes.places() > CACHED_SCENES {
            self.scenes.get(ticket.owner()).into_iter().for_each(Scene::preload_content);
        }
        self.finish_preloaded(ticket)
    }

    /// The same as [`finish`](Self::finish) for each ticket in turn. In a large world it is faster,
    /// since the scenes are fetched from memory together.
    pub fn finish_all(&mut self, tickets: &[Ticket]) {
        if self.scenes.places() <= CACHED_SCENES {
            return tickets.iter().for_each(|&ticket| _ = self.finish_preloaded(ticket));
        }
        for tickets in tickets.chunks(16) {
            let scenes = || tickets.iter().filter_map(|ticket| self.scenes.get(ticket.owner()));
            scenes().for_each(Scene::preload);
            scenes().for_each(Scene::preload_content);
            tickets.iter().for_each(|&ticket| _ = self.finish_preloaded(ticket));
        }
    }

    #[inline(never)]
    fn finish_preloaded(&mut self, ticket: Ticket) -> bool {
        self.record(|| Some(Call::Finish(Id::of(ticket.to_bits()))));
        self.report(ticket, |play, seat| play.finish(seat, FinishReason::Reported))
    }

    /// Reports that an action failed. Gives `false`, and does nothing, if it was already over.
    pub fn fail(&mut self, ticket: Ticket) -> bool {
        self.record(|| Some(Call::Fail(Id::of(ticket.to_bits()))));
        self.report(ticket, |play, seat| play.fail(seat, FailReason::Reported))
    }

    /// Makes an actor leave its scene, and says whether it was in one. To keep it from being cast
    /// somewhere else at the next tick, also [set its casting](Self::set_casting).
    pub fn take_out(&mut self, actor: ActorId) -> Result<bool, Error> {
        self.record(|| Some(Call::TakeOut(Id::of(actor.to_bits()))));
        let Some(owner) = self.actor(actor)?.scene() else { return Ok(false) };
        self.play(owner, |play| {
            if let Some(seat) = play.scene.seat_of(Word::actor(actor)) {
                play.leave(seat, LeaveReason::TakenOut);
                play.settle();
            }
        });
        Ok(true)
    }

    /// Begins closing the scene at a location, or if it is closing already, makes everyone leave.
    /// Says whether there was a scene.
    pub fn stop(&mut self, location: LocationId) -> Result<bool, Error> {
        self.record(|| Some(Call::Stop(Id::of(location.to_bits()))));
        let stopped = self.play(self.owner(location)?, |play| {
            if play.scene.is_closing {
                play.dismiss(LeaveReason::Stopped);
            } else {
                play.close(CloseReason::Stopped);
                play.settle();
            }
        });
        Ok(stopped.is_some())
    }

    /// Has a free actor play a script alone, in a scene of its own that has no location. It takes the
    /// first role that it fits, and says whether there was one. Not part of the public API.
    #[doc(hidden)]
    pub fn play_alone(&mut self, actor: ActorId, script: Name) -> Result<bool, Error> {
        self.record(|| Some(Call::PlayAlone(Id::of(actor.to_bits()), script)));
        let (record, owner) = (self.actor(actor)?, Owner::of_actor(actor.0.index));
        let index = self.program.find_script(script).ok_or(Error::UnknownScript(script))?;
        let role = RoleSet::fitting(&self.program.script(index).roles, record.tags()).first();
        let Some(role) = role.filter(|_| record.scene().is_none()) else { return Ok(false) };
        let tickets = self.shared.retired_tickets;
        let mut scene = Scene::new(LocationId::NOWHERE, record.birth, Ticket::new(owner, tickets));
        // So that its next scene does not repeat the draws of this one.
        scene.steps_taken = tickets;
        self.scenes.put(scene);
        self.caster.grid.remove(&mut self.shared.entities.actors, actor.0.index);
        self.subscribe_to_world_facts(owner, [index]);
        self.machine.refill_budget();
        let (mut play, ..) = self.play_with(owner, index);
        play.open(index, 1);
        play.join(actor, role, JoinReason::Opening);
        self.play(owner, |play| play.settle());
        Ok(true)
    }

    #[inline(always)]
    fn report(&mut self, ticket: Ticket, end: impl FnOnce(&mut Play, usize)) -> bool {
        let reported = self.play(ticket.owner(), |play| {
            let seat = play.scene.seat_of_ticket(ticket)?;
            end(play, seat);
            play.settle();
            Some(())
        });
        reported.flatten().is_some()
    }

    #[inline(never)]
    fn visit_all_due(&mut self) {
        if self.shared.now >= self.trim_at {
            self.trim();
        }
        self.schedule.begin_tick(&mut self.scenes, self.shared.now);
        while let Some(owner) = self.schedule.next_visit() {
            self.visit(owner);
        }
    }

    /// Gives back the memory of a burst, such as a whole town starting in one tick, once it is well past.
    #[cold]
    fn trim(&mut self) {
        self.trim_at = clock::after(self.shared.now, 4.0);
        self.roomiest = std::mem::take(&mut self.most_events).map(|most| 8 * most.max(256));
        if self.shared.events.is_empty() {
            self.shared.events.clear(self.roomiest);
        }
        self.caster.grid.trim();
        self.schedule.trim();
    }

    /// One scene's part of a tick.
    pub(crate) fn visit(&mut self, owner: Owner) {
        self.play(owner, |play| {
            if play.scene.closes_at().is_some_and(|time| !play.is_ahead(time)) {
                play.dismiss(LeaveReason::TimedOut);
            } else {
                play.settle();
            }
        });
        let cast_at = |world: &Self| Some(world.shared.locations.at(owner.location()?)?.cast_at);
        if cast_at(self).is_some_and(|time| time <= self.shared.now) {
            self.cast_at(owner.index());
            self.play(owner, |play| play.settle());
        }
        let next = cast_at(self).unwrap_or(NEVER).min(self.scenes[owner].wake);
        self.schedule.end_visit(&mut self.scenes, owner, next);
    }

    fn cast_at(&mut self, location: u32) {
        let (owner, here) = (Owner::of_location(location), &mut self.shared.locations[location]);
        match self.scenes[owner].script().or(here.offers.first().map(|offer| offer.script)) {
            Some(script) => {
                self.machine.refill_budget();
                let (mut play, caster, program) = self.play_with(owner, script);
                caster.cast(program, &mut play, location);
            }
            None => here.cast_at = NEVER,
        }
    }
}
