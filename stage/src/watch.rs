//! Notices when scripts and stages are saved.
//!
//! It compares sizes and dates and asks the system for no events, since those miss saves to a network
//! drive, and spreadsheet programs save by a series of renames that would each count as one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use loiter_compiler::tooling::{files_in, is_script};

use crate::load::is_stage;

/// `None` for a file that is not there.
type Stamps = BTreeMap<PathBuf, Option<(u64, SystemTime)>>;

/// Some files and folders, as they were last seen.
pub struct Watch {
    paths: Vec<PathBuf>,
    seen: Stamps,
    /// How they were at the latest look, if that differed.
    changing: Option<Stamps>,
}

impl Watch {
    /// How often to look.
    pub const INTERVAL: Duration = Duration::from_millis(150);

    /// Make it before the files are read, so that no save can slip in between.
    pub fn new(paths: &[PathBuf]) -> Self {
        let mut watch = Self { paths: paths.to_vec(), seen: Stamps::new(), changing: None };
        watch.seen = watch.look();
        watch
    }

    /// Also watches these, which the others turned out to need.
    pub fn include(&mut self, files: &[PathBuf]) {
        for file in files {
            self.seen.entry(file.clone()).or_insert_with(|| {
                self.paths.push(file.clone());
                stamp(file)
            });
        }
    }

    /// Whether something has changed, and has stayed so since the look before.
    pub fn has_changed(&mut self) -> bool {
        let now = self.look();
        let is_steady = self.changing.take().is_some_and(|before| before == now);
        if is_steady {
            self.seen = now;
        } else if now != self.seen {
            self.changing = Some(now);
        }
        is_steady
    }

    /// Returns once something has changed.
    pub fn wait(&mut self) {
        while !self.has_changed() {
            thread::sleep(Self::INTERVAL);
        }
    }

    fn look(&self) -> Stamps {
        let files = self.paths.iter().flat_map(|path| match files_in(path) {
            Ok(files) if path.is_dir() => {
                files.into_iter().filter(|file| is_script(file) || is_stage(file)).collect()
            }
            _ => vec![path.clone()],
        });
        files.map(|file| (file.clone(), stamp(&file))).collect()
    }
}

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
