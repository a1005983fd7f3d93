//! A rule that is under way: what it asks of the game, and what it holds.

use crate::basics::event::LINE;
use crate::basics::event_buffer::Events;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Action, Call, Conversation, Edit, LISTEN, ME, Operand, Rule, SAY, Slot, Span};
use crate::program::script::Script;
use crate::state::facts::claim::Claim;
use crate::state::member::{Activity, Claims};

/// A rule under way, with the means to read its values.
#[derive(Clone, Copy)]
pub(crate) struct ActivityView<'a> {
    pub script: &'a Script,
    pub actor: Word,
    pub activity: Activity<&'a [Word]>,
}

impl<'a> ActivityView<'a> {
    pub fn rule(self) -> &'a Rule {
        self.script.rule(self.activity.rule)
    }

    /// How many of the actions of its sequence are done.
    pub fn steps_done(self) -> usize {
        self.rule().progress.and_then(|slot| self.slot(slot).as_number()).unwrap_or(0.0) as u16
            as usize
    }

    /// The one that its rule has got to.
    pub fn action(self) -> &'a Action {
        action_at(self.rule(), self.rule().progress.map(|slot| self.slot(slot)))
    }

    /// What the game is to play for this actor at the present step, if anything, with the arguments.
    pub fn deed(self) -> Option<(Name, impl Iterator<Item = Word>)> {
        let (name, args, only) = match *self.action() {
            Action::Converse(_, slots) => match self.slot(slots.speaker()) {
                speaker if speaker == self.actor => {
                    (SAY, Span::default(), Some(self.slot(slots.line())))
                }
                speaker => (LISTEN, Span::default(), Some(speaker)),
            },
            _ => self.own_call(self.steps_done()).map(|call| (call.name, call.args, None))?,
        };
        Some((name, self.values(args).chain(only)))
    }

    /// The same, if the game is playing it.
    pub fn game_action(self) -> Option<(Name, impl Iterator<Item = Word>)> {
        self.activity.end.ticket().and_then(|_| self.deed())
    }

    /// Whether its action, or one that is yet to come in its sequence, has this argument.
    pub fn names(self, entity: Word) -> bool {
        let (now, has_it) = (self.steps_done(), |args| self.values(args).any(|arg| arg == entity));
        let mut later = self.rule().actions().enumerate().skip(now);
        match self.activity.ties.partner {
            0 => later.any(|(step, action)| match action {
                Action::Converse(_, slots) if step == now => slots
                    .args()
                    .chain(slots.next_args())
                    .any(|slot| self.slot(slot as Slot) == entity),
                _ => has_it(action.args()),
            }),
            _ => later.filter_map(|(step, _)| self.own_call(step)).any(|call| has_it(call.args)),
        }
    }

    /// Adds the modifiers of what the game is to play, and then its line. Says how many that was.
    pub fn list_modifiers(self, events: &mut Events) -> usize {
        let (script, rule) = (self.script, self.rule());
        let conversation =
            if let Action::Converse(_, slots) = *self.action() { Some(slots) } else { None };
        if conversation.is_none() && self.activity.ties.partner > 0 {
            return 0;
        }
        for modifier in &rule.modifiers {
            events.push_modifier(modifier.name, self.values(modifier.args));
        }
        let of_line = match conversation {
            Some(slots) => self.list_spoken_line(slots, events),
            None => self.action().call().map_or(0, |call| {
                list_line(script, rule, call, |operand| self.value(operand), events)
            }),
        };
        rule.modifiers.len() + of_line
    }

    pub fn slot(self, slot: Slot) -> Word {
        self.value(Operand::Slot(slot))
    }

    /// Only the speaker's action has the line.
    fn list_spoken_line(self, slots: Conversation, events: &mut Events) -> usize {
        let group = self
            .slot(slots.group())
            .as_symbol()
            .filter(|_| self.slot(slots.speaker()) == self.actor);
        group.map_or(0, |group| {
            let (line, args) = (
                [self.slot(slots.line()), self.actor],
                slots.args().map(|it| self.slot(it as Slot)),
            );
            list_values(self.script, self.script.lines_of(group), line, args, events)
        })
    }

    /// The game's action that this actor has at a step.
    fn own_call(self, step: usize) -> Option<&'a Call> {
        match usize::from(self.activity.ties.partner).checked_sub(1) {
            None => self.rule().actions().nth(step)?.call(),
            Some(partner) => self.rule().partners.get(partner)?.actions.get(step),
        }
    }

    pub fn claims(self) -> impl Iterator<Item = Claim> {
        let Activity { rule, claims, .. } = self.activity;
        claims_of(self.script, rule, claims, move |operand| self.value(operand))
    }

    /// The values of some of its rule's terms, as they were when it fired.
    pub fn values(self, terms: Span) -> impl ExactSizeIterator<Item = Word> {
        let terms = self.script.terms[terms.range()].iter();
        terms.map(move |term| term.operand().map_or(Word::NOTHING, |operand| self.value(operand)))
    }

    fn value(self, operand: Operand) -> Word {
        match operand {
            Operand::Slot(ME) => self.actor,
            Operand::Constant(index) => self.script.words[index as usize],
            Operand::Slot(slot) => {
                let mut kept =
                    self.script.rule(self.activity.rule).kept.iter().zip(self.activity.kept);
                kept.find(|kept| *kept.0 == slot).map_or(Word::NOTHING, |kept| *kept.1)
            }
        }
    }
}

/// A rule's action, given the value of its `progress`.
pub(crate) fn action_at(rule: &Rule, progress: Option<Word>) -> &Action {
    let done = progress.and_then(Word::as_number).unwrap_or(0.0) as usize;
    done.checked_sub(1).and_then(|at| rule.sequel.get(at)).unwrap_or(&rule.action)
}

/// Spells out the claims of a firing, given the values that it had.
pub(crate) fn claims_of(
    script: &Script,
    rule: u16,
    claims: Claims,
    value: impl Fn(Operand) -> Word + Copy,
) -> impl Iterator<Item = Claim> {
    let additions = script.changes[script.rule(rule).fire.additions.range()].iter().enumerate();
    additions.filter(move |(position, _)| claims.has(*position)).filter_map(move |(_, change)| {
        let amount = match change.edit {
            Edit::Add => 0.0,
            Edit::Increase(amount) => -value(amount).as_number()?,
            Edit::Decrease(amount) => value(amount).as_number()?,
            _ => return None,
        };
        let args = script.terms[change.args.range()].iter().filter_map(|term| term.operand());
        Some(Claim::new(*script.relation(change.relation), args.map(value), amount))
    })
}

/// The slot of each actor whom a rule gives another role, with that role.
pub(crate) fn role_changes(rule: &Rule) -> impl Iterator<Item = (Slot, u8)> + Clone {
    let of_partners = rule.partners.iter().filter_map(|it| Some((it.who, it.next_role?)));
    rule.next_role.map(|role| (ME, role)).into_iter().chain(of_partners)
}

/// Adds the line of a rule to the action that is pushed next, if that or a modifier has it. Says how many
/// modifiers that took.
#[inline(never)]
pub(crate) fn list_line(
    script: &Script,
    rule: &Rule,
    call: &Call,
    value: impl Fn(Operand) -> Word,
    events: &mut Events,
) -> usize {
    let operands = |args: Span| script.terms[args.range()].iter().filter_map(|term| term.operand());
    let mut all = rule.modifiers.iter().chain([call]).flat_map(|call| operands(call.args));
    match rule.prompt {
        Some(prompt) if all.any(|operand| operand == Operand::Slot(prompt.into)) => {
            let line = [prompt.into, ME].map(|slot| value(Operand::Slot(slot)));
            list_values(script, prompt.lines, line, operands(prompt.args).map(&value), events)
        }
        _ => 0,
    }
}

/// `line` is the text and its speaker. A save of version 1 may lack the value of an argument.
fn list_values(
    script: &Script,
    group: Span,
    line: [Word; 2],
    args: impl Iterator<Item = Word>,
    events: &mut Events,
) -> usize {
    events.push_modifier(LINE, line.into_iter());
    let said =
        script.lines[group.range()].iter().find(|it| script.words[it.text as usize] == line[0]);
    let named = said.into_iter().flat_map(|line| &line.variables).zip(args);
    let known = named.filter(|(_, arg)| *arg != Word::NOTHING);
    known.fold(1, |count, (&name, arg)| {
        events.push_modifier(name, [arg].into_iter());
        count + 1
    })
}
