//! Planning, beside the crates `dogoap` and `goap`.

mod planners;
mod problem;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Outcome;
use crate::measure::median;
use planners::{Crowd, Planner};
use problem::Problem;

/// The peers keep a map of strings for each state, and need gigabytes for the next task in size.
const PEERS_MOST_STATES: usize = 11_000;
const CROWD: usize = 1_000;

pub fn compare() -> Outcome {
    println!(
        "\n{:<26}{:>6}{:>14}{:>14}{:>14}{:>16}",
        "A plan", "cost", "Loiter", "dogoap", "goap", "over the faster"
    );
    let small =
        competition_tasks()?.into_iter().filter(|it| it.reachable_states <= PEERS_MOST_STATES);
    for problem in [errand()?].into_iter().chain(small) {
        let ground = problem.ground();
        race(
            &problem.name,
            [planners::loiter(&problem)?, planners::dogoap(&ground), planners::goap(&ground)],
        )?;
    }
    Ok(())
}

pub fn worst_ticks() -> Outcome {
    println!("\n{CROWD} actors plan at once");
    let errand = errand()?;
    for budget in [0, 32] {
        let mut crowd = Crowd::new(&errand, CROWD)?;
        let mut rounds = Vec::new();
        for _ in 0..5 {
            crowd.world.set_budget(NonZeroU32::new(budget));
            rounds.push(crowd.plan(CROWD)?);
            crowd.world.set_budget(None);
            crowd.give_up()?;
        }
        let worst = median(rounds.iter().map(|ticks| worst_of(ticks)));
        println!(
            "  {}, budget {budget}: {worst:.2} ms at worst, and all have begun after {} ticks",
            errand.name,
            rounds[0].len()
        );
    }
    let hard = competition_tasks()?.into_iter().filter(|it| it.reachable_states <= 70_000);
    if let Some(hardest) = hard.max_by_key(|it| it.reachable_states) {
        let ticks = Crowd::new(&hardest, CROWD)?.plan(3)?;
        println!(
            "  {}: {:.2} ms at worst, and three have begun after {} ticks",
            hardest.name,
            worst_of(&ticks),
            ticks.len()
        );
    }
    Ok(())
}

fn worst_of(ticks: &[Duration]) -> f64 {
    ticks.iter().max().map_or(0.0, |worst| worst.as_secs_f64() * 1e3)
}

/// Loiter is the first. A peer's time counts only if its plan costs the same.
fn race(name: &str, mut planners: [Planner; 3]) -> Outcome {
    let (mut rounds, mut costs) = (Vec::new(), [None; 3]);
    while rounds.len() < 3 || (rounds.len() < 201 && rounds.iter().flatten().sum::<f64>() < 1e3) {
        let mut times = [0.0; 3];
        for (which, planner) in planners.iter_mut().enumerate() {
            let (mut time, mut cost) = planner()?;
            // A short search would mostly measure how much of the cache the planner before it has used.
            if time < Duration::from_millis(20) {
                (time, cost) = planner()?;
            }
            (times[which], costs[which]) = (time.as_secs_f64() * 1e3, cost);
        }
        rounds.push(times);
    }
    if costs.iter().any(|cost| cost.is_some() != costs[0].is_some() || *cost < costs[0]) {
        return Err(format!("{name}: the planners disagree, with the costs {costs:?}").into());
    }
    let equals: Vec<usize> = (1..3).filter(|&peer| costs[peer] == costs[0]).collect();
    let over = |peer: &usize| median(rounds.iter().map(|times| times[0] / times[*peer]));
    let ratio =
        equals.iter().map(over).reduce(f64::max).map_or("none".into(), |it| format!("{it:.4}"));
    print!("  {name:<24}{:>6}", costs[0].map_or("none".into(), |cost| cost.to_string()));
    for which in 0..3 {
        print!("{:>11.3} ms", median(rounds.iter().map(|times| times[which])));
    }
    println!(
        "{ratio:>16}{}",
        if equals.len() < 2 { format!("  costs {costs:?}") } else { String::new() }
    );
    Ok(())
}

fn errand() -> Outcome<Problem> {
    Ok(serde_json::from_str(include_str!("../../errand.json"))?)
}

fn competition_tasks() -> Outcome<Vec<Problem>> {
    let usual = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/outside");
    let file =
        std::env::var_os("LOITER_OUTSIDE").map_or_else(usual, PathBuf::from).join("strips.json");
    if !file.exists() {
        println!("  Skipped the competition's tasks: there is no {}.", file.display());
        return Ok(Vec::new());
    }
    Ok(serde_json::from_slice(&std::fs::read(file)?)?)
}
