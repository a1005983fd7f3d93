//! Plays `tests/language`: small scripts, each with the story that it must tell.
//!
//! A case's part `stage` is added to a stage with one location, `here`, and one actor, `ana`. Its
//! part `for N` has the events of N seconds, but for finishes and the opening joins.

use serde_json::Value as Json;

use crate::harness::{Case, Desk, cases};

const ANA_HERE: &str = "
[[actor]]
name = 'ana'
[[location]]
name = 'here'
scripts = ['test']
";

fn words(value: &Json) -> String {
    match value {
        Json::String(text) => text.replace('\n', "⏎"),
        Json::Array(values) => values.iter().map(words).collect::<Vec<_>>().join(" "),
        Json::Null => String::new(),
        other => other.to_string(),
    }
}

fn line(event: &Json) -> Option<String> {
    let fields: &[&str] = match event["event"].as_str()? {
        "start" => &["actor", "action", "args", "modifiers"],
        "join" if event["reason"] == "opening" => return None,
        "join" | "leave" | "fail" | "cancel" => &["actor", "event", "action", "reason"],
        "role" => &["actor", "event", "role"],
        "fault" => &["event", "why", "line"],
        _ => return None,
    };
    let fields = ["t"].iter().chain(fields).map(|field| words(&event[field]));
    Some(fields.filter(|field| !field.is_empty()).collect::<Vec<_>>().join(" ") + "\n")
}

#[test]
fn every_script_tells_its_story() {
    let mut wrong = Vec::new();
    for Case { title, mut parts } in cases("tests/language") {
        let (length, expected) = parts.pop().unwrap();
        let desk = Desk::with(&[]);
        parts.iter().for_each(|(name, content)| desk.write(name, content));
        let more = parts.iter().find(|(name, _)| name == "stage").map_or("", |part| &part.1);
        desk.write("test.stage.toml", format!("scripts = ['test.rules']\n{ANA_HERE}{more}"));
        let ran = desk.loiter(&format!("run test.stage.toml --{length} --format jsonl"));
        let told: String = ran.json().iter().filter_map(line).collect();
        if told.trim() != expected.trim() {
            wrong.push(format!("=== {title}\n{told}{}", ran.err));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
