//! `.converse`: a joint action whose one step is a chain of lines.

use super::company::{add_listeners, can_join, partners_of};
use super::lines::{afresh, pick_spoken_line};
use super::play::{Play, with_matcher};
use crate::basics::event::CancelReason;
use crate::basics::few::Few;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Action, Conversation, ME, Rule};
use crate::machine::matcher::Match;
use crate::state::facts::Row;
use crate::state::member::{Share, Ties};

/// In all of these, the values of the lead's rule are in the machine.
impl Play<'_> {
    /// `None` unless the rule has got to a conversation.
    pub(super) fn speaker(&self, rule: &Rule) -> Option<Word> {
        self.conversation(rule).map(|slots| self.machine.get(slots.speaker()))
    }

    /// Picks the first line, if the rule has just come to a conversation. Says whether it can go on.
    pub(super) fn open_conversation(&mut self, rule: &Rule) -> bool {
        let Action::Converse(call, slots) = *self.step_of(rule) else { return true };
        let mut args = [Word::NOTHING; _];
        self.machine.row(self.script, call.args, &mut args);
        self.pick_line(slots, call.name, &args)
    }

    /// A line is over. Says whether another follows.
    pub(super) fn say_next_line(&mut self, lead: usize, number: u16) -> bool {
        let Some(slots) = self.conversation(self.script.rule(number)) else { return false };
        let (group, args) = (self.machine.get(slots.next_group()), self.row_of(slots.next_args()));
        let goes_on = group.as_symbol().is_some_and(|group| self.pick_line(slots, group, &args));
        if goes_on {
            self.begin_together(lead, number);
        }
        goes_on
    }

    /// Lets go of those whom neither this line nor a later conversation names, and takes those who are new.
    /// Gives all who take part in the line but the lead, or `None` if one of them is busy.
    pub(super) fn gather_for_line(&mut self, lead: usize, number: u16) -> Option<Few<Word>> {
        let (rule, me, mut present) = (self.script.rule(number), self.machine.get(ME), Few::new());
        if let Some(slots) = self.conversation(rule) {
            let args = self.row_of(slots.args());
            args.iter()
                .chain(&self.row_of(slots.next_args()))
                .for_each(|&arg| self.note_argument(arg));
            add_listeners(self.view(), me, args.into_iter(), &mut present);
        }
        let later = partners_of(self.view(), self.machine, rule, self.steps_done(rule) + 1);
        let mut new = present.clone();
        for (seat, depth, ties) in self.partakers(self.scene.extras(lead).ties.joint) {
            let actor = self.scene.members[seat].actor;
            new.retain(|&mut other| other != actor);
            if ties.partner > 0 && !present.contains(&actor) && !later.contains(&actor) {
                self.dismiss_partner(seat, depth, CancelReason::Partner);
            }
        }
        new.iter().all(|&actor| can_join(self.view(), me, actor, number)).then_some(())?;
        if !new.is_empty() {
            self.keep_values(lead, number);
            new.into_iter().for_each(|actor| self.recruit(lead, actor, 1));
            self.recall(lead, number);
        }
        Some(present)
    }

    /// The line is about to start for those who are `open`. After a pause it is picked afresh, and may then
    /// go to a listener who had finished. Gives all for whom it starts.
    pub(super) fn prepare_line(
        &mut self,
        lead: usize,
        number: u16,
        is_resumed: bool,
        mut open: Few<(usize, usize, Ties)>,
    ) -> Few<(usize, usize, Ties)> {
        let Some(slots) = self.conversation(self.script.rule(number)) else { return open };
        let Some(group) = self.machine.get(slots.group()).as_symbol() else { return open };
        if is_resumed {
            let args = self.row_of(slots.args());
            with_matcher!(self, |mut matcher| afresh(&mut matcher, |matcher| {
                pick_spoken_line(matcher, Match::default(), slots, (group, &args))
            }));
            self.report_faults();
            let all = self.partakers(self.scene.extras(lead).ties.joint);
            let speaker = all
                .into_iter()
                .find(|it| self.scene.members[it.0].actor == self.machine.get(slots.speaker()));
            match speaker.filter(|&(seat, depth, _)| depth == self.scene.extras(seat).stack.len()) {
                Some(speaker @ (seat, _, ties)) => {
                    self.scene.extras_mut(seat).ties.share = Share::Open;
                    open.extend((ties.share == Share::Done).then_some(speaker));
                    self.keep_values(lead, number);
                }
                // The line that was cut short is said again instead.
                None => self.recall(lead, number),
            }
        }
        let [line, speaker] = [slots.line(), slots.speaker()].map(|slot| self.machine.get(slot));
        self.shared.heard.note(line, speaker, group, self.shared.now);
        open
    }

    fn conversation(&self, rule: &Rule) -> Option<Conversation> {
        if let Action::Converse(_, slots) = *self.step_of(rule) { Some(slots) } else { None }
    }

    fn pick_line(&mut self, slots: Conversation, group: Name, args: &Row) -> bool {
        let has_line = with_matcher!(self, |mut matcher| {
            matcher.begin_condition();
            pick_spoken_line(&mut matcher, Match::default(), slots, (group, args))
        });
        self.report_faults();
        has_line
    }

    fn row_of(&self, slots: std::ops::Range<usize>) -> Row {
        let mut row = [Word::NOTHING; _];
        row[..slots.len()].copy_from_slice(&self.machine.slots[slots]);
        row
    }
}
