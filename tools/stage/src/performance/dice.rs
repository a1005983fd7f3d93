//! The stage's own random draws: how long things take, what fails, where people stroll.

use loiter_project::stage::Spread;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

#[derive(Clone)]
pub(crate) struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    #[inline]
    pub fn within(&mut self, [low, high]: Spread) -> f64 {
        if low == high { low } else { low + (high - low) * self.fraction() }
    }

    #[inline]
    pub fn happens(&mut self, rate: f64) -> bool {
        rate > 0.0 && self.fraction() < rate
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(if choices.len() > 1 {
            self.within([0.0, choices.len() as f64]) as usize
        } else {
            0
        })
    }

    #[inline]
    fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}
