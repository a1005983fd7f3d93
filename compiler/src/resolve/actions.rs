//! Resolves a rule's action, or the sequence of them.

use std::sync::Arc;

use loiter_runtime::limits;

use super::built_ins::{BuiltIn, Meaning};
use super::plain_cells::bad_value;
use super::values::{Lowering, Setting, Want};
use super::variables::Variables;
use super::{Outcome, Resolver, Stop, over_limit};
use crate::cell::{Cell, Spot};
use crate::ir::{self, Action, Formula, Function, ValueKind};
use crate::syntax::{Call, Expr, ExprKind, parse_list};

/// An argument, and the cell in which it stands.
type Argument<'a> = (&'a Arc<Cell>, &'a Expr);

impl Resolver<'_> {
    /// There is at least one, which may be [`Action::None`].
    pub(super) fn actions(
        &mut self,
        cell: Option<&Arc<Cell>>,
        target: Option<&Arc<Cell>>,
        variables: &mut Variables,
    ) -> Outcome<Vec<Action>> {
        let Some(cell) = cell else {
            let no_action =
                |target: &Arc<Cell>| bad_value(target.whole(), "there is a target, but no action");
            return target.map_or(Ok(vec![Action::None]), |target| Err(no_action(target).into()));
        };
        let (items, is_sound) = parse_list(cell, self.report);
        let targets = target.map_or(Ok(Vec::new()), |target| self.targets(target, variables));
        let targets = self.recover(targets).filter(|_| is_sound).ok_or(Stop::Quietly)?;
        if let Some(item) = items.get(limits::SEQUENCE) {
            return Err(over_limit(
                cell.spot(item.span()),
                limits::SEQUENCE,
                "actions in this rule",
            )
            .into());
        } else if items.is_empty() {
            return Err(not_an_action(cell.whole()));
        }
        let mut first_arguments: Vec<Argument> = target.into_iter().cycle().zip(&targets).collect();
        let mut actions = Vec::new();
        for (position, item) in items.iter().enumerate() {
            let (ExprKind::Call(call), None) = (&item.head.kind, &item.assignment) else {
                return Err(not_an_action(cell.spot(item.span())));
            };
            let mut args = std::mem::take(&mut first_arguments);
            args.extend(call.args.iter().map(|arg| (cell, arg)));
            let action = self.action(cell.spot(item.span()), call, &args, variables);
            if matches!(action, Ok(Action::Wait(None))) && position + 1 < items.len() {
                let error = bad_value(
                    cell.spot(item.span()),
                    "nothing after a `.wait` without a time is ever played",
                );
                return Err(error.hint("`UNTIL` finishes the whole list. Give the wait a time, or give what follows a rule of its own.").into());
            }
            actions.extend(self.recover(action));
        }
        if actions.len() == items.len() { Ok(actions) } else { Err(Stop::Quietly) }
    }

    fn targets(&mut self, cell: &Arc<Cell>, variables: &mut Variables) -> Outcome<Vec<Expr>> {
        self.lowering(cell, Setting::Rule, variables).each(limits::ARGUMENTS, |lowering, item| {
            match item.assignment {
                None => Ok(item.head.clone()),
                Some(_) => Err(lowering.misplaced(
                    item.span(),
                    "this is not a value",
                    "A target is an argument of the action.",
                )),
            }
        })
    }

    fn action(
        &mut self,
        spot: Spot,
        call: &Call,
        args: &[Argument],
        variables: &mut Variables,
    ) -> Outcome<Action> {
        let mut lowering = self.lowering(&spot.cell, Setting::Rule, variables);
        let built_in = if call.dotted { lowering.built_in(call)? } else { None };
        match built_in {
            None => self.played(&spot.cell, call, args, variables).map(Action::Play),
            Some(nesting @ BuiltIn { meaning: Meaning::Do | Meaning::Achieve | Meaning::Converse, .. }) => {
                nesting.check_arguments(args.len(), &spot).map_err(|error| match nesting.meaning {
                    Meaning::Achieve if args.len() > 1 => error.hint("Join the parts of a goal with `&`."),
                    _ => error,
                })?;
                let (mut lowering, argument) = (self.lowering(args[0].0, Setting::Rule, variables), args[0].1);
                match nesting.meaning {
                    Meaning::Do => lowering.task_to_do(argument),
                    Meaning::Achieve => lowering.condition_of(argument).map(Action::Achieve),
                    _ => lowering.conversation(argument),
                }
            }
            Some(wait @ BuiltIn { meaning: Meaning::Wait, .. }) => {
                wait.check_arguments(args.len(), &spot)?;
                Ok(Action::Wait(self.arguments(args, Want::Number, variables)?.pop()))
            }
            Some(visit @ BuiltIn { meaning: Meaning::Visit, .. }) => {
                visit.check_arguments(args.len(), &spot)?;
                lowering.require_body(call.name.span)?;
                let place = self.lowering(args[0].0, Setting::Rule, variables).destination(args[0].1)?;
                let role = args.get(1).map(|(cell, role)| self.lowering(cell, Setting::Rule, variables).role_there(role));
                let name = self.names.intern("go_to", &spot);
                Ok(Action::Visit(ir::Call { name, args: vec![place] }, role.transpose()?))
            }
            Some(_) => Err(lowering.misplaced(
                call.name.span,
                format!("`.{}` is not an action", call.name.text),
                "The built-in actions are `.wait`, `.visit`, `.do`, `.achieve` and `.converse`. The game's actions are written without a dot.",
            )),
        }
    }

    /// One of the game's actions.
    pub(super) fn played(
        &mut self,
        cell: &Arc<Cell>,
        call: &Call,
        args: &[Argument],
        variables: &mut Variables,
    ) -> Outcome<ir::Call> {
        let args = self.arguments(args, Want::Anything, variables)?;
        let played = self.lowering(cell, Setting::Rule, variables).call_of(call, args)?;
        self.check_action(played.name, Some(played.args.len()), &cell.spot(call.name.span))?;
        Ok(played)
    }

    /// Reports the mistakes of all.
    fn arguments(
        &mut self,
        args: &[Argument],
        want: Want,
        variables: &mut Variables,
    ) -> Outcome<Vec<Formula>> {
        let mut formulas = Vec::new();
        for (cell, arg) in args {
            let formula = self.lowering(cell, Setting::Rule, variables).argument(arg, want);
            formulas.extend(self.recover(formula));
        }
        if formulas.len() == args.len() { Ok(formulas) } else { Err(Stop::Quietly) }
    }
}

impl Lowering<'_, '_> {
    fn destination(&mut self, place: &Expr) -> Outcome<Formula> {
        let value = self.place(place, Want::Anything)?;
        let spot = self.spot(place.span);
        match value.kind {
            ValueKind::Variable(_) => Ok(Formula { cell: self.cell.clone(), value }),
            ValueKind::Apply(Function::Here, _) => {
                Err(bad_value(spot, "an actor cannot visit the place where it is").into())
            }
            _ => Err(bad_value(spot, "this is never a place")
                .hint("Use a variable, as in `.visit(Inn)`.")
                .into()),
        }
    }

    fn role_there(&mut self, role: &Expr) -> Outcome<Formula> {
        let value = self.word(role, Want::Anything)?;
        if value.symbol().is_none() && value.variable().is_none() {
            return Err(bad_value(self.spot(role.span), "this is never the name of a role").into());
        }
        Ok(Formula { cell: self.cell.clone(), value })
    }
}

fn not_an_action(spot: Spot) -> Stop {
    bad_value(spot, "this is not an action")
        .hint("Write, say, `wave`, `sit(Seat)` or `.wait(3)`.")
        .into()
}
