//! Proves the properties of a stage's scripts, or finds the runs that break them.
//!
//! There are three ways to a verdict. Reasoning proves what it can for the whole cast. A search drives the real
//! runtime through every run of one location with a small cast. Play of the whole stage finds what neither can.

mod bounds;
mod cast;
mod casting;
mod chooser;
mod conclusions;
mod dataflow;
mod evidence;
mod finding;
mod geometry;
mod key;
mod lives;
mod loops;
mod looseness;
mod model;
mod movement;
mod omissions;
mod piles;
mod plan;
mod play;
mod property;
mod reasoning;
mod reasons;
mod report;
mod rescue;
mod retrace;
mod routes;
mod search;
mod signals;
mod sorting;
mod starving;
mod state;
mod steps;
mod subject;
mod thresholds;
mod timing;
mod usage;
mod verdicts;
mod waiting;
mod ways;
mod witness;

pub use bounds::{Bounds, Progress};
pub use finding::{Finding, Method, Waiter, Witness};
pub use property::{Property, Verdict};
pub use report::{Extent, Report};
pub use subject::Subject;
