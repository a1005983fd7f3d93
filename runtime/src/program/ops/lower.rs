//! Lowers each instruction, which keeps its address.

use super::run::{self, Column, Op, Run};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{
    Address, Arithmetic, Comparison, Instruction, ME, Operand, Scope, Script, Term,
};
use crate::program::input::Input;
use crate::program::probes::{Probe, Rest};
use crate::state::reads::Reads;

/// The most instructions that run in one go. In a build that does not optimise, each is a deeper call.
pub(crate) const STRETCH: usize = 16;

/// A script's lowered code.
pub(crate) struct Code {
    /// One for each instruction, then one that accepts and one that fails, then the gates.
    pub ops: Vec<Op>,
    /// One for each instruction.
    pub probes: Vec<Probe>,
    pub columns: Vec<Column>,
}

/// The version of an instruction for these values of its flags.
macro_rules! version {
    ($name:ident, $flag:expr) => {
        if $flag { run::$name::<true> as Run } else { run::$name::<false> }
    };
    ($name:ident, $first:expr, $second:expr) => {
        match ($first, $second) {
            (true, true) => run::$name::<true, true> as Run,
            (true, false) => run::$name::<true, false>,
            (false, true) => run::$name::<false, true>,
            (false, false) => run::$name::<false, false>,
        }
    };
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
        let mut columns = Vec::new();
        let ops = script
            .code
            .iter()
            .enumerate()
            .map(|(at, &instruction)| op(script, constants, at, instruction, &mut columns));
        let ends = [run::accept as Run, run::fail].map(|run| plain(run, 0));
        Self {
            ops: ops.chain(ends).collect(),
            probes: script.code.iter().enumerate().map(probe).collect(),
            columns,
        }
    }

    /// Pads the instructions, so that a whole stretch can be taken from any address.
    pub fn finish(&mut self) {
        self.ops.extend([plain(run::fail, 0); STRETCH]);
    }

    /// Adds a test that is on every way to a match, unless the condition begins with one. Gives its address.
    pub fn add_gate(&mut self, script: &Script, entry: Address) -> Option<Address> {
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
                I::Counter { .. } | I::Need { .. } => return None,
                _ => (instruction.relation()?, true),
            };
            let run = if needs_rows { run::gate::<true> } else { run::gate::<false> };
            let (number, reads) = (entry as i32, Reads::relation(table));
            let gate = Op { relation: table, number, reads, ..plain(run, 0) };
            (script.relations[usize::from(table)].scope == Scope::Scene).then_some((position, gate))
        })?;
        let is_worth_it = position > 0 || self.ops[entry as usize].reads == Reads::EVERYTHING;
        is_worth_it.then(|| {
            self.ops.push(gate);
            self.ops.len() as Address - 1
        })
    }
}

/// The same code, with each instruction that reads facts or could fail handed back.
pub(crate) fn handing_all_back(script: &Script, ops: &[Op]) -> Vec<Op> {
    use Instruction as I;
    let op = |(at, op): (usize, &Op)| match script.code.get(at) {
        None | Some(I::Accept | I::Copy { .. } | I::Clear { .. } | I::Now { .. }) => *op,
        Some(_) => plain(run::hand_back, at),
    };
    ops.iter().enumerate().map(op).collect()
}

/// The same code for those who draw nothing. For them `.anyOf` is a plain loop over facts, which is much faster.
pub(crate) fn without_draws(script: &Script, constants: &[Word], ops: &[Op]) -> Vec<Op> {
    let in_order = |at: usize| match *script.code.get(at)? {
        Instruction::AnyOf { relation, item: item @ Term::Bind(_), .. } => {
            let each = Instruction::Each { relation, args: Default::default() };
            at_hand(script, constants, at, (each, vec![item]), &mut Vec::new())
        }
        _ => None,
    };
    ops.iter().enumerate().map(|(at, op)| in_order(at).unwrap_or(*op)).collect()
}

fn plain(run: Run, at: usize) -> Op {
    Op {
        run,
        at: at as Address,
        reads: Reads::NOTHING,
        scope: Scope::Scene,
        relation: 0,
        name: Name::default(),
        width: 1,
        key_column: 0,
        column: 0,
        into: 0,
        left: Input::ANY,
        right: Input::ANY,
        number: 0,
    }
}

fn op(
    script: &Script,
    constants: &[Word],
    at: usize,
    instruction: Instruction,
    columns: &mut Vec<Column>,
) -> Op {
    use Instruction as I;
    let input = |operand| Input::of(constants, operand);
    let reading_anything = |run| Op { reads: Reads::EVERYTHING, ..plain(run, at) };
    let handed_back = reading_anything(run::hand_back);
    let compute = |run, into, left, right| Op {
        into,
        left: input(left),
        right: input(right),
        ..plain(run, at)
    };
    match instruction {
        I::Accept => plain(run::accept, at),
        I::Has { .. } | I::Each { .. } | I::Counter { .. } | I::Need { .. } => {
            let terms = script.terms[instruction.span().range()].to_vec();
            at_hand(script, constants, at, (instruction, terms), columns).unwrap_or(handed_back)
        }
        I::AnyActor { actor: Term::Bind(into), but_me, draw } if !script.lives.is_director => {
            Op { into, number: draw.into(), ..reading_anything(version!(any_actor, but_me)) }
        }
        I::Compare { how, left, right } => compare(at, how, input(left), input(right), 0),
        I::CompareClock { how, left, right, slope } => {
            compare(at, how, input(left), input(right), slope.into())
        }
        I::Between { from, to } => {
            Op { left: input(from), right: input(to), ..reading_anything(run::between) }
        }
        I::Drifting { sides } => match script.terms[sides.range()] {
            [Term::Is(left), Term::Is(right), Term::Is(Operand::Slot(into)), Term::Is(ahead)] => {
                let op = |run| Op { reads: Reads::EVERYTHING, ..compute(run, into, left, right) };
                match ahead {
                    Operand::Slot(column) => Op { column, ..op(run::drifting::<true>) },
                    _ if ahead == right => op(run::drifting::<false>),
                    _ => handed_back,
                }
            }
            _ => handed_back,
        },
        I::Now { into } => Op { into, ..reading_anything(run::now) },
        I::Copy { into, value } => Op { into, left: input(value), ..plain(run::copy, at) },
        I::Clear { slot } => Op { into: slot, ..plain(run::copy, at) },
        I::Compute { how: Arithmetic::Add, into, left, right } => {
            compute(run::add, into, left, right)
        }
        I::Compute { how: Arithmetic::Subtract, into, left, right } => {
            compute(run::subtract, into, left, right)
        }
        I::Compute { how: Arithmetic::Multiply, into, left, right } => {
            compute(run::multiply, into, left, right)
        }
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
        | I::Fading { .. }
        | I::At { .. }
        | I::Place { .. }
        | I::Here { .. }
        | I::Day { .. }
        | I::Sense { .. }
        | I::Resumed => handed_back,
    }
}

/// `None` if the table is another actor's or place's, or if a counter has more than one argument.
fn at_hand(
    script: &Script,
    constants: &[Word],
    at: usize,
    (instruction, mut terms): (Instruction, Vec<Term>),
    columns: &mut Vec<Column>,
) -> Option<Op> {
    let relation = instruction.relation()?;
    let declared = &script.relations[usize::from(relation)];
    let (scope, name) = (declared.scope, declared.name);
    (scope != Scope::Actor || terms[0] == Term::Is(Operand::Slot(ME))).then_some(())?;
    // All of an actor's facts name it first, so that need not be compared.
    if scope == Scope::Actor && !declared.is_counter() {
        terms[0] = Term::Any;
    }
    let Probe { key, place, reads, key_column, width, rest, .. } =
        Probe::new(script, constants, at, relation, &terms);
    (place == Input::ANY).then_some(())?;
    let scan =
        |run| Op { reads, scope, relation, name, width, key_column, left: key, ..plain(run, at) };
    let (is_lasting, has_key) = (scope != Scope::Scene, key != Input::ANY);
    Some(match (instruction, rest) {
        (Instruction::Counter { into, .. }, Rest::Nothing) => {
            let right = Input::constant(Word::number(declared.unchanged())?);
            Op { into, right, ..scan(version!(counter, is_lasting)) }
        }
        (Instruction::Need { into, is_ahead, .. }, Rest::Nothing)
            if scope == Scope::Actor && width == 2 =>
        {
            Op { into, ..scan(version!(need, is_ahead)) }
        }
        (Instruction::Has { expected, .. }, Rest::Nothing) if has_key => {
            scan(version!(has_key, is_lasting, expected))
        }
        (Instruction::Has { expected, .. }, Rest::Nothing) => {
            scan(version!(has_any, is_lasting, expected))
        }
        (Instruction::Each { .. }, Rest::Bind { column, into }) if has_key => {
            Op { column, into, ..scan(version!(each_key, is_lasting)) }
        }
        (Instruction::Each { .. }, Rest::Bind { column, into }) => {
            Op { column, into, ..scan(version!(each_any, is_lasting)) }
        }
        (Instruction::Has { .. } | Instruction::Each { .. }, _) => {
            let run = match instruction {
                Instruction::Has { expected, .. } => version!(has_row, is_lasting, expected),
                _ => version!(each_row, is_lasting),
            };
            let first = columns.len();
            columns.extend((0..).zip(terms).filter_map(|(at, term)| match term {
                Term::Any => None,
                Term::Is(operand) => Some(Column::Is(at, Input::of(constants, operand))),
                Term::Bind(slot) => Some(Column::Bind(at, slot)),
            }));
            Op {
                number: first.try_into().ok()?,
                column: (columns.len() - first) as u8,
                ..scan(run)
            }
        }
        _ => return None,
    })
}

/// `left` gains `slope` on `right` each second.
fn compare(at: usize, how: Comparison, left: Input, right: Input, slope: i32) -> Op {
    use Comparison as C;
    let less = version!(less, matches!(how, C::LessOrEqual | C::GreaterOrEqual), slope != 0);
    let (run, left, right, number) = match how {
        C::Equal | C::NotEqual => (version!(same, how == C::Equal), left, right, 0),
        C::Less | C::LessOrEqual => (less, left, right, slope),
        C::Greater | C::GreaterOrEqual => (less, right, left, -slope),
    };
    let reads = if slope == 0 { Reads::NOTHING } else { Reads::EVERYTHING };
    Op { left, right, number, reads, ..plain(run, at) }
}
