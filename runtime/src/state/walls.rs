//! The game's walls. They have no thickness and no top, so only the ground plan counts.

use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, Envelope, RTree, RTreeObject};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::nearby::Patch;
use crate::basics::geometry::{Flat, Point, Up};
use crate::basics::prefetch::prefetch;

/// A wall or a look is short if it lies within so many squares of ground.
const FEW_SQUARES: f64 = 16.0;

/// Its line on the ground, and its ends as the game gave them.
type Wall = GeomWithData<Line<Flat>, [Point; 2]>;

#[derive(Clone, Default)]
pub(crate) struct Walls {
    up: Up,
    tree: RTree<Wall>,
    /// The same walls again, so that a short look costs no more in a large world than in a small one.
    short: FxHashMap<[u64; 2], SmallVec<[Line<Flat>; 1]>>,
    long: RTree<Line<Flat>>,
}

impl Walls {
    pub fn new(up: Up, walls: Vec<[Point; 2]>) -> Self {
        let walls: Vec<Wall> = walls.into_iter().map(|it| wall(up, it)).collect();
        let mut all = Self { up, ..Self::default() };
        walls.iter().for_each(|wall| all.file(*wall.geom()));
        Self { tree: RTree::bulk_load(walls), ..all }
    }

    pub fn up(&self) -> Up {
        self.up
    }

    pub fn count(&self) -> usize {
        self.tree.size()
    }

    pub fn add(&mut self, ends: [Point; 2]) {
        let wall = wall(self.up, ends);
        self.file(*wall.geom());
        self.tree.insert(wall);
    }

    /// Says whether it was there, either way round.
    pub fn remove(&mut self, [from, to]: [Point; 2]) -> bool {
        let mut ways_round = [[from, to], [to, from]].into_iter();
        let removed = ways_round.find_map(|ends| self.tree.remove(&wall(self.up, ends)));
        removed.map(|wall| self.unfile(*wall.geom())).is_some()
    }

    /// In an order that does not depend on how they came.
    pub fn all(&self) -> Vec<[Point; 2]> {
        let mut all: Vec<_> = self.tree.iter().map(|wall| wall.data).collect();
        all.sort_unstable_by_key(|ends| ends.map(|end| end.map(f64::to_bits)));
        all
    }

    /// Whether one is between two points. Its very end is, so that no look slips through a corner.
    /// One that either point lies on is not.
    pub fn divide(&self, one: Point, other: Point) -> bool {
        let [one, other] = [one, other].map(|point| self.up.flat(point));
        let area = AABB::from_corners(one, other);
        let is_between = |line @ &Line { from, to }: &Line<Flat>| {
            line.envelope().intersects(&area)
                && side(from, to, one) * side(from, to, other) < 0.0
                && side(one, other, from) * side(one, other, to) <= 0.0
        };
        let Some(patch) = small_patch(Line::new(one, other)) else {
            return self
                .tree
                .locate_in_envelope_intersecting(&area)
                .any(|it| is_between(it.geom()));
        };
        patch.squares().filter_map(|square| self.short.get(&square)).flatten().any(is_between)
            || self.long.locate_in_envelope_intersecting(&area).any(is_between)
    }

    /// For a look that is about to be taken from a point.
    pub fn prefetch(&self, point: Flat) {
        let squares = Patch::between(point, point).squares();
        squares.filter_map(|square| self.short.get(&square)).for_each(|it| prefetch(&it[..]));
    }

    pub fn come_within(&self, metres: f64, point: Point) -> bool {
        self.tree.locate_within_distance(self.up.flat(point), metres * metres).next().is_some()
    }

    fn file(&mut self, line: Line<Flat>) {
        let Some(patch) = small_patch(line) else { return self.long.insert(line) };
        patch.squares().for_each(|square| self.short.entry(square).or_default().push(line));
    }

    fn unfile(&mut self, line: Line<Flat>) {
        let Some(patch) = small_patch(line) else {
            self.long.remove(&line);
            return;
        };
        for square in patch.squares() {
            let lines = self.short.entry(square).or_default();
            if let Some(at) = lines.iter().position(|&it| it == line) {
                lines.swap_remove(at);
            }
            if lines.is_empty() {
                self.short.remove(&square);
            }
        }
    }
}

fn small_patch(line: Line<Flat>) -> Option<Patch> {
    Some(Patch::between(line.from, line.to)).filter(|patch| patch.size() <= FEW_SQUARES)
}

fn wall(up: Up, ends: [Point; 2]) -> Wall {
    Wall::new(Line::new(up.flat(ends[0]), up.flat(ends[1])), ends)
}

/// Above 0 if a point is to the left of a line, and below 0 to the right.
fn side(from: Flat, to: Flat, point: Flat) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basics::draw::mix;

    #[test]
    fn short_and_long_looks_meet_short_and_long_walls_as_they_come_and_go() {
        let number = |seed: u64, most: u64| (mix(seed) % (2 * most + 1)) as f64 - most as f64;
        let ends = |seed: u64| {
            let [x, y] = [0, 1].map(|it| number(8 * seed + it, 150));
            let most = if seed.is_multiple_of(8) { 120 } else { 16 };
            [[x, y, 0.0], [x + number(8 * seed + 2, most), y + number(8 * seed + 3, most), 0.0]]
        };
        let mut walls = Walls::new(Up::default(), (0..60).map(ends).collect());
        (40..120).map(ends).for_each(|wall| walls.add(wall));
        assert!((20..50).map(ends).all(|[from, to]| walls.remove([to, from])));
        let (left, mut hidden) = (walls.all(), 0);
        for [one, other] in (1000..3000).map(ends) {
            let [here, there] = [one, other].map(|it| walls.up.flat(it));
            let is_crossed = left.iter().any(|wall| {
                let [from, to] = wall.map(|it| walls.up.flat(it));
                side(from, to, here) * side(from, to, there) < 0.0
                    && side(here, there, from) * side(here, there, to) <= 0.0
            });
            assert_eq!(walls.divide(one, other), is_crossed, "{one:?} to {other:?}");
            hidden += usize::from(is_crossed);
        }
        assert!((200..1800).contains(&hidden), "{hidden}");
    }
}
