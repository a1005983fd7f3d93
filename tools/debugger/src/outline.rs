//! What the page knows of a run as a whole.

use loiter_project::{Production, stage};
use loiter_runtime::bytecode::Scope;

use crate::log::{Kind, Log};
use crate::setup::Act;
use crate::shapes::{Expectation, Lives, Mark, MarkKind, Outcome, Run, Words};
use crate::time::Time;
use crate::timeline::Timeline;

const MOST_FAULTS: usize = 200;

/// An act in a few words, with what came of it if the run is known that far.
pub fn mark_text(timeline: &Timeline, at: usize, act: &Act) -> String {
    act.deed.words() + timeline.effects.get(at).map_or("", |effect| &effect.adjustments)
}

pub fn run(
    timeline: &Timeline,
    acts: &[Act],
    shown: Time,
    expectations: &[stage::Expectation],
) -> Run {
    let inputs = acts.iter().zip(&timeline.inputs).enumerate().map(|(at, (act, input))| {
        let idleness = || {
            Some(format!(
                "It changes nothing now: {}.",
                timeline.effects.get(at)?.idleness(&act.deed)?
            ))
        };
        Mark {
            time: act.time,
            text: mark_text(timeline, at, act),
            kind: if act.deed.is_meddling() { MarkKind::Meddling } else { MarkKind::Reload },
            trouble: input
                .refusal
                .as_ref()
                .map(|why| format!("It cannot be played now: {why}"))
                .or_else(idleness),
        }
    });
    let faults = timeline.log.entries.iter().filter(|entry| entry.is_bad());
    let faults = faults.map(|fault| Mark {
        time: fault.time,
        text: fault.text.clone(),
        kind: if fault.kind == Kind::Fault { MarkKind::Fault } else { MarkKind::Unmet },
        trouble: None,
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
    let relations = || scripts().flat_map(|script| &script.relations);
    let raisable =
        relations().filter(|it| it.declared && it.scope != Scope::Prop).map(|relation| {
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
        raisable: sorted(raisable.collect()),
        tags: sorted(tags.map(|(tag, _)| production.name(*tag).into()).collect()),
    }
}
