//! Writes the `.rules` text form.

use super::{blanks, comment_lines, content, note_lines};
use crate::table::{Column, Document, Entry, Record, Table};

pub(super) fn write(document: &Document) -> String {
    let mut lines: Vec<String> = Vec::new();
    let (mut table_above, mut after_note) = (None, false);
    for entry in &document.entries {
        let is_declaration = |table| table == Some(Table::Declarations);
        let runs_on = is_declaration(table_above)
            && is_declaration(entry.record().map(|record| record.table));
        if !(lines.is_empty() || after_note || runs_on) {
            lines.push(String::new());
        }
        after_note = entry.record().is_none();
        match entry {
            Entry::Note(note) => lines.extend(note_lines(note)),
            Entry::Record(record) => {
                let table_above = table_above.replace(record.table);
                write_record(
                    record,
                    record.starts_table && table_above == Some(Table::Rules),
                    &mut lines,
                );
            }
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// The text form has no header to show where a second table of rules starts afresh, so its first
/// rule says so itself.
fn write_record(record: &Record, starts_afresh: bool, lines: &mut Vec<String>) {
    let text =
        |column| record.get(column).map(|cell| content(column, cell).replace('\n', "\n    "));
    let titled = |word: &str, column| {
        format!("{word}{}:", text(column).map(|title| format!(" {title}")).unwrap_or_default())
    };
    let (first, shown) = match record.table {
        Table::Rules => (titled("Rule", Column::Rule), [Column::Rule; 2]),
        Table::Roles => (titled("Role", Column::Role), [Column::Role; 2]),
        Table::Lines => (titled("Line", Column::Id), [Column::Id; 2]),
        Table::Declarations => {
            let both = [Column::Declare, Column::Value];
            (both.into_iter().filter_map(text).collect::<Vec<_>>().join(" "), both)
        }
    };
    lines.push(first);
    for &column in Column::ALL.iter().filter(|column| !shown.contains(column)) {
        let blank = blanks()
            .into_iter()
            .find(|blank| blank.0 == column && starts_afresh && record.table == Table::Rules);
        lines.extend(
            text(column)
                .or(blank.map(|blank| blank.1))
                .map(|value| format!("  {}: {value}", key(column))),
        );
    }
    lines.extend(comment_lines(record).map(|comment| format!("  Comment: {comment}")));
}

/// `NEXT_STATE` is `Next-State`.
pub(crate) fn key(column: Column) -> String {
    let name = if column == Column::Precondition { "PRE" } else { column.name() };
    let words = name.split('_').map(|word| format!("{}{}", &word[..1], word[1..].to_lowercase()));
    words.collect::<Vec<_>>().join("-")
}
