//! Checks a stage's `[[expect]]` entries on every day.

use std::io;

use loiter_project::stage::{Time, When};

use super::agenda::Tick;
use super::{Audience, Happening, Performance};
use crate::asking::{Asker, drifts};
use crate::calendar::Calendar;
use crate::verdict::{Outcome, Verdict};

/// How one expectation stands.
#[derive(Clone)]
pub(super) struct Watch {
    asker: Asker,
    drifts: bool,
    /// The present or next stretch of time in which it is looked at.
    window: Window,
    has_looked: bool,
    /// The day of its latest verdict.
    judged_on: Option<u32>,
}

/// On the stage's clock. It may have opened before the start.
#[derive(Clone, Copy)]
struct Window {
    day: u32,
    opens: i64,
    closes: i64,
}

impl Window {
    /// The first that closes at `earliest` or later.
    fn next(when: When, calendar: Calendar, earliest: i64) -> Self {
        let (span, length) = (|hours| calendar.span(hours), calendar.span(24.0));
        let (opens, closes) = match when {
            When::At(hour) => (span(hour), span(hour)),
            When::By(hour) => (0, span(hour)),
            When::During(from, to) => (span(from), span(to) + if to < from { length } else { 0 }),
        };
        let midnight = calendar.day_at(earliest - closes + length - 1).1;
        Self {
            day: calendar.day_at(midnight).0,
            opens: midnight + opens,
            closes: midnight + closes,
        }
    }

    /// The first of which something is left at the start, or after the clock has jumped.
    fn first(when: When, calendar: Calendar, now: Time) -> Self {
        Self::next(when, calendar, now as i64 + i64::from(!matches!(when, When::At(_))))
    }
}

impl<A: Audience> Performance<'_, A> {
    pub(super) fn plan_expectations(&mut self) {
        let watches = self.stage.expectations.iter().map(|expectation| Watch {
            asker: Asker::new(expectation, &self.view),
            drifts: drifts(expectation),
            window: Window::first(expectation.when, self.view.calendar, self.view.now),
            has_looked: false,
            judged_on: None,
        });
        self.watches = watches.collect();
    }

    /// After the scripts were edited.
    pub(super) fn recompile_expectations(&mut self) {
        for (watch, expectation) in self.watches.iter_mut().zip(&self.stage.expectations) {
            watch.asker = Asker::new(expectation, &self.view);
        }
    }

    /// After the clock was set. What it jumped over is not lived, and gets no verdict.
    pub(super) fn replan_expectations(&mut self) {
        let (calendar, now) = (self.view.calendar, self.view.now);
        for (watch, expectation) in self.watches.iter_mut().zip(&self.stage.expectations) {
            let (when, window) = (expectation.when, Window::first(expectation.when, calendar, now));
            let is_settled = matches!(when, When::By(_)) && watch.judged_on == Some(window.day);
            watch.window =
                if is_settled { Window::next(when, calendar, window.closes + 1) } else { window };
            watch.has_looked = false;
        }
    }

    /// The first tick after this one at which an expectation must be looked at, even if nothing happens.
    pub(super) fn next_look(&self, tick: Tick) -> Option<Tick> {
        let now = self.view.now as i64;
        let looks = self.watches.iter().filter_map(|&Watch { window, drifts, .. }| match window {
            Window { opens, .. } if opens > now => self.tick_at(opens as Time),
            _ if drifts => Some(tick + 1),
            Window { closes, .. } => self.tick_at(closes.max(now) as Time),
        });
        looks.min()
    }

    /// Within a step. A moment of no length is enough for `by`, and too little to break `during`.
    #[cold]
    pub(super) fn glance(&mut self) -> io::Result<()> {
        let (stage, now) = (self.stage, self.view.now as i64);
        for (index, expectation) in stage.expectations.iter().enumerate() {
            let watch = &mut self.watches[index];
            let is_open = matches!(expectation.when, When::By(_)) && watch.window.opens <= now;
            if is_open && watch.asker.holds(expectation, &self.view) {
                self.judge(index, true)?;
            }
        }
        Ok(())
    }

    /// At the end of a step.
    #[cold]
    pub(super) fn check_expectations(&mut self, tick: Tick) -> io::Result<()> {
        let now = self.view.now as i64;
        for index in 0..self.watches.len() {
            while self.watches[index].window.opens <= now
                && let Some(is_met) = self.look_at(index)
            {
                self.judge(index, is_met)?;
            }
        }
        if tick == self.last { self.tell_the_unchecked() } else { Ok(()) }
    }

    fn tell_the_unchecked(&mut self) -> io::Result<()> {
        for expectation in 0..self.watches.len() {
            if let Watch { judged_on: None, window: Window { day, .. }, .. } =
                self.watches[expectation]
            {
                self.tell(Happening::Judged(Verdict {
                    expectation,
                    day,
                    outcome: Outcome::Unchecked,
                }))?;
            }
        }
        Ok(())
    }

    /// Whether it is met, if that is settled now.
    fn look_at(&mut self, index: usize) -> Option<bool> {
        let (watch, expectation) = (&mut self.watches[index], &self.stage.expectations[index]);
        let is_over = watch.window.closes <= self.view.now as i64;
        let had_looked = std::mem::replace(&mut watch.has_looked, true);
        let mut holds = || watch.asker.holds(expectation, &self.view);
        match expectation.when {
            When::At(_) => Some(holds()),
            When::By(_) => Some(holds()).filter(|&holds| holds || is_over),
            When::During(..) if is_over && had_looked => Some(true),
            // One that falls between two steps is looked at once all the same.
            When::During(..) => Some(holds()).filter(|&holds| !holds || is_over),
        }
    }

    fn judge(&mut self, index: usize, is_met: bool) -> io::Result<()> {
        let (watch, expectation) = (&mut self.watches[index], &self.stage.expectations[index]);
        let shortfall = (!is_met).then(|| watch.asker.shortfall(expectation, &self.view));
        let Window { day, closes, .. } = watch.window;
        let earliest = (closes + 1).max(self.view.now as i64);
        watch.window = Window::next(expectation.when, self.view.calendar, earliest);
        (watch.has_looked, watch.judged_on) = (false, Some(day));
        let outcome = shortfall.as_ref().map_or(Outcome::Met, Outcome::Unmet);
        self.tell(Happening::Judged(Verdict { expectation: index, day, outcome }))
    }
}
