//! Raises signals and orders in the scenes and routines that they reach.

use smallvec::SmallVec;

use super::core::World;
use super::requests::{Holder, subject};
use crate::basics::error::Error;
use crate::basics::geometry::{Point, checked_position, distance};
use crate::basics::handle::Owner;
use crate::basics::name::Name;
use crate::basics::value::{Value, Word};
use crate::format::v2::recording::Call;
use crate::format::{Kind, Relation, Scope};
use crate::state::facts::Row;
use crate::state::nearby::Patch;
use crate::state::reads::Reads;
use crate::state::senses::{Message, Recipients};
use crate::systems::fetcher::Link;

type Listeners = SmallVec<[Owner; 64]>;

impl World {
    /// Raises an event wherever it is heard within so many metres of a point, as `.signal` does. It may name
    /// anyone. Gives how many scenes and routines it reached.
    pub fn signal(
        &mut self,
        position: [f64; 3],
        metres: f64,
        name: Name,
        args: &[Value],
    ) -> Result<usize, Error> {
        self.record(|| Some(Call::Signal(subject(Holder::World, name, args)?, position, metres)));
        let to = Recipients::Within(metres, checked_position(position)?);
        if metres.is_nan() || metres < 0.0 {
            return Err(Error::OutOfRange { what: "range of a signal" });
        }
        let events =
            || self.program.relations_named(name).iter().filter(|it| it.kind == Kind::Event);
        let (first, given) = (events().next().ok_or(Error::NotAnEvent(name))?, args.len());
        let wrong = Error::WrongArgumentCount { name, expected: first.arity.into(), given };
        let event = *events().find(|it| usize::from(it.arity) == given).ok_or(wrong)?;
        let mut row: Row = [Word::NOTHING; _];
        for (word, &arg) in row.iter_mut().zip(args) {
            *word = self.checked_word(arg)?;
        }
        if self.shared.senses.nearby.is_none() {
            self.file_everything();
        }
        Ok(self.deliver(&Message { event, row, to }))
    }

    /// Those that it reaches act on it when they next settle, so that no echo can go on for ever.
    pub(super) fn deliver(&mut self, message: &Message) -> usize {
        let reached = match message.to {
            Recipients::Within(metres, from) => self.spread(message, from, metres),
            Recipients::RoutineOf(actor) if self.actor(actor).is_ok() => {
                self.raise_in(Owner::of_actor(actor.0.index), message).is_some().into()
            }
            Recipients::RoutineOf(_) => 0,
        };
        self.record_mentions();
        reached
    }

    /// The scope by whose rules a stored fact may name entities. An event may have come by a signal.
    pub(super) fn naming_scope(&self, holder: Option<Owner>, relation: &Relation) -> Scope {
        let script = holder.and_then(|owner| self.view(owner)).map(|view| view.script);
        match relation.kind {
            Kind::Event => Scope::Location,
            _ => script.map_or(relation.scope, |script| script.naming_scope(relation.scope)),
        }
    }

    /// A scene hears what any of its actors does. A director is nowhere, and hears all.
    fn spread(&mut self, message: &Message, from: Point, metres: f64) -> usize {
        let readers = self.readers.get(&message.event.name).map_or(&[][..], Vec::as_slice);
        let (mut others, mut routines) = (Listeners::from_slice(readers), Listeners::new());
        others.retain(|&mut owner| self.view(owner).is_some_and(|it| it.script.lives.is_director));
        self.shared.visit_around(Patch::around(self.up().flat(from), metres), |thing, position| {
            if let Some(owner) = thing.as_owner().filter(|_| distance(from, position) <= metres) {
                self.fetcher().inspect(|it| it.fetch(owner, Link::Records));
                if owner.is_actor() { routines.push(owner) } else { others.push(owner) }
            }
        });
        if let Some(fetcher) = self.fetcher() {
            fetcher.each(&routines, Link::Content);
            // This waits for memory, which costs least while the scenes are on their way too.
            let args = message.row[..message.event.arity.into()].iter();
            args.filter(|it| it.is_entity()).for_each(|&it| self.mentions.prefetch(it));
            fetcher.each(&routines, Link::Life);
        }
        // The routines come first, so that the lives which name the other scenes have time to be fetched.
        let reached = self.raise_once_in_each(&mut routines, message);
        if let Some(fetcher) = self.fetcher() {
            fetcher.each(&routines, Link::Lists);
            routines.iter().for_each(|&routine| self.schedule.prefetch(routine));
        }
        for actor in routines {
            self.shared.entities.actors[actor.index()].scenes().for_each(|it| others.push(it));
        }
        reached + self.raise_once_in_each(&mut others, message)
    }

    fn raise_once_in_each(&mut self, owners: &mut Listeners, message: &Message) -> usize {
        owners.sort_unstable();
        owners.dedup();
        owners.iter().filter_map(|&owner| self.raise_in(owner, message)).count()
    }

    /// A script that never asks about the event does not get it, since it would only pile up there.
    fn raise_in(&mut self, owner: Owner, Message { event, row, .. }: &Message) -> Option<()> {
        let (script, args) = (self.view(owner)?.script, &row[..event.arity.into()]);
        let table = script.find_alike(event).filter(|&it| script.is_read[usize::from(it)])?;
        self.scenes[owner].facts.has_room_for(1).then_some(())?;
        // Like a location's fact, it may name anyone.
        self.shared.admit(Some(owner), Scope::Location, args).then_some(())?;
        self.scenes[owner].facts.push(table.into(), args);
        self.touch_scene(owner, Reads::relation(table));
        Some(())
    }
}
