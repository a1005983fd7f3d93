//! Brings a saved scene back, as far as its script still allows.

use super::adjustment::Adjustment;
use super::holdings::Setback;
use super::rebuilding::Rebuilding;
use crate::basics::clock::AT_ONCE;
use crate::basics::event::{CancelReason, Event, LeaveReason};
use crate::basics::handle::{ActorId, LocationId, Owner, Ticket};
use crate::basics::value::Word;
use crate::format::v2::save::{self, Running, SceneOwner};
use crate::format::{CLOSING, Scope};
use crate::program::script::Script;
use crate::scene::claims::give_back;
use crate::state::facts::claim::Claim;
use crate::state::member::{Member, Pause};
use crate::state::scene::Scene;
use crate::world::requests::Holder;

impl Rebuilding<'_> {
    /// `raised` are the `start` entries with which it began.
    pub fn scene(&mut self, saved: &save::Scene, raised: &[(u64, Option<save::Claim>)]) {
        let (holder, owner) = self.scene_owner(saved.owner);
        let program = self.world.program.clone();
        let castable = program.find_script(saved.script).and_then(|index| {
            (program.script(index).lives.is_routine == owner.is_actor()).then_some(())?;
            let roles = &program.script(index).roles;
            let role =
                |member: &save::Member| roles.iter().position(|role| role.name == member.role);
            Some((index, saved.members.iter().map(role).collect::<Option<Vec<usize>>>()?))
        });
        let Some((index, roles)) = castable else { return self.end(owner, saved) };
        let (script, members) = (program.script(index), saved.members.iter().zip(&roles));
        let setbacks =
            members.map(|(it, &role)| self.setback((owner, script), saved, (it, role as u8)));
        let setbacks: Vec<_> = setbacks.collect();
        let lost = saved.facts.iter().filter(|table| script.find_alike(&table.relation).is_none());
        self.adjustments
            .extend(lost.map(|it| Adjustment::FactsDropped { holder, name: it.relation.name }));
        if self.has_lost_its_meaning(owner, script, saved)
            || setbacks.contains(&Some(Setback::Scene))
            || (owner.is_actor() && setbacks.contains(&Some(Setback::Member)))
        {
            return self.begin_again(holder, owner, script, saved);
        }
        let scene = &mut self.world.scenes[owner];
        scene.start(index, script.frame, roles.len());
        if script.lives.is_director {
            scene.play_first();
        }
        scene.wake = AT_ONCE;
        if let Some(time) = saved.closes_at {
            scene.close_at(time);
        }
        for ((member, role), setback) in saved.members.iter().zip(roles).zip(setbacks) {
            self.seat(owner, script, member, (role as u8, setback == Some(Setback::Member)));
        }
        self.scene_facts(holder, owner, script, saved);
        self.resume_all(owner, script, saved);
        self.renew_start_facts(owner, script, raised);
        if owner.is_actor() {
            self.world.subscribe_to_world_facts(owner, [index]);
            self.world.reschedule(owner);
        } else if self.world.shared.has_lives {
            self.world.play_with(owner, index).0.count_heads();
        }
    }

    /// A location has its scene by now, and an actor is given one.
    fn scene_owner(&mut self, saved: SceneOwner) -> (Holder, Owner) {
        match saved {
            SceneOwner::Location(bits) => {
                let location = LocationId::from_bits(bits);
                (location.into(), Owner::of_location(location.0.index))
            }
            SceneOwner::Actor { id, steps_taken, tickets } => {
                let actor = ActorId::from_bits(id);
                let (owner, birth) = (
                    Owner::of_actor(actor.0.index),
                    self.world.shared.entities.actors[actor.0.index].birth,
                );
                self.world.scenes.put(Scene::new(
                    LocationId::NOWHERE,
                    birth,
                    Ticket::new(owner, tickets),
                ));
                self.world.scenes[owner].steps_taken = steps_taken;
                (actor.into(), owner)
            }
        }
    }

    /// An entry that was edited is one that is gone and one that is new.
    fn renew_start_facts(
        &mut self,
        owner: Owner,
        script: &Script,
        raised: &[(u64, Option<save::Claim>)],
    ) {
        let wanted = &script.start_fingerprints;
        if raised.iter().map(|entry| &entry.0).eq(wanted) {
            return;
        }
        let gone = raised.iter().filter(|entry| !wanted.contains(&entry.0));
        gone.flat_map(|entry| &entry.1).for_each(|claim| self.give_back(owner, claim));
        let is_new = |print: &u64| raised.iter().all(|entry| entry.0 != *print);
        let new = script.start.iter().zip(wanted).filter(|entry| is_new(entry.1));
        self.world.play(owner, |play| play.raise_start_facts(new.map(|entry| entry.0)));
    }

    fn seat(
        &mut self,
        owner: Owner,
        script: &Script,
        saved: &save::Member,
        (role, must_leave): (u8, bool),
    ) {
        let (actor, shared, scene) = (
            ActorId::from_bits(saved.actor),
            &mut self.world.shared,
            &mut self.world.scenes[owner],
        );
        let (state, entered) = match script.find_state(role, saved.state) {
            Some(state) => (state, saved.entered),
            None => {
                let start = if scene.is_closing || saved.leaves_at.is_some() {
                    CLOSING
                } else {
                    script.roles[usize::from(role)].start
                };
                let (from, to) = (saved.state, script.states[usize::from(start)]);
                self.adjustments.extend((!must_leave).then_some(Adjustment::StateReset {
                    actor,
                    from,
                    to,
                }));
                (start, shared.now)
            }
        };
        if must_leave {
            self.leavers.push((owner, actor));
            self.adjustments.push(Adjustment::StartedAfresh { actor, script: script.name });
        }
        if !owner.is_actor() {
            shared.entities.actors[actor.0.index].enter_scene(owner);
        }
        let seat = scene.seat(Member::new(Word::actor(actor), role, state, entered));
        if saved.is_paused || saved.leaves_at.is_some() {
            let extras = scene.extras_mut(seat);
            (extras.is_paused, extras.leaves_at) =
                (saved.is_paused, saved.leaves_at.filter(|_| !owner.is_actor()));
        }
        let now = shared.now_at(owner);
        for &(rule, target, until) in saved.pauses.iter().filter(|pause| pause.2 > now) {
            if let Some(rule) = rule.heir(script, role) {
                scene.extras_mut(seat).pause(Pause { rule, target: Word(target), until }, now);
            }
        }
        for &(rule, target) in &saved.failures {
            if let Some(rule) = rule.heir(script, role) {
                scene.extras_mut(seat).failures.push((rule, Word(target)));
            }
        }
    }

    fn scene_facts(&mut self, holder: Holder, owner: Owner, script: &Script, saved: &save::Scene) {
        let mut facts = std::mem::take(&mut self.world.scenes[owner].facts);
        facts.reset(script.scene_labels());
        for table in &saved.facts {
            if let Some(at) = script.find_alike(&table.relation) {
                self.fill(holder, table, &mut facts, at.into());
            }
        }
        self.world.scenes[owner].facts = facts;
    }

    pub(super) fn cancel(&mut self, owner: Owner, member: &save::Member, running: &Running) {
        let (actor, played) = (ActorId::from_bits(member.actor), running.end.ok());
        if let Some((ticket, action)) = played {
            let (ticket, reason) = (Ticket::from_bits(ticket), CancelReason::Reloaded);
            self.world.shared.events.push(Event::Cancelled { ticket, actor, action, reason });
        }
        self.adjustments
            .push(Adjustment::ActionCancelled { actor, action: played.map(|end| end.1) });
        running.claims.iter().for_each(|claim| self.give_back(owner, claim));
    }

    fn give_back(&mut self, owner: Owner, save::Claim { relation, args, amount }: &save::Claim) {
        if relation.scope == Scope::Scene || self.world.still_means(relation) {
            let (claim, world) =
                (Claim::new(*relation, args.iter().copied().map(Word), *amount), &mut *self.world);
            let script = world.scenes[owner].script().map(|index| world.program.script(index));
            give_back(&claim, script, &mut world.scenes[owner], &mut world.shared);
        }
    }

    /// Call it once their lives are back, so that their visits end too.
    pub fn send_leavers_out(&mut self) {
        for (owner, actor) in std::mem::take(&mut self.leavers) {
            let offers = self.world.shared.locations[owner.index()].offers.clone();
            self.world.play(owner, |play| {
                play.leave(play.scene.seat_of(Word::actor(actor))?, LeaveReason::Reloaded);
                Some(())
            });
            // If that has ended the scene, it has no cooldown.
            self.world.shared.locations[owner.index()].offers = offers;
        }
    }

    /// Ends a scene or a routine that the program still has.
    fn begin_again(&mut self, holder: Holder, owner: Owner, script: &Script, saved: &save::Scene) {
        self.end(owner, saved);
        if let Holder::Actor(actor) = holder {
            let known =
                saved.facts.iter().filter(|table| script.find_alike(&table.relation).is_some());
            self.adjustments.extend(
                known.map(|it| Adjustment::FactsDropped { holder, name: it.relation.name }),
            );
            self.adjustments.push(Adjustment::StartedAfresh { actor, script: script.name });
        }
    }

    /// Nobody is barred, so the new scripts can cast them at once.
    fn end(&mut self, owner: Owner, saved: &save::Scene) {
        let (location, script) = (self.world.scenes[owner].location, saved.script);
        for member in &saved.members {
            member
                .running
                .iter()
                .chain(&member.stack)
                .for_each(|it| self.cancel(owner, member, it));
            let (actor, reason) = (ActorId::from_bits(member.actor), LeaveReason::Reloaded);
            if !owner.is_actor() {
                self.world.shared.events.push(Event::Left { location, actor, reason });
            }
        }
        if owner.is_actor() {
            return self.world.retire_scene(owner);
        }
        self.world.shared.events.push(Event::SceneEnded { location, script });
        self.adjustments.push(Adjustment::SceneEnded { location, script });
    }
}
