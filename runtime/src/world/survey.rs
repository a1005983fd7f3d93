//! What a game can ask about the things in a world.

use super::World;
use crate::bytecode::Action;
use crate::entity::{Casting, Location};
use crate::error::Error;
use crate::event_buffer::{Events, Start};
use crate::handle::{ActorId, LocationId, PropId, Ticket};
use crate::name::Name;
use crate::value::Word;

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
        self.locations.iter().map(|(_, location)| location.id)
    }

    /// Every actor.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        let actors = &self.commons.entities.actors;
        actors.iter().map(|(index, _)| ActorId(actors.key(index)))
    }

    /// A location's props, each with its kind.
    pub fn props(
        &self,
        location: LocationId,
    ) -> Result<impl Iterator<Item = (PropId, Name)>, Error> {
        Ok(self
            .location(location)?
            .facts
            .props_by_kind()
            .map(|(kind, prop)| (PropId(prop.key()), kind)))
    }

    /// A location's position and radius.
    pub fn area(&self, location: LocationId) -> Result<([f64; 3], f64), Error> {
        let area = self.caster.grid.area(self.location(location)?.index());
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
        Ok(self.commons.entities.props.get(prop.0).ok_or(Error::StaleProp(prop))?.position)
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
        let Some(index) = self.actor(actor)?.location() else { return Ok(None) };
        let Location { id, scene, .. } = &self.locations[index];
        Ok(scene.script.zip(scene.seat_of(Word::actor(actor))).map(|(script, seat)| {
            let (script, member) = (self.program.script(script), &scene.members[seat]);

            Part {
                location: *id,
                role: script.roles[usize::from(member.role)].name,
                state: script.states[usize::from(member.state)],
                ticket: member.ticket(),
            }
        }))
    }

    /// The script that a location is playing, if any.
    pub fn playing(&self, location: LocationId) -> Result<Option<Name>, Error> {
        Ok(self.location(location)?.scene.script.map(|script| self.program.script(script).name))
    }

    /// The actors of the scene at a location, in the order they joined.
    pub fn cast(
        &self,
        location: LocationId,
    ) -> Result<impl ExactSizeIterator<Item = ActorId>, Error> {
        Ok(self.location(location)?.scene.members.iter().map(|member| member.id()))
    }

    /// Replaces the content of `events` with the `Started` event of each action that the game should be
    /// playing, such as to resume its animations after a [`restore`](Self::restore).
    pub fn running_actions(&self, events: &mut Events) {
        events.clear(usize::MAX);
        for (_, Location { id, scene, .. }) in self.locations.iter() {
            let Some(script) = scene.script.map(|script| self.program.script(script)) else {
                continue;
            };
            for (seat, member) in scene.members.iter().enumerate() {
                if let Some((ticket, number)) = member.ticket().zip(member.running())
                    && let rule = &script.rules[usize::from(number)]
                    && let Action::Play(call) = rule.action
                {
                    let start = Start {
                        ticket,
                        location: *id,
                        actor: member.id(),
                        action: call.name,
                        site: script.site(rule.cell),
                    };
                    let values = |terms| scene.kept_values(script, seat, terms);
                    events.push_whole_start(
                        start,
                        values(call.args),
                        rule.modifiers
                            .iter()
                            .map(|modifier| (modifier.name, values(modifier.args))),
                    );
                }
            }
        }
    }
}
