//! Puts what fails or is unknown on its cell, for GitHub and for SARIF.

use loiter_verify::{Property, Verdict};
use serde_json::{Value as Json, json};

use super::proof::Entry;
use crate::findings::{Name, plain, sarif_log, uri, workflow_command};

/// `None` for good news, and for a warning of which there is no telling.
fn level(entry: &Entry) -> Option<&'static str> {
    match (entry.verdict, entry.property.is_only_a_warning()) {
        (Verdict::Fails, false) => Some("error"),
        (Verdict::Fails, true) | (Verdict::Unknown, false) => Some("warning"),
        _ => None,
    }
}

fn message(entry: &Entry) -> String {
    let cell = entry.place.as_ref().map(|place| format!("{}: ", place.2)).unwrap_or_default();
    let first = format!(
        "{cell}{} {}",
        entry.heading(),
        if entry.verdict == Verdict::Fails { "fails" } else { "is unknown" }
    );
    let lines = [first]
        .into_iter()
        .chain(entry.story.iter().map(|it| it.trim().to_owned()))
        .chain(entry.explanation());
    lines.chain(entry.advice.clone()).collect::<Vec<_>>().join("\n")
}

pub fn github(entry: &Entry) -> Option<String> {
    let place = entry.place.as_ref().map(|(file, line, _)| (Name::of(file), *line));
    Some(workflow_command(
        level(entry)?,
        place.as_ref().map(|it| (&it.0, it.1)),
        entry.property.as_str(),
        &message(entry),
    ))
}

pub fn sarif<'a>(entries: impl Iterator<Item = &'a Entry>) -> Json {
    let (mut properties, mut results) = (Vec::<Property>::new(), Vec::new());
    for (entry, level) in entries.filter_map(|it| Some((it, level(it)?))) {
        properties.extend(Some(entry.property).filter(|it| !properties.contains(it)));
        let location = entry.place.as_ref().map(|(file, line, _)| {
            let region = json!({"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 1});
            json!({"physicalLocation": {"artifactLocation": {"uri": uri(&Name::of(file))}, "region": region}})
        });
        results.push(json!({
            "ruleId": entry.property.as_str(),
            "ruleIndex": properties.iter().position(|&it| it == entry.property),
            "level": level,
            "message": {"text": plain(&message(entry))},
            "locations": location.into_iter().collect::<Json>(),
        }));
    }
    let rule = |property: Property| {
        let text = json!({"text": summary(property)});
        json!({"id": property.as_str(), "shortDescription": text, "fullDescription": text, "help": text})
    };
    sarif_log(
        properties.into_iter().map(rule).collect(),
        results.into(),
        json!({"executionSuccessful": true}),
    )
}

fn summary(property: Property) -> &'static str {
    match property {
        Property::Never => "A `never` row must not be true in any run.",
        Property::Possible => "A `possible` row must be true in some run.",
        Property::Deadlock => "A scene must not get where nobody can act again.",
        Property::Stuck => "No actor may get where it can never act again.",
        Property::Starved => "No actor should wait for ever while others of its role are served.",
        Property::Spinning => "A scene must come to rest.",
        Property::Fault => "No cell may have a fault.",
        Property::UnreachableState => "Some run should enter each state.",
        Property::UnfiredRule => "Some run should fire each rule.",
        Property::Starts => "A script that a location offers must be able to start.",
    }
}
