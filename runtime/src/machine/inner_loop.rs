//! The inner loop: runs lowered instructions, and goes back to their choices, until one is handed back.

use crate::program::ops::lower::STRETCH;
use crate::program::ops::registers::Registers;
use crate::program::ops::run::{AtHand, Op, Stop};

/// The loop hands back after so many steps, to have its fuel looked at.
const MOST_STEPS: usize = 1024;

/// How far a search has got.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub at: usize,
    /// How far the instruction at `at` had got, if it is being come back to. Else 0.
    pub cursor: usize,
    /// The choices from `base` up to `top` are this search's own.
    pub base: usize,
    pub top: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Found,
    NotFound,
    /// The instruction at the position must run as it stands in the bytecode.
    HandedBack,
    /// It has run for long, and can go on from the position if there is fuel left.
    Tired,
}

impl Position {
    #[inline(always)]
    pub fn start(at: usize, choices: usize) -> Self {
        Self { at, cursor: 0, base: choices, top: choices }
    }
}

/// Runs one stretch of instructions. A match counts as found on getting to `goal`.
#[inline(always)]
pub(super) fn run_stretch(
    registers: &mut Registers,
    at_hand: &AtHand,
    ops: &[Op],
    Position { at, cursor, .. }: Position,
    goal: Option<usize>,
) -> Stop {
    let Some([op, rest @ ..]) = ops.get(at..at + STRETCH) else { return Stop::FAILED };
    match goal.and_then(|goal| goal.checked_sub(at)) {
        Some(0) => Stop::FOUND,
        Some(near @ ..STRETCH) => (op.run)(registers, at_hand, op, &rest[..near - 1], cursor),
        _ => (op.run)(registers, at_hand, op, rest, cursor),
    }
}

/// Goes on from where a stretch has stopped, which began at the position.
#[inline(always)]
pub(super) fn run_on(
    registers: &mut Registers,
    at_hand: &AtHand,
    ops: &[Op],
    position: &mut Position,
    goal: Option<usize>,
    mut stop: Stop,
) -> Exit {
    let mut steps = 0;
    let exit = loop {
        if stop == Stop::FOUND {
            break Exit::Found;
        } else if stop != Stop::FAILED {
            // Only the instruction that was come back to has a cursor.
            let cursor = if stop.at() == position.at { position.cursor } else { 0 };
            (position.at, position.cursor) = (stop.at(), cursor);
            if stop.is_handed_back() {
                break Exit::HandedBack;
            }
        } else if registers.top > position.base {
            registers.top -= 1;
            let choice = &registers.choices[registers.top % 256];
            (position.at, position.cursor) = (choice.at as usize, choice.cursor as usize);
        } else {
            break Exit::NotFound;
        }
        steps += 1;
        if steps > MOST_STEPS {
            break Exit::Tired;
        }
        stop = run_stretch(registers, at_hand, ops, *position, goal);
    };
    registers.spend(steps);
    position.top = registers.top;
    exit
}
