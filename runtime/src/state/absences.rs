//! What a world keeps so that things can go away in parts, and be known again when they come back.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::v2::waiting::{Identity, Origin, Stored, Waiting};

/// Those of the things that have come from a part, or have a key. Any other's follows from its handle.
#[derive(Clone, Default)]
pub(crate) struct Identities {
    by_handle: FxHashMap<Word, Identity>,
    by_alias: FxHashMap<Alias, Word>,
}

/// Everything that waits, in the order in which it came.
#[derive(Clone, Default)]
pub(crate) struct WaitingRoom {
    entries: BTreeMap<u64, Waiting>,
    by_end: BTreeSet<(Alias, u64)>,
    /// The parts of both ends may bring the same fact.
    by_content: FxHashMap<Content, u64>,
}

/// One of the two ways to find a thing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Alias {
    Key(u64),
    Origin(Origin),
}

type Content = (Option<Identity>, Option<Name>, Vec<Stored>);

fn aliases(identity: Identity) -> impl Iterator<Item = Alias> {
    identity.key.map(Alias::Key).into_iter().chain([Alias::Origin(identity.origin)])
}

fn content(waiting: &Waiting) -> Content {
    (waiting.holder, waiting.relation().map(|it| it.name), waiting.row.clone())
}

impl Identities {
    pub fn of(&self, handle: Word) -> Option<Identity> {
        self.by_handle.get(&handle).copied()
    }

    pub fn find(&self, identity: Identity) -> Option<Word> {
        let mut found = aliases(identity).filter_map(|alias| self.by_alias.get(&alias).copied());
        found.find(|handle| handle.is_like(identity.origin.handle))
    }

    pub fn find_key(&self, key: u64) -> Option<Word> {
        self.by_alias.get(&Alias::Key(key)).copied()
    }

    pub fn set(&mut self, handle: Word, identity: Identity) {
        self.forget(handle);
        self.by_handle.insert(handle, identity);
        self.by_alias.extend(aliases(identity).map(|alias| (alias, handle)));
    }

    pub fn forget(&mut self, handle: Word) {
        for alias in self.by_handle.remove(&handle).into_iter().flat_map(aliases) {
            self.by_alias.remove(&alias);
        }
    }

    pub fn entries(&self) -> Vec<(Word, Identity)> {
        let mut entries: Vec<_> =
            self.by_handle.iter().map(|(&handle, &it)| (handle, it)).collect();
        entries.sort_unstable();
        entries
    }
}

impl WaitingRoom {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Waiting> {
        self.entries.values()
    }

    pub fn add(&mut self, waiting: Waiting) {
        let number = self.entries.last_key_value().map_or(0, |(last, _)| last + 1);
        if *self.by_content.entry(content(&waiting)).or_insert(number) == number {
            self.by_end.extend(waiting.ends().flat_map(aliases).map(|alias| (alias, number)));
            self.entries.insert(number, waiting);
        }
    }

    /// All that any of these things holds or is named in, each with its number.
    pub fn concerning(&self, things: impl Iterator<Item = Identity>) -> BTreeMap<u64, Waiting> {
        let listed =
            things.flat_map(aliases).flat_map(|it| self.by_end.range((it, 0)..=(it, u64::MAX)));
        listed.map(|(_, number)| (*number, self.entries[number].clone())).collect()
    }

    pub fn remove(&mut self, number: u64) {
        let Some(waiting) = self.entries.remove(&number) else { return };
        self.by_content.remove(&content(&waiting));
        waiting.ends().flat_map(aliases).for_each(|alias| _ = self.by_end.remove(&(alias, number)));
    }
}
