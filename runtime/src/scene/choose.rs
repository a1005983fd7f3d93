//! Finds the rule that an actor would fire.

use std::iter::Peekable;

use super::Play;
use crate::bytecode::{self, Address, Formula, Instruction, Rule, Scope, Term};
use crate::draw::WEIGHTS;
use crate::machine::{Machine, Reads, Scoring, Sieve};
use crate::space::Space;
use crate::value::Word;

/// The little of a rule that is needed to pass over it, which is what mostly happens.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    precondition: Option<Address>,
    /// A relation of the scene, and whether the precondition needs it to have some fact or none.
    needs: Option<(u8, bool)>,
    /// Whether it takes more than the precondition to choose it.
    is_special: bool,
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
        Self {
            precondition: rule.precondition,
            needs,
            is_special: rule.weight.is_some() || rule.score.is_some() || rule.prompt.is_some(),
        }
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
        // As long as there is nothing to merge, interrupt, pause, weigh or say, the first match wins.
        if member.running().is_none() && listed.of_any.is_empty() && scene.pauses.is_empty() {
            loop {
                let (&number, below) = listed.of_state.split_first()?;
                let gate = &script.gates[usize::from(number)];
                if !gate.is_shut(machine, &self.here.scene.facts) {
                    match gate.precondition {
                        _ if gate.is_special => break,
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
        let mut listed =
            listed.take_while(|&number| running.is_none_or(|running| number < running)).peekable();
        while let Some(number) = listed.next() {
            let rule = self.rule(number);
            if rule.weight.is_none() && !machine.weighted.is_empty() {
                break;
            }
            if rule.score.is_some() {
                let Some(best) = self.best_scored(machine, seat, number, &mut listed) else {
                    continue;
                };
                return self.matches(machine, seat, best).then_some(best);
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

    /// Takes a run of scored rules off the list, and gives the one with the highest score. A tie goes to the upper.
    /// None interrupts a rule of its own run, which has already won against it.
    pub(crate) fn best_scored(
        &mut self,
        machine: &mut Machine,
        seat: usize,
        first: u16,
        rest: &mut Peekable<impl Iterator<Item = u16>>,
    ) -> Option<u16> {
        let (rules, running) = (&self.script.rules, self.here.scene.members[seat].running());
        let others = std::iter::from_fn(|| {
            rest.next_if(|&number| rules[usize::from(number)].score.is_some())
        });
        let eligible = [first]
            .into_iter()
            .chain(others)
            .filter(|&number| running.is_none() || rules[usize::from(number)].interrupt);
        let scored =
            eligible.filter_map(|number| Some((number, self.best_score(machine, seat, number)?)));
        let (best, _) = scored.reduce(|best, other| if other.1 > best.1 { other } else { best })?;
        // The list of a busy actor ends just above its running rule.
        let is_rival = |running: u16| rules[usize::from(running)].score.is_some();
        (rest.peek().is_some() || !running.is_some_and(is_rival)).then_some(best)
    }

    /// Across all of a rule's matches.
    #[inline(never)]
    pub(crate) fn best_score(
        &mut self,
        machine: &mut Machine,
        seat: usize,
        number: u16,
    ) -> Option<f64> {
        #[cfg(feature = "explore")]
        let collecting = machine.guidance.collecting.take();
        machine.best_score = None;
        self.has_match(machine, seat, number, Scoring::Seeking);
        #[cfg(feature = "explore")]
        {
            machine.guidance.collecting = collecting;
        }
        machine.best_score
    }

    #[inline(always)]
    pub(crate) fn matches(&mut self, machine: &mut Machine, seat: usize, number: u16) -> bool {
        let scoring =
            match self.rule(number).score.is_some().then(|| self.best_score(machine, seat, number))
            {
                None => Scoring::Ignored,
                Some(Some(best)) => Scoring::AtLeast(best),
                Some(None) => return false,
            };
        self.has_match(machine, seat, number, scoring)
    }

    #[inline(always)]
    fn has_match(
        &mut self,
        machine: &mut Machine,
        seat: usize,
        number: u16,
        scoring: Scoring,
    ) -> bool {
        let (rule, scene) = (self.rule(number), &self.here.scene);
        let minds_pauses = !scene.pauses.is_empty();
        if minds_pauses
            && machine.must_wait_for(
                scene.pauses.until(scene.members[seat].actor, number, Word::NOTHING),
                self.now(),
            )
        {
            return false;
        }
        let is_sifted = (minds_pauses && rule.target.is_some())
            || rule.prompt.is_some()
            || rule.score.is_some();
        self.sifted(
            machine,
            rule,
            is_sifted.then_some(Sieve { rule: number, minds_pauses, minds_lines: true, scoring }),
        )
    }

    /// Whether the precondition has a match that passes the sieve.
    #[inline(always)]
    pub(crate) fn sifted(
        &mut self,
        machine: &mut Machine,
        rule: &Rule,
        sieve: Option<Sieve>,
    ) -> bool {
        machine.sieve = sieve;
        let matches = match rule.precondition {
            Some(precondition) => self.holds(machine, precondition),
            None => sieve.is_none() || self.holds(machine, self.script.accept),
        };
        machine.sieve = None;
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
