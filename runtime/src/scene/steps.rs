//! A rule that is more than one action: a sequence, a visit, or one that starts again after a pause.

use super::lines::line_afresh;
use super::play::{Play, with_matcher};
use crate::basics::clock;
use crate::basics::event::{FailReason, FinishReason};
use crate::basics::value::Word;
use crate::format::{Action, ME, Operand, Rule};
use crate::machine::view::action_at;
use crate::state::member::End;
use crate::state::reads::Reads;

impl<'a> Play<'a> {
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
            Action::Wait(None) | Action::None => End::NONE,
        }
    }

    /// The same for the first, as the rule fires.
    pub(super) fn start_first_step(&mut self, seat: usize, number: u16) -> End {
        let rule = self.script.rule(number);
        if let Some(slot) = rule.progress {
            self.machine.set(slot, Word::ZERO);
            // A later action must fail too if what it names is despawned meanwhile.
            for &slot in &rule.kept {
                self.note_argument(self.machine.get(slot));
            }
        }
        self.start_step(seat, number)
    }

    /// One action of a member's rule is over. Says whether the rule goes on.
    #[inline(never)]
    pub(super) fn go_on(&mut self, seat: usize, number: u16) -> bool {
        self.recall(seat, number);
        let (rule, member) = (self.script.rule(number), &self.scene.members[seat]);
        let (action, actor, ticket) = (self.step_of(rule), member.actor, member.end().ticket());
        let has_arrived = ticket.is_some() && matches!(action, Action::Visit(..));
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
            let end = self.start_step(seat, number);
            self.scene.set_end(seat, end);
        }
        true
    }

    /// Starts the action of a rule that has none under way, and says whether that changed anything.
    pub(super) fn start_again(&mut self, seat: usize) -> bool {
        let member = &self.scene.members[seat];
        let Some(number) = member.running().filter(|_| member.end() == End::NONE) else {
            return false;
        };
        let rule = self.script.rule(number);
        self.recall(seat, number);
        if let Some(changed) = self.return_to_visit(seat, number) {
            return changed;
        }
        let action = self.step_of(rule);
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
    pub(super) fn step_of(&self, rule: &'a Rule) -> &'a Action {
        action_at(rule, rule.progress.map(|slot| self.machine.get(slot)))
    }

    pub(super) fn steps_done(&self, rule: &Rule) -> usize {
        rule.progress.and_then(|slot| self.machine.get(slot).as_number()).unwrap_or(0.0) as u16
            as usize
    }

    /// If no line can be said now, or the rule has not kept what the lines ask about, the old one stays.
    fn pick_line_afresh(&mut self, seat: usize, rule: &Rule) {
        let Some(prompt) = &rule.prompt else { return };
        let is_kept = |operand| !matches!(operand, Operand::Slot(slot) if slot != ME && !rule.kept.contains(&slot));
        let mut args =
            self.script.terms[prompt.args.range()].iter().filter_map(|term| term.operand());
        let position = rule.kept.iter().position(|&slot| slot == prompt.into);
        let Some(position) = position.filter(|_| args.all(is_kept)) else { return };
        if let Some(line) = with_matcher!(self, |mut matcher| line_afresh(&mut matcher, prompt)) {
            self.machine.set(prompt.into, line);
            self.scene.frame_mut(seat)[position] = line;
            self.shared.heard.note(line, self.shared.now);
        }
        self.report_faults();
    }
}
