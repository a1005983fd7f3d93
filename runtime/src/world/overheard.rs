//! The events that the game is not told, as they are kept for a tool.

use crate::basics::event::Event;
use crate::basics::event_buffer::Events;
use crate::format::saved_events;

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

    pub(crate) fn clear(&mut self) {
        self.events.clear([usize::MAX; _]);
        self.places.clear();
    }

    pub(crate) fn add(&mut self, events_before: usize, event: Event) {
        if saved_events::rebuild(&saved_events::capture(event), &mut self.events).is_some() {
            self.places.push(events_before);
        }
    }
}
