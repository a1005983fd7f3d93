//! Events as an array of plain structs.

use std::ptr;

use loiter_runtime::{ActorId, Event, Events, LocationId, Name, Site, Ticket};

use crate::ids::{Handle, LoiterActor, LoiterLocation, LoiterName, LoiterTicket, location_or_0};
use crate::lent::lines::{Lines, LoiterLine};
use crate::pointers::{lend_next, required};
use crate::program::LoiterSite;
use crate::reason::LoiterReason;
use crate::status::{Failure, Outcome};
use crate::value::LoiterValue;

/// What happened. Each kind lists the fields of LoiterEvent that it sets. The others are 0, and so is
/// the location in the events of a routine.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum LoiterEventKind {
    /// A location began to play a script: location, name (the script).
    SceneStarted = 1,
    /// A scene began closing: location, reason.
    SceneClosing = 2,
    /// A scene's last actor has left: location, name (the script).
    SceneEnded = 3,
    /// An actor was cast, so suspend its own behaviour: location, actor, name (the role), reason.
    Joined = 4,
    /// An actor is free again: location, actor, reason.
    Left = 5,
    /// Play an action, then report on its ticket: ticket, location, actor, name (the action), site,
    /// args, modifiers, elapsed, has_line. Exactly one FINISHED, FAILED or CANCELLED follows, sooner or later.
    Started = 6,
    /// An action succeeded, so stop it if it is still playing: ticket, actor, name (the action), reason.
    Finished = 7,
    /// An action failed. The rest is as for FINISHED.
    Failed = 8,
    /// The scene no longer wants an action. The rest is as for FINISHED.
    Cancelled = 9,
    /// A script went wrong, and play goes on: location, reason, site, cause.
    Fault = 10,
    /// A rule fired, while tracing: location, actor, site.
    Fired = 11,
    /// An actor entered a state, while tracing: location, actor, name (the state).
    Entered = 12,
    /// A place did not let a visitor in, while tracing: location, actor, reason.
    TurnedAway = 13,
    /// An actor took another role in its scene: location, actor, name (the role).
    RoleChanged = 14,
}

/// One term of a rule's ACTION_MODIFIER, such as `slowly` or `volume(2)`.
#[repr(C)]
pub struct LoiterModifier {
    pub name: LoiterName,
    pub reserved: u32,
    pub args: *const LoiterValue,
    pub arg_count: usize,
}

/// Something that happened in a world. Its handles may have been removed since.
#[repr(C)]
pub struct LoiterEvent {
    pub kind: LoiterEventKind,
    pub reason: LoiterReason,
    pub ticket: LoiterTicket,
    pub location: LoiterLocation,
    pub actor: LoiterActor,
    pub site: LoiterSite,
    pub name: LoiterName,
    /// 1 if the action says a line, which loiter_world_line gives. Otherwise 0.
    pub has_line: u32,
    /// The seconds for which the action has been under way, if the actor has just come into sight. In a world
    /// with lives, loiter_world_running_actions sets it too.
    pub elapsed: f64,
    /// If a scene spins while a rule that would match is paused, that rule. Otherwise its script is 0.
    pub cause: LoiterSite,
    pub args: *const LoiterValue,
    pub arg_count: usize,
    pub modifiers: *const LoiterModifier,
    pub modifier_count: usize,
}

#[derive(Default)]
pub(crate) struct EventList {
    source: Events,
    events: Vec<LoiterEvent>,
    args: Vec<LoiterValue>,
    modifiers: Vec<LoiterModifier>,
    modifier_args: Vec<LoiterValue>,
    lines: Lines,
}

impl EventList {
    /// The line of an event that one of these lists has lent.
    pub fn line(lists: &[&Self], event: Option<&LoiterEvent>) -> Outcome<LoiterLine> {
        let event = required(event, "event")?;
        let list = lists.iter().find(|it| it.events.as_ptr_range().contains(&ptr::from_ref(event)));
        list.and_then(|list| list.lines.of(event.ticket)).ok_or_else(|| {
            Failure::bad_argument("`event` must point to a lent event that has a line".into())
        })
    }

    pub fn fill(&mut self, ask: impl FnOnce(&mut Events)) -> &[LoiterEvent] {
        ask(&mut self.source);
        self.events.clear();
        self.args.clear();
        self.modifiers.clear();
        self.modifier_args.clear();
        self.lines.clear();
        for event in self.source.iter() {
            self.events.extend(LoiterEvent::without_pointers(event));
            let Event::Started { ticket, args, modifiers, .. } = event else { continue };
            if let Some(line) = event.line() {
                self.lines.add(ticket.to_bits(), line);
            }
            self.args.extend(args.iter().copied().map(LoiterValue::from));
            for modifier in modifiers.iter() {
                let (name, arg_count) = (modifier.name.to_bits(), modifier.args.len());
                self.modifiers.push(LoiterModifier {
                    name,
                    reserved: 0,
                    args: ptr::null(),
                    arg_count,
                });
                self.modifier_args.extend(modifier.args.iter().copied().map(LoiterValue::from));
            }
        }
        // Only now have the arrays stopped moving.
        let mut args = &self.modifier_args[..];
        for modifier in &mut self.modifiers {
            modifier.args = lend_next(&mut args, modifier.arg_count);
        }
        let (mut args, mut modifiers) = (&self.args[..], &self.modifiers[..]);
        for event in &mut self.events {
            event.args = lend_next(&mut args, event.arg_count);
            event.modifiers = lend_next(&mut modifiers, event.modifier_count);
        }
        &self.events
    }
}

impl LoiterEvent {
    fn without_pointers(event: Event) -> Option<Self> {
        use LoiterEventKind as Kind;
        Some(match event {
            Event::SceneStarted { location, script, .. } => {
                Self::new(Kind::SceneStarted).at(location).named(script)
            }
            Event::SceneClosing { location, reason, .. } => {
                Self::new(Kind::SceneClosing).at(location).because(reason.as_str())
            }
            Event::SceneEnded { location, script, .. } => {
                Self::new(Kind::SceneEnded).at(location).named(script)
            }
            Event::Joined { location, actor, role, reason, .. } => {
                Self::new(Kind::Joined).at(location).by(actor).named(role).because(reason.as_str())
            }
            Event::Left { location, actor, reason, .. } => {
                Self::new(Kind::Left).at(location).by(actor).because(reason.as_str())
            }
            Event::Started {
                ticket,
                location,
                actor,
                action,
                args,
                modifiers,
                site,
                elapsed,
                ..
            } => Self {
                elapsed,
                has_line: event.line().is_some().into(),
                arg_count: args.len(),
                modifier_count: modifiers.iter().len(),
                ..Self::of_action(Kind::Started, ticket, actor, action).at(location).in_cell(site)
            },
            Event::Finished { ticket, actor, action, reason, .. } => {
                Self::of_action(Kind::Finished, ticket, actor, action).because(reason.as_str())
            }
            Event::Failed { ticket, actor, action, reason, .. } => {
                Self::of_action(Kind::Failed, ticket, actor, action).because(reason.as_str())
            }
            Event::Cancelled { ticket, actor, action, reason, .. } => {
                Self::of_action(Kind::Cancelled, ticket, actor, action).because(reason.as_str())
            }
            Event::Fault { location, kind, site, cause, .. } => Self {
                cause: cause.map(LoiterSite::from).unwrap_or_default(),
                ..Self::new(Kind::Fault).at(location).because(kind.as_str()).in_cell(site)
            },
            Event::Fired { location, actor, site, .. } => {
                Self::new(Kind::Fired).at(location).by(actor).in_cell(site)
            }
            Event::Entered { location, actor, state, .. } => {
                Self::new(Kind::Entered).at(location).by(actor).named(state)
            }
            Event::TurnedAway { location, actor, reason, .. } => {
                Self::new(Kind::TurnedAway).at(location).by(actor).because(reason.as_str())
            }
            Event::RoleChanged { location, actor, role, .. } => {
                Self::new(Kind::RoleChanged).at(location).by(actor).named(role)
            }
            _ => return None,
        })
    }

    fn new(kind: LoiterEventKind) -> Self {
        Self {
            kind,
            reason: LoiterReason::None,
            ticket: 0,
            location: 0,
            actor: 0,
            site: LoiterSite::default(),
            name: 0,
            has_line: 0,
            elapsed: 0.0,
            cause: LoiterSite::default(),
            args: ptr::null(),
            arg_count: 0,
            modifiers: ptr::null(),
            modifier_count: 0,
        }
    }

    fn of_action(kind: LoiterEventKind, ticket: Ticket, actor: ActorId, action: Name) -> Self {
        Self { ticket: ticket.to_bits(), ..Self::new(kind).by(actor).named(action) }
    }

    fn at(self, location: LocationId) -> Self {
        Self { location: location_or_0(location), ..self }
    }

    fn by(self, actor: ActorId) -> Self {
        Self { actor: actor.to_c(), ..self }
    }

    fn named(self, name: Name) -> Self {
        Self { name: name.to_bits(), ..self }
    }

    fn because(self, word: &str) -> Self {
        Self { reason: LoiterReason::called(word), ..self }
    }

    fn in_cell(self, site: Site) -> Self {
        Self { site: site.into(), ..self }
    }
}
