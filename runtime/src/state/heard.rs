//! When each line was last said anywhere in the world, and what each actor said last.

use rustc_hash::FxHashMap;

use crate::basics::clock::Time;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::v2::save::{Bits, WorldImage};

#[derive(Clone, Default)]
pub(crate) struct Heard {
    /// The turn tells apart those that were said at one time.
    lines: FxHashMap<Word, (u64, Time)>,
    turns: u64,
    /// For each actor, a line for each group.
    said: FxHashMap<Word, Vec<(Name, Word)>>,
}

impl Heard {
    pub fn of(image: &WorldImage) -> Self {
        let lines: FxHashMap<_, _> =
            image.heard.iter().map(|&(line, last)| (Word(line), last)).collect();
        let mut said = FxHashMap::<_, Vec<_>>::default();
        for &(actor, group, line) in &image.said {
            said.entry(Word(actor)).or_default().push((group, Word(line)));
        }
        Self { turns: lines.values().map(|last| last.0).max().unwrap_or(0), lines, said }
    }

    /// Its turn and its time.
    pub fn last(&self, line: Word) -> Option<(u64, Time)> {
        self.lines.get(&line).copied()
    }

    pub fn last_said(&self, actor: Word, group: Name) -> Option<Word> {
        self.said.get(&actor)?.iter().find(|said| said.0 == group).map(|said| said.1)
    }

    pub fn note(&mut self, line: Word, speaker: Word, group: Name, now: Time) {
        self.turns = self.turns.saturating_add(1);
        self.lines.insert(line, (self.turns, now));
        let said = self.said.entry(speaker).or_default();
        match said.iter_mut().find(|said| said.0 == group) {
            Some(said) => said.1 = line,
            None => {
                said.reserve_exact(1);
                said.push((group, line));
            }
        }
    }

    pub fn forget(&mut self, actor: Word) {
        self.said.remove(&actor);
    }

    pub fn entries(&self) -> Vec<(Bits, (u64, Time))> {
        let mut entries: Vec<_> = self.lines.iter().map(|(line, &last)| (line.0, last)).collect();
        entries.sort_unstable();
        entries
    }

    /// For each of these actors, the line that it said last in each group.
    pub fn said_by(&self, actors: impl Iterator<Item = Word>) -> Vec<(Bits, Name, Bits)> {
        let known = actors.filter_map(|actor| Some((actor, self.said.get(&actor)?)));
        known.flat_map(|(actor, said)| said.iter().map(move |it| (actor.0, it.0, it.1.0))).collect()
    }
}
