//! Plays the whole stage with several seeds. That proves nothing impossible, but all that it shows is real.

use std::io;

use loiter_project::Production;
use loiter_project::stage::{LONGEST_SECONDS, Time};
use loiter_runtime::{Event, FailReason, FaultKind, LeaveReason, LocationId, Name, Site};
use loiter_stage::{Audience, Happening, Performance, View};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bounds::Bounds;
use crate::steps::Sighting;

#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Brief,
    Long,
}

#[derive(Default)]
pub(crate) struct Played {
    /// The first time at each location.
    pub sightings: FxHashMap<Sighting, FxHashMap<Option<usize>, Sighted>>,
    /// By script, those among the sightings, in order.
    pub faults: FxHashMap<Name, Vec<(FaultKind, Site)>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sighted {
    pub seed: u64,
    pub time: Time,
    /// `None` in a routine, and for a `possible` row.
    pub location: Option<usize>,
    pub actor: Option<usize>,
}

/// The watcher of one run.
#[derive(Default)]
struct Notes {
    seen: FxHashMap<(Sighting, Option<usize>), (Time, Option<usize>)>,
    playing: FxHashMap<LocationId, Name>,
    /// Ticks and happenings so far.
    work: usize,
    stops_at_a_mishap: bool,
    is_over: bool,
}

impl Played {
    /// How long it plays depends on how much happens, and not on the stage's `seconds`.
    pub fn of(production: &Production, effort: Effort, bounds: &Bounds) -> Self {
        let (seeds, work) = match effort {
            _ if !bounds.plays || production.stage.playback.is_some() => (0, 0),
            Effort::Brief => (4, 6_000),
            Effort::Long => (8, 60_000),
        };
        let seeds: Vec<u64> =
            (0..seeds).map(|nth| production.stage.seed.wrapping_add(nth)).collect();
        let runs: Vec<Notes> =
            seeds.par_iter().map(|&seed| run(production, seed, work, bounds)).collect();
        // A run that does not look for these rows has no fault in them.
        let possibles = production
            .played_scripts()
            .into_iter()
            .flat_map(|it| it.possible.iter().map(|&row| Site::new(it.name, it.cell_at(row))));
        let (possibles, mut played) = (possibles.collect::<FxHashSet<_>>(), Self::default());
        for (&seed, notes) in seeds.iter().zip(runs) {
            for ((sighting, location), (time, actor)) in notes.seen {
                let sighted = Sighted { seed, time, location, actor };
                let first = played
                    .sightings
                    .entry(sighting)
                    .or_default()
                    .entry(location)
                    .or_insert(sighted);
                *first = if time < first.time { sighted } else { *first };
            }
        }
        for sighting in played.sightings.keys() {
            if let Sighting::Fault(kind, site) = *sighting
                && !possibles.contains(&site)
            {
                played.faults.entry(site.script).or_default().push((kind, site));
            }
        }
        played
            .faults
            .values_mut()
            .for_each(|faults| faults.sort_by_key(|it| (it.1, it.0.as_str())));
        played
    }
}

fn run(production: &Production, seed: u64, work: usize, bounds: &Bounds) -> Notes {
    let mut production = production.clone();
    let stage = &mut production.stage;
    (stage.seed, stage.seconds, stage.resave_every) = (seed, LONGEST_SECONDS, None);
    stage.expectations.clear();
    let work = work + 20 * stage.actors.len();
    let mut notes = Notes { stops_at_a_mishap: bounds.most_faults == 0, ..Notes::default() };
    // A stage that the runtime refuses has been played as far as it goes.
    let Ok(mut performance) = Performance::before(&production, true, &mut notes) else {
        return Notes::default();
    };
    performance.seek_possibles();
    let mut known = 0;
    while performance.step(Time::MAX).unwrap_or(false) {
        let (view, notes) = performance.parts();
        for &(script, row) in &view.possibles_so_far()[known..] {
            notes.note(view, Sighting::Possible(script, row), LocationId::NOWHERE, None);
        }
        (known, notes.work) = (view.possibles_so_far().len(), notes.work + 1);
        if notes.is_over || notes.work > work {
            break;
        }
    }
    drop(performance);
    notes
}

impl Notes {
    fn note(
        &mut self,
        view: &View,
        sighting: Sighting,
        location: LocationId,
        actor: Option<usize>,
    ) {
        if !self.is_over {
            let location = (location != LocationId::NOWHERE).then(|| location.index());
            self.seen.entry((sighting, location)).or_insert((view.now(), actor));
        }
    }
}

impl Audience for &mut Notes {
    fn hear(&mut self, view: &View, happening: Happening) -> io::Result<()> {
        self.work += 1;
        self.is_over |= self.stops_at_a_mishap && is_a_mishap(view, happening);
        match happening {
            Happening::Event(Event::SceneStarted { location, script, .. }) => {
                _ = self.playing.insert(location, script)
            }
            Happening::Event(Event::Fault { location, kind, site, .. }) => {
                // A crowd that spins takes very long, and tells of little.
                let actors = view.production().stage.actors.len();
                self.work += if kind == FaultKind::Spinning { actors * actors } else { 0 };
                self.note(view, Sighting::Fault(kind, site), location, None)
            }
            Happening::Event(Event::Fired { location, site, .. }) => {
                self.note(view, Sighting::Fired(site), location, None)
            }
            Happening::Event(Event::Entered { location, actor, state, .. }) => {
                let script = self
                    .playing
                    .get(&location)
                    .copied()
                    .or_else(|| Some(view.world().routine(actor).ok()??.script));
                script.into_iter().for_each(|it| {
                    self.note(
                        view,
                        Sighting::Entered(it, state),
                        location,
                        Some(view.cast_number(actor)),
                    )
                });
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether it is one of the faults that a game may cause.
fn is_a_mishap(view: &View, happening: Happening) -> bool {
    match happening {
        Happening::Despawned(name) => {
            view.production().stage.props.iter().any(|it| it.name == name)
        }
        Happening::Event(Event::Failed { reason, .. }) => reason == FailReason::Reported,
        Happening::Event(Event::Left { reason, .. }) => {
            matches!(reason, LeaveReason::Stopped | LeaveReason::TakenOut | LeaveReason::Despawned)
        }
        _ => false,
    }
}
