//! Plays a recording again, for an audience.

use std::io;
use std::sync::Arc;

use loiter_runtime::{Event, Events, Replay};
use rustc_hash::FxHashSet;

use super::recording::{Beat, Recording};
use crate::closing::Closings;
use crate::happening::{Audience, Happening};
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
    closings: Closings,
}

impl<'a, A: Audience> Rerun<'a, A> {
    /// At the start of the recording.
    pub fn new(recording: &'a Recording, audience: A) -> io::Result<Self> {
        let replay = Replay::new(&recording.bytes).map_err(io::Error::other)?;
        let mut view = View::new(&recording.productions[0]).map_err(io::Error::other)?;
        (view.now, view.roster) = (recording.span()[0], Some(recording.roster.clone()));
        let (events, closings) = Default::default();
        Ok(Self { recording, replay, view, audience, beats: 0, events, closings })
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
            self.replay.step(&mut self.events).map_err(io::Error::other)?;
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
        for event in self.events.iter() {
            self.audience.hear(&self.view, Happening::Event(event))?;
            if let Some(cut) = self.closings.hear(&self.view, event) {
                self.audience.hear(&self.view, Happening::CutShort(cut))?;
            }
        }
        if !self.events.is_empty() {
            self.audience.look(&self.view, self.replay.world(), "(recording)");
        }
        Ok(())
    }
}
