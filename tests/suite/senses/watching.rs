//! Watches a shipped stage, step by step.

use std::io;

use loiter_project::load;
use loiter_runtime::{Event, Events, Name};
use loiter_stage::{Happening, Performance, View};

use crate::harness::project;

/// Gives `look` the view after each step.
pub fn watch(stage: &str, seed: u64, mut look: impl FnMut(&View)) {
    let mut production = load(&project(stage), None, None).content.unwrap();
    production.stage.seed = seed;
    let ignore = |_: &View, _: Happening| io::Result::Ok(());
    let mut performance = Performance::new(&production, false, ignore).unwrap();
    while performance.step(u64::MAX).unwrap() {
        look(performance.view());
    }
}

/// Each actor whose action has this name, with where it is.
pub fn doing(view: &View, name: &str) -> Vec<(String, [f64; 3])> {
    let mut events = Events::new();
    view.world().running_actions(&mut events);
    let doers = events.iter().filter_map(|event| match event {
        Event::Started { actor, action, .. } if action == Name::new(name) => Some(actor),
        _ => None,
    });
    doers.map(|actor| (view.actor(actor).to_owned(), view.standing_at(actor).unwrap())).collect()
}

pub fn position(view: &View, name: &str) -> [f64; 3] {
    view.standing_at(view.actor_named(name).unwrap()).unwrap()
}
