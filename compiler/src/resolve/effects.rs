//! Resolves a rule's modifiers, its amounts and its changes to the facts.

use loiter_runtime::limits;

use super::built_ins::{BuiltIn, Meaning};
use super::order::Planner;
use super::values::{Lowering, Want};
use super::{Outcome, Stop, over_limit};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{self, Change, Edit, Formula, Value, ValueKind};
use crate::names::Word;
use crate::syntax::{Call, Expr, ExprKind, Item, parse_list, parse_value};

impl<'r> Lowering<'_, 'r> {
    /// The cell as one number.
    pub fn number(&mut self) -> Outcome<Formula> {
        self.formula(&parse_value(self.cell)?, Want::Number)
    }

    /// The cell as a time or a weight.
    pub fn amount(&mut self) -> Outcome<Formula> {
        self.argument(&parse_value(self.cell)?, Want::Number)
    }

    /// Resolves each entry of a list, and reports the mistakes of all.
    pub fn each<T>(
        &mut self,
        limit: usize,
        resolve: impl Fn(&mut Self, &Item) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let (items, sound) = parse_list(self.cell, self.resolver.report);
        if let Some(item) = items.get(limit) {
            return Err(over_limit(self.spot(item.span()), limit, "entries in this cell").into());
        }
        let mut resolved = Vec::new();
        for item in &items {
            let entry = resolve(self, item);
            resolved.extend(self.resolver.recover(entry));
        }
        if sound && resolved.len() == items.len() { Ok(resolved) } else { Err(Stop::Quietly) }
    }

    pub fn removal(&mut self, item: &Item) -> Outcome<Change> {
        if item.assignment.is_some() {
            let hint = "Counters are changed under `ADD` or `ADD_DEFERRED`.";
            return Err(self.misplaced(item.span(), "only facts can be removed", hint));
        }
        self.change(item, Want::Pattern, Edit::Remove)
    }

    pub fn addition(&mut self, item: &Item) -> Outcome<Change> {
        if let ExprKind::Call(call) = &item.head.kind
            && let Some(built_in @ &BuiltIn { meaning: Meaning::Appraise { is_absolute }, .. }) =
                self.built_in(call)?
        {
            built_in.check_arguments(call.args.len(), &self.spot(item.span()))?;
            return self.appraisal(item, call, is_absolute);
        }
        if let ExprKind::Call(call) = &item.head.kind
            && let Some(built_in @ &BuiltIn { meaning: Meaning::Signal | Meaning::Order, .. }) =
                self.built_in(call)?
        {
            built_in.check_arguments(call.args.len(), &self.spot(item.span()))?;
            return self.message(item, call, built_in.meaning);
        }
        let edit = match &item.assignment {
            Some((how, amount)) => Edit::Count(*how, self.finished(amount, Want::Number)?),
            None => Edit::Add,
        };
        self.change(item, Want::Anything, edit)
    }

    /// A removal or an addition that is made as the action finishes, and so may be made from afar.
    pub fn deferred(
        &mut self,
        item: &Item,
        resolve: fn(&mut Self, &Item) -> Outcome<Change>,
    ) -> Outcome<Change> {
        if let ExprKind::Call(call) = &item.head.kind
            && let Some(built_in @ &BuiltIn { meaning: Meaning::At, .. }) = self.built_in(call)?
        {
            built_in.check_arguments(call.args.len(), &self.spot(item.head.span))?;
            return self.change_afar(item, &call.args, resolve);
        }
        resolve(self, item)
    }

    pub fn modifier(&mut self, item: &Item) -> Outcome<ir::Call> {
        let call = self.own_name(item, "a modifier, such as `slowly` or `volume(2)`")?;
        let args = call
            .args
            .iter()
            .map(|arg| self.formula(arg, Want::Anything))
            .collect::<Outcome<_>>()?;
        self.call_of(call, args)
    }

    fn change(&mut self, item: &Item, want: Want, edit: Edit) -> Outcome<Change> {
        let span = item.head.span;
        let call = match &item.head.kind {
            ExprKind::Not(_) => {
                let hint = "Put the fact under `DEL` to remove it, and under `ADD` to add it.";
                return Err(self.misplaced(span, "`!` has no meaning here", hint));
            }
            ExprKind::Call(call) if self.built_in(call)?.is_none() => call,
            ExprKind::Call(call)
                if self.afar.is_none()
                    && BuiltIn::meant_by(call).is_some_and(|it| it.meaning == Meaning::At) =>
            {
                let hint = "Put it under `ADD_DEFERRED` or `DEL_DEFERRED`.";
                return Err(self.misplaced(
                    span,
                    "another place is changed only when the action finishes",
                    hint,
                ));
            }
            _ => {
                return Err(self.misplaced(
                    span,
                    "this is not a fact or a counter",
                    "Write, say, `taken(Seat, .me)` or `cups -= 1`.",
                ));
            }
        };
        let relation = if let Edit::Count(..) = edit {
            let counter = self.counter(&call.name);
            let counter = counter.ok_or_else(|| {
                self.resolver.not_a_counter(
                    &call.name.text,
                    call.args.len(),
                    self.spot(call.name.span),
                )
            })?;
            self.use_relation(counter, call.args.len(), span).map(|()| counter)?
        } else {
            self.fact(&call.name, call.args.len(), span)?
        };
        self.resolver.relations.note_change(
            relation,
            matches!(edit, Edit::Remove),
            self.resolver.lives.is_director,
            self.cell.spot(span),
        )?;
        let args: Vec<_> =
            call.args.iter().map(|arg| self.finished(arg, want)).collect::<Outcome<_>>()?;
        self.check_owner(relation, &args)?;
        let place = self.place_of(relation);
        Ok(Change { spot: self.spot(item.span()), relation, args, edit, place })
    }

    /// The entry as a writer's own name with arguments. `what` it should be goes into the error.
    pub fn own_name<'i>(&self, item: &'i Item, what: &str) -> Outcome<&'i Call> {
        match &item.head.kind {
            ExprKind::Call(call) if !call.dotted && item.assignment.is_none() => Ok(call),
            _ => Err(Diagnostic::new(
                Code::BadValue,
                self.spot(item.span()),
                format!("this is not {what}"),
            )
            .into()),
        }
    }

    /// The name and the arguments of a task or a group. A param may stand for one that has none.
    pub fn named_call<'e>(&mut self, expr: &'e Expr) -> Outcome<(Word, &'e [Expr])> {
        match &expr.kind {
            ExprKind::Call(Call { dotted: false, name, args }) => {
                Ok((self.resolver.names.intern(&name.text, &self.cell.spot(name.span)), args))
            }
            _ => Ok((self.resolver.name(self.cell, expr)?, &[])),
        }
    }

    /// A value that needs no working out.
    pub fn plain_value(&mut self, expr: &Expr, hint: &str) -> Outcome<Value> {
        match self.finished(expr, Want::Anything)? {
            Value { kind: ValueKind::Apply(..) | ValueKind::Count(_), span } => {
                Err(self.misplaced(span, "only a plain value can stand here", hint))
            }
            value => Ok(value),
        }
    }

    pub fn call_of(&mut self, call: &Call, args: Vec<Formula>) -> Outcome<ir::Call> {
        let spot = self.spot(call.name.span);
        if args.len() > limits::ARGUMENTS {
            return Err(over_limit(spot, limits::ARGUMENTS, "arguments here").into());
        }
        Ok(ir::Call { name: self.resolver.names.intern(&call.name.text, &spot), args })
    }

    /// Where a number is wanted, it is a time or a weight.
    pub fn argument(&mut self, expr: &Expr, want: Want) -> Outcome<Formula> {
        let formula = self.formula(expr, want)?;
        if want == Want::Number {
            self.refuse_time_of_day(expr)?;
            self.refuse_negative_range(expr, &formula.value)?;
        }
        Ok(formula)
    }

    fn formula(&mut self, expr: &Expr, want: Want) -> Outcome<Formula> {
        let value = match &expr.kind {
            // Only the arguments of actions and modifiers are formulas that may be anything.
            ExprKind::Call(call)
                if want == Want::Anything
                    && let Some(built_in @ &BuiltIn { meaning: Meaning::Line, .. }) =
                        self.built_in(call)? =>
            {
                built_in.check_arguments(call.args.len(), &self.spot(expr.span))?;
                self.prompt(&call.args[0], expr.span)?
            }
            _ => self.finished(expr, want)?,
        };
        Ok(Formula { cell: self.cell.clone(), value })
    }

    /// A value with any `.count` in it put in running order.
    pub fn finished(&mut self, expr: &Expr, want: Want) -> Outcome<Value> {
        let value = self.value(expr, want)?;
        Planner::default()
            .value(&value, self.variables.bound)
            .map_err(|stuck| stuck.explain(self.cell, self.variables))
    }
}
