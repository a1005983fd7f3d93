//! From what the search saw to a verdict on each property.

use loiter_runtime::bytecode::Script;
use loiter_runtime::{FaultKind, Site};

use crate::cast::Cut;
use crate::geometry::Geometry;
use crate::model::Model;
use crate::plan::{Exploration, Outline};
use crate::reasons::{doubt, gap};
use crate::retrace::{Goal, Run, retrace};
use crate::search::{Graph, StateId};
use crate::state::State;
use crate::steps::{Seats, Sighting, Stepper};
use crate::waiting::Standstills;
use crate::witness::{Witness, confirm};
use crate::{Finding, Property, Verdict};

const UNCONFIRMED: &str =
    "a run leads there if timers may run out in any order, but none was found on the real clock";

struct Judge<'a> {
    model: &'a Model<'a>,
    graph: &'a Graph,
    outline: Option<&'a Outline>,
    stepper: Stepper<'a>,
    /// Why not having seen something is no proof: in any search, and in the exact one.
    doubt: Option<String>,
    gap: Option<String>,
    findings: Vec<Finding>,
}

pub(crate) fn judge(model: &Model, found: &Exploration) -> Vec<Finding> {
    let (graph, outline) = (&found.graph, found.outline.as_ref());
    let (doubt, gap) = (doubt(model, found), gap(model, graph));
    let mut judge = Judge {
        model,
        graph,
        outline,
        stepper: Stepper::new(model),
        doubt,
        gap,
        findings: Vec::new(),
    };
    for (offer, (script, standstills)) in model.scripts.iter().zip(&found.standstills).enumerate() {
        for &entry in &script.never {
            let site = Site::new(script.name, script.cell_at(entry));
            judge.sighting(
                script,
                Property::Never,
                Some(site),
                Sighting::Fault(FaultKind::Never, site),
            );
        }
        for (row, &entry) in script.possible.iter().enumerate() {
            judge.sighting(
                script,
                Property::Possible,
                Some(Site::new(script.name, script.cell_at(entry))),
                Sighting::Possible(script.name, row),
            );
        }
        judge.standstills(offer, standstills);
        judge.faults(script);
        judge.coverage(script);
        judge.withhold(script);
    }
    judge.findings
}

impl Judge<'_> {
    fn sighting(
        &mut self,
        script: &Script,
        property: Property,
        site: Option<Site>,
        sighting: Sighting,
    ) {
        let (if_seen, if_not) = if property == Property::Possible {
            (Verdict::Holds, Verdict::Fails)
        } else {
            (Verdict::Fails, Verdict::Holds)
        };
        let mut finding = match self.graph.sightings.get(&sighting) {
            Some(sources) => {
                let witness = self.witness(&Goal::Sighting(sighting), sources).map(|found| found.0);
                self.seen(script, property, if_seen, witness)
            }
            None => self
                .unseen(script, property, if_not, |outline| !outline.sightings.contains(&sighting)),
        };
        finding.site = site;
        finding.fault =
            if let (Sighting::Fault(kind, _), Verdict::Fails) = (sighting, finding.verdict) {
                Some(kind)
            } else {
                None
            };
        self.findings.push(finding);
    }

    fn standstills(
        &mut self,
        offer: usize,
        Standstills { deadlocks, stuck, is_unsure }: &Standstills,
    ) {
        let script = self.model.scripts[offer];
        for (property, found) in [(Property::Deadlock, deadlocks), (Property::Stuck, stuck)] {
            let (ids, mut finding): (Vec<StateId>, _) = (
                found.iter().map(|found| found.0).collect(),
                self.unseen(script, property, Verdict::Holds, |outline| {
                    outline.rules_out(offer, property)
                }),
            );
            if !found.is_empty() {
                let (witness, run) = self
                    .witness(
                        &Goal::States(ids.iter().map(|&id| self.graph.key(id)).collect()),
                        &ids,
                    )
                    .unzip();
                finding = self.seen(script, property, Verdict::Fails, witness);
                let seats = run.as_ref().and_then(|run| {
                    found.iter().find(|found| self.graph.key(found.0) == run.last_key)
                });
                finding.waiting = run
                    .zip(seats)
                    .map(|(run, seats)| self.waiters(script, &run.last, seats.1))
                    .unwrap_or_default();
                finding.site = finding.waiting.iter().find_map(|waiter| waiter.site);
            } else if *is_unsure && finding.verdict == Verdict::Holds {
                (finding.verdict, finding.reason) = (
                    Verdict::Unknown,
                    Some("it took too long to tell whether one more actor would help".into()),
                );
            }
            self.findings.push(finding);
        }
    }

    fn waiters(&self, script: &Script, state: &State, seats: Seats) -> Vec<crate::Waiter> {
        let players =
            state.snapshot.players.iter().enumerate().filter(|(seat, _)| seats >> seat & 1 == 1);
        let waiter = |(_, player): (usize, &loiter_runtime::explore::Player)| {
            let first = [Some(player.state), None]
                .into_iter()
                .find_map(|state| script.rules_for(player.role.into(), state).first().copied());
            crate::Waiter {
                actor: self.model.cut.production.stage.actors[player.actor].name.clone(),
                state: script.states[usize::from(player.state)],
                is_busy: player.rule.is_some(),
                site: player
                    .rule
                    .or(first)
                    .map(|rule| Site::new(script.name, script.rules[usize::from(rule)].cell)),
            }
        };
        players.map(waiter).collect()
    }

    fn faults(&mut self, script: &Script) {
        let seen = self.graph.sightings.iter().filter_map(|(sighting, sources)| match *sighting {
            Sighting::Fault(kind, site)
                if site.script == script.name && kind != FaultKind::Never =>
            {
                Some((sources[0], site, kind.as_str(), kind))
            }
            _ => None,
        });
        let mut seen: Vec<_> = seen.collect();
        seen.sort_by_key(|&(source, site, word, _)| (source, site, word));
        for property in [Property::Spinning, Property::Fault] {
            let (before, is_its) = (self.findings.len(), |kind| {
                (kind == FaultKind::Spinning) == (property == Property::Spinning)
            });
            for &(_, site, _, kind) in seen.iter().filter(|fault| is_its(fault.3)).take(8) {
                self.sighting(script, property, Some(site), Sighting::Fault(kind, site));
            }
            // One line says it all: the first that is confirmed, if any is.
            let first = self
                .findings
                .drain(before..)
                .min_by_key(|finding| finding.verdict != Verdict::Fails);
            let is_one = |sighting: &Sighting| matches!(*sighting, Sighting::Fault(kind, site) if site.script == script.name && kind != FaultKind::Never && is_its(kind));
            self.findings.push(first.unwrap_or_else(|| {
                self.unseen(script, property, Verdict::Holds, |outline| {
                    !outline.sightings.iter().any(is_one)
                })
            }));
        }
    }

    fn coverage(&mut self, script: &Script) {
        let (site, is_seen) = (
            |rule: usize| Site::new(script.name, script.rules[rule].cell),
            |sighting| {
                // These are warnings, and one that may be false is better not given.
                self.graph.sightings.contains_key(&sighting)
                    || self.outline.is_some_and(|outline| {
                        !self.graph.is_complete() && outline.sightings.contains(&sighting)
                    })
            },
        );
        let first_rule = |state: u16| {
            (0..script.roles.len())
                .filter_map(|role| script.rules_for(role, Some(state)).first())
                .min()
                .copied()
        };
        let states = (0..script.states.len() as u16).filter(|&state| {
            !is_seen(Sighting::Entered(script.name, script.states[usize::from(state)]))
        });
        let states = states.filter_map(|state| {
            Some((Some(script.states[usize::from(state)]), site(first_rule(state)?.into())))
        });
        let rules = (0..script.rules.len())
            .map(site)
            .filter(|&site| !is_seen(Sighting::Fired(site)))
            .map(|site| (None, site));
        for (property, missed) in [
            (Property::UnreachableState, states.collect::<Vec<_>>()),
            (Property::UnfiredRule, rules.collect()),
        ] {
            let finding = match missed.first() {
                Some(&(_, site)) => Finding {
                    site: Some(site),
                    missed,
                    ..self.unseen(script, property, Verdict::Fails, |_| true)
                },
                None => Finding::new(script.name, property, Verdict::Holds),
            };
            self.findings.push(finding);
        }
    }

    /// Takes back the verdicts that may be due only to how the location was set up.
    fn withhold(&mut self, script: &Script) {
        let Cut { production, walks, .. } = self.model.cut;
        let mut actions = script.rules.iter().filter_map(|rule| rule.action.name());
        let walk =
            actions.find(|name| walks.contains(name)).filter(|_| Geometry::of(&[script]).measures);
        let is_unstarted = production.stage.is_improvised
            && !script.when.is_empty()
            && self.graph.is_complete()
            && !self
                .graph
                .sightings
                .keys()
                .any(|seen| matches!(seen, Sighting::Entered(name, _) if *name == script.name));
        let own = self.findings.iter_mut().filter(|finding| {
            finding.script == script.name
                && finding.verdict != Verdict::Unknown
                && !finding.property.is_only_a_warning()
        });
        for finding in own {
            let is_a_lack = finding.verdict == Verdict::Fails
                && matches!(
                    finding.property,
                    Property::Deadlock | Property::Stuck | Property::Possible
                );
            let reason = match walk {
                _ if production.is_unplayable(script.name) => "no scene of it ever starts".into(),
                _ if is_unstarted => {
                    "with the inputs that were guessed its `when` is never true, so give it a stage"
                        .into()
                }
                Some(walk) if is_a_lack => format!(
                    "it fails if nobody moves, but `{}` is a walk and the script measures where actors are",
                    production.name(walk)
                ),
                _ => continue,
            };
            (finding.verdict, finding.reason) = (Verdict::Unknown, Some(reason));
        }
    }

    fn witness(&mut self, goal: &Goal, sources: &[StateId]) -> Option<(Witness, Run)> {
        let ways: Vec<Vec<&[u8]>> = sources.iter().map(|&id| self.graph.way_to(id)).collect();
        // A longer abstract run is tried last, since the clock may allow a shorter one off these ways.
        let (shortest, longer) =
            ways.split_at(ways.partition_point(|way| way.len() == ways[0].len()));
        let tries = shortest
            .iter()
            .map(|way| Some(&way[..]))
            .chain([None])
            .chain(longer.iter().map(|way| Some(&way[..])));
        tries.into_iter().find_map(|way| {
            let run = retrace(&mut self.stepper, goal, way, self.graph.reads_the_date)?;
            Some((confirm(self.model, &run, goal)?, run))
        })
    }

    fn seen(
        &self,
        script: &Script,
        property: Property,
        verdict: Verdict,
        witness: Option<Witness>,
    ) -> Finding {
        match witness {
            Some(_) => Finding { witness, ..Finding::new(script.name, property, verdict) },
            None => Finding {
                reason: Some(UNCONFIRMED.into()),
                ..Finding::new(script.name, property, Verdict::Unknown)
            },
        }
    }

    fn unseen(
        &self,
        script: &Script,
        property: Property,
        verdict: Verdict,
        rules_it_out: impl Fn(&Outline) -> bool,
    ) -> Finding {
        let reason = self
            .doubt
            .clone()
            .or(self.gap.clone().filter(|_| !self.outline.is_some_and(rules_it_out)));
        let verdict = if reason.is_some() { Verdict::Unknown } else { verdict };
        Finding { reason, ..Finding::new(script.name, property, verdict) }
    }
}
