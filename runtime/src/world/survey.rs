//! What a game can ask about the things in a world.

use super::core::World;
use crate::basics::clock;
use crate::basics::error::Error;
use crate::basics::event_buffer::Events;
use crate::basics::handle::{ActorId, LocationId, Owner, PropId, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::machine::view::SceneView;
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

/// How an actor's routine stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Routine {
    /// Its script.
    pub script: Name,
    /// Whether the game has [suspended](World::suspend_routine) it.
    pub is_suspended: bool,
    /// The actor's state in it. `None` while the program lacks that script.
    pub state: Option<Name>,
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

    /// Where the game last put an actor, or where it has got to unseen.
    pub fn actor_position(&self, actor: ActorId) -> Result<[f64; 3], Error> {
        Ok(self.shared.walked_to(Word::actor(actor)).unwrap_or(self.actor(actor)?.position))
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

    /// An actor's part in its scene, or `None` if it is in none. On a visit from one scene to another, it is
    /// the innermost.
    pub fn part(&self, actor: ActorId) -> Result<Option<Part>, Error> {
        Ok(self.actor(actor)?.scene().and_then(|owner| self.part_in(actor, owner)))
    }

    /// An actor's routine, if it has one.
    pub fn routine(&self, actor: ActorId) -> Result<Option<Routine>, Error> {
        let (life, part) =
            (self.actor(actor)?.life(), self.part_in(actor, Owner::of_actor(actor.0.index)));
        Ok(life.and_then(|life| {
            let (state, ticket) = (part.map(|part| part.state), part.and_then(|part| part.ticket));
            Some(Routine { script: life.routine?, is_suspended: life.is_suspended, state, ticket })
        }))
    }

    pub(super) fn part_in(&self, actor: ActorId, owner: Owner) -> Option<Part> {
        let (view, seat) = self.seat_in(actor, owner)?;
        let member = view.member(seat);
        Some(Part {
            location: view.scene.location,
            role: view.script.roles[usize::from(member.role)].name,
            state: view.script.states[usize::from(member.state)],
            ticket: member
                .running
                .and_then(|it| it.end.ticket())
                .filter(|_| !self.is_hidden(actor)),
        })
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
        for view in self.views() {
            let seen = (0..view.scene.members.len())
                .filter(|&seat| !self.is_hidden(view.scene.members[seat].id()));
            seen.for_each(|seat| self.list_action(view, seat, events));
        }
    }

    /// Adds the `Started` event of a member's action, if any, with the time that it has run if that is known.
    pub(super) fn list_action(&self, view: SceneView, seat: usize, events: &mut Events) {
        view.list_running_action(seat, events);
        let member = &view.scene.members[seat];
        let playing = self.playing_of(member.id());
        if let Some(playing) = playing.filter(|it| Some(it.ticket) == member.end().ticket()) {
            events.backdate(clock::seconds(self.shared.now - playing.started));
        }
    }
}
