//! Plays a recording again, for an audience.

use std::io;
use std::sync::Arc;

use loiter_runtime::explore::Overheard;
use loiter_runtime::{Event, Events, Replay, World};
use rustc_hash::FxHashSet;

use super::recording::{Beat, Recording};
use crate::calendar::Calendar;
use crate::closing::Closings;
use crate::happening::{Audience, Happening, traces_the_unseen};
use crate::view::View;

/// One playing of a recording.
#[derive(Clone)]
pub struct Rerun<'a, A> {
    recording: &'a Recording,
    replay: Replay<'a>,
    /// Its world is brought up to date only when it is asked for.
    view: View<'a>,
    audience: A,
    beats: usize,
    events: Events,
    overheard: Overheard,
    closings: Closings,
}

impl<'a, A: Audience> Rerun<'a, A> {
    /// At the start of the recording.
    pub fn new(recording: &'a Recording, audience: A) -> io::Result<Self> {
        let replay = Replay::new(&recording.bytes).map_err(io::Error::other)?;
        let mut view = View::new(&recording.productions[0]).map_err(io::Error::other)?;
        (view.now, view.roster) = (recording.span()[0], Some(recording.roster.clone()));
        view.calendar = Calendar::of(replay.world(), view.now);
        let (events, overheard, closings) = Default::default();
        Ok(Self { recording, replay, view, audience, beats: 0, events, overheard, closings })
    }

    /// Makes the calls of the next time that is not after `until`, in microseconds. Says whether
    /// there was one. Actions that were under way when the recording began are told as starting then.
    pub fn step(&mut self, until: u64) -> io::Result<bool> {
        let next = self.recording.beats.get(self.beats).filter(|beat| beat.time <= until);
        let Some(&Beat { time, production, calls }) = next else { return Ok(false) };
        (self.view.now, self.view.production) = (time, &self.recording.productions[production]);
        if self.beats == 0 {
            self.relay_running_actions()?;
        }
        self.beats += 1;
        for _ in 0..calls {
            let stepped = if A::OVERHEARS {
                self.replay.step_overhearing(&mut self.events, &mut self.overheard)
            } else {
                self.replay.step(&mut self.events)
            };
            stepped.map_err(io::Error::other)?;
            self.view.calendar = Calendar::of(self.replay.world(), time);
            self.relay()?;
        }
        Ok(true)
    }

    /// The clock, in microseconds.
    pub fn now(&self) -> u64 {
        self.view.now
    }

    /// How things are now, and who is watching.
    pub fn parts(&mut self) -> (&View<'a>, &mut A) {
        let view = &mut self.view;
        view.world = self.replay.world().clone();
        view.locations = view.world.locations().collect();
        if let Some(roster) = &mut view.roster {
            Arc::make_mut(roster).enrol(&view.world, &view.production.symbols);
        }
        (view, &mut self.audience)
    }

    /// For a tool to fit its instruments.
    pub fn world_mut(&mut self) -> &mut World {
        self.replay.world_mut()
    }

    /// Who is watching.
    pub fn audience(&mut self) -> &mut A {
        &mut self.audience
    }

    /// Those whose `Started` the game had yet to take are told by the first call.
    fn relay_running_actions(&mut self) -> io::Result<()> {
        let ticket_of = |event: Event| match event {
            Event::Started { ticket, .. } => Some(ticket),
            _ => None,
        };
        let mut world = self.replay.world().clone();
        world.take_events(&mut self.events);
        let untaken: FxHashSet<_> = self.events.iter().map(ticket_of).collect();
        world.running_actions(&mut self.events);
        for event in self.events.iter().filter(|&event| !untaken.contains(&ticket_of(event))) {
            self.audience.hear(&self.view, Happening::Event(event))?;
        }
        self.audience.look(&self.view, &world, "(recording)");
        Ok(())
    }

    fn relay(&mut self) -> io::Result<()> {
        let Self { view, audience, closings, replay, .. } = self;
        let mut tell = |event, happening| {
            audience.hear(view, happening)?;
            let cut = closings.hear(view, event);
            cut.map_or(Ok(()), |cut| audience.hear(view, Happening::CutShort(cut)))
        };
        let mut hidden = self.overheard.iter().peekable();
        let is_eventful = hidden.peek().is_some() || !self.events.is_empty();
        for (position, event) in self.events.iter().enumerate() {
            while let Some((_, event)) = hidden.next_if(|next| next.0 <= position) {
                tell(event, Happening::Unseen(event))?;
            }
            if A::HEARS_THE_UNSEEN || !traces_the_unseen(replay.world(), event) {
                tell(event, Happening::Event(event))?;
            }
        }
        hidden.try_for_each(|(_, event)| tell(event, Happening::Unseen(event)))?;
        if is_eventful {
            self.audience.look(&self.view, self.replay.world(), "(recording)");
        }
        Ok(())
    }
}
