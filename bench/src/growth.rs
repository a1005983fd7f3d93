//! Three jobs in which everything can meet everything else, each at one size and at four times that.

use std::fmt::Write;
use std::time::Instant;

use loiter_compiler::Compiler;
use loiter_runtime::{Name, Program};

use crate::Outcome;
use crate::host::Host;
use crate::measure::median;

const ROUNDS: usize = 9;
/// A minute, from the opening of the scenes.
const FRAMES: usize = 3_600;

const HALL: &str = "
prop chair
Rule sit:
  Pre: .closestOf(chair, Chair, .me) & !taken(Chair, _)
  Action: sit(Chair)
  Add: taken(Chair, .me)
  Next-State: seated
Rule stand:
  State: seated
  Action: stand
  Del-Deferred: taken(_, .me)
  Next-State: strolling
Rule stroll:
  State: strolling
  Action: stroll
  Next-State: default
";

const CHAT: &str = "
Role talker:
  Min: 2
  Max: 4
Rule:
  Action: talk
  Terminate: yes
";

/// Does the job at a size, and gives the seconds that it took.
type Job = fn(usize) -> Outcome<f64>;

pub fn compare() -> Outcome {
    let jobs: [(&str, usize, Job); 3] = [
        ("actors in a hall with half as many chairs", 100, hall),
        ("actors around a tenth as many overlapping locations", 1_000, overlapping),
        ("includes to check", 1_000, includes),
    ];
    println!();
    for (what, size, job) in jobs {
        let round = |_| Ok([job(size)?, job(4 * size)?]);
        let rounds = (0..ROUNDS).map(round).collect::<Outcome<Vec<_>>>()?;
        println!(
            "{} {what}: {:.1} ms, {:.1} times the cost of {size}.",
            4 * size,
            median(rounds.iter().map(|[_, large]| large * 1e3)),
            median(rounds.iter().map(|[small, large]| large / small)),
        );
    }
    Ok(())
}

fn hall(actors: usize) -> Outcome<f64> {
    let mut host = host_of(HALL)?;
    let hall = host.world.add_location([0.0; 3], 100.0, &[Name::new("scene")])?;
    for _ in 0..actors / 2 {
        let at = somewhere(&mut host);
        host.world.add_prop(hall, Name::new("chair"), at)?;
    }
    play(host, actors)
}

/// Every actor is within reach of every location.
fn overlapping(actors: usize) -> Outcome<f64> {
    let mut host = host_of(CHAT)?;
    for _ in 0..actors / 10 {
        let at = somewhere(&mut host);
        host.world.add_location(at, 100.0, &[Name::new("scene")])?;
    }
    play(host, actors)
}

/// One script includes all the others in its folder.
fn includes(count: usize) -> Outcome<f64> {
    let (folder, mut whole) = (tempfile::tempdir()?, String::new());
    for part in 0..count {
        let rule = format!("Rule:\n  Pre: turn = {part}\n  Action: act\n  Add: turn += 1\n");
        std::fs::write(
            folder.path().join(format!("part{part}.rules")),
            format!("scene turn = 0\n{rule}"),
        )?;
        writeln!(whole, "include part{part}")?;
    }
    std::fs::write(folder.path().join("whole.rules"), whole)?;
    let began = Instant::now();
    Compiler::new().path(folder.path()).compile().output().ok_or("the includes do not compile")?;
    Ok(began.elapsed().as_secs_f64())
}

fn host_of(rules: &str) -> Outcome<Host> {
    let build = Compiler::new().source("scene.rules", rules).compile();
    Ok(Host::new(&Program::load(build.output().ok_or("the scene does not compile")?.bytecode())?))
}

fn somewhere(host: &mut Host) -> [f64; 3] {
    [host.dice.up_to(40.0), host.dice.up_to(40.0), 0.0]
}

fn play(mut host: Host, actors: usize) -> Outcome<f64> {
    for _ in 0..actors {
        let at = somewhere(&mut host);
        host.world.add_actor(at, &[])?;
    }
    let began = Instant::now();
    let started: u64 = (0..FRAMES).map(|_| host.frame(|_, _| {})).sum();
    if started < actors as u64 {
        return Err("hardly anything was played".into());
    }
    Ok(began.elapsed().as_secs_f64())
}
