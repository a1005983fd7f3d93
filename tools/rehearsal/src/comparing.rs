//! Which tags a report compares with each other.

use std::cmp::Reverse;

use loiter_compiler::tooling::{counted, id_of};
use loiter_runtime::Name;
use rustc_hash::FxHashSet;

use crate::fingerprints::Fingerprint;
use crate::report::Report;

impl Report<'_> {
    /// The tags that were asked for, or else the `most` that the most actors have, in the stage's order.
    pub(crate) fn compared(&self, most: usize) -> Vec<&Fingerprint> {
        let asked: FxHashSet<Name> = self.plan.compared.iter().map(|tag| id_of(tag)).collect();
        let mut all: Vec<_> = self.fingerprints.iter().enumerate().collect();
        if asked.is_empty() {
            all.sort_by_key(|(_, fingerprint)| Reverse(fingerprint.bearers));
            all.truncate(most);
            all.sort_by_key(|&(place, _)| place);
        } else {
            all.retain(|(_, fingerprint)| asked.contains(&fingerprint.id));
        }
        all.into_iter().map(|(_, fingerprint)| fingerprint).collect()
    }

    /// A note of the tags that a table of so many leaves out.
    pub(crate) fn uncompared(&self, shown: usize) -> Option<String> {
        let left = self.fingerprints.len() - shown;
        (left > 0).then(|| format!("Not shown: {}. --compare chooses.", counted(left, "tag")))
    }
}
