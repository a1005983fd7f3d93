//! What the debugger is started on.

use std::io;
use std::path::{Path, PathBuf};

use loiter_compiler::Encoding;
use loiter_stage::Recording;

/// What to show.
pub enum Subject {
    /// A stage, a script or a built file, which is loaded again whenever it is saved.
    Files(Files),
    /// A game's recording, and where it is from.
    Recording(PathBuf, Recording),
}

/// What `loiter run` would be given.
#[derive(Clone)]
pub struct Files {
    /// A file, or a folder with one stage.
    pub path: PathBuf,
    /// If that is one of the runs in a folder that `loiter verify --save` wrote, all of them.
    pub runs: Vec<PathBuf>,
    /// In place of the stage's.
    pub seed: Option<u64>,
    /// The size of the cast.
    pub actors: Option<usize>,
    /// Of the text files that are not UTF-8.
    pub encoding: Option<Encoding>,
    /// The translation to show.
    pub language: Option<PathBuf>,
    /// If it is not to play until it has been edited, the reason to give.
    pub halt: Option<String>,
    /// Writes what is edited on the page.
    pub save: Save,
}

/// Is given a file, what it should still hold, and what it is to hold instead. It gives `false`, and
/// writes nothing, if the file holds something else.
pub type Save = fn(&Path, &[u8], &[u8]) -> io::Result<bool>;
