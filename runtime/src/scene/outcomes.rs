//! Finds the actions that have come to an end without a word from the game.

use super::play::Play;
use crate::basics::clock::NEVER;
use crate::basics::event::{CancelReason, FailReason, FinishReason, NoRoom};
use crate::state::checks::Checks;
use crate::state::life::{Farewell, Progress, Visit};

#[derive(Clone, Copy)]
enum Outcome {
    /// One action is over, and the rule goes on if it has another.
    StepDone,
    Until,
    Fails(FailReason),
    Cancelled(CancelReason),
    Farewell(Farewell),
}

impl Play<'_> {
    /// No action fails as long as there is another that can finish.
    #[inline(never)]
    pub(super) fn endings(&mut self) -> bool {
        let mut changed = false;
        while self.scene.checks.take(Checks::PARTNERS) {
            changed |= self.fail_broken_joints();
        }
        while let Some((seat, number, outcome)) = (self.first_busy(Checks::UNTIL, Self::finishing))
            .or_else(|| self.first_busy(Checks::WHILE, Self::failing))
        {
            match outcome {
                Outcome::StepDone => self.finish(seat, FinishReason::Reported),
                Outcome::Until => self.finish(seat, FinishReason::Until),
                Outcome::Fails(reason) => self.fail(seat, reason),
                Outcome::Cancelled(reason) => self.cancel(seat, reason),
                Outcome::Farewell(why) => self.say_farewell(seat, number, why),
            }
            changed = true;
        }
        changed
    }

    #[inline(always)]
    fn finishing(&mut self, seat: usize, number: u16, visit: Option<Visit>) -> Option<Outcome> {
        let rule = self.script.rule(number);
        let farewell = visit.and_then(|visit| visit.farewell);
        let progress = visit.map(|visit| visit.progress);
        if let Some(visit) = visit.filter(|_| progress == Some(Progress::Finished)) {
            return Some(match farewell {
                _ if self.is_going_round(seat, &visit) => Outcome::Fails(FailReason::Fault),
                Some(Farewell::Until) => Outcome::Until,
                Some(Farewell::Abandoned) => Outcome::Cancelled(CancelReason::Abandoned),
                Some(_) if self.steps_done(rule) < rule.sequel.len() => {
                    Outcome::Cancelled(CancelReason::OutOfHours)
                }
                _ => Outcome::StepDone,
            });
        }
        let waits_until = self.scene.members[seat].end().time();
        if waits_until.is_some_and(|until| until != NEVER && !self.must_wait_for(until)) {
            return Some(Outcome::StepDone);
        }
        let until = rule.until.filter(|_| farewell.is_none() && progress != Some(Progress::Failed));
        until.is_some_and(|until| self.holds(until)).then_some(match progress {
            Some(Progress::Inside) => Outcome::Farewell(Farewell::Until),
            _ => Outcome::Until,
        })
    }

    #[inline(always)]
    fn failing(&mut self, seat: usize, number: u16, visit: Option<Visit>) -> Option<Outcome> {
        let rule = self.script.rule(number);
        match visit.map(|visit| (visit.progress, visit.place)) {
            Some((Progress::Failed, _)) => return Some(Outcome::Fails(FailReason::Reported)),
            // While the game holds the place, its timers stand still.
            Some((Progress::AtTheDoor(until), place))
                if self.shared.locations.get(place.0).is_none_or(|here| !here.is_held())
                    && !self.must_wait_for(until) =>
            {
                self.tell_of_refusal(seat, place, NoRoom::NobodyCame);
                return Some(Outcome::Fails(FailReason::Reported));
            }
            _ => {}
        }
        if rule.only_while.is_some_and(|condition| !self.holds(condition)) {
            return Some(Outcome::Fails(FailReason::While));
        }
        let during = rule.during.filter(|_| visit.is_none_or(|visit| visit.farewell.is_none()));
        during.is_some_and(|during| !self.holds(during)).then_some(match visit {
            Some(Visit { progress: Progress::Inside, .. }) => {
                Outcome::Farewell(Farewell::OutOfHours)
            }
            _ => Outcome::Cancelled(CancelReason::OutOfHours),
        })
    }

    /// The first busy member that is due for this check and meets it. Those before it go to sleep.
    #[inline]
    fn first_busy(
        &mut self,
        check: Checks,
        meets: impl Fn(&mut Self, usize, u16, Option<Visit>) -> Option<Outcome>,
    ) -> Option<(usize, u16, Outcome)> {
        self.scene.checks.has(check).then_some(())?;
        let found = (0..self.scene.members.len()).find_map(|seat| {
            let member = &mut self.scene.members[seat];
            let running = member.running().filter(|_| member.checks.take(check));
            let number = running.filter(|&number| self.script.head(number).checks.has(check))?;
            let is_visiting = self.scene.extras(seat).is_visiting;
            // Only the actor who fired a rule has its guards.
            (self.scene.extras(seat).ties.partner == 0).then_some(())?;
            // It is woken again by the word that it awaits from a place, or when a chance meeting is over.
            if is_visiting && self.is_held_up_by_a_place(seat) {
                return None;
            }
            self.recall(seat, number);
            let visit = if is_visiting { self.visit(seat, number) } else { None };
            let outcome = meets(self, seat, number, visit);
            self.scene.listen(seat, self.machine.wakeup(self.shared.now));
            Some((seat, number, outcome?))
        });
        if found.is_none() {
            self.scene.checks.take(check);
        }
        found
    }
}
