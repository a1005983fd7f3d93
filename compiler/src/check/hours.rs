//! Sets of moments of the day.

use loiter_runtime::bytecode::{Comparison, DayReading};

use crate::ir::{Function, Query, Test, TestKind, Value, ValueKind, mirrored};

/// The moments at which it begins and ends by turns, ascending. Each end is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Hours(Vec<Moment>);

/// The bits of an hour. They are in the order of the hours, and one more is the very next moment.
type Moment = u64;

const MIDNIGHT: Moment = 24f64.to_bits();

impl Hours {
    pub fn all_day() -> Self {
        Self(vec![0, MIDNIGHT])
    }

    /// When a test is true, if nothing but the time of day decides that.
    pub fn of(test: &Test) -> Option<Self> {
        let number = |value: &Value| value.constant()?.number();
        match &test.kind {
            TestKind::Ask(Query::Between, ends) => {
                let (from, to) = (moment(number(&ends[0])?), moment(number(&ends[1])?));
                Some(if from < to { Self::span(from, to) } else { Self::span(to, from).others() })
            }
            TestKind::Ask(Query::Compare(how), sides) if is_time(&sides[0]) => {
                Self::comparing(*how, number(&sides[1])?)
            }
            TestKind::Ask(Query::Compare(how), sides) if is_time(&sides[1]) => {
                Self::comparing(mirrored(*how), number(&sides[0])?)
            }
            TestKind::Ask(..) => None,
            TestKind::Not(inner) => Some(Self::of(&inner.test)?.others()),
            TestKind::All(parts) => {
                parts.iter().try_fold(Self::all_day(), |all, part| Some(all.and(&Self::of(part)?)))
            }
            TestKind::Either(parts) => {
                parts.iter().try_fold(Self::default(), |all, part| Some(all.or(&Self::of(part)?)))
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The rest of the day.
    pub fn others(&self) -> Self {
        Self::all_day().without(self)
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |own, other| own && other)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |own, other| own || other)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |own, other| own && !other)
    }

    fn span(from: Moment, to: Moment) -> Self {
        Self(if from < to { vec![from, to] } else { Vec::new() })
    }

    fn comparing(how: Comparison, hour: f64) -> Option<Self> {
        let before = Self::span(0, moment(hour));
        let up_to = Self::span(0, moment(hour.next_up()));
        match how {
            Comparison::Less => Some(before),
            Comparison::LessOrEqual => Some(up_to),
            Comparison::Greater => Some(up_to.others()),
            Comparison::GreaterOrEqual => Some(before.others()),
            Comparison::Equal | Comparison::NotEqual => None,
        }
    }

    fn combine(&self, other: &Self, keeps: fn(bool, bool) -> bool) -> Self {
        let has = |hours: &Self, moment| hours.0.partition_point(|&edge| edge <= moment) % 2 == 1;
        let (mut edges, mut is_inside) = ([&self.0[..], &other.0].concat(), false);
        edges.sort();
        edges.retain(|&edge| {
            let is_kept = keeps(has(self, edge), has(other, edge));
            std::mem::replace(&mut is_inside, is_kept) != is_kept
        });
        Self(edges)
    }
}

pub(super) fn is_time(value: &Value) -> bool {
    matches!(value.kind, ValueKind::Apply(Function::Day(DayReading::Hour), _))
}

fn moment(hour: f64) -> Moment {
    if hour > 0.0 { hour.to_bits().min(MIDNIGHT) } else { 0 }
}
