//! Takes in a file that has been with a translator, and so through a spreadsheet.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use rustc_hash::FxHashMap;

use super::{
    HEADINGS, ID, OLD_SOURCE, Row, SOURCE, STATUS, Strings, TRANSLATION, are_the_same_words,
    overlay, rearmed, translated,
};
use crate::cell::{Cell, Origin};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::limits;
use crate::read::{self, Format, read_file, unreadable};
use crate::sources::SourceLine;
use crate::table::{Column, inspect};

impl Strings {
    /// Whether the file has the header of a file of strings.
    pub fn recognises(path: &Path) -> bool {
        let bytes = read_file(path, limits::FILE_BYTES).unwrap_or_default();
        let sheets = read::sheets_headed_by(path, &bytes, header_strength).unwrap_or_default();
        let mut rows = sheets.iter().flat_map(|sheet| sheet.rows());
        rows.any(|(_, cells)| header_strength(&mut cells.iter().map(|cell| &*cell.text)) > 0)
    }

    /// Its translations win over those that are there already, unless they are of older words.
    pub fn merge(&mut self, path: &Path, lines: &[SourceLine]) -> Result<(), Diagnostic> {
        let bytes = read_file(path, limits::FILE_BYTES).map_err(|why| unreadable(path, why))?;
        let sheets = read::sheets_headed_by(path, &bytes, header_strength)?;
        let is_unicode = Format::of(path) == Some(Format::Workbook)
            || Encoding::for_bom(&bytes).is_some()
            || (!bytes.is_ascii() && str::from_utf8(&bytes).is_ok());
        let tables = sheets.iter().filter_map(|sheet| {
            let mut rows = sheet.rows().map(|(_, cells)| cells);
            let header =
                rows.find(|cells| header_strength(&mut cells.iter().map(|cell| &*cell.text)) > 0)?;
            Some((header, rows))
        });
        let mut tables = tables.peekable();
        if tables.peek().is_none() {
            let message = "this is no file of strings: it has no header with `ID`, `SOURCE` and `TRANSLATION`";
            return Err(Diagnostic::new(Code::UnreadableFile, Origin::file(path).whole(), message));
        }
        let words: FxHashMap<&str, &str> =
            lines.iter().map(|line| (&*line.id, &*line.text)).collect();
        let is_current = |row: &Row| {
            !row[TRANSLATION].is_empty()
                && words
                    .get(&*row[ID])
                    .is_some_and(|words| are_the_same_words(words, translated(row)))
        };
        let mut places: FxHashMap<String, usize> =
            self.rows.iter().enumerate().map(|(at, row)| (row[ID].clone(), at)).collect();
        let mut seen = FxHashMap::default();
        for (header, rows) in tables {
            let columns: FxHashMap<_, _> =
                header.iter().map(|cell| (cell.column, self.column(&cell.text))).collect();
            let has_status = columns.values().any(|&column| column == STATUS);
            for cells in rows {
                let row = self.read_row(cells, &columns, is_unicode)?;
                if let Some(first) = seen.insert(row[ID].clone(), cells[0].whole()) {
                    let message = format!("the line `{}` is here twice", row[ID]);
                    return Err(Diagnostic::new(Code::Duplicate, cells[0].whole(), message)
                        .also(first, "the first"));
                }
                let at = *places.entry(row[ID].clone()).or_insert(self.rows.len());
                let Some(known) = self.rows.get_mut(at) else {
                    self.rows.push(row);
                    continue;
                };
                // Without its column, a flag has not been cleared.
                let is_news = has_status || row[TRANSLATION] != known[TRANSLATION];
                let wins = !row[TRANSLATION].is_empty()
                    && is_news
                    && (is_current(&row) || !is_current(known));
                overlay(known, row, wins);
            }
        }
        Ok(())
    }

    fn column(&mut self, heading: &str) -> usize {
        let found = self.headings().position(|known| known.eq_ignore_ascii_case(rearmed(heading)));
        found.unwrap_or_else(|| {
            self.own_headings.push(rearmed(heading).to_owned());
            HEADINGS.len() + self.own_headings.len() - 1
        })
    }

    fn read_row(
        &self,
        cells: &[Arc<Cell>],
        columns: &FxHashMap<Option<u32>, usize>,
        is_unicode: bool,
    ) -> Fallible<Row> {
        let mut row = vec![String::new(); HEADINGS.len() + self.own_headings.len()];
        for cell in cells {
            let Some(&column) = columns.get(&cell.column).filter(|&&at| row[at].is_empty()) else {
                let message =
                    "this cell is in a column that has no name of its own, and would be lost";
                return Err(Diagnostic::new(Code::UnknownColumn, cell.whole(), message));
            };
            match column {
                ID | SOURCE | OLD_SOURCE => inspect(Column::Rule, cell)?,
                TRANSLATION if !is_unicode && has_lost_letters(&cell.text) => {
                    let message = "letters of this translation seem to have been saved as `?`";
                    return Err(Diagnostic::new(Code::BadEncoding, cell.whole(), message)
                        .hint("Save the original as a workbook, or as \"CSV UTF-8\"."));
                }
                TRANSLATION => inspect(Column::Text, cell)?,
                _ => {}
            }
            row[column] = rearmed(&cell.text).to_owned();
        }
        if row[ID].is_empty() {
            Err(Diagnostic::new(Code::BadValue, cells[0].whole(), "this row has no `ID`"))
        } else {
            Ok(row)
        }
    }
}

fn header_strength(cells: &mut dyn Iterator<Item = &str>) -> usize {
    let known: Vec<usize> = cells
        .filter_map(|cell| HEADINGS.iter().position(|heading| heading.eq_ignore_ascii_case(cell)))
        .collect();
    if [ID, SOURCE, TRANSLATION].iter().all(|needed| known.contains(needed)) {
        known.len()
    } else {
        0
    }
}

/// A spreadsheet writes `?` for each letter that the file's encoding lacks.
fn has_lost_letters(text: &str) -> bool {
    text.split('?')
        .skip(1)
        .any(|after| after.starts_with(|letter: char| letter.is_ascii_alphabetic()))
        || text.contains("??")
}
