//! Which entity is which thing in the runtime.

use std::hash::Hash;

use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_platform::collections::HashMap;

/// A two-way map for one kind of id.
pub(crate) struct Links<Id> {
    ids: EntityHashMap<Id>,
    entities: HashMap<Id, Entity>,
    /// Removed, but still named by events that have not been published.
    retired: Vec<Id>,
}

impl<Id> Default for Links<Id> {
    fn default() -> Self {
        Self { ids: EntityHashMap::default(), entities: HashMap::default(), retired: Vec::new() }
    }
}

impl<Id: Copy + Eq + Hash> Links<Id> {
    pub fn id(&self, entity: Entity) -> Option<Id> {
        self.ids.get(&entity).copied()
    }

    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    pub fn entity_or_placeholder(&self, id: Id) -> Entity {
        self.entity(id).unwrap_or(Entity::PLACEHOLDER)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Entity, Id)> {
        self.ids.iter().map(|(&entity, &id)| (entity, id))
    }

    /// Gives the id that the entity had before.
    pub fn link(&mut self, entity: Entity, id: Id) -> Option<Id> {
        self.entities.insert(id, entity);
        self.ids.insert(entity, id)
    }

    /// Gives the id that is left without an entity: this one, or the one that it displaces.
    pub fn relink(&mut self, entity: Option<Entity>, id: Id) -> Option<Id> {
        entity.map_or(Some(id), |entity| self.link(entity, id))
    }

    pub fn retire(&mut self, id: Id) {
        if let Some(entity) = self.entity(id).filter(|&entity| self.id(entity) == Some(id)) {
            self.ids.remove(&entity);
        }
        self.retired.push(id);
    }

    pub fn forget_retired(&mut self) {
        for id in self.retired.drain(..) {
            self.entities.remove(&id);
        }
    }
}
