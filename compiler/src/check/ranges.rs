//! Finds needs and times of day that are compared with, or set to, what they can never be.

use std::sync::Arc;

use loiter_runtime::bytecode::{Arithmetic, Comparison, DayReading};

use super::hours::is_time;
use super::questions::{Question, Reading};
use super::{Review, RuleId};
use crate::cell::Cell;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Change, Edit, Function, Query, Value, ValueKind};
use crate::syntax::Assignment;

/// The least and the most that a value can be.
type Range = [f64; 2];

/// A limit that is no further out than this is the end of the range itself, as in `.time < 24`.
const MARGIN: f64 = 1e-6;

/// How a comparison comes out in every run.
#[derive(Clone, Copy)]
pub(super) struct Foregone {
    pub holds: bool,
    /// Whether its sides are well apart, and do not just touch.
    is_clear: bool,
}

pub(super) fn check(review: &mut Review) {
    let script = review.script;
    for (id, rule) in review.rules() {
        review.find_foregone(Some(id), &Reading::of_rule(rule), false);
        for finding in
            rule.changes().filter_map(|change| overshoot(review, change)).collect::<Vec<_>>()
        {
            review.report([id], finding);
        }
    }
    let declared = script.when.iter().chain(&script.possible).map(|row| &row.content);
    let of_lines = script.lines.iter().flat_map(|line| &line.condition);
    review.find_foregone(None, &Reading::of(declared.chain(of_lines)), false);
    review.find_foregone(None, &Reading::of(script.never.iter().map(|row| &row.content)), true);
}

/// `None` unless a need or the day is in it, and the range of those decides it.
pub(super) fn foregone(how: Comparison, sides: &[Value]) -> Option<Foregone> {
    sides.iter().find_map(bounded_part)?;
    let ([low, high], [least, most]) = (range(&sides[0])?, range(&sides[1])?);
    let gap = (least - high).max(low - most);
    let holds = how.holds(low, most);
    let is_foregone = match how {
        Comparison::Equal | Comparison::NotEqual => gap > 0.0,
        _ => holds == how.holds(high, least),
    };
    is_foregone.then_some(Foregone { holds, is_clear: gap > MARGIN })
}

/// With a param, an includer may well switch a rule on or off in this way.
fn has_a_param(cell: &Arc<Cell>, values: &[Value]) -> bool {
    values.iter().any(|value| cell.spot(value.span).text().contains('$'))
}

impl Review<'_> {
    /// What a `never` forbids is meant to be false.
    fn find_foregone(&mut self, rule: Option<RuleId>, reading: &Reading, is_forbidden: bool) {
        for question @ &Question { query, args, cell, .. } in &reading.questions {
            let Query::Compare(how) = query else { continue };
            let Some(Foregone { holds, is_clear }) = foregone(how, args) else { continue };
            let Some(part) = args.iter().find_map(bounded_part) else { continue };
            // To spell out the end of a range, as in `.day % 7 < 7`, does no harm.
            let is_plain = args.iter().any(|side| std::ptr::eq(side, part) && side.drifts());
            let is_a_mistake = if holds { is_clear && is_plain } else { is_clear || !is_forbidden };
            if !is_a_mistake || has_a_param(cell, args) {
                continue;
            }
            let (spot, limit) =
                (question.spot(), args.iter().find_map(|side| side.constant()?.number()));
            let (range, hint) = match &part.kind {
                ValueKind::Apply(Function::Need(_), _) => {
                    ("a need is from 0 to 1", need_hint(limit))
                }
                _ if is_time(part) => (
                    "`.time` is from 0 up to 24, and then starts again",
                    "For hours past midnight, write, say, `.between(22:00, 2:00)`.".into(),
                ),
                _ => (
                    "days and their remainders are counted from 0",
                    "In a week of seven days, `.day % 7` is from 0 to 6.".into(),
                ),
            };
            let how_often = if holds { "always" } else { "never" };
            let message = format!("`{}` is {how_often} true: {range}", spot.text());
            self.report(rule, Diagnostic::new(Code::OutOfRange, spot, message).hint(hint));
        }
    }
}

fn overshoot(review: &Review, change: &Change) -> Option<Diagnostic> {
    let Edit::Count(how, amount) = &change.edit else { return None };
    let number = amount.constant()?.number()?;
    let is_outside = number.abs() > 1.0 || (*how == Assignment::Set && number < 0.0);
    let is_a_need = || review.script.lives.needs.iter().any(|need| need.0 == change.relation);
    let message =
        format!("a need is from 0 to 1, so `{}` goes only as far as that", change.spot.text());
    (is_outside && is_a_need() && !has_a_param(&change.spot.cell, std::slice::from_ref(amount)))
        .then(|| {
            Diagnostic::new(Code::OutOfRange, change.spot.clone(), message)
                .hint(need_hint(Some(number)))
        })
}

fn need_hint(number: Option<f64>) -> String {
    match number.filter(|number| *number > 1.0 && *number <= 100.0 && number.fract() == 0.0) {
        Some(percent) => format!("Did you mean `{}`?", percent / 100.0),
        None => "Write a number between 0 and 1, such as `0.7`.".into(),
    }
}

/// The first need, `.time` or `.day` in a value.
fn bounded_part(value: &Value) -> Option<&Value> {
    match &value.kind {
        ValueKind::Apply(
            Function::Need(_) | Function::Day(DayReading::Hour | DayReading::Number),
            _,
        ) => Some(value),
        ValueKind::Apply(Function::Compute(_), args) => args.iter().find_map(bounded_part),
        _ => None,
    }
}

fn range(value: &Value) -> Option<Range> {
    let ValueKind::Apply(function, args) = &value.kind else {
        return value.constant()?.number().map(|number| [number; 2]);
    };
    let is_the_day = |value: &Value| {
        matches!(value.kind, ValueKind::Apply(Function::Day(DayReading::Number), _))
    };
    match function {
        Function::Need(_) => Some([0.0, 1.0]),
        Function::Day(DayReading::Hour) => Some([0.0, 24f64.next_down()]),
        Function::Day(DayReading::Number) => Some([0.0, u32::MAX.into()]),
        Function::Compute(Arithmetic::Remainder) if is_the_day(&args[0]) => {
            let days = args[1].constant()?.number()?;
            (days >= 1.0 && days.fract() == 0.0).then_some([0.0, days - 1.0])
        }
        Function::Compute(how) => {
            let (left, right) = (range(&args[0])?, range(&args[1])?);
            // These are at their least and most where their arguments are.
            let is_monotone = match how {
                Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply => true,
                Arithmetic::Divide => right[0] > 0.0 || right[1] < 0.0,
                _ => false,
            };
            let mut corners =
                [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(a, b)| how.apply(left[a], right[b]));
            corners.sort_by(f64::total_cmp);
            (is_monotone && corners.iter().all(|corner| corner.is_finite()))
                .then_some([corners[0], corners[3]])
        }
        _ => None,
    }
}
