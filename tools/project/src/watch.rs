//! Notices when scripts and stages are saved.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use loiter_compiler::tooling::{Poller, Stamp, files_in, is_script};

use crate::load::is_stage;

type Stamps = BTreeMap<PathBuf, Stamp>;

/// Some files and folders, as they were last seen.
pub struct Watch {
    paths: Vec<PathBuf>,
    poller: Poller<Stamps>,
}

impl Watch {
    /// How often to look.
    pub const INTERVAL: Duration = Duration::from_millis(150);

    /// Make it before the files are read, so that no save can slip in between.
    pub fn new(paths: &[PathBuf]) -> Self {
        Self { paths: paths.to_vec(), poller: Poller::new(look_at(paths)) }
    }

    /// Calls `read`, and from then on also watches the `files` that it turned out to need.
    ///
    /// One that was not yet watched may have been saved since it was read, so all are then read again.
    pub fn read<T>(&mut self, read: impl Fn() -> T, files: impl Fn(&T) -> &[PathBuf]) -> T {
        loop {
            let (outcome, watched) = (read(), self.paths.len());
            self.include(files(&outcome));
            if self.paths.len() == watched {
                return outcome;
            }
        }
    }

    fn include(&mut self, files: &[PathBuf]) {
        for file in files {
            self.poller.read.entry(file.clone()).or_insert_with(|| {
                self.paths.push(file.clone());
                Stamp::of(file)
            });
        }
    }

    /// Takes the files as they are now for read. Call it before they are.
    pub fn catch_up(&mut self) {
        self.poller = Poller::new(look_at(&self.paths));
    }

    /// Whether something has changed, and has stayed so since the look before.
    pub fn has_changed(&mut self) -> bool {
        self.poller.has_changed(look_at(&self.paths))
    }

    /// Returns once something has changed.
    pub fn wait(&mut self) {
        while !self.has_changed() {
            thread::sleep(Self::INTERVAL);
        }
    }
}

fn look_at(paths: &[PathBuf]) -> Stamps {
    let files = paths.iter().flat_map(|path| match files_in(path) {
        Ok(files) if path.is_dir() => {
            files.into_iter().filter(|file| is_script(file) || is_stage(file)).collect()
        }
        _ => vec![path.clone()],
    });
    files.map(|file| (file.clone(), Stamp::of(&file))).collect()
}
