//! `loiter rehearse`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::is_script;
use loiter_rehearsal::Plan;
use loiter_stage::{LONGEST_SECONDS, is_stage, load};

use crate::output::{spare_sources, write_files};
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
    /// Also write the report as a page, with the tables, charts and a map
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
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
    let Arguments { ref path, runs, seconds, seed, actors, format, ref html } = *arguments;
    html.as_deref().map_or(Ok(()), check_page_name)?;
    let mut production = match report::loaded(load(path, actors)) {
        Ok(production) => production,
        Err(status) => return Ok(status),
    };
    if let Some(file) = html {
        let sources = production.loaded_from().iter().chain([path]);
        spare_sources(file, sources.map(PathBuf::as_path))?;
    }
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
    if let Some(file) = html {
        write_files(&[(file, findings.page().as_bytes())])?;
        report::remark(&format!("Wrote {}.", file.display()));
    }
    if findings.scene_count() == 0 {
        report::remark("note: no scene started in any run; `loiter run` says what a scene needs.");
    }
    Ok(if findings.has_faults() { Status::FaultyScripts } else { Status::Fine })
}

/// Before the runs, so that nobody waits for a page that cannot be written.
fn check_page_name(file: &Path) -> io::Result<()> {
    let place = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let why = if place.is_dir() {
        "is a folder"
    } else if is_script(&place) || is_stage(&place) {
        "is named like a script or a stage"
    } else {
        return Ok(());
    };
    Err(io::Error::other(format!("{} {why}; name the page like report.html", file.display())))
}

fn seconds(text: &str) -> Result<f64, String> {
    match text.parse() {
        Ok(seconds @ 0.0..=LONGEST_SECONDS) => Ok(seconds),
        _ => Err(format!("it should be a number of seconds from 0 to {LONGEST_SECONDS}")),
    }
}
