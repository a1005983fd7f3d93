//! The instructions that look through facts and actors.
//!
//! Those that try alternatives run the rest of the condition for each, and like
//! [`Machine::run`] say whether the search is over.

use super::{Lookup, Machine, Reads};
use crate::bytecode::{Address, ME, Operand, Scope, Span, Term, Trait};
use crate::event::FaultKind;
use crate::geometry::distance;
use crate::program::Script;
use crate::scene::Play;
use crate::space::Rows;
use crate::value::Word;

/// Sorts by distance, then age. The bits of a number that is not negative sort as the number does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    distance: u64,
    age: usize,
    pub value: Word,
}

impl Machine {
    #[inline(never)]
    pub(super) fn each(&mut self, play: &Play, lookup: &Lookup, next: Address) -> bool {
        self.scan(play, lookup, |machine, _| machine.run(play, next))
    }

    #[inline(never)]
    pub(super) fn has(&mut self, play: &Play, lookup: &Lookup) -> bool {
        if lookup.is_exact
            && let Some((space, at)) = play.table(lookup.relation, self.owner(play.script, lookup))
            && space.is_indexed()
        {
            self.reads |= lookup.reads;
            return space.contains(at, self.row(play.script, lookup.args, &mut [Word::NOTHING; _]));
        }
        self.scan(play, lookup, |_, _| true)
    }

    #[inline(never)]
    pub(super) fn oldest(&mut self, play: &Play, lookup: &Lookup) -> bool {
        let (terms, mut matched) = (&play.script.terms[lookup.args.range()], false);
        self.scan(play, lookup, |machine, row| {
            matched = machine.unify(play.script, terms, row);
            true
        });
        matched
    }

    #[inline(never)]
    pub(super) fn any_of(
        &mut self,
        play: &Play,
        lookup: &Lookup,
        item: Term,
        draw: u16,
        next: Address,
    ) -> bool {
        let base = self.candidates.len();
        self.scan(play, lookup, |machine, row| machine.propose(row[0], 0.0));
        self.try_shuffled(play, base, item, draw, next)
    }

    #[inline(never)]
    pub(super) fn any_actor(
        &mut self,
        play: &Play,
        actor: Term,
        but_me: bool,
        draw: u16,
        next: Address,
    ) -> bool {
        self.reads |= Reads::MEMBERS;
        let (base, members) = (self.candidates.len(), &play.here.scene.members);
        let excluded = if but_me { self.get(ME) } else { Word::NOTHING };
        let only = self.value(play.script, actor);
        for member in members {
            if member.actor != excluded && (only == Word::NOTHING || only == member.actor) {
                self.propose(member.actor, 0.0);
            }
        }
        self.burn(members.len());
        self.try_shuffled(play, base, actor, draw, next)
    }

    #[inline(never)]
    pub(super) fn closest_of(
        &mut self,
        play: &Play,
        lookup: &Lookup,
        item: Term,
        from: Operand,
        at: Address,
    ) -> bool {
        let Some((origin, moves)) = play.position_of(self.read(play.script, from)) else {
            return self.trip(at, FaultKind::WrongKind);
        };
        self.order_reads |= moves;
        // Its moving changes only the order, but its going away makes the test false.
        self.reads |= if moves == Reads::OUTSIDE { moves } else { Reads::MEMBERS };
        let base = self.candidates.len();
        self.scan(play, lookup, |machine, row| {
            if let Some((position, moves)) = play.position_of(row[0]) {
                machine.order_reads |= moves;
                machine.propose(row[0], distance(origin, position));
            }
            false
        });
        self.candidates[base..].sort_unstable();
        self.try_candidates(play, base, item, at + 1, |_, _| 0)
    }

    #[inline(never)]
    pub(super) fn describe(&mut self, play: &Play, by: Trait, args: Span, next: Address) -> bool {
        let script = play.script;
        let terms = &script.terms[args.range()];
        self.reads |= match by {
            Trait::Role | Trait::Tag => Reads::MEMBERS,
            Trait::State => Reads::MEMBERS | Reads::STATES,
            Trait::Action => Reads::MEMBERS | Reads::ACTIONS,
        };
        let only = self.value(script, terms[0]);
        play.here.scene.members.iter().enumerate().any(|(seat, member)| {
            if only != Word::NOTHING && only != member.actor {
                return self.burn(1);
            }
            let mut offer = |name, target: Word| {
                let row = [member.actor, Word::symbol(name), target];
                self.burn(1) || (self.unify(script, terms, &row) && self.run(play, next))
            };
            match by {
                Trait::Role => offer(script.roles[usize::from(member.role)].name, Word::NOTHING),
                Trait::State => offer(script.states[usize::from(member.state)], Word::NOTHING),
                Trait::Tag => play.actor(seat).tags().iter().any(|&tag| offer(tag, Word::NOTHING)),
                Trait::Action => play.game_action(seat).is_some_and(|(name, mut args)| {
                    let target = args.next();
                    (terms.len() == 2 || target.is_some())
                        && offer(name, target.unwrap_or(Word::NOTHING))
                }),
            }
        })
    }

    /// Visits the facts that match, in order, until `visit` says stop.
    #[inline(always)]
    fn scan(
        &mut self,
        play: &Play,
        lookup: &Lookup,
        mut visit: impl FnMut(&mut Self, &[Word]) -> bool,
    ) -> bool {
        self.reads |= lookup.reads;
        let rows = match lookup.scope {
            Scope::Scene => play.here.scene.facts.rows_if_any(lookup.relation.into()),
            Scope::Actor => return self.scan_actors(play, lookup, &mut visit),
            _ => play.rows(lookup.relation, Word::NOTHING),
        };
        self.scan_rows(play.script, lookup, rows, &mut visit)
    }

    #[inline(never)]
    fn scan_actors(
        &mut self,
        play: &Play,
        lookup: &Lookup,
        visit: &mut impl FnMut(&mut Self, &[Word]) -> bool,
    ) -> bool {
        let only = self.owner(play.script, lookup);
        let mut scan = |owner| {
            self.burn(1)
                || self.scan_rows(play.script, lookup, play.rows(lookup.relation, owner), visit)
        };
        if only == Word::NOTHING {
            play.here.scene.members.iter().any(|member| scan(member.actor))
        } else {
            scan(only)
        }
    }

    #[inline(always)]
    fn scan_rows(
        &mut self,
        script: &Script,
        lookup: &Lookup,
        rows: Rows,
        visit: &mut impl FnMut(&mut Self, &[Word]) -> bool,
    ) -> bool {
        // With no key, the mask makes every fact pass.
        let (column, key, mask) = lookup
            .key
            .map_or((0, 0, 0), |(at, key)| (usize::from(at), self.read(script, key).0, u64::MAX));
        for row in rows {
            if self.burn(1)
                || (row[column].0 & mask == key
                    && self.unify_rest(script, lookup, row)
                    && visit(self, row))
            {
                return true;
            }
        }
        false
    }

    /// The first argument, if it is known beforehand.
    #[inline]
    fn owner(&self, script: &Script, lookup: &Lookup) -> Word {
        lookup.key.filter(|key| key.0 == 0).map_or(Word::NOTHING, |key| self.read(script, key.1))
    }

    #[inline(always)]
    fn unify_rest(&mut self, script: &Script, lookup: &Lookup, row: &[Word]) -> bool {
        let mut rest = lookup.rest;
        while rest != 0 {
            let at = rest.trailing_zeros() as usize;
            if !self.unify_one(script, script.terms[lookup.args.start as usize + at], row[at]) {
                return false;
            }
            rest &= rest - 1;
        }
        true
    }

    fn unify(&mut self, script: &Script, terms: &[Term], row: &[Word]) -> bool {
        terms.iter().zip(row).all(|(&term, &word)| self.unify_one(script, term, word))
    }

    /// Compares a term that has a value, and gives one to a term that has none.
    #[inline(always)]
    fn unify_one(&mut self, script: &Script, term: Term, word: Word) -> bool {
        match term {
            Term::Any => true,
            Term::Is(operand) => self.read(script, operand) == word,
            Term::Bind(slot) => {
                self.set(slot, word);
                true
            }
        }
    }

    /// Never ends a scan.
    #[inline]
    fn propose(&mut self, value: Word, distance: f64) -> bool {
        let age = self.candidates.len();
        self.candidates.push(Candidate { distance: distance.to_bits(), age, value });
        false
    }

    #[inline(always)]
    fn try_shuffled(
        &mut self,
        play: &Play,
        base: usize,
        item: Term,
        draw: u16,
        next: Address,
    ) -> bool {
        self.order_reads |= Reads::DRAWS;
        #[cfg(feature = "explore")]
        if let Some(width) = self.guidance.collecting {
            return self.try_each_first(play, base, item, next, width);
        }
        let draws = play.draws();
        self.try_candidates(play, base, item, next, |nth, left| {
            if left > 1 { draws.below(draw.into(), nth, left) } else { 0 }
        })
    }

    /// Tries and then drops the candidates from `base` on. `pick` chooses the `nth` from those left.
    #[inline(always)]
    fn try_candidates(
        &mut self,
        play: &Play,
        base: usize,
        item: Term,
        next: Address,
        pick: impl Fn(usize, usize) -> usize,
    ) -> bool {
        let (end, mut over) = (self.candidates.len(), false);
        for at in base..end {
            // The one that is passed over takes the place of the one that is picked.
            let (passed_over, picked) = (self.candidates[at].value, at + pick(at - base, end - at));
            let value = std::mem::replace(&mut self.candidates[picked].value, passed_over);
            if let Term::Bind(slot) = item {
                self.set(slot, value);
            }
            over = self.burn(1) || self.run(play, next);
            if over {
                break;
            }
        }
        self.candidates.truncate(base);
        over
    }
}
