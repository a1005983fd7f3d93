//! An actor's emotions, now and over time.

use std::collections::BTreeMap;

use loiter_runtime::{ActorId, Emotion};
use loiter_stage::View;

use crate::log::rounded;
use crate::shapes::{Curve, Feelings};
use crate::time::{Cursor, Time};
use crate::timeline::Timeline;

const SAMPLES: Time = 240;

/// By name.
pub fn felt(view: &View, actor: ActorId) -> BTreeMap<&'static str, f64> {
    let named =
        Emotion::ALL.iter().map(|&emotion| (emotion.as_str(), intensity(view, actor, emotion)));
    named.filter(|(_, intensity)| *intensity > 0.0).collect()
}

/// Those that it feels at all within a stretch of time.
pub fn over_time(timeline: &mut Timeline, actor: &str, [from, to]: [Time; 2]) -> Feelings {
    let (from, to) = (from.max(timeline.start), to.min(timeline.known));
    let gap = (to.saturating_sub(from) / SAMPLES).max(1) as usize;
    let times: Vec<Time> = (from..=to).step_by(gap).collect();
    let mut curves = vec![Vec::new(); Emotion::ALL.len()];
    for &time in &times {
        let view = timeline.seek(Cursor { time, entry: None }).0.player.view();
        let actor = view.actor_named(actor);
        for (curve, &emotion) in curves.iter_mut().zip(Emotion::ALL) {
            curve.push(actor.map_or(0.0, |actor| intensity(view, actor, emotion)));
        }
    }
    let curves =
        Emotion::ALL.iter().zip(curves).filter(|(_, curve)| curve.iter().any(|&it| it > 0.0));
    let emotions = curves.map(|(emotion, values)| Curve { name: emotion.as_str(), values });
    Feelings { times, emotions: emotions.collect() }
}

fn intensity(view: &View, actor: ActorId, emotion: Emotion) -> f64 {
    rounded(view.world().feeling(actor, emotion, None).unwrap_or(0.0))
}
