//! Turns the stage's clock into times of day, and back.

use loiter_project::stage::Time;
use loiter_runtime::World;

/// How the world's day stood when it was last read. It holds until the game sets the day again.
#[derive(Clone, Copy)]
pub(crate) struct Calendar {
    day: u32,
    /// When that day began on the stage's clock, which may be before its start.
    midnight: i64,
    length: i64,
}

impl Calendar {
    /// `now` is the stage's time at the world's present moment.
    pub fn of(world: &World, now: Time) -> Self {
        let plain =
            Self { day: world.day(), midnight: 0, length: world.day_length().as_micros() as i64 };
        Self { midnight: now as i64 - plain.span(world.hour()), ..plain }
    }

    /// The number of the day, and the hour.
    pub fn time_of_day(self, time: Time) -> (u32, f64) {
        let (day, midnight) = self.day_at(time as i64);
        (day, (time as i64 - midnight) as f64 * 24.0 / self.length as f64)
    }

    /// The number of the day, and when it began.
    pub fn day_at(self, time: i64) -> (u32, i64) {
        let passed = (time - self.midnight).div_euclid(self.length);
        let day = (i64::from(self.day) + passed).clamp(0, u32::MAX.into());
        (day as u32, self.midnight + passed * self.length)
    }

    /// So many hours in microseconds, rounded as the runtime does.
    pub fn span(self, hours: f64) -> i64 {
        (hours / 24.0 * self.length as f64 + 0.5) as i64
    }
}
