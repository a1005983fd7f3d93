//! Behaviour that nests: a rule waits in the stack while the ways of its task, or the steps of its plan, fire.

use super::choose::{Chooser, Chosen};
use super::play::{Play, with_matcher};
use crate::basics::event::{CancelReason, FailReason, FaultKind, FinishReason};
use crate::format::{Action, Address};
use crate::limits;
use crate::state::life::{Farewell, Progress};
use crate::state::member::{End, Ties};
use crate::state::pursuit::Pursuit;
use crate::state::reads::Reads;

impl Play<'_> {
    /// A member's running rule has got to a `.do` or an `.achieve`.
    pub(super) fn begin_pursuit(&mut self, seat: usize, number: u16, action: &Action) {
        if self.scene.extras(seat).stack.len() >= limits::NESTED_TASKS {
            self.report(FaultKind::TooDeep, self.script.rule(number).cell);
            return self.fail(seat, FailReason::Fault);
        }
        let state =
            if let Action::Do(_, first) = *action { first } else { self.scene.members[seat].state };
        self.push_on_stack(
            seat,
            Some(Box::new(Pursuit { state, entered: self.now(), ..Pursuit::default() })),
        );
    }

    /// The depth of the rule whose task or plan a member is in now, if any.
    #[inline]
    pub(super) fn innermost_caller(&self, seat: usize) -> Option<usize> {
        let extras = self.scene.extras(seat);
        match self.scene.members[seat].running() {
            Some(_) => extras.ties.caller(),
            None => extras.stack.last()?.pursuit.as_ref().map(|_| extras.stack.len() - 1),
        }
    }

    /// Ends the outermost task or plan whose rule's `UNTIL`, `WHILE` or `DURING` says so. Says whether that
    /// changed anything.
    pub(super) fn look_at_guards(&mut self, seat: usize, innermost: usize) -> bool {
        let running = self.scene.members[seat].running();
        let visit = running
            .and_then(|number| self.visit(seat, number))
            .filter(|it| it.progress == Progress::Inside);
        let is_leaving = visit.is_some_and(|visit| visit.farewell.is_some());
        for depth in self.callers(seat, innermost) {
            let rule = self.script.rule(self.scene.extras(seat).stack[depth].activity.rule);
            if rule.until.or(rule.only_while).or(rule.during).is_none() {
                continue;
            }
            self.recall_caller(seat, depth);
            let mut is =
                |wanted, guard: Option<Address>| guard.is_some_and(|it| self.holds(it) == wanted);
            let is_done = !is_leaving && is(true, rule.until);
            let has_failed = !is_done && is(false, rule.only_while);
            if !(is_done || has_failed || (!is_leaving && is(false, rule.during))) {
                self.scene.listen(seat, self.machine.wakeup(self.shared.now));
                continue;
            } else if let Some(number) = running.filter(|_| visit.is_some() && !has_failed) {
                // The guard is looked at again once the actor has taken its leave.
                self.say_farewell(seat, number, Farewell::Abandoned);
                return true;
            }
            let reason = if is_done || has_failed {
                CancelReason::Abandoned
            } else {
                CancelReason::OutOfHours
            };
            self.cancel_above(seat, Some(depth), reason);
            self.take_up(seat);
            match (is_done, has_failed) {
                (true, _) => self.finish(seat, FinishReason::Until),
                (_, true) => self.fail(seat, FailReason::While),
                _ => self.cancel(seat, reason),
            }
            return true;
        }
        false
    }

    /// The turn of a member who is in a task or a plan. The interrupts of the outermost level come first.
    #[inline(never)]
    pub(super) fn nested_turn(&mut self, seat: usize, innermost: usize) -> bool {
        let (mut outer, running) = (None, self.scene.members[seat].running());
        for depth in self.callers(seat, innermost).into_iter().map(Some).chain([None]) {
            let under_way =
                depth.map_or(running, |it| Some(self.scene.extras(seat).stack[it].activity.rule));
            if !self.is_plan(seat, outer) && self.choose_within(seat, outer, under_way) {
                return true;
            }
            outer = depth;
        }
        self.drop_refusals(seat);
        if running.is_some() {
            self.start_again(seat)
        } else if self.is_plan(seat, Some(innermost)) {
            self.follow_plan(seat, innermost)
        } else {
            self.end_pursuit(seat, innermost, false);
            true
        }
    }

    /// Finishes the `.do` or the `.achieve` of the rule at a depth, or fails that rule.
    pub(super) fn end_pursuit(&mut self, seat: usize, depth: usize, has_succeeded: bool) {
        self.cancel_above(seat, Some(depth), CancelReason::Abandoned);
        self.take_up(seat);
        if has_succeeded {
            self.set_end(seat, End::DUE)
        } else {
            self.fail(seat, FailReason::Reported)
        }
    }

    /// Fires a rule, whose match is in the machine, for the task or plan at a depth.
    pub(super) fn fire_within(&mut self, seat: usize, caller: Option<usize>, rule: u16) {
        if self.scene.members[seat].running().is_none() {
            // A visit is known by its rule, so one that is paused under the same rule is given up.
            self.drop_visits(seat, rule);
            self.scene.replace_ties(seat, Ties::serving(caller));
        }
        self.fire_apart(seat, Chosen { rule, is_topmost: false });
    }

    /// Puts an actor in the state that one of its rules leads to, which for a way is a state of its task.
    pub(super) fn move_on(&mut self, seat: usize, (number, ties): (u16, Ties), state: u16) {
        let now = self.now();
        if self.script.rule(number).task.is_none() {
            self.enter(seat, state);
        } else if let Some(pursuit) = self.pursuit_mut(seat, ties.caller()) {
            (pursuit.state, pursuit.entered) = (state, now);
            self.scene.rouse_member(seat);
            self.scene.touch(Reads::DRAWS);
        }
    }

    pub(super) fn pursuit_mut(
        &mut self,
        seat: usize,
        depth: Option<usize>,
    ) -> Option<&mut Pursuit> {
        let depth = depth?;
        self.scene.extras_mut(seat).stack.get_mut(depth)?.pursuit.as_deref_mut()
    }

    /// Puts the values of the rule at a depth of the stack in the machine.
    pub(super) fn recall_caller(&mut self, seat: usize, depth: usize) {
        let activity = &self.scene.extras(seat).stack[depth].activity;
        self.machine.recall(
            &self.scene.members[seat],
            self.script.rule(activity.rule),
            &activity.kept,
        );
        self.recall_waited(seat, activity.rule, activity.ties);
    }

    /// For a way, `.waited` counts from when its task entered its state.
    #[inline(never)]
    pub(super) fn recall_waited(&mut self, seat: usize, number: u16, ties: Ties) {
        let caller = ties.caller().filter(|_| self.script.rule(number).task.is_some());
        if let Some(pursuit) =
            caller.and_then(|it| self.scene.extras(seat).stack.get(it)?.pursuit.as_ref())
        {
            self.machine.entered = pursuit.entered;
        }
    }

    /// Says whether a rule was chosen. `under_way` is what is running or waiting at that level, if anything.
    fn choose_within(
        &mut self,
        seat: usize,
        caller: Option<usize>,
        under_way: Option<u16>,
    ) -> bool {
        let chosen = with_matcher!(self, |matcher| Chooser::new(matcher, seat)
            .within(caller, under_way)
            .choose());
        self.announce_choice(seat, chosen.map(|it| it.rule));
        self.report_faults();
        let Some(Chosen { rule, .. }) = chosen else {
            self.scene.listen(seat, self.machine.wakeup(self.shared.now));
            return false;
        };
        self.machine.dead_ends.clear();
        if under_way.is_none()
            || self.script.rule(rule).has_only_effects()
            || self.cut_in(seat, rule, caller)
        {
            self.fire_within(seat, caller, rule);
        }
        true
    }

    fn is_plan(&self, seat: usize, caller: Option<usize>) -> bool {
        caller
            .and_then(|it| self.view().at_depth(seat, it))
            .is_some_and(|it| matches!(it.action(), Action::Achieve(_)))
    }

    /// The outermost first.
    fn callers(&self, seat: usize, innermost: usize) -> Vec<usize> {
        let mut all: Vec<usize> =
            [innermost].into_iter().chain(self.scene.extras(seat).callers_of(innermost)).collect();
        all.reverse();
        all
    }
}
