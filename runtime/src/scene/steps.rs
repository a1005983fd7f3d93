//! A rule that is more than one action: a sequence, a visit, a task, or one that starts again after a pause.

use super::lines::{afresh, best_line};
use super::play::{Play, with_matcher};
use crate::basics::clock;
use crate::basics::event::{FailReason, FinishReason};
use crate::basics::value::Word;
use crate::format::{Action, ME, Rule};
use crate::machine::activity::action_at;
use crate::machine::matcher::Match;
use crate::state::member::End;
use crate::state::reads::Reads;

impl Play<'_> {
    /// Starts the action that a rule has got to. Its values are in the machine.
    #[inline(never)]
    pub(super) fn start_step(&mut self, seat: usize, number: u16) -> End {
        let rule = self.script.rule(number);
        match self.step_of(rule) {
            Action::Play(call) => self.start(seat, rule, call),
            Action::Visit(call, role) => self.go_visiting(seat, number, call, *role),
            Action::Wait(Some(seconds)) => {
                let seconds = self.machine.read(self.script, seconds.value).as_number();
                End::at(clock::after(self.now(), seconds.unwrap_or(0.0)))
            }
            // A task or a plan begins in the actor's next turn.
            Action::Wait(None)
            | Action::None
            | Action::Do(..)
            | Action::Achieve(_)
            | Action::Converse(..) => End::NONE,
        }
    }

    /// The same for the first, as the rule fires.
    pub(super) fn start_first_step(&mut self, seat: usize, number: u16) -> End {
        let rule = self.script.rule(number);
        if let Some(slot) = rule.progress {
            self.machine.set(slot, Word::ZERO);
        }
        // The slots of a later conversation hold whatever was last in them, which must not be saved.
        for action in &rule.sequel {
            if let Action::Converse(_, slots) = action
                && !matches!(rule.action, Action::Converse(..))
            {
                self.machine.slots[slots.slots()].fill(Word::NOTHING);
            }
        }
        if rule.progress.is_some() || rule.calls() {
            // A later action must fail too if what it names is despawned meanwhile.
            for &slot in &rule.kept {
                self.note_argument(self.machine.get(slot));
            }
        }
        // A joint action starts once its partners have been taken.
        if rule.is_joint() { End::NONE } else { self.start_step(seat, number) }
    }

    /// One action of a member's rule is over. Says whether the rule goes on.
    #[inline(never)]
    pub(super) fn go_on(&mut self, seat: usize, number: u16) -> bool {
        self.recall(seat, number);
        let (rule, member) = (self.script.rule(number), &self.scene.members[seat]);
        let (action, actor) = (self.step_of(rule), member.actor);
        let has_arrived = member.end().ticket().is_some() && matches!(action, Action::Visit(..));
        let joint = self.scene.extras(seat).ties.joint;
        if joint != 0 && !has_arrived && self.finish_share(seat, number) {
            return true;
        }
        let ticket = self.scene.members[seat].end().ticket();
        let next = self.steps_done(rule) + 1;
        if !has_arrived && next > rule.sequel.len() {
            return false;
        }
        if let Some((ticket, action)) = ticket.zip(action.name()) {
            self.shared.events.push_finish(ticket, actor, action, FinishReason::Reported);
        }
        self.scene.steps_taken += 1;
        self.set_end(seat, End::NONE);
        if has_arrived {
            self.knock(seat, number);
        } else if let Some((position, &slot)) =
            rule.kept.iter().enumerate().find(|(_, slot)| Some(**slot) == rule.progress)
        {
            self.drop_visits(seat, number);
            let next = Word::number(next as f64).unwrap_or(Word::ZERO);
            self.scene.frame_mut(seat)[position] = next;
            self.machine.set(slot, next);
            if joint == 0 {
                let end = self.start_step(seat, number);
                self.scene.set_end(seat, end);
            } else if self.open_conversation(rule) {
                self.begin_together(seat, number);
            } else {
                self.break_joint(joint);
            }
        }
        true
    }

    /// Starts the action of a rule that has none under way, and says whether that changed anything.
    pub(super) fn start_again(&mut self, seat: usize) -> bool {
        let Some(number) = self.scene.members[seat].running() else { return false };
        if self.scene.extras(seat).ties.joint != 0
            && let Some(changed) = self.carry_on_together(seat, number)
        {
            return changed;
        } else if self.scene.members[seat].end() != End::NONE {
            return false;
        }
        let rule = self.script.rule(number);
        self.recall(seat, number);
        if let Some(changed) = self.return_to_visit(seat, number) {
            return changed;
        }
        let action = self.step_of(rule);
        if let Action::Do(..) | Action::Achieve(_) = action {
            self.begin_pursuit(seat, number, action);
            return true;
        }
        let Some(call) = action.call() else { return false };
        if let Action::Visit(_, role) = *action
            && self.visit(seat, number).is_none()
            && !self.reserve_room(seat, number, call, role)
        {
            self.fail(seat, FailReason::Reported);
            return true;
        }
        self.pick_line_afresh(seat, rule);
        let end = self.start_step(seat, number);
        self.set_end(seat, end);
        true
    }

    /// A member's rule goes on with another end, which may be cause for a fresh look.
    pub(super) fn set_end(&mut self, seat: usize, end: End) {
        self.scene.set_end(seat, end);
        self.scene.rouse_member(seat);
        self.scene.touch(Reads::ACTIONS | Reads::DRAWS);
    }

    /// The rule's values are in the machine.
    pub(super) fn step_of<'r>(&self, rule: &'r Rule) -> &'r Action {
        action_at(rule, rule.progress.map(|slot| self.machine.get(slot)))
    }

    pub(super) fn steps_done(&self, rule: &Rule) -> usize {
        rule.progress.and_then(|slot| self.machine.get(slot).as_number()).unwrap_or(0.0) as u16
            as usize
    }

    /// If no line can be said now, or a save of version 1 lacks what the lines ask about, the old one stays.
    pub(super) fn pick_line_afresh(&mut self, seat: usize, rule: &Rule) {
        let Some(prompt) = &rule.prompt else { return };
        let is_whole = self.machine.values(self.script, prompt.args).all(|it| it != Word::NOTHING);
        let position = rule.kept.iter().position(|&slot| slot == prompt.into);
        let Some(position) = position.filter(|_| is_whole) else { return };
        let line = with_matcher!(self, |mut matcher| afresh(&mut matcher, |it| best_line(
            it,
            Match::default(),
            prompt
        )));
        if let Some(line) = line {
            self.machine.set(prompt.into, line);
            self.scene.frame_mut(seat)[position] = line;
            self.shared.heard.note(line, self.machine.get(ME), prompt.group, self.shared.now);
        }
        self.report_faults();
    }
}
