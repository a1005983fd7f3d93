//! Where playing or stepping ends.

use crate::questions::Move;
use crate::rule_keys::RuleKeys;
use crate::time::Cursor;
use crate::timeline::Timeline;

/// A step gives up for now once it has played so many entries ahead, so that the page stays alive.
const MOST_PASSED: usize = 300_000;

/// The moment and, if the move ends there for an entry's sake, that entry's position.
pub fn follow(
    timeline: &mut Timeline,
    keys: &RuleKeys,
    from: Cursor,
    go: &Move,
) -> (Cursor, Option<usize>) {
    let (from, count) = timeline.settle(from);
    let count = if from.is_opening() { 0 } else { count };
    let (found, otherwise) = match go {
        Move::Playing { to, breaks } => {
            let (to, last) = timeline.settle(Cursor { time: from.time.max(*to), entry: None });
            (breaks.first_among(&timeline.log, keys, count..last), to)
        }
        Move::Rule { back: true, actor } => {
            let log = &timeline.log;
            let is_past = |&at: &usize| log.end_of(at) < count || log.entries[at].time < from.time;
            (
                (0..count).rev().filter(|&at| stops(timeline, actor.as_deref(), at)).find(is_past),
                from,
            )
        }
        Move::Rule { back: false, actor } => next_firing(timeline, actor.as_deref(), from, count),
    };
    (found.map_or(otherwise, |at| timeline.after(at)), found)
}

/// With none, also where the step ends: at `from` if there is none in all the run.
fn next_firing(
    timeline: &mut Timeline,
    actor: Option<&str>,
    from: Cursor,
    mut count: usize,
) -> (Option<usize>, Cursor) {
    let most = timeline.log.entries.len() + MOST_PASSED;
    loop {
        let all = timeline.log.entries.len();
        let found = (count..all).find(|&at| stops(timeline, actor, at));
        if found.is_some() || all > most {
            return (found, Cursor { time: timeline.known, entry: None });
        } else if !timeline.reach(timeline.end) {
            return (None, from);
        }
        count = all;
    }
}

fn stops(timeline: &Timeline, actor: Option<&str>, at: usize) -> bool {
    actor.is_none_or(|actor| timeline.log.entries[at].who == actor) && timeline.log.is_firing(at)
}
