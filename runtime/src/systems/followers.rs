//! For each far-off thing, the scenes that are waiting for it to change.

use rustc_hash::FxHashMap;

use crate::basics::handle::Owner;
use crate::state::news::Topic;

/// A scene is told once, and follows again if it still cares. One that is told for nothing comes to no harm.
#[derive(Clone, Default)]
pub(crate) struct Followers(FxHashMap<Topic, Vec<Owner>>);

impl Followers {
    pub fn add(&mut self, topic: Topic, owner: Owner) {
        let owners = self.0.entry(topic).or_default();
        if owners.last() == Some(&owner) {
            return;
        }
        // Tidying only when the list is full keeps it short at a constant cost each time.
        if owners.len() == owners.capacity() {
            owners.sort_unstable();
            owners.dedup();
            owners.reserve(owners.len());
        }
        owners.push(owner);
    }

    pub fn take(&mut self, topic: Topic) -> Vec<Owner> {
        if self.0.is_empty() { Vec::new() } else { self.0.remove(&topic).unwrap_or_default() }
    }
}
