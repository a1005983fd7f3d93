//! For each far-off thing, the scenes that are waiting for it to change.

use rustc_hash::FxHashMap;

use crate::basics::handle::Owner;
use crate::state::news::Topic;

/// So many spare lists are kept, and a list is first tidied at this length.
const FEW: usize = 64;

/// A scene is told once, and follows again if it still cares. One that is told for nothing comes to no harm.
#[derive(Clone, Default)]
pub(crate) struct Followers {
    lists: FxHashMap<Topic, Vec<Owner>>,
    spare: Vec<Vec<Owner>>,
}

impl Followers {
    pub fn add(&mut self, topic: Topic, owner: Owner) {
        let owners =
            self.lists.entry(topic).or_insert_with(|| self.spare.pop().unwrap_or_default());
        if owners.last() == Some(&owner) {
            return;
        }
        // Tidying only when the list is full keeps it short at a constant cost each time.
        if owners.len() == owners.capacity() && owners.len() >= FEW {
            owners.sort_unstable();
            owners.dedup();
            owners.reserve(owners.len());
        }
        owners.push(owner);
    }

    #[inline]
    pub fn are_waiting(&self, topic: Topic) -> bool {
        self.lists.contains_key(&topic)
    }

    #[inline]
    pub fn take(&mut self, topic: Topic) -> Option<Vec<Owner>> {
        if self.lists.is_empty() { None } else { self.lists.remove(&topic) }
    }

    /// Keeps the memory of a list that was taken.
    pub fn recycle(&mut self, mut owners: Vec<Owner>) {
        if self.spare.len() < FEW && owners.capacity() <= 4 * FEW {
            owners.clear();
            self.spare.push(owners);
        }
    }
}
