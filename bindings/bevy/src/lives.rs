//! The components that give an actor a life between scenes.

use bevy_ecs::component::Component;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::Reflect;
use loiter_runtime::{ActorId, Error, LocationId, Name, World};

use crate::components::Named;

/// The routine of an [`Actor`](crate::Actor). Changing the script or removing the component cancels what
/// the actor is doing.
#[derive(Clone, Debug, Component, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Routine {
    /// A script that declares `routine`.
    pub script: Named,
    /// Set it while the game's own AI or the player has the actor. That takes the actor out of its scene.
    pub is_suspended: bool,
}

/// What a [`Location`](crate::Location) offers besides what its scripts declare under `offers`.
#[derive(Clone, Debug, Default, Component, Reflect)]
#[reflect(Component)]
pub struct Offers(pub Vec<Named>);

/// Marks an [`Actor`](crate::Actor) as out of sight. The runtime plays its actions, so it has no
/// [`Action`](crate::Action), and the plugin moves its `Transform`.
#[derive(Clone, Copy, Debug, Default, Component, Reflect)]
#[reflect(Component)]
pub struct Unseen;

impl Routine {
    /// A routine that is not suspended.
    pub fn new(script: impl Into<Named>) -> Self {
        Self { script: script.into(), is_suspended: false }
    }
}

impl Offers {
    /// From strings or [`Name`]s.
    pub fn new(offers: impl IntoIterator<Item = impl Into<Named>>) -> Self {
        Self(offers.into_iter().map(Into::into).collect())
    }
}

/// Makes only the calls that change something, since a recording would keep the others too.
pub(crate) fn pass_on_routine(
    world: &mut World,
    actor: ActorId,
    routine: Option<&Routine>,
) -> Result<(), Error> {
    let script = routine.map(|routine| routine.script.name());
    let mut result = Ok(());
    if world.routine(actor)?.map(|now| now.script) != script {
        // If it is refused, the one that the actor keeps can still be suspended.
        result = world.set_routine(actor, script);
    }
    match world.routine(actor)?.zip(routine).map(|(now, it)| (now.is_suspended, it.is_suspended)) {
        Some((false, true)) => _ = world.suspend_routine(actor)?,
        Some((true, false)) => _ = world.resume_routine(actor)?,
        _ => {}
    }
    result
}

pub(crate) fn pass_on_offers(
    world: &mut World,
    location: LocationId,
    offers: Option<&Offers>,
) -> Result<(), Error> {
    let offers: Vec<Name> = offers.iter().flat_map(|it| &it.0).map(Named::name).collect();
    if offers.is_empty() && world.offers(location)?.is_empty() {
        return Ok(());
    }
    world.set_offers(location, &offers)
}
