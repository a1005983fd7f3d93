//! Turns the runtime's events into signals. A script may do anything when it gets one.

use std::rc::Weak;

use godot::prelude::*;
use loiter_runtime::{ActorId, Event, Events, Ticket};

use crate::action::LoiterAction;
use crate::town::{Shared, Thing};

/// `world` is the `LoiterWorld`.
pub fn publish(town: &Shared, world: &mut Gd<Node>, events: &Events) {
    let (era, is_heard) = (town.borrow().era, world.has_connections("happened"));
    for event in events.iter() {
        if town.borrow().era != era || !world.is_instance_valid() {
            return;
        }
        let record = || {
            let town = town.borrow();
            town.variant(loiter_dynamic::event(event, town.world.program()))
        };
        let record = is_heard.then(record);
        tell_the_actor(town, event);
        if let Event::Fault { kind, site, .. } = event {
            godot_warn!(
                "Loiter: {} has the fault `{}`",
                town.borrow().words.place(site),
                kind.as_str()
            );
        }
        if let Some(record) = record.filter(|_| world.is_instance_valid()) {
            world.emit_signal("happened", &[record]);
        }
    }
}

/// Ends every action, since a restore makes their tickets mean something else.
pub fn stop_all(town: &Shared, reason: &str) {
    let tickets: Vec<Ticket> = town.borrow().actions.keys().copied().collect();
    tickets.into_iter().for_each(|ticket| stop(town, ticket, "cancelled", reason));
}

fn tell_the_actor(town: &Shared, event: Event) {
    match event {
        Event::Started { ticket, actor, args, .. } => {
            // An action on something whose node is gone is about to fail.
            let is_there = |arg| Thing::of(arg).is_none() || town.borrow().node_of(arg).is_some();
            let is_new = !town.borrow().actions.contains_key(&ticket);
            if is_new && is_there(actor.into()) && args.iter().copied().all(is_there) {
                emit(town, actor, "action_started", vslice![LoiterAction::of(event, town)]);
            } else if is_new {
                town.borrow_mut().world.fail(ticket);
            }
        }
        Event::Finished { ticket, reason, .. } => stop(town, ticket, "finished", reason.as_str()),
        Event::Failed { ticket, reason, .. } => stop(town, ticket, "failed", reason.as_str()),
        Event::Cancelled { ticket, reason, .. } => stop(town, ticket, "cancelled", reason.as_str()),
        Event::Joined { location, actor, role, .. } => {
            let details = [town.borrow().variant(location), town.borrow().variant(role)];
            emit(town, actor, "joined", &details);
        }
        Event::Left { location, actor, reason, .. } => {
            let details = [town.borrow().variant(location), word(reason.as_str())];
            emit(town, actor, "left", &details);
        }
        Event::RoleChanged { actor, role, .. } => {
            let details = [town.borrow().variant(role)];
            emit(town, actor, "role_changed", &details);
        }
        _ => {}
    }
}

fn stop(town: &Shared, ticket: Ticket, outcome: &str, reason: &str) {
    let Some(action) = town.borrow_mut().actions.remove(&ticket) else { return };
    let mut action = action.cast::<LoiterAction>();
    action.bind_mut().town = Weak::new();
    let actor = action.bind().actor;
    emit(town, actor, "action_stopped", &[action.to_variant(), word(outcome), word(reason)]);
}

fn emit(town: &Shared, actor: ActorId, signal: &str, details: &[Variant]) {
    let node = town.borrow().node_of(actor.into());
    if let Some(mut node) = node {
        node.emit_signal(signal, details);
    }
}

fn word(word: &str) -> Variant {
    StringName::from(word).to_variant()
}
