//! The tables as a stage file, played as `loiter run --format summary` plays it.

use std::fmt::Write;
use std::time::Instant;

use loiter_project::{Production, load};
use loiter_runtime::Event;
use loiter_stage::{Happening, Performance, View};

use crate::measure::{Workload, median};
use crate::{Outcome, tables};

pub fn compare() -> Outcome {
    println!();
    for (actors, seconds) in [(1_000, 3_000), (100_000, 120)] {
        let production = production(actors / 3, seconds)?;
        let round = |_| -> Outcome<[f64; 2]> {
            let embedded =
                || tables::Tables::new(&production.program, actors / 3)?.play(60 * seconds);
            Ok([per_decision(|| play(&production))?, per_decision(embedded)?])
        };
        let rounds = (0..5).map(round).collect::<Outcome<Vec<_>>>()?;
        println!(
            "The stage, {actors} actors, set-up included: {:.0} ns a decision, {:.2} times the embedded runtime's.",
            median(rounds.iter().map(|[staged, _]| *staged)),
            median(rounds.iter().map(|[staged, embedded]| staged / embedded)),
        );
    }
    Ok(())
}

fn per_decision(work: impl FnOnce() -> Outcome<u64>) -> Outcome<f64> {
    let began = Instant::now();
    let decisions = work()?;
    Ok(began.elapsed().as_secs_f64() * 1e9 / decisions as f64)
}

fn play(production: &Production) -> Outcome<u64> {
    let mut started = 0;
    let count = |_: &View, happening: Happening| {
        started += u64::from(matches!(happening, Happening::Event(Event::Started { .. })));
        Ok(())
    };
    Performance::new(production, false, count)?.play()?;
    Ok(started)
}

fn production(locations: usize, seconds: u32) -> Outcome<Production> {
    let mut stage = format!(
        "scripts = ['tables.csv']\nseconds = {seconds}\nstep = {}\n[actions]\n",
        1.0 / 60.0
    );
    ["sit", "stand", "talk", "listen"]
        .iter()
        .try_for_each(|action| writeln!(stage, "{action} = [2, 6]"))?;
    for location in 0..locations {
        let [x, y] = tables::centre(location);
        let chairs = [0.0, 1.0, 2.0]
            .map(|n| format!("{{ name = 'c{n}', kind = 'chair', at = [{}, {y}] }}", x + n));
        writeln!(
            stage,
            "[[location]]\nname = 'l{location}'\nat = [{x}, {y}]\nprops = [{}]",
            chairs.join(", ")
        )?;
        writeln!(stage, "[[actor]]\nname = 'a{location}_'\ncount = 3\nat = [{x}, {y}]")?;
    }
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("tables.csv"), tables::SCRIPT)?;
    std::fs::write(folder.path().join("tables.stage.toml"), stage)?;
    Ok(load(folder.path(), None, None).content.ok_or("the stage does not load")?)
}
