//! Decides how far to search.
//!
//! The exact search gives shortest runs, but cooldowns and faults multiply its states. So if it does not
//! soon end, a coarse search rules out what it can, and the exact one goes on only for the rest.

use std::sync::Mutex;

use rustc_hash::FxHashSet;

use crate::model::Model;
use crate::search::{Graph, Search};
use crate::steps::{Sighting, Stepper};
use crate::waiting::{self, Standstills};
use crate::{Bounds, Progress, Property};

/// Once there is a failure to mend, nobody wants to wait long for the other verdicts.
const PATIENCE: usize = 150_000;

pub(crate) struct Exploration {
    pub graph: Graph,
    /// By script, as far as the graph shows them.
    pub standstills: Vec<Standstills>,
    pub outline: Option<Outline>,
    /// Of both searches.
    pub states: usize,
    pub bytes: usize,
}

/// All that could happen, according to a complete coarse search.
pub(crate) struct Outline {
    pub sightings: FxHashSet<Sighting>,
    pub has_sampled: bool,
    standstills: Vec<Standstills>,
}

pub(crate) fn explore(
    exact: &Model,
    coarse: &Model,
    bounds: &Bounds,
    progress: &mut dyn FnMut(Progress),
) -> Exploration {
    let mut search =
        Search { model: exact, budget: *bounds, earlier: 0, progress, steppers: Mutex::default() };
    let (mut graph, mut outline, mut bytes) = (Graph::new(exact), None, 0);
    graph.grow(
        &mut search,
        if coarse.is_worth_blurring() { bounds.exact_states } else { usize::MAX },
    );
    let can_be_proved = exact.usage.doubts.is_empty();
    if !graph.is_complete() && graph.gap.is_none() && can_be_proved {
        let budget = Bounds {
            most_states: (bounds.most_states - graph.len()) / 4 * 3,
            most_bytes: bounds.most_bytes.saturating_sub(graph.bytes()),
            ..*bounds
        };
        let mut blurred = Graph::new(coarse);
        blurred.grow_fault_by_fault(&mut Search {
            model: coarse,
            budget,
            earlier: graph.len(),
            progress: search.progress,
            steppers: Mutex::default(),
        });
        outline = blurred.is_complete().then(|| Outline {
            sightings: blurred.sightings.keys().copied().collect(),
            has_sampled: blurred.has_sampled,
            standstills: waiting::find(&blurred, &mut Stepper::new(coarse)),
        });
        (search.earlier, bytes) = (blurred.len(), blurred.bytes());
        search.budget.most_states -= blurred.len();
    }
    loop {
        let standstills = waiting::find(&graph, &mut Stepper::new(exact));
        let has_failure =
            graph.sightings.keys().any(|sighting| matches!(sighting, Sighting::Fault(..)))
                || standstills
                    .iter()
                    .any(|found| !found.deadlocks.is_empty() || !found.stuck.is_empty());
        let is_decided = outline
            .as_ref()
            .is_some_and(|outline| outline.leaves_nothing_open(&graph, &standstills));
        if graph.is_complete()
            || graph.gap.is_some()
            || is_decided
            || !can_be_proved
            || (has_failure && graph.len() >= PATIENCE)
        {
            let (states, bytes) =
                ((search.earlier + graph.len()).min(bounds.most_states), bytes + graph.bytes());
            return Exploration { graph, standstills, outline, states, bytes };
        }
        graph.grow(&mut search, 2 * graph.len());
    }
}

impl Outline {
    /// What is a deadlock among blurred states may be only one actor's plight among exact ones.
    pub fn rules_out(&self, offer: usize, standstill: Property) -> bool {
        let Standstills { deadlocks, stuck, is_unsure } = &self.standstills[offer];
        deadlocks.is_empty() && !is_unsure && (standstill == Property::Deadlock || stuck.is_empty())
    }

    fn leaves_nothing_open(&self, graph: &Graph, standstills: &[Standstills]) -> bool {
        let mut needing_a_run = self
            .sightings
            .iter()
            .filter(|sighting| matches!(sighting, Sighting::Fault(..) | Sighting::Possible(..)));
        needing_a_run.all(|sighting| graph.sightings.contains_key(sighting))
            && standstills.iter().enumerate().all(|(offer, found)| {
                (self.rules_out(offer, Property::Deadlock) || !found.deadlocks.is_empty())
                    && (self.rules_out(offer, Property::Stuck) || !found.stuck.is_empty())
            })
    }
}
