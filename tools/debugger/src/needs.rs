//! Needs move by themselves, so only a jump in one is a change.

use loiter_runtime::{Name, World};

use crate::time::Time;

/// A need that is further than this from its course has been changed.
const ROUNDING: f64 = 1e-6;

/// Where a need was at a time, and how it moves on from there.
#[derive(Clone, Copy)]
pub struct Course {
    time: Time,
    value: f64,
    /// In a microsecond.
    rate: f64,
}

/// Each need once, with how much it moves in an hour of the day.
pub fn needs_of(world: &World) -> Vec<(Name, f64)> {
    let mut needs: Vec<(Name, f64)> = Vec::new();
    for script in world.program().images() {
        for &(relation, rate) in &script.lives.needs {
            let name = script.relations[usize::from(relation)].name;
            if needs.iter().all(|known| known.0 != name) {
                needs.push((name, rate));
            }
        }
    }
    needs
}

impl Course {
    pub fn new(world: &World, time: Time, value: f64, hourly: f64) -> Self {
        Self { time, value, rate: hourly * 24.0 / world.day_length().as_micros() as f64 }
    }

    pub fn at(self, time: Time) -> f64 {
        (self.value + self.rate * time.saturating_sub(self.time) as f64).clamp(0.0, 1.0)
    }

    /// Whether a later one begins where this one has got to by then.
    pub fn leads_to(self, later: Self) -> bool {
        (self.at(later.time) - later.value).abs() < ROUNDING
    }

    /// Whether a later one says nothing new.
    pub fn includes(self, later: Self) -> bool {
        self.leads_to(later) && self.rate == later.rate
    }

    /// When it gets to 0 or 1, where it stays.
    fn ends(self) -> Option<Time> {
        let left = (f64::from(self.rate > 0.0) - self.value) / self.rate;
        left.is_finite().then(|| self.time.saturating_add(left as Time))
    }
}

/// The corners of the line that a need draws within a stretch of time. The courses are in order.
pub fn corners(courses: &[Course], [from, to]: [Time; 2]) -> Vec<(Time, f64)> {
    let mut corners = Vec::new();
    for (at, course) in courses.iter().enumerate() {
        let next = courses.get(at + 1).map_or(to, |next| next.time.min(to));
        let first = course.time.max(from);
        if first <= next {
            let bend = course.ends().filter(|ends| (first + 1..next).contains(ends));
            let times = [Some(first), bend, Some(next)].into_iter().flatten();
            corners.extend(times.map(|time| (time, crate::log::rounded(course.at(time)))));
        }
    }
    corners
}
