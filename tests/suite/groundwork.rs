//! What the runtime can do that no column asks for yet, and what holds from one version to the next.

use std::time::Duration;

use loiter_runtime::bytecode::{Image, PROGRAM, Script};
use loiter_runtime::{
    ActorId, Event, Events, Holder, LoadError, Name, Program, Replay, Ticket, World,
};

use crate::harness::program;

/// The script `test`, with a change that the compiler would not make.
fn patched(rules: &str, patch: impl FnOnce(&mut Script)) -> Program {
    let mut script = program(rules).images().next().unwrap().clone();
    patch(&mut script);
    Program::load(&PROGRAM.write(&Image { scripts: vec![script] })).unwrap()
}

/// A word or two for each event, and the ticket of the last start.
fn told(world: &mut World) -> (String, Option<Ticket>) {
    let (mut events, mut last) = (Events::new(), None);
    world.take_events(&mut events);
    let known = ["read", "answer", "wave"];
    let spelt = |action| known.into_iter().find(|&name| Name::new(name) == action).unwrap();
    let words = events.iter().filter_map(|event| match event {
        Event::Started { ticket, action, .. } => {
            last = Some(ticket);
            Some(format!("start {}", spelt(action)))
        }
        Event::Cancelled { action, reason, .. } => {
            Some(format!("{} {}", reason.as_str(), spelt(action)))
        }
        Event::Left { .. } => Some("leave".to_owned()),
        _ => None,
    });
    (words.collect::<Vec<_>>().join(", "), last)
}

fn alone(program: Program) -> (World, ActorId) {
    let mut world = World::new(program, 1);
    let actor = world.add_actor([0.0; 3], &[]).unwrap();
    assert_eq!(world.play_alone(actor, Name::new("test")), Ok(true));
    (world, actor)
}

fn ring(world: &mut World) {
    world.raise(Holder::World, Name::new("ringing"), &[]).unwrap();
    world.tick(Duration::ZERO);
}

fn through_a_save(world: &World) -> World {
    let mut restored = World::new(world.program().clone(), 0);
    assert_eq!(restored.restore(&world.save().unwrap()), Ok(Vec::new()));
    restored
}

const READER: &str = "
world ringing
Rule answer:
  Pre: ringing & !answered
  Interrupt: yes
  Action: answer
  Add-Deferred: answered
Rule read:
  Pre: !has_book(.me)
  Action: read
  Add: has_book(.me)
  Terminate: yes
";

#[test]
fn a_scene_needs_no_location() {
    let (mut world, actor) = alone(program(READER));
    assert_eq!(told(&mut world).0, "start read");
    let mut world = through_a_save(&world);
    ring(&mut world);
    let (story, answering) = told(&mut world);
    assert_eq!(story, "interrupted read, start answer");
    world.finish(answering.unwrap());
    let reading = told(&mut world).1.unwrap();
    world.finish(reading);
    assert_eq!(told(&mut world).0, "leave");

    assert_eq!(world.play_alone(actor, Name::new("test")), Ok(true));
    assert!(told(&mut world).1.unwrap() > reading, "a ticket is never used again");
}

#[test]
fn a_rule_that_is_set_aside_keeps_its_claims_and_is_taken_up_again() {
    let (mut world, actor) = alone(patched(READER, |script| script.rules[0].pauses = true));
    told(&mut world);
    ring(&mut world);
    let (story, answering) = told(&mut world);
    assert_eq!(story, "paused read, start answer");

    let mut leaving = world.clone();
    leaving.take_out(actor).unwrap();
    assert_eq!(told(&mut leaving).0, "leaving answer, leave");

    // The precondition of `read` is false by now, so only the stack can bring it back.
    let mut world = through_a_save(&world);
    world.finish(answering.unwrap());
    let (story, reading) = told(&mut world);
    assert_eq!(story, "start read");
    world.finish(reading.unwrap());
    assert_eq!(told(&mut world).0, "leave");
}

#[test]
fn better_code_for_the_same_rule_cancels_nothing_in_a_save() {
    let rules = "start lamp, book\nRule:\n  Pre: lamp & book\n  Action: read\n";
    let (mut world, _) = alone(program(rules));
    let reading = told(&mut world).1.unwrap();
    let reordered = patched(rules, |script| {
        let entry = script.rules[0].precondition.unwrap() as usize;
        assert_ne!(script.code[entry], script.code[entry + 1]);
        script.code.swap(entry, entry + 1);
    });
    let mut later = World::new(reordered, 0);
    assert_eq!(later.restore(&world.save().unwrap()), Ok(Vec::new()));
    assert!(later.finish(reading));
}

/// The calls of one world, after the beginning of another that plays differently from its third second.
#[test]
fn a_replay_that_goes_another_way_says_from_when() {
    let [own, other] = [3, 4].map(|seconds| {
        let rules = format!("Rule:\n  Pre: .waited >= {seconds}\n  Action: wave\n");
        let (mut world, mut blocks) = (alone(program(&rules)).0, [Vec::new(), Vec::new()]);
        world.start_recording();
        world.take_recording(&mut blocks[0]);
        (0..6).for_each(|_| world.tick(Duration::from_secs(1)));
        world.take_recording(&mut blocks[1]);
        blocks
    });
    let play = |recording: Vec<u8>| {
        let (mut replay, mut events) = (Replay::new(&recording)?, Events::new());
        while replay.step(&mut events)? {}
        Ok(())
    };
    assert_eq!(play(own.concat()), Ok(()));
    let spliced = [&other[0][..], &own[1]].concat();
    let Err(LoadError::Diverged { at, .. }) = play(spliced) else { panic!("it went unnoticed") };
    assert_eq!(at, Duration::from_secs(3));
}
