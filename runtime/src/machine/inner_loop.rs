//! The inner loop: the commonest instructions, on the holders that have few facts.
//!
//! It calls nothing, so all that it needs stays in registers. Whatever else it meets, it hands back.

use super::memory::Machine;
use crate::basics::value::Word;
use crate::format::{Arithmetic, Scope};
use crate::program::lists::{Listed, Marks};
use crate::program::ops::{Op, Scan, Table};
use crate::state::facts::{Block, Label};

/// The loop counts its work in these parts of a step, and hands back after so many steps.
const PARTS_OF_A_STEP: usize = 16;
const MOST_STEPS: usize = 4096;

/// All that the loop can see.
pub(super) struct AtHand<'a> {
    pub ops: &'a [Op],
    pub scene: Block<'a>,
    /// By scope, the facts of the location, `.me` and the world. `None` if there are too many.
    pub lasting: [Option<Block<'a>>; 5],
    pub seconds: f64,
    /// Where a watcher wants a match to count as found.
    pub stop: Option<usize>,
    pub is_watched: bool,
}

/// How far a search has got.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub at: usize,
    /// How far the instruction at `at` had got, if it is being come back to. Else 0.
    pub cursor: usize,
    /// The machine's choices from `base` up to `top` are this search's own.
    pub base: usize,
    pub top: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Found,
    NotFound,
    /// The instruction at the position is not one for this loop.
    Other,
    /// It has run for long, and can go on from the position if there is fuel left.
    Tired,
}

impl Position {
    #[inline(always)]
    pub fn start(at: usize, choices: usize) -> Self {
        Self { at, cursor: 0, base: choices, top: choices }
    }
}

impl<'a> AtHand<'a> {
    #[inline(always)]
    fn words(&self, table: &Table) -> Option<&'a [Word]> {
        if table.scope == Scope::Scene {
            return self.scene.words(table.relation.into());
        }
        Some(self.lasting[table.scope as usize]?.words_named(Label::named(table.name, table.scope)))
    }
}

/// Runs one condition.
#[inline(never)]
pub(super) fn run(machine: &mut Machine, at_hand: &AtHand, position: &mut Position) -> Exit {
    inner_loop::<false>(machine, at_hand, position, &mut &[][..], Marks::ALL)
}

/// Runs the preconditions of a list of rules in turn, up to the first that has one of `marks`. It leaves
/// `rules` beginning with the one at which it stopped. No watcher may be looking on.
#[inline(never)]
pub(super) fn run_list(
    machine: &mut Machine,
    at_hand: &AtHand,
    position: &mut Position,
    rules: &mut &[Listed],
    marks: Marks,
) -> Exit {
    inner_loop::<true>(machine, at_hand, position, rules, marks)
}

#[inline(always)]
fn inner_loop<const IS_LIST: bool>(
    machine: &mut Machine,
    at_hand: &AtHand,
    position: &mut Position,
    rules: &mut &[Listed],
    marks: Marks,
) -> Exit {
    let Position { mut at, mut cursor, base, mut top } =
        if IS_LIST { Position::start(position.at, 0) } else { *position };
    let mut work = 0;
    let exit = loop {
        if !IS_LIST && at_hand.stop == Some(at) {
            break Exit::Found;
        }
        let Some(op) = at_hand.ops.get(at) else { break Exit::NotFound };
        work += 1;
        let passed = match op {
            Op::Accept => break Exit::Found,
            Op::Other => break Exit::Other,
            Op::Fail => false,
            &Op::Gate { needs_rows, table, then, reads } => {
                if at_hand
                    .scene
                    .words(table.into())
                    .is_none_or(|words| words.is_empty() != needs_rows)
                {
                    at = then as usize;
                    continue;
                }
                machine.reads |= reads;
                false
            }
            Op::HasAny(scan) => {
                let Some(words) = at_hand.words(&scan.table) else { break Exit::Other };
                machine.reads |= scan.reads;
                words.is_empty() != scan.expected
            }
            Op::HasKey(scan) => {
                let Some(words) = at_hand.words(&scan.table) else { break Exit::Other };
                machine.reads |= scan.reads;
                work += words.len();
                find_key(scan, scan.key.read(&machine.slots), words, 0).is_some() == scan.expected
            }
            Op::EachAny(scan) | Op::EachKey(scan) => {
                let Some(words) = at_hand.words(&scan.table) else { break Exit::Other };
                machine.reads |= scan.reads;
                let (from, width) = (std::mem::take(&mut cursor), usize::from(scan.width));
                let (row, next) = if matches!(op, Op::EachAny(_)) {
                    (from, from + width)
                } else {
                    // Looking ahead for the next spares coming back for nothing.
                    let key = scan.key.read(&machine.slots);
                    let row = find_key(scan, key, words, from).unwrap_or(words.len());
                    let next = find_key(scan, key, words, row + width).unwrap_or(words.len());
                    work += next - from;
                    (row, next)
                };
                if next < words.len() {
                    let choice = &mut machine.choices[top % 256];
                    (choice.at, choice.cursor) = (at as u32, next as u32);
                    top += 1;
                }
                words
                    .get(row + usize::from(scan.column))
                    .map(|&value| machine.set(scan.into, value))
                    .is_some()
            }
            Op::Counter(counter) => {
                let Some(words) = at_hand.words(&counter.table) else { break Exit::Other };
                let key = counter.key.read(&machine.slots);
                let row =
                    || words.as_chunks::<2>().0.iter().find(|row| row[0] == key).map(|row| &row[1]);
                let value = *if key == Word::NOTHING { words.first() } else { row() }
                    .unwrap_or(&counter.unchanged);
                machine.reads |= counter.reads;
                machine.set(counter.into, value);
                work += words.len();
                true
            }
            &Op::Same { expected, left, right } => {
                (left.read(&machine.slots) == right.read(&machine.slots)) == expected
            }
            &Op::Order { or_equal, slope, less, more } => {
                let sides =
                    (less.read(&machine.slots).as_number(), more.read(&machine.slots).as_number());
                let (Some(less), Some(more)) = sides else { break Exit::Other };
                if !IS_LIST && slope != 0 && at_hand.is_watched {
                    break Exit::Other;
                }
                machine.is_less(less, more, or_equal, slope, at_hand.seconds)
            }
            &Op::Now { into } => {
                machine.set(into, Word(at_hand.seconds.to_bits()));
                true
            }
            &Op::Copy { into, value } => {
                machine.set(into, value.read(&machine.slots));
                true
            }
            &Op::Compute { how, into, left, right } => {
                // What is no number is a NaN, and so is any result of it.
                let [left, right] =
                    [left, right].map(|side| f64::from_bits(side.read(&machine.slots).0));
                let result = match how {
                    Arithmetic::Add => left + right,
                    Arithmetic::Subtract => left - right,
                    _ => left * right,
                };
                let Some(result) = Word::number(result) else { break Exit::Other };
                machine.set(into, result);
                true
            }
        };
        if passed {
            at += 1;
        } else if top > base {
            top -= 1;
            let choice = &machine.choices[top % 256];
            (at, cursor) = (choice.at as usize, choice.cursor as usize);
            work += PARTS_OF_A_STEP;
            if work > MOST_STEPS * PARTS_OF_A_STEP {
                break Exit::Tired;
            }
        } else if IS_LIST
            && rules.split_off_first().is_some()
            && let Some(next) = rules.first().filter(|next| !next.marks.overlaps(marks))
        {
            at = next.entry as usize;
        } else {
            break Exit::NotFound;
        }
    };
    machine.spend(work / PARTS_OF_A_STEP);
    *position = Position { at, cursor, base, top };
    exit
}

/// The offset of the first row from `from` on that has the key.
#[inline(always)]
fn find_key(scan: &Scan, key: Word, words: &[Word], from: usize) -> Option<usize> {
    let column = usize::from(scan.key_column);
    let mut at = from + column;
    while *words.get(at)? != key {
        at += usize::from(scan.width);
    }
    Some(at - column)
}
