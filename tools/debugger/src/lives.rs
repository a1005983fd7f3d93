//! What a frame says of an actor's life: where it is going and why, what it has paused, and its needs.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use loiter_project::Production;
use loiter_runtime::{ActorId, LocationId, PlanStep, UnderWay};
use loiter_stage::{View, Whereabouts};

use crate::log::{Entry, Kind, Log, rounded};
use crate::needs::needs_of;
use crate::rule_keys::RuleKeys;
use crate::shapes::{Life, Pastime, Step, Task};

/// Whether the page shows lives for it.
pub fn are_in(production: &Production) -> bool {
    production.has_lives() || production.uses_the_day()
}

pub fn life(view: &View, actor: ActorId) -> Life {
    let (whereabouts, rule) = view.whereabouts(actor);
    let (pastime, place) = match whereabouts {
        Whereabouts::At(place) => (Pastime::At, Some(place)),
        Whereabouts::Walking(place) => (Pastime::Walking, place),
        Whereabouts::AtTheDoor(place) => (Pastime::AtTheDoor, Some(place)),
        Whereabouts::Busy => (Pastime::Busy, None),
        Whereabouts::Idle => (Pastime::Idle, None),
        Whereabouts::Suspended => (Pastime::Suspended, None),
    };
    Life {
        pastime,
        place: place.map(|place| view.location(place).into()),
        reason: rule.map(|site| view.rule_title(site)),
        is_unseen: view.world().is_unseen(actor) == Ok(true),
    }
}

/// The keys of the rules that an actor has under way and that are paused, or else of those that are not.
pub fn rules(view: &View, keys: &RuleKeys, stack: &[UnderWay], are_paused: bool) -> Vec<String> {
    let rules = stack.iter().filter(|rule| rule.is_paused == are_paused);
    rules.filter_map(|rule| keys.of(&view.production().symbols, rule.site)).collect()
}

/// As a tree: each rule is followed by those that it waits for, and what is paused comes last. The log's first `count` entries have happened.
pub fn stack(view: &View, log: &Log, keys: &RuleKeys, count: usize, actor: ActorId) -> Vec<Task> {
    let (past, _) = log.lane(view.actor(actor), count);
    let is_of =
        |entry: &Entry, script| entry.source.as_ref().is_some_and(|it| it.0.script == script);
    let task = |rule: &UnderWay, depth| {
        let key = keys.of(&view.production().symbols, rule.site);
        let mut earlier = past.iter().rev().map(|&at| &log.entries[at]);
        let firing = earlier.find(|entry| {
            entry.kind == Kind::Fired && is_of(entry, rule.site.script) && entry.rule(keys) == key
        });
        let refusals = earlier.take_while(|entry| {
            entry.kind == Kind::TurnedAway && firing.is_some_and(|firing| firing.time == entry.time)
        });
        let mut passed_over: Vec<String> = refusals.map(Entry::sentence).collect();
        passed_over.reverse();
        Task {
            key,
            title: view.rule_title(rule.site),
            scene: (rule.location != LocationId::NOWHERE)
                .then(|| view.location(rule.location).into()),
            progress: view.progress_text(actor, rule),
            is_paused: rule.is_paused,
            since: firing.map(|firing| firing.time),
            passed_over,
            depth,
            steps: steps(view, keys, rule.plan.as_deref().unwrap_or_default()),
        }
    };
    let all = view.world().under_way(actor).unwrap_or_default();
    // For each rule, the way down to it. Of two rules that stand side by side, the later is on top.
    let mut paths: Vec<Vec<(bool, Reverse<usize>)>> = Vec::new();
    for (at, rule) in all.iter().enumerate() {
        let visit = || all[..at].iter().rposition(|outer| outer.visits == Some(rule.location));
        let above = rule.caller.or_else(visit).map(|parent| paths[parent].clone());
        paths.push(above.into_iter().flatten().chain([(rule.is_paused, Reverse(at))]).collect());
    }
    let mut tree: Vec<_> = paths.into_iter().zip(&all).collect();
    tree.sort_by(|one, other| one.0.cmp(&other.0));
    tree.into_iter().map(|(path, rule)| task(rule, path.len() - 1)).collect()
}

fn steps(view: &View, keys: &RuleKeys, plan: &[PlanStep]) -> Vec<Step> {
    let begun = plan.iter().filter(|step| step.has_begun).count();
    let step = |(position, step): (usize, &PlanStep)| Step {
        key: keys.of(&view.production().symbols, step.site),
        title: view.step_title(step),
        cost: rounded(step.cost),
        stage: match (position + 1).cmp(&begun) {
            Ordering::Less => "done",
            Ordering::Equal => "now",
            Ordering::Greater => "ahead",
        },
    };
    plan.iter().enumerate().map(step).collect()
}

/// By name.
pub fn needs(view: &View, actor: ActorId) -> BTreeMap<String, f64> {
    let level = |(need, _)| {
        let value = view.world().counter(actor, need, &[actor.into()]).ok()?;
        Some((view.name(need).into(), rounded(value)))
    };
    needs_of(view.world()).into_iter().filter_map(level).collect()
}
