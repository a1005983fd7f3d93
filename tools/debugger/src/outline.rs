//! What the page knows of a run as a whole.

use std::collections::BTreeMap;

use loiter_compiler::tooling::counted;
use loiter_project::{Production, stage};
use loiter_runtime::Adjustment;
use loiter_runtime::bytecode::Scope;

use crate::log::{Kind, Log};
use crate::shapes::{Expectation, Lives, Mark, MarkKind, Outcome, Run, Words};
use crate::time::Time;
use crate::timeline::Timeline;

const MOST_FAULTS: usize = 200;

/// Such as `, 2 actions cancelled`.
pub fn describe(adjustments: &[Adjustment]) -> String {
    let count = |is: fn(&Adjustment) -> bool| adjustments.iter().filter(|it| is(it)).count();
    let kinds = [
        (count(|it| matches!(it, Adjustment::ActionCancelled { .. })), "action", "cancelled"),
        (count(|it| matches!(it, Adjustment::StateReset { .. })), "state", "reset"),
        (count(|it| matches!(it, Adjustment::SceneEnded { .. })), "scene", "ended"),
        (count(|it| matches!(it, Adjustment::FactsDropped { .. })), "kind", "of fact dropped"),
        (count(|it| matches!(it, Adjustment::FactsUnknown { .. })), "kind", "of fact unused"),
        (count(|it| matches!(it, Adjustment::StartedAfresh { .. })), "actor", "started afresh"),
    ];
    let kinds = kinds.into_iter().filter(|(count, ..)| *count > 0);
    kinds.map(|(count, thing, fate)| format!(", {} {fate}", counted(count, thing))).collect()
}

/// The keys of an `[[event]]` in a few words, such as `give ana (guard)`.
pub fn describe_event(keys: &BTreeMap<String, String>) -> String {
    let is_detail = |key: &str| ["location", "actor", "routine", "tags", "to"].contains(&key);
    let deeds = keys.iter().filter(|(key, _)| !is_detail(key));
    let details = keys.iter().filter(|(key, _)| is_detail(key) && *key != "location");
    let deeds = deeds.map(|(key, value)| format!("{} {value}", key.replace('_', " ")));
    let words = deeds.chain(details.map(|(_, value)| format!("({value})")));
    words.collect::<Vec<_>>().join(" ")
}

pub fn run(timeline: &Timeline, shown: Time, expectations: &[stage::Expectation]) -> Run {
    let inputs = timeline.inputs.iter().map(|input| {
        let kind = if input.is_meddling { MarkKind::Meddling } else { MarkKind::Reload };
        Mark { time: input.time, text: input.text.clone(), kind }
    });
    let faults = timeline.log.entries.iter().filter(|entry| entry.is_bad());
    let faults = faults.map(|fault| Mark {
        time: fault.time,
        text: fault.text.clone(),
        kind: if fault.kind == Kind::Fault { MarkKind::Fault } else { MarkKind::Unmet },
    });
    // The log knows nothing of an actor to whom nothing happens.
    let actors = timeline.diary.as_ref().map_or_else(|| timeline.log.actors(), |it| it.people());
    Run {
        start: timeline.start,
        end: if timeline.stopped.is_some() { timeline.known } else { timeline.end },
        known: timeline.known,
        shown,
        stopped: timeline.stopped.clone(),
        actors: actors.into_iter().map(str::to_owned).collect(),
        marks: inputs.chain(faults.take(MOST_FAULTS)).collect(),
        lives: timeline.diary.as_ref().map(|diary| Lives {
            hours: diary.hours(),
            skips: diary.skips(),
            places: diary.places(),
            expectations: judged(&timeline.log, expectations),
        }),
    }
}

fn judged(log: &Log, expectations: &[stage::Expectation]) -> Vec<Expectation> {
    let unjudged = |it: &stage::Expectation| Expectation {
        when: it.when.to_string(),
        that: it.that.clone(),
        outcomes: Vec::new(),
    };
    let mut all: Vec<Expectation> = expectations.iter().map(unjudged).collect();
    for entry in &log.entries {
        if let Kind::Judged { expectation, day, shortfall } = &entry.kind
            && let Some(expectation) = all.get_mut(*expectation)
        {
            let (time, day, shortfall) = (entry.time, *day, shortfall.clone());
            expectation.outcomes.push(Outcome { time, day, shortfall });
        }
    }
    all
}

/// What there is to suggest in the page's fields.
pub fn words(production: &Production) -> Words {
    let sorted = |mut words: Vec<String>| {
        words.sort();
        words.dedup();
        words
    };
    let scripts = || production.program.images();
    let relations =
        || scripts().flat_map(|script| &script.relations).filter(|it| it.scope != Scope::Prop);
    let raisable = relations().filter(|relation| relation.declared).map(|relation| {
        let blanks = vec!["_"; relation.arity.into()].join(", ");
        let args = if blanks.is_empty() { blanks } else { format!("({blanks})") };
        let change = if relation.is_counter() { " += 1" } else { "" };
        format!("{}{args}{change}", production.name(relation.name))
    });
    let tags = scripts().flat_map(|script| &script.roles).flat_map(|role| &role.tags);
    let routines = || scripts().filter(|script| script.lives.is_routine);
    let routine_facts = routines().flat_map(|script| {
        let own = script.relations.iter().filter(|it| it.declared && it.scope == Scope::Scene);
        own.map(|it| (production.name(script.name).into(), production.name(it.name).into()))
    });
    Words {
        routines: sorted(routines().map(|script| production.name(script.name).into()).collect()),
        routine_facts: routine_facts.collect(),
        has_goals: scripts().any(|script| !script.emotions.goals.is_empty()),
        facts: sorted(relations().map(|relation| production.name(relation.name).into()).collect()),
        arities: relations().map(|it| (production.name(it.name).into(), it.arity.into())).collect(),
        raisable: sorted(raisable.collect()),
        tags: sorted(tags.map(|(tag, _)| production.name(*tag).into()).collect()),
    }
}
