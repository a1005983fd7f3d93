//! What the world knows about each location, apart from its scene.

use super::facts::Facts;
use super::room::Room;
use crate::basics::clock::{AT_ONCE, Time};
use crate::basics::error::Error;
use crate::basics::geometry::{Point, checked_position, distance};
use crate::basics::handle::ActorId;
use crate::basics::name::Name;
use crate::limits;

#[derive(Clone)]
pub(crate) struct Location {
    pub area: Area,
    /// When casting could next come to anything.
    pub cast_at: Time,
    /// Its props too.
    pub facts: Facts,
    /// In the order that the game listed them.
    pub offers: Box<[Offer]>,
    pub extras: Option<Box<LocationExtras>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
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
    /// What the game has added to the `offers` of its scripts.
    pub added_offers: Vec<Name>,
    /// Those and its scripts' together, sorted.
    pub all_offers: Vec<Name>,
    pub room: Room,
    pub held_since: Option<Time>,
}

impl Area {
    pub fn checked(centre: Point, radius: f64) -> Result<Self, Error> {
        if radius.is_nan() || radius < 0.0 {
            return Err(Error::OutOfRange { what: "radius" });
        }
        // No two positions are further apart than this.
        Ok(Self { centre: checked_position(centre)?, radius: radius.min(4.0 * limits::COORDINATE) })
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        distance(self.centre, point) <= self.radius
    }
}

impl Location {
    /// One at which casting is due.
    pub fn new(area: Area, offers: Box<[Offer]>) -> Self {
        Self { area, cast_at: AT_ONCE, facts: Facts::default(), offers, extras: None }
    }

    /// Makes an offer the most recently played.
    pub fn note_played(&mut self, offer: usize) {
        let before = self.offers[offer].recency;
        self.offers.iter_mut().filter(|it| it.recency > before).for_each(|it| it.recency -= 1);
        self.offers[offer].recency = self.offers.len() as u32;
    }

    pub fn assigned(&self) -> &[ActorId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.assigned)
    }

    #[inline]
    pub fn room(&self) -> &Room {
        self.extras.as_ref().map_or(Room::EMPTY, |extras| &extras.room)
    }

    pub fn room_mut(&mut self) -> &mut Room {
        &mut self.extras.get_or_insert_default().room
    }

    pub fn all_offers(&self) -> &[Name] {
        self.extras.as_ref().map_or(&[], |extras| &extras.all_offers)
    }

    pub fn added_offers(&self) -> &[Name] {
        self.extras.as_ref().map_or(&[], |extras| &extras.added_offers)
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.held_since.is_some())
    }

    pub fn set_offers(&mut self, mut offers: Vec<Offer>) {
        // A script that starts is given the number of offers, which must be the highest.
        let played: Vec<u32> = offers.iter().map(|offer| offer.recency).collect();
        for offer in offers.iter_mut().filter(|offer| offer.recency > 0) {
            offer.recency = played.iter().filter(|&&other| other <= offer.recency).count() as u32;
        }
        self.offers = offers.into();
    }

    /// The time from which `actor` may be cast here.
    pub fn barred_until(&self, actor: ActorId) -> Time {
        let barred = self.extras.as_ref().map_or(&[][..], |extras| &extras.barred);
        barred.binary_search_by_key(&actor, |entry| entry.0).map_or(AT_ONCE, |at| barred[at].1)
    }

    /// Bars that were over by `forgettable` may be dropped.
    pub fn bar(&mut self, actor: ActorId, until: Time, forgettable: Time) {
        if until > forgettable {
            let barred = &mut self.extras.get_or_insert_default().barred;
            barred.retain(|entry| entry.1 > forgettable && entry.0 != actor);
            barred.insert(barred.partition_point(|entry| entry.0 < actor), (actor, until));
        }
    }
}
