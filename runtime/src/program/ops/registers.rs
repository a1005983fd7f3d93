//! The part of the machine's memory that the lowered instructions work on.

use crate::basics::clock::{NEVER, Time};
use crate::basics::value::Word;
use crate::format::Slot;
use crate::limits;
use crate::state::reads::Reads;

pub(crate) struct Registers {
    pub slots: [Word; 256],
    /// What was read since the look began.
    pub reads: Reads,
    /// What decided only the order of the matches. That matters to a weight alone.
    pub order_reads: Reads,
    /// The earliest time at which the clock alone could change a result.
    pub wake: Time,
    /// The same for a comparison, in seconds from now. It is rounded only if the actor goes to sleep.
    pub wake_in: f64,
    /// Steps left for this settling.
    pub fuel: isize,
    /// The instructions that have alternatives left. There is room for a rule's and then a line's.
    pub choices: [Choice; 2 * limits::SEARCH_DEPTH],
    /// How many of them are open, while lowered instructions run.
    pub top: usize,
}

/// An instruction to go back to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Choice {
    pub at: u32,
    /// How far it has got, in its own terms. Never 0.
    pub cursor: u32,
    /// Its stretch of the candidates, if it has any.
    pub first: u32,
    pub end: u32,
}

impl Choice {
    /// The cursor of a draw that has given its first candidate without listing the others.
    pub const UNLISTED: u32 = u32::MAX;
}

impl Default for Registers {
    fn default() -> Self {
        Self {
            slots: [Word::ZERO; _],
            reads: Reads::NOTHING,
            order_reads: Reads::NOTHING,
            wake: NEVER,
            wake_in: f64::INFINITY,
            fuel: 0,
            choices: [Choice::default(); _],
            top: 0,
        }
    }
}

impl Registers {
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Word {
        self.slots[usize::from(slot)]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: Word) {
        self.slots[usize::from(slot)] = value;
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: usize) {
        self.fuel -= steps as isize;
    }

    #[inline(always)]
    pub(super) fn leave_choice(&mut self, at: u32, cursor: u32) {
        let choice = &mut self.choices[self.top % 256];
        (choice.at, choice.cursor) = (at, cursor);
        self.top += 1;
    }

    /// A comparison in which `less` gains `slope` on `more` each second. It asks to be woken just
    /// before they meet.
    #[inline(always)]
    pub fn is_less(&mut self, less: f64, more: f64, or_equal: bool, slope: i32, now: f64) -> bool {
        let holds = if or_equal { less <= more } else { less < more };
        if slope != 0 && holds == (slope > 0) {
            // Waking early costs one more look, but waking late would change the run.
            let rounding = (less.abs() + more.abs() + now) * 1e-14 + 2e-6;
            let early = (more - less) / f64::from(slope) - rounding;
            self.wake_in = if early < self.wake_in { early } else { self.wake_in };
        }
        holds
    }
}
