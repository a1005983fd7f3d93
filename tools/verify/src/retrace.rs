//! Finds a run that the real clock allows, to something that the abstract search has seen.
//!
//! It searches again, with nobody renamed and with all that is known of the times: first along the
//! abstract run, and if the clock rules that out, everywhere.

use loiter_runtime::{Event, Site};
use rustc_hash::FxHashMap;

use crate::chooser::{Answer, Record};
use crate::state::{Anchor, GRAIN, State};
use crate::steps::{Leave, Move, Sighting, Stepper};
use crate::timing::{Demand, Variable, WORLD_START, Zone, earliest};

const MOST_STOPS: usize = 60_000;
/// One state is tried with so many different timings.
const MOST_ZONES: usize = 64;
/// A game ticks at least this often, in microseconds, so a timer is seen no later.
const FRAME: i64 = 100_000;
/// Keeps a time clear of a limit that a sum of fractions might miss by its last digit.
const MARGIN: i64 = 1_000;

pub(crate) enum Goal<'g> {
    Sighting(Sighting),
    /// The keys of some states.
    States(Vec<&'g [u8]>),
}

/// One move, with all that was drawn in it.
#[derive(Clone)]
pub(crate) struct Leg {
    pub next: Move,
    pub record: Record,
    /// How many firings and finishes it took.
    pub steps: u64,
    pub outline: Vec<Beat>,
    /// In microseconds, once the run is timed.
    pub time: i64,
    now: Variable,
    is_at_once: bool,
    demands: Vec<Demand>,
    /// For a `.rand` that set a timer: its place in the record, the timer and what that is counted
    /// from, and how far apart those are with the lowest and the recorded draw.
    stretches: Vec<(usize, [Variable; 2], [i64; 2])>,
}

/// What of an event must be the same when a run is played for real.
pub(crate) type Beat = (&'static str, usize, Option<Site>);

pub(crate) struct Run {
    pub legs: Vec<Leg>,
    pub last: State,
    pub last_key: Vec<u8>,
}

struct Stop {
    state: State,
    /// By timer.
    variables: Vec<Variable>,
    now: Variable,
    /// How many variables there are on the way here.
    used: usize,
    zone: Zone,
    depth: usize,
    from: Option<(usize, Leg)>,
}

/// One outcome of a move.
struct Outcome {
    next: Move,
    choices: Vec<usize>,
    key: Vec<u8>,
    is_goal: bool,
}

/// With a `way`, only through the states with those keys, and then one step more.
pub(crate) fn retrace(
    stepper: &mut Stepper,
    goal: &Goal,
    way: Option<&[&[u8]]>,
    keeps_the_date: bool,
) -> Option<Run> {
    let start = Stop {
        state: State::first(stepper.model),
        variables: Vec::new(),
        now: WORLD_START,
        used: 1,
        zone: Zone::at_the_start(),
        depth: 0,
        from: None,
    };
    let (mut stops, mut zones) =
        (vec![start], FxHashMap::<(Vec<u8>, usize), Vec<usize>>::default());
    stepper.chooser().is_recording = true;
    for at in 0..MOST_STOPS {
        let (stop, mut outcomes) = (stops.get(at)?, Vec::new());
        let is_whole = stepper.expand(&stop.state, Leave::Usual, |stepper, next| {
            let mut is_goal =
                matches!(goal, Goal::States(keys) if keys.contains(&&stepper.key.bytes[..]));
            stepper.sightings(&stop.state, |seen| {
                is_goal |= matches!(goal, Goal::Sighting(wanted) if *wanted == seen)
            });
            if is_goal
                || way.is_none_or(|way| way.get(stop.depth + 1) == Some(&&stepper.key.bytes[..]))
            {
                outcomes.push(Outcome {
                    next,
                    choices: stepper.chooser().choices(),
                    key: stepper.key.bytes.clone(),
                    is_goal,
                });
            }
        });
        for outcome in outcomes {
            let Some(stop) = go(stepper, &stops[at], at, &outcome, keeps_the_date) else {
                continue;
            };
            if outcome.is_goal {
                return timed(&stops, stop, outcome.key);
            }
            let known =
                zones.entry((outcome.key, if way.is_some() { stop.depth } else { 0 })).or_default();
            if stops.len() < MOST_STOPS
                && known.len() < MOST_ZONES
                && known.iter().all(|&other| !stops[other].zone.covers(&stop.zone))
            {
                known.push(stops.len());
                stops.push(stop);
            }
        }
        is_whole.then_some(())?;
    }
    None
}

pub(crate) fn beat(event: Event) -> Option<Beat> {
    let (kind, actor, site) = match event {
        Event::Fired { actor, site, .. } => ("fired", actor, Some(site)),
        Event::Joined { actor, .. } => ("joined", actor, None),
        Event::Left { actor, .. } => ("left", actor, None),
        Event::Entered { actor, .. } => ("entered", actor, None),
        Event::Finished { actor, .. } => ("finished", actor, None),
        Event::Failed { actor, .. } => ("failed", actor, None),
        Event::Cancelled { actor, .. } => ("cancelled", actor, None),
        _ => return None,
    };
    Some((kind, actor.index(), site))
}

/// `None` if the clock does not allow it.
fn go(
    stepper: &mut Stepper,
    from: &Stop,
    index: usize,
    outcome: &Outcome,
    keeps_the_date: bool,
) -> Option<Stop> {
    let rerun = |stepper: &mut Stepper, lowered_rand| {
        stepper.chooser().lowered_rand = lowered_rand;
        stepper.chooser().start_step(&outcome.choices);
        stepper.run(&from.state, outcome.next);
    };
    rerun(stepper, None);
    let (state, record) = (stepper.next.clone(), stepper.chooser().record.clone());
    stepper.key.encode(stepper.model, &state);
    let (now, is_tick) = (from.used, matches!(outcome.next, Move::Tick { .. }));
    let mut leg = Leg {
        next: outcome.next,
        steps: state.snapshot.steps,
        outline: stepper.events.iter().filter_map(beat).collect(),
        time: 0,
        now,
        is_at_once: stepper.is_unsettled && !is_tick,
        demands: vec![Demand::at_least(now, from.now, 0)],
        stretches: Vec::new(),
        record,
    };
    if stepper.is_unsettled && from.depth > 0 {
        leg.demands.push(Demand::at_most(now, from.now, if is_tick { FRAME } else { 0 }));
    }
    let variable = |anchor| match anchor {
        Anchor::WorldStart => WORLD_START,
        Anchor::Timer(timer) => from.variables.get(timer).copied().unwrap_or(now),
        Anchor::Now => now,
    };
    for &Answer { anchor, threshold, has_come } in
        leg.record.answers.iter().chain(stepper.at_rest.iter().filter(|_| !is_tick))
    {
        let is_exact = matches!(anchor, Anchor::Timer(timer) if from.state.timers.get(timer).is_some_and(|timer| !timer.is_value));
        let (limit, is_strict, since) =
            ((threshold >> 1) * GRAIN, threshold & 1 == 1, variable(anchor));
        leg.demands.push(match has_come {
            true => Demand::at_least(
                now,
                since,
                limit + if is_strict || (!is_exact && limit % 125_000 != 0) { MARGIN } else { 0 },
            ),
            false => Demand::at_most(
                now,
                since,
                limit - if is_strict && (is_exact || limit == 0) { 0 } else { GRAIN },
            ),
        });
    }
    // A tick cannot come long after any time that the scene was waiting for.
    for Answer { anchor, threshold, .. } in
        stepper.at_rest.iter().filter(|_| is_tick && from.depth > 0)
    {
        leg.demands.push(Demand::at_most(now, variable(*anchor), (threshold >> 1) * GRAIN + FRAME));
    }

    let (order, mut lowest) = (stepper.key.timers.clone(), vec![None; state.timers.len()]);
    for place in 0..leg.record.rands.len() {
        rerun(stepper, Some(place));
        for ((lowest, timer), lowered) in lowest
            .iter_mut()
            .zip(&state.timers)
            .zip(&stepper.next.timers)
            .filter(|_| stepper.next.timers.len() == state.timers.len())
        {
            *lowest = lowest
                .or((lowered.origin != timer.origin).then_some((place, lowered.origin.1 * GRAIN)));
        }
    }
    stepper.chooser().lowered_rand = None;
    let mut variables = Vec::new();
    for (position, (timer, lowest)) in state.timers.iter().zip(lowest).enumerate() {
        let (own, since, drawn) =
            (now + 1 + position, variable(timer.origin.0), timer.origin.1 * GRAIN);
        let other_end = lowest.map_or(drawn, |lowest| lowest.1);
        leg.demands.extend([
            Demand::at_least(own, since, drawn.min(other_end)),
            Demand::at_most(own, since, drawn.max(other_end)),
        ]);
        leg.stretches.extend(lowest.map(|(place, lowest)| (place, [own, since], [lowest, drawn])));
        variables.push(own);
    }
    let kept: Vec<Variable> = order
        .iter()
        .map(|&timer| variables[timer])
        .chain([now])
        .chain(keeps_the_date.then_some(WORLD_START))
        .collect();
    let zone = from.zone.with(&leg.demands, &kept)?;
    Some(Stop {
        used: now + 1 + variables.len(),
        state,
        variables,
        now,
        zone,
        depth: from.depth + 1,
        from: Some((index, leg)),
    })
}

/// Moves come a second apart where they can, which makes for a story that is easier to follow.
fn timed(stops: &[Stop], last: Stop, last_key: Vec<u8>) -> Option<Run> {
    let mut legs: Vec<Leg> =
        std::iter::successors(last.from.as_ref(), |(from, _)| stops[*from].from.as_ref())
            .map(|(_, leg)| leg.clone())
            .collect();
    legs.reverse();
    let mut demands: Vec<Demand> =
        legs.iter().flat_map(|leg| leg.demands.iter().copied()).collect();
    let mut times = earliest(&demands, last.used)?;
    for pair in legs.windows(2).filter(|pair| !pair[1].is_at_once).take(300) {
        for gap in [1_000_000, FRAME] {
            demands.push(Demand::at_least(pair[1].now, pair[0].now, gap));
            if let Some(spaced) = earliest(&demands, last.used) {
                times = spaced;
                break;
            }
            demands.pop();
        }
    }
    for leg in &mut legs {
        leg.time = times[leg.now];
        for &(place, [timer, since], [lowest, drawn]) in &leg.stretches {
            leg.record.rands[place].2 *=
                (times[timer] - times[since] - lowest) as f64 / (drawn - lowest) as f64;
        }
    }
    Some(Run { legs, last: last.state, last_key })
}
