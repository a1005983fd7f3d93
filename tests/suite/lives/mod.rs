//! Routines, places, the day and the unseen.

mod chaos;
mod chaos_saves;
mod chaos_scripts;
mod chaos_senses;
mod crowds;
mod mistakes;
mod playing;
mod rehearsing;
mod staging;
pub mod town;
mod village;
mod writing;

use std::io;

use loiter_project::Production;
use loiter_stage::{Happening, Performance, View};

/// For each second of a run and each actor: its position to a centimetre, and its scene.
fn tracks(production: &Production) -> Vec<String> {
    let ignore = |_: &View, _: Happening| io::Result::Ok(());
    let mut performance = Performance::new(production, false, ignore).unwrap();
    let mut tracks = Vec::new();
    for second in 0..production.stage.seconds as u64 {
        while performance.step(second * 1_000_000).unwrap() {}
        let (view, world) = (performance.view(), performance.view().world());
        tracks.extend(world.actors().map(|actor| {
            let at = view.standing_at(actor).unwrap().map(|metres| (metres * 100.0 + 0.37).floor());
            let place = world.part(actor).unwrap().map(|part| view.location(part.location));
            format!("{second} {} {at:?} {place:?}", view.actor(actor))
        }));
    }
    tracks
}
