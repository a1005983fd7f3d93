//! Finds conditions that try every combination of too many things.

use loiter_runtime::bytecode::{Kind, Scope, Sense, Trait};

use super::flow::{Flow, Values};
use super::questions::{fact_of, values_of};
use super::{Review, RuleId};
use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Query, Test, TestKind, Value, ValueKind, VariableSet};

/// How many there are taken to be of a kind of prop, and of anything else that the script does not limit.
const PROPS: f64 = 12.0;
const CROWD: f64 = 20.0;
/// About a millisecond, at each look.
const MOST_COMBINATIONS: f64 = 100_000.0;

struct Estimate<'r, 'a> {
    review: &'r Review<'a>,
    flow: &'r Flow<'a>,
    /// The most combinations that reach any one test.
    worst: f64,
}

pub(super) fn check(review: &mut Review, flow: &Flow) {
    let mut found: Vec<(Option<RuleId>, Spot, f64)> = Vec::new();
    let mut weigh = |rule, spot: Spot, work: &dyn Fn(&mut Estimate)| {
        let mut estimate = Estimate { review, flow, worst: 0.0 };
        work(&mut estimate);
        found.extend((estimate.worst > MOST_COMBINATIONS).then_some((rule, spot, estimate.worst)));
    };
    for (id, rule) in review.rules().filter(|(id, _)| flow.may_fire(*id)) {
        for (position, condition) in rule.conditions().enumerate() {
            let given = (1 << rule.task.as_ref().map_or(0, |task| task.arity)) - 1;
            let bound =
                if position == 0 && rule.precondition.is_some() { given } else { rule.bound };
            weigh(Some(id), condition.cell.whole(), &|estimate| {
                _ = estimate.test(&condition.test, bound, 1.0)
            });
        }
        values_of(rule).for_each(|(cell, value)| {
            weigh(Some(id), cell.spot(value.span), &|estimate| {
                estimate.value(value, rule.bound, 1.0)
            })
        });
    }
    for condition in review.script.conditions() {
        weigh(None, condition.cell.whole(), &|estimate| _ = estimate.test(&condition.test, 0, 1.0));
    }
    for (rule, spot, worst) in found {
        let many = if worst < 2e6 { "hundreds of thousands" } else { "millions" };
        let message = format!(
            "in a crowded scene this tries {many} of combinations, each time that it is looked at"
        );
        let hint = "Parts that share no variable multiply. Put each test right after the fact that it is about, drop variables that are not needed, or split the rule.";
        review.report(rule, Diagnostic::new(Code::CostlyMatch, spot, message).hint(hint));
    }
}

impl Estimate<'_, '_> {
    /// From the combinations that reach a test, those that pass it.
    fn test(&mut self, test: &Test, bound: VariableSet, reaching: f64) -> f64 {
        self.worst = self.worst.max(reaching);
        match &test.kind {
            TestKind::All(parts) => {
                let step = |(bound, reaching), part: &Test| {
                    (bound | part.variables(), self.test(part, bound, reaching))
                };
                parts.iter().fold((bound, reaching), step).1
            }
            TestKind::Either(branches) => {
                branches.iter().map(|branch| self.test(branch, bound, reaching)).fold(0.0, f64::max)
            }
            TestKind::Not(inner) => {
                self.test(&inner.test, bound, reaching);
                reaching
            }
            TestKind::Ask(query, args) => {
                args.iter().for_each(|arg| self.value(arg, bound, reaching));
                (reaching * self.matches(*query, args, bound)).max(1.0)
            }
        }
    }

    fn value(&mut self, value: &Value, bound: VariableSet, reaching: f64) {
        match &value.kind {
            ValueKind::Apply(_, args) => {
                args.iter().for_each(|arg| self.value(arg, bound, reaching))
            }
            ValueKind::Count(inner) => {
                let counted = self.test(&inner.test, bound, reaching);
                self.worst = self.worst.max(counted);
            }
            _ => {}
        }
    }

    /// How many matches a part has for each combination that reaches it.
    fn matches(&self, query: Query, args: &[Value], bound: VariableSet) -> f64 {
        let outputs = &args[query.outputs(args.len())];
        let is_open = |arg: &Value| arg.variable().is_some_and(|id| bound >> id & 1 == 0);
        let is_joined = outputs.iter().any(|arg| {
            !is_open(arg) && (arg.variables() != 0 || matches!(arg.kind, ValueKind::Me))
        });
        let actors = |roles| match self.review.capacity(roles) {
            usize::MAX => CROWD,
            most => most as f64,
        };
        match (query, fact_of(query, args)) {
            (Query::Oldest(_), _) => 1.0,
            (Query::Afar(_) | Query::Place, _) | (_, Some(_))
                if is_joined && !outputs.iter().any(is_open) =>
            {
                0.25
            }
            _ if is_joined || !outputs.iter().any(is_open) => 1.0,
            (_, Some((relation, args))) => {
                let sizes = self
                    .flow
                    .matches(relation, args)
                    .unwrap_or_default()
                    .iter()
                    .zip(args)
                    .filter(|(_, arg)| is_open(arg));
                let sizes = sizes.map(|(values, _)| match values.listed() {
                    Some(constants) => constants.len() as f64,
                    // A routine's facts may name anyone.
                    None if *values == Values::actors(values.actors)
                        && !self.review.script.lives.is_routine =>
                    {
                        actors(values.actors & self.flow.cast)
                    }
                    None if *values == Values::props() => PROPS,
                    None => CROWD,
                });
                let declared = &self.review.script.relations[relation];
                let is_the_games = declared.scope == Scope::World || declared.kind == Kind::Event;
                let at_start =
                    self.flow.changes[relation].partition_point(|(rule, _)| rule.is_none());
                sizes.product::<f64>().min(if is_the_games {
                    2.0
                } else {
                    CROWD.max(at_start as f64)
                })
            }
            (Query::Sense(Sense::Formation | Sense::Queue), _) => 1.0,
            (Query::Place | Query::Afar(_) | Query::Sense(_), _) => CROWD,
            (Query::Describe(Trait::Role), _) => actors(
                args[1].symbol().map_or(self.flow.cast, |role| self.review.script.role_set(role)),
            ),
            _ => actors(self.flow.cast),
        }
    }
}
