//! How a stage's expectations come out.

use std::fmt;

use loiter_project::stage::{Expectation, When};

use crate::view::View;

/// How an expectation came out on one day.
#[derive(Clone, Copy)]
pub struct Verdict<'a> {
    /// An index into the stage's expectations.
    pub expectation: usize,
    /// The day on which its time began.
    pub day: u32,
    /// Whether it held.
    pub outcome: Outcome<'a>,
}

/// Whether an expectation held.
#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    /// It did.
    Met,
    /// It did not.
    Unmet(&'a Shortfall),
    /// The run has ended, and it was neither met nor unmet on any day.
    Unchecked,
}

/// Why an expectation is false.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    /// The first of the parts that `&` joins that no match got past, as it was written.
    pub part: String,
    /// How things are instead, such as `smith is at inn`. It may be empty.
    pub detail: String,
}

impl Verdict<'_> {
    /// What it is a verdict on.
    pub fn on<'v>(&self, view: &View<'v>) -> &'v Expectation {
        &view.production().stage.expectations[self.expectation]
    }

    /// In a sentence that begins with the expectation's place.
    pub fn describe(&self, view: &View) -> String {
        let Expectation { that, when, file, line, .. } = self.on(view);
        match self.outcome {
            Outcome::Met => format!("{file}:{line}: met {when}: {that}"),
            Outcome::Unmet(why) => {
                format!("{file}:{line}: UNMET {when} on day {}: {why}", self.day)
            }
            Outcome::Unchecked => {
                let why = match when {
                    When::At(_) => "that time never came",
                    When::By(_) | When::During(..) => "that time was never played to its end",
                };
                format!(
                    "{file}:{line}: the expectation {when} was not checked, because {why} in this run"
                )
            }
        }
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is false", self.part)?;
        if self.detail.is_empty() { Ok(()) } else { write!(f, " ({})", self.detail) }
    }
}
