//! Resolves `30..60`, and refuses `30-60`, which looks like a range and is a subtraction.

use std::sync::Arc;

use loiter_runtime::bytecode::Arithmetic;

use super::plain_cells::bad_value;
use super::values::{Lowering, Setting, Want};
use super::{Outcome, Resolver, Stop};
use crate::cell::{Cell, Span, Spot, is_space, trim};
use crate::ir::{Function, Value, ValueKind};
use crate::spelling::folded;
use crate::syntax::{Expr, ExprKind};

const SIGNS: [char; 7] = ['+', '-', '–', '−', '*', '/', '%'];

impl Lowering<'_, '_> {
    pub(super) fn drawn_between(&mut self, ends: &[Expr; 2], span: Span) -> Outcome<ValueKind> {
        let ends = self.values(ends, Want::Number)?;
        let [low, high] = [0, 1].map(|end| ends[end].constant().and_then(|it| it.number()));
        if low.zip(high).is_some_and(|(low, high)| low > high) {
            return Err(backward_range(self.spot(span)));
        }
        Ok(ValueKind::Apply(Function::Rand, ends))
    }

    /// Wherever it stands, nobody writes a negative number as `5-10`.
    pub(super) fn refuse_tight_range(&self, expr: &Expr) -> Outcome<()> {
        let Some([low, high]) = subtraction(expr).filter(|sides| is_tight(self.cell, sides)) else {
            return Ok(());
        };
        let text = &self.cell.text;
        let is_part_of_a_sum = text[..low.span.start].trim_end_matches(is_space).ends_with(SIGNS)
            || text[high.span.end..].trim_start_matches(is_space).starts_with(SIGNS);
        let scale = if self.shares_a_percent_sign([low, high]) { 100.0 } else { 1.0 };
        match (&low.kind, &high.kind) {
            (ExprKind::Number(least), ExprKind::Number(most))
                if *least < most * scale && !is_part_of_a_sum =>
            {
                Err(self.range(expr.span, [low, high]))
            }
            _ => Ok(()),
        }
    }

    /// For a time, a weight or a number of actors, which below 0 is of no use.
    pub(super) fn refuse_negative_range(&self, expr: &Expr, value: &Value) -> Outcome<()> {
        if value
            .constant()
            .and_then(|constant| constant.number())
            .is_none_or(|number| number >= 0.0)
        {
            return Ok(());
        }
        let mut parts = vec![expr];
        while let Some(part) = parts.pop() {
            match (&part.kind, subtraction(part)) {
                (ExprKind::Compute(Arithmetic::Multiply, factors), _) => parts.extend(&factors[..]),
                (ExprKind::Param(name), _) => {
                    let param = self.resolver.params.get(&folded(&name.text));
                    if let Some(written) = param.and_then(|param| param.difference.as_ref()) {
                        let message = format!(
                            "`${}` is `{}`, which is a subtraction and not a range",
                            name.text,
                            written.text()
                        );
                        let error = bad_value(self.spot(part.span), message)
                            .also(written.clone(), "this is below 0");
                        return Err(error.hint("A param is one number. For a time at random, write `$least..$most` where it is used.").into());
                    }
                }
                // A param may well be taken from a number, and leave less than nothing.
                (_, Some(sides))
                    if is_plain_difference(part)
                        || (is_tight(self.cell, &sides)
                            && sides
                                .iter()
                                .all(|side| matches!(side.kind, ExprKind::Param(_)))) =>
                {
                    return Err(self.range(part.span, sides));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// In `10-20%`, the sign is meant for both.
    fn shares_a_percent_sign(&self, sides: [&Expr; 2]) -> bool {
        sides.map(|side| self.spot(side.span).text().ends_with('%')) == [false, true]
    }

    fn range(&self, span: Span, sides: [&Expr; 2]) -> Stop {
        let [low, high] = sides.map(|side| self.spot(side.span).text().to_owned());
        let (low, outcome) = if self.shares_a_percent_sign(sides) {
            (low + "%", "; to subtract, put spaces around the minus")
        } else {
            (low, " that comes out below 0")
        };
        // In `1-2 * .minute`, the unit is meant for both.
        let (high, unit) = high
            .split_once('*')
            .filter(|_| !low.contains('*'))
            .map_or((&*high, String::new()), |(high, unit)| {
                (trim(high), format!(" * {}", trim(unit)))
            });
        let advice = match self.setting {
            _ if self.in_condition => {
                format!("To ask whether `X` is between the two, write `X >= {low} & X <= {high}`.")
            }
            Setting::Rule | Setting::Line | Setting::Scene
                if unit.is_empty() && !high.contains('*') =>
            {
                format!("For a number at random between the two, write `{low}..{high}`.")
            }
            Setting::Rule | Setting::Line | Setting::Scene => format!(
                "For a number at random between the two, write `.rand({low}, {high}){unit}`."
            ),
            Setting::Weight => {
                "A weight or a score is one number. Rules with weights are already drawn at random."
                    .to_owned()
            }
            Setting::Constant | Setting::When => format!(
                "Only one number can stand here. `{low}..{high}` works in actions, in effects, in `lasts` and in a rule's \
                 `COOLDOWN`, and a role has `MIN` and `MAX`."
            ),
        };
        let spot = self.spot(span);
        let message =
            format!("`{}` looks like a range, but is a subtraction{outcome}", spot.text());
        bad_value(spot, message).hint(advice).into()
    }
}

impl Resolver<'_> {
    /// A fixed time or number of actors.
    pub(super) fn amount(&mut self, cell: &Arc<Cell>, expr: &Expr) -> Outcome<f64> {
        let variables = &mut Default::default();
        let mut lowering = self.lowering(cell, Setting::Constant, variables);
        lowering.refuse_time_of_day(expr)?;
        let value = lowering.value(expr, Want::Number)?;
        lowering.refuse_negative_range(expr, &value)?;
        self.constant_number(cell, expr)
    }
}

pub(super) fn backward_range(spot: Spot) -> Stop {
    bad_value(spot, "this range runs backward").hint("Put the smaller number first.").into()
}

/// Whether it is one number less another, each perhaps with a unit, and no param in either.
pub(super) fn is_plain_difference(expr: &Expr) -> bool {
    fn is_amount(expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Number(_) => true,
            ExprKind::Call(call) => call.args.is_empty(),
            ExprKind::Compute(Arithmetic::Multiply, factors) => factors.iter().all(is_amount),
            _ => false,
        }
    }
    subtraction(expr).is_some_and(|sides| sides.into_iter().all(is_amount))
}

fn subtraction(expr: &Expr) -> Option<[&Expr; 2]> {
    if let ExprKind::Compute(Arithmetic::Subtract, sides) = &expr.kind {
        Some(sides.each_ref())
    } else {
        None
    }
}

/// Whether there is no space around the minus.
fn is_tight(cell: &Cell, [low, high]: &[&Expr; 2]) -> bool {
    cell.text[low.span.end..high.span.start].chars().count() == 1
}
