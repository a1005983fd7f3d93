//! A task or a plan that a rule is waiting for.
#![allow(missing_docs, reason = "what is public here is so only for the verifier")]

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::basics::clock::Time;
use crate::basics::value::Word;
use crate::format::v2::search::{Cost, Search};

#[derive(Clone, Default)]
pub struct Pursuit {
    /// The state of a task, and when it was entered.
    pub state: u16,
    pub entered: Time,
    /// Each way or means that has failed in it, with its target. It is not tried there again.
    pub failed: Vec<(u16, Word)>,
    /// The plan, and how many of its steps have fired.
    pub steps: Vec<PlannedStep>,
    pub steps_begun: usize,
    /// Before this time it does no more planning.
    pub plans_at: Time,
    /// Its search is known to be long, and waits for another's to end.
    pub is_queued: bool,
    pub search: Option<Box<OpenSearch>>,
}

#[derive(Clone)]
pub struct PlannedStep {
    pub rule: u16,
    /// The values of the rule's `choices`.
    pub choices: Vec<Word>,
    pub cost: Cost,
}

/// A search with the indexes that follow from it.
#[derive(Clone, Default)]
pub struct OpenSearch {
    pub search: Search,
    /// Each situation by its hash.
    pub known: FxHashMap<u64, u32>,
    /// The situations to explore, each after its cost with the estimate, and the estimate alone.
    pub queue: BinaryHeap<Reverse<(Cost, Cost, u32)>>,
}

/// How the world shares out the work of planning.
#[derive(Clone, Copy, Default)]
pub(crate) struct Planning {
    /// The latest time at which anyone began a search, and how much work all of them did then.
    pub at: Time,
    pub work: usize,
    /// Only one search at a time goes on from tick to tick, which bounds the time and the memory.
    pub has_long_search: bool,
}

impl OpenSearch {
    pub fn of(search: Search) -> Self {
        let mut open = Self { search, ..Self::default() };
        for number in 0..open.search.situations.len() as u32 {
            open.known.insert(open.search.situations[number as usize].hash, number);
            open.enqueue(number);
        }
        open
    }

    pub fn enqueue(&mut self, number: u32) {
        let situation = &self.search.situations[number as usize];
        if !situation.is_explored {
            let in_all = situation.cost.saturating_add(situation.estimate);
            self.queue.push(Reverse((in_all, situation.estimate, number)));
        }
    }
}
