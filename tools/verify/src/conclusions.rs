//! Puts together what the search, reasoning and play have found.

use loiter_project::Production;
use loiter_project::code::constant_number;
use loiter_runtime::bytecode::{Action, Instruction, Rule, Script, Term};
use loiter_runtime::{FaultKind, Name, Site};
use loiter_stage::explain_fault;
use rustc_hash::FxHashMap;

use crate::evidence::{Evidence, rules_out};
use crate::finding::{Finding, Method, Waiter};
use crate::property::{Property, Verdict};
use crate::reasoning::Proved;
use crate::report::{Extent, Report};
use crate::steps::Sighting;

/// A world's clock ends after some 584 years.
pub(crate) const ENDLESS_SECONDS: f64 = u64::MAX as f64 / 1e9;
const UNSTARTED: &str = "no run that was tried starts it, so nothing is proved of it. Its roles may need more actors or other tags, or a `when` may never be true";

/// Whether reasoning has left open anything that only a proof can settle.
pub(crate) fn needs_a_search(scripts: &[&Script], proved: &FxHashMap<Name, Proved>) -> bool {
    let findings = scripts.iter().flat_map(|script| Finding::all_unknown(script, ""));
    findings
        .filter(|it| !it.property.is_only_a_warning() && it.property != Property::Possible)
        .any(|it| !rules_out(&proved[&it.script], &it))
}

/// Whether more play could show something that is still open, or that a small cast may have missed.
pub(crate) fn could_gain_by_play(report: &Report, scripts: &[&Script]) -> bool {
    let is_a_part = report
        .extent
        .as_ref()
        .is_some_and(|it| it.has_part_of_the_cast() || !it.unlisted.is_empty());
    let is_open = |it: &Finding| {
        it.verdict == Verdict::Unknown
            || (is_a_part && it.method == Some(Method::Search) && !it.is_shown())
    };
    let can_be_shown =
        |it: &&Finding| !matches!(it.property, Property::Deadlock | Property::Starved);
    report.findings.iter().filter(can_be_shown).any(is_open)
        || scripts.iter().any(|it| !report.started.contains(&it.name))
}

pub(crate) fn draw(report: &mut Report, scripts: &[&Script], evidence: &Evidence) {
    let is_a_part = report.extent.as_ref().is_some_and(Extent::has_part_of_the_cast);
    let scripts: FxHashMap<Name, &Script> = scripts.iter().map(|&it| (it.name, it)).collect();
    for own in report.findings.chunk_by_mut(|one, other| one.script == other.script) {
        let script = scripts[&own[0].script];
        if script
            .states
            .iter()
            .any(|&state| evidence.first(Sighting::Entered(script.name, state)).is_some())
        {
            report.started.push(script.name);
        }
        let unfired = own
            .iter()
            .filter(|it| it.property == Property::UnfiredRule && it.method == Some(Method::Search));
        let may_fire = |site: &Site| {
            evidence.first(Sighting::Fired(*site)).is_some()
                || (is_a_part && !evidence.proved[&script.name].impossible.contains(site))
        };
        let overlooked = unfired.flat_map(|it| &it.missed).map(|it| it.1).find(may_fire);
        for finding in own {
            if let Some(site) = overlooked.filter(|_| {
                !evidence.has_a_chosen_cast
                    && finding.method == Some(Method::Search)
                    && !finding.is_shown()
            }) {
                let rule = evidence.production.describe_site(site);
                finding.withdraw(format!("the whole stage may fire {rule}, which the cast of the search never does. Try more with --actors"));
            }
            if finding.is_about_coverage() {
                cover(finding, evidence);
            } else if finding.witness.is_none() {
                // What goes wrong only with a larger cast than was asked for is no answer.
                let counts = finding.property == Property::Possible
                    || !(is_a_part && evidence.has_a_chosen_cast);
                if !(counts && show(finding, script, evidence)) && evidence.rules_out(finding) {
                    finding.decide(finding.property.verdict(false), Method::Reasoning);
                }
            }
        }
    }
}

/// Takes back what is proved of a script that cannot start, and adds a finding for each that did not.
pub(crate) fn add_starts(report: &mut Report, scripts: &[&Script], production: &Production) {
    for script in scripts
        .iter()
        .filter(|it| production.is_unplayable(it.name) || !report.started.contains(&it.name))
    {
        let is_unplayable = production.is_unplayable(script.name);
        let reason = match production.stage.is_improvised && !script.when.is_empty() {
            _ if is_unplayable => Some("no scene of it ever starts"),
            true => Some(
                "with the inputs that were guessed its `when` is never true, so give it a stage",
            ),
            false => None,
        };
        for finding in report
            .findings
            .iter_mut()
            .filter(|it| it.script == script.name && !it.is_about_coverage())
        {
            reason.into_iter().for_each(|reason| finding.withdraw(reason));
        }
        let mut finding = Finding::new(script.name, Property::Starts, Verdict::Unknown);
        if is_unplayable {
            finding.decide(Verdict::Fails, Method::Reasoning);
        } else {
            finding.withdraw(UNSTARTED);
        }
        report.findings.extend(
            (is_unplayable || !production.stage.notes.allowed.contains(&script.name))
                .then_some(finding),
        );
    }
}

/// Reasoning and the search both count on every timer to run out, so neither proves that there is a way on past one that cannot.
pub(crate) fn doubt_endless_waits(
    report: &mut Report,
    scripts: &[&Script],
    proved: &FxHashMap<Name, Proved>,
    production: &Production,
) {
    let cell_of = |script: &Script| proved[&script.name].endless.or_else(|| endless_time(script));
    let endless = scripts.iter().filter_map(|it| Some((it.name, cell_of(it)?)));
    let endless: FxHashMap<Name, u32> = endless.collect();
    for finding in report.findings.iter_mut().filter(|it| it.verdict == Verdict::Holds) {
        if let (Property::Stuck | Property::Deadlock | Property::Starved, Some(&cell)) =
            (finding.property, endless.get(&finding.script))
        {
            let place = production.describe_site(Site::new(finding.script, cell));
            finding.withdraw(format!("{place} may have a time so long that it never runs out"));
        }
    }
}

/// A cell in which one is written out.
fn endless_time(script: &Script) -> Option<u32> {
    let is_endless =
        |it| constant_number(script, Term::Is(it)).is_some_and(|it| it.abs() >= ENDLESS_SECONDS);
    let of_rule = |rule: &Rule| {
        let waits =
            rule.actions().filter_map(|it| if let Action::Wait(it) = *it { it } else { None });
        let written = waits.chain(rule.cooldown).find(|it| is_endless(it.value)).map(|it| it.cell);
        written.or((rule.retry_seconds >= ENDLESS_SECONDS).then_some(rule.cell))
    };
    let compared = || {
        let mut code = (0..).zip(&script.code);
        code.find(|it| {
            matches!(it.1, Instruction::CompareClock { .. }) && it.1.operands().any(is_endless)
        })
    };
    script.rules.iter().find_map(of_rule).or_else(|| Some(script.cell_at(compared()?.0)))
}

/// Says whether play has shown it.
fn show(finding: &mut Finding, script: &Script, evidence: &Evidence) -> bool {
    let proved = &evidence.proved[&script.name];
    let faults = evidence.played.faults.get(&script.name).into_iter().flatten().copied();
    let wanted: Vec<Sighting> = match finding.property {
        Property::Never => {
            finding.site.map(|site| Sighting::Fault(FaultKind::Never, site)).into_iter().collect()
        }
        Property::Possible => {
            let row = script
                .possible
                .iter()
                .position(|&it| finding.site == Some(Site::new(script.name, script.cell_at(it))));
            row.map(|row| Sighting::Possible(script.name, row)).into_iter().collect()
        }
        Property::Stuck => {
            proved.dead_ends.iter().map(|&state| Sighting::Entered(script.name, state)).collect()
        }
        property => faults
            .filter(|it| Property::of_fault(it.0) == property)
            .map(|(kind, site)| Sighting::Fault(kind, site))
            .collect(),
    };
    let seen = wanted
        .into_iter()
        .filter_map(|it| Some((it, evidence.first(it)?)))
        .min_by_key(|it| it.1.time);
    let Some((sighting, sighted)) = seen else {
        let risk = proved.risks.iter().flatten().next();
        if let (Property::Fault, Some(&(site, kind)), Some(reason), None) =
            (finding.property, risk, &mut finding.reason, finding.site)
        {
            *reason = format!(
                "it could be that at {}, {}; and {reason}",
                evidence.production.describe_site(site),
                explain_fault(kind)
            );
            finding.site = Some(site);
        }
        return false;
    };
    finding.decide(finding.property.verdict(true), Method::Play);
    finding.witness = Some(evidence.witness(sighted));
    match sighting {
        Sighting::Fault(kind, site) => (finding.fault, finding.site) = (Some(kind), Some(site)),
        Sighting::Entered(_, state) => {
            let actor = sighted
                .actor
                .map(|it| evidence.production.stage.actors[it].name.clone())
                .unwrap_or_default();
            let first = (0..)
                .zip(&script.states)
                .filter(|it| *it.1 == state)
                .find_map(|it| script.rules_for(0, Some(it.0)).first());
            finding.site =
                first.map(|&rule| Site::new(script.name, script.rules[usize::from(rule)].cell));
            finding.waiting = vec![Waiter { actor, state, is_busy: false, site: finding.site }];
        }
        _ => {}
    }
    true
}

fn cover(finding: &mut Finding, evidence: &Evidence) {
    let before = finding.missed.len();
    finding.keep_missed(|it| evidence.first(it).is_none());
    let is_sure = |it| evidence.is_impossible(it);
    if finding.missed.is_empty() && (before > 0 || finding.verdict == Verdict::Unknown) {
        finding.decide(Verdict::Holds, Method::Play);
    } else if finding.verdict == Verdict::Unknown && finding.sought().any(is_sure) {
        finding.keep_missed(is_sure);
        finding.decide(Verdict::Fails, Method::Reasoning);
    }
    finding.site = finding.missed.first().map(|it| it.1);
}
