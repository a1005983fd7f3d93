//! Taking the events of a world.

use std::mem::MaybeUninit;

use crate::lent::events::LoiterEvent;
use crate::pointers::answer_list;
use crate::status::LoiterStatus;
use crate::world::{LoiterWorld, call};

/// Lends all that has happened since the last call, in order. Events pile up until they are taken.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_take_events(
    world: Option<&mut LoiterWorld>,
    events: Option<&mut MaybeUninit<*const LoiterEvent>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        answer_list((events, count), "events", || {
            Ok(it.lists.taken.fill(|list| it.world.take_events(list)))
        })
    })
}

/// Lends the STARTED event of each action that the game should be playing, such as after a restore.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_running_actions(
    world: Option<&mut LoiterWorld>,
    events: Option<&mut MaybeUninit<*const LoiterEvent>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        answer_list((events, count), "events", || {
            Ok(it.lists.running.fill(|list| it.world.running_actions(list)))
        })
    })
}
