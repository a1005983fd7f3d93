//! Which runs to play, and playing them on all cores.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use loiter_project::Production;
use loiter_runtime::FaultKind;
use rayon::prelude::*;

use crate::fingerprints::check_tags;
use crate::heat::Grid;
use crate::observe::observe;
use crate::report::Report;
use crate::tally::Tally;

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

/// A tally, or the earliest run that could not be played.
type Outcome = Result<Tally, (u32, io::Error)>;

impl Plan<'_> {
    /// Calls `played` after each run, from any thread.
    pub fn rehearse(&self, played: impl Fn() + Sync) -> io::Result<Report<'_>> {
        check_tags(self.production, self.compared)?;
        let grid = Grid::over(self.production);
        let first_broken = AtomicU32::new(u32::MAX);
        // Earlier runs go on after an error, so that the same one is told on any number of threads.
        let runs = (0..self.runs).into_par_iter();
        let runs = runs.filter(|&run| run < first_broken.load(Ordering::Relaxed));
        let outcomes = runs.map_with(self.production.clone(), |production, run| {
            production.stage.seed = self.seed(run);
            let outcome = observe(production, run, grid).map_err(|error| {
                first_broken.fetch_min(run, Ordering::Relaxed);
                (run, error)
            });
            played();
            outcome
        });
        match outcomes.reduce(|| Ok(Tally::default()), combine) {
            Ok(tally) => Ok(Report::new(self, tally, grid)),
            Err((run, error)) => {
                Err(io::Error::other(format!("{error}; see it with: {}", self.command(run))))
            }
        }
    }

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

fn combine(earlier: Outcome, later: Outcome) -> Outcome {
    let mut tally = earlier?;
    tally.absorb(later?);
    Ok(tally)
}
