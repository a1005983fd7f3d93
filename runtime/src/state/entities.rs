//! What the world knows about each actor and prop.

use super::arena::{Arena, reserve_frugally};
use super::facts::Facts;
use super::life::Life;
use crate::basics::error::Error;
use crate::basics::geometry::{Facing, Point};
use crate::basics::handle::{LocationId, Owner};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::limits;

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
    /// In this location's scene. On a visit from one scene to another, it is the innermost.
    InScene(Owner),
}

/// What many actors do without.
#[derive(Clone, Default)]
pub(crate) struct ActorExtras {
    pub casting: Casting,
    pub tags: Vec<Name>,
    pub facts: Facts,
    pub life: Option<Box<Life>>,
}

#[derive(Clone)]
pub(crate) struct Prop {
    pub position: Point,
    /// The index of the location to which it belongs.
    pub location: u32,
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
    pub fn new(position: Point, birth: u64) -> Self {
        Self { position, birth, whereabouts: Whereabouts::Aside, extras: None }
    }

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

    /// How it is cast once the location to which it was assigned is gone. One with a routine is not cast
    /// unasked anyway, and must still be able to visit.
    pub fn casting_without_its_place(&self) -> Casting {
        let has_a_routine = self.life().is_some_and(|life| life.routine.is_some());
        if has_a_routine { Casting::Nearby } else { Casting::Never }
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

    #[inline]
    pub fn facts(&self) -> Option<&Facts> {
        self.extras.as_ref().map(|extras| &extras.facts)
    }

    pub fn facts_mut(&mut self) -> &mut Facts {
        &mut self.extras.get_or_insert_default().facts
    }

    #[inline]
    pub fn life(&self) -> Option<&Life> {
        self.extras.as_ref()?.life.as_deref()
    }

    /// Gives it one if it has none.
    #[inline]
    pub fn life_mut(&mut self) -> &mut Life {
        self.extras.get_or_insert_default().life.get_or_insert_default()
    }

    /// Whether a routine says where it goes, so that no location takes it unasked.
    #[inline]
    pub fn follows_a_routine(&self) -> bool {
        self.life().is_some_and(|life| life.routine.is_some() && !life.is_suspended)
    }

    /// The owners of all the locations' scenes that it is in, the outermost first.
    pub fn scenes(&self) -> impl DoubleEndedIterator<Item = Owner> {
        self.life().into_iter().flat_map(|life| &life.outer_scenes).copied().chain(self.scene())
    }

    /// It must be out of the grid.
    pub fn enter_scene(&mut self, owner: Owner) {
        if let Some(outer) = self.scene() {
            self.life_mut().outer_scenes.push(outer);
        }
        self.whereabouts = Whereabouts::InScene(owner);
    }

    pub fn leave_scene(&mut self, owner: Owner) {
        let is_innermost = self.scene() == Some(owner);
        let life = self.extras.as_mut().and_then(|extras| extras.life.as_mut());
        match life.map(|life| &mut life.outer_scenes) {
            Some(outer) if !is_innermost => outer.retain(|&other| other != owner),
            outer => {
                let outer = outer.and_then(Vec::pop);
                self.whereabouts = outer.map_or(Whereabouts::Aside, Whereabouts::InScene);
            }
        }
    }

    /// The owner of the innermost location's scene that it is in.
    #[inline]
    pub fn scene(&self) -> Option<Owner> {
        match self.whereabouts {
            Whereabouts::InScene(owner) => Some(owner),
            Whereabouts::Aside | Whereabouts::InGrid { .. } => None,
        }
    }
}

impl Entities {
    /// Where a living actor or prop was last put, and its home: its location, or that of its scene.
    #[inline]
    pub fn locate(&self, entity: Word) -> Option<(Point, Option<Owner>)> {
        if let Some(actor) = entity.as_actor() {
            return self.actors.get(actor.0).map(|actor| (actor.position, actor.scene()));
        }
        self.props
            .get(entity.as_prop()?.0)
            .map(|prop| (prop.position, Some(Owner::of_location(prop.location))))
    }

    pub fn facing(&self, entity: Word) -> Facing {
        let facings = &self.facings[usize::from(entity.as_prop().is_some())];
        let has_a_front = entity.as_actor().is_some() || entity.as_prop().is_some();
        let facing = facings.get(entity.key().index as usize).filter(|_| has_a_front);
        facing.copied().unwrap_or_default()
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
        if let Some(own) = facings.get_mut(index) {
            *own = facing;
        }
    }
}
