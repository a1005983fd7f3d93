//! Those who wait for room at a place. Of the many who hear of one free seat, few need look at their rules.

use super::core::World;
use crate::basics::clock::AT_ONCE;
use crate::basics::handle::Owner;
use crate::machine::room::is_full;
use crate::state::news::Topic;
use crate::state::reads::Reads;
use crate::state::scene::Scene;
use crate::systems::schedule::DUE;

impl World {
    /// Tells those who wait for room at a location that there may be some.
    pub(super) fn announce_room(&mut self, location: u32) {
        self.tell_followers(Topic::OtherRoom(location));
        if !self.followers.are_waiting(Topic::Room(location)) || self.is_full(location) {
            return;
        }
        self.each_follower(Topic::Room(location), |world, owner| {
            // One that is due may be in the middle of its turn, and past asking.
            let is_asleep =
                |scene: &Scene| scene.is_listening_to(Reads::AFAR) && scene.alarm != DUE;
            let is_asleep = world.scenes.get(owner).is_some_and(is_asleep);
            let actor = world.shared.entities.actors.at_mut(owner.index());
            // Outside a tick a routine plays only when it is woken anyway, so its news can wait for its turn.
            let is_left_a_note = actor
                .filter(|_| owner.is_actor() && is_asleep)
                .is_some_and(|it| *it.life_mut().heard_of_room.get_or_insert(location) == location);
            if is_left_a_note {
                world.schedule.arm(&mut world.scenes, owner, AT_ONCE);
            } else {
                world.touch_scene(owner, Reads::AFAR);
            }
        });
    }

    /// On a routine's turn in a tick, wakes it if the room that it has heard of is still there.
    pub(super) fn ask_after_room(&mut self, owner: Owner) {
        let Some(actor) = self.shared.entities.actors.at_mut(owner.index()) else { return };
        let life = actor.life_mut();
        let Some(location) = life.heard_of_room.take() else { return };
        if !life.is_visiting(location) && self.is_full(location) {
            self.followers.add(Topic::Room(location), owner);
        } else {
            self.touch_scene(owner, Reads::AFAR);
        }
    }

    fn is_full(&self, location: u32) -> bool {
        self.shared.locations.at(location).is_some_and(|here| is_full(&self.program, here))
    }
}
