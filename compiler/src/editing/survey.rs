//! Finds the scripts around the open ones, and notices when that may have changed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use super::extent::canonical;
use crate::read::is_script;
use crate::read::stamps::Stamp;

/// An editor may be started in a home folder, or among a game's assets and data tables.
const MOST_ENTRIES: usize = 20_000;
const LARGEST_BYTES: u64 = 2 << 20;

#[derive(Default)]
pub(super) struct Survey {
    pub scripts: BTreeSet<PathBuf>,
    /// The symbolic links below the roots that lead to a folder or a script, by where they lead.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The folders in which a new script is likely.
    watched: BTreeMap<PathBuf, Stamp>,
}

impl Survey {
    /// Looks beside each open file, and in and below each root, nearest first.
    pub fn of<'a>(roots: &[PathBuf], open: impl Iterator<Item = &'a PathBuf>) -> Self {
        let mut survey = Self::default();
        for folder in open.filter_map(|file| file.parent()).collect::<BTreeSet<_>>() {
            survey.watched.insert(folder.to_owned(), Stamp::of(folder));
            survey.list(folder, &mut VecDeque::new());
        }
        // Those were found beside an open file, which need not be below a root.
        survey.links.clear();
        survey.watched.extend(roots.iter().map(|root| (root.clone(), Stamp::of(root))));
        let (mut waiting, mut entries) = (VecDeque::from(roots.to_vec()), 0);
        // Links can lead to one folder in many ways, and in circles.
        let mut seen = BTreeSet::new();
        while let Some(folder) = waiting.pop_front().filter(|_| entries < MOST_ENTRIES) {
            if seen.insert(canonical(&folder)) {
                entries += survey.list(&folder, &mut waiting);
            }
        }
        survey
    }

    pub fn is_stale(&self) -> bool {
        self.watched.iter().any(|(folder, stamp)| Stamp::of(folder) != *stamp)
    }

    /// Passes over what a build does. Gives the number of entries.
    fn list(&mut self, folder: &Path, below: &mut VecDeque<PathBuf>) -> usize {
        let (stamp, mut entries) = (Stamp::of(folder), 0);
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            entries += 1;
            let (path, name) = (entry.path(), entry.file_name());
            if [".", "~$"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
                continue;
            }
            let Ok(kind) = entry.file_type() else { continue };
            let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
            let is_small = |path: &Path| path.metadata().is_ok_and(|it| it.len() <= LARGEST_BYTES);
            if is_folder && !path.join("CACHEDIR.TAG").exists() {
                below.push_back(path.clone());
            } else if !is_folder && is_script(&path) && is_small(&path) {
                self.scripts.insert(canonical(&path));
                self.watched.entry(folder.to_owned()).or_insert(stamp);
            } else {
                continue;
            }
            if kind.is_symlink() {
                self.links.entry(canonical(&path)).or_insert(path);
                self.watched.entry(folder.to_owned()).or_insert(stamp);
            }
        }
        entries
    }
}
