//! From what the searches saw to a verdict on each property.

use loiter_runtime::bytecode::Script;
use loiter_runtime::explore::Player;
use loiter_runtime::{FaultKind, Site};

use crate::evidence::Evidence;
use crate::finding::{Finding, Method, Waiter, Witness};
use crate::model::Model;
use crate::plan::{Aim, Exploration, Models, Outline};
use crate::property::{Property, Verdict};
use crate::reasons::{doubt, left_out};
use crate::retrace::{Goal, Run, retrace};
use crate::steps::{Sighting, Stepper};
use crate::ways::StateId;
use crate::witness::confirm;

const UNCONFIRMED: &str =
    "a run leads there if timers may run out in any order, but none was found on the real clock";
const ONLY_WIDER: &str = "a run leads there if actors may come in any order, stay away or stand anywhere, but no real one was found";
const AT_FATES_MERCY: &str =
    "the only way on may depend on which timer runs out first, or on where things stand";
/// With more actors than this, a few rounds for each come to more than a scene may take to settle.
const THRONG: usize = 16;
const LARGE_GRAPH: usize = 20_000;
/// So many different faults are tried for a run that can be confirmed.
const MOST_FAULTS: usize = 8;

struct Judge<'a> {
    models: &'a Models<'a>,
    found: &'a Exploration,
    evidence: &'a Evidence<'a>,
    stepper: Stepper<'a>,
    /// Why a run of the exact search may not be one of the stage.
    unreal: Option<String>,
    /// Why what it lacks may yet come.
    excuse: Option<String>,
}

/// In the order of the location's scripts in the program.
pub(crate) fn judge(models: &Models, found: &Exploration, aim: &Aim) -> Vec<Finding> {
    let (exact, cut) = (&models.exact, models.exact.cut);
    let walk = cut.walk.filter(|_| cut.geometry.measures).map(|walk| {
        format!("it goes so if nobody moves, but `{}` is a walk and the script measures where actors are", cut.production.name(walk))
    });
    let unreal = left_out(exact).find(|it| it.invents_runs).map(|it| it.reason.clone()).or(walk);
    let moves = models.coarse.looseness.is_adrift && cut.geometry.measures;
    let excuse = (doubt(exact, Some(&found.graph))
        .or_else(|| left_out(&models.coarse).next().map(|it| it.reason.clone())))
    .or_else(|| {
        (cut.crowd < models.coarse.cut.crowd)
            .then(|| "it fails unless someone walks over from another location".into())
    })
    .or_else(|| {
        moves.then(|| {
            "it fails if nothing moves, but the stage moves what the script measures".into()
        })
    });
    let mut judge = Judge {
        models,
        found,
        evidence: aim.evidence,
        stepper: Stepper::new(exact),
        unreal,
        excuse,
    };
    let mut findings = Vec::new();
    for script in &cut.scripts {
        let offer = exact.scripts.iter().position(|it| it.name == script.name).unwrap_or(0);
        for mut finding in Finding::all_unknown(script, "") {
            judge.judge(&mut finding, offer);
            if finding.verdict == Verdict::Holds
                && finding.witness.is_none()
                && aim.evidence.rules_out(&finding)
            {
                finding.method = Some(Method::Reasoning);
            }
            let seats = script
                .roles
                .iter()
                .map(|it| it.max.map_or(usize::MAX, usize::from))
                .fold(0, usize::saturating_add);
            let is_a_throng =
                seats.min(models.coarse.cut.crowd) > THRONG && !aim.evidence.has_a_chosen_cast;
            if is_a_throng
                && (finding.property, finding.verdict, finding.method)
                    == (Property::Spinning, Verdict::Holds, Some(Method::Search))
            {
                finding.withdraw("so many actors can be in the scene that a chain from one to the next could use up its rounds. With --actors it is proved for fewer");
            }
            findings.push(finding);
        }
    }
    findings
}

impl<'a> Judge<'a> {
    fn exact(&self) -> &'a Model<'a> {
        &self.models.exact
    }

    fn judge(&mut self, finding: &mut Finding, offer: usize) {
        let script = self.exact().scripts[offer];
        match (finding.property, finding.site) {
            (Property::Never, Some(site)) => self.sighting(finding, |it| it == Sighting::Fault(FaultKind::Never, site)),
            (Property::Possible, Some(site)) => {
                self.sighting(finding, |it| matches!(it, Sighting::Possible(name, row) if name == script.name && script.cell_at(script.possible[row]) == site.cell))
            }
            (Property::Deadlock | Property::Stuck, _) => self.standstill(finding, offer),
            (Property::Starved, _) => self.starving(finding, offer),
            (property @ (Property::Spinning | Property::Fault), _) => {
                self.sighting(finding, |it| matches!(it, Sighting::Fault(kind, site) if site.script == script.name && Property::of_fault(kind) == property));
                let unheard = self.models.coarse.usage.unseen_risks.iter().find(|it| it.script == script.name);
                if let Some(&site) = unheard.filter(|_| (property, finding.verdict) == (Property::Fault, Verdict::Holds)) {
                    let cell = self.exact().cut.production.describe_site(site);
                    finding.withdraw(format!("{cell} may have a fault that depends on which line is said, or on which matches are tried and how many, and the search does not follow that"));
                }
            }
            _ => self.coverage(finding),
        }
    }

    fn sighting(&mut self, finding: &mut Finding, is_meant: impl Fn(Sighting) -> bool) {
        let [if_seen, if_not] = [true, false].map(|it| finding.property.verdict(it));
        let mut seen: Vec<_> =
            self.found.graph.sightings.iter().filter(|it| is_meant(*it.0)).collect();
        seen.sort_by_key(|&(sighting, sources)| {
            (
                sources[0],
                if let Sighting::Fault(kind, site) = *sighting {
                    Some((site, kind.as_str()))
                } else {
                    None
                },
            )
        });
        if seen.is_empty() {
            if let Some((&sighting, way)) = self.found.followed.iter().find(|it| is_meant(*it.0)) {
                let way: Vec<&[u8]> = way.iter().map(Vec::as_slice).collect();
                let shown = self.confirmed(&Goal::Sighting(sighting), Some(&way));
                return self.seen(finding, if_seen, shown.map(|it| it.0));
            }
            return self.unseen(finding, if_not, |outline| {
                !outline.sightings.iter().any(|&it| is_meant(it))
            });
        }
        let shown = seen.into_iter().take(MOST_FAULTS).find_map(|(&sighting, sources)| {
            Some((sighting, self.witness(&Goal::Sighting(sighting), sources)?.0))
        });
        if let Some((Sighting::Fault(kind, site), _)) = shown {
            (finding.fault, finding.site) = (Some(kind), Some(site));
        }
        self.seen(finding, if_seen, shown.map(|it| it.1));
    }

    fn standstill(&mut self, finding: &mut Finding, offer: usize) {
        let (property, graph, standstills) =
            (finding.property, &self.found.graph, &self.found.standstills[offer]);
        let found = if property == Property::Deadlock {
            &standstills.deadlocks
        } else {
            &standstills.stuck
        };
        if found.is_empty() {
            self.unseen(finding, Verdict::Holds, |outline| outline.rules_out(offer, property));
            match self
                .found
                .outline
                .as_ref()
                .map(|it| &it.standstills[offer])
                .ok()
                .filter(|_| finding.verdict == Verdict::Unknown)
            {
                Some(wider) if wider.is_unsure => {
                    finding.withdraw("it took too long to tell whether one more actor would help")
                }
                Some(wider) if wider.deadlocks.is_empty() && wider.stuck.is_empty() => {
                    finding.withdraw(AT_FATES_MERCY)
                }
                _ => {}
            }
            return;
        }
        let ids: Vec<StateId> = found.iter().map(|found| found.0).collect();
        let (witness, run) = self
            .witness(&Goal::States(ids.iter().map(|&id| graph.key(id)).collect()), &ids)
            .unzip();
        if let Some(run) = run {
            let seats =
                found.iter().find(|found| graph.key(found.0) == run.last_key).map_or(0, |it| it.1);
            let players = run
                .last
                .snapshot
                .players
                .iter()
                .enumerate()
                .filter(|(seat, _)| seats >> seat & 1 == 1);
            finding.waiting =
                players.map(|it| self.waiter(self.exact().scripts[offer], it.1)).collect();
            finding.site = finding.waiting.iter().find_map(|waiter| waiter.site);
        }
        self.seen(finding, Verdict::Fails, witness);
        self.excuse.iter().for_each(|excuse| finding.withdraw(excuse));
    }

    fn starving(&mut self, finding: &mut Finding, offer: usize) {
        let Some(found) = self.found.starving.iter().find(|it| it.offer == offer) else {
            self.unseen(finding, Verdict::Holds, |outline| {
                outline.starving.as_ref().is_some_and(|all| all.iter().all(|it| it.offer != offer))
            });
            if self.found.outline.is_ok() && finding.verdict == Verdict::Unknown {
                finding.withdraw("it may depend on timers, or there are too many runs to tell. `loiter rehearse` shows uneven shares");
            }
            return;
        };
        let (witness, run) = self
            .witness(&Goal::States(vec![self.found.graph.key(found.state)]), &[found.state])
            .unzip();
        let waiter = run.map(|run| {
            self.waiter(self.exact().scripts[offer], &run.last.snapshot.players[found.seat])
        });
        (finding.waiting, finding.site) = (waiter.into_iter().collect(), Some(found.rule));
        self.seen(finding, Verdict::Fails, witness);
        self.excuse.iter().for_each(|excuse| finding.withdraw(excuse));
    }

    fn waiter(&self, script: &Script, player: &Player) -> Waiter {
        let first = [Some(player.state), None]
            .into_iter()
            .find_map(|state| script.rules_for(player.role.into(), state).first().copied());
        Waiter {
            actor: self.exact().cut.production.stage.actors[player.actor].name.clone(),
            state: script.states[usize::from(player.state)],
            is_busy: player.rule.is_some(),
            site: player
                .rule
                .or(first)
                .map(|rule| Site::new(script.name, script.rules[usize::from(rule)].cell)),
        }
    }

    fn coverage(&self, finding: &mut Finding) {
        let Exploration { graph, outline, .. } = self.found;
        // These are warnings, and one that may be false is better not given.
        finding.keep_missed(|it| {
            !graph.sightings.contains_key(&it)
                && !outline.as_ref().is_ok_and(|outline| outline.sightings.contains(&it))
        });
        if finding.missed.is_empty() {
            finding.decide(Verdict::Holds, Method::Search);
        } else {
            self.unseen(finding, Verdict::Fails, |_| true);
        }
    }

    fn witness(&mut self, goal: &Goal, sources: &[StateId]) -> Option<(Witness, Run)> {
        let graph = &self.found.graph;
        let ways: Vec<Vec<&[u8]>> = sources.iter().map(|&id| graph.way_to(id)).collect();
        // Good news that play has shown already is not worth many tries in a large graph.
        let is_played = matches!(*goal, Goal::Sighting(it @ Sighting::Possible(..)) if self.evidence.first(it).is_some());
        // A longer abstract run is tried last, since the clock may allow a shorter one off these ways.
        let (shortest, longer) =
            ways.split_at(ways.partition_point(|way| way.len() == ways[0].len()));
        let tries = (shortest.iter().map(|way| Some(&way[..])))
            .chain([None])
            .chain(longer.iter().map(|way| Some(&way[..])));
        tries
            .take(if is_played && graph.len() > LARGE_GRAPH { 1 } else { usize::MAX })
            .find_map(|way| self.confirmed(goal, way))
    }

    fn confirmed(&mut self, goal: &Goal, way: Option<&[&[u8]]>) -> Option<(Witness, Run)> {
        let run = retrace(&mut self.stepper, goal, way, self.found.graph.reads_the_date)?;
        Some((confirm(self.exact(), &run, goal)?, run))
    }

    fn seen(&self, finding: &mut Finding, verdict: Verdict, witness: Option<Witness>) {
        match (&self.unreal, witness) {
            (Some(reason), _) => finding.withdraw(reason),
            (None, None) => finding.withdraw(UNCONFIRMED),
            (None, witness) => {
                finding.decide(verdict, Method::Search);
                finding.witness = witness;
            }
        }
    }

    fn unseen(
        &self,
        finding: &mut Finding,
        verdict: Verdict,
        rules_it_out: impl Fn(&Outline) -> bool,
    ) {
        match &self.found.outline {
            Ok(outline) if rules_it_out(outline) => finding.decide(verdict, Method::Search),
            Ok(outline) if outline.is_exact => finding.withdraw(ONLY_WIDER),
            Ok(_) => finding.withdraw(
                self.found
                    .gap
                    .as_deref()
                    .filter(|_| self.models.wide.is_none())
                    .unwrap_or(ONLY_WIDER),
            ),
            Err(reason) => finding.withdraw(reason),
        }
    }
}
