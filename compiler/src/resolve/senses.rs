//! Resolves senses, points, signals and orders, and refuses what a director cannot do.

use loiter_runtime::bytecode::{Kind, Sense};
use loiter_runtime::limits;

use super::built_ins::Meaning;
use super::plain_cells::bad_value;
use super::ranges::backward_range;
use super::values::{Lowering, Want};
use super::{Outcome, over_limit};
use crate::cell::Span;
use crate::ir::{Change, Constant, Edit, Function, Value, ValueKind};
use crate::syntax::{Call, Expr, ExprKind, Item};

/// Spots lie so far apart at the finest, so a narrower band could have none.
const NARROWEST_BAND: f64 = 0.5;

impl Lowering<'_, '_> {
    pub fn sense(&mut self, by: Sense, args: &[Expr], span: Span) -> Outcome<Vec<Value>> {
        self.require_other_places(span)?;
        if matches!(by, Sense::Formation | Sense::Queue) {
            self.require_location(span)?;
            self.require_actor(span)?;
        }
        Ok(match by {
            Sense::Near => {
                self.resolver.lives.looks_around = true;
                let around = match args.get(2) {
                    Some(around) => self.somewhere(around)?,
                    None => self.own_body(span)?,
                };
                let other = self.found(&args[0])?;
                let hint = "It finds the others, as in `.near(Other, 5)`.";
                self.refuse_me(&other, "`.near` never finds `.me`", hint)?;
                vec![other, self.metres(&args[1])?, around]
            }
            Sense::Sees => vec![self.somewhere(&args[0])?, self.somewhere(&args[1])?],
            Sense::Spot => {
                let [least, most] = [self.metres(&args[1])?, self.metres(&args[2])?];
                self.check_band(&least, &most)?;
                vec![self.somewhere(&args[0])?, least, most, self.found(&args[3])?]
            }
            Sense::Formation => vec![self.landmark(&args[0])?, self.found(&args[1])?],
            Sense::Queue => vec![
                self.landmark(&args[0])?,
                self.value(&args[1], Want::Pattern)?,
                self.found(&args[2])?,
            ],
        })
    }

    /// A `.signal` or an `.order`.
    pub fn message(&mut self, item: &Item, call: &Call, meaning: Meaning) -> Outcome<Change> {
        let span = item.span();
        self.require_actor(span)?;
        if item.assignment.is_some() || self.afar.is_some() {
            let hint = "Write, say, `.signal(alarm(.me), 40)` or `.order(Guard, come(.me))`.";
            return Err(self.misplaced(span, "this stands by itself", hint));
        }
        let (event, edit) = if meaning == Meaning::Signal {
            self.own_body(span)?;
            self.metres(&call.args[1])?;
            (&call.args[0], Edit::Signal(self.finished(&call.args[1], Want::Number)?))
        } else {
            let who = self.plain_value(&call.args[0], "An order is for an actor.")?;
            self.refuse_constant(&who, "an actor")?;
            (&call.args[1], Edit::Order(who))
        };
        let sent = match &event.kind {
            ExprKind::Call(sent) if self.built_in(sent)?.is_none() => sent,
            _ => {
                let hint = "Write, say, `alarm(.me)`.";
                return Err(self.misplaced(event.span, "this is not an event", hint));
            }
        };
        let relation = self.fact(&sent.name, sent.args.len(), event.span)?;
        if self.resolver.relations[relation].kind != Kind::Event {
            let (name, spot) = (&sent.name.text, self.spot(event.span));
            return Err(self.resolver.undeclared(|| {
                bad_value(spot, format!("only an event can be sent, and `{name}` is none"))
                    .hint("Declare it with `event`, here and in each script that is to hear it.")
            }));
        }
        let args = sent.args.iter().map(|arg| self.finished(arg, Want::Anything));
        let args = args.collect::<Outcome<_>>()?;
        Ok(Change { spot: self.spot(span), relation, args, edit, place: None })
    }

    /// For what needs the actor to be somewhere.
    pub fn require_body(&self, span: Span) -> Outcome<()> {
        if !self.resolver.lives.is_director {
            return Ok(());
        }
        let text = self.spot(span).text().to_owned();
        Err(self.misplaced(
            span,
            format!("`{text}` has no meaning in a director, which has no body"),
            "Measure from someone else, as in `.near(X, 10, Player)`, or have someone act with `.order`.",
        ))
    }

    /// An argument that has a position.
    pub fn somewhere(&mut self, expr: &Expr) -> Outcome<Value> {
        let value = self.value(expr, Want::Anything)?;
        if matches!(value.kind, ValueKind::Me) {
            self.require_body(expr.span)?;
        }
        // A stage's expectation names things by params.
        if !matches!(expr.kind, ExprKind::Param(_)) {
            self.refuse_constant(&value, "an actor, a prop, a place or a point")?;
        }
        Ok(value)
    }

    /// What a ring or a line is measured from.
    fn landmark(&mut self, expr: &Expr) -> Outcome<Value> {
        let value = self.somewhere(expr)?;
        let hint = "Use something that they all share, such as `.here` or a prop.";
        self.refuse_me(&value, "measured from `.me`, the point would move with every step", hint)?;
        Ok(value)
    }

    fn refuse_me(&self, value: &Value, message: &str, hint: &str) -> Outcome<()> {
        match value.kind {
            ValueKind::Me => Err(bad_value(self.spot(value.span), message).hint(hint).into()),
            _ => Ok(()),
        }
    }

    fn own_body(&self, span: Span) -> Outcome<Value> {
        self.require_actor(span)?;
        self.require_body(span)?;
        Ok(Value { span, kind: ValueKind::Me })
    }

    fn found(&mut self, expr: &Expr) -> Outcome<Value> {
        let value = self.value(expr, Want::Pattern)?;
        if !matches!(expr.kind, ExprKind::Param(_)) {
            self.refuse_constant(&value, "what this finds")?;
        }
        Ok(value)
    }

    fn refuse_constant(&self, value: &Value, wanted: &str) -> Outcome<()> {
        match value.kind {
            ValueKind::Variable(_) | ValueKind::Wildcard | ValueKind::Me => Ok(()),
            ValueKind::Apply(Function::Here, _) => Ok(()),
            ValueKind::Constant(_) | ValueKind::Apply(..) | ValueKind::Count(_) => {
                let spot = self.spot(value.span);
                let message = format!("`{}` is never {wanted}", spot.text());
                let hint = "Use a variable, which starts with a capital letter.";
                Err(bad_value(spot, message).hint(hint).into())
            }
        }
    }

    fn metres(&mut self, expr: &Expr) -> Outcome<Value> {
        let value = self.value(expr, Want::Number)?;
        if value.constant().and_then(Constant::number).is_some_and(|metres| metres < 0.0) {
            return Err(bad_value(self.spot(expr.span), "a distance cannot be negative").into());
        }
        Ok(value)
    }

    fn check_band(&self, least: &Value, most: &Value) -> Outcome<()> {
        let both = self.spot(least.span.to(most.span));
        match [least, most].map(|value| value.constant().and_then(Constant::number)) {
            [_, Some(metres)] if metres > limits::SPOT_REACH => {
                let limit = limits::SPOT_REACH as usize;
                Err(over_limit(self.spot(most.span), limit, "metres for a `.spot`").into())
            }
            [Some(least), Some(most)] if least > most => Err(backward_range(both)),
            [Some(least), Some(most)] if most - least < NARROWEST_BAND => {
                let error = bad_value(both, "there may be no spot in so narrow a band");
                Err(error.hint("Put the two distances at least half a metre apart.").into())
            }
            _ => Ok(()),
        }
    }
}
