//! Which facts and counters some code reads, and which way they must change to help it hold.

use crate::basics::value::Word;
use crate::format::{
    Address, Change, Comparison, Edit, Instruction, Kind, Operand, Script, Slot, Term,
};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Reading {
    pub relation: u16,
    /// [`Word::NOTHING`] for an argument that is no constant.
    pub args: Vec<Word>,
    pub helped_by: Direction,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Direction {
    /// A fact is added, or a counter rises.
    More,
    Less,
    Either,
}

impl Direction {
    fn of(is_more: bool) -> Self {
        if is_more { Self::More } else { Self::Less }
    }

    fn turned_if(self, turns: bool) -> Self {
        match self {
            Self::More | Self::Less if turns => Self::of(self == Self::Less),
            _ => self,
        }
    }

    pub fn of_change(constants: &[Word], change: &Change) -> Self {
        let by = |amount| match constant(constants, Term::Is(amount)).as_number() {
            Some(amount) => Self::of(amount > 0.0),
            None => Self::Either,
        };
        match change.edit {
            Edit::Add => Self::More,
            Edit::Remove => Self::Less,
            Edit::Increase(amount) => by(amount),
            Edit::Decrease(amount) => by(amount).turned_if(true),
            Edit::Set(_) | Edit::Appraise { .. } | Edit::Signal(_) | Edit::Order(_) => Self::Either,
        }
    }

    pub fn agrees_with(self, other: Self) -> bool {
        self == other || self == Self::Either || other == Self::Either
    }
}

impl Reading {
    /// Whether a change could be to something that it reads.
    pub fn meets(&self, script: &Script, constants: &[Word], change: &Change) -> bool {
        let args = script.terms[change.args.range()].iter().map(|&term| constant(constants, term));
        change.relation == self.relation
            && args
                .zip(&self.args)
                .all(|(a, &b)| a == b || a == Word::NOTHING || b == Word::NOTHING)
    }
}

/// Each with the address of its instruction. Unless the code `is_a_test`, any change may help.
pub(super) fn readings(
    script: &Script,
    constants: &[Word],
    entry: Address,
    is_a_test: bool,
) -> Vec<(Address, Reading)> {
    let (mut all, mut negations, mut counts_until) = (Vec::new(), Vec::new(), 0);
    for (at, instruction) in script.code_from(entry) {
        negations.retain(|&end| at < end);
        let (direction, terms) = match instruction {
            Instruction::Not { end } => {
                negations.push(end);
                continue;
            }
            Instruction::Count { end, .. } => {
                counts_until = counts_until.max(end);
                continue;
            }
            Instruction::AnyOf { item, .. } | Instruction::ClosestOf { item, .. } => {
                (Direction::More, vec![item])
            }
            _ => {
                let direction = match instruction {
                    Instruction::Each { .. } => Direction::More,
                    Instruction::Has { expected, .. } => Direction::of(expected),
                    Instruction::Counter { into, .. } => {
                        of_comparison(script.code.get(at as usize + 1), into)
                    }
                    _ => Direction::Either,
                };
                (direction, script.terms[instruction.span().range()].to_vec())
            }
        };
        let Some(relation) = instruction.relation() else { continue };
        // Which fact is the oldest, and which event a removal takes, depends on all the others.
        let is_ordered = matches!(instruction, Instruction::Oldest { .. })
            || script.relations[usize::from(relation)].kind == Kind::Event;
        let is_plain = is_a_test && at >= counts_until && !is_ordered;
        let helped_by = if is_plain {
            direction.turned_if(negations.len() % 2 == 1)
        } else {
            Direction::Either
        };
        let args = terms
            .into_iter()
            .map(|term| if is_ordered { Word::NOTHING } else { constant(constants, term) })
            .collect();
        all.push((at, Reading { relation, args, helped_by }));
    }
    all
}

/// For a counter that has just been put in a slot.
fn of_comparison(next: Option<&Instruction>, counter: Slot) -> Direction {
    let Some(&Instruction::Compare { how, left, right }) = next else { return Direction::Either };
    let is_left = left == Operand::Slot(counter);
    match how {
        _ if is_left == (right == Operand::Slot(counter)) => Direction::Either,
        Comparison::Greater | Comparison::GreaterOrEqual => Direction::of(is_left),
        Comparison::Less | Comparison::LessOrEqual => Direction::of(!is_left),
        Comparison::Equal | Comparison::NotEqual => Direction::Either,
    }
}

fn constant(constants: &[Word], term: Term) -> Word {
    match term {
        Term::Is(Operand::Constant(index)) => constants[index as usize],
        _ => Word::NOTHING,
    }
}
