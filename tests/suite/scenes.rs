//! The scenes that ship, and one that somebody else wrote.

mod gossip;
mod tavern;
mod town;

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value as Json;

use crate::harness::{listing, loiter_in, outside, project};

fn actions(starts: &[Json]) -> BTreeSet<&str> {
    starts.iter().map(|start| start["action"].as_str().unwrap()).collect()
}

/// The actions of a run that has no fault and no warning.
fn play(folder: &Path, options: &str) -> Vec<Json> {
    let ran = loiter_in(folder, &format!("run . {options} --format jsonl")).fine();
    assert_eq!(ran.err, "");
    let starts = ran.out.lines().filter(|line| line.contains(r#""event":"start""#));
    starts.map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The town takes too long for this, and has tests of its own. Gossip has no stage.
#[test]
fn each_stays_lively_for_an_hour_without_a_fault() {
    let mut folders = listing("scripts");
    folders.retain(|folder| !folder.ends_with("town") && !folder.ends_with("gossip"));
    for (seed, folder) in (1..).zip(folders) {
        let starts = play(&folder, &format!("--for 3600 --seed {seed}"));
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
