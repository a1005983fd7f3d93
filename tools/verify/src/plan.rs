//! Decides how far to search.
//!
//! The exact search gives real runs, and the shortest. But it leaves nothing open about the cast, and cooldowns
//! and faults multiply its states. So a wider or a coarser search rules out what it can, and the exact one goes on
//! only for the rest.

use std::sync::Mutex;

use loiter_runtime::{Error, Name, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bounds::{Bounds, Progress};
use crate::cast::Cut;
use crate::conclusions::needs_a_search;
use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::looseness::Looseness;
use crate::model::Model;
use crate::property::Property;
use crate::reasoning::Proved;
use crate::reasons::{MEND_FIRST, doubt, gap};
use crate::routes::{self, Followed};
use crate::search::{Graph, Search};
use crate::starving::{self, Starving};
use crate::steps::{SCENE, Sighting, Stepper};
use crate::waiting::{self, Standstills};

/// Once there is a failure to mend, or no hope of a proof, nobody wants to wait long for the other verdicts.
const PATIENCE: usize = 150_000;
/// The states of a search that has no question to answer.
const GLANCE: usize = 200;

pub(crate) struct Models<'a> {
    pub exact: Model<'a>,
    /// `None` if the stage leaves nothing open.
    pub wide: Option<Model<'a>>,
    /// As wide as that.
    pub coarse: Model<'a>,
}

pub(crate) struct Aim<'e> {
    pub evidence: &'e Evidence<'e>,
    /// Why no proof with this cast would count.
    pub doubt: Option<String>,
}

pub(crate) struct Exploration {
    /// That of the exact search.
    pub graph: Graph,
    pub followed: Followed,
    /// By script, as far as the graph shows them.
    pub standstills: Vec<Standstills>,
    pub starving: Vec<Starving>,
    /// The error says why there is none.
    pub outline: Result<Outline, String>,
    /// Why the graph is not complete.
    pub gap: Option<String>,
    /// Of all the searches.
    pub states: usize,
    pub bytes: usize,
}

/// All that could happen, according to a complete search that covers the stage.
pub(crate) struct Outline {
    pub sightings: FxHashSet<Sighting>,
    pub standstills: Vec<Standstills>,
    /// `None` if there are too many states to tell.
    pub starving: Option<Vec<Starving>>,
    pub is_exact: bool,
}

impl<'a> Models<'a> {
    pub fn of(
        near: &'a Cut<'a>,
        afar: &'a Cut<'a>,
        proved: &FxHashMap<Name, Proved>,
        bounds: &Bounds,
    ) -> Result<Self, Error> {
        let model = |cut, looseness| Model::new(cut, looseness, proved, bounds.most_faults);
        let is_rigid = afar.looseness.is_rigid() && near.crowd == afar.crowd;
        Ok(Self {
            exact: model(near, Looseness::default())?,
            wide: (!is_rigid).then(|| model(afar, afar.looseness)).transpose()?,
            coarse: Model { is_coarse: true, ..model(afar, afar.looseness)? },
        })
    }
}

/// The exact search of one location, and what steers it.
struct Explorer<'a, 'p> {
    models: &'a Models<'a>,
    aim: &'a Aim<'a>,
    bounds: &'a Bounds,
    search: Search<'a, 'p>,
    graph: Graph,
    followed: Followed,
    /// Whether reasoning has left anything that only a proof can settle.
    is_open: bool,
    /// Why no search could give one.
    doubt: Option<String>,
    /// What the other searches took.
    other_bytes: usize,
}

/// The error says why there is none, if that is known.
type MaybeOutline = Result<Outline, Option<String>>;

pub(crate) fn explore(
    models: &Models,
    aim: &Aim,
    bounds: &Bounds,
    progress: &mut dyn FnMut(Progress),
) -> Exploration {
    let exact = &models.exact;
    let mut explorer = Explorer {
        models,
        aim,
        bounds,
        search: Search {
            model: exact,
            budget: *bounds,
            earlier: 0,
            progress,
            steppers: Mutex::default(),
        },
        graph: Graph::new(exact),
        followed: routes::follow_all(exact, aim.evidence),
        is_open: needs_a_search(&exact.scripts, aim.evidence.proved),
        doubt: aim.doubt.clone().or_else(|| doubt(&models.coarse, None)),
        other_bytes: 0,
    };
    explorer.take_a_first_look();
    let outline = explorer.cover_the_stage();
    let standstills = explorer.settle_the_rest(outline.as_ref().ok());
    explorer.finish(outline, standstills)
}

impl Explorer<'_, '_> {
    fn take_a_first_look(&mut self) {
        let (Models { wide, coarse, .. }, bounds) = (self.models, self.bounds);
        if self.doubt.is_some() {
            self.search.budget.most_states =
                bounds.most_states.min(bounds.exact_states.saturating_mul(2));
        }
        let is_the_only_one =
            self.is_open && self.doubt.is_none() && wide.is_none() && !coarse.is_worth_blurring();
        let enough = match () {
            _ if is_the_only_one => usize::MAX,
            _ if self.has_questions() => bounds.exact_states,
            _ => GLANCE.min(bounds.exact_states),
        };
        self.graph.grow(&mut self.search, enough);
    }

    /// Tries the wider searches, until one is complete.
    fn cover_the_stage(&mut self) -> MaybeOutline {
        let (Models { wide, coarse, .. }, bounds, graph) = (self.models, self.bounds, &self.graph);
        let wants_a_proof =
            self.is_open || self.unseen_possibles().any(|it| self.aim.evidence.first(it).is_none());
        let is_covered = wide.is_none() && (graph.is_complete() || graph.gap.is_some());
        let mut outline = Err(self.doubt.clone());
        if self.doubt.is_some() || is_covered || !(wants_a_proof || graph.is_complete()) {
            return outline;
        }
        for model in wide
            .iter()
            .chain([coarse].into_iter().filter(|it| wants_a_proof && it.is_worth_blurring()))
        {
            let left = self.search.budget.most_states.saturating_sub(graph.len());
            let is_cut_short = left > PATIENCE && self.has_a_failure();
            let left = if is_cut_short { PATIENCE } else { left };
            let budget = Bounds {
                most_states: left / 8 * 7,
                most_bytes: bounds.most_bytes.saturating_sub(graph.bytes()),
                ..*bounds
            };
            let earlier = self.search.earlier + graph.len();
            let mut other = Search {
                model,
                budget,
                earlier,
                progress: self.search.progress,
                steppers: Mutex::default(),
            };
            let mut covering = Graph::new(model);
            match model.is_coarse {
                true => covering.grow_fault_by_fault(&mut other),
                // Where only warnings are left, a brief search will do.
                false if !wants_a_proof => covering.grow(&mut other, bounds.exact_states),
                false if coarse.is_worth_blurring() => {
                    covering.grow(&mut other, bounds.exact_states.saturating_mul(3))
                }
                false => covering.grow(&mut other, usize::MAX),
            }
            self.search.earlier += covering.len();
            self.search.budget.most_states =
                self.search.budget.most_states.saturating_sub(covering.len());
            self.other_bytes = covering.bytes();
            if covering.is_complete() {
                let standstills = waiting::find(&covering, &mut Stepper::new(model));
                return Outline::of(model, &covering, standstills, self.aim).map_err(Some);
            }
            let reason = if is_cut_short { Some(MEND_FIRST.into()) } else { gap(model, &covering) };
            outline = Err(covering.gap.and(reason));
        }
        outline
    }

    /// Goes on with the exact search for as long as that can settle anything.
    fn settle_the_rest(&mut self, outline: Option<&Outline>) -> Vec<Standstills> {
        let Models { exact, wide, .. } = self.models;
        loop {
            let (graph, evidence) = (&self.graph, self.aim.evidence);
            let standstills = waiting::find(graph, &mut Stepper::new(exact));
            let has_failure = self.has_a_failure()
                || standstills
                    .iter()
                    .any(|found| !found.deadlocks.is_empty() || !found.stuck.is_empty());
            // Play has shown that these come true, and only a shorter run is to be gained.
            let is_content = |it: Sighting| {
                evidence.first(it).is_some()
                    && exact.is_worth_blurring()
                    && graph.len() >= self.bounds.exact_states.saturating_mul(3)
            };
            let is_ruled_out =
                |it: Sighting| outline.is_some_and(|outline| !outline.sightings.contains(&it));
            let is_decided = self.unseen_possibles().all(|it| is_content(it) || is_ruled_out(it))
                && (!self.is_open
                    || outline.is_some_and(|it| it.leaves_nothing_open(graph, &standstills)));
            let is_in_vain =
                (has_failure && exact.is_worth_blurring()) || (wide.is_some() && self.is_open);
            if graph.is_complete()
                || graph.gap.is_some()
                || is_decided
                || self.doubt.is_some()
                || (is_in_vain && graph.len() >= PATIENCE)
            {
                return standstills;
            }
            self.graph.grow(&mut self.search, 2 * self.graph.len());
        }
    }

    fn finish(self, mut outline: MaybeOutline, standstills: Vec<Standstills>) -> Exploration {
        let Self { models: Models { exact, wide, .. }, aim, graph, followed, .. } = self;
        let gap = gap(exact, &graph);
        if wide.is_none() && self.doubt.is_none() && graph.is_complete() {
            outline = Outline::of(exact, &graph, standstills.clone(), aim).map_err(Some);
        }
        let outline = outline.map_err(|reason| {
            reason
                .or(gap.clone())
                .unwrap_or_else(|| "it has too many runs to try for a warning".into())
        });
        let starving = match aim.asks_about_starving(exact) {
            true => starving::find(&graph, &mut Stepper::new(exact), true),
            false => Vec::new(),
        };
        let states = (self.search.earlier + graph.len()).min(self.bounds.most_states);
        let bytes = self.other_bytes + graph.bytes();
        Exploration { graph, followed, standstills, starving, outline, gap, states, bytes }
    }

    /// Whether reasoning, its routes and play have left anything for a search, if only a warning.
    fn has_questions(&self) -> bool {
        let exact = &self.models.exact;
        let findings = exact.scripts.iter().flat_map(|script| Finding::all_unknown(script, ""));
        let mut sought = findings.flat_map(|it| it.sought().collect::<Vec<_>>());
        self.is_open
            || self.unseen_possibles().next().is_some()
            || self.aim.asks_about_starving(exact)
            || sought.any(|it| {
                self.aim.evidence.first(it).is_none() && !self.aim.evidence.is_impossible(it)
            })
    }

    /// Those that reasoning has not ruled out, and to which no run is known.
    fn unseen_possibles(&self) -> impl Iterator<Item = Sighting> {
        let open = self.models.exact.scripts.iter().flat_map(|script| {
            let impossible = &self.aim.evidence.proved[&script.name].impossible;
            let is_open = |&row: &usize| {
                !impossible.contains(&Site::new(script.name, script.cell_at(script.possible[row])))
            };
            (0..script.possible.len())
                .filter(is_open)
                .map(|row| Sighting::Possible(script.name, row))
        });
        open.filter(|it| !self.graph.sightings.contains_key(it) && !self.followed.contains_key(it))
    }

    fn has_a_failure(&self) -> bool {
        let (evidence, scripts) = (self.aim.evidence, &self.models.exact.scripts);
        let mut played =
            scripts.iter().filter_map(|it| evidence.played.faults.get(&it.name)).flatten();
        self.graph.sightings.keys().any(|it| matches!(it, Sighting::Fault(..)))
            || (!evidence.has_a_chosen_cast
                && played
                    .any(|&(kind, site)| evidence.first(Sighting::Fault(kind, site)).is_some()))
    }
}

impl Aim<'_> {
    fn asks_about_starving(&self, model: &Model) -> bool {
        model
            .scripts
            .iter()
            .any(|it| !self.evidence.proved[&it.name].properties.contains(&Property::Starved))
    }
}

impl Outline {
    fn of(
        model: &Model,
        graph: &Graph,
        standstills: Vec<Standstills>,
        aim: &Aim,
    ) -> Result<Self, String> {
        doubt(model, Some(graph)).map_or(Ok(()), Err)?;
        let can_tell = graph.len() <= starving::MOST_STATES && aim.asks_about_starving(model);
        Ok(Self {
            sightings: graph.sightings.keys().copied().collect(),
            standstills,
            starving: can_tell.then(|| starving::find(graph, &mut Stepper::new(model), false)),
            is_exact: !model.is_coarse,
        })
    }

    /// What is a deadlock among blurred states may be only one actor's plight among exact ones.
    pub fn rules_out(&self, offer: usize, standstill: Property) -> bool {
        let Standstills { deadlocks, stuck, is_unsure, at_fates_mercy } = &self.standstills[offer];
        let is_sure = |seats| !is_unsure && at_fates_mercy & seats == 0;
        match standstill {
            Property::Deadlock => deadlocks.is_empty() && is_sure(SCENE),
            _ => stuck.is_empty() && (self.is_exact || deadlocks.is_empty()) && is_sure(!SCENE),
        }
    }

    fn leaves_nothing_open(&self, graph: &Graph, standstills: &[Standstills]) -> bool {
        let mut faults =
            self.sightings.iter().filter(|sighting| matches!(sighting, Sighting::Fault(..)));
        faults.all(|sighting| graph.sightings.contains_key(sighting))
            && standstills.iter().enumerate().all(|(offer, found)| {
                (self.rules_out(offer, Property::Deadlock) || !found.deadlocks.is_empty())
                    && (self.rules_out(offer, Property::Stuck) || !found.stuck.is_empty())
            })
    }
}
