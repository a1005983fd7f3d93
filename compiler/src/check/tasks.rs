//! Finds tasks that nobody does, that have no way for whoever does them, or that never end.

use std::collections::BTreeMap;

use loiter_runtime::bytecode::Terminate;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;
use super::{Review, RoleSet, RuleId};
use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Action, Call, Rule, Task, TestKind};
use crate::names::Word;
use crate::table::Column;

/// A task with more ways than this is taken to have one that fits.
const MOST_WAYS: usize = 64;

/// The ways of each task, from the top.
type Ways<'a> = BTreeMap<Word, Vec<(RuleId, &'a Rule, &'a Task)>>;

pub(super) fn check(review: &mut Review, flow: &Flow) {
    let mut ways = Ways::new();
    for (id, rule) in review.rules() {
        if let Some(task) = &rule.task {
            ways.entry(task.name).or_default().push((id, rule, task));
        }
    }
    find_unused(review, &ways);
    let (recursive, finishing) = (calling_themselves(&ways), finishing(&ways));
    let mut told = FxHashSet::default();
    for (id, rule) in review.rules().filter(|(id, _)| flow.may_fire(*id)) {
        for (call, spot) in rule.tasks() {
            let (name, own) = (review.spelling(call.name), &ways[&call.name]);
            let finding = if let Some(finding) =
                lacks_a_way(review, own, call, flow.firers(id), spot)
            {
                finding
            } else if recursive.contains(&call.name)
                && rule.task.as_ref().is_some_and(|it| recursive.contains(&it.name))
            {
                Diagnostic::new(Code::EndlessTask, spot.clone(), format!("the task `{name}` always comes back to this `.do`, so it calls itself for ever"))
                    .hint("Put a way that ends it above this one, or give this one a precondition. To repeat a way, leave out the `.do`: it fires again by itself.")
            } else if !finishing.contains(&call.name)
                && !recursive.contains(&call.name)
                && rule.waits_for_its_task()
                && told.insert(call.name)
            {
                describe_unfinished(name, spot, own)
            } else {
                continue;
            };
            review.report([id], finding);
        }
    }
}

fn find_unused(review: &mut Review, ways: &Ways) {
    let from_outside =
        |rule: &Rule, call: &Call| rule.task.as_ref().is_none_or(|task| task.name != call.name);
    let calls = review
        .rules()
        .flat_map(|(_, rule)| rule.tasks().filter(move |it| from_outside(rule, it.0)));
    let done: FxHashSet<Word> = calls.map(|(call, _)| call.name).collect();
    for (&task, own) in ways.iter().filter(|(task, _)| !done.contains(task)) {
        let (name, spot) = (review.spelling(task), &own[0].2.spot);
        let others =
            ways.keys().filter(|it| done.contains(it)).take(1000).map(|&it| review.spelling(it));
        let finding = Diagnostic::new(
            Code::UnusedTask,
            spot.clone(),
            format!("no rule does the task `{name}`, so its ways never fire"),
        )
        .suggest(name, others)
        .or_hint(format!("Write `.do({})` under `ACTION` in a rule.", spot.text()));
        review.report(own.iter().map(|way| way.0), finding);
    }
    let planners = review.rules().filter(|(_, rule)| rule.goals().next().is_some());
    let planners = planners.fold(0, |set, (_, rule)| set | rule.roles);
    let idle = review.rules().filter(|(_, rule)| rule.roles & planners == 0);
    for (id, cell) in idle.filter_map(|(id, rule)| Some((id, rule.cell(Column::Cost)?))) {
        let whose = if planners == 0 { "" } else { " of its role" };
        let message = format!(
            "a rule with a `COST` fires only in a plan, and no rule{whose} has an `.achieve`"
        );
        let hint = "Write, say, `.achieve(loaves > 0)` under `ACTION` in a rule. For this one to fire by itself, leave its `COST` blank.";
        review.report([id], Diagnostic::new(Code::UnusedTask, cell.whole(), message).hint(hint));
    }
}

fn lacks_a_way(
    review: &Review,
    ways: &[(RuleId, &Rule, &Task)],
    call: &Call,
    roles: RoleSet,
    spot: &Spot,
) -> Option<Diagnostic> {
    (ways.len() <= MOST_WAYS).then_some(())?;
    let (mut any_first, mut any_fits, mut served) = (false, false, 0);
    for (_, way, task) in
        ways.iter().filter(|(_, way, task)| way.states.named.contains(&task.first_state))
    {
        let fits = may_fit(task, call);
        (any_first, any_fits, served) =
            (true, any_fits || fits, served | if fits { way.roles } else { 0 });
    }
    let (why, hint) = match (any_first, any_fits) {
        (false, _) => (
            "begins in its state `default`".to_owned(),
            "A task starts in `default`. Leave the `STATE` of its first way blank.",
        ),
        (_, false) => (
            "takes these arguments".to_owned(),
            "Add one, or give a way a variable, as in `fetch(Item)`.",
        ),
        _ if roles & !served == 0 => return None,
        _ => (
            format!("is for {}", review.roles(roles & !served)),
            "A blank `ROLE` repeats the rule above. Write the role, or `any`, in the first way.",
        ),
    };
    let message =
        format!("no way of `{}` {why}, so this fails at once", review.spelling(call.name));
    Some(
        Diagnostic::new(Code::NoWay, spot.clone(), message)
            .also(ways[0].2.spot.clone(), "its first way")
            .hint(hint),
    )
}

fn may_fit(task: &Task, call: &Call) -> bool {
    task.fits.iter().flat_map(|fits| fits.test.parts()).all(|part| {
        let TestKind::Ask(_, sides) = &part.kind else { return true };
        let given = sides[0].variable().and_then(|position| call.args[position].value.constant());
        given.zip(sides[1].constant()).is_none_or(|(given, wanted)| given == wanted)
    })
}

/// The tasks that can end otherwise than by failing, each by ways whose own tasks can.
fn finishing(ways: &Ways) -> FxHashSet<Word> {
    let (mut waiting, mut missing, mut open) =
        (FxHashMap::<Word, Vec<_>>::default(), FxHashMap::default(), Vec::new());
    for &(id, way, task) in ways
        .values()
        .flatten()
        .filter(|way| !matches!(way.1.terminate, Terminate::No | Terminate::TaskFailed))
    {
        let needed: Vec<Word> =
            way.tasks().filter(|_| way.until.is_none()).map(|it| it.0.name).collect();
        needed.iter().for_each(|&inner| waiting.entry(inner).or_default().push((id, task.name)));
        missing.insert(id, needed.len());
        open.extend(needed.is_empty().then_some(task.name));
    }
    let mut found = FxHashSet::default();
    while let Some(task) = open.pop() {
        found.insert(task);
        for (id, outer) in waiting.remove(&task).unwrap_or_default() {
            open.extend(
                (*missing.entry(id).and_modify(|left| *left -= 1).or_default() == 0)
                    .then_some(outer),
            );
        }
    }
    found
}

/// The tasks that are sure to come to a `.do` of themselves, if nothing fails on the way.
fn calling_themselves(ways: &Ways) -> FxHashSet<Word> {
    let sure_call = |task: Word| {
        let (_, way, _) = ways[&task]
            .iter()
            .find(|(_, way, task)| way.states.named.contains(&task.first_state))?;
        let is_sure = way.requirements().chain(&way.until).chain(&way.only_while).next().is_none()
            && !way.competes()
            && !way.cools_down()
            && way.prompt.is_none();
        // The first `.do` is the only one that is sure to be reached.
        way.tasks().next().filter(|_| is_sure).map(|it| it.0.name)
    };
    let (mut found, mut seen) = (FxHashSet::default(), FxHashSet::default());
    for &first in ways.keys() {
        let (mut chain, mut next) = (Vec::new(), Some(first));
        while let Some(task) = next.filter(|&task| seen.insert(task)) {
            chain.push(task);
            next = sure_call(task);
        }
        found.extend(chain.into_iter().skip_while(|&task| Some(task) != next));
    }
    found
}

fn describe_unfinished(name: &str, spot: &Spot, ways: &[(RuleId, &Rule, &Task)]) -> Diagnostic {
    let ending = ways
        .iter()
        .filter(|way| way.1.terminate == Terminate::TaskDone)
        .find_map(|way| way.1.tasks().last());
    let error = |why| {
        Diagnostic::new(
            Code::EndlessTask,
            spot.clone(),
            format!("the task `{name}` is never done: {why}"),
        )
    };
    match ending {
        Some((_, inner)) => {
            let error = error("each way that says `done` first does a task that never is")
                .hint("Give it a way that says `done` without such a `.do`.");
            if std::ptr::eq(inner, spot) {
                error
            } else {
                error.also(inner.clone(), "this never finishes")
            }
        }
        None => error("none of its ways says `done`")
            .also(ways[0].2.spot.clone(), "its first way")
            .hint("Write `done` under `TERMINATE` in its last step, or give this rule an `UNTIL`."),
    }
}

impl Rule {
    /// Each of its `.do`.
    fn tasks(&self) -> impl Iterator<Item = (&Call, &Spot)> {
        self.actions().filter_map(|action| {
            if let Action::Do(call, _, spot) = action { Some((call, spot)) } else { None }
        })
    }

    /// Whether anything comes after its `.do`. If not, the task may be meant to go on until it is interrupted.
    fn waits_for_its_task(&self) -> bool {
        let is_last =
            self.tasks().count() == 1 && matches!(self.actions().last(), Some(Action::Do(..)));
        let has_sequel = !self.deferred.is_empty()
            || self.next_state.is_some()
            || self.changes_roles()
            || self.terminate != Terminate::No;
        self.until.is_none() && (has_sequel || !is_last)
    }
}
