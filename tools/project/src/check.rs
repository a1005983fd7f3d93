//! Checks scripts and stages without playing them.

use std::path::PathBuf;

use loiter_compiler::tooling::{Released, files_in, is_script, is_stage_sheet};
use loiter_compiler::{Compiler, Diagnostic, Encoding};
use rustc_hash::FxHashSet;

use crate::load::{check_stages, is_stage, place, scripts_of};

/// What a check found.
pub struct Inspection {
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Things that are worth knowing but are no mistake.
    pub remarks: Vec<String>,
    /// The script files that were read, included ones too.
    pub scripts: Vec<PathBuf>,
    /// Those, and the stages with their sheets.
    pub files: Vec<PathBuf>,
}

/// Checks all the scripts of some files, stages and folders as one build, then each stage.
/// With a `released` build, it also says what saves from that would lose.
pub fn inspect(
    paths: &[PathBuf],
    encoding: Option<Encoding>,
    released: Option<Released>,
) -> Inspection {
    let (mut stages, mut sources): (Vec<PathBuf>, Vec<PathBuf>) =
        paths.iter().cloned().partition(|path| is_stage(path));
    sources.retain(|path| {
        let files = if path.is_dir() { files_in(path).unwrap_or_default() } else { Vec::new() };
        stages.extend(files.iter().filter(|file| is_stage(file)).cloned());
        // A folder of nothing but stages is not short of scripts.
        files.iter().any(|file| is_script(file)) || !files.iter().any(|file| is_stage(file))
    });
    let listed = stages.iter().flat_map(|stage| scripts_of(stage).content).flatten();
    let mut seen = FxHashSet::default();
    sources.extend(
        listed.filter(|path| (is_script(path) || path.is_dir()) && seen.insert(place(path))),
    );

    let build = sources
        .into_iter()
        .fold(Compiler::new().encoding(encoding).against(released), Compiler::path)
        .compile();
    let loaded = check_stages(stages.iter().filter(|stage| seen.insert(place(stage))), encoding);
    let is_of_a_script =
        |found: &Diagnostic| is_script(found.place().file()) || found.place().file().is_dir();
    let (mut diagnostics, mut remarks) =
        (build.diagnostics().to_vec(), build.notes().map(str::to_owned).collect::<Vec<_>>());
    diagnostics.retain(|found| !loaded.settles(found));
    let mut told: FxHashSet<String> = remarks.iter().cloned().collect();
    remarks.extend(loaded.remarks.into_iter().filter(|remark| told.insert(remark.clone())));
    diagnostics.extend(loaded.diagnostics.into_iter().filter(|found| !is_of_a_script(found)));
    let scripts: Vec<PathBuf> = build.files().map(PathBuf::from).collect();
    stages.extend(loaded.files.into_iter().filter(|file| is_stage_sheet(file)));
    Inspection { diagnostics, remarks, files: [&scripts[..], &stages].concat(), scripts }
}
