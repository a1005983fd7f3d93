//! Watches one run, and keeps count.

use std::io;

use loiter_project::Production;
use loiter_runtime::{ActorId, Event, LocationId, Name, Value};
use loiter_stage::{Happening, Performance, View};
use rustc_hash::FxHashMap;

use crate::heat::Grid;
use crate::tally::{Micros, Outcomes, RoleKey, Sighting, Spell, Tally};

/// Plays the production with its own seed.
pub(crate) fn observe(production: &Production, run: u32, grid: Grid) -> io::Result<Tally> {
    let mut observer = Observer {
        books: Books { tally: Tally::default(), run, grid, now: 0 },
        playing: FxHashMap::default(),
        tracks: production.cast_tags().map(Track::new).collect(),
    };
    let audience = |view: &View, happening: Happening| {
        match happening {
            Happening::Event(event) => observer.hear(view, event),
            Happening::CutShort(cut) => {
                let sighting = observer.books.sighting(view, cut.location);
                observer.books.tally.cuts.entry(cut.site).or_insert((cut, sighting));
            }
            _ => {}
        }
        Ok(())
    };
    let view = Performance::new(production, true, audience)?.play()?;
    let Observer { mut books, mut tracks, .. } = observer;
    books.set_clock(&view);
    for track in &mut tracks {
        books.end_action(&view, track, |_| {});
        books.end_idling(&view, track);
        books.end_state(track);
    }
    Ok(books.tally)
}

struct Observer<'a> {
    books: Books,
    playing: FxHashMap<LocationId, Name>,
    /// By number in the cast.
    tracks: Vec<Track<'a>>,
}

struct Books {
    tally: Tally,
    run: u32,
    grid: Grid,
    now: Micros,
}

/// What one actor is in the middle of.
#[derive(Default)]
struct Track<'a> {
    tags: &'a [Name],
    handle: Option<ActorId>,
    role: RoleKey,
    state: Option<(Name, Micros)>,
    action: Option<Playing>,
    idling: Option<Idling>,
    last_actions: [Option<Name>; 2],
}

struct Playing {
    action: Name,
    since: Micros,
    begun_at: Option<[f64; 3]>,
}

struct Idling {
    since: Micros,
    /// The longest that the actor has stayed in one state since then, and which.
    longest_stay: (Micros, Name),
}

impl<'a> Track<'a> {
    fn new(tags: Option<&'a [Name]>) -> Self {
        Self { tags: tags.unwrap_or_default(), ..Self::default() }
    }

    fn begin_idling(&mut self, now: Micros) {
        self.idling = Some(Idling { since: now, longest_stay: (0, Name::default()) });
    }

    fn note_idle_stay(&mut self, now: Micros) {
        if let (Some(idling), Some((state, entered))) = (&mut self.idling, self.state) {
            let stay = now - entered.max(idling.since);
            if stay > idling.longest_stay.0 {
                idling.longest_stay = (stay, state);
            }
        }
    }
}

impl Observer<'_> {
    fn hear(&mut self, view: &View, event: Event) {
        let Self { books, playing, tracks } = self;
        books.set_clock(view);
        let number = |actor| view.cast_number(actor);
        match event {
            Event::SceneStarted { location, script, .. } => {
                playing.insert(location, script);
                *books.tally.scenes.entry(script).or_default() += 1;
            }
            Event::Joined { location, actor, role, .. } => {
                let script = playing.get(&location).copied().unwrap_or_default();
                books.join(&mut tracks[number(actor)], actor, (script, role));
            }
            Event::Entered { actor, state, .. } => {
                books.pass(&mut tracks[number(actor)], Some(state));
            }
            Event::Left { actor, .. } => {
                books.end_idling(view, &mut tracks[number(actor)]);
                books.pass(&mut tracks[number(actor)], None);
            }
            Event::Fired { site, .. } => books.tally.rules.entry(site).or_default().count(),
            Event::Started { actor, action, args, modifiers, .. } => {
                for arg in args.iter().chain(modifiers.iter().flat_map(|modifier| modifier.args)) {
                    if let Value::Text(text) = *arg {
                        books.tally.texts.entry(text).or_default().count();
                    }
                }
                books.start_action(view, &mut tracks[number(actor)], action);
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

impl Books {
    fn set_clock(&mut self, view: &View) {
        self.now = ((view.seconds() * 1e6).round() as u64).into();
    }

    fn sighting(&self, view: &View, location: LocationId) -> Sighting {
        Sighting { run: self.run, at: self.now, location: view.location(location).into(), runs: 1 }
    }

    fn join(&self, track: &mut Track, actor: ActorId, role: RoleKey) {
        // Whoever has respawned is somebody new.
        if track.handle.replace(actor) != Some(actor) {
            track.last_actions = [None; 2];
        }
        track.role = role;
        track.begin_idling(self.now);
    }

    fn pass(&mut self, track: &mut Track, to: Option<Name>) {
        track.note_idle_stay(self.now);
        let from = self.end_state(track);
        *self.tally.passages.entry((track.role, (from, to))).or_default() += 1;
        track.state = to.map(|state| (state, self.now));
    }

    fn end_state(&mut self, track: &mut Track) -> Option<Name> {
        let (state, since) = track.state.take()?;
        *self.tally.states.entry((track.role, state)).or_default() += self.now - since;
        Some(state)
    }

    fn start_action(&mut self, view: &View, track: &mut Track, action: Name) {
        self.end_idling(view, track);
        self.tally.actions.entry(action).or_default().started += 1;
        let begun_at = track.handle.and_then(|actor| view.standing_at(actor));
        track.action = Some(Playing { action, since: self.now, begun_at });
        if let [Some(first), Some(second)] = track.last_actions {
            for &tag in track.tags {
                let halves = self.tally.triples.entry((tag, [first, second, action])).or_default();
                halves[self.run as usize % 2] += 1;
            }
        }
        track.last_actions = [track.last_actions[1], Some(action)];
    }

    fn end_action(&mut self, view: &View, track: &mut Track, count: impl FnOnce(&mut Outcomes)) {
        let Some(Playing { action, since, begun_at }) = track.action.take() else { return };
        let outcomes = self.tally.actions.entry(action).or_default();
        outcomes.time += self.now - since;
        count(outcomes);
        // An action that begins with a walk happens where the walk ends.
        let ended_at = track.handle.and_then(|actor| view.standing_at(actor));
        if let Some([x, y, _]) = ended_at.or(begun_at) {
            *self.tally.heat.entry((action, self.grid.square_at([x, y]))).or_default() += 1;
        }
        track.begin_idling(self.now);
    }

    fn end_idling(&mut self, view: &View, track: &mut Track) {
        track.note_idle_stay(self.now);
        let (Some(idling), Some(actor)) = (track.idling.take(), track.handle) else { return };
        let length = self.now - idling.since;
        if length == 0 {
            return;
        }
        *self.tally.idling.entry(track.role).or_default() += length;
        if self.tally.longest_idle.get(&track.role).is_none_or(|longest| length > longest.length) {
            let (actor, state) = (view.actor(actor).to_owned(), idling.longest_stay.1);
            let spell = Spell { length, run: self.run, from: idling.since, actor, state };
            self.tally.longest_idle.insert(track.role, spell);
        }
    }
}
