//! The instructions that notice who is near and what is in sight, and that find points to stand on.

use std::f64::consts::TAU;

use super::matcher::Matcher;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::event::FaultKind;
use crate::basics::geometry::{Flat, Point, distance};
use crate::basics::spot::Spot;
use crate::basics::value::Word;
use crate::format::{Address, Instruction, ME, Sense, Span, Term};
use crate::limits;
use crate::program::ops::registers::Choice;
use crate::state::nearby::Patch;
use crate::state::news::Topic;
use crate::state::reads::Reads;

/// One who walks unseen looks so many metres further, and looks again when it has gone as far.
const LOOKAHEAD: f64 = 8.0;
/// No spot is nearer to a wall than these metres.
const ELBOW_ROOM: f64 = 0.4;
/// Metres from one person to the next in a ring or a queue.
const SPACING: f64 = 1.0;
const SMALLEST_RING: f64 = 0.625;

type Sensed<T> = Result<T, FaultKind>;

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
        let (centre, own_speed) = self.watch(around)?;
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
            shared.visit_around(patch, consider);
        } else if let Some(found) = shared.locate(only).filter(|_| !shared.is_a_director(only)) {
            consider(only, found.0);
        }
        machine.wake_in = machine.wake_in.min(soonest);
        machine.spend(steps);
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
        Ok(shared.sees((viewer, from), to))
    }

    /// Spots lie on one grid for the whole world, so that two actors who pick the same one can tell.
    fn list_spots(&mut self, around: Word, [least, most]: [f64; 2]) -> Sensed<()> {
        let (shared, centre) = (self.view.shared, self.watch_closely(around)?);
        let (walls, me) = (&shared.senses.walls, self.machine.get(ME));
        if most > limits::SPOT_REACH {
            return Err(FaultKind::TooFar);
        }
        spot_at(centre)?;
        self.machine.follow(Topic::Walls);
        let own = self.view.position_of(me).filter(|_| !shared.is_a_director(me));
        let (origin, moves) = own.unwrap_or((centre, Reads::NOTHING));
        self.machine.order_reads |= moves;
        let step = if most - least < 1.0 { 0.5 } else { 1.0 };
        let lines = |middle: f64| {
            let steps = ((middle - most) / step).ceil() as i64..=((middle + most) / step) as i64;
            steps.map(move |count| count as f64 * step)
        };
        let [across, along] = walls.up().flat(centre);
        for flat in lines(across).flat_map(|x| lines(along).map(move |y| [x, y])) {
            let point = walls.up().level_with(centre, flat);
            self.machine.spend(4);
            if (least..=most).contains(&distance(centre, point))
                && !walls.come_within(ELBOW_ROOM, point)
                && !walls.divide(centre, point)
                && let Ok(spot) = spot_at(point)
            {
                self.machine.by_distance.push((distance(origin, point).to_bits(), 0, spot));
            }
        }
        self.list_nearest_first();
        Ok(())
    }

    /// The scene's actors stand in the order they joined, so a newcomer's gap opens beside the first.
    fn list_place_in_ring(&mut self, around: Word) -> Sensed<()> {
        let (centre, scene) = (self.watch_closely(around)?, self.view.scene);
        self.machine.reads |= Reads::MEMBERS;
        let Some(seat) = scene.seat_of(self.machine.get(ME)) else { return Ok(()) };
        let count = scene.members.len() as f64;
        let radius = SMALLEST_RING.max(count * SPACING / TAU);
        let (sine, cosine) = libm::sincos(TAU * seat as f64 / count);
        self.list_beside(centre, [cosine * radius, sine * radius])
    }

    /// A queue is all who share a role and a state, in the order in which they entered that.
    fn list_place_in_queue(&mut self, head: Word, number: Span) -> Sensed<()> {
        let (position, scene) = (self.watch_closely(head)?, self.view.scene);
        self.machine.reads |= Reads::MEMBERS | Reads::STATES;
        self.machine.spend(scene.members.len());
        let Some(seat) = scene.seat_of(self.machine.get(ME)) else { return Ok(()) };
        let own = &scene.members[seat];
        let up_to_me = scene.members.iter().enumerate().filter(|&(other_seat, other)| {
            (other.role, other.state) == (own.role, own.state)
                && (other.entered, other_seat) <= (own.entered, seat)
        });
        let place = up_to_me.count() as f64;
        if !self.unify(number, &[Word::number(place).unwrap_or(Word::ZERO)]) {
            return Ok(());
        }
        let shared = self.view.shared;
        let [x, y] = shared.senses.walls.up().flat(shared.entities.facing(head).map(f64::from));
        let length = (x * x + y * y).sqrt();
        let way = if length > 0.0 { [x / length, y / length] } else { [1.0, 0.0] };
        self.list_beside(position, way.map(|part| part * place * SPACING))
    }

    fn list_beside(&mut self, centre: Point, offset: Flat) -> Sensed<()> {
        let up = self.view.shared.senses.walls.up();
        let [x, y] = up.flat(centre);
        let spot = spot_at(up.level_with(centre, [x + offset[0], y + offset[1]]))?;
        self.machine.candidates.push(spot);
        Ok(())
    }

    fn list_nearest_first(&mut self) {
        let machine = &mut *self.machine;
        machine.by_distance.sort_unstable();
        machine.by_distance.dedup();
        machine.candidates.extend(machine.by_distance.drain(..).map(|(_, _, found)| found));
    }

    /// Where something is, and how fast it is moving by itself. The scene is told of any other change.
    fn watch(&mut self, thing: Word) -> Sensed<(Point, f64)> {
        let (position, moves) = self.locate(thing).ok_or(FaultKind::WrongKind)?;
        match thing.as_actor() {
            Some(actor) => self.machine.follow(Topic::Pose(actor.0.index)),
            None => self.machine.reads |= moves,
        }
        Ok((position, self.view.shared.speed_of(thing)))
    }

    /// The same where every step that it takes makes a difference.
    fn watch_closely(&mut self, thing: Word) -> Sensed<Point> {
        let (position, speed) = self.watch(thing)?;
        self.machine.wake_in = self.machine.wake_in.min(time_to_cover(0.0, speed));
        Ok(position)
    }
}

fn spot_at(point: Point) -> Sensed<Word> {
    Spot::new(point).map(Word::point).map_err(|_| FaultKind::TooFar)
}

/// A little less than that, to cover rounding.
fn time_to_cover(metres: f64, speed: f64) -> f64 {
    if speed > 0.0 { (metres.abs() / speed - 1e-5).max(0.0) } else { f64::INFINITY }
}
