//! `loiter rehearse`

use std::io::{self, Write};
use std::path::PathBuf;

use loiter_rehearsal::Plan;
use loiter_stage::{LONGEST_SECONDS, load};

use crate::progress::Meter;
use crate::story::explain_fault;
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A stage, a script, a built file, or a folder with one stage
    #[arg(value_name = "SCRIPT_OR_STAGE")]
    path: PathBuf,
    /// How many seeds to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// How long to play each [default: the stage's `seconds`, or 120]
    #[arg(long = "for", value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// The first seed; the others count up from it [default: the stage's `seed`, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The size of the cast. Of a stage's actors, the first N play, or copies are added
    #[arg(long, value_name = "N")]
    actors: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Tables to read
    #[default]
    Human,
    /// One JSON object on one line
    Json,
}

pub fn rehearse(arguments: &Arguments) -> io::Result<Status> {
    let Arguments { ref path, runs, seconds, seed, actors, format } = *arguments;
    let mut production = match report::loaded(load(path, actors)) {
        Ok(production) => production,
        Err(status) => return Ok(status),
    };
    let stage = &mut production.stage;
    (stage.seed, stage.seconds) = (seed.unwrap_or(stage.seed), seconds.unwrap_or(stage.seconds));
    let options = [
        seconds.map(|seconds| format!("--for {seconds}")),
        actors.map(|actors| format!("--actors {actors}")),
    ];
    let options = options.into_iter().flatten().collect();
    let plan = Plan { production: &production, runs, path, options, explain: explain_fault };

    let meter = Meter::of_steps("Rehearsing", runs.into());
    let findings = plan.rehearse(|| meter.step())?;
    drop(meter);

    let text = match format {
        Format::Human => findings.text(),
        Format::Json => format!("{}\n", findings.json()),
    };
    // The status must tell of a fault even if the reader has stopped reading.
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error),
        _ => {}
    }
    if findings.scene_count() == 0 {
        report::remark("note: no scene started in any run; `loiter run` says what a scene needs.");
    }
    Ok(if findings.has_faults() { Status::FaultyScripts } else { Status::Fine })
}

fn seconds(text: &str) -> Result<f64, String> {
    match text.parse() {
        Ok(seconds @ 0.0..=LONGEST_SECONDS) => Ok(seconds),
        _ => Err(format!("it should be a number of seconds from 0 to {LONGEST_SECONDS}")),
    }
}
