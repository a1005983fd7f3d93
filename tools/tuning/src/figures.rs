//! Plays one run, and takes a figure of it for each target.

use std::io;

use loiter_project::Production;
use loiter_project::stage::{Time, When, micros};
use loiter_project::tuning::{Measure, Target};
use loiter_runtime::{ActorId, Event, LocationId, Name};
use loiter_stage::{Audience, Happening, Outcome, Performance, Verdict, View, describe_fault};
use rustc_hash::FxHashMap;

/// A value that is wanted `during` some hours is read so often in each.
const READINGS_AN_HOUR: f64 = 6.0;

/// Follows the actions and states that the targets name.
struct Observer<'a> {
    targets: &'a [Target],
    counts: Vec<u64>,
    longest: Vec<Time>,
    /// By target, actor, and for a state its scene.
    stretches: FxHashMap<(usize, ActorId, Option<LocationId>), Stretch>,
    scripts: FxHashMap<LocationId, Name>,
    fault: Option<String>,
}

#[derive(Clone, Copy)]
struct Stretch {
    since: Time,
    /// When it broke off, if it has. It goes on if the action starts again in the same moment.
    until: Option<Time>,
}

/// On failure, why the run counts for nothing.
pub(crate) fn figures(production: &Production) -> Result<Vec<f64>, String> {
    let (targets, end) = (&production.stage.targets[..], micros(production.stage.seconds));
    let (counts, longest) = (vec![0; targets.len()], vec![0; targets.len()]);
    let (stretches, scripts) = Default::default();
    let observer = Observer { targets, counts, longest, stretches, scripts, fault: None };
    let follows_states = targets.iter().any(|it| matches!(it.measure, Measure::Longest(_)));
    let mut performance =
        Performance::before(production, follows_states, observer).map_err(|it| it.to_string())?;
    // By target, and then by the time of day.
    let mut readings: Vec<_> =
        targets.iter().map(|it| vec![Vec::new(); hours_of(it).len()]).collect();
    let (mut earliest, mut now) = (0, 0);
    while earliest <= end {
        while performance.step(now).map_err(|error| error.to_string())? {}
        let view = performance.view();
        let due: Vec<_> = targets.iter().map(|it| next_reading(it, view, earliest, end)).collect();
        now = due.iter().flatten().map(|it| it.0).min().unwrap_or(end).min(end);
        while performance.step(now).map_err(|error| error.to_string())? {}
        for (at, target) in targets.iter().enumerate() {
            if let Some((_, reading)) = due[at].filter(|it| it.0 == now)
                && let Measure::Value(question, _) = &target.measure
            {
                let value = performance.view().work_out(question);
                readings[at][reading]
                    .push(value.map_err(|why| format!("{}: {why}", target.title))?);
            }
        }
        earliest = now + 1;
    }
    let observer = performance.parts().1;
    observer.fault.take().map_or(Ok(()), Err)?;
    for (&(target, ..), stretch) in observer.stretches.iter().filter(|it| it.1.until.is_none()) {
        observer.longest[target] = observer.longest[target].max(end - stretch.since);
    }
    let mean = |all: &Vec<f64>| all.iter().sum::<f64>() / all.len() as f64;
    let figure = |(at, target): (usize, &Target)| match target.measure {
        Measure::Count(_) | Measure::Unmet => Ok(observer.counts[at] as f64),
        Measure::Longest(_) => Ok(observer.longest[at] as f64 / 1e6),
        Measure::Value(..) if readings[at].iter().any(Vec::is_empty) => {
            Err(format!("the run is too short for {}", target.title))
        }
        Measure::Value(..) => Ok(mean(&readings[at].iter().map(mean).collect())),
    };
    targets.iter().enumerate().map(figure).collect()
}

/// The hours at which a target's value is read. `None` is the end of the run.
fn hours_of(target: &Target) -> Vec<Option<f64>> {
    match target.measure {
        Measure::Value(_, Some(When::At(hour) | When::By(hour))) => vec![Some(hour)],
        Measure::Value(_, Some(When::During(from, to))) => {
            let hours = if to > from { to - from } else { to + 24.0 - from };
            let readings = 0..(hours * READINGS_AN_HOUR).ceil() as u32;
            readings.map(|it| Some((from + f64::from(it) / READINGS_AN_HOUR) % 24.0)).collect()
        }
        Measure::Value(_, None) => vec![None],
        Measure::Longest(_) | Measure::Count(_) | Measure::Unmet => Vec::new(),
    }
}

/// The first time from `earliest` on at which a target's value is to be read, and which of its hours that is.
fn next_reading(target: &Target, view: &View, earliest: Time, end: Time) -> Option<(Time, usize)> {
    // Hours are rounded, so the reading that has just been taken could seem to be still ahead.
    const SAME_MOMENT: Time = 1_000;
    let day = view.world().day_length().as_micros() as i64;
    let time_of = |hour: f64| {
        // A run that starts at midnight has not been through 24:00.
        let earliest = if earliest == 0 && hour < 24.0 { 0 } else { earliest + SAME_MOMENT } as i64;
        let hours = hour - view.time_of_day().1;
        let time = view.now() as i64 + (hours / 24.0 * day as f64 / 1e2).round() as i64 * 100;
        (earliest + (time - earliest).rem_euclid(day)) as Time
    };
    hours_of(target).into_iter().map(|hour| hour.map_or(end, time_of)).zip(0..).min()
}

impl Audience for Observer<'_> {
    const OVERHEARS: bool = true;

    fn hear(&mut self, view: &View, happening: Happening) -> io::Result<()> {
        if let Happening::Judged(Verdict { outcome: Outcome::Unmet(_), .. }) = happening {
            let counts = self.targets.iter().zip(&mut self.counts);
            counts.filter(|it| matches!(it.0.measure, Measure::Unmet)).for_each(|it| *it.1 += 1);
        }
        let (Happening::Event(event) | Happening::Unseen(event)) = happening else { return Ok(()) };
        match event {
            Event::SceneStarted { location, script, .. } => {
                _ = self.scripts.insert(location, script)
            }
            Event::Fault { kind, site, .. } if self.fault.is_none() => {
                self.fault = Some(describe_fault(view, kind, site));
            }
            _ => {}
        }
        for (at, target) in self.targets.iter().enumerate() {
            match (&target.measure, event) {
                // One that comes into sight or goes out of it is told of again, with time elapsed.
                (&Measure::Count(name), Event::Started { action, elapsed, .. }) => {
                    self.counts[at] += u64::from(action == name && elapsed == 0.0);
                }
                (&Measure::Longest(name), _) => self.follow(at, name, view, event),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Observer<'_> {
    fn follow(&mut self, target: usize, name: Name, view: &View, event: Event) {
        let (key, is_in_it) = match event {
            Event::Started { actor, action, .. } => ((target, actor, None), action == name),
            Event::Finished { actor, .. }
            | Event::Failed { actor, .. }
            | Event::Cancelled { actor, .. } => ((target, actor, None), false),
            Event::Entered { location, actor, state, .. } => {
                ((target, actor, Some(location)), state == name)
            }
            Event::Left { location, actor, .. } => ((target, actor, Some(location)), false),
            Event::Joined { location, actor, role, .. } => (
                (target, actor, Some(location)),
                self.first_state(view, location, role) == Some(name),
            ),
            _ => return,
        };
        let (now, step) = (view.now(), micros(view.production().stage.step));
        let goes_on = |it: &Stretch| it.until.is_none_or(|until| now <= until + step);
        match self.stretches.get(&key).copied() {
            earlier if is_in_it => {
                let since = earlier.filter(goes_on).map_or(now, |it| it.since);
                self.stretches.insert(key, Stretch { since, until: None });
            }
            Some(Stretch { since, until: None }) => {
                self.longest[target] = self.longest[target].max(now - since);
                self.stretches.insert(key, Stretch { since, until: Some(now) });
            }
            _ => {}
        }
    }

    fn first_state(&self, view: &View, location: LocationId, role: Name) -> Option<Name> {
        let playing = *self.scripts.get(&location)?;
        let script = view.production().program.images().find(|script| script.name == playing)?;
        Some(script.states[usize::from(script.roles.iter().find(|it| it.name == role)?.start)])
    }
}
