//! How the actors of each tag behave, and how alike two tags are.

use std::cmp::Reverse;
use std::io;

use loiter_compiler::tooling::{closest, id_of};
use loiter_project::Production;
use loiter_runtime::Name;
use rustc_hash::FxHashMap;

use crate::tally::{Tally, Triple};

/// Comparing each tag with each would grow with the square of their number. These many are in a table
/// for people, and these many in each row of the JSON.
pub(crate) const MOST_SHOWN: usize = 20;
pub(crate) const MOST_IN_JSON: usize = 100;

pub(crate) struct Fingerprint {
    pub tag: String,
    pub id: Name,
    /// How many actors have the tag.
    pub bearers: usize,
    /// For either half of the runs.
    squared_lengths: [f64; 2],
    /// How often each occurred in either half of the runs.
    triples: FxHashMap<Triple, [u64; 2]>,
}

impl Fingerprint {
    /// One for each tag of the cast, in the stage's order.
    pub fn all(production: &Production, tally: &Tally) -> Vec<Self> {
        let (mut all, mut places) = (Vec::new(), FxHashMap::<Name, usize>::default());
        for &tag in production.cast_tags().flatten().flatten() {
            let place = *places.entry(tag).or_insert_with(|| {
                let (bearers, squared_lengths, triples) = Default::default();
                let spelling = production.name(tag).into();
                all.push(Self { tag: spelling, id: tag, bearers, squared_lengths, triples });
                all.len() - 1
            });
            all[place].bearers += 1;
        }
        for (&(tag, triple), &halves) in &tally.triples {
            all[places[&tag]].triples.insert(triple, halves);
        }
        all.iter_mut()
            .for_each(|it| it.squared_lengths = [0, 1].map(|half| it.squared_length(half)));
        all
    }

    /// The cosine between this one's first half and the other's second. `None` if either is empty.
    pub fn similarity(&self, other: &Self) -> Option<f64> {
        let shared = self.triples.iter().filter_map(|(triple, halves)| {
            Some(u128::from(halves[0]) * u128::from(other.triples.get(triple)?[1]))
        });
        let lengths = (self.squared_lengths[0] * other.squared_lengths[1]).sqrt();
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

/// Refuses a tag that nobody in the cast has.
pub(crate) fn check_tags(production: &Production, asked: &[String]) -> io::Result<()> {
    let tags = || production.cast_tags().flatten().flatten();
    let Some(unknown) = asked.iter().find(|tag| !tags().any(|&it| it == id_of(tag))) else {
        return Ok(());
    };
    let meant = closest(unknown, tags().map(|&tag| production.name(tag)));
    let hint = meant.map(|meant| format!(". Did you mean `{meant}`?")).unwrap_or_default();
    Err(io::Error::other(format!("--compare: nobody has the tag `{unknown}`{hint}")))
}
