//! The debugger and `run --why` show choices as they were made.

use serde_json::{Value as Json, json};

use super::client::{Debugger, SECOND, column, opened};
use crate::harness::{Desk, project};

/// The winner deletes what all three match, and spends what its score is made of.
const DARE: &str = "Role any:\n  Max: 1\nlocation nerve = 0.9\nRule wait:\n  State: default\n  Action: wait\n  \
    Add-Deferred: dared\n  Next-State: ready\n\
    Rule fight:\n  State: ready\n  Pre: dared\n  Action: fight\n  Del: dared\n  Score: 0.4\n\
    Rule flee:\n  State: ready\n  Pre: dared\n  Action: flee\n  Del: dared\n  Add: nerve = 0.1\n  Score: nerve\n\
    Rule talk:\n  State: ready\n  Pre: dared\n  Action: talk\n  Del: dared\n  Score: 0.2\n\
    Rule rest:\n  State: ready\n  Action: rest\n";

fn why(script: &str, time: &str) -> Json {
    let desk = Desk::with(&[("a.rules", script)]);
    let outcome = desk.loiter(&format!("run a.rules --format jsonl --why ana@{time}")).fine();
    outcome.events("why").remove(0)["rules"].take()
}

#[test]
fn rivals_keep_the_scores_with_which_they_were_compared() {
    for time in ["1", "1.5"] {
        let rules = why(DARE, time);
        assert_eq!(column(&rules, "/score"), json!([null, 0.4, 0.9, 0.2, null]));
        assert_eq!(
            column(&rules, "/standing"),
            json!(["other-state", "lost", "running", "lost", "matches"])
        );
        assert_eq!(
            rules[1]["message"],
            "matched, with score 0.4, but lost to “flee”; now `dared` is false"
        );
    }
    assert_eq!(column(&why(DARE, "2.5"), "/score"), json!([null, null, null, null, null]));

    let (desk, debugger) = opened(&[("a.rules", DARE)]);
    let at_the_choice = &debugger.frame(SECOND, "why")["why"];
    assert_eq!(at_the_choice["isAtChoice"], true);
    assert_eq!(at_the_choice["rules"][1]["message"], "matches, with score 0.4, but lost to “flee”");
    desk.loiter("run a.rules --for 3 --record a.rec").fine();
    let recorded = Debugger::start(&desk.path(""), "a.rec");
    let rules = &recorded.panel(&json!({"time": 1_500_000}), "actor0", "why")["rules"];
    assert_eq!(column(rules, "/score"), json!([null, 0.4, 0.9, 0.2, null]));
}

#[test]
fn a_running_rule_shows_the_weight_on_which_it_was_drawn() {
    let script = "Role any:\n  Max: 1\nlocation luck = 1000000\nRule win:\n  Action: win\n  Add: luck = 2\n  \
        Weight: luck\nRule lose:\n  Action: lose\n  Weight: 0.5\n";
    let rules = why(script, "0.5");
    assert_eq!(column(&rules, "/weight"), json!([1_000_000, 0.5]));
    assert_eq!(rules[0]["message"], "is running, with weight 1000000");
    assert_eq!(rules[1]["message"], "matches, with weight 0.5, but the draw fell on “win”");
}

/// Has each scored rule store its own score as it fires.
fn telling_its_scores(script: &str) -> String {
    let rules = script.split("\n\n").map(|rule| {
        let Some((_, rest)) = rule.split_once("\n  Score: ") else { return rule.to_owned() };
        let score = rest.replace("\n    ", " ").lines().next().unwrap().to_owned();
        match rule.contains("\n  Add: ") {
            true => rule.replace("\n  Add: ", &format!("\n  Add: used(.me) = {score}, ")),
            false => {
                rule.replace("\n  Score: ", &format!("\n  Add: used(.me) = {score}\n  Score: "))
            }
        }
    });
    let declaration = if script.contains("Score: ") { "\nscene used(who) = 0\n" } else { "" };
    rules.collect::<Vec<_>>().join("\n\n") + declaration
}

#[test]
fn every_choice_in_the_tavern_shows_the_scores_that_were_used() {
    let desk = Desk::with(&[]);
    for folder in ["tavern", "gossip"] {
        for file in project("scripts").join(folder).read_dir().unwrap().map(|it| it.unwrap()) {
            let name = format!("{folder}/{}", file.file_name().display());
            if name.ends_with(".rules") || name.ends_with(".toml") {
                desk.write(
                    &name,
                    telling_its_scores(&std::fs::read_to_string(file.path()).unwrap()),
                );
            }
        }
    }
    let debugger = Debugger::start(&desk.path(""), "tavern");
    assert_eq!(debugger.outline()["isBroken"], false, "{}", debugger.outline()["problems"]);
    let sheets = debugger.sheets(0);
    let scored = sheets.as_array().unwrap().iter().flat_map(|sheet| {
        let cells = sheet["cells"].as_array().unwrap().iter();
        let rows = cells.filter(|cell| cell[2].as_str().unwrap().starts_with("  Score:"));
        rows.map(|cell| {
            let holds = |rule: &&Json| rule["rows"][1].as_u64() >= cell[0].as_u64();
            sheet["rules"].as_array().unwrap().iter().find(holds).unwrap()["key"].clone()
        })
    });
    let (scored, mut at, mut contests) =
        (scored.collect::<Json>(), json!({"time": 0, "entry": 0}), 0);
    loop {
        let frame = debugger.play(&at, &scored, json!([]));
        let Some((actor, fired)) = frame["pause"].as_str().and_then(|it| it.split_once(" fires "))
        else {
            break;
        };
        at = frame["at"].clone();
        let facts = json!({"actor": actor, "panel": "facts", "filter": format!("used({actor})")});
        let used = debugger.ask(json!({"ask": "frame", "at": at, "focus": facts}))["facts"]["rows"]
            [0]["count"]
            .as_f64()
            .unwrap_or(0.0);
        let why = debugger.panel(&at, actor, "why");
        let rules = why["rules"].as_array().unwrap();
        let is_it = |rule: &&Json| fired == format!("“{}”", rule["title"].as_str().unwrap());
        let shown = rules.iter().find(is_it).and_then(|it| it["score"].as_f64());
        assert!(
            shown.is_some_and(|shown| (shown - used).abs() < 6e-4),
            "{at} {fired} {used} {why}"
        );
        for rival in rules
            .iter()
            .filter(|it| it["message"].as_str().unwrap().contains(&format!("lost to {fired}")))
        {
            assert!(
                rival["standing"] == "matches" && rival["score"].as_f64() <= shown,
                "{at} {why}"
            );
            contests += 1;
        }
    }
    assert!(contests > 100, "{contests}");
}

#[test]
fn a_fact_that_is_deleted_and_added_again_has_changed() {
    let script = "Role any:\n  Min: 2\n  Max: 2\nRule join:\n  Pre: !turn(.me)\n  Add: turn(.me)\n\
        Rule speak:\n  Pre: .oldest(turn(.me))\n  Action: speak\n  Del-Deferred: turn(.me)\n  Add-Deferred: turn(.me)\n";
    let (_desk, debugger) = opened(&[("a.rules", script)]);
    let frame = debugger.play(&json!({"time": 500_000}), &json!([]), json!(["turn"]));
    assert_eq!(
        json!([frame["at"]["time"], frame["pause"]]),
        json!([SECOND, "ana removes turn(ana)"])
    );
    let facts = &debugger.frame(1_500_000, "facts")["facts"]["rows"];
    assert_eq!(column(facts, "/fact"), json!(["turn(bo)", "turn(ana)"]));
    assert_eq!(column(facts, "/origin/time"), json!([0, SECOND]));
    let story = column(&debugger.frame(1_500_000, "story")["story"], "/text").to_string();
    assert!(story.contains(r#""adds turn(ana)","removes turn(ana)""#), "{story}");
}

#[test]
fn why_not_looks_inside_an_either_and_a_not() {
    let setting = "Role any:\n  Max: 1\nlocation till = 3\nRule set:\n  State: default\n  Next-State: on\n  \
        Add: owes(a, 1), owes(b, 7), owes(c, 9), near(c), pair(a, b), open\nRule idle:\n  State: on\n  Action: idle\n";
    let cases = [
        ("till > 5 | near(a)", "it compares 3 with 5; there is no near(a)"),
        (
            "(near(X) & owes(X, 2)) | !open | till * 2 < 1",
            "there is no owes(c, 2); there is open; it compares 6 with 1",
        ),
        (
            "!(owes(X, N) & N + 1 > 5 & near(X))",
            "there is owes(c, 9); it compares 10 with 5; there is near(c)",
        ),
        (
            "till > 5 | !(near(X) & !owes(X, 1))",
            "it compares 3 with 5; there is near(c); there is no owes(c, 1)",
        ),
        ("!(.anyOf(near, X) & owes(X, 9))", "X is c; there is owes(c, 9)"),
        ("pair(X, X) | till > 5", "it compares 3 with 5"),
    ];
    for (condition, clues) in cases {
        let rules = why(
            &format!("{setting}Rule test:\n  State: on\n  Pre: {condition}\n  Action: test\n"),
            "0.5",
        );
        assert_eq!(rules[2]["message"], format!("`{condition}` is false: {clues}"));
    }
}

#[test]
fn a_step_finds_a_firing_that_is_hours_away() {
    let stage = "scripts = ['a.rules']\nseconds = 9000\n[[location]]\nname = 'bed'\n[[actor]]\nname = 'ana'\n";
    let (_desk, debugger) =
        opened(&[("a.stage.toml", stage), ("a.rules", "Rule sleep:\n  Action: .wait(7200)\n")]);
    let step = |time| {
        debugger.go(&json!({"time": time}), json!({"by": "rule", "back": false, "actor": null}))
    };
    assert_eq!(step(SECOND)["at"]["time"], 7200 * SECOND);
    assert_eq!(
        json!([step(7300 * SECOND)["at"]["time"], step(7300 * SECOND)["pause"]]),
        json!([7300 * SECOND, null])
    );
}
