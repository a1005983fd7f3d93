//! The answer to `--why`.

use loiter_compiler::tooling::printable;
use loiter_runtime::{ActorId, Standing};
use loiter_stage::{View, clock, explanation_json, explanation_text, number_json};
use serde_json::{Value as Json, json};

pub fn text(view: &View, name: &str) -> String {
    let actor = view.actor_named(name);
    let rows = actor.into_iter().flat_map(|actor| view.why(actor)).map(|explanation| {
        let blamed =
            explanation.obstacle.as_ref().filter(|_| explanation.standing == Standing::Fails);
        let place = view.production().describe_site(blamed.map_or(explanation.site, |it| it.site));
        let rule = view.cell(explanation.site).and_then(|cell| cell.rule).unwrap_or_default();
        [place, rule.to_owned(), explanation_text(view, &explanation)]
    });
    let rows: Vec<[String; 3]> = rows.collect();
    let [places, rules] =
        [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let rows =
        rows.iter().map(|[place, rule, why]| format!("  {place:<places$}  {rule:<rules$}  {why}"));
    let heading =
        format!("Why not? At {}, {}", clock(view.seconds()), situation(view, name, actor));
    [heading].into_iter().chain(rows).map(|line| printable(&line) + "\n").collect()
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
    let explanations = actor.into_iter().flat_map(|actor| view.why(actor));
    line["message"] = situation(view, name, actor).into();
    line["rules"] = explanations.map(|explanation| explanation_json(view, &explanation)).collect();
    line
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
