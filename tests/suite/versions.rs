//! What holds from one version of the compiler or the runtime to the next.

use std::time::Duration;

use loiter_runtime::bytecode::{Image, PROGRAM, Script};
use loiter_runtime::{Event, Events, LoadError, Name, Program, Replay, Ticket, World};

use crate::harness::program;

/// The script `test`, with a change that the compiler would not make.
fn patched(rules: &str, patch: impl FnOnce(&mut Script)) -> Program {
    let mut script = program(rules).images().next().unwrap().clone();
    patch(&mut script);
    Program::load(&PROGRAM.write(&Image { scripts: vec![script] })).unwrap()
}

fn last_start(world: &mut World) -> Ticket {
    let mut events = Events::new();
    world.take_events(&mut events);
    let starts = events.iter().filter_map(|event| {
        if let Event::Started { ticket, .. } = event { Some(ticket) } else { None }
    });
    starts.last().unwrap()
}

fn alone(program: Program) -> World {
    let mut world = World::new(program, 1);
    let actor = world.add_actor([0.0; 3], &[]).unwrap();
    world.set_routine(actor, Some(Name::new("test"))).unwrap();
    world.tick(Duration::ZERO);
    world
}

#[test]
fn better_code_for_the_same_rule_cancels_nothing_in_a_save() {
    let rules = "routine\nstart lamp, book\nRule:\n  Pre: lamp & book\n  Action: read\n";
    let mut world = alone(program(rules));
    let reading = last_start(&mut world);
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
        let rules = format!("routine\nRule:\n  Pre: .waited >= {seconds}\n  Action: wave\n");
        let (mut world, mut blocks) = (alone(program(&rules)), [Vec::new(), Vec::new()]);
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
