//! One language's rows, as every format reads and writes them.

use super::columns::OwnColumns;
use super::row::{Note, Row};
use super::source_lines::SourceLine;

/// One language's translations of the lines of a build.
pub struct Strings<'a> {
    pub(super) lines: &'a [SourceLine],
    pub(super) preface: Vec<Note>,
    pub(super) columns: OwnColumns,
    /// One for each of `lines`, in the same order, and then those whose line is gone.
    pub(super) rows: Vec<Row>,
    pub(super) ending: Vec<Note>,
    /// Its code, if that is known.
    pub(super) language: Option<String>,
    /// Those of the PO file that was merged last.
    pub(super) headers: Vec<(String, String)>,
}
