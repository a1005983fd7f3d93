//! Applies a rule's effects to the facts, all or none, and takes its claims back.

use super::Play;
use super::frames::Claims;
use super::play::owner;
use crate::bytecode::{Change, Edit, Kind, ME, Scope, Span, Step};
use crate::event::FaultKind;
use crate::feelings::{Appraisal, Goal};
use crate::machine::{Machine, Reads, Row};
use crate::space::{Take, fits};
use crate::value::Word;
use crate::world::Keeper;

/// Adding less than this to the largest number there is leaves it as it was.
const CANNOT_OVERFLOW: f64 = 1e291;

impl Play<'_> {
    /// Works out a step's values, and says whether its changes can all be made.
    #[inline(always)]
    pub(super) fn prepare(&mut self, machine: &mut Machine, step: &Step) -> bool {
        (step.values.is_none() && step.additions.len == 0) || self.work_out_changes(machine, step)
    }

    #[inline(never)]
    fn work_out_changes(&mut self, machine: &mut Machine, step: &Step) -> bool {
        if step.values.is_some_and(|values| !self.holds(machine, values)) {
            return false;
        }
        let additions = &self.script.changes[step.additions.range()];
        let has_room = self.here.scene.facts.has_room_for(additions.len());
        for (position, change) in additions.iter().enumerate() {
            let is_harmless = has_room
                && matches!(change.edit, Edit::Add)
                && self.script.is_of_the_scene(change.relation);
            if !is_harmless && let Err(kind) = self.check(machine, additions, position) {
                self.report(kind, change.cell);
                return false;
            }
        }
        true
    }

    /// Makes the changes of a prepared step.
    #[inline(always)]
    pub(super) fn commit(&mut self, machine: &mut Machine, step: &Step) -> Claims {
        let (mut claims, mut changed) = (Claims::default(), Reads::DRAWS);
        if step.removals.len | step.additions.len != 0 {
            changed |= self.make_changes(machine, step, &mut claims);
        }
        self.here.steps_taken += 1;
        self.here.scene.touch(changed);
        claims
    }

    #[inline(never)]
    fn make_changes(&mut self, machine: &mut Machine, step: &Step, claims: &mut Claims) -> Reads {
        #[cfg(feature = "explore")]
        if self.commons.journal.is_some() {
            let first = if step.removals.len > 0 { step.removals } else { step.additions };
            let cell = self.script.changes[first.start as usize].cell;
            return self.journaled(machine.get(ME), Some(cell), |play| {
                play.make_changes(machine, step, claims)
            });
        }
        let (script, mut changed) = (self.script, Reads::NOTHING);
        machine.spend(8 * usize::from(step.removals.len + step.additions.len));
        for change in &script.changes[step.removals.range()] {
            let removed =
                match self.small_arity(change) {
                    1 => self.here.scene.facts.remove_small::<1>(
                        change.relation.into(),
                        machine.few(script, change.args),
                    ),
                    2 => self.here.scene.facts.remove_small::<2>(
                        change.relation.into(),
                        machine.few(script, change.args),
                    ),
                    _ => self.remove(machine, change),
                };
            if removed {
                changed |= Reads::relation(change.relation);
            }
        }
        for (position, change) in script.changes[step.additions.range()].iter().enumerate() {
            let added = match self.small_arity(change) {
                1 => self.add_small::<1>(machine, change),
                2 => self.add_small::<2>(machine, change),
                _ => self.add(machine, change),
            };
            if let Some(claimed) = added {
                changed |= Reads::relation(change.relation);
                claims[position / 64] |= u64::from(claimed) << (position % 64);
            }
        }
        changed
    }

    /// How many arguments a change has, if it is to a plain fact of a small scene. Else 0.
    #[inline(always)]
    fn small_arity(&self, change: &Change) -> u16 {
        let relation = self.script.relation(change.relation);
        let is_plain = relation.scope == Scope::Scene && matches!(relation.kind, Kind::Fact);
        if is_plain && self.here.scene.facts.is_small() { change.args.len } else { 0 }
    }

    #[inline(always)]
    fn add_small<const ARITY: usize>(
        &mut self,
        machine: &Machine,
        change: &Change,
    ) -> Option<bool> {
        let (args, me) = (machine.few::<ARITY>(self.script, change.args), machine.get(ME));
        let added = self.admit(Scope::Scene, &args, me)
            && self.here.scene.facts.insert_small(change.relation.into(), args);
        added.then(|| args.contains(&me))
    }

    pub(super) fn give_back(&mut self, machine: &mut Machine, step: &Step, claims: &Claims) {
        #[cfg(feature = "explore")]
        if self.commons.journal.is_some() {
            let cell =
                self.script.changes[step.additions.range()].first().map(|change| change.cell);
            return self
                .journaled(machine.get(ME), cell, |play| play.give_back(machine, step, claims));
        }
        let script = self.script;
        let mut row: Row = [Word::NOTHING; _];
        for (position, change) in script.changes[step.additions.range()].iter().enumerate() {
            if claims[position / 64] >> (position % 64) & 1 == 0 {
                continue;
            }
            let args = machine.row(script, change.args, &mut row);
            match change.edit {
                Edit::Increase(amount) => {
                    self.add(machine, &Change { edit: Edit::Decrease(amount), ..*change });
                }
                Edit::Decrease(amount) => {
                    self.add(machine, &Change { edit: Edit::Increase(amount), ..*change });
                }
                Edit::Appraise { .. } => {}
                Edit::Add | Edit::Set(_) | Edit::Remove => {
                    if let Some((space, at)) = self.table_mut(change.relation, owner(args)) {
                        machine.spend(space.rows(at).size());
                        space.remove(at, Take::Newest, |fact| fact == args);
                    }
                }
            }
            self.here.scene.touch(Reads::relation(change.relation));
        }
    }

    #[inline(never)]
    fn check(
        &self,
        machine: &Machine,
        additions: &[Change],
        position: usize,
    ) -> Result<(), FaultKind> {
        let (script, change) = (self.script, &additions[position]);
        let owner = machine.values(script, change.args).next().unwrap_or(Word::NOTHING);
        if script.relation(change.relation).scope == Scope::Actor && owner.as_actor().is_none() {
            return Err(FaultKind::WrongKind);
        }
        if let Edit::Appraise { details, is_absolute } = change.edit {
            return self
                .appraisal(machine, details, is_absolute)
                .map(drop)
                .ok_or(FaultKind::WrongKind);
        }
        let has_room = match self.table(change.relation, owner) {
            Some((space, _)) => space.has_room_for(additions.len()),
            None => true,
        };
        if !has_room && self.needs_a_row(machine, change) {
            return Err(FaultKind::TooManyFacts);
        }
        let (Edit::Set(amount) | Edit::Increase(amount) | Edit::Decrease(amount)) = change.edit
        else {
            return Ok(());
        };
        let amount = machine.read(script, amount).as_number().ok_or(FaultKind::WrongKind)?;
        if amount.abs() >= CANNOT_OVERFLOW
            && !self.outcome(machine, &additions[..=position]).is_finite()
        {
            return Err(FaultKind::NotFinite);
        }
        Ok(())
    }

    #[cold]
    fn needs_a_row(&self, machine: &Machine, change: &Change) -> bool {
        let mut row: Row = [Word::NOTHING; _];
        let args = machine.row(self.script, change.args, &mut row);
        self.table(change.relation, owner(args)).is_none_or(|(space, at)| {
            match self.script.relation(change.relation).kind {
                Kind::Fact => !space.contains(at, args),
                Kind::Event => true,
                Kind::Counter { .. } => space.counter(at, args).is_none(),
            }
        })
    }

    /// The value that the last of `changes` leaves in its counter.
    #[cold]
    fn outcome(&self, machine: &Machine, changes: &[Change]) -> f64 {
        let (script, last) = (self.script, &changes[changes.len() - 1]);
        let mut row: Row = [Word::NOTHING; _];
        let args = machine.row(script, last.args, &mut row);
        let same_counter = |change: &&Change| {
            change.relation == last.relation
                && machine.values(script, change.args).eq(args.iter().copied())
        };
        let before = self.counter(last.relation, args);
        changes
            .iter()
            .filter(same_counter)
            .fold(before, |value, c| self.edited(machine, c.edit, value))
    }

    fn edited(&self, machine: &Machine, edit: Edit, value: f64) -> f64 {
        let number = |amount| machine.read(self.script, amount).as_number().unwrap_or(0.0);
        match edit {
            Edit::Set(amount) => number(amount),
            Edit::Increase(amount) => value + number(amount),
            Edit::Decrease(amount) => value - number(amount),
            Edit::Add | Edit::Remove | Edit::Appraise { .. } => value,
        }
    }

    /// Says whether there was anything to remove.
    #[inline(never)]
    fn remove(&mut self, machine: &mut Machine, change: &Change) -> bool {
        let mut row: Row = [Word::NOTHING; _];
        let pattern = machine.row(self.script, change.args, &mut row);
        let relation = self.script.relation(change.relation);
        let take = if relation.kind == Kind::Event { Take::Oldest } else { Take::All };
        if relation.scope == Scope::Actor && owner(pattern) == Word::NOTHING {
            return self.remove_from_everyone(machine, change.relation, pattern);
        }
        let Some((space, at)) = self.table_mut(change.relation, owner(pattern)) else {
            return false;
        };
        machine.spend(1 + space.rows(at).size());
        space.remove(at, take, |fact| fits(pattern, fact))
    }

    #[inline(never)]
    fn remove_from_everyone(
        &mut self,
        machine: &mut Machine,
        relation: u16,
        pattern: &[Word],
    ) -> bool {
        let mut removed = false;
        for seat in 0..self.here.scene.members.len() {
            if let Some((space, at)) = self.table_mut(relation, self.here.scene.members[seat].actor)
            {
                machine.spend(1 + space.rows(at).size());
                removed |= space.remove(at, Take::All, |fact| fits(pattern, fact));
            }
        }
        removed
    }

    /// `None` if nothing changed, else whether the change is a claim.
    #[inline(never)]
    fn add(&mut self, machine: &mut Machine, change: &Change) -> Option<bool> {
        let mut row: Row = [Word::NOTHING; _];
        let args = machine.row(self.script, change.args, &mut row);
        let (relation, me) = (self.script.relation(change.relation), machine.get(ME));
        machine.spend(1);
        self.admit(relation.scope, args, me).then_some(())?;
        if let Edit::Appraise { details, is_absolute } = change.edit {
            self.appraise(
                machine,
                change.relation,
                args[0],
                self.appraisal(machine, details, is_absolute)?,
            );
            return None;
        }
        if matches!(change.edit, Edit::Add) {
            let (space, at) = self.table_mut(change.relation, owner(args))?;
            (relation.kind == Kind::Event || !space.contains(at, args)).then_some(())?;
            space.push(at, args);
            return Some(relation.scope == Scope::Scene && args.contains(&me));
        }
        let value = self.edited(machine, change.edit, self.counter(change.relation, args));
        let (space, at) = self.table_mut(change.relation, owner(args))?;
        space.set_counter(at, args, Word::number(value)?);
        Some(!matches!(change.edit, Edit::Set(_)))
    }

    /// `None` if a number is none. A cause that is no actor is nobody.
    fn appraisal(&self, machine: &Machine, details: Span, is_absolute: bool) -> Option<Appraisal> {
        let [congruence, cause, certainty] = machine.few(self.script, details);
        Some(Appraisal {
            congruence: congruence.as_number()?,
            certainty: certainty.as_number()?,
            cause: cause.as_actor(),
            is_absolute,
        })
    }

    /// As with its facts, only an actor's own scene can change its feelings.
    #[cold]
    fn appraise(&mut self, machine: &mut Machine, goal: u16, owner: Word, event: Appraisal) {
        let (script, members) = (self.script, &self.here.scene.members);
        if let Some(owner) = self.own_actor(owner).and(owner.as_actor()) {
            machine.spend(64 * members.len());
            let liking = script.liking(self.commons.nature);
            let goal = Goal {
                relation: *script.relation(goal),
                is_maintained: script.temper.goals.contains(&(goal, true)),
            };
            self.commons.appraise(
                owner,
                goal,
                event,
                liking,
                members.iter().map(|member| member.id()),
            );
            self.here.scene.touch(Reads::FEELINGS);
        }
    }

    /// Says whether a fact may name these entities, and notes those that it names away from home.
    #[inline(always)]
    fn admit(&mut self, scope: Scope, args: &[Word], me: Word) -> bool {
        let index = self.here.index();
        for &entity in args.iter().filter(|arg| arg.is_entity()) {
            // The first few members are at hand, where the actor itself is far off in memory.
            let is_member =
                || self.here.scene.members.iter().take(8).any(|member| member.actor == entity);
            if scope == Scope::Scene && (entity == me || is_member()) {
                continue;
            }
            let Some((_, location)) = self.commons.entities.locate(entity) else { return false };
            let (is_here, is_actor) = (location == Some(index), entity.as_actor().is_some());
            let keeper = match scope {
                Scope::Actor if entity == args[0] => continue,
                Scope::Actor => Keeper::Actor(args[0].key().index),
                Scope::Scene if is_actor && !is_here => return false,
                _ if is_here && (scope == Scope::Scene || !is_actor) => continue,
                _ => Keeper::Location(index),
            };
            self.commons.mentioned.push((entity, keeper));
        }
        true
    }
}
