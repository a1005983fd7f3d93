//! Works out a script's params, after its includes have been merged.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ranges::is_plain_difference;
use super::values::Want;
use super::{Merged, Outcome, Resolver, Stop};
use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::ir::Constant;
use crate::names::merged_names;
use crate::spelling::folded;
use crate::syntax::{Assignment, Expr, ExprKind, Ident, Item, parse_list};
use crate::table::Declaration;
use crate::tuning::{Knob, WrittenParam};

/// A param as the rest of the script sees it.
pub(super) struct Declared {
    pub name: Spot,
    /// `None` if it is missing or wrong.
    pub value: Option<Constant>,
    /// Its value as it is written, if that is such as `30 - 60`.
    pub difference: Option<Spot>,
}

struct Param<'a> {
    key: String,
    cell: &'a Arc<Cell>,
    name: Spot,
    value: Option<Expr>,
}

impl Resolver<'_> {
    /// Gives the first param that has no value, if there is one, and the warnings about params.
    pub(super) fn declare_params(
        &mut self,
        merged: &Merged,
        tuned: &[(Knob, f64)],
    ) -> (Option<Spot>, Vec<Diagnostic>) {
        let mut params: Vec<Param> = Vec::new();
        let mut by_name = FxHashMap::default();
        let written = self.written_params(merged);
        let warnings = unfilled(&written, merged);
        for param in written {
            let at = *by_name.entry(param.key.clone()).or_insert(params.len());
            let clash = params.get(at).and_then(|other| merged_names(&param.name, &other.name));
            match params.get_mut(at) {
                _ if clash.is_some() => self.report.extend(clash),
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
        let script_of = |cell: &Cell| {
            let document = merged.by_precedence.iter().find(|it| it.origin == cell.origin);
            document.map_or("", |it| &it.name)
        };
        for Param { cell, name, value, .. } in params.iter_mut().filter(|_| !tuned.is_empty()) {
            let given = tuned.iter().find(|(knob, _)| knob.turns(name.text(), script_of(cell)));
            if let Some((value, &(_, number))) = value.as_mut().zip(given) {
                value.kind = ExprKind::Number(number);
            }
        }
        let declared = |Param { key, cell, name, value }: &Param| {
            let difference = value.as_ref().filter(|value| is_plain_difference(value));
            let difference = difference.map(|value| cell.spot(value.span));
            (key.clone(), Declared { name: name.clone(), value: None, difference })
        };
        self.params = params.iter().map(declared).collect();
        self.work_out(&params, &by_name);
        let written = params.iter().filter_map(|Param { key, cell, name, value }| {
            Some(WrittenParam {
                name: name.text().into(),
                script: script_of(cell).into(),
                number: self.params[key].value.as_ref().and_then(Constant::number),
                value: cell.spot(value.as_ref()?.span),
            })
        });
        self.written_params = written.collect();
        (params.into_iter().find(|param| param.value.is_none()).map(|param| param.name), warnings)
    }

    pub(super) fn param(&self, name: &Ident, cell: &Arc<Cell>) -> Outcome<Constant> {
        let Some(param) = self.params.get(&folded(&name.text)) else {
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
        merged_names(&cell.spot(name.span), &param.name).map_or(Ok(()), Err)?;
        param.value.clone().ok_or(Stop::Quietly)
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
                self.params.entry(key.clone()).and_modify(|param| param.value = constant);
            }
            done.insert(at);
        }
    }
}

/// An includer that misses a param becomes a template itself, and drops out of the build unnoticed.
fn unfilled(written: &[Param], merged: &Merged) -> Vec<Diagnostic> {
    const MOST_COMPARED: usize = 200;
    let root = merged.by_precedence[0];
    let (own, included): (Vec<_>, Vec<_>) =
        written.iter().take(MOST_COMPARED).partition(|param| param.cell.origin == root.origin);
    let declares = |params: &[&Param], key: &str| params.iter().any(|param| param.key == key);
    let left: Vec<&Param> =
        included.iter().copied().filter(|param| !declares(&own, &param.key)).collect();
    let cells = || {
        merged.entries.iter().filter_map(|entry| entry.record()).flat_map(|record| &record.cells)
    };
    let slips = own.iter().filter(|param| !declares(&included, &param.key)).filter_map(|param| {
        let meant = closest(&param.key, left.iter().map(|other| other.name.text()))?;
        let mention = format!("${}", param.key);
        cells().all(|(_, cell)| !folded(&cell.text).contains(&mention)).then(|| {
            let message = format!("nothing uses the param `{}`", param.name.text());
            Diagnostic::new(Code::UnfilledParam, param.name.clone(), message)
                .hint(format!("Did you mean `{meant}`?"))
        })
    });
    let slips: Vec<Diagnostic> = slips.collect();
    let has_value =
        |key: &str| written.iter().any(|param| param.key == key && param.value.is_some());
    let is_template = own.iter().any(|param| !has_value(&param.key));
    let include = root
        .records()
        .filter_map(|record| record.declaration())
        .find(|row| row.0 == Declaration::Include);
    match left.iter().find(|param| !has_value(&param.key)).zip(include) {
        Some((open, (_, include))) if slips.is_empty() && !is_template => {
            let name = open.name.text();
            let message = format!(
                "the included param `{name}` gets no value, so this script is a template too, and never runs"
            );
            let hint = format!(
                "Declare `param` with `{name} = ...`, or with just `{name}` if this is meant as a template."
            );
            vec![
                Diagnostic::new(Code::UnfilledParam, include.whole(), message)
                    .also(open.name.clone(), "it needs this")
                    .hint(hint),
            ]
        }
        _ => slips,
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
