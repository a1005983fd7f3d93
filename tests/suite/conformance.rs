//! Plays `tests/conformance`, whose expected events come from a separate, literal implementation of
//! the language. The first line of each stage says how long to play it, and what it shows.

use std::fs;

use serde_json::{Value as Json, json};

use crate::harness::{json_lines, listing, loiter_in};

fn canonical(value: &Json) -> Json {
    match value {
        Json::String(name) => name.to_lowercase().into(),
        Json::Number(number) => ((number.as_f64().unwrap() * 1e6).round() / 1e6 + 0.0).into(),
        Json::Array(values) => values.iter().map(canonical).collect(),
        Json::Object(locations) => {
            let facts = locations.iter().flat_map(|(location, facts)| {
                facts
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(move |fact| canonical(&json!([location, fact])))
            });
            let mut facts: Vec<Json> = facts.collect();
            facts.sort_by_key(Json::to_string);
            facts.into()
        }
        _ => json!([]),
    }
}

fn story(events: &[Json]) -> Vec<Json> {
    let told = events.iter().filter_map(|event| {
        let fields: &[&str] = match event["event"].as_str()? {
            "join" => &["location", "actor", "role"],
            "leave" => &["location", "actor"],
            "start" => &["actor", "action", "args"],
            "finish" | "fail" | "cancel" => &["actor", "action"],
            "end" => &["facts"],
            _ => return None,
        };
        Some(["t", "event"].iter().chain(fields).map(|field| canonical(&event[field])).collect())
    });
    told.collect()
}

#[test]
fn every_case_gives_its_expected_events_even_if_saved_and_restored_at_every_step() {
    for case in listing("tests/conformance") {
        let stage = fs::read_to_string(case.join("case.stage.toml")).unwrap();
        let seconds = stage.strip_prefix("# for ").unwrap().split(':').next().unwrap();
        let ran = loiter_in(&case, &format!("run case.stage.toml --for {seconds} --format jsonl"));
        let resaved = loiter_in(
            &case,
            &format!("run case.stage.toml --for {seconds} --format jsonl --resave-every 0.1"),
        );
        assert_eq!((&resaved.out, &resaved.err), (&ran.out, &ran.err), "{}", case.display());
        let expected = json_lines(&fs::read_to_string(case.join("expected.jsonl")).unwrap());
        let (got, expected) = (story(&ran.json()), story(&expected));
        for at in 0..got.len().max(expected.len()) {
            assert_eq!(got.get(at), expected.get(at), "{}: {}", case.display(), ran.err);
        }
    }
}
