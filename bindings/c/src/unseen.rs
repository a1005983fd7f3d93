//! Actors who are out of sight, and skips.

use std::mem::MaybeUninit;
use std::time::Duration;

use loiter_runtime::ActorId;

use crate::ids::{Handle, LoiterActor};
use crate::pointers::answer;
use crate::status::{Failure, LoiterStatus};
use crate::world::{LoiterWorld, call, nanoseconds};

/// With 1, has the runtime play an actor's actions: the one under way is CANCELLED with the reason UNSEEN,
/// and the game hears no more of the actor. With 0, hands them back: the game gets LEFT and JOINED for any
/// change of scene, and STARTED with the seconds `elapsed`. Put the actor where loiter_world_actor_info says.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_unseen(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    is_unseen: u32,
) -> LoiterStatus {
    call(world, |it| {
        if is_unseen > 1 {
            return Err(Failure::unknown(is_unseen, "value of `is_unseen`: use 0 or 1"));
        }
        Ok(it.world.set_unseen(ActorId::from_c(actor)?, is_unseen == 1)?)
    })
}

/// Sets how many metres a second an actor walks while it is unseen, from its next walk on. At first 1.4.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_speed(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    speed: f64,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.set_speed(ActorId::from_c(actor)?, speed)?))
}

/// Gives the metres a second at which an actor walks while it is unseen.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_speed(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    speed: Option<&mut MaybeUninit<f64>>,
) -> LoiterStatus {
    call(world, |it| answer(speed, "speed", || Ok(it.world.speed(ActorId::from_c(actor)?)?)))
}

/// Lives through a length of time with everyone unseen, as for "sleep until morning". At most 30 real days.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_skip(
    world: Option<&mut LoiterWorld>,
    nanoseconds: u64,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.skip(Duration::from_nanos(nanoseconds))?))
}

/// Begins a skip, for loiter_world_continue_skip or plain ticks to play. If one is under way, the later of
/// the two ends counts.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_start_skip(
    world: Option<&mut LoiterWorld>,
    nanoseconds: u64,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.start_skip(Duration::from_nanos(nanoseconds))?))
}

/// Plays on in a skip until about `work` scenes and actions have been attended to. However a skip is
/// sliced, it comes out the same. With no skip under way, it does nothing and `is_over` is true.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_continue_skip(
    world: Option<&mut LoiterWorld>,
    work: usize,
    is_over: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| answer(is_over, "is_over", || Ok(it.world.continue_skip(work))))
}

/// Gives the nanoseconds that are left of the skip that is under way, or 0 if none is.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_skip_left(
    world: Option<&mut LoiterWorld>,
    left: Option<&mut MaybeUninit<u64>>,
) -> LoiterStatus {
    call(world, |it| answer(left, "left", || Ok(it.world.skip_left().map_or(0, nanoseconds))))
}
