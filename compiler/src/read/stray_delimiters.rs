//! Finds cells of a hand-typed CSV that have a comma in them, and no quotes around them.
//!
//! Two things give one away: its row has more cells than the header, or the next cell starts with
//! the space that follows a comma in a sentence. Either alone is also found in sound files, so what
//! the two cells hold counts too.

use super::headings::Headings;
use crate::cell::trim;
use crate::table::{Column, Heading};

/// A cell as the file has it, with its spaces.
pub(super) struct Field<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
}

pub(super) struct Suspects {
    delimiter: u8,
    headings: Headings,
    table: Table,
    /// The last row that had anything in it.
    row_above: u32,
    /// By row and column.
    cut: Vec<(u32, u32)>,
}

#[derive(Default)]
struct Table {
    /// One for each cell of the header, empty ones too.
    columns: Vec<Content>,
    /// Whether the header has spaces after its delimiters, so that those mean nothing.
    is_spaced: bool,
    rows: usize,
    narrowest: usize,
    /// Cells that are cut if their row proves too wide: the row, the column and the row's width.
    if_too_wide: Vec<(u32, u32, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Words,
    Notes,
    List,
    Fraction,
    Other,
}

impl Suspects {
    pub fn new(delimiter: u8, headings: Headings) -> Self {
        Self { delimiter, headings, table: Table::default(), row_above: 0, cut: Vec::new() }
    }

    pub fn take(&mut self, row: u32, fields: &[Field], is_note: bool) {
        let texts = || fields.iter().map(|field| trim(field.text));
        if texts().all(str::is_empty) {
            return;
        }
        let may_start_table = self.table.columns.is_empty()
            || row > self.row_above + 1
            || texts().any(|text| text.starts_with('['));
        self.row_above = row;
        if may_start_table && (self.headings.strength)(&mut texts()) > 0 {
            self.end_table();
            self.table.columns = texts().map(|heading| self.content(heading)).collect();
            self.table.is_spaced = fields[1..].iter().any(|field| field.text.starts_with(' '));
        } else if !is_note {
            self.take_record(row, fields);
        }
    }

    pub fn cut_cells(mut self) -> Vec<(u32, u32)> {
        self.end_table();
        self.cut
    }

    fn take_record(&mut self, row: u32, fields: &[Field]) {
        let table = &mut self.table;
        let width = fields.len();
        table.narrowest = if table.rows == 0 { width } else { table.narrowest.min(width) };
        table.rows += 1;
        let mut later = fields.iter().skip(1).filter(|field| !trim(field.text).is_empty());
        let is_spaced_row =
            later.clone().count() > 1 && later.all(|field| field.text.starts_with(' '));
        let spaces_tell = !table.is_spaced && self.delimiter != b'\t';
        for ((column, pair), &content) in (1..).zip(fields.windows(2)).zip(&table.columns) {
            let [start, rest] = [&pair[0], &pair[1]].map(|field| trim(field.text));
            if pair.iter().any(|field| field.is_quoted) || start.is_empty() || rest.is_empty() {
                continue;
            }
            // Loiter itself writes a space before what could pass for a formula.
            let has_space = spaces_tell
                && pair[1].text.starts_with(' ')
                && !rest.starts_with(['=', '+', '-', '@']);
            let next = table.columns.get(column as usize);
            let is_whole = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
            let (is_cut, is_cut_if_too_wide) = match content {
                Content::Words if ends_a_sentence(start) => (false, has_space && !is_spaced_row),
                Content::Words if is_code(rest) => (false, true),
                Content::Words => (has_space, true),
                _ if is_spaced_row || next.is_none() => (false, false),
                Content::List => {
                    (has_space && next == Some(&Content::Notes) && is_an_entry(rest), has_space)
                }
                Content::Fraction => {
                    (false, self.delimiter == b',' && is_whole(start) && is_whole(pair[1].text))
                }
                Content::Notes => (false, has_space && next != Some(&Content::Notes)),
                Content::Other => (false, has_space),
            };
            if is_cut {
                return self.cut.push((row, column));
            } else if is_cut_if_too_wide && width > table.columns.len() {
                table.if_too_wide.push((row, column, width));
            }
        }
    }

    fn end_table(&mut self) {
        let Table { rows, narrowest, if_too_wide, .. } = std::mem::take(&mut self.table);
        // Some people end every row with a delimiter.
        let too_wide =
            if_too_wide.into_iter().filter(|&(.., width)| rows == 1 || width > narrowest);
        self.cut.extend(too_wide.map(|(row, column, _)| (row, column)));
    }

    fn content(&self, heading: &str) -> Content {
        use Column::*;
        match Heading::of(heading) {
            _ if (self.headings.holds_words)(heading) => Content::Words,
            Heading::Notes => Content::Notes,
            Heading::Known(Cooldown | Retry | Weight | Score | Cost | Rejoin) => Content::Fraction,
            Heading::Known(
                Role | State | Precondition | Target | Modifier | Del | Add | DelDeferred
                | AddDeferred | Until | While | Tags | Value | Condition | During | OpenTo | With,
            ) => Content::List,
            Heading::Known(
                Rule | Action | NextState | Terminate | FailState | Interrupt | Min | Max | Start
                | Join | Declare | Id | Group | Text | Task | NextRole | Speaker | Then | Mix,
            )
            | Heading::Unknown => Content::Other,
        }
    }
}

fn ends_a_sentence(text: &str) -> bool {
    text.ends_with(['.', '!', '?', '…', '。', '！', '？', '"', '”', '»'])
}

/// Whether it is surely a condition or a time, and no part of a sentence.
fn is_code(text: &str) -> bool {
    text.contains(['=', '_'])
        || text.contains(" < ")
        || text.contains(" > ")
        || text.parse::<f64>().is_ok_and(f64::is_finite)
        || text.split_once('(').is_some_and(|(name, _)| !name.is_empty() && !name.contains(' '))
}

/// Whether it looks more like `bored` or `cups -= 1` than like a remark.
fn is_an_entry(text: &str) -> bool {
    let is_word =
        |word: &str| word.starts_with(char::is_alphabetic) && word.ends_with(char::is_alphabetic);
    let words: Vec<&str> = text.split(' ').collect();
    !text.starts_with(|first: char| first.is_uppercase() || first == '#')
        && !words.windows(2).any(|pair| pair.iter().all(|word| is_word(word)))
}
