//! Arranges a script in rows and columns, and writes those as CSV or TSV.

use super::{comment_lines, content, note_lines};
use crate::table::{Column, Document, Entry, Record, Table};

pub(super) enum Row {
    Empty,
    Note(String),
    /// `None` is the column for comments.
    Header(Vec<Option<Column>>),
    Cells(Vec<String>),
}

pub(super) fn arrange(document: &Document) -> Vec<Row> {
    let tables = [Table::Rules, Table::Roles, Table::Declarations, Table::Lines]
        .map(|table| (table, columns(document, table)));
    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for entry in &document.entries {
        let record = match entry {
            Entry::Note(note) => {
                notes.extend(note_lines(note).map(Row::Note));
                continue;
            }
            Entry::Record(record) => record,
        };
        let columns = tables
            .iter()
            .find(|(table, _)| *table == record.table)
            .map_or(&[][..], |(_, columns)| columns);
        if record.starts_table && !rows.is_empty() {
            rows.push(Row::Empty);
        }
        rows.append(&mut notes);
        if record.starts_table {
            rows.push(Row::Header(columns.to_vec()));
        }
        rows.push(Row::Cells(columns.iter().map(|&column| cell(record, column)).collect()));
    }
    rows.append(&mut notes);
    rows
}

/// Every table of one kind gets the same columns, so that they line up.
fn columns(document: &Document, table: Table) -> Vec<Option<Column>> {
    let records = || document.records().filter(|record| record.table == table);
    let usual = [
        Column::State,
        Column::Precondition,
        Column::Action,
        Column::Min,
        Column::Max,
        Column::Declare,
        Column::Value,
        Column::Group,
        Column::Condition,
        Column::Text,
    ];
    let is_wanted = |&column: &Column| {
        column.is_in(table)
            && (usual.contains(&column) || records().any(|r| r.get(column).is_some()))
    };
    let mut columns: Vec<_> = Column::ALL.iter().copied().filter(is_wanted).map(Some).collect();
    columns.sort_by_key(|&column| table == Table::Lines && column == Some(Column::Cooldown));
    // In front, a name such as `#1` would turn its row into a note.
    if records()
        .any(|record| record.get(Column::Rule).is_some_and(|name| name.text.starts_with('#')))
    {
        columns.rotate_left(1);
    }
    columns.extend(records().any(|record| !record.comments.is_empty()).then_some(None));
    columns
}

fn cell(record: &Record, column: Option<Column>) -> String {
    match column {
        Some(column) => record.get(column).map(|cell| content(column, cell)).unwrap_or_default(),
        None => comment_lines(record).collect::<Vec<_>>().join("\n"),
    }
}

impl Row {
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::Empty => Vec::new(),
            Self::Note(text) => vec![text.clone()],
            Self::Header(columns) => columns
                .iter()
                .map(|column| format!("[{}]", column.map_or("COMMENT", Column::name)))
                .collect(),
            Self::Cells(cells) => cells.clone(),
        }
    }
}

pub(super) fn delimited(rows: &[Row], delimiter: u8) -> csv::Result<Vec<u8>> {
    let rows: Vec<Vec<String>> = rows.iter().map(Row::texts).collect();
    // Excel takes a file without this mark to be in the local code page.
    let mark = if rows.iter().flatten().all(|text| text.is_ascii()) { "" } else { "\u{feff}" };
    let width = rows.iter().map(Vec::len).max().unwrap_or(0).max(2);
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).from_writer(mark.as_bytes().to_vec());
    for row in &rows {
        writer.write_record(fields(row, width))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// At least `width` of them.
pub(super) fn fields(row: &[String], width: usize) -> Vec<String> {
    // The space, which reading drops, keeps a spreadsheet from seeing a formula.
    let guarded = |text: &String| match text.starts_with(['=', '+', '-', '@']) {
        true => format!(" {text}"),
        false => text.clone(),
    };
    let mut fields: Vec<String> = row.iter().map(guarded).collect();
    fields.resize(width.max(row.len()), String::new());
    fields
}
