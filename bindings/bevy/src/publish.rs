//! From the runtime's events to messages and components.

use bevy_ecs::entity::Entity;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::message::MessageWriter;
use bevy_ecs::query::{Allow, Or, With};
use bevy_ecs::system::{Commands, Local, Query, ResMut};
use loiter_runtime::{Event, Events, FaultKind, Site, Value};

use crate::components::InScene;
use crate::messages::{Action, Arg, SceneMessage};
use crate::resource::Loiter;

type Directed = (Or<(With<InScene>, With<Action>)>, Allow<Disabled>);

pub(crate) fn publish(
    mut loiter: ResMut<Loiter>,
    mut events: Local<Events>,
    mut messages: MessageWriter<SceneMessage>,
    mut commands: Commands,
    directed: Query<Entity, Directed>,
) {
    loiter.world.take_events(&mut events);
    let backlog = std::mem::take(&mut loiter.backlog);
    let was_reset = backlog.first() == Some(&SceneMessage::Reset);
    if was_reset {
        for actor in &directed {
            commands.entity(actor).try_remove::<(InScene, Action)>();
        }
    }
    let news = events.iter().filter_map(|event| loiter.message(event));
    for message in backlog.into_iter().chain(news) {
        if let SceneMessage::Fault { location, kind, site } = message {
            loiter.log_fault(location, kind, site);
        }
        update_components(&message, &mut commands);
        messages.write(message);
    }
    if was_reset {
        mark_cast(&loiter, &mut commands);
    }
    loiter.locations.forget_retired();
    loiter.props.forget_retired();
    loiter.actors.forget_retired();
}

fn update_components(message: &SceneMessage, commands: &mut Commands) {
    match *message {
        SceneMessage::Joined { location, actor, role, .. } => {
            commands.entity(actor).try_insert(InScene { location, role });
        }
        SceneMessage::Left { actor, .. } => {
            commands.entity(actor).try_remove::<InScene>();
        }
        SceneMessage::Started(ref action) => {
            commands.entity(action.actor).try_insert(action.clone());
        }
        SceneMessage::Finished { actor, .. }
        | SceneMessage::Failed { actor, .. }
        | SceneMessage::Cancelled { actor, .. } => {
            commands.entity(actor).try_remove::<Action>();
        }
        _ => {}
    }
}

/// Those who joined before the save have no `Joined` event.
fn mark_cast(loiter: &Loiter, commands: &mut Commands) {
    for id in loiter.world.actors() {
        if let (Some(actor), Ok(Some(part))) = (loiter.actors.entity(id), loiter.part(id)) {
            let location = loiter.locations.entity_or_placeholder(part.location);
            commands.entity(actor).try_insert(InScene { location, role: part.role });
        }
    }
}

impl Loiter {
    pub(crate) fn message(&self, event: Event) -> Option<SceneMessage> {
        use SceneMessage as Message;
        let place = |id| self.locations.entity_or_placeholder(id);
        let who = |id| self.actors.entity_or_placeholder(id);
        Some(match event {
            Event::SceneStarted { location, script, .. } => {
                Message::SceneStarted { location: place(location), script }
            }
            Event::SceneClosing { location, reason, .. } => {
                Message::SceneClosing { location: place(location), reason }
            }
            Event::SceneEnded { location, script, .. } => {
                Message::SceneEnded { location: place(location), script }
            }
            Event::Joined { location, actor, role, reason, .. } => {
                Message::Joined { location: place(location), actor: who(actor), role, reason }
            }
            Event::Left { location, actor, reason, .. } => {
                Message::Left { location: place(location), actor: who(actor), reason }
            }
            Event::Started { ticket, location, actor, action, args, modifiers, site, .. } => {
                Message::Started(Action {
                    ticket,
                    location: place(location),
                    actor: who(actor),
                    name: action,
                    args: self.args(args),
                    modifiers: modifiers.iter().map(|it| (it.name, self.args(it.args))).collect(),
                    site,
                    is_resumed: false,
                })
            }
            Event::Finished { ticket, actor, action, reason, .. } => {
                Message::Finished { ticket, actor: who(actor), action, reason }
            }
            Event::Failed { ticket, actor, action, reason, .. } => {
                Message::Failed { ticket, actor: who(actor), action, reason }
            }
            Event::Cancelled { ticket, actor, action, reason, .. } => {
                Message::Cancelled { ticket, actor: who(actor), action, reason }
            }
            Event::Fault { location, kind, site, .. } => {
                Message::Fault { location: place(location), kind, site }
            }
            Event::Fired { location, actor, site, .. } => {
                Message::Fired { location: place(location), actor: who(actor), site }
            }
            Event::Entered { location, actor, state, .. } => {
                Message::Entered { location: place(location), actor: who(actor), state }
            }
            _ => return None,
        })
    }

    fn args(&self, values: &[Value]) -> Vec<Arg> {
        let arg = |value: &Value| match *value {
            Value::Number(number) => Some(Arg::Number(number)),
            Value::Symbol(name) => Some(Arg::Symbol(name)),
            Value::Text(text) => Some(Arg::Text(text)),
            Value::Actor(id) => Some(Arg::Actor(self.actors.entity_or_placeholder(id))),
            Value::Prop(id) => Some(Arg::Prop(self.props.entity_or_placeholder(id))),
            _ => None,
        };
        values.iter().filter_map(arg).collect()
    }

    fn log_fault(&self, location: Entity, kind: FaultKind, site: Site) {
        let kind = kind.as_str();
        match self.symbols.cell(site) {
            Some(cell) => log::warn!("{cell}: fault `{kind}` at location {location}"),
            None => log::warn!("{site:?}: fault `{kind}` at location {location}"),
        }
    }
}
