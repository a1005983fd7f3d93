//! Finds variables that are used as numbers, though no fact could ever give them one.

use std::sync::Arc;

use loiter_runtime::bytecode::Comparison;

use super::Review;
use super::flow::{Bindings, Flow};
use super::questions::values_of;
use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Action, Edit, Function, Query, Rule, Test, TestKind, Value, ValueKind};

struct Search<'f, 'a> {
    flow: &'f Flow<'a>,
    /// Each variable, and what it is instead.
    found: Vec<(Spot, String)>,
}

pub(super) fn check(review: &mut Review, flow: &Flow) {
    let script = review.script;
    let search = |flow| {
        let mut search = Search { flow, found: Vec::new() };
        script.rules.iter().for_each(|rule| search.rule(rule));
        for declared in script.when.iter().chain(&script.never).chain(&script.possible) {
            search.test(
                &declared.content.cell,
                &declared.content.test,
                &mut Bindings::open(declared.variables.len(), 0),
            );
        }
        search.found
    };
    // This stops the build, so a rule that cannot fire yet still counts as a source of numbers.
    let generous = if search(flow).is_empty() { None } else { flow.with_every_rule() };
    for (spot, what) in generous.iter().flat_map(search) {
        let message = format!("`{}` is {what} here, and never a number", spot.text());
        let hint = "See that the arguments are in the same order as where the fact is raised.";
        review.report(None, Diagnostic::new(Code::NotANumber, spot, message).hint(hint));
    }
}

impl Search<'_, '_> {
    fn rule(&mut self, rule: &Rule) {
        let mut bindings = Bindings::open(rule.variables.len(), rule.roles);
        if rule
            .precondition
            .as_ref()
            .is_some_and(|pre| !self.test(&pre.cell, &pre.test, &mut bindings))
        {
            return;
        }
        for condition in rule.until.iter().chain(&rule.only_while).chain(rule.goals()) {
            self.test(&condition.cell, &condition.test, &mut bindings.clone());
        }
        values_of(rule).for_each(|(cell, value)| self.sums_in(cell, value, &bindings));
        let waits = rule.actions().filter_map(|action| match action {
            Action::Wait(seconds) => seconds.as_ref(),
            _ => None,
        });
        for formula in
            waits.chain(&rule.weight).chain(&rule.score).chain(&rule.cost).chain(&rule.cooldown)
        {
            self.require_number(&formula.cell, &formula.value, &bindings);
        }
        for change in rule.changes() {
            if let Edit::Count(_, amount) = &change.edit {
                self.require_number(&change.spot.cell, amount, &bindings);
            }
        }
    }

    /// Says whether it could hold.
    fn test(&mut self, cell: &Arc<Cell>, test: &Test, bindings: &mut Bindings) -> bool {
        match &test.kind {
            TestKind::All(parts) => {
                return parts.iter().all(|part| self.test(cell, part, bindings));
            }
            TestKind::Either(branches) => branches
                .iter()
                .for_each(|branch| _ = self.test(cell, branch, &mut bindings.clone())),
            TestKind::Not(inner) => _ = self.test(cell, &inner.test, &mut bindings.clone()),
            TestKind::Ask(query, args) => {
                args.iter().for_each(|arg| self.sums_in(cell, arg, bindings));
                if *query == Query::Between
                    || matches!(query, Query::Compare(how) if !matches!(how, Comparison::Equal | Comparison::NotEqual))
                {
                    args.iter().for_each(|arg| self.require_number(cell, arg, bindings));
                }
            }
        }
        self.flow.test(cell, test, bindings).is_ok()
    }

    fn sums_in(&mut self, cell: &Arc<Cell>, value: &Value, bindings: &Bindings) {
        match &value.kind {
            ValueKind::Apply(function, args) => {
                args.iter().for_each(|arg| self.sums_in(cell, arg, bindings));
                if !matches!(
                    function,
                    Function::Distance
                        | Function::Counter(_)
                        | Function::Afar(_)
                        | Function::Need(_)
                        | Function::Feeling(_)
                ) {
                    args.iter().for_each(|arg| self.require_number(cell, arg, bindings));
                }
            }
            ValueKind::Count(inner) => _ = self.test(cell, &inner.test, &mut bindings.clone()),
            _ => {}
        }
    }

    fn require_number(&mut self, cell: &Arc<Cell>, value: &Value, bindings: &Bindings) {
        let values = self.flow.values(value, bindings);
        if !values.is_empty() && !values.has_numbers() {
            self.found.push((cell.spot(value.span), values.describe()));
        }
    }
}
