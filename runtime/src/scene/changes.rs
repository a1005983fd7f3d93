//! Applies a rule's effects to the facts, all or none.

use super::play::Play;
use crate::basics::event::FaultKind;
use crate::basics::handle::Owner;
use crate::basics::value::{Word, counter_sum};
use crate::format::{Change, Edit, Kind, ME, Scope, Span, Step};
use crate::program::effects::{Effect, ShortRow};
use crate::program::input::Input;
use crate::state::appraisal::{Appraisal, Goal};
use crate::state::facts::{Facts, Row, Take};
use crate::state::member::Claims;
use crate::state::news::{News, Topic};
use crate::state::reads::Reads;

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
                cell,
                #[inline(always)]
                |play| play.make_changes(step, &mut claims),
            );
        }
        self.scene.steps_taken += 1;
        self.scene.touch(changed);
        claims
    }

    #[inline(always)]
    fn make_changes(&mut self, step: &Step, claims: &mut Claims) -> Reads {
        let (script, mut changed) = (self.script, Reads::NOTHING);
        self.machine.spend(8 * usize::from(step.removals.len + step.additions.len));
        for (index, effect) in step.removals.range().zip(&script.effects[step.removals.range()]) {
            let removed = match effect.row {
                ShortRow::One(pattern) => self.remove_short(effect, pattern),
                ShortRow::Two(pattern) => self.remove_short(effect, pattern),
                ShortRow::None => self.remove(effect, &script.changes[index]),
            };
            if removed {
                changed |= effect.reads;
            }
        }
        for (position, effect) in script.effects[step.additions.range()].iter().enumerate() {
            let added = match effect.row {
                ShortRow::One(row) => self.add_short(effect, row),
                ShortRow::Two(row) => self.add_short(effect, row),
                ShortRow::None => {
                    self.add(effect, &script.changes[step.additions.start as usize + position])
                }
            };
            if let Some(is_claim) = added {
                changed |= effect.reads;
                if is_claim {
                    claims.add(position);
                }
            }
        }
        changed
    }

    #[inline(always)]
    fn remove_short<const WIDTH: usize>(
        &mut self,
        effect: &Effect,
        pattern: [Input; WIDTH],
    ) -> bool {
        let pattern = pattern.map(|input| input.read(&self.machine.slots));
        let Some((facts, table)) = self.table_mut(effect, whose_by_row(effect.scope, &pattern))
        else {
            return false;
        };
        let looked_at = if let Facts::Large(_) = facts { facts.words(table).len() } else { 0 };
        let removed = facts.remove_all(table, pattern);
        self.machine.spend(looked_at);
        removed
    }

    /// Says whether there was anything to remove.
    #[inline(never)]
    fn remove(&mut self, effect: &Effect, change: &Change) -> bool {
        let mut row: Row = [Word::NOTHING; _];
        let pattern = self.machine.row(self.script, change.args, &mut row);
        let is_event = self.script.relation(change.relation).kind == Kind::Event;
        let remove_from = |play: &mut Self, owner| {
            let Some((facts, table)) = play.table_mut(effect, owner) else { return false };
            let looked_at = 1 + facts.words(table).len();
            let removed =
                facts.remove(table, if is_event { Take::Oldest } else { Take::All }, pattern);
            play.machine.spend(looked_at);
            removed
        };
        if effect.scope == Scope::Actor && pattern[0] == Word::NOTHING {
            let seats = 0..self.scene.members.len();
            seats.fold(false, |removed, seat| {
                removed | remove_from(self, self.scene.members[seat].actor)
            })
        } else {
            remove_from(self, self.whose(change, pattern))
        }
    }

    /// `None` if nothing changed, else whether the change is a claim.
    #[inline(always)]
    fn add_short<const WIDTH: usize>(
        &mut self,
        effect: &Effect,
        row: [Input; WIDTH],
    ) -> Option<bool> {
        let (row, me) = (row.map(|input| input.read(&self.machine.slots)), self.machine.get(ME));
        let whose = whose_by_row(effect.scope, &row);
        (!effect.may_name_others || self.admit(effect.scope, whose, &row)).then_some(())?;
        let (facts, table) = self.table_mut(effect, whose)?;
        facts.insert(table, row).then(|| effect.scope == Scope::Scene && row.contains(&me))
    }

    #[inline(never)]
    fn add(&mut self, effect: &Effect, change: &Change) -> Option<bool> {
        let mut row: Row = [Word::NOTHING; _];
        let (args, me) =
            (self.machine.row(self.script, change.args, &mut row), self.machine.get(ME));
        let (relation, whose) = (self.script.relation(change.relation), self.whose(change, args));
        self.admit(effect.scope, whose, args).then_some(())?;
        match change.edit {
            Edit::Appraise { details, is_absolute } => {
                self.appraise(change.relation, args[0], self.appraisal(details, is_absolute)?);
                None
            }
            Edit::Add | Edit::Remove => {
                let (facts, table) = self.table_mut(effect, whose)?;
                (relation.kind == Kind::Event || !facts.contains(table, args)).then_some(())?;
                facts.push(table, args);
                Some(effect.scope == Scope::Scene && args.contains(&me))
            }
            Edit::Set(_) | Edit::Increase(_) | Edit::Decrease(_) => {
                let value =
                    self.edited(change.edit, self.view().counter(change.relation, whose, args));
                let value = self.shared.counter_row(relation.name, value);
                let (facts, table) = self.table_mut(effect, whose)?;
                facts.set_counter(table, args, Word::number(value)?);
                Some(!matches!(change.edit, Edit::Set(_)))
            }
        }
    }

    /// Where a relation's rows go. `None` if they are not this scene's to change.
    #[inline(always)]
    fn table_mut(&mut self, effect: &Effect, actor: Word) -> Option<(&mut Facts, usize)> {
        if effect.scope == Scope::Scene {
            Some((&mut self.scene.facts, effect.relation.into()))
        } else {
            self.lasting_table_mut(effect, actor)
        }
    }

    #[inline(never)]
    fn lasting_table_mut(&mut self, effect: &Effect, actor: Word) -> Option<(&mut Facts, usize)> {
        let holder = self.holder(effect.scope, actor)?;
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

    /// Who holds the facts of a scope, if they are this scene's to change.
    #[inline]
    fn holder(&self, scope: Scope, whose: Word) -> Option<Owner> {
        match scope {
            Scope::Scene => Some(self.scene.owner()),
            Scope::Location if whose == Word::NOTHING => {
                self.scene.owner().location().map(Owner::of_location)
            }
            Scope::Location => {
                let place =
                    whose.as_place().filter(|it| self.shared.locations.get(it.0).is_some())?;
                Some(Owner::of_location(place.0.index))
            }
            Scope::Actor => {
                let holder =
                    self.view().own_actor(whose).map(|_| Owner::of_actor(whose.key().index));
                // A routine may read anyone's facts, but change only its own actor's.
                holder.filter(|&it| it == self.scene.owner() || !self.scene.owner().is_actor())
            }
            Scope::Prop | Scope::World => None,
        }
    }

    /// Says whether a fact may name these entities.
    #[inline(always)]
    fn admit(&mut self, scope: Scope, whose: Word, args: &[Word]) -> bool {
        // The first few members are at hand, where the actors themselves are far off in memory.
        let members = &self.scene.members[..self.scene.members.len().min(8)];
        let is_plain =
            |arg: &Word| !arg.is_entity() || members.iter().any(|member| member.actor == *arg);
        (scope == Scope::Scene && args.iter().all(is_plain)) || self.admit_any(scope, whose, args)
    }

    #[inline(never)]
    fn admit_any(&mut self, scope: Scope, whose: Word, args: &[Word]) -> bool {
        self.holder(scope, whose).is_some_and(|holder| self.shared.admit(Some(holder), scope, args))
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

    fn edited(&self, edit: Edit, value: f64) -> f64 {
        let number = |amount| self.machine.read(self.script, amount).as_number().unwrap_or(0.0);
        match edit {
            Edit::Set(amount) => number(amount),
            Edit::Increase(amount) => counter_sum(value, number(amount)),
            Edit::Decrease(amount) => counter_sum(value, -number(amount)),
            Edit::Add | Edit::Remove | Edit::Appraise { .. } => value,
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

    /// The actor or the far place whose facts a change is to, if either.
    fn whose(&self, change: &Change, args: &[Word]) -> Word {
        match change.place {
            Some(place) => self.machine.read(self.script, place),
            None => whose_by_row(self.script.relation(change.relation).scope, args),
        }
    }
}

/// The argument that says whose an actor's fact is.
#[inline]
fn whose_by_row(scope: Scope, args: &[Word]) -> Word {
    args.first().copied().filter(|_| scope == Scope::Actor).unwrap_or(Word::NOTHING)
}
