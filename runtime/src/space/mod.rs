//! The tuple space: facts and counters, all of one holder's in a single block of words.
//!
//! The block begins with one header for each relation. The rows of each relation follow in the same
//! order, with whatever spare room the relation has grown. Facts stay in the order they were added.
//! Counters, whose order no rule can see, stay sorted by their arguments.

mod named;
#[cfg(feature = "explore")]
mod refill;
mod small;

use rustc_hash::FxHashMap;

pub(crate) use named::NamedSpace;

use crate::arena::reserve_frugally;
use crate::bytecode::Relation;
use crate::draw::mix;
use crate::limits;
use crate::value::Word;

/// From this many rows on, asking for one exact fact goes through a hash table.
const INDEXED_FROM: u32 = 256;

#[derive(Clone, Default)]
pub(crate) struct Space {
    words: Vec<Word>,
    relations: u32,
    rows: u32,
    index: Option<Box<Index>>,
}

/// How many times each fact is there, by relation and fingerprint. Only events are ever there twice.
type Index = FxHashMap<(usize, u128), u32>;

/// What the rows of a relation look like.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    arity: u8,
    counter: bool,
}

/// Which of the facts that match are removed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Take {
    All,
    Oldest,
    Newest,
}

/// The rows of one relation. A counter's row ends with its value, and a fact without arguments has
/// one word of padding.
#[derive(Clone)]
pub(crate) struct Rows<'a> {
    words: &'a [Word],
    width: usize,
}

#[derive(Clone, Copy)]
struct Header {
    start: usize,
    len: usize,
    width: usize,
    shape: Shape,
}

impl Space {
    /// Empties the space and gives it these relations. It keeps its memory.
    pub fn reset(&mut self, relations: &[Relation]) {
        self.words.clear();
        self.words.reserve_exact(relations.len());
        let header = |relation| Header::empty(relations.len(), Shape::of(relation)).pack();
        self.words.extend(relations.iter().map(header));
        (self.relations, self.rows, self.index) = (relations.len() as u32, 0, None);
    }

    /// How many facts and changed counters it holds.
    pub fn len(&self) -> usize {
        self.rows as usize
    }

    #[inline]
    pub fn has_relation(&self, relation: usize) -> bool {
        relation < self.relations as usize
    }

    #[inline]
    pub fn has_room_for(&self, more: usize) -> bool {
        self.len() + more <= limits::FACTS
    }

    #[inline]
    pub fn rows(&self, relation: usize) -> Rows<'_> {
        let Header { start, len, width, .. } = self.header(relation);
        Rows { words: &self.words[start..start + len], width }
    }

    /// None, if the space has no relations at all, as while no scene is playing.
    #[inline(always)]
    pub fn rows_if_any(&self, relation: usize) -> Rows<'_> {
        if relation < self.words.len() { self.rows(relation) } else { Rows::NONE }
    }

    /// Whether [`Space::contains`] is quick however many facts there are.
    #[inline]
    pub fn is_indexed(&self) -> bool {
        self.index.is_some()
    }

    #[inline]
    pub fn contains(&self, relation: usize, args: &[Word]) -> bool {
        match &self.index {
            Some(index) => index.contains_key(&(relation, fingerprint(args.iter().copied()))),
            None => self.rows(relation).any(|row| row.iter().zip(args).all(|(a, b)| a == b)),
        }
    }

    /// Adds a fact as the newest, whether or not it is there.
    pub fn push(&mut self, relation: usize, args: &[Word]) {
        let end = self.header(relation).len;
        self.open_row(relation, end)[..args.len()].copy_from_slice(args);
        match &mut self.index {
            Some(index) => note(index, relation, args),
            None if self.rows >= INDEXED_FROM => self.build_index(),
            None => {}
        }
    }

    /// Adds a row as the newest, or for a counter in its place.
    pub fn put(&mut self, at: usize, relation: &Relation, row: &[Word]) {
        match row.split_at(relation.arity.into()) {
            (args, &[value]) if relation.is_counter() => self.set_counter(at, args, value),
            (args, _) => self.push(at, args),
        }
    }

    /// Removes facts or counters whose arguments match. Says whether there were any.
    pub fn remove(
        &mut self,
        relation: usize,
        take: Take,
        matches: impl Fn(&[Word]) -> bool,
    ) -> bool {
        let mut header = self.header(relation);
        let Header { start, len, width, shape } = header;
        let arity = usize::from(shape.arity);
        let mut spared = match take {
            Take::Newest => self.rows(relation).filter(|row| matches(&row[..arity])).count(),
            Take::All | Take::Oldest => 0,
        }
        .saturating_sub(1);
        let rows = &mut self.words[start..start + len];
        let (mut read, mut kept) = (0, 0);
        while read < len {
            let args = &rows[read..read + arity];
            let hit = (take == Take::All || read == kept) && matches(args);
            if hit && spared == 0 {
                self.rows -= 1;
                if let Some(index) = self.index.as_mut().filter(|_| !shape.counter) {
                    forget(index, relation, args);
                }
            } else {
                spared -= usize::from(hit);
                if read != kept {
                    rows.copy_within(read..read + width, kept);
                }
                kept += width;
            }
            read += width;
        }
        header.len = kept;
        self.words[relation] = header.pack();
        kept < len
    }

    /// Removes everything that has `entity` among its arguments.
    pub fn purge(&mut self, entity: Word) {
        for relation in 0..self.relations as usize {
            self.remove(relation, Take::All, |args| args.contains(&entity));
        }
    }

    /// Whether anything has `entity` among its arguments.
    pub fn names(&self, entity: Word) -> bool {
        (0..self.relations as usize).any(|relation| self.rows(relation).words.contains(&entity))
    }

    /// `None` while the counter is unchanged.
    pub fn counter(&self, relation: usize, args: &[Word]) -> Option<Word> {
        let row = self.find_counter(relation, args).ok()?;
        Some(self.words[self.header(relation).start + row + args.len()])
    }

    pub fn set_counter(&mut self, relation: usize, args: &[Word], value: Word) {
        let row = self.find_counter(relation, args).unwrap_or_else(|row| {
            self.open_row(relation, row)[..args.len()].copy_from_slice(args);
            row
        });
        let start = self.header(relation).start;
        self.words[start + row + args.len()] = value;
    }

    /// Multiplies all of a counter's values by a share, and forgets those that are then below `least`.
    pub fn scale_counters(&mut self, relation: usize, share: f64, least: f64) {
        let header @ Header { start, len, width, .. } = self.header(relation);
        let mut end = start;
        for row in (start..start + len).step_by(width) {
            match self.words[row + width - 1]
                .as_number()
                .map(|value| value * share)
                .filter(|&value| value >= least)
                .and_then(Word::number)
            {
                Some(value) => {
                    self.words.copy_within(row..row + width, end);
                    end += width;
                    self.words[end - 1] = value;
                }
                None => self.rows -= 1,
            }
        }
        self.words[relation] = Header { len: end - start, ..header }.pack();
    }

    /// The offset of the counter's row within its relation, or of where that row would go.
    fn find_counter(&self, relation: usize, args: &[Word]) -> Result<usize, usize> {
        let Rows { words, width } = self.rows(relation);
        let (mut low, mut high) = (0, words.len() / width);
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

    fn add_relation(&mut self, shape: Shape) -> usize {
        let relation = self.relations as usize;
        reserve_frugally(&mut self.words, 1);
        self.words.insert(relation, Header::empty(self.words.len(), shape).pack());
        self.relations += 1;
        self.shift_starts(0, 1);
        relation
    }

    /// Makes a row of zeros at `offset` words into the relation.
    #[inline(always)]
    fn open_row(&mut self, relation: usize, offset: usize) -> &mut [Word] {
        let mut header = self.header(relation);
        if header.start + header.len + header.width > self.end_of_room(relation) {
            self.widen(relation);
            header = self.header(relation);
        }
        let (at, end) = (header.start + offset, header.start + header.len);
        if at < end {
            self.words.copy_within(at..end, at + header.width);
        }
        self.words[relation].0 += (header.width as u64) << Header::LEN_SHIFT;
        self.rows += 1;
        self.words[at] = Word::ZERO;
        &mut self.words[at..at + header.width]
    }

    #[inline]
    fn end_of_room(&self, relation: usize) -> usize {
        let last = relation + 1 == self.relations as usize;
        if last { self.words.len() } else { self.header(relation + 1).start }
    }

    #[cold]
    fn widen(&mut self, relation: usize) {
        if self.words.len() > 4 * (limits::ARGUMENTS + 1) * limits::FACTS {
            self.squeeze();
        }
        let Header { start, len, width, .. } = self.header(relation);
        let more = width * (1 + len / width / 4);
        reserve_frugally(&mut self.words, more);
        self.words.splice(start + len..start + len, std::iter::repeat_n(Word::ZERO, more));
        self.shift_starts(relation + 1, more);
    }

    /// Gives up all spare room, so that relations that were once large cannot pile up without end.
    fn squeeze(&mut self) {
        let mut end = self.relations as usize;
        for relation in 0..self.relations as usize {
            let header = self.header(relation);
            self.words.copy_within(header.start..header.start + header.len, end);
            self.words[relation] = Header { start: end, ..header }.pack();
            end += header.len;
        }
        self.words.truncate(end);
    }

    fn shift_starts(&mut self, from_relation: usize, by: usize) {
        for header in &mut self.words[from_relation..self.relations as usize] {
            header.0 += by as u64;
        }
    }

    #[cold]
    fn build_index(&mut self) {
        let mut index = Index::default();
        for relation in 0..self.relations as usize {
            let shape = self.header(relation).shape;
            for row in self.rows(relation).filter(|_| !shape.counter) {
                note(&mut index, relation, &row[..usize::from(shape.arity)]);
            }
        }
        self.index = Some(Box::new(index));
    }

    #[inline]
    fn header(&self, relation: usize) -> Header {
        Header::unpack(self.words[relation])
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

/// Whether a fact matches a pattern in which [`Word::NOTHING`] stands for anything.
#[inline(always)]
pub(crate) fn fits(pattern: &[Word], fact: &[Word]) -> bool {
    pattern.iter().zip(fact).all(|(wanted, arg)| wanted == arg || *wanted == Word::NOTHING)
}

fn note(index: &mut Index, relation: usize, args: &[Word]) {
    *index.entry((relation, fingerprint(args.iter().copied()))).or_default() += 1;
}

fn forget(index: &mut Index, relation: usize, args: &[Word]) {
    let key = (relation, fingerprint(args.iter().copied()));
    if let Some(times @ 2..) = index.remove(&key) {
        index.insert(key, times - 1);
    }
}

impl Shape {
    const SINGLE: Self = Self { arity: 1, counter: false };

    fn of(relation: &Relation) -> Self {
        Self { arity: relation.arity, counter: relation.is_counter() }
    }
}

impl Header {
    const LEN_SHIFT: u32 = 28;

    fn empty(start: usize, shape: Shape) -> Self {
        let width = usize::from(shape.arity + u8::from(shape.counter)).max(1);
        Self { start, len: 0, width, shape }
    }

    /// From the low end: 28 bits of start, 24 of length, 6 of width, 5 of arity and the counter flag.
    #[inline]
    fn pack(self) -> Word {
        let shape = u64::from(self.shape.arity) | u64::from(self.shape.counter) << 5;
        Word(
            self.start as u64
                | (self.len as u64) << Self::LEN_SHIFT
                | (self.width as u64) << 52
                | shape << 58,
        )
    }

    #[inline]
    fn unpack(Word(bits): Word) -> Self {
        let field = |from: u32, size: u32| (bits >> from) as usize & ((1 << size) - 1);
        let shape = Shape { arity: field(58, 5) as u8, counter: field(63, 1) == 1 };
        Self { start: field(0, 28), len: field(Self::LEN_SHIFT, 24), width: field(52, 6), shape }
    }
}

impl Rows<'_> {
    pub const NONE: Self = Self { words: &[], width: 1 };

    pub fn words(&self) -> &[Word] {
        self.words
    }

    /// An upper bound on how many rows there are.
    pub fn size(&self) -> usize {
        self.words.len()
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = &'a [Word];

    #[inline]
    fn next(&mut self) -> Option<&'a [Word]> {
        let (row, rest) = self.words.split_at_checked(self.width)?;
        self.words = rest;
        Some(row)
    }
}

#[cfg(test)]
mod tests;
