//! What a game is told after a restore or a reload.

use crate::basics::handle::{ActorId, LocationId, PropId};
use crate::basics::name::Name;
use crate::world::requests::Holder;

/// Something that could not go on as it was, because the scripts have been edited or a thing is away.
///
/// These are for logs. Whatever the game must act on also comes as an [`Event`](crate::Event).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names and types say it all")]
pub enum Adjustment {
    /// Its rule is changed or gone, and its claims have been given back. A `.wait` has no `action`.
    #[non_exhaustive]
    ActionCancelled { actor: ActorId, action: Option<Name> },
    /// Its role has lost its state, so it is in the role's first, or in `closing` if the scene is.
    #[non_exhaustive]
    StateReset { actor: ActorId, from: Name, to: Name },
    /// The script or a role that someone had is gone, or the scene's facts have lost their meaning.
    #[non_exhaustive]
    SceneEnded { location: LocationId, script: Name },
    /// The location offers a script that the program lacks, and will play it again if it comes back.
    #[non_exhaustive]
    ScriptMissing { location: LocationId, script: Name },
    /// A scene's facts are gone, since its script has lost the name or they named something that is not here.
    /// Or lasting facts are out of play until the name has its old shape again.
    #[non_exhaustive]
    FactsDropped { holder: Holder, name: Name },
    /// An actor of a part was assigned to a location that is not here, and is kept out of casting until that is.
    #[non_exhaustive]
    Unassigned { actor: ActorId },
    /// The program lacks an actor's routine, or a role in it that fits. The actor stands still until that
    /// comes back, or until it is given another.
    #[non_exhaustive]
    RoutineMissing { actor: ActorId, script: Name },
    /// No script knows this name. The facts are kept, for a script that has it or has `renamed` it.
    #[non_exhaustive]
    FactsUnknown { holder: Holder, name: Name },
    /// Some of these facts of a part name something that is not here. They come back when it does.
    #[non_exhaustive]
    FactsWaiting { holder: Holder, name: Name },
    /// An actor could not go on where it was in a script. It has left the scene, and may be cast again at
    /// once. Or it is its routine, which begins again.
    #[non_exhaustive]
    StartedAfresh { actor: ActorId, script: Name },
}

/// What [`restore_part`](crate::World::restore_part) has added: each thing's handle when it was saved, and its handle now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restored {
    /// In the order in which they were given to [`save_part`](crate::World::save_part).
    pub locations: Vec<(LocationId, LocationId)>,
    /// Those of the locations.
    pub props: Vec<(PropId, PropId)>,
    /// In the order in which they were given.
    pub actors: Vec<(ActorId, ActorId)>,
    /// What could not come back as it was.
    pub adjustments: Vec<Adjustment>,
}
