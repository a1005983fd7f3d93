//! From the holder, name and arguments of one of the game's calls to the table that it means.

use super::core::World;
use crate::basics::error::Error;
use crate::basics::handle::{ActorId, LocationId, Owner};
use crate::basics::name::Name;
use crate::basics::value::{Value, Word};
use crate::format::v2::recording::{Id, Subject};
use crate::format::{Kind, Relation, Scope};
use crate::limits;
use crate::machine::view::SceneView;
use crate::state::entities::Entities;
use crate::state::facts::{Facts, Label, Row, fits};

/// Whose facts are meant. A location or an actor turns into one with `into()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holder {
    /// For names declared `world`.
    World,
    /// For names declared `location`, `scene` or `event`.
    Location(LocationId),
    /// For names declared `actor`, where as in a script the actor is also the first argument, and for the
    /// `scene` and `event` names of its routine.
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

impl Holder {
    /// The same holder under another handle.
    pub(crate) fn renewed(self, renew: impl FnOnce(Word) -> Word) -> Self {
        match self.word().map(renew).map(Word::to_value) {
            Some(Value::Actor(actor)) => Self::Actor(actor),
            Some(Value::Location(location)) => Self::Location(location),
            _ => Self::World,
        }
    }

    /// `None` for the world.
    pub(crate) fn word(self) -> Option<Word> {
        match self {
            Self::World => None,
            Self::Location(location) => Some(Word::place(location)),
            Self::Actor(actor) => Some(Word::actor(actor)),
        }
    }

    /// `None` for the world.
    pub(crate) fn owner(self) -> Option<Owner> {
        self.word()?.as_owner()
    }
}

/// A call's name and arguments, once they are known to make sense.
pub(super) struct Request {
    holder: Holder,
    pub relation: Relation,
    row: Row,
    /// For a scene's relation: its index, if the running scene has it.
    in_scene: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

impl World {
    pub(super) fn changed_counter(&self, request: &Request) -> Option<f64> {
        let (facts, table) = self.table(request)?;
        Some(
            self.shared.counter_value(request.relation.name, facts.counter(table, request.args())?),
        )
    }

    /// Says whether the fact could be stored. If `grows`, it takes a new row.
    pub(super) fn store(
        &mut self,
        request: &Request,
        grows: bool,
        write: impl FnOnce(&mut Facts, usize),
    ) -> Result<bool, Error> {
        if !self.shared.admit(request.holder.owner(), request.relation.scope, request.args()) {
            return Ok(false);
        }
        let Some((facts, table)) = self.table_mut(request) else { return Ok(false) };
        if grows && !facts.has_room_for(1) {
            return Err(Error::Full { what: "facts of one holder", limit: limits::FACTS });
        }
        write(facts, table);
        self.record_mentions();
        self.announce(request);
        Ok(true)
    }

    pub(super) fn request(
        &self,
        holder: Holder,
        name: Name,
        args: impl ExactSizeIterator<Item = Option<Value>>,
        access: Access,
    ) -> Result<Request, Error> {
        self.lasting_facts(holder)?;
        let usable = |relation: &&Relation| relation.declared || access == Access::Read;
        let running = self.scene_at(holder).and_then(|SceneView { script, .. }| {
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
            (Holder::Actor(_), Scope::Scene) => {
                running.is_some() || self.program.routines_have(name)
            }
            _ => false,
        };
        let in_scene = running.filter(|(own, _)| **own == relation).map(|(_, at)| at);
        belongs
            .then_some(Request { holder, relation, row, in_scene })
            .ok_or(Error::WrongHolder(name))
    }

    /// What a name means in each script that has it: a location's own scripts first.
    pub(super) fn meanings(&self, holder: Holder, name: Name) -> impl Iterator<Item = &Relation> {
        let offers = holder
            .owner()
            .and_then(Owner::location)
            .map_or(&[][..], |index| &self.shared.locations[index].offers);
        let own = offers.iter().filter_map(move |offer| {
            let script = self.program.script(offer.script);
            script.find_relation(name).map(|at| script.relation(at))
        });
        own.chain(self.program.relations_named(name))
            .filter(|relation| relation.scope != Scope::Prop)
    }

    pub(super) fn checked_word(&self, value: Value) -> Result<Word, Error> {
        let Entities { actors, props, .. } = &self.shared.entities;
        match value {
            Value::Location(location) => self.location(location).map(|_| Word::place(location)),
            Value::Actor(actor) if actors.get(actor.0).is_none() => Err(Error::StaleActor(actor)),
            Value::Prop(prop) if props.get(prop.0).is_none() => Err(Error::StaleProp(prop)),
            _ => Word::from_value(value).ok_or(Error::OutOfRange { what: "argument" }),
        }
    }

    /// A location's scene, or an actor's routine.
    pub(super) fn scene_at(&self, holder: Holder) -> Option<SceneView<'_>> {
        self.view(holder.owner()?)
    }

    pub(super) fn lasting_facts(&self, holder: Holder) -> Result<Option<&Facts>, Error> {
        Ok(match holder {
            Holder::World => Some(&self.shared.facts),
            Holder::Location(location) => Some(&self.location(location)?.facts),
            Holder::Actor(actor) => self.actor(actor)?.facts(),
        })
    }

    pub(super) fn table(&self, request: &Request) -> Option<(&Facts, usize)> {
        if request.relation.scope == Scope::Scene {
            return Some((&self.scene_at(request.holder)?.scene.facts, request.in_scene?));
        }
        let facts = self.lasting_facts(request.holder).ok()??;
        Some((facts, facts.find(Label::of(&request.relation))?))
    }

    pub(super) fn table_mut(&mut self, request: &Request) -> Option<(&mut Facts, usize)> {
        let facts = match request.holder.owner() {
            None => &mut self.shared.facts,
            Some(owner) if request.relation.scope == Scope::Scene => {
                return Some((&mut self.scenes.get_mut(owner)?.facts, request.in_scene?));
            }
            Some(owner) => self.shared.facts_of_mut(owner)?,
        };
        let table = facts.find_or_add(Label::of(&request.relation));
        Some((facts, table))
    }

    pub(super) fn announce(&mut self, request: &Request) {
        match request.holder.owner() {
            None => self.announce_world_change(request.relation.name),
            Some(owner) => self.announce_facts(owner, request.relation.name, None),
        }
    }
}

impl Request {
    pub fn args(&self) -> &[Word] {
        &self.row[..usize::from(self.relation.arity)]
    }

    pub fn for_fact(self) -> Result<Self, Error> {
        if self.relation.is_counter() { Err(Error::NotAFact(self.relation.name)) } else { Ok(self) }
    }

    pub fn unchanged(&self) -> Result<f64, Error> {
        match self.relation.kind {
            Kind::Counter { unchanged } => Ok(unchanged),
            Kind::Fact | Kind::Event => Err(Error::NotACounter(self.relation.name)),
        }
    }
}

/// The same call as a recording has it. `None` if an argument is no finite number.
pub(super) fn subject<V: Copy + Into<Option<Value>>>(
    holder: Holder,
    name: Name,
    args: &[V],
) -> Option<Subject> {
    let (location, actor) = match holder {
        Holder::World => (None, None),
        Holder::Location(location) => (Some(Id::of(location.to_bits())), None),
        Holder::Actor(actor) => (None, Some(Id::of(actor.to_bits()))),
    };
    let bits = |&arg: &V| Some(arg.into().map_or(Some(Word::NOTHING), Word::from_value)?.0);
    Some(Subject { location, actor, name, args: args.iter().map(bits).collect::<Option<_>>()? })
}
