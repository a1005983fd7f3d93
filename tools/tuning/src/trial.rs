//! How one set of values fares over some seeds.

use loiter_project::Production;
use loiter_project::tuning::Target;
use rayon::prelude::*;

use crate::figures::figures;

/// A target is met if at least this share of the runs are within it.
const ENOUGH: f64 = 0.8;
/// Within a band, a figure this share of its width from an end is safe.
const MARGIN: f64 = 0.25;
/// How much a lack of margin counts, beside being outside.
const CAUTION: f64 = 0.2;

pub(crate) struct Trial {
    /// One for each dial.
    pub values: Vec<f64>,
    /// For each target, the figure of each run. Or why the values cannot be used.
    pub figures: Result<Vec<Vec<f64>>, String>,
}

/// How the runs stand with one target.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub mean: f64,
    pub within: usize,
    pub runs: usize,
}

impl Trial {
    /// `tuned` has those values already.
    pub fn of(values: Vec<f64>, tuned: Result<Production, String>, seeds: &[u64]) -> Self {
        let figures = tuned.and_then(|production| {
            let runs = seeds.par_iter().map_with(production.clone(), |production, &seed| {
                production.stage.seed = seed;
                figures(production).map_err(|why| format!("with seed {seed}, {why}"))
            });
            // All are collected first, so that the same error is told on any number of threads.
            let runs = runs.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
            let targets = 0..production.stage.targets.len();
            Ok(targets.map(|at| runs.iter().map(|run| run[at]).collect()).collect())
        });
        Self { values, figures }
    }

    /// How far an average run is outside the targets, each in widths of its band, added up.
    pub fn miss(&self, targets: &[Target]) -> f64 {
        self.outside(targets, 0.0)
    }

    /// What a search makes small. Values that leave a margin are likelier to hold on other seeds.
    pub fn loss(&self, targets: &[Target]) -> f64 {
        self.miss(targets) + CAUTION * self.outside(targets, MARGIN)
    }

    /// `None` if the values cannot be used.
    pub fn standing(&self, number: usize, Target { band, .. }: &Target) -> Option<Standing> {
        let figures = &self.figures.as_ref().ok()?[number];
        let within = figures.iter().filter(|&it| (band[0]..=band[1]).contains(it)).count();
        let runs = figures.len();
        Some(Standing { mean: figures.iter().sum::<f64>() / runs as f64, within, runs })
    }

    fn outside(&self, targets: &[Target], margin: f64) -> f64 {
        let Ok(figures) = &self.figures else { return f64::INFINITY };
        let of_target = |(Target { band: [least, most], .. }, figures): (&Target, &Vec<f64>)| {
            let sizes = [most - least, least.abs(), most.abs()];
            let width = sizes.into_iter().find(|it| it.is_finite() && *it > 0.0).unwrap_or(1.0);
            let beyond = |it: &f64| ((least - it).max(it - most) / width + margin).max(0.0);
            figures.iter().map(beyond).sum::<f64>() / figures.len() as f64
        };
        targets.iter().zip(figures).map(of_target).sum()
    }
}

impl Standing {
    pub fn is_met(self) -> bool {
        self.within as f64 >= ENOUGH * self.runs as f64
    }
}
