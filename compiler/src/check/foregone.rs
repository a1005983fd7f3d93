//! Comparisons that the range of a need or of the day decides.

use loiter_runtime::bytecode::{Arithmetic, Comparison, DayReading};

use crate::ir::{Function, Value, ValueKind};

/// The least and the most that a value can be.
type Range = [f64; 2];

/// A limit that is no further out than this is the end of the range itself, as in `.time < 24`.
const MARGIN: f64 = 1e-6;

/// How a comparison comes out in every run.
#[derive(Clone, Copy)]
pub(super) struct Foregone {
    pub holds: bool,
    /// Whether its sides are well apart, and do not just touch.
    pub is_clear: bool,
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

/// The first need, `.time` or `.day` in a value.
pub(super) fn bounded_part(value: &Value) -> Option<&Value> {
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
