//! From the runtime's events to messages and components.

use bevy_ecs::entity::Entity;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::message::MessageWriter;
use bevy_ecs::query::{Allow, Or, With};
use bevy_ecs::system::{Commands, Local, Query, ResMut};
use loiter_runtime::{Event, Events, FaultKind, Site, Value};

use crate::components::InScene;
use crate::messages::{Action, Arg, Line, SceneMessage};
use crate::resource::Loiter;

type Directed = (Or<(With<InScene>, With<Action>)>, Allow<Disabled>);

pub(crate) fn publish(
    mut loiter: ResMut<Loiter>,
    mut events: Local<Events>,
    mut unsure: Local<Vec<Entity>>,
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
        if let SceneMessage::Fault { location, kind, site, .. } = message {
            loiter.log_fault(location, kind, site);
        }
        update_components(&message, &mut unsure, &mut commands);
        messages.write(message);
    }
    if was_reset {
        // Those who joined before the save have no `Joined` event.
        unsure.extend(loiter.world.actors().filter_map(|id| loiter.actors.entity(id)));
    }
    for actor in unsure.drain(..) {
        mark_scene(actor, loiter.scene_of(actor), &mut commands);
    }
    loiter.locations.forget_retired();
    loiter.props.forget_retired();
    loiter.actors.forget_retired();
}

fn update_components(message: &SceneMessage, unsure: &mut Vec<Entity>, commands: &mut Commands) {
    match *message {
        SceneMessage::Joined { location, actor, role, .. } => {
            mark_scene(actor, Some(InScene { location, role }), commands);
        }
        SceneMessage::RoleChanged { actor, .. } => unsure.push(actor),
        SceneMessage::Left { actor, .. } => {
            mark_scene(actor, None, commands);
            // It may be back in the scene from which it went visiting, which gives no `Joined`.
            unsure.push(actor);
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

pub(crate) fn mark_scene(actor: Entity, scene: Option<InScene>, commands: &mut Commands) {
    match scene {
        Some(scene) => commands.entity(actor).try_insert(scene),
        None => commands.entity(actor).try_remove::<InScene>(),
    };
}

impl Loiter {
    pub(crate) fn scene_of(&self, actor: Entity) -> Option<InScene> {
        let part = self.part(self.actors.id(actor)?).ok()??;
        Some(InScene {
            location: self.locations.entity_or_placeholder(part.location),
            role: part.role,
        })
    }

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
            Event::RoleChanged { location, actor, role, .. } => {
                Message::RoleChanged { location: place(location), actor: who(actor), role }
            }
            Event::Left { location, actor, reason, .. } => {
                Message::Left { location: place(location), actor: who(actor), reason }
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
            } => Message::Started(Action {
                ticket,
                location: place(location),
                actor: who(actor),
                name: action,
                args: self.args(args),
                modifiers: modifiers.iter().map(|it| (it.name, self.args(it.args))).collect(),
                site,
                is_resumed: false,
                elapsed,
                line: event.line().map(|line| Line {
                    text: line.text,
                    speaker: who(line.speaker),
                    values: line.values().collect(),
                }),
            }),
            Event::Finished { ticket, actor, action, reason, .. } => {
                Message::Finished { ticket, actor: who(actor), action, reason }
            }
            Event::Failed { ticket, actor, action, reason, .. } => {
                Message::Failed { ticket, actor: who(actor), action, reason }
            }
            Event::Cancelled { ticket, actor, action, reason, .. } => {
                Message::Cancelled { ticket, actor: who(actor), action, reason }
            }
            Event::Fault { location, kind, site, cause, .. } => {
                Message::Fault { location: place(location), kind, site, cause }
            }
            Event::Fired { location, actor, site, .. } => {
                Message::Fired { location: place(location), actor: who(actor), site }
            }
            Event::Entered { location, actor, state, .. } => {
                Message::Entered { location: place(location), actor: who(actor), state }
            }
            Event::TurnedAway { location, actor, reason, .. } => {
                Message::TurnedAway { location: place(location), actor: who(actor), reason }
            }
            _ => return None,
        })
    }

    fn args(&self, values: &[Value]) -> Vec<Arg> {
        values.iter().filter_map(|&value| self.arg(value)).collect()
    }

    pub(crate) fn arg(&self, value: Value) -> Option<Arg> {
        match value {
            Value::Number(number) => Some(Arg::Number(number)),
            Value::Symbol(name) => Some(Arg::Symbol(name)),
            Value::Text(text) => Some(Arg::Text(text)),
            Value::Actor(id) => Some(Arg::Actor(self.actors.entity_or_placeholder(id))),
            Value::Prop(id) => Some(Arg::Prop(self.props.entity_or_placeholder(id))),
            Value::Location(id) => Some(Arg::Location(self.locations.entity_or_placeholder(id))),
            Value::Point(spot) => Some(Arg::Point(spot)),
            _ => None,
        }
    }

    fn log_fault(&self, location: Entity, kind: FaultKind, site: Site) {
        let kind = kind.as_str();
        let cell = self.symbols.cell(site).map_or_else(|| format!("{site:?}"), |it| it.to_string());
        if self.program().is_routine(site.script) {
            log::warn!("{cell}: fault `{kind}` in a routine");
        } else {
            log::warn!("{cell}: fault `{kind}` at location {location}");
        }
    }
}
