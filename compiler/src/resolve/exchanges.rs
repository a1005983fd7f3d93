//! Resolves `SPEAKER`, `THEN` and `.converse`.

use super::plain_cells::bad_value;
use super::values::{Lowering, Want};
use super::{Outcome, Resolver};
use crate::cell::Spot;
use crate::ir::{Action, Call, Formula, Line, ValueKind, VariableId};
use crate::syntax::{Expr, parse_value};

impl Resolver<'_> {
    /// A `THEN` may name a group that comes later, so this waits until all are known.
    pub(super) fn check_sequels(&mut self, lines: &[Line]) {
        for (call, spot) in lines.iter().filter_map(|line| line.then.as_ref()) {
            let known = self.use_group(call.name, call.args.len(), spot);
            self.recover(known);
        }
    }
}

impl Lowering<'_, '_> {
    /// The argument of a `.converse`.
    pub fn conversation(&mut self, group: &Expr) -> Outcome<Action> {
        let (call, spot) = self.group_call(group)?;
        self.resolver.use_group(call.name, call.args.len(), &spot)?;
        Ok(Action::Converse(
            call,
            ["say", "listen"].map(|name| self.resolver.names.intern(name, &spot)),
        ))
    }

    /// The cell under `THEN`.
    pub fn sequel(&mut self) -> Outcome<(Call, Spot)> {
        self.group_call(&parse_value(self.cell)?)
    }

    /// The cell under `SPEAKER`, in a line whose group has so many arguments. `None` for `.me`.
    pub fn speaker(&mut self, arity: usize) -> Outcome<Option<VariableId>> {
        let expr = parse_value(self.cell)?;
        let is_known = expr.variable().is_none_or(|name| self.variables.knows(name));
        match is_known
            .then(|| self.value(&expr, Want::Anything))
            .transpose()?
            .map(|value| value.kind)
        {
            Some(ValueKind::Me) => Ok(None),
            Some(ValueKind::Variable(id)) if id < arity => Ok(Some(id)),
            _ => {
                let variables =
                    self.variables.all.iter().take(arity).map(|variable| &variable.name);
                Err(bad_value(self.cell.whole(), format!("`{}` is not a variable of this line's group", self.cell.text))
                    .suggest(&self.cell.text, variables)
                    .or_hint("For the group `reply(Other)`, write `Other`. Blank is whoever started the conversation.")
                    .into())
            }
        }
    }

    pub fn group_call(&mut self, asked: &Expr) -> Outcome<(Call, Spot)> {
        let (name, args) = self.named_call(asked)?;
        let hint = "Give it a name in the condition first, as in `Left = stock(bun)`.";
        let args = args.iter().map(|arg| {
            Ok(Formula { value: self.plain_value(arg, hint)?, cell: self.cell.clone() })
        });
        Ok((Call { name, args: args.collect::<Outcome<_>>()? }, self.spot(asked.span)))
    }
}
