//! `loiter verify`

mod annotations;
mod cache;
mod proof;
mod prover;
mod saving;
mod telling;

use std::io::{self, Write};
use std::path::PathBuf;

use loiter_compiler::tooling::printable;
use loiter_project::load_each;
use loiter_verify::{Bounds, Subject, Verdict};

use crate::encoding::Stated;
use crate::{Status, report};
use proof::{Entry, Proof, Wishes};
use prover::Prover;
use saving::Saver;

#[derive(clap::Args)]
pub struct Arguments {
    /// Stages, scripts or folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The size of the cast at each location [default: as many as it takes to break each property]
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    actors: Option<usize>,
    /// Let no action fail, nobody be taken out, nothing be despawned and no scene be stopped
    #[arg(long, conflicts_with = "max_faults")]
    no_faults: bool,
    /// How many such faults a run may have
    #[arg(long, value_name = "N", default_value_t = Bounds::default().most_faults, value_parser = clap::value_parser!(u8).range(..=15))]
    max_faults: u8,
    /// How many events of one name the game may let wait at once
    #[arg(long, value_name = "N", default_value_t = Bounds::default().most_events)]
    max_events: usize,
    /// Give up on a location after so many states
    #[arg(long, value_name = "N", default_value_t = Bounds::default().most_states)]
    max_states: usize,
    /// Give up on a location once its states take so many megabytes
    #[arg(long, value_name = "MB", default_value_t = Bounds::default().most_bytes / 1_000_000)]
    max_memory: usize,
    /// Write each run that is shown into this folder, as a stage that `loiter run` replays
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Do only the Kth of N equal parts of the work, such as 2/4
    #[arg(long, value_name = "K/N", default_value = "1/1", value_parser = shard, hide_default_value = true)]
    shard: (usize, usize),
    /// Keep proofs in this folder, and take from it those whose scripts and stage have not changed
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    stated: Stated,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// Each failure as a story
    #[default]
    Human,
    /// One JSON object for each property of each script
    Json,
    /// As human, and each failure also as a GitHub Actions annotation
    Github,
    /// The failures as a SARIF 2.1.0 log
    Sarif,
}

pub fn verify(arguments: &Arguments) -> io::Result<Status> {
    let bounds = Bounds {
        actors: arguments.actors,
        most_faults: if arguments.no_faults { 0 } else { arguments.max_faults },
        most_events: arguments.max_events,
        most_states: arguments.max_states,
        most_bytes: arguments.max_memory.saturating_mul(1_000_000),
        ..Bounds::default()
    };
    let productions = match report::loaded(load_each(
        &arguments.paths,
        arguments.actors,
        arguments.stated.encoding,
    )) {
        Ok(productions) => productions,
        Err(status) => return Ok(status),
    };
    let subjects: Vec<Subject> =
        productions.iter().flat_map(|production| Subject::all_of(production, &bounds)).collect();
    if subjects.is_empty() {
        return Err(io::Error::other("there is no location to verify that offers a script"));
    }
    let (format, (shard, shards)) = (arguments.format, arguments.shard);
    let wishes =
        Wishes { bounds, with_traces: format == Format::Json, folder: arguments.save.as_deref() };
    let mut saver = arguments.save.as_deref().map(Saver::new).transpose()?;
    let (mut out, mut prover) =
        (report::stdout(), Prover::new(&subjects, wishes, arguments.cache.as_deref())?);
    let mut proofs = Vec::new();
    for subject in (shard - 1..subjects.len()).step_by(shards) {
        let mut proof = prover.conclusion(subject)?;
        for entry in &mut proof.entries {
            saver.iter_mut().try_for_each(|saver| saver.save(entry))?;
        }
        let lines = match format {
            Format::Human => proof.text(),
            Format::Github => proof
                .text()
                .into_iter()
                .chain(proof.entries.iter().filter_map(annotations::github))
                .collect(),
            Format::Json => proof.entries.iter().map(|it| it.json().to_string()).collect(),
            Format::Sarif => Vec::new(),
        };
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        out.flush()?;
        proofs.push(proof);
    }
    let entries = || proofs.iter().flat_map(|proof| &proof.entries);
    let count = |verdict| {
        entries().filter(|it| it.verdict == verdict && !it.property.is_only_a_warning()).count()
    };
    let [holding, failing, unknown] = [Verdict::Holds, Verdict::Fails, Verdict::Unknown].map(count);
    match format {
        Format::Json => {}
        Format::Sarif => writeln!(out, "{:#}", annotations::sarif(entries()))?,
        Format::Human | Format::Github => {
            let has_a_run = arguments.save.is_none() && entries().any(|it| !it.story.is_empty());
            let hint = if has_a_run {
                " With --save DIR, each run is written as a file to replay."
            } else {
                ""
            };
            let cast = printable(&cast_of(&proofs, arguments.actors));
            writeln!(out, "\nHolds: {holding}. Fails: {failing}. Unknown: {unknown}.{cast}{hint}")?;
        }
    }
    out.flush()?;
    Ok(if failing > 0 {
        Status::FaultyScripts
    } else if unknown > 0 {
        Status::Unknown
    } else {
        Status::Fine
    })
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(part, parts)| Some((part.parse().ok()?, parts.parse().ok()?)));
    numbers
        .filter(|&(part, parts)| (1..=parts).contains(&part))
        .ok_or("write it as K/N with K from 1 to N, such as 2/4")
}

/// The sentence that says for whom the proofs are.
fn cast_of(proofs: &[Proof], actors: Option<usize>) -> String {
    const MOST_NAMED: usize = 3;
    let casts: Vec<&str> = proofs.iter().filter_map(Proof::limited_cast).collect();
    let choice = actors
        .map_or_else(|| "The default cast".into(), |count| format!("The cast of --actors {count}"));
    let more = if casts.len() > MOST_NAMED {
        format!(", and a part of the actors at {} more", casts.len() - MOST_NAMED)
    } else {
        String::new()
    };
    let is_a_proof = |it: &Entry| it.verdict == Verdict::Holds && !it.property.is_only_a_warning();
    match casts.is_empty() {
        true if !proofs.iter().flat_map(|it| &it.entries).any(is_a_proof) => String::new(),
        true => format!(" {choice} is no limit here: every proof covers all the actors."),
        false => format!(" {choice} is {}{more}.", casts[..casts.len().min(MOST_NAMED)].join(", ")),
    }
}
