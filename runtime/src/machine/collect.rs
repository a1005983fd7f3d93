//! Finds every match that could be the first, whichever way the candidates are shuffled.

use super::Machine;
use crate::bytecode::{Address, Term};
use crate::scene::Play;
use crate::value::Word;

impl Machine {
    /// In place of a shuffle: tries each of the candidates from `base` on as if it came first.
    pub(super) fn try_each_first(
        &mut self,
        play: &Play,
        base: usize,
        item: Term,
        next: Address,
        width: usize,
    ) -> bool {
        let (saved, mut any) = (self.save_slots(width), false);
        for at in base..self.candidates.len() {
            if let Term::Bind(slot) = item {
                self.set(slot, self.candidates[at].value);
            }
            let collected = self.guidance.matches.len();
            if self.burn(1) || self.run(play, next) {
                // A shuffle further on has collected its own.
                if self.guidance.matches.len() == collected {
                    self.collect_match(width);
                }
                self.load_saved_slots(saved);
                any = true;
            }
            if self.fuel < self.floor || (any && !matches!(item, Term::Bind(_))) {
                break;
            }
        }
        self.guidance.saved.truncate(saved);
        self.candidates.truncate(base);
        any
    }

    pub fn collect_match(&mut self, width: usize) {
        self.guidance.matches.extend_from_slice(&self.slots[..width]);
    }

    pub fn load_slots(&mut self, slots: &[Word]) {
        self.slots[..slots.len()].copy_from_slice(slots);
    }

    /// Gives their place on the stack.
    pub fn save_slots(&mut self, width: usize) -> usize {
        self.guidance.saved.extend_from_slice(&self.slots[..width]);
        self.guidance.saved.len() - width
    }

    pub fn load_saved_slots(&mut self, place: usize) {
        let saved = &self.guidance.saved[place..];
        self.slots[..saved.len()].copy_from_slice(saved);
    }
}
