//! Emits a rule, or a declaration that has code.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use loiter_runtime::bytecode::{
    self, Address, Arithmetic, Instruction, ME, Operand, Scope, Seconds, Slot, Span, Step, Term,
};

use super::States;
use super::assembler::{Assembler, slot_of};
use crate::ir::{
    Action, Call, Change, Condition, Constant, Edit, Formula, Line, Rule, Scoped, Value, ValueKind,
    members, variables_of,
};
use crate::syntax::Assignment;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Weight,
    Score,
    Seconds,
}

impl Assembler<'_> {
    pub fn rule(&mut self, number: u16, rule: &Rule, states: &States) -> bytecode::Rule {
        self.begin_frame(Some(number), &rule.variables);
        let cell = self.mark(&rule.anchor);
        let during = rule.during.as_ref();
        let precondition = during
            .or(rule.precondition.as_ref())
            .map(|_| self.conditions(during.into_iter().chain(&rule.precondition)));
        self.frame.bound = rule.bound;
        let weight = rule.weight.as_ref().map(|weight| self.formula(weight, Purpose::Weight));
        let score = rule.score.as_ref().map(|score| self.formula(score, Purpose::Score));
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
        let action = self.action(&rule.action);
        let sequel: Vec<_> = rule.sequel.iter().map(|action| self.action(action)).collect();
        let modifiers: Vec<_> = rule.modifiers.iter().map(|modifier| self.call(modifier)).collect();
        let cooldown = rule.cooldown.as_ref().map(|seconds| self.seconds(seconds));
        let fire = self.step(start, &rule.immediate);
        let progress = (!sequel.is_empty()).then(|| self.temporary());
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
            action,
            sequel,
            progress,
            kept: Vec::new(),
            modifiers,
            until: rule.until.as_ref().map(|condition| self.condition(condition)),
            only_while: rule.only_while.as_ref().map(|condition| self.condition(condition)),
            finish: self.step(self.here(), &rule.deferred),
            next_state: rule.next_state.map(|state| states.number(state)),
            fail_state: rule.fail_state.map(|state| states.number(state)),
            terminate: rule.terminate,
            retry_seconds: rule.retry,
            pauses: rule.pauses,
            during: during.map(|condition| self.condition(condition)),
            open_to: rule.open_to.iter().map(|(offer, _)| self.names.id(*offer)).collect(),
            // The whole script is sealed at the end.
            fingerprint: 0,
        };
        bytecode::Rule { kept: self.kept(rule, &emitted), ..emitted }
    }

    /// Before the rules, which say where their group is.
    pub fn lines(&mut self, lines: &[Line]) {
        let specificity = |line: &Line| {
            line.condition
                .as_ref()
                .map_or(0, |condition| condition.test.parts().len().min(u16::MAX.into()) as u16)
        };
        let mut lines: Vec<&Line> = lines.iter().collect();
        lines.sort_by_key(|line| (self.names.id(line.group), Reverse(specificity(line))));
        for line in lines {
            self.groups
                .entry(line.group)
                .or_insert(Span { start: self.image.lines.len() as u32, len: 0 })
                .len += 1;
            self.begin_frame(None, &line.variables);
            self.frame.bound = (1 << line.arity) - 1;
            self.enter(&line.cell);
            let text = self
                .store(bytecode::Constant::Line { id: line.id.clone(), text: line.text.clone() });
            let condition = line.condition.as_ref().map(|condition| self.condition(condition));
            self.image.lines.push(bytecode::Line {
                text,
                condition,
                specificity: specificity(line),
                cooldown_seconds: line.cooldown,
            });
        }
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

    /// The slots that are read while the action runs, when it ends, or to give its claims back.
    fn kept(&self, rule: &Rule, emitted: &bytecode::Rule) -> Vec<Slot> {
        let operands =
            |args: Span| self.image.terms[args.range()].iter().filter_map(|term| term.operand());
        let mut read: Vec<Operand> = emitted.progress.map(Operand::Slot).into_iter().collect();
        for (position, action) in emitted.actions().enumerate() {
            match action {
                bytecode::Action::None => return Vec::new(),
                bytecode::Action::Wait(seconds) => {
                    read.extend(seconds.filter(|_| position > 0).map(|it| it.value))
                }
                bytecode::Action::Visit(_, role) => read.extend(*role),
                bytecode::Action::Play(_) => {}
            }
            let calls = action
                .call()
                .into_iter()
                .flat_map(|call| [call].into_iter().chain(&emitted.modifiers));
            read.extend(calls.flat_map(|call| operands(call.args)));
        }
        // After a pause, the line is picked afresh.
        let prompt = emitted.prompt.iter().filter(|_| self.script.lives.are_used);
        read.extend(prompt.flat_map(|prompt| operands(prompt.args)));
        for change in &self.image.changes[emitted.fire.additions.range()] {
            let in_scene = self.image.relations[usize::from(change.relation)].scope == Scope::Scene;
            match change.edit {
                bytecode::Edit::Add if in_scene => read.extend(operands(change.args)),
                bytecode::Edit::Increase(amount) | bytecode::Edit::Decrease(amount) => {
                    read.extend(operands(change.args).chain([amount]));
                }
                _ => {}
            }
        }
        let watched = rule
            .until
            .iter()
            .chain(&rule.only_while)
            .fold(0, |set, condition| set | condition.test.variables());
        let later = watched | variables_of(rule.deferred.iter().flat_map(Change::values));
        let slots = read.into_iter().filter_map(|operand| {
            if let Operand::Slot(slot) = operand { Some(slot) } else { None }
        });
        let kept: BTreeSet<Slot> = slots.chain(members(later & rule.bound).map(slot_of)).collect();
        kept.into_iter().filter(|&slot| slot != ME).collect()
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

    fn action(&mut self, action: &Action) -> bytecode::Action {
        match action {
            Action::None => bytecode::Action::None,
            Action::Wait(seconds) => {
                bytecode::Action::Wait(seconds.as_ref().map(|seconds| self.seconds(seconds)))
            }
            Action::Play(call) => bytecode::Action::Play(self.call(call)),
            Action::Visit(call, role) => bytecode::Action::Visit(
                self.call(call),
                role.as_ref().map(|role| self.operand(role)),
            ),
        }
    }

    fn call(&mut self, call: &Call) -> bytecode::Call {
        let args = call.args.iter().map(|arg| Term::Is(self.operand(arg))).collect();
        bytecode::Call { name: self.names.id(call.name), args: self.terms(args) }
    }

    fn seconds(&mut self, seconds: &Formula) -> Seconds {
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

    fn operand(&mut self, formula: &Formula) -> Operand {
        self.enter(&formula.cell);
        self.value(&formula.value)
    }
}

/// Only a variable or `.me` can be an entity. A failed visit is held against its place.
fn target(rule: &Rule) -> Option<Slot> {
    let visit = rule.actions().find(|action| matches!(action, Action::Visit(..)));
    match visit.unwrap_or(&rule.action).call()?.args.first()?.value.kind {
        ValueKind::Variable(id) => Some(slot_of(id)),
        ValueKind::Me => Some(ME),
        _ => None,
    }
}
