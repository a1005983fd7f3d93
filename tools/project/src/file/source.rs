//! Where each part of a stage is written: in its file, or in a cell of one of its sheets.

use std::ops::Range;
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::ListCell;
use loiter_compiler::{Code, Diagnostic};

use super::Mistake;

/// A span within the text is one of bytes. Each position past its end stands for a cell, so all that
/// checks a stage can point at either.
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
    cells: Vec<ListCell>,
}

impl Source {
    pub fn new(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text, cells: Vec::new() }
    }

    /// Gives the span that stands for it.
    pub fn add(&mut self, cell: &ListCell) -> Range<usize> {
        self.cells.push(cell.clone());
        let position = self.text.len() + self.cells.len();
        position..position + 1
    }

    pub fn diagnostic(&self, code: Code, Mistake { span, message, hint }: Mistake) -> Diagnostic {
        let cell = span.as_ref().and_then(|span| self.cell(span));
        let diagnostic = match cell {
            Some(cell) => cell.diagnostic(code, message),
            None => Diagnostic::in_text(code, &self.path, &self.text, span, message),
        };
        hint.into_iter().fold(diagnostic, Diagnostic::hint)
    }

    /// A file that the stage names.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"))
    }

    fn cell(&self, span: &Range<usize>) -> Option<&ListCell> {
        self.cells.get(span.start.checked_sub(self.text.len() + 1)?)
    }
}
