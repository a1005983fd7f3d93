//! What some runs with lives came to. Like the rest of a tally, it adds up to the same in any order.

use loiter_runtime::NoRoom;
use rustc_hash::FxHashMap;

use super::hours::{ByHour, HOURS};
use crate::tally::{Micros, Sighting, merge};

/// A location's index in the stage, and why it took no visitor.
pub(super) type Door = (usize, NoRoom);

/// Locations, actors and expectations go by their index in the stage.
#[derive(Default)]
pub(crate) struct LivesTally {
    /// How much of each hour of the day was played.
    pub(super) played: ByHour,
    pub(super) crowds: FxHashMap<usize, Crowd>,
    pub(super) first_refusals: FxHashMap<Door, Sighting>,
    /// By door and actor.
    pub(super) refusals: FxHashMap<(Door, usize), u64>,
    pub(super) pastimes: FxHashMap<usize, Pastimes>,
    pub(super) verdicts: FxHashMap<usize, Verdicts>,
}

#[derive(Clone, Default)]
pub(crate) struct Crowd {
    /// The time that actors spent there, summed over them.
    pub presence: ByHour,
    pub most: [u32; HOURS],
}

#[derive(Clone, Copy)]
pub(crate) enum Pastime {
    Walking,
    Acting,
    Idling,
}

/// The time spent on each [`Pastime`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Pastimes(pub [Micros; 3]);

/// One for each day of each run on which the expectation was checked.
#[derive(Clone, Default)]
pub(crate) struct Verdicts {
    pub met: u64,
    pub unmet: u64,
    pub first_unmet: Option<Miss>,
}

#[derive(Clone)]
pub(crate) struct Miss {
    pub sighting: Sighting,
    pub day: u32,
    pub why: String,
}

impl LivesTally {
    pub fn absorb(&mut self, other: Self) {
        add(&mut self.played, other.played);
        merge(&mut self.crowds, other.crowds, |sum, more| {
            add(&mut sum.presence, more.presence);
            sum.most = std::array::from_fn(|hour| sum.most[hour].max(more.most[hour]));
        });
        merge(&mut self.first_refusals, other.first_refusals, Sighting::absorb);
        merge(&mut self.refusals, other.refusals, |sum, more| *sum += more);
        merge(&mut self.pastimes, other.pastimes, Pastimes::absorb);
        merge(&mut self.verdicts, other.verdicts, Verdicts::absorb);
    }
}

impl Pastimes {
    pub fn absorb(&mut self, more: Self) {
        add(&mut self.0, more.0);
    }

    pub fn of(self, pastime: Pastime) -> Micros {
        self.0[pastime as usize]
    }

    pub fn total(self) -> Micros {
        self.0.iter().sum()
    }
}

impl Verdicts {
    fn absorb(&mut self, more: Self) {
        (self.met, self.unmet) = (self.met + more.met, self.unmet + more.unmet);
        let misses = [self.first_unmet.take(), more.first_unmet].into_iter().flatten();
        self.first_unmet = misses.reduce(|one, other| {
            let runs = one.sighting.runs + other.sighting.runs;
            let mut first = if one.sighting.run < other.sighting.run { one } else { other };
            first.sighting.runs = runs;
            first
        });
    }
}

fn add<const N: usize>(sums: &mut [Micros; N], more: [Micros; N]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
