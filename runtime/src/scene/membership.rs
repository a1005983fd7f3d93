//! How a scene starts, gains and loses actors, closes and ends.

use super::Play;
use crate::bytecode::{CLOSING, Step};
use crate::clock;
use crate::entity::Whereabouts;
use crate::event::{CancelReason, CloseReason, Event, FailReason, JoinReason, LeaveReason};
use crate::handle::ActorId;
use crate::machine::{Machine, Reads};

const CLOSING_SECONDS: f64 = 30.0;

impl Play<'_> {
    /// Starts the scene of one of the location's offers, with room for a cast of `actors`.
    pub fn open(&mut self, machine: &mut Machine, offer: usize, actors: usize) {
        let (script, offers) = (self.script, &mut self.here.offers);
        let before = offers[offer].recency;
        offers
            .iter_mut()
            .filter(|other| other.recency > before)
            .for_each(|other| other.recency -= 1);
        offers[offer].recency = offers.len() as u32;
        let scene = &mut self.here.scene;
        scene.script = Some(offers[offer].script);
        scene.facts.reset(&script.relations[..script.scene_relations]);
        scene.members.reserve_exact(actors);
        scene.make_frames(actors * script.frame_width);
        self.commons
            .events
            .push(Event::SceneStarted { location: self.here.id, script: script.name });
        self.raise_start_facts(machine, script.start.iter());
    }

    pub fn raise_start_facts<'s>(
        &mut self,
        machine: &mut Machine,
        steps: impl Iterator<Item = &'s Step>,
    ) {
        machine.attend(None);
        for step in steps {
            if !machine.is_exhausted() && self.prepare(machine, step) {
                self.commit(machine, step);
            }
        }
    }

    /// The actor must already be out of the grid.
    pub fn join(&mut self, actor: ActorId, role: u8, reason: JoinReason) {
        let (location, played) = (self.here.id, &self.script.roles[usize::from(role)]);
        self.commons.entities.actors[actor.0.index].whereabouts =
            Whereabouts::InScene(self.here.index());
        self.commons.events.push(Event::Joined { location, actor, role: played.name, reason });
        let scene = &mut self.here.scene;
        scene.seat(self.script, actor, role, played.start, self.commons.now);
        let seats = scene.members.len();
        scene.touch(Reads::MEMBERS);
        self.enter(seats - 1, played.start);
    }

    pub fn leave(&mut self, machine: &mut Machine, seat: usize, reason: LeaveReason) {
        let leaver = self.here.scene.members[seat].actor;
        self.cancel(machine, seat, CancelReason::Leaving);
        let despawned = reason == LeaveReason::Despawned;
        let why = if despawned { FailReason::ArgumentDespawned } else { FailReason::ArgumentLeft };
        self.fail_actions_naming(machine, leaver, why);

        #[cfg(feature = "explore")]
        if self.commons.journal.is_some() {
            self.journaled(leaver, None, |play| play.here.scene.facts.purge(leaver));
        }
        let (scene, width) = (&mut self.here.scene, self.script.frame_width);
        let member = scene.members.remove(seat);
        scene.frames.copy_within((seat + 1) * width.., seat * width);
        scene.facts.purge(leaver);
        scene.pauses.forget(leaver);
        scene.touch(Reads::EVERYTHING);

        let (actor, now) = (member.id(), self.now());
        let rejoin = self.script.roles[usize::from(member.role)].rejoin_seconds;
        let until = clock::after(now, rejoin);
        if until > now {
            self.here.bar(actor, until, machine.forgettable(now));
        }
        self.here.recast();
        self.commons.entities.actors[actor.0.index].whereabouts = Whereabouts::Aside;
        self.commons.freed.push(actor);
        self.commons.events.push(Event::Left { location: self.here.id, actor, reason });
        if self.here.scene.members.is_empty() {
            self.end(machine);
        }
    }

    /// Everyone leaves, in the order they joined.
    pub fn dismiss(&mut self, machine: &mut Machine, reason: LeaveReason) {
        while !self.here.scene.members.is_empty() {
            self.leave(machine, 0, reason);
        }
    }

    pub fn close(&mut self, machine: &mut Machine, reason: CloseReason) {
        self.here.scene.closes_at = clock::after(self.now(), CLOSING_SECONDS);
        self.commons.events.push(Event::SceneClosing { location: self.here.id, reason });
        for seat in 0..self.here.scene.members.len() {
            self.cancel(machine, seat, CancelReason::Closing);
            self.enter(seat, CLOSING);
        }
    }

    fn end(&mut self, machine: &mut Machine) {
        let script = self.script;
        machine.attend(None);
        let cooldown = script.cooldown.as_ref().and_then(|formula| self.work_out(machine, formula));
        let ready_at = clock::after(self.now(), cooldown.unwrap_or(0.0));
        let scene = &mut self.here.scene;
        let played = scene.script;
        for offer in self.here.offers.iter_mut().filter(|offer| Some(offer.script) == played) {
            offer.ready_at = ready_at;
        }
        scene.clear();
        self.commons.events.push(Event::SceneEnded { location: self.here.id, script: script.name });
    }
}
