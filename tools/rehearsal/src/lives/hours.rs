//! Shares a run's time out among the hours of the day, without stepping through them.

use std::array;

use crate::tally::Micros;

pub(crate) const HOURS: usize = 24;

/// A length of time for each hour of the day.
pub(super) type ByHour = [Micros; HOURS];

pub(super) struct Hours {
    day_length: Micros,
    /// When the clock was last set, to what, and how much of each hour had been played by then.
    set_at: Micros,
    past_midnight: Micros,
    played_before: ByHour,
}

impl Hours {
    pub fn new(day_length: Micros, hour: f64) -> Self {
        let mut hours = Self { day_length, set_at: 0, past_midnight: 0, played_before: [0; HOURS] };
        hours.set(0, hour);
        hours
    }

    pub fn set(&mut self, now: Micros, hour: f64) {
        let past_midnight = (hour / HOURS as f64 * self.day_length as f64).round() as Micros;
        *self = Self { set_at: now, past_midnight, played_before: self.played(now), ..*self };
    }

    /// How much of each hour has been played, on all days together.
    pub fn played(&self, now: Micros) -> ByHour {
        let (from, to) = (self.past_midnight, self.past_midnight + now - self.set_at);
        let [from, to] = [from, to].map(|time| self.since_midnight(time));
        array::from_fn(|hour| self.played_before[hour] + to[hour] - from[hour])
    }

    fn since_midnight(&self, time: Micros) -> ByHour {
        let (days, rest) = (time / self.day_length, time % self.day_length);
        let start = |hour: usize| (self.day_length * hour as Micros + 12) / 24;
        array::from_fn(|hour| {
            let (start, end) = (start(hour), start(hour + 1));
            days * (end - start) + rest.clamp(start, end) - start
        })
    }
}
