//! What the page is told of a run.

use serde_json::{Value as Json, json};

use super::client::{Debugger, SECOND, WELL, column, well};
use crate::harness::{Desk, Dice, loiter_in, project};

#[test]
fn it_shows_the_run_that_run_tells_in_whatever_order_it_is_scrubbed() {
    let (folder, mut dice) = (project("scripts"), Dice::new(1));
    let (straight, scrubbed) = (Debugger::start(&folder, "cafe"), Debugger::start(&folder, "cafe"));
    let mut frames: Vec<_> = (0..60)
        .map(|at| at * 5_950_000)
        .map(|time| (time, straight.frame(time, "facts")))
        .collect();
    dice.shuffle(&mut frames);
    for (time, frame) in frames {
        assert_eq!(scrubbed.frame(time, "facts"), frame);
    }
    let mut told = loiter_in(&folder, "run cafe --format jsonl").fine().events("start");
    told.retain(|line| line["actor"] == "waiter");
    let lanes = json!({"ask": "lanes", "actors": ["waiter"], "from": 0, "to": 360 * SECOND});
    let (shown, told) = (&scrubbed.ask(lanes)[0]["actions"], Json::from(told));
    assert_eq!(column(shown, "/action"), column(&told, "/action"));
    let micros = |line: &Json| (line["t"].as_f64().unwrap() * 1e6).round() as u64;
    assert_eq!(
        column(shown, "/from"),
        told.as_array().unwrap().iter().map(micros).collect::<Json>()
    );
}

#[test]
fn a_step_shows_the_facts_between_two_rules() {
    let (_desk, debugger) = well();
    let step =
        |at: &Json, back| debugger.go(at, json!({"by": "rule", "back": back, "actor": null}));
    let third = debugger.frame(0, "facts");
    let second = step(&third["at"], true);
    let first = step(&second["at"], true);
    assert_eq!(first["pause"], "ana fires “draw”");
    assert_eq!(column(&first["actors"], "/doing/text"), json!(["draw(bucket1)", null, null]));
    assert_eq!(
        column(&first["facts"]["rows"], "/fact"),
        json!(["using(bucket1, ana)", "bucket(bucket1)", "bucket(bucket2)"])
    );
    assert_eq!(column(&second["facts"]["rows"], "/origin/who"), json!(["ana", "bo", null, null]));
    assert_eq!(step(&first["at"], false), second);

    let why = debugger
        .ask(json!({"ask": "frame", "at": {"time": 0}, "focus": {"actor": "cy", "panel": "why"}}));
    assert_eq!(why["why"]["rules"][1]["condition"], json!(["bucket(B) & ", "!using(B, _)", ""]));
}

#[test]
fn playing_pauses_at_a_rule_or_a_fact() {
    let (_desk, debugger) = well();
    debugger.ask(json!({"ask": "meddle", "time": 7_500_000, "event": {"raise": "bell"}}));
    let table = debugger.ask(json!({"ask": "table", "edition": 0}));
    let pause = |rules: Json, facts: Json| {
        let go =
            json!({"by": "playing", "to": 60 * SECOND, "breaks": {"rules": rules, "facts": facts}});
        let frame = debugger.go(&json!({"time": 500_000}), go);
        json!([frame["at"]["time"], frame["pause"]])
    };
    assert_eq!(pause(json!([]), json!([])), json!([60 * SECOND, null]));
    let answer = json!([table[0]["rules"][0]["key"]]);
    assert_eq!(pause(answer, json!([])), json!([8 * SECOND, "ana fires “answer”"]));
    assert_eq!(pause(json!([]), json!(["bell"])), json!([7_500_000, "(game) adds bell"]));
    let of_bo = json!(["using(_, BO)"]);
    assert_eq!(pause(json!([]), of_bo), json!([SECOND, "bo removes using(bucket2, bo)"]));
}

#[test]
fn meddling_changes_the_future_and_can_be_taken_back() {
    let (_desk, debugger) = well();
    let [early, late] = [SECOND, 9 * SECOND].map(|time| debugger.frame(time, "facts"));
    let meddle = |event| debugger.ask(json!({"ask": "meddle", "time": 5_500_000, "event": event}));
    meddle(json!({"fail": "ana"}));
    assert!(debugger.frame(5_500_000, "story")["story"].to_string().contains("fails at draw"));
    meddle(json!({"despawn": "bo"}));
    debugger.ask(json!({"ask": "guest", "time": 6 * SECOND, "location": "here", "tags": []}));
    let names = column(&debugger.frame(9 * SECOND, "why")["actors"], "/name");
    assert_eq!(names, json!(["ana", "guest1", "cy"]));
    assert_eq!(debugger.frame(SECOND, "facts"), early);

    assert!(
        meddle(json!({"raise": "bel"}))["error"].as_str().unwrap().contains("Did you mean `bell`?")
    );
    assert_eq!(
        column(&debugger.outline()["run"]["marks"], "/text"),
        json!(["fail ana", "despawn bo", "add guest1"])
    );
    (0..3).for_each(|_| _ = debugger.ask(json!({"ask": "undo"})));
    assert_eq!(debugger.frame(9 * SECOND, "facts"), late);
}

#[test]
fn a_save_takes_effect_in_place_and_a_broken_one_does_not() {
    let (desk, debugger) = well();
    let humming = debugger.doings(10_500_000);
    let broken = debugger.save(&desk, "well.rules", &WELL.replace("draw(B)", "draw(Pail)"));
    let problem = &broken["problems"][0];
    assert_eq!(json!([broken["isBroken"], problem["sheet"], problem["row"]]), json!([true, 0, 8]));
    assert_eq!(debugger.doings(10_500_000), humming);

    let mended = debugger.save(&desk, "well.rules", &WELL.replace("hum", "whistle"));
    assert_eq!(mended["news"], "Reloaded, 1 action cancelled.");
    assert_eq!(debugger.doings(10_500_000), json!(["draw(bucket1)", "draw(bucket2)", "whistle"]));
    assert_eq!(debugger.doings(5_500_000), humming);
    // Meddling before the save does not lose it.
    debugger.ask(json!({"ask": "meddle", "time": 2_500_000, "event": {"fail": "ana"}}));
    assert!(debugger.doings(11 * SECOND).to_string().contains("whistle"));
    debugger.ask(json!({"ask": "restart", "seed": null}));
    assert_eq!(debugger.doings(0)[2], "whistle");
}

#[test]
fn a_script_that_is_broken_at_first_plays_once_it_is_mended() {
    let desk = Desk::with(&[("a.csv", "RULE,ACTION\nwave,wave(Who)\n")]);
    let debugger = Debugger::start(&desk.path(""), "a.csv");
    let outline = debugger.outline();
    let problem = &outline["problems"][0];
    assert_eq!(
        json!([outline["run"], problem["sheet"], problem["row"], problem["column"]]),
        json!([null, 0, 2, 2])
    );
    debugger.save(&desk, "a.csv", "RULE,ACTION\nwave,wave\n");
    assert_eq!(debugger.doings(0)[0], "wave");
}

#[test]
fn it_opens_a_recording_and_a_run_that_verify_found() {
    let risky = "Rule grab:\n  Pre: bucket(B)\n  Action: grab(B)\n  Add: has(B, .me)\n  Weight: 1\n\n\
        Rule rest:\n  Action: rest\n  Weight: 1000\n\nprop bucket\nnever has(B, A) & has(B, C) & A != C\n";
    let desk = Desk::with(&[("well.rules", WELL), ("risky.rules", risky)]);
    desk.loiter("run well.rules --for 20 --record well.rec").fine();
    let debugger = Debugger::start(&desk.path(""), "well.rec");
    assert_eq!(debugger.doings(19 * SECOND), debugger.doings(SECOND));
    let frame = debugger.frame(3 * SECOND, "facts");
    assert_eq!(
        column(&frame["facts"]["rows"], "/fact"),
        json!([
            "using(bucket0, actor0)",
            "using(bucket1, actor1)",
            "bucket(bucket0)",
            "bucket(bucket1)"
        ])
    );
    assert_eq!(debugger.ask(json!({"ask": "table", "edition": 0}))[0]["rules"][2]["title"], "idle");
    assert!(debugger.ask(json!({"ask": "meddle", "time": 0, "event": {}}))["error"].is_string());

    assert_eq!(desk.loiter("verify risky.rules --save runs").status, 1);
    let debugger = Debugger::start(&desk.path(""), "runs/risky-never.replay.toml");
    let outline = debugger.outline();
    assert_eq!(
        json!([outline["kind"], outline["run"]["marks"][0]["kind"]]),
        json!(["playback", "fault"])
    );
    let end = outline["run"]["end"].as_u64().unwrap();
    let at_the_end = debugger.frame(end, "facts");
    assert_eq!(at_the_end["facts"]["total"], 3 + 2, "all three grab the first of the two buckets");
    debugger.go(&json!({"time": 0}), json!({"by": "rule", "back": true, "actor": null}));
    assert_eq!(debugger.frame(end, "facts"), at_the_end);
}

#[test]
fn a_script_is_played_and_shown_in_the_stated_encoding() {
    let desk = Desk::with(&[]);
    desk.write("a.rules", b"Rule a:\n  Action: say(\"Un caf\x8e\")\n");
    let debugger = Debugger::start(&desk.path(""), "a.rules --encoding macintosh");
    assert_eq!(debugger.frame(0, "why")["actors"][0]["doing"]["says"], "Un café");
    let table = debugger.ask(json!({"ask": "table", "edition": 0}));
    assert!(table[0]["cells"].to_string().contains("Un café"), "{table}");
}

#[test]
fn a_missing_include_is_noticed_once_it_is_made() {
    let desk = Desk::with(&[("a.rules", "include parts/base\n")]);
    let debugger = Debugger::start(&desk.path(""), "a.rules");
    assert_eq!(debugger.outline()["isBroken"], true);
    let mended = debugger.save(&desk, "parts/base.rules", "Rule a:\n  Action: wave\n");
    assert_eq!(mended["isBroken"], false);
}
