//! The world's time, in whole microseconds.

pub(crate) type Time = i64;

/// Later than the clock can ever be.
pub(crate) const NEVER: Time = Time::MAX;
/// Never later than the clock: due at the next tick, however short.
pub(crate) const AT_ONCE: Time = 0;

pub(crate) fn seconds(time: Time) -> f64 {
    time as f64 / 1e6
}

/// The time `seconds` after `now`. A negative wait is no wait, a tiny one is still one, and an enormous one never ends.
pub(crate) fn after(now: Time, seconds: f64) -> Time {
    now.saturating_add(((seconds * 1e6).round() as Time).max((seconds > 0.0).into()))
}
