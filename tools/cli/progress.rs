//! Shows that long work is going on: on a terminal without leaving a trace, and in a log now and then.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use loiter_compiler::tooling::printable;

const SECONDS_A_LINE: u64 = 15;

/// With the number of lines that it has logged.
pub struct Meter(ProgressBar, AtomicU64);

impl Meter {
    /// For work of unknown length.
    pub fn counting(title: &str) -> Self {
        Self::styled(ProgressBar::new_spinner(), "{spinner} {prefix}: {msg} ({elapsed})", title)
    }

    /// For work of so many steps.
    pub fn of_steps(title: &str, steps: u64) -> Self {
        Self::styled(ProgressBar::new(steps), "{prefix} {bar:30} {pos}/{len} ({eta} left)", title)
    }

    fn styled(bar: ProgressBar, template: &str, title: &str) -> Self {
        ProgressStyle::with_template(template).into_iter().for_each(|style| bar.set_style(style));
        bar.set_prefix(printable(title));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self(bar, AtomicU64::new(0))
    }

    pub fn step(&self) {
        self.0.inc(1);
        if self.0.is_hidden() {
            self.tell(|| format!("{} of {}", self.0.position(), self.0.length().unwrap_or(0)));
        }
    }

    pub fn tell(&self, message: impl FnOnce() -> String) {
        let seconds = self.0.elapsed().as_secs();
        if !self.0.is_hidden() {
            self.0.set_message(message());
        } else if self.1.fetch_max(seconds / SECONDS_A_LINE, Ordering::Relaxed)
            < seconds / SECONDS_A_LINE
        {
            crate::report::remark(&format!("{}: {} ({seconds} s)", self.0.prefix(), message()));
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
