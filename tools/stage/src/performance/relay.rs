//! Passes the runtime's events on to the audience, and acts on them as a game would.

use std::io;

use loiter_project::stage::{Action, Time, micros};
use loiter_runtime::{ActorId, Event, Events, Name, Ticket, Value};

use super::Performance;
use crate::happening::{Audience, Happening, traces_the_unseen};

/// How close, in metres, an actor walks up to another.
pub(super) const PERSONAL_SPACE: f64 = 0.8;

impl<'a, A: Audience> Performance<'a, A> {
    #[inline(always)]
    pub(super) fn relay(&mut self) -> io::Result<()> {
        let is_curious = A::FOLLOWS_FACTS || A::OVERHEARS;
        if is_curious || self.view.world.has_events() { self.relay_all() } else { Ok(()) }
    }

    #[inline(never)]
    fn relay_all(&mut self) -> io::Result<()> {
        let mut events = self.events.take().unwrap_or_default();
        self.view.world.take_events(&mut events);
        if A::FOLLOWS_FACTS || A::OVERHEARS {
            self.relay_with_all_between(&events)?;
        } else {
            events.try_for_each(
                #[inline(always)]
                |event| self.relay_one(event),
            )?;
        }
        self.events = Some(events);
        Ok(())
    }

    /// With the changes to facts and the events of the unseen, each where it came.
    fn relay_with_all_between(&mut self, events: &Events) -> io::Result<()> {
        let mut overheard = self.overheard.take().unwrap_or_default();
        self.view.world.take_overheard(&mut overheard);
        let journal = self.view.world.take_journal();
        let (mut journal, mut hidden) = (journal.iter().peekable(), overheard.iter().peekable());
        let mut has_ended = false;
        for (position, event) in events.iter().map(Some).chain([None]).enumerate() {
            let is_due = |events_before| events_before <= position || event.is_none();
            while let Some(entry) = journal.next_if(|entry| is_due(entry.events_before)) {
                self.audience.read(&self.view, entry);
            }
            while let Some((_, event)) = hidden.next_if(|next| is_due(next.0)) {
                has_ended |= matches!(event, Event::SceneEnded { .. });
                self.tell(Happening::Unseen(event))?;
                self.mind_closings(event)?;
            }
            has_ended |= matches!(event, Some(Event::SceneEnded { .. }));
            event.map_or(Ok(()), |event| self.relay_one(event))?;
        }
        if has_ended {
            self.own_up("(scene)");
        }
        drop(hidden);
        self.overheard = Some(overheard);
        Ok(())
    }

    #[inline(always)]
    fn relay_one(&mut self, event: Event) -> io::Result<()> {
        let is_a_trace =
            matches!(event, Event::Fired { .. } | Event::Entered { .. } | Event::TurnedAway { .. });
        if !is_a_trace
            || self.tracing && (A::HEARS_THE_UNSEEN || !traces_the_unseen(&self.view.world, event))
        {
            self.audience.hear(&self.view, Happening::Event(event))?;
        }
        self.mind_closings(event)?;
        match event {
            Event::Started { .. } if self.view.has_lives => self.start_in_a_life(event),
            Event::Started { ticket, actor, action, args, .. } => {
                self.start(ticket, actor, action, args)
            }
            _ if !self.lively => {}
            Event::Finished { actor, ticket, .. }
            | Event::Failed { actor, ticket, .. }
            | Event::Cancelled { actor, ticket, .. } => {
                self.motion.halt(self.view.actor_indices[actor.index()]);
                if self.walled_off.remove(&ticket) && matches!(event, Event::Failed { .. }) {
                    self.tell(Happening::NoWay(actor))?;
                }
            }
            Event::Joined { actor, .. } | Event::Left { actor, .. } if self.view.has_lives => {
                self.follow(self.view.actor_indices[actor.index()]);
            }
            Event::Joined { actor, .. } => self.engage(self.view.actor_indices[actor.index()]),
            Event::Left { actor, .. } => self.set_free(self.view.actor_indices[actor.index()]),
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn mind_closings(&mut self, event: Event) -> io::Result<()> {
        match self.closings.hear(&self.view, event) {
            Some(cut) => self.audience.hear(&self.view, Happening::CutShort(cut)),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn start(&mut self, ticket: Ticket, actor: ActorId, action: Name, args: &[Value]) {
        let action = self.listed(action);
        let begins = if action.walk { self.approach(actor, args) } else { self.view.now };
        let ends = begins + micros(self.dice.within(action.seconds));
        self.plan_outcome(ticket, ends, action.fail_rate);
    }

    #[inline(always)]
    pub(super) fn listed(&self, action: Name) -> &'a Action {
        self.stage.actions.get(&action).unwrap_or(&self.stage.unlisted_action)
    }

    #[inline(always)]
    pub(super) fn plan_outcome(&mut self, ticket: Ticket, ends: Time, fail_rate: f64) {
        let fails = self.dice.happens(fail_rate);
        let (ends, fails) = match std::mem::take(&mut self.motion.is_lost) {
            true => {
                self.walled_off.insert(ticket);
                (self.view.now, true)
            }
            false => (ends, fails),
        };
        if let Some(tick) = self.tick_at(ends) {
            self.outcomes.add(tick, ticket);
            if fails {
                self.doomed.insert(ticket);
            }
        }
    }

    /// Walks to the first entity, place or point among the arguments, and gives the time of arrival.
    #[inline(never)]
    pub(super) fn approach(&mut self, actor: ActorId, args: &[Value]) -> Time {
        let target = args.iter().find_map(|&arg| self.goal(arg));
        target.map_or(self.view.now, |(target, gap)| {
            self.walk(self.view.actor_indices[actor.index()], target, gap)
        })
    }
}
