//! Puts names to the runtime's answer to "Why not?".

use loiter_compiler::tooling::{folded, quote};
use loiter_runtime::{
    ActorId, Clue, Explanation, Hidden, LocationId, Obstacle, PlanStep, Prospect as Outlook,
    Standing, Value,
};
use serde_json::{Map, Value as Json, json};

use super::json::{number_json, site_json};
use super::narrate::explain_fault;
use super::why_places::{Prospect, joined, refusal_words};
use crate::view::View;

/// So many places are named in a rule's one line.
const MOST_NAMED: usize = 3;
const MOST_STEPS: usize = 12;

/// What keeps a rule from firing, in a few words.
pub fn explanation_text(view: &View, explanation: &Explanation) -> String {
    let left = explanation
        .time_left
        .map(|time| format!(" for {} s more", rounded(time.as_secs_f64())))
        .unwrap_or_default();
    let obstacle = explanation.obstacle.as_ref().map(|obstacle| obstacle_text(view, obstacle));
    let numbers = [("score", explanation.score), ("weight", explanation.weight)];
    let number: String = numbers
        .iter()
        .filter_map(|(what, number)| Some(format!(", with {what} {}", rounded((*number)?))))
        .collect();
    let text = match explanation.standing {
        Standing::Running => format!(
            "is running{left}{number}{}",
            obstacle.map(|text| format!(", and goes on since {text}")).unwrap_or_default()
        ),
        Standing::Chosen => format!("has just been chosen{number}"),
        Standing::Matches | Standing::Lost if explanation.defeat.is_some() => {
            defeat_text(view, explanation, &number, obstacle)
        }
        Standing::Matches => format!("matches{number}"),
        Standing::OtherState => "is for another state".into(),
        Standing::SetAside => format!("has fired{number}, and goes on when what cut in is over"),
        Standing::OutOfHours => hours_text(view, explanation),
        Standing::NoRoom if explanation.places.is_empty() => {
            "would match, but has no place to visit".into()
        }
        Standing::NoRoom => format!("would match, but {}", refusals_text(view, explanation)),
        Standing::Paused => format!("would match, but is paused{left}"),
        Standing::AlreadyOver => format!(
            "would match, but its {} holds already",
            if explanation.prospect.is_some() { "goal" } else { "UNTIL" }
        ),
        Standing::OtherTask => "is a way of a task that it is not doing".into(),
        Standing::Tried => "has failed in this task or plan, and is not tried again".into(),
        Standing::NoPartner => "would match, but its partner is not free".into(),
        Standing::RoleTaken => {
            "would match, but the new role is full or asks for other tags".into()
        }
        Standing::Means => "matches, and fires only as a step of a plan".into(),
        Standing::NoLine => "would match, but has no line to say".into(),
        Standing::NoWeight if number.is_empty() => "would match, but has no weight or score".into(),
        Standing::NoWeight => format!("would match{number}, but needs more than 0"),
        _ => obstacle.unwrap_or_else(|| "its precondition is false".into()),
    };
    let text =
        text + &explanation.prospect.as_ref().map(|it| prospect_text(view, it)).unwrap_or_default();
    match explanation.fault {
        Some(kind) => format!("{text}, and has a fault: {}", explain_fault(kind)),
        None => text,
    }
}

/// `number` is the one that was compared.
fn defeat_text(
    view: &View,
    explanation: &Explanation,
    number: &str,
    obstacle: Option<String>,
) -> String {
    let Some(defeat) = explanation.defeat else { return String::new() };
    let (then, now) =
        (explanation.score.or(explanation.weight).map(rounded), defeat.number_now.map(rounded));
    let since = match (obstacle, now) {
        (Some(obstacle), _) => format!("; now {obstacle}"),
        (None, Some(now)) if Some(&now) != then.as_ref() => format!("; now it has {now}"),
        _ => String::new(),
    };
    let verb = if explanation.standing == Standing::Matches { "matches" } else { "matched" };
    let fate = if explanation.weight.is_some() { "the draw fell on" } else { "lost to" };
    format!("{verb}{number}, but {fate} “{}”{since}", view.rule_title(defeat.winner))
}

/// Tools rely on this shape: fields may be added, but never changed. Those without a value are left out.
pub fn explanation_json(view: &View, actor: ActorId, explanation: &Explanation) -> Json {
    let place = |site| {
        site_json(view.production(), site)
            .map(|(key, value)| (key.to_owned(), value))
            .collect::<Map<_, _>>()
    };
    let obstacle = explanation.obstacle.as_ref().map(|obstacle| {
        let values: Map<_, _> = obstacle.values.iter().map(|(name, value)| (name.clone(), view.value(*value).into())).collect();
        with(place(obstacle.site), json!({"part": part(view, obstacle), "span": [obstacle.span.start, obstacle.span.end], "values": values}))
    });
    let (plan, unreachable) = match &explanation.prospect {
        Some(Outlook::Plan(steps)) => {
            let step = |it: &PlanStep| {
                with(
                    place(it.site),
                    json!({"step": view.step_title(it), "cost": number_json(it.cost), "begun": it.has_begun}),
                )
            };
            (Some(steps.iter().map(step).collect::<Json>()), None)
        }
        Some(Outlook::NoPlan(Some(obstacle))) => (None, Some(part(view, obstacle))),
        _ => (None, None),
    };
    let places = view.refusals(actor, explanation);
    let places: Vec<Json> = places.iter().map(|place| prospect_json(view, place)).collect();
    let is_of_the_routine = explanation.location == LocationId::NOWHERE;
    let is_of_an_outer_scene = !is_of_the_routine
        && view.world().part(actor).ok().flatten().map(|part| part.location)
            != Some(explanation.location);
    with(
        place(explanation.site),
        json!({
            "routine": is_of_the_routine.then_some(true),
            "location": is_of_an_outer_scene.then(|| view.location(explanation.location)),
            "places": (!places.is_empty()).then_some(places),
            "standing": explanation.standing.as_str(),
            "message": explanation_text(view, explanation),
            "obstacle": obstacle,
            "plan": plan,
            "unreachable": unreachable,
            "fault": explanation.fault.map(|kind| kind.as_str()),
            "score": explanation.score.map(number_json),
            "weight": explanation.weight.map(number_json),
            "lost_to": explanation.defeat.map(|it| place(it.winner)),
            "seconds_left": explanation.time_left.map(|time| number_json(time.as_secs_f64())),
        }),
    )
}

/// Tools rely on this shape too.
pub fn prospect_json(view: &View, prospect: &Prospect) -> Json {
    json!({
        "location": view.location(prospect.location),
        "standing": prospect.standing,
        "message": prospect.message,
        "metres": number_json((prospect.metres * 10.0).round() / 10.0),
    })
}

/// The end of a sentence about a rule that has a goal.
fn prospect_text(view: &View, prospect: &Outlook) -> String {
    match prospect {
        Outlook::Plan(steps) if steps.is_empty() => String::new(),
        Outlook::Plan(steps) => {
            let named = steps
                .iter()
                .take(MOST_STEPS)
                .map(|it| format!("{} ({})", view.step_title(it), rounded(it.cost)));
            let rest = (steps.len() > MOST_STEPS)
                .then(|| format!("and {} more", steps.len() - MOST_STEPS));
            format!("; the plan is {}", named.chain(rest).collect::<Vec<_>>().join(", "))
        }
        Outlook::NoPlan(Some(obstacle)) => {
            let values = obstacle
                .values
                .iter()
                .map(|(name, value)| format!(", with {name} = {}", shown(view, *value)));
            format!(
                "; there is no plan, since nothing can bring about `{}`{}",
                part(view, obstacle),
                values.collect::<String>()
            )
        }
        Outlook::NoPlan(None) => "; there is no plan".into(),
        _ => "; the search for a plan takes too long to make here".into(),
    }
}

fn hours_text(view: &View, explanation: &Explanation) -> String {
    let hours =
        explanation.obstacle.as_ref().map(|obstacle| format!(" `{}`", part(view, obstacle)));
    let begins = explanation.time_left.map(|left| {
        let minutes = left.as_secs_f64() / view.world().day_length().as_secs_f64() * 24.0 * 60.0;
        match minutes.ceil() as u64 {
            minutes @ ..60 => format!(", which begins in {minutes} min"),
            minutes => format!(", which begins in {} h {} min", minutes / 60, minutes % 60),
        }
    });
    format!("is outside its DURING{}{}", hours.unwrap_or_default(), begins.unwrap_or_default())
}

fn refusals_text(view: &View, explanation: &Explanation) -> String {
    let named = explanation.places.iter().take(MOST_NAMED);
    let mut all: Vec<String> = named
        .map(|&(place, why)| format!("{} {}", view.location(place), refusal_words(why)))
        .collect();
    let rest = explanation.places.len() - all.len();
    all.extend((rest > 0).then(|| format!("{rest} more will not take it")));
    joined(&all)
}

fn with(mut fields: Map<String, Json>, more: Json) -> Json {
    fields.extend(
        more.as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.clone(), value.clone())),
    );
    fields.into()
}

fn obstacle_text(view: &View, obstacle: &Obstacle) -> String {
    let shown = |value: &Value| shown(view, *value);
    let values: Vec<String> =
        obstacle.values.iter().map(|(name, value)| format!("{name} = {}", shown(value))).collect();
    let values =
        if values.is_empty() { String::new() } else { format!(" with {}", values.join(", ")) };
    let fact = obstacle
        .fact
        .as_ref()
        .map(|(name, args)| Clue::There(*name, args.iter().copied().map(Some).collect()));
    let clues = obstacle
        .sides
        .map(Clue::Compares)
        .into_iter()
        .chain(fact)
        .chain(obstacle.clues.iter().cloned());
    let clues: Vec<String> = clues.map(|clue| clue_text(view, &clue)).collect();
    let reason = (!clues.is_empty()).then(|| format!(": {}", clues.join("; ")));
    // A word that is taken for an actor explains more than the facts that are not there.
    let is_plain = obstacle.clues.is_empty();
    let reason = if is_plain {
        reason.or_else(|| namesake(view, obstacle))
    } else {
        namesake(view, obstacle).or(reason)
    };
    format!("`{}` is false{values}{}", part(view, obstacle), reason.unwrap_or_default())
}

fn clue_text(view: &View, clue: &Clue) -> String {
    let fact = |name, args: &[Option<Value>]| {
        let args: Vec<String> =
            args.iter().map(|arg| arg.map_or("_".into(), |it| shown(view, it))).collect();
        let args = if args.is_empty() { String::new() } else { format!("({})", args.join(", ")) };
        format!("{}{args}", view.name(name))
    };
    match clue {
        Clue::Compares(sides) => format!("it compares {}", compared(view, *sides)),
        Clue::There(name, args) => format!("there is {}", fact(*name, args)),
        Clue::NotThere(name, args) => format!("there is no {}", fact(*name, args)),
        Clue::Is(variable, value) => format!("{variable} is {}", shown(view, *value)),
        Clue::OutOfSight(Hidden::TooFar) => "it is too far off".into(),
        Clue::OutOfSight(Hidden::NotFaced) => "it is outside the field of view".into(),
        Clue::OutOfSight(Hidden::BehindAWall) => "a wall is between".into(),
        _ => String::new(),
    }
}

fn shown(view: &View, value: Value) -> String {
    match value {
        Value::Number(number) => rounded(number),
        Value::Text(_) => quote(&view.value(value)),
        _ => view.value(value).into_owned(),
    }
}

/// The two sides of a comparison, in such a way that they never look alike if they differ.
fn compared(view: &View, [left, right]: [Value; 2]) -> String {
    let [one, other] = [left, right].map(|value| shown(view, value));
    match [left, right].map(kind_of) {
        [first, second] if first != second => {
            format!("the {first} {one} with the {second} {other}, which are never equal")
        }
        _ if left != right && one == other => {
            format!("{} with {}", view.value(left), view.value(right))
        }
        _ => format!("{one} with {other}"),
    }
}

fn kind_of(value: Value) -> &'static str {
    match value {
        Value::Number(_) => "number",
        Value::Symbol(_) => "word",
        Value::Text(_) => "text",
        Value::Actor(_) => "actor",
        Value::Prop(_) => "prop",
        Value::Location(_) => "place",
        Value::Point(_) => "point",
        _ => "value",
    }
}

/// If the part has a word where an actor or a prop of that name is meant, the words that say so.
fn namesake(view: &View, obstacle: &Obstacle) -> Option<String> {
    let part = folded(&part(view, obstacle));
    let words = view.production().stage.notes.namesakes.get(&obstacle.site)?;
    let word = words.iter().map(|&word| view.name(word)).find(|it| part.contains(&folded(it)))?;
    Some(format!(": `{word}` is a word here, which is never equal to an actor or a prop"))
}

fn part(view: &View, obstacle: &Obstacle) -> String {
    let text = view.cell(obstacle.site).and_then(|cell| cell.text.get(obstacle.span.clone()));
    text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn rounded(number: f64) -> String {
    if (0.001..1e12).contains(&number.abs()) { (number * 1000.0).round() / 1000.0 } else { number }
        .to_string()
}
