//! Saves, edited scripts and recordings.

use std::mem::MaybeUninit;
use std::ptr;
use std::time::Duration;

use loiter_runtime::{ActorId, LocationId};

use crate::ids::{Handle, LoiterActor, LoiterHandle, LoiterLocation};
use crate::lent::saves::{LoiterBuffer, LoiterReport, LoiterRestored};
use crate::pointers::{answer, answer_list, array, offer, required};
use crate::program::LoiterProgram;
use crate::status::{LoiterStatus, Outcome};
use crate::world::{LoiterWorld, call};

/// Saves all that a world is, with the events that have not been taken.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_save(
    world: Option<&mut LoiterWorld>,
    save: Option<&mut MaybeUninit<LoiterBuffer>>,
) -> LoiterStatus {
    call(world, |it| answer(save, "save", || Ok(it.world.save()?.into())))
}

/// Saves some locations with their props, and some actors. It has their facts, those of others that name
/// them, their routines, and each scene whose whole cast is among the actors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_save_part(
    world: Option<&mut LoiterWorld>,
    locations: *const LoiterLocation,
    location_count: usize,
    actors: *const LoiterActor,
    actor_count: usize,
    save: Option<&mut MaybeUninit<LoiterBuffer>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let (locations, actors) = unsafe {
            (array(locations, location_count, "locations")?, array(actors, actor_count, "actors")?)
        };
        let (locations, actors) = (handles::<LocationId>(locations)?, handles::<ActorId>(actors)?);
        answer(save, "save", || Ok(it.world.save_part(&locations, &actors)?.into()))
    })
}

/// Frees the bytes, and sets both fields to 0. NULL is allowed, and so is a buffer that is all 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_buffer_free(buffer: Option<&mut LoiterBuffer>) {
    if let Some(buffer) = buffer.filter(|buffer| !buffer.data.is_null()) {
        // SAFETY: by the header's contract, the fields are those of a box that has not been freed.
        drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(buffer.data, buffer.size)) });
        *buffer = LoiterBuffer { data: ptr::null_mut(), size: 0 };
    }
}

/// Makes a world the one that was saved, with the same handles and tickets. It keeps its options and its
/// own program, which may have been edited since. `report` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_restore(
    world: Option<&mut LoiterWorld>,
    save: *const u8,
    size: usize,
    report: Option<&mut MaybeUninit<LoiterReport>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let adjustments = it.world.restore(unsafe { array(save, size, "save") }?)?;
        offer(report, LoiterReport::lend(&mut it.lists.saves.restored, &adjustments))
    })
}

/// Adds what loiter_world_save_part saved, under new handles. Its scenes go on, and are told of as events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_restore_part(
    world: Option<&mut LoiterWorld>,
    save: *const u8,
    size: usize,
    restored: Option<&mut MaybeUninit<LoiterRestored>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let save = unsafe { array(save, size, "save") }?;
        answer(restored, "restored", || Ok(it.lists.saves.lend_part(&it.world.restore_part(save)?)))
    })
}

/// The same, but the part first lives through the time since it was saved, or at most the last so many
/// nanoseconds of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_restore_part_and_catch_up(
    world: Option<&mut LoiterWorld>,
    save: *const u8,
    size: usize,
    most_nanoseconds: u64,
    restored: Option<&mut MaybeUninit<LoiterRestored>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let (save, most) =
            (unsafe { array(save, size, "save") }?, Duration::from_nanos(most_nanoseconds));
        answer(restored, "restored", || {
            Ok(it.lists.saves.lend_part(&it.world.restore_part_and_catch_up(save, most)?))
        })
    })
}

/// Goes on under another program. What the edit does not touch is undisturbed. `report` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_reload(
    world: Option<&mut LoiterWorld>,
    program: Option<&LoiterProgram>,
    report: Option<&mut MaybeUninit<LoiterReport>>,
) -> LoiterStatus {
    call(world, |it| {
        let program = required(program, "program")?;
        let adjustments = it.world.reload(program.program.clone())?;
        it.symbols = program.symbols.clone();
        offer(report, LoiterReport::lend(&mut it.lists.saves.reloaded, &adjustments))
    })
}

/// Lends what has been recorded since the last call. The pieces, one after another, are the file that
/// `loiter replay` reads. They pile up until they are taken.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_take_recording(
    world: Option<&mut LoiterWorld>,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        let piece = &mut it.lists.saves.recording;
        answer_list((bytes, count), "bytes", || {
            piece.clear();
            it.world.take_recording(piece);
            Ok(piece)
        })
    })
}

fn handles<H: Handle>(handles: &[LoiterHandle]) -> Outcome<Vec<H>> {
    handles.iter().copied().map(H::from_c).collect()
}
