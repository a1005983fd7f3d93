//! Sees to it that the runtime can tell when the passing of time will turn a comparison or a weight.

use loiter_runtime::bytecode::Arithmetic;

use super::Outcome;
use super::values::Lowering;
use crate::ir::{Function, Value, ValueKind};

impl Lowering<'_, '_> {
    pub fn check_waking(&self, sides: &[Value], is_order: bool) -> Outcome<()> {
        let offender = |moves: fn(&Value) -> bool, moves_otherwise: fn(&Value) -> bool| {
            let is_sound =
                |side| is_linear(side, moves) && side.slope().is_none() && !moves_otherwise(side);
            sides
                .iter()
                .find(|side| moves(side))
                .filter(|_| !(is_order && sides.iter().all(is_sound)))
        };
        if let Some(side) = offender(Value::drifts, Value::fades) {
            return Err(self.misplaced(
                side.span,
                "in a condition or a weight, needs and `.time` may only be added, subtracted, scaled, and compared with `<`, `<=`, `>` or `>=`",
                "Otherwise there is no telling when to wake the actor. Keep `.now`, feelings and `.count` out of it too. For hours there is `.between`, and a `SCORE` can use these in any way.",
            ));
        }
        match offender(Value::fades, Value::drifts) {
            Some(side) => Err(self.misplaced(
                side.span,
                "in a condition or a weight, feelings may only be added, subtracted, scaled, and compared with `<`, `<=`, `>` or `>=`",
                "Otherwise there is no telling when to wake the scene. Keep the clock and `.count` out of it too. A `SCORE` can use feelings in any way.",
            )),
            None => Ok(()),
        }
    }
}

fn is_linear(value: &Value, moves: fn(&Value) -> bool) -> bool {
    let ValueKind::Apply(function, args) = &value.kind else {
        return !matches!(value.kind, ValueKind::Count(_));
    };
    args.iter().all(|arg| is_linear(arg, moves))
        && match function {
            Function::Compute(Arithmetic::Add | Arithmetic::Subtract) => true,
            Function::Compute(Arithmetic::Multiply) => !args.iter().all(moves),
            Function::Compute(Arithmetic::Divide) => !moves(&args[1]),
            _ => !args.iter().any(moves),
        }
}
