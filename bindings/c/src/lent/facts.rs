//! Facts and terms as plain structs.

use std::ptr;

use loiter_runtime::{Holder, Name, Value, World};

use crate::ids::LoiterName;
use crate::pointers::{array, lend_next};
use crate::status::Outcome;
use crate::value::LoiterValue;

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
    pub unsafe fn pattern(&mut self, term: LoiterTerm) -> Outcome<(Name, &[Option<Value>])> {
        // SAFETY: the caller vouches for it.
        unsafe { term.read(&mut self.pattern, LoiterValue::to_pattern) }
    }

    pub fn list(&mut self, world: &World, holder: Holder) -> Outcome<&[LoiterFact]> {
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
