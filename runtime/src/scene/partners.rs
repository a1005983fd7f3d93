//! Joint actions: several actors share one firing, and go through its steps together.
//!
//! Each partner runs the same rule as the actor who fired it, with a copy of its values but none of its
//! claims or guards. Only that lead moves the rule on. A partner who drops out only marks the lead, which
//! fails when the scene next settles, so no stack is changed while it is being gone through.

use smallvec::SmallVec;

use super::company::partners_of;
use super::play::Play;
use super::stack::Ending;
use crate::basics::event::{CancelReason, FailReason, FinishReason};
use crate::basics::few::Few;
use crate::basics::value::Word;
use crate::format::Action;
use crate::state::checks::Checks;
use crate::state::member::{Activity, Claims, End, Share, Ties};

impl Play<'_> {
    /// The rule has just fired, and its values are in the machine.
    #[inline(never)]
    pub(super) fn take_others(&mut self, seat: usize, number: u16) {
        let rule = self.script.rule(number);
        if rule.is_joint() {
            // Every firing counts a step, so no two that are under way have the same number.
            self.scene.extras_mut(seat).ties.joint = self.scene.steps_taken as u32 | 1 << 31;
            for (position, partner) in
                (1..=u8::MAX).zip(partners_of(self.view(), self.machine, rule, 0))
            {
                self.recruit(seat, partner, position);
            }
            self.recall(seat, number);
            self.begin_together(seat, number);
        }
        if rule.changes_roles() {
            self.recount_roles();
        }
    }

    /// Makes an actor a partner in what another is doing, with nothing to do yet.
    pub(super) fn recruit(&mut self, lead: usize, actor: Word, partner: u8) {
        let Some((seat, number)) =
            self.scene.seat_of(actor).zip(self.scene.members[lead].running())
        else {
            return;
        };
        let rule = self.script.rule(number);
        if rule.pauses {
            self.set_aside(seat);
        } else {
            self.cancel_all(seat, CancelReason::Interrupted);
        }
        let kept = SmallVec::<[Word; 16]>::from_slice(&self.scene.kept(lead)[..rule.kept.len()]);
        let ties = Ties {
            caller: 0,
            joint: self.scene.extras(lead).ties.joint,
            partner,
            share: Share::Done,
        };
        self.scene.take_up(
            seat,
            Activity { rule: number, end: End::NONE, kept: &kept, claims: Claims::default(), ties },
        );
    }

    /// Begins the step that the lead has got to, for all who have a share in it. Its values are in the machine.
    pub(super) fn begin_together(&mut self, lead: usize, number: u16) {
        let (rule, joint) = (self.script.rule(number), self.scene.extras(lead).ties.joint);
        let (step, mut speakers) = (self.steps_done(rule), Few::new());
        if rule.converses() {
            let Some(taking_part) = self.gather_for_line(lead, number) else {
                return self.break_joint(joint);
            };
            speakers = taking_part;
        }
        self.keep_values(lead, number);
        for (seat, depth, ties) in self.partakers(joint) {
            let has_share = match usize::from(ties.partner).checked_sub(1) {
                Some(partner) => {
                    rule.partners.get(partner).is_some_and(|it| step < it.actions.len())
                        || speakers.contains(&self.scene.members[seat].actor)
                }
                None => true,
            };
            self.scene.extras_mut(seat).ties_mut(depth).share =
                if has_share { Share::Open } else { Share::Done };
        }
        self.start_together(lead, number, false);
    }

    /// Starts what is left of the present step, unless one who has a share in it is paused. Says whether it did.
    /// The lead's values are in the machine.
    pub(super) fn start_together(&mut self, lead: usize, number: u16, is_resumed: bool) -> bool {
        let (rule, joint) = (self.script.rule(number), self.scene.extras(lead).ties.joint);
        let mut open = self.partakers(joint);
        open.retain(|(_, _, ties)| ties.share == Share::Open);
        if open.iter().any(|&(seat, depth, _)| depth < self.scene.extras(seat).stack.len()) {
            return false;
        }
        open.retain(|&mut (seat, ..)| self.scene.members[seat].end() == End::NONE);
        if *self.step_of(rule) == Action::Wait(None) {
            open.retain(|&mut (seat, ..)| seat != lead);
        }
        if open.is_empty() {
            return false;
        }
        let talks = matches!(self.step_of(rule), Action::Converse(..));
        if talks {
            open = self.prepare_line(lead, number, is_resumed, open);
        }
        // The speaker comes first, or else the lead.
        open.sort_by_key(|&(_, _, ties)| ties.partner);
        let speaker = self.speaker(rule).and_then(|speaker| self.scene.seat_of(speaker));
        open.sort_by_key(|&(seat, ..)| Some(seat) != speaker);
        for (seat, ..) in open {
            if seat == lead && !talks {
                if is_resumed {
                    self.pick_line_afresh(lead, rule);
                }
                let end = self.start_step(lead, number);
                self.set_end(lead, end);
            } else {
                self.start_share(seat);
            }
        }
        true
    }

    /// One actor's action is over. Says whether the rule must wait, and not go on to its next step.
    /// The actor's values are in the machine.
    pub(super) fn finish_share(&mut self, seat: usize, number: u16) -> bool {
        let (rule, ties) = (self.script.rule(number), self.scene.extras(seat).ties);
        if self.scene.members[seat].end().ticket().is_some() {
            self.scene.steps_taken += 1;
        }
        self.close_share(seat, FinishReason::Reported);
        if self.speaker(rule) == Some(self.scene.members[seat].actor) {
            self.close_shares(ties.joint, FinishReason::LineOver);
        }
        let all = self.partakers(ties.joint);
        if all.iter().any(|it| it.2.share != Share::Done) {
            return true;
        } else if ties.partner == 0 {
            return self.say_next_line(seat, number);
        }
        // A lead that is paused finds out when it goes on.
        if let Some(&(lead, ..)) =
            all.iter().find(|it| it.2.partner == 0 && it.1 == self.scene.extras(it.0).stack.len())
        {
            self.set_end(lead, End::DUE);
        }
        true
    }

    /// The turn of one who takes part, with no rule to cut in. `None` if it is to start its step as if it were alone.
    pub(super) fn carry_on_together(&mut self, seat: usize, number: u16) -> Option<bool> {
        let (ties, rule) = (self.scene.extras(seat).ties, self.script.rule(number));
        if ties.partner > 0 || ties.share == Share::Broken {
            return Some(false);
        } else if self.partakers(ties.joint).iter().all(|it| it.2.share == Share::Done) {
            self.set_end(seat, End::DUE);
            return Some(true);
        }
        self.recall(seat, number);
        let is_shared =
            matches!(self.step_of(rule), Action::Play(_) | Action::Wait(_) | Action::Converse(..));
        is_shared.then(|| self.start_together(seat, number, true))
    }

    /// Finishes the actions that are still being played, as the lead's `UNTIL` does.
    pub(super) fn close_shares(&mut self, joint: u32, reason: FinishReason) {
        for (seat, depth, _) in self.partakers(joint) {
            if depth == self.scene.extras(seat).stack.len() {
                self.close_share(seat, reason);
            }
        }
    }

    /// One who had a share in the step has been paused, so the others stop too.
    pub(super) fn pause_together(&mut self, joint: u32) {
        for (seat, depth, _) in self.partakers(joint) {
            if depth == self.scene.extras(seat).stack.len()
                && let Some(played) =
                    self.scene.members[seat].running().and_then(|it| self.played(seat, it))
            {
                self.announce_cancel(played, CancelReason::Paused);
                self.set_end(seat, End::NONE);
            }
        }
    }

    /// A partner is back, so the lead may be able to go on.
    pub(super) fn remind_lead(&mut self, joint: u32) {
        for (seat, ..) in self.partakers(joint).into_iter().filter(|it| it.2.partner == 0) {
            self.scene.rouse_member(seat);
        }
    }

    /// What follows for the others when one actor's part is over. It leaves the machine alone.
    #[inline(never)]
    pub(super) fn part_company(&mut self, ties: Ties, reason: CancelReason) {
        if ties.partner > 0 {
            return self.break_joint(ties.joint);
        }
        for (seat, depth, _) in self.partakers(ties.joint) {
            self.dismiss_partner(seat, depth, reason);
        }
    }

    pub(super) fn dismiss_partner(&mut self, seat: usize, depth: usize, reason: CancelReason) {
        if depth < self.scene.extras(seat).stack.len() {
            self.scene.extras_mut(seat).unstack(depth);
        } else if let Some(number) = self.scene.members[seat].running() {
            if let Some(played) = self.played(seat, number) {
                self.announce_cancel(played, reason);
            }
            self.release_plainly(seat, number);
            self.scene.replace_ties(seat, Ties::NONE);
        }
    }

    pub fn break_joint(&mut self, joint: u32) {
        let all = self.partakers(joint);
        match all.iter().find(|it| it.2.partner == 0) {
            Some(&(seat, depth, _)) => {
                self.scene.extras_mut(seat).ties_mut(depth).share = Share::Broken
            }
            None => self.part_company(Ties { joint, ..Ties::NONE }, CancelReason::Reloaded),
        }
        self.scene.checks |= Checks::PARTNERS;
    }

    /// Fails each rule that has lost a partner, and says whether there was any.
    #[inline(never)]
    pub(super) fn fail_broken_joints(&mut self) -> bool {
        let mut any = false;
        for seat in 0..self.scene.members.len() {
            while let extras = self.scene.extras(seat)
                && let Some(depth) =
                    (0..=extras.stack.len()).rfind(|&it| extras.ties_at(it).share == Share::Broken)
            {
                let running =
                    self.scene.members[seat].running().filter(|_| depth == extras.stack.len());
                if let Some(played) = running.and_then(|number| self.played(seat, number)) {
                    self.announce_cancel(played, CancelReason::Partner);
                    self.scene.set_end(seat, End::NONE);
                }
                self.end_at(seat, depth, Ending::Fail(FailReason::Reported));
                any = true;
            }
        }
        any
    }

    /// Copies what a rule keeps from the machine to all who take part in it.
    pub(super) fn keep_values(&mut self, lead: usize, number: u16) {
        let slots = &self.script.rule(number).kept;
        for (seat, depth, _) in self.partakers(self.scene.extras(lead).ties.joint) {
            let kept = match self.scene.extras_mut(seat).stack.get_mut(depth) {
                Some(stacked) => &mut stacked.activity.kept[..],
                None => self.scene.frame_mut(seat),
            };
            kept.iter_mut().zip(slots).for_each(|(word, &slot)| *word = self.machine.get(slot));
        }
    }

    pub(super) fn partakers(&self, joint: u32) -> Few<(usize, usize, Ties)> {
        self.view().partakers(joint).collect()
    }

    fn start_share(&mut self, seat: usize) {
        let args: Few<Word> = self
            .view()
            .running(seat)
            .and_then(|it| it.deed())
            .into_iter()
            .flat_map(|it| it.1)
            .collect();
        args.into_iter().for_each(|arg| self.note_argument(arg));
        self.scene.last_ticket = self.scene.last_ticket.next();
        self.set_end(seat, End::of_ticket(self.scene.last_ticket).unwrap_or(End::NONE));
        let mut events = std::mem::take(&mut self.shared.events);
        self.view().list_running_action(seat, &mut events);
        self.shared.events = events;
    }

    fn close_share(&mut self, seat: usize, reason: FinishReason) {
        if let Some(played) =
            self.scene.members[seat].running().and_then(|it| self.played(seat, it))
        {
            self.shared.events.push_finish(played.ticket, played.actor, played.action, reason);
        }
        let share = &mut self.scene.extras_mut(seat).ties.share;
        if *share == Share::Open {
            *share = Share::Done;
        }
        self.set_end(seat, End::NONE);
    }
}
