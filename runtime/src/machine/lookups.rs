//! The instructions that look through facts, wherever those are held, and through the scene's actors.

use super::matcher::Matcher;
use super::memory::Machine;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::value::Word;
use crate::format::{Comparison, Instruction, Scope, Span, Term, Trait};
use crate::program::probes::{Probe, Rest};
use crate::state::facts::Facts;
use crate::state::reads::Reads;

/// A cursor holds an offset into a table in its low bits, and above them a seat.
const OFFSET_BITS: usize = 22;
/// It pays to ask whether any candidate is left only if there are more than these.
const FEW_CANDIDATES: usize = 16;

/// The offset of the first row from `from` on that has the key.
#[inline(always)]
fn find_key(machine: &mut Machine, probe: &Probe, words: &[Word], from: usize) -> Option<usize> {
    let key = probe.key.read(&machine.slots);
    if key == Word::NOTHING {
        return (from < words.len()).then_some(from);
    }
    let column = usize::from(probe.key_column);
    let mut at = from + column;
    while words.get(at).is_some_and(|&word| word != key) {
        at += usize::from(probe.width);
    }
    machine.spend((at - from) / 8);
    (at < words.len()).then_some(at - column)
}

impl<'a, S: FactSource, W: Watcher + ?Sized> Matcher<'a, S, W> {
    /// Whether any row matches.
    #[inline(never)]
    pub(super) fn has(&mut self, at: usize, probe: &Probe) -> bool {
        self.machine.reads |= probe.reads;
        let Some(owner) = self.known_owner(probe) else {
            return self.next_row(at, probe, 0).is_some();
        };
        let Some((facts, table)) = self.table(probe, owner) else { return false };
        let indexed = facts.index(table).and_then(|index| {
            let (script, mut row) = (self.view.script, [Word::NOTHING; _]);
            let args = self.machine.row(script, script.code[at].span(), &mut row);
            if !args.is_empty() && !args.contains(&Word::NOTHING) {
                return Some(index.has_row(args));
            }
            self.has_key(probe, facts, table).filter(|&has| !has || probe.rest == Rest::Nothing)
        });
        indexed.unwrap_or_else(|| self.find_row(at, probe, facts.words(table), 0).is_some())
    }

    /// Gives the variables the values of the next row that matches, and gives the cursor after it.
    #[inline(never)]
    pub(super) fn each(&mut self, at: usize, probe: &Probe, cursor: usize) -> Option<usize> {
        self.machine.reads |= probe.reads;
        if cursor == 0 && self.is_dead_end(at, probe) {
            return None;
        }
        self.next_row(at, probe, cursor)
    }

    #[inline(never)]
    pub(super) fn oldest(&mut self, probe: &Probe, args: Span) -> bool {
        self.machine.reads |= probe.reads;
        let width = usize::from(probe.width);
        let oldest = self.tables(probe, None).find_map(|words| words.get(..width));
        oldest.is_some_and(|row| self.unify(args, row))
    }

    #[inline(never)]
    pub(super) fn counter(&mut self, probe: &Probe, args: Span) -> Word {
        self.machine.reads |= probe.reads;
        let (script, mut row) = (self.view.script, [Word::NOTHING; _]);
        let args = self.machine.row(script, args, &mut row);
        let table = self.table(probe, args.first().copied().unwrap_or(Word::NOTHING));
        let changed = table.and_then(|(facts, table)| facts.counter(table, args));
        let value = changed.unwrap_or_else(|| script.relation(probe.relation).unchanged());
        Word::number(value).unwrap_or(Word::ZERO)
    }

    /// Tries the scene's actors with one of their traits, and gives the cursor after the first that fits.
    #[inline(never)]
    pub(super) fn describe(&mut self, by: Trait, args: Span, cursor: usize) -> Option<usize> {
        let (view, script) = (self.view, self.view.script);
        self.machine.reads |= match by {
            Trait::Role | Trait::Tag => Reads::MEMBERS,
            Trait::State => Reads::MEMBERS | Reads::STATES,
            Trait::Action => Reads::MEMBERS | Reads::ACTIONS,
        };
        let only = script.inputs(args)[0].read(&self.machine.slots);
        let (first_seat, mut nth) = (cursor >> OFFSET_BITS, cursor % (1 << OFFSET_BITS));
        for (seat, member) in view.scene.members.iter().enumerate().skip(first_seat) {
            while only == Word::NOTHING || only == member.actor {
                let described = match by {
                    Trait::Tag => {
                        let tags = view.shared.entities.actors[member.id().0.index].tags();
                        tags.get(nth).map(|&tag| (tag, None))
                    }
                    _ if nth > 0 => None,
                    Trait::Role => Some((script.roles[usize::from(member.role)].name, None)),
                    Trait::State => Some((script.states[usize::from(member.state)], None)),
                    Trait::Action => {
                        let action = view.running(seat).and_then(|running| running.game_action());
                        action.map(|(name, mut args)| (name, args.next()))
                    }
                };
                let Some((name, target)) = described else { break };
                nth += 1;
                let row = [member.actor, Word::symbol(name), target.unwrap_or(Word::NOTHING)];
                if (args.len == 2 || target.is_some()) && self.unify(args, &row) {
                    return Some(seat << OFFSET_BITS | nth);
                }
            }
            self.machine.spend(std::mem::take(&mut nth).max(1));
        }
        None
    }

    /// Whether every item of a long list is ruled out by the tests that follow, whoever asks. The actors
    /// of a crowd who wait for the same thing then need not each go through the list.
    pub(super) fn is_dead_end(&mut self, at: usize, probe: &Probe) -> bool {
        if probe.filters == 0 || probe.scope == Scope::Actor || !self.trusts_dead_ends {
            return false;
        }
        if let Some(&(_, reads)) = self.machine.dead_ends.iter().find(|known| known.0 == at) {
            self.machine.reads |= reads;
            return true;
        }
        let items =
            self.table(probe, Word::NOTHING).map_or(&[][..], |(facts, table)| facts.words(table));
        if items.len() <= FEW_CANDIDATES {
            return false;
        }
        let earlier = std::mem::take(&mut self.machine.reads);
        let is_dead = !items.iter().any(|&item| self.passes_filters(at, probe, item));
        if is_dead && self.machine.dead_ends.len() < FEW_CANDIDATES {
            self.machine.dead_ends.push((at, self.machine.reads));
        }
        self.machine.reads |= earlier;
        is_dead
    }

    /// Whether an item passes those of the following tests that look at nothing else.
    pub(super) fn passes_filters(&mut self, at: usize, probe: &Probe, item: Word) -> bool {
        let Rest::Bind { into, .. } = probe.rest else { return true };
        self.machine.set(into, item);
        let filters = (0..u8::BITS as usize).filter(|bit| probe.filters >> bit & 1 == 1);
        let script = self.view.script;
        filters.map(|bit| at + 1 + bit).all(|at| match script.code[at] {
            Instruction::Has { expected, .. } => self.has(at, &script.probes[at]) == expected,
            Instruction::Compare { how, left, right } => {
                (self.machine.read(script, left) == self.machine.read(script, right))
                    == (how == Comparison::Equal)
            }
            _ => true,
        })
    }

    /// The words of each table that a probe reads. For an actor's facts, that is the table of `owner` or
    /// else of every member.
    pub(super) fn tables(
        &self,
        probe: &Probe,
        owner: Option<Word>,
    ) -> impl Iterator<Item = &'a [Word]> + use<'a, S, W> {
        let (view, source, Probe { scope, relation, .. }) = (self.view, self.source, *probe);
        let owner = owner.or((scope != Scope::Actor).then_some(Word::NOTHING));
        let members = if owner.is_none() { &view.scene.members[..] } else { &[] };
        owner.into_iter().chain(members.iter().map(|member| member.actor)).map(move |owner| {
            let facts = source.facts(view, scope, owner);
            let words =
                facts.and_then(|facts| Some(facts.words(view.table_in(facts, scope, relation)?)));
            words.unwrap_or_default()
        })
    }

    /// `None` if the facts are those of any actor of the scene.
    #[inline(always)]
    pub(super) fn known_owner(&self, probe: &Probe) -> Option<Word> {
        if probe.scope != Scope::Actor {
            return Some(Word::NOTHING);
        }
        let key = probe.key.read(&self.machine.slots);
        (probe.key_column == 0 && key != Word::NOTHING).then_some(key)
    }

    #[inline(always)]
    fn table(&self, probe: &Probe, owner: Word) -> Option<(&'a Facts, usize)> {
        let facts = self.source.facts(self.view, probe.scope, owner)?;
        Some((facts, self.view.table_in(facts, probe.scope, probe.relation)?))
    }

    /// What the table's index says of the key, if anything.
    #[inline]
    fn has_key(&self, probe: &Probe, facts: &Facts, table: usize) -> Option<bool> {
        let key = Some(probe.key.read(&self.machine.slots)).filter(|&key| key != Word::NOTHING)?;
        facts.index(table)?.has_value(probe.width.into(), probe.key_column.into(), key)
    }

    #[inline(always)]
    fn next_row(&mut self, at: usize, probe: &Probe, cursor: usize) -> Option<usize> {
        let Some(owner) = self.known_owner(probe) else {
            return self.next_row_of_anyone(at, probe, cursor);
        };
        let (facts, table) = self.table(probe, owner)?;
        (self.has_key(probe, facts, table) != Some(false)).then_some(())?;
        self.find_row(at, probe, facts.words(table), cursor)
    }

    #[inline(never)]
    fn next_row_of_anyone(&mut self, at: usize, probe: &Probe, cursor: usize) -> Option<usize> {
        let mut from = cursor % (1 << OFFSET_BITS);
        for (seat, member) in self.view.scene.members.iter().enumerate().skip(cursor >> OFFSET_BITS)
        {
            let words = self
                .table(probe, member.actor)
                .map_or(&[][..], |(facts, table)| facts.words(table));
            if let Some(next) = self.find_row(at, probe, words, std::mem::take(&mut from)) {
                return Some(seat << OFFSET_BITS | next);
            }
            self.machine.spend(1);
        }
        None
    }

    /// Gives the offset after the first row from `from` on that matches.
    #[inline(always)]
    fn find_row(
        &mut self,
        at: usize,
        probe: &Probe,
        words: &[Word],
        mut from: usize,
    ) -> Option<usize> {
        loop {
            let row = find_key(self.machine, probe, words, from)?;
            from = row + usize::from(probe.width);
            match probe.rest {
                Rest::Nothing => {}
                Rest::Bind { column, into } => {
                    self.machine.set(into, words[row + usize::from(column)])
                }
                Rest::Terms if self.unify(self.view.script.code[at].span(), &words[row..from]) => {}
                Rest::Terms => {
                    self.machine.spend(1);
                    continue;
                }
            }
            return Some(from);
        }
    }

    /// Compares the terms that have a value, and gives one to those that have none.
    #[inline]
    fn unify(&mut self, terms: Span, row: &[Word]) -> bool {
        let script = self.view.script;
        script.terms[terms.range()].iter().zip(row).all(|(&term, &word)| match term {
            Term::Any => true,
            Term::Is(operand) => self.machine.read(script, operand) == word,
            Term::Bind(slot) => {
                self.machine.set(slot, word);
                true
            }
        })
    }
}
