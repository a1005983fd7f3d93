//! A visit as the rule that makes it sees it: taking room, walking, waiting, and calling the actor away.
//!
//! One scene cannot play another. So a rule writes its wish into the actor's life, and the world takes
//! that to the place. The actor has no turn until then, so its actions never overlap.

use super::play::Play;
use crate::basics::clock::{self, NEVER};
use crate::basics::event::{CancelReason, Event, FaultKind, NoRoom};
use crate::basics::handle::LocationId;
use crate::basics::value::Word;
use crate::format::{Call, Operand};
use crate::limits;
use crate::machine::room::{NoVisit, find_room};
use crate::machine::view::SceneView;
use crate::state::life::{Farewell, Life, Progress, Visit, Wish};
use crate::state::member::End;
use crate::state::news::{News, Topic};
use crate::state::reads::Reads;

/// How long a visitor waits for the others that a script needs.
const PATIENCE_SECONDS: f64 = 60.0;

impl Play<'_> {
    /// Holds room if none is held yet, and sets out. The rule's values are in the machine.
    pub(super) fn go_visiting(
        &mut self,
        seat: usize,
        number: u16,
        call: &Call,
        role: Option<Operand>,
    ) -> End {
        let has_room =
            self.visit(seat, number).is_some() || self.reserve_room(seat, number, call, role);
        let Some(visit) =
            self.visit(seat, number).filter(|_| has_room && !self.awaits_a_place(seat))
        else {
            return End::NONE;
        };
        let actor = self.shared.locate(self.scene.members[seat].actor);
        let here = self.shared.locations.get(visit.place.0);
        if actor.zip(here).is_some_and(|((position, _), here)| here.area.contains(position)) {
            self.knock(seat, number);
            return End::NONE;
        }
        self.change_visit(seat, number, |visit| visit.began = NEVER);
        self.start(seat, self.script.rule(number), call)
    }

    /// Says whether there was any. The actor leaves whatever else it was visiting from here.
    pub(super) fn reserve_room(
        &mut self,
        seat: usize,
        number: u16,
        call: &Call,
        role: Option<Operand>,
    ) -> bool {
        let [place] = self.machine.few(self.script, call.args);
        let role = role.map_or(Word::NOTHING, |role| self.machine.read(self.script, role));
        let view = SceneView { script: self.script, scene: self.scene, shared: self.shared };
        let (role, place) = match (find_room(view, self.machine, place, role), place.as_place()) {
            (Ok(role), Some(place)) => (role, place),
            (Err(NoVisit::Fault(kind)), _) => {
                self.report(kind, self.script.rule(number).cell);
                return false;
            }
            _ => return false,
        };
        self.drop_visits_where(seat, |_| true);
        let visit = Visit::new(self.scene.owner(), number, place, role, self.now());
        self.scene.extras_mut(seat).is_visiting = true;
        self.shared.add_visit(self.scene.members[seat].id(), visit);
        if !self.scene.owner().is_actor() {
            // The actor's routine may be waiting for the same room, which is now its own.
            self.shared.news.push_back(News::About(Topic::Room(place.0.index)));
        }
        self.note_argument(Word::place(place));
        self.touch_own_scene();
        true
    }

    /// The actor has arrived, and waits to be cast.
    pub(super) fn knock(&mut self, seat: usize, number: u16) {
        let until = clock::after(self.now(), PATIENCE_SECONDS);
        self.change_visit(seat, number, |visit| visit.progress = Progress::AtTheDoor(until));
    }

    /// For a rule that has no action under way. `None` unless it has a visit that is past its walk, and
    /// else whether anything changed.
    pub(super) fn return_to_visit(&mut self, seat: usize, number: u16) -> Option<bool> {
        let visit = self.chance_meeting(seat, number).or(self.visit(seat, number))?;
        let is_paused = visit.progress == Progress::Inside && visit.wish == Wish::Pause;
        if is_paused {
            self.wish(seat, |other| other.rule == Some(number), Wish::Stay);
        }
        (visit.progress != Progress::OnTheWay).then_some(is_paused)
    }

    /// Its room stays held, and its role if it has joined.
    pub(super) fn pause_visits(&mut self, seat: usize, number: u16) {
        self.wish(seat, |visit| visit.rule == Some(number), Wish::Pause);
        if self.visit(seat, number).is_some_and(|visit| visit.is_expected()) {
            self.change_visit(seat, number, |visit| visit.progress = Progress::OnTheWay);
        }
    }

    /// The rule is over, or has gone on to its next action.
    #[inline(always)]
    pub(super) fn drop_visits(&mut self, seat: usize, number: u16) {
        if self.scene.extras(seat).is_visiting {
            self.drop_visits_where(seat, |visit| visit.rule == Some(number));
        }
    }

    #[inline(never)]
    pub(super) fn drop_visits_where(&mut self, seat: usize, is_over: impl Fn(&Visit) -> bool) {
        let (actor, from) = (self.scene.members[seat].id(), self.scene.owner());
        self.shared.end_visits(actor, |visit| visit.from == from && is_over(visit));
        let is_visiting = self.visits_of(seat).next().is_some();
        self.scene.extras_mut(seat).is_visiting = is_visiting;
        if self.script.has_partners {
            self.scene.touch(Reads::ACTIONS);
        }
        self.touch_own_scene();
    }

    /// Has an actor leave the scene that it visits, or pause there, before a rule cuts in. Says whether
    /// it must wait for that.
    pub(super) fn step_out(&mut self, seat: usize, pauses: bool) -> bool {
        if pauses {
            self.wish(seat, |_| true, Wish::Pause);
        } else {
            self.drop_visits_where(seat, |visit| visit.progress == Progress::Inside);
        }
        self.awaits_a_place(seat)
    }

    pub(super) fn say_farewell(&mut self, seat: usize, number: u16, why: Farewell) {
        self.change_visit(seat, number, |visit| {
            (visit.farewell, visit.wish, visit.is_pending) = (Some(why), Wish::Stay, true);
        });
        self.shared.news.push_back(News::Visit(self.scene.members[seat].id()));
    }

    /// What visits make of a member's turn: `None` if it may take it, and else whether anything changed.
    pub(super) fn turn_while_visiting(&mut self, seat: usize) -> Option<bool> {
        if self.awaits_a_place(seat) {
            return Some(false);
        }
        let number = self.scene.members[seat].running()?;
        if self.chance_meeting(seat, number).is_some()
            && let Some(played) = self.played(seat, number)
        {
            self.announce_cancel(played, CancelReason::Paused);
            self.set_end(seat, End::NONE);
            return Some(true);
        }
        // A routine's interrupts stay in force, but a scene gives no turn to one who is elsewhere.
        let visit = self.visit(seat, number).filter(|_| !self.script.lives.is_routine)?;
        (visit.progress == Progress::Inside && visit.wish == Wish::Stay).then_some(false)
    }

    /// Counts a visit that has finished. Says whether so many have taken no time that it goes in a circle.
    pub(super) fn is_going_round(&mut self, seat: usize, visit: &Visit) -> bool {
        let took_no_time =
            self.now().saturating_sub(visit.began) < clock::after(0, 1.0) && visit.began != NEVER;
        let count = &mut self.life_mut(seat).instant_visits;
        *count = if took_no_time { count.saturating_add(1) } else { 0 };
        let is_going_round = usize::from(*count) > limits::ROUNDS;
        if is_going_round {
            *count = 0;
            self.report(
                FaultKind::Spinning,
                visit.rule.map_or(0, |rule| self.script.rule(rule).cell),
            );
        }
        is_going_round
    }

    pub(super) fn tell_of_refusal(&mut self, seat: usize, location: LocationId, reason: NoRoom) {
        if self.shared.tracing {
            let actor = self.scene.members[seat].id();
            self.shared.events.push(Event::TurnedAway { location, actor, reason });
        }
    }

    /// A look that fires no rule gives no event, since a restored world takes more such looks.
    #[inline(always)]
    pub(super) fn drop_refusals(&mut self, seat: usize) {
        if !self.machine.afar.refusals.is_empty() {
            self.machine.afar.drop_refusals(self.scene.members[seat].id());
        }
    }

    /// The one that a rule has asked for.
    pub(super) fn visit(&self, seat: usize, number: u16) -> Option<Visit> {
        self.visits_of(seat)
            .find(|visit| visit.rule == Some(number) && !visit.is_by_chance)
            .copied()
    }

    /// The scene that has taken an actor because its rule was `OPEN_TO` it.
    pub(super) fn chance_meeting(&self, seat: usize, number: u16) -> Option<Visit> {
        self.visits_of(seat).find(|visit| visit.rule == Some(number) && visit.is_by_chance).copied()
    }

    pub(super) fn awaits_a_place(&self, seat: usize) -> bool {
        self.visits_of(seat).any(|visit| visit.is_pending)
    }

    /// Whether its guards must wait for word from a place, or for a chance meeting to be over.
    pub(super) fn is_held_up_by_a_place(&self, seat: usize) -> bool {
        let running = self.scene.members[seat].running();
        self.awaits_a_place(seat)
            || running.is_some_and(|it| self.chance_meeting(seat, it).is_some())
    }

    fn wish(&mut self, seat: usize, is_meant: impl Fn(&Visit) -> bool, wish: Wish) {
        let (actor, from) = (self.scene.members[seat].id(), self.scene.owner());
        let visits = self.life_mut(seat).visits.iter_mut();
        let mut inside = visits.filter(|it| it.from == from && it.progress == Progress::Inside);
        if let Some(visit) =
            inside.find(|it| is_meant(it) && ![wish, Wish::Leave].contains(&it.wish))
        {
            (visit.wish, visit.is_pending) = (wish, true);
            self.shared.news.push_back(News::Visit(actor));
        }
    }

    fn change_visit(&mut self, seat: usize, number: u16, change: impl FnOnce(&mut Visit)) {
        let (actor, from) = (self.scene.members[seat].id(), self.scene.owner());
        self.shared.change_visit(actor, |it| it.is_of(from, number) && !it.is_by_chance, change);
    }

    fn visits_of(&self, seat: usize) -> impl Iterator<Item = &Visit> {
        let actor = &self.shared.entities.actors[self.scene.members[seat].id().0.index];
        let visits = actor.life().into_iter().flat_map(|life| &life.visits);
        visits.filter(|visit| visit.from == self.scene.owner())
    }

    fn life_mut(&mut self, seat: usize) -> &mut Life {
        self.shared.entities.actors[self.scene.members[seat].id().0.index].life_mut()
    }
}
