//! The game's own access to facts and counters.

use std::mem::MaybeUninit;
use std::ptr;

use loiter_runtime::{Holder, Name, Value, World};

use crate::ids::{LoiterHolder, LoiterName, holder_from_c};
use crate::pointers::{answer, answer_list, array, lend_next, offer};
use crate::status::{LoiterStatus, Outcome};
use crate::value::LoiterValue;
use crate::world::{LoiterWorld, call};

/// A name with its arguments, such as `stock(bun)`. As in a script, an actor's own facts and counters
/// have the actor as their first argument.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LoiterTerm {
    pub name: LoiterName,
    pub args: *const LoiterValue,
    pub arg_count: usize,
}

/// A fact, an event, or a counter that differs from its declared value.
#[repr(C)]
pub struct LoiterFact {
    /// A counter's value. Otherwise 0.
    pub value: f64,
    /// 1 or 0.
    pub is_counter: u32,
    pub reserved: u32,
    pub term: LoiterTerm,
}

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

#[derive(Default)]
pub(crate) struct FactLists {
    exact: Vec<Value>,
    pattern: Vec<Option<Value>>,
    facts: Vec<LoiterFact>,
    args: Vec<LoiterValue>,
}

impl FactLists {
    /// # Safety
    ///
    /// As for [`LoiterTerm::read`].
    pub unsafe fn exact(&mut self, term: LoiterTerm) -> Outcome<(Name, &[Value])> {
        // SAFETY: the caller vouches for it.
        unsafe { term.read(&mut self.exact, LoiterValue::to_value) }
    }

    /// # Safety
    ///
    /// As for [`LoiterTerm::read`].
    unsafe fn pattern(&mut self, term: LoiterTerm) -> Outcome<(Name, &[Option<Value>])> {
        // SAFETY: the caller vouches for it.
        unsafe { term.read(&mut self.pattern, LoiterValue::to_pattern) }
    }

    fn list(&mut self, world: &World, holder: Holder) -> Outcome<&[LoiterFact]> {
        let facts = world.facts(holder)?;
        self.facts.clear();
        self.args.clear();
        for fact in facts {
            let (name, arg_count) = (fact.name().to_bits(), fact.args().len());
            self.args.extend(fact.args().map(LoiterValue::from));
            self.facts.push(LoiterFact {
                value: fact.count().unwrap_or(0.0),
                is_counter: fact.count().is_some().into(),
                reserved: 0,
                term: LoiterTerm { name, args: ptr::null(), arg_count },
            });
        }
        let mut args = &self.args[..];
        for LoiterFact { term, .. } in &mut self.facts {
            term.args = lend_next(&mut args, term.arg_count);
        }
        Ok(&self.facts)
    }
}

impl LoiterTerm {
    /// # Safety
    ///
    /// Its arguments are as [`array`] asks.
    unsafe fn read<T>(
        self,
        room: &mut Vec<T>,
        convert: impl Fn(LoiterValue) -> Outcome<T>,
    ) -> Outcome<(Name, &[T])> {
        room.clear();
        // SAFETY: the caller vouches for it.
        for &arg in unsafe { array(self.args, self.arg_count, "args") }? {
            room.push(convert(arg)?);
        }
        Ok((Name::from_bits(self.name), room))
    }
}
