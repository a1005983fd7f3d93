//! Plays a plan's runs on all cores.

use std::io;
use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;

use crate::fingerprints::check_tags;
use crate::heat::Grid;
use crate::observe::observe;
use crate::plan::Plan;
use crate::report::Report;
use crate::tally::Tally;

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
}

fn combine(earlier: Outcome, later: Outcome) -> Outcome {
    let mut tally = earlier?;
    tally.absorb(later?);
    Ok(tally)
}
