//! When each line was last said, anywhere in the world.

use rustc_hash::FxHashMap;

use crate::basics::clock::Time;
use crate::basics::value::Word;

#[derive(Clone, Default)]
pub(crate) struct Heard {
    /// The turn tells apart those that were said at one time.
    lines: FxHashMap<Word, (u64, Time)>,
    turns: u64,
}

impl Heard {
    /// Its turn and its time.
    pub fn last(&self, line: Word) -> Option<(u64, Time)> {
        self.lines.get(&line).copied()
    }

    pub fn note(&mut self, line: Word, now: Time) {
        self.turns = self.turns.saturating_add(1);
        self.lines.insert(line, (self.turns, now));
    }

    pub fn entries(&self) -> Vec<(u64, (u64, Time))> {
        let mut entries: Vec<_> = self.lines.iter().map(|(line, &last)| (line.0, last)).collect();
        entries.sort_unstable();
        entries
    }
}

impl FromIterator<(u64, (u64, Time))> for Heard {
    fn from_iter<I: IntoIterator<Item = (u64, (u64, Time))>>(entries: I) -> Self {
        let lines: FxHashMap<_, _> =
            entries.into_iter().map(|(line, last)| (Word(line), last)).collect();
        Self { turns: lines.values().map(|last| last.0).max().unwrap_or(0), lines }
    }
}
