//! The inner loop: runs forward until an instruction fails, then goes back to the latest choice.

use super::lookups::find_key;
use super::matcher::{Match, Matcher};
use super::memory::Choice;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::event::FaultKind;
use crate::basics::value::Word;
use crate::format::{Address, Formula, Instruction, Scope, Term};
use crate::program::ops::{Op, Rest};
use crate::state::facts::{Block, fingerprint};

/// Where a search goes after an instruction that is not in the inner loop.
enum Next {
    Back,
    At(usize),
    /// On to the next instruction, leaving a choice to come back to.
    Choosing(Choice),
}

impl<S: FactSource, W: Watcher + ?Sized> Matcher<'_, S, W> {
    /// Runs a condition, or the code for some values, to its first match, which it leaves in the slots.
    #[inline(never)]
    pub fn holds(&mut self, entry: Address) -> bool {
        self.holds_inline(entry)
    }

    /// The same, for the one place where saving a call is worth a copy of the inner loop.
    #[inline(always)]
    pub fn holds_inline(&mut self, entry: Address) -> bool {
        self.begin_condition();
        let holds = self.search(entry as usize, 0, 0).is_some();
        self.end_condition(entry, holds)
    }

    /// `None` after a fault.
    pub fn work_out(&mut self, formula: &Formula) -> Option<f64> {
        formula.code.is_none_or(|code| self.holds(code)).then_some(())?;
        self.number(self.machine.read(self.view.script, formula.result), formula.cell)
    }

    /// Call [`Matcher::begin_condition`] first.
    pub fn first_match(&mut self, entry: Address) -> Option<Match> {
        self.run(entry as usize, 0, 0)
    }

    /// The slots must be as that match left them.
    pub fn match_after(&mut self, found: Match) -> Option<Match> {
        self.run(self.view.script.next_match() as usize, 0, found.choices)
    }

    /// The next match that would be the first under some other shuffle.
    pub fn match_in_another_order(&mut self, found: Match) -> Option<Match> {
        let (code, mut choices) = (&self.view.script.code, 0);
        for index in 0..found.choices {
            let choice = self.machine.choices[index];
            // A `Unify` has no alternative, but must still be undone.
            if let Instruction::AnyOf { item: Term::Bind(_), .. }
            | Instruction::AnyActor { actor: Term::Bind(_), .. }
            | Instruction::Unify { .. } = code[choice.at as usize]
            {
                self.machine.choices[choices] = choice;
                choices += 1;
            }
        }
        self.match_after(Match { choices })
    }

    /// Runs other code, and leaves the choices of a match as they are.
    pub fn holds_beside(&mut self, found: Match, entry: Address) -> bool {
        let candidates = self.machine.candidates.len();
        let holds = self.run(entry as usize, found.choices, found.choices).is_some();
        self.machine.candidates.truncate(candidates);
        holds
    }

    #[inline(never)]
    fn run(&mut self, at: usize, base: usize, top: usize) -> Option<Match> {
        self.search(at, base, top)
    }

    /// The machine's choices from `base` up to `top` are this search's own.
    #[inline(always)]
    fn search(&mut self, mut at: usize, base: usize, mut top: usize) -> Option<Match> {
        let (ops, stop) = (&self.view.script.ops[..], self.watcher.stop());
        let facts = self.source.facts(self.view, Scope::Scene, Word::NOTHING);
        let block = facts.map_or(Block::NONE, |facts| facts.block());
        // How far an instruction had got, while it is being come back to.
        let mut cursor = 0;
        // Instructions that search nothing are paid for by the stretch.
        let mut paid_to = at;
        loop {
            let op = if stop == Some(at as Address) { &Op::Accept } else { &ops[at] };
            let slots = &self.machine.slots;
            let passed = match *op {
                Op::Accept => {
                    self.machine.spend((at - paid_to) / 16);
                    return Some(Match { choices: top });
                }
                Op::Fail => false,
                Op::Has { expected, ref probe } => {
                    let has = match block.words(probe.quick_table.into()) {
                        Some(words) => find_key(self.machine, probe, words, 0).is_some(),
                        None => self.has(at, probe),
                    };
                    has == expected
                }
                Op::Each(ref probe) => {
                    let from = std::mem::take(&mut cursor);
                    let next = match block.words(probe.quick_table.into()) {
                        Some(words) => find_key(self.machine, probe, words, from).map(|row| {
                            if let Rest::Bind { column, into } = probe.rest {
                                self.machine.set(into, words[row + usize::from(column)]);
                            }
                            Some(row + usize::from(probe.width)).filter(|&next| next < words.len())
                        }),
                        None => self.each(at, probe, from).map(Some),
                    };
                    if let Some(Some(next)) = next {
                        let choice = &mut self.machine.choices[top % 256];
                        (choice.at, choice.cursor) = (at as u32, next as u32);
                        top += 1;
                    }
                    next.is_some()
                }
                Op::Same { expected, left, right } => {
                    (left.read(slots) == right.read(slots)) == expected
                }
                Op::Order { or_equal, slope, less, more } => {
                    match (less.read(slots).as_number(), more.read(slots).as_number()) {
                        (Some(less), Some(more)) => self.is_less(less, more, or_equal, slope),
                        _ => self.fault(at, FaultKind::WrongKind),
                    }
                }
                Op::Now { into } => {
                    self.machine.set(into, Word(self.view.shared.seconds.to_bits()));
                    true
                }
                Op::Copy { into, value } => {
                    self.machine.set(into, value.read(slots));
                    true
                }
                Op::Compute { how, into, left, right } => {
                    self.arithmetic(at, how, into, [left.read(slots), right.read(slots)])
                }
                Op::Lookup(_) | Op::Other => {
                    let is_resumed = std::mem::take(&mut cursor) != 0;
                    match self.step(at, top, is_resumed) {
                        Next::Back => false,
                        Next::At(next) => {
                            self.machine.spend((at - paid_to) / 16);
                            (at, paid_to) = (next, next);
                            continue;
                        }
                        Next::Choosing(choice) => {
                            self.machine.choices[top % 256] = choice;
                            top += 1;
                            true
                        }
                    }
                }
            };
            if passed {
                at += 1;
                continue;
            }
            if top == base {
                self.machine.spend((at - paid_to) / 16);
                return None;
            }
            if self.machine.burn(1 + (at - paid_to) / 16) {
                return None;
            }
            top -= 1;
            let choice = &self.machine.choices[top % 256];
            (at, cursor) = (choice.at as usize, choice.cursor as usize);
            paid_to = at;
        }
    }

    /// If it is being come back to, its choice is still at `top`.
    #[inline(never)]
    fn step(&mut self, at: usize, top: usize, is_resumed: bool) -> Next {
        if !is_resumed && self.machine.burn(1) {
            return Next::Back;
        }
        let (script, here) = (self.view.script, Match { choices: top });
        let earlier = is_resumed.then(|| self.machine.choices[top % 256]);
        let go_on = |passed, to: usize| if passed { Next::At(to) } else { Next::Back };
        let choosing = |choice: Option<Choice>| choice.map_or(Next::Back, Next::Choosing);
        let once = Next::Choosing(Choice { at: at as u32, cursor: 1, ..Choice::default() });
        match (script.code[at], &script.ops[at]) {
            (Instruction::Jump { to }, _) => Next::At(to as usize),
            (Instruction::Either { or }, _) => {
                if is_resumed {
                    Next::At(or as usize)
                } else {
                    once
                }
            }
            (Instruction::Not { end }, _) => {
                go_on(!self.holds_beside(here, at as Address + 1), end as usize)
            }
            (Instruction::Count { into, end }, _) => {
                let count = self.count(here, at as Address + 1);
                self.machine.set(into, Word::number(count as f64).unwrap_or(Word::ZERO));
                Next::At(end as usize)
            }
            (Instruction::Tally { values }, _) => {
                let print = fingerprint(self.machine.values(script, values));
                self.machine.tallies.push(print);
                self.machine.spend(values.len.into());
                Next::Back
            }
            (Instruction::Unify { slot, .. }, _) if is_resumed => {
                self.machine.set(slot, Word::NOTHING);
                Next::Back
            }
            (Instruction::Unify { slot, value }, _) => {
                let (before, value) = (self.machine.get(slot), self.machine.read(script, value));
                if before != Word::NOTHING {
                    return go_on(before == value, at + 1);
                }
                self.machine.set(slot, value);
                once
            }
            (Instruction::AnyActor { actor, but_me, draw }, _) => {
                let choice = earlier.unwrap_or_else(|| self.list_actors(at, actor, but_me));
                choosing(self.take_at_random(choice, actor, draw))
            }
            (Instruction::AnyOf { item, draw, .. }, Op::Lookup(probe)) => {
                let choice = earlier.unwrap_or_else(|| self.list_items(at, probe));
                choosing(self.take_at_random(choice, item, draw))
            }
            (Instruction::ClosestOf { item, from, .. }, Op::Lookup(probe)) => {
                let choice = earlier.or_else(|| self.list_by_distance(at, probe, from));
                choosing(choice.and_then(|choice| self.take_nearest(choice, item)))
            }
            (Instruction::Describe { by, args }, _) => {
                let cursor = self.describe(by, args, earlier.map_or(0, |choice| choice.cursor));
                choosing(cursor.map(|cursor| Choice { at: at as u32, cursor, ..Choice::default() }))
            }
            (Instruction::Oldest { args, .. }, Op::Lookup(probe)) => {
                go_on(self.oldest(probe, args), at + 1)
            }
            (Instruction::Counter { into, args, .. }, Op::Lookup(probe)) => {
                let value = self.counter(probe, args);
                self.machine.set(into, value);
                Next::At(at + 1)
            }
            (ref instruction, _) => {
                let passed = self.compute(at, instruction);
                go_on(passed.unwrap_or_else(|kind| self.fault(at, kind)), at + 1)
            }
        }
    }

    /// How many different tallies the code at `body` reaches.
    fn count(&mut self, here: Match, body: Address) -> usize {
        let base = self.machine.tallies.len();
        self.holds_beside(here, body);
        let tallies = &mut self.machine.tallies[base..];
        tallies.sort_unstable();
        let different = tallies.chunk_by(PartialEq::eq).count();
        self.machine.tallies.truncate(base);
        different
    }
}
