//! The instructions that notice who is near and what is in sight.

use super::matcher::Matcher;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::event::FaultKind;
use crate::basics::geometry::{Point, distance};
use crate::basics::spot::Spot;
use crate::basics::value::Word;
use crate::format::{Address, Instruction, ME, Sense, Span, Term};
use crate::program::ops::registers::Choice;
use crate::state::nearby::Patch;
use crate::state::news::Topic;
use crate::state::reads::Reads;

/// One who walks unseen looks so many metres further, and looks again when it has gone as far.
const LOOKAHEAD: f64 = 8.0;
/// The ground that a `.near` has just followed is among so many topics.
const RECENT_TOPICS: usize = 20;

pub(super) type Sensed<T> = Result<T, FaultKind>;

impl<S: FactSource, W: Watcher + ?Sized> Matcher<'_, S, W> {
    /// Takes the next thing that a sense has found. `earlier` is how far it had got.
    #[inline(never)]
    pub(super) fn sense(
        &mut self,
        at: usize,
        (by, args): (Sense, Span),
        earlier: Option<Choice>,
    ) -> Option<Choice> {
        let first = self.machine.candidates.len();
        if earlier.is_none()
            && let Err(kind) = self.list_sensed(by, args)
        {
            self.machine.candidates.truncate(first);
            self.fault(at, kind);
            return None;
        }
        let choice = earlier.unwrap_or_else(|| self.listed_from(at, first));
        let terms = &self.view.script.terms[args.range()][by.outputs()];
        self.take(choice, 0, terms.last().copied().unwrap_or(Term::Any))
    }

    /// What the first `.spot` of a condition has found in the present match.
    pub fn spot_of(&self, entry: Address) -> Option<Spot> {
        let script = self.view.script;
        script.code_from(entry).find_map(|(_, instruction)| {
            let Instruction::Sense { by: Sense::Spot, args } = instruction else { return None };
            let Term::Bind(slot) = *script.terms[args.range()].last()? else { return None };
            self.machine.get(slot).as_point()
        })
    }

    /// Adds the values that its last output could have to the candidates.
    fn list_sensed(&mut self, by: Sense, args: Span) -> Sensed<()> {
        let mut row = [Word::NOTHING; _];
        let (script, first) = (self.view.script, self.machine.candidates.len());
        let values = self.machine.row(script, args, &mut row);
        let number = |position: usize| values[position].as_number().ok_or(FaultKind::WrongKind);
        match by {
            Sense::Near => self.list_near(values[0], number(1)?, values[2])?,
            Sense::Sees => {
                let sees = self.sees(values[0], values[1])?;
                self.machine.candidates.extend(sees.then_some(Word::ZERO));
            }
            Sense::Spot => self.list_spots(values[0], [number(1)?, number(2)?])?,
            Sense::Formation => self.list_place_in_ring(values[0])?,
            Sense::Queue => {
                self.list_place_in_queue(values[0], Span { start: args.start + 1, len: 1 })?
            }
        }
        if let Some(Term::Is(known)) = script.terms[args.range()][by.outputs()].last() {
            let known = self.machine.read(script, *known);
            let is_found = self.machine.candidates.drain(first..).any(|found| found == known);
            self.machine.candidates.extend(is_found.then_some(known));
        }
        Ok(())
    }

    fn list_near(&mut self, only: Word, metres: f64, around: Word) -> Sensed<()> {
        let (shared, me) = (self.view.shared, self.machine.get(ME));
        let (centre, moves) = self.locate(around).ok_or(FaultKind::WrongKind)?;
        let own_speed = shared.speed_of(around);
        let (machine, mut soonest, mut steps) = (&mut *self.machine, f64::INFINITY, 8);
        if own_speed > 0.0 && only == Word::NOTHING {
            soonest = LOOKAHEAD / own_speed;
        }
        let patch = Patch::around(
            shared.senses.walls.up().flat(centre),
            if own_speed > 0.0 { metres + LOOKAHEAD } else { metres },
        );
        match only.as_actor() {
            Some(actor) => machine.follow(Topic::Pose(actor.0.index)),
            None => patch.topics_to_follow().for_each(|topic| machine.follow(topic)),
        }
        let mut consider = |other: Word, position: Point| {
            let Some(actor) = other.as_actor().filter(|_| other != around && other != me) else {
                return;
            };
            let gap = distance(centre, position);
            soonest = soonest.min(time_to_cover(gap - metres, own_speed + shared.speed_of(other)));
            let age = shared.entities.actors[actor.0.index].birth as usize;
            machine.by_distance.extend((gap <= metres).then_some((gap.to_bits(), age, other)));
            steps += 2;
        };
        if only == Word::NOTHING {
            // Mostly `.sees` comes next, and the wait for its walls can be one with that for the people.
            shared.senses.walls.prefetch(shared.senses.walls.up().flat(centre));
            shared.visit_around(patch, consider);
        } else if let Some(found) = shared.locate(only).filter(|_| !shared.is_a_director(only)) {
            consider(only, found.0);
        }
        machine.wake_in = machine.wake_in.min(soonest);
        machine.spend(steps);
        self.follow_pose(around, centre, moves);
        self.list_nearest_first();
        Ok(())
    }

    fn sees(&mut self, viewer: Word, thing: Word) -> Sensed<bool> {
        let shared = self.view.shared;
        let ((from, own_speed), (to, speed)) = (self.watch(viewer)?, self.watch(thing)?);
        let beyond = (distance(from, to) - shared.sight_of(viewer).metres).max(0.0);
        self.machine.wake_in = self.machine.wake_in.min(time_to_cover(beyond, own_speed + speed));
        self.machine.follow(Topic::Walls);
        self.machine.spend(16);
        Ok(shared.hides((viewer, from), to).is_none())
    }

    pub(super) fn list_nearest_first(&mut self) {
        let machine = &mut *self.machine;
        machine.by_distance.sort_unstable();
        machine.by_distance.dedup();
        machine.candidates.extend(machine.by_distance.drain(..).map(|(_, _, found)| found));
    }

    /// Where something is, and how fast it is moving by itself. The scene is told of any other change.
    fn watch(&mut self, thing: Word) -> Sensed<(Point, f64)> {
        let (position, moves) = self.locate(thing).ok_or(FaultKind::WrongKind)?;
        self.follow_pose(thing, position, moves);
        Ok((position, self.view.shared.speed_of(thing)))
    }

    /// News of the ground on which an actor stands is news of the actor too.
    fn follow_pose(&mut self, thing: Word, position: Point, moves: Reads) {
        let Some(actor) = thing.as_actor() else { return self.machine.reads |= moves };
        let (shared, topics) = (self.view.shared, &self.machine.afar.topics);
        let ground = Patch::topic_at(shared.senses.walls.up().flat(position));
        let is_followed = topics.iter().rev().take(RECENT_TOPICS).any(|&it| it == ground);
        if is_followed && shared.speed_of(thing) == 0.0 {
            self.machine.reads |= Reads::AFAR;
        } else {
            self.machine.follow(Topic::Pose(actor.0.index));
        }
    }

    /// The same where every step that it takes makes a difference.
    pub(super) fn watch_closely(&mut self, thing: Word) -> Sensed<Point> {
        let (position, speed) = self.watch(thing)?;
        self.machine.wake_in = self.machine.wake_in.min(time_to_cover(0.0, speed));
        Ok(position)
    }
}

/// A little less than that, to cover rounding.
fn time_to_cover(metres: f64, speed: f64) -> f64 {
    if speed > 0.0 { (metres.abs() / speed - 1e-5).max(0.0) } else { f64::INFINITY }
}
