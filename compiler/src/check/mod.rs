//! Finds what compiles but cannot be what the writer meant.
//!
//! A finding is made only where it is sure. Each analysis has a budget in proportion to the script,
//! and says nothing once that is spent.

mod carry_down;
mod contradictions;
mod cost;
mod dead_lines;
mod exchanges;
mod flow;
mod foregone;
mod goals;
mod hours;
mod lasts;
mod lines;
mod locks;
mod logic;
mod loops;
mod needs;
mod neighbours;
mod never_raised;
mod numbers;
mod offers;
mod placeholders;
mod questions;
mod ranges;
mod real_time;
mod shadowing;
mod signals;
mod states;
mod tasks;
mod variables;
mod visits;
mod waits;
mod ways_out;

use std::sync::Arc;

use loiter_runtime::bytecode::Terminate;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use neighbours::{Coverage, has_visitors};
pub(crate) use real_time::find_real_time;

use crate::diagnostic::{Code, Diagnostic, Severity, listed};
use crate::ir::{Action, Edit, Formula, Function, Rule, Script, members};
use crate::names::{Names, Word};
use flow::Flow;
use hours::Hours;
use neighbours::Neighbours;
use questions::Reading;

/// An index into a script's rules.
type RuleId = usize;

/// A bit for each of a script's roles.
type RoleSet = u64;

/// The script being checked, and what has been found in it.
struct Review<'a> {
    script: &'a Script,
    neighbours: &'a Neighbours<'a>,
    names: &'a Names,
    findings: Vec<Diagnostic>,
    /// Whether there was a finding, allowed or not.
    has_found: bool,
}

/// Each script comes with whether nothing includes it. One that is included has no findings of its own.
pub(crate) fn check(
    scripts: &[(&Script, bool)],
    coverage: Coverage,
    names: &Names,
) -> Vec<Diagnostic> {
    let neighbours = Neighbours::of(scripts, coverage);
    let outermost = scripts.iter().filter(|(_, is_outermost)| *is_outermost);
    let checked: Vec<_> =
        outermost.map(|&(script, _)| (script, check_one(script, &neighbours, names))).collect();
    let key =
        |finding: &Diagnostic| (Arc::as_ptr(&finding.spot.cell), finding.spot.span, finding.code());
    let (mut includers, mut votes) =
        (FxHashMap::<_, usize>::default(), FxHashMap::<_, usize>::default());
    for (script, findings) in &checked {
        script.precedence.keys().for_each(|origin| *includers.entry(&**origin).or_default() += 1);
        findings
            .iter()
            .map(key)
            .collect::<FxHashSet<_>>()
            .into_iter()
            .for_each(|key| *votes.entry(key).or_default() += 1);
    }
    let mut kept = Vec::new();
    for (script, findings) in checked {
        for finding in findings {
            // A shared script may have states and hooks that only some of its includers use.
            let is_unused = matches!(
                finding.code(),
                Code::UnreachableState
                    | Code::NeverRaised
                    | Code::UnusedGroup
                    | Code::UnusedTask
                    | Code::DeadLine
            ) && !finding.hints().any(|hint| hint.starts_with("Did you mean"));
            if script.rank(&finding.spot.cell) == 0 {
                kept.push(finding);
            } else if !is_unused || votes[&key(&finding)] >= includers[&*finding.spot.cell.origin] {
                kept.push(
                    finding
                        .hint(format!("This is as `{}` includes it.", names.spelling(script.name))),
                );
            }
        }
    }
    kept
}

fn check_one(script: &Script, neighbours: &Neighbours, names: &Names) -> Vec<Diagnostic> {
    let review = &mut Review { script, neighbours, names, findings: Vec::new(), has_found: false };
    let mut claims = logic::preconditions(script);
    contradictions::check(review, &mut claims);
    if let Some(flow) = Flow::of(script, |rule| claims[rule].is_some()) {
        tasks::check(review, &flow);
        goals::check(review, &flow);
        states::check(review, &flow);
        never_raised::check(review, &flow);
        numbers::check(review, &flow);
        // A rule that cannot fire falls into no trap.
        (0..claims.len()).filter(|&rule| !flow.may_fire(rule)).for_each(|rule| claims[rule] = None);
        visits::check(review, &claims, &flow);
        shadowing::check(review, &mut claims);
        loops::check(review, &claims, &flow);
        waits::check(review, &flow);
        locks::check(review, &flow);
        cost::check(review, &flow);
    }
    if script.lives.are_used {
        offers::check(review);
        needs::check(review);
        lasts::check(review);
        ranges::check(review);
        signals::check(review);
    }
    carry_down::check(review);
    lines::check(review);
    exchanges::check(review);
    placeholders::check(review);
    dead_lines::check(review);
    variables::check(review);
    let rules: FxHashMap<_, RuleId> = (review.rules().filter(|_| !script.warnings.is_empty()))
        .flat_map(|(id, rule)| rule.cells.iter().map(move |(_, cell)| (Arc::as_ptr(cell), id)))
        .collect();
    for finding in &script.warnings {
        // A hidden sheet is no one rule's fault.
        let rule = rules
            .get(&Arc::as_ptr(&finding.spot.cell))
            .filter(|_| finding.code() != Code::HiddenSheet);
        review.report(rule.copied(), finding.clone());
    }
    std::mem::take(&mut review.findings)
}

impl<'a> Review<'a> {
    /// `rules` are those by whose name an `allow` can silence it.
    fn report(&mut self, rules: impl IntoIterator<Item = RuleId>, finding: Diagnostic) {
        let script = self.script;
        let names: Vec<Word> = rules.into_iter().filter_map(|id| script.rules[id].name).collect();
        let rank = script.rank(&finding.spot.cell);
        let is_allowed = script.allowances.iter().any(|allowance| {
            allowance.code == finding.code()
                && allowance.rule.map_or(allowance.rank <= rank, |rule| names.contains(&rule))
        });
        self.has_found = true;
        if !is_allowed || finding.severity() == Severity::Error {
            self.findings.push(finding);
        }
    }

    fn rules(&self) -> impl Iterator<Item = (RuleId, &'a Rule)> + use<'a> {
        self.script.rules.iter().enumerate()
    }

    fn spelling(&self, word: Word) -> &'a str {
        self.names.spelling(word)
    }

    /// `` `guest` and `waiter` ``.
    fn roles(&self, roles: RoleSet) -> String {
        listed(members(roles.into()).map(|role| self.spelling(self.script.roles[role].name)))
    }

    /// The most actors that these roles can have together.
    fn capacity(&self, roles: RoleSet) -> usize {
        if self.script.lives.is_routine {
            return 1;
        }
        let most = |role: usize| self.script.roles[role].max.map_or(usize::MAX, usize::from);
        members(roles.into()).map(most).fold(0, usize::saturating_add)
    }
}

impl Rule {
    /// Whether it applies in a state, while the scene is not closing.
    fn applies_in(&self, state: Word) -> bool {
        self.states.any || self.states.named.contains(&state)
    }

    /// As an `INTERRUPT`, such a rule leaves the running action alone.
    fn has_only_effects(&self) -> bool {
        !self.has_action()
            && self.next_state.is_none()
            && !self.changes_roles()
            && self.terminate == Terminate::No
    }

    /// Such a rule does not match while its `UNTIL` holds.
    fn yields_to_its_until(&self) -> bool {
        self.until.is_some() && self.leaves_no_trace()
    }

    fn leaves_no_trace(&self) -> bool {
        self.changes().next().is_none()
            && !self.changes_roles()
            && self.next_state.is_none()
            && self.terminate == Terminate::No
    }

    /// Whether it is chosen together with its neighbours, and not for standing first.
    fn competes(&self) -> bool {
        self.weight.is_some() || self.score.is_some()
    }

    fn has_feelings(&self) -> bool {
        self.changes().any(|change| matches!(change.edit, Edit::Appraise { .. }))
            || Reading::of_rule(self)
                .functions
                .iter()
                .any(|read| matches!(read.1, Function::Feeling(_)))
    }

    fn has_action(&self) -> bool {
        !matches!(self.action, Action::None)
    }

    /// Whether it comes to a `.wait` without a time, which is always the last of its actions.
    fn ends_in_a_bare_wait(&self) -> bool {
        matches!(self.actions().last(), Some(Action::Wait(None)))
    }

    /// Whether the end of its `DURING` can cancel it.
    fn runs_out_of_hours(&self) -> bool {
        let hours = self.during.as_ref().and_then(|during| Hours::of(&during.test));
        hours.is_some_and(|hours| hours != Hours::all_day())
    }

    /// The place of each visit, and the role if it names one.
    fn visits(&self) -> impl Iterator<Item = (&Formula, Option<&Formula>)> {
        self.actions().filter_map(|action| match action {
            Action::Visit(call, role) => Some((&call.args[0], role.as_ref())),
            _ => None,
        })
    }
}
