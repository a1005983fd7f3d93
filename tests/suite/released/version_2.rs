//! The files of format version 2: the village and the square in full life, each with the story that was told of it.

use std::fs;

use loiter_runtime::{Events, Language, Name, Program, Replay, Symbols, TextId, World};

use super::assert_as_released;
use super::driver::go_on;
use crate::harness::project;

const STAGES: [&str; 2] = ["village", "square"];
const SECONDS: u32 = 3;

fn file(stage: &str, extension: &str) -> Vec<u8> {
    fs::read(project(&format!("tests/fixtures/formats/v2/{stage}.{extension}"))).unwrap()
}

fn program(stage: &str) -> Program {
    Program::load(&file(stage, "loiter")).unwrap()
}

fn story_of_save(stage: &str) -> String {
    let mut world = World::new(program(stage), 0);
    assert_eq!(world.restore(&file(stage, "save")), Ok(Vec::new()));
    go_on(&mut world, SECONDS)
}

fn story_of_part(stage: &str) -> String {
    let mut world = World::new(program(stage), 7);
    let restored = world.restore_part(&file(stage, "part")).unwrap();
    format!("{} adjustments\n{}", restored.adjustments.len(), go_on(&mut world, SECONDS))
}

#[test]
fn a_save_and_a_part_go_on_as_they_did() {
    for stage in STAGES {
        for (kind, story) in [("save", story_of_save(stage)), ("part", story_of_part(stage))] {
            let released = String::from_utf8(file(stage, &format!("{kind}.txt"))).unwrap();
            assert_as_released(&format!("{stage}.{kind}"), &story, &released);
        }
    }
}

#[test]
fn a_recording_gives_the_events_that_it_has_a_hash_of() {
    for stage in STAGES {
        let recording = file(stage, "recording");
        let (mut replay, mut events, mut told) =
            (Replay::new(&recording).unwrap(), Events::new(), 0);
        while replay.step(&mut events).unwrap() {
            told += events.iter().count();
        }
        assert!(told > 10, "{stage}: {told}");
    }
}

#[test]
fn the_symbols_and_a_language_open() {
    for (stage, script) in STAGES.into_iter().zip(["villager", "bystander"]) {
        let symbols = Symbols::load(&file(stage, "loiter.sym"), &program(stage)).unwrap();
        assert_eq!(symbols.name(Name::new(script)), Some(script));
    }
    let language = Language::load(&file("pl", "lang")).unwrap();
    assert_eq!(language.text(TextId::of_line("answer_anyone")), Some("Dzień dobry, wędrowcze."));
}
