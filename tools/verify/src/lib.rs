//! Explores every run of a location for a bounded cast, by driving the real runtime through its choices.

mod cast;
mod chooser;
mod dataflow;
mod geometry;
mod key;
mod lives;
mod model;
mod omissions;
mod plan;
mod reasons;
mod retrace;
mod search;
mod sorting;
mod starts;
mod state;
mod steps;
mod timing;
mod usage;
mod verdicts;
mod waiting;
mod witness;

use std::io;

use loiter_project::Production;
use loiter_runtime::{FaultKind, Name, Site};
use rustc_hash::FxHashMap;

pub use lives::Unexplored;
pub use starts::Starts;
pub use witness::Witness;

use cast::{Cut, MOST_ACTORS};
use lives::Lives;
use model::Model;
use sorting::Sorted;
use steps::Sighting;

/// How much to explore.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// The size of the cast, if not the usual one.
    pub actors: Option<usize>,
    /// Failures, departures, despawns and stops in one run. At most 15.
    pub most_faults: u8,
    /// Events of one name that the game lets wait at once.
    pub most_events: usize,
    /// The budget for each location.
    pub most_states: usize,
    /// The same, in memory.
    pub most_bytes: usize,
    /// A location with more states than this also gets a coarse search. It changes no proven verdict.
    pub exact_states: usize,
}

impl Default for Bounds {
    fn default() -> Self {
        Self {
            actors: None,
            most_faults: 2,
            most_events: 2,
            most_states: 2_000_000,
            most_bytes: 1_000_000_000,
            exact_states: 10_000,
        }
    }
}

/// How far a search has got.
#[derive(Clone, Copy)]
pub struct Progress {
    /// Found so far.
    pub states: usize,
    /// Of those, the ones still to be looked at.
    pub waiting: usize,
}

/// One location with its cast, and the others that it stands for.
pub struct Subject<'a> {
    cut: Cut<'a>,
    /// How many more locations of the stage are like it.
    pub alike: usize,
}

/// What came of exploring a subject.
pub struct Report {
    /// For each script, one for each property.
    pub findings: Vec<Finding>,
    /// How many there were.
    pub states: usize,
    /// What they took.
    pub bytes: usize,
    /// The scripts of which a scene started in some run, some of them more than once.
    started: Vec<Name>,
}

/// The verdict on one property of one script.
#[allow(missing_docs, reason = "the fields' names and types say it all")]
pub struct Finding {
    pub script: Name,
    pub property: Property,
    pub verdict: Verdict,
    pub site: Option<Site>,
    /// Why the verdict is unknown.
    pub reason: Option<String>,
    pub witness: Option<Witness>,
    pub fault: Option<FaultKind>,
    /// At the end of the witness.
    pub waiting: Vec<Waiter>,
    /// The rules that never fire, or the states that are never entered, each with its first rule.
    pub missed: Vec<(Option<Name>, Site)>,
}

/// An actor that waits for ever.
#[allow(missing_docs, reason = "the fields' names and types say it all")]
pub struct Waiter {
    pub actor: String,
    pub state: Name,
    /// Whether it is in a `.wait`, and not just short of a rule that matches.
    pub is_busy: bool,
    /// That rule, or else the first of its state.
    pub site: Option<Site>,
}

/// What is asked of a script.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the manual describes them")]
pub enum Property {
    Never,
    Possible,
    Deadlock,
    Stuck,
    Spinning,
    Fault,
    UnreachableState,
    UnfiredRule,
    Starts,
}

/// `Holds` is always the good news.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the manual describes them")]
pub enum Verdict {
    Holds,
    Fails,
    Unknown,
}

impl<'a> Subject<'a> {
    /// One for each kind of location on a stage, but for those that are [`Unexplored`].
    pub fn all_of(production: &'a Production, bounds: &Bounds) -> Vec<Self> {
        let (mut subjects, mut by_likeness) = (Vec::<Self>::new(), FxHashMap::default());
        let sorted = Sorted::of(production);
        let lives = Lives::of(production);
        for location in 0..production.stage.locations.len() {
            if lives.touching(location, &sorted.scripts_at(location)).is_some() {
                continue;
            }
            let cut = Cut::new(&sorted, location, bounds);
            let first = *by_likeness.entry(cut.likeness()).or_insert(subjects.len());
            match subjects.get_mut(first) {
                Some(subject) => subject.alike += 1,
                None => subjects.push(Self { cut, alike: 0 }),
            }
        }
        subjects
    }

    /// Explores it on all cores.
    pub fn verify(
        &self,
        bounds: &Bounds,
        progress: &mut dyn FnMut(Progress),
    ) -> io::Result<Report> {
        if self.cut.size > MOST_ACTORS {
            let message = format!(
                "{} has a cast of {}, and at most {MOST_ACTORS} can be verified",
                self.location(),
                self.cut.size
            );
            return Err(io::Error::other(message));
        }
        let model = || Model::new(&self.cut, bounds.most_faults).map_err(io::Error::other);
        let (exact, coarse) = (model()?, Model { is_coarse: true, ..model()? });
        let found = plan::explore(&exact, &coarse, bounds, progress);
        let started = found.graph.sightings.keys().filter_map(|sighting| match *sighting {
            Sighting::Entered(script, _) => Some(script),
            _ => None,
        });
        Ok(Report {
            started: started.collect(),
            findings: verdicts::judge(&exact, &found),
            states: found.states,
            bytes: found.bytes,
        })
    }

    /// Its scripts, and their symbols.
    pub fn production(&self) -> &Production {
        &self.cut.production
    }

    /// Whether the location offers any.
    pub fn has_scripts(&self) -> bool {
        !self.cut.scripts.is_empty()
    }

    /// The location's name.
    pub fn location(&self) -> &str {
        &self.cut.production.stage.locations[0].name
    }

    /// The names of the cast, and how many actors the stage has for the location.
    pub fn cast(&self) -> (Vec<&str>, usize) {
        (
            self.cut.production.stage.actors[..self.cut.size]
                .iter()
                .map(|actor| &*actor.name)
                .collect(),
            self.cut.whole[0],
        )
    }

    /// The same for the props.
    pub fn props(&self) -> (Vec<&str>, usize) {
        (
            self.cut.production.stage.props.iter().map(|prop| &*prop.name).collect(),
            self.cut.whole[1],
        )
    }

    /// Whether its scripts notice where things stand.
    pub fn measures(&self) -> bool {
        self.cut.geometry.notices_anything()
    }

    /// What the game may raise or consume.
    pub fn inputs(&self) -> Vec<&str> {
        let mut inputs: Vec<&str> =
            self.cut.inputs.iter().map(|input| &*input.statement.text).collect();
        inputs.dedup();
        inputs
    }
}

impl Finding {
    fn new(script: Name, property: Property, verdict: Verdict) -> Self {
        Self {
            script,
            property,
            verdict,
            site: None,
            reason: None,
            witness: None,
            fault: None,
            waiting: Vec::new(),
            missed: Vec::new(),
        }
    }
}

impl Property {
    /// Its name in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::Possible => "possible",
            Self::Deadlock => "deadlock",
            Self::Stuck => "stuck",
            Self::Spinning => "spinning",
            Self::Fault => "fault",
            Self::UnreachableState => "unreachable-state",
            Self::UnfiredRule => "unfired-rule",
            Self::Starts => "starts",
        }
    }

    /// A larger cast might well reach what a small one does not.
    pub fn is_only_a_warning(self) -> bool {
        matches!(self, Self::UnreachableState | Self::UnfiredRule)
    }
}

impl Verdict {
    /// Its name in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Fails => "fails",
            Self::Unknown => "unknown",
        }
    }
}
