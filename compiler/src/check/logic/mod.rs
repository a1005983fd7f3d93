//! Conditions as logic, where the order of parts and the names of variables no longer count.

mod prove;

use std::hash::BuildHasher;
use std::sync::Arc;

use loiter_runtime::bytecode::Comparison;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) use prove::Prover;

use super::hours::Hours;
use super::questions::{Topic, is_switch, topic_of, topic_of_function};
use crate::cell::Cell;
use crate::ir::{
    Constant, Function, Query, Rule, Script, Test, TestKind, Value, ValueKind, VariableSet, members,
};

/// Whose variable it is, and its number there.
pub(super) type Variable = (usize, usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Term {
    Constant(Constant),
    Me,
    Variable(Variable),
    Apply(Function, Vec<Term>),
    Count(Block),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Claim {
    Ask(Query, Vec<Term>),
    Not(Block),
    Either(Vec<Vec<Claim>>),
    /// A test of params, by its text. It might be either true or false.
    Switch(String),
    /// The time of day is one of these.
    During(Hours),
    /// The actor would be let in at a place, and in a role if there is a second term.
    Room(Vec<Term>),
}

/// There are values for its own variables with which all its claims are true.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Block {
    pub own: Vec<Variable>,
    pub claims: Vec<Claim>,
}

/// By rule: its `DURING`, its precondition, and room for its visits. A check takes a rule's away once it finds that the rule never fires.
pub(super) type Preconditions = Vec<Option<Block>>;

/// Each of these costs a pass over its block, so a block has only so many worked out.
const MOST_EQUALITIES: usize = 16;

/// The owners of the variables of a `.count` count down from here, by how deep its `.count`s go.
const COUNTED: usize = usize::MAX;

pub(super) fn preconditions(script: &Script) -> Preconditions {
    script.rules.iter().enumerate().map(|(id, rule)| Some(Block::of_rule(id, rule))).collect()
}

/// The times of day at which all of these can be true.
pub(super) fn hours_of(claims: &[Claim]) -> Hours {
    claims.iter().fold(Hours::all_day(), |all, claim| match claim {
        Claim::During(hours) => all.and(hours),
        _ => all,
    })
}

impl Block {
    /// All of `parts` together. The variables of `owner` in `outer` have values already.
    pub fn of<'t>(
        owner: usize,
        cell: &Arc<Cell>,
        parts: impl IntoIterator<Item = &'t Test>,
        outer: VariableSet,
    ) -> Self {
        let parts: Vec<&Test> = parts.into_iter().collect();
        let own = parts.iter().fold(0, |set, part| set | part.variables()) & !outer;
        Translator::new(owner, cell).block(&parts, own, Vec::new())
    }

    fn of_rule(id: usize, rule: &Rule) -> Self {
        let cell = rule.precondition.as_ref().map_or(&rule.anchor, |pre| &pre.cell);
        let mut translator = Translator::new(id, cell);
        let rooms = rule.visits().map(|(place, role)| {
            let values = [place].into_iter().chain(role).map(|it| it.value.clone());
            Claim::Room(translator.terms(&values.collect::<Vec<_>>()))
        });
        let rooms = rooms.collect();
        let parts: Vec<&Test> = rule.requirements().map(|condition| &condition.test).collect();
        translator.block(&parts, parts.iter().fold(0, |set, part| set | part.variables()), rooms)
    }

    pub fn map(&self, change: &impl Fn(Variable) -> Option<Term>) -> Self {
        Self { own: self.own.clone(), claims: map_claims(&self.claims, change) }
    }

    /// Every mention, in order.
    fn variables(&self) -> Vec<Variable> {
        let mut found = Vec::new();
        self.claims.iter().for_each(|claim| claim.visit(&mut |term| found.extend(term.variable())));
        found
    }

    /// Writes `X = value` into the other claims, so that `dish(X) & X = tea` is `dish(tea)`.
    fn work_out_equalities(&mut self) {
        for _ in 0..MOST_EQUALITIES {
            let defines = |(at, claim): (usize, &Claim)| {
                let Claim::Ask(Query::Compare(Comparison::Equal), sides) = claim else {
                    return None;
                };
                [(0, 1), (1, 0)].into_iter().find_map(|(one, other)| {
                    match (&sides[one], &sides[other]) {
                        (Term::Variable(variable), value)
                            if self.own.contains(variable) && value.is_simple() =>
                        {
                            (!value.variables().contains(variable))
                                .then(|| (at, *variable, value.clone()))
                        }
                        _ => None,
                    }
                })
            };
            let Some((at, variable, value)) = self.claims.iter().enumerate().find_map(defines)
            else {
                return;
            };
            // A sum can have a fault, so `sum = sum` stays to say that this one has none.
            if !matches!(value, Term::Apply(..)) {
                self.claims.remove(at);
            }
            self.own.retain(|own| *own != variable);
            *self = self.map(&|found| (found == variable).then(|| value.clone()));
        }
    }

    /// Sorts the claims and numbers the variables, so that two counts of one thing are equal.
    fn canonical(mut self, owner: usize) -> Self {
        let mut uses = FxHashMap::default();
        self.variables().into_iter().for_each(|found| *uses.entry(found).or_insert(0) += 1);
        let nameless =
            |found| self.own.contains(&found).then(|| Term::Variable((COUNTED, uses[&found])));
        self.claims.sort_by_cached_key(|claim| FxBuildHasher.hash_one(claim.map(&nameless)));
        let mut order = self.variables();
        let depth = order
            .iter()
            .filter(|found| found.0 != owner)
            .map(|found| COUNTED - found.0 + 1)
            .max()
            .unwrap_or(0);
        order.retain(|found| self.own.contains(found) && uses.remove(found).is_some());
        let renamed = |found| {
            Some(Term::Variable((COUNTED - depth, order.iter().position(|own| *own == found)?)))
        };
        Self { own: Vec::new(), claims: map_claims(&self.claims, &renamed) }
    }
}

impl Claim {
    pub fn map(&self, change: &impl Fn(Variable) -> Option<Term>) -> Self {
        match self {
            Self::Ask(query, args) => {
                Self::Ask(*query, args.iter().map(|arg| arg.map(change)).collect())
            }
            Self::Not(block) => Self::Not(block.map(change)),
            Self::Either(branches) => {
                Self::Either(branches.iter().map(|all| map_claims(all, change)).collect())
            }
            Self::Room(args) => Self::Room(args.iter().map(|arg| arg.map(change)).collect()),
            Self::Switch(_) | Self::During(_) => self.clone(),
        }
    }

    pub fn mentions(&self, variables: &[Variable]) -> bool {
        let mut is_found = false;
        self.visit(&mut |term| {
            is_found |= term.variable().is_some_and(|found| variables.contains(&found))
        });
        is_found
    }

    pub fn is_about(&self, topic: Topic) -> bool {
        let is_about = |claims: &[Claim]| claims.iter().any(|claim| claim.is_about(topic));
        match self {
            Self::Ask(query, args) => {
                topic_of(*query) == Some(topic) || args.iter().any(|arg| arg.is_about(topic))
            }
            Self::Not(block) => is_about(&block.claims),
            Self::Either(branches) => branches.iter().any(|branch| is_about(branch)),
            Self::During(_) => topic == Topic::Day,
            Self::Switch(_) | Self::Room(_) => false,
        }
    }

    fn visit(&self, visit: &mut impl FnMut(&Term)) {
        match self {
            Self::Ask(_, args) | Self::Room(args) => args.iter().for_each(|arg| arg.visit(visit)),
            Self::Not(block) => block.claims.iter().for_each(|claim| claim.visit(visit)),
            Self::Either(branches) => {
                branches.iter().flatten().for_each(|claim| claim.visit(visit))
            }
            Self::Switch(_) | Self::During(_) => {}
        }
    }
}

impl Term {
    /// A constant or `.me`.
    pub fn fixed(value: &Value) -> Option<Self> {
        match &value.kind {
            ValueKind::Constant(constant) => Some(Self::Constant(constant.clone())),
            ValueKind::Me => Some(Self::Me),
            _ => None,
        }
    }

    pub fn map(&self, change: &impl Fn(Variable) -> Option<Self>) -> Self {
        match self {
            Self::Variable(variable) => change(*variable).unwrap_or(Self::Variable(*variable)),
            Self::Apply(function, args) => {
                Self::Apply(*function, args.iter().map(|arg| arg.map(change)).collect())
            }
            Self::Count(block) => Self::Count(block.map(change)),
            Self::Constant(_) | Self::Me => self.clone(),
        }
    }

    pub fn variables(&self) -> Vec<Variable> {
        let mut found = Vec::new();
        self.visit(&mut |term| found.extend(term.variable()));
        found
    }

    fn variable(&self) -> Option<Variable> {
        if let Self::Variable(variable) = self { Some(*variable) } else { None }
    }

    /// Small enough that writing it in for a variable cannot make a condition explode.
    fn is_simple(&self) -> bool {
        let mut size = 0;
        self.visit(&mut |_| size += 1);
        size == 1 || (size <= 8 && self.variables().len() <= 1)
    }

    fn is_about(&self, topic: Topic) -> bool {
        match self {
            Self::Apply(function, args) => {
                topic_of_function(*function) == Some(topic)
                    || args.iter().any(|arg| arg.is_about(topic))
            }
            Self::Count(block) => block.claims.iter().any(|claim| claim.is_about(topic)),
            _ => false,
        }
    }

    fn visit(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Apply(_, args) => args.iter().for_each(|arg| arg.visit(visit)),
            Self::Count(block) => block.claims.iter().for_each(|claim| claim.visit(visit)),
            _ => {}
        }
    }
}

fn map_claims(claims: &[Claim], change: &impl Fn(Variable) -> Option<Term>) -> Vec<Claim> {
    claims.iter().map(|claim| claim.map(change)).collect()
}

struct Translator<'a> {
    owner: usize,
    cell: &'a Arc<Cell>,
    /// The variables that stand for the `_` of the blocks under way.
    wildcards: Vec<Variable>,
    numbered: usize,
}

impl<'a> Translator<'a> {
    fn new(owner: usize, cell: &'a Arc<Cell>) -> Self {
        Self { owner, cell, wildcards: Vec::new(), numbered: 0 }
    }

    fn block(&mut self, parts: &[&Test], own: VariableSet, mut claims: Vec<Claim>) -> Block {
        let first = self.wildcards.len();
        claims.extend(parts.iter().flat_map(|part| self.claims(part)));
        let own =
            members(own).map(|id| (self.owner, id)).chain(self.wildcards.drain(first..)).collect();
        let mut block = Block { own, claims };
        block.work_out_equalities();
        block
    }

    fn claims(&mut self, test: &Test) -> Vec<Claim> {
        vec![match &test.kind {
            _ if is_switch(self.cell, test) => {
                Claim::Switch(self.cell.spot(test.span).text().into())
            }
            TestKind::All(parts) => {
                return parts.iter().flat_map(|part| self.claims(part)).collect();
            }
            _ if let Some(hours) = Hours::of(test)
                && !self.has_a_switch(test) =>
            {
                Claim::During(hours)
            }
            TestKind::Either(branches) => {
                Claim::Either(branches.iter().map(|b| self.claims(b)).collect())
            }
            TestKind::Not(inner) => Claim::Not(self.block(&[&inner.test], inner.own, Vec::new())),
            // Whether there is a match does not depend on the order of trying.
            TestKind::Ask(Query::AnyOf(relation), args) => {
                Claim::Ask(Query::Fact(*relation), self.terms(args))
            }
            TestKind::Ask(query, args) => Claim::Ask(*query, self.terms(args)),
        }]
    }

    fn has_a_switch(&self, test: &Test) -> bool {
        match &test.kind {
            TestKind::Ask(..) => is_switch(self.cell, test),
            TestKind::Not(inner) => self.has_a_switch(&inner.test),
            TestKind::All(parts) | TestKind::Either(parts) => {
                parts.iter().any(|part| self.has_a_switch(part))
            }
        }
    }

    fn terms(&mut self, values: &[Value]) -> Vec<Term> {
        let term = |value: &Value| match &value.kind {
            ValueKind::Variable(id) => Term::Variable((self.owner, *id)),
            ValueKind::Wildcard => {
                self.numbered += 1;
                let variable = (self.owner, VariableSet::BITS as usize + self.numbered);
                self.wildcards.push(variable);
                Term::Variable(variable)
            }
            ValueKind::Apply(function, args) => Term::Apply(*function, self.terms(args)),
            ValueKind::Count(inner) => {
                Term::Count(self.block(&[&inner.test], inner.own, Vec::new()).canonical(self.owner))
            }
            ValueKind::Constant(constant) => Term::Constant(constant.clone()),
            ValueKind::Me => Term::Me,
        };
        values.iter().map(term).collect()
    }
}
