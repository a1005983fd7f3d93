//! What is reported only of a stage with lives: crowds, refusals, the use of time, and expectations.

mod hours;
mod json;
mod report;
mod tally;
mod text;
mod watch;

use loiter_project::Production;

pub(crate) use hours::HOURS;
pub(crate) use report::{LivesReport, Refusal};
pub(crate) use tally::{LivesTally, Pastime, Pastimes};
pub(crate) use watch::Watch;

pub(crate) fn is_wanted(production: &Production) -> bool {
    production.has_lives() || production.uses_the_day()
}
