//! The chaotic game under patches that rename, with parts that come and go, and with damaged saves.

use std::collections::BTreeSet;
use std::time::Duration;

use loiter_runtime::{Events, Name, Program, Replay, Restored, Value, World};

use super::chaos::{Game, cases};
use super::chaos_scripts::{edited_program, program};
use crate::bytecode::mutated;
use crate::harness::{Dice, seeds};
use crate::patches::respelt;
use crate::saves::exercise;

/// Counters, facts, roles, a task and its state: all that the game itself does not name.
const NAMES: [&str; 12] = [
    "coins", "open", "fed", "played", "has", "dial", "busy", "guest", "player", "helper", "fetch",
    "there",
];

/// The scripts after so many patches, each of which has renamed all of those.
fn after_patches(seed: u64, has_tasks: bool, patches: usize) -> Program {
    edited_program(&mut Dice::new(seed), has_tasks, |rules| {
        let name = |name: &str, patch| {
            if patch == 0 { name.to_owned() } else { format!("{name}_{patch}") }
        };
        let new = NAMES.map(|it| name(it, patches));
        let mut rules =
            respelt(rules, &Vec::from_iter(NAMES.into_iter().zip(new.iter().map(String::as_str))));
        for (old, new) in NAMES.iter().zip(&new) {
            let is_of_another =
                ["guest", "player"].contains(old) && !rules.contains(&format!("Role {new}"));
            for patch in
                (0..patches).filter(|_| rules.contains(new) && !is_of_another).collect::<Vec<_>>()
            {
                rules += &format!("\nrenamed {} to {}", name(old, patch), name(old, patch + 1));
            }
        }
        rules
    })
}

#[test]
fn routines_stacks_room_and_plans_do_not_notice_a_patch_that_only_renames() {
    for (seed, has_tasks) in cases(seeds(4), seeds(8)) {
        let [usual, patched] = [false, true].map(|renames| {
            let mut game = Game::new(&after_patches(seed, has_tasks, 0), seed);
            for patches in [1, 3, 4, 4] {
                (0..80).for_each(|_| game.step());
                // Any edit makes a long search begin again.
                let edit = |rules: &str| format!("{rules}\nscene unused_{patches}");
                let program = match renames {
                    true => after_patches(seed, has_tasks, patches),
                    false => edited_program(&mut Dice::new(seed), has_tasks, edit),
                };
                assert_eq!(
                    game.world.reload(program),
                    Ok(Vec::new()),
                    "seed {seed}, tasks: {has_tasks}"
                );
            }
            game.log.retain(|line| {
                !["Joined", "Entered", "RoleChanged"].iter().any(|it| line.contains(it))
            });
            game.log
        });
        let difference = usual.iter().zip(&patched).find(|(usual, patched)| usual != patched);
        assert_eq!(
            (difference, usual.len()),
            (None, patched.len()),
            "seed {seed}, tasks: {has_tasks}"
        );
    }
}

/// Each fact that ties an actor to another thing, by their keys.
fn ties(world: &World) -> BTreeSet<(Name, Vec<u64>)> {
    let facts = world.actors().flat_map(|actor| world.facts(actor).unwrap());
    let ties = facts.filter(|fact| ["home", "friend"].map(Name::new).contains(&fact.name()));
    ties.map(|fact| (fact.name(), fact.args().map(|it| world.key(it).unwrap().unwrap()).collect()))
        .collect()
}

impl Game {
    fn give_keys(&mut self) {
        let world = &self.world;
        let things: Vec<Value> =
            world.locations().map(Value::from).chain(world.actors().map(Value::from)).collect();
        for thing in things {
            if self.world.key(thing) == Ok(None) {
                self.world.set_key(thing, Some(1 + self.dice.below(1 << 40) as u64)).unwrap();
            }
        }
    }

    /// Most places go with all who are in them.
    fn stream_out(&mut self) -> Vec<u8> {
        let (world, dice) = (&mut self.world, &mut self.dice);
        let (all, with_casts) = (dice.one_in(5), !dice.one_in(4));
        let places: Vec<_> = world.locations().filter(|_| all || dice.one_in(3)).collect();
        let casts = places.iter().filter(|_| with_casts).flat_map(|&it| world.cast(it).unwrap());
        let people: BTreeSet<_> =
            casts.chain(world.actors().filter(|_| all || dice.one_in(4))).collect();
        let part = world.save_part(&places, &Vec::from_iter(people.iter().copied())).unwrap();
        people.into_iter().for_each(|it| world.remove_actor(it).unwrap());
        places.into_iter().for_each(|it| world.remove_location(it).unwrap());
        self.listen();
        part
    }

    fn stream_in(&mut self, part: &[u8]) {
        let most = Duration::from_secs(self.dice.pick(&[0, 0, 100]));
        let Restored { locations, actors, .. } =
            self.world.restore_part_and_catch_up(part, most).unwrap();
        self.places.extend(locations.iter().map(|it| it.1));
        self.people.extend(actors.iter().map(|it| it.1));
        self.listen();
    }
}

#[test]
fn parts_come_and_go_with_no_tie_lost_and_no_room_held() {
    for (seed, has_tasks) in cases(seeds(30), seeds(30)) {
        println!("seed {seed}, tasks: {has_tasks}");
        let (mut game, mut away) =
            (Game::new(&program(&mut Dice::new(seed), has_tasks), seed), Vec::<Vec<u8>>::new());
        game.give_keys();
        let before = ties(&game.world);
        for _ in 0..30 {
            (0..12).for_each(|_| game.step());
            game.give_keys();
            game.dice.shuffle(&mut away);
            match away.pop_if(|_| !game.dice.one_in(3)) {
                Some(part) => game.stream_in(&part),
                None => away.push(game.stream_out()),
            }
            World::new(game.world.program().clone(), 0)
                .restore(&game.world.save().unwrap())
                .unwrap();
        }
        away.iter().for_each(|part| game.stream_in(part));
        let after = ties(&game.world);
        let are_all_here =
            |keys: &[u64]| keys.iter().all(|&key| game.world.find_key(key).is_some());
        assert!(before.iter().all(|tie| after.contains(tie) || !are_all_here(&tie.1)));
        game.check_that_no_room_is_held();

        let mut recording = Vec::new();
        game.world.take_recording(&mut recording);
        let (mut replay, mut events) = (Replay::new(&recording).unwrap(), Events::new());
        while replay.step(&mut events).unwrap() {}
    }
}

#[test]
fn whatever_is_restored_of_lives_and_absences_can_be_played() {
    let mut loaded = 0;
    // The last one damages a save so that an actor visits a scene that it is in.
    for (seed, has_tasks) in cases(seeds(3).chain([29]), seeds(5)) {
        let (mut game, dice) =
            (Game::new(&after_patches(seed, has_tasks, 0), seed), &mut Dice::new(seed));
        (0..150).for_each(|_| game.step());
        game.give_keys();
        let (_, first) = (game.stream_out(), game.stream_out());
        game.stream_in(&first);
        let (whole, part) = (game.world.save().unwrap(), game.stream_out());
        game.world.reload(after_patches(seed, has_tasks, seed as usize % 2)).unwrap();
        game.world.tick(Duration::from_secs(9));
        for attempt in 0..400 {
            let mut world = game.world.clone();
            let is_loaded = match attempt % 4 {
                0 => world.restore_part(&mutated(&part, dice)).is_ok(),
                1 => world
                    .restore_part_and_catch_up(&mutated(&part, dice), Duration::from_secs(5))
                    .is_ok(),
                _ => world.restore(&mutated(&whole, dice)).is_ok(),
            };
            if is_loaded {
                exercise(world);
                loaded += 1;
            }
        }
    }
    assert!(loaded > 300, "too few got past the loader to show anything: {loaded}");
}
