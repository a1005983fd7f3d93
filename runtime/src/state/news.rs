//! What one scene leaves for the world to pass on to others.

use crate::basics::handle::{ActorId, Owner};
use crate::basics::name::Name;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum News {
    /// A scene, the last of the three, has changed these facts of a location or an actor.
    Facts(Owner, Name, Owner),
    About(Topic),
    /// This location has another cast, or has opened or closed.
    Heads(u32),
    /// Room is held differently at this location, or a visitor has arrived.
    Door(u32),
    /// One of this actor's visits has come to something that another scene must act on.
    Visit(ActorId),
    /// A director has changed these world facts.
    World(Name),
    /// A signal or an order has been sent.
    Message,
}

/// Something far off that a scene can wait on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    /// The facts and position of a location, or the facts, tags and scene of an actor.
    Owner(Owner),
    /// Whether a location has room. There is no news of that while it is full.
    Room(u32),
    /// The same for an actor who has room there already, for whom it is never quite full.
    OtherRoom(u32),
    /// Where an actor is, which way it faces, and how far it sees.
    Pose(u32),
    /// Who is on some ground.
    Ground(u32),
    Walls,
    /// Who there is, and the facts, tags and scene of each.
    Everyone,
}
