//! Lists what a rule or a condition asks about.

use std::sync::Arc;

use loiter_runtime::bytecode::{self, Trait};

use super::foregone::foregone;
use crate::cell::{Cell, Span, Spot};
use crate::ir::{
    Action, Change, Condition, Edit, Function, Query, RelationId, Rule, Test, TestKind, Value,
    ValueKind,
};

/// A smallest part of a condition.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub cell: &'a Arc<Cell>,
    pub span: Span,
    pub query: Query,
    pub args: &'a [Value],
    pub sense: Sense,
}

/// What more matches of a question do for its condition.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sense {
    Help,
    Hinder,
    Counted,
}

/// Something that rules can change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Relation(RelationId),
    States,
    Waited,
    Actions,
    Members,
    /// These two are the game's to change.
    Day,
    Offers,
}

/// All that some conditions and values read.
#[derive(Default)]
pub(super) struct Reading<'a> {
    pub questions: Vec<Question<'a>>,
    pub functions: Vec<(&'a Arc<Cell>, Function, &'a [Value])>,
}

impl<'a> Reading<'a> {
    pub fn of(conditions: impl IntoIterator<Item = &'a Condition>) -> Self {
        let mut reading = Self::default();
        for Condition { cell, test } in conditions {
            reading.test(cell, test, Sense::Help);
        }
        reading
    }

    /// In all of its cells. A removal counts as a question whose matches hinder, unless it is from afar.
    pub fn of_rule(rule: &'a Rule) -> Self {
        let mut reading = Self::of(rule.conditions());
        values_of(rule).for_each(|(cell, value)| reading.value(cell, value));
        let removals = rule.changes().filter(|change| change.removes_here());
        reading.questions.extend(removals.map(|Change { spot, relation, args, .. }| Question {
            cell: &spot.cell,
            span: spot.span,
            query: Query::Fact(*relation),
            args,
            sense: Sense::Hinder,
        }));
        reading
    }

    pub fn topics(&self) -> impl Iterator<Item = (Topic, Sense)> {
        let asked = self.questions.iter().filter_map(|question| {
            let is_ordered = matches!(question.query, Query::Oldest(_));
            Some((
                topic_of(question.query)?,
                if is_ordered { Sense::Counted } else { question.sense },
            ))
        });
        let read = self.functions.iter().filter_map(|read| topic_of_function(read.1));
        asked.chain(read.map(|topic| (topic, Sense::Counted)))
    }

    fn test(&mut self, cell: &'a Arc<Cell>, test: &'a Test, sense: Sense) {
        match &test.kind {
            TestKind::Ask(query, args) => {
                self.questions.push(Question { cell, span: test.span, query: *query, args, sense });
                args.iter().for_each(|arg| self.value(cell, arg));
            }
            TestKind::Not(inner) => {
                let opposite = match sense {
                    Sense::Help => Sense::Hinder,
                    Sense::Hinder => Sense::Help,
                    Sense::Counted => Sense::Counted,
                };
                self.test(cell, &inner.test, opposite);
            }
            TestKind::All(parts) | TestKind::Either(parts) => {
                parts.iter().for_each(|part| self.test(cell, part, sense));
            }
        }
    }

    fn value(&mut self, cell: &'a Arc<Cell>, value: &'a Value) {
        match &value.kind {
            ValueKind::Apply(function, args) => {
                self.functions.push((cell, *function, args));
                args.iter().for_each(|arg| self.value(cell, arg));
            }
            ValueKind::Count(inner) => self.test(cell, &inner.test, Sense::Counted),
            _ => {}
        }
    }
}

impl<'a> Question<'a> {
    pub fn spot(&self) -> Spot {
        self.cell.spot(self.span)
    }

    /// The fact that it looks for.
    pub fn fact(&self) -> Option<(RelationId, &'a [Value])> {
        fact_of(self.query, self.args)
    }
}

impl Change {
    pub(super) fn removes_here(&self) -> bool {
        matches!(self.edit, Edit::Remove) && self.place.is_none()
    }
}

pub(super) fn fact_of<T>(query: Query, args: &[T]) -> Option<(RelationId, &[T])> {
    Some((query.relation()?, &args[query.outputs(args.len())]))
}

pub(super) fn topic_of(query: Query) -> Option<Topic> {
    match query {
        Query::Describe(Trait::State) => Some(Topic::States),
        Query::Describe(Trait::Action) => Some(Topic::Actions),
        Query::Describe(_) | Query::AnyActor { .. } => Some(Topic::Members),
        Query::Fact(id)
        | Query::Oldest(id)
        | Query::AnyOf(id)
        | Query::ClosestOf(id)
        | Query::Afar(id) => Some(Topic::Relation(id)),
        Query::Between => Some(Topic::Day),
        Query::Place => Some(Topic::Offers),
        Query::Sense(by) => match by {
            bytecode::Sense::Formation => Some(Topic::Members),
            bytecode::Sense::Queue => Some(Topic::States),
            _ => None,
        },
        Query::InFront | Query::Compare(_) | Query::Resumed => None,
    }
}

pub(super) fn topic_of_function(function: Function) -> Option<Topic> {
    match function {
        Function::Counter(id) | Function::Afar(id) | Function::Need(id) => {
            Some(Topic::Relation(id))
        }
        Function::Waited => Some(Topic::Waited),
        Function::Day(_) => Some(Topic::Day),
        Function::Compute(_)
        | Function::Abs
        | Function::Floor
        | Function::Rand
        | Function::Distance
        | Function::Now
        | Function::Feeling(_)
        | Function::Here => None,
    }
}

/// Every value of a rule that is outside its conditions.
pub(super) fn values_of(rule: &Rule) -> impl Iterator<Item = (&Arc<Cell>, &Value)> {
    let of_actions = rule.actions().flat_map(|action| {
        let last =
            if let Action::Wait(last) | Action::Visit(_, last) = action { last } else { &None };
        action.args().iter().chain(last)
    });
    let calls = rule.modifiers.iter().chain(rule.partners.iter().flat_map(|it| &it.actions));
    let amounts = [&rule.weight, &rule.score, &rule.cost, &rule.cooldown].into_iter().flatten();
    let formulas = of_actions.chain(calls.flat_map(|call| &call.args)).chain(amounts);
    let changed =
        rule.changes().flat_map(|change| change.values().map(|value| (&change.spot.cell, value)));
    formulas.map(|formula| (&formula.cell, &formula.value)).chain(changed)
}

/// Whether two lists of arguments could be of the same fact, to go by their constants.
pub(super) fn may_match(one: &[Value], other: &[Value]) -> bool {
    one.iter().zip(other).all(|(a, b)| match (&a.kind, &b.kind) {
        (ValueKind::Constant(a), ValueKind::Constant(b)) => a == b,
        (ValueKind::Constant(_), ValueKind::Me) | (ValueKind::Me, ValueKind::Constant(_)) => false,
        _ => true,
    })
}

pub(super) fn names_me(args: &[Value]) -> bool {
    args.iter().any(|arg| matches!(arg.kind, ValueKind::Me))
}

/// A comparison of constants with a param in it is a switch that an includer sets. That it is
/// always true or always false is no mistake. The same goes for a need or a time of day
/// beside a limit that is out of its range, which without a param has a warning of its own.
pub(super) fn is_switch(cell: &Arc<Cell>, test: &Test) -> bool {
    let TestKind::Ask(Query::Compare(how), args) = &test.kind else { return false };
    let has_a_param = || cell.spot(test.span).text().contains('$');
    match foregone(*how, args) {
        Some(outcome) => !outcome.holds || has_a_param(),
        None => args.iter().all(|arg| arg.constant().is_some()) && has_a_param(),
    }
}
