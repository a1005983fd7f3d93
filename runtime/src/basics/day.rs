//! The time of day, which the game may set at any moment, and the hours that have been lived.

use serde::{Deserialize, Serialize};

use super::clock::{self, NEVER, Time};
use crate::limits;

pub(crate) const HOURS: f64 = 24.0;

/// How the day stood when the game last changed it. All else follows from the world's clock.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Day {
    length: Time,
    since: Time,
    midnights: u32,
    past_midnight: Time,
    /// Needs go by this, so they do not jump when the time of day does.
    hours_lived: f64,
}

impl Default for Day {
    /// A minute to the hour, from 8:00.
    fn default() -> Self {
        let length = clock::after(0, 1440.0);
        Self { length, since: 0, midnights: 0, past_midnight: length / 3, hours_lived: 0.0 }
    }
}

impl Day {
    pub fn length(&self) -> Time {
        self.length
    }

    pub fn hour_seconds(&self) -> f64 {
        clock::seconds(self.length) / HOURS
    }

    pub fn number(&self, now: Time) -> u32 {
        let passed = u32::try_from(self.since_a_midnight(now) / self.length).unwrap_or(u32::MAX);
        self.midnights.saturating_add(passed)
    }

    pub fn hour(&self, now: Time) -> f64 {
        (self.since_a_midnight(now) % self.length) as f64 * HOURS / self.length as f64
    }

    pub fn hours_lived(&self, now: Time) -> f64 {
        self.hours_lived + (now - self.since) as f64 * HOURS / self.length as f64
    }

    pub fn next_midnight(&self, now: Time) -> Time {
        now.saturating_add(self.length - self.since_a_midnight(now) % self.length)
    }

    /// Whether it is `from` or later and not yet `to`, over midnight if need be, and when that changes.
    pub fn is_between(&self, now: Time, from: f64, to: f64) -> (bool, Time) {
        if to - from >= HOURS {
            return (true, NEVER);
        }
        let (from, to) = (self.time_of(from), self.time_of(to));
        let within_a_day = |time: Time| if time < 0 { time + self.length } else { time };
        let open_for = within_a_day(to - from);
        let since_opening = within_a_day(self.since_a_midnight(now) % self.length - from);
        let is_open = since_opening < open_for;
        let left = if is_open { open_for } else { self.length } - since_opening;
        (is_open, if open_for == 0 { NEVER } else { now.saturating_add(left) })
    }

    /// `hour` is from 0 up to 24.
    pub fn set(&mut self, now: Time, number: u32, hour: f64) {
        let (hours_lived, past_midnight) = (self.hours_lived(now), self.time_of(hour));
        *self = Self { since: now, midnights: number, past_midnight, hours_lived, ..*self };
        // An hour that rounds up to midnight belongs to the next day.
        if hour > HOURS / 2.0 && past_midnight == 0 {
            self.midnights = number.saturating_add(1);
        }
    }

    /// The time of day stays as it is.
    pub fn set_length(&mut self, now: Time, length: Time) {
        let (number, hour) = (self.number(now), self.hour(now));
        *self = Self { length, since: now, hours_lived: self.hours_lived(now), ..*self };
        self.set(now, number, hour);
    }

    /// The same days for a world whose clock is at an earlier time, which may be before the game set them.
    pub fn rewound(&self, earlier: Time) -> Self {
        let since_a_midnight = self.past_midnight + (earlier - self.since);
        let midnights = i64::from(self.midnights) + since_a_midnight.div_euclid(self.length);
        Self {
            since: earlier,
            midnights: midnights.clamp(0, u32::MAX.into()) as u32,
            past_midnight: since_a_midnight.rem_euclid(self.length),
            ..*self
        }
    }

    pub fn is_sound(&self, now: Time) -> bool {
        limits::DAY_SECONDS.contains(&clock::seconds(self.length))
            && (0..=now).contains(&self.since)
            && (0..self.length).contains(&self.past_midnight)
            && (0.0..1e15).contains(&self.hours_lived)
    }

    fn since_a_midnight(&self, now: Time) -> Time {
        self.past_midnight.saturating_add(now - self.since)
    }

    /// How long after midnight an hour is.
    fn time_of(&self, hour: f64) -> Time {
        let hour = if (0.0..HOURS).contains(&hour) { hour } else { hour.rem_euclid(HOURS) };
        let time = (hour / HOURS * self.length as f64 + 0.5) as Time;
        if time < self.length { time } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Time = 60_000_000;

    #[test]
    fn a_span_may_cross_midnight_and_leaves_its_end_out() {
        let day = Day::default();
        assert_eq!(day.is_between(0, 8.0, 17.0), (true, 9 * HOUR));
        assert_eq!(day.is_between(0, 22.0, 8.0), (false, 14 * HOUR));
        assert_eq!(day.is_between(15 * HOUR, 22.0, 8.0), (true, 24 * HOUR));
        assert_eq!(day.is_between(15 * HOUR, 20.0, 24.0), (true, 16 * HOUR));
        assert_eq!(day.is_between(5, 0.0, 24.0), (true, NEVER));
    }

    #[test]
    fn the_hours_lived_go_on_whatever_the_game_sets() {
        let mut day = Day::default();
        day.set(2 * HOUR, 3, 1.5);
        day.set_length(3 * HOUR, 48 * HOUR);
        let now = 5 * HOUR;
        assert_eq!((day.number(now), day.hour(now), day.hours_lived(now)), (3, 3.5, 4.0));
    }
}
