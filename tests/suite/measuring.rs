//! `loiter measure`, and the declarations that it writes.

use std::io;

use loiter_project::load;
use loiter_runtime::LocationId;
use loiter_stage::{Happening, Performance, View};

use crate::harness::{Desk, project, scripts_with};

const PORTER: &str =
    "routine\nactor home(who, place), job(who, place)\nlasts lift = 1, carry = walk
Rule:\n  Pre: home(.me, Home) & job(.me, Job)\n  Action: go_to(Job), lift, carry(Home)\n  Retry: 0
Rule:\n  Action: rest\n";
const STAGE: &str = "scripts = ['.']\nseconds = 6000
location = [{ name = 'a', scripts = [] }, { name = 'b', at = [8, 0], scripts = [] }]
actor = [{ name = 'bo', routine = 'porter', speed = 2, facts = ['home(bo, a)', 'job(bo, b)'] }]\n";
const GAME: &str = "actions = { lift = { seconds = [4, 8], fail_rate = 0.25 } }\nwall = [{ from = [4, -3], to = [4, 3] }]\n";

fn recorded() -> Desk {
    let desk =
        Desk::with(&[("porter.rules", PORTER), ("game.stage.toml", &format!("{STAGE}{GAME}"))]);
    desk.loiter("run game.stage.toml --format summary --record day.recording").fine();
    desk
}

fn numbers(script: &str, head: &str) -> Vec<f64> {
    let value = script
        .lines()
        .find_map(|line| line.strip_prefix(head))
        .unwrap_or_else(|| panic!("{script}"));
    value.split("..").map(|number| number.parse().unwrap()).collect()
}

#[test]
fn it_gives_times_failures_and_pace_as_a_script_that_the_unseen_follow() {
    let desk = recorded();
    desk.loiter("measure day.recording -o measured.rules").fine();
    let script = String::from_utf8(desk.read("measured.rules")).unwrap();
    let all = ["measured lift = ", "fails lift = ", "pace go_to = ", "pace carry = "]
        .map(|it| numbers(&script, it));
    assert!(
        matches!(all.concat()[..], [3.8..4.4, 7.7..8.3, 0.2..0.3, 0.74..0.79, 0.74..0.79]),
        "{script}"
    );

    desk.write("porter.rules", format!("include measured\n{PORTER}"));
    desk.write("unseen.stage.toml", STAGE.replace("speed = 2", "speed = 2, unseen = true"));
    desk.write("seen.stage.toml", STAGE);
    desk.loiter("check .").fine();
    let carried = |stage: &str| {
        let ran =
            desk.loiter(&format!("rehearse {stage}.stage.toml --runs 1 --format json")).fine();
        let actions = ran.json()[0]["actions"].as_array().unwrap().clone();
        actions
            .iter()
            .find(|it| it["action"] == "carry" || it["name"] == "carry")
            .unwrap()
            .to_string()
    };
    assert_eq!(carried("unseen"), carried("seen"));
}

#[test]
fn it_replaces_only_its_own_output_and_needs_names() {
    let desk = recorded();
    desk.loiter("measure day.recording -o porter.rules")
        .refused(2, "was not written by `loiter measure`");
    desk.loiter("measure day.recording -o measured.csv").refused(2, "named like");
    desk.loiter("measure porter.rules").refused(2, "not a recording");
    (0..2).for_each(|_| {
        drop(desk.loiter("measure day.recording day.recording -o measured.rules").fine())
    });
    desk.loiter("run game.stage.toml --for 3 --record short.recording").fine();
    desk.loiter("measure short.recording").refused(2, "often enough");
    let whole = desk.read("day.recording");
    desk.write("cut.recording", &whole[..whole.len() - 9]);
    desk.loiter("measure cut.recording").refused(2, "cut.recording");
    ["day", "short"]
        .iter()
        .for_each(|it| std::fs::remove_file(desk.path(&format!("{it}.recording.sym"))).unwrap());
    desk.loiter("measure day.recording").refused(2, "--symbols");
}

/// How many people are at each place, every ten minutes of the day, added up over some seeds.
fn crowds(desk: &Desk, stage: &str) -> Vec<f64> {
    let mut production = load(&desk.path(stage), None, None).content.unwrap();
    let places = production.stage.locations.len();
    let mut crowds = vec![0.0; 144 * places];
    for seed in 10..16 {
        production.stage.seed = seed;
        let ignore = |_: &View, _: Happening| io::Result::Ok(());
        let mut performance = Performance::new(&production, false, ignore).unwrap();
        for slot in 0..144 {
            while performance.step(slot as u64 * 10_000_000).unwrap() {}
            let world = performance.view().world();
            let parts = world.actors().filter_map(|actor| world.part(actor).unwrap());
            parts.for_each(|part| {
                crowds[slot * places + LocationId::index(part.location)] += 1.0 / 6.0
            });
        }
    }
    crowds
}

/// The game is a stage with walls, on which some actions take longer than the scripts say.
#[test]
fn an_unseen_village_then_keeps_closer_to_the_seen_one() {
    let desk = scripts_with("village/hunger.rules", "");
    let village = String::from_utf8(desk.read("village/village.stage.toml")).unwrap();
    let game = std::fs::read_to_string(project("tests/fixtures/slow_village.toml")).unwrap();
    desk.write("village/game.stage.toml", format!("{village}\n{game}"));
    desk.write(
        "village/unseen.stage.toml",
        format!("{village}\n[[event]]\ntime = 0\nskip = 1440\n"),
    );
    desk.loiter("run village/game.stage.toml --format summary --record day.recording");
    let seen = crowds(&desk, "village/game.stage.toml");
    let misplaced = || {
        let unseen = crowds(&desk, "village/unseen.stage.toml");
        seen.iter().zip(unseen).map(|(seen, unseen)| (seen - unseen).abs()).sum::<f64>() / 144.0
    };
    let before = misplaced();
    desk.loiter("measure day.recording -o village/measured.rules").fine();
    desk.write(
        "village/hunger.rules",
        [b"include measured\n", &desk.read("village/hunger.rules")[..]].concat(),
    );
    let after = misplaced();
    println!(
        "The crowds differ by {before:.1} people with guessed times, and by {after:.1} with measured ones."
    );
    assert!(after < 0.7 * before);
}
