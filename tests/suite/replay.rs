//! `loiter replay`, and what `loiter run` has for looking into a run.

use std::time::Duration;

use loiter_runtime::{Event, Events, Name, World};
use serde_json::{Value as Json, json};

use crate::harness::{Desk, build, load, program, project};

const GUARD: &str =
    "Rule rest:\n  Pre: .waited >= 30\n  Action: sleep\n\nRule pace:\n  Action: walk\n";

fn recorded_cafe() -> (Desk, Vec<Json>) {
    let read = |name| std::fs::read(project("scripts/cafe").join(name)).unwrap();
    let desk = Desk::with(&[]);
    ["cafe.xlsx", "cafe.stage.toml"].into_iter().for_each(|name| desk.write(name, read(name)));
    let ran = desk.loiter("run cafe.stage.toml --format jsonl -v --record out/cafe.rec").fine();
    (desk, ran.json())
}

/// The runtime's events, without the names that only a stage has.
fn unnamed(lines: Vec<Json>) -> Vec<Json> {
    let of_the_stage = ["spawn", "despawn", "raise", "consume", "end"].map(Json::from);
    let lines = lines.into_iter().filter(|line| !of_the_stage.contains(&line["event"]));
    let keys = ["t", "event", "action", "ticket", "cell", "reason", "role", "state"];
    lines.map(|line| keys.iter().map(|key| line[key].clone()).collect()).collect()
}

#[test]
fn a_replay_has_the_events_of_the_run_that_was_recorded() {
    let (desk, run) = recorded_cafe();
    let replay = desk.loiter("replay out/cafe.rec --format jsonl -v").fine();
    assert!(run.len() > 500 && replay.err.is_empty());
    assert_eq!(unnamed(replay.json()), unnamed(run));
    let summary = |command: &str| desk.loiter(&format!("{command} --format summary")).fine().out;
    assert_eq!(summary("replay out/cafe.rec"), summary("run cafe.stage.toml"));

    let story = desk.loiter("replay out/cafe.rec").fine().out;
    assert!(story.contains("actor2     sit(chair1)") && story.contains("cafe.xlsx E15"), "{story}");
    assert!(!story.contains("fires a rule"));
    let recorded_again = desk.loiter("run cafe.stage.toml --record again.rec").fine().out;
    assert_eq!(recorded_again, desk.loiter("run cafe.stage.toml").fine().out);
}

#[test]
fn symbols_are_found_or_given_or_done_without() {
    let (desk, _) = recorded_cafe();
    let first_action = |options: &str| {
        let ran = desk.loiter(&format!("replay out/cafe.rec --format jsonl {options}")).fine();
        (ran.events("start")[0]["action"] == "polish", ran.err.contains("shown as numbers"))
    };
    std::fs::rename(desk.path("out/cafe.rec.sym"), desk.path("kept.sym")).unwrap();
    desk.write("guard.rules", GUARD);
    desk.loiter("build guard.rules -o out/guard.loiter").fine();
    assert_eq!(first_action(""), (false, true));
    assert_eq!(first_action("--symbols kept.sym"), (true, false));
    desk.loiter("replay out/cafe.rec --symbols out/guard.loiter.sym").refused(2, "another build");
    desk.loiter("build cafe.xlsx -o out/game.loiter").fine();
    assert_eq!(first_action(""), (true, false));
}

#[test]
fn a_damaged_recording_plays_as_far_as_it_can() {
    let (desk, _) = recorded_cafe();
    let (whole, bytes) = (desk.loiter("replay out/cafe.rec").fine().out, desk.read("out/cafe.rec"));
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 1;
    for damaged in [&bytes[..bytes.len() / 2], &flipped] {
        desk.write("out/cafe.rec", damaged);
        let ran = desk.loiter("replay out/cafe.rec");
        ran.refused(2, "cannot be played past");
        let told = ran.out.trim_end().rsplit_once('\n').unwrap().0;
        assert!(told.lines().count() > 20 && whole.starts_with(told), "{told}");
    }
    desk.write("out/cafe.rec", &bytes[..20]);
    desk.loiter("replay out/cafe.rec").refused(2, "out/cafe.rec");
    desk.loiter("replay cafe.xlsx").refused(2, "not a recording");
    desk.loiter("run cafe.stage.toml --record cafe.xlsx").refused(2, "named like a script");
}

#[test]
fn a_games_recording_can_begin_late_reload_and_restore() {
    let (before, after) = (build(GUARD), build(&GUARD.replace("walk", "march")));
    let (mut world, mut events) = (World::new(load(&before).0, 1), Events::new());
    world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    let gone = world.add_actor([0.0; 3], &[]).unwrap();
    world.remove_actor(gone).unwrap();
    world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::from_secs(100));
    world.take_events(&mut events);
    assert!(events.iter().any(|event| matches!(event, Event::Started { .. })));
    let (save, mut recording) = (world.save().unwrap(), Vec::new());
    world.start_recording();
    world.tick(Duration::from_secs(2));
    world.reload(program(&GUARD.replace("walk", "march"))).unwrap();
    world.tick(Duration::ZERO);
    world.restore(&save).unwrap();
    world.tick(Duration::from_secs(1));
    world.take_recording(&mut recording);

    let desk = Desk::with(&[]);
    desk.write("bug.rec", recording);
    desk.write("before.sym", before.output().unwrap().symbols());
    desk.write("after.sym", after.output().unwrap().symbols());
    let ran = desk.loiter("replay bug.rec --format jsonl").fine();
    let starts = ran.events("start");
    let starts: Json =
        starts[..2].iter().map(|it| json!([it["t"], it["actor"], it["action"]])).collect();
    assert_eq!(starts, json!([[100, "actor0v2", "walk"], [102, "actor0v2", "march"]]));
    assert_eq!(ran.events("end")[0]["t"], 103);
}

#[test]
fn a_start_that_the_game_had_not_taken_is_replayed_once() {
    let (mut world, mut recording) = (World::new(program(GUARD), 1), Vec::new());
    world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::from_secs(1));
    world.start_recording();
    world.take_recording(&mut recording);

    let desk = Desk::with(&[]);
    desk.write("bug.rec", recording);
    let lines = desk.loiter("replay bug.rec --format jsonl").fine().json();
    let events: Json = lines.iter().map(|line| line["event"].clone()).collect();
    assert_eq!(events, json!(["scene-start", "join", "start", "end"]));
}

#[test]
fn why_names_the_part_that_fails_and_changes_nothing() {
    let desk = Desk::with(&[("guard.rules", GUARD)]);
    let told = desk.loiter("run guard.rules --why ANA@0:12.5").fine().out;
    assert!(told.contains("At 0:12.5, ana is at here as any, in the state default."), "{told}");
    assert!(
        told.contains("guard.rules:2  rest  `.waited >= 30` is false: it compares 12.5 with 30")
    );

    let asked =
        desk.loiter("run guard.rules --for 40 --format jsonl --why bo@35.5 --why bo@1.5").fine();
    let standings = |line: &Json| [0, 1].map(|rule| line["rules"][rule]["standing"].clone());
    let answers = asked.events("why");
    assert_eq!(standings(&answers[0]), ["fails", "running"]);
    assert_eq!(standings(&answers[1]), ["running", "matches"]);
    let rest: Vec<_> = asked.json().into_iter().filter(|line| line["event"] != "why").collect();
    assert_eq!(rest, desk.loiter("run guard.rules --for 40 --format jsonl").fine().json());

    desk.loiter("run guard.rules --why anna@3").refused(2, "Did you mean `ana`?");
    desk.loiter("run guard.rules --why ana").refused(2, "ana@12.5");
    desk.loiter("run guard.rules --why ana@9 --for 5").refused(2, "after the run's end");
}

#[test]
fn the_tutorials_mistake_passes_check_and_is_found_by_why() {
    let desk = Desk::with(&[]);
    desk.loiter("new park --format csv").fine();
    let message = |actor: &str| {
        let ran = desk.loiter(&format!("run park --format summary --why {actor}")).fine();
        ran.json()[0]["message"].as_str().unwrap().to_owned()
    };
    assert_eq!(message("cy@1"), "cy is not in the world.");
    assert!(message("cy@25").contains("no room for another"));

    let script = String::from_utf8(desk.read("park/bench.csv")).unwrap();
    desk.write("park/bench.csv", script.replace("!taken(Seat, _)", "!taken(_, _)"));
    desk.loiter("check park").fine();
    assert!(message("bo@10").contains("REJOIN"));
    let told = desk.loiter("run park --why bo@5.9").fine().out;
    let tutorial = std::fs::read_to_string(project("docs/tutorial.md")).unwrap();
    let answer = told
        .lines()
        .find(|line| line.contains("take a seat") && line.contains("is false"))
        .unwrap();
    assert!(
        answer.contains("there is taken(left_seat, ana)") && tutorial.contains(answer),
        "{told}"
    );
}

#[test]
fn a_stage_appraises_and_a_start_names_its_line() {
    let script = "Rule cheer:\n  Pre: .feels(.me, joy) > 0.1\n  Action: say(.line(glad))\n\n\
        Line hooray:\n  Group: glad\n  Text: Hooray!\n\ngoal fed(who) = 0.8\n";
    let stage = |keys: &str| {
        format!(
            "scripts = ['a.rules']\n[[location]]\nname = 'inn'\n[[actor]]\nname = 'ana'\n[[event]]\ntime = 3\n{keys}"
        )
    };
    let desk = Desk::with(&[("a.rules", script)]);
    let run = |keys: &str| {
        desk.write("a.stage.toml", stage(keys));
        desk.loiter("run a.stage.toml --for 5 --format jsonl")
    };
    let ran = run("appraise = 'fed(ana)'\ncongruence = 1\ncertainty = 1\nabsolute = true").fine();
    let start = &ran.events("start")[0];
    assert_eq!(
        json!([start["t"], start["args"], start["line_id"]]),
        json!([3, ["Hooray!"], "hooray"])
    );
    assert_eq!(ran.events("appraise")[0]["goal"], "fed");
    assert!(run("appraise = 'fed(ana)'\ncongruence = -1").fine().events("start").is_empty());
    run("appraise = 'fed(ana)'").refused(1, "needs a `congruence`");
    run("appraise = 'feed(ana)'\ncongruence = 1").refused(1, "Did you mean `fed`?");
    run("appraise = 'fed'\ncongruence = 1").refused(1, "a goal and whose it is");
    run("appraise = 'fed(ana)'\ncongruence = 1\ncause = 'bo'").refused(1, "no actor or prop `bo`");
    run("fail = 'ana'\ncongruence = 1").refused(1, "go with `appraise`");
}
