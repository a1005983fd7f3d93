//! A value that lowered code reads.

use crate::basics::value::Word;
use crate::format::{Operand, Term};

/// A constant, or a slot in bit patterns that no value has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Input(u64);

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
