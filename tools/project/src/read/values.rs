//! Checks the numbers, times and points of a stage file.

use std::ops::RangeInclusive;

use loiter_compiler::tooling::time_of_day;
use loiter_runtime::limits;
use toml::Value;

use super::Reader;
use crate::file::{Loose, Wanted};
use crate::stage::{LONGEST_SECONDS, Point, Spread};

pub(super) const TIME: RangeInclusive<f64> = 0.0..=LONGEST_SECONDS;
pub(super) const INTERVAL: RangeInclusive<f64> = 1e-6..=LONGEST_SECONDS;
/// Half of the runtime's limit, so that no stroll leads past it.
pub(super) const METRES: f64 = limits::COORDINATE / 2.0;

impl Reader<'_> {
    pub fn number(&mut self, given: &Option<Loose>, range: RangeInclusive<f64>) -> Option<f64> {
        let given = given.as_ref()?;
        let number = as_number(&given.value).filter(|number| range.contains(number));
        self.or_want(number, given, Wanted::Number(range))
    }

    pub fn spread(&mut self, given: &Option<Loose>, range: RangeInclusive<f64>) -> Option<Spread> {
        let given = given.as_ref()?;
        let ends = match given.value.as_array().map(Vec::as_slice) {
            Some([low, high]) => as_number(low).zip(as_number(high)),
            _ => as_number(&given.value).map(|seconds| (seconds, seconds)),
        };
        let ends =
            ends.filter(|(low, high)| low <= high && range.contains(low) && range.contains(high));
        self.or_want(ends.map(Spread::from), given, Wanted::Span(range))
    }

    pub fn point(&mut self, given: &Option<Loose>) -> Option<Point> {
        let given = given.as_ref()?;
        let metres = |value| as_number(value).filter(|metres| metres.abs() <= METRES);
        let point = match given.value.as_array().map(Vec::as_slice) {
            Some([x, y]) => metres(x).zip(metres(y)).map(|(x, y)| [x, y, 0.0]),
            Some([x, y, z]) => metres(x).zip(metres(y)).zip(metres(z)).map(|((x, y), z)| [x, y, z]),
            _ => None,
        };
        self.or_want(point, given, Wanted::Point)
    }

    pub fn hour(&mut self, given: &Option<Loose>) -> Option<f64> {
        let given = given.as_ref()?;
        self.or_want(given.value.as_str().and_then(parse_hour), given, Wanted::Hour)
    }

    pub fn hours(&mut self, given: &Option<Loose>) -> Option<(f64, f64)> {
        let given = given.as_ref()?;
        let ends = given.value.as_str().and_then(|text| text.split_once(['-', '–', '−']));
        let ends = ends.and_then(|(from, to)| Some((parse_hour(from)? % 24.0, parse_hour(to)?)));
        self.or_want(ends.filter(|(from, to)| from != to), given, Wanted::Hours)
    }

    pub fn flag(&mut self, given: &Option<Loose>) -> Option<bool> {
        let given = given.as_ref()?;
        self.or_want(given.value.as_bool(), given, Wanted::Flag)
    }

    pub fn or_want<T>(&mut self, found: Option<T>, given: &Loose, wanted: Wanted) -> Option<T> {
        if found.is_none() {
            let mistake = wanted.instead_of(given);
            self.complain(given.span.clone(), mistake.message, |error| match mistake.hint {
                Some(hint) => error.hint(hint),
                None => error,
            });
        }
        found
    }
}

fn parse_hour(text: &str) -> Option<f64> {
    time_of_day(text.trim()).ok()
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}
