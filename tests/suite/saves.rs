//! Saves and recordings: nothing is lost, and no file can do harm.

use std::time::Duration;

use loiter_runtime::{Event, Events, LoadError, Name, Program, Replay, World};

use crate::bytecode::{mutated, with_checksum_mended};
use crate::game::Game;
use crate::harness::{Dice, program, project, seeds};
use crate::properties::{generated, play};
use crate::released::assert_as_released;

fn restored(world: &World) -> World {
    let mut copy = World::new(world.program().clone(), 999);
    copy.set_tracing(true);
    assert_eq!(copy.restore(&world.save().unwrap()), Ok(Vec::new()));
    copy
}

fn told(events: &Events) -> Vec<String> {
    events.iter().map(|event| format!("{event:?}")).collect()
}

fn played(seed: u64, steps: usize) -> Game {
    let mut game = Game::new(&generated(seed).0, seed);
    (0..steps).for_each(|_| game.step());
    game
}

#[test]
fn a_world_that_is_saved_after_every_call_goes_on_as_if_it_were_not() {
    for seed in seeds(60) {
        let (program, _) = generated(seed);
        let resaved = play(&program, seed, 200, |game| game.world = restored(&game.world));
        let plain = play(&program, seed, 200, |_| {});
        let first = (0..=plain.len()).find(|&at| plain.get(at) != resaved.get(at));
        assert_eq!(first.map(|at| (plain.get(at), resaved.get(at))), None, "seed {seed}");
    }
}

#[test]
fn a_restored_world_saves_to_the_same_bytes_and_has_the_events_that_were_waiting() {
    for seed in seeds(40) {
        let mut world = played(seed, 60).world;
        world.tick(Duration::from_secs(4));
        let mut copy = restored(&world);
        assert!(copy.save() == world.save(), "seed {seed}");
        let [own, copied] = [&mut world, &mut copy].map(|world| {
            let mut events = Events::new();
            world.take_events(&mut events);
            told(&events)
        });
        assert_eq!(own, copied);
    }
}

#[test]
fn the_running_actions_are_those_that_started_and_have_no_outcome() {
    let mut listed = 0;
    for seed in seeds(30) {
        let (mut game, mut running, mut events) =
            (Game::new(&generated(seed).0, seed), Vec::new(), Events::new());
        for _ in 0..100 {
            game.step();
            for event in game.events.iter() {
                match event {
                    Event::Started { ticket, .. } => running.push((ticket, format!("{event:?}"))),
                    Event::Finished { ticket, .. }
                    | Event::Failed { ticket, .. }
                    | Event::Cancelled { ticket, .. } => running.retain(|other| other.0 != ticket),
                    _ => {}
                }
            }
        }
        restored(&game.world).running_actions(&mut events);
        assert!(
            events.len() == running.len()
                && running.iter().all(|started| told(&events).contains(&started.1)),
            "seed {seed}"
        );
        listed += events.len();
    }
    assert!(listed > 20);
}

#[test]
fn a_newer_or_damaged_save_is_refused_and_leaves_the_world_as_it_was() {
    let (save, mut world) = (played(1, 50).world.save().unwrap(), played(1, 80).world);
    let before = world.save();
    assert_eq!(world.restore(&save[..save.len() - 1]), Err(LoadError::Damaged));
    assert!(matches!(
        world.restore(&[&save[..8], &[3], &save[9..]].concat()),
        Err(LoadError::NewerVersion { found: 3, .. })
    ));
    assert!(matches!(
        world.restore(&with_checksum_mended(save[..200].to_vec())),
        Err(LoadError::Invalid(_))
    ));
    assert!(matches!(world.restore_part(&save), Err(LoadError::WrongKind { .. })));
    assert!(world.save() == before);
}

/// Gives the file, and the events of the game.
fn recorded(seed: u64, steps: usize) -> (Vec<u8>, Vec<String>) {
    let (mut game, mut file, mut events) = (played(seed, 20), Vec::new(), Vec::new());
    game.world.start_recording();
    for step in 0..steps {
        match step % 50 {
            17 => _ = game.world.reload(generated(seed + 1).0).unwrap(),
            33 => _ = game.world.restore(&game.world.save().unwrap()).unwrap(),
            25 => {
                let scripts: Vec<_> = game.world.program().scripts().skip(step / 50 % 2).collect();
                _ = game.world.set_scripts(game.locations[0], &scripts);
            }
            40 => {
                _ = game.world.appraise(
                    game.actors[0],
                    Name::new("calm"),
                    loiter_runtime::Appraisal::new(-0.3),
                )
            }
            _ => {}
        }
        for call in [Game::read_events, Game::step] {
            call(&mut game);
            events.extend(told(&game.events));
        }
        game.world.take_recording(&mut file);
    }
    (file, events)
}

fn replayed(file: &[u8]) -> (Vec<String>, Result<bool, LoadError>) {
    let (mut all, mut events) = (Vec::new(), Events::new());
    let end = Replay::new(file).and_then(|mut replay| {
        while replay.step(&mut events)? {
            all.extend(told(&events));
        }
        Ok(false)
    });
    (all, end)
}

#[test]
fn a_recording_replays_to_the_same_events_and_a_cut_one_as_far_as_it_goes() {
    for seed in seeds(30) {
        let (file, events) = recorded(seed, 200);
        assert!(replayed(&file) == (events.clone(), Ok(false)), "seed {seed}");
        // Only the last piece is lost.
        let cut = replayed(&file[..file.len() - 3]);
        let mut shorter = (1..200).rev().map(|steps| recorded(seed, steps));
        let (_, earlier_events) = shorter.find(|(start, _)| start.len() < file.len()).unwrap();
        assert!(cut == (earlier_events, Err(LoadError::Damaged)), "seed {seed}");
    }
}

#[test]
fn a_clone_does_not_write_into_the_recording() {
    let (mut world, mut file) = (played(1, 5).world, Vec::new());
    world.start_recording();
    world.take_recording(&mut file);
    let (mut clone, length) = (world.clone(), file.len());
    clone.tick(Duration::from_secs(1));
    clone.take_recording(&mut file);
    assert_eq!(file.len(), length);
}

#[test]
fn a_walker_takes_few_bytes_a_step() {
    let (mut world, mut file) = (World::new(program("Rule:\n  Action: wave\n"), 1), Vec::new());
    let actor = world.add_actor([0.0; 3], &[]).unwrap();
    world.start_recording();
    (0..1000).for_each(|step| {
        world
            .move_actor(
                actor,
                [100.0 + step as f32 * 0.02, 3.0, -40.0 - step as f32 * 0.01].map(f64::from),
            )
            .unwrap()
    });
    world.take_recording(&mut file);
    assert!(file.len() < 12_000, "{}", file.len());
}

/// Makes every kind of call on whatever there is.
pub fn exercise(mut world: World) {
    let mut events = Events::new();
    for round in 0..4 {
        world.tick(Duration::from_secs(round));
        world.running_actions(&mut events);
        for event in events.iter() {
            if let Event::Started { ticket, .. } = event {
                _ = if round == 2 { world.fail(ticket) } else { world.finish(ticket) };
            }
        }
    }
    restored_anyhow(&world);
    for actor in world.actors().collect::<Vec<_>>() {
        world.mood(actor).unwrap();
        world.remove_actor(actor).unwrap();
    }
    for location in world.locations().collect::<Vec<_>>() {
        assert!(world.facts(location).unwrap().count() < 1_000_000);
        world.remove_location(location).unwrap();
    }
}

fn restored_anyhow(world: &World) {
    World::new(world.program().clone(), 0).restore(&world.save().unwrap()).unwrap();
}

#[test]
fn whatever_is_restored_can_be_played() {
    let mut loaded = 0;
    for seed in seeds(20) {
        let (game, dice) = (played(seed, 100), &mut Dice::new(seed));
        let (locations, actors): (Vec<_>, Vec<_>) =
            (game.world.locations().collect(), game.world.actors().collect());
        let (whole, part) =
            (game.world.save().unwrap(), game.world.save_part(&locations, &actors).unwrap());
        for attempt in 0..300 {
            let mut world = game.world.clone();
            let is_loaded = if attempt % 3 == 0 {
                world.restore_part(&mutated(&part, dice)).is_ok()
            } else {
                world.restore(&mutated(&whole, dice)).is_ok()
            };
            if is_loaded {
                exercise(world);
                loaded += 1;
            }
        }
    }
    assert!(loaded > 500, "too few got past the loader to show anything: {loaded}");
}

#[test]
fn a_changed_recording_replays_or_is_refused() {
    let mut whole = 0;
    for seed in seeds(8) {
        let (mut game, mut file, dice) = (played(seed, 5), Vec::new(), &mut Dice::new(seed));
        game.world.start_recording();
        game.world.take_recording(&mut file);
        let (beginning, mut block) = (file, Vec::new());
        (0..100).for_each(|_| game.step());
        game.world.take_recording(&mut block);
        for _ in 0..150 {
            // A block has its checksum where a file has, but for four bytes in front.
            let changed = mutated(&[&[0; 4], &block[..]].concat(), dice);
            let length = (changed.len() as u64 - 16).to_le_bytes();
            whole += usize::from(
                replayed(&[&beginning[..], &length, &changed[12..]].concat()).1.is_ok(),
            );
        }
    }
    assert!(whole > 200, "{whole}");
}

/// `tests/fixtures/formats` has a save and a recording of each released version, and the events of each.
#[test]
fn saves_and_recordings_of_every_released_version_go_on_as_they_did() {
    let file = |name: &str| std::fs::read(project("tests/fixtures/formats").join(name)).unwrap();
    let expected = String::from_utf8(file("v1.events.txt")).unwrap();
    let mut world = World::new(Program::load(&file("v1.loiter")).unwrap(), 0);
    assert_eq!(world.restore(&file("v1.save")), Ok(Vec::new()));
    assert_eq!(world.clone().restore_part(&file("v1.part")).unwrap().actors.len(), 3);
    assert_as_released("v1.events", &go_on(&mut world), &expected);

    let (recording, mut events, mut story) = (file("v1.recording"), Events::new(), String::new());
    let mut replay = Replay::new(&recording).unwrap();
    while replay.step(&mut events).unwrap() {
        story += &starts(replay.world(), &events);
    }
    assert_as_released("v1.events", &story, &expected);
    assert_eq!(
        loiter_runtime::Language::load(&file("v1.lang"))
            .unwrap()
            .text(loiter_runtime::TextId::of_line("hello")),
        Some("Salut.")
    );
}

fn starts(world: &World, events: &Events) -> String {
    let line = |event| match event {
        Event::Started { ticket, action, args, .. } => {
            Some(format!("{} {} {action} {args:?}\n", world.now().as_secs(), ticket.to_bits()))
        }
        _ => None,
    };
    events.iter().filter_map(line).collect()
}

/// Every action takes until the next tick.
fn go_on(world: &mut World) -> String {
    let mut events = Events::new();
    world.take_events(&mut events);
    let mut story = starts(world, &events);
    for _ in 0..20 {
        world.running_actions(&mut events);
        world.tick(Duration::from_secs(2));
        for event in events.iter() {
            if let Event::Started { ticket, .. } = event {
                world.finish(ticket);
            }
        }
        world.take_events(&mut events);
        story += &starts(world, &events);
    }
    story
}
