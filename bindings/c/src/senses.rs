//! Walls, sight, signals and points.

use std::mem::MaybeUninit;

use loiter_runtime::{ActorId, Spot, Up};

use crate::ids::{Handle, LoiterActor};
use crate::lent::facts::LoiterTerm;
use crate::pointers::{answer, offer};
use crate::status::{Failure, LoiterStatus, guard};
use crate::value::{LoiterPoint, LoiterVector};
use crate::world::{LoiterWorld, call};

/// The axis that points up.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum LoiterUp {
    X = 0,
    Y = 1,
    Z = 2,
}

/// Says which LoiterUp is up, for walls, sight and points. At first it is Z.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_up(world: Option<&mut LoiterWorld>, up: u32) -> LoiterStatus {
    call(world, |it| {
        let axes = [(LoiterUp::X, Up::X), (LoiterUp::Y, Up::Y), (LoiterUp::Z, Up::Z)];
        let axis = axes.into_iter().find(|axis| axis.0 as u32 == up);
        it.world.set_up(axis.ok_or_else(|| Failure::unknown(up, "LoiterUp"))?.1);
        Ok(())
    })
}

/// Adds a straight wall, through which nobody sees at any height.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_add_wall(
    world: Option<&mut LoiterWorld>,
    from: LoiterVector,
    to: LoiterVector,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.add_wall(from.into(), to.into())?))
}

/// Removes the wall with these ends. `was_there` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_remove_wall(
    world: Option<&mut LoiterWorld>,
    from: LoiterVector,
    to: LoiterVector,
    was_there: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| offer(was_there, it.world.remove_wall(from.into(), to.into())))
}

/// Sets how far an actor sees, and how wide. At first 20 metres and 120 degrees.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_sight(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    metres: f64,
    degrees: f64,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.set_sight(ActorId::from_c(actor)?, metres, degrees)?))
}

/// Raises an event wherever it is heard within so many metres. `reached`, which may be NULL, is how many
/// scenes and routines heard it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_signal(
    world: Option<&mut LoiterWorld>,
    position: LoiterVector,
    metres: f64,
    event: LoiterTerm,
    reached: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let (name, args) = unsafe { it.lists.facts.exact(event) }?;
        offer(reached, it.world.signal(position.into(), metres, name, args)?)
    })
}

/// Where a point is.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_point_position(point: LoiterPoint) -> LoiterVector {
    Spot::from_bits(point).position().into()
}

/// Gives the point that is nearest to a position, which must be within 8,000 metres of 0 along each axis.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_point_at(
    position: LoiterVector,
    point: Option<&mut MaybeUninit<LoiterPoint>>,
) -> LoiterStatus {
    guard(|| answer(point, "point", || Ok(Spot::new(position.into())?.to_bits())))
}
