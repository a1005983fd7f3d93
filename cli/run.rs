//! `loiter run`

pub mod telling;
mod why;

use std::io;
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::{closest, folded, is_script, listed};
use loiter_stage::{LONGEST_SECONDS, Performance, Production, is_stage, load, symbols_path};

use crate::output::{spare_sources, write_files};
use crate::staging::{Staging, seconds};
use crate::{Status, report};
use telling::{Manner, Teller};

/// A recording that is cut short plays up to the last whole block.
const TICKS_IN_A_BLOCK: usize = 64;

#[derive(clap::Args)]
pub struct Arguments {
    /// A script, a stage, a built file, or a folder with one stage
    #[arg(value_name = "SCRIPT_OR_STAGE")]
    path: PathBuf,
    #[command(flatten)]
    staging: Staging,
    #[command(flatten)]
    manner: Manner,
    /// Save the world, drop it and restore it this often. The output is the same
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    resave_every: Option<f64>,
    /// Write a recording for `loiter replay`, and its symbols in FILE.sym
    #[arg(long, value_name = "FILE", conflicts_with = "resave_every")]
    record: Option<PathBuf>,
    /// Say how each of an actor's rules stands at a time, such as ana@12.5 or ana@1:30. Without --for,
    /// the run ends there. May be repeated
    #[arg(long, value_name = "ACTOR@TIME", value_parser = inquiry)]
    why: Vec<(String, f64)>,
}

pub fn run(arguments: &Arguments) -> io::Result<Status> {
    let loaded = load(&arguments.path, arguments.staging.actors);
    let record = match &arguments.record {
        Some(path) => Some((checked_output(path, &loaded.files)?, loaded.symbol_file())),
        None => None,
    };
    let mut production = match report::loaded(loaded) {
        Ok(production) => production,
        Err(status) => return Ok(status),
    };
    let mut inquiries = arguments.why.clone();
    inquiries.sort_by(|one, other| one.1.total_cmp(&other.1));
    let last = inquiries.last().map(|(_, time)| *time);
    production.stage.seconds = last.unwrap_or(production.stage.seconds);
    arguments.staging.apply(&mut production.stage);
    check_inquiries(&inquiries, &production)?;
    production.stage.resave_every = arguments.resave_every;

    // A replay can tell of firings only if the recorded world did.
    let tracing = arguments.manner.verbose || record.is_some();
    let mut performance = Performance::before(&production, tracing, Teller::new(arguments.manner))?;
    let mut recording = Vec::new();
    if record.is_some() {
        performance.start_recording()?;
    }
    for (actor, time) in &inquiries {
        play(&mut performance, (time * 1e6).round() as u64, &mut recording)?;
        let (view, teller) = performance.parts();
        teller.explain(view, actor)?;
    }
    play(&mut performance, u64::MAX, &mut recording)?;
    if let Some((path, symbols)) = record {
        write_files(&[(path, &recording), (&symbols_path(path), &symbols)])?;
    }
    let (view, teller) = performance.parts();
    let status = teller.end(view)?;
    if !teller.has_seen_a_scene() {
        report::remark(
            "note: no scene started. A script starts where there are enough free actors with the tags \
             of its roles, a prop of each of its kinds, and every `when` holds.",
        );
    }
    Ok(status)
}

fn play(
    performance: &mut Performance<Teller>,
    until: u64,
    recording: &mut Vec<u8>,
) -> io::Result<()> {
    let mut ticks = 0;
    while performance.step(until)? {
        ticks += 1;
        if ticks % TICKS_IN_A_BLOCK == 0 {
            performance.take_recording(recording);
        }
    }
    performance.take_recording(recording);
    Ok(())
}

fn check_inquiries(inquiries: &[(String, f64)], production: &Production) -> io::Result<()> {
    for (actor, time) in inquiries {
        let (cast, end) = (|| production.stage.cast(), production.stage.seconds);
        if cast().all(|known| folded(known) != folded(actor)) {
            let hint = closest(actor, cast()).map_or_else(
                || format!("The cast begins with {}.", listed(cast().take(8))),
                |meant| format!("Did you mean `{meant}`?"),
            );
            return Err(io::Error::other(format!("--why: there is no actor `{actor}`. {hint}")));
        }
        if *time > end {
            return Err(io::Error::other(format!(
                "--why: {time} s is after the run's end at {end} s"
            )));
        }
    }
    Ok(())
}

fn checked_output<'a>(path: &'a Path, sources: &[PathBuf]) -> io::Result<&'a Path> {
    if is_script(path) || is_stage(path) {
        return Err(io::Error::other(format!(
            "{} is named like a script or a stage; a name such as run.rec will do",
            path.display()
        )));
    }
    spare_sources(path, sources.iter().map(PathBuf::as_path)).map(|()| path)
}

/// The time is in seconds, or as the story's clock shows it.
fn inquiry(text: &str) -> Result<(String, f64), String> {
    let parsed = text.rsplit_once('@').and_then(|(actor, time)| {
        let parts = time.split(':').map(|part| seconds(part).ok()).collect::<Option<Vec<_>>>()?;
        let time = parts.iter().fold(0.0, |total, part| total * 60.0 + part);
        (!actor.is_empty() && parts.len() <= 3 && time <= LONGEST_SECONDS)
            .then(|| (actor.to_owned(), time))
    });
    parsed.ok_or_else(|| "it should be an actor and a time, such as ana@12.5 or ana@1:30".into())
}
