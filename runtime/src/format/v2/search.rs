//! A search for a plan, as far as it has got. A save holds it as it is, so it goes on the same way.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::script::Script;
use crate::basics::value::Word;

/// Costs are counted in millionths, so that sums are exact.
pub(crate) type Cost = u64;

/// It holds only the tables that some step has changed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub(crate) tables: Vec<Table>,
    pub(crate) versions: Vec<Version>,
    /// The first is the situation in which the search began.
    pub(crate) situations: Vec<Situation>,
    /// Each situation has a stretch of these, which are its versions that differ from the first.
    pub(crate) differences: Vec<u32>,
    pub(crate) words: Vec<Word>,
    /// How much of its budget it has spent.
    pub(crate) work: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Table {
    /// `None` for the actor's state, followed by the means that are cooling down.
    pub relation: Option<u16>,
    /// The actor or the far place whose table it is, if either.
    pub whose: Word,
    pub first_version: u32,
}

/// What one table holds in some situations.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Version {
    pub table: u32,
    pub words: Range<u32>,
    pub hash: u64,
    /// The least that it costs to make this table as the goal wants it.
    pub estimate: Cost,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Situation {
    /// The last step of the cheapest known way here: from where, by which means, and with which choices.
    pub before: u32,
    pub rule: u16,
    pub choices: Range<u32>,
    pub cost: Cost,
    pub estimate: Cost,
    pub differences: Range<u32>,
    pub hash: u64,
    /// Whether every step from it has been tried.
    pub is_explored: bool,
}

pub(crate) fn stretch<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    items.get(range.start as usize..range.end as usize).unwrap_or_default()
}

impl Search {
    /// Whether it can go on under a script without harm. One from a file may hold anything.
    pub(crate) fn fits(&self, script: &Script) -> bool {
        let is_table = |(number, table): (u32, &Table)| {
            self.versions.get(table.first_version as usize).is_some_and(|it| it.table == number)
        };
        let is_version = |version: &Version| {
            let words = stretch(&self.words, &version.words);
            match self.tables.get(version.table as usize).map(|table| table.relation) {
                Some(Some(relation)) => {
                    script.relations.get(usize::from(relation)).is_some_and(|it| {
                        let has_number = |row: &[Word]| row[row.len() - 1].as_number().is_some();
                        words.len().is_multiple_of(it.width())
                            && (!it.is_counter() || words.chunks(it.width()).all(has_number))
                    })
                }
                Some(None) => {
                    words.first().is_some_and(|state| state.0 < script.states.len() as u64)
                }
                None => false,
            }
        };
        let is_situation = |it: &Situation| {
            usize::from(it.rule) < script.rules.len()
                && self
                    .situations
                    .get(it.before as usize)
                    .is_some_and(|before| before.cost < it.cost)
        };
        self.tables.first().is_some_and(|table| table.relation.is_none())
            && (0..).zip(&self.tables).all(is_table)
            && self.versions.iter().all(is_version)
            && self.situations.iter().skip(1).all(is_situation)
            && self.differences.iter().all(|&version| (version as usize) < self.versions.len())
            && self.words.iter().all(|word| word.is_sound())
    }
}
