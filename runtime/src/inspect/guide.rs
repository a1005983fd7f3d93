//! How `loiter verify` drives a world through every run.

use std::any::Any;

use crate::basics::handle::ActorId;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::Address;
use crate::machine::watcher::Moment;

/// Decides what chance and the clock would. The runtime asks, and does the rest as ever.
pub trait Guide: Any + Send + Sync {
    /// Whether the clock has reached a time, in seconds, or `strictly` passed it. `None` leaves it to
    /// the world's own clock.
    fn has_come(&mut self, time: f64, strictly: bool) -> Option<bool>;

    /// Whether it remembers the options of the turn that begins, and needs no `offer`.
    fn recalls(&mut self) -> bool;

    /// The options of the turn that has begun.
    fn offer(&mut self, options: &Options);

    /// One of the options: a rule and the slots of its match.
    fn pick(&mut self, moment: Moment, actor: Word) -> Option<(u16, &[Word])>;

    /// Where between its limits a `.rand` falls, from 0 to 1.
    fn fraction(&mut self, moment: Moment, address: Address, limits: [f64; 2]) -> f64;

    /// Whether things may stand anywhere, so that any could be the closest.
    fn is_adrift(&self) -> bool {
        false
    }

    /// What the `.distance` at an address comes to. For an `.infrontOf`, anything above 0 is yes.
    fn measure(&mut self, _: Moment, _: Address) -> Option<f64> {
        None
    }

    /// Whether it decides in which order casting finds actors.
    fn shuffles_casts(&self) -> bool {
        false
    }

    /// Which of the candidates that are left is looked at next. `None` if all of them stay away.
    fn next_candidate(&mut self, left: &mut dyn Iterator<Item = ActorId>) -> Option<usize> {
        left.next().map(|_| 0)
    }

    /// One of the script's `possible` rows holds, after so many actions have started.
    fn notice(&mut self, script: Name, row: usize, started: u64);
}

/// All that a turn could come to, whatever is drawn.
#[derive(Clone, Default)]
pub struct Options {
    rules: Vec<u16>,
    /// The slots of each rule's match, one after another.
    slots: Vec<Word>,
    /// Whether it could be that no rule matches.
    pub may_pass: bool,
}

impl Options {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.rules.len()
    }

    /// A rule, and the slots of its match.
    pub fn get(&self, index: usize) -> Option<(u16, &[Word])> {
        let (rule, width) = (*self.rules.get(index)?, self.slots.len() / self.rules.len());
        Some((rule, &self.slots[index * width..][..width]))
    }

    /// Keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.rules.clone_from(&other.rules);
        self.slots.clone_from(&other.slots);
        self.may_pass = other.may_pass;
    }

    pub(crate) fn clear(&mut self) {
        self.rules.clear();
        self.slots.clear();
        self.may_pass = true;
    }

    pub(crate) fn push(&mut self, rule: u16, slots: &[Word]) {
        self.rules.push(rule);
        self.slots.extend_from_slice(slots);
    }
}
