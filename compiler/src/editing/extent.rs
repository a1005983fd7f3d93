//! Places in the files that an editor shows.

use std::path::{Path, PathBuf};

use crate::resolve::identity;

/// A place between two letters of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    /// From 0.
    pub line: usize,
    /// In bytes of the line, as the workspace gives it.
    pub column: usize,
}

/// A stretch of a file. In a workbook, an empty one at the start of a row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    /// As [`canonical`] gives it.
    pub file: PathBuf,
    /// Where it begins.
    pub start: Point,
    /// Just past its last letter.
    pub end: Point,
}

/// The one name of a file, whether or not it has been saved yet.
pub fn canonical(path: &Path) -> PathBuf {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) => identity(&identity(folder).join(name)),
        None => identity(path),
    }
}
