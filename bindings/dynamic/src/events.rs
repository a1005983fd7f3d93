//! Events as records. Their reasons are the words that `loiter run --format jsonl` prints.

use loiter_runtime::{Event, Line, Program, Value};

use crate::data::{Data, record};

/// `None` for a kind that a later runtime has added.
pub fn event(event: Event, program: &Program) -> Option<Data> {
    let ended = |kind: &'static str, ticket, actor, action, reason: &'static str| {
        record! { kind: kind, ticket: ticket, actor: actor, action: action, reason: reason }
    };
    Some(match event {
        Event::SceneStarted { location, script, .. } => {
            record! { kind: "scene-started", location: location, script: script }
        }
        Event::SceneClosing { location, reason, .. } => {
            record! { kind: "scene-closing", location: location, reason: reason.as_str() }
        }
        Event::SceneEnded { location, script, .. } => {
            record! { kind: "scene-ended", location: location, script: script }
        }
        Event::Joined { location, actor, role, reason, .. } => {
            record! { kind: "joined", location: location, actor: actor, role: role, reason: reason.as_str() }
        }
        Event::Left { location, actor, reason, .. } => {
            record! { kind: "left", location: location, actor: actor, reason: reason.as_str() }
        }
        Event::Started {
            ticket, location, actor, action, args, modifiers, site, elapsed, ..
        } => {
            let modifiers = modifiers.iter().map(|it| record! { name: it.name, args: it.args });
            record! {
                kind: "started", ticket: ticket, location: location, actor: actor, action: action, args: args,
                modifiers: modifiers.collect::<Data>(), site: site, elapsed: elapsed,
                line: event.line().map(|it| line(it, program)),
            }
        }
        Event::Finished { ticket, actor, action, reason, .. } => {
            ended("finished", ticket, actor, action, reason.as_str())
        }
        Event::Failed { ticket, actor, action, reason, .. } => {
            ended("failed", ticket, actor, action, reason.as_str())
        }
        Event::Cancelled { ticket, actor, action, reason, .. } => {
            ended("cancelled", ticket, actor, action, reason.as_str())
        }
        Event::Fault { location, kind, site, cause, .. } => {
            record! { kind: "fault", location: location, reason: kind.as_str(), site: site, cause: cause }
        }
        Event::Fired { location, actor, site, .. } => {
            record! { kind: "fired", location: location, actor: actor, site: site }
        }
        Event::Entered { location, actor, state, .. } => {
            record! { kind: "entered", location: location, actor: actor, state: state }
        }
        Event::TurnedAway { location, actor, reason, .. } => {
            record! { kind: "turned-away", location: location, actor: actor, reason: reason.as_str() }
        }
        Event::RoleChanged { location, actor, role, .. } => {
            record! { kind: "role-changed", location: location, actor: actor, role: role }
        }
        _ => return None,
    })
}

fn line(line: Line, program: &Program) -> Data {
    let values = line.values().map(|(name, value)| record! { name: name, value: value });
    record! {
        id: program.line_id(line.text).map(str::to_owned), words: Value::Text(line.text), speaker: line.speaker,
        values: values.collect::<Data>(),
    }
}
