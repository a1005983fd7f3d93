//! Checks the pointers that come in, and lends those that go out.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use crate::status::{Failure, Outcome};

#[inline]
pub(crate) fn required<T>(pointer: Option<T>, parameter: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure::null(parameter))
}

/// Writes an output that the game need not ask for.
#[inline]
pub(crate) fn offer<T>(output: Option<&mut MaybeUninit<T>>, value: T) -> Outcome {
    if let Some(output) = output {
        output.write(value);
    }
    Ok(())
}

/// Does the work only if there is somewhere to put its result.
#[inline]
pub(crate) fn answer<T>(
    output: Option<&mut MaybeUninit<T>>,
    parameter: &str,
    work: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    required(output, parameter)?.write(work()?);
    Ok(())
}

/// The same as [`answer`], for an array that is lent.
#[inline]
pub(crate) fn answer_list<'a, T: 'a>(
    (items, count): (Option<&mut MaybeUninit<*const T>>, Option<&mut MaybeUninit<usize>>),
    parameter: &str,
    work: impl FnOnce() -> Outcome<&'a [T]>,
) -> Outcome {
    let (items, count) = (required(items, parameter)?, required(count, "count")?);
    let list = work()?;
    items.write(lent(list));
    count.write(list.len());
    Ok(())
}

pub(crate) fn lent<T>(list: &[T]) -> *const T {
    if list.is_empty() { ptr::null() } else { list.as_ptr() }
}

/// Lends the first `count` of `rest`, and moves on past them.
pub(crate) fn lend_next<T>(rest: &mut &[T], count: usize) -> *const T {
    let (first, others) = rest.split_at(count);
    *rest = others;
    lent(first)
}

/// Replaces the content of a list, and keeps its memory.
pub(crate) fn refill<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> &[T] {
    list.clear();
    list.extend(items);
    list
}

/// # Safety
///
/// `items` is null, or points to `count` items that stay as they are for `'a`.
#[inline]
pub(crate) unsafe fn array<'a, T>(
    items: *const T,
    count: usize,
    parameter: &str,
) -> Outcome<&'a [T]> {
    if count == 0 {
        Ok(&[])
    } else if items.is_null() {
        Err(Failure::null(parameter))
    } else if count > isize::MAX as usize / size_of::<T>() || !items.is_aligned() {
        Err(Failure::bad_argument(format!("`{parameter}` cannot be an array of {count}")))
    } else {
        // SAFETY: the caller vouches for all that has not been checked.
        Ok(unsafe { std::slice::from_raw_parts(items, count) })
    }
}

/// # Safety
///
/// `text` is null, or points to bytes that end with a 0 and stay as they are for `'a`.
pub(crate) unsafe fn string<'a>(text: *const c_char, parameter: &str) -> Outcome<&'a str> {
    if text.is_null() {
        return Err(Failure::null(parameter));
    }
    // SAFETY: the caller vouches for it.
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map_err(|error| {
        Failure::bad_argument(format!("`{parameter}` is not UTF-8 at byte {}", error.valid_up_to()))
    })
}
