//! Brings a saved scene back, as far as its script still allows.

use super::Adjustment;
use super::identity::find_state;
use super::image::{self, Member, Running, Undoing};
use super::rebuild::Rebuilding;
use crate::bytecode::{Action, CLOSING, Kind, Rule, Scope};
use crate::clock::{AT_ONCE, NEVER};
use crate::entity::Whereabouts;
use crate::event::{CancelReason, Event, LeaveReason};
use crate::handle::{ActorId, LocationId, Ticket};
use crate::program::Script;
use crate::space::Take;
use crate::value::Word;
use crate::world::{Holder, Keeper};

impl Rebuilding<'_> {
    /// `raised` are the `start` entries with which it began.
    pub fn scene(&mut self, saved: &image::Scene, raised: &[(u64, Option<Undoing>)]) {
        let (location, program) =
            (LocationId::from_bits(saved.location), self.world.program.clone());
        let castable = program.find_script(saved.script).and_then(|index| {
            let role = |member: &Member| {
                program.script(index).roles.iter().position(|role| role.name == member.role)
            };
            Some((index, saved.members.iter().map(role).collect::<Option<Vec<usize>>>()?))
        });
        let Some((index, roles)) = castable else { return self.end(location, saved) };
        let script = program.script(index);
        let scene = &mut self.world.locations[location.0.index].scene;
        (scene.script, scene.closes_at, scene.wake) =
            (Some(index), saved.closes_at.unwrap_or(NEVER), AT_ONCE);
        scene.members.reserve_exact(roles.len());
        saved
            .members
            .iter()
            .zip(roles)
            .for_each(|(member, role)| self.seat(location, script, member, role as u8));
        self.scene_facts(location, script, saved);
        for (seat, member) in saved.members.iter().enumerate() {
            if let Some(running) = member
                .running
                .as_ref()
                .filter(|running| !self.resume(location, script, seat, running))
            {
                self.cancel(location, member, running);
            }
        }
        self.renew_start_facts(location, script, raised);
    }

    /// An entry that was edited is one that is gone and one that is new.
    fn renew_start_facts(
        &mut self,
        location: LocationId,
        script: &Script,
        raised: &[(u64, Option<Undoing>)],
    ) {
        let wanted: Vec<u64> =
            script.start.iter().map(|step| script.step_fingerprint(step)).collect();
        if raised.iter().map(|entry| &entry.0).eq(&wanted) {
            return;
        }
        let gone = raised.iter().filter(|entry| !wanted.contains(&entry.0));
        gone.flat_map(|entry| &entry.1).for_each(|undoing| _ = self.give_back(location, undoing));
        let is_new = |print: &u64| raised.iter().all(|entry| entry.0 != *print);
        let new = script.start.iter().zip(&wanted).filter(|entry| is_new(entry.1));
        self.world.play(location.0.index, |play, machine| {
            play.raise_start_facts(machine, new.map(|entry| entry.0))
        });
    }

    fn seat(&mut self, location: LocationId, script: &Script, saved: &Member, role: u8) {
        let (actor, commons) = (ActorId::from_bits(saved.actor), &mut self.world.commons);
        let scene = &mut self.world.locations[location.0.index].scene;
        let (state, entered) = match find_state(script, role, saved.state) {
            Some(state) => (state, saved.entered),
            None => {
                let start = if scene.is_closing() {
                    CLOSING
                } else {
                    script.roles[usize::from(role)].start
                };
                self.adjustments.push(Adjustment::StateReset {
                    actor,
                    from: saved.state,
                    to: script.states[usize::from(start)],
                });
                (start, commons.now)
            }
        };
        commons.entities.actors[actor.0.index].whereabouts = Whereabouts::InScene(location.0.index);
        scene.seat(script, actor, role, state, entered);
        for &(rule, target, until) in &saved.pauses {
            if let Some(number) = rule.heir(script, role) {
                scene.pauses.add((Word::actor(actor), number, Word(target)), until, commons.now);
            }
        }
    }

    fn scene_facts(&mut self, location: LocationId, script: &Script, saved: &image::Scene) {
        let mut facts = std::mem::take(&mut self.world.locations[location.0.index].scene.facts);
        facts.reset(&script.relations[..script.scene_relations]);
        for table @ image::Table { relation, .. } in &saved.facts {
            match script
                .find_relation(relation.name)
                .filter(|&at| script.relation(at).is_like(relation))
            {
                Some(at) => {
                    self.each_row(location.into(), table, |row| {
                        facts.put(at.into(), relation, row)
                    });
                }
                None => self.adjustments.push(Adjustment::FactsDropped {
                    holder: location.into(),
                    name: relation.name,
                }),
            }
        }
        self.world.locations[location.0.index].scene.facts = facts;
    }

    /// Says whether the member's rule is still there as it was.
    fn resume(
        &mut self,
        location: LocationId,
        script: &Script,
        seat: usize,
        saved: &Running,
    ) -> bool {
        let scene = &mut self.world.locations[location.0.index].scene;
        let (role, state) = (scene.members[seat].role, scene.members[seat].state);
        let Some(number) = saved.rule.unchanged(script, role, state) else { return false };
        let rule = &script.rules[usize::from(number)];
        let end = match (rule.action, saved.end) {
            _ if rule.kept.len() != saved.kept.len() || has_lost_its_line(script, rule, saved) => {
                return false;
            }
            (Action::Play(call), Ok((ticket, action))) if call.name == action => {
                Ok(Ticket::from_bits(ticket))
            }
            (Action::Wait(_), Err(until)) => Err(until),
            _ => return false,
        };
        scene.occupy(
            script,
            seat,
            number,
            end,
            saved.kept.iter().copied().map(Word),
            &saved.claims,
        );
        scene.rouse(|_| true);
        let commons = &mut self.world.commons;
        let is_away = |&entity: &Word| {
            commons.entities.locate(entity).is_some_and(|(_, at)| at != Some(location.0.index))
        };
        let away = saved.kept.iter().copied().map(Word).filter(is_away);
        commons.mentioned.extend(away.map(|entity| (entity, Keeper::Location(location.0.index))));
        true
    }

    fn cancel(&mut self, location: LocationId, member: &Member, running: &Running) {
        let actor = ActorId::from_bits(member.actor);
        if let Ok((ticket, action)) = running.end {
            self.world.commons.events.push(Event::Cancelled {
                ticket: Ticket::from_bits(ticket),
                actor,
                action,
                reason: CancelReason::Reloaded,
            });
        }
        self.adjustments
            .push(Adjustment::ActionCancelled { actor, action: running.end.ok().map(|end| end.1) });
        running.undoing.iter().for_each(|undoing| _ = self.give_back(location, undoing));
    }

    /// `None` if there is nothing left to give it back to.
    fn give_back(
        &mut self,
        location: LocationId,
        Undoing { relation, args, amount }: &Undoing,
    ) -> Option<()> {
        let args: Vec<Word> = args.iter().copied().map(Word).collect();
        let owner = if relation.scope == Scope::Actor { Some(args[0].as_actor()?) } else { None };
        self.admit(owner.map_or(location.into(), Holder::Actor), relation.scope, &args)
            .then_some(())?;
        let is_meant = self.still_means(relation);
        let (here, actors) =
            (&mut self.world.locations[location.0.index], &mut self.world.commons.entities.actors);
        let (space, at) = if relation.scope == Scope::Scene {
            let script = self.world.program.script(here.scene.script?);
            (
                &mut here.scene.facts,
                script
                    .find_relation(relation.name)
                    .filter(|&at| script.relation(at).is_like(relation))?
                    .into(),
            )
        } else {
            let named = if let Some(owner) = owner {
                actors.get_mut(owner.0)?.facts_mut()
            } else {
                &mut here.facts
            };
            let at = is_meant.then(|| named.find_or_add_alike(relation))??;
            (&mut named.0, at)
        };
        match relation.kind {
            Kind::Counter { unchanged } => {
                let value = space.counter(at, &args).and_then(Word::as_number).unwrap_or(unchanged);
                space.set_counter(at, &args, Word::number(value + amount)?);
            }
            Kind::Fact | Kind::Event => _ = space.remove(at, Take::Newest, |fact| fact == args),
        }
        Some(())
    }

    /// Nobody is barred, so the new scripts can cast them at once.
    fn end(&mut self, location: LocationId, saved: &image::Scene) {
        for member in &saved.members {
            member.running.iter().for_each(|running| self.cancel(location, member, running));
            self.world.commons.events.push(Event::Left {
                location,
                actor: ActorId::from_bits(member.actor),
                reason: LeaveReason::Reloaded,
            });
        }
        self.world.commons.events.push(Event::SceneEnded { location, script: saved.script });
        self.adjustments.push(Adjustment::SceneEnded { location, script: saved.script });
    }
}

/// The game could no longer look up the words.
fn has_lost_its_line(script: &Script, rule: &Rule, saved: &Running) -> bool {
    let Some(prompt) = rule.prompt else { return false };
    let said = rule.kept.iter().zip(&saved.kept).find(|kept| *kept.0 == prompt.into);
    said.is_some_and(|(_, &said)| {
        let mut lines = script.lines[prompt.lines.range()].iter();
        lines.all(|line| script.words[line.text as usize] != Word(said))
    })
}
