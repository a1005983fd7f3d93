//! The file that translators work in: every line with its context, and what they have made of it so far.

mod merge;
mod update;

use loiter_runtime::bytecode::{LANGUAGE, LanguageImage};
use unicode_normalization::UnicodeNormalization;

const HEADINGS: [&str; 11] = [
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
const ID: usize = 0;
const STATUS: usize = 1;
const SOURCE: usize = 2;
const TRANSLATION: usize = 3;
const OLD_SOURCE: usize = 4;
const GROUP: usize = 5;
const PLACE: usize = 10;

/// Our columns, then any that a translator has added.
type Row = Vec<String>;

/// One language's lines.
#[derive(Default)]
pub struct Strings {
    own_headings: Vec<String>,
    rows: Vec<Row>,
}

impl Strings {
    /// How many lines have this `STATUS`. Those that are done have none.
    pub fn count(&self, status: &str) -> usize {
        self.rows.iter().filter(|row| row[STATUS] == status).count()
    }

    /// With the mark by which Excel knows UTF-8.
    pub fn csv(&self) -> std::io::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
        writer.write_record(self.headings().map(defused))?;
        self.rows
            .iter()
            .try_for_each(|row| writer.write_record(row.iter().map(|text| defused(text))))?;
        writer.into_inner().map_err(|error| error.into_error())
    }

    /// For `Language::load`. A translation of words that have changed since is left out.
    pub fn language(&self) -> Vec<u8> {
        let done = self.rows.iter().filter(|row| row[STATUS].is_empty());
        let lines = done.map(|row| (row[ID].clone(), row[TRANSLATION].clone())).collect();
        LANGUAGE.write(&LanguageImage { lines, texts: Vec::new() })
    }

    fn headings(&self) -> impl Iterator<Item = &str> {
        HEADINGS.into_iter().chain(self.own_headings.iter().map(String::as_str))
    }
}

/// The words that a row's translation is of. A line stays flagged until its `STATUS` is cleared.
fn translated(row: &Row) -> &str {
    let is_flagged = !row[STATUS].is_empty() && !row[OLD_SOURCE].is_empty();
    row[if is_flagged { OLD_SOURCE } else { SOURCE }].trim()
}

/// Editors swap kinds of space, and ways of writing an accent.
fn are_the_same_words(one: &str, other: &str) -> bool {
    let plain =
        |text| <&str>::nfc(text).map(|letter| if letter.is_whitespace() { ' ' } else { letter });
    plain(one.trim()).eq(plain(other.trim()))
}

/// With `translation_wins`, our columns are taken together, since a translation goes with its source.
fn overlay(known: &mut Row, row: Row, translation_wins: bool) {
    known.resize(row.len(), String::new());
    for (at, text) in row.into_iter().enumerate() {
        let wins = if at < HEADINGS.len() { translation_wins } else { !text.is_empty() };
        if wins {
            known[at] = text;
        }
    }
}

fn could_be_a_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ', '\n'])
        .starts_with(['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'])
}

/// The apostrophe keeps a spreadsheet from seeing a formula.
fn defused(text: &str) -> String {
    if could_be_a_formula(text) { format!("'{text}") } else { text.to_owned() }
}

fn rearmed(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| could_be_a_formula(rest)).unwrap_or(text)
}
