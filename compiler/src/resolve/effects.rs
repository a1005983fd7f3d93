//! Resolves what a rule does: its action, its modifiers and its changes to the facts.

use std::sync::Arc;

use loiter_runtime::limits;

use super::built_ins::{BuiltIn, Meaning};
use super::order::Planner;
use super::values::{Lowering, Setting, Want};
use super::variables::Variables;
use super::{Outcome, Resolver, Stop, over_limit};
use crate::cell::Cell;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{self, Action, Change, Edit, Formula, Value};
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
        let edit = match &item.assignment {
            Some((how, amount)) => Edit::Count(*how, self.finished(amount, Want::Number)?),
            None => Edit::Add,
        };
        self.change(item, Want::Anything, edit)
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
            self.cell.spot(span),
        )?;
        let args = call.args.iter().map(|arg| self.finished(arg, want)).collect::<Outcome<_>>()?;
        Ok(Change { spot: self.spot(item.span()), relation, args, edit })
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

    fn call_of(&mut self, call: &Call, args: Vec<Formula>) -> Outcome<ir::Call> {
        let spot = self.spot(call.name.span);
        if args.len() > limits::ARGUMENTS {
            return Err(over_limit(spot, limits::ARGUMENTS, "arguments here").into());
        }
        Ok(ir::Call { name: self.resolver.names.intern(&call.name.text, &spot), args })
    }

    /// Where a number is wanted, it is a time or a weight.
    fn argument(&mut self, expr: &Expr, want: Want) -> Outcome<Formula> {
        let formula = self.formula(expr, want)?;
        if want == Want::Number {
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

impl Resolver<'_> {
    pub(super) fn action(
        &mut self,
        cell: Option<&Arc<Cell>>,
        target: Option<&Arc<Cell>>,
        variables: &mut Variables,
    ) -> Outcome<Action> {
        let Some(cell) = cell else {
            let message = "there is a target, but no action";
            return target.map_or(Ok(Action::None), |t| {
                Err(Diagnostic::new(Code::BadValue, t.whole(), message).into())
            });
        };
        let parsed = one_action(cell, self.report);
        let is_wait = parsed.as_ref().is_ok_and(|call| call.dotted);
        let want = if is_wait { Want::Number } else { Want::Anything };
        let targets = target.map_or(Ok(Vec::new()), |target| {
            self.lowering(target, Setting::Rule, variables).each(
                limits::ARGUMENTS,
                |lowering, item| match item.assignment {
                    None => lowering.argument(&item.head, want),
                    Some(_) => Err(lowering.misplaced(
                        item.span(),
                        "this is not a value",
                        "A target is an argument of the action.",
                    )),
                },
            )
        });
        let (targets, call) = (self.recover(targets), parsed?);
        let mut lowering = self.lowering(cell, Setting::Rule, variables);
        let wait = if is_wait { lowering.built_in(&call)? } else { None };
        if wait.is_some_and(|built_in| built_in.meaning != Meaning::Wait) {
            let hint = "The only built-in action is `.wait`. The game's actions are written without a dot.";
            return Err(lowering.misplaced(
                call.name.span,
                format!("`.{}` is not an action", call.name.text),
                hint,
            ));
        }
        let own = call
            .args
            .iter()
            .map(|arg| lowering.argument(arg, want))
            .collect::<Outcome<Vec<_>>>()?;
        let mut args = targets.ok_or(Stop::Quietly)?;
        args.extend(own);
        if let Some(wait) = wait {
            wait.check_arguments(args.len(), &cell.whole())?;
            return Ok(Action::Wait(args.pop()));
        }
        let action = lowering.call_of(&call, args)?;
        self.check_action(action.name, Some(action.args.len()), &cell.spot(call.name.span))?;
        Ok(Action::Play(action))
    }
}

fn one_action(cell: &Arc<Cell>, report: &mut Vec<Diagnostic>) -> Outcome<Call> {
    let (mut items, sound) = parse_list(cell, report);
    let bad = |spot, message: &str, hint: &str| {
        Err(Diagnostic::new(Code::BadValue, spot, message).hint(hint).into())
    };
    if let Some(second) = items.get(1) {
        let hint = "Give the next one a rule of its own, and lead to it with `NEXT_STATE`.";
        return bad(cell.spot(second.span()), "a rule has only one action", hint);
    }
    match items.pop() {
        _ if !sound => Err(Stop::Quietly),
        Some(Item { head: Expr { kind: ExprKind::Call(call), .. }, assignment: None }) => Ok(call),
        _ => bad(
            cell.whole(),
            "this is not an action",
            "Write, say, `wave`, `sit(Seat)` or `.wait(3)`.",
        ),
    }
}
