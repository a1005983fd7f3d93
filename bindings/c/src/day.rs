//! The day and the hour.

use std::mem::MaybeUninit;
use std::time::Duration;

use crate::pointers::answer;
use crate::status::LoiterStatus;
use crate::world::{LoiterWorld, call, nanoseconds};

/// The time that scripts read as `.day` and `.time`.
#[repr(C)]
pub struct LoiterTimeOfDay {
    /// From 0 up to 24.
    pub hour: f64,
    /// In nanoseconds.
    pub day_length: u64,
    /// The number of midnights so far.
    pub day: u32,
    pub reserved: u32,
}

/// Sets the day and the hour, from 0 up to 24. A world begins at 8:00 on day 0. Nothing is lived or undone
/// by this, and needs stay as they are. Every scene looks again at the next tick, so call it when the
/// game's clock jumps and not each frame.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_time_of_day(
    world: Option<&mut LoiterWorld>,
    day: u32,
    hour: f64,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.set_time_of_day(day, hour)?))
}

/// Sets how long a day takes, from 1 to 10^9 seconds. At first it is 24 minutes. The hour stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_day_length(
    world: Option<&mut LoiterWorld>,
    nanoseconds: u64,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.set_day_length(Duration::from_nanos(nanoseconds))?))
}

/// Reads the day, the hour and the length of a day.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_time_of_day(
    world: Option<&mut LoiterWorld>,
    time: Option<&mut MaybeUninit<LoiterTimeOfDay>>,
) -> LoiterStatus {
    call(world, |LoiterWorld { world, .. }| {
        let (day, hour, day_length) = (world.day(), world.hour(), nanoseconds(world.day_length()));
        answer(time, "time", || Ok(LoiterTimeOfDay { hour, day_length, day, reserved: 0 }))
    })
}
