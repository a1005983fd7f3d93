//! All the scenes together, and a theft that gets about.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::{actions, play};
use crate::harness::{project, scripts_with};

const WARY: &str = "I've heard about you. I've counted the spoons.";

fn text(value: &Json) -> &str {
    value.as_str().unwrap()
}

fn greetings_of_the_thief(starts: &[Json]) -> Vec<&str> {
    let greetings = starts.iter().filter(|start| {
        start["actor"] == "waiter" && start["action"] == "greet" && start["args"][0] == "thief"
    });
    greetings.map(|start| text(&start["args"][1])).collect()
}

fn is_of_the_theft(start: &Json) -> bool {
    start["action"] == "gossip" && start["args"][1] == "thief" && start["args"][2] == "theft"
}

#[test]
fn a_theft_travels_by_conversation_and_changes_the_waiters_greeting() {
    let starts = play(&project("scripts/town"), "");
    let mut haunts = BTreeMap::<&str, BTreeSet<&str>>::new();
    for start in &starts {
        haunts.entry(text(&start["actor"])).or_default().insert(text(&start["location"]));
    }
    assert_eq!(haunts.len(), 200);
    let places: BTreeSet<_> = haunts.values().flatten().collect();
    assert_eq!(places.len(), 18, "something happens everywhere");
    assert!(actions(&starts).is_superset(&["hand_over", "joke", "eat", "quarrel"].into()));

    let thefts: Vec<_> = starts.iter().filter(|start| start["action"] == "steal").collect();
    assert!(thefts.len() == 1 && thefts[0]["location"] == "bakery");
    assert_eq!(haunts["waiter"], ["terrace"].into());
    let informer =
        starts.iter().find(|start| is_of_the_theft(start) && start["args"][0] == "waiter").unwrap();
    assert!(!haunts[text(&informer["actor"])].contains("bakery"), "it is hearsay already");

    let greetings = greetings_of_the_thief(&starts);
    assert_eq!(greetings, ["Welcome! I'll be right with you.", WARY]);
}

#[test]
fn the_waiter_never_learns_if_nobody_believes_what_is_said_in_the_squares() {
    let desk = scripts_with("town/town_conversation.rules", "param hearsay = 0\n");
    let starts = play(&desk.path("town"), "");
    assert!(starts.iter().any(is_of_the_theft), "the witnesses still talk");
    let greetings = greetings_of_the_thief(&starts);
    assert!(greetings.len() == 2 && !greetings.contains(&WARY), "{greetings:?}");
}
