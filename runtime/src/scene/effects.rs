//! What each of a rule's effects does to the facts, be those the world's or imagined by the planner.

use crate::basics::value::{Word, counter_sum};
use crate::format::{Change, Edit, Kind, ME, Scope, Span, Step};
use crate::machine::memory::Machine;
use crate::machine::view::SceneView;
use crate::program::effects::{Effect, ShortRow};
use crate::program::input::Input;
use crate::program::script::Script;
use crate::state::facts::{Facts, Row, Take};
use crate::state::member::Claims;
use crate::state::reads::Reads;

pub(crate) trait FactChanger<'a> {
    fn script(&self) -> &'a Script;

    /// The scene, and the machine with the rule's values.
    fn seen(&self) -> (SceneView<'_>, &Machine);

    fn spend(&mut self, steps: usize);

    /// Where a relation's rows go. `None` if they are not this scene's to change.
    fn table_mut(&mut self, effect: &Effect, whose: Word) -> Option<(&mut Facts, usize)>;

    fn counter(&self, relation: u16, whose: Word, args: &[Word]) -> f64;

    /// Says whether a fact may name these entities.
    fn admit(&mut self, scope: Scope, whose: Word, args: &[Word]) -> bool;

    /// An appraisal of one actor's goal.
    fn stir(&mut self, goal: u16, owner: Word, details: Span, is_absolute: bool);

    /// A signal or an order.
    fn send(&mut self, change: &Change, row: Row);

    /// Whether the change at this place in the script is to be made at all.
    #[inline(always)]
    fn matters(&self, _change: usize) -> bool {
        true
    }

    /// Gives what has changed.
    #[inline(always)]
    fn make_changes(&mut self, step: &Step, claims: &mut Claims) -> Reads {
        let (script, mut changed) = (self.script(), Reads::NOTHING);
        self.spend(8 * usize::from(step.removals.len + step.additions.len));
        for (index, effect) in step.removals.range().zip(&script.effects[step.removals.range()]) {
            let removed = match effect.row {
                _ if !self.matters(index) => false,
                ShortRow::One(pattern) => self.remove_short(effect, pattern),
                ShortRow::Two(pattern) => self.remove_short(effect, pattern),
                ShortRow::None => self.remove(effect, &script.changes[index]),
            };
            if removed {
                changed |= effect.reads;
            }
        }
        for (position, effect) in script.effects[step.additions.range()].iter().enumerate() {
            let index = step.additions.start as usize + position;
            let added = match effect.row {
                _ if !self.matters(index) => None,
                ShortRow::One(row) => self.add_short(effect, row),
                ShortRow::Two(row) => self.add_short(effect, row),
                ShortRow::None => self.add(effect, &script.changes[index]),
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
        let slots = &self.seen().1.slots;
        let pattern = pattern.map(|input| input.read(slots));
        let Some((facts, table)) = self.table_mut(effect, whose_by_row(effect.scope, &pattern))
        else {
            return false;
        };
        let looked_at = if let Facts::Large(_) = facts { facts.words(table).len() } else { 0 };
        let removed = facts.remove_all(table, pattern);
        self.spend(looked_at);
        removed
    }

    /// Says whether there was anything to remove.
    #[inline(never)]
    fn remove(&mut self, effect: &Effect, change: &Change) -> bool {
        let (script, mut row): (_, Row) = (self.script(), [Word::NOTHING; _]);
        let pattern = self.seen().1.row(script, change.args, &mut row);
        let is_event = script.relation(change.relation).kind == Kind::Event;
        let remove_from = |changer: &mut Self, owner| {
            let Some((facts, table)) = changer.table_mut(effect, owner) else { return false };
            let looked_at = 1 + facts.words(table).len();
            let removed =
                facts.remove(table, if is_event { Take::Oldest } else { Take::All }, pattern);
            changer.spend(looked_at);
            removed
        };
        if effect.scope == Scope::Actor && pattern[0] == Word::NOTHING {
            let seats = 0..self.seen().0.scene.members.len();
            seats.fold(false, |removed, seat| {
                removed | remove_from(self, self.seen().0.scene.members[seat].actor)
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
        let machine = self.seen().1;
        let (row, me) = (row.map(|input| input.read(&machine.slots)), machine.get(ME));
        let whose = whose_by_row(effect.scope, &row);
        (!effect.may_name_others || self.admit(effect.scope, whose, &row)).then_some(())?;
        let (facts, table) = self.table_mut(effect, whose)?;
        facts.insert(table, row).then(|| effect.scope == Scope::Scene && row.contains(&me))
    }

    #[inline(never)]
    fn add(&mut self, effect: &Effect, change: &Change) -> Option<bool> {
        let (script, machine, mut row): (_, _, Row) =
            (self.script(), self.seen().1, [Word::NOTHING; _]);
        let (args, me) = (machine.row(script, change.args, &mut row), machine.get(ME));
        if change.edit.is_sent() {
            self.send(change, row);
            return None;
        }
        let (relation, whose) = (script.relation(change.relation), self.whose(change, args));
        self.admit(effect.scope, whose, args).then_some(())?;
        if let Edit::Appraise { details, is_absolute } = change.edit {
            self.stir(change.relation, args[0], details, is_absolute);
            return None;
        }
        if !relation.is_counter() {
            let (facts, table) = self.table_mut(effect, whose)?;
            (relation.kind == Kind::Event || !facts.contains(table, args)).then_some(())?;
            facts.push(table, args);
            return Some(effect.scope == Scope::Scene && args.contains(&me));
        }
        let (before, shared) = (self.counter(change.relation, whose, args), self.seen().0.shared);
        let value =
            Word::number(shared.counter_row(relation.name, self.edited(change.edit, before)))?;
        let (facts, table) = self.table_mut(effect, whose)?;
        facts.set_counter(table, args, value);
        Some(!matches!(change.edit, Edit::Set(_)))
    }

    fn edited(&self, edit: Edit, value: f64) -> f64 {
        let number = |amount| self.seen().1.read(self.script(), amount).as_number().unwrap_or(0.0);
        match edit {
            Edit::Set(amount) => number(amount),
            Edit::Increase(amount) => counter_sum(value, number(amount)),
            Edit::Decrease(amount) => counter_sum(value, -number(amount)),
            _ => value,
        }
    }

    /// The actor or the far place whose facts a change is to, if either.
    fn whose(&self, change: &Change, args: &[Word]) -> Word {
        match change.place {
            Some(place) => self.seen().1.read(self.script(), place),
            None => whose_by_row(self.script().relation(change.relation).scope, args),
        }
    }
}

/// The argument that says whose an actor's fact is.
#[inline]
fn whose_by_row(scope: Scope, args: &[Word]) -> Word {
    args.first().copied().filter(|_| scope == Scope::Actor).unwrap_or(Word::NOTHING)
}
