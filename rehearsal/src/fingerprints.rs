//! How the actors of each tag behave, and how alike two tags are.

use std::cmp::Reverse;

use loiter_runtime::Name;
use loiter_stage::Production;
use rustc_hash::FxHashMap;

use crate::tally::{Tally, Triple};

pub(crate) struct Fingerprint {
    pub tag: String,
    /// How often each occurred in either half of the runs.
    triples: FxHashMap<Triple, [u64; 2]>,
}

impl Fingerprint {
    /// One for each tag of the cast, in the stage's order.
    pub fn all(production: &Production, tally: &Tally) -> Vec<Self> {
        let (mut all, mut places) = (Vec::new(), FxHashMap::<Name, usize>::default());
        for &tag in production.cast_tags().flatten().flatten() {
            places.entry(tag).or_insert_with(|| {
                all.push(Self { tag: production.name(tag).into(), triples: FxHashMap::default() });
                all.len() - 1
            });
        }
        for (&(tag, triple), &halves) in &tally.triples {
            all[places[&tag]].triples.insert(triple, halves);
        }
        all
    }

    /// The cosine between this one's first half and the other's second. `None` if either is empty.
    pub fn similarity(&self, other: &Self) -> Option<f64> {
        let shared = self.triples.iter().filter_map(|(triple, halves)| {
            Some(u128::from(halves[0]) * u128::from(other.triples.get(triple)?[1]))
        });
        let lengths = (self.squared_length(0) * other.squared_length(1)).sqrt();
        (lengths > 0.0).then(|| (shared.sum::<u128>() as f64 / lengths).min(1.0))
    }

    /// Each triple with its count over all runs, the commonest first.
    pub fn ranked(&self, production: &Production) -> Vec<([String; 3], u64)> {
        let named = self.triples.iter().map(|(triple, halves)| {
            (triple.map(|action| production.name(action).into_owned()), halves[0] + halves[1])
        });
        let mut ranked: Vec<_> = named.collect();
        ranked.sort_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        ranked
    }

    fn squared_length(&self, half: usize) -> f64 {
        self.triples.values().map(|halves| u128::from(halves[half]).pow(2)).sum::<u128>() as f64
    }
}
