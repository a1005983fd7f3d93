//! `cargo bench --manifest-path bench/Cargo.toml [-- PART...]`, with any parts of [`SECTIONS`].

mod by_hand;
mod city;
mod growth;
mod host;
mod lua;
mod measure;
mod plans;
mod staged;
mod tables;
mod town;

use std::error::Error;
use std::time::{Duration, Instant};

use measure::{Contender, Figures, median, race};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Section = (&'static str, fn() -> Outcome);

const SECTIONS: [Section; 12] = [
    ("tables", tables),
    ("town", town),
    ("city", city::compare),
    ("city-ticks", city::worst_ticks),
    ("city-skip", city::skips),
    ("city-saves", city::saves),
    ("city-senses", city::senses::compare),
    ("plans", plans::compare),
    ("plan-ticks", plans::worst_ticks),
    ("idle", idle),
    ("stage", staged::compare),
    ("growth", growth::compare),
];

fn main() -> Outcome {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let [word, workload, size, ticks] = &chosen[..]
        && word == "profile"
    {
        return profile(workload, size.parse()?, ticks.parse()?);
    }
    let names = SECTIONS.map(|(name, _)| name);
    if let Some(word) = chosen.iter().find(|word| !names.contains(&word.as_str())) {
        return Err(format!("there is no part `{word}`; the parts are {}", names.join(", ")).into());
    }
    let wanted = SECTIONS
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| word == name));
    wanted.into_iter().try_for_each(|(_, part)| part())
}

fn tables() -> Outcome {
    let program = tables::program()?;
    for (actors, ticks) in [(1_000, 30_000), (100_000, 600)] {
        let locations = actors / 3;
        let figures = race(
            vec![
                Contender::new("Loiter", || tables::Tables::new(&program, locations))?,
                Contender::new("Loiter, one by one", || {
                    let mut tables = tables::Tables::new(&program, locations)?;
                    tables.host.reports_singly = true;
                    Ok(tables)
                })?,
                Contender::new("LuaJIT", || lua::Lua::new(locations, true))?,
                Contender::new("LuaJIT, JIT off", || lua::Lua::new(locations, false))?,
                Contender::new("Rust by hand", || Ok(by_hand::ByHand::new(locations)))?,
            ],
            tables::WARM_UP_TICKS,
            ticks,
        )?;
        print(&format!("Tables, {actors} actors"), &figures, &[3 * locations; 5]);
        for peer in &figures[2..] {
            let decisions = figures[0].decisions as f64 / peer.decisions as f64;
            println!(
                "  Loiter takes {:.2} times as long as {}, and makes {decisions:.3} times the decisions.",
                figures[0].time_over(peer),
                peer.name
            );
            if (decisions - 1.0).abs() > 0.05 {
                return Err("the decision counts disagree, so the times cannot be compared".into());
            }
        }
    }
    Ok(())
}

fn town() -> Outcome {
    let program = town::program()?;
    let contenders = vec![
        Contender::new("2,000 locations", || town::Town::new(&program, 2_000))?,
        Contender::new("20,000 locations", || town::Town::new(&program, 20_000))?,
    ];
    let figures = race(contenders, 3_600, 120)?;
    print("Town", &figures, &[10_000, 100_000]);
    let work = figures[1].decisions as f64 / figures[0].decisions as f64;
    println!(
        "  Ten times the size costs {:.1} times as much.",
        figures[1].time_over(&figures[0]) * work
    );
    Ok(())
}

/// Every actor is in the middle of an action that the game never ends.
fn idle() -> Outcome {
    const TICKS: u32 = 2_000_000;
    let program = tables::program()?;
    let mut worlds = [tables::Tables::new(&program, 333)?, tables::Tables::new(&program, 33_333)?];
    let rounds: Vec<[f64; 2]> = (0..9)
        .map(|_| {
            worlds.each_mut().map(|tables| {
                let began = Instant::now();
                (0..TICKS).for_each(|_| {
                    std::hint::black_box(&mut tables.host.world).tick(Duration::from_micros(1))
                });
                began.elapsed().as_secs_f64() * 1e9 / f64::from(TICKS)
            })
        })
        .collect();
    let [small, large] = [0, 1].map(|which| median(rounds.iter().map(|round| round[which])));
    println!(
        "\nA tick with nothing due: {small:.1} ns with 1,000 actors, and {large:.1} ns with 100,000."
    );
    Ok(())
}

/// Plays one of our workloads alone, for a profiler.
fn profile(workload: &str, size: usize, ticks: u32) -> Outcome {
    use measure::Workload;
    let decisions = match workload {
        "town" => town::Town::new(&town::program()?, size)?.play(ticks)?,
        "tables" => tables::Tables::new(&tables::program()?, size)?.play(ticks)?,
        _ => return city::profile(workload, size, ticks),
    };
    println!("{decisions} decisions");
    Ok(())
}

fn print(title: &str, figures: &[Figures], actors: &[usize]) {
    println!(
        "\n{title:<24}{:>14}{:>14}{:>14}{:>16}{:>13}",
        "a decision", "median tick", "worst tick", "bytes an actor", "allocations"
    );
    for (figures, &actors) in figures.iter().zip(actors) {
        println!(
            "  {:<22}{:>11.0} ns{:>11.1} µs{:>11.1} µs{:>16}{:>13}",
            figures.name,
            median(figures.nanoseconds.iter().copied()),
            figures.median_tick.as_secs_f64() * 1e6,
            figures.worst_tick.as_secs_f64() * 1e6,
            figures.bytes / actors as i64,
            figures.allocations,
        );
    }
}
