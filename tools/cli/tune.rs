//! `loiter tune`

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::{Original, WrittenParam};
use loiter_project::Stage;
use loiter_tuning::{Method, Report, Search};

use crate::output::{self, Kind, Replacement};
use crate::progress::Meter;
use crate::rehearse::{Format, check_page_name};
use crate::staging::Staging;
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A stage with `[[tune]]` and `[[target]]` entries, or a folder with one
    #[arg(value_name = "STAGE")]
    path: PathBuf,
    /// How many sets of values to try
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    tries: u32,
    /// On how many seeds to play each, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    runs: u32,
    /// On how many other seeds to play the best
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    checks: u32,
    /// Try values by chance alone, for comparison
    #[arg(long)]
    random: bool,
    #[command(flatten)]
    staging: Staging,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write the report as a page, with a plot of the search
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Put the best values in the scripts, if they meet every target
    #[arg(long)]
    write: bool,
}

/// The content of each file that has a tuned param.
type Sources<'a> = BTreeMap<&'a Path, Vec<u8>>;

pub fn tune(arguments: &Arguments) -> io::Result<Status> {
    let Arguments { ref path, tries, runs, checks, random, staging, format, ref html, write } =
        *arguments;
    html.as_deref().map_or(Ok(()), |file| check_page_name(file, Kind::Plot))?;
    let mut production = match report::loaded(staging.load(path)) {
        Ok(production) => production,
        Err(status) => return Ok(status),
    };
    staging.apply(&mut production.stage);
    let stage = &production.stage;
    if stage.dials.is_empty() || stage.targets.is_empty() {
        return Err(io::Error::other(format!(
            "{} needs a `[[tune]]` with `param`, `from` and `to`, and a `[[target]]` to meet",
            path.display()
        )));
    }
    let sources = write.then(|| editable_sources(stage)).transpose()?;

    let method = if random { Method::Random } else { Method::Genetic };
    let search = Search { production: &production, method, tries: tries as usize, runs, checks };
    let meter = Meter::of_steps("Tuning", tries.into());
    let found = search.run(|| meter.step())?;
    drop(meter);

    report::print(match format {
        Format::Human => found.text(),
        Format::Json => format!("{}\n", found.json()),
    })?;
    if let Some(file) = html {
        output::write(&[(file, Kind::Plot, found.page(&path.to_string_lossy()).as_bytes())])?;
        report::remark(&format!("Wrote {}.", file.display()));
    }
    match sources {
        Some(_) if found.is_met_as_written() => {
            report::remark("No script was changed, since they meet every target as they are.")
        }
        Some(sources) if found.meets_all() => write_back(&found, stage, &sources)?,
        Some(_) => report::remark("No script was changed, since a target is not met."),
        None => {}
    }
    Ok(if found.meets_all() || found.is_met_as_written() {
        Status::Fine
    } else {
        Status::FaultyScripts
    })
}

/// Before the search, so that nobody waits for values that cannot be written.
fn editable_sources(stage: &Stage) -> io::Result<Sources<'_>> {
    let mut sources = Sources::new();
    for param in stage.dials.iter().flat_map(|dial| &dial.written) {
        let bytes = std::fs::read(param.path())?;
        edited(stage, &bytes, (param, 0.0))?;
        replacement(param.path(), &bytes, &bytes)?;
        sources.insert(param.path(), bytes);
    }
    Ok(sources)
}

fn write_back(found: &Report, stage: &Stage, sources: &Sources) -> io::Result<()> {
    let edits =
        found.values().flat_map(|(dial, best)| dial.written.iter().map(move |it| (it, best)));
    let mut edits: Vec<_> = edits.filter(|(param, best)| param.number != Some(*best)).collect();
    edits.sort_by_cached_key(|(param, _)| param.position());
    let mut drafts = Sources::new();
    for &edit @ (param, _) in &edits {
        let before = drafts.get(param.path()).unwrap_or(&sources[param.path()]);
        drafts.insert(param.path(), edited(stage, before, edit)?);
    }
    // None is changed unless all can be, since only all the values together have been tried.
    let ready = drafts.iter().map(|(path, draft)| replacement(path, &sources[path], draft));
    ready.collect::<io::Result<Vec<_>>>()?.into_iter().try_for_each(Replacement::finish)?;
    for (param, best) in edits {
        let (name, old, new) = (&param.name, param.text(), param.text_for(best));
        report::remark(&format!("Changed `{name}` from {old} to {new} at {}.", param.place()));
    }
    Ok(())
}

fn replacement(path: &Path, old: &[u8], new: &[u8]) -> io::Result<Replacement> {
    let refusal = |why: String| {
        io::Error::other(format!(
            "{} cannot be changed, and so no script is: {why}",
            path.display()
        ))
    };
    let ready = Replacement::of(path, old, new).map_err(|it| refusal(it.to_string()))?;
    ready.ok_or_else(|| refusal("it was edited during the search".into()))
}

fn edited(
    stage: &Stage,
    bytes: &[u8],
    (param, number): (&WrittenParam, f64),
) -> io::Result<Vec<u8>> {
    let original = Original { path: param.path(), bytes, encoding: stage.encoding };
    let refusal = |why| io::Error::other(format!("{} cannot be changed: {why}", param.place()));
    original.with_param(param, number).map_err(refusal)
}
