//! Applies a rule's effects to the world's facts, all or none.

use super::effects::FactChanger;
use super::play::Play;
use crate::basics::event::FaultKind;
use crate::basics::handle::Owner;
use crate::basics::value::Word;
use crate::format::{Change, Edit, Kind, ME, Scope, Span, Step};
use crate::machine::memory::Machine;
use crate::machine::view::SceneView;
use crate::program::effects::Effect;
use crate::program::script::Script;
use crate::state::appraisal::{Appraisal, Goal};
use crate::state::facts::{Facts, Row};
use crate::state::member::Claims;
use crate::state::news::{News, Topic};
use crate::state::reads::Reads;
use crate::state::senses::{Message, Recipients};

/// Adding less than this to the largest number there is leaves it as it was.
const CANNOT_OVERFLOW: f64 = 1e291;

impl Play<'_> {
    /// Works out a step's values, and says whether its changes can all be made.
    #[inline(always)]
    pub(super) fn prepare(&mut self, step: &Step) -> bool {
        if step.values.is_some_and(|values| !self.holds(values)) {
            return false;
        }
        let effects = &self.script.effects[step.additions.range()];
        let is_harmless = effects.iter().all(|effect| effect.is_harmless);
        (is_harmless && self.scene.facts.has_room_for(effects.len())) || self.check_additions(step)
    }

    /// Makes the changes of a prepared step.
    #[inline(always)]
    pub(super) fn commit(&mut self, step: &Step) -> Claims {
        let (mut claims, mut changed) = (Claims::default(), Reads::DRAWS);
        if step.removals.len | step.additions.len != 0 {
            let (script, first) =
                (self.script, if step.removals.len > 0 { step.removals } else { step.additions });
            let cell = || Some(script.changes[first.start as usize].cell);
            changed |= self.changing(
                self.machine.get(ME),
                Some(step),
                cell,
                #[inline(always)]
                |play| play.make_changes(step, &mut claims),
            );
        }
        self.scene.steps_taken += 1;
        self.scene.touch(changed);
        claims
    }

    #[inline(never)]
    fn lasting_table_mut(&mut self, effect: &Effect, actor: Word) -> Option<(&mut Facts, usize)> {
        if effect.scope == Scope::World {
            self.shared.news.push_back(News::World(effect.label.name()));
            let table = self.shared.facts.find_or_add(effect.label);
            return Some((&mut self.shared.facts, table));
        }
        let holder = self.view().holder(effect.scope, actor)?;
        if self.shared.has_lives {
            self.shared.news.push_back(News::Facts(
                holder,
                effect.label.name(),
                self.scene.owner(),
            ));
            self.touch_own_scene();
        }
        let facts = self.shared.facts_of_mut(holder)?;
        let table = facts.find_or_add(effect.label);
        Some((facts, table))
    }

    #[inline(never)]
    fn admit_any(&mut self, scope: Scope, whose: Word, args: &[Word]) -> bool {
        let holder = self.view().holder(scope, whose);
        (holder.is_some() || scope == Scope::World)
            && self.shared.admit(holder, self.script.naming_scope(scope), args)
    }

    #[inline(never)]
    fn check_additions(&mut self, step: &Step) -> bool {
        let additions = &self.script.changes[step.additions.range()];
        let faulty = (0..additions.len())
            .find_map(|position| Some((position, self.check(additions, position).err()?)));
        if let Some((position, kind)) = faulty {
            self.report(kind, additions[position].cell);
        }
        faulty.is_none()
    }

    fn check(&self, additions: &[Change], position: usize) -> Result<(), FaultKind> {
        let (script, change) = (self.script, &additions[position]);
        let first = self.machine.values(script, change.args).next().unwrap_or(Word::NOTHING);
        let (owner, scope) = (self.whose(change, &[first]), script.relation(change.relation).scope);
        if (scope == Scope::Actor && owner.as_actor().is_none())
            || (change.place.is_some() && owner.as_place().is_none())
        {
            return Err(FaultKind::WrongKind);
        }
        if change.edit.is_sent() {
            return self.recipients(change.edit).map(drop).ok_or(FaultKind::WrongKind);
        }
        if let Edit::Appraise { details, is_absolute } = change.edit {
            return self.appraisal(details, is_absolute).map(drop).ok_or(FaultKind::WrongKind);
        }
        let is_full =
            self.view().facts(scope, owner).is_some_and(|it| !it.has_room_for(additions.len()));
        if is_full && self.needs_a_row(change) {
            return Err(FaultKind::TooManyFacts);
        }
        let (Edit::Set(amount) | Edit::Increase(amount) | Edit::Decrease(amount)) = change.edit
        else {
            return Ok(());
        };
        let amount = self.machine.read(script, amount).as_number().ok_or(FaultKind::WrongKind)?;
        if amount.abs() >= CANNOT_OVERFLOW && !self.outcome(&additions[..=position]).is_finite() {
            return Err(FaultKind::NotFinite);
        }
        Ok(())
    }

    #[cold]
    fn needs_a_row(&self, change: &Change) -> bool {
        let mut row: Row = [Word::NOTHING; _];
        let args = self.machine.row(self.script, change.args, &mut row);
        self.view().table(change.relation, self.whose(change, args)).is_none_or(|(facts, table)| {
            match self.script.relation(change.relation).kind {
                Kind::Fact => !facts.contains(table, args),
                Kind::Event => true,
                Kind::Counter { .. } => facts.counter(table, args).is_none(),
            }
        })
    }

    /// The value that the last of `changes` leaves in its counter.
    #[cold]
    fn outcome(&self, changes: &[Change]) -> f64 {
        let (script, last) = (self.script, &changes[changes.len() - 1]);
        let mut row: Row = [Word::NOTHING; _];
        let args = self.machine.row(script, last.args, &mut row);
        let is_same_counter = |change: &&Change| {
            change.relation == last.relation
                && self.whose(change, args) == self.whose(last, args)
                && self.machine.values(script, change.args).eq(args.iter().copied())
        };
        let before = self.view().counter(last.relation, self.whose(last, args), args);
        changes
            .iter()
            .filter(is_same_counter)
            .fold(before, |value, change| self.edited(change.edit, value))
    }

    /// `None` if a range is no number, or an order is for no actor.
    fn recipients(&self, edit: Edit) -> Option<Recipients> {
        let read = |operand| self.machine.read(self.script, operand);
        match edit {
            Edit::Signal(metres) => {
                let (position, _) = self.shared.locate(self.machine.get(ME))?;
                Some(Recipients::Within(read(metres).as_number()?, position))
            }
            Edit::Order(who) => read(who).as_actor().map(Recipients::RoutineOf),
            _ => None,
        }
    }

    /// `None` if a number is none. A cause that is no actor is nobody.
    fn appraisal(&self, details: Span, is_absolute: bool) -> Option<Appraisal> {
        let [congruence, cause, certainty] = self.machine.few(self.script, details);
        Some(Appraisal {
            congruence: congruence.as_number()?,
            certainty: certainty.as_number()?,
            cause: cause.as_actor(),
            is_absolute,
        })
    }

    /// The owner has been admitted, and so is one of the scene's own actors.
    #[cold]
    fn appraise(&mut self, goal: u16, owner: Word, event: Appraisal) {
        let (script, members) = (self.script, &self.scene.members);
        let Some(owner) = owner.as_actor() else { return };
        self.machine.spend(64 * members.len());
        let liking = script.liking(self.shared.feeling_rules);
        let is_maintained = script.emotions.goals.contains(&(goal, true));
        let goal = Goal { relation: *script.relation(goal), is_maintained };
        self.shared.appraise(owner, goal, event, liking, members.iter().map(|member| member.id()));
        if self.shared.has_lives {
            let witnesses = members.iter().map(|member| Owner::of_actor(member.id().0.index));
            self.shared.news.extend(witnesses.map(|it| News::About(Topic::Owner(it))));
        }
        self.scene.touch(Reads::FEELINGS);
    }
}

impl<'a> FactChanger<'a> for Play<'a> {
    #[inline(always)]
    fn script(&self) -> &'a Script {
        self.script
    }

    #[inline(always)]
    fn seen(&self) -> (SceneView<'_>, &Machine) {
        (self.view(), self.machine)
    }

    #[inline(always)]
    fn spend(&mut self, steps: usize) {
        self.machine.spend(steps);
    }

    #[inline(always)]
    fn table_mut(&mut self, effect: &Effect, actor: Word) -> Option<(&mut Facts, usize)> {
        if effect.scope == Scope::Scene {
            Some((&mut self.scene.facts, effect.relation.into()))
        } else {
            self.lasting_table_mut(effect, actor)
        }
    }

    #[inline(always)]
    fn admit(&mut self, scope: Scope, whose: Word, args: &[Word]) -> bool {
        // The first few members are at hand, where the actors themselves are far off in memory.
        let members = &self.scene.members[..self.scene.members.len().min(8)];
        let is_plain =
            |arg: &Word| !arg.is_entity() || members.iter().any(|member| member.actor == *arg);
        (scope == Scope::Scene && args.iter().all(is_plain)) || self.admit_any(scope, whose, args)
    }

    #[inline(always)]
    fn counter(&self, relation: u16, whose: Word, args: &[Word]) -> f64 {
        self.view().counter(relation, whose, args)
    }

    #[cold]
    fn send(&mut self, change: &Change, row: Row) {
        if let Some(to) = self.recipients(change.edit) {
            let event = *self.script.relation(change.relation);
            self.shared.senses.messages.push_back(Message { event, row, to });
            self.shared.news.push_back(News::Message);
        }
    }

    fn stir(&mut self, goal: u16, owner: Word, details: Span, is_absolute: bool) {
        if let Some(event) = self.appraisal(details, is_absolute) {
            self.appraise(goal, owner, event);
        }
    }
}
