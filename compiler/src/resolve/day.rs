//! Resolves `DURING` and `.between`, and keeps times of day apart from lengths of time.

use loiter_runtime::bytecode::{Arithmetic, DayReading};
use loiter_runtime::limits;

use super::built_ins::{BuiltIn, Meaning};
use super::plain_cells::bad_value;
use super::values::{Lowering, Want};
use super::{Outcome, Stop};
use crate::cell::Span;
use crate::ir::{Condition, Function, Query, Test, TestKind, Value};
use crate::syntax::{Expr, ExprKind, Item};

impl Lowering<'_, '_> {
    pub fn during(&mut self) -> Outcome<Condition> {
        self.resolver.lives.are_used = true;
        let mut tests = self.each(limits::LIST_ENTRIES, Self::part_of_the_day)?;
        let span = self.cell.whole().span;
        let test = match tests.len() {
            0 => return Err(self.not_a_part_of_the_day(span)),
            1 => tests.remove(0),
            _ => Test { span, kind: TestKind::Either(tests) },
        };
        Ok(Condition { cell: self.cell.clone(), test })
    }

    /// The arguments of a `.between`.
    pub fn hours(&mut self, ends: &[Expr], span: Span) -> Outcome<Vec<Value>> {
        let values = self.values(ends, Want::Number)?;
        let hour = |end: usize| values[end].constant().and_then(|hour| hour.number());
        if let Some(end) =
            (0..2).find(|&end| hour(end).is_some_and(|hour| !(0.0..=24.0).contains(&hour)))
        {
            let error = bad_value(self.spot(ends[end].span), "a time of day is from 0:00 to 24:00");
            return Err(error.into());
        }
        if hour(0).zip(hour(1)).is_some_and(|(from, to)| from == to || from - to == 24.0) {
            let error = bad_value(
                self.spot(span),
                "this ends as it begins, so it could mean all day or never",
            );
            return Err(error.hint("All day is from `0:00` to `24:00`.").into());
        }
        Ok(values)
    }

    /// Where seconds are wanted, `1:30` would be a second and a half.
    pub fn refuse_time_of_day(&self, expr: &Expr) -> Outcome<()> {
        match time_in(expr) {
            Some(time) if !turns_hours_into_seconds(expr) => {
                let spot = self.spot(time.span);
                let message =
                    format!("`{}` is a time of day, but an amount is needed here", spot.text());
                Err(bad_value(spot, message)
                    .hint("A length of time is in seconds. Write, say, `90`, `1.5 * .minute` or `1.5 * .gameHour`.")
                    .into())
            }
            _ => Ok(()),
        }
    }

    pub fn refuse_clock_beside_time(&self, comparison: &Expr, sides: &[Value]) -> Outcome<()> {
        let has_clock = sides.iter().any(|side| side.slope().is_some());
        match time_in(comparison) {
            Some(time) if has_clock && !turns_hours_into_seconds(comparison) => Err(self
                .misplaced(
                    time.span,
                    "this is a time of day, but `.now` and `.waited` count seconds",
                    "For the time of day, write `.time > 8:00` or `.between(8:00, 17:00)`.",
                )),
            _ => Ok(()),
        }
    }

    fn part_of_the_day(&mut self, item: &Item) -> Outcome<Test> {
        let span = item.span();
        let is_a_time = |end: &Expr| matches!(end.kind, ExprKind::Time(_) | ExprKind::Param(_));
        let ends = match &item.head.kind {
            ExprKind::Compute(Arithmetic::Subtract, ends) | ExprKind::Range(ends)
                if item.assignment.is_none() && ends.iter().all(is_a_time) =>
            {
                self.hours(&ends[..], span)?
            }
            _ => return Err(self.not_a_part_of_the_day(span)),
        };
        Ok(Test { span, kind: TestKind::Ask(Query::Between, ends) })
    }

    fn not_a_part_of_the_day(&self, span: Span) -> Stop {
        bad_value(self.spot(span), "`DURING` needs a time to begin and a time to end")
            .hint("Write, say, `8:00-17:00`, `22:00-6:00` or `8:00-12:00, 13:00-17:00`.")
            .into()
    }
}

fn time_in(expr: &Expr) -> Option<&Expr> {
    expr.find(&|part| matches!(part.kind, ExprKind::Time(_)))
}

fn turns_hours_into_seconds(expr: &Expr) -> bool {
    let is_a_unit = |part: &Expr| {
        let ExprKind::Call(call) = &part.kind else { return false };
        let meaning = BuiltIn::meant_by(call).map(|built_in| built_in.meaning);
        matches!(
            meaning,
            Some(Meaning::GameMinute | Meaning::Function(Function::Day(DayReading::SecondsAnHour)))
        )
    };
    expr.find(&is_a_unit).is_some()
}
