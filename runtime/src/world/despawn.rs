//! Removing locations, props and actors, along with everything that names them.

use rustc_hash::FxHashMap;

use super::World;
use super::record::{Call, Id};
use crate::entity::Casting;
use crate::error::Error;
use crate::event::{FailReason, LeaveReason};
use crate::geometry::Facing;
use crate::handle::{ActorId, LocationId, PropId};
use crate::machine::Reads;
use crate::scene::Play;
use crate::value::Word;

/// The index of something whose facts or actions can name an entity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keeper {
    Location(u32),
    Actor(u32),
}

/// For each entity, who may be naming it away from its own location or scene. It spares a removal
/// from searching the whole world. A keeper that no longer names it does no harm.
pub(crate) type Mentions = FxHashMap<Word, Vec<Keeper>>;

impl World {
    /// Despawns an actor. It leaves its scene, actions that name it fail, and all facts that name it
    /// are removed.
    pub fn remove_actor(&mut self, actor: ActorId) -> Result<(), Error> {
        self.record(|| Some(Call::RemoveActor(Id::of(actor.to_bits()))));
        let (home, entity) = (self.actor(actor)?.location(), Word::actor(actor));
        if let Some(index) = home {
            self.play(index, |play, machine| {
                let seat = play.here.scene.seat_of(entity)?;
                play.leave(machine, seat, LeaveReason::Despawned);
                Some(())
            });
        }
        // Its leaving has offered it for casting again.
        self.withdraw_from_casting(actor);
        let disturbed = self.erase(entity, home);
        self.commons.entities.actors.remove(actor.0);
        self.settle_all(disturbed);
        Ok(())
    }

    /// Despawns a prop. Actions that name it fail, and all facts that name it are removed.
    pub fn remove_prop(&mut self, prop: PropId) -> Result<(), Error> {
        self.record(|| Some(Call::RemoveProp(Id::of(prop.to_bits()))));
        let home =
            self.commons.entities.props.get(prop.0).ok_or(Error::StaleProp(prop))?.location.0.index;
        let disturbed = self.erase(Word::prop(prop), Some(home));
        self.commons.entities.props.remove(prop.0);
        self.settle_all(disturbed);
        Ok(())
    }

    /// Removes a location with its props and facts. The actors of its scene leave at once. Those that
    /// were assigned to it are kept out of casting until the game says otherwise.
    pub fn remove_location(&mut self, location: LocationId) -> Result<(), Error> {
        self.record(|| Some(Call::RemoveLocation(Id::of(location.to_bits()))));
        self.location(location)?;
        let index = location.0.index;
        self.play(index, |play, machine| play.dismiss(machine, LeaveReason::LocationRemoved));
        let Some(gone) = self.locations.remove(location.0) else { return Ok(()) };
        self.caster.grid.remove_location(index);
        self.retired_tickets = self.retired_tickets.max(gone.tickets);
        for actor in gone.extras.iter().flat_map(|extras| &extras.assigned) {
            self.commons.entities.actors[actor.0.index].set_casting(Casting::Never);
        }
        let mut disturbed = Vec::new();
        for (_, prop) in gone.facts.props_by_kind() {
            disturbed.extend(self.erase(prop, None));
            self.commons.entities.props.remove(prop.key());
        }
        self.settle_all(disturbed);
        Ok(())
    }

    /// Fails the actions and removes the facts that name an entity. Gives the locations that must
    /// settle: its own, and those where an action failed.
    fn erase(&mut self, entity: Word, home: Option<u32>) -> Vec<u32> {
        self.commons.entities.face(entity, Facing::default());
        let mut locations: Vec<u32> = home.into_iter().collect();
        locations.extend(self.mentions.get(&entity).into_iter().flatten().filter_map(|keeper| {
            if let Keeper::Location(index) = *keeper { Some(index) } else { None }
        }));
        self.sort_by_birth(&mut locations);
        let mut disturbed = locations.clone();
        disturbed.retain(|&index| {
            let failed = self.play(index, |play, machine| {
                play.fail_actions_naming(machine, entity, FailReason::ArgumentDespawned)
            });
            failed == Some(true) || home == Some(index)
        });
        // Only now is the list complete: giving back a claim can name the entity once more.
        let keepers = self.mentions.remove(&entity).unwrap_or_default();
        for keeper in keepers.into_iter().chain(home.map(Keeper::Location)) {
            self.purge(keeper, entity);
        }
        if self.commons.facts.0.names(entity) {
            let naming = self
                .commons
                .facts
                .facts()
                .filter(|(_, rows)| rows.clone().any(|row| row.contains(&entity)));
            let names: Vec<_> = naming.map(|(name, _)| name).collect();
            self.commons.facts.0.purge(entity);
            names.into_iter().for_each(|name| self.announce_world_change(name));
        }
        disturbed
    }

    fn purge(&mut self, keeper: Keeper, entity: Word) {
        match keeper {
            Keeper::Location(index) => {
                let Some(location) = self.locations.at_mut(index) else { return };
                location.facts.0.purge(entity);
                location.scene.facts.purge(entity);
                location.recast();
                location.scene.touch(Reads::EVERYTHING);
                self.reschedule(index);
            }
            Keeper::Actor(index) => {
                let Some(actor) = self.commons.entities.actors.at_mut(index) else { return };
                actor.extras.iter_mut().for_each(|extras| extras.facts.0.purge(entity));
                if let Some(location) = actor.location() {
                    self.touch_scene(location, Reads::EVERYTHING);
                }
            }
        }
    }

    fn settle_all(&mut self, mut locations: Vec<u32>) {
        self.sort_by_birth(&mut locations);
        for index in locations {
            self.play(index, |play, machine| play.settle(machine));
        }
    }

    /// Also drops repeats, and locations that are gone.
    fn sort_by_birth(&self, locations: &mut Vec<u32>) {
        locations.retain(|&index| self.locations.at(index).is_some());
        locations.sort_unstable_by_key(|&index| self.locations[index].birth);
        locations.dedup();
    }

    pub(super) fn record_mentions(&mut self) {
        while let Some((entity, keeper)) = self.commons.mentioned.pop() {
            let mut keepers = std::mem::take(self.mentions.entry(entity).or_default());
            if keepers.last() != Some(&keeper) {
                // Tidying only when the list is full keeps it short at a constant cost a mention.
                if keepers.len() == keepers.capacity() {
                    keepers.sort_unstable();
                    keepers.dedup();
                    keepers.retain(|&keeper| self.still_names(keeper, entity));
                    keepers.reserve(keepers.len());
                }
                keepers.push(keeper);
            }
            self.mentions.insert(entity, keepers);
        }
    }

    fn still_names(&mut self, keeper: Keeper, entity: Word) -> bool {
        match keeper {
            Keeper::Actor(index) => {
                let facts = self.commons.entities.actors.at(index).and_then(|actor| actor.facts());
                facts.is_some_and(|facts| facts.0.names(entity))
            }
            Keeper::Location(index) => {
                let Some(here) = self.locations.at_mut(index) else { return false };
                let in_facts = here.facts.0.names(entity) || here.scene.facts.names(entity);
                let Some(script) = here.scene.script.filter(|_| !in_facts) else { return in_facts };
                let play =
                    Play { script: self.program.script(script), here, commons: &mut self.commons };
                (0..play.here.scene.members.len()).any(|seat| play.action_names(seat, entity))
            }
        }
    }
}
