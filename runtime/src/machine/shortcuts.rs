//! The machine's inner loop, with a short way through the commonest instructions: comparisons, and
//! looks at a few of the scene's own facts. Each does just what its instruction does in full.

use super::{Lookup, Machine, Next, Operation, Reads};
use crate::bytecode::{Address, Comparison, Instruction, Operand, Scope, Slot, Term};
use crate::program::Script;
use crate::scene::Play;
use crate::value::Word;

/// Steps are counted only the long way, so one instruction in this many goes that way.
const LONGEST_RUN: usize = 16;

/// A slot past those of any rule, which always holds 0.
pub(super) const ZERO_SLOT: u16 = 1 << Slot::BITS;

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Shortcut {
    None,
    Accept,
    Has {
        expected: bool,
        probe: Probe,
    },
    /// Gives one argument of each match to a variable.
    Each {
        column: u8,
        into: Slot,
        probe: Probe,
    },
    Same {
        expected: bool,
        slot: Slot,
        other: Source,
    },
    Now {
        into: Slot,
    },
    /// `slot` is less than `other`, or `flipped`, greater. The lesser gains `slope` on it each second.
    Order {
        slot: Slot,
        flipped: bool,
        or_equal: bool,
        slope: i16,
        other: Source,
    },
}

/// An operand that is read without asking which kind it is: one of the two parts is 0.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    constant: u64,
    slot: u16,
}

/// Finds the scene's facts that have one argument, or with a `mask` of 0, all of them.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    key: Source,
    mask: i8,
    column: u8,
    width: u8,
    relation: u8,
}

impl Shortcut {
    pub fn for_each_operation(script: &Script) -> Vec<Self> {
        let mut run = 0;
        let shortcut = |operation| {
            let shortcut =
                Self::of(script, operation).filter(|_| run < LONGEST_RUN).unwrap_or(Self::None);
            run = if matches!(shortcut, Self::None | Self::Accept) { 0 } else { run + 1 };
            shortcut
        };
        script.operations.iter().map(shortcut).collect()
    }

    fn of(script: &Script, Operation { instruction, lookup }: &Operation) -> Option<Self> {
        // Which side is a slot, and whether that is the right one.
        let sides = |left, right| match (left, right) {
            (Operand::Slot(slot), other) => Some((slot, Source::of(script, other), false)),
            (other, Operand::Slot(slot)) => Some((slot, Source::of(script, other), true)),
            _ => None,
        };
        Some(match *instruction {
            Instruction::Accept => Self::Accept,
            Instruction::Now { into } => Self::Now { into },
            Instruction::Has { expected, .. } if lookup.rest == 0 => {
                Self::Has { expected, probe: Probe::of(script, lookup)? }
            }
            Instruction::Each { args, .. } if lookup.rest.is_power_of_two() => {
                let column = lookup.rest.trailing_zeros() as u8;
                let Term::Bind(into) = script.terms[args.range()][usize::from(column)] else {
                    return None;
                };
                Self::Each { column, into, probe: Probe::of(script, lookup)? }
            }
            Instruction::Compare {
                how: how @ (Comparison::Equal | Comparison::NotEqual),
                left,
                right,
            } => {
                let (slot, other, _) = sides(left, right)?;
                Self::Same { expected: how == Comparison::Equal, slot, other }
            }
            Instruction::Compare { how, left, right } => Self::order(how, sides(left, right)?, 0)?,
            Instruction::CompareClock { how, left, right, slope } => {
                Self::order(how, sides(left, right)?, slope)?
            }
            _ => return None,
        })
    }

    fn order(
        how: Comparison,
        (slot, other, swapped): (Slot, Source, bool),
        slope: i16,
    ) -> Option<Self> {
        let (flipped, or_equal) = match how {
            Comparison::Less => (swapped, false),
            Comparison::LessOrEqual => (swapped, true),
            Comparison::Greater => (!swapped, false),
            Comparison::GreaterOrEqual => (!swapped, true),
            Comparison::Equal | Comparison::NotEqual => return None,
        };
        let slope = if flipped == swapped { slope } else { slope.checked_neg()? };
        Some(Self::Order { slot, flipped, or_equal, slope, other })
    }
}

impl Source {
    fn of(script: &Script, operand: Operand) -> Self {
        match operand {
            Operand::Slot(slot) => Self { constant: 0, slot: slot.into() },
            Operand::Constant(index) => {
                Self { constant: script.words[index as usize].0, slot: ZERO_SLOT }
            }
        }
    }
}

impl Probe {
    fn of(script: &Script, lookup: &Lookup) -> Option<Self> {
        let has_own_bit = lookup.scope == Scope::Scene && lookup.relation < Reads::RELATION_BITS;
        let nothing = (0, Source { constant: 0, slot: ZERO_SLOT }, 0);
        let (column, key, mask) =
            lookup.key.map_or(nothing, |(column, key)| (column, Source::of(script, key), -1));
        has_own_bit.then_some(Self {
            key,
            mask,
            column,
            width: lookup.args.len.max(1) as u8,
            relation: lookup.relation as u8,
        })
    }
}

impl Machine {
    /// Says whether the search is over: by reaching `Accept`, or by running out of fuel.
    #[inline(always)]
    pub(super) fn run_inline(&mut self, play: &Play, mut at: Address) -> bool {
        let (shortcuts, facts) = (&play.script.shortcuts[..], play.here.scene.facts.view());
        // An `Each` with more facts to try, and the offset of the next. Any further one recurses.
        let (mut choice, mut offset) = (None, 0);
        loop {
            let passed = match shortcuts[at as usize] {
                Shortcut::Accept => {
                    if self.sieve.is_none() || self.passes_sieve(play) {
                        return true;
                    }
                    false
                }
                Shortcut::Has { expected, ref probe }
                    if let Some(words) = facts.few_words(probe.relation) =>
                {
                    self.find(probe, words, 0).is_some() == expected
                }
                Shortcut::Each { column, into, ref probe }
                    if choice.is_none()
                        && let Some(words) = facts.few_words(probe.relation) =>
                {
                    let found = self.find(probe, words, std::mem::take(&mut offset));
                    if let Some(row) = found {
                        self.set(into, words[row + usize::from(column)]);
                        let next = row + usize::from(probe.width);
                        choice = (next < words.len()).then_some((at, next));
                    }
                    found.is_some()
                }
                Shortcut::Same { expected, slot, other } => {
                    (self.get(slot) == self.fetch(other)) == expected
                }
                Shortcut::Now { into } => {
                    self.set(into, Word(play.commons.seconds.to_bits()));
                    true
                }
                Shortcut::Order { slot, flipped, or_equal, slope, other }
                    if self.owns_the_clock()
                        && let (Some(own), Some(other)) =
                            (self.get(slot).as_number(), self.fetch(other).as_number()) =>
                {
                    let (less, more) = if flipped { (other, own) } else { (own, other) };
                    let holds = less < more || (or_equal && less == more);
                    if slope != 0 && holds == (slope > 0) {
                        self.wake_before_meeting(play, less, more, slope);
                    }
                    holds
                }
                _ => match self.step(play, at) {
                    Next::Over => return true,
                    Next::Back => false,
                    Next::At(next) => {
                        at = next;
                        continue;
                    }
                },
            };
            if passed {
                at += 1;
                continue;
            }
            let Some(latest) = choice.take() else { return false };
            if self.burn(1) {
                return true;
            }
            (at, offset) = latest;
        }
    }

    #[inline(always)]
    fn owns_the_clock(&self) -> bool {
        #[cfg(feature = "explore")]
        return !self.is_guided();
        #[cfg(not(feature = "explore"))]
        true
    }

    /// The offset of the first fact from `row` on that has the key.
    #[inline(always)]
    fn find(&mut self, probe: &Probe, words: &[Word], row: usize) -> Option<usize> {
        self.reads |= Reads::bit(probe.relation);
        self.spend(words.len() / 4);
        let (key, column) = (self.fetch(probe.key).0, usize::from(probe.column));
        let mut at = row + column;
        while words.get(at)?.0 & i64::from(probe.mask) as u64 != key {
            at += usize::from(probe.width);
        }
        Some(at - column)
    }

    #[inline(always)]
    fn fetch(&self, source: Source) -> Word {
        Word(self.slots[usize::from(source.slot) % self.slots.len()].0 | source.constant)
    }
}
