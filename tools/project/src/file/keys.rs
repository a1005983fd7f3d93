//! Takes the values out of one table of a stage file, and notes each that is of the wrong kind.

use std::ops::{Range, RangeInclusive};

use loiter_compiler::tooling::{closest, folded, listed};
use serde::Deserialize;
use toml::de::{DeTable, DeValue, ValueDeserializer};
use toml::{Spanned, Value};

use super::{Action, Clock, Loose, Mistake, Text, Wanted};

/// Keys that belong above the first heading, and are easily put below one.
const SETTINGS: [&str; 10] = [
    "scripts",
    "seed",
    "step",
    "seconds",
    "fail_rate",
    "facts",
    "allow",
    "clock",
    "people",
    "places",
];

type Placed<'a> = &'a Spanned<DeValue<'a>>;

pub(super) struct Keys<'a, 'm> {
    table: &'a DeTable<'a>,
    span: Range<usize>,
    /// What the table describes, such as `an actor`.
    owner: &'static str,
    /// The keys that were asked for. Any other is a mistake.
    known: Vec<&'static str>,
    /// The required keys that are not there, each with an example of its value.
    missing: Vec<(&'static str, &'static str)>,
    mistakes: &'m mut Vec<Mistake>,
}

impl<'a> Keys<'a, '_> {
    pub fn read<T>(
        table: &'a DeTable<'a>,
        span: Range<usize>,
        owner: &'static str,
        mistakes: &mut Vec<Mistake>,
        read: impl FnOnce(&mut Keys<'a, '_>) -> T,
    ) -> T {
        let mut keys = Keys { table, span, owner, known: vec![], missing: vec![], mistakes };
        let content = read(&mut keys);
        keys.note_strays();
        content
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn require(&mut self, key: &'static str, example: &'static str) {
        if !self.table.contains_key(key) {
            self.missing.push((key, example));
        }
    }

    pub fn required_text(&mut self, key: &'static str, example: &'static str) -> Text {
        self.require(key, example);
        self.text(key, example).unwrap_or(Spanned::new(0..0, String::new()))
    }

    pub fn required_whole(&mut self, key: &'static str, range: RangeInclusive<u64>) -> u64 {
        self.require(key, "1");
        self.whole(key, range).map_or(0, Spanned::into_inner)
    }

    pub fn text(&mut self, key: &'static str, example: &str) -> Option<Text> {
        let value = self.take(key)?;
        self.or_note(text_of(value), key, value, &Wanted::Text(example))
    }

    pub fn texts(&mut self, key: &'static str, example: &str) -> Option<Vec<Text>> {
        self.placed_texts(key, example).map(Spanned::into_inner)
    }

    pub fn placed_texts(&mut self, key: &'static str, example: &str) -> Option<Spanned<Vec<Text>>> {
        let (value, wanted) = (self.take(key)?, Wanted::Texts(example));
        let items = self.or_note(value.get_ref().as_array(), key, value, &wanted)?;
        let texts = items.iter().filter_map(|item| self.or_note(text_of(item), key, item, &wanted));
        Some(Spanned::new(value.span(), texts.collect()))
    }

    /// A text, or a list of them.
    pub fn one_or_more(&mut self, key: &'static str, example: &str) -> Option<Vec<Text>> {
        let (value, wanted) = (self.take(key)?, Wanted::Text(example));
        let several = value.get_ref().as_array().map(|items| &items[..]);
        let items = several.unwrap_or(std::slice::from_ref(value)).iter();
        Some(items.filter_map(|item| self.or_note(text_of(item), key, item, &wanted)).collect())
    }

    pub fn whole(&mut self, key: &'static str, range: RangeInclusive<u64>) -> Option<Spanned<u64>> {
        let value = self.take(key)?;
        let number = u64::deserialize(ValueDeserializer::from(value.clone())).ok();
        let number = number.filter(|number| range.contains(number));
        let number = self.or_note(number, key, value, &Wanted::Whole(range))?;
        Some(Spanned::new(value.span(), number))
    }

    pub fn flag(&mut self, key: &'static str) -> Option<bool> {
        let value = self.take(key)?;
        self.or_note(value.get_ref().as_bool(), key, value, &Wanted::Flag)
    }

    pub fn loose(&mut self, key: &'static str) -> Option<Loose> {
        let value = self.take(key)?;
        self.loosely(key, value)
    }

    pub fn clock(&mut self) -> Option<Clock> {
        let value = self.take("clock")?;
        let table = self.or_note(value.get_ref().as_table(), "clock", value, &Wanted::Clock)?;
        Some(Keys::read(table, value.span(), "the clock", self.mistakes, |keys| Clock {
            day: keys.loose("day"),
            start: keys.loose("start"),
        }))
    }

    /// A list of tables, each of which describes one `owner`.
    pub fn entries<T>(
        &mut self,
        key: &'static str,
        owner: &'static str,
        read: fn(&mut Keys) -> T,
    ) -> Vec<T> {
        let Some(value) = self.take(key) else { return Vec::new() };
        let items = self.or_note(value.get_ref().as_array(), key, value, &Wanted::Entries);
        let entries = items.into_iter().flatten().filter_map(|item| {
            let table = self.or_note(item.get_ref().as_table(), key, item, &Wanted::Entries)?;
            Some(Keys::read(table, item.span(), owner, self.mistakes, read))
        });
        entries.collect()
    }

    pub fn actions(&mut self) -> Vec<Action> {
        let Some(value) = self.take("actions") else { return Vec::new() };
        let table = self.or_note(value.get_ref().as_table(), "actions", value, &Wanted::Actions);
        let actions = table.into_iter().flatten().map(|(key, value)| {
            let name = Spanned::new(key.span(), key.get_ref().to_string());
            match value.get_ref().as_table() {
                Some(table) => {
                    Keys::read(table, value.span(), "an action", self.mistakes, |keys| {
                        let [seconds, walk, fail_rate] =
                            ["seconds", "walk", "fail_rate"].map(|key| keys.loose(key));
                        Action { name, seconds, walk, fail_rate }
                    })
                }
                None => {
                    let seconds = self.loosely(key.get_ref(), value);
                    Action { name, seconds, walk: None, fail_rate: None }
                }
            }
        });
        actions.collect()
    }

    fn take(&mut self, key: &'static str) -> Option<Placed<'a>> {
        self.known.push(key);
        self.table.get(key)
    }

    fn loosely(&mut self, key: &str, placed: Placed) -> Option<Loose> {
        match Value::deserialize(ValueDeserializer::from(placed.clone())) {
            Ok(value) => Some(Loose { key: key.to_owned(), span: placed.span(), value }),
            Err(_) => {
                let message = format!("`{key}` has a number that is too large");
                self.mistakes.push(Mistake::at(placed.span(), message));
                None
            }
        }
    }

    fn or_note<T>(
        &mut self,
        found: Option<T>,
        key: &str,
        at: Placed,
        wanted: &Wanted,
    ) -> Option<T> {
        if found.is_none()
            && let Some(value) = self.loosely(key, at)
        {
            self.mistakes.push(wanted.instead_of(&value));
        }
        found
    }

    /// A misspelt key is one mistake, even if it leaves a required key missing.
    fn note_strays(mut self) {
        let owner = self.owner;
        for key in self.table.keys().filter(|key| !self.known.contains(&&**key.get_ref())) {
            let typed: &str = key.get_ref();
            let known = || self.known.iter().copied();
            let meant = known().find(|known| *known == folded(typed)).or(closest(typed, known()));
            self.missing.retain(|(missing, _)| Some(*missing) != meant);
            let hint = match meant {
                _ if SETTINGS.contains(&typed) => {
                    "If it is meant for the whole stage, move it above the first `[heading]`."
                        .into()
                }
                Some(meant) => format!("Did you mean `{meant}`?"),
                None => format!("It can have {}.", listed(known())),
            };
            let message = format!("{owner} has no key `{typed}`");
            self.mistakes.push(Mistake::at(key.span(), message).hint(hint));
        }
        for (key, example) in self.missing {
            let mistake = Mistake::at(self.span.clone(), format!("{owner} needs the key `{key}`"));
            self.mistakes.push(mistake.hint(format!("Add it, as in `{key} = {example}`.")));
        }
    }
}

fn text_of(value: Placed) -> Option<Text> {
    Some(Spanned::new(value.span(), value.get_ref().as_str()?.to_owned()))
}
