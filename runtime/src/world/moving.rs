//! Moving and turning locations, props and actors.

use super::core::World;
use crate::basics::error::Error;
use crate::basics::geometry::{Point, checked_facing, checked_position, distance};
use crate::basics::handle::{ActorId, LocationId, Owner, PropId};
use crate::basics::value::Word;
use crate::format::v2::recording::{Call, Id, difference};
use crate::state::entities::{Prop, Whereabouts};
use crate::state::location::Area;

impl World {
    /// Moves a location and sets its radius. Its props stay where they are.
    pub fn move_location(
        &mut self,
        location: LocationId,
        position: [f64; 3],
        radius: f64,
    ) -> Result<(), Error> {
        self.record(|| Some(Call::MoveLocation(Id::of(location.to_bits()), position, radius)));
        let (before, index) = (self.location(location)?.area, location.0.index);
        let area = Area::checked(position, radius)?;
        self.unlist_place(index);
        self.shared.locations[index].area = area;
        self.list_place(index);
        self.announce_places();
        self.location_grid.remove(index, before);
        self.file_location(index);
        self.recast(index);
        Ok(())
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
        self.shared.entities.face(Word::prop(prop), facing);
        Ok(())
    }

    /// Sets an actor's position. Walking out of a location's radius is not leaving its scene.
    #[inline]
    pub fn move_actor(&mut self, actor: ActorId, position: [f64; 3]) -> Result<(), Error> {
        if self.recorder.0.is_some() {
            self.record_move(actor, position);
        }
        let position = checked_position(position)?;
        if self.shared.has_lives || self.shared.senses.nearby.is_some() {
            return self.move_with_its_life(actor, position);
        }
        self.actor(actor)?;
        self.put_plainly(actor.0.index, position);
        Ok(())
    }

    /// One who is walking unseen goes on from its new position.
    #[inline(never)]
    fn move_with_its_life(&mut self, actor: ActorId, position: Point) -> Result<(), Error> {
        if self.actor_position(actor)? != position {
            let is_walking = self.shared.walked_to(Word::actor(actor)).is_some();
            let destination = if is_walking { self.stop_walking(actor) } else { None };
            self.put_actor(actor.0.index, position);
            if let Some(to) = destination {
                self.walk_to(actor, to);
            }
        }
        Ok(())
    }

    pub(super) fn put_actor(&mut self, index: u32, position: Point) {
        self.put_plainly(index, position);
        self.disturb_actor(index);
    }

    #[inline(always)]
    fn put_plainly(&mut self, index: u32, position: Point) {
        let record = &mut self.shared.entities.actors[index];
        let before = record.position;
        match &mut record.whereabouts {
            Whereabouts::InGrid { leeway, .. } => {
                // A little more than the distance, so that rounding cannot add up.
                *leeway -= distance(before, position) as f32 + 1e-5;
                if *leeway > 0.0 {
                    record.position = position;
                } else {
                    self.move_in_grid(index, position);
                }
            }
            &mut Whereabouts::InScene(owner) if before != position => {
                record.position = position;
                self.disturb(owner);
            }
            _ => record.position = position,
        }
    }

    /// Sets the direction in which an actor faces. Until then, everything is in front of it.
    pub fn face_actor(&mut self, actor: ActorId, direction: [f64; 3]) -> Result<(), Error> {
        self.record(|| Some(Call::FaceActor(Id::of(actor.to_bits()), direction)));
        self.actor(actor)?;
        self.shared.entities.face(Word::actor(actor), checked_facing(direction)?);
        self.disturb_actor(actor.0.index);
        Ok(())
    }

    /// Puts a location in the grid, where the walkers around it must now look out for it.
    pub(super) fn file_location(&mut self, index: u32) {
        let area = self.shared.locations[index].area;
        self.location_grid.add(index, area);
        self.caster.grid.alert(&mut self.shared.entities.actors, area);
        self.refile(Word::place(LocationId(self.shared.locations.key(index))));
    }

    #[inline(never)]
    fn move_in_grid(&mut self, index: u32, position: Point) {
        let actors = &mut self.shared.entities.actors;
        let before = actors[index].position;
        let within_cube = self.caster.grid.shift(actors, index, position);
        let to_locations =
            self.recast_around(index, Some(before)).min(self.location_grid.clearance(position));
        self.shared.entities.actors[index].set_leeway(within_cube.min(to_locations));
    }

    /// Wakes whoever reads where a prop is, and gives it to be changed.
    fn disturb_prop(&mut self, prop: PropId) -> Result<&mut Prop, Error> {
        let location =
            self.shared.entities.props.get(prop.0).ok_or(Error::StaleProp(prop))?.location;
        self.disturb(Owner::of_location(location));
        Ok(&mut self.shared.entities.props[prop.0.index])
    }

    #[cold]
    fn record_move(&mut self, actor: ActorId, to: Point) {
        let change = self
            .actor_position(actor)
            .ok()
            .map(|from| difference(from, to))
            .filter(|change| *change != [0; 3]);
        self.record(|| Some(Call::MoveActor(Id::of(actor.to_bits()), change?)));
    }
}
