//! An actor's routine.

use std::mem::MaybeUninit;

use loiter_runtime::{ActorId, Name, Ticket};

use crate::ids::{Handle, LoiterActor, LoiterName, LoiterTicket};
use crate::pointers::{answer, offer};
use crate::status::LoiterStatus;
use crate::world::{LoiterWorld, call};

/// How an actor's routine stands. If it has none, all is 0.
#[repr(C)]
#[derive(Default)]
pub struct LoiterRoutineInfo {
    /// The routine's own action that the game should be playing, or 0.
    pub ticket: LoiterTicket,
    pub script: LoiterName,
    /// The actor's state in it, or 0 while the program lacks that script.
    pub state: LoiterName,
    /// 1 or 0.
    pub is_suspended: u32,
    pub reserved: [u32; 3],
}

/// Gives an actor a routine, changes it, or with 0 takes it away. What the actor was doing is cancelled and
/// it leaves its scene, unless its routine is suspended. A new one first plays at the next tick. Giving the
/// one that it has changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_routine(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    routine: LoiterName,
) -> LoiterStatus {
    let routine = (routine != 0).then_some(Name::from_bits(routine));
    call(world, |it| Ok(it.world.set_routine(ActorId::from_c(actor)?, routine)?))
}

/// Stops an actor's routine while the game's own AI or the player has it, and takes it out of its scene.
/// Meanwhile only a location that it is assigned to casts it. `has_routine` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_suspend_routine(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    has_routine: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| offer(has_routine, it.world.suspend_routine(ActorId::from_c(actor)?)?))
}

/// Lets a suspended routine go on from the next tick, and takes its actor out of any scene. `has_routine`
/// may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_resume_routine(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    has_routine: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| offer(has_routine, it.world.resume_routine(ActorId::from_c(actor)?)?))
}

/// Describes an actor's routine.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_routine_info(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    info: Option<&mut MaybeUninit<LoiterRoutineInfo>>,
) -> LoiterStatus {
    call(world, |it| {
        answer(info, "info", || {
            let routine = it.world.routine(ActorId::from_c(actor)?)?;
            Ok(routine.map_or_else(LoiterRoutineInfo::default, |routine| LoiterRoutineInfo {
                ticket: routine.ticket.map_or(0, Ticket::to_bits),
                script: routine.script.to_bits(),
                state: routine.state.map_or(0, Name::to_bits),
                is_suspended: routine.is_suspended.into(),
                reserved: [0; _],
            }))
        })
    })
}
