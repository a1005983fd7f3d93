//! Follows each actor through its routine, scenes, states and actions, and enters them in the tally.

use loiter_project::Production;
use loiter_runtime::bytecode::{GO_TO, Length};
use loiter_runtime::{ActorId, LocationId, Name};
use loiter_stage::View;

use crate::heat::Grid;
use crate::lives::{Pastime, Watch};
use crate::tally::{Micros, Outcomes, RoleKey, Sighting, Spell, Tally};

/// The only role of a routine.
const ANYONE: Name = Name::ascii("any");

pub(crate) struct Books<'a> {
    pub production: &'a Production,
    pub tally: Tally,
    pub run: u32,
    pub grid: Grid,
    pub now: Micros,
    /// `None` on a stage without lives.
    pub lives: Option<Watch>,
}

/// What one actor is in the middle of.
#[derive(Default)]
pub(crate) struct Track<'a> {
    number: usize,
    tags: &'a [Name],
    handle: Option<ActorId>,
    /// Its routine if it has one, and then the scenes that it is in, the innermost last.
    parts: Vec<Part>,
    is_suspended: bool,
    action: Option<Playing>,
    /// It counts for the last of the parts.
    idling: Option<Idling>,
    last_actions: [Option<Name>; 2],
}

struct Part {
    location: LocationId,
    role: RoleKey,
    state: Option<(Name, Micros)>,
}

struct Playing {
    script: Name,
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
    pub fn new((number, tags): (usize, Option<&'a [Name]>)) -> Self {
        Self { number, tags: tags.unwrap_or_default(), ..Self::default() }
    }

    pub fn is_acting(&self) -> bool {
        self.action.is_some()
    }

    pub fn routine(&self) -> Option<Name> {
        self.parts.first().filter(|part| part.is_a_routine()).map(|part| part.role.0)
    }

    /// An actor is not idle while the game has it.
    fn begin_idling(&mut self, now: Micros) {
        let is_directed =
            self.parts.last().is_some_and(|it| !(it.is_a_routine() && self.is_suspended));
        self.idling = (is_directed && !self.is_acting())
            .then(|| Idling { since: now, longest_stay: (0, Name::default()) });
    }

    fn note_idle_stay(&mut self, now: Micros) {
        let state = self.parts.last().and_then(|part| part.state);
        if let (Some(idling), Some((state, entered))) = (&mut self.idling, state) {
            let stay = now - entered.max(idling.since);
            if stay > idling.longest_stay.0 {
                idling.longest_stay = (stay, state);
            }
        }
    }
}

impl Part {
    fn is_a_routine(&self) -> bool {
        self.location == LocationId::NOWHERE
    }
}

impl Books<'_> {
    pub fn set_clock(&mut self, view: &View) {
        self.now = view.now().into();
    }

    pub fn sighting(&self, view: &View, location: LocationId) -> Sighting {
        let location = (location != LocationId::NOWHERE).then(|| view.location(location).into());
        Sighting { run: self.run, at: self.now, location, runs: 1 }
    }

    pub fn join(&mut self, track: &mut Track, actor: ActorId, location: LocationId, role: RoleKey) {
        self.end_idling(track);
        // Whoever has respawned is somebody new.
        if track.handle.replace(actor) != Some(actor) {
            track.last_actions = [None; 2];
        }
        let part = Part { location, role, state: None };
        track.parts.insert(if part.is_a_routine() { 0 } else { track.parts.len() }, part);
        track.begin_idling(self.now);
    }

    pub fn leave(&mut self, track: &mut Track, location: LocationId) {
        self.end_idling(track);
        self.pass(track, location, None);
        track.parts.retain(|part| part.location != location);
        track.begin_idling(self.now);
    }

    /// Call it whenever a routine enters a state, since no other event tells that one has begun.
    pub fn begin_routine(&mut self, view: &View, track: &mut Track, actor: ActorId) {
        let Ok(Some(routine)) = view.world().routine(actor) else { return };
        if track.routine() != Some(routine.script) {
            track.is_suspended = routine.is_suspended;
            self.join(track, actor, LocationId::NOWHERE, (routine.script, ANYONE));
            *self.tally.scenes.entry(routine.script).or_default() += 1;
        }
    }

    pub fn end_routine(&mut self, track: &mut Track) {
        if track.routine().is_some() {
            self.leave(track, LocationId::NOWHERE);
        }
    }

    pub fn set_suspended(&mut self, track: &mut Track, is_suspended: bool) {
        if track.routine().is_some() && track.is_suspended != is_suspended {
            self.end_idling(track);
            track.is_suspended = is_suspended;
            track.begin_idling(self.now);
        }
    }

    pub fn pass(&mut self, track: &mut Track, location: LocationId, to: Option<Name>) {
        track.note_idle_stay(self.now);
        let Some(part) = track.parts.iter_mut().find(|it| it.location == location) else { return };
        let from = self.end_state(part);
        *self.tally.passages.entry((part.role, (from, to))).or_default() += 1;
        part.state = to.map(|state| (state, self.now));
    }

    pub fn start_action(&mut self, view: &View, track: &mut Track, script: Name, action: Name) {
        self.end_idling(track);
        self.tally.actions.entry(action).or_default().started += 1;
        let begun_at = track.handle.and_then(|actor| view.standing_at(actor));
        track.action = Some(Playing { script, action, since: self.now, begun_at });
        if let [Some(first), Some(second)] = track.last_actions {
            for &tag in track.tags {
                let halves = self.tally.triples.entry((tag, [first, second, action])).or_default();
                halves[self.run as usize % 2] += 1;
            }
        }
        track.last_actions = [track.last_actions[1], Some(action)];
    }

    pub fn end_action(
        &mut self,
        view: &View,
        track: &mut Track,
        count: impl FnOnce(&mut Outcomes),
    ) {
        let Some(Playing { script, action, since, begun_at }) = track.action.take() else { return };
        let outcomes = self.tally.actions.entry(action).or_default();
        outcomes.time += self.now - since;
        count(outcomes);
        if let Some(watch) = &mut self.lives {
            let length = self.production.program.length_of(script, action);
            let is_a_walk = action == GO_TO || length == Some(Length::Walk);
            let pastime = if is_a_walk { Pastime::Walking } else { Pastime::Acting };
            watch.spend(track.number, pastime, self.now - since);
        }
        // An action that begins with a walk happens where the walk ends.
        let ended_at = track.handle.and_then(|actor| view.standing_at(actor));
        if let Some([x, y, _]) = ended_at.or(begun_at) {
            *self.tally.heat.entry((action, self.grid.square_at([x, y]))).or_default() += 1;
        }
        track.begin_idling(self.now);
    }

    /// What is under way when the run ends counts until then.
    pub fn close(&mut self, view: &View, track: &mut Track) {
        self.end_action(view, track, |_| {});
        self.end_idling(track);
        track.parts.iter_mut().for_each(|part| _ = self.end_state(part));
    }

    fn end_state(&mut self, part: &mut Part) -> Option<Name> {
        let (state, since) = part.state.take()?;
        *self.tally.states.entry((part.role, state)).or_default() += self.now - since;
        Some(state)
    }

    fn end_idling(&mut self, track: &mut Track) {
        track.note_idle_stay(self.now);
        let (Some(idling), Some(part)) = (track.idling.take(), track.parts.last()) else { return };
        let length = self.now - idling.since;
        if length == 0 {
            return;
        }
        *self.tally.idling.entry(part.role).or_default() += length;
        if let Some(watch) = &mut self.lives {
            watch.spend(track.number, Pastime::Idling, length);
        }
        if self.tally.longest_idle.get(&part.role).is_none_or(|longest| length > longest.length) {
            let actor = self.production.stage.actors[track.number].name.clone();
            let (from, state) = (idling.since, idling.longest_stay.1);
            self.tally
                .longest_idle
                .insert(part.role, Spell { length, run: self.run, from, actor, state });
        }
    }
}
