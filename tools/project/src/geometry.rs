//! Straight lines between the points of a stage.

use crate::stage::Point;

/// The way from one point to another.
pub fn offset(from: Point, to: Point) -> Point {
    [0, 1, 2].map(|axis| to[axis] - from[axis])
}

/// In metres.
pub fn distance(from: Point, to: Point) -> f64 {
    offset(from, to).iter().map(|part| part * part).sum::<f64>().sqrt()
}

/// The point that lies this share of the way along.
#[inline]
pub fn part_way(from: Point, to: Point, share: f64) -> Point {
    let along = |axis: usize| from[axis] + (to[axis] - from[axis]) * share;
    [along(0), along(1), along(2)]
}
