//! Plays rounds until the scene is at rest.

use std::mem;

use super::{Checks, Play};
use crate::bytecode::{Action, Rule, Terminate};
use crate::clock::NEVER;
use crate::event::{CancelReason, CloseReason, FailReason, FaultKind, FinishReason, LeaveReason};
use crate::limits;
use crate::machine::Machine;

impl Play<'_> {
    pub fn settle(&mut self, machine: &mut Machine) {
        let now = self.now();
        if self.here.scene.wake <= now {
            self.here.scene.rouse(|member| member.wake <= now);
        }
        for round in 1..limits::ROUNDS + 1 {
            let may_end = self.here.scene.checks.has(Checks::ENDINGS);
            let changed =
                (may_end && self.endings(machine) | self.departures(machine)) | self.turns(machine);
            if self.here.scene.members.is_empty() {
                return;
            }
            if machine.is_exhausted() {
                break;
            }
            // A further round with nothing to look at would change nothing, if there may be one.
            if !changed
                || (round < limits::ROUNDS
                    && !self.here.scene.checks.has(Checks::ENDINGS | Checks::TURN))
            {
                return self.rest(machine);
            }
        }
        self.report(FaultKind::Spinning, machine.last_fired);
        machine.refill_budget();
        self.dismiss(machine, LeaveReason::Fault);
    }

    /// No action fails by its `WHILE` as long as there is another that can finish.
    #[inline(never)]
    fn endings(&mut self, machine: &mut Machine) -> bool {
        let mut changed = false;
        while self.finish_one(machine) || self.fail_one(machine) {
            changed = true;
        }
        changed
    }

    fn finish_one(&mut self, machine: &mut Machine) -> bool {
        let is_over = |play: &mut Self, machine: &mut Machine, seat: usize, rule: &Rule| {
            play.here.scene.members[seat]
                .waits_until()
                .is_some_and(|until| !machine.must_wait_for(until, play.now()))
                || rule.until.is_some_and(|until| play.holds(machine, until))
        };
        let seat = self.first_busy(machine, Checks::UNTIL, is_over);
        seat.map(|seat| self.finish(machine, seat, FinishReason::Until)).is_some()
    }

    fn fail_one(&mut self, machine: &mut Machine) -> bool {
        let is_lost = |play: &mut Self, machine: &mut Machine, _, rule: &Rule| {
            rule.only_while.is_some_and(|condition| !play.holds(machine, condition))
        };
        let seat = self.first_busy(machine, Checks::WHILE, is_lost);
        seat.map(|seat| self.fail(machine, seat, FailReason::While)).is_some()
    }

    /// The first busy member that is due for this check and meets it. Those before it go to sleep.
    #[inline]
    fn first_busy(
        &mut self,
        machine: &mut Machine,
        check: Checks,
        meets: impl Fn(&mut Self, &mut Machine, usize, &Rule) -> bool,
    ) -> Option<usize> {
        self.here.scene.checks.has(check).then_some(())?;
        let found = (0..self.here.scene.members.len()).find(|&seat| {
            self.here.scene.members[seat].checks.take(check)
                && self.resume(machine, seat).is_some_and(|number| {
                    let met = meets(self, machine, seat, self.rule(number));
                    self.here.scene.listen(seat, machine, self.commons.now);
                    met
                })
        });
        if found.is_none() {
            self.here.scene.checks.take(check);
        }
        found
    }

    #[inline(never)]
    fn departures(&mut self, machine: &mut Machine) -> bool {
        let mut changed = false;
        loop {
            let members = &mut self.here.scene.members;
            let Some(seat) = members.iter().position(|member| member.terminate != Terminate::No)
            else {
                self.here.scene.checks.take(Checks::DEPARTURE);
                return changed;
            };
            let terminate = mem::replace(&mut members[seat].terminate, Terminate::No);
            if terminate == Terminate::Scene && !self.here.scene.is_closing() {
                self.close(machine, CloseReason::Terminated);
            } else {
                self.leave(machine, seat, LeaveReason::Terminated);
            }
            self.endings(machine);
            changed = true;
        }
    }

    #[inline]
    fn turns(&mut self, machine: &mut Machine) -> bool {
        if !self.here.scene.checks.take(Checks::TURN) {
            return false;
        }
        let (mut seat, mut changed) = (0, false);
        while let Some(skipped) = self.here.scene.members[seat..]
            .iter()
            .position(|member| member.checks.has(Checks::TURN))
        {
            seat += skipped;
            let member = &mut self.here.scene.members[seat];
            member.checks.take(Checks::TURN);
            // One that is about to leave has no turn. If it closes the scene instead, that wakes it again.
            let may_act = |running| self.script.checks[usize::from(running)].has(Checks::TURN);
            if member.terminate == Terminate::No && member.running().is_none_or(may_act) {
                let seats = self.here.scene.members.len();
                changed |= self.take_turn(machine, seat);
                if self.here.scene.members.len() < seats {
                    continue;
                }
            }
            seat += 1;
        }
        changed
    }

    #[inline]
    fn take_turn(&mut self, machine: &mut Machine, seat: usize) -> bool {
        let member = &self.here.scene.members[seat];
        let busy = member.running().is_some();
        machine.attend(Some(member));
        let Some(number) = self.choose(machine, seat) else {
            let leaves = !busy && self.here.scene.is_closing();
            if leaves {
                self.leave(machine, seat, LeaveReason::Closed);
            } else {
                self.here.scene.listen(seat, machine, self.commons.now);
            }
            return leaves;
        };
        let rule = self.rule(number);
        let only_effects = || {
            rule.action == Action::None
                && rule.next_state.is_none()
                && rule.terminate == Terminate::No
        };
        if busy && !only_effects() {
            self.cancel(machine, seat, CancelReason::Interrupted);
            if !self.still_matches(machine, seat, number) {
                return true;
            }
        }
        self.fire(machine, seat, number);
        true
    }

    #[inline]
    fn rest(&mut self, machine: &mut Machine) {
        let scene = &mut self.here.scene;
        scene.wake = NEVER;
        if scene.checks.has(Checks::TIMER) {
            scene.wake = scene.members.iter().fold(NEVER, |wake, member| wake.min(member.wake));
            if scene.wake == NEVER {
                scene.checks.take(Checks::TIMER);
            }
        }
        #[cfg(feature = "explore")]
        self.look_for_possibles(machine);
        if self.commons.checking && !self.script.never.is_empty() {
            self.check_nevers(machine);
        }
    }

    #[inline(never)]
    fn check_nevers(&mut self, machine: &mut Machine) {
        let script = self.script;
        machine.attend(None);
        for &never in &script.never {
            if self.holds(machine, never) {
                self.report(FaultKind::Never, script.cell_at(never));
            }
        }
        let scene = &mut self.here.scene;
        scene.listening |= machine.reads;
        scene.wake = scene.wake.min(machine.next_look(self.commons.now));
    }
}
