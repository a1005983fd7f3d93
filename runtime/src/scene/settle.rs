//! Plays rounds until the scene is at rest.

use std::mem;

use super::{Member, Play};
use crate::bytecode::{Action, Rule, Terminate};
use crate::clock::{NEVER, Time};
use crate::event::{CancelReason, CloseReason, FailReason, FaultKind, FinishReason, LeaveReason};
use crate::limits;
use crate::machine::Machine;

impl Play<'_> {
    pub fn settle(&mut self, machine: &mut Machine) {
        let now = self.now();
        if self.here.scene.wake <= now {
            self.here.scene.rouse(|member| member.wake <= now);
        }
        for _ in 0..limits::ROUNDS {
            let changed = self.endings(machine) | self.departures(machine) | self.turns(machine);
            if self.here.scene.members.is_empty() {
                return;
            }
            if machine.is_exhausted() {
                break;
            }
            if !changed {
                return self.rest(machine);
            }
        }
        self.report(FaultKind::Spinning, machine.last_fired);
        machine.refill_budget();
        self.dismiss(machine, LeaveReason::Fault);
    }

    /// No action fails by its `WHILE` as long as there is another that can finish.
    #[inline]
    fn endings(&mut self, machine: &mut Machine) -> bool {
        let mut changed = false;
        while self.script.ends_actions && (self.finish_one(machine) || self.fail_one(machine)) {
            changed = true;
        }
        changed
    }

    fn finish_one(&mut self, machine: &mut Machine) -> bool {
        let is_over = |play: &mut Self, machine: &mut Machine, seat: usize, rule: &Rule| {
            let until = play.here.scene.members[seat].mark as Time;
            (matches!(rule.action, Action::Wait(_)) && !machine.must_wait_for(until, play.now()))
                || rule.until.is_some_and(|until| play.holds(machine, until))
        };
        let seat = self.first_busy(machine, |member| &mut member.check_until, is_over);
        seat.map(|seat| self.finish(machine, seat, FinishReason::Until)).is_some()
    }

    fn fail_one(&mut self, machine: &mut Machine) -> bool {
        let is_lost = |play: &mut Self, machine: &mut Machine, _, rule: &Rule| {
            rule.only_while.is_some_and(|condition| !play.holds(machine, condition))
        };
        let seat = self.first_busy(machine, |member| &mut member.check_while, is_lost);
        seat.map(|seat| self.fail(machine, seat, FailReason::While)).is_some()
    }

    /// The first busy member that is due for this check and meets it. Those before it go to sleep.
    #[inline]
    fn first_busy(
        &mut self,
        machine: &mut Machine,
        due: impl Fn(&mut Member) -> &mut bool,
        meets: impl Fn(&mut Self, &mut Machine, usize, &Rule) -> bool,
    ) -> Option<usize> {
        (0..self.here.scene.members.len()).find(|&seat| {
            mem::take(due(&mut self.here.scene.members[seat]))
                && self.resume(machine, seat).is_some_and(|number| {
                    let met = meets(self, machine, seat, self.rule(number));
                    self.here.scene.listen(seat, machine);
                    met
                })
        })
    }

    #[inline]
    fn departures(&mut self, machine: &mut Machine) -> bool {
        let mut changed = false;
        loop {
            let members = &mut self.here.scene.members;
            let Some(seat) = members.iter().position(|member| member.terminate != Terminate::No)
            else {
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
        let (mut seat, mut changed) = (0, false);
        while let Some(member) = self.here.scene.members.get_mut(seat) {
            let may_act = |running| usize::from(running) > self.script.first_interrupt;
            if member.terminate == Terminate::No
                && mem::take(&mut member.check_turn)
                && member.running().is_none_or(may_act)
            {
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
                self.here.scene.listen(seat, machine);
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
            if !self.matches(machine, seat, number) {
                return true;
            }
        }
        self.fire(machine, seat, number);
        true
    }

    #[inline]
    fn rest(&mut self, machine: &mut Machine) {
        let scene = &mut self.here.scene;
        scene.wake = scene.members.iter().map(|member| member.wake).min().unwrap_or(NEVER);
        if self.commons.checking {
            self.check_nevers(machine);
        }
    }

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
        scene.wake = scene.wake.min(machine.next_look());
    }
}
