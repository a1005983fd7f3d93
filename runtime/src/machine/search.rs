//! Searches for matches: runs forward until an instruction fails, then goes back to the latest choice.

use super::inner_loop::{Exit, Position, run_on, run_stretch};
use super::matcher::{Match, Matcher};
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::value::Word;
use crate::format::{Address, Formula, Instruction, ME, Scope, Term};
use crate::program::lists::{Listed, Marks};
use crate::program::ops::registers::Choice;
use crate::program::ops::run::{AtHand, Op, Stop};
use crate::state::facts::{Block, Facts, fingerprint};

/// Where a search goes after an instruction that is not in the inner loop.
enum Next {
    Back,
    At(usize),
    /// On to the next instruction, leaving a choice to come back to.
    Choosing(Choice),
}

impl<'a, S: FactSource, W: Watcher + ?Sized> Matcher<'a, S, W> {
    /// Runs a condition, or the code for some values, to its first match, which it leaves in the slots.
    #[inline(never)]
    pub fn holds(&mut self, entry: Address) -> bool {
        self.begin_condition();
        let holds = self.run(entry as usize, 0, 0).is_some();
        self.end_condition(entry, holds)
    }

    /// Takes rules off the front of a list while their preconditions fail, up to the first that has one
    /// of `marks`. Says whether it stopped at one that holds, or that is costly and may.
    /// No watcher may be looking on.
    #[inline(always)]
    pub fn skip_failing(&mut self, rules: &mut &[Listed], marks: Marks) -> bool {
        let (ops, mut lasting) = (&self.view.script.ops[..], None);
        let at_hand = self.at_hand(&mut lasting);
        self.machine.top = 0;
        while let Some(first) = rules.first().filter(|first| !first.marks.overlaps(marks)) {
            let start = Position::start(first.entry as usize, 0);
            let stop = run_stretch(self.machine, &at_hand, ops, start, None);
            let is_over = stop == Stop::FAILED && self.machine.top == 0;
            if stop == Stop::FOUND || (!is_over && self.holds_after(&at_hand, first, stop)) {
                return true;
            }
            *rules = &rules[1..];
        }
        false
    }

    /// The rest of a precondition that its first stretch has not decided.
    #[inline(never)]
    fn holds_after(&mut self, at_hand: &AtHand, listed: &Listed, stop: Stop) -> bool {
        if listed.marks.overlaps(Marks::COSTLY) {
            return true;
        }
        self.begin_condition();
        let holds = self.go_on(at_hand, Position::start(listed.entry as usize, 0), stop).is_some();
        self.machine.top = 0;
        self.end_condition(self.view.script.head(listed.rule).precondition, holds)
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

    /// The first match of the code at `entry`, or the one after `earlier`, for a caller that has many to find.
    /// No watcher may cut the code short.
    #[inline(always)]
    pub fn next_of_many(
        &mut self,
        at_hand: &AtHand,
        entry: Address,
        earlier: Option<Match>,
    ) -> Option<Match> {
        let position = match earlier {
            None => Position::start(entry as usize, 0),
            Some(Match { choices: 0 }) => return None,
            Some(Match { choices }) => Position {
                base: 0,
                ..Position::start(self.view.script.next_match() as usize, choices)
            },
        };
        self.machine.top = position.top;
        let ops = self.ops();
        let stop = run_stretch(self.machine, at_hand, ops, position, None);
        if stop == Stop::FAILED && self.machine.top == 0 {
            return None;
        } else if stop == Stop::FOUND {
            return Some(Match { choices: self.machine.top });
        }
        self.go_on_slowly(at_hand, position, stop)
    }

    #[inline(never)]
    fn go_on_slowly(&mut self, at_hand: &AtHand, position: Position, stop: Stop) -> Option<Match> {
        self.go_on(at_hand, position, stop)
    }

    /// The next match that would be the first under some other shuffle.
    pub fn match_in_another_order(&mut self, found: Match) -> Option<Match> {
        let (code, is_adrift, mut choices) = (&self.view.script.code, self.watcher.is_adrift(), 0);
        for index in 0..found.choices {
            let choice = self.machine.choices[index];
            let is_kept = match code[choice.at as usize] {
                Instruction::AnyOf { item: Term::Bind(_), .. }
                | Instruction::AnyActor { actor: Term::Bind(_), .. } => true,
                Instruction::ClosestOf { item: Term::Bind(_), .. } => is_adrift,
                // It has no alternative, but must still be undone.
                Instruction::Unify { .. } => true,
                _ => false,
            };
            if is_kept {
                self.machine.choices[choices] = choice;
                choices += 1;
            }
        }
        self.match_after(Match { choices })
    }

    /// Runs other code, and leaves the choices of a match as they are.
    #[inline(never)]
    pub fn holds_beside(&mut self, found: Match, entry: Address) -> bool {
        let candidates = self.machine.candidates.len();
        let holds = self.run(entry as usize, found.choices, found.choices).is_some();
        self.machine.candidates.truncate(candidates);
        holds
    }

    /// The machine's choices from `base` up to `top` are this search's own.
    #[inline(never)]
    fn run(&mut self, at: usize, base: usize, top: usize) -> Option<Match> {
        let (ops, goal, mut lasting) = (self.ops(), self.goal(), None);
        let (at_hand, position) =
            (self.at_hand(&mut lasting), Position { base, ..Position::start(at, top) });
        self.machine.top = top;
        let stop = run_stretch(self.machine, &at_hand, ops, position, goal);
        self.go_on(&at_hand, position, stop)
    }

    /// Runs the inner loop, and whatever that hands back, until the search is over.
    #[inline(always)]
    fn go_on(&mut self, at_hand: &AtHand, mut position: Position, mut stop: Stop) -> Option<Match> {
        let (ops, goal) = (self.ops(), self.goal());
        loop {
            match run_on(self.machine, at_hand, ops, &mut position, goal, stop) {
                Exit::Found => return Some(Match { choices: position.top }),
                Exit::NotFound => return None,
                _ if self.machine.burn(1) => return None,
                Exit::HandedBack => position = self.after_step(position),
                Exit::Tired => {}
            }
            self.machine.top = position.top;
            stop = run_stretch(self.machine, at_hand, ops, position, goal);
        }
    }

    #[inline(never)]
    fn after_step(&mut self, position: Position) -> Position {
        let (at, top) = match self.step(position) {
            Next::Back => (self.view.script.next_match() as usize, position.top),
            Next::At(next) => (next, position.top),
            Next::Choosing(choice) => {
                self.machine.choices[position.top % 256] = choice;
                (position.at + 1, position.top + 1)
            }
        };
        Position { at, top, cursor: 0, ..position }
    }

    #[inline(always)]
    fn ops(&self) -> &'a [Op] {
        let script = self.view.script;
        if self.source.hopes().is_some() {
            script.goals.slow_ops(script, &script.ops)
        } else if self.watcher.keeps_order() {
            script.ops_without_draws()
        } else {
            &script.ops
        }
    }

    #[inline(always)]
    fn goal(&self) -> Option<usize> {
        self.watcher.stop().map(|address| address as usize)
    }

    /// `lasting` is room for the facts that are not the scene's, which many scripts do not read.
    #[inline(always)]
    pub fn at_hand<'b>(&self, lasting: &'b mut Option<[Option<&'b Facts>; 5]>) -> AtHand<'b>
    where
        'a: 'b,
    {
        let (view, source, me) = (self.view, self.source, self.machine.get(ME));
        let facts = |scope| source.facts(view, scope, me);
        AtHand {
            facts: facts(Scope::Scene).and_then(Facts::block).unwrap_or(Block::NONE),
            columns: &view.script.columns,
            lasting: if view.script.reads_lasting_facts {
                let here = facts(Scope::Location);
                lasting.insert([None, here, here, facts(Scope::Actor), facts(Scope::World)])
            } else {
                &[None; _]
            },
            scene: view.scene,
            shared: view.shared,
            is_watched: self.watcher.is_watching(),
        }
    }

    /// Runs one instruction as it stands. If it is being come back to, its choice is still at `top`.
    #[inline(always)]
    fn step(&mut self, Position { at, cursor, top, .. }: Position) -> Next {
        let (script, here, is_resumed) = (self.view.script, Match { choices: top }, cursor != 0);
        let (probe, earlier) =
            (&script.probes[at], is_resumed.then(|| self.machine.choices[top % 256]));
        // A cursor's high half is where a choice with candidates has its first.
        let plain = |cursor: u64| Choice {
            at: at as u32,
            cursor: cursor as u32,
            first: (cursor >> 32) as u32,
            end: 0,
        };
        let cursor = earlier.map_or(0, |it| u64::from(it.first) << 32 | u64::from(it.cursor));
        let go_on = |passed, to: usize| if passed { Next::At(to) } else { Next::Back };
        let choosing = |choice: Option<Choice>| choice.map_or(Next::Back, Next::Choosing);
        if let Some(hopes) = self.source.hopes().filter(|_| !is_resumed)
            && let Some(next) = self.hope(hopes, at)
        {
            return next.map_or(Next::Back, Next::At);
        }
        match script.code[at] {
            Instruction::Jump { to } => Next::At(to as usize),
            Instruction::Either { or } if is_resumed => Next::At(or as usize),
            Instruction::Either { .. } => Next::Choosing(plain(1)),
            Instruction::Not { end } => {
                go_on(!self.holds_beside(here, at as Address + 1), end as usize)
            }
            Instruction::Count { into, end } => {
                let count = self.count(here, at as Address + 1);
                self.machine.set(into, Word::number(count as f64).unwrap_or(Word::ZERO));
                Next::At(end as usize)
            }
            Instruction::Tally { values } => {
                let print = fingerprint(self.machine.values(script, values));
                self.machine.tallies.push(print);
                self.machine.spend(values.len.into());
                Next::Back
            }
            Instruction::Unify { slot, .. } if is_resumed => {
                self.machine.set(slot, Word::NOTHING);
                Next::Back
            }
            Instruction::Unify { slot, value } => {
                let (before, value) = (self.machine.get(slot), self.machine.read(script, value));
                if before != Word::NOTHING {
                    return go_on(before == value, at + 1);
                }
                self.machine.set(slot, value);
                Next::Choosing(plain(1))
            }
            Instruction::Has { expected, .. } => go_on(self.has(at, probe) == expected, at + 1),
            Instruction::Each { .. } => choosing(self.each(at, probe, cursor).map(plain)),
            Instruction::AnyActor { actor, but_me, draw } => {
                let listed = earlier.filter(|choice| choice.cursor != Choice::UNLISTED);
                let choice = listed.or_else(|| {
                    let choice = self.list_actors(at, actor, but_me);
                    // The same draw gives the one that has been tried.
                    if is_resumed { self.take_at_random(choice, actor, draw) } else { Some(choice) }
                });
                choosing(choice.and_then(|choice| self.take_at_random(choice, actor, draw)))
            }
            Instruction::AnyOf { item, draw, .. } => {
                let choice = earlier.unwrap_or_else(|| self.list_items(at, probe));
                choosing(self.take_at_random(choice, item, draw))
            }
            Instruction::ClosestOf { item, from, .. } => {
                let choice = earlier.or_else(|| self.list_by_distance(at, probe, from));
                choosing(choice.and_then(|choice| self.take(choice, 0, item)))
            }
            Instruction::Describe { by, args } => {
                choosing(self.describe(by, args, cursor).map(plain))
            }
            Instruction::Place { offer, place } => {
                choosing(self.next_place(at, (offer, place), earlier))
            }
            Instruction::Sense { by, args } => choosing(self.sense(at, (by, args), earlier)),
            Instruction::Oldest { args, .. } => go_on(self.oldest(probe, args), at + 1),
            Instruction::Counter { into, args, .. } => {
                let value = self.counter(probe, args);
                self.machine.set(into, value);
                Next::At(at + 1)
            }
            ref instruction => {
                let passed = self.compute(at, instruction);
                go_on(passed.unwrap_or_else(|kind| self.fault(at, kind)), at + 1)
            }
        }
    }

    /// How many different tallies the code at `body` reaches.
    #[inline(never)]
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
