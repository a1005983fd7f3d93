//! Plays a recording again.

use std::mem::MaybeUninit;
use std::sync::Arc;

use loiter_runtime::Replay;

use crate::lent::events::{EventList, LoiterEvent};
use crate::lent::lines::LoiterLine;
use crate::pointers::{answer, array, lent, required};
use crate::program::LoiterProgram;
use crate::status::{Failure, LoiterStatus, guard};
use crate::world::{LoiterWorld, nanoseconds};

self_cell::self_cell! {
    struct Playing {
        owner: Vec<u8>,
        #[not_covariant]
        dependent: Replay,
    }
}

/// A recording that is being played, call by call. The rules for a world's pointers and threads hold for it too.
pub struct LoiterReplay {
    playing: Playing,
    events: EventList,
}

/// What came of one call of the recorded game.
#[repr(C)]
pub struct LoiterReplayStep {
    /// The world's clock afterwards, in nanoseconds.
    pub now: u64,
    /// 0 once the recording is over, and else 1.
    pub goes_on: u32,
    pub reserved: u32,
    pub events: *const LoiterEvent,
    pub event_count: usize,
}

/// Takes a copy of a recording, which has its own bytecode. Free the replay with loiter_replay_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_replay_new(
    recording: *const u8,
    size: usize,
    replay: Option<&mut MaybeUninit<Box<LoiterReplay>>>,
) -> LoiterStatus {
    guard(|| {
        // SAFETY: the header's contract.
        let bytes = unsafe { array(recording, size, "recording") }?;
        answer(replay, "replay", || {
            let playing = Playing::try_new(bytes.to_vec(), |bytes| Replay::new(bytes))?;
            Ok(Box::new(LoiterReplay { playing, events: EventList::default() }))
        })
    })
}

/// NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_replay_free(replay: Option<Box<LoiterReplay>>) {
    drop(replay);
}

/// Makes the next call, and lends its events. A recording that is cut short, or that this release plays in
/// another way, plays up to that point and then gives DAMAGED_FILE or DIVERGED. Take no further step after that.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_replay_step(
    replay: Option<&mut LoiterReplay>,
    step: Option<&mut MaybeUninit<LoiterReplayStep>>,
) -> LoiterStatus {
    guard(|| {
        let LoiterReplay { playing, events } = required(replay, "replay")?;
        answer(step, "step", || {
            playing.with_dependent_mut(|_, replay| {
                let mut goes_on = Ok(false);
                let events = events.fill(|list| goes_on = replay.step(list));
                Ok(LoiterReplayStep {
                    now: nanoseconds(replay.world().now()),
                    goes_on: goes_on?.into(),
                    reserved: 0,
                    events: lent(events),
                    event_count: events.len(),
                })
            })
        })
    })
}

/// As loiter_world_line, for an event of the latest step.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_replay_line(
    replay: Option<&LoiterReplay>,
    event: Option<&LoiterEvent>,
    line: Option<&mut MaybeUninit<LoiterLine>>,
) -> LoiterStatus {
    guard(|| {
        answer(line, "line", || EventList::line(&[&required(replay, "replay")?.events], event))
    })
}

/// Makes a copy of the world as it is now, to ask about or to play on from. Free it with loiter_world_free.
/// `program` gives it symbols, and must be the build that it plays. It may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_replay_world(
    replay: Option<&LoiterReplay>,
    program: Option<&LoiterProgram>,
    world: Option<&mut MaybeUninit<Box<LoiterWorld>>>,
) -> LoiterStatus {
    guard(|| {
        let playing = &required(replay, "replay")?.playing;
        answer(world, "world", || {
            let copy = playing.with_dependent(|_, replay| replay.world().clone());
            if program.is_some_and(|it| !it.program.images().eq(copy.program().images())) {
                return Err(Failure::bad_argument(
                    "`program` is not the build that the recording plays".into(),
                ));
            }
            Ok(Box::new(LoiterWorld::of(
                copy,
                program.map_or_else(Arc::default, |it| it.symbols.clone()),
            )))
        })
    })
}
