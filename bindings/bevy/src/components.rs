//! What the game puts on its entities.

use std::fmt;

use bevy_ecs::component::Component;
use bevy_ecs::entity::{Entity, EntityMapper, MapEntities};
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;
use loiter_runtime::Name;

/// A script, a tag, an offer or a kind of prop. Make one from a string or a [`Name`] with `into()`.
#[derive(Clone, Debug, Reflect)]
pub enum Named {
    /// As a writer spells it, in any letter case.
    Spelled(String),
    /// The bits of its [`Name`].
    Hashed(u32),
}

/// A place that offers scripts to the actors near it.
#[derive(Clone, Debug, Component, Reflect)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub struct Location {
    /// How far it casts. The transform's scale does not count.
    pub radius: f32,
    /// What it offers. If a scene is playing one that is taken away, everyone leaves.
    pub scripts: Vec<Named>,
}

/// Something at a location that scripts can use, such as a seat.
#[derive(Clone, Debug, Component, Reflect)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub struct Prop {
    /// What scripts call it. Changing it, or the location, makes it a new prop.
    pub kind: Named,
    /// Its location. `None` means the entity's parent.
    #[entities]
    pub location: Option<Entity>,
}

/// Someone whom scenes can cast.
#[derive(Clone, Debug, Default, Component, Reflect)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub struct Actor {
    /// What roles ask about.
    pub tags: Vec<Named>,
    /// Where it may be cast.
    #[entities]
    pub casting: Casting,
}

/// Where an actor may be cast. It makes no difference to a scene that the actor is already in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum Casting {
    /// At any location within whose radius it is.
    #[default]
    Nearby,
    /// At this location only, from any distance. While that is no location, nowhere, though a
    /// routine still makes its visits.
    Assigned(Entity),
    /// Nowhere.
    Never,
}

/// The plugin keeps this on an actor while a scene directs it. The game's own AI can ask for
/// `Without<InScene>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Component)]
#[component(clone_behavior = Ignore)]
#[non_exhaustive]
pub struct InScene {
    /// Where the scene plays. On a visit from one scene to another, it is the innermost.
    pub location: Entity,
    /// The actor's role.
    pub role: Name,
}

impl Named {
    /// The runtime's id for it.
    pub fn name(&self) -> Name {
        match self {
            Self::Spelled(spelling) => Name::new(spelling),
            Self::Hashed(bits) => Name::from_bits(*bits),
        }
    }
}

impl From<&str> for Named {
    fn from(spelling: &str) -> Self {
        Self::Spelled(spelling.to_owned())
    }
}

impl From<String> for Named {
    fn from(spelling: String) -> Self {
        Self::Spelled(spelling)
    }
}

impl From<Name> for Named {
    fn from(name: Name) -> Self {
        Self::Hashed(name.to_bits())
    }
}

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Named {}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spelled(spelling) => spelling.fmt(f),
            Self::Hashed(_) => self.name().fmt(f),
        }
    }
}

impl Location {
    /// A location that offers `scripts` within `radius`.
    pub fn new(radius: f32, scripts: impl IntoIterator<Item = impl Into<Named>>) -> Self {
        Self { radius, scripts: scripts.into_iter().map(Into::into).collect() }
    }
}

impl Prop {
    /// A prop of the location that is its entity's parent.
    pub fn new(kind: impl Into<Named>) -> Self {
        Self { kind: kind.into(), location: None }
    }

    /// Makes it a prop of this location, whatever its parent.
    #[must_use]
    pub fn at(self, location: Entity) -> Self {
        Self { location: Some(location), ..self }
    }
}

impl Actor {
    /// An actor with these tags. [`Actor::default`] has none.
    pub fn tagged(tags: impl IntoIterator<Item = impl Into<Named>>) -> Self {
        Self { tags: tags.into_iter().map(Into::into).collect(), casting: Casting::Nearby }
    }

    /// Sets where it may be cast.
    #[must_use]
    pub fn with_casting(self, casting: Casting) -> Self {
        Self { casting, ..self }
    }
}

impl MapEntities for Casting {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Assigned(location) = self {
            location.map_entities(mapper);
        }
    }
}
