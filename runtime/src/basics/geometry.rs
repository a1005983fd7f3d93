//! Positions and directions. Only operations that IEEE 754 defines exactly are used.

use serde::{Deserialize, Serialize};

use super::error::Error;
use crate::limits;

pub(crate) type Point = [f64; 3];

/// A point or a direction as seen from above.
pub(crate) type Flat = [f64; 2];

/// The axis of a world that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Up {
    /// The ground is `y` and `z`.
    X,
    /// The ground is `x` and `z`, as in Unity, Bevy and Godot.
    Y,
    /// The ground is `x` and `y`, as in Unreal, in a flat game and on a stage.
    #[default]
    Z,
}

impl Up {
    fn ground(self) -> [usize; 2] {
        [[1, 2], [0, 2], [0, 1]][self as usize]
    }

    pub(crate) fn flat(self, point: Point) -> Flat {
        self.ground().map(|axis| point[axis])
    }

    /// The point that is as high as another.
    pub(crate) fn level_with(self, mut other: Point, flat: Flat) -> Point {
        let [across, along] = self.ground();
        [other[across], other[along]] = flat;
        other
    }
}

/// All zeros until the game says, which puts everything in front.
pub(crate) type Facing = [f32; 3];

pub(crate) fn is_in_front(point: Point, of: Point, facing: Facing) -> bool {
    dot(between(of, point), facing.map(f64::from)) >= 0.0
}

#[inline]
pub(crate) fn distance(a: Point, b: Point) -> f64 {
    squared_distance(a, b).sqrt()
}

#[inline]
pub(crate) fn squared_distance(a: Point, b: Point) -> f64 {
    let offset = between(a, b);
    dot(offset, offset)
}

#[inline]
pub(crate) fn checked_position(position: Point) -> Result<Point, Error> {
    let in_range = position.iter().all(|metres| metres.abs() <= limits::COORDINATE);
    in_range.then_some(position).ok_or(Error::OutOfRange { what: "position" })
}

pub(crate) fn checked_facing(direction: Point) -> Result<Facing, Error> {
    if !direction.iter().all(|part| part.is_finite()) {
        return Err(Error::OutOfRange { what: "direction" });
    }
    // Scaled so that no length overflows or vanishes in 32 bits.
    let longest = direction.iter().fold(f64::MIN_POSITIVE, |longest, part| longest.max(part.abs()));
    Ok(direction.map(|part| (part / longest) as f32))
}

pub(crate) fn between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
}

pub(crate) fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
