//! Saves, edited scripts and recordings.

use std::mem::MaybeUninit;
use std::ptr;
use std::time::Duration;

use loiter_runtime::{ActorId, Adjustment, LocationId, Name, Restored};

use crate::ids::{Handle, LoiterActor, LoiterHandle, LoiterLocation, LoiterName, holder_to_c};
use crate::pointers::{answer, answer_list, array, lend_next, lent, offer, refill, required};
use crate::program::LoiterProgram;
use crate::status::{LoiterStatus, Outcome};
use crate::world::{LoiterWorld, call};

/// Bytes that are yours. Leave its fields as they are, and free it with loiter_buffer_free.
#[repr(C)]
pub struct LoiterBuffer {
    pub data: *mut u8,
    pub size: usize,
}

/// What could not go on as it was, because the scripts have been edited or a thing is away.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum LoiterAdjustmentKind {
    /// The rule of an actor's action is changed or gone. `name` is the action, or 0 for a `.wait`.
    ActionCancelled = 1,
    /// An actor's state `name` is gone, so it is in `new_name`.
    StateReset = 2,
    /// A location was playing the script `name`, which is gone or can no longer tell who has what.
    SceneEnded = 3,
    /// A location offers the script `name`, which the program lacks.
    ScriptMissing = 4,
    /// A scene has lost its facts called `name`, or a holder's are out of play until they have their old shape.
    FactsDropped = 5,
    /// An actor of a part was assigned to a location that is not here, and is kept out of casting until that is.
    Unassigned = 6,
    /// The program lacks an actor's routine `name`, so the actor stands still until that is back.
    RoutineMissing = 7,
    /// No script knows a holder's facts called `name`. They are kept.
    FactsUnknown = 8,
    /// Some of a holder's facts called `name` name something that is not here. They come back when it does.
    FactsWaiting = 9,
    /// An actor could not go on where it was in the script `name`. It has left the scene, or its routine begins again.
    StartedAfresh = 10,
}

/// For logs. Whatever the game must act on also comes as an event.
#[repr(C)]
pub struct LoiterAdjustment {
    pub kind: LoiterAdjustmentKind,
    pub name: LoiterName,
    /// The actor, location or holder.
    pub subject: LoiterHandle,
    pub new_name: LoiterName,
    pub reserved: [u32; 3],
}

/// Something's handle when it was saved, and its handle now.
#[repr(C)]
pub struct LoiterRenewal {
    pub before: LoiterHandle,
    pub now: LoiterHandle,
}

/// What a restore or a reload had to adjust. The array is lent.
#[repr(C)]
pub struct LoiterReport {
    pub adjustments: *const LoiterAdjustment,
    pub adjustment_count: usize,
}

/// What loiter_world_restore_part has added, in the order in which it was saved. The arrays are lent.
#[repr(C)]
pub struct LoiterRestored {
    pub locations: *const LoiterRenewal,
    pub location_count: usize,
    pub props: *const LoiterRenewal,
    pub prop_count: usize,
    pub actors: *const LoiterRenewal,
    pub actor_count: usize,
    pub report: LoiterReport,
}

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

#[derive(Default)]
pub(crate) struct SaveLists {
    restored: Vec<LoiterAdjustment>,
    reloaded: Vec<LoiterAdjustment>,
    part: Vec<LoiterAdjustment>,
    renewals: Vec<LoiterRenewal>,
    recording: Vec<u8>,
}

impl SaveLists {
    fn lend_part(
        &mut self,
        Restored { locations, props, actors, adjustments, .. }: &Restored,
    ) -> LoiterRestored {
        let all = renewals(locations).chain(renewals(props)).chain(renewals(actors));
        let mut rest = refill(&mut self.renewals, all);
        LoiterRestored {
            locations: lend_next(&mut rest, locations.len()),
            location_count: locations.len(),
            props: lend_next(&mut rest, props.len()),
            prop_count: props.len(),
            actors: lend_next(&mut rest, actors.len()),
            actor_count: actors.len(),
            report: LoiterReport::lend(&mut self.part, adjustments),
        }
    }
}

fn handles<H: Handle>(handles: &[LoiterHandle]) -> Outcome<Vec<H>> {
    handles.iter().copied().map(H::from_c).collect()
}

fn renewals<H: Handle>(pairs: &[(H, H)]) -> impl Iterator<Item = LoiterRenewal> {
    pairs.iter().map(|(before, now)| LoiterRenewal { before: before.to_c(), now: now.to_c() })
}

impl From<Vec<u8>> for LoiterBuffer {
    fn from(bytes: Vec<u8>) -> Self {
        let bytes = Box::into_raw(bytes.into_boxed_slice());
        Self { data: bytes.cast(), size: bytes.len() }
    }
}

impl LoiterReport {
    fn lend(room: &mut Vec<LoiterAdjustment>, adjustments: &[Adjustment]) -> Self {
        let adjustments = refill(room, adjustments.iter().filter_map(LoiterAdjustment::of));
        Self { adjustments: lent(adjustments), adjustment_count: adjustments.len() }
    }
}

impl LoiterAdjustment {
    fn of(adjustment: &Adjustment) -> Option<Self> {
        use LoiterAdjustmentKind as Kind;
        let (kind, subject, name, new_name) = match *adjustment {
            Adjustment::ActionCancelled { actor, action, .. } => {
                (Kind::ActionCancelled, actor.to_c(), action, None)
            }
            Adjustment::StateReset { actor, from, to, .. } => {
                (Kind::StateReset, actor.to_c(), Some(from), Some(to))
            }
            Adjustment::SceneEnded { location, script, .. } => {
                (Kind::SceneEnded, location.to_c(), Some(script), None)
            }
            Adjustment::ScriptMissing { location, script, .. } => {
                (Kind::ScriptMissing, location.to_c(), Some(script), None)
            }
            Adjustment::FactsDropped { holder, name, .. } => {
                (Kind::FactsDropped, holder_to_c(holder), Some(name), None)
            }
            Adjustment::Unassigned { actor, .. } => (Kind::Unassigned, actor.to_c(), None, None),
            Adjustment::RoutineMissing { actor, script, .. } => {
                (Kind::RoutineMissing, actor.to_c(), Some(script), None)
            }
            Adjustment::FactsUnknown { holder, name, .. } => {
                (Kind::FactsUnknown, holder_to_c(holder), Some(name), None)
            }
            Adjustment::FactsWaiting { holder, name, .. } => {
                (Kind::FactsWaiting, holder_to_c(holder), Some(name), None)
            }
            Adjustment::StartedAfresh { actor, script, .. } => {
                (Kind::StartedAfresh, actor.to_c(), Some(script), None)
            }
            _ => return None,
        };
        let [name, new_name] = [name, new_name].map(|name| name.map_or(0, Name::to_bits));
        Some(Self { kind, name, subject, new_name, reserved: [0; _] })
    }
}
