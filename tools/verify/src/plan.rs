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
use crate::finding::Property;
use crate::looseness::Looseness;
use crate::model::Model;
use crate::reasoning::Proved;
use crate::reasons::{MEND_FIRST, doubt, gap};
use crate::search::{Graph, Search};
use crate::starving::{self, Starving};
use crate::steps::{SCENE, Sighting, Stepper};
use crate::waiting::{self, Standstills};

/// Once there is a failure to mend, or no hope of a proof, nobody wants to wait long for the other verdicts.
const PATIENCE: usize = 150_000;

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
        let is_rigid = afar.looseness.is_rigid() && near.whole == afar.whole;
        Ok(Self {
            exact: model(near, Looseness::default())?,
            wide: (!is_rigid).then(|| model(afar, afar.looseness)).transpose()?,
            coarse: Model { is_coarse: true, ..model(afar, afar.looseness)? },
        })
    }
}

pub(crate) fn explore(
    models: &Models,
    aim: &Aim,
    bounds: &Bounds,
    progress: &mut dyn FnMut(Progress),
) -> Exploration {
    let Models { exact, wide, coarse } = models;
    let mut search =
        Search { model: exact, budget: *bounds, earlier: 0, progress, steppers: Mutex::default() };
    let (mut graph, mut bytes) = (Graph::new(exact), 0);
    let is_open = needs_a_search(&exact.scripts, aim.evidence.proved);
    let doubt_now = aim.doubt.clone().or_else(|| doubt(coarse, None));
    if doubt_now.is_some() {
        search.budget.most_states = bounds.most_states.min(bounds.exact_states.saturating_mul(2));
    }
    let is_the_only_one =
        is_open && doubt_now.is_none() && wide.is_none() && !coarse.is_worth_blurring();
    graph.grow(&mut search, if is_the_only_one { usize::MAX } else { bounds.exact_states });

    let wants_a_proof =
        is_open || aim.unseen_possibles(exact, &graph).any(|it| aim.evidence.first(it).is_none());
    let mut outline = Err(doubt_now.clone());
    let is_covered = wide.is_none() && (graph.is_complete() || graph.gap.is_some());
    // Where only warnings are left, a brief search will do.
    let others = wide
        .iter()
        .chain([coarse].into_iter().filter(|it| wants_a_proof && it.is_worth_blurring()));
    for model in others
        .filter(|_| doubt_now.is_none() && !is_covered && (wants_a_proof || graph.is_complete()))
    {
        let left = search.budget.most_states.saturating_sub(graph.len());
        let is_cut_short = left > PATIENCE && aim.has_a_failure(exact, &graph);
        let left = if is_cut_short { PATIENCE } else { left };
        let budget = Bounds {
            most_states: left / 8 * 7,
            most_bytes: bounds.most_bytes.saturating_sub(graph.bytes()),
            ..*bounds
        };
        let mut other = Search {
            model,
            budget,
            earlier: search.earlier + graph.len(),
            progress: search.progress,
            steppers: Mutex::default(),
        };
        let mut covering = Graph::new(model);
        match model.is_coarse {
            true => covering.grow_fault_by_fault(&mut other),
            false if wants_a_proof && !coarse.is_worth_blurring() => {
                covering.grow(&mut other, usize::MAX)
            }
            false => covering.grow(
                &mut other,
                bounds.exact_states.saturating_mul(if wants_a_proof { 3 } else { 1 }),
            ),
        }
        search.earlier += covering.len();
        search.budget.most_states = search.budget.most_states.saturating_sub(covering.len());
        bytes = covering.bytes();
        if covering.is_complete() {
            outline = Outline::of(
                model,
                &covering,
                waiting::find(&covering, &mut Stepper::new(model)),
                aim,
            )
            .map_err(Some);
            break;
        }
        outline = Err(covering.gap.and(if is_cut_short {
            Some(MEND_FIRST.into())
        } else {
            gap(model, &covering)
        }));
    }
    loop {
        let standstills = waiting::find(&graph, &mut Stepper::new(exact));
        let has_failure = aim.has_a_failure(exact, &graph)
            || standstills
                .iter()
                .any(|found| !found.deadlocks.is_empty() || !found.stuck.is_empty());
        // Play has shown that these come true, and only a shorter run is to be gained.
        let is_content = |it: Sighting| {
            aim.evidence.first(it).is_some()
                && exact.is_worth_blurring()
                && graph.len() >= bounds.exact_states.saturating_mul(3)
        };
        let is_ruled_out =
            |it: Sighting| outline.as_ref().is_ok_and(|outline| !outline.sightings.contains(&it));
        let is_decided =
            aim.unseen_possibles(exact, &graph).all(|it| is_content(it) || is_ruled_out(it))
                && (!is_open
                    || outline
                        .as_ref()
                        .is_ok_and(|outline| outline.leaves_nothing_open(&graph, &standstills)));
        let is_in_vain = (has_failure && exact.is_worth_blurring()) || (wide.is_some() && is_open);
        if graph.is_complete()
            || graph.gap.is_some()
            || is_decided
            || doubt_now.is_some()
            || (is_in_vain && graph.len() >= PATIENCE)
        {
            let gap = gap(exact, &graph);
            if wide.is_none() && doubt_now.is_none() && graph.is_complete() {
                outline = Outline::of(exact, &graph, standstills.clone(), aim).map_err(Some);
            }
            let outline = outline.map_err(|reason| {
                reason
                    .or(gap.clone())
                    .unwrap_or_else(|| "it has too many runs to try for a warning".into())
            });
            let starving = if aim.asks_about_starving(exact) {
                starving::find(&graph, &mut Stepper::new(exact), true)
            } else {
                Vec::new()
            };
            let (states, bytes) =
                ((search.earlier + graph.len()).min(bounds.most_states), bytes + graph.bytes());
            return Exploration { graph, standstills, starving, outline, gap, states, bytes };
        }
        graph.grow(&mut search, 2 * graph.len());
    }
}

impl Aim<'_> {
    /// Those that reasoning has not ruled out, and that the graph does not show.
    fn unseen_possibles(
        &self,
        model: &Model,
        graph: &Graph,
    ) -> impl Iterator<Item = Sighting> + use<> {
        let rows = model
            .scripts
            .iter()
            .flat_map(|script| script.possible.iter().enumerate().map(move |row| (script, row)));
        let open = rows.filter(|(script, row)| {
            !self.evidence.proved[&script.name]
                .impossible
                .contains(&Site::new(script.name, script.cell_at(*row.1)))
        });
        let unseen = open
            .map(|(script, row)| Sighting::Possible(script.name, row.0))
            .filter(|it| !graph.sightings.contains_key(it));
        unseen.collect::<Vec<_>>().into_iter()
    }

    fn has_a_failure(&self, model: &Model, graph: &Graph) -> bool {
        let mut played = model
            .scripts
            .iter()
            .filter_map(|it| self.evidence.played.faults.get(&it.name))
            .flatten();
        graph.sightings.keys().any(|it| matches!(it, Sighting::Fault(..)))
            || played.any(|&(kind, site)| {
                !self.evidence.has_a_chosen_cast
                    && self.evidence.first(Sighting::Fault(kind, site)).is_some()
            })
    }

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
