//! How a scene starts, gains and loses actors, closes and ends.

use super::play::Play;
use crate::basics::clock;
use crate::basics::event::{CancelReason, CloseReason, Event, FailReason, JoinReason, LeaveReason};
use crate::basics::handle::ActorId;
use crate::basics::value::Word;
use crate::format::{CLOSING, CLOSING_SECONDS, Step};
use crate::state::location::Location;
use crate::state::member::Member;
use crate::state::reads::Reads;

impl Play<'_> {
    /// Starts the scene, with room for a cast of `actors`. `index` is its script's, in the program.
    pub fn open(&mut self, index: u32, actors: usize) {
        let script = self.script;
        self.scene.start(index, script.frame, actors);
        self.scene.facts.reset(script.scene_labels());
        self.shared
            .events
            .push(Event::SceneStarted { location: self.scene.location, script: script.name });
        self.raise_start_facts(script.start.iter());
    }

    /// Starts an actor's routine. The game hears of no scene, and of no joining.
    pub fn open_routine(&mut self, index: u32, actor: ActorId) {
        let (script, start) = (self.script, self.script.roles[0].start);
        self.scene.start(index, script.frame, 1);
        if script.lives.is_director {
            self.scene.play_first();
        }
        self.scene.facts.reset(script.scene_labels());
        self.raise_start_facts(script.start.iter());
        let seat = self.scene.seat(Member::new(Word::actor(actor), 0, start, self.shared.now));
        self.enter(seat, start);
        self.scene.wake = clock::AT_ONCE;
        self.reserve_for_routine(actor);
    }

    pub fn raise_start_facts<'s>(&mut self, steps: impl Iterator<Item = &'s Step>) {
        self.machine.begin_look(None);
        for step in steps {
            if !self.machine.is_exhausted() && self.prepare(step) {
                self.commit(step);
            }
        }
    }

    /// The actor must already be out of the grid.
    pub fn join(&mut self, actor: ActorId, role: u8, reason: JoinReason) {
        let (location, played) = (self.scene.location, &self.script.roles[usize::from(role)]);
        self.shared.entities.actors[actor.0.index].enter_scene(self.scene.owner());
        self.shared.events.push(Event::Joined { location, actor, role: played.name, reason });
        let seat =
            self.scene.seat(Member::new(Word::actor(actor), role, played.start, self.shared.now));
        self.scene.touch(Reads::MEMBERS);
        self.enter(seat, played.start);
        if self.shared.has_lives {
            self.welcome(actor, role);
            self.count_heads();
        }
    }

    pub fn leave(&mut self, seat: usize, reason: LeaveReason) {
        let (leaver, true_before) = (self.scene.members[seat].actor, self.true_nevers());
        self.cancel_all(seat, CancelReason::Leaving);
        let is_called_away =
            reason == LeaveReason::CalledAway || self.scene.extras(seat).leaves_at.is_some();
        let is_in_its_own_time = matches!(reason, LeaveReason::Terminated | LeaveReason::Closed);
        let reason =
            if is_called_away && is_in_its_own_time { LeaveReason::CalledAway } else { reason };
        if self.shared.has_lives {
            self.see_off(seat, reason);
        }
        let despawned = reason == LeaveReason::Despawned;
        let why = if despawned { FailReason::ArgumentDespawned } else { FailReason::ArgumentLeft };
        self.fail_actions_naming(leaver, why);
        self.changing(leaver, None, || None, |play| play.scene.facts.purge(leaver));
        let member = self.scene.unseat(seat);
        self.scene.touch(Reads::EVERYTHING);
        if self.view().has_claim_on(leaver) {
            self.shared.mentioned.push((leaver, self.scene.owner()));
        }

        let (actor, now, forgettable) = (member.id(), self.now(), self.forgettable());
        let until = clock::after(now, self.script.roles[usize::from(member.role)].rejoin_seconds);
        if let Some(here) = self.location() {
            if until > now && !is_called_away && reason != LeaveReason::Reloaded {
                here.bar(actor, until, forgettable);
            }
            here.cast_at = clock::AT_ONCE;
        }
        self.shared.entities.actors[actor.0.index].leave_scene(self.scene.owner());
        self.shared.freed.push(actor);
        self.shared.events.push(Event::Left { location: self.scene.location, actor, reason });
        if self.scene.members.is_empty() {
            self.end();
        } else {
            self.excuse_nevers(&true_before);
        }
        if self.shared.has_lives {
            self.count_heads();
        }
    }

    /// Everyone leaves, in the order they joined.
    pub fn dismiss(&mut self, reason: LeaveReason) {
        while !self.scene.members.is_empty() {
            self.leave(0, reason);
        }
    }

    pub fn close(&mut self, reason: CloseReason) {
        let seconds = self.script.closing_seconds.unwrap_or(CLOSING_SECONDS);
        self.scene.close_at(clock::after(self.now(), seconds));
        self.shared.events.push(Event::SceneClosing { location: self.scene.location, reason });
        for seat in 0..self.scene.members.len() {
            self.cancel_all(seat, CancelReason::Closing);
            self.enter(seat, CLOSING);
        }
        if self.shared.has_lives {
            self.count_heads();
        }
    }

    /// `None` for a scene that an actor owns.
    pub fn location(&mut self) -> Option<&mut Location> {
        self.shared.locations.at_mut(self.scene.owner().location()?)
    }

    fn end(&mut self) {
        let (script, played) = (self.script, self.scene.script());
        self.machine.begin_look(None);
        let cooldown = script.cooldown.as_ref().and_then(|formula| self.work_out(formula));
        let ready_at = clock::after(self.now(), cooldown.unwrap_or(0.0));
        let offers = self.location().into_iter().flat_map(|here| &mut here.offers);
        offers
            .filter(|offer| Some(offer.script) == played)
            .for_each(|offer| offer.ready_at = ready_at);
        self.scene.clear();
        self.shared
            .events
            .push(Event::SceneEnded { location: self.scene.location, script: script.name });
    }
}
