//! What the page knows of a run as a whole.

use loiter_compiler::tooling::counted;
use loiter_project::Production;
use loiter_runtime::Adjustment;
use loiter_runtime::bytecode::Scope;

use crate::log::Kind;
use crate::shapes::{Mark, MarkKind, Run, Words};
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
    ];
    let kinds = kinds.into_iter().filter(|(count, ..)| *count > 0);
    kinds.map(|(count, thing, fate)| format!(", {} {fate}", counted(count, thing))).collect()
}

pub fn run(timeline: &Timeline, shown: Time) -> Run {
    let inputs = timeline.inputs.iter().map(|input| {
        let kind = if input.is_meddling { MarkKind::Meddling } else { MarkKind::Reload };
        Mark { time: input.time, text: input.text.clone(), kind }
    });
    let faults = timeline.log.entries.iter().filter(|entry| entry.kind == Kind::Fault);
    let faults = faults.map(|fault| Mark {
        time: fault.time,
        text: fault.text.clone(),
        kind: MarkKind::Fault,
    });
    Run {
        start: timeline.start,
        end: if timeline.stopped.is_some() { timeline.known } else { timeline.end },
        known: timeline.known,
        shown,
        stopped: timeline.stopped.clone(),
        actors: timeline.log.actors().into_iter().map(str::to_owned).collect(),
        marks: inputs.chain(faults.take(MOST_FAULTS)).collect(),
    }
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
    Words {
        has_goals: scripts().any(|script| !script.emotions.goals.is_empty()),
        facts: sorted(relations().map(|relation| production.name(relation.name).into()).collect()),
        arities: relations().map(|it| (production.name(it.name).into(), it.arity.into())).collect(),
        raisable: sorted(raisable.collect()),
        tags: sorted(tags.map(|(tag, _)| production.name(*tag).into()).collect()),
    }
}
