//! Finds the rule that an actor would fire.

use super::Play;
use crate::bytecode::{self, Address, Formula, Instruction, Rule, Scope, Term};
use crate::draw::WEIGHTS;
use crate::machine::{Machine, Reads};
use crate::space::Space;
use crate::value::Word;

/// The little of a rule that is needed to pass over it, which is what mostly happens.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    precondition: Option<Address>,
    /// A relation of the scene, and whether the precondition needs it to have some fact or none.
    needs: Option<(u8, bool)>,
    is_weighted: bool,
}

impl Gate {
    pub fn of(script: &bytecode::Script, rule: &Rule) -> Self {
        let code = rule.precondition.map_or(&[][..], |entry| &script.code[entry as usize..]);
        // Whatever comes before the first of these is on every way to a match.
        let branches = |instruction: &&Instruction| {
            use Instruction::{Accept, Count, Either, Jump, Not, Tally};
            matches!(
                instruction,
                Accept | Count { .. } | Either { .. } | Jump { .. } | Not { .. } | Tally { .. }
            )
        };
        let needs =
            code.iter().take(8).take_while(|next| !branches(next)).filter_map(|instruction| {
                match *instruction {
                    Instruction::Has { relation, args, expected: false } => script.terms
                        [args.range()]
                    .iter()
                    .all(|term| *term == Term::Any)
                    .then_some((relation, false)),
                    Instruction::Has { relation, .. }
                    | Instruction::Each { relation, .. }
                    | Instruction::Oldest { relation, .. }
                    | Instruction::AnyOf { relation, .. }
                    | Instruction::ClosestOf { relation, .. } => Some((relation, true)),
                    _ => None,
                }
            });
        let is_at_hand = |&(relation, _): &(u16, bool)| {
            relation < Reads::RELATION_BITS
                && script.relations[usize::from(relation)].scope == Scope::Scene
        };
        let needs = needs.filter(is_at_hand).map(|(relation, any)| (relation as u8, any)).next();
        Self { precondition: rule.precondition, needs, is_weighted: rule.weight.is_some() }
    }

    #[inline(always)]
    fn is_shut(&self, machine: &mut Machine, facts: &Space) -> bool {
        let Some((relation, any)) = self.needs else { return false };
        let is_shut = facts.view().has_any(relation) != any;
        if is_shut {
            machine.reads |= Reads::bit(relation);
        }
        is_shut
    }
}

impl Play<'_> {
    /// The rule to fire, with its match left in the machine.
    #[inline(always)]
    pub(super) fn choose(&mut self, machine: &mut Machine, seat: usize) -> Option<u16> {
        let (script, scene) = (self.script, &self.here.scene);
        let member = &scene.members[seat];
        let (of_state, of_any) = script.rules_in(member.role, member.state);
        let mut listed = Merged { of_state, of_any: if scene.is_closing() { &[] } else { of_any } };
        machine.spend(of_state.len() + of_any.len());
        #[cfg(feature = "explore")]
        if machine.is_guided() {
            return self.choose_guided(machine, seat, listed);
        }
        // As long as there is nothing to merge, interrupt, pause or weigh, the first match wins.
        if member.running().is_none() && listed.of_any.is_empty() && scene.pauses.is_empty() {
            loop {
                let (&number, below) = listed.of_state.split_first()?;
                let gate = &script.gates[usize::from(number)];
                if !gate.is_shut(machine, &self.here.scene.facts) {
                    match gate.precondition {
                        _ if gate.is_weighted => break,
                        Some(entry) if !self.evaluate(machine, entry, true) => {}
                        _ => return Some(number),
                    }
                }
                listed.of_state = below;
            }
        }
        self.choose_among(machine, seat, listed)
    }

    /// A busy actor looks only at the `INTERRUPT` rules above its running rule.
    #[inline(never)]
    fn choose_among(&mut self, machine: &mut Machine, seat: usize, listed: Merged) -> Option<u16> {
        let running = self.here.scene.members[seat].running();
        machine.weighted.clear();
        for number in listed.take_while(|&number| running.is_none_or(|running| number < running)) {
            let rule = self.rule(number);
            if rule.weight.is_none() && !machine.weighted.is_empty() {
                break;
            }
            if (running.is_none() || rule.interrupt)
                && !self.script.gates[usize::from(number)].is_shut(machine, &self.here.scene.facts)
                && self.matches(machine, seat, number)
            {
                let Some(weight) = &rule.weight else { return Some(number) };
                self.weigh(machine, number, weight);
            }
        }
        let drawn = self.draw_weighted(&machine.weighted)?;
        self.matches(machine, seat, drawn).then_some(drawn)
    }

    #[inline(always)]
    pub(crate) fn matches(&mut self, machine: &mut Machine, seat: usize, number: u16) -> bool {
        let (rule, scene) = (&self.script.rules[usize::from(number)], &self.here.scene);
        if !scene.pauses.is_empty() {
            let (me, now) = (scene.members[seat].actor, self.now());
            if machine.must_wait_for(scene.pauses.until(me, number, Word::NOTHING), now) {
                return false;
            }
            machine.avoid = rule.target.map(|slot| (number, slot));
        }
        let matches = match rule.precondition {
            Some(precondition) => self.holds(machine, precondition),
            None => machine.avoid.is_none() || machine.target_is_free(self),
        };
        machine.avoid = None;
        matches
    }

    /// Whether a rule still matches, now that the action that it interrupts is cancelled.
    #[inline(never)]
    pub(super) fn still_matches(
        &mut self,
        machine: &mut Machine,
        seat: usize,
        number: u16,
    ) -> bool {
        #[cfg(feature = "explore")]
        if machine.is_guided() {
            return self.choose_guided(machine, seat, [number].into_iter()).is_some();
        }
        self.matches(machine, seat, number)
    }

    fn weigh(&mut self, machine: &mut Machine, number: u16, weight: &Formula) {
        match self.work_out(machine, weight) {
            Some(weight) if weight > 0.0 => machine.weighted.push((number, weight)),
            // Another first match could weigh more.
            _ => machine.reads |= machine.order_reads,
        }
    }

    fn draw_weighted(&self, weighted: &[(u16, f64)]) -> Option<u16> {
        let (&(last, _), others) = weighted.split_last()?;
        // As shares of the largest, their sum is finite.
        let largest = weighted.iter().fold(0.0, |largest, rule| rule.1.max(largest));
        let total: f64 = weighted.iter().map(|rule| rule.1 / largest).sum();
        let mut left = self.draws().fraction(WEIGHTS) * total;
        let drawn = others.iter().find(|rule| {
            left -= rule.1 / largest;
            left < 0.0
        });
        Some(drawn.map_or(last, |rule| rule.0))
    }
}

/// Two ascending lists of rules as one. A rule that is in both comes once.
struct Merged<'a> {
    of_state: &'a [u16],
    of_any: &'a [u16],
}

impl Iterator for Merged<'_> {
    type Item = u16;

    #[inline]
    fn next(&mut self) -> Option<u16> {
        if self.of_any.is_empty() {
            return self.of_state.split_off_first().copied();
        }
        let next = *self.of_state.first().into_iter().chain(self.of_any.first()).min()?;
        for list in [&mut self.of_state, &mut self.of_any] {
            *list = list.strip_prefix(&[next]).unwrap_or(list);
        }
        Some(next)
    }
}
