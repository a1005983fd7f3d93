//! The line that an action says, and filling it in.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use loiter_formatter::Formatter;
use loiter_runtime::{Name, TextId, Value};

use crate::language::LoiterLanguage;
use crate::lent::events::{EventList, LoiterEvent};
use crate::lent::lines::LoiterLine;
use crate::pointers::{answer, array, required, string};
use crate::status::{LoiterStatus, Outcome};
use crate::world::{LoiterWorld, call};

/// Gives the line of a STARTED event whose `has_line` is 1. The event must still be lent, and the variables are
/// lent for as long as it is.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_line(
    world: Option<&mut LoiterWorld>,
    event: Option<&LoiterEvent>,
    line: Option<&mut MaybeUninit<LoiterLine>>,
) -> LoiterStatus {
    call(world, |it| {
        answer(line, "line", || EventList::line(&[&it.lists.taken, &it.lists.running], event))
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
