//! Has the runtime follow the routes that reasoning has found. One that it can follow is a shortest run, with no search.

use rustc_hash::FxHashMap;

use crate::evidence::Evidence;
use crate::model::Model;
use crate::reasoning::Route;
use crate::state::State;
use crate::steps::{Leave, Sighting, Stepper};

/// The keys of the states on a way to each `possible` row.
pub(crate) type Followed = FxHashMap<Sighting, Vec<Vec<u8>>>;

pub(crate) fn follow_all(model: &Model, evidence: &Evidence) -> Followed {
    let rows = model.scripts.iter().enumerate().flat_map(|(offer, script)| {
        let routes = &evidence.proved[&script.name].routes;
        script.possible.iter().enumerate().filter_map(move |(row, entry)| {
            let goal = Sighting::Possible(script.name, row);
            Some((goal, follow(routes.get(entry)?, model, offer, goal)?))
        })
    });
    rows.collect()
}

fn follow(route: &Route, model: &Model, offer: usize, goal: Sighting) -> Option<Vec<Vec<u8>>> {
    let (mut stepper, mut state) = (Stepper::new(model), State::first(model));
    stepper.key.encode(model, &state);
    let mut keys = vec![stepper.key.bytes.clone()];
    for step in 0..=route.steps.len() {
        let (mut is_seen, mut next) = (false, None);
        // A run that is left untried only means that the search has to find one.
        _ = stepper.expand(&state, Leave::Calm, |stepper, _| {
            stepper.sightings(&state, |it| is_seen |= it == goal);
            if next.is_none() && is_at(route, step, model, offer, &stepper.next) {
                next = Some((stepper.next.clone(), stepper.key.bytes.clone()));
            }
        });
        if is_seen {
            return Some(keys);
        }
        let (reached, key) = next?;
        state = reached;
        keys.push(key);
    }
    None
}

fn is_at(
    route: &Route,
    step: usize,
    model: &Model,
    offer: usize,
    State { snapshot, .. }: &State,
) -> bool {
    let Some((rule, facts)) = route.steps.get(step) else { return false };
    let rows = |relation: u16| {
        let width = model.scripts[offer].relations[usize::from(relation)].width();
        snapshot.tables[model.usage.lasting.len() + usize::from(relation)].chunks(width)
    };
    snapshot.offer == Some(offer)
        && snapshot.players.iter().any(|player| player.rule == Some(*rule))
        && route.relations.iter().flat_map(|&it| rows(it)).count() == facts.len()
        && facts.iter().all(|(relation, args)| rows(*relation).any(|row| row.starts_with(args)))
}
