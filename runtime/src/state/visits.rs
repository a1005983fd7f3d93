//! Keeps each actor's visits and the room that is held for them in step.

use super::life::{Progress, Visit, Wish};
use super::news::News;
use super::room::Expected;
use super::shared::Shared;
use crate::basics::handle::{ActorId, LocationId};

impl Shared {
    pub fn add_visit(&mut self, actor: ActorId, visit: Visit) {
        let visits = &mut self.entities.actors[actor.0.index].life_mut().visits;
        visits.reserve_exact(1);
        visits.push(visit);
        self.hold_room(actor, visit.place);
    }

    /// Changes the innermost that is meant, and says whether there was one.
    pub fn change_visit(
        &mut self,
        actor: ActorId,
        is_meant: impl Fn(&Visit) -> bool,
        change: impl FnOnce(&mut Visit),
    ) -> bool {
        let visits = &mut self.entities.actors[actor.0.index].life_mut().visits;
        let Some(visit) = visits.iter_mut().rfind(|visit| is_meant(visit)) else { return false };
        let before = *visit;
        change(visit);
        let after = *visit;
        if before.progress != after.progress {
            self.hold_room(actor, after.place);
            if after.is_expected() {
                self.news.push_back(News::Door(after.place.0.index));
            }
        }
        true
    }

    /// Frees their room. Where the actor has joined, the visit stays until the place has let it go.
    pub fn end_visits(&mut self, actor: ActorId, is_over: impl Fn(&Visit) -> bool) {
        let mut position = 0;
        while let visits = &mut self.entities.actors[actor.0.index].life_mut().visits
            && let Some(visit) = visits.get_mut(position)
        {
            if !is_over(visit) {
                position += 1;
            } else if visit.progress == Progress::Inside {
                (visit.rule, visit.wish, visit.is_pending) = (None, Wish::Leave, true);
                self.news.push_back(News::Visit(actor));
                position += 1;
            } else if let visit = visits.remove(position)
                && visit.is_expected()
            {
                self.hold_room(actor, visit.place);
                self.news.push_back(News::Door(visit.place.0.index));
            }
        }
    }

    /// One who is on its way to a place can be sent there again by a scene that it meets. It then needs
    /// room only once, for the inner visit.
    fn hold_room(&mut self, actor: ActorId, place: LocationId) {
        let Some(here) = self.locations.get_mut(place.0) else { return };
        let visits = &self.entities.actors[actor.0.index].life_mut().visits;
        let is_live = |it: &&Visit| it.is_expected() || it.progress == Progress::Inside;
        let innermost = visits.iter().filter(is_live).rfind(|it| it.place == place);
        let held = innermost.filter(|it| it.is_expected()).map(|visit| {
            let waits_until =
                if let Progress::AtTheDoor(until) = visit.progress { Some(until) } else { None };
            Expected { actor, script: visit.role.0, role: visit.role.1, waits_until }
        });
        let room = here.room_mut();
        room.expected.retain(|expected| expected.actor != actor);
        room.expected.extend(held);
    }
}
