//! The terminal's tables about lives.

use std::cmp::Reverse;

use loiter_compiler::tooling::counted;

use super::hours::HOURS;
use super::report::LivesReport;
use super::tally::{Pastime, Pastimes};
use crate::plan::Plan;
use crate::text::table;
use crate::wording::{grouped, percent, share};

const PLACES_SHOWN: usize = 60;
const REFUSALS_SHOWN: usize = 20;
const PEOPLE_SHOWN: usize = 3;

impl LivesReport<'_> {
    pub fn crowd_lines(&self) -> Vec<String> {
        let places = self.busiest_places(PLACES_SHOWN);
        let figure = |crowd: Option<(f64, u32)>| match crowd {
            None => String::new(),
            Some((_, 0)) => ".".into(),
            Some((mean, _)) if mean < 0.5 => "<1".into(),
            Some((mean, _)) => mean.round().to_string(),
        };
        let rows: Vec<_> = places.iter().map(|place| self.crowd(place).map(figure)).collect();
        // The hours are one column of the table, so that a day fits on a line.
        let width = rows.iter().flatten().map(String::len).fold(2, usize::max);
        let day = |figures: &[String]| {
            figures.iter().map(|it| format!("{it:>width$} ")).collect::<String>()
        };
        let hours: [String; HOURS] = std::array::from_fn(|hour| hour.to_string());
        let rows = places.iter().zip(&rows).map(|(place, row)| vec![place.name.into(), day(row)]);
        let lines = table(&["Crowd by the hour", &day(&hours)], 2, rows);
        noting_the_rest(lines, self.places.len() - places.len(), "quieter place")
    }

    pub fn refusal_lines(&self) -> Vec<String> {
        let rows = self
            .refusals
            .iter()
            .take(REFUSALS_SHOWN)
            .map(|it| vec![it.place.into(), it.why().into(), grouped(it.times), it.who()]);
        let lines = table(&["Turned away", "", "times", "who"], 4, rows);
        noting_the_rest(lines, self.refusals.len().saturating_sub(REFUSALS_SHOWN), "rarer case")
    }

    /// Everyone together, and then those who walk the most and those who are idle the most.
    pub fn pastime_lines(&self) -> Vec<String> {
        let row = |(name, note, pastimes): (&str, &str, Pastimes)| {
            let shares = pastimes.0.map(|time| percent(share(time, pastimes.total())));
            [name.into(), note.into()].into_iter().chain(shares).collect()
        };
        let extremes = [(Pastime::Walking, "most walking"), (Pastime::Idling, "most idle")];
        let extremes = extremes.into_iter().flat_map(|(pastime, note)| {
            let mut people: Vec<_> = self.people.iter().filter(|it| it.1.of(pastime) > 0).collect();
            people
                .sort_by_key(|(_, time)| Reverse(share(time.of(pastime), time.total()).to_bits()));
            people.into_iter().take(PEOPLE_SHOWN).map(move |&(name, time)| (name, note, time))
        });
        let everyone = (!self.people.is_empty()).then(|| ("everyone", "", self.everyone()));
        table(
            &["Time", "", "walking", "acting", "idle"],
            2,
            everyone.into_iter().chain(extremes).map(row),
        )
    }

    pub fn expectation_lines(&self) -> Vec<String> {
        let rows = self.expectations.iter().map(|it| vec![it.source(), it.score(), it.title()]);
        table(&["Expectations", "", ""], 3, rows)
    }

    pub fn unmet_lines(&self, plan: &Plan) -> Vec<String> {
        let unmet = self.unmet().flat_map(|(expected, miss)| {
            [
                format!("UNMET: {}: {}", expected.source(), expected.title()),
                format!("  {}", miss.story(plan)),
                format!("  {}", plan.command(miss.sighting.run)),
            ]
        });
        unmet.collect()
    }
}

fn noting_the_rest(mut lines: Vec<String>, left_out: usize, thing: &str) -> Vec<String> {
    lines.extend((left_out > 0).then(|| format!("  Not shown: {}.", counted(left_out, thing))));
    lines
}
