//! Adds a part to a world, and tells the game what is going on in it.

use rustc_hash::FxHashMap;

use super::adjustment::Restored;
use super::rebuilding::{Rebuilding, bare_actor, bare_location};
use super::renaming::Renaming;
use super::renewal::Renewal;
use crate::basics::event::{Event, FailReason, JoinReason};
use crate::basics::event_buffer::Events;
use crate::basics::handle::{ActorId, LocationId, Owner, PropId, Ticket};
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::v2::save::{PartialImage, SceneOwner, Things};
use crate::format::v2::waiting::Identity;
use crate::state::entities::Prop;
use crate::world::core::World;

/// It gives the things of a part other marks than any that the game adds.
const FROM_A_PART: &[Name] = &[Name::ascii(".part")];

impl World {
    /// `None`, with nothing changed, if there is no room.
    pub(super) fn add_part(&mut self, mut part: PartialImage) -> Option<Restored> {
        if let Some(renaming) = Renaming::of(&self.program, &part.renames) {
            renaming.rename_part(&mut part);
        }
        let (mut handles, mut away) = (FxHashMap::default(), FxHashMap::default());
        for &(saved, identity) in &part.identities {
            match self.find(identity).or_else(|| self.find_unmarked(identity)) {
                Some(handle) => _ = handles.insert(saved, handle),
                None => _ = away.insert(saved, identity),
            }
        }
        let mut restored = self.insert_things(&part.things)?;
        let arrivals: Vec<(Word, Word)> = restored.handles().collect();
        self.take_in_identities(&mut part, &arrivals, &mut away);
        handles.extend(arrivals.iter().copied());
        let mut renewal = Renewal { world: self, handles, away, adjustments: Vec::new() };
        renewal.renew(&mut part);
        restored.adjustments = renewal.adjustments;
        self.all_at_once(|world| {
            // The game has heard of none of this yet, so it is told only what comes of it.
            let untaken = std::mem::take(&mut world.shared.events);
            world.resume_part(part, &mut restored);
            world.admit_waiting(arrivals.iter().map(|arrival| arrival.1));
            let untold = std::mem::replace(&mut world.shared.events, untaken);
            world.tell_of_faults(&untold, |location| location);
            world.introduce(&restored);
        });
        Some(restored)
    }

    fn insert_things(&mut self, things: &Things) -> Option<Restored> {
        let entities = &self.shared.entities;
        (self.shared.locations.has_room_for(things.locations.len())
            && entities.props.has_room_for(things.props.len())
            && entities.actors.has_room_for(things.actors.len()))
        .then_some(())?;
        let (mut restored, mut indexes) = (Restored::default(), FxHashMap::default());
        for saved in &things.locations {
            let id = self.insert_location(bare_location(saved), FROM_A_PART)?;
            indexes.insert(saved.id, id.0.index);
            restored.locations.push((LocationId::from_bits(saved.id), id));
        }
        for saved in &things.props {
            let prop = Prop { position: saved.position, location: *indexes.get(&saved.location)? };
            let mark = self.mark_for(saved.position, FROM_A_PART);
            let id = PropId(self.shared.entities.props.insert(prop, mark)?);
            restored.props.push((PropId::from_bits(saved.id), id));
        }
        for saved in &things.actors {
            let (actor, mark) = (
                bare_actor(saved, self.shared.actor_births),
                self.mark_for(saved.position, FROM_A_PART),
            );
            self.shared.actor_births += 1;
            let id = ActorId(self.shared.entities.actors.insert(actor, mark)?);
            restored.actors.push((ActorId::from_bits(saved.id), id));
        }
        Some(restored)
    }

    /// Each thing is the one that was saved, unless that is here already. Then it is a copy, of which others
    /// know nothing.
    fn take_in_identities(
        &mut self,
        part: &mut PartialImage,
        arrivals: &[(Word, Word)],
        away: &mut FxHashMap<Word, Identity>,
    ) {
        let (saved, mut copies) =
            (FxHashMap::from_iter(part.identities.iter().copied()), FxHashMap::default());
        for &(then, now) in arrivals {
            match away.remove(&then) {
                Some(Identity { origin, key }) => {
                    let key = key.filter(|&key| self.find_key(key).is_none());
                    self.shared.identities.set(now, Identity { origin, key });
                }
                None => {
                    copies.extend(saved.get(&then).map(|it| it.origin).zip(self.identity_of(now)))
                }
            }
        }
        let is_a_copy = |identity: Identity| copies.contains_key(&identity.origin);
        part.waiting.retain(|it| it.holder.is_some_and(is_a_copy) || !it.ends().any(is_a_copy));
        for end in part.waiting.iter_mut().flat_map(|waiting| waiting.ends_mut()) {
            *end = *copies.get(&end.origin).unwrap_or(end);
        }
    }

    fn resume_part(&mut self, mut part: PartialImage, restored: &mut Restored) {
        let steps: FxHashMap<_, _> =
            part.things.locations.iter().map(|it| (it.id, it.steps_taken)).collect();
        for scene in &part.scenes {
            if let SceneOwner::Location(id) = scene.owner {
                let owner = Owner::of_location(LocationId::from_bits(id).0.index);
                let serial = self.shared.retired_tickets + scene.members.len() as u64;
                // Joint actions are numbered by the steps, which must not come round again.
                self.scenes[owner].steps_taken = steps[&id];
                self.scenes[owner].last_ticket = Ticket::new(owner, serial);
            }
        }
        let playing =
            part.things.actors.iter_mut().filter_map(|it| it.life.as_mut()?.playing.as_mut());
        let mut playing: Vec<_> = playing.collect();
        playing.sort_by_key(|playing| playing.serial);
        for playing in playing {
            self.shared.actions_noted += 1;
            playing.serial = self.shared.actions_noted;
        }
        let mut work = Rebuilding::of(self, (part.now, part.fading), &part.hours);
        work.furnish(&part.things);
        restored.adjustments.extend(work.finish(
            &part.things,
            (&part.scenes, &part.scripts),
            part.waiting,
        ));

        let stale = [
            Word::actor(ActorId::from_bits(0)),
            Word::prop(PropId::from_bits(0)),
            Word::place(LocationId::NOWHERE),
        ];
        for owner in restored.handles().filter_map(|(_, now)| now.as_owner()) {
            for away in stale {
                self.play(owner, |play| {
                    play.fail_actions_naming(away, FailReason::ArgumentDespawned)
                });
            }
        }
    }

    pub(super) fn tell_of_faults(
        &mut self,
        events: &Events,
        renew: impl Fn(LocationId) -> LocationId,
    ) {
        for event in events.iter() {
            if let Event::Fault { location, kind, site, cause } = event {
                self.shared.reported.insert((site, kind));
                self.shared.events.push(Event::Fault {
                    location: renew(location),
                    kind,
                    site,
                    cause,
                });
            }
        }
    }

    fn introduce(&mut self, Restored { locations, actors, .. }: &Restored) {
        for &(_, location) in locations {
            let view = self.view(Owner::of_location(location.0.index));
            let in_sight =
                view.filter(|view| view.scene.members.iter().any(|it| !self.is_hidden(it.id())));
            if let Some(script) = in_sight.map(|view| view.script.name) {
                self.shared.events.push(Event::SceneStarted { location, script });
            }
        }
        for &(_, actor) in actors {
            let roles = if self.is_hidden(actor) { Vec::new() } else { self.roles_of(actor) };
            for (location, role) in roles {
                self.shared.events.push(Event::Joined {
                    location,
                    actor,
                    role,
                    reason: JoinReason::Opening,
                });
            }
        }
        actors.iter().for_each(|&(_, actor)| self.hand_over_action(actor));
        self.sifted = self.shared.events.mark();
    }

    /// Has the game go on with an actor's action, or the runtime if the actor is out of sight.
    fn hand_over_action(&mut self, actor: ActorId) {
        let (running, is_hidden) = (self.ticket_of(actor), self.is_hidden(actor));
        if let Some(playing) = self.playing_of(actor) {
            let goes_on = self.shared.has_lives && running.is_some_and(|it| it.0 == playing.ticket);
            if goes_on && is_hidden && playing.unseen.is_some() {
                return;
            }
            self.stop_walking(actor);
            self.shared.entities.actors[actor.0.index].life_mut().playing.take_if(|_| !goes_on);
        }
        let Some((ticket, owner, seat)) = running else { return };
        if self.shared.has_lives && self.playing_of(actor).is_none() {
            self.note_action(actor, ticket);
        }
        let mut events =
            if is_hidden { Events::new() } else { std::mem::take(&mut self.shared.events) };
        self.view(owner).into_iter().for_each(|view| self.list_action(view, seat, &mut events));
        if is_hidden {
            events.iter().for_each(|event| self.take_over(event));
        } else {
            self.shared.events = events;
        }
    }
}

impl Restored {
    /// Each thing as a value, then and now.
    pub(super) fn handles(&self) -> impl Iterator<Item = (Word, Word)> {
        let places =
            self.locations.iter().map(|&(then, now)| (Word::place(then), Word::place(now)));
        let props = self.props.iter().map(|&(then, now)| (Word::prop(then), Word::prop(now)));
        places
            .chain(props)
            .chain(self.actors.iter().map(|&(then, now)| (Word::actor(then), Word::actor(now))))
    }
}
