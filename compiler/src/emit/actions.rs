//! Emits a rule's actions, and those of its partners.

use loiter_runtime::bytecode::{self, Conversation, Instruction, ME, Operand, Slot, Term};

use super::States;
use super::assembler::{Assembler, slot_of};
use crate::ir::{Action, Call, Partner, Rule, ValueKind};

impl Assembler<'_> {
    /// Sets slots aside if the rule has a conversation. Its first line is picked while the precondition
    /// may still look for another match, so they come before all that the precondition uses.
    pub fn conversation(&mut self, rule: &Rule) -> Option<Conversation> {
        let width = rule.conversations().map(|call| self.widths[&call.name]).max()?;
        let slots = Conversation { first: self.temporary(), width: width as u8 };
        slots.slots().skip(1).for_each(|_| _ = self.temporary());
        Some(slots)
    }

    pub fn action(
        &mut self,
        action: &Action,
        slots: Option<Conversation>,
        states: &States,
    ) -> bytecode::Action {
        match action {
            Action::None => bytecode::Action::None,
            Action::Wait(seconds) => {
                bytecode::Action::Wait(seconds.as_ref().map(|seconds| self.seconds(seconds)))
            }
            Action::Play(call) => bytecode::Action::Play(self.call(call, false)),
            Action::Visit(call, role) => bytecode::Action::Visit(
                self.call(call, false),
                role.as_ref().map(|role| self.operand(role)),
            ),
            Action::Do(call, first, _) => {
                bytecode::Action::Do(self.call(call, false), states.number(*first))
            }
            Action::Achieve(_) => bytecode::Action::Achieve(0),
            Action::Converse(call, _) => slots.map_or(bytecode::Action::None, |slots| {
                bytecode::Action::Converse(self.call(call, false), slots)
            }),
        }
    }

    /// The goals come after all that the firing works out, so that testing one leaves those values alone.
    pub fn add_goals(&mut self, rule: &Rule, emitted: &mut [bytecode::Action]) {
        for (action, emitted) in rule.actions().zip(emitted) {
            if let Action::Achieve(goal) = action {
                *emitted = bytecode::Action::Achieve(self.condition(goal));
            }
        }
    }

    pub fn partner(&mut self, partner: &Partner) -> bytecode::Partner {
        bytecode::Partner {
            who: slot_of(partner.who),
            actions: partner.actions.iter().map(|call| self.call(call, true)).collect(),
            next_role: partner.next_role.map(|role| role as u8),
        }
    }

    /// In a call that `is_for_others`, `.me` still means the actor who fired the rule.
    pub fn call(&mut self, call: &Call, is_for_others: bool) -> bytecode::Call {
        let args = call.args.iter().map(|arg| match self.operand(arg) {
            value @ Operand::Slot(ME) if is_for_others => {
                let into = self.temporary();
                self.push(Instruction::Copy { into, value });
                Term::Is(Operand::Slot(into))
            }
            value => Term::Is(value),
        });
        let args = args.collect();
        bytecode::Call { name: self.names.id(call.name), args: self.terms(args) }
    }
}

/// What a failure is held against: the place of a visit, or else the first argument if that can differ.
pub(super) fn target(rule: &Rule) -> Option<Slot> {
    let visit = rule.actions().find(|action| matches!(action, Action::Visit(..)));
    match visit.unwrap_or(&rule.action).args().first()?.value.kind {
        // A way that has failed is not tried again with another line.
        ValueKind::Variable(id)
            if rule.is_nested() && rule.prompt.as_ref().is_some_and(|it| it.into == id) =>
        {
            None
        }
        ValueKind::Variable(id) => Some(slot_of(id)),
        ValueKind::Me => Some(ME),
        _ => None,
    }
}
