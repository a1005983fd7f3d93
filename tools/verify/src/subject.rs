//! One thing to verify, and the order in which the ways to a verdict are tried on it.

use std::cell::OnceCell;
use std::io;
use std::rc::Rc;

use loiter_project::Production;
use loiter_runtime::Name;
use loiter_runtime::bytecode::Script;
use rustc_hash::FxHashMap;

use crate::bounds::{Bounds, MOST_ACTORS, Progress};
use crate::cast::{Cut, Reach};
use crate::casting::{self, enough_for_a_made_up_stage};
use crate::conclusions;
use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::lives::Lives;
use crate::plan::{self, Aim};
use crate::play::{Effort, Played};
use crate::property::Verdict;
use crate::reasoning::{Proved, Reasoning};
use crate::report::{Extent, Report};
use crate::sorting::Sorted;
use crate::steps::Sighting;
use crate::verdicts;

/// By default no larger cast is searched.
const LARGEST_DEFAULT_CAST: usize = 8;
/// The states for a cast that is too small to prove anything.
const FIRST_LOOK: usize = 6_000;
/// A cast grows by one while its search has taken fewer states than the first, and the next may take the second.
const GROWTH: [usize; 2] = [4_000, 25_000];

/// A routine, or one location and the others that it stands for.
pub struct Subject<'a> {
    whole: Rc<Whole<'a>>,
    /// The first is the one that is searched. A routine has none.
    locations: Vec<usize>,
    scripts: Vec<&'a Script>,
    /// Why there can be no search.
    obstacle: Option<String>,
}

/// What the subjects of one stage have in common.
struct Whole<'a> {
    sorted: Sorted<'a>,
    reasoning: OnceCell<Option<Reasoning<'a>>>,
    plays: [OnceCell<Played>; 2],
}

impl<'a> Subject<'a> {
    /// One for each kind of location on a stage that offers a script, and one for each routine.
    pub fn all_of(production: &'a Production, bounds: &Bounds) -> Vec<Self> {
        let whole = Rc::new(Whole {
            sorted: Sorted::of(production),
            reasoning: OnceCell::new(),
            plays: Default::default(),
        });
        let (mut subjects, mut by_likeness, lives) =
            (Vec::<Self>::new(), FxHashMap::default(), Lives::of(production));
        for (location, place) in
            production.stage.locations.iter().enumerate().filter(|it| !it.1.scripts.is_empty())
        {
            let scripts = whole.sorted.scripts_at(location);
            let obstacle = lives.touching(location, &scripts);
            let likeness = obstacle.clone().unwrap_or_else(|| {
                let [near, afar] = [Reach::Near, Reach::Afar].map(|reach| {
                    Cut::new(
                        &whole.sorted,
                        location,
                        reach,
                        Some(bounds.actors.unwrap_or(LARGEST_DEFAULT_CAST)),
                        bounds,
                    )
                });
                near.likeness() + &afar.likeness()
            });
            let first = *by_likeness.entry((&place.scripts, likeness)).or_insert(subjects.len());
            match subjects.get_mut(first) {
                Some(subject) => subject.locations.push(location),
                None => subjects.push(Self {
                    whole: whole.clone(),
                    locations: vec![location],
                    scripts,
                    obstacle,
                }),
            }
        }
        let routines = production.played_scripts().into_iter().filter(|it| it.lives.is_routine);
        subjects.extend(routines.map(|script| Self {
            whole: whole.clone(),
            locations: Vec::new(),
            scripts: vec![script],
            obstacle: Some("the search does not follow routines".into()),
        }));
        subjects
    }

    /// Works on all cores.
    pub fn verify(
        &self,
        bounds: &Bounds,
        progress: &mut dyn FnMut(Progress),
    ) -> io::Result<Report> {
        let production = self.production();
        let reasoning = self.whole.reasoning.get_or_init(|| Reasoning::of(production));
        let prove = |script: &&Script| {
            let proved = reasoning
                .as_ref()
                .map(|it| it.proved(script, &self.locations, bounds))
                .unwrap_or_default();
            (
                script.name,
                if bounds.reasons {
                    proved
                } else {
                    let Proved { risks, growing, endless, .. } = proved;
                    Proved { risks, growing, endless, ..Proved::default() }
                },
            )
        };
        let proved: FxHashMap<Name, Proved> = self.scripts.iter().map(prove).collect();
        let evidence = |effort: Effort| Evidence {
            production,
            locations: &self.locations,
            proved: &proved,
            played: self.whole.plays[effort as usize]
                .get_or_init(|| Played::of(production, effort, bounds)),
            has_a_chosen_cast: bounds.actors.is_some(),
        };
        let mut report = match &self.obstacle {
            Some(reason) => Report {
                findings: self
                    .scripts
                    .iter()
                    .flat_map(|it| Finding::all_unknown(it, reason))
                    .collect(),
                ..Report::default()
            },
            None => self.search(&evidence(Effort::Brief), bounds, progress)?,
        };
        for effort in [Effort::Brief, Effort::Long] {
            conclusions::draw(&mut report, &self.scripts, &evidence(effort));
            if !conclusions::could_gain_by_play(&report, &self.scripts) {
                break;
            }
        }
        conclusions::doubt_endless_waits(&mut report, &self.scripts, &proved, production);
        conclusions::add_starts(&mut report, &self.scripts, production);
        Ok(report)
    }

    /// Its stage, its scripts and their symbols.
    pub fn production(&self) -> &'a Production {
        self.whole.sorted.production
    }

    /// Those that the location offers, or the routine.
    pub fn scripts(&self) -> &[&'a Script] {
        &self.scripts
    }

    /// The location's name. `None` for a routine.
    pub fn location(&self) -> Option<&'a str> {
        self.locations.first().map(|&at| &*self.production().stage.locations[at].name)
    }

    /// How many events of one name reasoning lets wait at once. `None` if the stage raises none for its scripts.
    pub fn events_waiting(&self, bounds: &Bounds) -> Option<usize> {
        let most = self.scripts.iter().map(|it| self.whole.sorted.piles.to_reason(it)).max();
        most.filter(|&it| it > 0).map(|it| it.max(bounds.most_events))
    }

    /// How many more locations of the stage are like it.
    pub fn alike(&self) -> usize {
        self.locations.len().saturating_sub(1)
    }

    /// A small cast soon shows most failures. A proof needs one that could break each property.
    fn search(
        &self,
        evidence: &Evidence,
        bounds: &Bounds,
        progress: &mut dyn FnMut(Progress),
    ) -> io::Result<Report> {
        let (sorted, location, production) =
            (&self.whole.sorted, self.locations[0], self.production());
        let mut attempt = |sorted: &Sorted, size, bounds: &Bounds, doubt| {
            attempt((sorted, location), size, bounds, &Aim { evidence, doubt }, progress)
        };
        let is_made_up = production.stage.is_improvised;
        let usual = Cut::new(sorted, location, Reach::Afar, None, bounds);
        let enough = if is_made_up {
            enough_for_a_made_up_stage(sorted, &self.scripts)
        } else {
            usual.enough
        };
        if bounds.actors.is_some() || !conclusions::needs_a_search(&self.scripts, evidence.proved) {
            let doubt =
                (bounds.actors.is_none() && enough > usual.size).then(|| casting::too_few(enough));
            return attempt(sorted, bounds.actors, bounds, doubt);
        }
        let mut report = if enough > usual.size {
            let brief = Bounds { most_states: bounds.most_states.min(FIRST_LOOK), ..*bounds };
            let first = attempt(sorted, None, &brief, Some(casting::too_few(enough)))?;
            if enough > LARGEST_DEFAULT_CAST {
                return Ok(first);
            }
            let larger = is_made_up.then(|| {
                let mut larger = production.improvised(&self.scripts, Some(enough));
                larger.stage.notes = production.stage.notes.clone();
                larger
            });
            let other = larger.as_ref().map(Sorted::of);
            attempt(other.as_ref().unwrap_or(sorted), Some(enough), bounds, None)?
                .with_runs_of(first)
        } else {
            attempt(sorted, None, bounds, None)?
        };
        let (mut size, mut cost) = (enough.max(usual.size), report.states);
        while size < usual.crowd.min(LARGEST_DEFAULT_CAST)
            && cost < GROWTH[0]
            && report.proofs_by_search() > 0
        {
            let larger = attempt(
                sorted,
                Some(size + 1),
                &Bounds { most_states: bounds.most_states.min(GROWTH[1]), ..*bounds },
                None,
            )?;
            let is_worse = |(new, old): (&Finding, &Finding)| {
                new.verdict == Verdict::Unknown && old.verdict != Verdict::Unknown
            };
            let is_spent = larger.states >= GROWTH[0]
                && larger.findings.iter().zip(&report.findings).any(is_worse);
            (size, cost) = (size + 1, larger.states);
            report =
                if is_spent { report.with_runs_of(larger) } else { larger.with_runs_of(report) };
        }
        Ok(report)
    }
}

fn attempt(
    (sorted, location): (&Sorted, usize),
    size: Option<usize>,
    bounds: &Bounds,
    aim: &Aim,
    progress: &mut dyn FnMut(Progress),
) -> io::Result<Report> {
    let [near, afar] =
        [Reach::Near, Reach::Afar].map(|reach| Cut::new(sorted, location, reach, size, bounds));
    let stage = &afar.production.stage;
    if afar.size.max(near.size) > MOST_ACTORS {
        let reason =
            format!("it takes more than {MOST_ACTORS} actors, which are too many to search");
        let scripts = sorted.scripts_at(location).into_iter();
        let findings = scripts.flat_map(|it| Finding::all_unknown(it, &reason)).collect();
        return Ok(Report { findings, ..Report::default() });
    }
    let models =
        plan::Models::of(&near, &afar, aim.evidence.proved, bounds).map_err(io::Error::other)?;
    let found = plan::explore(&models, aim, bounds, progress);
    let started =
        found.graph.sightings.keys().filter_map(|it| {
            if let Sighting::Entered(script, _) = *it { Some(script) } else { None }
        });
    let mut inputs: Vec<String> =
        afar.inputs.iter().map(|input| input.statement.text.clone()).collect();
    inputs.dedup();
    let extent = Extent {
        cast: (stage.actors[..afar.size].iter().map(|it| it.name.clone()).collect(), afar.crowd),
        props: stage.props.iter().map(|it| it.name.clone()).collect(),
        inputs,
        unlisted: afar.unlisted.clone(),
        most_events: afar.most_events,
    };
    let findings = verdicts::judge(&models, &found, aim);
    Ok(Report {
        findings,
        extent: Some(extent),
        states: found.states,
        bytes: found.bytes,
        started: started.collect(),
    })
}
