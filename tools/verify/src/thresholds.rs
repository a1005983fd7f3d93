//! How many actors it could take to bring a count or a shared counter to a number that a script looks for.

use loiter_compiler::tooling::Assignment;
use loiter_project::code::{cell_entries, constant_number, constant_value};
use loiter_project::stage::Statement;
use loiter_runtime::bytecode::{
    Address, Arithmetic, Comparison, Edit, Instruction, ME, Operand, Script, Slot, Step, Term,
};
use rustc_hash::FxHashMap;

use crate::bounds::MOST_ACTORS;

/// A number that may move with each further actor.
#[derive(Clone, Copy)]
struct Tally {
    /// The least and the most that it starts at.
    first: [f64; 2],
    /// The least by which one actor moves it. It is infinite if none does, and 0 if there is no telling.
    step: f64,
}

const UNTOLD: Tally = Tally { first: [0.0; 2], step: 0.0 };

/// What is in the slots while some code is followed, and the most actors that any of its tests has needed.
struct Reading<'a> {
    script: &'a Script,
    counters: &'a [Tally],
    slots: FxHashMap<Slot, Tally>,
    largest: f64,
}

/// The most actors that a script can tell from one fewer. `statements` are the stage's.
pub(crate) fn most_actors(script: &Script, statements: &[&Statement]) -> usize {
    let counters = counters(script, statements);
    largest(cell_entries(script).map(|entry| Reading::of(script, &counters, Some(entry))))
}

/// The same for events that wait at once, which is a stated bound. Of counters, it heeds only one that a row names outright.
pub(crate) fn most_events(script: &Script) -> usize {
    let counters = counters(script, &[]);
    let still: Vec<_> = counters.iter().map(|&it| Tally { step: f64::INFINITY, ..it }).collect();
    largest(cell_entries(script).map(|entry| {
        let is_a_row = script.never.contains(&entry) || script.possible.contains(&entry);
        let is_outright = script.code_from(entry).all(|(_, instruction)| {
            let Instruction::Counter { args, .. } = instruction else { return true };
            script.terms[args.range()].iter().all(|&it| constant_value(script, it).is_some())
        });
        Reading::of(script, if is_a_row && is_outright { &counters } else { &still }, Some(entry))
    }))
}

fn largest<'a>(readings: impl Iterator<Item = Reading<'a>>) -> usize {
    readings.map(|it| it.largest).fold(2.0, f64::max).min(MOST_ACTORS as f64 + 1.0) as usize
}

/// By relation.
fn counters(script: &Script, statements: &[&Statement]) -> Vec<Tally> {
    let mut all: Vec<_> = script.relations.iter().map(|it| Tally::fixed(it.unchanged())).collect();
    for (relation, tally) in script.relations.iter().zip(&mut all) {
        let own = statements.iter().filter(|it| it.name == relation.name);
        for (how, amount) in own.filter_map(|it| it.assignment) {
            tally.may_start_at(match how {
                Assignment::Set => amount,
                Assignment::Increase => relation.unchanged() + amount,
                Assignment::Decrease => relation.unchanged() - amount,
            });
        }
    }
    // A counter that is set from others is followed as if each of those moved by one.
    let moving = vec![Tally { first: [0.0; 2], step: 1.0 }; all.len()];
    let steps = script.rules.iter().flat_map(|rule| [&rule.fire, &rule.finish]);
    for Step { values, additions, .. } in steps.chain(&script.start) {
        let reading = Reading::of(script, &moving, *values);
        for change in &script.changes[additions.range()] {
            let number = |operand| constant_number(script, Term::Is(operand));
            let tally = &mut all[usize::from(change.relation)];
            let step = match change.edit {
                Edit::Increase(amount) | Edit::Decrease(amount) => {
                    Some(number(amount).unwrap_or(0.0))
                }
                Edit::Set(value) => {
                    if let Some(number) = number(value) {
                        tally.may_start_at(number);
                        continue;
                    }
                    let from = reading.moving(value);
                    from.map(|it| if it.step == 1.0 { it.first[0].abs().min(1.0) } else { 0.0 })
                }
                _ => continue,
            };
            let is_own = script.terms[change.args.range()].contains(&Term::Is(Operand::Slot(ME)));
            match step.filter(|_| !is_own) {
                Some(step) => tally.step = tally.step.min(step.abs()),
                // It does not follow the size of the cast, but it can be anything.
                None => tally.first = [f64::NEG_INFINITY, f64::INFINITY],
            }
        }
    }
    all
}

impl Tally {
    fn fixed(number: f64) -> Self {
        Self { first: [number; 2], step: f64::INFINITY }
    }

    fn may_start_at(&mut self, number: f64) {
        self.first = [self.first[0].min(number), self.first[1].max(number)];
    }

    fn is_fixed(self) -> bool {
        self.step == f64::INFINITY
    }

    fn apply(self, how: Arithmetic, other: Self) -> Self {
        let (moving, factor) = if self.is_fixed() { (other, self) } else { (self, other) };
        let [one, two] = [self.first, other.first];
        let by =
            (factor.is_fixed() && factor.first[0] == factor.first[1]).then_some(factor.first[0]);
        let scaled = |by: f64| {
            let [low, high] = moving.first.map(|it| it * by);
            Self { first: [low.min(high), low.max(high)], step: moving.step * by.abs() }
        };
        match (how, by) {
            (Arithmetic::Add, _) => {
                Self { first: [one[0] + two[0], one[1] + two[1]], step: self.step.min(other.step) }
            }
            (Arithmetic::Subtract, _) if factor.is_fixed() => {
                Self { first: [one[0] - two[1], one[1] - two[0]], step: moving.step }
            }
            (Arithmetic::Multiply, Some(by)) if by != 0.0 => scaled(by),
            (Arithmetic::Divide, Some(by)) if by != 0.0 && other.is_fixed() => scaled(1.0 / by),
            (Arithmetic::Min | Arithmetic::Max, Some(_)) if !moving.is_fixed() => moving,
            _ => UNTOLD,
        }
    }

    /// How many steps it is at most from a limit.
    fn steps_to(self, limit: Option<Self>) -> f64 {
        let Some(limit) = limit.filter(|it| it.is_fixed() && self.step > 0.0) else {
            return f64::INFINITY;
        };
        let gap = (limit.first[1] - self.first[0]).max(self.first[1] - limit.first[0]);
        (gap / self.step).ceil()
    }
}

impl<'a> Reading<'a> {
    fn of(script: &'a Script, counters: &'a [Tally], entry: Option<Address>) -> Self {
        let mut reading = Self { script, counters, slots: FxHashMap::default(), largest: 0.0 };
        let mut pairs = 0.0;
        for (_, instruction) in entry.into_iter().flat_map(|it| script.code_from(it)) {
            if let Instruction::Compare { how, left, right } = instruction {
                reading.compare(how, left, right);
                let is_of_two = [left, right].iter().all(|it| matches!(it, Operand::Slot(_)));
                pairs += f64::from(how == Comparison::NotEqual && is_of_two);
            }
            let result = reading.result(instruction);
            if let Some(slot) = instruction.output() {
                reading.slots.remove(&slot);
                reading.slots.extend(result.map(|it| (slot, it)));
            }
        }
        // Among n that all differ, there are n (n - 1) / 2 pairs.
        reading.largest = reading.largest.max((0.5 + f64::sqrt(0.25 + 2.0 * pairs)).ceil());
        reading
    }

    /// `None` for what has nothing to do with the size of the cast.
    fn tally(&self, operand: Operand) -> Option<Tally> {
        match operand {
            Operand::Slot(slot) => self.slots.get(&slot).copied(),
            constant => constant_number(self.script, Term::Is(constant)).map(Tally::fixed),
        }
    }

    fn moving(&self, operand: Operand) -> Option<Tally> {
        self.tally(operand).filter(|it| !it.is_fixed())
    }

    fn compare(&mut self, how: Comparison, left: Operand, right: Operand) {
        for (own, other) in [(left, right), (right, left)] {
            let (Some(tally), limit) = (self.moving(own), self.tally(other)) else { continue };
            let rises_to_it = own == left && limit.is_some_and(|it| tally.first[1] < it.first[0]);
            let is_reached =
                how == Comparison::Equal || (how == Comparison::GreaterOrEqual && rises_to_it);
            self.largest = self.largest.max(tally.steps_to(limit) + f64::from(!is_reached));
        }
    }

    fn result(&mut self, instruction: Instruction) -> Option<Tally> {
        let is_moved = instruction.operands().any(|it| self.moving(it).is_some());
        match instruction {
            Instruction::Count { .. } => Some(Tally { first: [0.0; 2], step: 1.0 }),
            Instruction::Counter { relation, .. } => Some(self.counters[usize::from(relation)]),
            Instruction::Copy { .. } | Instruction::Unify { .. } => {
                instruction.operands().filter_map(|it| self.tally(it)).last()
            }
            Instruction::Compute { how, left, right, .. } => {
                let divides = matches!(how, Arithmetic::Divide | Arithmetic::Remainder);
                if let Some(divisor) = self.moving(right).filter(|_| divides) {
                    self.largest =
                        self.largest.max(divisor.steps_to(Some(Tally::fixed(0.0))) + 1.0);
                }
                let result =
                    self.tally(left).zip(self.tally(right)).map(|it| it.0.apply(how, it.1));
                result.filter(|it| is_moved || it.is_fixed()).or(is_moved.then_some(UNTOLD))
            }
            _ => is_moved.then_some(UNTOLD),
        }
    }
}
