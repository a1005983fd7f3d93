//! The shipped village.

use std::collections::{BTreeMap, BTreeSet};

use loiter_project::load;
use serde_json::Value as Json;

use super::tracks;
use crate::harness::{Desk, Ran, scripts_with};

const STAGE: &str = "village/village.stage.toml";

fn three_days(desk: &Desk) -> Ran {
    desk.loiter("run village --for 4320 --format jsonl")
}

fn words(event: &Json, key: &str) -> String {
    event[key].as_str().unwrap_or_default().to_owned()
}

#[test]
fn it_lives_three_days_as_its_stage_expects() {
    let ran = three_days(&scripts_with(STAGE, "")).fine();
    assert_eq!((ran.events("met").len(), &*ran.err), (3 * 7, ""));

    let mut haunts = BTreeMap::<String, BTreeSet<String>>::new();
    for join in ran.events("join") {
        haunts.entry(words(&join, "actor")).or_default().insert(words(&join, "location"));
    }
    assert_eq!(haunts.values().filter(|places| places.len() >= 3).count(), 40);

    let last_day = ran.events("start").into_iter().filter(|it| it["t"].as_f64() > Some(2880.0));
    let actions: BTreeSet<String> = last_day.map(|start| words(&start, "action")).collect();
    for action in
        "reap carry grind bake hand_over eat patrol watch_rain tell drink sleep set_down say"
            .split(' ')
    {
        assert!(actions.contains(action), "nobody does {action} on the third day");
    }
}

#[test]
fn its_baker_buys_borrows_or_grinds_as_the_day_allows() {
    let ran = three_days(&scripts_with(STAGE, "")).fine();
    let own = ran.events("start").into_iter().filter(|it| it["actor"] == "hal");
    let actions: BTreeSet<String> = own.map(|start| words(&start, "action")).collect();
    for action in ["buy", "borrow", "repay", "turn_quern"] {
        assert!(actions.contains(action), "the baker never does {action}");
    }
}

#[test]
fn its_innkeeper_answers_the_player_and_takes_up_where_he_was() {
    let ran = scripts_with(STAGE, "").loiter("run village --for 820 --format jsonl").fine();
    let own = ran.events("start").into_iter().filter(|it| it["actor"] == "ivo");
    let own: Vec<_> = own.map(|start| (words(&start, "action"), start["args"].clone())).collect();
    let answer = own.iter().rposition(|it| it.1[0] == "player").unwrap();
    assert!(["draw_ale", "pour"].contains(&&*own[answer - 1].0));
    assert_eq!(own[answer - 1], own[answer + 1]);
}

#[test]
fn nobody_is_stranded_when_one_walk_in_fifty_fails() {
    let desk = scripts_with(STAGE, "actions = { go_to = { fail_rate = 0.02 } }\n");
    let ran = three_days(&desk);
    let failed_walks = ran.events("fail").into_iter().filter(|it| it["action"] == "go_to");
    assert!(failed_walks.count() > 30);
    assert_eq!((ran.status, &*ran.err), (0, ""));
}

#[test]
fn its_people_are_in_the_same_places_whether_seen_or_not() {
    let day = |event: &str| {
        let desk = scripts_with(STAGE, "");
        desk.write(STAGE, [&desk.read(STAGE), event.as_bytes()].concat());
        tracks(&load(&desk.path(STAGE), None, None).content.unwrap())
    };
    let seen = day("");
    let everyone: BTreeSet<_> = seen.iter().filter_map(|track| track.split(' ').nth(1)).collect();
    let everyone = Vec::from_iter(everyone);
    for hiding in [format!("time = 0\nunseen = {everyone:?}"), "time = 700\nskip = 600".into()] {
        let hidden = day(&format!("[[event]]\n{hiding}\n"));
        assert_eq!(seen.iter().zip(&hidden).find(|(one, other)| one != other), None, "{hiding}");
    }
}
