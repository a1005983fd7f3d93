//! Shows on a terminal that long work is going on, and leaves no trace of it.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use loiter_compiler::tooling::printable;

pub struct Meter(ProgressBar);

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
        Self(bar)
    }

    pub fn step(&self) {
        self.0.inc(1);
    }

    pub fn tell(&self, message: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_message(message());
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
