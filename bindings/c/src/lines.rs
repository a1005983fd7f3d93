//! The line that an action says, and filling it in.

use std::collections::HashMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ops::Range;

use loiter_formatter::Formatter;
use loiter_runtime::{Line, Name, TextId, Value};

use crate::events::LoiterEvent;
use crate::ids::{Handle, LoiterActor, LoiterName, LoiterText, LoiterTicket};
use crate::language::LoiterLanguage;
use crate::pointers::{answer, array, lent, required, string};
use crate::status::{Failure, LoiterStatus, Outcome};
use crate::value::LoiterValue;
use crate::world::{LoiterWorld, call};

/// Something that a line's text can name.
#[repr(C)]
pub struct LoiterVariable {
    pub name: LoiterName,
    pub reserved: u32,
    pub value: LoiterValue,
}

/// A line that is being said.
#[repr(C)]
pub struct LoiterLine {
    /// Its words, before anything is filled in.
    pub text: LoiterText,
    pub speaker: LoiterActor,
    /// `Me` for the speaker, and then each variable of its group.
    pub variables: *const LoiterVariable,
    pub variable_count: usize,
}

/// Gives the line of a STARTED event whose `has_line` is 1. The event must still be lent, and the variables are
/// lent for as long as it is.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_line(
    world: Option<&mut LoiterWorld>,
    event: Option<&LoiterEvent>,
    line: Option<&mut MaybeUninit<LoiterLine>>,
) -> LoiterStatus {
    call(world, |it| {
        answer(line, "line", || {
            let event = required(event, "event")?;
            let lists = [&it.lists.taken, &it.lists.running];
            let list = lists.into_iter().find(|list| list.has_lent(event));
            list.and_then(|list| list.lines.of(event.ticket)).ok_or_else(|| {
                Failure::bad_argument("`event` must point to a lent event that has a line".into())
            })
        })
    })
}

/// Lends a line's words, filled in with its variables, or gives NULL if the program has no such text.
///
/// `names` has what to call each variable's value, in their order. It is used for actors, props, places, and
/// symbols that have no line of their own. Where an entry is NULL, or `names` is, the placeholder stays as it
/// was written. If `language` is NULL or lacks the line, the words are the writer's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_fill_line(
    world: Option<&mut LoiterWorld>,
    language: Option<&LoiterLanguage>,
    line: Option<&LoiterLine>,
    names: *const *const c_char,
    words: Option<&mut MaybeUninit<*const c_char>>,
) -> LoiterStatus {
    call(world, |it| {
        answer(words, "words", || {
            let line = required(line, "line")?;
            // SAFETY: the header's contract.
            let (values, names) = unsafe { (values_of(line)?, names_of(line, names)?) };
            let name_of = |value| {
                let mut named = values.iter().zip(&names).filter(|(it, _)| it.1 == value);
                named.find_map(|(_, name)| name.map(str::to_owned))
            };
            let formatter = Formatter::new(&it.world, language.map(|it| &it.language));
            let filled =
                formatter.fill(TextId::from_bits(line.text), values.iter().copied(), name_of);
            it.lists.filled = filled.map(|words| words + "\0");
            Ok(it.lists.filled.as_ref().map_or(std::ptr::null(), |words| words.as_ptr().cast()))
        })
    })
}

/// # Safety
///
/// The line's variables are as [`array`] needs them.
unsafe fn values_of(line: &LoiterLine) -> Outcome<Vec<(Name, Value)>> {
    // SAFETY: the caller vouches for it.
    let variables = unsafe { array(line.variables, line.variable_count, "variables") }?;
    variables.iter().map(|it| Ok((Name::from_bits(it.name), it.value.to_value()?))).collect()
}

/// # Safety
///
/// `names` is null, or has a string or null for each of the line's variables.
unsafe fn names_of<'a>(
    line: &LoiterLine,
    names: *const *const c_char,
) -> Outcome<Vec<Option<&'a str>>> {
    let count = if names.is_null() { 0 } else { line.variable_count };
    // SAFETY: the caller vouches for it.
    unsafe {
        let name =
            |&name: &*const c_char| (!name.is_null()).then(|| string(name, "names")).transpose();
        array(names, count, "names")?.iter().map(name).collect()
    }
}

/// The lines of the events that one function has lent.
#[derive(Default)]
pub(crate) struct Lines {
    by_ticket: HashMap<LoiterTicket, (LoiterText, LoiterActor, Range<usize>)>,
    variables: Vec<LoiterVariable>,
}

impl Lines {
    pub fn clear(&mut self) {
        self.by_ticket.clear();
        self.variables.clear();
    }

    pub fn add(&mut self, ticket: LoiterTicket, line: Line) {
        let first = self.variables.len();
        self.variables.extend(line.values().map(|(name, value)| LoiterVariable {
            name: name.to_bits(),
            reserved: 0,
            value: value.into(),
        }));
        let variables = first..self.variables.len();
        self.by_ticket.insert(ticket, (line.text.to_bits(), line.speaker.to_c(), variables));
    }

    fn of(&self, ticket: LoiterTicket) -> Option<LoiterLine> {
        let (text, speaker, variables) = self.by_ticket.get(&ticket)?.clone();
        let variables = &self.variables[variables];
        Some(LoiterLine {
            text,
            speaker,
            variables: lent(variables),
            variable_count: variables.len(),
        })
    }
}
