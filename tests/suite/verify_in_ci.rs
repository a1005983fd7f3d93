//! `verify` over a whole project: several stages, shards, the cache and annotations.

use serde_json::Value as Json;

use crate::harness::{Desk, loiter_in, project};

const BAND: &str = "possible sang(_)\nRole host:\n  Tags: host\nRole bard:\n  Min: 0\n  Tags: bard
Rule:\n  Role: host\n  Action: wipe\nRule:\n  Role: bard\n  Action: sing\n  Add-Deferred: sang(.me)\n";
const BROKEN: &str = "never late\nRule:\n  Action: nod\n  Add-Deferred: late\n";
const DEPOT: &str =
    "event parcel\nRule deliver:\n  Pre: parcel\n  Action: deliver\n  Del: parcel\n";

fn stage(script: &str, tags: &[&str]) -> String {
    let actors = tags
        .iter()
        .enumerate()
        .map(|(at, tag)| format!("[[actor]]\nname = 'a{at}'\ntags = ['{tag}']\n"));
    format!(
        "scripts = ['{script}.rules']\n[[location]]\nname = 'hall'\n{}",
        actors.collect::<String>()
    )
}

fn desk() -> Desk {
    Desk::with(&[
        ("band.rules", BAND),
        ("scenes/broken.rules", BROKEN),
        ("a.stage.toml", &stage("band", &["host"])),
        ("b.stage.toml", &stage("band", &["host", "bard"])),
    ])
}

fn verdicts<'a>(lines: &'a [Json], property: &str) -> Vec<&'a str> {
    lines
        .iter()
        .filter(|it| it["property"] == property)
        .map(|it| it["verdict"].as_str().unwrap())
        .collect()
}

#[test]
fn a_possible_row_holds_if_any_stage_proves_it() {
    let desk = desk();
    assert_eq!(
        verdicts(&desk.loiter("verify a.stage.toml --format json").json(), "possible"),
        ["fails"]
    );
    let both = desk.loiter("verify a.stage.toml b.stage.toml --format json").fine();
    assert_eq!(verdicts(&both.json(), "possible"), ["holds", "holds"]);
}

#[test]
fn the_shards_together_say_what_one_job_does() {
    let desk = desk();
    let lines = |shard: &str| {
        desk.loiter(&format!("verify . --format json --shard {shard}"))
            .out
            .lines()
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let (mut whole, parts) = (lines("1/1"), ["1/4", "2/4", "3/4", "4/4"].map(lines));
    assert_eq!(parts.iter().filter(|it| !it.is_empty()).count(), 3);
    let mut joined = parts.concat();
    whole.sort();
    joined.sort();
    assert_eq!(joined, whole);
    assert_eq!(desk.loiter("verify . --shard 5/4").status, 2);
}

#[test]
fn a_proof_comes_from_the_cache_until_its_inputs_change() {
    let desk = desk();
    let files = || {
        std::fs::read_dir(desk.path("kept"))
            .unwrap()
            .map(|it| it.unwrap().path())
            .collect::<Vec<_>>()
    };
    let verify =
        |options: &str| desk.loiter(&format!("verify b.stage.toml --cache kept {options}"));
    let first = verify("").fine().out;
    let [file] = &files()[..] else { panic!("{:?}", files()) };
    let kept = std::fs::read_to_string(file).unwrap();
    std::fs::write(file, kept.replace("hall", "cached")).unwrap();
    assert_eq!(verify("").out, first.replace("hall", "cached"));
    std::fs::write(file, &kept[..40]).unwrap();
    assert_eq!(verify("").out, first);

    assert!(verify("--no-faults").out.contains("Up to 0 faults"));
    desk.write("b.stage.toml", stage("band", &["host", "cook"]));
    assert_eq!(verify("").status, 1);
    desk.write("band.rules", BAND.replace("Tags: bard", "Tags: cook"));
    assert_eq!((verify("").status, files().len()), (0, 4));
}

#[test]
fn the_cache_knows_of_unplayed_scripts_of_sheets_and_of_the_stages_beside() {
    let thief = "event bell(who)\nlocation seen(who)\nnever seen(X) & !.roleOf(X, _) & .hasTag(X, thief)
Rule:\n  Pre: bell(_)\n  Del: bell(_)
Rule:\n  Pre: .hasTag(.me, thief)\n  Action: steal\n  Add: seen(.me)\n  Terminate: yes\nRule:\n  Action: idle\n";
    let ringer = |bell| format!("event bell(who)\nRule:\n  Action: ring\n  Add: {bell}\n");
    let hall = "scripts = ['thief.rules', 'ringer.rules']\npeople = 'people.stage.csv'
[[location]]\nname = 'hall'\nscripts = ['thief']\n";
    let desk = desk();
    let status = |stages: &str| desk.loiter(&format!("verify {stages} --cache kept")).status;
    desk.write("thief.rules", thief);
    desk.write("ringer.rules", ringer("bell(.me)"));
    desk.write("people.stage.csv", "name,tags\nana,\nbo,thief\n");
    desk.write("hall.stage.toml", hall);
    assert_eq!(status("hall.stage.toml"), 0);
    desk.write("ringer.rules", ringer(".signal(bell(.me), 5)"));
    assert_eq!(status("hall.stage.toml"), 1);
    desk.write("people.stage.csv", "name,tags\nana,\nbo,\n");
    assert_ne!(status("hall.stage.toml"), 1);

    desk.write("duel.rules", "Role knight:\n  Tags: knight\nRule:\n  Action: fight\n");
    desk.write("idle.rules", "Rule:\n  Action: idle\n");
    desk.write("right.stage.toml", stage("duel", &["knight"]));
    desk.write("slip.stage.toml", stage("idle.rules', 'duel", &["knigt"]));
    let both = "slip.stage.toml right.stage.toml";
    assert_eq!([status(both), status("slip.stage.toml"), status(both)], [0, 1, 0]);
}

#[test]
fn a_failure_is_put_on_its_cell() {
    let desk = desk();
    let github = desk.loiter("verify scenes --format github");
    assert!(
        github.status == 1
            && github.out.contains("\n::error file=scenes/broken.rules,line=1,title=never::"),
        "{}",
        github.out
    );
    let log: Json = serde_json::from_str(&desk.loiter("verify scenes --format sarif").out).unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
        (&"scenes/broken.rules".into(), &1.into())
    );
    assert_eq!(
        (&result["ruleId"], &run["tool"]["driver"]["rules"][0]["id"]),
        (&"never".into(), &"never".into())
    );
}

#[test]
fn one_who_takes_all_is_a_warning_until_they_take_turns() {
    let stage = "seconds = 600\n".to_owned()
        + &stage("depot", &["runner"; 3])
        + "[[event]]\nevery = 10\nraise = 'parcel'\n";
    let turns = DEPOT
        .replace("Pre: parcel", "Pre: parcel & .oldest(turn(.me))")
        .replace("Del: parcel", "Del: parcel, turn(.me)")
        + "Rule queue up:\n  Pre: !turn(.me)\n  Add: turn(.me)\n";
    for (rules, verdict, uneven) in [(DEPOT, "fails", 1), (&turns, "holds", 0)] {
        let desk = Desk::with(&[("depot.rules", rules), ("depot.stage.toml", &stage)]);
        assert_eq!(
            verdicts(&desk.loiter("verify . --format json").fine().json(), "starved"),
            [verdict]
        );
        let report: Json =
            serde_json::from_str(&desk.loiter("rehearse . --runs 2 --format json").out).unwrap();
        assert_eq!(report["uneven_shares"].as_array().unwrap().len(), uneven, "{report}");
        assert_eq!(
            desk.loiter("rehearse . --runs 2").out.contains("a0 100%, a1 0%, a2 0%"),
            uneven == 1
        );
    }
}

#[test]
fn a_failure_in_a_routine_is_told_with_the_time_of_day_and_replays() {
    let routine = "routine\nnever lost\nRule nap:\n  During: 9:00-10:00\n  Action: nap\n  Add: lost\nRule:\n  Action: potter\n";
    let stage = "scripts = ['day.rules']\nseconds = 1\nclock = { day = 240, start = '6:00' }\n[[location]]\nname = 'yard'\n[[actor]]\nname = 'ana'\nroutine = 'day'\n";
    let desk = Desk::with(&[("day.rules", routine), ("day.stage.toml", stage)]);
    let ran = desk.loiter("verify .");
    assert!(
        ran.status == 1
            && ran.out.contains("day 0  9:00  ana")
            && ran.out.contains("loiter debug day.stage.toml --seed 1"),
        "{}",
        ran.out
    );
    let failure = desk.loiter("verify . --format json --save runs").json().remove(0);
    assert_eq!(crate::verify::replay(&desk, &failure).events("fault").len(), 1);
}

#[test]
fn most_of_an_inn_with_six_roles_is_proved_for_its_whole_cast() {
    let lines = loiter_in(&project("tests/fixtures"), "verify inn --format json").json();
    let open = lines.iter().filter(|it| it["severity"] == "error" && it["verdict"] != "holds");
    let open: Vec<_> = open.map(|it| it["property"].as_str().unwrap()).collect();
    assert!(
        lines.len() > 8 && open.iter().all(|it| ["stuck", "spinning"].contains(it)),
        "{open:?}"
    );
}

#[test]
fn most_of_the_village_is_proved_and_nothing_fails() {
    let lines = loiter_in(&project("scripts"), "verify village --format json").json();
    let count = |verdict: &str| {
        lines.iter().filter(|it| it["severity"] == "error" && it["verdict"] == verdict).count()
    };
    assert!(
        count("fails") == 0 && count("holds") >= 3 * count("unknown") && count("holds") > 50,
        "{lines:#?}"
    );
}
