//! The answers to a game's questions, as records.

use loiter_runtime::{
    ActorId, Adjustment, Error, Explanation, Holder, Obstacle, PlanStep, Prospect, Symbols,
    UnderWay, Vacancy, World,
};

use crate::data::{Data, record};

/// An actor's innermost scene, or nothing.
pub fn part(world: &World, actor: ActorId) -> Result<Data, Error> {
    let part = world.part(actor)?;
    Ok(part.map(|it| record! { location: it.location, role: it.role, state: it.state, ticket: it.ticket }).into())
}

/// How an actor's routine stands, or nothing.
pub fn routine(world: &World, actor: ActorId) -> Result<Data, Error> {
    let routine = world.routine(actor)?.map(|it| {
        record! { script: it.script, suspended: it.is_suspended, state: it.state, ticket: it.ticket }
    });
    Ok(routine.into())
}

/// An actor's three measures.
pub fn mood(world: &World, actor: ActorId) -> Result<Data, Error> {
    let it = world.mood(actor)?;
    Ok(record! { pleasure: it.pleasure, arousal: it.arousal, dominance: it.dominance })
}

/// A holder's facts, events and changed counters.
pub fn facts(world: &World, holder: Holder) -> Result<Data, Error> {
    let facts = world.facts(holder)?;
    Ok(facts
        .map(|it| record! { name: it.name(), args: it.args().collect::<Data>(), count: it.count() })
        .collect())
}

/// A rule that has fired and is not over.
pub fn under_way(it: UnderWay) -> Data {
    record! {
        location: it.location, site: it.site, action: it.action, visits: it.visits, paused: it.is_paused,
        caller: it.caller, lead: it.lead, plan: it.plan.as_deref().map(plan),
        task: it.task.map(|(name, args)| record! { name: name, args: &args[..] }),
    }
}

/// A role that has room.
pub fn vacancy(it: Vacancy) -> Data {
    record! {
        location: it.location, script: it.script, role: it.role, needed: it.needed, room: it.room,
        playing: it.is_playing, distance: it.distance,
    }
}

/// How one rule stands.
pub fn explanation(it: Explanation, symbols: &Symbols) -> Data {
    let obstacle = |it: &Obstacle| {
        let part = symbols.cell(it.site).and_then(|cell| cell.text.get(it.span.clone()));
        let values =
            it.values.iter().map(|(name, value)| record! { name: name.clone(), value: *value });
        record! {
            site: it.site, part: part.unwrap_or_default().to_owned(), values: values.collect::<Data>(),
            sides: it.sides.as_ref().map(|sides| &sides[..]),
        }
    };
    let (steps, unreachable) = match &it.prospect {
        Some(Prospect::Plan(steps)) => (Some(plan(steps)), None),
        Some(Prospect::NoPlan(part)) => (None, part.as_ref().map(obstacle)),
        _ => (None, None),
    };
    let places = it.places.iter().map(|&(at, why)| record! { location: at, reason: why.as_str() });
    record! {
        rule: symbols.cell(it.site).and_then(|cell| cell.rule).map(str::to_owned), site: it.site,
        location: it.location, standing: it.standing.as_str(), obstacle: it.obstacle.as_ref().map(obstacle),
        score: it.score, weight: it.weight, seconds: it.time_left.map(|left| left.as_secs_f64()),
        fault: it.fault.map(|kind| kind.as_str()), places: places.collect::<Data>(), plan: steps,
        unreachable: unreachable,
    }
}

fn plan(steps: &[PlanStep]) -> Data {
    let step = |it: &PlanStep| record! { site: it.site, values: &it.values[..], cost: it.cost, begun: it.has_begun };
    steps.iter().map(step).collect()
}

/// Something that could not go on as it was: its kind, whom it is about, and the name that it concerns.
pub fn adjustment(it: Adjustment) -> Data {
    use Adjustment::*;
    let (kind, holder, name): (_, Holder, _) = match it {
        ActionCancelled { actor, action, .. } => ("action-cancelled", actor.into(), action),
        StateReset { actor, from, .. } => ("state-reset", actor.into(), Some(from)),
        SceneEnded { location, script, .. } => ("scene-ended", location.into(), Some(script)),
        ScriptMissing { location, script, .. } => ("script-missing", location.into(), Some(script)),
        FactsDropped { holder, name, .. } => ("facts-dropped", holder, Some(name)),
        Unassigned { actor, .. } => ("unassigned", actor.into(), None),
        RoutineMissing { actor, script, .. } => ("routine-missing", actor.into(), Some(script)),
        FactsUnknown { holder, name, .. } => ("facts-unknown", holder, Some(name)),
        FactsWaiting { holder, name, .. } => ("facts-waiting", holder, Some(name)),
        StartedAfresh { actor, script, .. } => ("started-afresh", actor.into(), Some(script)),
        _ => ("other", Holder::World, None),
    };
    record! { kind: kind, holder: holder, name: name }
}
