//! Events, reports on actions, and the other calls that make scenes play at once.

use std::hint::black_box;

use super::core::World;
use crate::basics::error::Error;
use crate::basics::event::{CloseReason, FailReason, FinishReason, LeaveReason};
use crate::basics::event_buffer::{Events, Mark};
use crate::basics::handle::{ActorId, LocationId, Owner, Ticket};
use crate::format::v2::recording::{Call, Id};
use crate::scene::play::Play;
use crate::state::entities::Actor;
use crate::state::scene::Scene;

/// So many scenes stay in the processor's cache, and fetching them ahead gains nothing.
const CACHED_SCENES: usize = 1024;
/// So many are fetched side by side.
const TOGETHER: usize = 16;
/// More than so many would not stay in the cache until their turn.
const MOST_PRELOADED: usize = 256;

impl World {
    /// Whether to give the events `Fired`, `Entered` and `TurnedAway`. Off at first.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.record(|| Some(Call::SetTracing(tracing)));
        self.shared.tracing = tracing;
    }

    /// Whether to test the scripts' `never` rows each time a scene comes to rest, and give a fault
    /// for one that is true, or for an action that is overdue. Off at first. It costs time, and changes nothing else.
    pub fn set_checking(&mut self, checking: bool) {
        self.record(|| Some(Call::SetChecking(checking)));
        if !std::mem::replace(&mut self.shared.checking, checking) && checking {
            // A scene that sleeps has not yet noted what its `never` rows read.
            self.wake_everything();
            self.start_watching();
        }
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
        self.sifted = Mark::default();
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
        for tickets in tickets.chunks(TOGETHER) {
            let scenes = || tickets.iter().filter_map(|ticket| self.scenes.get(ticket.owner()));
            scenes().for_each(Scene::preload);
            scenes().for_each(Scene::preload_content);
            if self.shared.has_lives {
                self.preload_lives(tickets);
            }
            tickets.iter().for_each(|&ticket| _ = self.finish_preloaded(ticket));
        }
    }

    #[inline(never)]
    fn preload_lives(&self, tickets: &[Ticket]) {
        let mut actors = [None; TOGETHER];
        for (actor, &ticket) in actors.iter_mut().zip(tickets) {
            let Some(scene) = self.scenes.get(ticket.owner()) else { continue };
            let Some(seat) = scene.seat_of_ticket(ticket) else { continue };
            *actor = self.shared.entities.actors.at(scene.members[seat].id().0.index);
            black_box(scene.extras(seat).is_visiting);
        }
        preload_actors(actors.iter().flatten().copied());
    }

    /// In a large world, fetches the first of some routines from memory together.
    #[inline]
    pub(super) fn preload_routines(&self, owners: impl Iterator<Item = Owner> + Clone) {
        if self.shared.has_lives && self.scenes.places() > CACHED_SCENES {
            let owners = owners.filter(|it| it.is_actor()).take(MOST_PRELOADED);
            let scenes = || owners.clone().filter_map(|owner| self.scenes.get(owner));
            scenes().for_each(Scene::preload);
            owners.clone().for_each(|owner| self.schedule.preload(owner));
            scenes().for_each(Scene::preload_content);
            scenes()
                .filter(|it| !it.members.is_empty())
                .for_each(|it| _ = black_box(it.extras(0).is_visiting));
            preload_actors(owners.filter_map(|it| self.shared.entities.actors.at(it.index())));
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

    /// Makes an actor leave its scene, and says whether it was in one. A visit that brought it there
    /// fails. To keep it from being cast
    /// somewhere else at the next tick, also [set its casting](Self::set_casting).
    pub fn take_out(&mut self, actor: ActorId) -> Result<bool, Error> {
        self.record(|| Some(Call::TakeOut(Id::of(actor.to_bits()))));
        self.actor(actor)?;
        Ok(self.all_at_once(|world| {
            let left = world.pull_out(actor, LeaveReason::TakenOut);
            let was_cast = !left.is_empty();
            world.settle_all(left);
            was_cast
        }))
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

    #[inline(always)]
    pub(super) fn report(&mut self, ticket: Ticket, end: impl FnOnce(&mut Play, usize)) -> bool {
        let reported = self.play(ticket.owner(), |play| {
            let seat = play.scene.seat_of_ticket(ticket)?;
            end(play, seat);
            play.settle();
            Some(())
        });
        reported.flatten().is_some()
    }
}

/// Each pass reads one link further along the way to every actor's life and facts.
fn preload_actors<'a>(actors: impl Iterator<Item = &'a Actor> + Clone) {
    actors.clone().for_each(|actor| _ = black_box(actor.casting()));
    for actor in actors.clone() {
        black_box(
            actor.life().map(|life| (life.is_unseen, life.playing.is_some(), life.heard_of_room)),
        );
        black_box(actor.facts().and_then(|facts| Some(facts.block()?.preload())));
    }
    actors
        .for_each(|actor| _ = black_box(actor.life().and_then(|it| Some(it.visits.first()?.rule))));
}
