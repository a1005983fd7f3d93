//! What is asked of a script, and the answers.

use loiter_project::Production;
use loiter_runtime::bytecode::{Address, Script};
use loiter_runtime::{FaultKind, Name, Site};
use serde::{Deserialize, Serialize};

use crate::property::{Property, Verdict};
use crate::steps::Sighting;

/// A run that shows something.
pub struct Witness {
    /// Its stage plays just this run, and ends with it.
    pub production: Production,
    /// It has been shown once so many actions have started. What follows is only the scene settling.
    pub actions: Option<u64>,
    /// On a whole stage, the index of the location at which it is shown.
    pub location: Option<usize>,
}

/// The verdict on one property of one script.
#[allow(missing_docs, reason = "the fields' names and types say it all")]
pub struct Finding {
    pub script: Name,
    pub property: Property,
    pub verdict: Verdict,
    /// What decided it. `None` if nothing did.
    pub method: Option<Method>,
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

/// How a verdict was reached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// From the scripts, for the stage's whole cast.
    Reasoning,
    /// By trying every run of a small cast.
    Search,
    /// By playing the whole stage.
    Play,
}

impl Finding {
    pub(crate) fn new(script: Name, property: Property, verdict: Verdict) -> Self {
        Self {
            script,
            property,
            verdict,
            method: None,
            site: None,
            reason: None,
            witness: None,
            fault: None,
            waiting: Vec::new(),
            missed: Vec::new(),
        }
    }

    /// Every property of a script, in the order of a report. All are unknown.
    pub(crate) fn all_unknown(script: &Script, reason: &str) -> Vec<Self> {
        use Property::{
            Deadlock, Fault, Never, Possible, Spinning, Starved, Stuck, UnfiredRule,
            UnreachableState,
        };
        let site = |cell| Site::new(script.name, cell);
        let rows = |property, entries: &[Address]| {
            entries.iter().map(|&it| (property, Some(site(script.cell_at(it))))).collect::<Vec<_>>()
        };
        let others = [Deadlock, Stuck, Starved, Spinning, Fault, UnreachableState, UnfiredRule]
            .map(|it| (it, None));
        let first_rule = |state| {
            (0..script.roles.len())
                .filter_map(|role| script.rules_for(role, Some(state)).first())
                .min()
        };
        let states = (0..).zip(&script.states).filter_map(|(state, &name)| {
            Some((Some(name), site(script.rules[usize::from(*first_rule(state)?)].cell)))
        });
        let missed = |property| match property {
            UnreachableState => states.clone().collect(),
            UnfiredRule => script.rules.iter().map(|rule| (None, site(rule.cell))).collect(),
            _ => Vec::new(),
        };
        let all = rows(Never, &script.never)
            .into_iter()
            .chain(rows(Possible, &script.possible))
            .chain(others);
        all.map(|(property, site)| Self {
            site,
            missed: missed(property),
            reason: Some(reason.into()),
            ..Self::new(script.name, property, Verdict::Unknown)
        })
        .collect()
    }

    pub(crate) fn decide(&mut self, verdict: Verdict, method: Method) {
        (self.verdict, self.method, self.reason) = (verdict, Some(method), None);
    }

    pub(crate) fn withdraw(&mut self, reason: impl Into<String>) {
        (self.verdict, self.method, self.reason) = (Verdict::Unknown, None, Some(reason.into()));
        (self.witness, self.fault, self.waiting) = (None, None, Vec::new());
    }

    /// Whether a run has shown it, so that no other search could say otherwise.
    pub(crate) fn is_shown(&self) -> bool {
        self.witness.is_some() || (self.is_about_coverage() && self.verdict == Verdict::Holds)
    }

    /// For each entry of `missed`, what would show that it is not missed after all.
    pub(crate) fn sought(&self) -> impl Iterator<Item = Sighting> {
        self.missed.iter().map(|&missed| sighting_of(self.script, missed))
    }

    /// Keeps only some of `missed`.
    pub(crate) fn keep_missed(&mut self, is_kept: impl Fn(Sighting) -> bool) {
        self.missed.retain(|&missed| is_kept(sighting_of(self.script, missed)));
    }

    pub(crate) fn is_about_coverage(&self) -> bool {
        matches!(self.property, Property::UnreachableState | Property::UnfiredRule)
    }
}

fn sighting_of(script: Name, (state, site): (Option<Name>, Site)) -> Sighting {
    state.map_or(Sighting::Fired(site), |it| Sighting::Entered(script, it))
}
