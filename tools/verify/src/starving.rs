//! Finds endless runs in which one actor stays idle, while others of its role keep firing a rule that it has too.

use loiter_runtime::{Event, Site};
use rustc_hash::FxHashSet;

use crate::key::decode;
use crate::loops::{Marks, Step, keep_endless};
use crate::search::Graph;
use crate::state::State;
use crate::steps::{Leave, SCENE, Seats, Stepper, seat_after};
use crate::ways::StateId;

/// Only so many states are looked at.
pub(crate) const MOST_STATES: usize = 12_000;

/// A state, and the seat of the one who waits.
type Plight = (StateId, usize);

pub(crate) struct Starving {
    pub offer: usize,
    pub state: StateId,
    pub seat: usize,
    pub rule: Site,
}

/// A step in which the one who waits does nothing.
struct Idling {
    /// It gives the seats that it does not keep in the middle of a rule, and [`SCENE`] if it passes the waiter over.
    step: Step<Plight>,
    offer: usize,
    rule: Option<Site>,
}

/// For each script the first that there is. With `is_timeless`, only in runs that no timer holds back.
pub(crate) fn find(graph: &Graph, stepper: &mut Stepper, is_timeless: bool) -> Vec<Starving> {
    let mut steps = steps(graph, stepper, is_timeless);
    keep_endless(&mut steps, |it| &it.step);
    let mut offers = FxHashSet::default();
    let passed_over = steps.iter().filter_map(|it| {
        let (state, seat) = it.step.from;
        Some(Starving { offer: it.offer, state, seat, rule: it.rule? })
    });
    passed_over.filter(|it| offers.insert(it.offer)).collect()
}

fn steps(graph: &Graph, stepper: &mut Stepper, is_timeless: bool) -> Vec<Idling> {
    let (model, mut state, mut steps) = (stepper.model, State::default(), Vec::new());
    // In a fair run every action ends, so each mark comes again and again.
    let needs = Marks::from((0..model.cut.size).fold(SCENE, |all, seat| all | 1 << seat));
    for id in 0..graph.len().min(MOST_STATES) as StateId {
        decode(model, graph.key(id), &mut state);
        let (players, Some(offer)) = (&state.snapshot.players, state.snapshot.offer) else {
            continue;
        };
        let script = model.scripts[offer];
        let idle = || {
            players.iter().enumerate().filter(|it| {
                it.1.rule.is_none() && script.roles[usize::from(it.1.role)].max != Some(1)
            })
        };
        let busy = players
            .iter()
            .enumerate()
            .filter(|it| it.1.rule.is_some())
            .fold(0, |seats: Seats, it| seats | 1 << it.0);
        let mut visit = |stepper: &mut Stepper, _| {
            let is_held_back =
                is_timeless && stepper.chooser().record.answers.iter().any(|it| !it.has_come);
            let Some(to) = graph.find(&stepper.key.bytes).filter(|_| !is_held_back) else { return };
            let (moved, left) = stepper.progress(&state);
            for (seat, waiter) in idle().filter(|it| moved >> it.0 & 1 == 0) {
                let mut own = [Some(waiter.state), None]
                    .into_iter()
                    .flat_map(|it| script.rules_for(waiter.role.into(), it));
                let is_a_peer = |actor: usize| {
                    players
                        .iter()
                        .chain(&stepper.next.snapshot.players)
                        .any(|it| (it.actor, it.role) == (actor, waiter.role))
                };
                let is_fired = |site| {
                    stepper.events.iter().any(|it| matches!(it, Event::Fired { actor, site: its, .. } if its == site && is_a_peer(actor.index())))
                };
                let rule = own.find_map(|&rule| {
                    Some(Site::new(script.name, script.rules[usize::from(rule)].cell))
                        .filter(|&it| is_fired(it))
                });
                let gives = ((moved | !busy) & !SCENE | rule.map_or(0, |_| SCENE)).into();
                let step =
                    Step { from: (id, seat), to: (to, seat_after(seat, left)), gives, needs };
                steps.push(Idling { step, offer, rule });
            }
        };
        // The search has been through all these runs already.
        _ = idle().next().is_some() && stepper.expand(&state, Leave::Calm, &mut visit);
    }
    steps
}
