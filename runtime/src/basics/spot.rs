//! A point as a value.

use super::error::Error;
use super::geometry::Point;
use crate::limits;

/// Three coordinates must fit in the bits that a value has to spare.
const AXIS_BITS: u32 = 17;
const STEPS_A_METRE: f64 = 8.0;
const ORIGIN: u64 = (1 << (AXIS_BITS - 1)) - 1;

/// A point that `.spot`, `.formation` or `.queue` has found, to the nearest eighth of a metre.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot(u64);

impl Spot {
    pub(crate) const MASK: u64 = (1 << (3 * AXIS_BITS)) - 1;

    /// The nearest one. There is none past [`limits::SPOT_METRES`].
    pub fn new(position: [f64; 3]) -> Result<Self, Error> {
        let with_axis = |bits: u64, metres: &f64| {
            let steps = (metres * STEPS_A_METRE).round() + ORIGIN as f64;
            (metres.abs() <= limits::SPOT_METRES).then_some(bits << AXIS_BITS | steps as u64)
        };
        position
            .iter()
            .try_fold(0, with_axis)
            .map(Self)
            .ok_or(Error::OutOfRange { what: "point (at most 8,000 m from 0)" })
    }

    /// Where it is.
    pub fn position(self) -> Point {
        let steps = |axis: u32| self.0 >> (axis * AXIS_BITS) & ((1 << AXIS_BITS) - 1);
        [2, 1, 0].map(|axis| (steps(axis) as f64 - ORIGIN as f64) / STEPS_A_METRE)
    }

    /// A number for it, to pass through another language.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Self {
        // A value with every bit set stands for none.
        Self((bits & Self::MASK).min(Self::MASK - 1))
    }
}

impl std::fmt::Debug for Spot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Spot").field(&self.position()).finish()
    }
}
