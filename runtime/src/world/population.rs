//! Adding locations, props and actors, and saying who may be cast where.

use super::core::World;
use crate::basics::clock::AT_ONCE;
use crate::basics::error::Error;
use crate::basics::event::LeaveReason;
use crate::basics::geometry::checked_position;
use crate::basics::handle::{ActorId, LocationId, Owner, PropId, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::Relation;
use crate::format::v2::recording::{Call, Id};
use crate::limits;
use crate::state::entities::{Actor, Casting, Prop};
use crate::state::facts::Label;
use crate::state::location::{Area, Location, Offer};
use crate::state::news::Topic;
use crate::state::reads::Reads;
use crate::state::scene::Scene;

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
        let (area, offers) = (Area::checked(position, radius)?, self.offers_of(scripts, &[])?);
        let location = self
            .insert_location(Location::new(area, offers.into()), &[])
            .ok_or(full("locations"))?;
        self.file_location(location.0.index);
        self.offer_scripts(location.0.index);
        Ok(location)
    }

    /// Gives it a handle and an empty scene. `None` if the world is full.
    pub(super) fn insert_location(
        &mut self,
        location: Location,
        marked_by: &[Name],
    ) -> Option<LocationId> {
        let mark = self.mark_for(location.area.centre, marked_by);
        let id = LocationId(self.shared.locations.insert(location, mark)?);
        self.shared.location_births += 1;
        let last_ticket = Ticket::new(Owner::of_location(id.0.index), self.shared.retired_tickets);
        self.scenes.put(Scene::new(id, self.shared.location_births, last_ticket));
        self.watches_poses.resize(self.shared.locations.places(), false);
        Some(id)
    }

    /// Call it when a location's offers have been set.
    pub(super) fn offer_scripts(&mut self, index: u32) {
        let offers = std::mem::take(&mut self.shared.locations[index].offers);
        self.subscribe_to_world_facts(
            Owner::of_location(index),
            offers.iter().map(|offer| offer.script),
        );
        self.shared.locations[index].offers = offers;
        self.list_place(index);
        self.recast(index);
    }

    /// Replaces the scripts that a location offers, such as after a patch that adds one. Those that
    /// stay keep their cooldown. If its scene is of one that does not, everyone leaves at once.
    pub fn set_scripts(&mut self, location: LocationId, scripts: &[Name]) -> Result<(), Error> {
        self.record(|| Some(Call::SetScripts(Id::of(location.to_bits()), scripts.to_vec())));
        let (here, index) = (self.location(location)?, location.0.index);
        let offers = self.offers_of(scripts, &here.offers)?;
        let owner = Owner::of_location(index);
        if offers.iter().all(|offer| Some(offer.script) != self.scenes[owner].script()) {
            self.play(owner, |play| play.dismiss(LeaveReason::Stopped));
        }
        let here = &mut self.shared.locations[index];
        here.set_offers(offers);
        here.extras.iter_mut().for_each(|extras| extras.missing.clear());
        self.offer_scripts(index);
        Ok(())
    }

    /// Each once. One that is among the `earlier` goes on as it was.
    fn offers_of(&self, scripts: &[Name], earlier: &[Offer]) -> Result<Vec<Offer>, Error> {
        let mut offers: Vec<Offer> = Vec::with_capacity(scripts.len());
        for &name in scripts {
            let script = self.program.find_script(name).ok_or(Error::UnknownScript(name))?;
            if self.program.script(script).lives.is_routine {
                return Err(Error::NotAScene(name));
            }
            if offers.iter().all(|offer| offer.script != script) {
                let known = earlier.iter().find(|offer| offer.script == script).copied();
                offers.push(known.unwrap_or(Offer { script, recency: 0, ready_at: AT_ONCE }));
            }
        }
        Ok(offers)
    }

    /// Gives a location a prop. Scripts that declare `kind` see it as the fact `kind(prop)`.
    pub fn add_prop(
        &mut self,
        location: LocationId,
        kind: Name,
        position: [f64; 3],
    ) -> Result<PropId, Error> {
        self.record(|| Some(Call::AddProp(Id::of(location.to_bits()), kind, position)));
        if !self.location(location)?.facts.has_room_for(1) {
            return Err(Error::Full {
                what: "facts and props of a location",
                limit: limits::FACTS,
            });
        }
        let prop = Prop { position: checked_position(position)?, location: location.0.index };
        let mark = self.mark_for(position, &[kind]);
        let prop = PropId(self.shared.entities.props.insert(prop, mark).ok_or(full("props"))?);
        let facts = &mut self.shared.locations[location.0.index].facts;
        facts.put_named(Label::of(&Relation::of_props(kind)), &[Word::prop(prop)]);
        self.announce_facts(Owner::of_location(location.0.index), kind, None);
        Ok(prop)
    }

    /// Adds an actor, which may be cast from the next tick on.
    pub fn add_actor(&mut self, position: [f64; 3], tags: &[Name]) -> Result<ActorId, Error> {
        self.record(|| Some(Call::AddActor(position, tags.to_vec())));
        let mut actor = Actor::new(checked_position(position)?, self.shared.actor_births);
        actor.set_tags(tags)?;
        let mark = self.mark_for(position, tags);
        let actor = ActorId(self.shared.entities.actors.insert(actor, mark).ok_or(full("actors"))?);
        self.shared.actor_births += 1;
        self.shared.start_needs(Word::actor(actor));
        self.refile(Word::actor(actor));
        self.tell_followers(Topic::Everyone);
        self.offer_for_casting(actor);
        Ok(actor)
    }

    /// Replaces an actor's tags. It keeps a role that it already has.
    pub fn set_tags(&mut self, actor: ActorId, tags: &[Name]) -> Result<(), Error> {
        self.record(|| Some(Call::SetTags(Id::of(actor.to_bits()), tags.to_vec())));
        self.actor_mut(actor)?.set_tags(tags)?;
        self.announce_actor(actor.0.index, Reads::MEMBERS);
        self.offer_for_casting(actor);
        Ok(())
    }

    /// Assigns an actor to a location, keeps it out of casting, or lets it be cast nearby again.
    pub fn set_casting(&mut self, actor: ActorId, casting: Casting) -> Result<(), Error> {
        self.record(|| Some(Call::SetCasting(Id::of(actor.to_bits()), casting.into())));
        self.actor(actor)?;
        if let Casting::Assigned(location) = casting {
            self.location(location)?;
        }
        self.change_casting(actor, casting);
        Ok(())
    }

    /// The actor, and any location, must be there.
    pub(super) fn change_casting(&mut self, actor: ActorId, casting: Casting) {
        if casting == self.shared.entities.actors[actor.0.index].casting() {
            return;
        }
        self.withdraw_from_casting(actor);
        self.shared.entities.actors[actor.0.index].set_casting(casting);
        if let Casting::Assigned(location) = casting {
            let extras = self.shared.locations[location.0.index].extras.get_or_insert_default();
            extras.assigned.push(actor);
        }
        if self.shared.entities.actors[actor.0.index].life().is_some() {
            // It may have been kept from visits, or be so now.
            self.announce_actor(actor.0.index, Reads::MEMBERS);
            self.follow_routine(Owner::of_actor(actor.0.index));
        }
        self.offer_for_casting(actor);
    }

    pub(super) fn withdraw_from_casting(&mut self, actor: ActorId) {
        self.caster.grid.remove(&mut self.shared.entities.actors, actor.0.index);
        if let Casting::Assigned(location) = self.shared.entities.actors[actor.0.index].casting()
            && let Some(extras) = &mut self.shared.locations[location.0.index].extras
        {
            extras.assigned.retain(|&assigned| assigned != actor);
        }
    }
}

fn full(what: &'static str) -> Error {
    Error::Full { what, limit: limits::ENTITIES }
}
