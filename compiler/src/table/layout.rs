//! Finds the tables on a sheet.

use std::sync::Arc;

use super::damage::{cut_short, is_error_value, struck_through};
use super::doubts::{doubtful_comment, doubtful_header, empty_rule, is_a_curse};
use super::{Column, Entry, Heading, Note, Record, Table, unknown_column};
use crate::cell::{Cell, Flaw, trim};
use crate::diagnostic::{Code, Diagnostic, closest};

struct Header {
    table: Table,
    /// Ascending by column.
    headings: Vec<(Heading, Arc<Cell>)>,
    has_records: bool,
    /// The columns that have been complained of, ascending.
    reported: Vec<u32>,
}

/// The entries of a sheet, from its filled rows and their numbers. One without a header row has only notes.
pub(crate) fn lay_out(rows: &[(u32, &[Arc<Cell>])], report: &mut Vec<Diagnostic>) -> Vec<Entry> {
    let (mut entries, mut header, mut row_above) = (Vec::new(), None::<Header>, 0);
    let mut table_start = 0;
    for (at, &(row, cells)) in rows.iter().enumerate() {
        let is_header = match header {
            None => names_columns(cells) || names_later_columns(&texts(cells)),
            Some(_) => is_set_apart(row_above, row, cells) && names_columns(cells),
        };
        row_above = row;
        let doubt =
            header.as_ref().filter(|_| is_header).and_then(|above| above.could_hold(&rows[at..]));
        if let Some(doubt) = doubt {
            report.push(doubt);
            let table = header.as_ref().map_or(Table::Rules, |header| header.table);
            entries.push(Entry::Record(Record {
                damaged: true,
                ..Record::new(table, false, cells[0].clone())
            }));
            continue;
        }
        if is_header {
            header = Some(Header::new(cells));
            // Blanks start afresh here, whatever was commented out above.
            for entry in entries[table_start..].iter_mut().rev() {
                let Entry::Note(note) = entry else { break };
                note.would_set.clear();
            }
            table_start = entries.len();
            continue;
        }
        entries.push(match &mut header {
            Some(header) if !is_note(cells) => header.read(row, cells, report),
            None => {
                report.extend(misspelt_header(cells));
                note(cells, None)
            }
            Some(header) => {
                report
                    .extend(header.could_be_words(&cells[0]).then(|| doubtful_comment(&cells[0])));
                note(cells, Some(header))
            }
        });
    }
    entries
}

/// How many columns a row names if it could be a header, else 0.
pub(crate) fn header_strength<'a>(cells: impl Iterator<Item = &'a str>) -> usize {
    let texts = without_remarks(cells);
    let (mut known, mut named) = (0, 0);
    for heading in texts.iter().map(|text| Heading::reserved(text)) {
        known += usize::from(matches!(heading, Heading::Known(_)));
        named += usize::from(heading != Heading::Unknown);
    }
    let has_capitals = || texts.iter().all(|text| text.contains(char::is_uppercase));
    if 2 * named > texts.len() || (has_capitals() && names_later_columns(&texts)) {
        known
    } else {
        0
    }
}

/// A remark beside a row must not tip it into being a header, nor out of it.
fn without_remarks<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    cells.filter(|text| !text.is_empty() && !text.starts_with('#')).collect()
}

fn texts(cells: &[Arc<Cell>]) -> Vec<&str> {
    without_remarks(cells.iter().map(|cell| cell.text.as_str()))
}

fn names_columns(cells: &[Arc<Cell>]) -> bool {
    header_strength(cells.iter().map(|cell| cell.text.as_str())) > 0
}

/// For a header such as `DURING, ACTION` or `GROUP, TEXT, SPEAKER, THEN`, in which the reserved names are too few to tell.
fn names_later_columns(texts: &[&str]) -> bool {
    let has = |column| texts.iter().any(|text| Heading::of(text) == Heading::Known(column));
    let table = if has(Column::Group) && has(Column::Text) { Table::Lines } else { Table::Rules };
    let fits = |text: &&str| match Heading::of(text) {
        Heading::Known(column) => column.is_in(table),
        heading => heading == Heading::Notes,
    };
    texts.iter().all(fits) && texts.iter().any(|text| Heading::reserved(text).column().is_some())
}

/// Whether a row may begin a second table.
fn is_set_apart(row_above: u32, row: u32, cells: &[Arc<Cell>]) -> bool {
    row > row_above + 1 || cells.iter().any(is_bracketed)
}

fn is_note(cells: &[Arc<Cell>]) -> bool {
    cells[0].text.starts_with('#') && !is_error_value(&cells[0])
}

fn is_bracketed(cell: &Arc<Cell>) -> bool {
    cell.text.starts_with('[') && Heading::reserved(&cell.text) != Heading::Unknown
}

/// A row above the first header is a note, and with it a whole table would vanish. So one that is
/// plainly meant as a header is an error.
fn misspelt_header(cells: &[Arc<Cell>]) -> Vec<Diagnostic> {
    let is_known = |cell: &Arc<Cell>| matches!(Heading::reserved(&cell.text), Heading::Known(_));
    let is_near = |cell: &Arc<Cell>| {
        Heading::reserved(&cell.text) != Heading::Unknown
            || closest(&cell.text, Column::reserved_names()).is_some()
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
        let columns = headings.iter().filter_map(|(heading, _)| heading.column());
        Self { table: Table::with(columns), headings, has_records: false, reported: Vec::new() }
    }

    fn heading(&self, cell: &Cell) -> Option<&(Heading, Arc<Cell>)> {
        let at =
            self.headings.binary_search_by_key(&cell.column, |(_, heading)| heading.column).ok()?;
        Some(&self.headings[at])
    }

    fn column_of(&self, cell: &Cell) -> Option<Column> {
        self.heading(cell)?.0.column()
    }

    /// The error for the first of `rows`, if it passes for a header but could belong to this table.
    fn could_hold(&self, rows: &[(u32, &[Arc<Cell>])]) -> Option<Diagnostic> {
        let cells = rows[0].1;
        let fits = match cells {
            // A choice in a dialogue may be written `[Join]`.
            [lone] if is_bracketed(lone) => self.column_of(lone) == Some(Column::Text),
            _ => {
                !is_note(cells)
                    && cells.iter().all(|cell| self.heading(cell).is_some() && !is_bracketed(cell))
            }
        };
        let next = rows.windows(2).take_while(|_| fits).find(|pair| !is_note(pair[1].1));
        let has_rows = next.is_some_and(|pair| {
            !(is_set_apart(pair[0].0, pair[1].0, pair[1].1) && names_columns(pair[1].1))
        });
        let (_, name) = self
            .headings
            .iter()
            .take_while(|_| fits)
            .find(|(heading, _)| heading.column().is_some())?;
        doubtful_header(cells, &name.text, has_rows)
    }

    /// Whether the cell that makes its row a note could be the words of a line.
    fn could_be_words(&self, cell: &Cell) -> bool {
        // In the first column, a `#` before a word is how a row is taken out.
        let is_first = cell.column == self.headings[0].1.column;
        let after = &cell.text[1..];
        self.column_of(cell) == Some(Column::Text)
            && (is_a_curse(after)
                || after.starts_with(if is_first {
                    char::is_numeric
                } else {
                    char::is_alphanumeric
                }))
    }

    fn read(&mut self, row: u32, cells: &[Arc<Cell>], report: &mut Vec<Diagnostic>) -> Entry {
        let mut record = Record::new(self.table, !self.has_records, cells[0].clone());
        // Whatever else is wrong with such a row follows from that.
        let mut counting = cells.iter().filter(|cell| self.column_of(cell).is_some());
        if let Some(error) =
            cells.iter().find_map(cut_short).or_else(|| counting.find_map(struck_through))
        {
            report.push(error);
            // Its group is kept, so that the rules which ask for that get no error too.
            let group = cells.iter().find(|cell| self.column_of(cell) == Some(Column::Group));
            record.cells.extend(group.map(|cell| (Column::Group, cell.clone())));
            return Entry::Record(Record { damaged: true, ..record });
        }
        for cell in cells {
            match self.heading(cell) {
                Some((Heading::Notes, _)) => record.comments.push(cell.text.clone()),
                Some(&(Heading::Known(column), ref name))
                    if column.is_in(self.table) && name.flaw != Some(Flaw::Struck) =>
                {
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
        report.extend(empty_rule(&record, row));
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
        if let Some(error) = struck_through(&heading) {
            return Some(error.also(cell.whole(), "its column is still filled"));
        }
        Some(unknown_column(&heading, self.table).also(cell.whole(), "so this would be ignored"))
    }
}
