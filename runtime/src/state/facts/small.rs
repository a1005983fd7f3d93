//! A few facts, all in one block of words.
//!
//! The block begins with a header for each table. The tables follow in the same order, each with
//! whatever spare room it has grown. What is left at the end is for the next table that needs more.

use super::label::Label;
use crate::basics::prefetch::prefetch;
use crate::basics::value::Word;

/// So that each number in a header fits in a byte.
pub(super) const MOST_WORDS: usize = u8::MAX as usize;

#[derive(Clone, Default)]
pub(crate) struct Small(Box<[Word]>);

/// A small holder's block, to be held in registers while a condition runs.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a>(&'a [Word]);

/// The label, then a byte each for where the table starts, its length and its room, all in words.
#[derive(Clone, Copy)]
struct Header(u64);

impl Header {
    const START: u32 = Label::BITS;
    const LEN: u32 = Self::START + 8;
    const ROOM: u32 = Self::LEN + 8;

    fn empty(label: Label, start: usize) -> Word {
        Word(label.0 | (start as u64) << Self::START)
    }

    #[inline(always)]
    fn get(self, field: u32) -> usize {
        usize::from((self.0 >> field) as u8)
    }
}

impl<'a> Block<'a> {
    pub const NONE: Self = Self(&[]);

    /// The words of a table's rows. `None` if it is not in this block.
    #[inline(always)]
    pub fn words(self, table: usize) -> Option<&'a [Word]> {
        let header = Header(self.0.get(table)?.0);
        let start = header.get(Header::START);
        self.0.get(start..start + header.get(Header::LEN))
    }

    /// The words of the table with this label's name, or none.
    #[inline(always)]
    pub fn words_named(self, label: Label) -> &'a [Word] {
        self.find(label).and_then(|table| self.words(table)).unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn find(self, label: Label) -> Option<usize> {
        let headers = self.0.get(..Header(self.0.first()?.0).get(Header::START))?;
        headers.iter().position(|header| Label(header.0).key() == label.key())
    }
}

impl Small {
    #[inline(always)]
    pub fn block(&self) -> Block<'_> {
        Block(&self.0)
    }

    #[inline]
    pub fn prefetch(&self, most_words: usize) {
        prefetch(&self.0[..self.0.len().min(most_words)]);
    }

    #[inline]
    pub fn tables(&self) -> usize {
        self.0.first().map_or(0, |first| Header(first.0).get(Header::START))
    }

    #[inline]
    pub fn label(&self, table: usize) -> Label {
        Label(self.0[table].0 & ((1 << Label::BITS) - 1))
    }

    /// Leaves it with these empty tables, and says whether they fit. It keeps its memory.
    pub fn reset(&mut self, labels: &[Label]) -> bool {
        let fits = labels.len() <= MOST_WORDS / 2;
        if fits {
            self.reserve(labels.len());
            self.0.fill(Word::ZERO);
            for (header, &label) in self.0.iter_mut().zip(labels) {
                *header = Header::empty(label, labels.len());
            }
        }
        fits
    }

    /// Leaves so many words at the end, as far as a block can have them.
    pub fn reserve_spare(&mut self, words: usize) {
        self.reserve(MOST_WORDS.min(self.used() + words));
    }

    /// Says whether there was room.
    pub fn add_table(&mut self, label: Label) -> bool {
        let (tables, used) = (self.tables(), self.used());
        let fits = used < MOST_WORDS;
        if fits {
            self.reserve(used + 1);
            self.0.copy_within(tables..used, tables + 1);
            self.0[tables] = Header::empty(label, used);
            self.shift(0..tables + 1, 1);
        }
        fits
    }

    #[inline]
    pub fn words_mut(&mut self, table: usize) -> &mut [Word] {
        let header = self.header(table);
        &mut self.0[header.get(Header::START)..][..header.get(Header::LEN)]
    }

    /// Says whether there was room. New words hold anything.
    pub fn resize(&mut self, table: usize, len: usize) -> bool {
        let fits = len <= self.header(table).get(Header::ROOM) || self.widen(table, len);
        if fits {
            self.set_len(table, len);
        }
        fits
    }

    /// Adds a fact unless it is there, and says whether it did. `None` if the table is out of room.
    #[inline(always)]
    pub fn insert<const WIDTH: usize>(&mut self, table: usize, row: [Word; WIDTH]) -> Option<bool> {
        let header = self.header(table);
        let room =
            self.0.get_mut(header.get(Header::START)..)?.get_mut(..header.get(Header::ROOM))?;
        let (rows, spare) = room.split_at_mut_checked(header.get(Header::LEN))?;
        if rows.as_chunks().0.contains(&row) {
            return Some(false);
        }
        *spare.first_chunk_mut()? = row;
        self.0[table].0 += (WIDTH as u64) << Header::LEN;
        Some(true)
    }

    /// Removes the facts that match, and says whether there were any.
    #[inline(always)]
    pub fn remove<const WIDTH: usize>(
        &mut self,
        table: usize,
        matches: impl Fn(&[Word; WIDTH]) -> bool,
    ) -> bool {
        let (rows, mut kept) = (self.words_mut(table).as_chunks_mut::<WIDTH>().0, 0);
        for at in 0..rows.len() {
            if !matches(&rows[at]) {
                rows[kept] = rows[at];
                kept += 1;
            }
        }
        let removed = rows.len() - kept;
        self.0[table].0 -= ((removed * WIDTH) as u64) << Header::LEN;
        removed > 0
    }

    #[cold]
    fn widen(&mut self, table: usize, len: usize) -> bool {
        let (header, used, width) = (self.header(table), self.used(), self.label(table).width());
        let more = len + len / width / 8 * width - header.get(Header::ROOM);
        let fits = used + more <= MOST_WORDS;
        if fits {
            let end = header.get(Header::START) + header.get(Header::ROOM);
            self.reserve(used + more);
            self.0.copy_within(end..used, end + more);
            self.0[table].0 += (more as u64) << Header::ROOM;
            self.shift(table + 1..self.tables(), more);
        }
        fits
    }

    fn set_len(&mut self, table: usize, len: usize) {
        let header = &mut self.0[table].0;
        *header = *header & !(0xff << Header::LEN) | (len as u64) << Header::LEN;
    }

    fn shift(&mut self, tables: std::ops::Range<usize>, by: usize) {
        self.0[tables].iter_mut().for_each(|header| header.0 += (by as u64) << Header::START);
    }

    /// How many words the headers and the tables' room take.
    fn used(&self) -> usize {
        let last = self.tables().checked_sub(1).map(|last| self.header(last));
        last.map_or(0, |last| last.get(Header::START) + last.get(Header::ROOM))
    }

    fn reserve(&mut self, words: usize) {
        if self.0.len() < words {
            let more = std::iter::repeat_n(Word::ZERO, words - self.0.len());
            self.0 = self.0.iter().copied().chain(more).collect();
        }
    }

    #[inline(always)]
    fn header(&self, table: usize) -> Header {
        Header(self.0[table].0)
    }
}
