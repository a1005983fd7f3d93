//! Instructions, lowered so that the commonest need no further looking up. Each keeps its address.

use crate::basics::value::Word;
use crate::format::{
    Arithmetic, Comparison, Instruction, Operand, Scope, Script, Slot, Span, Term,
};
use crate::state::reads::Reads;

/// A constant, or a slot in bit patterns that no value has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Input(u64);

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Op {
    Accept,
    /// Goes back to the latest alternative. A search for a further match begins here.
    Fail,
    Has {
        expected: bool,
        probe: Probe,
    },
    Each(Probe),
    /// Any other instruction that reads a table.
    Lookup(Probe),
    Same {
        expected: bool,
        left: Input,
        right: Input,
    },
    /// `less` gains `slope` on `more` each second.
    Order {
        or_equal: bool,
        slope: i32,
        less: Input,
        more: Input,
    },
    Now {
        into: Slot,
    },
    Copy {
        into: Slot,
        value: Input,
    },
    Compute {
        how: Arithmetic,
        into: Slot,
        left: Input,
        right: Input,
    },
    /// It runs as it stands in the bytecode.
    Other,
}

/// How an instruction finds its rows.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    /// The first argument that is known beforehand, or [`Input::ANY`]. Most rows differ in it.
    pub key: Input,
    pub reads: Reads,
    pub relation: u16,
    /// The relation again if it is the scene's and nothing but the key is compared. Else `u16::MAX`.
    pub quick_table: u16,
    pub scope: Scope,
    pub key_column: u8,
    pub width: u8,
    pub rest: Rest,
    /// For a relation of one argument that is given to a variable: a bit for each of the next
    /// instructions that tests nothing but that variable, and so can be tried ahead.
    pub filters: u8,
}

/// What there is to do with a row that has the key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rest {
    Nothing,
    Bind {
        column: u8,
        into: Slot,
    },
    /// Go through all of the instruction's terms.
    Terms,
}

impl Input {
    pub const ANY: Self = Self(Word::NOTHING.0);
    const FIRST_SLOT: u64 = u64::MAX - 511;

    pub fn constant(word: Word) -> Self {
        Self(word.0)
    }

    pub fn of(constants: &[Word], operand: Operand) -> Self {
        match operand {
            Operand::Slot(slot) => Self(Self::FIRST_SLOT + u64::from(slot)),
            Operand::Constant(index) => Self::constant(constants[index as usize]),
        }
    }

    /// A term that has no value yet matches anything.
    pub fn of_term(constants: &[Word], term: Term) -> Self {
        term.operand().map_or(Self::ANY, |operand| Self::of(constants, operand))
    }

    #[inline(always)]
    pub fn read(self, slots: &[Word; 256]) -> Word {
        let slot = self.0.wrapping_sub(Self::FIRST_SLOT);
        if slot < 256 { slots[slot as usize] } else { Word(self.0) }
    }
}

/// One for each instruction, then an `Accept` and a `Fail`.
pub(super) fn lower(script: &Script, constants: &[Word]) -> Vec<Op> {
    let lowering = Lowering { script, constants };
    let ops = script.code.iter().enumerate().map(|(at, &instruction)| lowering.op(at, instruction));
    ops.chain([Op::Accept, Op::Fail]).collect()
}

struct Lowering<'a> {
    script: &'a Script,
    constants: &'a [Word],
}

impl Lowering<'_> {
    fn op(&self, at: usize, instruction: Instruction) -> Op {
        use Instruction as I;
        let input = |operand| Input::of(self.constants, operand);
        match instruction {
            I::Accept => Op::Accept,
            I::Has { relation, args, expected } => {
                Op::Has { expected, probe: self.probe(at, relation, self.terms(args)) }
            }
            I::Each { relation, args } => Op::Each(self.probe(at, relation, self.terms(args))),
            I::AnyOf { relation, item, .. } | I::ClosestOf { relation, item, .. } => {
                Op::Lookup(self.probe(at, relation, &[item]))
            }
            I::Oldest { relation, args } | I::Counter { relation, args, .. } => {
                Op::Lookup(self.probe(at, relation, self.terms(args)))
            }
            I::Compare { how, left, right } => compare(how, input(left), input(right), 0),
            I::CompareClock { how, left, right, slope } => {
                compare(how, input(left), input(right), slope.into())
            }
            I::Now { into } => Op::Now { into },
            I::Copy { into, value } => Op::Copy { into, value: input(value) },
            I::Clear { slot } => Op::Copy { into: slot, value: Input::ANY },
            I::Compute { how, into, left, right } => {
                Op::Compute { how, into, left: input(left), right: input(right) }
            }
            I::Jump { .. }
            | I::Either { .. }
            | I::Not { .. }
            | I::Count { .. }
            | I::Tally { .. }
            | I::AnyActor { .. }
            | I::Describe { .. }
            | I::InFront { .. }
            | I::Unify { .. }
            | I::Abs { .. }
            | I::Floor { .. }
            | I::Rand { .. }
            | I::Distance { .. }
            | I::Waited { .. }
            | I::Feeling { .. }
            | I::Fading { .. } => Op::Other,
        }
    }

    fn probe(&self, at: usize, relation: u16, terms: &[Term]) -> Probe {
        let declared = &self.script.relations[usize::from(relation)];
        let is_known =
            |operand| !matches!(operand, Operand::Slot(slot) if terms.contains(&Term::Bind(slot)));
        let key = terms.iter().position(|term| term.operand().is_some_and(is_known));
        let mut others = terms
            .iter()
            .enumerate()
            .filter(|&(column, term)| *term != Term::Any && Some(column) != key);
        let rest = match (others.next(), others.next()) {
            (None, _) => Rest::Nothing,
            (Some((column, &Term::Bind(into))), None) => Rest::Bind { column: column as u8, into },
            _ => Rest::Terms,
        };
        let is_quick = declared.scope == Scope::Scene && rest != Rest::Terms;
        let of_actors =
            if declared.scope == Scope::Actor { Reads::MEMBERS } else { Reads::NOTHING };
        Probe {
            key: key.map_or(Input::ANY, |column| Input::of_term(self.constants, terms[column])),
            reads: Reads::relation(relation) | of_actors,
            relation,
            quick_table: if is_quick { relation } else { u16::MAX },
            scope: declared.scope,
            key_column: key.unwrap_or(0) as u8,
            width: declared.width() as u8,
            rest,
            filters: if let [Term::Bind(item)] = *terms { self.filters(at + 1, item) } else { 0 },
        }
    }

    /// Only tests that cannot fault or bind are passed, so trying some of them early changes nothing.
    fn filters(&self, first: usize, item: Slot) -> u8 {
        let is_of_item = |operand| !matches!(operand, Operand::Slot(slot) if slot != item);
        let tests = self.script.code[first..].iter().take(u8::BITS as usize);
        let are_filters = tests.map_while(|&instruction| match instruction {
            Instruction::Has { args, .. } => {
                Some(self.terms(args).iter().filter_map(|term| term.operand()).all(is_of_item))
            }
            Instruction::Compare { how: Comparison::Equal | Comparison::NotEqual, left, right } => {
                Some(is_of_item(left) && is_of_item(right))
            }
            _ => None,
        });
        are_filters.enumerate().map(|(bit, is_filter)| u8::from(is_filter) << bit).sum()
    }

    fn terms(&self, span: Span) -> &[Term] {
        &self.script.terms[span.range()]
    }
}

fn compare(how: Comparison, left: Input, right: Input, slope: i32) -> Op {
    let or_equal = matches!(how, Comparison::LessOrEqual | Comparison::GreaterOrEqual);
    match how {
        Comparison::Equal => Op::Same { expected: true, left, right },
        Comparison::NotEqual => Op::Same { expected: false, left, right },
        Comparison::Less | Comparison::LessOrEqual => {
            Op::Order { or_equal, slope, less: left, more: right }
        }
        Comparison::Greater | Comparison::GreaterOrEqual => {
            Op::Order { or_equal, slope: -slope, less: right, more: left }
        }
    }
}
