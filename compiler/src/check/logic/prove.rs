//! Proves that one condition follows from another, or that one can never hold. "No" may also mean
//! that no proof was found.

use loiter_runtime::bytecode::{Arithmetic, Comparison, Scope, Trait};

use super::super::questions::fact_of;
use super::{Block, Claim, Term, Variable, hours_of};
use crate::ir::{Constant, Function, Query, Script, mirrored};

const MOST_STEPS: usize = 2_000;
const MOST_CASES: usize = 32;

pub(in crate::check) struct Prover<'a> {
    script: &'a Script,
    steps: usize,
}

/// The values found so far for a goal's own variables.
type Values = Vec<(Variable, Term)>;

impl<'a> Prover<'a> {
    /// Each has its own budget of steps.
    pub fn new(script: &'a Script) -> Self {
        Self { script, steps: 0 }
    }

    /// The ways in which claims can hold, with as many of their `|` resolved as is affordable.
    pub fn cases(claims: &[Claim]) -> Vec<Vec<Claim>> {
        let (mut done, mut open) = (Vec::new(), vec![claims.to_vec()]);
        while let Some(mut case) = open.pop() {
            let room = MOST_CASES - done.len() - open.len();
            match case
                .iter()
                .position(|claim| matches!(claim, Claim::Either(all) if all.len() <= room))
            {
                None => done.push(case),
                Some(at) => {
                    if let Claim::Either(branches) = case.remove(at) {
                        open.extend(
                            branches.into_iter().map(|branch| [case.clone(), branch].concat()),
                        );
                    }
                }
            }
        }
        done
    }

    pub fn implies(&mut self, known: &[Claim], goal: &Block) -> bool {
        let mut claims: Vec<&Claim> = goal.claims.iter().collect();
        // Those that give values go first, and the list is taken from its end.
        claims.sort_by_key(|claim| match claim {
            Claim::Ask(Query::Compare(_) | Query::InFront, _)
            | Claim::Not(_)
            | Claim::Switch(_)
            | Claim::During(_)
            | Claim::Room(_) => 0,
            Claim::Either(_) => 1,
            Claim::Ask(Query::AnyActor { .. }, _) => 2,
            Claim::Ask(..) => 3,
        });
        claims.len() <= 64 && self.prove(known, &claims, &goal.own, &Values::new())
    }

    pub fn is_impossible(&mut self, claims: &[Claim]) -> bool {
        !self.is_spent(claims.len()) && Self::cases(claims).iter().all(|case| self.refutes(case))
    }

    fn is_spent(&mut self, steps: usize) -> bool {
        self.steps += steps;
        self.steps > MOST_STEPS
    }

    fn refutes(&mut self, case: &[Claim]) -> bool {
        let is_timed = case.iter().any(|claim| matches!(claim, Claim::During(_)));
        (is_timed && hours_of(case).is_empty()) || case.iter().any(|claim| match claim {
            _ if self.is_spent(1) => false,
            Claim::Not(block) => self.implies(case, block),
            Claim::Ask(Query::AnyActor { but_me: true }, args) => args[0] == Term::Me,
            Claim::Ask(Query::Compare(how), sides) => {
                decided(*how, sides) == Some(false)
                    || comparisons(case).any(|other| agreement((*how, [&sides[0], &sides[1]]), other) == Some(false))
            }
            // An actor has one role, one state and one action.
            Claim::Ask(query @ Query::Describe(by), args) if *by != Trait::Tag => case.iter().any(|other| {
                matches!(other, Claim::Ask(same, others) if same == query && others[0] == args[0]
                    && decided(Comparison::Equal, &[args[1].clone(), others[1].clone()]) == Some(false))
            }),
            _ => false,
        })
    }

    fn prove(
        &mut self,
        known: &[Claim],
        goals: &[&Claim],
        own: &[Variable],
        values: &Values,
    ) -> bool {
        let Some((goal, rest)) = goals.split_last() else { return true };
        if self.is_spent(1 + known.len() / 8) {
            return false;
        }
        let goal = goal.map(&|found| {
            values.iter().find(|value| value.0 == found).map(|value| value.1.clone())
        });
        let is_open = |variable: &Variable| {
            own.contains(variable) && values.iter().all(|value| value.0 != *variable)
        };
        match &goal {
            Claim::Either(branches) => branches.iter().any(|branch| {
                let goals: Vec<&Claim> = rest.iter().copied().chain(branch.iter().rev()).collect();
                self.prove(known, &goals, own, values)
            }),
            Claim::Ask(query, args) => {
                let is_settled =
                    || args.iter().flat_map(Term::variables).all(|variable| !is_open(&variable));
                if matches!(query, Query::Compare(how) if is_settled() && compares(known, *how, args))
                {
                    return self.prove(known, rest, own, values);
                }
                self.answers(known, *query, args).iter().any(|answer| {
                    let mut values = values.clone();
                    args.iter()
                        .zip(answer)
                        .all(|(arg, term)| unify(arg, term, &is_open, &mut values))
                        && self.prove(known, rest, own, &values)
                })
            }
            Claim::Not(block) => {
                self.rules_out(known, block) && self.prove(known, rest, own, values)
            }
            Claim::During(hours) => {
                hours_of(known).without(hours).is_empty() && self.prove(known, rest, own, values)
            }
            // Where there is room in one role, there is room in some.
            Claim::Room(args) => {
                known
                    .iter()
                    .any(|claim| matches!(claim, Claim::Room(known) if known.starts_with(args)))
                    && self.prove(known, rest, own, values)
            }
            Claim::Switch(_) => known.contains(&goal) && self.prove(known, rest, own, values),
        }
    }

    fn rules_out(&mut self, known: &[Claim], block: &Block) -> bool {
        self.is_impossible(&[known, &block.claims].concat())
    }

    /// The arguments with which a query is known to be true.
    fn answers(&self, known: &[Claim], query: Query, args: &[Term]) -> Vec<Vec<Term>> {
        let asked = known.iter().filter_map(|claim| {
            if let Claim::Ask(query, args) = claim { Some((*query, args)) } else { None }
        });
        let is_prop = |relation: usize| self.script.relations[relation].scope == Scope::Prop;
        let answer = |(other, others): (Query, &Vec<Term>)| match (query, other) {
            (Query::Fact(wanted), _) => {
                fact_of(other, others).filter(|fact| fact.0 == wanted).map(|fact| fact.1.to_vec())
            }
            // `.me` is always somewhere, so whatever has a place can be measured from it.
            (Query::ClosestOf(wanted), Query::Fact(kind) | Query::ClosestOf(kind))
                if wanted == kind && args[1] == Term::Me =>
            {
                (is_prop(kind) || other == query).then(|| vec![others[0].clone(), Term::Me])
            }
            // These reach actors outside the scene too.
            (Query::AnyActor { .. }, Query::Describe(by))
                if by == Trait::Place
                    || self.script.lives.is_routine
                    || self.script.lives.looks_around =>
            {
                None
            }
            (Query::AnyActor { but_me }, Query::AnyActor { .. } | Query::Describe(_)) => {
                let is_other = || {
                    other == query
                        || compares(known, Comparison::NotEqual, &[others[0].clone(), Term::Me])
                };
                (!but_me || is_other()).then(|| vec![others[0].clone()])
            }
            (Query::Compare(how), Query::Compare(other))
                if how != other && how == mirrored(other) =>
            {
                Some(vec![others[1].clone(), others[0].clone()])
            }
            _ => (other == query && others.len() >= args.len()).then(|| others.clone()),
        };
        let me = (query == Query::AnyActor { but_me: false } && !self.script.lives.is_director)
            .then(|| vec![Term::Me]);
        asked.filter_map(answer).chain(me).collect()
    }
}

fn unify(
    goal: &Term,
    known: &Term,
    is_open: &impl Fn(&Variable) -> bool,
    values: &mut Values,
) -> bool {
    match (goal, known) {
        (Term::Variable(variable), _) if is_open(variable) => {
            match values.iter().find(|value| value.0 == *variable) {
                Some((_, value)) => value == known,
                None => {
                    values.push((*variable, known.clone()));
                    true
                }
            }
        }
        (Term::Apply(function, args), Term::Apply(other, others)) if function == other => {
            args.iter().zip(others).all(|(arg, other)| unify(arg, other, is_open, values))
        }
        _ => goal == known,
    }
}

type Compared<'t> = (Comparison, [&'t Term; 2]);

/// Each both ways round.
fn comparisons(claims: &[Claim]) -> impl Iterator<Item = Compared<'_>> {
    let both_ways = claims.iter().filter_map(|claim| match claim {
        Claim::Ask(Query::Compare(how), sides) => {
            Some([(*how, [&sides[0], &sides[1]]), (mirrored(*how), [&sides[1], &sides[0]])])
        }
        Claim::Ask(Query::AnyActor { but_me: true }, args) => Some(
            [[&args[0], &Term::Me], [&Term::Me, &args[0]]]
                .map(|sides| (Comparison::NotEqual, sides)),
        ),
        _ => None,
    });
    both_ways.flatten()
}

/// Whether a comparison is known to be true.
fn compares(known: &[Claim], how: Comparison, sides: &[Term]) -> bool {
    let goals = [(how, [&sides[0], &sides[1]]), (mirrored(how), [&sides[1], &sides[0]])];
    decided(how, sides) == Some(true)
        || comparisons(known)
            .any(|known| goals.iter().any(|goal| agreement(known, *goal) == Some(true)))
}

/// The result of a comparison that is the same whatever the facts are.
fn decided(how: Comparison, sides: &[Term]) -> Option<bool> {
    match sides {
        [Term::Constant(left), Term::Constant(right)] => left.compare(how, right),
        [left, right] if left == right && !how.holds(0.0, 0.0) => Some(false),
        [left, right] if left == right && how == Comparison::Equal && cannot_fault(left) => {
            Some(true)
        }
        _ => None,
    }
}

fn cannot_fault(term: &Term) -> bool {
    match term {
        Term::Apply(
            Function::Compute(Arithmetic::Divide | Arithmetic::Remainder | Arithmetic::Power)
            | Function::Distance,
            _,
        ) => false,
        Term::Apply(Function::Counter(_) | Function::Need(_), args) => {
            args.iter().all(cannot_fault)
        }
        Term::Apply(_, args) => {
            args.iter().all(|arg| cannot_fault(arg) && !matches!(arg, Term::Variable(_)))
        }
        _ => true,
    }
}

/// What `other` must be while `known` is true, where both compare the same thing.
fn agreement((known, [subject, a]): Compared, (other, [same, b]): Compared) -> Option<bool> {
    let is_equality = |how| matches!(how, Comparison::Equal | Comparison::NotEqual);
    let (a, b) = match (a, b) {
        _ if subject != same => return None,
        (Term::Constant(Constant::Number(a)), Term::Constant(Constant::Number(b))) => (*a, *b),
        // Things that are equal need not be numbers, and then have no order.
        _ if is_equality(known) && !is_equality(other) => return None,
        _ if a == b => (0.0, 0.0),
        (Term::Constant(_), Term::Constant(_)) if is_equality(known) && is_equality(other) => {
            (0.0, 1.0)
        }
        _ => return None,
    };
    // The two limits cut the numbers into five stretches, and one number stands for each.
    let samples = [f64::NEG_INFINITY, a, a.midpoint(b), b, f64::INFINITY];
    let mut results = samples.iter().filter(|&&x| known.holds(x, a)).map(|&x| other.holds(x, b));
    let first = results.next()?;
    results.all(|result| result == first).then_some(first)
}
