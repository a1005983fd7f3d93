//! All that is found out about one subject.

use loiter_runtime::Name;

use crate::finding::{Finding, Method};

/// What came of verifying a subject.
#[derive(Default)]
pub struct Report {
    /// For each script, one for each property.
    pub findings: Vec<Finding>,
    /// `None` if there was no search.
    pub extent: Option<Extent>,
    /// How many there were, in all its searches.
    pub states: usize,
    /// What they took.
    pub bytes: usize,
    /// The scripts of which a scene started in some run.
    pub started: Vec<Name>,
}

/// What a search was made with.
pub struct Extent {
    /// The names of the cast, and how many actors the stage has for the location.
    pub cast: (Vec<String>, usize),
    /// The names of all its props.
    pub props: Vec<String>,
    /// What the game may raise or consume.
    pub inputs: Vec<String>,
    /// What the stage raises or consumes, and the location's own list of inputs leaves out.
    pub unlisted: Vec<String>,
    /// Of one name, waiting at once.
    pub most_events: usize,
}

impl Extent {
    /// Whether the stage has more actors for the location.
    pub fn has_part_of_the_cast(&self) -> bool {
        self.cast.0.len() < self.cast.1
    }
}

impl Report {
    pub(crate) fn proofs_by_search(&self) -> usize {
        self.findings
            .iter()
            .filter(|it| it.method == Some(Method::Search) && !it.is_shown())
            .count()
    }

    /// What a run has shown stands, whichever cast it had.
    pub(crate) fn with_runs_of(mut self, other: Self) -> Self {
        for (own, theirs) in self.findings.iter_mut().zip(other.findings) {
            let size = |it: &Finding| {
                it.witness.as_ref().map_or(usize::MAX, |it| it.production.stage.actors.len())
            };
            if theirs.is_shown() && (!own.is_shown() || size(&theirs) < size(own)) {
                *own = theirs;
            }
        }
        self.started.extend(other.started);
        Self { states: self.states + other.states, bytes: self.bytes.max(other.bytes), ..self }
    }
}
