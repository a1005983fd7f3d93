//! What holds for every script and every order of calls.

use loiter_compiler::Compiler;
use loiter_runtime::{Program, Symbols};

use crate::game::Game;
use crate::generator::{Scope, script};
use crate::harness::{load, project, seeds};

/// Two generated scripts as one build.
fn generated(seed: u64) -> (Program, Symbols) {
    let other = if seed.is_multiple_of(4) { Scope::Small } else { Scope::Everything };
    let [one, two] = [script(2 * seed, Scope::Everything), script(2 * seed + 1, other)];
    load(&Compiler::new().source("one.rules", one).source("two.rules", two).compile())
}

fn play(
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
