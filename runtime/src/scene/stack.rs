//! An actor's stack: what it sets aside when a rule cuts in, and takes up again afterwards.

use super::play::Play;
use crate::basics::event::{CancelReason, FailReason};
use crate::basics::value::Word;
use crate::state::member::{Activity, End, Share, Stacked, Ties};
use crate::state::pursuit::Pursuit;
use crate::state::reads::Reads;

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Fail(FailReason),
    Cancel(CancelReason),
}

impl Play<'_> {
    /// Stops a member's action, but keeps its rule's values and claims.
    pub(super) fn set_aside(&mut self, seat: usize) {
        let Some(number) = self.scene.members[seat].running() else {
            return self.drop_search(seat);
        };
        if let Some(played) = self.played(seat, number) {
            self.announce_cancel(played, CancelReason::Paused);
        }
        let ties = self.push_on_stack(seat, None);
        if self.scene.extras(seat).is_visiting {
            self.pause_visits(seat, number);
        }
        if ties.joint != 0 && ties.share == Share::Open {
            self.pause_together(ties.joint);
        }
    }

    /// Makes a busy member idle, and gives the ties of what it was doing.
    pub(super) fn push_on_stack(&mut self, seat: usize, pursuit: Option<Box<Pursuit>>) -> Ties {
        let Some(running) = self.view().member(seat).running.map(|it| it.owned()) else {
            return Ties::NONE;
        };
        self.scene.release(seat);
        self.scene.touch(Reads::ACTIONS | Reads::DRAWS);
        // A `.wait` runs on, but the game's action has had its one outcome.
        let end = running.end.time().map_or(End::NONE, End::at);
        let stack = &mut self.scene.extras_mut(seat).stack;
        stack.reserve_exact(1);
        stack.push(Stacked { activity: Activity { end, ..running }, pursuit });
        self.scene.replace_ties(seat, Ties::NONE)
    }

    /// Makes an idle member busy with the top of its stack, if anything, and ends any task or plan of that.
    /// Its action starts again only on its next turn, since a guard or another interrupt may end it first.
    #[inline(always)]
    pub(super) fn take_up(&mut self, seat: usize) -> bool {
        let has_any = self.scene.has_extras() && !self.scene.extras(seat).stack.is_empty();
        if has_any {
            self.pop_from_stack(seat);
        }
        has_any
    }

    #[inline(never)]
    fn pop_from_stack(&mut self, seat: usize) {
        self.drop_search(seat);
        let Some(Stacked { activity, .. }) = self.scene.extras_mut(seat).stack.pop() else {
            return;
        };
        self.scene.take_up(seat, activity.borrowed());
        if self.script.has_partners {
            // Whether it can be had as a partner may have changed.
            self.scene.touch(Reads::ACTIONS);
        }
        if activity.ties.partner > 0 {
            self.remind_lead(activity.ties.joint);
        }
    }

    /// Cancels what a member is doing, and then all that is in its stack.
    pub fn cancel_all(&mut self, seat: usize, reason: CancelReason) {
        self.cancel_above(seat, None, reason);
    }

    /// The same, but for the rule at a depth and those beneath it.
    pub(super) fn cancel_above(&mut self, seat: usize, depth: Option<usize>, reason: CancelReason) {
        self.cancel(seat, reason);
        while self.scene.extras(seat).stack.len() > depth.map_or(0, |depth| depth + 1) {
            self.take_up(seat);
            self.cancel(seat, reason);
        }
    }

    /// Fails every action that has `entity` among its arguments, and says whether there were any.
    pub fn fail_actions_naming(&mut self, entity: Word, reason: FailReason) -> bool {
        let mut any = false;
        for seat in 0..self.scene.members.len() {
            // From the top down, so that each failure leaves the depths beneath it as they are.
            for depth in (0..self.view().stack(seat).count()).rev() {
                if self.view().stack(seat).nth(depth).is_some_and(|it| it.names(entity)) {
                    self.end_at(seat, depth, Ending::Fail(reason));
                    any = true;
                }
            }
        }
        any
    }

    /// Ends the rule at any depth, and all that serve its task or plan.
    pub(super) fn end_at(&mut self, seat: usize, depth: usize, ending: Ending) {
        if depth == self.scene.extras(seat).stack.len() {
            return match ending {
                Ending::Fail(reason) => self.fail(seat, reason),
                Ending::Cancel(reason) => self.cancel(seat, reason),
            };
        }
        while let extras = self.scene.extras(seat)
            && let Some(last) = (depth + 1..=extras.stack.len())
                .rfind(|&it| extras.ties_at(it).caller() == Some(depth))
        {
            self.end_at(seat, last, Ending::Cancel(CancelReason::Abandoned));
        }
        if depth + 1 == self.scene.extras(seat).stack.len() {
            self.drop_search(seat);
        }
        let Activity { rule, kept, claims, ties, .. } =
            self.scene.extras_mut(seat).unstack(depth).activity;
        self.scene.rouse_member(seat);
        self.drop_visits(seat, rule);
        self.machine.recall(&self.scene.members[seat], self.script.rule(rule), &kept);
        self.let_go(rule, ties, CancelReason::Partner);
        match ending {
            Ending::Fail(reason) if ties.partner == 0 => {
                self.recover(seat, (rule, ties), claims, reason)
            }
            _ => self.give_back_claims(rule, claims),
        }
    }
}
