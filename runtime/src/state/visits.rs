//! Keeps each actor's visits and the room that is held for them in step.

use super::life::{Progress, Visit, Wish};
use super::news::News;
use super::room::Expected;
use super::shared::Shared;
use crate::basics::handle::ActorId;

impl Shared {
    pub fn add_visit(&mut self, actor: ActorId, visit: Visit) {
        let visits = &mut self.entities.actors[actor.0.index].life_mut().visits;
        visits.reserve_exact(1);
        visits.push(visit);
        self.hold_room(actor, &visit, true);
    }

    /// Changes the first that is meant, and says whether there was one.
    pub fn change_visit(
        &mut self,
        actor: ActorId,
        is_meant: impl Fn(&Visit) -> bool,
        change: impl FnOnce(&mut Visit),
    ) -> bool {
        let visits = &mut self.entities.actors[actor.0.index].life_mut().visits;
        let Some(visit) = visits.iter_mut().find(|visit| is_meant(visit)) else { return false };
        let before = *visit;
        change(visit);
        let after = *visit;
        if before.progress != after.progress {
            self.hold_room(actor, &before, false);
            self.hold_room(actor, &after, true);
            if after.is_expected() {
                self.news.push_back(News::Door(after.place.0.index));
            }
        }
        true
    }

    /// Frees their room. Where the actor has joined, the visit stays until the place has let it go.
    pub fn end_visits(&mut self, actor: ActorId, is_over: impl Fn(&Visit) -> bool) {
        let mut visits = std::mem::take(&mut self.entities.actors[actor.0.index].life_mut().visits);
        visits.retain_mut(|visit| {
            if !is_over(visit) {
                return true;
            }
            self.hold_room(actor, visit, false);
            self.news.extend(visit.is_expected().then_some(News::Door(visit.place.0.index)));
            let is_inside = visit.progress == Progress::Inside;
            if is_inside {
                (visit.rule, visit.wish, visit.is_pending) = (None, Wish::Leave, true);
                self.news.push_back(News::Visit(actor));
            }
            is_inside
        });
        self.entities.actors[actor.0.index].life_mut().visits = visits;
    }

    fn hold_room(&mut self, actor: ActorId, visit: &Visit, is_held: bool) {
        let here = self.locations.get_mut(visit.place.0).filter(|_| visit.is_expected());
        let Some(room) = here.map(|here| here.room_mut()) else { return };
        room.expected.retain(|expected| expected.actor != actor);
        let waits_until =
            if let Progress::AtTheDoor(until) = visit.progress { Some(until) } else { None };
        let (script, role) = visit.role;
        room.expected.extend(is_held.then_some(Expected { actor, script, role, waits_until }));
    }
}
