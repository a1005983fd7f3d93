//! Finds the tables on a sheet.

use std::sync::Arc;

use super::damage::{cut_short, is_error_value};
use super::{Column, Entry, Heading, Note, Record, Table, doubtful_comment, unknown_column};
use crate::cell::{Cell, trim};
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::read::Sheet;

struct Header {
    table: Table,
    /// Ascending by column.
    headings: Vec<(Heading, Arc<Cell>)>,
    has_records: bool,
    /// The columns that have been complained of, ascending.
    reported: Vec<u32>,
}

/// The entries of a sheet. One without a header row has only notes.
pub(crate) fn lay_out(sheet: &Sheet, report: &mut Vec<Diagnostic>) -> Vec<Entry> {
    let (mut entries, mut header, mut row_above) = (Vec::new(), None::<Header>, 0);
    let mut table_start = 0;
    for (row, cells) in sheet.rows() {
        let may_start_table =
            header.is_none() || row > row_above + 1 || cells.iter().any(is_bracketed);
        row_above = row;
        if may_start_table && header_strength(cells.iter().map(|cell| cell.text.as_str())) > 0 {
            header = Some(Header::new(cells));
            // Blanks start afresh here, whatever was commented out above.
            for entry in entries[table_start..].iter_mut().rev() {
                let Entry::Note(note) = entry else { break };
                note.would_set.clear();
            }
            table_start = entries.len();
            continue;
        }
        let is_note = cells[0].text.starts_with('#') && !is_error_value(&cells[0]);
        entries.push(match &mut header {
            Some(header) if !is_note => header.read(cells, report),
            None => {
                report.extend(misspelt_header(cells));
                note(cells, None)
            }
            Some(header) => {
                let is_text = header.heading(&cells[0]).is_some_and(|(heading, cell)| {
                    *heading == Heading::Known(Column::Text)
                        && cell.column != header.headings[0].1.column
                });
                report.extend(is_text.then(|| doubtful_comment(&cells[0])).flatten());
                note(cells, Some(header))
            }
        });
    }
    entries
}

/// How many columns a row names if it could be a header, else 0.
pub(crate) fn header_strength<'a>(cells: impl Iterator<Item = &'a str>) -> usize {
    let (mut known, mut named, mut filled) = (0, 0, 0);
    // A remark beside a row must not tip it into being a header, nor out of it.
    for text in cells.filter(|text| !text.is_empty() && !text.starts_with('#')) {
        let heading = Heading::of(text);
        known += usize::from(matches!(heading, Heading::Known(_)));
        named += usize::from(heading != Heading::Unknown);
        filled += 1;
    }
    if 2 * named > filled { known } else { 0 }
}

fn is_bracketed(cell: &Arc<Cell>) -> bool {
    cell.text.starts_with('[') && Heading::of(&cell.text) != Heading::Unknown
}

/// A row above the first header is a note, and with it a whole table would vanish. So one that is
/// plainly meant as a header is an error.
fn misspelt_header(cells: &[Arc<Cell>]) -> Vec<Diagnostic> {
    let is_known = |cell: &Arc<Cell>| matches!(Heading::of(&cell.text), Heading::Known(_));
    let is_near = |cell: &Arc<Cell>| {
        Heading::of(&cell.text) != Heading::Unknown
            || closest(&cell.text, Column::ALL.iter().flat_map(|column| column.names())).is_some()
    };
    let is_bracketed =
        cells.iter().any(is_bracketed) && cells.iter().all(|cell| cell.text.starts_with('['));
    if !(is_bracketed || (cells.iter().any(is_known) && cells.iter().all(is_near))) {
        return Vec::new();
    }
    let Header { table, headings, .. } = Header::new(cells);
    let unknown = headings.iter().filter(|(heading, _)| *heading == Heading::Unknown);
    unknown.map(|(_, cell)| unknown_column(cell, table)).collect()
}

fn note(cells: &[Arc<Cell>], header: Option<&Header>) -> Entry {
    let carries_down =
        header.is_some_and(|header| matches!(header.table, Table::Rules | Table::Lines));
    let would_set = cells.iter().filter(|_| carries_down && cells.len() > 1).filter_map(|cell| {
        let text = trim(cell.text.trim_start_matches('#'));
        match header?.heading(cell)?.0 {
            Heading::Known(column @ (Column::Role | Column::State | Column::Group))
                if !text.is_empty() =>
            {
                Some((column, text.to_owned()))
            }
            _ => None,
        }
    });
    let texts: Vec<&str> = cells.iter().map(|cell| cell.text.as_str()).collect();
    Entry::Note(Note {
        cell: cells[0].clone(),
        text: texts.join(" | "),
        would_set: would_set.collect(),
    })
}

impl Header {
    fn new(cells: &[Arc<Cell>]) -> Self {
        let headings: Vec<_> =
            cells.iter().map(|cell| (Heading::of(&cell.text), cell.clone())).collect();
        let columns = headings.iter().filter_map(|(heading, _)| match heading {
            Heading::Known(column) => Some(*column),
            Heading::Notes | Heading::Unknown => None,
        });
        Self { table: Table::with(columns), headings, has_records: false, reported: Vec::new() }
    }

    fn heading(&self, cell: &Cell) -> Option<&(Heading, Arc<Cell>)> {
        let at =
            self.headings.binary_search_by_key(&cell.column, |(_, heading)| heading.column).ok()?;
        Some(&self.headings[at])
    }

    fn read(&mut self, cells: &[Arc<Cell>], report: &mut Vec<Diagnostic>) -> Entry {
        let mut record = Record::new(self.table, !self.has_records, cells[0].clone());
        // Whatever else is wrong with such a row follows from that.
        if let Some(error) = cells.iter().find_map(cut_short) {
            report.push(error);
            return Entry::Record(Record { damaged: true, ..record });
        }
        for cell in cells {
            match self.heading(cell) {
                Some((Heading::Notes, _)) => record.comments.push(cell.text.clone()),
                Some(&(Heading::Known(column), _)) if column.is_in(self.table) => {
                    record.put(column, cell, report)
                }
                _ => {
                    record.damaged = true;
                    report.extend(self.stray(cell));
                }
            }
        }
        if record.cells.is_empty() && !record.damaged {
            return note(cells, None);
        }
        let telling = [Column::Action, Column::Precondition, Column::Value, Column::Text]
            .map(|column| record.get(column));
        let first = record.cells.first().map(|(_, cell)| cell);
        let anchor =
            telling.into_iter().chain([first]).flatten().next().unwrap_or(&cells[0]).clone();
        self.has_records = true;
        Entry::Record(Record { anchor, ..record })
    }

    /// The error for a cell in no known column. A misspelt heading gets only one.
    fn stray(&mut self, cell: &Arc<Cell>) -> Option<Diagnostic> {
        let Some((_, heading)) = self.heading(cell) else {
            return Some(
                Diagnostic::new(
                    Code::UnknownColumn,
                    cell.whole(),
                    "this cell is in a column that has no name",
                )
                .hint("If it is a note, name its column `COMMENT`.")
                .hint(
                    "In a CSV typed by hand, a cell that holds a comma needs \"quotes\" around it.",
                ),
            );
        };
        let (heading, column) = (heading.clone(), cell.column?);
        let at = self.reported.binary_search(&column).err()?;
        self.reported.insert(at, column);
        Some(unknown_column(&heading, self.table).also(cell.whole(), "so this would be ignored"))
    }
}
