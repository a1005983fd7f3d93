//! What a scene holds for a member while its action runs.

use super::{Member, Scene};
use crate::bytecode::{Action, ME, Operand, Rule, Span};
use crate::clock::Time;
use crate::handle::Ticket;
use crate::limits;
use crate::program::Script;
use crate::value::Word;

/// A bit for each of a step's additions that a failure must take back.
pub(crate) type Claims = [u64; limits::LIST_ENTRIES / 64];

/// How many words a member needs while this rule's action runs.
pub(crate) fn frame_width(rule: &Rule) -> usize {
    match rule.action {
        Action::None => 0,
        Action::Wait(_) | Action::Play(_) => rule.kept.len() + claim_words(rule),
    }
}

/// A few claims fit in the member itself.
#[inline]
fn claim_words(rule: &Rule) -> usize {
    let additions = usize::from(rule.fire.additions.len);
    if additions <= u8::BITS as usize { 0 } else { additions.div_ceil(64) }
}

impl Scene {
    /// Makes a member busy with a rule, until a report on the ticket or else the end of its `.wait`.
    #[inline(always)]
    pub fn occupy(
        &mut self,
        script: &Script,
        seat: usize,
        number: u16,
        end: Result<Ticket, Time>,
        kept: impl Iterator<Item = Word>,
        claims: &Claims,
    ) {
        let (rule, first) = (&script.rules[usize::from(number)], seat * script.frame_width);
        for (at, value) in kept.enumerate() {
            self.frames[first + at] = value;
        }
        for (at, &bits) in claims.iter().enumerate().take(claim_words(rule)) {
            self.frames[first + rule.kept.len() + at] = Word(bits);
        }
        let member = &mut self.members[seat];
        member.mark = end.map_or_else(|until| until as u64 | Member::WAITS, Ticket::to_bits);
        (member.rule, member.claims) = (number, claims[0] as u8);
        self.checks |= member.wake_for(script.checks[usize::from(number)]);
    }

    /// It begins with the values that the member's rule keeps.
    #[inline]
    pub fn frame(&self, script: &Script, seat: usize) -> &[Word] {
        &self.frames[seat * script.frame_width..]
    }

    /// The values of some terms of the rule that a member is running, as they were when it fired.
    pub fn kept_values(
        &self,
        script: &Script,
        seat: usize,
        terms: Span,
    ) -> impl Iterator<Item = Word> {
        let terms = script.terms[terms.range()].iter();
        terms.map(move |term| {
            term.operand().map_or(Word::NOTHING, |operand| self.kept_value(script, seat, operand))
        })
    }

    pub fn kept_value(&self, script: &Script, seat: usize, operand: Operand) -> Word {
        let member = &self.members[seat];
        match operand {
            Operand::Slot(ME) => member.actor,
            Operand::Constant(index) => script.words[index as usize],
            Operand::Slot(slot) => {
                let position = member.running().and_then(|rule| {
                    script.rules[usize::from(rule)].kept.iter().position(|&kept| kept == slot)
                });
                position.map_or(Word::NOTHING, |position| self.frame(script, seat)[position])
            }
        }
    }

    pub fn claims(&self, script: &Script, seat: usize, rule: &Rule) -> Claims {
        let mut claims = Claims::default();
        claims[0] = self.members[seat].claims.into();
        let words = &self.frame(script, seat)[rule.kept.len()..][..claim_words(rule)];
        claims.iter_mut().zip(words).for_each(|(bits, word)| *bits = word.0);
        claims
    }

    pub(super) fn make_frames(&mut self, words: usize) {
        if self.frames.len() < words {
            let more = std::iter::repeat_n(
                Word::NOTHING,
                (words - self.frames.len()).max(self.frames.len() / 2),
            );
            self.frames = self.frames.iter().copied().chain(more).collect();
        }
    }
}
