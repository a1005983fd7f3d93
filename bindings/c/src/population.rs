//! Adding, moving, casting and removing.

use std::mem::MaybeUninit;

use loiter_runtime::{ActorId, Casting, LocationId, Name, PropId};

use crate::ids::{
    Handle, LoiterActor, LoiterHandle, LoiterLocation, LoiterName, LoiterProp, names, wrong_kind,
};
use crate::lent::survey::LoiterCasting;
use crate::pointers::{answer, offer};
use crate::status::{Failure, LoiterStatus};
use crate::value::LoiterVector;
use crate::world::{LoiterWorld, call};

/// Adds a location that offers `scripts` to the actors within `radius`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_add_location(
    world: Option<&mut LoiterWorld>,
    position: LoiterVector,
    radius: f64,
    scripts: *const LoiterName,
    count: usize,
    location: Option<&mut MaybeUninit<LoiterLocation>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let scripts = unsafe { names(&mut it.lists.names, (scripts, count), "scripts") }?;
        answer(location, "location", || {
            Ok(it.world.add_location(position.into(), radius, scripts)?.to_c())
        })
    })
}

/// Replaces the scripts that a location offers. If its scene is of another, everyone leaves at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_set_scripts(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
    scripts: *const LoiterName,
    count: usize,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let scripts = unsafe { names(&mut it.lists.names, (scripts, count), "scripts") }?;
        Ok(it.world.set_scripts(LocationId::from_c(location)?, scripts)?)
    })
}

/// Gives a location a prop.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_add_prop(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
    kind: LoiterName,
    position: LoiterVector,
    prop: Option<&mut MaybeUninit<LoiterProp>>,
) -> LoiterStatus {
    call(world, |it| {
        let (location, kind) = (LocationId::from_c(location)?, Name::from_bits(kind));
        answer(prop, "prop", || Ok(it.world.add_prop(location, kind, position.into())?.to_c()))
    })
}

/// Adds an actor, which may be cast from the next tick on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_add_actor(
    world: Option<&mut LoiterWorld>,
    position: LoiterVector,
    tags: *const LoiterName,
    count: usize,
    actor: Option<&mut MaybeUninit<LoiterActor>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let tags = unsafe { names(&mut it.lists.names, (tags, count), "tags") }?;
        answer(actor, "actor", || Ok(it.world.add_actor(position.into(), tags)?.to_c()))
    })
}

/// Sets the position of an actor or a prop. Walking away does not take an actor out of its scene.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_move(
    world: Option<&mut LoiterWorld>,
    actor_or_prop: LoiterHandle,
    position: LoiterVector,
) -> LoiterStatus {
    call(world, |it| match (ActorId::of_kind(actor_or_prop), PropId::of_kind(actor_or_prop)) {
        (Some(actor), _) => Ok(it.world.move_actor(actor, position.into())?),
        (_, Some(prop)) => Ok(it.world.move_prop(prop, position.into())?),
        _ => Err(wrong_kind(actor_or_prop, "an actor or a prop")),
    })
}

/// Sets the direction in which an actor or a prop faces. Until then, everything is in front of it.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_face(
    world: Option<&mut LoiterWorld>,
    actor_or_prop: LoiterHandle,
    direction: LoiterVector,
) -> LoiterStatus {
    call(world, |it| match (ActorId::of_kind(actor_or_prop), PropId::of_kind(actor_or_prop)) {
        (Some(actor), _) => Ok(it.world.face_actor(actor, direction.into())?),
        (_, Some(prop)) => Ok(it.world.face_prop(prop, direction.into())?),
        _ => Err(wrong_kind(actor_or_prop, "an actor or a prop")),
    })
}

/// Moves a location and sets its radius. Its props stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_move_location(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
    position: LoiterVector,
    radius: f64,
) -> LoiterStatus {
    call(world, |it| {
        Ok(it.world.move_location(LocationId::from_c(location)?, position.into(), radius)?)
    })
}

/// Removes an actor, a prop, or a location with its props. Actions and facts that name it go too.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_remove(
    world: Option<&mut LoiterWorld>,
    handle: LoiterHandle,
) -> LoiterStatus {
    call(world, |it| {
        match (ActorId::of_kind(handle), PropId::of_kind(handle), LocationId::of_kind(handle)) {
            (Some(actor), ..) => Ok(it.world.remove_actor(actor)?),
            (_, Some(prop), _) => Ok(it.world.remove_prop(prop)?),
            (.., Some(location)) => Ok(it.world.remove_location(location)?),
            _ => Err(wrong_kind(handle, "an actor, a prop or a location")),
        }
    })
}

/// Replaces an actor's tags. It keeps a role that it already has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_set_tags(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    tags: *const LoiterName,
    count: usize,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let tags = unsafe { names(&mut it.lists.names, (tags, count), "tags") }?;
        Ok(it.world.set_tags(ActorId::from_c(actor)?, tags)?)
    })
}

/// Sets an actor's LoiterCasting. `location` must be 0 unless that is ASSIGNED. A scene that the actor
/// is in goes on.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_casting(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    casting: u32,
    location: LoiterLocation,
) -> LoiterStatus {
    use LoiterCasting::{Assigned, Nearby, Never};
    call(world, |it| {
        let casting = match ([Nearby, Assigned, Never].get(casting as usize), location) {
            (None, _) => return Err(Failure::unknown(casting, "LoiterCasting")),
            (Some(Assigned), _) => Casting::Assigned(LocationId::from_c(location)?),
            (Some(Nearby), 0) => Casting::Nearby,
            (Some(Never), 0) => Casting::Never,
            _ => return Err(Failure::bad_argument("only an assigned actor has a location".into())),
        };
        Ok(it.world.set_casting(ActorId::from_c(actor)?, casting)?)
    })
}

/// Makes an actor leave its scene. Set its casting too, or the next tick may cast it elsewhere.
/// `was_cast` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_take_out(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    was_cast: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| offer(was_cast, it.world.take_out(ActorId::from_c(actor)?)?))
}

/// Begins closing the scene at a location, or if it is closing, makes everyone leave. `was_playing`
/// may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_stop(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
    was_playing: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| offer(was_playing, it.world.stop(LocationId::from_c(location)?)?))
}
