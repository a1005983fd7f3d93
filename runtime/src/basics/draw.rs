//! Random draws. Each is a hash of the seed, the scene's owner, how much has happened there and the
//! draw's purpose, so looking at a condition twice, or not at all, disturbs nothing.

/// The draws available to one scene until the next firing or finish there.
#[derive(Clone, Copy)]
pub(crate) struct Draws(u64);

/// The purpose of the draw among weighted rules. Instructions number theirs from 0.
pub(crate) const WEIGHTS: u32 = u32::MAX;

impl Draws {
    pub fn new(seed: u64, stream: u64, steps_taken: u64) -> Self {
        Self(mix(mix(seed ^ mix(stream)).wrapping_add(steps_taken)))
    }

    /// The `nth` draw for `purpose`: a whole number below `count`.
    pub fn below(self, purpose: u32, nth: usize, count: usize) -> usize {
        ((u128::from(self.bits(purpose, nth)) * count as u128) >> 64) as usize
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(self, purpose: u32) -> f64 {
        (self.bits(purpose, 0) >> 11) as f64 / (1u64 << 53) as f64
    }

    fn bits(self, purpose: u32, nth: usize) -> u64 {
        mix(self.0 ^ mix(u64::from(purpose) << 32 | nth as u64))
    }
}

/// The SplitMix64 step. It is fixed here, not taken from a crate, because every seeded run depends
/// on it for good.
pub(crate) fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
