//! Saves, and what a restore has had to change.

use loiter_runtime::{Adjustment, Name, Restored};

use crate::ids::{Handle, LoiterHandle, LoiterName, holder_to_c};
use crate::pointers::{lend_next, lent, refill};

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

#[derive(Default)]
pub(crate) struct SaveLists {
    pub restored: Vec<LoiterAdjustment>,
    pub reloaded: Vec<LoiterAdjustment>,
    part: Vec<LoiterAdjustment>,
    renewals: Vec<LoiterRenewal>,
    pub recording: Vec<u8>,
}

impl SaveLists {
    pub fn lend_part(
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
    pub(crate) fn lend(room: &mut Vec<LoiterAdjustment>, adjustments: &[Adjustment]) -> Self {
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
