//! Plays rounds until the scene is at rest.

use std::mem;

use super::choose::{Chooser, Chosen};
use super::play::{Play, with_matcher};
use crate::basics::clock::{self, AT_ONCE};
use crate::basics::event::{CancelReason, CloseReason, Event, FaultKind, LeaveReason};
use crate::basics::value::Word;
use crate::format::Terminate;
use crate::machine::matcher::Matcher;
use crate::machine::source::Real;
use crate::machine::view::SceneView;
use crate::machine::watcher::{Moment, Unwatched, Watcher};
use crate::state::checks::Checks;
use crate::state::member::End;
use crate::state::reads::{Reads, Wakeup};

/// How long a routine's rule rests after it has spun.
const SPUN_SECONDS: f64 = 60.0;

impl Play<'_> {
    #[inline(never)]
    pub fn settle(&mut self) {
        if self.scene.wake <= self.now() {
            self.scene.rouse(Reads::NOTHING, self.now());
        }
        for round in 1..self.script.rounds + 1 {
            let may_end = self.scene.checks.has(Checks::ENDINGS);
            let changed = (may_end && self.endings() | self.departures()) | self.turns();
            if self.scene.members.is_empty() {
                return;
            }
            if self.machine.is_exhausted() {
                break;
            }
            // A further round with nothing to look at would change nothing, if there may be one.
            let is_idle = !self.scene.checks.has(Checks::ENDINGS | Checks::TURN);
            if !changed || (is_idle && round < self.script.rounds) {
                return self.rest();
            }
        }
        self.spin();
    }

    #[cold]
    pub fn spin(&mut self) {
        let (script, (last, actor)) = (self.script, self.machine.last_fired);
        let site =
            |rule: u16| script.site(script.rules.get(usize::from(rule)).map_or(0, |it| it.cell));
        self.machine.refill_budget();
        let mut seats = self.scene.seat_of(actor).into_iter().chain(0..self.scene.members.len());
        let cause = seats.find_map(|seat| self.paused_rule(seat)).map(site);
        // It ends the scene, so unlike other faults it is told every time.
        let (location, kind, site) = (self.scene.location, FaultKind::Spinning, site(last));
        self.shared.events.push(Event::Fault { location, kind, site, cause });
        self.machine.refill_budget();
        if !self.scene.owner().is_actor() {
            return self.dismiss(LeaveReason::Fault);
        }
        // An actor cannot leave its routine. So the rule rests, and the others get their turn at the next tick.
        self.cancel_all(0, CancelReason::Stopped);
        if usize::from(last) < script.rules.len() {
            self.pause(0, last, Word::NOTHING, clock::after(self.now(), SPUN_SECONDS));
        }
        self.scene.wake = AT_ONCE;
    }

    #[inline(never)]
    fn departures(&mut self) -> bool {
        let mut changed = false;
        while self.scene.checks.has(Checks::DEPARTURE) {
            let members = &mut self.scene.members;
            let Some(seat) = members.iter().position(|member| member.terminate != Terminate::No)
            else {
                self.scene.checks.take(Checks::DEPARTURE);
                break;
            };
            let terminate = mem::replace(&mut members[seat].terminate, Terminate::No);
            if terminate == Terminate::Scene && !self.scene.is_closing_for(seat) {
                self.close(CloseReason::Terminated);
            } else if terminate == Terminate::Failed {
                self.leave(seat, LeaveReason::TurnedAway);
            } else {
                self.leave(seat, LeaveReason::Terminated);
            }
            self.endings();
            changed = true;
        }
        changed
    }

    #[inline(always)]
    fn turns(&mut self) -> bool {
        if !self.scene.checks.take(Checks::TURN) {
            return false;
        }
        let (mut seat, mut changed) = (0, false);
        self.machine.dead_ends.clear();
        if self.script.has_partners && self.joint_turns() {
            self.scene.checks |= Checks::TURN;
            return true;
        }
        loop {
            let (seats, rest) = (self.scene.members.len(), &self.scene.members[seat..]);
            let Some(passed) = rest.iter().position(|it| it.checks.has(Checks::TURN)) else {
                return changed;
            };
            seat += passed;
            changed |= self.take_turn(seat);
            // If it has left, the next one has its seat.
            seat += usize::from(self.scene.members.len() == seats);
        }
    }

    /// Those who could take partners have their turns before the others can start anything of their own.
    #[inline(never)]
    fn joint_turns(&mut self) -> bool {
        let (mut seat, mut changed) = (0, false);
        while let Some(member) = self.scene.members.get(seat) {
            let seats = self.scene.members.len();
            if member.checks.has(Checks::TURN) && self.could_take_partners(seat) {
                changed |= self.take_turn(seat);
            }
            seat += usize::from(self.scene.members.len() == seats);
        }
        changed
    }

    fn could_take_partners(&mut self, seat: usize) -> bool {
        let extras = self.scene.extras(seat);
        if extras.is_paused {
            return false;
        } else if self
            .view()
            .stack(seat)
            .any(|it| it.rule().calls() && self.script.head(it.activity.rule).seeks_partners)
        {
            return true;
        }
        let could =
            with_matcher!(self, |matcher| Chooser::new(matcher, seat).could_take_partners());
        // Its turn finds the same again.
        self.machine.faults.clear();
        self.machine.afar.refusals.clear();
        could
    }

    /// Says whether it changed anything.
    #[inline(never)]
    fn take_turn(&mut self, seat: usize) -> bool {
        let member = &mut self.scene.members[seat];
        member.checks.take(Checks::TURN);
        // One that is about to leave has no turn. If it closes the scene instead, that wakes it again.
        if member.terminate != Terminate::No {
            return false;
        }
        let is_busy = member.running().is_some();
        let may_act = member.running().is_none_or(|running| {
            self.script.head(running).checks.has(Checks::TURN) || member.end() == End::NONE
        });
        if self.scene.has_extras()
            && self.scene.extras(seat).is_out_of_the_ordinary()
            && let Some(changed) = self.before_turn(seat)
        {
            return changed;
        }
        if !may_act {
            return false;
        }
        let chosen = if self.watching.get().is_some() {
            self.choose_and_announce(seat)
        } else {
            let view = SceneView { script: self.script, scene: self.scene, shared: self.shared };
            let unwatched = &mut Unwatched;
            let matcher = Matcher {
                trusts_dead_ends: true,
                ..Matcher::new(view, &Real, self.machine, unwatched)
            };
            Chooser::new(matcher, seat).choose()
        };
        self.report_faults();
        let Some(chosen) = chosen else { return self.pass(seat, is_busy) };
        self.machine.dead_ends.clear();
        if !is_busy
            || self.script.rule(chosen.rule).has_only_effects()
            || self.cut_in(seat, chosen.rule, None)
        {
            self.fire(seat, chosen);
        }
        true
    }

    /// `None` if the member may go on to choose a rule, and else whether anything changed.
    #[inline(never)]
    fn before_turn(&mut self, seat: usize) -> Option<bool> {
        let extras = self.scene.extras(seat);
        let (leaves_at, is_visiting) = (extras.leaves_at, extras.is_visiting);
        if extras.is_paused {
            return Some(false);
        }
        if let Some(time) = leaves_at {
            if time <= self.now() {
                self.leave(seat, LeaveReason::TimedOut);
                return Some(true);
            }
            self.scene.listen(seat, Wakeup { reads: Reads::NOTHING, time });
        }
        let caller = self.innermost_caller(seat);
        if let Some(caller) = caller.filter(|_| !(is_visiting && self.is_held_up_by_a_place(seat)))
            && self.look_at_guards(seat, caller)
        {
            return Some(true);
        } else if is_visiting && let Some(changed) = self.turn_while_visiting(seat) {
            return Some(changed);
        } else if let Some(caller) = caller {
            return Some(self.nested_turn(seat, caller));
        }
        (self.scene.members[seat].running().is_none() && self.take_up(seat)).then_some(true)
    }

    /// What an actor does when no rule matches. Says whether that changed anything.
    #[inline(never)]
    fn pass(&mut self, seat: usize, is_busy: bool) -> bool {
        self.drop_refusals(seat);
        if !is_busy && self.scene.is_closing_for(seat) {
            self.leave(seat, LeaveReason::Closed);
            self.machine.dead_ends.clear();
            return true;
        }
        self.scene.listen(seat, self.machine.wakeup(self.shared.now));
        is_busy && self.start_again(seat)
    }

    /// Makes way for an interrupt, and says whether it then still matches. It is a way of the task at the
    /// depth `caller`, if there is one.
    #[inline(never)]
    pub(super) fn cut_in(&mut self, seat: usize, rule: u16, caller: Option<usize>) -> bool {
        let pauses = self.script.rule(rule).pauses;
        self.drop_refusals(seat);
        // The rule is chosen again once the actor is out of the scene that it visits.
        if self.scene.extras(seat).is_visiting && self.step_out(seat, pauses) {
            return false;
        }
        if pauses {
            self.set_aside(seat);
        } else {
            self.cancel_above(seat, caller, CancelReason::Interrupted);
        }
        let matches = if self.watching.get().is_some() && caller.is_none() {
            self.choose_watched(seat, Some(rule)).is_some()
        } else {
            with_matcher!(self, |matcher| Chooser::new(matcher, seat)
                .within(caller, None)
                .matches(rule))
        };
        self.report_faults();
        matches
    }

    #[inline(never)]
    fn choose_and_announce(&mut self, seat: usize) -> Option<Chosen> {
        let chosen = self.choose_watched(seat, None);
        self.announce_choice(seat, chosen.map(|it| it.rule));
        chosen
    }

    /// Among all of a member's rules, or `only` one. A watcher that tries every draw does the picking.
    #[inline(never)]
    fn choose_watched(&mut self, seat: usize, only: Option<u16>) -> Option<Chosen> {
        let tool = self.watching.get()?;
        let view = SceneView { script: self.script, scene: self.scene, shared: self.shared };
        let (picks, member) = (tool.tries_every_draw(), &view.scene.members[seat]);
        if picks && tool.recalls_turn() {
            self.machine.begin_look(Some(member));
        } else {
            let matcher = Matcher::new(view, &Real, self.machine, tool as &mut dyn Watcher);
            let mut chooser = Chooser::new(matcher, seat);
            let chosen = match only {
                Some(rule) => chooser.matches(rule).then_some(Chosen { rule, is_topmost: false }),
                None => chooser.choose(),
            };
            if !picks {
                return chosen;
            }
            tool.end_offers(chosen.is_none());
        }
        // A turn that is recalled reads nothing. It must wake its actor just as the first did, or later turns would
        // be given each other's options.
        self.machine.reads = Reads::ANY_CHANGE;
        let moment = Moment { script: self.script.name, step: self.scene.steps_taken };
        let (rule, slots) = tool.pick(moment, member.actor)?;
        self.machine.slots[..slots.len()].copy_from_slice(slots);
        Some(Chosen { rule, is_topmost: false })
    }

    #[inline(always)]
    fn rest(&mut self) {
        self.scene.fall_asleep();
        self.look_for_possibles();
        if self.has_nevers() {
            self.check_nevers();
        }
    }
}
