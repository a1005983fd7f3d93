//! An actor's stack: what it sets aside when a rule cuts in, and takes up again afterwards.

use super::play::Play;
use crate::basics::event::{CancelReason, FailReason};
use crate::basics::value::Word;
use crate::state::member::{Activity, End};
use crate::state::reads::Reads;

impl Play<'_> {
    /// Stops a member's action, but keeps its rule's values and claims.
    pub(super) fn set_aside(&mut self, seat: usize) {
        let Some(running) = self.view().member(seat).running.map(|it| it.owned()) else { return };
        if let Some(played) = self.played(seat, running.rule) {
            self.announce_cancel(played, CancelReason::Paused);
        }
        self.scene.release(seat);
        self.scene.touch(Reads::ACTIONS | Reads::DRAWS);
        if self.scene.extras(seat).is_visiting {
            self.pause_visits(seat, running.rule);
        }
        // A `.wait` runs on, but the game's action has had its one outcome.
        let end = running.end.time().map_or(End::NONE, End::at);
        let stack = &mut self.scene.extras_mut(seat).stack;
        stack.reserve_exact(1);
        stack.push(Activity { end, ..running });
    }

    /// Makes an idle member busy with what it set aside last, if anything. Its action starts again only
    /// on its next turn, since its `UNTIL`, its `WHILE` or another interrupt may end it first.
    #[inline(always)]
    pub(super) fn take_up(&mut self, seat: usize) -> bool {
        let has_any = self.scene.has_extras() && !self.scene.extras(seat).stack.is_empty();
        if has_any && let Some(activity) = self.scene.extras_mut(seat).stack.pop() {
            self.scene.take_up(seat, activity.borrowed());
        }
        has_any
    }

    /// Cancels what a member is doing, and then all that it has set aside.
    pub fn cancel_all(&mut self, seat: usize, reason: CancelReason) {
        self.cancel(seat, reason);
        while self.take_up(seat) {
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
                    self.fail_at(seat, depth, reason);
                    any = true;
                }
            }
        }
        any
    }

    fn fail_at(&mut self, seat: usize, depth: usize, reason: FailReason) {
        if depth == self.scene.extras(seat).stack.len() {
            return self.fail(seat, reason);
        }
        let Activity { rule, kept, claims, .. } = self.scene.extras_mut(seat).stack.remove(depth);
        self.drop_visits(seat, rule);
        self.machine.recall(&self.scene.members[seat], self.script.rule(rule), &kept);
        self.recover(seat, rule, claims, reason);
    }
}
