//! Interns the names of a build, and sees to it that no two share an id.

use loiter_runtime::Name;
use rustc_hash::FxHashMap;
use string_interner::{DefaultStringInterner, DefaultSymbol, Symbol};

use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic};
use crate::spelling::{composed, folded, is_one_name};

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
    /// Its other spellings, each where it was first used.
    others: Vec<(String, Spot)>,
}

/// The error for two spellings that are not [one name](is_one_name).
pub(crate) fn two_names(typed: &str, other: &str, spot: Spot) -> Diagnostic {
    let message =
        format!("`{typed}` and `{other}` are spelt differently, but would be taken for one name");
    Diagnostic::new(Code::NameCollision, spot, message)
        .hint("Names are compared in capitals, where these are alike. If they are one name, spell them the same. If they are two, change another letter in one.")
}

/// The same for two params, each with or without its `$`.
pub(crate) fn merged_names(typed: &Spot, first: &Spot) -> Option<Diagnostic> {
    let [name, other] = [typed, first].map(|spot| spot.text().trim_start_matches('$'));
    (!is_one_name(name, other))
        .then(|| two_names(name, other, typed.clone()).also(first.clone(), "the other"))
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
            self.entries.push(Entry { spelling, id, first_use: spot.clone(), others: Vec::new() });
        } else {
            self.compare_spellings(word, spelling, spot);
        }
        word
    }

    fn compare_spellings(&mut self, word: Word, typed: &str, spot: &Spot) {
        const MOST_SPELLINGS: usize = 16;
        let Entry { spelling, first_use, others, .. } = &mut self.entries[word.to_usize()];
        let known = || {
            [(&*spelling, &*first_use)]
                .into_iter()
                .chain(others.iter().map(|(name, spot)| (name, spot)))
        };
        let clash = known().find(|(other, _)| *other != typed && !is_one_name(typed, other));
        if let Some((other, place)) = clash {
            self.collisions
                .push(two_names(typed, other, spot.clone()).also(place.clone(), "the other"));
        } else if others.len() < MOST_SPELLINGS && known().all(|(other, _)| other != typed) {
            others.push((typed.to_owned(), spot.clone()));
        }
    }

    pub fn find(&self, spelling: &str) -> Option<Word> {
        self.folded.get(folded(spelling))
    }

    /// As it was first written.
    pub fn spelling(&self, word: Word) -> &str {
        &self.entries[word.to_usize()].spelling
    }

    pub fn spelling_of_id(&self, id: Name) -> Option<&str> {
        self.by_id.get(&id).map(|&word| self.spelling(word))
    }

    pub fn id(&self, word: Word) -> Name {
        self.entries[word.to_usize()].id
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.spelling.as_str())
    }
}
