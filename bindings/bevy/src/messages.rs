//! What the plugin tells the game.

use bevy_ecs::component::Component;
use bevy_ecs::entity::Entity;
use bevy_ecs::message::Message;
use loiter_runtime::{
    Adjustment, CancelReason, CloseReason, FailReason, FaultKind, FinishReason, JoinReason,
    LeaveReason, Name, NoRoom, Site, Spot, TextId, Ticket, Value,
};

/// The runtime's [`Event`](loiter_runtime::Event)s, with entities in place of ids. They are one
/// type because their order matters.
///
/// An entity in one may have been despawned since. What has no entity is [`Entity::PLACEHOLDER`],
/// as is the location of a routine.
#[derive(Clone, Debug, PartialEq, Message)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of the runtime's events")]
pub enum SceneMessage {
    /// A location began to play a script.
    #[non_exhaustive]
    SceneStarted { location: Entity, script: Name },
    /// A scene began closing.
    #[non_exhaustive]
    SceneClosing { location: Entity, reason: CloseReason },
    /// A scene's last actor has left.
    #[non_exhaustive]
    SceneEnded { location: Entity, script: Name },
    /// An actor was cast.
    #[non_exhaustive]
    Joined { location: Entity, actor: Entity, role: Name, reason: JoinReason },
    /// An actor has taken another role in its scene.
    #[non_exhaustive]
    RoleChanged { location: Entity, actor: Entity, role: Name },
    /// An actor is free again.
    #[non_exhaustive]
    Left { location: Entity, actor: Entity, reason: LeaveReason },
    /// The game should play this action, then report on its ticket.
    Started(Action),
    /// An action succeeded.
    #[non_exhaustive]
    Finished { ticket: Ticket, actor: Entity, action: Name, reason: FinishReason },
    /// An action failed.
    #[non_exhaustive]
    Failed { ticket: Ticket, actor: Entity, action: Name, reason: FailReason },
    /// The scene no longer wants this action.
    #[non_exhaustive]
    Cancelled { ticket: Ticket, actor: Entity, action: Name, reason: CancelReason },
    /// A script went wrong. The plugin has logged it.
    #[non_exhaustive]
    Fault { location: Entity, kind: FaultKind, site: Site, cause: Option<Site> },
    /// A rule fired. Only while tracing.
    #[non_exhaustive]
    Fired { location: Entity, actor: Entity, site: Site },
    /// An actor entered a state. Only while tracing.
    #[non_exhaustive]
    Entered { location: Entity, actor: Entity, state: Name },
    /// A place did not let a visitor in. Only while tracing.
    #[non_exhaustive]
    TurnedAway { location: Entity, actor: Entity, reason: NoRoom },
    /// The world was restored or restarted. Stop every action and forget its ticket: those that run
    /// in the new world are `Started` next.
    Reset,
}

/// Something for an actor to do. The plugin also keeps it on the actor, as a component, until it
/// has ended.
#[derive(Clone, Debug, PartialEq, Component)]
#[component(clone_behavior = Ignore)]
#[non_exhaustive]
pub struct Action {
    /// For [`finish`](loiter_runtime::World::finish) or [`fail`](loiter_runtime::World::fail).
    pub ticket: Ticket,
    /// Where the scene plays, or [`Entity::PLACEHOLDER`] for an action of the actor's routine.
    pub location: Entity,
    /// Who acts.
    pub actor: Entity,
    /// What to do.
    pub name: Name,
    /// Its arguments.
    pub args: Vec<Arg>,
    /// Its modifiers, each with its arguments.
    pub modifiers: Vec<(Name, Vec<Arg>)>,
    /// The cell that asked for it.
    pub site: Site,
    /// It was already under way when the world was saved.
    pub is_resumed: bool,
    /// The seconds for which it has been under way, if the actor has just come into sight or, in a world
    /// with lives, has been restored. Otherwise 0.
    pub elapsed: f64,
    /// The line that it says, if any. [`Loiter::fill`](crate::Loiter::fill) gives the words.
    pub line: Option<Line>,
}

/// A line that is being said.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Its words, before anything is filled in.
    pub text: TextId,
    /// Who says it.
    pub speaker: Entity,
    pub(crate) values: Vec<(Name, Value)>,
}

/// An argument of an action or a modifier.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Arg {
    /// A finite number.
    Number(f64),
    /// A bare word, such as `soup`.
    Symbol(Name),
    /// A text. [`Program::text`](loiter_runtime::Program::text) has the words.
    Text(TextId),
    /// An actor.
    Actor(Entity),
    /// A prop.
    Prop(Entity),
    /// A location, as a place to go to.
    Location(Entity),
    /// A point to stand on.
    Point(Spot),
}

/// What became of the game's scripts and components. The plugin also logs each refusal.
#[derive(Clone, Debug, PartialEq, Message)]
#[non_exhaustive]
pub enum Notice {
    /// The world plays new scripts, whether for the first time or after an edit.
    #[non_exhaustive]
    ScriptsLoaded {
        /// What the edit disturbed.
        adjustments: Vec<Adjustment>,
    },
    /// Scripts could not be read, compiled or joined. The world keeps those that it had.
    #[non_exhaustive]
    ScriptsRefused {
        /// The file and the cause.
        why: String,
    },
    /// An entity became a new location, prop or actor, and can now be given facts.
    #[non_exhaustive]
    Linked {
        /// The entity.
        entity: Entity,
    },
    /// The runtime refused a component or a transform. It is tried again when it or the scripts change.
    #[non_exhaustive]
    EntityRefused {
        /// The entity.
        entity: Entity,
        /// The cause.
        why: String,
    },
}

impl Action {
    /// The arguments of the first modifier with this name, if there is one.
    pub fn modifier(&self, name: Name) -> Option<&[Arg]> {
        self.modifiers.iter().find(|(other, _)| *other == name).map(|(_, args)| &args[..])
    }
}

impl Arg {
    /// The entity, if it is an actor, a prop or a location.
    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Actor(entity) | Self::Prop(entity) | Self::Location(entity) => Some(entity),
            _ => None,
        }
    }
}
