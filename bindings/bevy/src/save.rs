//! Saves that remember which entity was which.

use std::time::Duration;

use bevy_ecs::entity::Entity;
use bevy_platform::collections::{HashMap, HashSet};
use loiter_runtime::{ActorId, Adjustment, Event, Events, LocationId, Name, PropId, World};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::messages::{Action, SceneMessage};
use crate::resource::Loiter;

/// The runtime's save, and the entity that each thing in it had. Store it in the game's own save,
/// in any `serde` format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Save {
    world: Vec<u8>,
    locations: Vec<(Link, Vec<Name>)>,
    props: Vec<Link>,
    actors: Vec<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Link {
    id: u64,
    entity: u64,
}

impl Loiter {
    /// Saves the whole world, at any moment.
    pub fn save(&self) -> Result<Save, Error> {
        let locations: Vec<_> = self.world.locations().collect();
        let actors: Vec<_> = self.world.actors().collect();
        Ok(self.with_links(self.world.save()?, &locations, &actors))
    }

    /// Becomes the world that was saved. `entity_now` is given each entity as it was then, and says
    /// which it is now: pass `Some` if they are the same. What has no entity any more is removed.
    ///
    /// The entities must have their components by the next [`Sync`](crate::LoiterSystems::Sync).
    pub fn restore(
        &mut self,
        save: &Save,
        entity_now: impl FnMut(Entity) -> Option<Entity>,
    ) -> Result<Vec<Adjustment>, Error> {
        self.is_loaded.then_some(()).ok_or(Error::NotLoaded)?;
        let adjustments = self.world.restore(&save.world)?;
        self.unlink_everything();
        self.has_skipped = self.world.skip_left().is_some();
        self.relink(save, entity_now);
        self.resume_actions();
        Ok(adjustments)
    }

    /// Saves some locations with their props, and some actors, with their facts, routines and scenes.
    pub fn save_part(&self, locations: &[Entity], actors: &[Entity]) -> Result<Save, Error> {
        let locations: Result<Vec<_>, _> = locations.iter().map(|&it| self.location(it)).collect();
        let actors: Result<Vec<_>, _> = actors.iter().map(|&it| self.actor(it)).collect();
        let (mut locations, mut actors) = (locations?, actors?);
        let world = self.world.save_part(&locations, &actors)?;
        locations.sort_unstable();
        locations.dedup();
        actors.sort_unstable();
        actors.dedup();
        Ok(self.with_links(world, &locations, &actors))
    }

    /// Adds what [`save_part`](Self::save_part) saved, with `entity_now` as in
    /// [`restore`](Self::restore). It replaces whatever those entities were linked to.
    pub fn restore_part(
        &mut self,
        save: &Save,
        entity_now: impl FnMut(Entity) -> Option<Entity>,
    ) -> Result<Vec<Adjustment>, Error> {
        self.restore_part_and_catch_up(save, Duration::ZERO, entity_now)
    }

    /// The same, but the part first lives through the time since it was saved, or `at_most` the last so much
    /// of it. Its actors' transforms then follow at the next [`Publish`](crate::LoiterSystems::Publish).
    pub fn restore_part_and_catch_up(
        &mut self,
        save: &Save,
        at_most: Duration,
        mut entity_now: impl FnMut(Entity) -> Option<Entity>,
    ) -> Result<Vec<Adjustment>, Error> {
        self.is_loaded.then_some(()).ok_or(Error::NotLoaded)?;
        let links = save.locations.iter().map(|it| &it.0).chain(&save.props).chain(&save.actors);
        let then = links.filter_map(|link| Entity::try_from_bits(link.entity));
        let entities: HashMap<_, _> = then.filter_map(|it| Some((it, entity_now(it)?))).collect();
        self.make_way_for(save, |link| {
            entities.get(&Entity::try_from_bits(link.entity)?).copied()
        })?;
        let restored = self.world.restore_part_and_catch_up(&save.world, at_most)?;
        self.caught_up.extend(restored.actors.iter().map(|it| it.1).filter(|_| !at_most.is_zero()));
        let Save { mut locations, mut props, mut actors, .. } = save.clone();
        let location_links = locations.iter_mut().map(|(link, _)| link);
        renumber(location_links, &restored.locations, LocationId::to_bits);
        renumber(&mut props, &restored.props, PropId::to_bits);
        renumber(&mut actors, &restored.actors, ActorId::to_bits);
        self.relink(&Save { world: Vec::new(), locations, props, actors }, |then| {
            entities.get(&then).copied()
        });
        self.needs_full_sync = true;
        Ok(restored.adjustments)
    }

    /// Removes what a part's entities stand for by now. If that were still there, the part would only be a copy of it.
    fn make_way_for(
        &mut self,
        save: &Save,
        now: impl Fn(&Link) -> Option<Entity>,
    ) -> Result<(), Error> {
        let locations: Vec<_> =
            save.locations.iter().filter_map(|it| self.locations.id(now(&it.0)?)).collect();
        let actors: Vec<_> = save.actors.iter().filter_map(|it| self.actors.id(now(it)?)).collect();
        if !(locations.is_empty() && actors.is_empty()) {
            // A part that is refused must change nothing.
            World::new(self.world.program().clone(), 0).restore_part(&save.world)?;
        }
        locations.into_iter().for_each(|id| self.drop_location(id));
        actors.into_iter().for_each(|id| self.drop_actor(id));
        Ok(())
    }

    fn with_links(&self, world: Vec<u8>, locations: &[LocationId], actors: &[ActorId]) -> Save {
        let link = |id, entity: Option<Entity>| Some(Link { id, entity: entity?.to_bits() });
        let location = |&id: &LocationId| {
            link(id.to_bits(), self.locations.entity(id)).zip(self.offers.get(&id).cloned())
        };
        let actor = |&id: &ActorId| link(id.to_bits(), self.actors.entity(id));
        let props = locations.iter().flat_map(|&id| self.world.props(id)).flatten();
        Save {
            world,
            locations: locations.iter().filter_map(location).collect(),
            props: props.filter_map(|(id, _)| link(id.to_bits(), self.props.entity(id))).collect(),
            actors: actors.iter().filter_map(actor).collect(),
        }
    }

    /// Removals come last, so that the events that they cause can name every entity.
    fn relink(&mut self, save: &Save, mut entity_now: impl FnMut(Entity) -> Option<Entity>) {
        let mut now = |link: &Link| Entity::try_from_bits(link.entity).and_then(&mut entity_now);
        let (mut locations, mut props, mut actors) = (Vec::new(), Vec::new(), Vec::new());
        for (link, scripts) in &save.locations {
            let id = LocationId::from_bits(link.id);
            self.offers.insert(id, scripts.clone());
            locations.extend(self.locations.relink(now(link), id));
        }
        for link in &save.props {
            props.extend(self.props.relink(now(link), PropId::from_bits(link.id)));
        }
        for link in &save.actors {
            actors.extend(self.actors.relink(now(link), ActorId::from_bits(link.id)));
        }
        locations.into_iter().for_each(|id| self.drop_location(id));
        props.into_iter().for_each(|id| self.drop_prop(id));
        actors.into_iter().for_each(|id| self.drop_actor(id));
    }

    /// Announces each running action once, though the save may hold its `Started` event too.
    fn resume_actions(&mut self) {
        let (mut running, mut pending) = (Events::new(), Events::new());
        self.world.running_actions(&mut running);
        self.world.take_events(&mut pending);
        let ticket = |event| match event {
            Event::Started { ticket, .. } => Some(ticket),
            _ => None,
        };
        let announced: HashSet<_> = pending.iter().filter_map(ticket).collect();
        for event in running.iter() {
            if let Some(SceneMessage::Started(action)) = self.message(event)
                && !announced.contains(&action.ticket)
            {
                self.backlog.push(SceneMessage::Started(Action { is_resumed: true, ..action }));
            }
        }
        let pending: Vec<_> = pending.iter().filter_map(|event| self.message(event)).collect();
        self.backlog.extend(pending);
    }
}

/// Gives links the ids under which their things came back. Bits of 0 are a stale id.
fn renumber<'a, Id: Copy>(
    links: impl IntoIterator<Item = &'a mut Link>,
    then_and_now: &[(Id, Id)],
    bits: fn(Id) -> u64,
) {
    let ids: HashMap<_, _> =
        then_and_now.iter().map(|&(then, now)| (bits(then), bits(now))).collect();
    for link in links {
        link.id = ids.get(&link.id).copied().unwrap_or(0);
    }
}
