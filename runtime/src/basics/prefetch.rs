//! Has the processor fetch memory while it goes on with other work. That changes nothing but the time.

const LINE_BYTES: usize = 64;
/// The processor follows by itself a read that goes on for longer.
const MOST_BYTES: usize = 5 * LINE_BYTES;
/// The second cache can wait for more lines at once than the first.
const SECOND_LEVEL: i32 = 1;

/// Asks for the first cache lines of something, and does not wait for them.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(thing: &T) {
    let Some(last) = size_of_val(thing).min(MOST_BYTES).checked_sub(1) else { return };
    let start = std::ptr::from_ref(thing).cast::<u8>();
    let fetch =
        |offset| branches::prefetch_read_data::<_, SECOND_LEVEL>(start.wrapping_add(offset));
    (0..last).step_by(LINE_BYTES).for_each(fetch);
    if align_of_val(thing) < LINE_BYTES {
        fetch(last);
    }
}
