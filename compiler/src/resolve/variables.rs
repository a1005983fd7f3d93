//! Tells which variables of a rule are the same one.
//!
//! A variable belongs to the outermost condition in which it occurs other than under `!` or in
//! `.count`. So the `Who` of `!taken(Seat, Who)` is that negation's own, and stands for "any".

use loiter_runtime::limits;

use super::built_ins::{BuiltIn, Meaning};
use super::{Outcome, Stop, over_limit};
use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Prompt, Variable, VariableId, VariableSet};
use crate::names::two_names;
use crate::spelling::{folded, is_one_name};
use crate::syntax::{Expr, ExprKind, Ident};

#[derive(Default)]
pub(super) struct Variables {
    pub all: Vec<Variable>,
    /// By folded name, outermost first.
    visible: Vec<(String, VariableId)>,
    /// Those that the precondition gives a value on every branch, and on only some.
    pub bound: VariableSet,
    pub partly_bound: VariableSet,
    /// The precondition has a mistake, so nothing is known about them.
    pub in_doubt: bool,
    /// The rule's `.line`, once it has been met.
    pub prompt: Option<Prompt>,
}

impl Variables {
    /// Brings in the variables that belong to `condition`, and gives the mark for [`Self::close`].
    pub fn open(&mut self, condition: &Expr, counted: bool, spot: &Spot) -> Outcome<usize> {
        let (mark, mut direct) = (self.visible.len(), Vec::new());
        collect(condition, false, &mut direct);
        for name in direct {
            let key = folded(&name.text);
            if self.visible.iter().all(|(known, _)| *known != key) {
                let id = self.add(&name.text, counted, spot)?;
                self.visible.push((key, id));
            }
        }
        Ok(mark)
    }

    /// Brings in a variable that has its value from the start. One without a name cannot be used.
    pub fn add_given(&mut self, name: Option<&Ident>, spot: &Spot) -> Outcome<VariableId> {
        let id = self.add(name.map_or("_", |name| &name.text), false, spot)?;
        self.visible.extend(name.map(|name| (folded(&name.text), id)));
        self.all[id].uses += 1;
        self.bound |= 1 << id;
        Ok(id)
    }

    pub fn knows(&self, name: &Ident) -> bool {
        self.visible.iter().any(|(known, _)| *known == folded(&name.text))
    }

    pub fn close(&mut self, mark: usize) {
        self.visible.truncate(mark);
    }

    pub fn add(&mut self, name: &str, counted: bool, spot: &Spot) -> Outcome<VariableId> {
        if self.all.len() == limits::VARIABLES {
            return Err(
                over_limit(spot.clone(), limits::VARIABLES, "variables in this rule").into()
            );
        }
        self.all.push(Variable { name: name.to_owned(), uses: 0, counted });
        Ok(self.all.len() - 1)
    }

    pub fn use_of(&mut self, name: &Ident, spot: Spot) -> Outcome<VariableId> {
        let key = folded(&name.text);
        match self.visible.iter().find(|(known, _)| *known == key) {
            Some(&(_, id)) if !is_one_name(&name.text, &self.all[id].name) => {
                Err(two_names(&name.text, &self.all[id].name, spot).into())
            }
            Some(&(_, id)) if self.partly_bound >> id & 1 == 0 => {
                self.all[id].uses += 1;
                Ok(id)
            }
            found => Err(self.unbound(spot, found.is_some())),
        }
    }

    /// The error for the variable at `spot`.
    pub fn unbound(&self, spot: Spot, on_some_branches: bool) -> Stop {
        if self.in_doubt {
            return Stop::Quietly;
        }
        let name = spot.text().to_owned();
        let error =
            Diagnostic::new(Code::UnboundVariable, spot, format!("nothing gives `{name}` a value"));
        let is_visible = self.visible.iter().any(|(known, _)| *known == folded(&name));
        let is_hidden =
            !is_visible && self.all.iter().any(|other| folded(&other.name) == folded(&name));
        Stop::Error(if on_some_branches {
            error.hint(format!(
                "A `|` gives a value only to what all its branches name, and one has no `{name}`."
            ))
        } else if is_hidden {
            error.hint(format!("Under `!` or in `.count`, `{name}` only stands for \"any\". Name it in a plain fact too."))
        } else {
            let lower = name.to_lowercase();
            error.suggest(&name, self.all.iter().map(|other| &other.name)).or_hint(format!(
                "A word with a capital is a variable. Name it in a fact of the precondition, \
                 or write `{lower}` if you mean the word or a counter."
            ))
        })
    }
}

/// Finds the variables of a condition or value, but for those under `!` or in `.count`.
fn collect<'e>(expr: &'e Expr, is_value: bool, found: &mut Vec<&'e Ident>) {
    if let Some(name) = expr.variable().filter(|_| is_value) {
        return found.push(name);
    }
    let (skipped, are_values) = match &expr.kind {
        ExprKind::Not(_) => return,
        ExprKind::All(_) | ExprKind::Either(_) => (0, false),
        ExprKind::Call(call) => match BuiltIn::meant_by(call).map(|built_in| built_in.meaning) {
            Some(Meaning::Count) => return,
            Some(Meaning::Oldest) => (0, false),
            Some(Meaning::At) => {
                call.args.iter().take(1).for_each(|place| collect(place, true, found));
                (1, is_value)
            }
            Some(Meaning::AnyOf | Meaning::ClosestOf) => (1, true),
            _ => (0, true),
        },
        _ => (0, true),
    };
    expr.children().iter().skip(skipped).for_each(|child| collect(child, are_values, found));
}
