//! The answer to `--why`.

use loiter_compiler::tooling::printable;
use loiter_project::stage::hour_text;
use loiter_runtime::{ActorId, Explanation, LocationId, Standing};
use loiter_stage::{
    Prospect, View, clock, explanation_json, explanation_text, number_json, prospect_json,
};
use serde_json::{Value as Json, json};

pub fn text(view: &View, name: &str) -> String {
    let actor = view.actor_named(name);
    let (day, hour) = view.time_of_day();
    let of_day =
        view.production().uses_the_day().then(|| format!(" ({} on day {day})", hour_text(hour)));
    let when = clock(view.seconds()) + &of_day.unwrap_or_default();
    let heading = format!("Why not? At {when}, {}", situation(view, name, actor));
    let lines = actor.into_iter().flat_map(|it| [rule_lines(view, it), place_lines(view, it)]);
    [heading].into_iter().chain(lines.flatten()).map(|line| printable(&line) + "\n").collect()
}

pub fn json(view: &View, name: &str) -> Json {
    let actor = view.actor_named(name);
    let name = actor.map_or(name, |actor| view.actor(actor));
    let mut line = json!({"t": number_json(view.seconds()), "event": "why", "actor": name});
    if let Some(part) = actor.and_then(|actor| view.world().part(actor).ok()?) {
        line["location"] = view.location(part.location).into();
        line["role"] = view.name(part.role).into();
        line["state"] = view.name(part.state).into();
    }
    line["message"] = situation(view, name, actor).into();
    line["rules"] = json!([]);
    let Some(actor) = actor else { return line };
    line["rules"] =
        view.why(actor).iter().map(|rule| explanation_json(view, actor, rule)).collect();
    let places = view.prospects(actor);
    if !places.is_empty() {
        line["places"] = places.iter().map(|place| prospect_json(view, place)).collect();
    }
    line
}

/// Where there are those of a routine or of several scenes, each lot has a heading.
fn rule_lines(view: &View, actor: ActorId) -> Vec<String> {
    let explanations = view.why(actor);
    let row = |explanation: &Explanation| {
        let is_blamed = matches!(explanation.standing, Standing::Fails | Standing::OutOfHours);
        let blamed = explanation.obstacle.as_ref().filter(|_| is_blamed);
        let place = view.production().describe_site(blamed.map_or(explanation.site, |it| it.site));
        let rule = view.cell(explanation.site).and_then(|cell| cell.rule).unwrap_or_default();
        [place, rule.to_owned(), explanation_text(view, explanation)]
    };
    let rows = aligned(&explanations.iter().map(row).collect::<Vec<_>>());
    let here = view.world().part(actor).ok().flatten().map(|part| part.location);
    let has_headings = explanations.iter().any(|rule| Some(rule.location) != here)
        || here.is_some_and(|here| view.world().is_held(here) == Ok(true));
    let (mut lines, mut scope) = (Vec::new(), None::<LocationId>);
    for (explanation, row) in explanations.iter().zip(rows) {
        if has_headings && scope.replace(explanation.location) != Some(explanation.location) {
            lines.push(format!("{}:", view.scope_text(actor, explanation.location)));
        }
        lines.push(row);
        let refusal =
            |it: &Prospect| format!("      {} {}", view.location(it.location), it.message);
        lines.extend(view.refusals(actor, explanation).iter().map(refusal));
    }
    lines
}

fn place_lines(view: &View, actor: ActorId) -> Vec<String> {
    let (fitting, others): (Vec<_>, Vec<_>) =
        view.prospects(actor).into_iter().partition(Prospect::fits);
    let row = |place: &Prospect| {
        [
            view.location(place.location).into(),
            format!("{:.0} m", place.metres),
            place.message.clone(),
        ]
    };
    let mut lines = aligned(&fitting.iter().map(row).collect::<Vec<_>>());
    if !lines.is_empty() {
        lines.insert(0, "The places with a role for it, the nearest first:".into());
    }
    if !others.is_empty() {
        let names: Vec<&str> = others.iter().map(|place| view.location(place.location)).collect();
        lines.push(format!("No role fits its tags at {}.", names.join(", ")));
    }
    lines
}

fn aligned(rows: &[[String; 3]]) -> Vec<String> {
    let [first, second] =
        [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.iter()
        .map(|[one, two, three]| format!("  {one:<first$}  {two:<second$}  {three}"))
        .collect()
}

fn situation(view: &View, name: &str, actor: Option<ActorId>) -> String {
    let Some(actor) = actor else { return format!("{name} is not in the world.") };
    match view.world().part(actor) {
        Ok(Some(part)) => format!(
            "{} is at {} as {}, in the state {}.",
            view.actor(actor),
            view.location(part.location),
            view.name(part.role),
            view.name(part.state)
        ),
        _ => view.why_free(actor).unwrap_or_default(),
    }
}
