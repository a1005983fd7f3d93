//! The one model of a script's tables, whatever file they came from.

mod column;
mod damage;
mod doubts;
mod layout;
mod points;

use std::sync::Arc;

pub(crate) use column::{Column, Declaration, Heading, Table};
pub(crate) use damage::{ERROR_VALUES, cut_short, inspect};
pub use doubts::names_a_total;
pub(crate) use doubts::{doubtful_comment, is_a_curse};
pub(crate) use layout::{header_strength, lay_out};
pub(crate) use points::doubtful_points;

use crate::cell::{Cell, Origin};
use crate::diagnostic::{Code, Diagnostic};

/// One script as it was written, without what it includes.
pub(crate) struct Document {
    pub name: String,
    pub origin: Arc<Origin>,
    /// Whether its workbook has other scripts too.
    pub shares_file: bool,
    /// Whether it is on a hidden sheet.
    pub is_hidden: bool,
    pub entries: Vec<Entry>,
}

pub(crate) enum Entry {
    Record(Record),
    Note(Note),
}

/// A rule, a role, a declaration or a line.
pub(crate) struct Record {
    pub table: Table,
    /// Blank `ROLE` and `STATE` start afresh here.
    pub starts_table: bool,
    /// Stands for the whole record.
    pub anchor: Arc<Cell>,
    /// Only those that are filled.
    pub cells: Vec<(Column, Arc<Cell>)>,
    pub comments: Vec<String>,
    /// A cell was left out with an error, so that what seems to be missing may not be.
    pub damaged: bool,
}

/// A row or line that is for people only.
pub(crate) struct Note {
    pub cell: Arc<Cell>,
    pub text: String,
    /// The `ROLE` and `STATE` of a rule, or the `GROUP` of a line, that is commented out.
    pub would_set: Vec<(Column, String)>,
}

impl Document {
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.entries.iter().filter_map(Entry::record)
    }
}

impl Entry {
    pub fn record(&self) -> Option<&Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }
}

impl Record {
    pub fn new(table: Table, starts_table: bool, anchor: Arc<Cell>) -> Self {
        Self {
            table,
            starts_table,
            anchor,
            cells: Vec::new(),
            comments: Vec::new(),
            damaged: false,
        }
    }

    pub fn get(&self, column: Column) -> Option<&Arc<Cell>> {
        self.cells.iter().find(|(of, _)| *of == column).map(|(_, cell)| cell)
    }

    /// Takes in a cell, unless there is something wrong with it.
    pub fn put(&mut self, column: Column, cell: &Arc<Cell>, report: &mut Vec<Diagnostic>) {
        let problem = inspect(column, cell).err().or_else(|| {
            let message = format!("`{}` is given twice", column.name());
            let diagnostic = Diagnostic::new(Code::Duplicate, cell.whole(), message);
            Some(
                diagnostic
                    .also(self.get(column)?.whole(), "the first")
                    .hint("Put both in one cell."),
            )
        });
        match problem {
            Some(diagnostic) => {
                report.push(diagnostic);
                self.damaged = true;
            }
            None => self.cells.push((column, cell.clone())),
        }
    }

    /// The kind of declaration that this is, and its value.
    pub fn declaration(&self) -> Option<(Declaration, &Arc<Cell>)> {
        Some((Declaration::of(&self.get(Column::Declare)?.text)?, self.get(Column::Value)?))
    }
}

/// The error for a heading or key that `table` does not have.
pub(crate) fn unknown_column(name: &Arc<Cell>, table: Table) -> Diagnostic {
    let message = format!("a table of {} has no column `{}`", table.describe(), name.text);
    let diagnostic = Diagnostic::new(Code::UnknownColumn, name.whole(), message);
    if let Heading::Known(column) = Heading::of(&name.text) {
        return diagnostic.hint(match (table, column) {
            (Table::Rules, Column::Condition) => "Did you mean `PRECONDITION`?",
            (Table::Lines, Column::Precondition) => "Did you mean `CONDITION`?",
            _ => "Rules, roles, declarations and lines each go in a table of their own.",
        });
    }
    let own =
        Column::ALL.iter().filter(|column| column.is_in(table)).flat_map(|column| column.names());
    let typed = name.text.trim_matches(['[', ']']).replace([' ', '-'], "_");
    diagnostic
        .suggest(&typed, own.chain(&["COMMENT"]))
        .or_hint("For notes, name it `COMMENT`, or start its name with `#`.")
}
