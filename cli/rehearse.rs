//! `loiter rehearse`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::is_script;
use loiter_rehearsal::Plan;
use loiter_stage::{is_stage, load};

use crate::output::{spare_sources, write_files};
use crate::progress::Meter;
use crate::staging::Staging;
use crate::story::explain_fault;
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A stage, a script, a built file, or a folder with one stage
    #[arg(value_name = "SCRIPT_OR_STAGE")]
    path: PathBuf,
    /// How many seeds to play, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    #[command(flatten)]
    staging: Staging,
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
    let Arguments { ref path, runs, staging, format, ref html } = *arguments;
    html.as_deref().map_or(Ok(()), check_page_name)?;
    let mut production = match report::loaded(load(path, staging.actors)) {
        Ok(production) => production,
        Err(status) => return Ok(status),
    };
    if let Some(file) = html {
        let sources = production.loaded_from().iter().chain([path]);
        spare_sources(file, sources.map(PathBuf::as_path))?;
    }
    staging.apply(&mut production.stage);
    let options = [
        staging.seconds.map(|seconds| format!("--for {seconds}")),
        staging.actors.map(|actors| format!("--actors {actors}")),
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
