//! Finds what there is to play in a folder.

use std::path::{Path, PathBuf};

use loiter_compiler::Compiler;
use loiter_compiler::tooling::{files_in, is_script, listed};
use rustc_hash::FxHashSet;

use super::{Loader, is_stage, place, scripts_of};

impl Loader {
    pub(super) fn choose_in(&mut self, folder: &Path) -> Option<PathBuf> {
        let files = files_in(folder).map_or_else(
            |error| self.refuse(folder, format!("the folder cannot be read: {error}")),
            Some,
        )?;
        let (stages, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_stage(file));
        let mut found = if stages.is_empty() {
            others.into_iter().filter(|file| is_script(file)).collect()
        } else {
            stages
        };
        let shallowest = found.iter().map(|file| file.iter().count()).min();
        found.retain(|file| Some(file.iter().count()) == shallowest);
        match &found[..] {
            [] => self.refuse(folder, "there is no stage or script in this folder"),
            [_] => found.pop(),
            several => {
                let files = listed(several.iter().map(|file| file.to_string_lossy()));
                self.refuse(folder, format!("this folder has {files}; name the one to play"))
            }
        }
    }

    /// Its stages, and those of its scripts that no stage lists and no script includes.
    pub(super) fn playable_in(&mut self, folder: &Path) -> Option<Vec<PathBuf>> {
        let files = files_in(folder).map_or_else(
            |error| self.refuse(folder, format!("the folder cannot be read: {error}")),
            Some,
        )?;
        let (mut playable, scripts): (Vec<_>, Vec<_>) = files
            .into_iter()
            .filter(|file| is_stage(file) || is_script(file))
            .partition(|file| is_stage(file));
        let listed = playable.iter().flat_map(|stage| scripts_of(stage).content).flatten();
        let mut covered: FxHashSet<PathBuf> = listed.map(|path| place(&path)).collect();
        let is_covered = |covered: &FxHashSet<PathBuf>, script: &Path| {
            place(script).ancestors().any(|known| covered.contains(known))
        };
        if !scripts.iter().all(|script| is_covered(&covered, script)) {
            for script in &scripts {
                covered.extend(
                    Compiler::new()
                        .encoding(self.encoding)
                        .path(script)
                        .compile()
                        .files()
                        .skip(1)
                        .map(place),
                );
            }
        }
        playable.extend(scripts.into_iter().filter(|script| !is_covered(&covered, script)));
        if playable.is_empty() {
            self.refuse(folder, "there is no stage or script in this folder")
        } else {
            Some(playable)
        }
    }
}
