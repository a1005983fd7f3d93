//! From the strings and numbers that a game passes to the runtime's own types, and back.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use loiter_runtime::{Emotion, Error, LoadError, Name, Program, Site, Symbols};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// The spelling of each name: the scripts' own, or else the one in which the game first passed it.
#[derive(Default)]
pub struct Words {
    /// Those of the program that plays.
    pub symbols: Rc<Symbols>,
    learnt: RefCell<FxHashMap<Name, String>>,
}

/// Joins builds, each given as its bytecode and its symbols.
pub fn load(builds: &[(&[u8], &[u8])]) -> Result<(Program, Rc<Symbols>), LoadError> {
    let program = Program::load_all(&builds.iter().map(|build| build.0).collect::<Vec<_>>())?;
    let mut symbols = Symbols::default();
    builds.iter().try_for_each(|build| symbols.add(build.1, &program))?;
    Ok((program, symbols.into()))
}

/// `None` for a number that is negative or no number.
pub fn seconds(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds).ok()
}

/// By its name in scripts. On failure, what to tell the programmer.
pub fn emotion(word: &str) -> Result<Emotion, String> {
    let found = Emotion::ALL.iter().find(|it| it.as_str() == word);
    found.copied().ok_or_else(|| format!("`{word}` is not an emotion"))
}

impl Words {
    /// With none learnt yet.
    pub fn of(symbols: Rc<Symbols>) -> Self {
        Self { symbols, learnt: RefCell::default() }
    }

    /// It takes whatever [`spelling`](Self::spelling) gives.
    pub fn name(&self, word: &str) -> Name {
        let digits = word.strip_prefix('#').filter(|digits| digits.len() == 8);
        if let Some(bits) = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
            return Name::from_bits(bits);
        }
        let name = Name::new(&word.nfc().collect::<String>());
        if self.symbols.name(name).is_none() {
            self.learnt.borrow_mut().entry(name).or_insert_with(|| word.to_owned());
        }
        name
    }

    /// A word that only a save knows is shown as its number, such as `#5e1f09c2`.
    pub fn spelling(&self, name: Name) -> String {
        let known = self.symbols.name(name).map(str::to_owned);
        known
            .or_else(|| self.learnt.borrow().get(&name).cloned())
            .unwrap_or_else(|| name.to_string())
    }

    /// Such as `cafe.xlsx C9`.
    pub fn place(&self, site: Site) -> String {
        self.symbols.cell(site).map_or_else(|| self.spelling(site.script), |cell| cell.to_string())
    }

    /// With its name spelt out.
    pub fn message(&self, error: Error) -> String {
        let (Error::UnknownScript(name)
        | Error::NotAScene(name)
        | Error::NotARoutine(name)
        | Error::Undeclared(name)
        | Error::WrongHolder(name)
        | Error::NotACounter(name)
        | Error::NotAFact(name)
        | Error::NotAnEvent(name)
        | Error::WrongArgumentCount { name, .. }) = error
        else {
            return error.to_string();
        };
        error.to_string().replace(&name.to_string(), &format!("`{}`", self.spelling(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_comes_back_as_it_was_first_passed_or_else_as_a_number_that_names_it() {
        let words = Words::default();
        let name = words.name("Cafe\u{301}");
        assert_eq!((name, words.name("CAFÉ")), (Name::new("café"), name));
        assert_eq!(words.spelling(name), "Cafe\u{301}");
        assert_eq!(words.name(&words.spelling(Name::new("stew"))), Name::new("stew"));
        assert_eq!(words.message(Error::Undeclared(name)), "no script declares `Cafe\u{301}`");
    }
}
