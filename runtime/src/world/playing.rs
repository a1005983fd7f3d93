//! Events, reports on actions, and the other calls that make scenes play at once.

use super::core::World;
use crate::basics::error::Error;
use crate::basics::event::{CloseReason, FailReason, FinishReason, LeaveReason};
use crate::basics::event_buffer::{Events, Mark};
use crate::basics::handle::{ActorId, LocationId, Ticket};
use crate::format::v2::recording::{Call, Id};
use crate::scene::play::Play;
use crate::state::scene::Scene;
use crate::systems::fetcher::TOGETHER;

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
        if self.fetcher().is_some() {
            self.scenes.get(ticket.owner()).into_iter().for_each(Scene::prefetch_content);
        }
        self.finish_one(ticket)
    }

    /// The same as [`finish`](Self::finish) for each ticket in turn. In a large world it is faster,
    /// since the scenes are fetched from memory together.
    pub fn finish_all(&mut self, tickets: &[Ticket]) {
        for tickets in tickets.chunks(TOGETHER) {
            if let Some(fetcher) = self.fetcher() {
                fetcher.finishes(tickets);
            }
            tickets.iter().for_each(|&ticket| _ = self.finish_one(ticket));
        }
    }

    #[inline(never)]
    fn finish_one(&mut self, ticket: Ticket) -> bool {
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
