//! All the scenes of a world, by their owners.

use std::ops::{Index, IndexMut};

use super::arena::reserve_frugally;
use super::scene::Scene;
use crate::basics::handle::{LocationId, Owner, Ticket};

/// Those of locations, then those of actors, each by its owner's index and as far as any had one.
#[derive(Clone, Default)]
pub(crate) struct Scenes([Vec<Scene>; 2]);

impl Scenes {
    /// It replaces any that an earlier owner with the same index had.
    pub fn put(&mut self, scene: Scene) {
        let owner = scene.owner();
        let scenes = &mut self.0[usize::from(owner.is_actor())];
        let of_kind = if owner.is_actor() { Owner::of_actor } else { Owner::of_location };
        reserve_frugally(scenes, (owner.index() as usize + 1).saturating_sub(scenes.len()));
        while scenes.len() <= owner.index() as usize {
            scenes.push(vacant(of_kind(scenes.len() as u32)));
        }
        scenes[owner.index() as usize] = scene;
    }

    /// Gives back its memory, and the serial number of its last ticket.
    pub fn retire(&mut self, owner: Owner) -> u64 {
        std::mem::replace(&mut self[owner], vacant(owner)).last_ticket.serial()
    }

    #[inline]
    pub fn get(&self, owner: Owner) -> Option<&Scene> {
        self.0[usize::from(owner.is_actor())].get(owner.index() as usize)
    }

    #[inline]
    pub fn get_mut(&mut self, owner: Owner) -> Option<&mut Scene> {
        self.0[usize::from(owner.is_actor())].get_mut(owner.index() as usize)
    }

    /// How many places there are, whether or not anything plays in them.
    #[inline]
    pub fn places(&self) -> usize {
        self.0[0].len() + self.0[1].len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Scene> {
        self.0.iter().flatten()
    }
}

fn vacant(owner: Owner) -> Scene {
    Scene::new(LocationId::NOWHERE, 0, Ticket::new(owner, 0))
}

/// For an owner that is known to have one.
impl Index<Owner> for Scenes {
    type Output = Scene;

    #[inline]
    fn index(&self, owner: Owner) -> &Scene {
        &self.0[usize::from(owner.is_actor())][owner.index() as usize]
    }
}

impl IndexMut<Owner> for Scenes {
    #[inline]
    fn index_mut(&mut self, owner: Owner) -> &mut Scene {
        &mut self.0[usize::from(owner.is_actor())][owner.index() as usize]
    }
}
