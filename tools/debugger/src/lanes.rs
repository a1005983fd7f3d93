//! An actor's lane on the timeline.

use crate::log::{Entry, Kind, Log};
use crate::shapes::{Action, Lane, Stay};
use crate::time::Time;

/// An actor's actions and stays in scenes that touch a stretch of time.
pub fn lane(log: &Log, actor: &str, [from, to]: [Time; 2]) -> Lane {
    let (mut actions, mut scenes) = (Vec::new(), Vec::new());
    let (mut running, mut joined): (Option<&Entry>, Option<Time>) = (None, None);
    // A scene's rule may visit another.
    let mut depth = 0_usize;
    let action = |start: &Entry, end: Option<Time>, outcome| {
        let Kind::Started { action, .. } = &start.kind else { return None };
        (start.time <= to && end.is_none_or(|end| end >= from)).then(|| Action {
            from: start.time,
            to: end,
            action: action.clone(),
            text: start.text.clone(),
            outcome,
        })
    };
    for entry in log.lane(actor, usize::MAX).0.iter().map(|&at| &log.entries[at]) {
        let outcome = match entry.kind {
            Kind::Joined { .. } => {
                (joined, depth) = (joined.or(Some(entry.time)), depth + 1);
                continue;
            }
            Kind::Left { .. } => {
                depth = depth.saturating_sub(1);
                if depth == 0 {
                    scenes.push(Stay { from: joined.take().unwrap_or(0), to: Some(entry.time) });
                }
                continue;
            }
            Kind::Finished => "finished",
            Kind::Failed => "failed",
            Kind::Cancelled | Kind::Started { .. } => "cancelled",
            _ => continue,
        };
        actions.extend(running.take().and_then(|start| action(start, Some(entry.time), outcome)));
        running = matches!(entry.kind, Kind::Started { .. }).then_some(entry);
    }
    actions.extend(running.and_then(|start| action(start, None, "running")));
    scenes.extend(joined.map(|from| Stay { from, to: None }));
    Lane { actor: actor.to_owned(), actions, scenes }
}
