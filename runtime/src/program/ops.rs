//! Instructions, lowered so that the commonest need no further looking up. Each keeps its address.

use super::input::Input;
use super::probes::{Probe, Rest};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{
    Address, Arithmetic, Comparison, Instruction, ME, Operand, Scope, Script, Slot, Term,
};
use crate::state::reads::Reads;

/// A script's lowered code.
pub(crate) struct Code {
    /// One for each instruction, then an `Accept` and a `Fail`, then the gates.
    pub ops: Vec<Op>,
    /// One for each instruction.
    pub probes: Vec<Probe>,
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Op {
    Accept,
    /// Goes back to the latest alternative. A search for a further match begins here.
    Fail,
    /// Goes on at `then`, unless a table of the scene is known to be empty, or not to be.
    Gate {
        needs_rows: bool,
        table: u16,
        then: Address,
        reads: Reads,
    },
    /// Whether a table has any row.
    HasAny(Scan),
    /// Whether it has one with the key.
    HasKey(Scan),
    /// Gives one argument of each row to a variable.
    EachAny(Scan),
    /// The same for each row with the key.
    EachKey(Scan),
    Counter(Counter),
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

/// A look through one table of a holder that is at hand.
#[derive(Clone, Copy)]
pub(crate) struct Scan {
    pub table: Table,
    pub expected: bool,
    pub key_column: u8,
    pub width: u8,
    pub column: u8,
    pub into: Slot,
    pub key: Input,
    pub reads: Reads,
}

/// A counter of a holder that is at hand, with no argument or with one.
#[derive(Clone, Copy)]
pub(crate) struct Counter {
    pub table: Table,
    pub into: Slot,
    /// [`Input::ANY`] if it has none.
    pub key: Input,
    /// Its value until it is changed.
    pub unchanged: Word,
    pub reads: Reads,
}

/// A table of the scene, its location, the world or `.me`.
#[derive(Clone, Copy)]
pub(crate) struct Table {
    pub scope: Scope,
    pub relation: u16,
    pub name: Name,
}

impl Op {
    pub fn table(&self) -> Option<Table> {
        match self {
            Self::HasAny(scan) | Self::HasKey(scan) | Self::EachAny(scan) | Self::EachKey(scan) => {
                Some(scan.table)
            }
            Self::Counter(counter) => Some(counter.table),
            _ => None,
        }
    }
}

impl Code {
    pub fn lower(script: &Script, constants: &[Word]) -> Self {
        let probe = |(at, instruction): (usize, &Instruction)| {
            let terms = match instruction {
                Instruction::AnyOf { item, .. } | Instruction::ClosestOf { item, .. } => {
                    std::slice::from_ref(item)
                }
                _ => &script.terms[instruction.span().range()],
            };
            instruction
                .relation()
                .map_or(Probe::NONE, |relation| Probe::new(script, constants, at, relation, terms))
        };
        let ops = script
            .code
            .iter()
            .enumerate()
            .map(|(at, &instruction)| op(script, constants, at, instruction));
        Self {
            ops: ops.chain([Op::Accept, Op::Fail]).collect(),
            probes: script.code.iter().enumerate().map(probe).collect(),
        }
    }

    /// Adds a test that is on every way to a match, unless the condition begins with one. Gives its address.
    pub(super) fn add_gate(&mut self, script: &Script, entry: Address) -> Option<Address> {
        use Instruction as I;
        let branches = |instruction: &I| {
            matches!(
                instruction,
                I::Accept
                    | I::Count { .. }
                    | I::Either { .. }
                    | I::Jump { .. }
                    | I::Not { .. }
                    | I::Tally { .. }
            )
        };
        let straight =
            script.code[entry as usize..].iter().take(8).take_while(|next| !branches(next));
        let (position, gate) = straight.enumerate().find_map(|(position, &instruction)| {
            let (table, needs_rows) = match instruction {
                I::Has { relation, args, expected: false } => script.terms[args.range()]
                    .iter()
                    .all(|term| *term == Term::Any)
                    .then_some((relation, false))?,
                I::Counter { .. } => return None,
                _ => (instruction.relation()?, true),
            };
            let gate = Op::Gate { needs_rows, table, then: entry, reads: Reads::relation(table) };
            (script.relations[usize::from(table)].scope == Scope::Scene).then_some((position, gate))
        })?;
        let is_worth_it = position > 0 || matches!(self.ops[entry as usize], Op::Other);
        is_worth_it.then(|| {
            self.ops.push(gate);
            self.ops.len() as Address - 1
        })
    }
}

fn op(script: &Script, constants: &[Word], at: usize, instruction: Instruction) -> Op {
    use Instruction as I;
    let input = |operand| Input::of(constants, operand);
    match instruction {
        I::Accept => Op::Accept,
        I::Has { .. } | I::Each { .. } | I::Counter { .. } => {
            at_hand(script, constants, at, instruction).unwrap_or(Op::Other)
        }
        I::Compare { how, left, right } => compare(how, input(left), input(right), 0),
        I::CompareClock { how, left, right, slope } => {
            compare(how, input(left), input(right), slope.into())
        }
        I::Now { into } => Op::Now { into },
        I::Copy { into, value } => Op::Copy { into, value: input(value) },
        I::Clear { slot } => Op::Copy { into: slot, value: Input::ANY },
        I::Compute {
            how: how @ (Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply),
            into,
            left,
            right,
        } => Op::Compute { how, into, left: input(left), right: input(right) },
        I::Jump { .. }
        | I::Either { .. }
        | I::Not { .. }
        | I::Count { .. }
        | I::Tally { .. }
        | I::Oldest { .. }
        | I::AnyOf { .. }
        | I::ClosestOf { .. }
        | I::AnyActor { .. }
        | I::Describe { .. }
        | I::InFront { .. }
        | I::Unify { .. }
        | I::Compute { .. }
        | I::Abs { .. }
        | I::Floor { .. }
        | I::Rand { .. }
        | I::Distance { .. }
        | I::Waited { .. }
        | I::Feeling { .. }
        | I::Fading { .. } => Op::Other,
    }
}

/// `None` if the table is another actor's, or if more than one argument must be compared.
fn at_hand(script: &Script, constants: &[Word], at: usize, instruction: Instruction) -> Option<Op> {
    let (relation, mut terms) =
        (instruction.relation()?, script.terms[instruction.span().range()].to_vec());
    let declared = &script.relations[usize::from(relation)];
    let table = Table { scope: declared.scope, relation, name: declared.name };
    let is_own = declared.scope == Scope::Actor;
    (!is_own || terms[0] == Term::Is(Operand::Slot(ME))).then_some(())?;
    // All of an actor's facts name it first, so that need not be compared.
    if is_own && !declared.is_counter() {
        terms[0] = Term::Any;
    }
    let Probe { key, reads, key_column, width, rest, .. } =
        Probe::new(script, constants, at, relation, &terms);
    let scan = Scan { table, expected: true, key_column, width, column: 0, into: 0, key, reads };
    match (instruction, rest) {
        (Instruction::Counter { into, .. }, Rest::Nothing) => Some(Op::Counter(Counter {
            table,
            into,
            key,
            unchanged: Word::number(declared.unchanged())?,
            reads,
        })),
        (Instruction::Has { expected, .. }, Rest::Nothing) => {
            Some(if key == Input::ANY { Op::HasAny } else { Op::HasKey }(Scan { expected, ..scan }))
        }
        (Instruction::Each { .. }, Rest::Bind { column, into }) => {
            Some(if key == Input::ANY { Op::EachAny } else { Op::EachKey }(Scan {
                column,
                into,
                ..scan
            }))
        }
        _ => None,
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
