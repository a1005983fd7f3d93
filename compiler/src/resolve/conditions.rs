//! Resolves conditions.

use std::mem;

use loiter_runtime::bytecode::{Comparison, Trait};

use super::built_ins::Meaning;
use super::order::Planner;
use super::values::{Lowering, Setting, Want};
use super::{Outcome, Stop};
use crate::cell::Span;
use crate::ir::{
    Condition, Constant, Inner, Query, RelationId, Test, TestKind, Value, ValueKind, VariableSet,
};
use crate::syntax::{Call, Expr, ExprKind, parse_condition};

impl Lowering<'_, '_> {
    /// The cell as a condition whose own variables nothing else sees.
    pub fn condition(&mut self) -> Outcome<Condition> {
        let expr = parse_condition(self.cell, self.resolver.report).ok_or(Stop::Quietly)?;
        self.condition_of(&expr)
    }

    /// The same for a part of the cell.
    pub fn condition_of(&mut self, expr: &Expr) -> Outcome<Condition> {
        let mark = self.variables.open(expr, false, &self.cell.whole())?;
        let planned = self.planned(expr);
        self.variables.close(mark);
        Ok(planned?.0)
    }

    /// The cell as a precondition, which gives values to the variables of its rule.
    pub fn precondition(&mut self) -> Outcome<Condition> {
        let expr = parse_condition(self.cell, self.resolver.report).ok_or(Stop::Quietly)?;
        self.variables.open(&expr, false, &self.cell.whole())?;
        let (condition, bound) = self.planned(&expr)?;
        (self.variables.bound, self.variables.partly_bound) =
            (bound, condition.test.variables() & !bound);
        Ok(condition)
    }

    fn planned(&mut self, expr: &Expr) -> Outcome<(Condition, VariableSet)> {
        self.in_condition = true;
        let test = self.test(expr)?;
        let planned = Planner::default().test(&test, self.variables.bound);
        let (test, bound) = planned.map_err(|stuck| stuck.explain(self.cell, self.variables))?;
        Ok((Condition { cell: self.cell.clone(), test }, bound))
    }

    /// The condition under a `!`, or in a `.count`.
    pub fn inner(&mut self, expr: &Expr, counted: bool) -> Outcome<Box<Inner>> {
        let below = |count: usize| {
            VariableSet::MAX.checked_shr(VariableSet::BITS - count as u32).unwrap_or(0)
        };
        let outer = below(self.variables.all.len());
        let mark = self.variables.open(expr, counted, &self.spot(expr.span))?;
        let named = below(self.variables.all.len()) & !outer;
        let in_condition = mem::replace(&mut self.in_condition, true);
        let around = mem::replace(&mut self.counted_wildcards, counted.then_some(0));
        let test = self.test(expr);
        let own = named | mem::replace(&mut self.counted_wildcards, around).unwrap_or(0);
        self.in_condition = in_condition;
        self.variables.close(mark);
        test.map(|test| Box::new(Inner { inputs: test.variables() & outer, own, test }))
    }

    fn test(&mut self, expr: &Expr) -> Outcome<Test> {
        let kind = match &expr.kind {
            ExprKind::All(parts) => {
                // Brackets around a run of `&` do not hold its parts together.
                let flat = self.tests(parts)?.into_iter().flat_map(|part| match part.kind {
                    TestKind::All(inner) => inner,
                    _ => vec![part],
                });
                TestKind::All(flat.collect())
            }
            ExprKind::Either(parts) => TestKind::Either(self.tests(parts)?),
            ExprKind::Not(inner) => TestKind::Not(self.inner(inner, false)?),
            ExprKind::Compare(how, sides) => {
                let is_order = !matches!(how, Comparison::Equal | Comparison::NotEqual);
                let want = if is_order { Want::NumberOrClock } else { Want::Anything };
                let values = self.values(&sides[..], want)?;
                self.refuse_clock_beside_time(expr, &values)?;
                TestKind::Ask(Query::Compare(*how), values)
            }
            ExprKind::Call(call) => self.question(call, expr.span)?,
            ExprKind::Change(..) => return Err(self.misplaced_change(expr.span)),
            _ => return Err(self.not_a_condition(expr.span)),
        };
        if let TestKind::Ask(query, args) = &kind {
            self.check_waking(args, matches!(query, Query::Compare(how) if !matches!(how, Comparison::Equal | Comparison::NotEqual)))?;
        }
        Ok(Test { span: expr.span, kind })
    }

    /// Reports the mistakes of every part, and not only of the first that has one.
    fn tests(&mut self, parts: &[Expr]) -> Outcome<Vec<Test>> {
        let mut tests = Vec::new();
        for part in parts {
            let test = self.test(part);
            tests.extend(self.resolver.recover(test));
        }
        if tests.len() == parts.len() { Ok(tests) } else { Err(Stop::Quietly) }
    }

    fn question(&mut self, call: &Call, span: Span) -> Outcome<TestKind> {
        let Some(built_in) = self.built_in(call)? else {
            let relation = self.fact(&call.name, call.args.len(), span)?;
            let args = self.values(&call.args, Want::Pattern)?;
            return Ok(match self.place_of(relation) {
                Some(place) => TestKind::Ask(Query::Afar(relation), [vec![place], args].concat()),
                None => TestKind::Ask(Query::Fact(relation), args),
            });
        };
        built_in.check_arguments(call.args.len(), &self.spot(span))?;
        let (query, args) = match (built_in.meaning, &call.args[..]) {
            (Meaning::At, args) => {
                return self.at(args, span, |lowering, inner| Ok(lowering.test(inner)?.kind));
            }
            (Meaning::AnyOf | Meaning::ClosestOf | Meaning::Oldest, _) if self.afar.is_some() => {
                let message = format!("`.{}` cannot be used from afar", built_in.name);
                return Err(self.misplaced(
                    span,
                    message,
                    "Inside `.at`, write plain facts and counters.",
                ));
            }
            (Meaning::Query(Query::Place), [offer, place]) => {
                self.require_other_places(span)?;
                (
                    Query::Place,
                    vec![self.word(offer, Want::Anything)?, self.place(place, Want::Pattern)?],
                )
            }
            (Meaning::Query(query @ Query::Sense(by)), args) => {
                (query, self.sense(by, args, span)?)
            }
            (Meaning::Query(Query::Between), args) => (Query::Between, self.hours(args, span)?),
            (Meaning::Query(Query::Resumed), _) if self.setting != Setting::Line => {
                let hint = "Put it in the `CONDITION` of a line.";
                return Err(self.misplaced(
                    span,
                    "`.resumed` is true only while a line is picked",
                    hint,
                ));
            }
            (Meaning::AnyOf, [kind, item]) => {
                (Query::AnyOf(self.kind(kind)?), vec![self.value(item, Want::Pattern)?])
            }
            (Meaning::ClosestOf, [kind, item, from]) => {
                let relation = self.kind(kind)?;
                self.resolver.relations.note_closest_of(relation);
                (
                    Query::ClosestOf(relation),
                    vec![self.value(item, Want::Pattern)?, self.value(from, Want::Anything)?],
                )
            }
            (Meaning::Oldest, [fact]) => match self.test(fact)?.kind {
                TestKind::Ask(Query::Fact(relation), args) => (Query::Oldest(relation), args),
                _ => {
                    return Err(self.misplaced(
                        fact.span,
                        "`.oldest` takes one plain fact",
                        "Write, say, `.oldest(queue(.me))`.",
                    ));
                }
            },
            (Meaning::Query(Query::InFront), args) => {
                (Query::InFront, self.values(args, Want::Anything)?)
            }
            (Meaning::Query(query), args) => (query, self.about_actors(query, args, span)?),
            (Meaning::Signal | Meaning::Order, _) => {
                let message = format!("`.{}` does something, and is no condition", built_in.name);
                return Err(self.misplaced(span, message, "Put it under `ADD` or `ADD_DEFERRED`."));
            }
            _ => return Err(self.not_a_condition(span)),
        };
        Ok(TestKind::Ask(query, args))
    }

    fn about_actors(&mut self, query: Query, args: &[Expr], span: Span) -> Outcome<Vec<Value>> {
        if self.setting == Setting::When {
            let hint = "`when` reads world facts, location facts and props.";
            return Err(self.misplaced(
                span,
                "there are no actors yet when `when` is looked at",
                hint,
            ));
        }
        if query == (Query::AnyActor { but_me: true }) {
            self.require_actor(span)?;
            self.require_location(span)?;
        }
        let values = args.iter().enumerate().map(|(position, arg)| match (position, query) {
            (1, Query::Describe(Trait::Place)) => self.place(arg, Want::Pattern),
            (1, _) => self.word(arg, Want::Pattern),
            _ => self.value(arg, Want::Pattern),
        });
        let values = values.collect::<Outcome<Vec<_>>>()?;
        let is_of_a_scene = match query {
            Query::Describe(Trait::State | Trait::Action) => {
                !matches!(values[0].kind, ValueKind::Me)
            }
            _ => query == Query::Describe(Trait::Role),
        };
        if is_of_a_scene && self.resolver.lives.is_routine {
            return Err(self.misplaced(
                span,
                "a routine knows only its own state and action, and no roles",
                "Of anyone that it can name, it can read the tags, the `actor` facts and `.where`.",
            ));
        }
        if let Some(&Value { span, kind: ValueKind::Constant(Constant::Symbol(name)) }) =
            values.get(1)
        {
            match query {
                Query::Describe(Trait::Role) => {
                    _ = self.resolver.role_index(name, &self.spot(span))?
                }
                Query::Describe(Trait::Action) => {
                    self.resolver.check_action(name, None, &self.spot(span))?
                }
                _ => {}
            }
        }
        Ok(values)
    }

    /// A role, state, tag, action or offer is that name, even if a counter has it too.
    pub fn word(&mut self, arg: &Expr, want: Want) -> Outcome<Value> {
        match arg.bare_name().filter(|_| arg.variable().is_none()) {
            Some(name) => {
                Ok(Value { span: arg.span, kind: ValueKind::Constant(self.symbol(name, false)) })
            }
            None => self.value(arg, want),
        }
    }

    fn kind(&mut self, kind: &Expr) -> Outcome<RelationId> {
        let name = self.resolver.name(self.cell, kind)?;
        self.fact_named(name, 1, kind.span)
    }

    fn not_a_condition(&self, span: Span) -> Stop {
        let text = self.spot(span).text().to_owned();
        self.misplaced(
            span,
            format!("`{text}` is not true or false"),
            format!("Compare it with something, as in `{text} > 0`."),
        )
    }
}
