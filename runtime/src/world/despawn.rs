//! Removing locations, props and actors, along with everything that names them.

use super::core::World;
use crate::basics::error::Error;
use crate::basics::event::{FailReason, LeaveReason};
use crate::basics::geometry::Facing;
use crate::basics::handle::{ActorId, LocationId, Owner, PropId};
use crate::basics::value::Word;
use crate::format::v2::recording::{Call, Id};
use crate::program::roles::RoleSet;
use crate::state::news::Topic;
use crate::state::reads::Reads;

impl World {
    /// Despawns an actor. It leaves its scene, actions that name it fail, and all facts that name it
    /// are removed.
    pub fn remove_actor(&mut self, actor: ActorId) -> Result<(), Error> {
        self.record(|| Some(Call::RemoveActor(Id::of(actor.to_bits()))));
        self.actor(actor)?;
        self.all_at_once(|world| {
            world.forget_identity(Word::actor(actor));
            world.end_routine(actor);
            let homes = world.pull_out(actor, LeaveReason::Despawned);
            // Its leaving has offered it for casting again.
            world.withdraw_from_casting(actor);
            let disturbed = world.erase(Word::actor(actor), &homes);
            // Once it is gone, nothing would say that it was unseen.
            if world.shared.has_lives {
                world.sift_events();
            }
            world.shared.entities.actors.remove(actor.0);
            world.refile(Word::actor(actor));
            world.shared.heard.forget(Word::actor(actor));
            world.tell_followers(Topic::Owner(Owner::of_actor(actor.0.index)));
            world.settle_all(disturbed);
        });
        Ok(())
    }

    /// Despawns a prop. Actions that name it fail, and all facts that name it are removed.
    pub fn remove_prop(&mut self, prop: PropId) -> Result<(), Error> {
        self.record(|| Some(Call::RemoveProp(Id::of(prop.to_bits()))));
        let home = self.shared.entities.props.get(prop.0).ok_or(Error::StaleProp(prop))?.location;
        self.all_at_once(|world| {
            world.forget_identity(Word::prop(prop));
            let disturbed = world.erase(Word::prop(prop), &[Owner::of_location(home)]);
            world.shared.entities.props.remove(prop.0);
            world.settle_all(disturbed);
        });
        Ok(())
    }

    /// Removes a location with its props and facts. The actors of its scene leave at once. Those that
    /// were assigned to it are kept out of casting until the game says otherwise, unless they have a routine.
    pub fn remove_location(&mut self, location: LocationId) -> Result<(), Error> {
        self.record(|| Some(Call::RemoveLocation(Id::of(location.to_bits()))));
        self.location(location)?;
        self.all_at_once(|world| world.tear_down(location));
        Ok(())
    }

    fn tear_down(&mut self, location: LocationId) {
        let (owner, index) = (Owner::of_location(location.0.index), location.0.index);
        for thing in self.with_its_props(location) {
            self.forget_identity(thing);
        }
        self.play(owner, |play| play.dismiss(LeaveReason::LocationRemoved));
        self.unlist_place(index);
        self.announce_places();
        let Some(gone) = self.shared.locations.remove(location.0) else { return };
        self.refile(Word::place(location));
        self.tell_followers(Topic::Owner(owner));
        self.location_grid.remove(index, gone.area);
        self.caster.openings.set(index, RoleSet::NONE);
        self.retire_scene(owner);
        for actor in gone.assigned() {
            let actor = &mut self.shared.entities.actors[actor.0.index];
            actor.set_casting(actor.casting_without_its_place());
        }
        let mut disturbed = self.erase(Word::place(location), &[]);
        for (_, prop) in gone.facts.props() {
            disturbed.extend(self.erase(prop, &[]));
            self.shared.entities.props.remove(prop.key());
        }
        self.settle_all(disturbed);
    }

    pub(super) fn with_its_props(&self, location: LocationId) -> Vec<Word> {
        let props = self.shared.locations[location.0.index].facts.props().map(|(_, prop)| prop);
        [Word::place(location)].into_iter().chain(props).collect()
    }

    /// Fails the actions and removes the facts that name an entity. Gives the owners of the scenes that
    /// must settle: its home, and those where an action failed.
    fn erase(&mut self, entity: Word, homes: &[Owner]) -> Vec<Owner> {
        if entity.as_place().is_none() {
            self.shared.entities.face(entity, Facing::default());
        }
        let mut disturbed =
            self.in_order(self.mentions.of(entity).iter().chain(homes).copied().collect());
        disturbed.retain(|&owner| {
            let failed = self.play(owner, |play| {
                play.fail_actions_naming(entity, FailReason::ArgumentDespawned)
            });
            failed == Some(true) || homes.contains(&owner)
        });
        // Only now is the list complete: giving back a claim can name the entity once more.
        for owner in
            self.mentions.0.remove(&entity).into_iter().flatten().chain(homes.iter().copied())
        {
            self.purge(owner, entity);
        }
        let tables = self.shared.facts.tables();
        let naming = tables.filter(|(_, rows)| rows.clone().any(|row| row.contains(&entity)));
        let names: Vec<_> = naming.map(|(label, _)| label.name()).collect();
        self.shared.facts.purge(entity);
        names.into_iter().for_each(|name| self.announce_world_change(name));
        disturbed
    }

    fn purge(&mut self, owner: Owner, entity: Word) {
        if self.shared.facts_of(owner).is_some()
            && let Some(facts) = self.shared.facts_of_mut(owner)
        {
            facts.purge(entity);
        }
        if let Some(scene) = self.scenes.get_mut(owner) {
            scene.facts.purge(entity);
        }
        match owner.location() {
            Some(location) => {
                self.recast(location);
                self.touch_scene(owner, Reads::EVERYTHING);
                self.tell_followers(Topic::Owner(owner));
            }
            None => self.announce_actor(owner.index(), Reads::EVERYTHING),
        }
    }

    pub(super) fn settle_all(&mut self, owners: Vec<Owner>) {
        for owner in self.in_order(owners) {
            // An actor must be out of the scenes that it visits before the one that it came from plays on.
            self.deliver_news();
            self.play(owner, |play| play.settle());
        }
    }

    /// Those whose scene is playing, each once, in the order of a tick.
    fn in_order(&self, mut owners: Vec<Owner>) -> Vec<Owner> {
        owners.retain(|&owner| self.view(owner).is_some());
        owners.sort_unstable_by_key(|&owner| (self.scenes[owner].order(), owner));
        owners.dedup();
        owners
    }
}
