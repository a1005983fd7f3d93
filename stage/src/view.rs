//! Puts names to what a performance's events speak of.

use std::borrow::Cow;

use loiter_runtime::{ActorId, Cell, LocationId, Name, PropId, Site, Value, World};

use crate::load::Production;
use crate::stage::{self, Argument, Entity, Time};

/// A performance's world, and which of the stage's things each handle is.
pub struct View<'a> {
    pub(crate) production: &'a Production,
    pub(crate) world: World,
    /// It is ahead of the world's while actors are spawned, just before a tick.
    pub(crate) now: Time,
    /// By index in the stage. An actor or prop that is not in the world has none.
    pub(crate) locations: Vec<LocationId>,
    pub(crate) props: Vec<Option<PropId>>,
    pub(crate) actors: Vec<Option<ActorId>>,
    /// By the index of a handle: the index in the stage. Locations and props are all made at the
    /// start, so their two indices are the same.
    pub(crate) actor_indices: Vec<usize>,
}

impl View<'_> {
    /// The stage's clock.
    pub fn seconds(&self) -> f64 {
        self.now as f64 / 1e6
    }

    /// An actor's name.
    pub fn actor(&self, actor: ActorId) -> &str {
        &self.production.stage.actors[self.actor_indices[actor.index()]].name
    }

    /// A location's name.
    pub fn location(&self, location: LocationId) -> &str {
        &self.production.stage.locations[location.index()].name
    }

    /// Every location and actor of the stage, by name.
    pub fn everyone(&self) -> impl Iterator<Item = &str> {
        let stage = &self.production.stage;
        stage
            .locations
            .iter()
            .map(|location| &*location.name)
            .chain(stage.actors.iter().map(|actor| &*actor.name))
    }

    /// A name's spelling, or its id if nothing says how it is spelt.
    pub fn name(&self, name: Name) -> Cow<'_, str> {
        let Production { symbols, stage, .. } = self.production;
        let spelling = symbols.name(name).or_else(|| stage.names.get(&name).map(String::as_str));
        spelling.map_or_else(|| name.to_string().into(), Cow::from)
    }

    /// A value in words. A text has no quotes.
    pub fn value(&self, value: Value) -> Cow<'_, str> {
        let Production { program, stage, .. } = self.production;
        match value {
            Value::Number(number) => number.to_string().into(),
            Value::Symbol(name) => self.name(name),
            Value::Text(text) => program
                .text(text)
                .or_else(|| stage.texts.get(&text).map(String::as_str))
                .unwrap_or("")
                .into(),
            Value::Actor(actor) => self.actor(actor).into(),
            Value::Prop(prop) => stage.props[prop.index()].name.as_str().into(),
            other => format!("{other:?}").into(),
        }
    }

    /// The cell that an event names, if there are symbols.
    pub fn cell(&self, site: Site) -> Option<Cell<'_>> {
        self.production.symbols.cell(site)
    }

    /// `None` if the statement names an entity that is not in the world.
    pub(crate) fn pattern(&self, statement: &stage::Statement) -> Option<Vec<Option<Value>>> {
        let value = |arg: &Argument| match *arg {
            Argument::Any => Some(None),
            Argument::Plain(value) => Some(Some(value)),
            Argument::Entity(Entity::Actor(actor)) => Some(Some(self.actors[actor]?.into())),
            Argument::Entity(Entity::Prop(prop)) => Some(Some(self.props[prop]?.into())),
        };
        statement.args.iter().map(value).collect()
    }

    pub(crate) fn holder(&self, holder: stage::Holder) -> Option<loiter_runtime::Holder> {
        Some(match holder {
            stage::Holder::World => loiter_runtime::Holder::World,
            stage::Holder::Location(location) => self.locations[location].into(),
            stage::Holder::Actor(actor) => self.actors[actor]?.into(),
        })
    }
}
