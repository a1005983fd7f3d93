//! Why not having seen something is no proof that it cannot happen.

use loiter_runtime::{FaultKind, Name, Site};

use crate::key::decode;
use crate::model::Model;
use crate::omissions::Omission;
use crate::search::{BlindSpot, Gap, Graph};
use crate::state::{MOST_TIMERS, State};
use crate::steps::Sighting;
use crate::ways::StateId;

pub(crate) const MEND_FIRST: &str = "the search stopped after another failure, so mend that first";

/// Why a search is not complete.
pub(crate) fn gap(model: &Model, graph: &Graph) -> Option<String> {
    Some(match graph.gap {
        Some(Gap::States) => format!("the budget of states is spent{}", growth(model, graph)),
        Some(Gap::Memory) => format!("the budget of memory is spent{}", growth(model, graph)),
        Some(Gap::Timers) => {
            format!("the scene comes to hold more than {MOST_TIMERS} times at once")
        }
        Some(Gap::Choices) => "one moment has too many random choices to try them all".into(),
        None if graph.is_complete() => return None,
        None if graph.sightings.keys().any(|it| matches!(it, Sighting::Fault(..))) => {
            MEND_FIRST.into()
        }
        None => "the search was stopped once it could settle nothing more".into(),
    })
}

/// What even a complete search would not have covered.
pub(crate) fn doubt(model: &Model, graph: Option<&Graph>) -> Option<String> {
    let place = |site: Site| model.cut.production.describe_site(site);
    let runaway =
        graph.into_iter().flat_map(|it| it.sightings.keys()).filter_map(
            |sighting| match *sighting {
                Sighting::Fault(FaultKind::RunawayMatch, site) => Some(site),
                _ => None,
            },
        );
    let runaway = runaway.min().map(|site| (site, "has too many matches to try them all"));
    let blind_spot = graph.and_then(|it| it.blind_spot).map(|it| match it {
        BlindSpot::Sampled => "a `.rand` has too many values to try them all".into(),
        BlindSpot::LongWait => "a rule waits for longer than the search can tell apart".into(),
        BlindSpot::FineWait => {
            "a rule compares the clock with a time that has more than four decimal places".into()
        }
        BlindSpot::TwinTimes => {
            "two facts differ only in their stored times, which could be equal".into()
        }
    });
    (model.usage.doubts.first().copied().or(runaway))
        .map(|(site, why)| format!("{} {why}", place(site)))
        .or(blind_spot)
        .or_else(|| left_out(model).next().map(|it| it.reason.clone()))
}

/// What the rest of the stage does that the location's scripts would notice.
pub(crate) fn left_out<'m>(model: &'m Model) -> impl Iterator<Item = &'m Omission> {
    let is_read = |name: Name| {
        let mut tables =
            model.usage.lasting.iter().chain(model.usage.scripts.iter().flat_map(|it| &it.tables));
        tables.any(|table| table.relation.name == name && table.fixed.is_none())
    };
    model.cut.omissions.iter().filter(move |it| is_read(it.name))
}

/// Names a counter or fact that looks as if it had no bound.
fn growth(model: &Model, graph: &Graph) -> String {
    let sizes = |id: usize| {
        let mut state = State::default();
        decode(model, graph.key(id as StateId), &mut state);
        let tables = state
            .snapshot
            .tables
            .iter()
            .zip(model.tables(state.snapshot.offer))
            .filter(|(_, table)| table.fixed.is_none() && table.times == 0);
        let size = |rows: &[loiter_runtime::explore::Word]| {
            rows.iter()
                .filter_map(|word| word.as_number())
                .fold(rows.len() as f64, |size, n| size.max(n.abs()))
        };
        tables.map(|(rows, table)| (table.relation.name, size(rows))).collect::<Vec<_>>()
    };
    let largest = |share: usize| {
        let ids = (0..graph.len() * share / 4).rev().take(500);
        ids.flat_map(sizes).fold(std::collections::BTreeMap::new(), |mut largest, (name, size)| {
            largest
                .entry(name)
                .and_modify(|known: &mut f64| *known = known.max(size))
                .or_insert(size);
            largest
        })
    };
    let [early, middle, late] = [1, 2, 4].map(largest);
    let grows = |&(name, &size): &(_, &f64)| {
        size >= 12.0
            && middle.get(name).is_some_and(|before| {
                *before < size && early.get(name).is_some_and(|first| first < before)
            })
    };
    late.iter()
        .find(grows)
        .map(|(&name, _)| format!("; `{}` seems to grow without bound", model.view.name(name)))
        .unwrap_or_default()
}
