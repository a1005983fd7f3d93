//! Puts names to what a performance's events speak of.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use loiter_compiler::tooling::{Assignment, folded, quote};
use loiter_formatter::Formatter;
use loiter_project::Production;
use loiter_project::stage::{self, Argument, Entity, Profile, Time, micros};
use loiter_runtime::{
    ActorId, Casting, Cell, Error, Event, LocationId, Name, PropId, Site, Value, World,
};

use crate::calendar::Calendar;
use crate::roster::Roster;

/// A performance's world, and which of the stage's things each handle is.
#[derive(Clone)]
pub struct View<'a> {
    pub(crate) production: &'a Production,
    /// The verifier drives it itself.
    pub world: World,
    /// It is ahead of the world's while actors are spawned, just before a tick.
    pub(crate) now: Time,
    pub(crate) calendar: Calendar,
    /// As the production says, which takes it a while.
    pub(crate) has_lives: bool,
    /// By index in the stage. An actor or prop that is not in the world has none.
    pub locations: Vec<LocationId>,
    pub(crate) props: Vec<Option<PropId>>,
    pub(crate) actors: Vec<Option<ActorId>>,
    /// By the index of a handle: the index in the stage. Locations and props are all made at the
    /// start, so their two indices are the same.
    pub(crate) actor_indices: Vec<usize>,
    /// In a recording, which has no stage, the names are here.
    pub(crate) roster: Option<Arc<Roster>>,
}

impl<'a> View<'a> {
    /// With the stage's locations and props, and nobody there yet.
    pub fn new(production: &'a Production) -> Result<Self, Error> {
        let stage = &production.stage;
        let mut world = World::new(production.program.clone(), stage.seed);
        world.set_checking(true);
        world.expect_long_actions();
        if let Some(clock) = stage.clock {
            world.set_day_length(Duration::from_micros(micros(clock.day_seconds)))?;
            world.set_time_of_day(0, clock.start_hour)?;
        }
        stage.walls.iter().try_for_each(|&[from, to]| world.add_wall(from, to))?;
        let locations = stage.locations.iter().map(|location| {
            let handle = world.add_location(location.at, location.radius, &location.scripts)?;
            if !location.offers.is_empty() {
                world.set_offers(handle, &location.offers)?;
            }
            Ok(handle)
        });
        let locations = locations.collect::<Result<Vec<_>, Error>>()?;
        let props = stage.props.iter().map(|prop| {
            let handle = world.add_prop(locations[prop.location], prop.kind, prop.at)?;
            prop.facing
                .map_or(Ok(()), |facing| world.face_prop(handle, facing))
                .map(|()| Some(handle))
        });
        let props = props.collect::<Result<_, _>>()?;
        let (actors, actor_indices) = (vec![None; stage.actors.len()], vec![0; stage.actors.len()]);
        Ok(Self {
            production,
            calendar: Calendar::of(&world, 0),
            has_lives: production.has_lives(),
            world,
            now: 0,
            locations,
            props,
            actors,
            actor_indices,
            roster: None,
        })
    }

    /// Its scripts and stage.
    pub fn production(&self) -> &'a Production {
        self.production
    }

    /// The world as it is.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The stage's clock, in microseconds.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// The stage's clock.
    pub fn seconds(&self) -> f64 {
        self.now as f64 / 1e6
    }

    /// The number of the day, and the hour.
    pub fn time_of_day(&self) -> (u32, f64) {
        self.calendar.time_of_day(self.now)
    }

    /// Whether an actor is unseen, or a skip is under way.
    pub fn is_hidden(&self, actor: ActorId) -> bool {
        is_hidden(&self.world, actor)
    }

    /// An actor's name.
    pub fn actor(&self, actor: ActorId) -> &str {
        match &self.roster {
            Some(roster) => roster.actor(actor),
            None => &self.production.stage.actors[self.actor_indices[actor.index()]].name,
        }
    }

    /// The actor of that name, in any letter case, if it is in the world.
    pub fn actor_named(&self, name: &str) -> Option<ActorId> {
        let name = folded(name);
        self.world.actors().find(|&actor| folded(self.actor(actor)) == name)
    }

    /// A location's name. The events of a routine have none, and get `(routine)`.
    pub fn location(&self, location: LocationId) -> &str {
        match &self.roster {
            _ if location == LocationId::NOWHERE => "(routine)",
            Some(roster) => roster.location(location),
            None => &self.production.stage.locations[location.index()].name,
        }
    }

    /// Every location and actor of the stage, by name.
    pub fn everyone(&self) -> impl Iterator<Item = &str> {
        let stage = &self.production.stage;
        stage
            .locations
            .iter()
            .map(|location| &*location.name)
            .chain(stage.actors.iter().map(|actor| &*actor.name))
            .chain(self.roster.iter().flat_map(|roster| roster.everyone()))
    }

    /// A name's spelling, or its id if nothing says how it is spelt.
    pub fn name(&self, name: Name) -> Cow<'_, str> {
        self.production.name(name)
    }

    /// A value in words. A text has no quotes.
    pub fn value(&self, value: Value) -> Cow<'_, str> {
        if let Some(name) = self.roster.as_ref().and_then(|roster| roster.entity(value)) {
            return name.into();
        }
        match value {
            Value::Number(number) => number.to_string().into(),
            Value::Symbol(name) => self.name(name),
            Value::Text(text) => self.production.text(text).into(),
            Value::Actor(actor) => self.actor(actor).into(),
            Value::Prop(prop) => self.production.stage.props[prop.index()].name.as_str().into(),
            Value::Location(location) => self.location(location).into(),
            Value::Point(spot) => match spot.position() {
                [x, y, 0.0] => format!("[{x}, {y}]").into(),
                [x, y, z] => format!("[{x}, {y}, {z}]").into(),
            },
            other => format!("{other:?}").into(),
        }
    }

    /// The same for an argument of an action that starts. Its line is filled in.
    pub fn argument_of(&self, started: Event, value: Value) -> Cow<'_, str> {
        let line = started.line().filter(|line| value == Value::Text(line.text));
        let formatter = Formatter::new(&self.world, self.production.stage.language.as_deref());
        let filled = line.and_then(|line| {
            formatter.fill(line.text, line.values(), |it| Some(self.value(it).into_owned()))
        });
        filled.map_or_else(|| self.value(value), Cow::from)
    }

    /// An action or a fact as a script would have it, such as `say(bo, "Hello")`.
    pub fn term(&self, name: Name, args: impl IntoIterator<Item = Value>) -> String {
        self.term_with(name, args, |arg| self.value(arg))
    }

    pub(crate) fn term_with<'s>(
        &'s self,
        name: Name,
        args: impl IntoIterator<Item = Value>,
        words: impl Fn(Value) -> Cow<'s, str>,
    ) -> String {
        let args = args.into_iter().map(|arg| match arg {
            Value::Text(_) => quote(&words(arg)),
            _ => words(arg).into_owned(),
        });
        let args = args.collect::<Vec<_>>().join(", ");
        if args.is_empty() {
            self.name(name).into_owned()
        } else {
            format!("{}({args})", self.name(name))
        }
    }

    /// The cell that an event names, if there are symbols.
    pub fn cell(&self, site: Site) -> Option<Cell<'_>> {
        self.production.symbols.cell(site)
    }

    /// Which of the stage's actors this is. A respawned actor has a new handle, but the same number.
    pub fn cast_number(&self, actor: ActorId) -> usize {
        self.actor_indices[actor.index()]
    }

    /// Where an actor is, unless it has despawned.
    pub fn standing_at(&self, actor: ActorId) -> Option<[f64; 3]> {
        self.world.actor_position(actor).ok()
    }

    /// Adds one of the stage's actors to the world.
    pub fn spawn(&mut self, index: usize) -> Result<(), Error> {
        let actor = &self.production.stage.actors[index];
        let handle = self.world.add_actor(actor.at, &actor.tags)?;
        actor.facing.map_or(Ok(()), |facing| self.world.face_actor(handle, facing))?;
        (self.actors[index], self.actor_indices[handle.index()]) = (Some(handle), index);
        if actor.speed != Profile::SPEED && self.has_lives {
            self.world.set_speed(handle, actor.speed)?;
        }
        if let sight @ ([Some(_), _] | [_, Some(_)]) = actor.sight {
            let (metres, degrees) = self.world.sight(handle)?;
            self.world.set_sight(
                handle,
                sight[0].unwrap_or(metres),
                sight[1].unwrap_or(degrees),
            )?;
        }
        if actor.unseen {
            self.world.set_unseen(handle, true)?;
        }
        if actor.routine.is_some() {
            self.world.set_routine(handle, actor.routine)?;
        }
        self.admit(index)
    }

    /// Lets an actor be cast wherever its stage says.
    pub(crate) fn admit(&mut self, actor: usize) -> Result<(), Error> {
        let assigned = self.production.stage.actors[actor].assigned;
        let casting = assigned
            .map_or(Casting::Nearby, |location| Casting::Assigned(self.locations[location]));
        self.actors[actor].map_or(Ok(()), |handle| self.world.set_casting(handle, casting))
    }

    /// The first actor or prop that the statement names, and that is not in the world.
    pub(crate) fn first_absent(&self, fact: &stage::Statement) -> Option<Entity> {
        fact.entities().find(|&entity| self.argument(&Argument::Entity(entity)).is_none())
    }

    /// Says whether it took effect, or held already.
    pub fn raise(&mut self, fact: &stage::Statement) -> Result<bool, Error> {
        let Some((holder, pattern)) = self.holder(fact.holder).zip(self.pattern(fact)) else {
            return Ok(false);
        };
        let (world, args): (_, Vec<_>) =
            (&mut self.world, pattern.iter().flatten().copied().collect());
        match fact.assignment {
            None => Ok(world.raise(holder, fact.name, &args)?
                || world.holds(holder, fact.name, &pattern).unwrap_or(false)),
            Some((Assignment::Set, value)) => world.set_counter(holder, fact.name, &args, value),
            Some((Assignment::Increase, amount)) => {
                world.add_to_counter(holder, fact.name, &args, amount)
            }
            Some((Assignment::Decrease, amount)) => {
                world.add_to_counter(holder, fact.name, &args, -amount)
            }
        }
    }

    /// Says whether there was anything to consume.
    pub fn consume(&mut self, fact: &stage::Statement) -> Result<bool, Error> {
        let Some((holder, pattern)) = self.holder(fact.holder).zip(self.pattern(fact)) else {
            return Ok(false);
        };
        self.world.consume(holder, fact.name, &pattern)
    }

    /// `None` for an entity that is not in the world, and `Some(None)` for `_`.
    pub(crate) fn argument(&self, arg: &Argument) -> Option<Option<Value>> {
        match *arg {
            Argument::Any => Some(None),
            Argument::Plain(value) => Some(Some(value)),
            Argument::Place(place) => Some(Some((*self.locations.get(place)?).into())),
            Argument::Entity(Entity::Actor(actor)) => Some(Some(self.actors[actor]?.into())),
            Argument::Entity(Entity::Prop(prop)) => Some(Some(self.props[prop]?.into())),
        }
    }

    fn pattern(&self, statement: &stage::Statement) -> Option<Vec<Option<Value>>> {
        statement.args.iter().map(|arg| self.argument(arg)).collect()
    }

    pub(crate) fn holder(&self, holder: stage::Holder) -> Option<loiter_runtime::Holder> {
        Some(match holder {
            stage::Holder::World => loiter_runtime::Holder::World,
            stage::Holder::Location(location) => self.locations[location].into(),
            stage::Holder::Actor(actor) => self.actors[actor]?.into(),
        })
    }
}

pub(crate) fn is_hidden(world: &World, actor: ActorId) -> bool {
    world.skip_left().is_some() || world.is_unseen(actor) == Ok(true)
}
