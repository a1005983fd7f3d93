//! What holds for every script and every order of calls.

use std::time::Duration;

use loiter_compiler::Compiler;
use loiter_runtime::{Name, Program, Symbols, World};

use crate::game::Game;
use crate::generator::{Scope, script};
use crate::harness::{Dice, load, program, project, seeds};

/// Two generated scripts as one build.
pub fn generated(seed: u64) -> (Program, Symbols) {
    let other =
        [Scope::Small, Scope::Character, Scope::Everything, Scope::Character][seed as usize % 4];
    let [one, two] = [script(2 * seed, Scope::Everything), script(2 * seed + 1, other)];
    load(&Compiler::new().source("one.rules", one).source("two.rules", two).compile())
}

pub fn play(
    program: &Program,
    seed: u64,
    steps: usize,
    mut between: impl FnMut(&mut Game),
) -> Vec<String> {
    let mut game = Game::new(program, seed);
    for _ in 0..steps {
        game.step();
        between(&mut game);
    }
    game.end()
}

fn starts(log: &[String]) -> usize {
    log.iter().filter(|line| line.contains("starts")).count()
}

#[test]
fn each_ticket_has_one_outcome_and_no_fact_names_one_who_left() {
    let mut actions = 0;
    for seed in seeds(200) {
        let (program, symbols) = generated(seed);
        actions += starts(&play(&program, seed, 300, |game| game.check_facts(&symbols)));
    }
    assert!(actions > 10_000, "the scripts are too dull to show anything: {actions}");
}

#[test]
fn equal_seeds_give_equal_runs_however_often_scenes_are_woken() {
    for seed in seeds(200) {
        let (program, _) = generated(seed);
        let sleepy = play(&program, seed, 300, |_| {});
        let wakeful = play(&generated(seed).0, seed, 300, |game| game.world.wake_everything());
        let first = (0..=sleepy.len()).find(|&at| sleepy.get(at) != wakeful.get(at));
        let difference = first.map(|at| (sleepy.get(at), wakeful.get(at)));
        assert_eq!(difference, None, "seed {seed}");
    }
}

#[test]
fn a_clone_of_a_world_goes_on_like_the_original() {
    for seed in seeds(20) {
        let (program, _) = generated(seed);
        let cloned = play(&program, seed, 200, |game| game.world = game.world.clone());
        assert!(cloned == play(&program, seed, 200, |_| {}), "seed {seed}");
    }
}

/// If this fails, seeded runs that users rely on have changed. Mend the change, not the hash.
#[test]
fn a_long_random_run_has_its_committed_hash() {
    let (program, _) = load(&Compiler::new().path(project("tests/fixtures/determinism")).compile());
    let log: Vec<String> = (0..8).flat_map(|seed| play(&program, seed, 10_000, |_| {})).collect();
    assert_eq!((starts(&log), crc32fast::hash(log.join("\n").as_bytes())), (30_132, 2_570_624_917));
}

/// Small steps are what lets the runtime skip looking for locations.
#[test]
fn a_walker_is_cast_at_the_very_step_that_takes_it_into_a_radius() {
    let program = program("Rule:\n  Action: wave\n");
    for seed in seeds(60) {
        let (mut world, dice) = (World::new(program.clone(), seed), &mut Dice::new(seed));
        let origin = dice.pick(&[0.0, -5e3, 9e11]);
        let point = |dice: &mut Dice| [(); 3].map(|()| origin + dice.below(1200) as f64 / 10.0);
        let (mut at, mut areas) = (point(dice), Vec::new());
        let walker = world.add_actor(at, &[]).unwrap();
        let mut towards = at;
        for step in 0..5000 {
            if step % 300 == 0 {
                let (centre, radius) = (point(dice), dice.pick(&[0.5, 6.0, 15.0, 17.0, 40.0]));
                world.add_location(centre, radius, &[Name::new("test")]).unwrap();
                areas.push((centre, radius));
                towards = if dice.one_in(3) { centre } else { point(dice) };
            }
            at = [0, 1, 2].map(|axis| at[axis] + (towards[axis] - at[axis]).clamp(-0.3, 0.3));
            world.move_actor(walker, at).unwrap();
            world.tick(Duration::ZERO);
            let distance = |centre: [f64; 3]| {
                (0..3).map(|axis| (centre[axis] - at[axis]).powi(2)).sum::<f64>().sqrt()
            };
            let is_inside = areas.iter().any(|&(centre, radius)| distance(centre) <= radius);
            assert_eq!(
                world.part(walker).unwrap().is_some(),
                is_inside,
                "seed {seed}, step {step}"
            );
            if is_inside {
                break;
            }
        }
    }
}
