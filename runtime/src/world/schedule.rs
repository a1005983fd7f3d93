//! Decides which locations a tick visits. One where nothing is due costs nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::arena::Arena;
use crate::clock::{NEVER, Time};
use crate::entity::Location;

/// The `alarm` of a location that this tick has yet to visit, or is visiting.
const DUE: Time = -1;

#[derive(Clone, Default)]
pub(super) struct Schedule {
    /// An entry counts only while its time is its location's `alarm`.
    timers: BinaryHeap<Reverse<(Time, u32)>>,
    /// By birth.
    due: BinaryHeap<Reverse<(u64, u32)>>,
    /// The most that a tick began with since the last trim.
    most_timers: usize,
    /// During a tick: its time, and the birth of the location that it has reached.
    visiting: Option<(Time, u64)>,
}

impl Schedule {
    /// Sees to it that a location is visited no later than it is due.
    #[inline(always)]
    pub fn arm(&mut self, locations: &mut Arena<Location>, index: u32) {
        let location = &locations[index];
        if location.next_due() < location.alarm {
            self.bring_forward(locations, index);
        }
    }

    fn bring_forward(&mut self, locations: &mut Arena<Location>, index: u32) {
        let location = &mut locations[index];
        let time = location.next_due();
        // An actor that one location frees can be cast by a later one in the same tick.
        if self.visiting.is_some_and(|(now, reached)| time <= now && location.birth > reached) {
            return self.make_due(location);
        }
        location.alarm = time;
        self.timers.push(Reverse((time, index)));
        if self.timers.len() > 2 * locations.places() + 16 {
            self.drop_dead_timers(locations);
        }
    }

    pub fn trim(&mut self) {
        let room = 1024 + 2 * std::mem::take(&mut self.most_timers).max(self.timers.len());
        if self.timers.capacity().max(self.due.capacity()) > 4 * room {
            self.timers.shrink_to(room);
            self.due.shrink_to(room);
        }
    }

    pub fn earliest(&self) -> Option<Time> {
        self.timers.peek().map(|Reverse((time, _))| *time)
    }

    pub fn begin_tick(&mut self, locations: &mut Arena<Location>, now: Time) {
        self.most_timers = self.most_timers.max(self.timers.len());
        while let Some(&Reverse((time, index))) = self.timers.peek().filter(|next| next.0.0 <= now)
        {
            self.timers.pop();
            if let Some(location) =
                locations.at_mut(index).filter(|location| location.alarm == time)
            {
                self.make_due(location);
            }
        }
        self.visiting = Some((now, 0));
    }

    /// The next location of this tick, in the order they were made.
    pub fn next_visit(&mut self) -> Option<u32> {
        let next = self.due.pop();
        self.visiting = self.visiting.zip(next).map(|((now, _), Reverse((birth, _)))| (now, birth));
        let Reverse((_, index)) = next?;
        Some(index)
    }

    /// Until now it was not armed, since what it is due for changes during a visit.
    pub fn end_visit(&mut self, locations: &mut Arena<Location>, index: u32) {
        locations[index].alarm = NEVER;
        self.arm(locations, index);
    }

    fn make_due(&mut self, location: &mut Location) {
        location.alarm = DUE;
        self.due.push(Reverse((location.birth, location.index())));
    }

    #[cold]
    fn drop_dead_timers(&mut self, locations: &Arena<Location>) {
        self.timers.clear();
        let armed = locations.iter().filter(|(_, location)| !matches!(location.alarm, DUE | NEVER));
        self.timers.extend(armed.map(|(index, location)| Reverse((location.alarm, index))));
    }
}
