//! The instructions that find places, and look into them from afar.

use super::matcher::Matcher;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::event::FaultKind;
use crate::basics::geometry::Point;
use crate::basics::handle::Owner;
use crate::basics::value::{Value, Word};
use crate::format::{Comparison, Instruction, ME, Operand, Term};
use crate::program::ops::registers::Choice;
use crate::state::news::Topic;
use crate::state::reads::Reads;

/// Mostly one of the nearest few will do. If not, four times as many are listed, and so on.
const FIRST_FEW: usize = 3;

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
        if choice.cursor as usize == listed && listed < shared.places.count(offer) {
            let (from, reach) = (self.origin(), self.reach(at, place));
            let mut ranked = std::mem::take(&mut self.machine.afar.ranked);
            shared.places.nearest(offer, from, (FIRST_FEW.max(4 * listed), reach), &mut ranked);
            self.machine.spend(8 * ranked.len());
            self.machine.candidates.truncate(first as usize);
            self.machine.candidates.extend(ranked.drain(..).map(|(_, _, id)| Word::place(id)));
            self.machine.afar.ranked = ranked;
            choice.end = self.machine.candidates.len() as u32;
        }
        self.take(choice, 0, place)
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

    /// If the very next test is `.distance(.me, Place) < 50`, no place further off need be listed.
    fn reach(&mut self, at: usize, place: Term) -> f64 {
        use Comparison::{Less, LessOrEqual};
        let (script, me) = (self.view.script, Operand::Slot(ME));
        if let Term::Bind(slot) = place
            && let [Instruction::Distance { into, from, to }, next, ..] = script.code[at + 1..]
            && [[from, to], [to, from]].contains(&[me, Operand::Slot(slot)])
            && let Instruction::Compare { how: Less | LessOrEqual, left, right } = next
            && left == Operand::Slot(into)
            && ![left, Operand::Slot(slot)].contains(&right)
            && let Some(metres) = self.machine.read(script, right).as_number()
            && let Some((_, moves)) = self.view.position_of(self.machine.get(ME))
            && !self.watcher.is_watching()
        {
            self.machine.reads |= moves;
            return metres.max(0.0);
        }
        f64::INFINITY
    }
}
