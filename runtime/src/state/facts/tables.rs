//! Reading and changing a holder's facts, however many they are.

use std::slice::Chunks;

use super::label::Label;
use super::large::{Index, Large};
use super::small::{Block, MOST_WORDS, Small};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::limits;

/// A holder with more names than this finds them by a hash table.
const MOST_SEARCHED: usize = 16;

/// Room for the arguments of one fact.
pub(crate) type Row = [Word; limits::ARGUMENTS];

/// A table for each name. Facts stay in the order they were added. Counters, whose order no rule can
/// see, stay sorted by their arguments.
///
/// A scene has its script's tables, in the script's order. Any other holder outlasts scripts, so it
/// has those that were ever used, and finds them by name.
#[derive(Clone)]
pub(crate) enum Facts {
    Small(Small),
    Large(Box<Large>),
}

/// Which of the facts that match are removed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Take {
    All,
    Oldest,
    Newest,
}

impl Default for Facts {
    fn default() -> Self {
        Self::Small(Small::default())
    }
}

impl Facts {
    /// Leaves it with these empty tables. It keeps its memory.
    pub fn reset(&mut self, labels: &[Label]) {
        if !self.small_mut().is_some_and(|small| small.reset(labels)) {
            self.enlarge().reset(labels);
        }
    }

    /// `None` if there are too many for one.
    #[inline(always)]
    pub fn block(&self) -> Option<Block<'_>> {
        if let Self::Small(small) = self { Some(small.block()) } else { None }
    }

    #[inline]
    pub fn prefetch(&self) {
        self.prefetch_first(MOST_WORDS);
    }

    #[inline]
    pub fn prefetch_first(&self, words: usize) {
        if let Self::Small(small) = self {
            small.prefetch(words);
        }
    }

    /// Makes room for so many more words, so that a small holder need not move to grow.
    pub fn reserve(&mut self, words: usize) {
        self.small_mut().into_iter().for_each(|small| small.reserve_spare(words));
    }

    #[inline]
    pub fn has_room_for(&self, more: usize) -> bool {
        match self {
            Self::Small(_) => true,
            Self::Large(large) => large.rows + more <= limits::FACTS,
        }
    }

    /// How many tables it has.
    fn count(&self) -> usize {
        match self {
            Self::Small(small) => small.tables(),
            Self::Large(large) => large.tables.len(),
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> {
        (0..self.count()).map(|table| self.label(table))
    }

    pub fn label(&self, table: usize) -> Label {
        match self {
            Self::Small(small) => small.label(table),
            Self::Large(large) => large.tables[table].label,
        }
    }

    #[inline(always)]
    pub fn find(&self, label: Label) -> Option<usize> {
        match self {
            Self::Small(small) => small.block().find(label),
            Self::Large(large) => large.find(label),
        }
    }

    #[inline]
    pub fn find_or_add(&mut self, label: Label) -> usize {
        self.find(label).unwrap_or_else(|| self.add_table(label))
    }

    /// All of a table's rows, one after another. None if there is no such table.
    #[inline(always)]
    pub fn words(&self, table: usize) -> &[Word] {
        match self {
            Self::Small(small) => small.block().words(table).unwrap_or_default(),
            Self::Large(large) => large.tables.get(table).map_or(&[], |table| &table.words),
        }
    }

    /// Those of the table with this label's name. `None` if they are more than a block could hold.
    #[inline(always)]
    pub fn few_words(&self, label: Label) -> Option<&[Word]> {
        match self {
            Self::Small(small) => Some(small.block().words_named(label)),
            Self::Large(large) => {
                Some(large.words_named(label)).filter(|it| it.len() <= MOST_WORDS)
            }
        }
    }

    pub fn rows(&self, table: usize) -> Chunks<'_, Word> {
        self.words(table).chunks(self.label(table).width())
    }

    /// Every table with its rows.
    pub fn tables(&self) -> impl Iterator<Item = (Label, Chunks<'_, Word>)> {
        self.labels().enumerate().map(|(table, label)| (label, self.rows(table)))
    }

    /// Every prop, with its kind.
    pub fn props(&self) -> impl Iterator<Item = (Name, Word)> {
        let kinds = self.tables().filter(|(label, _)| label.is_of_props());
        kinds.flat_map(|(label, rows)| rows.map(move |row| (label.name(), row[0])))
    }

    /// Only a table of many facts has one.
    #[inline]
    pub fn index(&self, table: usize) -> Option<&Index> {
        match self {
            Self::Small(_) => None,
            Self::Large(large) => large.tables.get(table)?.index.as_deref(),
        }
    }

    pub fn contains(&self, table: usize, args: &[Word]) -> bool {
        match self.index(table).filter(|_| !args.is_empty()) {
            Some(index) => index.has_row(args),
            None => self.rows(table).any(|row| row.starts_with(args)),
        }
    }

    /// Whether the fact is there, or the counter has been changed.
    pub fn has_row(&self, table: usize, args: &[Word]) -> bool {
        if self.label(table).is_counter() {
            self.counter(table, args).is_some()
        } else {
            self.contains(table, args)
        }
    }

    /// Whether anything has `entity` among its arguments.
    pub fn names(&self, entity: Word) -> bool {
        (0..self.count()).any(|table| self.words(table).contains(&entity))
    }

    /// `None` while the counter is unchanged.
    #[inline]
    pub fn counter(&self, table: usize, args: &[Word]) -> Option<f64> {
        let words = self.words(table);
        words[find_counter(words, args).ok()? + args.len()].as_number()
    }

    pub fn set_counter(&mut self, table: usize, args: &[Word], value: Word) {
        match find_counter(self.words(table), args) {
            Ok(row) => self.words_mut(table)[row + args.len()] = value,
            Err(row) => {
                let opened = self.open_row(table, row);
                opened[..args.len()].copy_from_slice(args);
                opened[args.len()] = value;
            }
        }
    }

    /// Multiplies all of a counter's values by a share, and forgets those that are then below `least`.
    pub fn scale_counters(&mut self, table: usize, share: f64, least: f64) {
        let width = self.label(table).width();
        for value in self.words_mut(table).iter_mut().skip(width - 1).step_by(width) {
            let scaled = value.as_number().map(|value| value * share).filter(|&it| it >= least);
            *value = scaled.and_then(Word::number).unwrap_or(Word::NOTHING);
        }
        self.retain(table, |row| row[width - 1] != Word::NOTHING);
    }

    /// Adds a fact as the newest, whether or not it is there.
    pub fn push(&mut self, table: usize, args: &[Word]) {
        self.open_row(table, self.words(table).len())[..args.len()].copy_from_slice(args);
        if let Self::Large(large) = self {
            large.tables[table].index_last_row();
        }
    }

    /// Adds a fact unless it is there, and says whether it did.
    #[inline(always)]
    pub fn insert<const WIDTH: usize>(&mut self, table: usize, row: [Word; WIDTH]) -> bool {
        let quick = self.small_mut().and_then(|small| small.insert(table, row));
        quick.unwrap_or_else(|| self.insert_any(table, &row))
    }

    #[inline(never)]
    pub fn insert_any(&mut self, table: usize, args: &[Word]) -> bool {
        let is_new = !self.contains(table, args);
        if is_new {
            self.push(table, args);
        }
        is_new
    }

    /// Adds a whole row: a fact as the newest, or a counter in its place.
    pub fn put(&mut self, table: usize, row: &[Word]) {
        match row.split_last().filter(|_| self.label(table).is_counter()) {
            Some((&value, args)) => self.set_counter(table, args, value),
            None => self.push(table, row),
        }
    }

    /// The same for a holder that finds its tables by name.
    pub fn put_named(&mut self, label: Label, row: &[Word]) {
        let table = self.find_or_add(label);
        self.put(table, row);
    }

    /// Removes all the facts that fit a pattern, and says whether there were any.
    #[inline(always)]
    pub fn remove_all<const WIDTH: usize>(&mut self, table: usize, pattern: [Word; WIDTH]) -> bool {
        match self {
            Self::Small(small) => small.remove::<WIDTH>(table, |row| fits(&pattern, row)),
            Self::Large(_) => self.remove(table, Take::All, &pattern),
        }
    }

    /// Removes facts that fit a pattern, and says whether there were any.
    #[inline(never)]
    pub fn remove(&mut self, table: usize, take: Take, pattern: &[Word]) -> bool {
        let mut spared = match take {
            Take::Newest => {
                self.rows(table).filter(|row| fits(pattern, row)).count().saturating_sub(1)
            }
            Take::All | Take::Oldest => 0,
        };
        let mut is_done = false;
        self.retain(table, |row| {
            if is_done || !fits(pattern, row) {
                return true;
            }
            let is_spared = spared > 0;
            spared -= usize::from(is_spared);
            is_done = !is_spared && take != Take::All;
            is_spared
        })
    }

    /// Removes everything that has `entity` among its arguments.
    pub fn purge(&mut self, entity: Word) {
        for table in 0..self.count() {
            if self.words(table).contains(&entity) {
                self.retain(table, |row| !row.contains(&entity));
            }
        }
    }

    /// Leaves every table empty.
    #[cfg(feature = "explore")]
    pub fn clear_rows(&mut self) {
        match self {
            Self::Small(small) => (0..small.tables()).for_each(|table| _ = small.resize(table, 0)),
            Self::Large(large) => large.reset(&[]),
        }
    }

    /// Gives a table these rows in place of its own. Those of a counter must be in their order.
    #[inline]
    pub fn replace(&mut self, table: usize, words: &[Word]) {
        if self.small_mut().is_some_and(|small| small.resize(table, words.len())) {
            return self.words_mut(table).copy_from_slice(words);
        }
        self.retain(table, |_| false);
        words.chunks(self.label(table).width()).for_each(|row| self.put(table, row));
    }

    /// Says whether any row was removed.
    fn retain(&mut self, table: usize, mut keep: impl FnMut(&[Word]) -> bool) -> bool {
        let width = self.label(table).width();
        let (words, mut index) = match self {
            Self::Small(small) => (small.words_mut(table), None),
            Self::Large(large) => {
                let table = &mut large.tables[table];
                (&mut table.words[..], table.index.as_deref_mut())
            }
        };
        let (len, mut kept) = (words.len(), 0);
        for start in (0..len).step_by(width) {
            if keep(&words[start..start + width]) {
                if kept != start {
                    words.copy_within(start..start + width, kept);
                }
                kept += width;
            } else if let Some(index) = &mut index {
                index.forget(&words[start..start + width]);
            }
        }
        self.resize(table, kept);
        kept < len
    }

    /// Makes a row of zeros at `offset` words into the table.
    fn open_row(&mut self, table: usize, offset: usize) -> &mut [Word] {
        let (len, width) = (self.words(table).len(), self.label(table).width());
        self.resize(table, len + width);
        let words = self.words_mut(table);
        if offset < len {
            words.copy_within(offset..len, offset + width);
        }
        words[offset] = Word::ZERO;
        &mut words[offset..offset + width]
    }

    #[cold]
    fn add_table(&mut self, label: Label) -> usize {
        let table = self.count();
        if !self.small_mut().is_some_and(|small| table < MOST_SEARCHED && small.add_table(label)) {
            self.enlarge().add_table(label);
        }
        table
    }

    fn resize(&mut self, table: usize, len: usize) {
        if !self.small_mut().is_some_and(|small| small.resize(table, len)) {
            self.enlarge().resize(table, len);
        }
    }

    fn words_mut(&mut self, table: usize) -> &mut [Word] {
        match self {
            Self::Small(small) => small.words_mut(table),
            Self::Large(large) => &mut large.tables[table].words,
        }
    }

    #[inline(always)]
    fn small_mut(&mut self) -> Option<&mut Small> {
        if let Self::Small(small) = self { Some(small) } else { None }
    }

    fn enlarge(&mut self) -> &mut Large {
        if let Self::Small(_) = self {
            let mut large = Large::default();
            for (table, label) in self.labels().enumerate() {
                large.add_table(label);
                large.resize(table, self.words(table).len());
                large.tables[table].words.copy_from_slice(self.words(table));
            }
            *self = Self::Large(Box::new(large));
        }
        match self {
            Self::Large(large) => large,
            Self::Small(_) => unreachable!("it has just been made large"),
        }
    }
}

/// Whether a fact matches a pattern in which [`Word::NOTHING`] stands for anything.
#[inline(always)]
pub(crate) fn fits(pattern: &[Word], fact: &[Word]) -> bool {
    pattern.iter().zip(fact).all(|(wanted, arg)| wanted == arg || *wanted == Word::NOTHING)
}

/// The offset of a counter's row among the words of its table, or of where that row would go.
#[inline]
fn find_counter(words: &[Word], args: &[Word]) -> Result<usize, usize> {
    let width = args.len() + 1;
    // An actor's own counter, and one without arguments, have a single row.
    let (mut low, mut high) = (0, if words.len() == width { 1 } else { words.len() / width });
    while low < high {
        let middle = low.midpoint(high);
        match words[middle * width..][..args.len()].cmp(args) {
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Equal => return Ok(middle * width),
            std::cmp::Ordering::Greater => high = middle,
        }
    }
    Err(low * width)
}
