//! Positions and directions. Only operations that IEEE 754 defines exactly are used.

use super::error::Error;
use crate::limits;

pub(crate) type Point = [f64; 3];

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
