//! What `rehearse` and `verify` say about lives.

mod verifying;

use serde_json::{Value as Json, json};

use crate::harness::{Desk, command, project};

/// From 8:00 she walks for 10 s, works until 10:00, tidies for 5 s, and then has no rule.
const WORKER: &str = "\
routine
actor job(who, place)
Rule work:
  During: 8:00-10:00
  Pre: job(.me, Work)
  Action: .visit(Work)
Rule revel:
  During: 20:00-21:00
  Action: sing, dance
";

const FORGE: &str = "\
lasts hammer = 25, tidy = 5
Role smith:
  Max: 1
Rule hammer:
  Action: hammer
Rule tidy:
  State: closing
  Action: tidy
  Terminate: yes
";

const STAGE: &str = "\
scripts = ['worker.rules', 'forge.rules']
seconds = 180
[[location]]
name = 'smithy'
at = [14, 0]
radius = 2
[[actor]]
name = 'ana'
at = [0, 0]
routine = 'worker'
facts = ['job(ana, smithy)']
";

fn desk(more: &str) -> Desk {
    let stage = [STAGE, more].concat();
    Desk::with(&[("worker.rules", WORKER), ("forge.rules", FORGE), ("test.stage.toml", &stage)])
}

fn report(desk: &Desk) -> Json {
    let ran = desk.loiter("rehearse test.stage.toml --runs 2 --format json");
    ran.json().pop().unwrap_or_else(|| panic!("{ran:#?}"))
}

fn event(time: u32, deed: &str) -> String {
    format!("[[event]]\ntime = {time}\n{deed}\n")
}

#[track_caller]
fn entry<'a>(list: &'a Json, key: &str, value: &str) -> &'a Json {
    let found = list.as_array().unwrap().iter().find(|entry| entry[key] == value);
    found.unwrap_or_else(|| panic!("no {key} {value} in {list}"))
}

/// Joining takes a tick, so a figure may be off by that much in each run.
#[track_caller]
fn assert_near(figure: &Json, expected: f64, margin: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() <= margin, "{figure} is not {expected}");
}

#[track_caller]
fn assert_time(report: &Json, expected: [f64; 3]) {
    let time = entry(&report["time"], "actor", "ana");
    for (key, seconds) in ["walking_seconds", "acting_seconds", "idle_seconds"].iter().zip(expected)
    {
        assert_near(&time[key], 2.0 * seconds, 0.5);
    }
}

#[test]
fn a_morning_is_counted_as_worked_out_by_hand() {
    let report = report(&desk(""));
    assert_time(&report, [10.0, 115.0, 55.0]);
    let crowd = entry(&report["crowds"], "location", "smithy");
    for (hour, mean) in [(8, 50.0 / 60.0), (9, 1.0), (10, 5.0 / 60.0)] {
        assert_near(&crowd["mean"][hour], mean, 0.005);
        assert_eq!(crowd["most"][hour], 1);
    }
    assert_eq!([&crowd["mean"][7], &crowd["mean"][11]], [&Json::Null; 2], "these were not played");
    assert_eq!(
        [&report["scenes"], &report["routines"]],
        [&json!({"forge": 2}), &json!({"worker": 2})]
    );
    let fired = |rule| &entry(&report["rules"], "rule", rule)["fired"];
    assert_eq!([fired("work"), fired("revel"), fired("hammer")], [2, 0, 10]);
    assert_eq!(entry(&report["actions"], "action", "dance")["started"], 0);
    assert_eq!(entry(&report["states"], "script", "worker")["seconds"], 360);
    assert_eq!(report["longest_idle"]["script"], "worker");
    assert_eq!(report["passed"], true);
}

#[test]
fn being_unseen_or_skipped_changes_no_figure() {
    let seen = report(&desk(""));
    let in_and_out =
        [event(3, "unseen = 'ana'"), event(50, "seen = 'ana'"), event(70, "unseen = 'ana'")];
    for more in ["unseen = true".into(), event(4, "skip = 118"), in_and_out.concat()] {
        assert_eq!(report(&desk(&more)), seen, "{more}");
    }
}

#[test]
fn the_crowd_follows_the_clock_when_it_is_set() {
    let report = report(&desk(&event(90, "set_time = '8:00'")));
    let mean = &entry(&report["crowds"], "location", "smithy")["mean"];
    assert_near(&mean[8], 110.0 / 120.0, 0.005);
    assert_eq!([&mean[9], &mean[10]], [&json!(1), &Json::Null]);
}

#[test]
fn nobody_is_idle_while_the_game_has_them_or_after_they_have_gone() {
    let suspended = event(130, "suspend = 'ana'") + &event(170, "resume = 'ana'");
    assert_time(&report(&desk(&suspended)), [10.0, 115.0, 15.0]);
    let gone = report(&desk(&event(60, "despawn = 'ana'")));
    assert_time(&gone, [10.0, 50.0, 0.0]);
    assert_eq!(entry(&gone["states"], "script", "worker")["seconds"], 120);
    assert_eq!(gone["crowds"][0]["most"][9], 0);
    assert_time(&report(&desk(&event(5, "end_routine = 'ana'"))), [5.0, 0.0, 0.0]);
    let twice = event(130, "end_routine = 'ana'") + &event(170, "give = 'ana'\nroutine = 'worker'");
    assert_eq!(report(&desk(&twice))["routines"]["worker"], 4);
}

#[test]
fn whoever_finds_no_room_is_counted_once_though_no_other_rule_fires() {
    let bo =
        "[[actor]]\nname = 'bo'\nat = [0, 0]\nroutine = 'worker'\nfacts = ['job(bo, smithy)']\n";
    for more in [bo.to_owned(), format!("{bo}unseen = true")] {
        let expected = json!([{
            "why": "full", "times": 2, "actors": {"bo": 2}, "runs": 2, "seed": 1, "t": 0,
            "location": "smithy", "command": "loiter run test.stage.toml --seed 1",
        }]);
        assert_eq!(report(&desk(&more))["turned_away"], expected);
    }
}

#[test]
fn a_guest_at_an_inner_place_is_counted_in_both_and_idle_in_one() {
    let desk = desk("[[location]]\nname = 'cellar'\nat = [14, 0]\nscripts = ['cellar']\n");
    desk.write("cellar.rules", "offers coal\nRule:\n  Action: .wait(1000)\n");
    desk.write("forge.rules", "Rule:\n  Pre: .place(coal, P)\n  Action: .visit(P)\n");
    let stage = String::from_utf8(desk.read("test.stage.toml")).unwrap();
    let stage = stage.replace("'forge.rules'", "'forge.rules', 'cellar.rules'");
    desk.write("test.stage.toml", stage.replace("radius = 2", "radius = 2\nscripts = ['forge']"));
    let report = report(&desk);
    assert_eq!([&report["crowds"][0]["mean"][9], &report["crowds"][1]["mean"][9]], [1, 1]);
    assert_near(&entry(&report["roles"], "script", "cellar")["idle_seconds"], 220.0, 1.0);
    assert_near(&entry(&report["roles"], "script", "forge")["idle_seconds"], 0.0, 1.0);
    assert_time(&report, [10.0, 0.0, 170.0]);
}

#[test]
fn an_expectation_that_some_seeds_miss_fails_with_a_command_that_shows_it() {
    let routine = "routine\nactor luck(who) = 0\nRule:\n  Action: .wait(5000)\n  Add: luck(.me) = .rand(0, 1)\n";
    let stage = "scripts = ['gambler.rules']\nseconds = 1600
actor = [{ name = 'ana', routine = 'gambler' }]
[[expect]]\nat = '9:00'\nthat = 'luck(ana) < 0.7'\n[[expect]]\nat = '9:00'\nthat = 'luck(ana) < 2'\n";
    let desk = Desk::with(&[("gambler.rules", routine), ("test.stage.toml", stage)]);
    let run = |seed: &u64| desk.loiter(&format!("run test.stage.toml --seed {seed}"));
    let unlucky: Vec<u64> = (1..=12).filter(|seed| run(seed).status == 1).collect();
    assert!((1..12).contains(&unlucky.len()));

    let ran = desk.loiter("rehearse test.stage.toml --runs 12 --format json");
    let report = &ran.json()[0];
    let [risky, safe] = [0, 1].map(|at| &report["expectations"][at]);
    assert_eq!((ran.status, report["shortfalls"].as_array().unwrap().len()), (1, 1));
    assert_eq!(
        [&risky["unmet"], &risky["first_unmet"]["runs"]],
        [2 * unlucky.len(), unlucky.len()]
    );
    assert_eq!(
        risky["first_unmet"]["command"],
        format!("loiter run test.stage.toml --seed {}", unlucky[0])
    );
    assert_eq!([&safe["met"], &safe["unmet"]], [24, 0]);

    let text = desk.loiter("rehearse test.stage.toml --runs 12").out;
    assert!(
        text.contains("UNMET: test.stage.toml:") && text.contains("1 of 2 expectations met"),
        "{text}"
    );
    let short = desk.loiter("rehearse test.stage.toml --runs 2 --for 5").fine().out;
    assert!(
        short.contains("never checked") && short.contains("0 of 2 expectations met"),
        "{short}"
    );
}

#[test]
fn a_fault_in_a_routine_has_no_location() {
    let routine = "routine\nactor n(who) = 0\nRule:\n  Action: count(1 / n(.me))\n";
    let ran = Desk::with(&[("day.rules", routine)]).loiter("rehearse day.rules --runs 1");
    assert!(ran.status == 1 && ran.out.contains("in a routine."), "{ran:#?}");
}

#[test]
fn the_page_shows_lives_and_keeps_names_as_text() {
    let desk = desk("[[expect]]\nat = '9:00'\nthat = '.where(ana, smithy) & .time<.time+1'\n");
    desk.loiter("rehearse test.stage.toml --runs 2 --html page.html").fine();
    let page = String::from_utf8(desk.read("page.html")).unwrap();
    for words in
        ["id=\"crowds\"", "id=\"time\"", "met on 2 of 2 days", ".time&lt;.time", "From 9:00: 1.00"]
    {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn a_stage_without_lives_gets_none_of_this() {
    let desk = Desk::with(&[("test.rules", "Rule:\n  Action: nod\n")]);
    let report = desk.loiter("rehearse test.rules --runs 1 --format json").fine().json().remove(0);
    assert!(
        ["routines", "crowds", "turned_away", "time", "expectations"]
            .iter()
            .all(|key| report.get(key).is_none())
    );
}

#[test]
fn the_village_adds_up_and_is_the_same_on_any_number_of_cores() {
    let rehearse = |threads| {
        let arguments = "rehearse scripts/village --runs 3 --for 600 --format json";
        let output = command(&project(""), arguments).env("RAYON_NUM_THREADS", threads).output();
        serde_json::from_slice::<Json>(&output.unwrap().stdout).unwrap()
    };
    let report = rehearse("1");
    assert_eq!(report, rehearse("3"));
    let sum = |list: &str, key: &str| -> f64 {
        report[list].as_array().unwrap().iter().map(|entry| entry[key].as_f64().unwrap()).sum()
    };
    let busy = sum("time", "walking_seconds") + sum("time", "acting_seconds");
    assert_near(&busy.into(), sum("actions", "seconds"), 0.01);
    assert_near(&sum("time", "idle_seconds").into(), sum("roles", "idle_seconds"), 0.01);
    let lived = 3.0 * 600.0 * (report["actors"].as_f64().unwrap() - 1.0); // The player has no life.
    assert_near(&(busy + sum("time", "idle_seconds")).into(), lived, 0.01);
}
