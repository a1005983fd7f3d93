//! One row of the file, and what its `STATUS` means.

use unicode_normalization::UnicodeNormalization;

use super::source_lines::Context;
use crate::cell::{is_space, trim};

/// A translator's own columns come after these.
pub(super) const HEADINGS: [&str; 11] = [
    "ID",
    "STATUS",
    "SOURCE",
    "TRANSLATION",
    "OLD SOURCE",
    "GROUP",
    "CONDITION",
    "SPEAKER",
    "RULE",
    "CONTEXT",
    "PLACE",
];
pub(super) const ID: usize = 0;
pub(super) const STATUS: usize = 1;
pub(super) const SOURCE: usize = 2;
pub(super) const TRANSLATION: usize = 3;
pub(super) const OLD_SOURCE: usize = 4;
pub(super) const CONDITION: usize = 6;

/// The marks that are worked out afresh each time.
pub(super) const NEW: &str = "new";
const CHANGED: &str = "changed";
pub(super) const OBSOLETE: &str = "obsolete";
pub(super) const BROKEN: &str = "broken";
pub(super) const NEEDS_ID: &str = "needs-id";
/// The marks that stay until someone clears them, like any of a translator's own.
pub(super) const GUESSED: &str = "guessed";
pub(super) const AS_IS: &str = "as-is";
/// What translators write in place of clearing the cell.
const DONE: [&str; 6] = ["done", "ok", "translated", "reviewed", "approved", "final"];

/// A row that is for people only, by column.
pub(super) type Note = Vec<String>;

#[derive(Clone, Default)]
pub(super) struct Row {
    pub id: String,
    pub source: String,
    pub translation: String,
    /// The words that the translation is of. Empty if it is only known that they have changed.
    pub translated: String,
    /// Those that stay until someone clears them.
    pub marks: Vec<String>,
    /// A mark that was worked out, and why it is there.
    pub flag: Option<(&'static str, String)>,
    /// Whether it had no translation when it went out.
    pub was_new: bool,
    pub is_obsolete: bool,
    pub context: Context,
    /// The cells after those of [`HEADINGS`]. Empty ones at the end may be missing.
    pub own: Vec<String>,
    pub notes_above: Vec<Note>,
}

/// How far the translation of a row has come.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Progress {
    New,
    Changed,
    Marked,
    Done,
    Obsolete,
}

impl Row {
    /// From a cell for each of [`HEADINGS`], and then any others.
    pub fn of(mut cells: Vec<String>) -> Self {
        let own = cells.split_off(HEADINGS.len());
        let [
            id,
            status,
            source,
            translation,
            old_source,
            group,
            condition,
            speaker,
            rule,
            comment,
            place,
        ] = <[String; HEADINGS.len()]>::try_from(cells).unwrap_or_default();
        let mut marks: Vec<String> = status.split(',').map(|mark| trim(mark).to_owned()).collect();
        let [was_new, is_changed, is_obsolete] = [NEW, CHANGED, OBSOLETE].map(|it| has(&marks, it));
        marks.retain(|mark| {
            let mut passing = ["", NEW, CHANGED, OBSOLETE, BROKEN, NEEDS_ID].iter().chain(&DONE);
            !passing.any(|word| word.eq_ignore_ascii_case(mark))
        });
        // An obsolete row has an old source only if it was still flagged when its line went.
        let has_old_source = !old_source.is_empty() && !are_the_same_words(&old_source, &source);
        let translated = if has_old_source && (is_changed || is_obsolete || was_new) {
            old_source
        } else if is_changed {
            String::new()
        } else {
            source.clone()
        };
        let context = Context { group, condition, speaker, rule, comment, place };
        Self {
            id,
            source,
            translation,
            translated,
            marks,
            was_new,
            is_obsolete,
            context,
            own,
            ..Self::default()
        }
    }

    /// In the order of [`HEADINGS`].
    pub fn cells(&self) -> Vec<String> {
        let flags = [
            self.is_obsolete.then_some(OBSOLETE),
            (self.progress() == Progress::New).then_some(NEW),
            self.is_changed().then_some(CHANGED),
            self.flag.as_ref().map(|flag| flag.0),
        ];
        let marks = flags.into_iter().flatten().chain(self.marks.iter().map(String::as_str));
        let status = marks.collect::<Vec<_>>().join(", ");
        let old_source = if self.is_changed() { &self.translated } else { &String::new() };
        let Context { group, condition, speaker, rule, comment, place } = &self.context;
        let ours = [&self.id, &status, &self.source, &self.translation, old_source];
        let context = [group, condition, speaker, rule, comment, place];
        ours.into_iter().chain(context).chain(&self.own).cloned().collect()
    }

    pub fn progress(&self) -> Progress {
        if self.is_obsolete {
            Progress::Obsolete
        } else if self.translation.is_empty() {
            Progress::New
        } else if self.is_changed() {
            Progress::Changed
        } else if self.is_marked() || self.flag.is_some() {
            Progress::Marked
        } else {
            Progress::Done
        }
    }

    /// Whether it has a mark that holds it back until someone clears it.
    pub fn is_marked(&self) -> bool {
        self.marks.iter().any(|mark| !mark.eq_ignore_ascii_case(AS_IS))
    }

    pub fn is_changed(&self) -> bool {
        !self.translation.is_empty() && !self.translates(&self.source)
    }

    pub fn translates(&self, words: &str) -> bool {
        !self.translation.is_empty()
            && !self.translated.is_empty()
            && are_the_same_words(&self.translated, words)
    }

    /// Whether the translator vouches for placeholders and tags that differ from the source's.
    pub fn is_meant_as_it_is(&self) -> bool {
        has(&self.marks, AS_IS)
    }

    pub fn mark(&mut self, mark: &str) {
        if !has(&self.marks, mark) {
            self.marks.push(mark.to_owned());
        }
    }

    pub fn unmark(&mut self, mark: &str) {
        self.marks.retain(|other| !other.eq_ignore_ascii_case(mark));
    }

    /// Its cell in one of the columns after [`HEADINGS`].
    pub fn own_cell(&mut self, column: usize) -> &mut String {
        self.own.resize(self.own.len().max(column + 1), String::new());
        &mut self.own[column]
    }
}

fn has(marks: &[String], word: &str) -> bool {
    marks.iter().any(|mark| mark.eq_ignore_ascii_case(word))
}

pub(super) fn are_the_same_words(one: &str, other: &str) -> bool {
    one == other || plain(one) == plain(other)
}

/// Editors swap kinds of space and line break, and ways of writing an accent.
pub(super) fn plain(words: &str) -> String {
    let words = words.trim_matches(is_space).replace("\r\n", "\n");
    words.nfc().map(|letter| if letter.is_whitespace() { ' ' } else { letter }).collect()
}
