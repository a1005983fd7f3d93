//! Cells that know their place. Every later stage points at these, and none knows a file format.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// A file, or one sheet of a workbook.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Origin {
    pub path: PathBuf,
    pub sheet: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub origin: Arc<Origin>,
    /// From 1. In the text form, the line.
    pub row: u32,
    /// From 1. The text form has none.
    pub column: Option<u32>,
    /// The line of a text file on which it begins. Line breaks inside cells put that past the row.
    pub line: u32,
    /// In the text form, what stands before it on its line.
    pub lead: String,
    /// Without the spaces around it.
    pub text: String,
    pub flaw: Option<Flaw>,
}

/// What a file holds in place of what the writer typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flaw {
    /// The start of a cell that has this delimiter in it, and no quotes around it.
    CutShort(u8),
    Date,
    ErrorValue,
    /// All or some of it has a line through it.
    Struck,
    /// A number or a truth value, which has lost its spelling. That matters only in a line's words.
    Value,
    UnsavedFormula,
}

/// A stretch of a cell's text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

/// A stretch of a particular cell.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub cell: Arc<Cell>,
    pub span: Span,
}

impl Cell {
    pub fn in_table(origin: &Arc<Origin>, row: u32, column: u32, text: &str) -> Self {
        Self { column: Some(column), ..Self::on_line(origin, row, "", trim(text)) }
    }

    pub fn on_line(origin: &Arc<Origin>, line: u32, lead: &str, text: &str) -> Self {
        let (origin, lead, text) = (origin.clone(), lead.to_owned(), text.to_owned());
        Self { origin, row: line, column: None, line, lead, text, flaw: None }
    }

    pub fn spot(self: &Arc<Self>, span: Span) -> Spot {
        Spot { cell: self.clone(), span }
    }

    pub fn whole(self: &Arc<Self>) -> Spot {
        self.spot((0..self.text.len()).into())
    }
}

impl Origin {
    pub fn file(path: impl Into<PathBuf>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), sheet: None })
    }

    /// Stands for all of it, in a message about no cell in particular.
    pub fn whole(self: &Arc<Self>) -> Spot {
        Arc::new(Cell::on_line(self, 0, "", "")).whole()
    }
}

impl Span {
    pub fn to(self, end: Self) -> Self {
        Self { start: self.start, end: end.end }
    }
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

impl Spot {
    pub fn text(&self) -> &str {
        &self.cell.text[self.span.start..self.span.end]
    }
}

/// Spaces, including those that cannot be seen or broken at.
pub(crate) fn is_space(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(letter, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}
