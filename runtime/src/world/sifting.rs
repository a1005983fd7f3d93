//! Sorts new events into those that the game hears and those of the unseen, and notes who is doing what.

use super::core::World;
use crate::basics::event::{Event, JoinReason};
use crate::basics::event_buffer::Events;
use crate::basics::handle::{ActorId, Ticket};
use crate::state::life::Playing;
use crate::state::shared::Shared;

impl World {
    /// Notes the actions among the new events, and takes out those that the game is not to hear.
    pub(super) fn sift_events(&mut self) {
        let mut noted = self.sifted.events();
        while self.note_if_in_sight(noted).is_some() {
            noted += 1;
        }
        if noted < self.shared.events.len() {
            self.sift_from(noted);
        }
        self.sifted = self.shared.events.mark();
    }

    /// Most events are starts and finishes that the game hears, and those need no sifting.
    #[inline(always)]
    fn note_if_in_sight(&mut self, index: usize) -> Option<()> {
        let Shared { events, entities, actions_noted, skips_until, now, .. } = &mut self.shared;
        let (actor, ticket, is_start) = events.start_or_finish(index)?;
        let life = entities.actors.get_mut(actor.0)?.extras.as_mut()?.life.as_mut()?;
        if life.is_unseen
            || skips_until.is_some()
            || life.playing.is_some_and(|it| it.unseen.is_some())
        {
            return None;
        } else if is_start {
            *actions_noted += 1;
            life.playing =
                Some(Playing { ticket, started: *now, serial: *actions_noted, unseen: None });
        } else {
            life.playing.take_if(|playing| playing.ticket == ticket);
        }
        Some(())
    }

    #[inline(never)]
    fn sift_from(&mut self, first: usize) {
        let (mut events, mut heard_last_leave) = (std::mem::take(&mut self.shared.events), true);
        #[cfg(feature = "explore")]
        let mut heard = self.sifted.events();
        events.retain_after(self.sifted, |events, index| {
            let Some(event) = events.get(index) else { return false };
            let is_heard = index < first || self.sift(event, (events, index), heard_last_leave);
            if let Event::Left { .. } = event {
                heard_last_leave = is_heard;
            }
            #[cfg(feature = "explore")]
            if let Some(overheard) = &mut self.overheard {
                if is_heard { heard += 1 } else { overheard.add(heard, event) }
            }
            is_heard
        });
        self.shared.events = events;
    }

    /// Says whether the game is to hear of it. It hears of a scene as long as it sees anyone there.
    fn sift(
        &mut self,
        event: Event,
        (events, index): (&Events, usize),
        heard_last_leave: bool,
    ) -> bool {
        match event {
            Event::Started { ticket, actor, .. } => {
                self.note_action(actor, ticket);
                let is_hidden = self.is_hidden(actor);
                if is_hidden {
                    self.take_over(event);
                }
                !is_hidden
            }
            Event::Finished { ticket, actor, .. }
            | Event::Failed { ticket, actor, .. }
            | Event::Cancelled { ticket, actor, .. } => {
                if self.playing_of(actor).is_some_and(|playing| playing.ticket == ticket) {
                    self.stop_walking(actor);
                    self.shared.entities.actors[actor.0.index].life_mut().playing = None;
                }
                !self.is_hidden(actor)
            }
            Event::Joined { actor, .. }
            | Event::Left { actor, .. }
            | Event::RoleChanged { actor, .. } => !self.is_hidden(actor),
            Event::SceneStarted { .. } => {
                let later = (index + 1..).map_while(|index| events.get(index));
                let mut cast = later.take_while(|it| !matches!(it, Event::SceneStarted { .. }));
                cast.any(|it| matches!(it, Event::Joined { actor, reason: JoinReason::Opening, .. } if !self.is_hidden(actor)))
            }
            Event::SceneClosing { location, .. } => {
                let later = (index + 1..).map_while(|index| events.get(index));
                let gone = later.filter_map(|it| match it {
                    Event::Left { location: from, actor, .. } if from == location => Some(actor),
                    _ => None,
                });
                self.cast(location)
                    .into_iter()
                    .flatten()
                    .chain(gone)
                    .any(|actor| !self.is_hidden(actor))
            }
            Event::SceneEnded { .. } => heard_last_leave,
            Event::Fault { .. }
            | Event::Fired { .. }
            | Event::Entered { .. }
            | Event::TurnedAway { .. } => true,
        }
    }

    pub(super) fn note_action(&mut self, actor: ActorId, ticket: Ticket) {
        let shared = &mut self.shared;
        shared.actions_noted += 1;
        let playing =
            Playing { ticket, started: shared.now, serial: shared.actions_noted, unseen: None };
        if let Some(record) = shared.entities.actors.get_mut(actor.0) {
            record.life_mut().playing = Some(playing);
        }
    }
}
