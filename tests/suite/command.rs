//! `new`, `run`, `build`, `disasm` and `convert`, as they are typed.

mod cut_off;

use crate::harness::Desk;

const GREETER: &str = "Rule greet:\n  Pre: .anyOther(Other)\n  Action: wave(Other)\n";
const BROKEN: &str = "Rule greet:\n  Action: wave(Other)\n";

#[test]
fn the_starter_runs_and_tells_one_story_in_every_format() {
    let desk = Desk::with(&[]);
    let stories = ["xlsx", "csv", "tsv", "rules"].map(|format| {
        desk.loiter(&format!("new {format} --format {format}")).fine();
        let ran = desk.loiter(&format!("run {format} --format jsonl")).fine();
        assert_eq!(ran.err, "");
        let starts = ran.events("start").into_iter();
        starts
            .map(|start| ["t", "actor", "action", "args"].map(|key| start[key].clone()))
            .collect::<Vec<_>>()
    });
    assert!(stories[0].len() > 10 && stories.iter().all(|story| *story == stories[0]));
    insta::assert_snapshot!(desk.loiter("run xlsx --for 40").out);
}

#[test]
fn new_leaves_a_folder_with_files_alone() {
    let desk = Desk::with(&[("mine/bench.xlsx", "precious")]);
    desk.loiter("new mine").refused(2, "already has files");
    assert_eq!(desk.read("mine/bench.xlsx"), b"precious");
}

#[test]
fn a_bare_script_gets_a_cast_of_the_size_asked_for() {
    let desk = Desk::with(&[("greeter.rules", GREETER)]);
    let summary =
        desk.loiter("run greeter.rules --actors 5 --for 9.5 --format summary").fine().json();
    assert_eq!((summary.len(), &summary[0]["actions"]), (1, &50.into()));
}

#[test]
fn the_seed_decides_the_run() {
    let desk = Desk::with(&[("greeter.rules", GREETER)]);
    let story = |seed| desk.loiter(&format!("run greeter.rules --for 20 --seed {seed}")).fine().out;
    assert!(story(1) == story(1) && story(1) != story(2));
}

#[test]
fn the_exit_status_tells_a_faulty_script_from_a_wrong_call() {
    let desk = Desk::with(&[
        ("broken.rules", BROKEN),
        ("spins.rules", "scene n = 0\nRule:\n  Pre: n < 1000\n  Add: n += 1\n"),
        ("notes.txt", "hello"),
    ]);
    desk.loiter("run broken.rules").refused(1, "broken.rules:2");
    desk.loiter("run spins.rules --format summary").refused(1, "spinning");
    desk.loiter("run missing.rules").refused(2, "no such file");
    desk.loiter("run notes.txt").refused(2, "neither");
    desk.loiter("run .").refused(2, "name the one to play");
    desk.loiter("run broken.rules --for -1").refused(2, "number of seconds");
    desk.loiter("disasm broken.rules").refused(2, "this is a script");
}

#[test]
fn a_built_file_plays_in_a_stage_with_or_without_its_symbols() {
    let stage = |script| {
        format!(
            "scripts = ['{script}']\n[[location]]\nname = 'a'\n[[actor]]\nname = 'b'\ncount = 3"
        )
    };
    let desk = Desk::with(&[
        ("greeter.rules", GREETER),
        ("source.stage.toml", &stage("greeter.rules")),
        ("built.stage.toml", &stage("out/scenes.loiter")),
    ]);
    desk.loiter("build greeter.rules -o out/scenes.loiter").fine();
    let story =
        |stage| desk.loiter(&format!("run {stage}.stage.toml --for 5 --format jsonl")).fine();
    assert_eq!(story("built").out, story("source").out);
    assert!(desk.loiter("disasm out/scenes.loiter").fine().out.contains("play wave(Other)"));

    std::fs::remove_file(desk.path("out/scenes.loiter.sym")).unwrap();
    let targets = |stage| {
        story(stage).events("start").iter().map(|start| start["args"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(targets("built"), targets("source"));
    assert!(desk.loiter("disasm out/scenes.loiter").fine().out.contains("play #"));
}

#[test]
fn a_failed_build_or_conversion_leaves_every_file_as_it_was() {
    let files = [
        ("a.rules", GREETER),
        ("broken.rules", BROKEN),
        ("empty.csv", ""),
        ("old", "old"),
        ("old.csv", "old"),
    ];
    let desk = Desk::with(&files);
    desk.loiter("build a.rules broken.rules -o old").refused(1, "unbound-variable");
    desk.loiter("build a.rules -o a.rules").refused(2, "source");
    desk.loiter("convert a.rules ./a.rules").refused(2, "source");
    desk.loiter("convert empty.csv old.csv").refused(1, "empty");
    assert!(files.iter().all(|(name, content)| desk.read(name) == content.as_bytes()));
    assert_eq!(desk.path("").read_dir().unwrap().count(), files.len());
}

#[test]
fn convert_prints_the_text_form_when_it_has_no_file_to_write() {
    let desk = Desk::with(&[("a.rules", GREETER)]);
    desk.loiter("convert a.rules a.xlsx").fine();
    assert_eq!(desk.loiter("convert a.xlsx").fine().out, GREETER);
}

#[test]
fn a_stated_encoding_reaches_the_scripts_of_a_stage() {
    let stage = "scripts = ['a.rules']\nlocation = [{ name = 'l' }]\nactor = [{ name = 'ana' }]";
    let desk = Desk::with(&[("a.stage.toml", stage)]);
    desk.write("a.rules", b"Rule:\n  Action: say(\"Gy\xf5r\")\n");
    assert!(desk.loiter("run . --for 1 --encoding windows-1250").fine().out.contains("Győr"));
    desk.loiter("verify . --encoding windows-1250").fine();
    desk.loiter("rehearse . --runs 1 --encoding windows-1250 --html page.html").fine();
    assert!(String::from_utf8(desk.read("page.html")).unwrap().contains("Győr"));
}
