//! The runtime's world, as a resource that knows its entities.

use std::ops::{Deref, DerefMut};

use bevy_ecs::entity::Entity;
use bevy_ecs::resource::Resource;
use bevy_platform::collections::{HashMap, HashSet};
use loiter_runtime::{ActorId, LocationId, Name, Program, PropId, Symbols, Up, World};

use crate::error::Error;
use crate::links::Links;
use crate::messages::SceneMessage;

/// The runtime's [`World`], to which it dereferences, and the entity of each thing in it.
///
/// Use the world for outcomes, facts, the day and questions. Leave adding, moving, removing, ticking
/// and taking events to the plugin, and set routines, offers and who is unseen by their components.
#[derive(Resource)]
pub struct Loiter {
    pub(crate) world: World,
    pub(crate) symbols: Symbols,
    pub(crate) is_loaded: bool,
    pub(crate) locations: Links<LocationId>,
    pub(crate) props: Links<PropId>,
    pub(crate) actors: Links<ActorId>,
    /// The scripts with which each location was added.
    pub(crate) offers: HashMap<LocationId, Vec<Name>>,
    /// Every entity must be compared with the world, changed or not.
    pub(crate) needs_full_sync: bool,
    /// A skip has been moving the actors, so the world knows better than their transforms where they are.
    pub(crate) has_skipped: bool,
    /// The same holds for these actors alone, since their part has caught up.
    pub(crate) caught_up: HashSet<ActorId>,
    /// To be published ahead of the world's events.
    pub(crate) backlog: Vec<SceneMessage>,
}

impl Loiter {
    pub(crate) fn new(seed: u64, up: Up) -> Self {
        let nothing = Program::load_all(&[]).expect("no builds cannot disagree");
        Self {
            world: empty_world(nothing, seed, up),
            symbols: Symbols::default(),
            is_loaded: false,
            locations: Links::default(),
            props: Links::default(),
            actors: Links::default(),
            offers: HashMap::default(),
            needs_full_sync: false,
            has_skipped: false,
            caught_up: HashSet::default(),
            backlog: Vec::new(),
        }
    }

    /// Whether scripts have loaded. Until then the world is empty, and its clock stands still.
    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// Spellings and cells, of those scripts that came with symbols.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The id of an entity with a [`Location`](crate::Location).
    pub fn location(&self, entity: Entity) -> Result<LocationId, Error> {
        self.locations.id(entity).ok_or(Error::NotLinked { entity, component: "Location" })
    }

    /// The id of an entity with a [`Prop`](crate::Prop).
    pub fn prop(&self, entity: Entity) -> Result<PropId, Error> {
        self.props.id(entity).ok_or(Error::NotLinked { entity, component: "Prop" })
    }

    /// The id of an entity with an [`Actor`](crate::Actor).
    pub fn actor(&self, entity: Entity) -> Result<ActorId, Error> {
        self.actors.id(entity).ok_or(Error::NotLinked { entity, component: "Actor" })
    }

    /// A location's entity.
    pub fn location_entity(&self, location: LocationId) -> Option<Entity> {
        self.locations.entity(location)
    }

    /// A prop's entity.
    pub fn prop_entity(&self, prop: PropId) -> Option<Entity> {
        self.props.entity(prop)
    }

    /// An actor's entity.
    pub fn actor_entity(&self, actor: ActorId) -> Option<Entity> {
        self.actors.entity(actor)
    }

    /// Begins a new world with the same scripts, such as for a new game. The entities that still
    /// exist are linked afresh.
    pub fn restart(&mut self, seed: u64) {
        self.world = empty_world(self.world.program().clone(), seed, self.world.up());
        self.unlink_everything();
    }

    /// For when the world has become another.
    pub(crate) fn unlink_everything(&mut self) {
        (self.locations, self.props, self.actors, self.offers, self.caught_up) = Default::default();
        (self.needs_full_sync, self.has_skipped) = (true, false);
        self.backlog = vec![SceneMessage::Reset];
    }

    // The removals below fail only if the game has removed the thing itself, which is as good.

    pub(crate) fn drop_location(&mut self, location: LocationId) {
        for (prop, _) in self.world.props(location).into_iter().flatten() {
            self.props.retire(prop);
        }
        self.locations.retire(location);
        self.offers.remove(&location);
        _ = self.world.remove_location(location);
    }

    pub(crate) fn drop_prop(&mut self, prop: PropId) {
        self.props.retire(prop);
        _ = self.world.remove_prop(prop);
    }

    pub(crate) fn drop_actor(&mut self, actor: ActorId) {
        self.actors.retire(actor);
        _ = self.world.remove_actor(actor);
    }
}

fn empty_world(program: Program, seed: u64, up: Up) -> World {
    let mut world = World::new(program, seed);
    world.set_up(up);
    world
}

impl Deref for Loiter {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Loiter {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
