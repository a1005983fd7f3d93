//! Walking on a stage with walls: along a path, and aside for whoever is in the way.

use std::collections::BTreeMap;
use std::sync::Arc;

use loiter_project::geometry::{distance, offset, part_way};
use loiter_project::stage::{Point, Time};
use loiter_runtime::World;
use rustc_hash::FxHashMap;

use super::paths::Paths;

/// Metres that a walker keeps to the side of anyone whom it passes.
const BERTH: f64 = 0.6;
/// It minds those who are at most so many metres ahead.
const LOOKAHEAD: f64 = 2.0;
/// Of those who crowd one square of that size, it minds only so many.
const MOST_MINDED: usize = 16;
/// It steps aside only if it could stay there for these metres ahead, so that it has time to step back.
const ROOM_AHEAD: [f64; 5] = [0.0, 0.2, 0.4, 0.6, 0.8];
/// How far it can step aside for each metre that it goes on.
const AGILITY: f64 = 1.0;

#[derive(Clone)]
pub(crate) struct Detours {
    paths: Arc<Paths>,
    trips: BTreeMap<usize, Trip>,
}

/// Stepping aside takes no time, so a trip ends when it was planned to.
#[derive(Clone)]
pub(crate) struct Trip {
    /// Its start, its corners and its end.
    points: Vec<Point>,
    metres: f64,
    times: [Time; 2],
    /// Where on its path it was last, how far along that is, and how far to the side it stood.
    on_path: Point,
    gone: f64,
    aside: [f64; 2],
}

impl Detours {
    pub fn new(paths: Paths) -> Self {
        Self { paths: paths.into(), trips: BTreeMap::new() }
    }

    /// The way to a point, up to `gap` metres short of it. `None` if there is none.
    pub fn trip(&self, world: &World, [from, to]: [Point; 2], gap: f64) -> Option<Trip> {
        let mut points = [vec![from], self.paths.corners(world, from, to)?].concat();
        let last = points[points.len() - 1];
        let left = distance(last, to);
        points.extend(
            (left > gap).then(|| if gap > 0.0 { part_way(last, to, 1.0 - gap / left) } else { to }),
        );
        let metres = points.windows(2).map(|leg| distance(leg[0], leg[1])).sum();
        Some(Trip { points, metres, times: [0; 2], on_path: from, gone: 0.0, aside: [0.0; 2] })
    }

    pub fn set_off(&mut self, actor: usize, trip: Trip, times: [Time; 2]) {
        self.trips.insert(actor, Trip { times, ..trip });
    }

    pub fn halt(&mut self, actor: usize) {
        self.trips.remove(&actor);
    }

    /// The corners that an actor has yet to pass, and its end.
    pub fn way_ahead(&self, actor: usize) -> &[Point] {
        self.trips.get(&actor).map_or(&[], |trip| &trip.points[trip.leg_at(trip.gone).0 + 1..])
    }

    /// Brings every trip up to `now`. Gives each walker with the way that it is heading.
    pub fn advance(
        &mut self,
        world: &World,
        now: Time,
        positions: &mut [Point],
        is_there: impl Fn(usize) -> bool,
    ) -> Vec<(usize, Point)> {
        let mut crowd: FxHashMap<[i64; 2], Vec<(usize, Point)>> = FxHashMap::default();
        for actor in (0..positions.len()).filter(|&actor| is_there(actor)) {
            let at = self.trips.get(&actor).map_or(positions[actor], |trip| trip.on_path);
            crowd.entry(square(at)).or_default().push((actor, at));
        }
        let (mut headings, paths) = (Vec::new(), &self.paths);
        let is_open = |from, to| world.has_wall_between(from, to) == Ok(false);
        self.trips.retain(|&actor, trip| {
            let [starts, ends] = trip.times;
            let share =
                if now < ends { (now - starts) as f64 / (ends - starts) as f64 } else { 1.0 };
            let stride =
                share * trip.metres - std::mem::replace(&mut trip.gone, share * trip.metres);
            let (leg, part) = trip.leg_at(trip.gone);
            let [from, to] = [trip.points[leg], trip.points[leg + 1]];
            let before = trip.on_path;
            trip.on_path = if now < ends { part_way(from, to, part) } else { to };
            let [x, y] = square(trip.on_path);
            let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
            let near =
                around.flat_map(|it| crowd.get(&it)).flat_map(|it| it.iter().take(MOST_MINDED));
            let others = near.filter(|other| other.0 != actor).map(|other| other.1);
            let has_room = |wish: &[f64; 2]| {
                let mut ahead = ROOM_AHEAD.iter().map(|metres| trip.point_at(trip.gone + metres));
                ahead.all(|it| paths.is_ground(moved(it, *wish)) && is_open(it, moved(it, *wish)))
            };
            let mut wishes = trip.ways_round(offset(from, to), others).into_iter().flatten();
            trip.step_aside(wishes.find(has_room).unwrap_or_default(), stride);
            let beside = moved(trip.on_path, trip.aside);
            if is_open(trip.on_path, beside) && is_open(positions[actor], beside) {
                positions[actor] = beside;
            } else {
                // The end of a wall can stand between it and its path. Then it goes back the way that it left.
                let can_rejoin = now >= ends || is_open(positions[actor], trip.on_path);
                positions[actor] = if can_rejoin { trip.on_path } else { before };
                trip.aside = [0.0; 2];
            }
            headings.push((actor, offset(from, to)));
            now < ends
        });
        headings
    }
}

impl Trip {
    pub fn metres(&self) -> f64 {
        self.metres
    }

    pub fn end(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    /// The number of the leg that is so many metres along, and the share of it that is behind.
    fn leg_at(&self, mut metres: f64) -> (usize, f64) {
        for (number, leg) in self.points.windows(2).enumerate() {
            let length = distance(leg[0], leg[1]);
            if metres < length {
                return (number, metres / length);
            }
            metres -= length;
        }
        (self.points.len() - 2, 1.0)
    }

    fn point_at(&self, metres: f64) -> Point {
        let (leg, part) = self.leg_at(metres);
        part_way(self.points[leg], self.points[leg + 1], part)
    }

    /// How far aside it could pass the nearest who is in its lane, the better way first. Two who meet head on
    /// both keep to the right.
    fn ways_round(
        &self,
        heading: Point,
        others: impl Iterator<Item = Point>,
    ) -> Option<[[f64; 2]; 2]> {
        let length = distance([0.0; 3], [heading[0], heading[1], 0.0]).max(f64::MIN_POSITIVE);
        let [x, y] = [heading[0] / length, heading[1] / length];
        let seen = others.map(|other| {
            let [across, along, _] = offset(self.on_path, other);
            (across * x + along * y, across * y - along * x)
        });
        let in_the_way = seen
            .filter(|(ahead, right)| (-BERTH..LOOKAHEAD).contains(ahead) && right.abs() < BERTH);
        let (_, right) = in_the_way.min_by(|one, other| one.0.total_cmp(&other.0))?;
        let berth = if right > 0.01 { -BERTH } else { BERTH };
        Some(
            [right + berth, right - berth]
                .map(|to_the_right| [to_the_right * y, -to_the_right * x]),
        )
    }

    fn step_aside(&mut self, [x, y]: [f64; 2], stride: f64) {
        let wish = [x - self.aside[0], y - self.aside[1]];
        let step = at_most(wish, stride * AGILITY);
        self.aside =
            at_most([self.aside[0] + step[0], self.aside[1] + step[1]], self.metres - self.gone);
    }
}

fn moved([x, y, z]: Point, by: [f64; 2]) -> Point {
    [x + by[0], y + by[1], z]
}

fn at_most([x, y]: [f64; 2], metres: f64) -> [f64; 2] {
    let length = (x * x + y * y).sqrt();
    if length > metres { [x * metres / length, y * metres / length] } else { [x, y] }
}

fn square(at: Point) -> [i64; 2] {
    [at[0], at[1]].map(|metres| (metres / LOOKAHEAD).floor() as i64)
}
