//! What the world knows about each actor, prop and location.

use crate::arena::Arena;
use crate::clock::{AT_ONCE, NEVER, Time};
use crate::error::Error;
use crate::geometry::{Point, Pose, distance};
use crate::handle::{ActorId, LocationId};
use crate::limits;
use crate::name::Name;
use crate::scene::Scene;
use crate::space::NamedSpace;
use crate::value::Word;

/// Where an actor may be cast. It makes no difference to a scene that the actor is already in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Casting {
    /// At any location within whose radius it is.
    #[default]
    Nearby,
    /// At this location only, from any distance, and ahead of those who are merely near.
    Assigned(LocationId),
    /// Nowhere.
    Never,
}

#[derive(Clone)]
pub(crate) struct Actor {
    pub pose: Pose,
    /// Counts up over the world's life, and breaks ties in casting.
    pub birth: u64,
    pub casting: Casting,
    pub whereabouts: Whereabouts,
    pub extras: Option<Box<ActorExtras>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whereabouts {
    /// In no scene, and not in the grid.
    Aside,
    /// Waiting to be cast, at this node of the grid.
    InGrid(u32),
    /// In the scene at this location.
    InScene(u32),
}

/// What many actors do without.
#[derive(Clone, Default)]
pub(crate) struct ActorExtras {
    pub tags: Vec<Name>,
    pub facts: NamedSpace,
}

#[derive(Clone)]
pub(crate) struct Prop {
    pub pose: Pose,
    pub location: u32,
}

#[derive(Clone)]
pub(crate) struct Location {
    pub id: LocationId,
    /// Counts up over the world's life. Ticks go by it, and so do random draws.
    pub birth: u64,
    /// How many firings and finishes there have been here.
    pub steps_taken: u64,
    /// The serial number of the latest ticket.
    pub tickets: u64,
    /// When casting could next come to anything.
    pub cast_at: Time,
    /// When the schedule will next visit.
    pub alarm: Time,
    pub scene: Scene,
    /// Its props too.
    pub facts: NamedSpace,
    pub area: Area,
    /// In the order that the game listed them.
    pub offers: Box<[Offer]>,
    pub extras: Option<Box<LocationExtras>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub centre: Point,
    pub radius: f64,
}

/// A script that a location can play.
#[derive(Clone, Copy)]
pub(crate) struct Offer {
    pub script: u32,
    /// Higher for one that was played more recently, and 0 for one that never was.
    pub recency: u32,
    pub ready_at: Time,
}

/// What many locations do without.
#[derive(Clone, Default)]
pub(crate) struct LocationExtras {
    pub assigned: Vec<ActorId>,
    /// Who may not come back until when, sorted by actor.
    pub barred: Vec<(ActorId, Time)>,
}

/// All actors and props.
#[derive(Clone, Default)]
pub(crate) struct Entities {
    pub actors: Arena<Actor>,
    pub props: Arena<Prop>,
}

impl Actor {
    pub fn tags(&self) -> &[Name] {
        self.extras.as_ref().map_or(&[], |extras| &extras.tags)
    }

    pub fn set_tags(&mut self, tags: &[Name]) -> Result<(), Error> {
        if tags.len() > limits::LIST_ENTRIES {
            return Err(Error::Full { what: "tags on an actor", limit: limits::LIST_ENTRIES });
        }
        if tags != self.tags() {
            let own = &mut self.extras.get_or_insert_default().tags;
            own.clear();
            let first_mentions =
                tags.iter().enumerate().filter(|(at, tag)| !tags[..*at].contains(tag));
            own.extend(first_mentions.map(|(_, tag)| *tag));
        }
        Ok(())
    }

    pub fn facts(&self) -> Option<&NamedSpace> {
        self.extras.as_ref().map(|extras| &extras.facts)
    }

    pub fn facts_mut(&mut self) -> &mut NamedSpace {
        &mut self.extras.get_or_insert_default().facts
    }

    /// The location of its scene.
    pub fn location(&self) -> Option<u32> {
        match self.whereabouts {
            Whereabouts::InScene(location) => Some(location),
            Whereabouts::Aside | Whereabouts::InGrid(_) => None,
        }
    }
}

impl Area {
    pub fn contains(&self, point: Point) -> bool {
        distance(self.centre, point) <= self.radius
    }
}

impl Location {
    pub fn index(&self) -> u32 {
        self.id.0.index
    }

    /// Whether a tick would have anything to do here, and from when.
    #[inline]
    pub fn next_due(&self) -> Time {
        self.cast_at.min(self.scene.wake).min(self.scene.closes_at)
    }

    pub fn recast(&mut self) {
        self.cast_at = AT_ONCE;
    }

    /// The time from which `actor` may be cast here.
    pub fn barred_until(&self, actor: ActorId) -> Time {
        let barred = self.extras.as_ref().map_or(&[][..], |extras| &extras.barred);
        barred.binary_search_by_key(&actor, |entry| entry.0).map_or(AT_ONCE, |at| barred[at].1)
    }

    pub fn bar(&mut self, actor: ActorId, until: Time, now: Time) {
        if until > now {
            let barred = &mut self.extras.get_or_insert_default().barred;
            barred.retain(|entry| entry.1 > now);
            barred.insert(barred.partition_point(|entry| entry.0 < actor), (actor, until));
        }
    }

    pub fn new(id: LocationId, birth: u64, tickets: u64, area: Area, offers: Box<[Offer]>) -> Self {
        Self {
            id,
            birth,
            steps_taken: 0,
            tickets,
            cast_at: AT_ONCE,
            alarm: NEVER,
            scene: Scene::default(),
            facts: NamedSpace::default(),
            area,
            offers,
            extras: None,
        }
    }
}

impl Entities {
    /// The pose of a living entity, and the location to which it belongs or in whose scene it is.
    #[inline]
    pub fn locate(&self, entity: Word) -> Option<(&Pose, Option<u32>)> {
        if let Some(actor) = entity.as_actor() {
            return self.actors.get(actor.0).map(|actor| (&actor.pose, actor.location()));
        }
        self.props.get(entity.as_prop()?.0).map(|prop| (&prop.pose, Some(prop.location)))
    }
}
