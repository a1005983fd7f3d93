//! Finds roles in which some actors do nearly all that there is to do, and others next to nothing.

use loiter_project::Production;
use loiter_runtime::LocationId;
use rustc_hash::FxHashMap;

use crate::tally::{Micros, RoleKey, Share, Tally};

/// With fewer firings than this in a run, an uneven share may be chance.
const LEAST_FIRINGS: u64 = 10;
/// An actor is left out if it fires so many times less often than the busiest.
const UNEVEN: f64 = 10.0;

/// Who is where during one run: the role, since when, and the firings so far.
#[derive(Default)]
pub(crate) struct Stints(FxHashMap<(usize, LocationId), (RoleKey, Micros, u64)>);

pub(crate) struct Uneven<'a> {
    pub role: RoleKey,
    pub location: &'a str,
    /// The busiest first.
    pub actors: Vec<(&'a str, Share)>,
}

impl Stints {
    pub fn begin(&mut self, actor: usize, location: LocationId, role: RoleKey, now: Micros) {
        self.0.insert((actor, location), (role, now, 0));
    }

    pub fn count(&mut self, actor: usize, location: LocationId) {
        self.0.entry((actor, location)).and_modify(|stint| stint.2 += 1);
    }

    pub fn end(&mut self, actor: usize, location: LocationId, now: Micros, tally: &mut Tally) {
        if let Some((role, since, fired)) = self.0.remove(&(actor, location)) {
            tally
                .shares
                .entry((role, location.index(), actor))
                .or_default()
                .absorb(Share { fired, time: now - since });
        }
    }

    pub fn end_all(mut self, now: Micros, tally: &mut Tally) {
        let open: Vec<_> = self.0.keys().copied().collect();
        open.into_iter().for_each(|(actor, location)| self.end(actor, location, now, tally));
    }
}

impl<'a> Uneven<'a> {
    pub fn all(production: &'a Production, tally: &Tally, runs: u32) -> Vec<Self> {
        let (stage, mut shares) = (&production.stage, tally.shares.iter().collect::<Vec<_>>());
        shares.sort_by_key(|&(&(role, location, actor), share)| {
            (location, role, std::cmp::Reverse(share.fired), actor)
        });
        let peers = shares.chunk_by(|one, other| (one.0.0, one.0.1) == (other.0.0, other.0.1));
        let uneven = peers.filter(|peers| {
            let busiest = peers[0].1;
            // What it would have fired in its own time there, at the pace of the busiest.
            let due = |share: &Share| {
                busiest.fired as f64 * share.time.min(busiest.time) as f64
                    / busiest.time.max(1) as f64
            };
            peers.iter().any(|(_, it)| {
                due(it) >= (LEAST_FIRINGS * u64::from(runs)) as f64
                    && it.fired as f64 * UNEVEN < due(it)
            })
        });
        let told = uneven.map(|peers| Self {
            role: peers[0].0.0,
            location: &stage.locations[peers[0].0.1].name,
            actors: peers
                .iter()
                .map(|&(key, &share)| (&*stage.actors[key.2].name, share))
                .collect(),
        });
        told.collect()
    }

    pub fn fired(&self) -> u64 {
        self.actors.iter().map(|it| it.1.fired).sum()
    }
}
