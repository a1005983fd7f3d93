//! Names for the things in a recording, where the game gave them none.

use loiter_runtime::{ActorId, Event, LocationId, PropId, Symbols, Value, World};
use rustc_hash::FxHashMap;

/// A name follows from the handle: `ActorId(3v1)` is `actor3`, and `ActorId(3v2)` is `actor3v2`.
#[derive(Clone, Default)]
pub(crate) struct Roster {
    actors: FxHashMap<ActorId, String>,
    locations: FxHashMap<LocationId, String>,
    props: FxHashMap<PropId, String>,
}

impl Roster {
    pub fn actor(&self, actor: ActorId) -> &str {
        self.actors.get(&actor).map_or("actor", String::as_str)
    }

    pub fn location(&self, location: LocationId) -> &str {
        self.locations.get(&location).map_or("location", String::as_str)
    }

    /// `None` for a value that is no actor, prop or location.
    pub fn entity(&self, value: Value) -> Option<String> {
        match value {
            Value::Actor(actor) => Some(name("actor", actor)),
            Value::Location(location) => Some(name("location", location)),
            Value::Prop(prop) => {
                self.props.get(&prop).cloned().or_else(|| Some(name("prop", prop)))
            }
            _ => None,
        }
    }

    pub fn everyone(&self) -> impl Iterator<Item = &str> {
        self.actors.values().chain(self.locations.values()).map(String::as_str)
    }

    /// Names all that is in the world.
    pub fn enrol(&mut self, world: &World, symbols: &Symbols) {
        world.actors().for_each(|actor| self.enrol_actor(actor));
        for location in world.locations() {
            self.enrol_location(location);
            for (prop, kind) in world.props(location).into_iter().flatten() {
                let kind = symbols.name(kind).unwrap_or("prop");
                self.props.entry(prop).or_insert_with(|| name(kind, prop));
            }
        }
    }

    /// Names all that an event speaks of.
    pub fn meet(&mut self, event: Event, world: &World, symbols: &Symbols) {
        let (location, actor) = subjects(event);
        location.into_iter().for_each(|location| self.enrol_location(location));
        actor.into_iter().for_each(|actor| self.enrol_actor(actor));
        let Event::Started { args, modifiers, .. } = event else { return };
        for arg in args.iter().chain(modifiers.iter().flat_map(|modifier| modifier.args)) {
            match *arg {
                Value::Actor(actor) => self.enrol_actor(actor),
                Value::Location(location) => self.enrol_location(location),
                Value::Prop(prop) if !self.props.contains_key(&prop) => {
                    self.enrol(world, symbols);
                    self.props.entry(prop).or_insert_with(|| name("prop", prop));
                }
                _ => {}
            }
        }
    }

    fn enrol_actor(&mut self, actor: ActorId) {
        self.actors.entry(actor).or_insert_with(|| name("actor", actor));
    }

    fn enrol_location(&mut self, location: LocationId) {
        if location != LocationId::NOWHERE {
            self.locations.entry(location).or_insert_with(|| name("location", location));
        }
    }
}

/// Where an event is and whom it is about, as far as it says.
pub fn subjects(event: Event) -> (Option<LocationId>, Option<ActorId>) {
    match event {
        Event::SceneStarted { location, .. }
        | Event::SceneClosing { location, .. }
        | Event::SceneEnded { location, .. }
        | Event::Fault { location, .. } => (Some(location), None),
        Event::Joined { location, actor, .. }
        | Event::Left { location, actor, .. }
        | Event::Started { location, actor, .. }
        | Event::RoleChanged { location, actor, .. }
        | Event::Fired { location, actor, .. }
        | Event::TurnedAway { location, actor, .. }
        | Event::Entered { location, actor, .. } => (Some(location), Some(actor)),
        Event::Finished { actor, .. }
        | Event::Failed { actor, .. }
        | Event::Cancelled { actor, .. } => (None, Some(actor)),
        _ => (None, None),
    }
}

/// With the number that a game's own log shows for the handle.
fn name(kind: &str, handle: impl std::fmt::Debug) -> String {
    let shown = format!("{handle:?}");
    let number = shown.split(['(', ')']).nth(1).unwrap_or_default();
    format!("{kind}{}", number.strip_suffix("v1").unwrap_or(number))
}
