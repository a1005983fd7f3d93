//! A visit as the place sees it: the guest comes, is paused or called away, and goes.

use super::play::Play;
use crate::basics::clock;
use crate::basics::event::{CancelReason, LeaveReason, NoRoom};
use crate::basics::handle::{ActorId, Owner};
use crate::format::{CLOSING, CLOSING_SECONDS};
use crate::state::life::{Progress, Visit, Wish};
use crate::state::news::{News, Topic};
use crate::state::reads::Reads;

impl Play<'_> {
    /// An actor has joined. It was expected, or its routine was open to this place, or it was free.
    #[inline(never)]
    pub(super) fn welcome(&mut self, actor: ActorId, role: u8) {
        let (place, role) = (self.scene.location, (self.script.name, role));
        let is_expected = |visit: &Visit| visit.place == place && visit.is_expected();
        let was_expected =
            self.shared.change_visit(actor, is_expected, |visit| visit.progress = Progress::Inside);
        let life = self.shared.entities.actors[actor.0.index].life_mut();
        if life.open_rule.take().is_some() && !was_expected {
            let rule = life.rule_to_pause;
            let visit = Visit::new(Owner::of_actor(actor.0.index), rule, place, role, clock::NEVER);
            let (progress, is_by_chance, is_pending) = (Progress::Inside, true, true);
            self.shared.add_visit(actor, Visit { progress, is_by_chance, is_pending, ..visit });
            self.shared.news.push_back(News::Visit(actor));
        }
        self.shared.news.push_back(News::About(Topic::Owner(Owner::of_actor(actor.0.index))));
    }

    /// An actor is leaving, which ends the visit that brought it. Its reason is not yet the game's to hear.
    #[inline(never)]
    pub(super) fn see_off(&mut self, seat: usize, reason: LeaveReason) {
        use LeaveReason::{CalledAway, Closed, Stopped, Terminated, TimedOut, TurnedAway};
        let (actor, place) = (self.scene.members[seat].id(), self.scene.location);
        let has_finished = matches!(reason, Terminated | Closed | TimedOut | Stopped | CalledAway);
        let is_inside = |visit: &Visit| visit.place == place && visit.progress == Progress::Inside;
        let mut came_from = None;
        self.shared.change_visit(actor, is_inside, |visit| {
            came_from = Some(visit.from);
            visit.progress = if has_finished { Progress::Finished } else { Progress::Failed };
            visit.is_pending = true;
        });
        if let Some(from) = came_from {
            // If it has yet to leave a place that it visited from here, the scene beneath must wait for that.
            let visits = &mut self.shared.entities.actors[actor.0.index].life_mut().visits;
            visits
                .iter_mut()
                .filter(|it| it.from == self.scene.owner())
                .for_each(|it| it.from = from);
            self.shared.news.push_back(News::Visit(actor));
        }
        if reason == TurnedAway {
            self.tell_of_refusal(seat, place, NoRoom::SentAway);
        }
        self.shared.news.push_back(News::About(Topic::Owner(Owner::of_actor(actor.0.index))));
    }

    /// Does what the rule that brought a guest wishes, and says whether that was anything new.
    pub fn grant_wish(&mut self, seat: usize, visit: &Visit) -> bool {
        if visit.wish == Wish::Leave {
            self.leave(seat, LeaveReason::CalledAway);
            return true;
        }
        let (extras, pauses) = (self.scene.extras(seat), visit.wish == Wish::Pause);
        let begins_to_leave = visit.farewell.is_some() && extras.leaves_at.is_none();
        let is_new = begins_to_leave || extras.is_paused != pauses;
        self.set_paused(seat, pauses);
        if begins_to_leave {
            let seconds = self.script.closing_seconds.unwrap_or(CLOSING_SECONDS);
            self.scene.extras_mut(seat).leaves_at = Some(clock::after(self.now(), seconds));
            if !self.scene.is_closing {
                self.cancel_all(seat, CancelReason::Closing);
                self.enter(seat, CLOSING);
            }
            self.scene.rouse_member(seat);
        }
        is_new
    }

    /// Stops a member's action and its turns, or lets both go on.
    pub fn set_paused(&mut self, seat: usize, is_paused: bool) {
        if is_paused != self.scene.extras(seat).is_paused {
            self.scene.extras_mut(seat).is_paused = is_paused;
            if is_paused {
                self.set_aside(seat);
            }
            self.scene.touch(Reads::ACTIONS);
            self.scene.rouse_member(seat);
        }
    }

    /// Has a member act on what its visits have come to.
    pub fn hear_from_places(&mut self, seat: usize) {
        // Any other that is over is for its rule to finish or fail by.
        let is_forgotten = |visit: &Visit| visit.is_by_chance || visit.rule.is_none();
        self.drop_visits_where(seat, |visit| {
            visit.progress != Progress::Inside && is_forgotten(visit)
        });
        self.scene.rouse_member(seat);
    }

    /// Has a member give up the rooms and roles that its rules hold elsewhere. They are sought again when
    /// those rules go on.
    pub fn leave_places(&mut self, seat: usize) {
        self.drop_visits_where(seat, |_| true);
    }

    /// Tells visitors who is here now.
    pub fn count_heads(&mut self) {
        let Some(index) = self.scene.owner().location() else { return };
        let promised: Vec<u8> = self.view().promised_roles().map(|(_, role)| role).collect();
        let Some(here) = self.shared.locations.at_mut(index) else { return };
        let room = here.room_mut();
        (room.playing, room.is_closing) = (self.scene.script(), self.scene.is_closing);
        room.headcount.clear();
        room.headcount.resize(self.script.roles.len(), 0);
        let roles = self.scene.members.iter().map(|member| member.role).chain(promised);
        roles.for_each(|role| room.headcount[usize::from(role)] += 1);
        self.shared.news.push_back(News::Heads(index));
        self.touch_own_scene();
    }

    /// The world passes news on only once this scene is at rest, but its own actors see a change at once.
    pub(super) fn touch_own_scene(&mut self) {
        self.scene.touch(Reads::AFAR);
    }
}
