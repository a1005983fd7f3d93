//! What each lowered instruction does, on the tables that have few facts.
//!
//! One that passes ends by calling the next, which compiles to a jump. So each is a short function with
//! the processor's registers to itself. Whatever it cannot do at once, it hands back.

use super::registers::{Choice, Registers};
use crate::basics::draw::Draws;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Address, ME, Scope, Slot};
use crate::program::input::Input;
use crate::state::facts::{Block, Facts, Label};
use crate::state::reads::Reads;
use crate::state::scene::Scene;
use crate::state::shared::Shared;

/// Looking at so many words is a step.
const WORDS_A_STEP: usize = 16;

/// It is given itself, the instructions after it, and its cursor if it is being come back to, else 0.
pub(super) type Run = fn(&mut Registers, &AtHand, &Op, &[Op], usize) -> Stop;

/// Each kind uses only some of the fields.
#[derive(Clone, Copy)]
pub(crate) struct Op {
    pub run: Run,
    pub at: Address,
    /// All that it could read. If that is everything, it may read the clock.
    pub reads: Reads,
    /// Its table, which is the scene's, its location's, the world's or that of `.me`.
    pub scope: Scope,
    pub(super) relation: u16,
    pub(super) name: Name,
    pub(super) width: u8,
    pub(super) key_column: u8,
    /// The column whose value goes `into` a slot, or how many [`Column`]s it has.
    pub(super) column: u8,
    pub(super) into: Slot,
    /// Of a table, the key and then a counter's value until it is changed.
    pub(super) left: Input,
    pub(super) right: Input,
    /// A gate's address, a comparison's slope, a draw's purpose or the first of its [`Column`]s.
    pub(super) number: i32,
}

/// What to do with one argument of a row.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Is(u8, Input),
    Bind(u8, Slot),
}

/// All that the instructions can see.
pub(crate) struct AtHand<'a> {
    pub facts: Block<'a>,
    /// By scope, the facts of the location, `.me` and the world, if they have any.
    pub lasting: &'a [Option<&'a Facts>; 5],
    pub columns: &'a Vec<Column>,
    pub scene: &'a Scene,
    pub shared: &'a Shared,
    pub is_watched: bool,
}

/// Why the instructions stopped running. It is one word, so that it does not stand in the way of the jumps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stop(u64);

impl Stop {
    pub const FAILED: Self = Self(u64::MAX);
    pub const FOUND: Self = Self(u64::MAX - 1);

    /// They can go on from here.
    #[inline(always)]
    fn before(at: Address) -> Self {
        Self(at.into())
    }

    /// This instruction must run as it stands in the bytecode.
    #[inline(always)]
    fn handing_back(op: &Op) -> Self {
        Self(u64::from(op.at) | 1 << 32)
    }

    #[inline(always)]
    pub fn at(self) -> usize {
        self.0 as Address as usize
    }

    #[inline(always)]
    pub fn is_handed_back(self) -> bool {
        self.0 >> 32 == 1
    }
}

impl<'a> AtHand<'a> {
    #[inline(always)]
    fn words<const LASTING: bool>(&self, op: &Op) -> Option<&'a [Word]> {
        if LASTING {
            let Some(facts) = self.lasting[op.scope as usize] else { return Some(&[]) };
            facts.few_words(Label::named(op.name, op.scope))
        } else {
            self.facts.words(op.relation.into())
        }
    }
}

/// Declares an instruction whose body says whether it passes, or gives `None` to hand it back.
macro_rules! op {
    ($(#[$doc:meta])* $name:ident $(<$($flag:ident),*>)? |$registers:pat, $at_hand:pat, $op:pat, $cursor:pat_param| $body:expr) => {
        $(#[$doc])*
        pub(super) fn $name$(<$(const $flag: bool),*>)?(
            registers: &mut Registers,
            at_hand: &AtHand,
            op: &Op,
            rest: &[Op],
            cursor: usize,
        ) -> Stop {
            let passes = |$registers: &mut Registers, $at_hand: &AtHand, $op: &Op, $cursor: usize| $body;
            match (passes(registers, at_hand, op, cursor), rest) {
                (None, _) => Stop::handing_back(op),
                (Some(false), _) => Stop::FAILED,
                (Some(true), [next, rest @ ..]) => (next.run)(registers, at_hand, next, rest, 0),
                (Some(true), []) => Stop::before(op.at + 1),
            }
        }
    };
}

pub(super) fn accept(_: &mut Registers, _: &AtHand, _: &Op, _: &[Op], _: usize) -> Stop {
    Stop::FOUND
}

pub(super) fn fail(_: &mut Registers, _: &AtHand, _: &Op, _: &[Op], _: usize) -> Stop {
    Stop::FAILED
}

pub(super) fn hand_back(_: &mut Registers, _: &AtHand, op: &Op, _: &[Op], _: usize) -> Stop {
    Stop::handing_back(op)
}

/// Goes on at another address, unless a table of the scene is known to be empty, or not to be.
pub(super) fn gate<const NEEDS_ROWS: bool>(
    registers: &mut Registers,
    at_hand: &AtHand,
    op: &Op,
    _: &[Op],
    _: usize,
) -> Stop {
    if at_hand.words::<false>(op).is_none_or(|words| words.is_empty() != NEEDS_ROWS) {
        return Stop::before(op.number as Address);
    }
    registers.reads |= op.reads;
    Stop::FAILED
}

op! {
    has_any<LASTING, EXPECTED> |registers, at_hand, op, _| {
        let words = at_hand.words::<LASTING>(op)?;
        registers.reads |= op.reads;
        Some(words.is_empty() != EXPECTED)
    }
}

op! {
    has_key<LASTING, EXPECTED> |registers, at_hand, op, _| {
        let (words, key) = (at_hand.words::<LASTING>(op)?, op.left.read(&registers.slots));
        registers.reads |= op.reads;
        registers.spend(words.len() / WORDS_A_STEP);
        Some(find_key(op, key, words, op.key_column.into()).is_some() == EXPECTED)
    }
}

op! {
    /// Gives one argument of each row to a variable.
    each_any<LASTING> |registers, at_hand, op, row| {
        let (words, next) = (at_hand.words::<LASTING>(op)?, row + usize::from(op.width));
        registers.reads |= op.reads;
        if next < words.len() {
            registers.leave_choice(op.at, next as u32);
        }
        Some(words.get(row + usize::from(op.column)).map(|&it| registers.set(op.into, it)).is_some())
    }
}

op! {
    /// The same for each row with the key.
    each_key<LASTING> |registers, at_hand, op, from| {
        let (words, key) = (at_hand.words::<LASTING>(op)?, op.left.read(&registers.slots));
        let key_column = usize::from(op.key_column);
        registers.reads |= op.reads;
        registers.spend(words.len() / WORDS_A_STEP);
        let Some(found) = find_key(op, key, words, from + key_column) else { return Some(false) };
        let value = *words.get(found - key_column + usize::from(op.column))?;
        // Looking ahead for the next spares coming back for nothing.
        if let Some(next) = find_key(op, key, words, found + usize::from(op.width)) {
            registers.leave_choice(op.at, (next - key_column) as u32);
        }
        registers.set(op.into, value);
        Some(true)
    }
}

op! {
    has_row<LASTING, EXPECTED> |registers, at_hand, op, _| {
        let words = at_hand.words::<LASTING>(op)?;
        Some(find_row(registers, at_hand, op, words, 0).is_some() == EXPECTED)
    }
}

op! {
    /// Each row that matches, however many arguments it compares or gives to variables.
    each_row<LASTING> |registers, at_hand, op, from| {
        let words = at_hand.words::<LASTING>(op)?;
        let next = find_row(registers, at_hand, op, words, from);
        if let Some(next) = next.filter(|&next| next < words.len()) {
            registers.leave_choice(op.at, next as u32);
        }
        Some(next.is_some())
    }
}

op! {
    /// A counter with no argument, or with one.
    counter<LASTING> |registers, at_hand, op, _| {
        let (words, key) = (at_hand.words::<LASTING>(op)?, op.left.read(&registers.slots));
        let row = || words.as_chunks::<2>().0.iter().find(|row| row[0] == key).map(|row| &row[1]);
        let changed = if key == Word::NOTHING { words.first() } else { row() };
        registers.set(op.into, changed.copied().unwrap_or_else(|| op.right.read(&registers.slots)));
        registers.reads |= op.reads;
        registers.spend(words.len() / WORDS_A_STEP);
        Some(true)
    }
}

op! {
    /// One of `.me`, whose row is the only one.
    need<IS_AHEAD> |registers, at_hand, op, _| {
        let (stored, shared) = (at_hand.words::<true>(op)?.get(1)?.as_number()?, at_hand.shared);
        let value = registers.read_need(shared, stored, shared.need_rate(op.name)?, IS_AHEAD);
        registers.set(op.into, Word::number(value)?);
        registers.reads |= op.reads;
        Some(true)
    }
}

op! {
    /// What the sides will be in an hour is in the slots `into` and `column`.
    drifting<RIGHT_TOO> |registers, at_hand, op, _| {
        let [left, right] = [op.left, op.right].map(|side| side.read(&registers.slots));
        let right_ahead = if RIGHT_TOO { registers.get(op.column) } else { right };
        let sides = [left, right, registers.get(op.into), right_ahead];
        registers.wake_before_crossing(at_hand.shared, sides);
        Some(true)
    }
}

op! {
    between |registers, at_hand, op, _| {
        let from = op.left.read(&registers.slots).as_number()?;
        let to = op.right.read(&registers.slots).as_number()?;
        Some(registers.is_between(at_hand.shared, from, to))
    }
}

op! {
    /// The first of the scene's actors in a shuffle. Most often it will do, so the rest are not listed yet.
    any_actor<BUT_ME> |registers, at_hand, op, cursor| {
        let (scene, me) = (at_hand.scene, registers.get(ME));
        (cursor == 0 && !at_hand.is_watched).then_some(())?;
        let own_seat = scene.seat_of(me).filter(|_| BUT_ME);
        let count = scene.members.len() - usize::from(own_seat.is_some());
        let mut picked = 0;
        if count > 1 {
            let draws = Draws::new(at_hand.shared.seed, scene.stream(), scene.steps_taken);
            picked = draws.below(op.number as u32, 0, count);
        }
        let seat = picked + usize::from(own_seat.is_some_and(|own| own <= picked));
        registers.set(op.into, scene.members.get(seat)?.actor);
        registers.reads |= Reads::MEMBERS;
        registers.order_reads |= Reads::DRAWS;
        registers.spend(scene.members.len());
        if count > 1 {
            registers.leave_choice(op.at, Choice::UNLISTED);
        }
        Some(true)
    }
}

op! {
    same<EXPECTED> |registers, _, op, _| {
        Some((op.left.read(&registers.slots) == op.right.read(&registers.slots)) == EXPECTED)
    }
}

op! {
    less<OR_EQUAL, TIMED> |registers, at_hand, op, _| {
        (!TIMED || !at_hand.is_watched).then_some(())?;
        let less = op.left.read(&registers.slots).as_number()?;
        let more = op.right.read(&registers.slots).as_number()?;
        let slope = if TIMED { op.number } else { 0 };
        Some(registers.is_less(less, more, OR_EQUAL, slope, at_hand.shared.seconds))
    }
}

op! {
    now |registers, at_hand, op, _| {
        registers.set(op.into, Word(at_hand.shared.seconds.to_bits()));
        Some(true)
    }
}

op! {
    copy |registers, _, op, _| {
        registers.set(op.into, op.left.read(&registers.slots));
        Some(true)
    }
}

op! { add |registers, _, op, _| compute(registers, op, |left, right| left + right) }
op! { subtract |registers, _, op, _| compute(registers, op, |left, right| left - right) }
op! { multiply |registers, _, op, _| compute(registers, op, |left, right| left * right) }

#[inline(always)]
fn compute(registers: &mut Registers, op: &Op, how: fn(f64, f64) -> f64) -> Option<bool> {
    // What is no number is a NaN, and so is any result of it.
    let number = |side: Input| f64::from_bits(side.read(&registers.slots).0);
    let result = Word::number(how(number(op.left), number(op.right)))?;
    registers.set(op.into, result);
    Some(true)
}

/// Where the key next stands in its column, from the offset `at` on.
#[inline(always)]
fn find_key(op: &Op, key: Word, words: &[Word], mut at: usize) -> Option<usize> {
    while *words.get(at)? != key {
        at += usize::from(op.width);
    }
    Some(at)
}

/// Gives the offset after the first row from `from` on that matches.
#[inline(always)]
fn find_row(
    registers: &mut Registers,
    at_hand: &AtHand,
    op: &Op,
    words: &[Word],
    mut from: usize,
) -> Option<usize> {
    registers.reads |= op.reads;
    let columns = &at_hand.columns[op.number as usize..][..op.column.into()];
    loop {
        let row = words.get(from..from + usize::from(op.width))?;
        from += row.len();
        let matches = columns.iter().all(|column| match *column {
            Column::Is(at, value) => row[usize::from(at)] == value.read(&registers.slots),
            Column::Bind(at, slot) => {
                registers.set(slot, row[usize::from(at)]);
                true
            }
        });
        if matches {
            return Some(from);
        }
        registers.spend(1);
    }
}
