//! A run of a stage or of a recording that can be stepped and copied.

use std::io;

use loiter_project::Production;
use loiter_runtime::explore::JournalEntry;
use loiter_runtime::{ActorId, Adjustment, CancelReason, Event, JoinReason, LeaveReason, World};
use loiter_stage::{Audience, Happening, Performance, Recording, Rerun, View};
use rustc_hash::FxHashSet;

use crate::ledger::Ledger;
use crate::log::Entry;
use crate::time::Time;

#[derive(Clone)]
pub enum Player<'a> {
    Staged(Box<Performance<'a, Notes>>),
    Recorded(Box<Rerun<'a, Notes>>),
}

#[derive(Clone, Default)]
pub struct Notes {
    /// How many entries the run has had.
    pub count: usize,
    /// Those that are not yet in the log.
    pub entries: Vec<Entry>,
    ledger: Ledger,
    /// The actors whose action the runtime is playing.
    unseen: FxHashSet<ActorId>,
}

impl Notes {
    /// The log tells of the unseen too, so it leaves out how they pass between the game and the runtime.
    fn is_a_hand_over(&mut self, event: Event, is_unseen: bool) -> bool {
        match event {
            Event::Joined { reason, .. } => return reason == JoinReason::Seen,
            Event::Left { reason, .. } => return reason == LeaveReason::Seen,
            Event::Cancelled { actor, reason: CancelReason::Unseen, .. } => {
                self.unseen.insert(actor);
                return true;
            }
            Event::Started { actor, .. } if is_unseen => _ = self.unseen.insert(actor),
            Event::Started { actor, .. } => return self.unseen.remove(&actor),
            Event::Finished { actor, .. }
            | Event::Failed { actor, .. }
            | Event::Cancelled { actor, .. } => _ = self.unseen.remove(&actor),
            _ => {}
        }
        false
    }

    fn keep(&mut self, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            self.count += 1;
            self.entries.push(entry);
        }
    }
}

impl Audience for Notes {
    const FOLLOWS_FACTS: bool = true;
    const OVERHEARS: bool = true;

    fn hear(&mut self, view: &View, happening: Happening) -> io::Result<()> {
        match happening {
            // These come at every look, and how often a rule looks depends on where the run pauses.
            Happening::Unseen(Event::TurnedAway { .. }) => {}
            Happening::Event(event) | Happening::Unseen(event) => {
                if !self.is_a_hand_over(event, matches!(happening, Happening::Unseen(_))) {
                    self.keep(Entry::of(view, Happening::Event(event)));
                }
            }
            _ => self.keep(Entry::of(view, happening)),
        }
        Ok(())
    }

    fn read(&mut self, view: &View, journal: &JournalEntry) {
        let entries = self.ledger.read(view, journal);
        self.keep(entries);
    }

    fn look(&mut self, view: &View, world: &World, who: &str) {
        let entries = self.ledger.compare(view, world, who);
        self.keep(entries);
    }
}

impl<'a> Player<'a> {
    pub fn staged(production: &'a Production) -> io::Result<Self> {
        Ok(Self::Staged(Performance::before(production, true, Notes::default())?.into())
            .keeping_choices())
    }

    pub fn recorded(recording: &'a Recording) -> io::Result<Self> {
        Ok(Self::Recorded(Rerun::new(recording, Notes::default())?.into()).keeping_choices())
    }

    fn keeping_choices(mut self) -> Self {
        self.world_mut().keep_choices();
        self
    }

    pub fn world_mut(&mut self) -> &mut World {
        match self {
            Self::Staged(performance) => performance.world_mut(),
            Self::Recorded(rerun) => rerun.world_mut(),
        }
    }

    pub fn step(&mut self, until: Time) -> io::Result<bool> {
        match self {
            Self::Staged(performance) => performance.step(until),
            Self::Recorded(rerun) => rerun.step(until),
        }
    }

    pub fn adopt(&mut self, production: &'a Production, time: Time) -> io::Result<Vec<Adjustment>> {
        match self {
            Self::Staged(performance) => performance.adopt(production, time),
            Self::Recorded(_) => Err(io::Error::other("a recording cannot be changed")),
        }
    }

    pub fn now(&self) -> Time {
        match self {
            Self::Staged(performance) => performance.view().now(),
            Self::Recorded(rerun) => rerun.now(),
        }
    }

    pub fn view(&mut self) -> &View<'a> {
        match self {
            Self::Staged(performance) => performance.view(),
            Self::Recorded(rerun) => rerun.parts().0,
        }
    }

    pub fn notes(&mut self) -> &mut Notes {
        match self {
            Self::Staged(performance) => performance.parts().1,
            Self::Recorded(rerun) => rerun.audience(),
        }
    }
}
