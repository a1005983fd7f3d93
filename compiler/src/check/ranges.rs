//! Finds needs and times of day that are compared with, or set to, what they can never be.

use std::sync::Arc;

use super::foregone::{Foregone, bounded_part, foregone};
use super::hours::is_time;
use super::questions::{Question, Reading};
use super::{Review, RuleId};
use crate::cell::Cell;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Change, Edit, Function, Query, Value, ValueKind};
use crate::syntax::Assignment;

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
