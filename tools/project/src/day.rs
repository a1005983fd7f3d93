//! What a stage says about the day: its clock, and what it expects at which hours.

use std::fmt;
use std::sync::Arc;

use loiter_compiler::tooling::Question;

use crate::stage::Argument;

/// How a stage's day begins.
#[derive(Clone, Copy, PartialEq)]
pub struct Clock {
    /// How long a day takes.
    pub day_seconds: f64,
    /// The time of day at which the run starts, from 0 up to 24.
    pub start_hour: f64,
}

/// An `[[expect]]`.
#[derive(Clone)]
pub struct Expectation {
    /// The condition, as it was written.
    pub that: String,
    /// When on each day it is to hold.
    pub when: When,
    /// The name of the stage's file.
    pub file: String,
    /// That of the condition, from 1.
    pub line: u32,
    /// The condition, compiled.
    pub question: Arc<Question<Argument>>,
}

/// Hours of the day.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    /// At that moment.
    At(f64),
    /// At some moment from midnight until then.
    By(f64),
    /// Throughout, over midnight if need be. The end is left out.
    During(f64, f64),
}

impl Default for Clock {
    fn default() -> Self {
        Self { day_seconds: 1440.0, start_hour: 8.0 }
    }
}

/// Where they are written makes no difference.
impl PartialEq for Expectation {
    fn eq(&self, other: &Self) -> bool {
        (&self.that, self.when) == (&other.that, other.when)
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::At(hour) => write!(f, "at {}", hour_text(hour)),
            Self::By(hour) => write!(f, "by {}", hour_text(hour)),
            Self::During(from, to) => write!(f, "during {}-{}", hour_text(from), hour_text(to)),
        }
    }
}

/// Such as `13:30`. Like a clock, it shows a minute only once that has begun.
pub fn hour_text(hour: f64) -> String {
    let minutes = (hour * 60.0 + 1e-4) as u32;
    format!("{}:{:02}", minutes / 60, minutes % 60)
}
