//! "Why not?" for routines and visits, as `loiter run --why` tells it.

use serde_json::{Value as Json, json};

use super::client::column;
use crate::harness::Desk;

const EATER: &str = "routine\nRule eat out:\n  Pre: .place(meal, Inn)\n  Action: .visit(Inn)\n";
const EAT: &str = "Rule eat:\n  Action: eat\n";

/// Two inns, and ana and bo with a routine. `more` is the rest of the stage.
fn inns(routine: &str, inn: &str, more: &str) -> Desk {
    let stage = format!(
        "scripts = ['eater.rules', 'inn.rules']\nseconds = 60\n\
         [[location]]\nname = 'boar'\nat = [14, 0]\nradius = 3\nscripts = ['inn']\n\
         [[location]]\nname = 'swan'\nat = [-140, 0]\nradius = 3\nscripts = ['inn']\n\
         [[actor]]\nname = 'ana'\nat = [0, 0]\nroutine = 'eater'\n\
         [[actor]]\nname = 'bo'\nat = [0, 0]\nroutine = 'eater'\n{more}"
    );
    let inn = format!("offers meal\n{inn}");
    Desk::with(&[("eater.rules", routine), ("inn.rules", &inn), ("a.stage.toml", &stage)])
}

fn why(desk: &Desk, question: &str) -> Json {
    desk.loiter(&format!("run . --format jsonl --why {question}")).fine().events("why").remove(0)
}

#[test]
fn a_visit_says_of_each_place_that_it_is_full_and_of_whom() {
    let cy = "[[actor]]\nname = 'cy'\nat = [0, 0]\nroutine = 'eater'\n";
    let desk = inns(EATER, &format!("Role guest:\n  Max: 1\n{EAT}"), cy);
    let told = why(&desk, "cy@20");
    assert_eq!(told["message"], "cy is in no scene: no rule of its routine is running.");
    let rule = &told["rules"][0];
    assert_eq!(json!([rule["standing"], rule["routine"]]), json!(["no-room", true]));
    assert_eq!(rule["message"], "would match, but boar is full and swan is full");
    let places = json!(["is full: ana is there", "is full: bo is on the way"]);
    assert_eq!(column(&rule["places"], "/message"), places);
    assert_eq!(column(&told["places"], "/message"), places);
    assert_eq!(
        why(&desk, "bo@20")["message"],
        "bo is in no scene: it is on its way to swan, by the rule `eat out`."
    );
}

#[test]
fn a_visit_tells_shut_from_kept_out_and_from_a_failure() {
    let hold = "[[event]]\ntime = 0\nhold = 'boar'\n";
    let fail = "[[event]]\ntime = 14\nfail = 'ana'\n";
    let leave = "Role guest:\n  Max: 2\n  Rejoin: 30\nRule eat:\n  Action: eat\n  Terminate: yes\n";
    let near = EATER.replace("Inn)\n  Action", "Inn) & .distance(.me, Inn) < 50\n  Action");
    let late = format!("{near}  During: 8:10-9:00\n  Retry: 20\n");
    for (inn, more, time, standing, words) in [
        (
            &*format!("world open\nwhen open\n{EAT}"),
            "",
            15,
            "shut",
            "the `when` `open` at inn.rules:3",
        ),
        (&format!("prop table\n{EAT}"), "", 15, "shut", "needs a prop of the kind `table`"),
        (EAT, hold, 15, "held", "is held by the game"),
        (leave, "", 31, "kept-out", "its REJOIN is over in 20.1 s"),
        (&format!("Role guest:\n  Tags: rich\n{EAT}"), "", 15, "no-role", "has no role for it"),
        (EAT, fail, 15, "failed-lately", "failed a moment ago"),
    ] {
        let told = why(&inns(&late, inn, more), &format!("ana@{time}"));
        let place = &told["rules"][0]["places"][0];
        assert_eq!(
            json!([place["location"], place["standing"]]),
            json!(["boar", standing]),
            "{told}"
        );
        assert!(place["message"].as_str().unwrap().contains(words), "{told}");
    }
}

#[test]
fn a_rule_is_out_of_hours_or_set_aside() {
    let routine = "routine\nworld bell\nRule sleep:\n  During: 22:00-6:00, 13:30-14:00\n  Action: sleep\n\
        Rule answer:\n  Pre: bell\n  Action: .wait(20)\n  Interrupt: pause\n\
        Rule eat out:\n  Pre: .place(meal, Inn)\n  Action: .visit(Inn)\n";
    let desk = inns(routine, EAT, "[[event]]\ntime = 15\nraise = 'bell'\n");
    let told = why(&desk, "ana@20");
    let standings = json!(["out-of-hours", "running", "set-aside", "set-aside"]);
    assert_eq!(column(&told["rules"], "/standing"), standings);
    assert_eq!(told["rules"][0]["seconds_left"], 310);
    let text = desk.loiter("run . --why ana@20").fine().out;
    for words in [
        "Why not? At 0:20.0 (8:20 on day 0), ana is at boar",
        "The routine eater:\n",
        "is outside its DURING `22:00-6:00, 13:30-14:00`, which begins in 5 h 10 min",
        "The scene at boar, where its visit is paused:\n",
    ] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn one_who_waits_at_the_door_is_told_for_whom() {
    let inn = format!("Role host:\n  Tags: staff\nRole guest:\n  Max: 2\n  Tags: !staff\n{EAT}");
    assert_eq!(
        why(&inns(EATER, &inn, ""), "ana@20")["message"],
        "ana is in no scene: it waits at the door, by the rule `eat out`; \
         `inn` at boar needs 1 more actor as host to start."
    );
}

#[test]
fn one_in_no_scene_is_told_of_every_place_and_not_just_the_nearest() {
    let place = |name: &str, x: u32, script: &str| {
        format!(
            "[[location]]\nname = '{name}'\nat = [{x}, 0]\nradius = 10\nscripts = ['{script}']\n"
        )
    };
    let places = [("club", 0, "club"), ("far", 50, "one"), ("duet", 5, "two"), ("solo", 2, "one")];
    let places: String = places.map(|(name, x, script)| place(name, x, script)).concat();
    let stage = format!(
        "scripts = ['.']\n{places}[[actor]]\nname = 'ana'\nat = [-7, 0]\n\
         [[actor]]\nname = 'bo'\nat = [0, 0]\narrives = 1\n"
    );
    let desk = Desk::with(&[
        ("one.rules", &format!("Role guest:\n  Max: 1\n{EAT}")),
        ("two.rules", &format!("Role guest:\n  Min: 2\n  Max: 2\n{EAT}")),
        ("club.rules", &format!("Role member:\n  Tags: rich\n{EAT}")),
        ("a.stage.toml", &stage),
    ]);
    let told = why(&desk, "bo@2");
    assert_eq!(column(&told["places"], "/location"), json!(["solo", "duet", "far", "club"]));
    assert_eq!(
        column(&told["places"], "/standing"),
        json!(["full", "short", "too-far", "no-role"])
    );
    let text = desk.loiter("run . --for 3 --why bo@2").out;
    assert!(text.contains("far   50 m  has room, but it is 40.0 m outside\n"), "{text}");
    assert!(text.contains("No role fits its tags at club."), "{text}");
}
