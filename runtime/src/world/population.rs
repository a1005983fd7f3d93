//! Adding and moving locations, props and actors.

use super::World;
use super::record::{Call, Id};
use crate::bytecode::Relation;
use crate::casting::Grid;
use crate::clock::AT_ONCE;
use crate::entity::{Actor, Area, Casting, Location, Offer, Prop, Whereabouts};
use crate::error::Error;
use crate::event::LeaveReason;
use crate::geometry::{Point, checked_facing, checked_position, distance};
use crate::handle::{ActorId, LocationId, PropId};
use crate::limits;
use crate::machine::Reads;
use crate::name::Name;
use crate::value::Word;

impl World {
    /// Adds a location that offers `scripts` to the actors within `radius`. Positions are in metres,
    /// and any axis may be up.
    pub fn add_location(
        &mut self,
        position: [f64; 3],
        radius: f64,
        scripts: &[Name],
    ) -> Result<LocationId, Error> {
        self.record(|| Some(Call::AddLocation(position, radius, scripts.to_vec())));
        let area = checked_area(position, radius)?;
        let offers = self.offers_of(scripts, &[])?;
        let (birth, tickets) = (self.location_births + 1, self.retired_tickets);
        let make = |key| Location::new(LocationId(key), birth, tickets, offers.into());
        let key = self.locations.insert(make).ok_or(full("locations"))?;
        self.location_births = birth;
        self.watching_poses.resize(self.locations.places(), false);
        self.caster.grid.add_location(&mut self.commons.entities.actors, key.index, area);
        self.subscribe_to_world_facts(LocationId(key));
        self.reschedule(key.index);
        Ok(LocationId(key))
    }

    /// Replaces the scripts that a location offers, such as after a patch that adds or renames one. Those that
    /// stay keep their cooldown. If its scene is of one that does not, everyone leaves at once.
    pub fn set_scripts(&mut self, location: LocationId, scripts: &[Name]) -> Result<(), Error> {
        self.record(|| Some(Call::SetScripts(Id::of(location.to_bits()), scripts.to_vec())));
        let (here, index) = (self.location(location)?, location.0.index);
        let offers = self.offers_of(scripts, &here.offers)?;
        if offers.iter().all(|offer| Some(offer.script) != here.scene.script) {
            self.play(index, |play, machine| play.dismiss(machine, LeaveReason::Stopped));
        }
        let here = &mut self.locations[index];
        here.set_offers(offers);
        here.extras.iter_mut().for_each(|extras| extras.missing.clear());
        self.subscribe_to_world_facts(location);
        self.recast(index);
        Ok(())
    }

    /// Each once. One that is among the `earlier` goes on as it was.
    fn offers_of(&self, scripts: &[Name], earlier: &[Offer]) -> Result<Vec<Offer>, Error> {
        let mut offers: Vec<Offer> = Vec::with_capacity(scripts.len());
        for &name in scripts {
            let script = self.program.find_script(name).ok_or(Error::UnknownScript(name))?;
            if offers.iter().all(|offer| offer.script != script) {
                let known = earlier.iter().find(|offer| offer.script == script).copied();
                offers.push(known.unwrap_or(Offer { script, recency: 0, ready_at: AT_ONCE }));
            }
        }
        Ok(offers)
    }

    /// Moves a location and sets its radius. Its props stay where they are.
    pub fn move_location(
        &mut self,
        location: LocationId,
        position: [f64; 3],
        radius: f64,
    ) -> Result<(), Error> {
        self.record(|| Some(Call::MoveLocation(Id::of(location.to_bits()), position, radius)));
        self.location(location)?;
        let area = checked_area(position, radius)?;
        let index = location.0.index;
        self.caster.grid.remove_location(index);
        self.caster.grid.add_location(&mut self.commons.entities.actors, index, area);
        self.recast(index);
        Ok(())
    }

    /// Gives a location a prop. Scripts that declare `kind` see it as the fact `kind(prop)`.
    pub fn add_prop(
        &mut self,
        location: LocationId,
        kind: Name,
        position: [f64; 3],
    ) -> Result<PropId, Error> {
        self.record(|| Some(Call::AddProp(Id::of(location.to_bits()), kind, position)));
        if !self.location(location)?.facts.0.has_room_for(1) {
            return Err(Error::Full {
                what: "facts and props of a location",
                limit: limits::FACTS,
            });
        }
        let prop = Prop { position: checked_position(position)?, location };
        let prop = PropId(self.commons.entities.props.insert(|_| prop).ok_or(full("props"))?);
        let facts = &mut self.locations[location.0.index].facts;
        facts.put(&Relation::of_props(kind), &[Word::prop(prop)]);
        self.announce_change(location.0.index, kind);
        Ok(prop)
    }

    /// Sets a prop's position.
    pub fn move_prop(&mut self, prop: PropId, position: [f64; 3]) -> Result<(), Error> {
        self.record(|| Some(Call::MoveProp(Id::of(prop.to_bits()), position)));
        let position = checked_position(position)?;
        self.disturb_prop(prop)?.position = position;
        Ok(())
    }

    /// Sets the direction in which a prop faces. Until then, everything is in front of it.
    pub fn face_prop(&mut self, prop: PropId, direction: [f64; 3]) -> Result<(), Error> {
        self.record(|| Some(Call::FaceProp(Id::of(prop.to_bits()), direction)));
        let facing = checked_facing(direction)?;
        self.disturb_prop(prop)?;
        self.commons.entities.face(Word::prop(prop), facing);
        Ok(())
    }

    /// Adds an actor, which may be cast from the next tick on.
    pub fn add_actor(&mut self, position: [f64; 3], tags: &[Name]) -> Result<ActorId, Error> {
        self.record(|| Some(Call::AddActor(position, tags.to_vec())));
        let mut actor = Actor {
            position: checked_position(position)?,
            birth: self.actor_births,
            whereabouts: Whereabouts::Aside,
            extras: None,
        };
        actor.set_tags(tags)?;
        let actor = ActorId(self.commons.entities.actors.insert(|_| actor).ok_or(full("actors"))?);
        self.actor_births += 1;
        self.offer_for_casting(actor);
        Ok(actor)
    }

    /// Sets an actor's position. Walking out of a location's radius is not leaving its scene.
    #[inline]
    pub fn move_actor(&mut self, actor: ActorId, position: [f64; 3]) -> Result<(), Error> {
        if self.recorder.0.is_some() {
            self.record_move(actor, position);
        }
        let position = checked_position(position)?;
        let record = self.actor_mut(actor)?;
        let before = record.position;
        match &mut record.whereabouts {
            Whereabouts::InGrid { leeway, .. } => {
                // A little more than the distance, so that rounding cannot add up.
                *leeway -= distance(before, position) as f32 + 1e-5;
                if *leeway > 0.0 {
                    record.position = position;
                } else {
                    self.move_in_grid(actor.0.index, position);
                }
            }
            &mut Whereabouts::InScene(location) if before != position => {
                record.position = position;
                self.disturb(location);
            }
            _ => record.position = position,
        }
        Ok(())
    }

    /// Sets the direction in which an actor faces. Until then, everything is in front of it.
    pub fn face_actor(&mut self, actor: ActorId, direction: [f64; 3]) -> Result<(), Error> {
        self.record(|| Some(Call::FaceActor(Id::of(actor.to_bits()), direction)));
        self.actor(actor)?;
        self.commons.entities.face(Word::actor(actor), checked_facing(direction)?);
        self.actor(actor)?.location().into_iter().for_each(|location| self.disturb(location));
        Ok(())
    }

    /// Replaces an actor's tags. It keeps a role that it already has.
    pub fn set_tags(&mut self, actor: ActorId, tags: &[Name]) -> Result<(), Error> {
        self.record(|| Some(Call::SetTags(Id::of(actor.to_bits()), tags.to_vec())));
        self.actor_mut(actor)?.set_tags(tags)?;
        self.touch_scene_of(actor, Reads::MEMBERS);
        self.offer_for_casting(actor);
        Ok(())
    }

    /// Assigns an actor to a location, keeps it out of casting, or lets it be cast nearby again.
    pub fn set_casting(&mut self, actor: ActorId, casting: Casting) -> Result<(), Error> {
        self.record(|| Some(Call::SetCasting(Id::of(actor.to_bits()), casting.into())));
        let before = self.actor(actor)?.casting();
        if let Casting::Assigned(location) = casting {
            self.location(location)?;
        }
        if casting != before {
            self.withdraw_from_casting(actor);
            self.actor_mut(actor)?.set_casting(casting);
            if let Casting::Assigned(location) = casting {
                self.locations[location.0.index]
                    .extras
                    .get_or_insert_default()
                    .assigned
                    .push(actor);
            }
            self.offer_for_casting(actor);
        }
        Ok(())
    }

    /// Tells the locations that could cast an actor, if it is free, to have another look.
    pub(super) fn offer_for_casting(&mut self, actor: ActorId) {
        let actors = &mut self.commons.entities.actors;
        let (record, position) = (&actors[actor.0.index], actors[actor.0.index].position);
        match (record.casting(), record.whereabouts) {
            (Casting::Never, _) | (_, Whereabouts::InScene(_)) => {}
            (Casting::Assigned(location), _) => self.recast(location.0.index),
            (Casting::Nearby, whereabouts) => {
                if whereabouts == Whereabouts::Aside {
                    self.caster.grid.add_actor(actors, actor.0.index);
                }
                self.recast_around(position, None);
            }
        }
    }

    pub(super) fn withdraw_from_casting(&mut self, actor: ActorId) {
        self.caster.grid.remove_actor(&mut self.commons.entities.actors, actor.0.index);
        if let Casting::Assigned(location) = self.commons.entities.actors[actor.0.index].casting()
            && let Some(extras) = &mut self.locations[location.0.index].extras
        {
            extras.assigned.retain(|&assigned| assigned != actor);
        }
    }

    pub(super) fn recast(&mut self, index: u32) {
        self.locations[index].recast();
        self.reschedule(index);
    }

    #[inline(never)]
    fn move_in_grid(&mut self, index: u32, position: Point) {
        let (grid, actors) = (&mut self.caster.grid, &mut self.commons.entities.actors);
        let before = actors[index].position;
        let is_filed_anew = !Grid::keeps_its_place(before, position);
        if is_filed_anew {
            grid.remove_actor(actors, index);
        }
        actors[index].position = position;
        if is_filed_anew {
            grid.add_actor(actors, index);
        }
        let leeway =
            self.recast_around(position, Some(before)).min(self.caster.grid.clearance(position));
        self.commons.entities.actors[index].set_leeway(leeway);
    }

    /// Whether a cast is possible does not depend on the candidates' order, so a move matters only
    /// to the locations that it enters. Gives the distance to the nearest edge of any.
    fn recast_around(&mut self, position: Point, before: Option<Point>) -> f64 {
        let mut nearest = f64::INFINITY;
        self.caster.grid.locations_near(position, |index| {
            let area = self.caster.grid.area(index);
            let beyond = distance(area.centre, position) - area.radius;
            nearest = nearest.min(beyond.abs());
            if beyond <= 0.0 && !before.is_some_and(|at| area.contains(at)) {
                self.locations[index].recast();
                self.schedule.arm(&mut self.locations, index);
            }
        });
        nearest
    }

    /// Wakes whoever at a location reads where something there is.
    #[inline]
    fn disturb(&mut self, location: u32) {
        if std::mem::take(&mut self.watching_poses[location as usize]) {
            self.touch_scene(location, Reads::POSES);
        }
    }

    /// Wakes whoever reads where a prop is, and gives it to be changed.
    fn disturb_prop(&mut self, prop: PropId) -> Result<&mut Prop, Error> {
        let location =
            self.commons.entities.props.get(prop.0).ok_or(Error::StaleProp(prop))?.location;
        self.disturb(location.0.index);
        Ok(&mut self.commons.entities.props[prop.0.index])
    }

    #[inline]
    fn touch_scene_of(&mut self, actor: ActorId, changed: Reads) {
        if let Some(index) = self.commons.entities.actors[actor.0.index].location() {
            self.touch_scene(index, changed);
        }
    }

    #[inline]
    pub(super) fn touch_scene(&mut self, index: u32, changed: Reads) {
        if self.locations[index].scene.touch(changed) {
            self.reschedule(index);
        }
    }
}

pub(crate) fn checked_area(position: Point, radius: f64) -> Result<Area, Error> {
    if radius.is_nan() || radius < 0.0 {
        return Err(Error::OutOfRange { what: "radius" });
    }
    // No two positions are further apart than this.
    Ok(Area { centre: checked_position(position)?, radius: radius.min(4.0 * limits::COORDINATE) })
}

fn full(what: &'static str) -> Error {
    Error::Full { what, limit: limits::ENTITIES }
}
