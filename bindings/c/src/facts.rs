//! The game's own access to facts and counters.

use std::mem::MaybeUninit;

use crate::ids::{LoiterHolder, holder_from_c};
use crate::lent::facts::{LoiterFact, LoiterTerm};
use crate::pointers::{answer, answer_list, offer};
use crate::status::LoiterStatus;
use crate::world::{LoiterWorld, call};

/// Adds a declared fact or event. `changed`, which may be NULL, is false if the fact was there, or if it
/// is a scene's and no such scene runs or it names an actor outside that scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_raise(
    world: Option<&mut LoiterWorld>,
    holder: LoiterHolder,
    fact: LoiterTerm,
    changed: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let (name, args) = unsafe { it.lists.facts.exact(fact) }?;
        offer(changed, it.world.raise(holder_from_c(holder)?, name, args)?)
    })
}

/// Removes the facts that match, or an event's oldest match. `changed` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_consume(
    world: Option<&mut LoiterWorld>,
    holder: LoiterHolder,
    pattern: LoiterTerm,
    changed: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let (name, pattern) = unsafe { it.lists.facts.pattern(pattern) }?;
        offer(changed, it.world.consume(holder_from_c(holder)?, name, pattern)?)
    })
}

/// Says whether any fact matches. A scene's facts need not be declared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_holds(
    world: Option<&mut LoiterWorld>,
    holder: LoiterHolder,
    pattern: LoiterTerm,
    holds: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let (name, pattern) = unsafe { it.lists.facts.pattern(pattern) }?;
        answer(holds, "holds", || Ok(it.world.holds(holder_from_c(holder)?, name, pattern)?))
    })
}

/// Reads a counter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_counter(
    world: Option<&mut LoiterWorld>,
    holder: LoiterHolder,
    counter: LoiterTerm,
    value: Option<&mut MaybeUninit<f64>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let (name, args) = unsafe { it.lists.facts.exact(counter) }?;
        answer(value, "value", || Ok(it.world.counter(holder_from_c(holder)?, name, args)?))
    })
}

/// Sets a declared counter. `stored`, which may be NULL, is false if it is a scene's and no such scene
/// runs or it names an actor outside that scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_set_counter(
    world: Option<&mut LoiterWorld>,
    holder: LoiterHolder,
    counter: LoiterTerm,
    value: f64,
    stored: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let (name, args) = unsafe { it.lists.facts.exact(counter) }?;
        offer(stored, it.world.set_counter(holder_from_c(holder)?, name, args, value)?)
    })
}

/// Adds to a declared counter, or takes from it. `stored` is as for loiter_world_set_counter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_add_to_counter(
    world: Option<&mut LoiterWorld>,
    holder: LoiterHolder,
    counter: LoiterTerm,
    amount: f64,
    stored: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let (name, args) = unsafe { it.lists.facts.exact(counter) }?;
        offer(stored, it.world.add_to_counter(holder_from_c(holder)?, name, args, amount)?)
    })
}

/// Lends all of a holder's facts. A location's include its scene's, but not its props.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_facts(
    world: Option<&mut LoiterWorld>,
    holder: LoiterHolder,
    facts: Option<&mut MaybeUninit<*const LoiterFact>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        let (lists, holder) = (&mut it.lists.facts, holder_from_c(holder)?);
        answer_list((facts, count), "facts", || lists.list(&it.world, holder))
    })
}
