//! Puts a finding into sentences, and its run into a story.

use std::collections::HashSet;
use std::io;

use loiter_project::Production;
use loiter_runtime::{Event, Site};
use loiter_stage::{Happening, Performance, View, clock, happening_json};
use loiter_verify::{Finding, Property, Verdict, Witness};
use serde_json::Value as Json;

use crate::story::{Story, explain_fault};

/// Of a run of the whole stage, only the end is told.
const LAST_LINES: usize = 12;

pub fn story(witness: &Witness, finding: &Finding) -> io::Result<Vec<String>> {
    let (mut story, mut text, mut is_over) = (Story::of_a_witness(), Vec::new(), false);
    let is_whole = witness.production.stage.playback.is_none();
    play(witness, true, |view, happening| {
        let location = match happening {
            Happening::Event(
                Event::Started { location, .. }
                | Event::Fired { location, .. }
                | Event::Joined { location, .. }
                | Event::Left { location, .. }
                | Event::Fault { location, .. },
            ) => Some(location),
            Happening::Event(_) if is_whole => return Ok(()),
            _ => None,
        };
        let is_elsewhere =
            location.zip(witness.location).is_some_and(|(it, shown)| it != view.locations[shown]);
        if is_over || is_elsewhere {
            return Ok(());
        }
        is_over = is_whole
            && matches!(happening, Happening::Event(Event::Fault { site, .. }) if Some(site) == finding.site);
        story.tell(&mut text, view, happening)
    })?;
    let mut lines = folded(&String::from_utf8_lossy(&text));
    if is_whole && lines.len() > LAST_LINES {
        lines.splice(..lines.len() - LAST_LINES, ["   (this is only the end of the run)".into()]);
    }
    Ok(lines)
}

pub fn trace(witness: &Witness) -> io::Result<Vec<Json>> {
    let mut trace = Vec::new();
    play(witness, false, |view, happening| {
        trace.extend(happening_json(view, happening));
        Ok(())
    })?;
    Ok(trace)
}

/// How to open a run of the whole stage, which needs only its seed.
pub fn command_for(witness: &Witness, actors: Option<usize>) -> Option<String> {
    let stage = &witness.production.stage;
    let path = stage.file.as_deref().or(stage
        .sources
        .first()
        .filter(|_| stage.is_improvised)
        .map(|it| &**it));
    let cast = actors
        .filter(|_| stage.file.is_none())
        .map(|count| format!(" --actors {count}"))
        .unwrap_or_default();
    let path = path.map_or_else(|| "STAGE".into(), |it| quoted(&it.to_string_lossy()));
    stage.playback.is_none().then(|| {
        format!(
            "It happens at {} in: loiter debug {path} --seed {}{cast}",
            clock(stage.seconds),
            stage.seed
        )
    })
}

pub fn quoted(path: &str) -> String {
    if path.contains(' ') { format!("\"{path}\"") } else { path.into() }
}

/// What there is to say beyond the verdict.
pub fn sentences(production: &Production, finding: &Finding) -> Vec<String> {
    let place = |site: Site| {
        let rule = production.symbols.cell(site).and_then(|cell| cell.rule);
        production.describe_site(site) + &rule.map(|rule| format!(" ({rule})")).unwrap_or_default()
    };
    let waiting = finding.waiting.iter().map(|waiter| {
        let (actor, state) = (&waiter.actor, production.name(waiter.state));
        match waiter.site {
            _ if finding.property == Property::Starved => format!(
                "From here on, {actor} can wait for ever while others of its role keep firing {}.",
                finding.site.map(place).unwrap_or_default()
            ),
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
