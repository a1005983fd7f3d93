//! The game's walls. They have no thickness and no top, so only the ground plan counts.

use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};

use crate::basics::geometry::{Flat, Point, Up};

/// Its line on the ground, and its ends as the game gave them.
type Wall = GeomWithData<Line<Flat>, [Point; 2]>;

#[derive(Clone, Default)]
pub(crate) struct Walls {
    up: Up,
    tree: RTree<Wall>,
}

impl Walls {
    pub fn new(up: Up, walls: Vec<[Point; 2]>) -> Self {
        Self { up, tree: RTree::bulk_load(walls.into_iter().map(|it| wall(up, it)).collect()) }
    }

    pub fn up(&self) -> Up {
        self.up
    }

    pub fn count(&self) -> usize {
        self.tree.size()
    }

    pub fn add(&mut self, ends: [Point; 2]) {
        self.tree.insert(wall(self.up, ends));
    }

    /// Says whether it was there, either way round.
    pub fn remove(&mut self, [from, to]: [Point; 2]) -> bool {
        [[from, to], [to, from]].iter().any(|&it| self.tree.remove(&wall(self.up, it)).is_some())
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
        self.tree.locate_in_envelope_intersecting(&AABB::from_corners(one, other)).any(|wall| {
            let Line { from, to } = *wall.geom();
            side(from, to, one) * side(from, to, other) < 0.0
                && side(one, other, from) * side(one, other, to) <= 0.0
        })
    }

    pub fn come_within(&self, metres: f64, point: Point) -> bool {
        self.tree.locate_within_distance(self.up.flat(point), metres * metres).next().is_some()
    }
}

fn wall(up: Up, ends: [Point; 2]) -> Wall {
    Wall::new(Line::new(up.flat(ends[0]), up.flat(ends[1])), ends)
}

/// Above 0 if a point is to the left of a line, and below 0 to the right.
fn side(from: Flat, to: Flat, point: Flat) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}
