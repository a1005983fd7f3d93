//! Takes in a file that has been with a translator, and loses nothing that was there before.

use std::path::Path;

use loiter_runtime::TextId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::OwnColumns;
use super::file::Entry;
use super::matching::lines_for;
use super::row::{GUESSED, Note, Row, are_the_same_words};
use super::source_lines::{TWIN_SIGN, shared_id};
use super::table::Strings;
use super::translations::read;
use super::units::on_one_line;
use super::update::FLAG_REASON;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::read::{Encoding, read_file, unreadable};

/// The column that keeps what a merge has put something else in place of.
const REPLACED_TEXT: &str = "REPLACED TEXT";
const BETWEEN_REPLACED: &str = "\n---\n";

/// How many translations of a file differed from those that were there.
#[derive(Default)]
pub struct Merged {
    /// They took the place of others.
    pub replaced: usize,
    /// They were of older words than the others, which stay.
    pub outdated: usize,
}

impl Strings<'_> {
    /// Its translations win over those that are there already, unless they are of older words.
    /// Whichever loses is kept in a column of its own.
    pub fn merge(&mut self, path: &Path, encoding: Option<Encoding>) -> Result<Merged, Diagnostic> {
        let bytes = read_file(path, limits::FILE_BYTES).map_err(|why| {
            let error = unreadable(path, why);
            if path.metadata().is_ok_and(|file| file.len() > limits::FILE_BYTES as u64) {
                error.hint("Delete its columns `RULE` and `SPEAKER`, which are written afresh.")
            } else {
                error
            }
        })?;
        let mut places: FxHashMap<String, usize> =
            self.rows.iter().enumerate().map(|(at, row)| (row.id.clone(), at)).collect();
        let contents =
            read(path, &bytes, encoding, &mut self.columns, |id| places.contains_key(id))?;
        contents.language.iter().try_for_each(|code| self.agree_on_language(path, code))?;
        if !contents.headers.is_empty() {
            self.headers = contents.headers;
        }
        let found = lines_for(&contents.entries, self.lines)?;

        let above = self.rows.iter().flat_map(|row| &row.notes_above);
        let notes = self.preface.iter().chain(above).chain(&self.ending);
        let known_notes: FxHashSet<String> = notes.map(on_one_line).collect();
        let is_news = |note: &Note| !known_notes.contains(&on_one_line(note));
        self.preface.extend(contents.preface.into_iter().filter(is_news));
        self.ending.extend(contents.ending.into_iter().filter(is_news));

        let mut merged = Merged::default();
        for (mut entry, line) in contents.entries.into_iter().zip(found) {
            let at = line.unwrap_or_else(|| self.place_without_line(&entry.row, &mut places));
            let (known, row) = (&mut self.rows[at], &mut entry.row);
            known.notes_above.extend(row.notes_above.drain(..).filter(is_news));
            merge_own_cells(known, std::mem::take(&mut row.own), &mut self.columns);
            let words = line.map(|line| &*self.lines[line].text);
            if let Some(loser) = merge_translation(known, entry, words, &mut merged) {
                keep(&loser, known, &mut self.columns);
            }
        }
        Ok(merged)
    }

    /// Where a row goes whose line is gone.
    fn place_without_line(&mut self, row: &Row, places: &mut FxHashMap<String, usize>) -> usize {
        let mut id = row.id.clone();
        // Another line with the same words has taken over its id.
        if places.get(&id).is_some_and(|&at| at < self.lines.len()) {
            let context = [&*row.id, &row.context.condition, &row.context.place].concat();
            let number = TextId::new(&context).to_bits() as u32;
            id = format!("{}{TWIN_SIGN}{number:08x}", shared_id(&id));
        }
        *places.entry(id.clone()).or_insert_with(|| {
            let (source, context) = (row.source.clone(), row.context.clone());
            self.rows.push(Row {
                id,
                source,
                context,
                is_obsolete: row.is_obsolete,
                ..Row::default()
            });
            self.rows.len() - 1
        })
    }
}

/// `words` are those of the line now, unless it is gone. Gives the translation that lost, if one did.
fn merge_translation(
    known: &mut Row,
    Entry { row, has_status, .. }: Entry,
    words: Option<&str>,
    merged: &mut Merged,
) -> Option<String> {
    let is_current = |row: &Row| words.is_some_and(|words| row.translates(words));
    if row.translation.is_empty() {
        if known.translation.is_empty() {
            row.marks.iter().for_each(|mark| known.mark(mark));
            known.unmark(GUESSED);
        }
        return None;
    }
    if row.translation == known.translation {
        let is_stale = words.is_some_and(|words| !are_the_same_words(words, &row.source));
        // Without its column, a mark has not been cleared.
        if has_status && !(is_stale && is_current(known)) {
            merge_status(known, row);
        }
        return None;
    }
    if is_current(known) && !is_current(&row) {
        merged.outdated += 1;
        return Some(row.translation);
    }
    known.is_obsolete &= row.is_obsolete;
    (known.source, known.translated, known.marks) = (row.source, row.translated, row.marks);
    let earlier = Some(std::mem::replace(&mut known.translation, row.translation));
    earlier.filter(|text| !text.is_empty()).inspect(|_| merged.replaced += 1)
}

/// For two rows with the same translation.
fn merge_status(known: &mut Row, row: Row) {
    // A row that went out before it was translated has never had the marks that came later.
    if row.was_new {
        known.unmark(GUESSED);
    } else {
        known.marks.clear();
    }
    row.marks.iter().for_each(|mark| known.mark(mark));
    if !row.translated.is_empty() || known.translates(&row.source) {
        known.translated = row.translated;
    }
}

fn merge_own_cells(known: &mut Row, cells: Vec<String>, columns: &mut OwnColumns) {
    for (column, text) in cells.into_iter().enumerate().filter(|(_, text)| !text.is_empty()) {
        if columns.find(REPLACED_TEXT) == Some(column) && !known.own_cell(column).is_empty() {
            text.split(BETWEEN_REPLACED).for_each(|text| keep(text, known, columns));
        } else if columns.find(FLAG_REASON) != Some(column) {
            let earlier = std::mem::replace(known.own_cell(column), text);
            // A note that was only added to is still there.
            if !known.own[column].contains(&earlier) {
                keep(&format!("{}: {earlier}", columns.headings()[column]), known, columns);
            }
        }
    }
}

/// Adds to the row's replaced texts, unless it is among them.
fn keep(text: &str, row: &mut Row, columns: &mut OwnColumns) {
    let kept = row.own_cell(columns.find_or_add(REPLACED_TEXT));
    if kept.is_empty() {
        kept.push_str(text);
    } else if kept.split(BETWEEN_REPLACED).all(|other| other != text) {
        kept.extend([BETWEEN_REPLACED, text]);
    }
}
