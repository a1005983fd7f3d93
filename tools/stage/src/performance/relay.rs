//! Passes the runtime's events on to the audience, and acts on them as a game would.

use std::io;

use loiter_project::stage::{Time, micros};
use loiter_runtime::{ActorId, Event, Name, Ticket, Value};

use super::Performance;
use crate::happening::{Audience, Happening};

/// How close, in metres, an actor walks up to another.
const PERSONAL_SPACE: f64 = 0.8;

impl<A: Audience> Performance<'_, A> {
    #[inline(always)]
    pub(super) fn relay(&mut self) -> io::Result<()> {
        if A::FOLLOWS_FACTS || self.view.world.has_events() { self.relay_all() } else { Ok(()) }
    }

    #[inline(never)]
    fn relay_all(&mut self) -> io::Result<()> {
        let mut events = self.events.take().unwrap_or_default();
        self.view.world.take_events(&mut events);
        if A::FOLLOWS_FACTS {
            let journal = self.view.world.take_journal();
            let mut journal = journal.iter().peekable();
            for (position, event) in events.iter().enumerate() {
                while let Some(entry) = journal.next_if(|entry| entry.events_before <= position) {
                    self.audience.read(&self.view, entry);
                }
                self.relay_one(event)?;
            }
            journal.for_each(|entry| self.audience.read(&self.view, entry));
            if events.iter().any(|event| matches!(event, Event::SceneEnded { .. })) {
                self.own_up("(scene)");
            }
        } else {
            events.try_for_each(
                #[inline(always)]
                |event| self.relay_one(event),
            )?;
        }
        self.events = Some(events);
        Ok(())
    }

    #[inline(always)]
    fn relay_one(&mut self, event: Event) -> io::Result<()> {
        if self.tracing || !matches!(event, Event::Fired { .. } | Event::Entered { .. }) {
            self.audience.hear(&self.view, Happening::Event(event))?;
        }
        if let Some(cut) = self.closings.hear(&self.view, event) {
            self.audience.hear(&self.view, Happening::CutShort(cut))?;
        }
        match event {
            Event::Started { ticket, actor, action, args, .. } => {
                self.start(ticket, actor, action, args)
            }
            _ if !self.lively => {}
            Event::Finished { actor, .. }
            | Event::Failed { actor, .. }
            | Event::Cancelled { actor, .. } => {
                self.motion.halt(self.view.actor_indices[actor.index()]);
            }
            Event::Joined { actor, .. } => self.engage(self.view.actor_indices[actor.index()]),
            Event::Left { actor, .. } => self.set_free(self.view.actor_indices[actor.index()]),
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn start(&mut self, ticket: Ticket, actor: ActorId, action: Name, args: &[Value]) {
        let action = self.stage.actions.get(&action).unwrap_or(&self.stage.unlisted_action);
        let begins = if action.walk { self.approach(actor, args) } else { self.view.now };
        let ends = begins + micros(self.dice.within(action.seconds));
        let fails = self.dice.happens(action.fail_rate);
        if let Some(tick) = self.tick_at(ends) {
            self.outcomes.add(tick, ticket);
            if fails {
                self.doomed.insert(ticket);
            }
        }
    }

    /// Walks to the first entity among the arguments, and gives the time of arrival.
    #[inline(never)]
    fn approach(&mut self, actor: ActorId, args: &[Value]) -> Time {
        let target = args.iter().find_map(|arg| match arg {
            Value::Actor(other) => {
                Some((self.motion.position(self.view.actor_indices[other.index()]), PERSONAL_SPACE))
            }
            Value::Prop(prop) => Some((self.prop_positions[prop.index()], 0.0)),
            _ => None,
        });
        target.map_or(self.view.now, |(target, gap)| {
            self.walk(self.view.actor_indices[actor.index()], target, gap)
        })
    }
}
