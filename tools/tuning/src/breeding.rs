//! Comes up with sets of values: at random, or from two good ones.

use loiter_project::tuning::Dial;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// For each dial, how many steps it is turned.
pub(crate) type Genes = Vec<u64>;

/// A parent is the best of so many that are drawn.
const TOURNAMENT: usize = 2;
/// A child's gene may lie beyond its parents' by this share of the gap between them.
const OVERSHOOT: f64 = 0.3;
/// The share of its range by which a mutation can move a gene, at the start of a search and at its end.
const LEAPS: [f64; 2] = [0.5, 0.1];

pub(crate) struct Breeder<'a> {
    dials: &'a [Dial],
    dice: Pcg64Mcg,
}

impl<'a> Breeder<'a> {
    pub fn new(dials: &'a [Dial], seed: u64) -> Self {
        Self { dials, dice: Pcg64Mcg::seed_from_u64(seed) }
    }

    /// The nearest to what the scripts say.
    pub fn as_written(&self) -> Genes {
        let gene = |dial: &Dial| {
            let number = dial.written[0].number.unwrap_or(dial.range[0]);
            gene(dial, (number - dial.range[0]) / dial.step)
        };
        self.dials.iter().map(gene).collect()
    }

    pub fn at_random(&mut self) -> Genes {
        let dials = self.dials;
        dials.iter().map(|dial| (self.fraction() * (steps(dial) + 1.0)) as u64).collect()
    }

    /// The parents come best first. `progress` goes from 0 to 1 over a search.
    pub fn child(&mut self, parents: &[&Genes], progress: f64) -> Genes {
        let [mother, father] = [(); 2].map(|()| {
            let best = (0..TOURNAMENT).map(|_| self.fraction()).fold(1.0, f64::min);
            parents[(best * parents.len() as f64) as usize]
        });
        let (dials, leap) = (self.dials, LEAPS[0] + (LEAPS[1] - LEAPS[0]) * progress);
        let inherit = |(at, dial): (usize, &Dial)| {
            let share = self.fraction() * (1.0 + 2.0 * OVERSHOOT) - OVERSHOOT;
            let mut turned = mother[at] as f64 + (father[at] as f64 - mother[at] as f64) * share;
            if self.fraction() * (dials.len() as f64) < 1.5 {
                turned += (self.fraction() - self.fraction()) * (leap * steps(dial)).max(2.0);
            }
            gene(dial, turned)
        };
        dials.iter().enumerate().map(inherit).collect()
    }

    /// How many different sets there are.
    pub fn variety(&self) -> f64 {
        self.dials.iter().map(|dial| steps(dial) + 1.0).product()
    }

    /// They are rounded, so that three steps of 0.1 are written as 0.3.
    pub fn values(&self, genes: &Genes) -> Vec<f64> {
        let value = |(dial, &gene): (&Dial, &u64)| {
            let exact = dial.range[0] + gene as f64 * dial.step;
            format!("{exact:.10}").parse().unwrap_or(exact).clamp(dial.range[0], dial.range[1])
                + 0.0
        };
        self.dials.iter().zip(genes).map(value).collect()
    }

    fn fraction(&mut self) -> f64 {
        f64::from(self.dice.next_u32()) / (f64::from(u32::MAX) + 1.0)
    }
}

fn steps(dial: &Dial) -> f64 {
    ((dial.range[1] - dial.range[0]) / dial.step + 1e-6).floor()
}

fn gene(dial: &Dial, turned: f64) -> u64 {
    turned.round().clamp(0.0, steps(dial)) as u64
}
