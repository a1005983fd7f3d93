//! For each far-off thing, the scenes that are waiting for it to change.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::basics::handle::Owner;
use crate::state::news::Topic;

/// So many spare lists are kept, and a list is first tidied at this length.
const FEW: usize = 64;
/// So many lie in the table itself, so that most topics cost one look at memory.
const AT_HAND: usize = 12;

pub(crate) type Owners = SmallVec<[Owner; AT_HAND]>;

/// A scene is told once, and follows again if it still cares. One that is told for nothing comes to no harm.
#[derive(Clone, Default)]
pub(crate) struct Followers {
    lists: FxHashMap<Topic, Owners>,
    /// All who look around follow these, over and over, and they seldom change.
    of_walls: Vec<Owner>,
    /// Who is among those: the locations and the actors, each by its index.
    follows_walls: [Vec<bool>; 2],
    spare: Vec<Owners>,
}

impl Followers {
    pub fn add(&mut self, topic: Topic, owner: Owner) {
        if topic == Topic::Walls {
            if !self.set_follows_walls(owner, true) {
                self.of_walls.push(owner);
            }
            return;
        }
        let owners = self.lists.entry(topic).or_default();
        if owners[owners.len().saturating_sub(AT_HAND)..].contains(&owner) {
            return;
        } else if owners.len() == AT_HAND
            && let Some(mut spare) = self.spare.pop()
        {
            spare.extend_from_slice(owners);
            *owners = spare;
        }
        // Tidying only when the list is full keeps it short at a constant cost each time.
        if owners.len() == owners.capacity() && owners.len() >= FEW {
            owners.sort_unstable();
            owners.dedup();
            owners.reserve(owners.len());
        }
        owners.push(owner);
    }

    /// Not for the walls.
    #[inline]
    pub fn are_waiting(&self, topic: Topic) -> bool {
        self.lists.contains_key(&topic)
    }

    #[inline]
    pub fn take(&mut self, topic: Topic) -> Option<Owners> {
        match topic {
            Topic::Walls => Some(self.take_those_of_walls()),
            _ if self.lists.is_empty() => None,
            _ => self.lists.remove(&topic),
        }
    }

    /// Keeps the memory of a list that was taken.
    pub fn recycle(&mut self, mut owners: Owners) {
        if self.spare.len() < FEW && owners.spilled() && owners.capacity() <= 4 * FEW {
            owners.clear();
            self.spare.push(owners);
        }
    }

    fn take_those_of_walls(&mut self) -> Owners {
        let owners = std::mem::take(&mut self.of_walls);
        owners.iter().for_each(|&owner| _ = self.set_follows_walls(owner, false));
        owners.into()
    }

    /// Says whether it did before.
    fn set_follows_walls(&mut self, owner: Owner, follows: bool) -> bool {
        let all = &mut self.follows_walls[usize::from(owner.is_actor())];
        all.resize(all.len().max(owner.index() as usize + 1), false);
        std::mem::replace(&mut all[owner.index() as usize], follows)
    }
}
