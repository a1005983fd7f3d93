//! Keeps the events that the game is not told, for a report on what the unseen have done.

use crate::basics::event::Event;
use crate::basics::event_buffer::Events;
use crate::format::saved_events;
use crate::world::core::World;

/// Events of the unseen, or of a skip.
#[derive(Clone, Default)]
pub struct Overheard {
    events: Events,
    /// For each, how many of the events that the game is told came before it.
    places: Vec<usize>,
}

impl Overheard {
    /// Each event in order, after the number of the game's events that came before it. For one that
    /// comes after all of them, that may be any larger number.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Event<'_>)> {
        self.places.iter().copied().zip(self.events.iter())
    }

    pub(crate) fn add(&mut self, events_before: usize, event: Event) {
        if saved_events::rebuild(&saved_events::capture(event), &mut self.events).is_some() {
            self.places.push(events_before);
        }
    }
}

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
        overheard.events.clear([usize::MAX; _]);
        overheard.places.clear();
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
