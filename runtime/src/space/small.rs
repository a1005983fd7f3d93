//! The short way to look at and change facts, for a space without an index and, where it changes
//! them, facts of so few arguments that the loops over those unroll.

use super::{Header, INDEXED_FROM, Space};
use crate::value::Word;

/// A space's block, to be held in registers while a condition runs.
#[derive(Clone, Copy)]
pub(crate) struct View<'a>(&'a [Word]);

impl Space {
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View(&self.words)
    }

    /// Whether it has no index, and would have none after one more fact.
    #[inline(always)]
    pub fn is_small(&self) -> bool {
        self.index.is_none() && self.rows + 1 < INDEXED_FROM
    }

    /// Adds a fact unless it is there, and says whether it did. Only for a small space.
    #[inline(always)]
    pub fn insert_small<const ARITY: usize>(
        &mut self,
        relation: usize,
        args: [Word; ARITY],
    ) -> bool {
        let Header { start, len, .. } = self.header(relation);
        let is_new = self.words[start..start + len].as_chunks().0.iter().all(|row| *row != args);
        if is_new {
            self.open_row(relation, len)[..ARITY].copy_from_slice(&args);
        }
        is_new
    }

    /// Removes the facts that fit a pattern, and says whether there were any. Only for a small space.
    #[inline(always)]
    pub fn remove_small<const ARITY: usize>(
        &mut self,
        relation: usize,
        pattern: [Word; ARITY],
    ) -> bool {
        let Header { start, len, .. } = self.header(relation);
        let (rows, mut kept) = (self.words[start..start + len].as_chunks_mut::<ARITY>().0, 0);
        for at in 0..rows.len() {
            if !super::fits(&pattern, &rows[at]) {
                rows[kept] = rows[at];
                kept += 1;
            }
        }
        let removed = rows.len() - kept;
        self.words[relation].0 -= ((removed * ARITY) as u64) << Header::LEN_SHIFT;
        self.rows -= removed as u32;
        removed > 0
    }

    /// Reads a word of each of its first cache lines.
    #[inline]
    pub fn preload(&self) -> u64 {
        let last = self.words.len().saturating_sub(1);
        [0, 8, 16, 24]
            .iter()
            .fold(0, |sum, &at| sum ^ self.words.get(last.min(at)).map_or(0, |word| word.0))
    }
}

impl<'a> View<'a> {
    /// The words of a relation's rows, if they are so few that looking at all costs next to nothing.
    #[inline(always)]
    pub fn few_words(self, relation: u8) -> Option<&'a [Word]> {
        let Header { start, len, .. } = Header::unpack(*self.0.get(usize::from(relation))?);
        self.0.get(start..start + len).filter(|_| len <= 32)
    }

    #[inline(always)]
    pub fn has_any(self, relation: u8) -> bool {
        self.0.get(usize::from(relation)).is_some_and(|&header| Header::unpack(header).len > 0)
    }
}
