//! A world, its clock, and the game's reports on actions.

use std::mem::MaybeUninit;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use loiter_runtime::{Name, Symbols, Ticket, World};

use crate::ids::{LoiterName, LoiterTicket};
use crate::lent::events::EventList;
use crate::lent::facts::FactLists;
use crate::lent::saves::SaveLists;
use crate::lent::survey::SurveyLists;
use crate::lent::under_way::{LoiterPlanStep, LoiterUnderWay};
use crate::lent::vacancies::VacancyList;
use crate::lent::why::ExplanationList;
use crate::pointers::{answer, array, offer, refill, required};
use crate::program::LoiterProgram;
use crate::status::{Failure, LoiterStatus, Outcome, guard};

/// Locations, props and actors, and the scenes that play among them.
pub struct LoiterWorld {
    pub(crate) world: World,
    pub(crate) symbols: Arc<Symbols>,
    pub(crate) lists: Lists,
    /// Set during a call, and so for good after a panic.
    is_unsound: bool,
}

/// What each function has lent, and room for what is passed in. They are used again and again, so that
/// a frame allocates nothing.
#[derive(Default)]
pub(crate) struct Lists {
    pub names: Vec<Name>,
    tickets: Vec<Ticket>,
    pub taken: EventList,
    pub running: EventList,
    pub facts: FactLists,
    pub survey: SurveyLists,
    pub vacancies: VacancyList,
    pub shortages: VacancyList,
    pub saves: SaveLists,
    pub offers: Vec<LoiterName>,
    pub under_way: Vec<LoiterUnderWay>,
    pub plan: Vec<LoiterPlanStep>,
    pub why: ExplanationList,
    pub filled: Option<String>,
}

/// What loiter_world_set_option turns on and off. All are off at first.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum LoiterOption {
    /// Give the events FIRED, ENTERED and TURNED_AWAY.
    Tracing = 1,
    /// Test the scripts' `never` rows, and give a FAULT for one that is true, or for an action that is overdue.
    Checking = 2,
    /// Record every call for `loiter replay`. Turning it on begins a new recording, and turning it off
    /// drops what loiter_world_take_recording has not taken.
    Recording = 3,
}

/// A time that never comes.
pub const LOITER_NEVER: u64 = 0x7fff_ffff_ffff_ffff;

/// Both are in nanoseconds since the world began, rounded down to a microsecond.
#[repr(C)]
pub struct LoiterClock {
    pub now: u64,
    /// Until then a tick does nothing, unless another call comes first. It may be LOITER_NEVER.
    pub next_due: u64,
}

/// Every function on a world does its work in here.
#[inline]
pub(crate) fn call(
    world: Option<&mut LoiterWorld>,
    work: impl FnOnce(&mut LoiterWorld) -> Outcome,
) -> LoiterStatus {
    guard(|| {
        let it = required(world, "world")?;
        if std::mem::replace(&mut it.is_unsound, true) {
            let message = "an earlier call on this world met a bug in Loiter; free the world";
            return Err(Failure::new(LoiterStatus::Panic, message.into()));
        }
        let outcome = work(it);
        it.is_unsound = false;
        outcome.map_err(|failure| failure.spelled(&it.symbols))
    })
}

pub(crate) fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().min(LOITER_NEVER.into()) as u64
}

/// Makes an empty world at time 0. Free it with loiter_world_free. The same bytecode, seed and calls
/// give the same events.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_new(
    program: Option<&LoiterProgram>,
    seed: u64,
    world: Option<&mut MaybeUninit<Box<LoiterWorld>>>,
) -> LoiterStatus {
    guard(|| {
        let program = required(program, "program")?;
        answer(world, "world", || Ok(Box::new(LoiterWorld::new(program, seed))))
    })
}

/// NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_free(world: Option<Box<LoiterWorld>>) {
    drop(world);
}

/// Turns a LoiterOption on with a `value` of 1, or off with 0.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_option(
    world: Option<&mut LoiterWorld>,
    option: u32,
    value: u32,
) -> LoiterStatus {
    use LoiterOption::{Checking, Recording, Tracing};
    call(world, |it| {
        let known =
            [Tracing, Checking, Recording].into_iter().find(|&known| known as u32 == option);
        match (known.ok_or_else(|| Failure::unknown(option, "LoiterOption"))?, value) {
            (_, 2..) => return Err(Failure::unknown(value, "value of this option: use 0 or 1")),
            (Tracing, _) => it.world.set_tracing(value == 1),
            (Checking, _) => it.world.set_checking(value == 1),
            (Recording, 1) => it.world.start_recording(),
            (Recording, 0) => it.world.stop_recording(),
        }
        Ok(())
    })
}

/// Advances the clock, and lets scenes settle and cast. A tick of 0 has new facts and positions seen
/// at once. One of 2^63 or more, which a negative number turns into, is out of range.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_tick(
    world: Option<&mut LoiterWorld>,
    nanoseconds: u64,
) -> LoiterStatus {
    call(world, |it| {
        if nanoseconds > LOITER_NEVER {
            return Err(Failure::new(LoiterStatus::OutOfRange, "a tick cannot be negative".into()));
        }
        it.world.tick(Duration::from_nanos(nanoseconds));
        Ok(())
    })
}

/// Limits a tick to so many scenes and routines in which something happens, and as many unseen actions.
/// The rest wait their turn at the next. 0, as at first, is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_set_budget(
    world: Option<&mut LoiterWorld>,
    budget: u32,
) -> LoiterStatus {
    call(world, |it| {
        it.world.set_budget(NonZeroU32::new(budget));
        Ok(())
    })
}

/// Gives the budget of a tick, or 0 if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_budget(
    world: Option<&mut LoiterWorld>,
    budget: Option<&mut MaybeUninit<u32>>,
) -> LoiterStatus {
    call(world, |it| answer(budget, "budget", || Ok(it.world.budget().map_or(0, NonZeroU32::get))))
}

/// Reads the clock.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_clock(
    world: Option<&mut LoiterWorld>,
    clock: Option<&mut MaybeUninit<LoiterClock>>,
) -> LoiterStatus {
    call(world, |it| {
        let next_due = it.world.next_due().map_or(LOITER_NEVER, nanoseconds);
        answer(clock, "clock", || Ok(LoiterClock { now: nanoseconds(it.world.now()), next_due }))
    })
}

/// Reports that an action succeeded. A late report is no error, since a scene can end an action
/// itself: it does nothing, and sets `was_running` to false. That may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_finish(
    world: Option<&mut LoiterWorld>,
    ticket: LoiterTicket,
    was_running: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| offer(was_running, it.world.finish(Ticket::from_bits(ticket))))
}

/// The same as loiter_world_finish for each ticket in turn, and faster in a large world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_finish_all(
    world: Option<&mut LoiterWorld>,
    tickets: *const LoiterTicket,
    count: usize,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let tickets = unsafe { array(tickets, count, "tickets") }?.iter().copied();
        it.world.finish_all(refill(&mut it.lists.tickets, tickets.map(Ticket::from_bits)));
        Ok(())
    })
}

/// Reports that an action failed. `was_running` is as for loiter_world_finish.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_fail(
    world: Option<&mut LoiterWorld>,
    ticket: LoiterTicket,
    was_running: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| offer(was_running, it.world.fail(Ticket::from_bits(ticket))))
}

impl LoiterWorld {
    fn new(program: &LoiterProgram, seed: u64) -> Self {
        Self::of(World::new(program.program.clone(), seed), program.symbols.clone())
    }

    pub(crate) fn of(world: World, symbols: Arc<Symbols>) -> Self {
        Self { world, symbols, lists: Lists::default(), is_unsound: false }
    }
}

#[cfg(test)]
mod tests {
    use loiter_runtime::bytecode::{Image, PROGRAM};

    use super::*;

    #[test]
    fn a_world_survives_an_error_but_refuses_every_call_after_a_panic() {
        let program = LoiterProgram::load(&[&PROGRAM.write(&Image::default())], &[]);
        let mut world = LoiterWorld::new(&program.ok().unwrap(), 1);
        assert_eq!(loiter_world_set_option(Some(&mut world), 0, 0), LoiterStatus::BadArgument);
        assert_eq!(loiter_world_tick(Some(&mut world), 1), LoiterStatus::Ok);
        assert_eq!(call(Some(&mut world), |_| panic!("half way")), LoiterStatus::Panic);
        assert_eq!(loiter_world_tick(Some(&mut world), 1), LoiterStatus::Panic);
    }
}
