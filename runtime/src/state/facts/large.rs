//! Many facts: a list for each table, and hash tables to find things in them.

use rustc_hash::FxHashMap;

use super::label::Label;
use crate::basics::draw::mix;
use crate::basics::value::Word;

/// A table of facts gets an index once it has so many rows.
const INDEXED_FROM: usize = 32;
/// So many arguments of a fact are indexed one by one.
const INDEXED_COLUMNS: usize = 2;

#[derive(Clone, Default)]
pub(crate) struct Large {
    pub(super) tables: Vec<Table>,
    positions: FxHashMap<u64, usize>,
    /// In all tables together.
    pub(super) rows: usize,
}

#[derive(Clone)]
pub(super) struct Table {
    pub label: Label,
    pub words: Vec<Word>,
    pub index: Option<Box<Index>>,
}

/// How many of a table's rows there are of each content, and with each value in its first columns.
#[derive(Clone, Default)]
pub(crate) struct Index {
    rows: FxHashMap<u128, u32>,
    columns: [FxHashMap<u128, u32>; INDEXED_COLUMNS],
}

impl Large {
    pub fn find(&self, label: Label) -> Option<usize> {
        self.positions.get(&label.key()).copied()
    }

    #[inline(never)]
    pub fn words_named(&self, label: Label) -> &[Word] {
        self.find(label).map_or(&[], |table| &self.tables[table].words)
    }

    /// Leaves it with these empty tables. With none, it keeps those that it has for the next time.
    pub fn reset(&mut self, labels: &[Label]) {
        if !labels.is_empty() && !self.tables.iter().map(|table| &table.label).eq(labels) {
            *self = Self::default();
            labels.iter().for_each(|&label| self.add_table(label));
        }
        for table in &mut self.tables {
            table.words.clear();
            table.index = None;
        }
        self.rows = 0;
    }

    pub fn add_table(&mut self, label: Label) {
        self.positions.insert(label.key(), self.tables.len());
        self.tables.push(Table { label, words: Vec::new(), index: None });
    }

    /// New words hold anything.
    pub fn resize(&mut self, table: usize, len: usize) {
        let Table { label, words, .. } = &mut self.tables[table];
        self.rows = self.rows + len / label.width() - words.len() / label.width();
        words.resize(len, Word::ZERO);
        // Tables that were once large must not pile up without end.
        if words.capacity() > 4 * len + 4096 {
            words.shrink_to(2 * len);
        }
    }
}

impl Table {
    /// Call it when a fact has been added as the last row.
    pub fn index_last_row(&mut self) {
        let mut rows = self.words.chunks(self.label.width());
        match &mut self.index {
            Some(index) => rows.next_back().into_iter().for_each(|row| index.note(row)),
            None if rows.len() >= INDEXED_FROM => {
                let index = self.index.insert(Box::default());
                rows.for_each(|row| index.note(row));
            }
            None => {}
        }
    }
}

impl Index {
    pub fn has_row(&self, row: &[Word]) -> bool {
        self.rows.contains_key(&fingerprint(row.iter().copied()))
    }

    /// Whether some row has this value in this column, if that is known.
    pub fn has_value(&self, width: usize, column: usize, value: Word) -> Option<bool> {
        let counts = if width == 1 { &self.rows } else { self.columns.get(column)? };
        Some(counts.contains_key(&value.0.into()))
    }

    fn note(&mut self, row: &[Word]) {
        self.entries(row).for_each(|(counts, key)| *counts.entry(key).or_default() += 1);
    }

    pub(super) fn forget(&mut self, row: &[Word]) {
        for (counts, key) in self.entries(row) {
            if let Some(times @ 2..) = counts.remove(&key) {
                counts.insert(key, times - 1);
            }
        }
    }

    fn entries(&mut self, row: &[Word]) -> impl Iterator<Item = (&mut FxHashMap<u128, u32>, u128)> {
        let values = row.iter().filter(|_| row.len() > 1).map(|value| value.0.into());
        self.columns
            .iter_mut()
            .zip(values)
            .chain([(&mut self.rows, fingerprint(row.iter().copied()))])
    }
}

/// Stands for a list of values. It is exact for up to two; for more, the chance that two lists share
/// one is about 2^-128.
pub(crate) fn fingerprint(values: impl ExactSizeIterator<Item = Word>) -> u128 {
    if values.len() <= 2 {
        return values.fold(0, |print, value| print << 64 | u128::from(value.0));
    }
    let (high, low) = values.fold((0, 1), |(high, low): (u64, u64), value| {
        (mix(high ^ value.0), mix(mix(low).wrapping_add(value.0)))
    });
    u128::from(high) << 64 | u128::from(low)
}
