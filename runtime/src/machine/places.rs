//! The instructions that find places, and look into them from afar.

use super::matcher::Matcher;
use super::memory::Afar;
use super::room::is_full;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::event::FaultKind;
use crate::basics::geometry::Point;
use crate::basics::handle::{Key, LocationId, Owner};
use crate::basics::name::Name;
use crate::basics::prefetch::prefetch;
use crate::basics::value::{Value, Word};
use crate::format::{Address, ME, Operand, Term};
use crate::program::heads::reach_of;
use crate::program::ops::registers::Choice;
use crate::state::news::Topic;
use crate::state::places::Ranked;
use crate::state::reads::Reads;

/// Mostly one of the nearest few will do. If not, four times as many are listed, and so on.
const FIRST_FEW: usize = 3;
/// It ends a list that has every place.
const NO_MORE: Word = Word::NOTHING;

impl<S: FactSource, W: Watcher + ?Sized> Matcher<'_, S, W> {
    /// Says whether the place is there to be looked into.
    pub(super) fn look_into(&mut self, place: Operand) -> Result<bool, FaultKind> {
        let place = self.machine.read(self.view.script, place);
        let place = place.as_place().ok_or(FaultKind::WrongKind)?;
        self.machine.follow(Topic::Owner(Owner::of_location(place.0.index)));
        Ok(self.view.shared.locations.get(place.0).is_some())
    }

    /// Takes the next of the places that offer something. `earlier` is how far it had got.
    #[inline(never)]
    pub(super) fn next_place(
        &mut self,
        at: usize,
        (offer, place): (Operand, Term),
        earlier: Option<Choice>,
    ) -> Option<Choice> {
        let (script, shared) = (self.view.script, self.view.shared);
        let Value::Symbol(offer) = self.machine.read(script, offer).to_value() else {
            self.fault(at, FaultKind::WrongKind);
            return None;
        };
        self.machine.reads |= Reads::AFAR;
        self.machine.afar.has_read_places = true;
        let first = earlier.map_or(self.machine.candidates.len() as u32, |choice| choice.first);
        let mut choice = earlier.unwrap_or(Choice { at: at as u32, cursor: 0, first, end: first });
        let listed = (choice.end - choice.first) as usize;
        if let Term::Is(known) = place {
            let known = self.machine.read(script, known).as_place();
            let here = known.and_then(|place| shared.locations.get(place.0));
            let offers_it = here.is_some_and(|here| here.all_offers().contains(&offer));
            return (offers_it && earlier.is_none()).then_some(Choice { cursor: 1, ..choice });
        }
        if choice.cursor as usize == listed {
            self.machine.candidates.truncate(first as usize);
            self.list_places(at, offer, FIRST_FEW.max(4 * listed));
            choice.end = self.machine.candidates.len() as u32;
        }
        let next = self.machine.candidates.get((first + choice.cursor) as usize);
        if next.is_none_or(|&next| next == NO_MORE) {
            self.machine.candidates.truncate(first as usize);
            return None;
        }
        self.take(choice, 0, place)
    }

    /// Adds at least the nearest `count` to the candidates, or else all and then [`NO_MORE`].
    fn list_places(&mut self, at: usize, offer: Name, count: usize) {
        let (from, reach, shared) = (self.origin(), self.reach(at), self.view.shared);
        // A tool must hear of each refusal. And a test that faults must do so for a full place too.
        let skips_full = self.machine.afar.seeks_room == Some(at as Address)
            && !(shared.tracing || self.watcher.is_watching())
            && (reach.is_some() || reach_of(&self.view.script.code, at).is_none());
        let life = self.view.own_actor(self.machine.get(ME)).and_then(|actor| actor.life());
        let Afar { program, ranked, topics, .. } = &mut self.machine.afar;
        let (program, followed) = (program.as_ref().filter(|_| skips_full), topics.len());
        let is_wanted = |LocationId(Key { index, .. })| {
            let is_skipped = program.zip(life).is_some_and(|(program, life)| {
                is_full(program, &shared.locations[index]) && !life.is_visiting(index)
            });
            topics.extend(is_skipped.then_some(Topic::Room(index)));
            !is_skipped
        };
        let limits = (count, reach.unwrap_or(f64::INFINITY));
        let prefetch_rooms = |found: &[Ranked]| {
            let indexes = || found.iter().filter(|_| skips_full).map(|&(_, _, id)| id.0.index);
            indexes().for_each(|index| shared.locations.prefetch(index));
            indexes().for_each(|index| prefetch(shared.locations[index].room()));
            indexes().for_each(|index| shared.locations[index].room().prefetch());
        };
        let is_all = shared.places.nearest(offer, from, limits, prefetch_rooms, is_wanted, ranked);
        let steps = 8 * (ranked.len() + topics.len() - followed);
        let mut ranked = std::mem::take(ranked);
        self.machine.candidates.extend(ranked.drain(..).map(|(_, _, id)| Word::place(id)));
        self.machine.candidates.extend(is_all.then_some(NO_MORE));
        self.machine.afar.ranked = ranked;
        self.machine.spend(steps);
    }

    /// Where `.me` is, or for a declaration where the scene is.
    fn origin(&mut self) -> Point {
        let scene = self.view.scene;
        let anyone = scene.members.first().map_or(Word::NOTHING, |member| member.actor);
        let near = [self.machine.get(ME), Word::place(scene.location), anyone];
        let (position, moves) =
            near.into_iter().find_map(|it| self.view.position_of(it)).unwrap_or_default();
        self.machine.order_reads |= moves;
        position
    }

    /// The distance beyond which no place need be listed, if the next test says so.
    fn reach(&mut self, at: usize) -> Option<f64> {
        let script = self.view.script;
        let most = reach_of(&script.code, at).filter(|_| !self.watcher.is_watching())?;
        let metres = self.machine.read(script, most).as_number()?;
        let (_, moves) = self.view.position_of(self.machine.get(ME))?;
        self.machine.reads |= moves;
        Some(metres.max(0.0))
    }
}
