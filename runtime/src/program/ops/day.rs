//! What it takes to read the time of day and needs. Each reading asks to be woken only when it could matter.

use super::registers::Registers;
use crate::basics::value::Word;
use crate::format::DayReading;
use crate::state::needs::level;
use crate::state::shared::Shared;

impl Registers {
    #[inline]
    pub fn is_between(&mut self, shared: &Shared, from: f64, to: f64) -> bool {
        let (is_between, changes_at) = shared.day.is_between(shared.now, from, to);
        self.wake = self.wake.min(changes_at);
        is_between
    }

    pub fn read_day(&mut self, shared: &Shared, which: DayReading) -> f64 {
        let (day, now) = (&shared.day, shared.now);
        if which != DayReading::SecondsAnHour {
            self.wake = self.wake.min(day.next_midnight(now));
        }
        match which {
            DayReading::Hour => day.hour(now),
            DayReading::HourAhead => day.hour(now) + 1.0,
            DayReading::Number => day.number(now).into(),
            DayReading::SecondsAnHour => day.hour_seconds(),
        }
    }

    /// A need's value now or, at its present pace, in an hour.
    #[inline]
    pub fn read_need(&mut self, shared: &Shared, stored: f64, rate: f64, is_ahead: bool) -> f64 {
        let value = level(stored, rate, shared.day.hours_lived(shared.now));
        let hours_to_its_end = (f64::from(rate > 0.0) - value) / rate;
        if !is_ahead || rate == 0.0 || hours_to_its_end <= 0.0 {
            return value;
        }
        // There its course changes.
        self.wake_in_hours(shared, hours_to_its_end);
        value + rate
    }

    /// It is given the two sides of a comparison, and then what they will be in an hour.
    #[inline]
    pub fn wake_before_crossing(&mut self, shared: &Shared, sides: [Word; 4]) {
        // What is no number is a NaN. With no drift, too, the hours are infinite or no number.
        let [left, right, left_ahead, right_ahead] = sides.map(|side| f64::from_bits(side.0));
        let gap = left - right;
        let hours = gap / (gap - (left_ahead - right_ahead));
        if hours >= 0.0 {
            self.wake_in_hours(shared, hours);
        }
    }

    /// Waking early costs one more look, but waking late would change the run.
    #[inline]
    fn wake_in_hours(&mut self, shared: &Shared, hours: f64) {
        let early = (hours * (1.0 - 1e-9) - 1e-5) * shared.day.hour_seconds() - 2e-6;
        self.wake_in = self.wake_in.min(early);
    }
}
