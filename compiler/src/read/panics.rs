//! Keeps a panic in another crate's file reader from reaching the user.

use std::cell::Cell;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// `None` if `work` panics, and then nothing is printed. Any other panic is reported as before.
pub(super) fn contained<T>(work: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    static SILENCE: Once = Once::new();
    // Where a panic aborts, its message is all that the user gets.
    if cfg!(panic = "unwind") && !std::thread::panicking() {
        SILENCE.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !IS_CONTAINED.get() {
                    report(info);
                }
            }));
        });
    }
    let before = IS_CONTAINED.replace(true);
    let outcome = panic::catch_unwind(work);
    IS_CONTAINED.set(before);
    outcome.ok()
}
