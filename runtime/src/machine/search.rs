//! The instructions that look through facts and actors.
//!
//! Those that try alternatives run the rest of the condition for each, and like
//! [`Machine::run`] say whether the search is over.

use super::{Machine, Reads};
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
    value: Word,
}

impl Machine {
    #[inline]
    pub(super) fn each(&mut self, play: &Play, relation: u16, args: Span, next: Address) -> bool {
        let terms = &play.script.terms[args.range()];
        self.scan(play, relation, terms.first(), |machine, row| {
            machine.unify(play.script, terms, row) && machine.run(play, next)
        })
    }

    #[inline]
    pub(super) fn has(&mut self, play: &Play, relation: u16, args: Span) -> bool {
        let terms = &play.script.terms[args.range()];
        let owner = terms.first().map_or(Word::NOTHING, |term| self.value(play.script, *term));
        if let Some((space, at)) = play.table(relation, owner)
            && space.is_indexed()
            && !terms.contains(&Term::Any)
        {
            self.reads |= Reads::relation(relation) | Reads::MEMBERS;
            return space.contains(at, self.row(play.script, args, &mut [Word::NOTHING; _]));
        }
        self.scan(play, relation, terms.first(), |machine, row| {
            machine.unify(play.script, terms, row)
        })
    }

    pub(super) fn oldest(&mut self, play: &Play, relation: u16, args: Span) -> bool {
        let terms = &play.script.terms[args.range()];
        let mut matched = false;
        self.scan(play, relation, None, |machine, row| {
            matched = machine.unify(play.script, terms, row);
            true
        });
        matched
    }

    pub(super) fn any_of(
        &mut self,
        play: &Play,
        relation: u16,
        item: Term,
        draw: u16,
        next: Address,
    ) -> bool {
        let base = self.candidates.len();
        self.scan(play, relation, Some(&item), |machine, row| {
            machine.propose(play.script, item, row[0], 0.0);
            false
        });
        self.try_shuffled(play, base, item, draw, next)
    }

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
        for member in members.iter().filter(|member| member.actor != excluded) {
            self.propose(play.script, actor, member.actor, 0.0);
        }
        self.burn(members.len());
        self.try_shuffled(play, base, actor, draw, next)
    }

    pub(super) fn closest_of(
        &mut self,
        play: &Play,
        relation: u16,
        item: Term,
        from: Operand,
        at: Address,
    ) -> bool {
        let Some((origin, moves)) = play.pose_of(self.read(play.script, from)) else {
            return self.trip(at, FaultKind::WrongKind);
        };
        self.order_reads |= moves;
        // Its moving changes only the order, but its going away makes the test false.
        self.reads |= if moves == Reads::OUTSIDE { moves } else { Reads::MEMBERS };
        let base = self.candidates.len();
        self.scan(play, relation, Some(&item), |machine, row| {
            if let Some((pose, moves)) = play.pose_of(row[0]) {
                machine.order_reads |= moves;
                machine.propose(
                    play.script,
                    item,
                    row[0],
                    distance(origin.position, pose.position),
                );
            }
            false
        });
        self.candidates[base..].sort_unstable();
        self.try_candidates(play, base, item, at + 1, |_, _| 0)
    }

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

    /// Visits the facts of a relation in order until `visit` says stop. The first argument, if it
    /// has a value, spares a look at other actors' facts.
    #[inline]
    fn scan(
        &mut self,
        play: &Play,
        relation: u16,
        first: Option<&Term>,
        mut visit: impl FnMut(&mut Self, &[Word]) -> bool,
    ) -> bool {
        self.reads |= Reads::relation(relation);
        let mut owners = 0..0;
        let mut rows = Rows::NONE;
        if play.script.relation(relation).scope == Scope::Actor {
            self.reads |= Reads::MEMBERS;
            let owner = first.map_or(Word::NOTHING, |term| self.value(play.script, *term));
            if owner == Word::NOTHING {
                owners = 0..play.here.scene.members.len();
            } else {
                rows = play.rows(relation, owner);
            }
        } else {
            rows = play.rows(relation, Word::NOTHING);
        }
        loop {
            if rows.any(|row| self.burn(1) || visit(self, row)) {
                return true;
            }
            let Some(seat) = owners.next() else { return false };
            self.burn(1);
            rows = play.rows(relation, play.here.scene.members[seat].actor);
        }
    }

    /// Compares the terms that have values, and gives values to the others.
    #[inline]
    fn unify(&mut self, script: &Script, terms: &[Term], row: &[Word]) -> bool {
        terms.iter().zip(row).all(|(term, &word)| match *term {
            Term::Any => true,
            Term::Is(operand) => self.read(script, operand) == word,
            Term::Bind(slot) => {
                self.set(slot, word);
                true
            }
        })
    }

    #[inline]
    fn propose(&mut self, script: &Script, item: Term, value: Word, distance: f64) {
        if item.operand().is_none_or(|wanted| self.read(script, wanted) == value) {
            let age = self.candidates.len();
            self.candidates.push(Candidate { distance: distance.to_bits(), age, value });
        }
    }

    fn try_shuffled(
        &mut self,
        play: &Play,
        base: usize,
        item: Term,
        draw: u16,
        next: Address,
    ) -> bool {
        self.order_reads |= Reads::DRAWS;
        let draws = play.draws();
        self.try_candidates(play, base, item, next, |nth, left| draws.below(draw.into(), nth, left))
    }

    /// Tries and then drops the candidates from `base` on. `pick` chooses the `nth` from those left.
    #[inline]
    fn try_candidates(
        &mut self,
        play: &Play,
        base: usize,
        item: Term,
        next: Address,
        pick: impl Fn(usize, usize) -> usize,
    ) -> bool {
        let end = self.candidates.len();
        let over = (base..end).any(|at| {
            self.candidates.swap(at, at + pick(at - base, end - at));
            if let Term::Bind(slot) = item {
                self.set(slot, self.candidates[at].value);
            }
            self.run(play, next)
        });
        self.candidates.truncate(base);
        over
    }
}
