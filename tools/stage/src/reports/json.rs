//! A performance as JSON. Tools rely on these shapes: fields may be added, but never changed.

use loiter_project::Production;
use loiter_project::stage::{Change, hour_text};
use loiter_runtime::{ActorId, Event, Fact, LocationId, Name, Site, Ticket, Value};
use serde_json::{Map, Value as Json, json};

use crate::closing::CutShort;
use crate::happening::Happening;
use crate::verdict::{Outcome, Verdict};
use crate::view::View;

/// One line of `run --format jsonl`, or `None` for what this version has no line for.
pub fn happening_json(view: &View, happening: Happening) -> Option<Json> {
    let (event, fields) = match happening {
        Happening::Event(event) | Happening::Unseen(event) => event_fields(view, event)?,
        Happening::Raised { fact, location } => {
            ("raise", json!({"fact": fact, "location": location.map(|at| view.location(at))}))
        }
        Happening::Lost { fact, location, reason } => {
            let location = location.map(|at| view.location(at));
            ("lost", json!({"fact": fact, "location": location, "reason": reason.as_str()}))
        }
        Happening::CutShort(cut) => ("cut-short", cut_short_fields(view, cut)),
        Happening::NoWay(actor) => ("no-way", json!({"actor": view.actor(actor)})),
        Happening::Consumed { fact, location } => {
            ("consume", json!({"fact": fact, "location": location.map(|at| view.location(at))}))
        }
        Happening::Appraised { actor, goal, congruence } => (
            "appraise",
            json!({"actor": actor, "goal": view.name(goal), "congruence": number_json(congruence)}),
        ),
        Happening::Spawned(name) => ("spawn", json!({"name": name})),
        Happening::Admitted(name) => ("admit", json!({"name": name})),
        Happening::Despawned(name) => ("despawn", json!({"name": name})),
        Happening::Changed { actor, change } => change_fields(view, actor, change),
        Happening::Skipping { seconds } => ("skip", json!({"seconds": number_json(seconds)})),
        Happening::TimeSet => {
            let (day, hour) = view.time_of_day();
            ("set-time", json!({"day": day, "time": hour_text(hour)}))
        }
        Happening::Held { location, is_held } => {
            (if is_held { "hold" } else { "release" }, json!({"location": view.location(location)}))
        }
        Happening::Judged(verdict) => verdict_fields(view, verdict),
    };
    Some(line(view, event, fields))
}

/// The last line of `run --format jsonl`.
pub fn end_json(view: &View) -> Json {
    let fact = |fact: Fact| {
        let args = fact.args().chain(fact.count().map(Value::Number)).map(|arg| value(view, arg));
        [view.name(fact.name()).into()].into_iter().chain(args).collect::<Json>()
    };
    let facts = view.locations.iter().map(|&location| {
        (
            view.location(location).to_owned(),
            view.world.facts(location).into_iter().flatten().map(fact).collect(),
        )
    });
    line(view, "end", json!({"facts": facts.collect::<Map<String, Json>>()}))
}

/// A whole number has no decimal point.
pub fn number_json(number: f64) -> Json {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        (number as i64).into()
    } else {
        number.into()
    }
}

fn event_fields(view: &View, event: Event) -> Option<(&'static str, Json)> {
    let outcome = |ticket: Ticket, actor: ActorId, action: Name, reason: &str| json!({"actor": view.actor(actor), "action": view.name(action), "reason": reason, "ticket": ticket.to_short_number()});
    let values = |args: &[Value]| {
        let shown = |&arg| {
            if let Value::Text(_) = arg {
                view.argument_of(event, arg).into()
            } else {
                value(view, arg)
            }
        };
        args.iter().map(shown).collect::<Vec<Json>>()
    };
    let place = |location| (location != LocationId::NOWHERE).then(|| view.location(location));
    Some(match event {
        Event::SceneStarted { location, script, .. } => (
            "scene-start",
            json!({"location": view.location(location), "script": view.name(script)}),
        ),
        Event::SceneClosing { location, reason, .. } => (
            "scene-closing",
            json!({"location": view.location(location), "reason": reason.as_str()}),
        ),
        Event::SceneEnded { location, script, .. } => {
            ("scene-end", json!({"location": view.location(location), "script": view.name(script)}))
        }
        Event::Joined { location, actor, role, reason, .. } => (
            "join",
            json!({"location": view.location(location), "actor": view.actor(actor), "role": view.name(role), "reason": reason.as_str()}),
        ),
        Event::Left { location, actor, reason, .. } => (
            "leave",
            json!({"location": view.location(location), "actor": view.actor(actor), "reason": reason.as_str()}),
        ),
        Event::Started {
            ticket, location, actor, action, args, modifiers, site, elapsed, ..
        } => {
            let mut said = args.iter().chain(modifiers.iter().flat_map(|term| term.args));
            let line_id = said.find_map(|arg| match arg {
                Value::Text(text) => view.production.program.line_id(*text),
                _ => None,
            });
            let modifiers = modifiers.iter().map(|term| {
                [view.name(term.name).into()].into_iter().chain(values(term.args)).collect()
            });
            let fields = json!({
                "actor": view.actor(actor),
                "action": view.name(action),
                "args": values(args),
                "modifiers": modifiers.collect::<Vec<Json>>(),
                "location": place(location),
                "ticket": ticket.to_short_number(),
                "elapsed": (elapsed > 0.0).then(|| number_json(elapsed)),
                "line_id": line_id,
            });
            ("start", with_site(view, site, fields))
        }
        Event::Finished { ticket, actor, action, reason, .. } => {
            ("finish", outcome(ticket, actor, action, reason.as_str()))
        }
        Event::Failed { ticket, actor, action, reason, .. } => {
            ("fail", outcome(ticket, actor, action, reason.as_str()))
        }
        Event::Cancelled { ticket, actor, action, reason, .. } => {
            ("cancel", outcome(ticket, actor, action, reason.as_str()))
        }
        Event::Fault { location, kind, site, cause, .. } => {
            let mut fields = json!({"location": place(location), "why": kind.as_str()});
            if let Some(rule) = cause {
                fields["cause"] = with_site(view, rule, json!({}));
            }
            ("fault", with_site(view, site, fields))
        }
        Event::Fired { location, actor, site, .. } => (
            "fire",
            with_site(view, site, json!({"location": place(location), "actor": view.actor(actor)})),
        ),
        Event::Entered { actor, state, .. } => {
            ("state", json!({"actor": view.actor(actor), "state": view.name(state)}))
        }
        Event::RoleChanged { location, actor, role, .. } => (
            "role",
            json!({"location": view.location(location), "actor": view.actor(actor), "role": view.name(role)}),
        ),
        Event::TurnedAway { location, actor, reason, .. } => (
            "turned-away",
            json!({"location": place(location), "actor": view.actor(actor), "reason": reason.as_str()}),
        ),
        _ => return None,
    })
}

fn change_fields(view: &View, actor: &str, change: &Change) -> (&'static str, Json) {
    let mut fields = json!({"name": actor});
    match *change {
        Change::Tags(ref tags) => fields["tags"] = tags.iter().map(|&tag| view.name(tag)).collect(),
        Change::Assign(Some(at)) => fields["location"] = view.location(view.locations[at]).into(),
        Change::Routine(Some(routine)) => fields["script"] = view.name(routine).into(),
        _ => {}
    }
    (if *change == Change::Routine(None) { "end-routine" } else { change.key() }, fields)
}

fn verdict_fields(view: &View, verdict: Verdict) -> (&'static str, Json) {
    let (expectation, (_, hour)) = (verdict.on(view), view.time_of_day());
    let (event, why) = match verdict.outcome {
        Outcome::Met => ("met", None),
        Outcome::Unmet(why) => ("unmet", Some(why)),
        Outcome::Unchecked => ("unchecked", None),
    };
    let is_judged = !matches!(verdict.outcome, Outcome::Unchecked);
    let fields = json!({
        "when": expectation.when.to_string(),
        "that": expectation.that,
        "day": is_judged.then_some(verdict.day),
        "time": is_judged.then(|| hour_text(hour)),
        "part": why.map(|why| &why.part),
        "detail": why.map(|why| &why.detail).filter(|detail| !detail.is_empty()),
        "file": expectation.file,
        "line": expectation.line,
    });
    (event, fields)
}

fn cut_short_fields(view: &View, cut: CutShort) -> Json {
    let fields = json!({
        "location": view.location(cut.location),
        "actor": view.actor(cut.actor),
        "action": cut.action.map(|action| view.name(action)),
        "closing_seconds": number_json(cut.closing_seconds),
    });
    match cut.site {
        Some(site) => with_site(view, site, fields),
        None => fields,
    }
}

fn with_site(view: &View, site: Site, mut fields: Json) -> Json {
    fields["script"] = view.name(site.script).into();
    site_json(view.production, site).for_each(|(key, value)| fields[key] = value);
    fields
}

/// The fields that say where a cell is. Without symbols there are none.
pub fn site_json(
    production: &Production,
    site: Site,
) -> impl Iterator<Item = (&'static str, Json)> + use<> {
    let fields = production.symbols.cell(site).map(|cell| {
        [
            ("rule", json!(cell.rule)),
            ("file", json!(cell.file)),
            ("sheet", json!(cell.sheet)),
            ("line", json!(cell.row)),
            ("cell", json!(cell.address())),
        ]
    });
    fields.into_iter().flatten().filter(|(_, value)| !value.is_null())
}

/// Fields that have no value are left out.
fn line(view: &View, event: &str, fields: Json) -> Json {
    let mut line = json!({"t": number_json(view.seconds()), "event": event});
    if let Json::Object(fields) = fields {
        fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .for_each(|(key, value)| line[key] = value);
    }
    line
}

fn value(view: &View, value: Value) -> Json {
    match value {
        Value::Number(number) => number_json(number),
        Value::Point(spot) => spot.position().map(number_json).to_vec().into(),
        other => view.value(other).into(),
    }
}
