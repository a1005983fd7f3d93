//! Interns the names of a build, and sees to it that no two share an id.

use loiter_runtime::Name;
use loiter_runtime::bytecode::fold_case;
use rustc_hash::FxHashMap;
use string_interner::{DefaultStringInterner, DefaultSymbol, Symbol};
use unicode_normalization::UnicodeNormalization;

use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic};

/// An interned name.
pub(crate) type Word = DefaultSymbol;

#[derive(Default)]
pub(crate) struct Names {
    folded: DefaultStringInterner,
    /// By word.
    entries: Vec<Entry>,
    by_id: FxHashMap<Name, Word>,
    pub collisions: Vec<Diagnostic>,
}

struct Entry {
    spelling: String,
    id: Name,
    first_use: Spot,
}

/// What is left of a name when letter case and the ways of storing an accent no longer count.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { fold_case(&composed(name)).collect() }
}

/// The id of a name, however its accents are stored.
pub fn id_of(name: &str) -> Name {
    Name::new(&composed(name))
}

fn composed(name: &str) -> String {
    name.nfc().collect()
}

impl Names {
    pub fn intern(&mut self, spelling: &str, spot: &Spot) -> Word {
        let word = self.folded.get_or_intern(folded(spelling));
        if word.to_usize() == self.entries.len() {
            let spelling = composed(spelling);
            let id = Name::new(&spelling);
            if let Some(other) = self.by_id.insert(id, word) {
                let Entry { spelling: other, first_use, .. } = &self.entries[other.to_usize()];
                let message =
                    format!("the names `{spelling}` and `{other}` happen to get the same id");
                self.collisions.push(
                    Diagnostic::new(Code::NameCollision, spot.clone(), message)
                        .also(first_use.clone(), "the other name")
                        .hint("The game could not tell them apart. Change a letter in either one."),
                );
            }
            self.entries.push(Entry { spelling, id, first_use: spot.clone() });
        }
        word
    }

    pub fn find(&self, spelling: &str) -> Option<Word> {
        self.folded.get(folded(spelling))
    }

    /// As it was first written.
    pub fn spelling(&self, word: Word) -> &str {
        &self.entries[word.to_usize()].spelling
    }

    pub fn id(&self, word: Word) -> Name {
        self.entries[word.to_usize()].id
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.spelling.as_str())
    }
}
