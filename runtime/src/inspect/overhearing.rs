//! Keeps the events that the game is not told, for a report on what the unseen have done.

use crate::basics::event::Event;
use crate::world::core::World;
use crate::world::overheard::Overheard;

impl World {
    /// Whether to keep the events that are hidden from the game. It changes nothing else.
    ///
    /// While tracing, those include a `TurnedAway` each time that an actor finds no room and fires no rule.
    pub fn set_overhearing(&mut self, is_kept: bool) {
        self.overheard = is_kept.then(Box::default);
        self.machine.afar.dropped_refusals = is_kept.then(Vec::new);
    }

    /// Replaces the content of `overheard` with what was hidden since the last call. Take it together
    /// with the events.
    pub fn take_overheard(&mut self, overheard: &mut Overheard) {
        overheard.clear();
        if let Some(own) = &mut self.overheard {
            std::mem::swap(overheard, own);
        }
        for (actor, location, reason) in
            self.machine.afar.dropped_refusals.iter_mut().flat_map(|all| all.drain(..))
        {
            overheard.add(usize::MAX, Event::TurnedAway { location, actor, reason });
        }
    }
}
