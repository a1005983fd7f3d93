//! The instructions that look through facts, wherever those are held, and through the scene's actors.

use super::matcher::Matcher;
use super::memory::Machine;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::handle::{LocationId, Owner};
use crate::basics::value::Word;
use crate::format::{Comparison, Instruction, Scope, Span, Term, Trait};
use crate::program::probes::{Probe, Rest};
use crate::state::facts::Facts;
use crate::state::news::Topic;
use crate::state::reads::Reads;

/// It pays to ask whether any candidate is left only if there are more than these.
const FEW_CANDIDATES: usize = 16;

/// A cursor holds a seat, and an offset into that member's table or traits.
fn join(seat: usize, offset: usize) -> u64 {
    (seat as u64) << u32::BITS | offset as u64
}

fn split(cursor: u64) -> (usize, usize) {
    ((cursor >> u32::BITS) as usize, cursor as u32 as usize)
}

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
        self.note_reading(probe);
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
    pub(super) fn each(&mut self, at: usize, probe: &Probe, cursor: u64) -> Option<u64> {
        self.note_reading(probe);
        if cursor == 0 && self.is_dead_end(at, probe) {
            return None;
        }
        self.next_row(at, probe, cursor)
    }

    #[inline(never)]
    pub(super) fn oldest(&mut self, probe: &Probe, args: Span) -> bool {
        self.note_reading(probe);
        let width = usize::from(probe.width);
        let oldest = self.tables(probe, None).find_map(|words| words.get(..width));
        oldest.is_some_and(|row| self.unify(args, row))
    }

    #[inline(never)]
    pub(super) fn counter(&mut self, probe: &Probe, args: Span) -> Word {
        let unchanged = self.view.script.relation(probe.relation).unchanged();
        Word::number(self.stored(probe, args).unwrap_or(unchanged)).unwrap_or(Word::ZERO)
    }

    /// The number in a counter's row, if it has one.
    #[inline(always)]
    pub(super) fn stored(&mut self, probe: &Probe, args: Span) -> Option<f64> {
        self.note_reading(probe);
        let mut row = [Word::NOTHING; _];
        let args = self.machine.row(self.view.script, args, &mut row);
        let (facts, table) = self.table(probe, self.known_owner(probe)?)?;
        facts.counter(table, args)
    }

    #[inline(always)]
    pub(super) fn note_reading(&mut self, probe: &Probe) {
        self.machine.reads |= probe.reads;
        if probe.scope == Scope::Actor && self.view.scene.owner().is_actor() {
            self.note_stranger(probe.key.read(&self.machine.slots));
        }
    }

    /// A scene is told of its own actors, but must ask for news of any other.
    fn note_stranger(&mut self, actor: Word) {
        if self.view.script.lives.is_director {
            self.machine.follow(Topic::Everyone);
        } else if let Some(id) = actor.as_actor()
            && self.view.scene.seat_of(actor).is_none()
        {
            self.machine.follow(Topic::Owner(Owner::of_actor(id.0.index)));
        }
    }

    /// Tries the scene's actors with one of their traits, and gives the cursor after the first that fits.
    #[inline(never)]
    pub(super) fn describe(&mut self, by: Trait, args: Span, cursor: u64) -> Option<u64> {
        let (view, script) = (self.view, self.view.script);
        self.machine.reads |= match by {
            Trait::Role | Trait::Tag | Trait::Place => Reads::MEMBERS,
            Trait::State => Reads::MEMBERS | Reads::STATES,
            Trait::Action => Reads::MEMBERS | Reads::ACTIONS,
        };
        let only = script.inputs(args)[0].read(&self.machine.slots);
        let (first_seat, mut nth) = split(cursor);
        let reaches_anyone = by == Trait::Place
            || (by == Trait::Tag && (view.scene.owner().is_actor() || script.notices_outsiders));
        if only != Word::NOTHING && reaches_anyone {
            self.note_stranger(only);
            return self.next_trait(by, args, (0, only), nth).map(|nth| join(0, nth));
        } else if reaches_anyone && script.lives.is_director {
            self.note_stranger(only);
            return view.shared.people_from(first_seat).find_map(|(index, actor)| {
                self.machine.spend(1);
                Some(join(index, self.next_trait(by, args, (0, actor), std::mem::take(&mut nth))?))
            });
        }
        for (seat, member) in view.scene.members.iter().enumerate().skip(first_seat) {
            let is_meant = only == Word::NOTHING || only == member.actor;
            if is_meant && let Some(nth) = self.next_trait(by, args, (seat, member.actor), nth) {
                return Some(join(seat, nth));
            }
            nth = 0;
            self.machine.spend(1);
        }
        None
    }

    /// Tries an actor's traits from the `nth` on, and gives the number after the first that fits.
    fn next_trait(
        &mut self,
        by: Trait,
        args: Span,
        (seat, actor): (usize, Word),
        mut nth: usize,
    ) -> Option<usize> {
        let (view, script) = (self.view, self.view.script);
        let record = || view.shared.entities.actors.get(actor.as_actor()?.0);
        loop {
            let member = || &view.scene.members[seat];
            let (value, target) = match by {
                Trait::Tag => (Word::symbol(*record()?.tags().get(nth)?), None),
                _ if nth > 0 => return None,
                Trait::Role => (Word::symbol(script.roles[usize::from(member().role)].name), None),
                Trait::State => {
                    let state = self.source.state_of(actor).unwrap_or(member().state);
                    (Word::symbol(script.states[usize::from(state)]), None)
                }
                Trait::Action => {
                    let (name, mut args) = view.running(seat)?.game_action()?;
                    (Word::symbol(name), args.next())
                }
                Trait::Place => {
                    if !script.lives.is_director {
                        let owner = Owner::of_actor(actor.as_actor()?.0.index);
                        self.machine.follow(Topic::Owner(owner));
                    }
                    (
                        Word::place(LocationId(
                            view.shared.locations.key(record()?.scene()?.index()),
                        )),
                        None,
                    )
                }
            };
            nth += 1;
            self.machine.spend(1);
            let row = [actor, value, target.unwrap_or(Word::NOTHING)];
            if (args.len == 2 || target.is_some()) && self.unify(args, &row) {
                return Some(nth);
            }
        }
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
        let anyone = owner.is_none().then(|| view.actors_from(0).map(|(_, actor)| actor));
        owner.into_iter().chain(anyone.into_iter().flatten()).map(move |owner| {
            let facts = source.facts(view, scope, owner);
            let words =
                facts.and_then(|facts| Some(facts.words(view.table_in(facts, scope, relation)?)));
            words.unwrap_or_default()
        })
    }

    /// The actor or the far place whose facts are meant. `None` if they are those of any actor of the scene.
    #[inline(always)]
    pub(super) fn known_owner(&self, probe: &Probe) -> Option<Word> {
        if probe.scope != Scope::Actor {
            return Some(probe.place.read(&self.machine.slots));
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
    fn next_row(&mut self, at: usize, probe: &Probe, cursor: u64) -> Option<u64> {
        let Some(owner) = self.known_owner(probe) else {
            return self.next_row_of_anyone(at, probe, cursor);
        };
        let (facts, table) = self.table(probe, owner)?;
        (self.has_key(probe, facts, table) != Some(false)).then_some(())?;
        self.find_row(at, probe, facts.words(table), split(cursor).1).map(|next| join(0, next))
    }

    #[inline(never)]
    fn next_row_of_anyone(&mut self, at: usize, probe: &Probe, cursor: u64) -> Option<u64> {
        let (first_seat, mut from) = split(cursor);
        for (seat, actor) in self.view.actors_from(first_seat) {
            let words =
                self.table(probe, actor).map_or(&[][..], |(facts, table)| facts.words(table));
            if let Some(next) = self.find_row(at, probe, words, std::mem::take(&mut from)) {
                return Some(join(seat, next));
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
    pub(super) fn unify(&mut self, terms: Span, row: &[Word]) -> bool {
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
