//! Resolves the values in a cell, and sees that each may stand where it does.

use std::sync::Arc;

use loiter_runtime::bytecode::{Arithmetic, DayReading};

use super::built_ins::{self, BuiltIn, Meaning};
use super::variables::Variables;
use super::{Outcome, Resolver, Stop};
use crate::cell::{Cell, Span, Spot};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Constant, Function, RelationId, Value, ValueKind, VariableSet};
use crate::spelling::folded;
use crate::syntax::{Call, Expr, ExprKind, Ident};

/// The `.at` around what is being resolved.
pub(super) struct Afar {
    pub place: Value,
    pub names_something_there: bool,
}

/// The kind of cell, which decides what can be known there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    /// Worked out when the script is compiled.
    Constant,
    /// Before there is a scene.
    When,
    /// Of a scene, but of no actor.
    Scene,
    Rule,
    /// A score and a cost too.
    Weight,
    Line,
}

/// The work on one cell.
pub(super) struct Lowering<'l, 'r> {
    pub resolver: &'l mut Resolver<'r>,
    pub variables: &'l mut Variables,
    pub cell: &'l Arc<Cell>,
    pub setting: Setting,
    pub in_condition: bool,
    /// The `_` that stand directly in the `.count` being resolved. `None` anywhere else.
    pub counted_wildcards: Option<VariableSet>,
    /// The `.at` that is being resolved.
    pub afar: Option<Afar>,
}

/// What a value is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Want {
    Anything,
    /// An argument of a fact that is looked for or removed, where `_` may stand.
    Pattern,
    Number,
    /// A number in `<`, `>` and the like, or in what they add and subtract.
    NumberOrClock,
}

impl<'r> Resolver<'r> {
    pub(super) fn lowering<'l>(
        &'l mut self,
        cell: &'l Arc<Cell>,
        setting: Setting,
        variables: &'l mut Variables,
    ) -> Lowering<'l, 'r> {
        Lowering {
            resolver: self,
            variables,
            cell,
            setting,
            in_condition: false,
            counted_wildcards: None,
            afar: None,
        }
    }

    pub(super) fn constant(
        &mut self,
        cell: &Arc<Cell>,
        expr: &Expr,
        want: Want,
    ) -> Outcome<Constant> {
        let value =
            self.lowering(cell, Setting::Constant, &mut Variables::default()).value(expr, want)?;
        let message = "this does not come to a finite number";
        let not_finite = || Diagnostic::new(Code::BadValue, cell.spot(expr.span), message).into();
        value.constant().cloned().ok_or_else(not_finite)
    }

    pub(super) fn constant_number(&mut self, cell: &Arc<Cell>, expr: &Expr) -> Outcome<f64> {
        match self.constant(cell, expr, Want::Number)? {
            Constant::Number(number) => Ok(number),
            Constant::Symbol(_) | Constant::Text(_) => Err(Stop::Quietly),
        }
    }
}

impl Lowering<'_, '_> {
    pub fn values(&mut self, exprs: &[Expr], want: Want) -> Outcome<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr, want)).collect()
    }

    pub fn value(&mut self, expr: &Expr, want: Want) -> Outcome<Value> {
        let span = expr.span;
        // The clock may be added and subtracted wherever it may be compared.
        let addend = if want == Want::NumberOrClock { want } else { Want::Number };
        let kind = match &expr.kind {
            ExprKind::Number(number) | ExprKind::Time(number) => {
                ValueKind::Constant(Constant::Number(*number))
            }
            ExprKind::Text(text) => ValueKind::Constant(Constant::Text(text.as_str().into())),
            ExprKind::Wildcard => self.wildcard(span, want)?,
            ExprKind::Param(name) => ValueKind::Constant(self.resolver.param(name, self.cell)?),
            ExprKind::Call(call) => self.call(expr, call, want)?,
            ExprKind::Negate(inner) => {
                let zero = Value { span, kind: ValueKind::Constant(Constant::Number(0.0)) };
                apply(
                    Function::Compute(Arithmetic::Subtract),
                    vec![zero, self.value(inner, addend)?],
                )
            }
            ExprKind::Compute(how, sides) => {
                self.refuse_tight_range(expr)?;
                let adds = matches!(how, Arithmetic::Add | Arithmetic::Subtract);
                apply(
                    Function::Compute(*how),
                    self.values(&sides[..], if adds { addend } else { Want::Number })?,
                )
            }
            ExprKind::Range(ends) => {
                self.check_function(Function::Rand, span, want)?;
                self.drawn_between(ends, span)?
            }
            ExprKind::Change(..) => return Err(self.misplaced_change(span)),
            ExprKind::Compare(..) | ExprKind::Not(_) | ExprKind::All(_) | ExprKind::Either(_) => {
                return Err(self.not_a_value(span));
            }
        };
        if matches!(want, Want::Number | Want::NumberOrClock) {
            self.require_number(expr, &kind)?;
        }
        Ok(Value { span, kind })
    }

    fn call(&mut self, expr: &Expr, call: &Call, want: Want) -> Outcome<ValueKind> {
        if let Some(name) = expr.variable() {
            return self.variables.use_of(name, self.spot(name.span)).map(ValueKind::Variable);
        }
        let is_bare = expr.bare_name().is_some();
        match self.built_in(call)? {
            // `any` on its own is a word like another.
            Some(built_in) if !is_bare || built_in.takes_no_arguments() => {
                self.built_in_value(built_in, call, expr.span, want)
            }
            _ => self.named_value(call, expr.span, want),
        }
    }

    /// A counter or a symbol.
    fn named_value(&mut self, call: &Call, span: Span, want: Want) -> Outcome<ValueKind> {
        let counter = self.counter(&call.name).filter(|_| self.setting != Setting::Constant);
        let wants_number = matches!(want, Want::Number | Want::NumberOrClock);
        match counter {
            Some(counter)
                if !call.args.is_empty()
                    || wants_number
                    || self.resolver.relations[counter].arity == 0 =>
            {
                self.use_relation(counter, call.args.len(), span)?;
                let args = self.values(&call.args, Want::Anything)?;
                Ok(match self.place_of(counter) {
                    Some(place) => {
                        ValueKind::Apply(Function::Afar(counter), [vec![place], args].concat())
                    }
                    None if self.resolver.is_a_need(counter) => {
                        ValueKind::Apply(Function::Need(counter), args)
                    }
                    None => ValueKind::Apply(Function::Counter(counter), args),
                })
            }
            _ if call.args.is_empty() => Ok(ValueKind::Constant(self.symbol(&call.name, true))),
            _ => {
                let stop = self.resolver.not_a_counter(
                    &call.name.text,
                    call.args.len(),
                    self.spot(call.name.span),
                );
                Err(match stop {
     Stop::Error(error) if !wants_number => error.hint("If it is a fact, it cannot stand inside another. Join the two with `&`.").into(),
     stop => stop,
  })
            }
        }
    }

    /// The counter of this name, if there is one.
    pub fn counter(&mut self, name: &Ident) -> Option<RelationId> {
        let counter = self.resolver.counter_named(&name.text)?;
        // This compares the spelling with that of its declaration.
        self.resolver.names.intern(&name.text, &self.cell.spot(name.span));
        Some(counter)
    }

    /// If it is no value, it names a role, a state, a tag or an action.
    pub fn symbol(&mut self, name: &Ident, is_value: bool) -> Constant {
        let spot = self.cell.spot(name.span);
        let word = self.resolver.names.intern(&name.text, &spot);
        self.resolver.note_word(word, spot, is_value);
        Constant::Symbol(word)
    }

    fn built_in_value(
        &mut self,
        built_in: &BuiltIn,
        call: &Call,
        span: Span,
        want: Want,
    ) -> Outcome<ValueKind> {
        built_in.check_arguments(call.args.len(), &self.spot(span))?;
        match built_in.meaning {
            Meaning::Number(number) => Ok(ValueKind::Constant(Constant::Number(number))),
            Meaning::Me => self.require_actor(span).map(|()| ValueKind::Me),
            Meaning::Count => {
                self.require_runtime(span)?;
                self.inner(&call.args[0], true).map(ValueKind::Count)
            }
            Meaning::At => {
                self.at(&call.args, span, |lowering, inner| Ok(lowering.value(inner, want)?.kind))
            }
            Meaning::GameMinute => {
                self.require_runtime(span)?;
                let hour = ValueKind::Apply(Function::Day(DayReading::SecondsAnHour), Vec::new());
                let sides = [hour, ValueKind::Constant(Constant::Number(60.0))]
                    .map(|kind| Value { span, kind });
                Ok(apply(Function::Compute(Arithmetic::Divide), sides.into()))
            }
            Meaning::Function(function) => {
                self.check_function(function, span, want)?;
                let want =
                    if function == Function::Distance { Want::Anything } else { Want::Number };
                let args = self.values(&call.args, want)?;
                if function == Function::Distance
                    && let Some(me) = args.iter().find(|it| matches!(it.kind, ValueKind::Me))
                {
                    self.require_body(me.span)?;
                }
                Ok(apply(function, args))
            }
            Meaning::Curve(curve) => self.curve(curve, &call.args, span),
            Meaning::Feels | Meaning::Mood => self.feeling(built_in.meaning, call, span),
            Meaning::Line => Err(self.misplaced(
                span,
                "`.line` can only be an argument of an action or a modifier",
                "Write, say, `say(.line(greeting))`.",
            )),
            Meaning::Appraise { .. } => Err(self.misplaced(
                span,
                "an appraisal is no value",
                "It goes under `ADD` or `ADD_DEFERRED`.",
            )),
            Meaning::Signal | Meaning::Order => Err(self.misplaced(
                span,
                format!("`.{}` is no value", built_in.name),
                "It goes under `ADD` or `ADD_DEFERRED`.",
            )),
            Meaning::Wait | Meaning::Visit | Meaning::Do | Meaning::Achieve | Meaning::Converse => {
                let message = format!("`.{}` is an action", built_in.name);
                Err(self.misplaced(span, message, "It goes under `ACTION`."))
            }
            Meaning::Query(_) | Meaning::AnyOf | Meaning::ClosestOf | Meaning::Oldest => {
                Err(self.not_a_value(span))
            }
        }
    }

    fn check_function(&self, function: Function, span: Span, want: Want) -> Outcome<()> {
        match function {
            Function::Compute(_) | Function::Abs | Function::Floor => return Ok(()),
            Function::Waited => self.require_actor(span)?,
            Function::Here => self.require_location(span)?,
            _ => self.require_runtime(span)?,
        }
        let (is_clock, in_weight) =
            (matches!(function, Function::Now | Function::Waited), self.setting == Setting::Weight);
        let is_drawn_too_early = function == Function::Rand && (self.in_condition || in_weight);
        let (message, hint) = if is_drawn_too_early
            && !self.spot(span).text().to_lowercase().contains("rand")
        {
            (
                "a range is drawn at random, so it cannot be used in a condition, a weight, a score or a cost",
                "To ask whether `X` is between two numbers, write `X >= 1 & X <= 5`. For times of day, there is `.between`.",
            )
        } else if is_drawn_too_early {
            (
                "`.rand` cannot be used in a condition, a weight, a score or a cost",
                "To choose at random, give the rules a `WEIGHT`, or store a number with `ADD` first.",
            )
        } else if is_clock && in_weight {
            (
                "`.now` and `.waited` cannot be used in a weight, a score or a cost",
                "Compare it in the precondition instead.",
            )
        } else if is_clock && self.in_condition && want != Want::NumberOrClock {
            (
                "in a condition, the clock may only be added, subtracted and compared with `<`, `<=`, `>` or `>=`",
                "Otherwise there is no telling when to wake the scene. Write, say, `.now >= Due + 10`.",
            )
        } else {
            return Ok(());
        };
        Err(self.misplaced(span, message, hint))
    }

    fn wildcard(&mut self, span: Span, want: Want) -> Outcome<ValueKind> {
        if want != Want::Pattern {
            let hint = "It can only be an argument of a fact that is looked for or removed.";
            return Err(self.misplaced(
                span,
                "`_` matches anything, but a definite value is needed here",
                hint,
            ));
        }
        let Some(counted) = self.counted_wildcards else { return Ok(ValueKind::Wildcard) };
        let id = self.variables.add("_", true, &self.spot(span))?;
        self.counted_wildcards = Some(counted | 1 << id);
        Ok(ValueKind::Variable(id))
    }

    fn require_number(&self, expr: &Expr, kind: &ValueKind) -> Outcome<()> {
        let what = match kind {
            ValueKind::Constant(Constant::Text(_)) => "a text",
            ValueKind::Constant(Constant::Symbol(_)) => "a word",
            ValueKind::Me => "an actor",
            ValueKind::Apply(Function::Here, _) => "a place",
            _ => return Ok(()),
        };
        let spot = self.spot(expr.span);
        let error = Diagnostic::new(
            Code::NotANumber,
            spot.clone(),
            format!("`{}` is {what}, and never a number", spot.text()),
        );
        if expr.bare_name().is_some_and(|name| self.resolver.counter_named(&name.text).is_some()) {
            self.require_runtime(expr.span)?;
        }
        let Some(Ident { text: name, .. }) =
            expr.bare_name().filter(|_| !matches!(kind, ValueKind::Me))
        else {
            return Err(error.into());
        };
        Err(self.resolver.undeclared(|| {
            if BuiltIn::named(name).is_some() {
                error.hint(format!("Did you mean `.{name}`, with a dot?"))
            } else if self.resolver.params.contains_key(&folded(name)) {
                error.hint(format!("Did you mean the param `${name}`?"))
            } else if self.setting == Setting::Constant {
                error.hint("Only numbers and params can be used here.")
            } else {
                let declare = format!(
                    "To make it a counter, declare it: `scene` with the value `{name} = 0`."
                );
                error.suggest(name, self.resolver.counter_names()).or_hint(declare)
            }
        }))
    }

    /// The built-in that `call` means. A dot that leads to none is an error.
    pub fn built_in(&mut self, call: &Call) -> Outcome<Option<&'static BuiltIn>> {
        match BuiltIn::meant_by(call) {
            None if call.dotted => {
                Err(built_ins::unknown(&call.name.text, self.spot(call.name.span)).into())
            }
            found => {
                self.resolver.lives.are_used |= found.is_some_and(BuiltIn::is_about_lives);
                Ok(found)
            }
        }
    }

    pub fn require_actor(&self, span: Span) -> Outcome<()> {
        self.require_runtime(span)?;
        if matches!(self.setting, Setting::Rule | Setting::Weight | Setting::Line) {
            return Ok(());
        }
        let message = format!(
            "`{}` needs an actor, and a declaration belongs to none",
            self.spot(span).text()
        );
        Err(self.misplaced(
            span,
            message,
            "Use it in a rule. In a condition, a variable can stand for any actor.",
        ))
    }

    pub fn require_runtime(&self, span: Span) -> Outcome<()> {
        if self.setting != Setting::Constant {
            return Ok(());
        }
        let message = format!("`{}` is not known until the game runs", self.spot(span).text());
        Err(self.misplaced(
            span,
            message,
            "Only numbers, words, texts and params can be used here.",
        ))
    }

    fn not_a_value(&self, span: Span) -> Stop {
        let hint = "To get a number from a condition, write `.count(condition)`.";
        self.misplaced(span, "this is a condition, but a value is needed here", hint)
    }

    pub fn misplaced(
        &self,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Stop {
        Diagnostic::new(Code::Misplaced, self.spot(span), message).hint(hint).into()
    }

    pub fn spot(&self, span: Span) -> Spot {
        self.cell.spot(span)
    }
}

/// Works the result out now if it can. One that is not finite is left to be a fault in the game.
pub(super) fn apply(function: Function, args: Vec<Value>) -> ValueKind {
    let number = |at: usize| {
        if let Constant::Number(number) = args[at].constant()? { Some(*number) } else { None }
    };
    let result = match function {
        Function::Compute(how) => {
            number(0).zip(number(1)).map(|(left, right)| how.apply(left, right))
        }
        Function::Abs => number(0).map(f64::abs),
        Function::Floor => number(0).map(f64::floor),
        _ => None,
    };
    match result.filter(|result| result.is_finite()) {
        Some(result) => ValueKind::Constant(Constant::Number(result + 0.0)),
        None => ValueKind::Apply(function, args),
    }
}
