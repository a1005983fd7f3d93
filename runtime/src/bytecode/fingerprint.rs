//! A number for what a rule says, wherever it stands and whatever stands around it.
//!
//! Saves hold these. If they came out differently, every action in every old save would be cancelled.

use serde::Serialize;

use super::{
    Action, Address, Edit, Formula, Instruction, Operand, Rule, Script, Span, Step, Term, append,
};
use crate::draw::mix;

/// Writes code out with each index replaced by what it stands for.
struct Writer<'a> {
    script: &'a Script,
    bytes: Vec<u8>,
}

impl Script {
    /// Its name, roles and states are no part of it.
    pub(crate) fn rule_fingerprint(&self, rule: &Rule) -> u64 {
        let mut writer = Writer { script: self, bytes: Vec::new() };
        [rule.precondition, rule.until, rule.only_while]
            .into_iter()
            .for_each(|entry| writer.code(entry));
        [rule.weight, rule.score].into_iter().for_each(|formula| writer.formula(formula));
        writer.plain(rule.prompt.map(|prompt| (prompt.group, prompt.into)));
        rule.prompt.iter().for_each(|prompt| writer.terms(prompt.args));
        [rule.fire, rule.finish].iter().for_each(|step| writer.step(step));
        let wait =
            if let Action::Wait(seconds) = rule.action { Some(seconds.is_some()) } else { None };
        writer.plain((wait, rule.cooldown.is_some(), rule.action.name(), rule.modifiers.len()));
        rule.cooldown.iter().for_each(|seconds| writer.operand(seconds.value));
        match rule.action {
            Action::Wait(Some(seconds)) => writer.operand(seconds.value),
            Action::Play(call) => writer.terms(call.args),
            Action::None | Action::Wait(None) => {}
        }
        for call in &rule.modifiers {
            writer.plain(call.name);
            writer.terms(call.args);
        }
        let states = [rule.next_state, rule.fail_state]
            .map(|state| state.map(|state| self.states[usize::from(state)]));
        writer.plain((states, rule.interrupt, rule.terminate, rule.retry_seconds, &rule.kept));
        writer.finish()
    }

    pub(crate) fn step_fingerprint(&self, step: &Step) -> u64 {
        let mut writer = Writer { script: self, bytes: Vec::new() };
        writer.step(step);
        writer.finish()
    }
}

impl Writer<'_> {
    fn finish(self) -> u64 {
        self.bytes.iter().fold(0, |hash, &byte| mix(hash ^ u64::from(byte)))
    }

    fn step(&mut self, step: &Step) {
        self.code(step.values);
        self.plain((step.removals.len, step.additions.len));
        for change in [step.removals, step.additions]
            .iter()
            .flat_map(|span| &self.script.changes[span.range()])
        {
            self.relation(change.relation);
            self.terms(change.args);
            self.variant(change.edit);
            match change.edit {
                Edit::Set(amount) | Edit::Increase(amount) | Edit::Decrease(amount) => {
                    self.operand(amount)
                }
                Edit::Appraise { details, is_absolute } => {
                    self.terms(details);
                    self.plain(is_absolute);
                }
                Edit::Add | Edit::Remove => {}
            }
        }
    }

    fn formula(&mut self, formula: Option<Formula>) {
        self.plain(formula.is_some());
        if let Some(formula) = formula {
            self.code(formula.code);
            self.operand(formula.result);
        }
    }

    fn code(&mut self, entry: Option<Address>) {
        use Instruction as I;
        self.plain(entry.is_some());
        for (address, instruction) in
            entry.into_iter().flat_map(|entry| self.script.code_from(entry))
        {
            self.variant(instruction);
            self.plain(instruction.output());
            self.terms(instruction.span());
            instruction.operands().for_each(|operand| self.operand(operand));
            instruction.relation().into_iter().for_each(|relation| self.relation(relation));
            match instruction {
                I::Jump { to }
                | I::Either { or: to }
                | I::Not { end: to }
                | I::Count { end: to, .. } => self.plain(to - address),
                I::Has { expected: flag, .. } | I::AnyActor { but_me: flag, .. } => {
                    self.plain(flag)
                }
                I::Feeling { which, .. } => self.plain(which),
                I::Describe { by, .. } => self.plain(by),
                I::Compare { how, .. } | I::CompareClock { how, .. } => self.plain(how),
                I::Compute { how, .. } => self.plain(how),
                _ => {}
            }
        }
    }

    fn terms(&mut self, span: Span) {
        self.plain(span.len);
        for &term in &self.script.terms[span.range()] {
            match term {
                Term::Is(operand) => self.operand(operand),
                Term::Any | Term::Bind(_) => self.plain((2, term)),
            }
        }
    }

    fn operand(&mut self, operand: Operand) {
        match operand {
            Operand::Slot(slot) => self.plain((0, slot)),
            Operand::Constant(index) => self.plain((1, &self.script.constants[index as usize])),
        }
    }

    fn relation(&mut self, index: u16) {
        let relation = self.script.relations[usize::from(index)];
        self.plain((relation.name, relation.scope));
        self.variant(relation.kind);
    }

    /// Which variant it is, which its encoding begins with.
    fn variant(&mut self, value: impl Serialize) {
        let length = self.bytes.len();
        self.plain(value);
        self.bytes.truncate(length + 1);
    }

    fn plain(&mut self, value: impl Serialize) {
        append(&value, &mut self.bytes);
    }
}
