//! Finds what one actor takes and only it gives back, so that its failing or leaving stops the others.

use loiter_runtime::bytecode::{Kind, Scope};

use super::flow::Flow;
use super::questions::{Reading, Sense, may_match, names_me};
use super::{Review, RuleId};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Action, Change, Edit, Rule, Script, members};

/// A fact that is changed in more places than this is no simple lock or token.
const MOST_CHANGES: usize = 64;

pub(super) fn check(review: &mut Review, flow: &Flow) {
    for (id, rule) in review.rules().filter(|(id, _)| flow.may_fire(*id)) {
        for change in &rule.immediate {
            let relation = &review.script.relations[change.relation];
            if relation.kind != Kind::Fact
                || flow.changes[change.relation].len() > MOST_CHANGES
                || review.neighbours.is_changed_elsewhere(review.script, change.relation)
            {
                continue;
            }
            // The runtime gives such a fact back, and removes it when the actor leaves.
            let is_claim = relation.scope == Scope::Scene && names_me(&change.args);
            let finding = match change.edit {
                Edit::Add if !is_claim => leaked_lock(review, flow, id, change),
                Edit::Remove if !names_me(&change.args) => lost_token(review, flow, id, change),
                _ => None,
            };
            finding.into_iter().for_each(|finding| review.report([id], finding));
        }
    }
}

fn leaked_lock(review: &Review, flow: &Flow, id: RuleId, lock: &Change) -> Option<Diagnostic> {
    let (rules, taker) = (&review.script.rules, &review.script.rules[id]);
    let removals: Vec<_> =
        opposites(flow, lock).filter_map(|(rule, change)| Some((rule?, change))).collect();
    let is_in_sequence = |&(other, change): &(RuleId, &Change)| {
        let rule = &rules[other];
        let follows = other == id || is_led_to(taker, rule) || !asks(rule, lock, Sense::Help);
        is_deferred(rule, change)
            && follows
            && !taker.fail_state.is_some_and(|state| rule.applies_in(state))
    };
    let &(freer, freed) = removals.iter().find(|removal| removal.0 == id).or(removals.first())?;
    let may_fail = taker.actions().any(|action| !matches!(action, Action::None | Action::Wait(_)))
        || taker.is_joint()
        || taker.only_while.is_some()
        || (taker.has_action() && taker.runs_out_of_hours());
    let may_be_left =
        review.capacity(flow.cast) > 1 && (freer == id || is_led_to(taker, &rules[freer]));
    let is_lock = asks(taker, lock, Sense::Hinder)
        || asks(taker, lock, Sense::Counted)
        || (freer == id && rules.iter().take(2000).any(|rule| asks(rule, lock, Sense::Hinder)));
    (is_lock && (may_fail || may_be_left) && removals.iter().all(is_in_sequence)).then_some(())?;

    let relation = &review.script.relations[lock.relation];
    let mishap =
        if may_fail { "this action fails or is cancelled" } else { "the actor leaves before that" };
    let (text, name) = (lock.spot.text(), review.spelling(relation.name));
    let message = format!("only a finish removes `{text}`, so if {mishap}, it stays for good");
    let hint = match relation.scope {
        Scope::Scene => format!(
            "Let it name the actor, as in `{}`. Then it is given back by itself.",
            with_me(text)
        ),
        _ => format!(
            "Only scene facts that name `.me` are given back by themselves. Make `{name}` one, or remove it in a `FAIL_STATE`."
        ),
    };
    Some(
        Diagnostic::new(Code::LeakedLock, lock.spot.clone(), message)
            .also(freed.spot.clone(), "not reached after a failure")
            .hint(hint),
    )
}

fn lost_token(review: &Review, flow: &Flow, id: RuleId, token: &Change) -> Option<Diagnostic> {
    let (script, taker) = (review.script, &review.script.rules[id]);
    let is_put_back =
        |change: &Change| change.relation == token.relation && matches!(change.edit, Edit::Add);
    (asks(taker, token, Sense::Help) && !taker.immediate.iter().any(is_put_back)).then_some(())?;
    let returns: Vec<_> =
        opposites(flow, token).filter_map(|(rule, change)| Some((rule?, change))).collect();
    let takers: Vec<&Rule> = flow.changes[token.relation]
        .iter()
        .filter(|(_, change)| matches!(change.edit, Edit::Remove))
        .filter_map(|(rule, _)| Some(&script.rules[(*rule)?]))
        .collect();
    let is_by_holder = |&(other, _): &(RuleId, &Change)| {
        let giver = &script.rules[other];
        let is_own = |&taker: &&Rule| {
            if std::ptr::eq(taker, giver) {
                giver.has_action()
            } else {
                needs_receipt(taker, giver)
            }
        };
        takers.iter().any(is_own) || comes_only_after(script, &takers, giver)
    };
    // What is not there to begin with is made by rules, and they can make another.
    let scope = script.relations[token.relation].scope;
    (scope == Scope::Location
        || flow.raisers(token.relation, &token.args).any(|(rule, _)| rule.is_none()))
    .then_some(())?;
    let &(giver, given) = returns.iter().find(|given| given.0 == id).or(returns.first())?;
    // If nobody can take the holder's place, its leaving ends the scene, and the scene's facts with it.
    let is_irreplaceable = |role: usize| {
        !script.roles[role].join && script.roles[role].max == Some(script.roles[role].min)
    };
    let outlasts = (scope != Scope::Scene && !script.lives.is_routine)
        || (review.capacity(flow.cast) > 1
            && !members(flow.firers(id).into()).all(is_irreplaceable));
    let mishap = match (giver == id && returns.len() == 1, outlasts) {
        _ if !returns.iter().all(is_by_holder) => return None,
        (true, true) => "fails or leaves",
        (true, false) => "fails",
        (false, true) => "leaves",
        (false, false) => return None,
    };
    let message = format!(
        "only the actor that takes `{}` puts it back, so it is lost if that actor {mishap}",
        token.spot.text()
    );
    let hint = "Claim it instead: add a fact that names the actor, such as `using(Thing, .me)`, and ask for `!using(Thing, _)`. A claim is given back by itself.";
    Some(
        Diagnostic::new(Code::LostToken, token.spot.clone(), message)
            .also(given.spot.clone(), "put back here")
            .hint(hint),
    )
}

/// The changes that could undo this one.
fn opposites<'a>(
    flow: &Flow<'a>,
    change: &Change,
) -> impl Iterator<Item = (Option<RuleId>, &'a Change)> {
    let removes = |change: &Change| matches!(change.edit, Edit::Remove);
    let changes = flow.changes[change.relation].iter().copied();
    changes.filter(move |(rule, other)| {
        removes(other) != removes(change)
            && may_match(&change.args, &other.args)
            && rule.is_none_or(|id| flow.may_fire(id))
    })
}

fn asks(rule: &Rule, about: &Change, sense: Sense) -> bool {
    let questions = Reading::of(&rule.precondition).questions;
    let mut facts = questions
        .iter()
        .filter(|question| question.sense == sense)
        .filter_map(|question| question.fact());
    facts.any(|(relation, args)| relation == about.relation && may_match(args, &about.args))
}

fn is_deferred(rule: &Rule, change: &Change) -> bool {
    rule.has_action() && rule.deferred.iter().any(|deferred| std::ptr::eq(deferred, change))
}

/// Whether `later` applies only in the state to which `first` moves its actor.
fn is_led_to(first: &Rule, later: &Rule) -> bool {
    let moves_to = first.lasting_state().filter(|&state| !first.applies_in(state));
    first.roles & later.roles != 0
        && !later.states.any
        && moves_to.is_some_and(|state| later.states.named == [state])
}

/// Whether every way into the states of `later` goes through one of `firsts`.
fn comes_only_after(script: &Script, firsts: &[&Rule], later: &Rule) -> bool {
    const MOST_STATES: usize = 16;
    const MOST_RULES: usize = 2000;
    let (mut states, mut looked_at) = (later.states.named.clone(), 0);
    while let Some(&state) = states.get(looked_at) {
        let is_open =
            state == script.closing || script.roles.iter().any(|role| role.start == state);
        if is_open || states.len() > MOST_STATES || script.rules.len() > MOST_RULES {
            return false;
        }
        let is_first = |way: &Rule| firsts.iter().any(|&first| std::ptr::eq(first, way));
        for way in script
            .rules
            .iter()
            .filter(|way| !is_first(way) && [way.next_state, way.fail_state].contains(&Some(state)))
        {
            if way.states.any {
                return false;
            }
            let new: Vec<_> =
                way.states.named.iter().filter(|from| !states.contains(from)).collect();
            states.extend(new);
        }
        looked_at += 1;
    }
    !later.states.any
}

/// Whether `later` needs a fact naming `.me` that `first` adds.
fn needs_receipt(first: &Rule, later: &Rule) -> bool {
    let receipts =
        first.changes().filter(|change| matches!(change.edit, Edit::Add) && names_me(&change.args));
    let questions = Reading::of(&later.precondition).questions;
    let mut own = questions
        .iter()
        .filter(|question| question.sense == Sense::Help && names_me(question.args));
    let receipts: Vec<_> = receipts.map(|receipt| receipt.relation).collect();
    own.any(|question| question.fact().is_some_and(|(relation, _)| receipts.contains(&relation)))
}

fn with_me(fact: &str) -> String {
    match fact.strip_suffix(')') {
        Some(open) if !open.ends_with('(') => format!("{open}, .me)"),
        _ => format!("{}(.me)", fact.trim_end_matches("()")),
    }
}
