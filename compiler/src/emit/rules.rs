//! Emits a rule, or a declaration that has code.

use loiter_runtime::bytecode::{
    self, Address, Arithmetic, Instruction, Operand, Seconds, Slot, Span, Step,
};

use super::States;
use super::actions::target;
use super::assembler::{Assembler, slot_of};
use crate::ir::{
    Change, Condition, Constant, Edit, Formula, Query, Rule, Scoped, TestKind, Value, ValueKind,
    members,
};
use crate::syntax::Assignment;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Weight,
    /// A cost too.
    Score,
    Seconds,
}

impl Assembler<'_> {
    pub fn rule(&mut self, number: u16, rule: &Rule, states: &States) -> bytecode::Rule {
        self.begin_frame(Some(number), &rule.variables);
        let cell = self.mark(&rule.anchor);
        let conversation = self.conversation(rule);
        self.frame.bound = (1 << rule.task.as_ref().map_or(0, |task| task.arity)) - 1;
        let precondition = rule.requirements().next().map(|_| self.conditions(rule.requirements()));
        self.frame.bound = rule.bound;
        let weight = rule.weight.as_ref().map(|weight| self.formula(weight, Purpose::Weight));
        let score = rule.score.as_ref().map(|score| self.formula(score, Purpose::Score));
        let cost = rule.cost.as_ref().map(|cost| self.formula(cost, Purpose::Score));
        let prompt = rule.prompt.as_ref().map(|prompt| {
            let (args, lines) = (
                self.value_terms(&prompt.args),
                self.groups.get(&prompt.group).copied().unwrap_or_default(),
            );
            bytecode::Prompt {
                group: self.names.id(prompt.group),
                lines,
                args: self.terms(args),
                into: slot_of(prompt.into),
            }
        });

        let start = self.here();
        let mut actions: Vec<_> =
            rule.actions().map(|action| self.action(action, conversation, states)).collect();
        let modifiers = rule
            .modifiers
            .iter()
            .map(|modifier| self.call(modifier, conversation.is_some()))
            .collect();
        let partners = rule.partners.iter().map(|partner| self.partner(partner)).collect();
        let cooldown = rule.cooldown.as_ref().map(|seconds| self.seconds(seconds));
        let fire = self.step(start, &rule.immediate);
        let progress = (actions.len() > 1).then(|| self.temporary());
        self.add_goals(rule, &mut actions);
        let emitted = bytecode::Rule {
            name: rule.name.map(|name| self.names.id(name)),
            cell,
            precondition,
            target: target(rule),
            weight,
            score,
            prompt,
            interrupt: rule.interrupt,
            fire,
            cooldown,
            action: actions.remove(0),
            sequel: actions,
            progress,
            kept: Vec::new(),
            kept_for_line: 0,
            modifiers,
            until: rule.until.as_ref().map(|condition| self.condition(condition)),
            only_while: rule.only_while.as_ref().map(|condition| self.condition(condition)),
            finish: self.step(self.here(), &rule.deferred),
            next_state: rule.next_state.map(|state| states.number(state)),
            fail_state: rule.fail_state.map(|state| states.number(state)),
            terminate: rule.terminate,
            retry_seconds: rule.retry,
            pauses: rule.pauses,
            during: rule.during.as_ref().map(|condition| self.condition(condition)),
            open_to: rule.open_to.iter().map(|(offer, _)| self.names.id(*offer)).collect(),
            task: rule.task.as_ref().map(|task| self.names.id(task.name)),
            cost,
            choices: self.choices(rule),
            partners,
            next_role: rule.next_role.map(|role| role as u8),
            // The whole script is sealed at the end.
            fingerprint: 0,
        };
        self.with_kept(rule, emitted)
    }

    pub fn start_fact(&mut self, fact: &Scoped<Change>) -> Step {
        self.begin_frame(None, &fact.variables);
        self.step(self.here(), std::slice::from_ref(&fact.content))
    }

    pub fn declared_condition(&mut self, condition: &Scoped<Condition>) -> Address {
        self.begin_frame(None, &condition.variables);
        self.condition(&condition.content)
    }

    pub fn script_cooldown(&mut self, cooldown: &Scoped<Formula>) -> bytecode::Formula {
        self.begin_frame(None, &cooldown.variables);
        self.formula(&cooldown.content, Purpose::Seconds)
    }

    /// The variables of a means whose values do not follow from the others.
    fn choices(&self, rule: &Rule) -> Vec<Slot> {
        let parts =
            rule.cost.iter().flat_map(|_| &rule.precondition).flat_map(|it| it.test.parts());
        let searching = parts.filter(|part| {
            !matches!(part.kind, TestKind::Not(_) | TestKind::Ask(Query::Compare(_), _))
        });
        let found = searching.fold(0, |set, part| set | part.variables());
        members(found & rule.bound & !self.frame.idle).map(slot_of).collect()
    }

    /// The code of its values began at `start`.
    fn step(&mut self, start: Address, changes: &[Change]) -> Step {
        let first = self.image.changes.len() as u32;
        for change in changes {
            self.enter(&change.spot.cell);
            let place = change.place.as_ref().map(|place| self.value(place));
            let args = self.value_terms(&change.args);
            let edit = match &change.edit {
                Edit::Remove => bytecode::Edit::Remove,
                Edit::Add => bytecode::Edit::Add,
                Edit::Signal(metres) => bytecode::Edit::Signal(self.value(metres)),
                Edit::Order(who) => bytecode::Edit::Order(self.value(who)),
                Edit::Appraise { details, is_absolute } => {
                    let details = self.value_terms(details);
                    bytecode::Edit::Appraise {
                        details: self.terms(details),
                        is_absolute: *is_absolute,
                    }
                }
                Edit::Count(Assignment::Set, amount) => bytecode::Edit::Set(self.value(amount)),
                Edit::Count(Assignment::Increase, amount) => {
                    bytecode::Edit::Increase(self.value(amount))
                }
                Edit::Count(Assignment::Decrease, amount) => {
                    bytecode::Edit::Decrease(self.value(amount))
                }
            };
            let (relation, args, cell) =
                (self.relation(change.relation), self.terms(args), self.cell_number());
            self.image.changes.push(bytecode::Change { relation, args, edit, cell, place });
        }
        let removals = changes.partition_point(|change| matches!(change.edit, Edit::Remove)) as u16;
        Step {
            values: self.end_values(start),
            removals: Span { start: first, len: removals },
            additions: Span {
                start: first + u32::from(removals),
                len: changes.len() as u16 - removals,
            },
        }
    }

    pub fn seconds(&mut self, seconds: &Formula) -> Seconds {
        Seconds { value: self.operand(seconds), cell: self.cell_number() }
    }

    fn formula(&mut self, formula: &Formula, purpose: Purpose) -> bytecode::Formula {
        let (start, top) = (self.here(), self.frame.top);
        let mut result = self.operand(formula);
        let zero =
            Value { span: formula.value.span, kind: ValueKind::Constant(Constant::Number(0.0)) };
        if purpose == Purpose::Weight && (formula.value.fades() || formula.value.drifts()) {
            let nothing = self.value(&zero);
            self.watch_time([&formula.value, &zero], [result, nothing]);
        } else if purpose == Purpose::Score && formula.value.variable().is_some() {
            // A score that is no number needs an instruction to be blamed on.
            let (into, right) = (self.temporary(), self.value(&zero));
            self.push(Instruction::Compute { how: Arithmetic::Add, into, left: result, right });
            result = Operand::Slot(into);
        }
        self.frame.top = top;
        bytecode::Formula { code: self.end_values(start), result, cell: self.cell_number() }
    }

    pub fn operand(&mut self, formula: &Formula) -> Operand {
        self.enter(&formula.cell);
        self.value(&formula.value)
    }
}
