//! The locations that are waiting for an actor. One that comes near any other makes no difference.

use crate::program::roles::RoleSet;
use crate::state::arena::reserve_frugally;

const UNLISTED: u32 = u32::MAX;

/// A location is listed after casting has left it with a role that a newcomer could help to fill. It is
/// taken off as soon as casting is due there again.
#[derive(Clone, Default)]
pub(crate) struct Openings {
    listed: Vec<(u32, RoleSet)>,
    /// By location, its place in the list.
    places: Vec<u32>,
}

impl Openings {
    pub fn len(&self) -> usize {
        self.listed.len()
    }

    pub fn locations(&self) -> impl Iterator<Item = u32> {
        self.listed.iter().map(|entry| entry.0)
    }

    /// They are known by their place in whichever script the location might play.
    #[inline]
    pub fn roles(&self, location: u32) -> RoleSet {
        let place = self.places.get(location as usize);
        place
            .and_then(|&place| self.listed.get(place as usize))
            .map_or(RoleSet::NONE, |entry| entry.1)
    }

    pub fn set(&mut self, location: u32, roles: RoleSet) {
        let index = location as usize;
        if let Some(place) = self.places.get_mut(index).filter(|place| **place != UNLISTED) {
            let place = std::mem::replace(place, UNLISTED);
            self.listed.swap_remove(place as usize);
            if let Some(&(moved, _)) = self.listed.get(place as usize) {
                self.places[moved as usize] = place;
            }
        }
        if !roles.is_empty() {
            if self.places.len() <= index {
                let more = index + 1 - self.places.len();
                reserve_frugally(&mut self.places, more);
                self.places.resize(index + 1, UNLISTED);
            }
            self.places[index] = self.listed.len() as u32;
            self.listed.push((location, roles));
        }
    }
}
