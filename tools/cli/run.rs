//! `loiter run`

mod recorder;
pub mod telling;
mod why;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use loiter_compiler::tooling::{closest, folded, listed};
use loiter_project::{LONGEST_SECONDS, Production};
use loiter_runtime::bytecode::Rule;
use loiter_stage::Performance;

use crate::staging::{Staging, seconds};
use crate::{Status, report};
use recorder::Recorder;
use telling::{Manner, Teller};

/// How long a run plays on once its reader has gone, as `head` does, to learn if it has a fault.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Arguments {
    /// A script, a stage, a built file, or a folder with one stage
    #[arg(value_name = "SCRIPT_OR_STAGE")]
    path: PathBuf,
    #[command(flatten)]
    staging: Staging,
    #[command(flatten)]
    manner: Manner,
    /// Show the lines in the language of this file, such as cs.lang or cs.strings.csv
    #[arg(long, value_name = "FILE")]
    language: Option<PathBuf>,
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
    arguments.record.as_deref().map_or(Ok(()), Recorder::check)?;
    let mut loaded = arguments.staging.load(&arguments.path);
    arguments.language.iter().for_each(|file| loaded.translate(file));
    let record = arguments.record.as_deref().map(|path| (path, loaded.symbol_file()));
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
    if !inquiries.is_empty() {
        performance.world_mut().keep_choices();
    }
    let mut recorder = match record {
        Some((path, symbols)) => Some(Recorder::start(path, &symbols, &mut performance)?),
        None => None,
    };
    for (actor, time) in &inquiries {
        play(&mut performance, (time * 1e6).round() as u64, &mut recorder)?;
        let (view, teller) = performance.parts();
        teller.explain(view, actor)?;
    }
    play(&mut performance, u64::MAX, &mut recorder)?;
    let (view, teller) = performance.parts();
    let status = teller.end(view)?;
    let stage = &production.stage;
    if stage.is_improvised
        && production
            .played_scripts()
            .iter()
            .any(|it| it.lives.is_routine && it.rules.iter().any(Rule::visits))
    {
        report::note(
            "a routine's visits need places to go to. List the routine, their scripts and a `[[location]]` for each in a stage.",
        );
    }
    // A routine needs no scene, and those of the unseen are not told of.
    if !teller.has_seen_a_scene() && stage.routines().next().is_none() && !stage.hides_anyone() {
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
    recorder: &mut Option<Recorder>,
) -> io::Result<()> {
    if let Some(recorder) = recorder {
        let outcome = loop {
            match performance.step(until) {
                Ok(true) => recorder.after_tick(performance)?,
                end => break end.map(drop),
            }
        };
        return recorder.write(performance).and(outcome);
    }
    while performance.step(until)? {
        let (view, teller) = performance.parts();
        match teller.unheard_for() {
            Some(_) if teller.has_seen_trouble() => break,
            Some(time) if time > PATIENCE => {
                return Err(io::Error::other(format!(
                    "the output was closed, so the run was given up at {} s, with no fault so far; \
                     shorten it with --for",
                    view.seconds()
                )));
            }
            _ => {}
        }
    }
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
