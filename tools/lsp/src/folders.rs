//! The editor's names for folders. Through a symbolic link they differ from the compiler's.

use std::path::{Path, PathBuf};

use loiter_compiler::editing::canonical;

/// Folders, each with the editor's name for it and its canonical one.
#[derive(Default)]
pub(crate) struct Folders(Vec<Folder>);

struct Folder {
    named: PathBuf,
    real: PathBuf,
}

impl Folders {
    /// All that hold a file, however far up.
    pub fn above(file: &Path) -> Self {
        let mut folders = Self::default();
        for folder in file.ancestors().skip(1) {
            folders.add(folder);
        }
        folders
    }

    pub fn add(&mut self, named: &Path) {
        self.0.push(Folder { named: named.to_owned(), real: canonical(named) });
    }

    pub fn remove(&mut self, named: &Path) {
        self.0.retain(|folder| folder.named != named);
    }

    /// Their canonical names.
    pub fn real(&self) -> Vec<PathBuf> {
        self.0.iter().map(|folder| folder.real.clone()).collect()
    }

    /// The editor's name for a file, by way of the nearest of all these folders that holds it.
    pub fn name<'a>(among: impl IntoIterator<Item = &'a Self>, file: &Path) -> Option<PathBuf> {
        let folders = among.into_iter().flat_map(|folders| &folders.0);
        let ways = folders.filter_map(|it| Some((&it.named, file.strip_prefix(&it.real).ok()?)));
        let (folder, rest) = ways.min_by_key(|(_, rest)| rest.iter().count())?;
        Some(folder.join(rest))
    }
}
