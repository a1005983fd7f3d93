//! The instructions that list their candidates first, to try them at random or by distance.

use super::matcher::Matcher;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::event::FaultKind;
use crate::basics::geometry::distance;
use crate::basics::value::Word;
use crate::format::{ME, Operand, Term};
use crate::program::ops::registers::Choice;
use crate::program::probes::Probe;
use crate::state::news::Topic;
use crate::state::reads::Reads;

impl<'a, S: FactSource, W: Watcher + ?Sized> Matcher<'a, S, W> {
    #[inline(always)]
    pub(super) fn list_actors(&mut self, at: usize, actor: Term, but_me: bool) -> Choice {
        if self.view.script.lives.is_director {
            return self.list_people(at, actor);
        }
        self.machine.reads |= Reads::MEMBERS;
        let (first, members) = (self.machine.candidates.len(), &self.view.scene.members);
        let excluded = if but_me { self.machine.get(ME) } else { Word::NOTHING };
        let only = actor.operand().map(|operand| self.machine.read(self.view.script, operand));
        for member in members {
            if member.actor != excluded && only.is_none_or(|only| only == member.actor) {
                self.machine.candidates.push(member.actor);
            }
        }
        self.machine.spend(members.len());
        self.listed_from(at, first)
    }

    /// A director's actors are all there are.
    #[cold]
    fn list_people(&mut self, at: usize, actor: Term) -> Choice {
        self.machine.follow(Topic::Everyone);
        let (first, shared) = (self.machine.candidates.len(), self.view.shared);
        let only = actor.operand().map(|operand| self.machine.read(self.view.script, operand));
        let people = shared.people_from(0).map(|(_, person)| person);
        self.machine.candidates.extend(people.filter(|&it| only.is_none_or(|only| only == it)));
        self.machine.spend(shared.entities.actors.places());
        self.listed_from(at, first)
    }

    /// None can be left out ahead, since that would change what is drawn.
    #[inline(never)]
    pub(super) fn list_items(&mut self, at: usize, probe: &Probe) -> Choice {
        let first = self.machine.candidates.len();
        let items = self.items(at, probe);
        self.machine.candidates.extend(items);
        self.listed_from(at, first)
    }

    /// `None` after a fault.
    #[inline(never)]
    pub(super) fn list_by_distance(
        &mut self,
        at: usize,
        probe: &Probe,
        from: Operand,
    ) -> Option<Choice> {
        let view = self.view;
        let Some((origin, moves)) = self.locate(self.machine.read(view.script, from)) else {
            self.fault(at, FaultKind::WrongKind);
            return None;
        };
        self.machine.order_reads |= moves;
        // Its moving changes only the order, but its going away makes the test false.
        self.machine.reads |= if moves == Reads::POSES { Reads::MEMBERS } else { moves };
        let (first, may_filter) = (self.machine.candidates.len(), !self.watcher.is_watching());
        for item in self.items(at, probe) {
            if (!may_filter || self.passes_filters(at, probe, item))
                && let Some((position, moves)) = view.position_of(item)
            {
                self.machine.order_reads |= moves;
                let age = self.machine.by_distance.len();
                self.machine.by_distance.push((distance(origin, position).to_bits(), age, item));
            }
        }
        self.machine.by_distance.sort_unstable();
        self.machine.candidates.extend(self.machine.by_distance.drain(..).map(|(_, _, item)| item));
        Some(self.listed_from(at, first))
    }

    #[inline(always)]
    pub(super) fn take_at_random(
        &mut self,
        choice: Choice,
        item: Term,
        draw: u16,
    ) -> Option<Choice> {
        self.machine.order_reads |= Reads::DRAWS;
        let (nth, left) =
            (choice.cursor as usize, (choice.end - choice.first - choice.cursor) as usize);
        let is_drawn = left > 1 && !self.watcher.keeps_order();
        let picked = if is_drawn { self.view.draws().below(draw.into(), nth, left) } else { 0 };
        self.take(choice, picked, item)
    }

    /// Takes one of the candidates that are left, or with none drops them all.
    #[inline(always)]
    pub(super) fn take(&mut self, choice: Choice, picked: usize, item: Term) -> Option<Choice> {
        let (next, candidates) =
            ((choice.first + choice.cursor) as usize, &mut self.machine.candidates);
        if next == choice.end as usize {
            candidates.truncate(choice.first as usize);
            return None;
        }
        candidates.truncate(choice.end as usize);
        // The one that is passed over takes the place of the one that is picked.
        let passed_over = candidates[next];
        let value = std::mem::replace(&mut candidates[next + picked], passed_over);
        if let Term::Bind(slot) = item {
            self.machine.set(slot, value);
        }
        Some(Choice { cursor: choice.cursor + 1, ..choice })
    }

    /// The values of a relation of one argument that the instruction's item could be.
    fn items(&mut self, at: usize, probe: &Probe) -> impl Iterator<Item = Word> + use<'a, S, W> {
        self.note_reading(probe);
        let (key, owner) = (probe.key.read(&self.machine.slots), self.known_owner(probe));
        let tables = if self.is_dead_end(at, probe) { 0 } else { usize::MAX };
        let steps: usize =
            self.tables(probe, owner).take(tables).map(|words| words.len().max(1)).sum();
        self.machine.spend(steps);
        let items = self.tables(probe, owner).take(tables).flatten().copied();
        items.filter(move |&item| key == Word::NOTHING || key == item)
    }

    #[inline(always)]
    pub(super) fn listed_from(&self, at: usize, first: usize) -> Choice {
        let end = self.machine.candidates.len() as u32;
        Choice { at: at as u32, cursor: 0, first: first as u32, end }
    }
}
