//! The instructions that read the time of day and needs. Each asks to be woken only when it could matter.

use super::matcher::Matcher;
use super::source::FactSource;
use super::watcher::Watcher;
use crate::basics::value::Word;
use crate::format::{DayReading, Span};
use crate::state::needs::level;

impl<S: FactSource, W: Watcher + ?Sized> Matcher<'_, S, W> {
    pub(super) fn is_between(&mut self, from: f64, to: f64) -> bool {
        let (is_between, changes_at) =
            self.view.shared.day.is_between(self.view.shared.now, from, to);
        self.machine.wake = self.machine.wake.min(changes_at);
        is_between
    }

    pub(super) fn read_day(&mut self, which: DayReading) -> f64 {
        let (day, now) = (&self.view.shared.day, self.view.shared.now);
        if which != DayReading::SecondsAnHour {
            self.machine.wake = self.machine.wake.min(day.next_midnight(now));
        }
        match which {
            DayReading::Hour => day.hour(now),
            DayReading::HourAhead => day.hour(now) + 1.0,
            DayReading::Number => day.number(now).into(),
            DayReading::SecondsAnHour => day.hour_seconds(),
        }
    }

    /// An actor whose facts cannot be read seems to be as it was declared.
    pub(super) fn read_need(&mut self, at: usize, args: Span, is_ahead: bool) -> f64 {
        let (script, shared) = (self.view.script, self.view.shared);
        let (probe, relation) = (&script.probes[at], script.relation(script.probes[at].relation));
        let (Some(stored), Some(rate)) =
            (self.stored(probe, args), shared.need_rate(relation.name))
        else {
            return relation.unchanged();
        };
        let value = level(stored, rate, shared.day.hours_lived(shared.now));
        let hours_to_its_end = (f64::from(rate > 0.0) - value) / rate;
        if !is_ahead || rate == 0.0 || hours_to_its_end <= 0.0 {
            return value;
        }
        // There its course changes.
        self.wake_in_hours(hours_to_its_end);
        value + rate
    }

    pub(super) fn wake_before_crossing(&mut self, sides: Span) {
        if let [Some(left), Some(right), Some(left_ahead), Some(right_ahead)] =
            self.machine.few(self.view.script, sides).map(Word::as_number)
        {
            let gap = left - right;
            let hours = gap / (gap - (left_ahead - right_ahead));
            // With no drift that is infinite or no number.
            if hours >= 0.0 {
                self.wake_in_hours(hours);
            }
        }
    }

    /// Waking early costs one more look, but waking late would change the run.
    fn wake_in_hours(&mut self, hours: f64) {
        let early = (hours * (1.0 - 1e-9) - 1e-5) * self.view.shared.day.hour_seconds() - 2e-6;
        self.machine.wake_in = self.machine.wake_in.min(early);
    }
}
