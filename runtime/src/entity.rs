//! What the world knows about each actor, prop and location.

use crate::arena::{Arena, reserve_frugally};
use crate::clock::{AT_ONCE, NEVER, Time};
use crate::error::Error;
use crate::geometry::{Facing, Point, distance};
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
    pub position: Point,
    /// Counts up over the world's life, and breaks ties in casting.
    pub birth: u64,
    pub whereabouts: Whereabouts,
    pub extras: Option<Box<ActorExtras>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whereabouts {
    /// In no scene, and not in the grid.
    Aside,
    /// Waiting to be cast, with these neighbours in the list of its cube of the grid.
    InGrid {
        previous: u32,
        next: u32,
        /// How many metres it can still go before it could enter or leave a cube or a location.
        leeway: f32,
    },
    /// In the scene at this location.
    InScene(u32),
}

/// What many actors do without.
#[derive(Clone, Default)]
pub(crate) struct ActorExtras {
    pub casting: Casting,
    pub tags: Vec<Name>,
    pub facts: NamedSpace,
}

#[derive(Clone)]
pub(crate) struct Prop {
    pub position: Point,
    pub location: LocationId,
}

/// The fields down to `scene` are those that every finish reads, so they share cache lines.
#[derive(Clone)]
#[repr(C)]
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
    /// The offers whose script the program has lost, each with its place in the list. They come back with it.
    pub missing: Vec<(usize, (Name, u32, Time))>,
}

/// All actors and props.
#[derive(Clone, Default)]
pub(crate) struct Entities {
    pub actors: Arena<Actor>,
    pub props: Arena<Prop>,
    /// Those of actors and of props, by index, as far as any was ever faced.
    facings: [Vec<Facing>; 2],
}

impl Actor {
    pub fn set_leeway(&mut self, metres: f64) {
        if let Whereabouts::InGrid { leeway, .. } = &mut self.whereabouts {
            // The margin covers the rounding of the furthest positions.
            *leeway = (metres - 0.005) as f32;
        }
    }

    pub fn casting(&self) -> Casting {
        self.extras.as_ref().map_or(Casting::Nearby, |extras| extras.casting)
    }

    pub fn set_casting(&mut self, casting: Casting) {
        if casting != self.casting() {
            self.extras.get_or_insert_default().casting = casting;
        }
    }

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
            Whereabouts::Aside | Whereabouts::InGrid { .. } => None,
        }
    }
}

#[cfg(feature = "explore")]
impl LocationExtras {
    pub fn clear(&mut self) {
        self.assigned.clear();
        self.barred.clear();
    }
}

impl Area {
    #[inline]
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

    /// Reads a word of each cache line that a finish needs.
    #[inline]
    pub fn preload(&self) {
        std::hint::black_box(self.birth ^ self.alarm as u64 ^ self.scene.preload_own());
    }

    pub fn set_offers(&mut self, mut offers: Vec<Offer>) {
        // A script that starts is given the number of offers, which must be the highest.
        let played: Vec<u32> = offers.iter().map(|offer| offer.recency).collect();
        for offer in offers.iter_mut().filter(|offer| offer.recency > 0) {
            offer.recency = played.iter().filter(|&&other| other <= offer.recency).count() as u32;
        }
        self.offers = offers.into();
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
            barred.retain(|entry| entry.1 > now && entry.0 != actor);
            barred.insert(barred.partition_point(|entry| entry.0 < actor), (actor, until));
        }
    }

    pub fn new(id: LocationId, birth: u64, tickets: u64, offers: Box<[Offer]>) -> Self {
        Self {
            id,
            birth,
            steps_taken: 0,
            tickets,
            cast_at: AT_ONCE,
            alarm: NEVER,
            scene: Scene::default(),
            facts: NamedSpace::default(),
            offers,
            extras: None,
        }
    }
}

impl Entities {
    /// Where a living entity is, and the location to which it belongs or in whose scene it is.
    #[inline]
    pub fn locate(&self, entity: Word) -> Option<(Point, Option<u32>)> {
        if let Some(actor) = entity.as_actor() {
            return self.actors.get(actor.0).map(|actor| (actor.position, actor.location()));
        }
        self.props.get(entity.as_prop()?.0).map(|prop| (prop.position, Some(prop.location.0.index)))
    }

    pub fn facing(&self, entity: Word) -> Facing {
        let facings = &self.facings[usize::from(entity.as_prop().is_some())];
        facings.get(entity.key().index as usize).copied().unwrap_or_default()
    }

    pub fn face(&mut self, entity: Word, facing: Facing) {
        let (facings, index) = (
            &mut self.facings[usize::from(entity.as_prop().is_some())],
            entity.key().index as usize,
        );
        if index >= facings.len() && facing != Facing::default() {
            reserve_frugally(facings, index + 1 - facings.len());
            facings.resize(index + 1, Facing::default());
        }
        facings.get_mut(index).into_iter().for_each(|own| *own = facing);
    }
}
