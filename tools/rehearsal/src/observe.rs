//! Watches one run, and keeps count.

use std::io;

use loiter_project::Production;
use loiter_project::stage::Change;
use loiter_runtime::{
    ActorId, CancelReason, Event, JoinReason, LeaveReason, LocationId, Name, Value,
};
use loiter_stage::{Audience, Happening, Performance, View};
use rustc_hash::FxHashMap;

use crate::heat::Grid;
use crate::lives::Watch;
use crate::shares::Stints;
use crate::tally::Tally;
use crate::track::{Books, Track};

/// Plays the production with its own seed.
pub(crate) fn observe(production: &Production, run: u32, grid: Grid) -> io::Result<Tally> {
    let mut observer = Observer {
        books: Books {
            production,
            tally: Tally::default(),
            run,
            grid,
            now: 0,
            lives: Watch::of(production),
        },
        playing: FxHashMap::default(),
        tracks: production.cast_tags().enumerate().map(Track::new).collect(),
        with_routines: FxHashMap::default(),
        stints: Stints::default(),
    };
    let view = Performance::before(production, true, &mut observer)?.play()?;
    let Observer { mut books, mut tracks, stints, .. } = observer;
    books.set_clock(&view);
    stints.end_all(books.now, &mut books.tally);
    tracks.iter_mut().for_each(|track| books.close(&view, track));
    books.tally.lives = books.lives.map(|watch| watch.finish(books.now)).unwrap_or_default();
    Ok(books.tally)
}

struct Observer<'a> {
    books: Books<'a>,
    playing: FxHashMap<LocationId, Name>,
    /// By number in the cast.
    tracks: Vec<Track<'a>>,
    /// The numbers of those who have had a routine, by the names by which the stage tells of them.
    with_routines: FxHashMap<&'a str, usize>,
    stints: Stints,
}

impl Audience for &mut Observer<'_> {
    const OVERHEARS: bool = true;

    fn hear(&mut self, view: &View, happening: Happening) -> io::Result<()> {
        self.books.set_clock(view);
        match happening {
            Happening::Event(event) | Happening::Unseen(event) => self.follow(view, event),
            Happening::CutShort(cut) => {
                let sighting = self.books.sighting(view, cut.location);
                self.books.tally.cuts.entry(cut.site).or_insert((cut, sighting));
            }
            Happening::Changed { actor, change } => self.change_routine(actor, change),
            Happening::Despawned(actor) => self.change_routine(actor, &Change::Routine(None)),
            _ => {}
        }
        if let Some(watch) = &mut self.books.lives {
            watch.hear(view, happening, (self.books.run, self.books.now));
        }
        Ok(())
    }
}

impl Observer<'_> {
    fn change_routine(&mut self, actor: &str, change: &Change) {
        let Some(&number) = self.with_routines.get(actor) else { return };
        let (books, track) = (&mut self.books, &mut self.tracks[number]);
        match *change {
            Change::Routine(routine) if routine != track.routine() => books.end_routine(track),
            Change::Suspend => books.set_suspended(track, true),
            Change::Resume => books.set_suspended(track, false),
            _ => {}
        }
    }

    fn follow(&mut self, view: &View, event: Event) {
        let Self { books, playing, tracks, with_routines, stints } = self;
        let number = |actor: ActorId| view.cast_number(actor);
        match event {
            _ if is_a_handover(event) => {}
            Event::SceneStarted { location, script, .. } => {
                playing.insert(location, script);
                *books.tally.scenes.entry(script).or_default() += 1;
            }
            Event::Joined { location, actor, role, .. } => {
                let script = playing.get(&location).copied().unwrap_or_default();
                books.join(&mut tracks[number(actor)], actor, location, (script, role));
                stints.begin(number(actor), location, (script, role), books.now);
            }
            Event::RoleChanged { location, actor, role, .. } => {
                let script = playing.get(&location).copied().unwrap_or_default();
                books.leave(&mut tracks[number(actor)], location);
                stints.end(number(actor), location, books.now, &mut books.tally);
                books.join(&mut tracks[number(actor)], actor, location, (script, role));
                stints.begin(number(actor), location, (script, role), books.now);
            }
            Event::Entered { location, actor, state, .. } => {
                let track = &mut tracks[number(actor)];
                if location == LocationId::NOWHERE {
                    with_routines
                        .insert(&books.production.stage.actors[number(actor)].name, number(actor));
                    books.begin_routine(view, track, actor);
                }
                books.pass(track, location, Some(state));
            }
            Event::Left { location, actor, .. } => {
                books.leave(&mut tracks[number(actor)], location);
                stints.end(number(actor), location, books.now, &mut books.tally);
            }
            Event::Fired { location, actor, site, .. } => {
                books.tally.rules.entry(site).or_default().count();
                stints.count(number(actor), location);
            }
            // The game is handed an action that has been counted as it began, out of sight.
            Event::Started { actor, .. } if tracks[number(actor)].is_acting() => {}
            Event::Started { actor, action, args, modifiers, site, .. } => {
                for arg in args.iter().chain(modifiers.iter().flat_map(|modifier| modifier.args)) {
                    if let Value::Text(text) = *arg {
                        books.tally.texts.entry(text).or_default().count();
                    }
                }
                books.start_action(view, &mut tracks[number(actor)], site.script, action);
            }
            Event::Finished { actor, .. } => {
                books.end_action(view, &mut tracks[number(actor)], |sum| sum.finished += 1);
            }
            Event::Failed { actor, .. } => {
                books.end_action(view, &mut tracks[number(actor)], |sum| sum.failed += 1);
            }
            Event::Cancelled { actor, .. } => {
                books.end_action(view, &mut tracks[number(actor)], |sum| sum.cancelled += 1);
            }
            Event::Fault { location, kind, site, .. } => {
                let sighting = books.sighting(view, location);
                books.tally.faults.entry((site, kind)).or_insert(sighting);
            }
            _ => {}
        }
    }
}

/// Whether it only tells the game that an actor has gone out of sight, or what it missed meanwhile.
pub(crate) fn is_a_handover(event: Event) -> bool {
    matches!(
        event,
        Event::Cancelled { reason: CancelReason::Unseen, .. }
            | Event::Joined { reason: JoinReason::Seen, .. }
            | Event::Left { reason: LeaveReason::Seen, .. }
    )
}
