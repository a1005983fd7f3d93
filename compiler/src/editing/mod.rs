//! What an editor needs to know about scripts that are being typed. Not part of the public API.
//!
//! Names are found from the tokens of each cell and not from its syntax tree, so a mistake hides none.

mod completion;
mod excerpts;
mod file;
mod findings;
mod hover;
mod mentions;
mod navigation;
mod source;
mod survey;
mod workspace;

use std::path::PathBuf;

pub use completion::{Completion, Suggestion};
pub use excerpts::Excerpts;
pub use findings::Finding;
pub use hover::without_markdown;
pub use mentions::{Kind, Usage};
pub use navigation::Section;
pub use workspace::{Workspace, canonical};

/// A place between two letters of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    /// From 0.
    pub line: usize,
    /// In bytes of [`Workspace::line`].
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
