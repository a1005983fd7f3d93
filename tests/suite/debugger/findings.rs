//! Runs that `verify` saved open on what they show.

use serde_json::json;

use super::client::{Debugger, SECOND, column};
use crate::harness::Desk;

const JAM: &str = "Rule take:\n  Pre: fork(F) & !has(F, _) & !has(_, .me)\n  Action: take(F)\n  Add: has(F, .me)\n\
    Rule eat:\n  Pre: has(G, .me) & fork(F) & !has(F, _)\n  Action: eat(F)\n  Del-Deferred: has(G, .me)\nprop fork\n";

fn verified(script: &str) -> (Desk, Debugger) {
    let desk = Desk::with(&[("jam.rules", script)]);
    assert_eq!(desk.loiter("verify jam.rules --save runs").status, 1);
    let debugger = Debugger::start(&desk.path(""), "runs");
    (desk, debugger)
}

#[test]
fn a_folder_of_runs_opens_on_the_jam_with_its_actor_and_rule() {
    let (_desk, debugger) = verified(JAM);
    let outline = debugger.outline();
    assert_eq!(outline["runs"], json!(["jam-deadlock.replay.toml", "jam-stuck.replay.toml"]));
    let (finding, run) = (&outline["finding"], &outline["run"]);
    assert!(
        finding["says"].as_str().unwrap().starts_with("jam: deadlock fails. ana waits for ever"),
        "{finding}"
    );
    assert_eq!(
        json!([finding["actor"], outline["rules"][finding["rule"].as_str().unwrap()]]),
        json!(["ana", "take"])
    );
    assert_eq!(json!([finding["time"], run["shown"]]), json!([run["end"], run["end"]]));
    let jam = debugger.frame(run["end"].as_u64().unwrap(), "why");
    assert_eq!(column(&jam["actors"], "/doing/text"), json!([null, null, null]));
    assert_eq!(column(&jam["why"]["rules"], "/standing"), json!(["fails", "fails"]));

    debugger.ask(json!({"ask": "open", "run": 1}));
    assert_eq!(debugger.outline()["finding"]["actor"], "cy");
}

#[test]
fn a_broken_never_opens_on_the_rule_that_broke_it() {
    let script = "Role any:\n  Max: 1\nRule walk:\n  State: default\n  Action: walk\n  Next-State: there\n\
        Rule grab:\n  State: there\n  Action: grab\n  Add: held\nnever held\n";
    let outline = verified(script).1.outline();
    let finding = &outline["finding"];
    assert_eq!(
        json!([finding["time"], outline["rules"][finding["rule"].as_str().unwrap()]]),
        json!([SECOND, "grab"])
    );
}

#[test]
fn meddling_lands_between_two_of_its_events_and_happens_once() {
    let (_desk, debugger) = verified(JAM);
    assert_eq!(debugger.meddle(1_500_000, json!({"fail": "bo"})), 1_500_000);
    let story = debugger.panel(&json!({"time": 2 * SECOND}), "bo", "story");
    let failures = story.as_array().unwrap().iter().filter(|line| line["tone"] == "bad");
    assert_eq!(failures.map(|line| line["at"]["time"].clone()).collect::<Vec<_>>(), [1_500_000]);
}
