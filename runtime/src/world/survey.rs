//! What a game can ask about the things in a world.

use super::core::World;
use crate::basics::error::Error;
use crate::basics::event_buffer::Events;
use crate::basics::handle::{ActorId, LocationId, PropId, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::state::entities::Casting;

/// An actor's part in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Where the scene plays.
    pub location: LocationId,
    /// The actor's role.
    pub role: Name,
    /// Its state.
    pub state: Name,
    /// The action that the game should be playing for it, if any.
    pub ticket: Option<Ticket>,
}

impl World {
    /// Every location.
    pub fn locations(&self) -> impl Iterator<Item = LocationId> {
        let locations = &self.shared.locations;
        locations.iter().map(|(index, _)| LocationId(locations.key(index)))
    }

    /// Every actor.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        let actors = &self.shared.entities.actors;
        actors.iter().map(|(index, _)| ActorId(actors.key(index)))
    }

    /// A location's props, each with its kind.
    pub fn props(
        &self,
        location: LocationId,
    ) -> Result<impl Iterator<Item = (PropId, Name)>, Error> {
        Ok(self.location(location)?.facts.props().map(|(kind, prop)| (PropId(prop.key()), kind)))
    }

    /// A location's position and radius.
    pub fn area(&self, location: LocationId) -> Result<([f64; 3], f64), Error> {
        let area = self.location(location)?.area;
        Ok((area.centre, area.radius))
    }

    /// The scripts that a location offers, but for any that the program has lost.
    pub fn scripts(
        &self,
        location: LocationId,
    ) -> Result<impl ExactSizeIterator<Item = Name>, Error> {
        let offers = self.location(location)?.offers.iter();
        Ok(offers.map(|offer| self.program.script(offer.script).name))
    }

    /// Where the game last put an actor.
    pub fn actor_position(&self, actor: ActorId) -> Result<[f64; 3], Error> {
        Ok(self.actor(actor)?.position)
    }

    /// Where the game last put a prop.
    pub fn prop_position(&self, prop: PropId) -> Result<[f64; 3], Error> {
        Ok(self.shared.entities.props.get(prop.0).ok_or(Error::StaleProp(prop))?.position)
    }

    /// An actor's tags.
    pub fn tags(&self, actor: ActorId) -> Result<&[Name], Error> {
        Ok(self.actor(actor)?.tags())
    }

    /// Where an actor may be cast.
    pub fn casting(&self, actor: ActorId) -> Result<Casting, Error> {
        Ok(self.actor(actor)?.casting())
    }

    /// An actor's part in its scene, or `None` if it is free.
    pub fn part(&self, actor: ActorId) -> Result<Option<Part>, Error> {
        let view = self.actor(actor)?.scene().and_then(|owner| self.view(owner));
        Ok(view.and_then(|view| {
            let member = view.member(view.scene.seat_of(Word::actor(actor))?);
            Some(Part {
                location: view.scene.location,
                role: view.script.roles[usize::from(member.role)].name,
                state: view.script.states[usize::from(member.state)],
                ticket: member.running.and_then(|running| running.end.ticket()),
            })
        }))
    }

    /// The script that a location is playing, if any.
    pub fn playing(&self, location: LocationId) -> Result<Option<Name>, Error> {
        Ok(self.view(self.owner(location)?).map(|view| view.script.name))
    }

    /// The actors of the scene at a location, in the order they joined.
    pub fn cast(
        &self,
        location: LocationId,
    ) -> Result<impl ExactSizeIterator<Item = ActorId>, Error> {
        Ok(self.scenes[self.owner(location)?].members.iter().map(|member| member.id()))
    }

    /// Replaces the content of `events` with the `Started` event of each action that the game should be
    /// playing, such as to resume its animations after a [`restore`](Self::restore).
    pub fn running_actions(&self, events: &mut Events) {
        events.clear([usize::MAX; _]);
        self.views().for_each(|view| view.list_running_actions(events));
    }
}
