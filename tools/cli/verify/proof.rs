//! What was found of one subject, put into words. It is plain data, so that it can be kept in a cache.

use std::io;
use std::path::{Path, PathBuf};

use loiter_compiler::tooling::{counted, printable};
use loiter_project::Production;
use loiter_runtime::Site;
use loiter_stage::site_json;
use loiter_verify::{Bounds, Finding, Method, Property, Report, Subject, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::telling::{command_for, sentences, story, trace};
use crate::report;

/// All that makes a difference to a proof but its subject.
#[derive(Clone, Copy, Debug)]
pub struct Wishes<'a> {
    pub bounds: Bounds,
    pub with_traces: bool,
    /// Where runs are saved.
    pub folder: Option<&'a Path>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Proof {
    pub title: String,
    bounds: Vec<String>,
    /// Such as "3 of 9 actors at terrace", unless the search had all that there can be.
    part: Option<String>,
    is_made_up: bool,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub script: String,
    /// With it, the name tells one script from any other.
    pub checksum: u32,
    pub property: Property,
    pub verdict: Verdict,
    pub method: Option<Method>,
    /// The text and the place of a `never` or `possible` row.
    pub row: String,
    pub cell: Option<u32>,
    /// The file, the line and the address of the cell to blame.
    pub place: Option<(PathBuf, u32, String)>,
    pub story: Vec<String>,
    pub sentences: Vec<String>,
    pub reason: Option<String>,
    /// How to see the run.
    pub advice: Option<String>,
    /// The text of a stage that plays it, until that is saved.
    pub run: Option<String>,
    /// The rest of its line of JSON.
    pub fields: Map<String, Json>,
}

impl Proof {
    pub fn of(subject: &Subject, report: &Report, wishes: Wishes) -> io::Result<Self> {
        let (faults, extent) = (wishes.bounds.most_faults, report.extent.as_ref());
        let title = match (subject.location(), subject.alike()) {
            (None, _) => "A routine".into(),
            (Some(name), 0) => name.into(),
            (Some(name), alike) => format!("{name}, and {} like it", counted(alike, "location")),
        };
        let list = |what, names: &[String], whole: usize| {
            let of = if whole > names.len() { format!(" (of {whole})") } else { String::new() };
            format!(
                "{what}: {}{of}",
                if names.is_empty() { "none".into() } else { names.join(", ") }
            )
        };
        let mut bounds = Vec::new();
        if let Some(extent) = extent {
            bounds =
                vec![list("Cast", &extent.cast.0, extent.cast.1), list("Props", &extent.props, 0)];
            let inputs = format!(
                "Inputs: {} (up to {} of an event waiting)",
                extent.inputs.join(", "),
                extent.most_events
            );
            bounds.extend((!extent.inputs.is_empty()).then_some(inputs));
            let unlisted = format!(
                "Not searched, since `inputs` leaves them out: {}",
                extent.unlisted.join(", ")
            );
            bounds.extend((!extent.unlisted.is_empty()).then_some(unlisted));
            bounds.push(format!(
                "Up to {} in a run. {} explored.",
                counted(faults.into(), "fault"),
                counted(report.states, "state")
            ));
        }
        let waiting = subject.events_waiting(&wishes.bounds).filter(|_| extent.is_none());
        bounds.extend(waiting.map(|most| format!("Up to {most} of an event waiting.")));
        let is_made_up = subject.production().stage.is_improvised;
        let part = extent.and_then(|extent| {
            let (cast, crowd) = (extent.cast.0.len(), extent.cast.1);
            match is_made_up {
                true => Some(format!(
                    "{} for {}",
                    counted(cast, "made-up actor"),
                    subject.production().name(subject.scripts().first()?.name)
                )),
                false => extent.has_part_of_the_cast().then(|| {
                    format!(
                        "{cast} of {crowd} actors at {}",
                        subject.location().unwrap_or_default()
                    )
                }),
            }
        });
        let shared = json!({
            "location": subject.location(),
            "bounds": {
                "cast": extent.map_or(&[][..], |it| &it.cast.0),
                "props": extent.map_or(&[][..], |it| &it.props),
                "inputs": extent.map_or(&[][..], |it| &it.inputs),
                "faults": faults,
                "events": extent.map(|it| it.most_events).or(waiting).unwrap_or(wishes.bounds.most_events),
            },
            "states": report.states,
            "bytes": report.bytes,
        });
        let entries =
            report.findings.iter().map(|finding| Entry::of(subject, finding, &shared, wishes));
        Ok(Self { title, bounds, part, is_made_up, entries: entries.collect::<io::Result<_>>()? })
    }

    /// The cast, if any verdict is only for that.
    pub fn limited_cast(&self) -> Option<&str> {
        let is_limited = |it: &Entry| {
            let of_every_run =
                if it.property == Property::Possible { Verdict::Fails } else { Verdict::Holds };
            (it.method, it.verdict) == (Some(Method::Search), of_every_run)
                && !it.property.is_only_a_warning()
        };
        self.part.as_deref().filter(|_| self.is_made_up || self.entries.iter().any(is_limited))
    }

    pub fn text(&self) -> Vec<String> {
        let mut lines = vec![String::new(), self.title.clone()];
        lines.extend(
            self.bounds
                .iter()
                .map(|line| format!("  {line}"))
                .chain(self.bounds.first().map(|_| String::new())),
        );
        for entry in &self.entries {
            let verdict = match entry.verdict {
                Verdict::Fails if entry.property.is_only_a_warning() => "warning",
                Verdict::Fails => "FAILS",
                other => other.as_str(),
            };
            let is_for_all = entry.verdict == Verdict::Holds
                && entry.method == Some(Method::Reasoning)
                && self.part.is_some();
            lines.push(format!(
                "  {verdict:<9}{}{}",
                entry.heading(),
                if is_for_all { ", also for a larger cast" } else { "" }
            ));
            lines.extend(entry.story.iter().map(|line| format!("        {line}")));
            lines.extend(
                entry
                    .explanation()
                    .chain(entry.advice.clone())
                    .map(|line| format!("           {line}")),
            );
        }
        lines.iter().map(|line| printable(line)).collect()
    }
}

impl Entry {
    fn of(subject: &Subject, finding: &Finding, shared: &Json, wishes: Wishes) -> io::Result<Self> {
        let production = subject.production();
        let script = subject.scripts().iter().find(|it| it.name == finding.script);
        let source = |site| site_json(production, site).map(|(key, value)| (key.to_owned(), value));
        let mut fields: Map<_, _> = finding
            .site
            .into_iter()
            .flat_map(source)
            .chain(shared.as_object().cloned().unwrap_or_default())
            .collect();
        let missed = finding.missed.iter().filter(|_| finding.verdict != Verdict::Holds).map(
            |&(state, site)| {
                source(site)
                    .chain(state.map(|state| ("state".into(), production.name(state).into())))
                    .collect::<Map<_, _>>()
            },
        );
        fields.extend((!finding.missed.is_empty()).then(|| ("missed".into(), missed.collect())));
        let (witness, failure) = (
            finding.witness.as_ref(),
            finding.witness.as_ref().filter(|_| finding.verdict == Verdict::Fails),
        );
        if let Some(witness) = witness.filter(|_| wishes.with_traces) {
            fields.insert("trace".into(), trace(witness)?.into());
        }
        let is_a_row = matches!(finding.property, Property::Never | Property::Possible);
        let cell = finding.site.and_then(|site| production.symbols.cell(site));
        let first_cell = script.and_then(|it| Some(Site::new(it.name, it.rules.first()?.cell)));
        let mut entry = Self {
            script: production.name(finding.script).into(),
            checksum: script.map_or(0, |it| it.checksum),
            property: finding.property,
            verdict: finding.verdict,
            method: finding.method,
            row: cell
                .filter(|_| is_a_row)
                .map(|cell| format!(" {}  ({cell})", cell.text))
                .unwrap_or_default(),
            cell: finding.site.map(|site| site.cell),
            place: finding.site.or(first_cell).and_then(|site| place_of(production, site)),
            story: failure.map(|it| story(it, finding)).transpose()?.unwrap_or_default(),
            sentences: sentences(production, finding),
            reason: finding.reason.clone(),
            advice: failure.and_then(|it| command_for(it, wishes.bounds.actors)),
            run: witness
                .zip(wishes.folder)
                .and_then(|(witness, folder)| run_file(&witness.production, finding, folder)),
            fields,
        };
        let waiter = finding.waiting.first();
        let site = waiter.and_then(|it| it.site).or(finding.site);
        let says = format!(
            "{} {}. {}",
            entry.heading(),
            entry.verdict.as_str(),
            entry.sentences.join(" ")
        );
        let shown = loiter_project::Finding {
            says: says.trim_end().into(),
            actor: waiter.map(|it| it.actor.clone()),
            cell: site.map(|site| production.describe_site(site)),
        };
        entry.run.iter_mut().for_each(|run| *run += &shown.text());
        Ok(entry)
    }

    /// Whether the two are about one property of one script.
    pub fn is_about(&self, other: &Self) -> bool {
        (&self.script, self.checksum, self.property)
            == (&other.script, other.checksum, other.property)
    }

    pub fn heading(&self) -> String {
        format!("{}: {}{}", self.script, self.property.as_str(), self.row)
    }

    pub fn explanation(&self) -> impl Iterator<Item = String> {
        let doubt = self.reason.as_ref().map(|reason| format!("There is no telling: {reason}."));
        doubt.into_iter().chain(self.sentences.iter().filter(|_| self.reason.is_none()).cloned())
    }

    pub fn json(&self) -> Json {
        let severity = if self.property.is_only_a_warning() { "warning" } else { "error" };
        let mut line = json!({"script": self.script, "property": self.property.as_str(), "verdict": self.verdict.as_str(), "severity": severity});
        let message =
            Some(self.explanation().collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty());
        let extras = [
            ("by", json!(self.method)),
            ("message", json!(message)),
            ("reason", json!(self.reason)),
        ];
        extras.into_iter().filter(|it| !it.1.is_null()).for_each(|(key, value)| line[key] = value);
        self.fields.iter().for_each(|(key, value)| line[key] = value.clone());
        line
    }
}

fn run_file(run: &Production, finding: &Finding, folder: &Path) -> Option<String> {
    if run.symbols.name(finding.script).is_none() {
        report::remark(
            "The run is not saved, because its file needs the names in the build's .sym file.",
        );
        return None;
    }
    if run.stage.playback.is_some() {
        Some(run.witness_file(folder))
    } else {
        run.reseeded_file(folder)
    }
}

/// Symbols name a file from the folder that holds the whole build, which is at or above each source.
fn place_of(production: &Production, site: Site) -> Option<(PathBuf, u32, String)> {
    let cell = production.symbols.cell(site)?;
    let sources = production.stage.sources.iter().filter_map(|it| std::path::absolute(it).ok());
    let mut files = sources
        .flat_map(|source| source.ancestors().map(|it| it.join(cell.file)).collect::<Vec<_>>());
    Some((
        files.find(|it| it.is_file()).unwrap_or_else(|| cell.file.into()),
        cell.row,
        cell.to_string(),
    ))
}
