//! Works out a script's params, after its includes have been merged.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::values::Want;
use super::{Merged, Outcome, Resolver, Stop};
use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::Constant;
use crate::names::folded;
use crate::syntax::{Assignment, Expr, ExprKind, Ident, Item, parse_list};
use crate::table::Declaration;

struct Param<'a> {
    key: String,
    cell: &'a Arc<Cell>,
    name: Spot,
    value: Option<Expr>,
}

impl Resolver<'_> {
    /// Gives the first param that has no value, if there is one.
    pub(super) fn declare_params(&mut self, merged: &Merged) -> Option<Spot> {
        let mut params: Vec<Param> = Vec::new();
        let mut by_name = FxHashMap::default();
        for param in self.written_params(merged) {
            let at = *by_name.entry(param.key.clone()).or_insert(params.len());
            match params.get_mut(at) {
                None => params.push(param),
                Some(winner) if winner.value.is_none() && param.value.is_some() => *winner = param,
                Some(winner)
                    if winner.cell.origin == param.cell.origin && param.value.is_some() =>
                {
                    let message = format!("the param `{}` is given twice", param.name.text());
                    self.report.push(
                        Diagnostic::new(Code::Duplicate, param.name, message)
                            .also(winner.name.clone(), "the first"),
                    );
                }
                Some(_) => {}
            }
        }
        self.params = by_name.keys().map(|key| (key.clone(), None)).collect();
        self.work_out(&params, &by_name);
        params.into_iter().find(|param| param.value.is_none()).map(|param| param.name)
    }

    pub(super) fn param(&self, name: &Ident, cell: &Arc<Cell>) -> Outcome<Constant> {
        let Some(value) = self.params.get(&folded(&name.text)) else {
            return Err(self.undeclared(|| {
                let mut known: Vec<&String> = self.params.keys().take(1000).collect();
                known.sort();
                Diagnostic::new(
                    Code::UnknownParam,
                    cell.spot(name.span),
                    format!("there is no param `{}`", name.text),
                )
                .suggest(&name.text, known)
                .or_hint(format!("Declare it: `param` with the value `{} = ...`.", name.text))
            }));
        };
        value.clone().ok_or(Stop::Quietly)
    }

    fn written_params<'m>(&mut self, merged: &Merged<'m>) -> Vec<Param<'m>> {
        let declarations = merged
            .by_precedence
            .iter()
            .flat_map(|document| document.records())
            .filter_map(|r| r.declaration());
        let mut params = Vec::new();
        for (_, cell) in declarations.filter(|(kind, _)| *kind == Declaration::Param) {
            let (items, sound) = parse_list(cell, self.report);
            self.incomplete |= !sound;
            for item in items {
                let param = param_of(cell, item);
                params.extend(self.recover(param));
            }
        }
        params
    }

    /// Depth first, with a stack of its own, since a chain of params can be of any length.
    fn work_out(&mut self, params: &[Param], by_name: &FxHashMap<String, usize>) {
        let (mut begun, mut done) = (FxHashSet::default(), FxHashSet::default());
        let mut stack: Vec<usize> = (0..params.len()).rev().collect();
        while let Some(&at) = stack.last() {
            let Param { key, cell, value, .. } = &params[at];
            if begun.insert(at) {
                let mut used = Vec::new();
                value.iter().for_each(|value| params_in(value, &mut used));
                for (name, &other) in
                    used.iter().filter_map(|name| Some((name, by_name.get(&folded(&name.text))?)))
                {
                    if !begun.contains(&other) {
                        stack.push(other);
                    } else if !done.contains(&other) {
                        let message =
                            format!("the param `{}` is worked out from itself", name.text);
                        self.report.push(Diagnostic::new(
                            Code::ParamCycle,
                            cell.spot(name.span),
                            message,
                        ));
                    }
                }
                continue;
            }
            stack.pop();
            if let Some(value) = value.as_ref().filter(|_| !done.contains(&at)) {
                let constant = self.constant(cell, value, Want::Anything);
                let constant = self.recover(constant);
                self.params.insert(key.clone(), constant);
            }
            done.insert(at);
        }
    }
}

fn param_of(cell: &Arc<Cell>, item: Item) -> Outcome<Param<'_>> {
    let span = item.span();
    let name = if let ExprKind::Param(name) = &item.head.kind {
        Some(name)
    } else {
        item.head.bare_name()
    };
    match (name, item.assignment) {
        (Some(name), assignment @ (None | Some((Assignment::Set, _)))) => Ok(Param {
            key: folded(&name.text),
            cell,
            name: cell.spot(name.span),
            value: assignment.map(|(_, value)| value),
        }),
        _ => Err(Diagnostic::new(Code::BadValue, cell.spot(span), "this is not a param")
            .hint("Write a name and its value, as in `price = 3`, or in a template just the name.")
            .into()),
    }
}

fn params_in<'e>(expr: &'e Expr, found: &mut Vec<&'e Ident>) {
    if let ExprKind::Param(name) = &expr.kind {
        found.push(name);
    }
    expr.children().iter().for_each(|child| params_in(child, found));
}
