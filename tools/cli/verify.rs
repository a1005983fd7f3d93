//! `loiter verify`

mod saving;
mod unexplored;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use loiter_compiler::tooling::{counted, printable};
use loiter_project::{Production, load_each};
use loiter_runtime::{Event, Site};
use loiter_stage::{Happening, Performance, View, happening_json, site_json};
use loiter_verify::{
    Bounds, Finding, Property, Report, Starts, Subject, Unexplored, Verdict, Witness,
};
use serde_json::{Value as Json, json};

use crate::encoding::Stated;
use crate::progress::Meter;
use crate::story::{Story, explain_fault};
use crate::{Status, report};
use saving::Saver;

#[derive(clap::Args)]
pub struct Arguments {
    /// Stages, scripts or folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The size of the cast at each location [default: 3, or all of up to 4, or as many as it needs]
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
    let unexplored: Vec<Unexplored> = productions.iter().flat_map(Unexplored::all_of).collect();
    if unexplored.is_empty() && !subjects.iter().any(Subject::has_scripts) {
        return Err(io::Error::other("there is no location to verify that offers a script"));
    }
    let (mut out, mut saver) = (report::stdout(), arguments.save.as_deref().map(Saver::new));
    let (mut verdicts, mut starts, mut sizes) = (Vec::new(), Starts::default(), Vec::new());
    let mut has_a_run = false;
    let mut show = |out: &mut report::Stdout, subject: &Subject, size, finding: &Finding| {
        verdicts.extend((!finding.property.is_only_a_warning()).then_some(finding.verdict));
        has_a_run |= finding.verdict == Verdict::Fails && finding.witness.is_some();
        let saved = saver.as_mut().map(|saver| saver.save(subject.production(), finding));
        let file = saved.transpose()?.flatten();
        match arguments.format {
            Format::Human => tell(out, subject.production(), finding, file),
            Format::Json => {
                writeln!(out, "{}", finding_json(subject, size, &bounds, finding, file)?)
            }
        }
    };
    for subject in &subjects {
        let meter = Meter::counting(subject.location());
        let report = subject.verify(&bounds, &mut |progress| {
            meter.tell(|| format!("{} states, {} to look at", progress.states, progress.waiting))
        })?;
        drop(meter);
        if arguments.format == Format::Human {
            heading(&mut out, subject, &report, &bounds)?;
        }
        let size = [report.states, report.bytes];
        report.findings.iter().try_for_each(|finding| show(&mut out, subject, size, finding))?;
        out.flush()?;
        starts.add(&report);
        sizes.push(size);
    }
    for (subject, finding) in starts.lacking(&subjects) {
        if arguments.format == Format::Human {
            writeln!(out)?;
        }
        show(&mut out, &subjects[subject], sizes[subject], &finding)?;
    }
    for part in &unexplored {
        let findings = part.findings();
        let errors = findings.iter().filter(|finding| !finding.property.is_only_a_warning());
        verdicts.extend(errors.map(|finding| finding.verdict));
        match arguments.format {
            Format::Human => unexplored::tell(&mut out, part, &findings)?,
            Format::Json => unexplored::write_json(&mut out, part, &findings, &bounds)?,
        }
    }
    let count = |verdict| verdicts.iter().filter(|&&other| other == verdict).count();
    let (holding, failing, unknown) =
        (count(Verdict::Holds), count(Verdict::Fails), count(Verdict::Unknown));
    if arguments.format == Format::Human {
        let hint = if has_a_run && arguments.save.is_none() {
            " With --save DIR, each run is written as a file to replay."
        } else {
            ""
        };
        writeln!(out, "\nHolds: {holding}. Fails: {failing}. Unknown: {unknown}.{hint}")?;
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

fn heading(
    out: &mut impl Write,
    subject: &Subject,
    report: &Report,
    bounds: &Bounds,
) -> io::Result<()> {
    let list = |what, (names, whole): (Vec<&str>, usize)| {
        let of = if whole > names.len() { format!(" (of {whole})") } else { String::new() };
        format!("{what}: {}{of}", if names.is_empty() { "none".into() } else { names.join(", ") })
    };
    let mut lines = vec![list("Cast", subject.cast()), list("Props", subject.props())];
    lines.extend((!subject.inputs().is_empty()).then(|| {
        format!(
            "{} (up to {} of an event waiting)",
            list("Inputs", (subject.inputs(), 0)),
            bounds.most_events
        )
    }));
    lines.push(format!(
        "Up to {} in a run.{} {} explored.",
        counted(bounds.most_faults.into(), "fault"),
        if subject.measures() { " Nobody moves." } else { "" },
        counted(report.states, "state")
    ));
    writeln!(out, "\n{}", title(subject.location(), subject.alike))?;
    lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    writeln!(out)
}

fn title(location: &str, alike: usize) -> String {
    match alike {
        0 => printable(location),
        _ => format!("{}, and {} like it", printable(location), counted(alike, "location")),
    }
}

fn tell(
    out: &mut impl Write,
    production: &Production,
    finding: &Finding,
    file: Option<PathBuf>,
) -> io::Result<()> {
    let verdict = match finding.verdict {
        Verdict::Fails if finding.property.is_only_a_warning() => "warning",
        Verdict::Fails => "FAILS",
        other => other.as_str(),
    };
    let row =
        finding.site.filter(|_| matches!(finding.property, Property::Never | Property::Possible));
    let row = row
        .and_then(|site| production.symbols.cell(site))
        .map(|cell| format!(" {}  ({cell})", cell.text))
        .unwrap_or_default();
    writeln!(
        out,
        "{}",
        printable(&format!(
            "  {verdict:<9}{}: {}{row}",
            production.name(finding.script),
            finding.property.as_str()
        ))
    )?;
    if let (Verdict::Fails, Some(witness)) = (finding.verdict, &finding.witness) {
        let (mut story, mut text) = (Story::of_a_witness(), Vec::new());
        play(witness, true, |view, happening| story.tell(&mut text, view, happening))?;
        folded(&String::from_utf8_lossy(&text))
            .iter()
            .try_for_each(|line| writeln!(out, "        {line}"))?;
    }
    let replay = file.map(|file| {
        let file = file.to_string_lossy();
        let quote = if file.contains(' ') { "\"" } else { "" };
        format!("Replay it with: loiter run {quote}{file}{quote}")
    });
    sentences(production, finding)
        .into_iter()
        .chain(replay)
        .try_for_each(|line| writeln!(out, "           {}", printable(&line)))
}

/// A loop is told once round, and then only counted.
fn folded(story: &str) -> Vec<String> {
    const LEAST_FOLDED: usize = 8;
    let mut told = HashSet::new();
    let lines: Vec<(&str, bool)> = story.lines().map(|line| (line, !told.insert(line))).collect();
    let stretches = lines.chunk_by(|a, b| a.1 == b.1).flat_map(|stretch| match stretch {
        [(_, true), ..] if stretch.len() >= LEAST_FOLDED => {
            vec![format!("   (and so on, for {} more steps)", stretch.len())]
        }
        _ => stretch.iter().map(|(line, _)| (*line).to_owned()).collect(),
    });
    stretches.collect()
}

/// What there is to say beyond the verdict.
fn sentences(production: &Production, finding: &Finding) -> Vec<String> {
    let place = |site: Site| {
        let rule = production.symbols.cell(site).and_then(|cell| cell.rule);
        production.describe_site(site) + &rule.map(|rule| format!(" ({rule})")).unwrap_or_default()
    };
    if let Some(reason) = &finding.reason {
        return vec![format!("There is no telling: {reason}.")];
    }
    let waiting = finding.waiting.iter().map(|waiter| {
        let (actor, state) = (&waiter.actor, production.name(waiter.state));
        match waiter.site {
            Some(site) if waiter.is_busy => format!("{actor} waits for ever at {}.", place(site)),
            Some(site) => format!(
                "{actor} waits for ever in the state `{state}`: no rule from {} on can match.",
                place(site)
            ),
            None => format!("{actor} waits for ever in the state `{state}`, which has no rules."),
        }
    });
    let missed = finding.missed.iter().map(|&(state, site)| match state {
        Some(state) => {
            format!("No run enters the state `{}`, at {}.", production.name(state), place(site))
        }
        None => format!("No run fires {}.", place(site)),
    });
    let fault = finding
        .fault
        .zip(finding.site)
        .map(|(kind, site)| format!("At {}, {}.", place(site), explain_fault(kind)));
    let impossible = match (finding.property, finding.verdict) {
        (Property::Possible, Verdict::Fails) => Some("No run makes this true.".into()),
        (Property::Starts, Verdict::Fails) => Some(
            "No scene of it can start on this stage; the warning `never-plays` says why.".into(),
        ),
        _ => None,
    };
    waiting.chain(missed).chain(fault).chain(impossible).collect()
}

/// The fields that a finding has whether or not there was a search.
fn verdict_json(
    production: &Production,
    location: Option<&str>,
    finding: &Finding,
    file: Option<PathBuf>,
) -> Json {
    let mut line = json!({"script": production.name(finding.script), "property": finding.property.as_str(), "verdict": finding.verdict.as_str()});
    line["severity"] =
        if finding.property.is_only_a_warning() { "warning" } else { "error" }.into();
    line["location"] = location.into();
    finding
        .site
        .iter()
        .flat_map(|&site| site_json(production, site))
        .for_each(|(key, value)| line[key] = value);
    let (sentences, missed) = (
        sentences(production, finding),
        finding.missed.iter().map(|&(state, site)| {
            site_json(production, site)
                .chain(state.map(|state| ("state", production.name(state).into())))
                .map(|(key, value)| (key.to_owned(), value))
                .collect::<serde_json::Map<_, _>>()
        }),
    );
    let extras = [
        ("message", (!sentences.is_empty()).then(|| sentences.join(" ").into())),
        ("reason", finding.reason.as_deref().map(Json::from)),
        ("missed", (!finding.missed.is_empty()).then(|| missed.collect())),
        ("replay", file.map(|file| file.to_string_lossy().into())),
    ];
    extras
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .for_each(|(key, value)| line[key] = value);
    line
}

fn finding_json(
    subject: &Subject,
    [states, bytes]: [usize; 2],
    bounds: &Bounds,
    finding: &Finding,
    file: Option<PathBuf>,
) -> io::Result<Json> {
    let mut line = verdict_json(subject.production(), Some(subject.location()), finding, file);
    line["bounds"] = json!({"cast": subject.cast().0, "props": subject.props().0, "inputs": subject.inputs(), "faults": bounds.most_faults, "events": bounds.most_events});
    (line["states"], line["bytes"]) = (states.into(), bytes.into());
    if let Some(witness) = &finding.witness {
        let mut trace = Vec::new();
        play(witness, false, |view, happening| {
            trace.extend(happening_json(view, happening));
            Ok(())
        })?;
        line["trace"] = trace.into();
    }
    Ok(line)
}

/// Plays a witness up to the point at which it has shown what it is for.
fn play(
    witness: &Witness,
    tracing: bool,
    mut tell: impl FnMut(&View, Happening) -> io::Result<()>,
) -> io::Result<()> {
    let mut started = 0;
    let audience = |view: &View, happening: Happening| {
        started += u64::from(matches!(happening, Happening::Event(Event::Started { .. })));
        if witness.actions.is_none_or(|needed| started <= needed) {
            tell(view, happening)
        } else {
            Ok(())
        }
    };
    Performance::new(&witness.production, tracing, audience)?.play().map(drop)
}
