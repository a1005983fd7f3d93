//! Finds a `.wait` without a time that nothing ends.

use loiter_runtime::bytecode::Terminate;
use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::{Review, RoleSet};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::members;
use crate::names::Word;
use crate::table::Column;

pub(super) fn check(review: &mut Review, flow: &Flow) {
    let script = review.script;
    let enders = review.rules().filter(|(id, _)| flow.may_finish(*id));
    // Closing cancels every action, and a role that falls below its `MIN` leads to it.
    let called_away = review.neighbours.called_away(script) & flow.cast;
    let (mut closers, mut leavers): (RoleSet, RoleSet) = (0, called_away);
    for (id, rule) in
        enders.filter(|(_, rule)| rule.states.any || rule.states.named != [script.closing])
    {
        match rule.terminate {
            _ if rule.changes_roles() => leavers |= flow.cast,
            Terminate::Scene => closers |= flow.firers(id),
            Terminate::Actor | Terminate::Failed => leavers |= flow.firers(id),
            Terminate::No | Terminate::TaskDone | Terminate::TaskFailed => {}
        }
    }
    let is_closed_by_others = |role: usize| {
        let min = |other: usize| script.roles[other].min;
        members(closers.into()).any(|other| other != role || review.capacity(1 << role) > 1)
            || members(leavers.into()).any(|other| min(other) > u16::from(other == role))
    };
    let alone = (0..script.roles.len())
        .filter(|&role| called_away >> role & 1 == 0 && !is_closed_by_others(role))
        .fold(0, |set, role| set | 1 << role);

    // For each state, or `None` for `any`, the roles that have an interrupt so far.
    let mut interrupted: FxHashMap<Option<Word>, RoleSet> = FxHashMap::default();
    for (id, rule) in review.rules().filter(|(id, _)| flow.may_fire(*id)) {
        let roles_in = |state| interrupted.get(&state).copied().unwrap_or(0);
        let stuck_in = |state: Word| {
            flow.firers(id)
                & flow.reaching(state)
                & alone
                & !roles_in(Some(state))
                & !roles_in(None)
        };
        // Whatever ends the rule that it fires for ends a way or a means too.
        let is_bare = rule.ends_in_a_bare_wait()
            && !rule.is_nested()
            && !rule.runs_out_of_hours()
            && rule.open_to.is_empty()
            && rule.until.is_none()
            && rule.only_while.is_none();
        let is_stuck = || match rule.states.any {
            true => {
                flow.firers(id) & alone & !interrupted.values().fold(0, |set, roles| set | roles)
                    != 0
            }
            false => rule
                .states
                .named
                .iter()
                .any(|&state| state != script.closing && stuck_in(state) != 0),
        };
        if is_bare && is_stuck() {
            let spot = rule.cell(Column::Action).unwrap_or(&rule.anchor).whole();
            let hint = "Give it a time, as in `.wait(5)`, or an `UNTIL`, or put an `INTERRUPT` rule above it.";
            review.report(
                [id],
                Diagnostic::new(
                    Code::EndlessWait,
                    spot,
                    "nothing ends this `.wait`, so the actor stands there for ever",
                )
                .hint(hint),
            );
        }
        if rule.interrupt && rule.is_joint() {
            interrupted.insert(None, RoleSet::MAX);
        } else if rule.interrupt && !rule.has_only_effects() {
            let states =
                rule.states.named.iter().copied().map(Some).chain(rule.states.any.then_some(None));
            states.for_each(|state| *interrupted.entry(state).or_default() |= flow.firers(id));
        }
    }
}
