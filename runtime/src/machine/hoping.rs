//! Answers conditions hopefully, for facts that stand for all that a plan could ever reach.
//!
//! Facts are only added to those, and a counter that could change has no known value. Whatever depends on
//! a removal or on such a value counts as true. So a condition that fails here can never hold.

use super::matcher::Matcher;
use super::source::{FactSource, Hopes};
use super::watcher::Watcher;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Comparison, Instruction, Operand, Trait};
use crate::state::facts::fingerprint;

/// The value of a counter that could be anything. No script can spell it.
pub(crate) const UNKNOWN: Word = Word::symbol(Name::ascii(".unknown"));

impl<S: FactSource, W: Watcher + ?Sized> Matcher<'_, S, W> {
    /// `None` if the instruction is to run as ever. Else where to go on, unless it fails.
    pub(super) fn hope(&mut self, hopes: &Hopes, at: usize) -> Option<Option<usize>> {
        use Instruction as I;
        let (script, instruction) = (self.view.script, self.view.script.code[at]);
        let is_unknown = self.reads_unknown(instruction);
        let next = match instruction {
            I::Not { end } | I::Count { end, .. } => {
                let mut inside = script.code[at + 1..end as usize].iter();
                inside
                    .any(|&it| may_change(hopes, it) || self.reads_unknown(it))
                    .then_some(end as usize)?
            }
            I::Has { expected: false, .. } if may_change(hopes, instruction) => at + 1,
            I::Counter { relation, args, .. } | I::Need { relation, args, .. } => {
                let counter = (relation, fingerprint(self.machine.values(script, args)));
                (is_unknown || hopes.counters.contains(&counter)).then_some(at + 1)?
            }
            I::Oldest { .. } | I::Describe { .. } if may_change(hopes, instruction) => {
                return doubt(hopes);
            }
            I::Oldest { .. } if is_unknown => return doubt(hopes),
            _ if is_unknown && instruction.tries_alternatives() => return doubt(hopes),
            _ if is_unknown => at + 1,
            I::Compare { how: how @ (Comparison::Equal | Comparison::NotEqual), left, right } => {
                let is_same = self.machine.read(script, left) == self.machine.read(script, right);
                return Some((is_same == (how == Comparison::Equal)).then_some(at + 1));
            }
            _ => return None,
        };
        if let Some(slot) = instruction.output() {
            self.machine.set(slot, UNKNOWN);
        }
        Some(Some(next))
    }

    fn reads_unknown(&self, instruction: Instruction) -> bool {
        let script = self.view.script;
        let own = if let Instruction::Unify { slot, .. } = instruction {
            Some(Operand::Slot(slot))
        } else {
            None
        };
        let operands =
            instruction.operands().chain(own).map(|operand| self.machine.read(script, operand));
        operands
            .chain(self.machine.values(script, instruction.span()))
            .any(|value| value == UNKNOWN)
    }
}

fn may_change(hopes: &Hopes, instruction: Instruction) -> bool {
    instruction.relation().is_some_and(|relation| hopes.relations.contains(&relation))
        || (hopes.has_other_states
            && matches!(instruction, Instruction::Describe { by: Trait::State, .. }))
}

fn doubt(hopes: &Hopes) -> Option<Option<usize>> {
    hopes.is_in_doubt.set(true);
    Some(None)
}
