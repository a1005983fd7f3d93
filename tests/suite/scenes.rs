//! The scenes that ship, and one that somebody else wrote.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::harness::{listing, loiter_in, outside, project};

fn actions(starts: &[Json]) -> BTreeSet<&str> {
    starts.iter().map(|start| start["action"].as_str().unwrap()).collect()
}

#[test]
fn each_stays_lively_for_an_hour_without_a_fault() {
    for (seed, folder) in (1..).zip(listing("scripts")) {
        let ran =
            loiter_in(&folder, &format!("run . --for 3600 --seed {seed} --format jsonl")).fine();
        assert_eq!(ran.err, "");
        let starts = ran.events("start");
        for span in 0..6 {
            let within = |start: &&Json| (start["t"].as_f64().unwrap() / 600.0) as usize == span;
            let starts: Vec<Json> = starts.iter().filter(within).cloned().collect();
            assert!(starts.len() > 50 && actions(&starts).len() >= 5, "{folder:?}, {span}");
        }
    }
}

#[test]
fn each_shows_all_that_it_is_meant_to() {
    let meant = [
        ("cafe", "sit wave take_order fetch serve eat chat pay storm_off announce hurry_off"),
        ("shop", "greet show_menu hand_over apologise shoo_gulls"),
        ("conversation", "greet tell listen walk_up welcome say_goodbye wave"),
    ];
    for (scene, meant) in meant {
        let ran = loiter_in(&project("scripts"), &format!("run {scene} --for 3600 --format jsonl"));
        let starts = ran.events("start");
        let missing: Vec<_> =
            meant.split(' ').filter(|action| !actions(&starts).contains(action)).collect();
        assert!(missing.is_empty(), "{scene} lacks {missing:?}");
    }
}

#[test]
fn outside_conversation_plays_unchanged() {
    let Some(script) = outside("conversation.tsv") else { return };
    let ran =
        loiter_in(script.parent().unwrap(), "run conversation.tsv --for 800 --format jsonl").fine();
    assert_eq!(actions(&ran.events("start")), ["listen", "sit_table", "stand", "talk"].into());
}
