//! What some runs came to. All sums are whole numbers and all ties are broken, so tallies add up to
//! the same in any order. Their size depends on the stage, and not on the number of runs.

use std::cmp::Reverse;
use std::hash::Hash;

use loiter_runtime::{FaultKind, Name, Site, TextId};
use loiter_stage::CutShort;
use rustc_hash::FxHashMap;

use crate::heat::Square;
use crate::lives::LivesTally;

/// Wide enough for a million actors in the longest run.
pub(crate) type Micros = u128;
/// A script, and one of its roles.
pub(crate) type RoleKey = (Name, Name);
/// From one state to another. `None` is outside the scene.
pub(crate) type Passage = (Option<Name>, Option<Name>);
/// Three actions that one actor started in a row.
pub(crate) type Triple = [Name; 3];

#[derive(Default)]
pub(crate) struct Tally {
    /// How often each script started, as a scene or as a routine.
    pub scenes: FxHashMap<Name, u64>,
    pub rules: FxHashMap<Site, Firings>,
    /// Those that were handed to the game with an action.
    pub texts: FxHashMap<TextId, Firings>,
    pub actions: FxHashMap<Name, Outcomes>,
    pub states: FxHashMap<(RoleKey, Name), Micros>,
    pub passages: FxHashMap<(RoleKey, Passage), u64>,
    pub idling: FxHashMap<RoleKey, Micros>,
    pub longest_idle: FxHashMap<RoleKey, Spell>,
    pub faults: FxHashMap<(Site, FaultKind), Sighting>,
    pub cuts: FxHashMap<Option<Site>, (CutShort, Sighting)>,
    /// By tag, for each half of the runs.
    pub triples: FxHashMap<(Name, Triple), [u64; 2]>,
    /// By action.
    pub heat: FxHashMap<(Name, Square), u64>,
    pub shares: FxHashMap<ShareKey, Share>,
    pub lives: LivesTally,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Firings {
    pub times: u64,
    /// In how many runs it fired at all.
    pub runs: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Outcomes {
    pub started: u64,
    pub finished: u64,
    pub failed: u64,
    pub cancelled: u64,
    pub time: Micros,
}

/// What one actor did in one role at one location.
#[derive(Clone, Copy, Default)]
pub(crate) struct Share {
    pub fired: u64,
    pub time: Micros,
}

/// The role, the index of the location and the number of the actor.
pub(crate) type ShareKey = (RoleKey, usize, usize);

/// A time for which an actor in a scene or a routine played no action.
#[derive(Clone)]
pub(crate) struct Spell {
    pub length: Micros,
    pub run: u32,
    pub from: Micros,
    pub actor: String,
    /// The state in which it spent most of that time.
    pub state: Name,
}

/// The first time that something went wrong, and in how many runs it did.
#[derive(Clone)]
pub(crate) struct Sighting {
    pub run: u32,
    pub at: Micros,
    /// `None` in a routine, and for an expectation.
    pub location: Option<String>,
    pub runs: u32,
}

impl Tally {
    pub fn absorb(&mut self, other: Self) {
        merge(&mut self.scenes, other.scenes, |sum, more| *sum += more);
        merge(&mut self.states, other.states, |sum, more| *sum += more);
        merge(&mut self.passages, other.passages, |sum, more| *sum += more);
        merge(&mut self.idling, other.idling, |sum, more| *sum += more);
        merge(&mut self.heat, other.heat, |sum, more| *sum += more);
        merge(&mut self.rules, other.rules, Firings::absorb);
        merge(&mut self.shares, other.shares, Share::absorb);
        merge(&mut self.texts, other.texts, Firings::absorb);
        merge(&mut self.actions, other.actions, |sum, more| {
            sum.started += more.started;
            sum.finished += more.finished;
            sum.failed += more.failed;
            sum.cancelled += more.cancelled;
            sum.time += more.time;
        });
        merge(&mut self.triples, other.triples, |sum, more| {
            *sum = [sum[0] + more[0], sum[1] + more[1]];
        });
        merge(&mut self.longest_idle, other.longest_idle, |longest, rival| {
            if rival.rank() > longest.rank() {
                *longest = rival;
            }
        });
        self.lives.absorb(other.lives);
        merge(&mut self.faults, other.faults, Sighting::absorb);
        merge(&mut self.cuts, other.cuts, |(cut, first), (other_cut, rival)| {
            if rival.run < first.run {
                *cut = other_cut;
            }
            first.absorb(rival);
        });
    }
}

impl Firings {
    /// Only for the tally of one run.
    pub fn count(&mut self) {
        (self.times, self.runs) = (self.times + 1, 1);
    }

    fn absorb(&mut self, more: Self) {
        self.times += more.times;
        self.runs += more.runs;
    }
}

impl Share {
    pub fn absorb(&mut self, more: Self) {
        (self.fired, self.time) = (self.fired + more.fired, self.time + more.time);
    }
}

impl Sighting {
    pub fn absorb(&mut self, rival: Self) {
        let runs = self.runs + rival.runs;
        if rival.run < self.run {
            *self = rival;
        }
        self.runs = runs;
    }
}

impl Spell {
    /// Of two that are as long, the one in the earlier run ranks higher.
    pub fn rank(&self) -> (Micros, Reverse<u32>) {
        (self.length, Reverse(self.run))
    }
}

pub(crate) fn seconds(time: Micros) -> f64 {
    time as f64 / 1e6
}

pub(crate) fn merge<K: Hash + Eq, V>(
    into: &mut FxHashMap<K, V>,
    from: FxHashMap<K, V>,
    combine: impl Fn(&mut V, V),
) {
    for (key, value) in from {
        match into.get_mut(&key) {
            Some(known) => combine(known, value),
            None => _ = into.insert(key, value),
        }
    }
}
