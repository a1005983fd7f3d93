//! Spells the response curves out as sums.

use loiter_runtime::bytecode::Arithmetic::{self, Divide, Logistic, Max, Min, Subtract};

use super::Outcome;
use super::built_ins::Curve;
use super::values::{Lowering, Want, apply};
use crate::cell::Span;
use crate::ir::{Constant, Function, Value, ValueKind};
use crate::syntax::Expr;

impl Lowering<'_, '_> {
    pub fn curve(&mut self, curve: Curve, args: &[Expr], span: Span) -> Outcome<ValueKind> {
        let (x, a, b) = (
            self.value(&args[0], Want::Number)?,
            self.value(&args[1], Want::Number)?,
            self.value(&args[2], Want::Number)?,
        );
        let sum = |how: Arithmetic, left, right| Value {
            span,
            kind: apply(Function::Compute(how), vec![left, right]),
        };
        let number = |number| Value { span, kind: ValueKind::Constant(Constant::Number(number)) };
        let value = match curve {
            Curve::Clamp => sum(Min, sum(Max, x, a), b),
            Curve::Logistic => sum(Logistic, sum(Subtract, x, a), b),
            Curve::Linear if !can_be_repeated(&a) => {
                return Err(self.misplaced(
                    a.span,
                    "this is too much for the start of `.linear`",
                    "Give it a name in the precondition first, as in `From = ...`.",
                ));
            }
            Curve::Linear => {
                let share = sum(Divide, sum(Subtract, x, a.clone()), sum(Subtract, b, a));
                sum(Min, sum(Max, share, number(0.0)), number(1.0))
            }
        };
        Ok(value.kind)
    }
}

/// Whether it is the same when it is worked out twice, and has no other `.linear` in it to be doubled.
fn can_be_repeated(value: &Value) -> bool {
    match &value.kind {
        ValueKind::Apply(Function::Rand | Function::Compute(Min), _) | ValueKind::Count(_) => false,
        ValueKind::Apply(_, args) => args.iter().all(can_be_repeated),
        _ => true,
    }
}
