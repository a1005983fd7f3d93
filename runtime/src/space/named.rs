//! The space of a location, an actor or the world. It outlasts scripts, so it knows its relations
//! by name, and has only those that were ever used.

use super::{Rows, Shape, Space};
use crate::bytecode::{Kind, Relation, Scope};
use crate::name::Name;
use crate::value::Word;

/// The first relation is the directory: its row `n` has the key of relation `n + 1`.
#[derive(Clone, Default)]
pub(crate) struct NamedSpace(pub Space);

const DIRECTORY: usize = 0;
/// Sets a kind of prop apart from a fact of the same name.
const PROP_KEY: u64 = 1 << 32;

impl NamedSpace {
    #[inline]
    pub fn find(&self, relation: &Relation) -> Option<usize> {
        let key = key(relation);
        Some(1 + self.directory().words.iter().position(|&listed| listed == key)?)
    }

    pub fn find_or_add(&mut self, relation: &Relation) -> usize {
        self.find(relation).unwrap_or_else(|| {
            if self.0.relations == 0 {
                self.0.add_relation(Shape::SINGLE);
            }
            self.0.push(DIRECTORY, &[key(relation)]);
            // The directory does not count against the limit on facts.
            self.0.rows -= 1;
            self.0.add_relation(Shape::of(relation))
        })
    }

    /// `None` if it has other facts of that name, which no valid program can bring about.
    pub fn find_or_add_alike(&mut self, relation: &Relation) -> Option<usize> {
        Some(self.find_or_add(relation))
            .filter(|&at| self.0.header(at).shape == Shape::of(relation))
    }

    /// Every relation, with as much as the space knows of it.
    pub fn relations(&self, scope: Scope) -> impl Iterator<Item = (Relation, Rows<'_>)> {
        self.directory().map(|row| row[0].0).zip(1..).map(move |(key, at)| {
            let Shape { arity, counter } = self.0.header(at).shape;
            let kind = if counter { Kind::Counter { unchanged: 0.0 } } else { Kind::Fact };
            let scope = if key & PROP_KEY == 0 { scope } else { Scope::Prop };
            (
                Relation { name: Name::from_bits(key as u32), arity, scope, kind, declared: true },
                self.0.rows(at),
            )
        })
    }

    /// Adds a row as the newest, or for a counter in its place.
    pub fn put(&mut self, relation: &Relation, row: &[Word]) {
        let at = self.find_or_add(relation);
        self.0.put(at, relation, row);
    }

    /// Every relation but the props, by name.
    pub fn facts(&self) -> impl Iterator<Item = (Name, Rows<'_>)> {
        self.listed(false)
    }

    /// Every prop.
    pub fn props_by_kind(&self) -> impl Iterator<Item = (Name, Word)> {
        self.listed(true).flat_map(|(kind, rows)| rows.map(move |row| (kind, row[0])))
    }

    fn listed(&self, props: bool) -> impl Iterator<Item = (Name, Rows<'_>)> {
        let keys = self.directory().map(|row| row[0].0).zip(1..);
        keys.filter(move |(key, _)| (key & PROP_KEY != 0) == props)
            .map(|(key, relation)| (Name::from_bits(key as u32), self.0.rows(relation)))
    }

    #[inline]
    fn directory(&self) -> Rows<'_> {
        if self.0.relations == 0 { Rows::NONE } else { self.0.rows(DIRECTORY) }
    }
}

#[inline]
fn key(relation: &Relation) -> Word {
    let flag = if relation.scope == Scope::Prop { PROP_KEY } else { 0 };
    Word(u64::from(relation.name.to_bits()) | flag)
}
