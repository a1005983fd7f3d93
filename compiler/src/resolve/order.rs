//! Puts the parts of a condition in running order: the leftmost whose inputs have values goes next.

use std::sync::Arc;

use loiter_runtime::bytecode::Comparison;

use super::Stop;
use super::variables::Variables;
use crate::cell::{Cell, Span};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Inner, Query, Test, TestKind, Value, ValueKind, VariableId, VariableSet};

/// Each `|` inside an `&` inside a `|` can multiply the attempts, so they are counted.
#[derive(Default)]
pub(super) struct Planner {
    attempts: usize,
}

const MOST_ATTEMPTS: usize = 1_000_000;

pub(super) enum Stuck {
    Unbound { variable: VariableId, span: Span, on_some_branches: bool },
    TooTangled,
}

type Planned<T> = Result<T, Stuck>;

impl Planner {
    /// The test in running order, and the variables that have values after it.
    pub fn test(&mut self, test: &Test, bound: VariableSet) -> Planned<(Test, VariableSet)> {
        self.attempts += 1;
        if self.attempts > MOST_ATTEMPTS {
            return Err(Stuck::TooTangled);
        }
        let (kind, after) = match &test.kind {
            TestKind::Ask(query, args) => (
                TestKind::Ask(*query, self.arguments(*query, args, bound)?),
                bound | test.variables(),
            ),
            TestKind::Not(inner) => (TestKind::Not(self.inner(inner, bound)?), bound),
            TestKind::Either(branches) => {
                let planned = branches.iter().map(|branch| self.test(branch, bound));
                let (branches, gives): (Vec<_>, Vec<_>) = planned.collect::<Planned<_>>()?;
                (
                    TestKind::Either(branches),
                    gives.into_iter().fold(VariableSet::MAX, |all, set| all & set),
                )
            }
            TestKind::All(parts) => self.all(parts, bound)?,
        };
        Ok((Test { span: test.span, kind }, after))
    }

    /// A value all of whose variables must have values already.
    pub fn value(&mut self, value: &Value, bound: VariableSet) -> Planned<Value> {
        let kind = match &value.kind {
            &ValueKind::Variable(variable) if bound >> variable & 1 == 0 => {
                return Err(Stuck::Unbound { variable, span: value.span, on_some_branches: false });
            }
            ValueKind::Apply(function, args) => ValueKind::Apply(
                *function,
                args.iter().map(|arg| self.value(arg, bound)).collect::<Planned<_>>()?,
            ),
            ValueKind::Count(inner) => ValueKind::Count(self.inner(inner, bound)?),
            other => other.clone(),
        };
        Ok(Value { span: value.span, kind })
    }

    fn arguments(
        &mut self,
        query: Query,
        args: &[Value],
        bound: VariableSet,
    ) -> Planned<Vec<Value>> {
        let is_open = |value: &Value| value.variable().is_some() && value.variables() & bound == 0;
        let is_output = |position: usize| match query {
            Query::Compare(Comparison::Equal) => position == 0 || !is_open(&args[0]),
            _ => query.outputs(args.len()).contains(&position),
        };
        let planned = args.iter().enumerate().map(|(position, arg)| {
            if is_open(arg) && is_output(position) {
                Ok(arg.clone())
            } else {
                self.value(arg, bound)
            }
        });
        planned.collect()
    }

    fn inner(&mut self, inner: &Inner, bound: VariableSet) -> Planned<Box<Inner>> {
        let missing = inner.inputs & !bound;
        if let Some((variable, span)) = first_use(&inner.test, missing) {
            return Err(Stuck::Unbound { variable, span, on_some_branches: false });
        }
        Ok(Box::new(Inner { test: self.test(&inner.test, bound)?.0, ..*inner }))
    }

    fn all(&mut self, parts: &[Test], mut bound: VariableSet) -> Planned<(TestKind, VariableSet)> {
        let (mut ordered, mut waiting) =
            (Vec::with_capacity(parts.len()), Vec::<(&Test, Stuck)>::new());
        let mut untried: Vec<&Test> = parts.iter().rev().collect();
        while let Some(part) = untried.pop() {
            match self.test(part, bound) {
                Ok((part, after)) => {
                    ordered.push(part);
                    if after != bound {
                        untried.extend(waiting.drain(..).rev().map(|(part, _)| part));
                    }
                    bound = after;
                }
                Err(Stuck::TooTangled) => return Err(Stuck::TooTangled),
                Err(stuck) => waiting.push((part, stuck)),
            }
        }
        if waiting.is_empty() {
            return Ok((TestKind::All(ordered), bound));
        }
        // In `Y > 1 & Y = X * 2` the one to blame is X.
        let offered = waiting.iter().fold(0, |set, (part, _)| set | offers(part));
        let is_root = |stuck: &Stuck| matches!(stuck, Stuck::Unbound { variable, .. } if offered >> variable & 1 == 0);
        let mut stuck = waiting
            .swap_remove(waiting.iter().position(|(_, stuck)| is_root(stuck)).unwrap_or(0))
            .1;
        if let Stuck::Unbound { variable, on_some_branches, .. } = &mut stuck {
            *on_some_branches |= ordered.iter().any(|part| part.variables() >> *variable & 1 == 1);
        }
        Err(stuck)
    }
}

impl Stuck {
    pub fn explain(self, cell: &Arc<Cell>, variables: &Variables) -> Stop {
        match self {
            Self::Unbound { span, on_some_branches, .. } => {
                variables.unbound(cell.spot(span), on_some_branches)
            }
            Self::TooTangled => Diagnostic::new(
                Code::OverLimit,
                cell.whole(),
                "this condition is too tangled to put in order",
            )
            .hint("Put the parts that give values first, or split the rule at a `|`.")
            .into(),
        }
    }
}

/// The variables to which a part would give values, if it could run.
fn offers(test: &Test) -> VariableSet {
    let TestKind::Ask(query, args) = &test.kind else { return 0 };
    let outputs =
        if *query == Query::Compare(Comparison::Equal) { 0..1 } else { query.outputs(args.len()) };
    args[outputs].iter().filter_map(Value::variable).fold(0, |set, id| set | 1 << id)
}

fn first_use(test: &Test, among: VariableSet) -> Option<(VariableId, Span)> {
    fn in_value(value: &Value, among: VariableSet) -> Option<(VariableId, Span)> {
        match &value.kind {
            &ValueKind::Variable(id) => (among >> id & 1 == 1).then_some((id, value.span)),
            ValueKind::Apply(_, args) => args.iter().find_map(|arg| in_value(arg, among)),
            ValueKind::Count(inner) => first_use(&inner.test, among),
            ValueKind::Constant(_) | ValueKind::Wildcard | ValueKind::Me => None,
        }
    }
    match &test.kind {
        _ if among == 0 => None,
        TestKind::Ask(_, args) => args.iter().find_map(|arg| in_value(arg, among)),
        TestKind::Not(inner) => first_use(&inner.test, among),
        TestKind::All(parts) | TestKind::Either(parts) => {
            parts.iter().find_map(|part| first_use(part, among))
        }
    }
}
