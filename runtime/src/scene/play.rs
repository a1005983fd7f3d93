//! A scene together with all that it can see and change.

use rustc_hash::FxHashSet;

use super::heard::Heard;
use crate::bytecode::{Address, Formula, Kind, Scope};
use crate::clock::Time;
use crate::draw::Draws;
use crate::entity::{Actor, Entities, Location};
use crate::event::{Event, FaultKind, Site};
use crate::event_buffer::Events;
use crate::feelings::Nature;
use crate::geometry::Point;
use crate::handle::ActorId;
use crate::machine::{Machine, Reads};
use crate::program::Script;
use crate::space::{NamedSpace, Rows, Space};
use crate::value::Word;
use crate::world::Keeper;

/// What all scenes share.
#[derive(Clone, Default)]
pub(crate) struct Commons {
    pub now: Time,
    /// The same, as scripts see it.
    pub seconds: f64,
    pub seed: u64,
    pub entities: Entities,
    pub facts: NamedSpace,
    pub events: Events,
    pub tracing: bool,
    pub checking: bool,
    /// Actors that have left a scene, for the world to offer to others.
    pub freed: Vec<ActorId>,
    /// Entities that have been named away from home, for the world to remember.
    pub mentioned: Vec<(Word, Keeper)>,
    pub reported: FxHashSet<(Site, FaultKind)>,
    pub heard: Heard,
    pub nature: Nature,
    #[cfg(feature = "explore")]
    pub journal: Option<Vec<crate::explore::JournalEntry>>,
}

pub(crate) struct Play<'a> {
    pub script: &'a Script,
    pub here: &'a mut Location,
    pub commons: &'a mut Commons,
}

impl Play<'_> {
    #[inline]
    pub fn now(&self) -> Time {
        self.commons.now
    }

    #[inline]
    pub fn draws(&self) -> Draws {
        Draws::new(self.commons.seed, self.here.birth, self.here.steps_taken)
    }

    pub fn actor(&self, seat: usize) -> &Actor {
        &self.commons.entities.actors[self.here.scene.members[seat].id().0.index]
    }

    /// Where a living entity is, and what to listen to in order to learn that it has moved.
    #[inline]
    pub fn position_of(&self, entity: Word) -> Option<(Point, Reads)> {
        let (position, location) = self.commons.entities.locate(entity)?;
        Some((
            position,
            if location == Some(self.here.index()) { Reads::POSES } else { Reads::OUTSIDE },
        ))
    }

    /// Where a relation's rows are, if anywhere. `owner` counts for an actor's relation only.
    #[inline]
    pub fn table(&self, relation: u16, owner: Word) -> Option<(&Space, usize)> {
        let declared = self.script.relation(relation);
        let named = match declared.scope {
            Scope::Scene => {
                let (facts, at) = (&self.here.scene.facts, usize::from(relation));
                return facts.has_relation(at).then_some((facts, at));
            }
            Scope::Prop | Scope::Location => &self.here.facts,
            Scope::World => &self.commons.facts,
            Scope::Actor => self.own_actor(owner)?.facts()?,
        };
        Some((&named.0, named.find(declared)?))
    }

    #[inline]
    pub fn rows(&self, relation: u16, owner: Word) -> Rows<'_> {
        self.table(relation, owner).map_or(Rows::NONE, |(space, at)| space.rows(at))
    }

    pub fn counter(&self, relation: u16, args: &[Word]) -> f64 {
        let changed =
            self.table(relation, owner(args)).and_then(|(space, at)| space.counter(at, args));
        match (changed.and_then(Word::as_number), self.script.relation(relation).kind) {
            (Some(value), _) | (None, Kind::Counter { unchanged: value }) => value,
            (None, Kind::Fact | Kind::Event) => 0.0,
        }
    }

    /// Where a relation's rows go. `None` if they are not this scene's to change.
    #[inline(always)]
    pub(super) fn table_mut(&mut self, relation: u16, owner: Word) -> Option<(&mut Space, usize)> {
        if self.script.is_of_the_scene(relation) {
            Some((&mut self.here.scene.facts, usize::from(relation)))
        } else {
            self.lasting_table_mut(relation, owner)
        }
    }

    fn lasting_table_mut(&mut self, relation: u16, owner: Word) -> Option<(&mut Space, usize)> {
        let declared = self.script.relation(relation);
        let named = match declared.scope {
            Scope::Location => &mut self.here.facts,
            Scope::Actor => {
                self.own_actor(owner)?;
                self.commons.entities.actors[owner.key().index].facts_mut()
            }
            Scope::Scene | Scope::Prop | Scope::World => return None,
        };
        let at = named.find_or_add(declared);
        Some((&mut named.0, at))
    }

    pub fn own_actor(&self, actor: Word) -> Option<&Actor> {
        let actor = self.commons.entities.actors.get(actor.as_actor()?.0)?;
        (actor.location() == Some(self.here.index())).then_some(actor)
    }

    /// Runs a condition, or the code for some values, and reports any fault in it.
    #[inline]
    pub fn holds(&mut self, machine: &mut Machine, entry: Address) -> bool {
        self.evaluate(machine, entry, false)
    }

    /// The same. `inline` is for the one place where saving a call is worth a copy of the inner loop.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, machine: &mut Machine, entry: Address, inline: bool) -> bool {
        let holds = machine.evaluate(self, entry, inline);
        if machine.fault.is_some() {
            self.report_trip(machine);
        }
        holds
    }

    #[cold]
    fn report_trip(&mut self, machine: &mut Machine) {
        if let Some((address, kind)) = machine.fault.take() {
            self.report(kind, self.script.cell_at(address));
        }
    }

    /// `None` after a fault.
    pub fn work_out(&mut self, machine: &mut Machine, formula: &Formula) -> Option<f64> {
        formula.code.is_none_or(|code| self.holds(machine, code)).then_some(())?;
        self.number(machine.read(self.script, formula.result), formula.cell)
    }

    /// `None` after a fault.
    pub(super) fn number(&mut self, value: Word, cell: u32) -> Option<f64> {
        if value.as_number().is_none() {
            self.report(FaultKind::WrongKind, cell);
        }
        value.as_number()
    }

    /// Tells the game of a fault, once. Spinning ends a scene, so it is told every time.
    #[cold]
    pub fn report(&mut self, kind: FaultKind, cell: u32) {
        let site = self.script.site(cell);
        if self.commons.reported.insert((site, kind)) || kind == FaultKind::Spinning {
            self.commons.events.push(Event::Fault { location: self.here.id, kind, site });
        }
    }
}

/// The argument that says whose an actor's fact is.
#[inline]
pub(super) fn owner(args: &[Word]) -> Word {
    args.first().copied().unwrap_or(Word::NOTHING)
}
