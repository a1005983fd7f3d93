//! Looks for the values that best meet a stage's targets.

use std::io;

use loiter_project::Production;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::breeding::{Breeder, Genes};
use crate::report::Report;
use crate::trial::Trial;

/// So many sets are tried side by side, and so many of the best so far are the next ones' parents.
const GENERATION: usize = 16;
/// This share of the tries is by chance, so that the search does not settle near its first good find.
const SURVEY: f64 = 0.25;
/// After so many children that have all been tried before, the next is a stranger.
const PATIENCE: usize = 20;

/// How the next values to try are found.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// From the best so far.
    Genetic,
    /// By chance alone.
    Random,
}

/// What to search, and how long.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// Its stage has the dials, the targets and the first seed.
    pub production: &'a Production,
    /// How the next values are found.
    pub method: Method,
    /// How many sets of values to try.
    pub tries: usize,
    /// On how many seeds each is played.
    pub runs: u32,
    /// On how many other seeds the best is played afterwards.
    pub checks: u32,
}

impl<'a> Search<'a> {
    /// Works on all cores, and calls `tried` after each set, from any thread.
    pub fn run(self, tried: impl Fn() + Sync) -> io::Result<Report<'a>> {
        let stage = &self.production.stage;
        let seeds = (0..u64::from(self.runs) + u64::from(self.checks))
            .map(|it| stage.seed.wrapping_add(it));
        let seeds: Vec<u64> = seeds.collect();
        let (seen, unseen) = seeds.split_at(self.runs as usize);
        let play = |values: Vec<f64>, seeds| {
            Trial::of(values.clone(), self.production.tuned(&values), seeds)
        };

        let mut breeder = Breeder::new(&stage.dials, stage.seed);
        let tries = (self.tries as f64).min(breeder.variety()) as usize;
        let (mut known, mut misses) = (FxHashSet::default(), Vec::new());
        let mut best: Vec<(f64, Genes, Trial)> = Vec::new();
        while known.len() < tries {
            let parents: Vec<&Genes> = best.iter().map(|it| &it.1).collect();
            let count = GENERATION.min(tries - known.len());
            let brood = (0..count).map(|_| self.conceive(&mut breeder, &parents, &mut known));
            let brood: Vec<Genes> = brood.collect();
            let trials = brood.into_par_iter().map(|genes| {
                let trial = play(breeder.values(&genes), seen);
                tried();
                (trial.loss(&stage.targets), genes, trial)
            });
            let trials: Vec<_> = trials.collect();
            misses.extend(trials.iter().map(|it| it.2.miss(&stage.targets)));
            best.extend(trials);
            // The sort is stable, so of equals the first stays ahead, and that is what is written.
            best.sort_by(|one, other| one.0.total_cmp(&other.0));
            best.truncate(GENERATION);
        }
        let mut found = best.swap_remove(0).2;
        if let Err(why) = &found.figures {
            return Err(io::Error::other(format!("none of the values could be played: {why}")));
        }
        // A param that makes nothing better stays as it is.
        for (at, dial) in stage.dials.iter().enumerate() {
            let mut values = found.values.clone();
            let Some(number) = dial.written_number().filter(|&it| it != values[at]) else {
                continue;
            };
            values[at] = number;
            let trial = play(values, seen);
            if trial.loss(&stage.targets) <= found.loss(&stage.targets) {
                found = trial;
            }
        }
        let written = Trial::of(Vec::new(), Ok(self.production.clone()), unseen);
        Ok(Report {
            search: self,
            misses,
            written,
            checked: play(found.values.clone(), unseen),
            found,
        })
    }

    /// A set that has not been tried. There must be one left.
    fn conceive(
        self,
        breeder: &mut Breeder,
        parents: &[&Genes],
        known: &mut FxHashSet<Genes>,
    ) -> Genes {
        let progress = known.len() as f64 / self.tries as f64;
        let breeds = self.method == Method::Genetic && progress >= SURVEY && !parents.is_empty();
        let mut children = if breeds { PATIENCE } else { 0 };
        loop {
            let genes = match children {
                _ if known.is_empty() => breeder.as_written(),
                0 => breeder.at_random(),
                _ => breeder.child(parents, progress),
            };
            if known.insert(genes.clone()) {
                return genes;
            }
            children = children.saturating_sub(1);
        }
    }
}
