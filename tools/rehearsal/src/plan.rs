//! Which runs to play.

use std::path::Path;

use loiter_project::Production;
use loiter_runtime::FaultKind;

/// A rehearsal that is yet to be played.
pub struct Plan<'a> {
    /// Its stage has the first seed, and the length of a run.
    pub production: &'a Production,
    /// How many seeds to play.
    pub runs: u32,
    /// What the user named.
    pub path: &'a Path,
    /// The options that `loiter run` needs to play the same, but for the seed.
    pub options: Vec<String>,
    /// The share of the rules that must fire, and of the lines that must be said.
    pub least_coverage: f64,
    /// The tags to compare with each other. With none, the commonest are.
    pub compared: &'a [String],
    /// Says what a kind of fault means.
    pub explain: fn(FaultKind) -> String,
}

impl Plan<'_> {
    pub(crate) fn seed(&self, run: u32) -> u64 {
        self.production.stage.seed.wrapping_add(run.into())
    }

    /// The command that plays one of the runs again.
    pub(crate) fn command(&self, run: u32) -> String {
        let path = self.path.to_string_lossy();
        let path = if path.starts_with('-') { format!("./{path}").into() } else { path };
        let path = shlex::try_quote(&path).unwrap_or_else(|_| path.clone());
        let options: String = self.options.iter().map(|option| format!(" {option}")).collect();
        format!("loiter run {path} --seed {}{options}", self.seed(run))
    }
}
