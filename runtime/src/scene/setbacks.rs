//! What holds a rule back for an actor: its pauses, and the targets at which it has failed.

use super::play::Play;
use crate::basics::clock::{self, Time};
use crate::basics::event::FailReason;
use crate::basics::value::Word;
use crate::state::member::{Pause, Ties};

impl Play<'_> {
    /// The rule's values are in the machine.
    pub(super) fn pause_after_failure(
        &mut self,
        seat: usize,
        (number, ties): (u16, Ties),
        reason: FailReason,
    ) {
        let (now, mut target) = (self.now(), self.target(number).unwrap_or(Word::NOTHING));
        if ties.caller().is_some() {
            // Each word or text is a target of its own here. A number is none, since it could differ every time.
            let first = self.script.rule(number).target.map(|slot| self.machine.get(slot));
            target = first.filter(|it| it.as_number().is_none()).unwrap_or(Word::NOTHING);
        }
        if let Some(pursuit) = self.pursuit_mut(seat, ties.caller()) {
            pursuit.failed.push((number, target));
            (pursuit.steps, pursuit.steps_begun) = (Vec::new(), 0);
        }
        // Even with no RETRY, a fault must not repeat within one settling.
        let until = clock::after(now, self.script.rule(number).retry_seconds)
            .max(now + Time::from(reason == FailReason::Fault));
        if until > now {
            self.pause(seat, number, target, until);
        }
    }

    pub(super) fn pause(&mut self, seat: usize, rule: u16, target: Word, until: Time) {
        let forgettable = self.forgettable();
        self.scene.extras_mut(seat).pause(Pause { rule, target, until }, forgettable);
    }

    /// Puts the rule's target behind all its others. The rule's values are in the machine.
    pub(super) fn note_failure(&mut self, seat: usize, number: u16) {
        let Some(target) = self.target(number) else { return };
        let (failures, shared) = (&mut self.scene.extras_mut(seat).failures, &*self.shared);
        failures.retain(|&old| old != (number, target) && shared.locate(old.1).is_some());
        failures.push((number, target));
    }

    #[inline(always)]
    pub(super) fn forget_failures(&mut self, seat: usize, number: u16) {
        if !self.scene.extras(seat).failures.is_empty() {
            self.scene.extras_mut(seat).failures.retain(|failure| failure.0 != number);
        }
    }

    /// The upper of a member's rules that would match if it were not paused.
    pub(super) fn paused_rule(&mut self, seat: usize) -> Option<u16> {
        let pauses = self.scene.extras(seat).pauses.iter().filter(|pause| pause.until > self.now());
        let paused: Vec<u16> = pauses.map(|pause| pause.rule).collect();
        let (script, member) = (self.script, &self.scene.members[seat]);
        let listed = script.rules_in(member.role, member.state, self.scene.is_closing_for(seat));
        self.machine.begin_look(Some(member));
        let mut rules = listed.iter().map(|it| it.rule).filter(|rule| paused.contains(rule));
        let rule = rules.find(|&rule| self.test(script.head(rule).precondition));
        // The rule did not really run, so it has no fault to report.
        self.machine.faults.clear();
        rule
    }

    fn target(&self, number: u16) -> Option<Word> {
        let target = self.script.rule(number).target.map(|slot| self.machine.get(slot));
        target.filter(|target| target.is_entity())
    }
}
