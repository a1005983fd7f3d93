//! Finds what one actor takes and only it gives back, so that its failing or leaving stops the others.

use loiter_runtime::bytecode::{Kind, Scope};

use super::flow::Flow;
use super::questions::{Reading, Sense, may_match, names_me};
use super::{Review, RuleId};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Change, Edit, Rule, members};

/// A fact that is changed in more places than this is no simple lock or token.
const MOST_CHANGES: usize = 64;

pub(super) fn check(review: &mut Review, flow: &Flow) {
    for (id, rule) in review.rules().filter(|(id, _)| flow.may_fire(*id)) {
        for change in &rule.immediate {
            let relation = &review.script.relations[change.relation];
            if relation.kind != Kind::Fact || flow.changes[change.relation].len() > MOST_CHANGES {
                continue;
            }
            // The runtime gives such a fact back, and removes it when the actor leaves.
            let is_claim = relation.scope == Scope::Scene && names_me(&change.args);
            let finding = match change.edit {
                Edit::Add if !is_claim && rule.has_action() => {
                    leaked_lock(review, flow, id, change)
                }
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
    let is_lock = asks(taker, lock, Sense::Hinder)
        || (freer == id && rules.iter().take(2000).any(|rule| asks(rule, lock, Sense::Hinder)));
    (is_lock && removals.iter().all(is_in_sequence)).then_some(())?;

    let relation = &review.script.relations[lock.relation];
    let (text, name) = (lock.spot.text(), review.spelling(relation.name));
    let message = format!(
        "only a finish removes `{text}`, so if this action fails or is cancelled, it stays for good"
    );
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
        takers.iter().any(|&taker| {
            if std::ptr::eq(taker, giver) {
                giver.has_action()
            } else {
                is_led_to(taker, giver) || needs_receipt(taker, giver)
            }
        }) || is_on_the_way(script, taker, giver)
    };
    let &(giver, given) = returns.iter().find(|given| given.0 == id).or(returns.first())?;
    // If nobody can take the holder's place, its leaving ends the scene, and the scene's facts with it.
    let is_irreplaceable = |role: usize| {
        !script.roles[role].join && script.roles[role].max == Some(script.roles[role].min)
    };
    let outlasts = script.relations[token.relation].scope != Scope::Scene
        || (review.capacity(flow.cast) > 1
            && !members(flow.firers(id).into()).all(is_irreplaceable));
    let is_lost_by_failure = giver == id && returns.len() == 1;
    (script.relations[token.relation].scope != Scope::Actor
        && returns.iter().all(is_by_holder)
        && (outlasts || is_lost_by_failure))
        .then_some(())?;

    let mishap = if is_lost_by_failure { "fails or leaves" } else { "leaves" };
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

/// The same over several steps: no actor gets to `later` but through the state that `first` leads to.
fn is_on_the_way(script: &crate::ir::Script, first: &Rule, later: &Rule) -> bool {
    const MOST_STEPS: usize = 8;
    const MOST_RULES: usize = 2000;
    let mut rule = later;
    for _ in (0..MOST_STEPS).take_while(|_| script.rules.len() <= MOST_RULES) {
        let (false, &[state]) = (rule.states.any, &rule.states.named[..]) else { break };
        let mut ways = script
            .rules
            .iter()
            .filter(|way| way.next_state == Some(state) && !way.applies_in(state));
        match (ways.next(), ways.next()) {
            _ if script.roles.iter().any(|role| role.start == state) => break,
            (Some(way), None) if std::ptr::eq(way, first) => return true,
            (Some(way), None) => rule = way,
            _ => break,
        }
    }
    false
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
