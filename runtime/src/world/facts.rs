//! The game's own access to facts and counters.

use super::record::{Call, Subject};
use super::{Keeper, World};
use crate::bytecode::{Kind, Relation, Scope};
use crate::entity::Entities;
use crate::error::Error;
use crate::handle::{ActorId, LocationId};
use crate::limits;
use crate::machine::{Reads, Row};
use crate::name::Name;
use crate::space::{NamedSpace, Rows, Space, Take, fits};
use crate::value::{Value, Word};

/// Whose facts are meant. A location or an actor turns into one with `into()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holder {
    /// For names declared `world`.
    World,
    /// For names declared `location`, `scene` or `event`.
    Location(LocationId),
    /// For names declared `actor`. As in a script, the actor is also the first argument.
    Actor(ActorId),
}

impl From<LocationId> for Holder {
    fn from(location: LocationId) -> Self {
        Self::Location(location)
    }
}

impl From<ActorId> for Holder {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}

/// A fact, or a counter that differs from its declared value.
#[derive(Clone, Copy)]
pub struct Fact<'a> {
    name: Name,
    args: &'a [Word],
    count: Option<f64>,
}

impl<'a> Fact<'a> {
    /// Its name.
    pub fn name(&self) -> Name {
        self.name
    }

    /// Its arguments.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Value> + use<'a> {
        self.args.iter().map(|word| word.to_value())
    }

    /// The value, if it is a counter.
    pub fn count(&self) -> Option<f64> {
        self.count
    }
}

impl std::fmt::Debug for Fact<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let args: Vec<Value> = self.args().collect();
        f.debug_struct("Fact")
            .field("name", &self.name)
            .field("args", &args)
            .field("count", &self.count)
            .finish()
    }
}

/// A call's name and arguments, once they are known to make sense.
struct Request {
    holder: Holder,
    relation: Relation,
    row: Row,
    /// For a scene's relation: its index, if the running scene has it.
    in_scene: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
}

impl World {
    /// Adds a fact or an event, and says whether that changed anything.
    ///
    /// It does not if the fact is there already. Nor does it for an event or scene fact if no scene
    /// that declares it runs there, or if it names an actor outside that scene.
    pub fn raise(
        &mut self,
        holder: impl Into<Holder>,
        name: Name,
        args: &[Value],
    ) -> Result<bool, Error> {
        let holder = holder.into();
        self.record(|| Some(Call::Raise(Subject::of(holder, name, args)?)));
        let request = self.request(holder, name, exact(args), Access::Write)?.for_fact()?;
        let repeats = request.relation.kind == Kind::Event;
        if !repeats
            && self.table(&request).is_some_and(|(space, at)| space.contains(at, request.args()))
        {
            return Ok(false);
        }
        self.store(&request, true, |space, at| space.push(at, request.args()))
    }

    /// Removes the facts that match, where `None` matches anything, and says whether there were any.
    /// Of an event it removes only the oldest match.
    pub fn consume(
        &mut self,
        holder: impl Into<Holder>,
        name: Name,
        pattern: &[Option<Value>],
    ) -> Result<bool, Error> {
        let holder = holder.into();
        self.record(|| Some(Call::Consume(Subject::of(holder, name, pattern)?)));
        let request =
            self.request(holder, name, pattern.iter().copied(), Access::Write)?.for_fact()?;
        let take = if request.relation.kind == Kind::Event { Take::Oldest } else { Take::All };
        let table = self.table_mut(&request);
        let removed = table
            .is_some_and(|(space, at)| space.remove(at, take, |fact| fits(request.args(), fact)));
        if removed {
            self.announce(&request);
        }
        Ok(removed)
    }

    /// Whether any fact matches, where `None` matches anything. A scene's facts need not be declared.
    pub fn holds(
        &self,
        holder: impl Into<Holder>,
        name: Name,
        pattern: &[Option<Value>],
    ) -> Result<bool, Error> {
        let request =
            self.request(holder.into(), name, pattern.iter().copied(), Access::Read)?.for_fact()?;
        let mut rows = self.table(&request).map_or(Rows::NONE, |(space, at)| space.rows(at));
        Ok(rows.any(|fact| fits(request.args(), fact)))
    }

    /// A counter's value. Until it is changed, that is the one declared by the location's first
    /// script to declare it, or else by the program's.
    pub fn counter(
        &self,
        holder: impl Into<Holder>,
        name: Name,
        args: &[Value],
    ) -> Result<f64, Error> {
        let request = self.request(holder.into(), name, exact(args), Access::Read)?;
        let unchanged = request.unchanged()?;
        Ok(self.changed_counter(&request).unwrap_or(unchanged))
    }

    /// Sets a counter. Gives `false` if it is a scene's, and is dropped as in [`raise`](Self::raise).
    pub fn set_counter(
        &mut self,
        holder: impl Into<Holder>,
        name: Name,
        args: &[Value],
        value: f64,
    ) -> Result<bool, Error> {
        let holder = holder.into();
        self.record(|| Some(Call::SetCounter(Subject::of(holder, name, args)?, value)));
        self.change_counter(holder, name, args, |_| value)
    }

    /// Adds to a counter, or takes from it. Gives `false` as [`set_counter`](Self::set_counter) does.
    pub fn add_to_counter(
        &mut self,
        holder: impl Into<Holder>,
        name: Name,
        args: &[Value],
        amount: f64,
    ) -> Result<bool, Error> {
        let holder = holder.into();
        self.record(|| Some(Call::AddToCounter(Subject::of(holder, name, args)?, amount)));
        self.change_counter(holder, name, args, |value| value + amount)
    }

    /// All of a holder's facts and events, and its counters that differ from their declared value. A
    /// location's include its scene's, but not its props. Facts of one name come oldest first.
    pub fn facts(
        &self,
        holder: impl Into<Holder>,
    ) -> Result<impl Iterator<Item = Fact<'_>>, Error> {
        let holder = holder.into();
        let lasting = self.lasting_facts(holder)?.into_iter().flat_map(NamedSpace::facts);
        let lasting = lasting
            .filter_map(move |(name, rows)| Some((*self.meanings(holder, name).next()?, rows)));
        let scene = self.location_of(holder).and_then(|index| {
            let scene = &self.locations[index].scene;
            let script = self.program.script(scene.script?);
            let relations = script.relations[..script.scene_relations].iter().enumerate();
            Some(relations.map(|(at, relation)| (*relation, scene.facts.rows(at))))
        });
        Ok(lasting.chain(scene.into_iter().flatten()).flat_map(|(relation, rows)| {
            rows.filter_map(move |row| {
                let (args, rest) = row.split_at(relation.arity.into());
                let count = match relation.kind {
                    Kind::Counter { unchanged } => {
                        Some(rest[0].as_number().filter(|&n| n != unchanged)?)
                    }
                    Kind::Fact | Kind::Event => None,
                };
                Some(Fact { name: relation.name, args, count })
            })
        }))
    }

    fn change_counter(
        &mut self,
        holder: Holder,
        name: Name,
        args: &[Value],
        change: impl FnOnce(f64) -> f64,
    ) -> Result<bool, Error> {
        let request = self.request(holder, name, exact(args), Access::Write)?;
        let (unchanged, changed) = (request.unchanged()?, self.changed_counter(&request));
        let value = Word::number(change(changed.unwrap_or(unchanged)));
        let value = value.ok_or(Error::OutOfRange { what: "counter's value" })?;
        self.store(&request, changed.is_none(), |space, at| {
            space.set_counter(at, request.args(), value)
        })
    }

    fn changed_counter(&self, request: &Request) -> Option<f64> {
        let (space, at) = self.table(request)?;
        space.counter(at, request.args())?.as_number()
    }

    fn store(
        &mut self,
        request: &Request,
        grows: bool,
        write: impl FnOnce(&mut Space, usize),
    ) -> Result<bool, Error> {
        let entities = || request.args().iter().copied().filter(|arg| arg.is_entity());
        let here = self.location_of(request.holder);
        let is_outsider = |entity: Word| {
            entity.as_actor().is_some()
                && self.commons.entities.locate(entity).is_none_or(|at| at.1 != here)
        };
        if request.relation.scope == Scope::Scene && entities().any(is_outsider) {
            return Ok(false);
        }
        let Some((space, at)) = self.table_mut(request) else { return Ok(false) };
        if grows && !space.has_room_for(1) {
            return Err(Error::Full { what: "facts of one holder", limit: limits::FACTS });
        }
        write(space, at);
        let keeper = match request.holder {
            Holder::World => None,
            Holder::Location(location) => Some(Keeper::Location(location.0.index)),
            Holder::Actor(actor) => Some(Keeper::Actor(actor.0.index)),
        };
        let not_the_owner = entities().skip(usize::from(request.relation.scope == Scope::Actor));
        self.commons.mentioned.extend(not_the_owner.filter_map(|entity| Some((entity, keeper?))));
        self.record_mentions();
        self.announce(request);
        Ok(true)
    }

    fn request(
        &self,
        holder: Holder,
        name: Name,
        args: impl ExactSizeIterator<Item = Option<Value>>,
        access: Access,
    ) -> Result<Request, Error> {
        self.lasting_facts(holder)?;
        let usable = |relation: &&Relation| relation.declared || access == Access::Read;
        let running = self.location_of(holder).and_then(|index| {
            let script = self.program.script(self.locations[index].scene.script?);
            let at = script.find_relation(name)?;
            let relation =
                Some(script.relation(at)).filter(|r| r.scope == Scope::Scene).filter(usable)?;
            Some((relation, usize::from(at)))
        });
        let meanings = || {
            running
                .map(|(relation, _)| relation)
                .into_iter()
                .chain(self.meanings(holder, name).filter(usable))
        };
        let first = meanings().next().ok_or(Error::Undeclared(name))?;
        let (expected, given) = (first.arity.into(), args.len());
        let relation = meanings().find(|relation| usize::from(relation.arity) == given);
        let relation = *relation.ok_or(Error::WrongArgumentCount { name, expected, given })?;

        let mut row = [Word::NOTHING; _];
        for (word, arg) in row.iter_mut().zip(args) {
            *word = arg.map_or(Ok(Word::NOTHING), |value| self.checked_word(value))?;
        }
        let belongs = match (holder, relation.scope) {
            (Holder::Actor(actor), Scope::Actor) => fits(&row, &[Word::actor(actor)]),
            (Holder::World, Scope::World)
            | (Holder::Location(_), Scope::Location | Scope::Scene) => true,
            _ => false,
        };
        let in_scene = running.filter(|(own, _)| **own == relation).map(|(_, at)| at);
        belongs
            .then_some(Request { holder, relation, row, in_scene })
            .ok_or(Error::WrongHolder(name))
    }

    /// What a name means in each script that has it: a location's own scripts first.
    fn meanings(&self, holder: Holder, name: Name) -> impl Iterator<Item = &Relation> {
        let offers =
            self.location_of(holder).map_or(&[][..], |index| &self.locations[index].offers);
        let own = offers.iter().filter_map(move |offer| {
            let script = self.program.script(offer.script);
            script.find_relation(name).map(|at| script.relation(at))
        });
        own.chain(self.program.relations_named(name))
            .filter(|relation| relation.scope != Scope::Prop)
    }

    fn checked_word(&self, value: Value) -> Result<Word, Error> {
        let Entities { actors, props, .. } = &self.commons.entities;
        match value {
            Value::Actor(actor) if actors.get(actor.0).is_none() => Err(Error::StaleActor(actor)),
            Value::Prop(prop) if props.get(prop.0).is_none() => Err(Error::StaleProp(prop)),
            _ => Word::from_value(value).ok_or(Error::OutOfRange { what: "argument" }),
        }
    }

    fn location_of(&self, holder: Holder) -> Option<u32> {
        if let Holder::Location(location) = holder { Some(location.0.index) } else { None }
    }

    fn lasting_facts(&self, holder: Holder) -> Result<Option<&NamedSpace>, Error> {
        Ok(match holder {
            Holder::World => Some(&self.commons.facts),
            Holder::Location(location) => Some(&self.location(location)?.facts),
            Holder::Actor(actor) => self.actor(actor)?.facts(),
        })
    }

    fn table(&self, request: &Request) -> Option<(&Space, usize)> {
        if request.relation.scope == Scope::Scene {
            return Some((
                &self.locations[self.location_of(request.holder)?].scene.facts,
                request.in_scene?,
            ));
        }
        let named = self.lasting_facts(request.holder).ok()??;
        Some((&named.0, named.find(&request.relation)?))
    }

    fn table_mut(&mut self, request: &Request) -> Option<(&mut Space, usize)> {
        let named = match request.holder {
            Holder::World => &mut self.commons.facts,
            Holder::Actor(actor) => self.commons.entities.actors[actor.0.index].facts_mut(),
            Holder::Location(location) if request.relation.scope == Scope::Scene => {
                return Some((
                    &mut self.locations[location.0.index].scene.facts,
                    request.in_scene?,
                ));
            }
            Holder::Location(location) => &mut self.locations[location.0.index].facts,
        };
        let at = named.find_or_add(&request.relation);
        Some((&mut named.0, at))
    }

    fn announce(&mut self, request: &Request) {
        let name = request.relation.name;
        match request.holder {
            Holder::World => self.announce_world_change(name),
            Holder::Location(location) => self.announce_change(location.0.index, name),
            Holder::Actor(actor) => {
                if let Some(index) = self.commons.entities.actors[actor.0.index].location() {
                    self.announce_change(index, name);
                }
            }
        }
    }

    /// Wakes whoever at a location reads this name: the scene's actors, or the scripts' `when` rows.
    pub(super) fn announce_change(&mut self, index: u32, name: Name) {
        match self.locations[index].scene.script {
            None => self.recast(index),
            Some(script) => {
                if let Some(relation) = self.program.script(script).find_relation(name) {
                    self.touch_scene(index, Reads::relation(relation));
                }
            }
        }
    }

    pub(super) fn announce_world_change(&mut self, name: Name) {
        let Some(mut readers) = self.readers.get_mut(&name).map(std::mem::take) else { return };
        readers.retain(|location| self.locations.get(location.0).is_some());
        readers.iter().for_each(|location| self.announce_change(location.0.index, name));
        self.readers.insert(name, readers);
    }

    pub(super) fn subscribe_to_world_facts(&mut self, location: LocationId) {
        let scripts = self.locations[location.0.index]
            .offers
            .iter()
            .map(|offer| self.program.script(offer.script));
        for relation in
            scripts.flat_map(|script| &script.relations).filter(|r| r.scope == Scope::World)
        {
            let readers = self.readers.entry(relation.name).or_default();
            if readers.len() == readers.capacity() {
                readers.retain(|reader| self.locations.get(reader.0).is_some());
                readers.sort_unstable();
                readers.dedup();
                readers.reserve(readers.len());
            }
            if readers.last() != Some(&location) {
                readers.push(location);
            }
        }
    }
}

impl Request {
    fn args(&self) -> &[Word] {
        &self.row[..usize::from(self.relation.arity)]
    }

    fn for_fact(self) -> Result<Self, Error> {
        if self.relation.is_counter() { Err(Error::NotAFact(self.relation.name)) } else { Ok(self) }
    }

    fn unchanged(&self) -> Result<f64, Error> {
        match self.relation.kind {
            Kind::Counter { unchanged } => Ok(unchanged),
            Kind::Fact | Kind::Event => Err(Error::NotACounter(self.relation.name)),
        }
    }
}

fn exact(args: &[Value]) -> impl ExactSizeIterator<Item = Option<Value>> {
    args.iter().copied().map(Some)
}
