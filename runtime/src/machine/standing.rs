//! The instructions that find points to stand on: anywhere around something, in a ring, or in a line.

use std::f64::consts::TAU;

use smallvec::SmallVec;

use super::matcher::Matcher;
use super::senses::Sensed;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::event::FaultKind;
use crate::basics::geometry::{Flat, Point, distance};
use crate::basics::spot::Spot;
use crate::basics::value::Word;
use crate::format::{ME, Span};
use crate::limits;
use crate::state::news::Topic;
use crate::state::reads::Reads;
use crate::state::walls::Walls;

/// No point is nearer to a wall than these metres.
const ELBOW_ROOM: f64 = 0.4;
/// Metres from one person to the next in a ring or a line.
const SPACING: f64 = 1.0;
const SMALLEST_RING: f64 = 0.625;
/// Among walls, a ring is tried at so many points for each of its actors, and at these sizes.
const RING_POINTS: usize = 8;
const RING_SIZES: [f64; 4] = [1.0, 1.5, 2.0, 4.0];

impl<S: FactSource, W: Watcher + ?Sized> Matcher<'_, S, W> {
    /// Spots lie on one grid for the whole world, so that two actors who pick the same one can tell.
    pub(super) fn list_spots(&mut self, around: Word, [least, most]: [f64; 2]) -> Sensed<()> {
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
                && is_open(walls, centre, point)
                && let Ok(spot) = spot_at(point)
            {
                self.machine.by_distance.push((distance(origin, point).to_bits(), 0, spot));
            }
        }
        self.list_nearest_first();
        Ok(())
    }

    /// The scene's actors stand in the order they joined, so a newcomer's gap opens beside the first.
    /// Walls leave them an arc, which is the wider for being short.
    pub(super) fn list_place_in_ring(&mut self, around: Word) -> Sensed<()> {
        let (centre, scene) = (self.watch_closely(around)?, self.view.scene);
        self.machine.reads |= Reads::MEMBERS;
        self.machine.follow(Topic::Walls);
        let Some(seat) = scene.seat_of(self.machine.get(ME)) else { return Ok(()) };
        let (count, walls) = (scene.members.len(), &self.view.shared.senses.walls);
        let all = if walls.count() == 0 { count } else { count * RING_POINTS };
        let mut best = (0.0, None);
        for size in RING_SIZES {
            let radius = size * SMALLEST_RING.max(count as f64 * SPACING / TAU);
            let point = |number: usize| {
                let (sine, cosine) = libm::sincos(TAU * number as f64 / all as f64);
                beside(walls, centre, [cosine * radius, sine * radius])
            };
            if walls.count() == 0 {
                best.1 = Some(point(seat));
                break;
            }
            self.machine.spend(8 * all);
            let open = || (0..all).map(point).filter(|&it| is_open(walls, centre, it));
            let length = open().count();
            let room = size * length as f64 / all as f64;
            if length >= count && room > best.0 {
                best = (room, open().nth(seat * length / count));
            }
            if best.0 >= 1.0 {
                break;
            }
        }
        self.machine.candidates.extend(best.1.map(spot_at).transpose()?);
        Ok(())
    }

    /// A line is all who share a role and a state, in the order in which they entered that.
    pub(super) fn list_place_in_queue(&mut self, head: Word, number: Span) -> Sensed<()> {
        let (position, scene) = (self.watch_closely(head)?, self.view.scene);
        self.machine.reads |= Reads::MEMBERS | Reads::STATES;
        self.machine.spend(scene.members.len());
        let Some(seat) = scene.seat_of(self.machine.get(ME)) else { return Ok(()) };
        let own = &scene.members[seat];
        let up_to_me = scene.members.iter().enumerate().filter(|&(other_seat, other)| {
            (other.role, other.state) == (own.role, own.state)
                && (other.entered, other_seat) <= (own.entered, seat)
        });
        let place = up_to_me.count();
        if !self.unify(number, &[Word::number(place as f64).unwrap_or(Word::ZERO)]) {
            return Ok(());
        }
        let (shared, walls) = (self.view.shared, &self.view.shared.senses.walls);
        let [x, y] = walls.up().flat(shared.entities.facing(head).map(f64::from));
        let length = (x * x + y * y).sqrt();
        let way = if length > 0.0 { [x / length, y / length] } else { [1.0, 0.0] };
        self.machine.follow(Topic::Walls);
        self.machine.spend(8 * place);
        let point = end_of_line(walls, position, way.map(|part| part * SPACING), place);
        self.machine.candidates.extend(point.map(spot_at).transpose()?);
        Ok(())
    }
}

/// A line turns where it meets a wall or itself. `None` if it cannot be that long.
fn end_of_line(walls: &Walls, head: Point, [x, y]: Flat, length: usize) -> Option<Point> {
    // Places are counted in steps ahead and to the left of the head.
    let point = |[ahead, left]: [i32; 2]| {
        let [ahead, left] = [ahead, left].map(f64::from);
        beside(walls, head, [ahead * x - left * y, ahead * y + left * x])
    };
    if walls.count() == 0 {
        return Some(point([length as i32, 0]));
    }
    let (mut taken, mut way) = (SmallVec::<[_; 16]>::from_slice(&[[0, 0]]), [1, 0]);
    for last in 0..length {
        let from = taken[last];
        let step = |[ahead, left]: [i32; 2]| [from[0] + ahead, from[1] + left];
        way = [way, [-way[1], way[0]], [way[1], -way[0]]].into_iter().find(|&it| {
            !taken.contains(&step(it)) && is_open(walls, point(from), point(step(it)))
        })?;
        taken.push(step(way));
    }
    Some(point(taken[length]))
}

fn is_open(walls: &Walls, from: Point, point: Point) -> bool {
    !walls.come_within(ELBOW_ROOM, point) && !walls.divide(from, point)
}

fn beside(walls: &Walls, centre: Point, offset: Flat) -> Point {
    let [x, y] = walls.up().flat(centre);
    walls.up().level_with(centre, [x + offset[0], y + offset[1]])
}

fn spot_at(point: Point) -> Sensed<Word> {
    Spot::new(point).map(Word::point).map_err(|_| FaultKind::TooFar)
}
