//! Works out which of a rule's values are read again after it has fired.

use std::collections::BTreeSet;

use loiter_runtime::bytecode::{self, Action, Edit, ME, Operand, Scope, Slot, Span};

use super::assembler::{Assembler, slot_of};
use crate::ir::{Change, Rule, members, variables_of};

impl Assembler<'_> {
    pub fn with_kept(&self, rule: &Rule, mut emitted: bytecode::Rule) -> bytecode::Rule {
        if emitted.action == Action::None {
            return emitted;
        }
        let watched = rule.until.iter().chain(&rule.only_while).chain(rule.goals());
        let later = watched.fold(0, |set, condition| set | condition.test.variables())
            | variables_of(rule.deferred.iter().flat_map(Change::values));
        let mut kept =
            slots_of(self.of_actions(&emitted).into_iter().chain(self.of_claims(&emitted)));
        kept.extend(members(later & rule.bound).map(slot_of));
        // The game gets them with the line, which after a pause is picked afresh.
        let of_line = slots_of(emitted.prompt.iter().flat_map(|prompt| self.operands(prompt.args)));
        emitted.kept = kept.iter().chain(of_line.difference(&kept)).copied().collect();
        emitted.kept_for_line = (emitted.kept.len() - kept.len()) as u8;
        emitted
    }

    fn of_actions(&self, rule: &bytecode::Rule) -> Vec<Operand> {
        let mut read: Vec<Operand> = rule.progress.map(Operand::Slot).into_iter().collect();
        for (position, action) in rule.actions().enumerate() {
            match action {
                Action::Wait(seconds) => {
                    read.extend(seconds.filter(|_| position > 0).map(|it| it.value))
                }
                Action::Visit(_, role) => read.extend(*role),
                Action::Converse(_, slots) => {
                    read.extend(slots.slots().map(|slot| Operand::Slot(slot as Slot)))
                }
                Action::None | Action::Play(_) | Action::Do(..) | Action::Achieve(_) => {}
            }
            read.extend(self.operands(action.args()));
        }
        if rule.converses() || rule.actions().any(|action| action.call().is_some()) {
            read.extend(rule.modifiers.iter().flat_map(|call| self.operands(call.args)));
        }
        for partner in &rule.partners {
            read.push(Operand::Slot(partner.who));
            read.extend(partner.actions.iter().flat_map(|call| self.operands(call.args)));
        }
        read
    }

    /// What it takes to give them back.
    fn of_claims(&self, rule: &bytecode::Rule) -> Vec<Operand> {
        let mut read = Vec::new();
        for change in &self.image.changes[rule.fire.additions.range()] {
            let in_scene = self.image.relations[usize::from(change.relation)].scope == Scope::Scene;
            match change.edit {
                Edit::Add if in_scene => read.extend(self.operands(change.args)),
                Edit::Increase(amount) | Edit::Decrease(amount) => {
                    read.extend(self.operands(change.args).chain([amount]))
                }
                _ => {}
            }
        }
        read
    }

    fn operands(&self, args: Span) -> impl Iterator<Item = Operand> {
        self.image.terms[args.range()].iter().filter_map(|term| term.operand())
    }
}

fn slots_of(operands: impl Iterator<Item = Operand>) -> BTreeSet<Slot> {
    let slots =
        operands.filter_map(|it| if let Operand::Slot(slot) = it { Some(slot) } else { None });
    slots.filter(|&slot| slot != ME).collect()
}
