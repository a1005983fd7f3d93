//! Checks scripts and stages without playing them.

use std::path::PathBuf;

use loiter_compiler::tooling::{files_in, is_script};
use loiter_compiler::{Compiler, Diagnostic};
use rustc_hash::FxHashSet;

use crate::load::{is_stage, load, scripts_of};

/// What a check found.
pub struct Inspection {
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Things that are worth knowing but are no mistake.
    pub remarks: Vec<String>,
    /// The script files that were read, included ones too.
    pub scripts: Vec<PathBuf>,
    /// Those, and the stages.
    pub files: Vec<PathBuf>,
}

/// Checks all the scripts of some files, stages and folders as one build, then each stage.
pub fn inspect(paths: &[PathBuf]) -> Inspection {
    let (mut stages, mut sources): (Vec<PathBuf>, Vec<PathBuf>) =
        paths.iter().cloned().partition(|path| is_stage(path));
    sources.retain(|path| {
        let files = if path.is_dir() { files_in(path).unwrap_or_default() } else { Vec::new() };
        stages.extend(files.iter().filter(|file| is_stage(file)).cloned());
        // A folder of nothing but stages is not short of scripts.
        files.iter().any(|file| is_script(file)) || !files.iter().any(|file| is_stage(file))
    });
    let listed = stages.iter().flat_map(|stage| scripts_of(stage).content).flatten();
    sources.extend(listed.filter(|path| is_script(path) || path.is_dir()));

    let build = sources.into_iter().fold(Compiler::new(), Compiler::path).compile();
    let (mut diagnostics, mut remarks) = (build.diagnostics().to_vec(), Vec::new());
    let mut seen = FxHashSet::default();
    for stage in stages
        .iter()
        .filter(|stage| seen.insert(stage.canonicalize().unwrap_or(stage.to_path_buf())))
    {
        let loaded = load(stage, None);
        let is_of_a_script =
            |found: &Diagnostic| is_script(found.place().file()) || found.place().file().is_dir();
        diagnostics.extend(loaded.diagnostics.into_iter().filter(|found| !is_of_a_script(found)));
        remarks.extend(loaded.remarks);
    }
    let scripts: Vec<PathBuf> = build.files().map(PathBuf::from).collect();
    Inspection { diagnostics, remarks, files: [&scripts[..], &stages].concat(), scripts }
}
