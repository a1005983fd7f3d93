//! Actors going out of sight and coming back, one at a time or all together in a skip.

use std::time::Duration;

use super::core::World;
use crate::basics::clock::{self, Time};
use crate::basics::error::Error;
use crate::basics::event::{CancelReason, Event, JoinReason, LeaveReason};
use crate::basics::event_buffer::Events;
use crate::basics::handle::{ActorId, LocationId, Owner, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::v2::recording::{Call, Id};
use crate::limits;
use crate::state::life::USUAL_SPEED;
use crate::state::member::End;

/// A skip is played in ticks that end at multiples of this, and leaves out those with nothing due.
const SKIP_STEP: Time = (limits::SKIP_STEP_SECONDS * 1e6) as Time;

impl World {
    /// Has the runtime play an actor's actions, or hands them back to the game.
    ///
    /// On going out of sight, its action is cancelled with the reason `Unseen`, and the game hears no more
    /// of it. On coming back, the game gets `Left` and `Joined` for any change of scene, and `Started` for
    /// what it is doing, with the seconds `elapsed`. Put it at its [position](Self::actor_position) then.
    pub fn set_unseen(&mut self, actor: ActorId, is_unseen: bool) -> Result<(), Error> {
        self.record(|| Some(Call::SetUnseen(Id::of(actor.to_bits()), is_unseen)));
        if self.is_unseen(actor)? != is_unseen {
            self.shared.entities.actors[actor.0.index].life_mut().is_unseen = is_unseen;
            match (self.shared.skips_until, is_unseen) {
                (None, true) => self.hide(actor),
                (None, false) => self.show(actor),
                (Some(_), _) => {}
            }
        }
        Ok(())
    }

    /// Whether the game has marked an actor unseen.
    pub fn is_unseen(&self, actor: ActorId) -> Result<bool, Error> {
        Ok(self.actor(actor)?.life().is_some_and(|life| life.is_unseen))
    }

    /// Sets how many metres a second an actor walks while it is unseen, from its next walk on. At first 1.4.
    pub fn set_speed(&mut self, actor: ActorId, speed: f64) -> Result<(), Error> {
        self.record(|| Some(Call::SetSpeed(Id::of(actor.to_bits()), speed)));
        self.actor(actor)?;
        limits::SPEED
            .contains(&speed)
            .then_some(())
            .ok_or(Error::OutOfRange { what: "speed (0.01 to 1,000,000 m/s)" })?;
        self.actor_mut(actor)?.life_mut().speed = speed;
        Ok(())
    }

    /// How many metres a second an actor walks while it is unseen.
    pub fn speed(&self, actor: ActorId) -> Result<f64, Error> {
        Ok(self.actor(actor)?.life().map_or(USUAL_SPEED, |life| life.speed))
    }

    /// Lives through a length of time with everyone unseen, as for "sleep until morning".
    pub fn skip(&mut self, length: Duration) -> Result<(), Error> {
        self.start_skip(length)?;
        self.continue_skip(usize::MAX);
        Ok(())
    }

    /// Begins a [`skip`](Self::skip), for [`continue_skip`](Self::continue_skip) or plain ticks to play.
    /// If one is under way, the later of the two ends counts.
    pub fn start_skip(&mut self, length: Duration) -> Result<(), Error> {
        let micros = Time::try_from(length.as_micros()).unwrap_or(Time::MAX);
        self.record(|| Some(Call::StartSkip(micros)));
        if clock::seconds(micros) > limits::SKIP_SECONDS {
            return Err(Error::OutOfRange { what: "length of a skip (at most 2,592,000 s)" });
        }
        if self.shared.skips_until.is_none() && micros > 0 {
            self.for_each_actor_in_sight(Self::hide);
        }
        let until = (micros > 0).then_some(self.shared.now + micros);
        self.shared.skips_until = self.shared.skips_until.max(until);
        self.set_lives_alarm();
        Ok(())
    }

    /// Plays on in a skip until about so many scenes and actions have been attended to, and says whether
    /// it is over. However a skip is sliced, it comes out the same.
    pub fn continue_skip(&mut self, work: usize) -> bool {
        let began = self.work_done;
        while let Some(until) = self.shared.skips_until {
            let due = self.next_due().map_or(until, |due| due.as_micros() as Time);
            let step_after =
                |time: Time| (time - time.rem_euclid(SKIP_STEP)).saturating_add(SKIP_STEP);
            let to = step_after((due - 1).max(self.shared.now)).min(until);
            let nanoseconds =
                (to as u64).saturating_mul(1000).saturating_sub(self.shared.nanoseconds);
            self.tick(Duration::from_nanos(nanoseconds));
            self.work_done += 1;
            if self.work_done - began >= work as u64 || self.shared.nanoseconds == u64::MAX {
                break;
            }
        }
        self.shared.skips_until.is_none()
    }

    /// What is left of the skip that is under way, if one is.
    pub fn skip_left(&self) -> Option<Duration> {
        let left = |until: Time| Duration::from_micros((until - self.shared.now).max(0) as u64);
        self.shared.skips_until.map(left)
    }

    /// Whether the runtime plays an actor's actions.
    pub(super) fn is_hidden(&self, actor: ActorId) -> bool {
        self.shared.skips_until.is_some() || self.is_unseen(actor) == Ok(true)
    }

    pub(super) fn end_skip_if_over(&mut self) {
        if self.shared.skips_until.take_if(|until| *until <= self.shared.now).is_some() {
            self.for_each_actor_in_sight(Self::show);
        }
    }

    fn for_each_actor_in_sight(&mut self, visit: fn(&mut Self, ActorId)) {
        self.start_sifting();
        let in_sight = self.actors().filter(|&actor| self.is_unseen(actor) == Ok(false));
        in_sight.collect::<Vec<_>>().into_iter().for_each(|actor| visit(self, actor));
    }

    fn start_sifting(&mut self) {
        self.shared.has_lives = true;
        self.sifted = self.shared.events.mark();
    }

    fn hide(&mut self, actor: ActorId) {
        let scenes = self.roles_of(actor);
        self.shared.entities.actors[actor.0.index].life_mut().last_seen_in = scenes;
        let mut started = Events::new();
        if let Some((ticket, (owner, seat))) = self.renew_ticket(actor)
            && let Some(view) = self.view(owner)
        {
            view.list_running_action(seat, &mut started);
            if let Some(event @ Event::Started { action, .. }) = started.get(0) {
                let reason = CancelReason::Unseen;
                self.shared.events.push(Event::Cancelled { ticket, actor, action, reason });
                self.take_over(event);
            }
        }
        self.start_sifting();
    }

    fn show(&mut self, actor: ActorId) {
        self.stop_walking(actor);
        let now_in = self.roles_of(actor);
        let was_in =
            std::mem::take(&mut self.shared.entities.actors[actor.0.index].life_mut().last_seen_in);
        for &(location, _) in was_in.iter().rev().filter(|place| !now_in.contains(place)) {
            self.shared.events.push(Event::Left { location, actor, reason: LeaveReason::Seen });
        }
        for &(location, role) in now_in.iter().filter(|place| !was_in.contains(place)) {
            self.shared.events.push(Event::Joined {
                location,
                actor,
                role,
                reason: JoinReason::Seen,
            });
        }
        if let Some((_, (owner, seat))) = self.renew_ticket(actor) {
            let mut events = std::mem::take(&mut self.shared.events);
            self.view(owner).into_iter().for_each(|view| self.list_action(view, seat, &mut events));
            self.shared.events = events;
        }
        self.start_sifting();
    }

    /// Gives an actor's action a new ticket, since it passes to other hands. Gives the old one, and its seat.
    fn renew_ticket(&mut self, actor: ActorId) -> Option<(Ticket, (Owner, usize))> {
        let (old, owner, seat) = self.ticket_of(actor)?;
        let record = &mut self.shared.entities.actors[actor.0.index];
        let scene = &mut self.scenes[owner];
        scene.last_ticket = scene.last_ticket.next();
        scene.set_end(seat, End::of_ticket(scene.last_ticket)?);
        if let Some(playing) = record.life_mut().playing.as_mut().filter(|it| it.ticket == old) {
            playing.ticket = scene.last_ticket;
        }
        Some((old, (owner, seat)))
    }

    /// That of the action which is being played for an actor, with its scene's owner and its seat.
    pub(super) fn ticket_of(&self, actor: ActorId) -> Option<(Ticket, Owner, usize)> {
        let scenes = self.shared.entities.actors[actor.0.index].scenes();
        scenes.chain([Owner::of_actor(actor.0.index)]).find_map(|owner| {
            let scene = self.scenes.get(owner)?;
            let seat = scene.seat_of(Word::actor(actor))?;
            Some((scene.members[seat].end().ticket()?, owner, seat))
        })
    }

    pub(super) fn roles_of(&self, actor: ActorId) -> Vec<(LocationId, Name)> {
        let scenes = self.shared.entities.actors[actor.0.index].scenes();
        let parts = scenes.filter_map(|owner| self.part_in(actor, owner));
        parts.map(|part| (part.location, part.role)).collect()
    }
}
