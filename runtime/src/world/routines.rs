//! Giving, suspending and taking away an actor's routine.

use super::core::World;
use crate::basics::error::Error;
use crate::basics::event::{CancelReason, LeaveReason};
use crate::basics::handle::{ActorId, LocationId, Owner, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::Action;
use crate::format::v2::recording::{Call, Id};
use crate::state::entities::Casting;
use crate::state::news::Topic;
use crate::state::reads::Reads;
use crate::state::scene::Scene;

impl World {
    /// Gives an actor a routine, changes it, or with `None` takes it away. What the actor was doing is
    /// cancelled and it leaves its scene, unless its routine is suspended. A new one first plays at the
    /// next tick. Giving the one that it has changes nothing.
    pub fn set_routine(&mut self, actor: ActorId, routine: Option<Name>) -> Result<(), Error> {
        self.record(|| Some(Call::SetRoutine(Id::of(actor.to_bits()), routine)));
        let life = self.actor(actor)?.life();
        let (before, is_suspended) = life.map_or((None, false), |it| (it.routine, it.is_suspended));
        if routine == before {
            return Ok(());
        }
        let found = routine.map(|name| self.find_routine(name)).transpose()?;
        self.all_at_once(|world| {
            world.end_routine(actor);
            if !is_suspended {
                world.call_away(actor);
            }
            let life = world.shared.entities.actors[actor.0.index].life_mut();
            (life.routine, life.is_suspended) = (routine, is_suspended && routine.is_some());
            if let Some(found) = found {
                world.start_routine(actor, found);
            }
            world.offer_afresh(actor);
            // It may have gained or lost its body.
            world.refile(Word::actor(actor));
            world.tell_followers(Topic::Everyone);
        });
        Ok(())
    }

    /// Stops an actor's routine while the game's own AI or the player has it, and takes it out of its
    /// scene. Meanwhile only a location that it is [assigned](crate::Casting::Assigned) to casts it. Says
    /// whether it has a routine.
    pub fn suspend_routine(&mut self, actor: ActorId) -> Result<bool, Error> {
        self.set_suspended(actor, true)
    }

    /// Takes an actor out of any scene, and lets its routine go on from the next tick as after a pause.
    /// Says whether it has a routine.
    pub fn resume_routine(&mut self, actor: ActorId) -> Result<bool, Error> {
        self.set_suspended(actor, false)
    }

    fn set_suspended(&mut self, actor: ActorId, is_suspended: bool) -> Result<bool, Error> {
        self.record(|| Some(Call::SuspendRoutine(Id::of(actor.to_bits()), is_suspended)));
        let Some(life) = self.actor(actor)?.life().filter(|life| life.routine.is_some()) else {
            return Ok(false);
        };
        if life.is_suspended != is_suspended {
            self.all_at_once(|world| {
                world.shared.entities.actors[actor.0.index].life_mut().is_suspended = is_suspended;
                world.play(Owner::of_actor(actor.0.index), |play| {
                    play.set_paused(0, is_suspended);
                    play.leave_places(0);
                    play.scene.rouse_everyone();
                });
                world.call_away(actor);
                world.offer_afresh(actor);
            });
        }
        Ok(true)
    }

    pub(super) fn find_routine(&self, name: Name) -> Result<u32, Error> {
        let index = self.program.find_script(name).ok_or(Error::UnknownScript(name))?;
        self.program.script(index).lives.is_routine.then_some(index).ok_or(Error::NotARoutine(name))
    }

    pub(super) fn start_routine(&mut self, actor: ActorId, index: u32) {
        let (record, owner) =
            (&self.shared.entities.actors[actor.0.index], Owner::of_actor(actor.0.index));
        let (tickets, is_suspended) = (self.shared.retired_tickets, !record.follows_a_routine());
        let mut scene = Scene::new(LocationId::NOWHERE, record.birth, Ticket::new(owner, tickets));
        // So that its next routine does not repeat the draws of this one.
        scene.steps_taken = tickets;
        self.scenes.put(scene);
        self.subscribe_to_world_facts(owner, [index]);
        self.machine.refill_budget();
        let (mut play, ..) = self.play_with(owner, index);
        play.open_routine(index, actor);
        play.set_paused(0, is_suspended);
        self.follow_up(owner);
    }

    pub(super) fn end_routine(&mut self, actor: ActorId) {
        let owner = Owner::of_actor(actor.0.index);
        if self.play(owner, |play| play.cancel_all(0, CancelReason::Stopped)).is_some() {
            self.retire_scene(owner);
            self.follow_routine(owner);
        }
    }

    /// Has an actor leave every scene that it is in, the innermost first. Gives their owners.
    pub(super) fn pull_out(&mut self, actor: ActorId, reason: LeaveReason) -> Vec<Owner> {
        let owners: Vec<Owner> =
            self.shared.entities.actors[actor.0.index].scenes().rev().collect();
        for &owner in &owners {
            self.play(owner, |play| {
                play.leave(play.scene.seat_of(Word::actor(actor))?, reason);
                Some(())
            });
        }
        owners
    }

    /// Notes what a routine's playing means for casting, and for moves.
    pub(super) fn follow_routine(&mut self, owner: Owner) {
        let Some(record) = self.shared.entities.actors.at(owner.index()) else { return };
        let is_free = record.scene().is_none() && record.casting() != Casting::Never;
        let view = self.view(owner);
        let open_rule = view.filter(|_| is_free).and_then(|view| {
            let (own, extras) = (view.scene.members[0].running()?, view.scene.extras(0));
            let callers = extras.callers_of(extras.stack.len());
            let mut rules =
                [own].into_iter().chain(callers.map(|it| extras.stack[it].activity.rule));
            let rule = rules.find(|&it| !view.script.rule(it).open_to.is_empty())?;
            let running = view.running(0)?;
            // On a visit it is open only on the way, and an action that has yet to start again is not under way.
            let is_under_way =
                matches!(running.action(), Action::Wait(_)) || running.game_action().is_some();
            is_under_way.then_some((view.scene.script()?, rule))
        });
        let watches_pose = view.is_some_and(|view| view.scene.is_listening_to(Reads::POSES));
        let running = view.and_then(|view| view.scene.members[0].running());
        let life = self.shared.entities.actors[owner.index()].life_mut();
        (life.watches_pose, life.rule_to_pause) = (watches_pose, running.unwrap_or(0));
        if std::mem::replace(&mut life.open_rule, open_rule) != open_rule {
            self.offer_afresh(ActorId(self.shared.entities.actors.key(owner.index())));
        }
    }

    fn call_away(&mut self, actor: ActorId) {
        let left = self.pull_out(actor, LeaveReason::CalledAway);
        self.settle_all(left);
    }

    fn offer_afresh(&mut self, actor: ActorId) {
        self.caster.grid.remove(&mut self.shared.entities.actors, actor.0.index);
        self.offer_for_casting(actor);
    }
}
