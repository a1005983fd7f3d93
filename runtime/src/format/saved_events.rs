//! Events as files have them: those that a save still holds, and those that a recording hashes.

use super::v2::save::Event as Saved;
use crate::basics::event::{
    CancelReason, CloseReason, Event, FailReason, FaultKind, FinishReason, JoinReason, LeaveReason,
    NoRoom, Site,
};
use crate::basics::event_buffer::{Events, Start};
use crate::basics::handle::{ActorId, LocationId, Ticket};
use crate::basics::value::{Value, Word};
use crate::limits;

pub(crate) fn capture(event: Event) -> Saved {
    let place = |site: Site| (site.script, site.cell);
    match event {
        Event::SceneStarted { location, script } => Saved::SceneStarted(location.to_bits(), script),
        Event::SceneClosing { location, reason } => {
            Saved::SceneClosing(location.to_bits(), reason as u8)
        }
        Event::SceneEnded { location, script } => Saved::SceneEnded(location.to_bits(), script),
        Event::Joined { location, actor, role, reason } => {
            Saved::Joined(location.to_bits(), actor.to_bits(), role, reason as u8)
        }
        Event::Left { location, actor, reason } => {
            Saved::Left(location.to_bits(), actor.to_bits(), reason as u8)
        }
        Event::Started { ticket, location, actor, action, args, modifiers, site, elapsed } => {
            let bits = |args: &[Value]| {
                args.iter().filter_map(|&arg| Some(Word::from_value(arg)?.0)).collect()
            };
            let calls = modifiers
                .with_line()
                .map(|modifier| (modifier.name, bits(modifier.args)))
                .chain([(action, bits(args))]);
            Saved::Started(
                [ticket.to_bits(), location.to_bits(), actor.to_bits()],
                place(site),
                calls.collect(),
                elapsed,
            )
        }
        Event::Finished { ticket, actor, action, reason } => {
            Saved::Finished(ticket.to_bits(), actor.to_bits(), action, reason as u8)
        }
        Event::Failed { ticket, actor, action, reason } => {
            Saved::Failed(ticket.to_bits(), actor.to_bits(), action, reason as u8)
        }
        Event::Cancelled { ticket, actor, action, reason } => {
            Saved::Cancelled(ticket.to_bits(), actor.to_bits(), action, reason as u8)
        }
        Event::Fault { location, kind, site, cause } => {
            Saved::Fault(location.to_bits(), kind as u8, place(site), cause.map(place))
        }
        Event::Fired { location, actor, site } => {
            Saved::Fired(location.to_bits(), actor.to_bits(), place(site))
        }
        Event::Entered { location, actor, state } => {
            Saved::Entered(location.to_bits(), actor.to_bits(), state)
        }
        Event::TurnedAway { location, actor, reason } => {
            Saved::TurnedAway(location.to_bits(), actor.to_bits(), reason as u8)
        }
        Event::RoleChanged { location, actor, role } => {
            Saved::RoleChanged(location.to_bits(), actor.to_bits(), role)
        }
    }
}

/// `None` for one that makes no sense.
pub(crate) fn rebuild(saved: &Saved, events: &mut Events) -> Option<()> {
    fn nth<T: Copy>(all: &[T], index: u8) -> Option<T> {
        all.get(usize::from(index)).copied()
    }
    let (at, who, ticket) = (LocationId::from_bits, ActorId::from_bits, Ticket::from_bits);
    let site = |(script, cell)| Site { script, cell };
    let event = match *saved {
        Saved::SceneStarted(location, script) => {
            Event::SceneStarted { location: at(location), script }
        }
        Saved::SceneClosing(location, why) => {
            Event::SceneClosing { location: at(location), reason: nth(CloseReason::ALL, why)? }
        }
        Saved::SceneEnded(location, script) => Event::SceneEnded { location: at(location), script },
        Saved::Joined(location, actor, role, why) => Event::Joined {
            location: at(location),
            actor: who(actor),
            role,
            reason: nth(JoinReason::ALL, why)?,
        },
        Saved::Left(location, actor, why) => Event::Left {
            location: at(location),
            actor: who(actor),
            reason: nth(LeaveReason::ALL, why)?,
        },
        Saved::Started([bits, location, actor], place, ref calls, elapsed) => {
            let ((action, args), modifiers) = calls.split_last()?;
            let start = Start {
                ticket: ticket(bits),
                location: at(location),
                actor: Word::actor(who(actor)),
                action: *action,
                site: site(place),
            };
            let sizes = calls.iter().map(|call| call.1.len());
            (modifiers.len() <= 2 * limits::LIST_ENTRIES && sizes.max()? <= limits::ARGUMENTS)
                .then_some(())?;
            for (name, args) in modifiers {
                events.push_modifier(*name, args.iter().copied().map(Word));
            }
            args.iter().for_each(|&arg| events.push_argument(Word(arg)));
            events.push_start(start, args.len(), modifiers.len());
            if elapsed > 0.0 {
                events.backdate(elapsed);
            }
            return Some(());
        }
        Saved::Finished(bits, actor, action, why) => Event::Finished {
            ticket: ticket(bits),
            actor: who(actor),
            action,
            reason: nth(FinishReason::ALL, why)?,
        },
        Saved::Failed(bits, actor, action, why) => Event::Failed {
            ticket: ticket(bits),
            actor: who(actor),
            action,
            reason: nth(FailReason::ALL, why)?,
        },
        Saved::Cancelled(bits, actor, action, why) => Event::Cancelled {
            ticket: ticket(bits),
            actor: who(actor),
            action,
            reason: nth(CancelReason::ALL, why)?,
        },
        Saved::Fault(location, kind, place, cause) => Event::Fault {
            location: at(location),
            kind: nth(FaultKind::ALL, kind)?,
            site: site(place),
            cause: cause.map(site),
        },
        Saved::Fired(location, actor, place) => {
            Event::Fired { location: at(location), actor: who(actor), site: site(place) }
        }
        Saved::Entered(location, actor, state) => {
            Event::Entered { location: at(location), actor: who(actor), state }
        }
        Saved::TurnedAway(location, actor, why) => Event::TurnedAway {
            location: at(location),
            actor: who(actor),
            reason: nth(NoRoom::ALL, why)?,
        },
        Saved::RoleChanged(location, actor, role) => {
            Event::RoleChanged { location: at(location), actor: who(actor), role }
        }
    };
    events.push(event);
    Some(())
}
