//! The game's calls about the day.

use std::time::Duration;

use super::core::World;
use crate::basics::clock::{self, Time};
use crate::basics::day::HOURS;
use crate::basics::error::Error;
use crate::format::v2::recording::Call;
use crate::limits;

impl World {
    /// Sets the day and the hour, from 0 up to 24. A world begins at 8:00 on day 0. Nothing is lived or
    /// undone by this, and needs stay as they are; to live through the time, [`skip`](Self::skip) it.
    ///
    /// Every scene looks again at the next tick, so call it when the game's clock jumps and not each frame.
    pub fn set_time_of_day(&mut self, day: u32, hour: f64) -> Result<(), Error> {
        self.record(|| Some(Call::SetTimeOfDay(day, hour)));
        if !(0.0..HOURS).contains(&hour) {
            return Err(Error::OutOfRange { what: "hour (from 0 up to 24)" });
        }
        self.shared.day.set(self.shared.now, day, hour);
        self.wake_everything();
        Ok(())
    }

    /// Sets how long a day takes, which at first is 24 minutes. The hour stays as it is.
    pub fn set_day_length(&mut self, length: Duration) -> Result<(), Error> {
        let micros = Time::try_from(length.as_micros()).unwrap_or(Time::MAX);
        self.record(|| Some(Call::SetDayLength(micros)));
        if !limits::DAY_SECONDS.contains(&clock::seconds(micros)) {
            return Err(Error::OutOfRange { what: "length of a day (1 to 1,000,000,000 s)" });
        }
        if micros != self.shared.day.length() {
            self.shared.day.set_length(self.shared.now, micros);
            self.wake_everything();
        }
        Ok(())
    }

    /// The number of midnights so far.
    pub fn day(&self) -> u32 {
        self.shared.day.number(self.shared.now)
    }

    /// The time of day, from 0 up to 24.
    pub fn hour(&self) -> f64 {
        self.shared.day.hour(self.shared.now)
    }

    /// How long a day takes.
    pub fn day_length(&self) -> Duration {
        Duration::from_micros(self.shared.day.length() as u64)
    }
}
