//! `loiter rehearse`

use std::io;
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::is_script;
use loiter_project::is_stage;
use loiter_rehearsal::Plan;

use crate::output::{self, Kind};
use crate::progress::Meter;
use crate::staging::{Staging, share};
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
    /// Fail if fewer of the rules fire, or fewer of the lines are said, such as 90%
    #[arg(long, value_name = "PERCENT", value_parser = coverage, allow_negative_numbers = true)]
    min_coverage: Option<f64>,
    /// The tags whose habits to compare, with commas between [default: the commonest]
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    compare: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write the report as a page, with the tables, charts and a map
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// Tables to read
    #[default]
    Human,
    /// One JSON object on one line
    Json,
}

pub fn rehearse(arguments: &Arguments) -> io::Result<Status> {
    let Arguments { ref path, runs, staging, min_coverage, ref compare, format, ref html } =
        *arguments;
    html.as_deref().map_or(Ok(()), |file| check_page_name(file, Kind::Page))?;
    let mut production = match report::loaded(staging.load(path)) {
        Ok(production) => production,
        Err(status) => return Ok(status),
    };
    staging.apply(&mut production.stage);
    let plan = Plan {
        production: &production,
        runs,
        path,
        options: staging.options(),
        least_coverage: min_coverage.unwrap_or(0.0),
        compared: compare,
        explain: explain_fault,
    };

    let meter = Meter::of_steps("Rehearsing", runs.into());
    let findings = plan.rehearse(|| meter.step())?;
    drop(meter);

    let text = match format {
        Format::Human => findings.text(),
        Format::Json => format!("{}\n", findings.json()),
    };
    report::print(text)?;
    if let Some(file) = html {
        output::write(&[(file, Kind::Page, findings.page().as_bytes())])?;
        report::remark(&format!("Wrote {}.", file.display()));
    }
    Ok(if findings.passes() { Status::Fine } else { Status::FaultyScripts })
}

/// Before the runs, so that nobody waits for a page that cannot be written.
pub fn check_page_name(file: &Path, kind: Kind) -> io::Result<()> {
    let place = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    if is_script(&place) || is_stage(&place) {
        return Err(io::Error::other(format!(
            "{} is named like a script or a stage; name the page like report.html",
            file.display()
        )));
    }
    output::check(&[(file, kind)])
}

/// Whoever types 0.9 means 90%. To take that for 0.9% would let nearly anything pass.
fn coverage(text: &str) -> Result<f64, String> {
    let share = share(text).or_else(|| share(&format!("{text}%")));
    share.ok_or_else(|| "it should be a percentage from 0 to 100, such as 90%".into())
}
