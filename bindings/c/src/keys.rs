//! The game's own numbers for things, by which parts know them again.

use std::mem::MaybeUninit;

use loiter_runtime::{ActorId, LocationId, PropId, Value};

use crate::ids::{Handle, LoiterHandle, wrong_kind};
use crate::pointers::answer;
use crate::status::{LoiterStatus, Outcome};
use crate::world::{LoiterWorld, call};

/// Gives an actor, a prop or a location a number of your own, or with 0 takes that away. A fact in a part that
/// names a thing with a key is about whatever has that key when the part comes back.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_key(
    world: Option<&mut LoiterWorld>,
    handle: LoiterHandle,
    key: u64,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.set_key(thing(handle)?, (key != 0).then_some(key))?))
}

/// Gives the key of an actor, a prop or a location, or 0 if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_key(
    world: Option<&mut LoiterWorld>,
    handle: LoiterHandle,
    key: Option<&mut MaybeUninit<u64>>,
) -> LoiterStatus {
    call(world, |it| answer(key, "key", || Ok(it.world.key(thing(handle)?)?.unwrap_or(0))))
}

/// Gives the actor, prop or location that has a key, or 0 if none here does.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_find_key(
    world: Option<&mut LoiterWorld>,
    key: u64,
    handle: Option<&mut MaybeUninit<LoiterHandle>>,
) -> LoiterStatus {
    call(world, |it| {
        let found = match it.world.find_key(key) {
            Some(Value::Actor(actor)) => actor.to_c(),
            Some(Value::Prop(prop)) => prop.to_c(),
            Some(Value::Location(location)) => location.to_c(),
            _ => 0,
        };
        answer(handle, "handle", || Ok(found))
    })
}

fn thing(handle: LoiterHandle) -> Outcome<Value> {
    (ActorId::of_kind(handle).map(Value::from))
        .or(PropId::of_kind(handle).map(Value::from))
        .or(LocationId::of_kind(handle).map(Value::from))
        .ok_or_else(|| wrong_kind(handle, "an actor, a prop or a location"))
}
