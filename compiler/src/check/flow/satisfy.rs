//! Whether a condition could hold, with what is known so far to be possible.

use std::sync::Arc;

use loiter_runtime::bytecode::{Comparison, Kind, Scope, Sense, Trait};

use super::super::RoleSet;
use super::super::questions::{fact_of, is_switch, may_match};
use super::{Flow, Values};
use crate::cell::Cell;
use crate::ir::{Condition, Edit, Function, Query, Test, TestKind, Value, ValueKind, mirrored};

/// What each variable might be, and which roles `.me` might have.
#[derive(Clone)]
pub(in crate::check) struct Bindings {
    variables: Vec<Values>,
    pub me: RoleSet,
}

impl Bindings {
    pub fn open(variables: usize, me: RoleSet) -> Self {
        Self { variables: vec![Values::anything(); variables], me }
    }

    /// Says whether there is anything left for `arg` to be.
    fn narrow(&mut self, arg: &Value, to: Values) -> bool {
        let is_possible = !to.is_empty();
        match arg.kind {
            ValueKind::Variable(id) => self.variables[id] = to,
            ValueKind::Me => self.me = to.actors,
            _ => {}
        }
        is_possible
    }

    fn join(mut self, other: Self) -> Self {
        self.variables
            .iter_mut()
            .zip(&other.variables)
            .for_each(|(own, other)| _ = own.join(other));
        Self { me: self.me | other.me, ..self }
    }
}

impl Flow<'_> {
    /// Narrows the bindings to those with which it could hold. If none, gives the part to blame.
    pub fn satisfy<'c>(
        &self,
        condition: &'c Condition,
        bindings: &mut Bindings,
    ) -> Result<(), &'c Test> {
        self.test(&condition.cell, &condition.test, bindings)
    }

    pub fn test<'t>(
        &self,
        cell: &Arc<Cell>,
        test: &'t Test,
        bindings: &mut Bindings,
    ) -> Result<(), &'t Test> {
        let could_hold = match &test.kind {
            _ if is_switch(cell, test) => true,
            TestKind::All(parts) => {
                return parts.iter().try_for_each(|part| self.test(cell, part, bindings));
            }
            TestKind::Either(branches) => {
                let outcomes = branches.iter().filter_map(|branch| {
                    let mut own = bindings.clone();
                    self.test(cell, branch, &mut own).ok().map(|()| own)
                });
                outcomes.reduce(Bindings::join).map(|joined| *bindings = joined).is_some()
            }
            TestKind::Not(inner) => self.could_fail(&inner.test, bindings),
            TestKind::Ask(query, args) => self.ask(*query, args, bindings),
        };
        if could_hold { Ok(()) } else { Err(test) }
    }

    pub fn values(&self, value: &Value, bindings: &Bindings) -> Values {
        match &value.kind {
            ValueKind::Constant(constant) => Values::just(constant.clone()),
            ValueKind::Variable(id) => bindings.variables[*id].clone(),
            ValueKind::Wildcard => Values::anything(),
            ValueKind::Me => Values::actors(bindings.me),
            ValueKind::Apply(Function::Counter(relation), _) => self.counters[*relation].clone(),
            ValueKind::Apply(Function::Here, _) => Values::places(),
            ValueKind::Apply(..) | ValueKind::Count(_) => Values::numbers(),
        }
    }

    fn ask(&self, query: Query, args: &[Value], bindings: &mut Bindings) -> bool {
        let mut narrow =
            |arg: &Value, to: &Values| bindings.narrow(arg, self.values(arg, bindings).meet(to));
        if let Some((relation, args)) = fact_of(query, args) {
            let found = self.matches(relation, args);
            return found
                .is_some_and(|found| args.iter().zip(found).all(|(arg, to)| narrow(arg, to)));
        }
        match query {
            Query::AnyActor { .. } => narrow(&args[0], &Values::actors(self.cast)),
            Query::Describe(Trait::Place) => {
                narrow(&args[0], &Values::actors(RoleSet::MAX))
                    && narrow(&args[1], &Values::places())
            }
            // A routine asks about actors in the scenes of other scripts.
            Query::Describe(_) if self.script.lives.is_routine => {
                narrow(&args[0], &Values::actors(RoleSet::MAX))
                    && narrow(&args[1], &Values::words())
            }
            Query::Sense(Sense::Near) => narrow(&args[0], &Values::actors(RoleSet::MAX)),
            // Points are no kind of their own here, so the finds could be anything.
            Query::Sense(by) => args[by.outputs()].iter().all(|it| narrow(it, &Values::anything())),
            Query::Place => {
                narrow(&args[0], &Values::words()) && narrow(&args[1], &Values::places())
            }
            // Other scripts and the game may raise anything there.
            Query::Afar(_) => args[0].constant().is_some() || narrow(&args[0], &Values::places()),
            Query::Describe(by) => {
                let roles = match (by, args[1].symbol()) {
                    (Trait::Role, Some(role)) => self.script.role_set(role),
                    (Trait::State, Some(state)) => self.reaching(state),
                    (Trait::Action, Some(action)) if !self.actions.contains(&action) => 0,
                    _ => self.cast,
                };
                narrow(&args[0], &Values::actors(roles & self.cast))
                    && narrow(&args[1], &Values::words())
            }
            Query::Compare(how) => {
                self.compare(how, &args[0], &args[1], bindings)
                    && self.compare(mirrored(how), &args[1], &args[0], bindings)
            }
            Query::InFront | Query::Between | Query::Resumed => true,
            Query::Fact(_) | Query::Oldest(_) | Query::AnyOf(_) | Query::ClosestOf(_) => true,
        }
    }

    fn compare(
        &self,
        how: Comparison,
        left: &Value,
        right: &Value,
        bindings: &mut Bindings,
    ) -> bool {
        let possible = self.values(left, bindings).comparing(how, &self.values(right, bindings));
        bindings.narrow(left, possible)
    }

    fn could_fail(&self, test: &Test, bindings: &mut Bindings) -> bool {
        match &test.kind {
            TestKind::Ask(Query::Describe(Trait::Role), args)
                if matches!(args[0].kind, ValueKind::Me) && !self.script.lives.is_routine =>
            {
                bindings.me &= !args[1].symbol().map_or(0, |role| self.script.role_set(role));
                bindings.me != 0
            }
            TestKind::Ask(Query::Fact(relation), args) => !self.is_permanent(*relation, args),
            _ => true,
        }
    }

    /// Whether a fact that matches is there from the scene's start, and nothing removes it.
    fn is_permanent(&self, relation: usize, args: &[Value]) -> bool {
        const MOST_CHANGES: usize = 64;
        let (declared, changes) = (&self.script.relations[relation], &self.changes[relation]);
        let is_plain =
            |arg: &Value| matches!(arg.kind, ValueKind::Constant(_) | ValueKind::Wildcard);
        let is_removed = |fact: &[Value]| {
            changes.iter().any(|(_, change)| {
                matches!(change.edit, Edit::Remove) && may_match(fact, &change.args)
            })
        };
        (declared.scope, declared.kind) == (Scope::Scene, Kind::Fact)
            && changes.len() <= MOST_CHANGES
            && args.iter().all(is_plain)
            && self.raisers(relation, args).any(|(rule, fact)| {
                rule.is_none() && fact.args.iter().all(is_plain) && !is_removed(&fact.args)
            })
    }
}
