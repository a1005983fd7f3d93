//! Resolves places, and the reading and changing of a location's facts from afar.

use loiter_runtime::bytecode::{Comparison, Scope};

use super::plain_cells::bad_value;
use super::values::{Afar, Lowering, Setting, Want};
use super::{Outcome, Stop};
use crate::cell::Span;
use crate::ir::{Change, Function, RelationId, Value, ValueKind};
use crate::syntax::{Assignment, Expr, ExprKind, Item};

impl Lowering<'_, '_> {
    /// Resolves the second argument of an `.at`, in which a location's names are those of the first.
    pub fn at<T>(
        &mut self,
        args: &[Expr],
        span: Span,
        resolve: impl FnOnce(&mut Self, &Expr) -> Outcome<T>,
    ) -> Outcome<T> {
        self.require_other_places(span)?;
        let place = self.place(&args[0], Want::Anything)?;
        let around = self.afar.replace(Afar { place, names_something_there: false });
        let resolved = resolve(self, &args[1]);
        let afar = std::mem::replace(&mut self.afar, around);
        if resolved.is_ok() && afar.is_none_or(|afar| !afar.names_something_there) {
            return Err(self.not_of_a_location(
                args[1].span,
                "nothing in this is a location's fact or counter".into(),
            ));
        }
        resolved
    }

    /// What stands inside an `.at` under `ADD_DEFERRED` or `DEL_DEFERRED`.
    pub fn change_afar(
        &mut self,
        item: &Item,
        args: &[Expr],
        resolve: fn(&mut Self, &Item) -> Outcome<Change>,
    ) -> Outcome<Change> {
        if item.assignment.is_some() {
            let hint = "Write, say, `.at(Shop, stock(crate) += 1)`.";
            return Err(self.misplaced(item.span(), "the whole change goes inside `.at`", hint));
        }
        let change = self.at(args, item.span(), |lowering, inner| {
            let (head, assignment) = match &inner.kind {
                ExprKind::Change(how, sides) => (&sides[0], Some((*how, sides[1].clone()))),
                ExprKind::Compare(Comparison::Equal, sides) => {
                    (&sides[0], Some((Assignment::Set, sides[1].clone())))
                }
                _ => (inner, None),
            };
            resolve(lowering, &Item { head: head.clone(), assignment })
        })?;
        if change.place.is_none() {
            return Err(self.not_of_a_location(
                args[1].span,
                "this is not a location's fact or counter".into(),
            ));
        }
        Ok(Change { spot: self.spot(item.span()), ..change })
    }

    /// The place whose facts of this name are meant, if they are not those of the scene's own location.
    pub fn place_of(&mut self, relation: RelationId) -> Option<Value> {
        let afar = self
            .afar
            .as_mut()
            .filter(|_| self.resolver.relations[relation].scope == Scope::Location)?;
        afar.names_something_there = true;
        Some(afar.place.clone())
    }

    /// Refuses a name that cannot be reached from where it stands.
    pub fn check_reach(&self, id: RelationId, span: Span) -> Outcome<()> {
        let relation = &self.resolver.relations[id];
        let name = self.resolver.names.spelling(relation.name);
        match (relation.scope, &self.afar) {
            (Scope::Location, None) if self.resolver.lives.is_routine => Err(self.misplaced(
                span,
                format!("`{name}` belongs to a location, and a routine has none"),
                "Say which, as in `.at(Shop, stock(bread) > 0)`.",
            )),
            (Scope::Scene | Scope::Prop, Some(_)) if !relation.is_counter() => {
                Err(self.not_of_a_location(span, format!("`{name}` is not a location's fact")))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a routine's change to what is another actor's, which would come to nothing.
    pub fn check_owner(&self, id: RelationId, args: &[Value]) -> Outcome<()> {
        let is_guarded =
            self.resolver.lives.is_routine && self.resolver.relations[id].scope == Scope::Actor;
        match args.first() {
            Some(owner) if is_guarded && !matches!(owner.kind, ValueKind::Me | ValueKind::Wildcard) => Err(self.misplaced(
                owner.span,
                "a routine can change only its own actor's facts and feelings",
                "Write `.me` here. To change another's, let the two meet in the scene of a place.",
            )),
            _ => Ok(()),
        }
    }

    /// An argument that must be a location.
    pub fn place(&mut self, expr: &Expr, want: Want) -> Outcome<Value> {
        let value = self.value(expr, want)?;
        let could_be_one = matches!(
            value.kind,
            ValueKind::Variable(_) | ValueKind::Wildcard | ValueKind::Apply(Function::Here, _)
        );
        // A stage's expectation names a location by a param.
        if could_be_one || (matches!(expr.kind, ExprKind::Param(_)) && value.symbol().is_some()) {
            return Ok(value);
        }
        let spot = self.spot(expr.span);
        let message = format!("`{}` is never a place", spot.text());
        Err(bad_value(spot, message)
            .hint("Use a variable that gets one from a fact, as in `home(.me, Home)`, or from `.place(meal, Inn)`.")
            .into())
    }

    pub fn require_other_places(&self, span: Span) -> Outcome<()> {
        self.require_runtime(span)?;
        if self.setting != Setting::When {
            return Ok(());
        }
        let hint =
            "`when` reads the time of day, world facts, and its own location's facts and props.";
        Err(self.misplaced(span, "`when` cannot look at other places", hint))
    }

    /// For what needs a scene at a location.
    pub fn require_location(&self, span: Span) -> Outcome<()> {
        self.require_other_places(span)?;
        if !self.resolver.lives.is_routine {
            return Ok(());
        }
        let message = format!(
            "`{}` has no meaning in a routine, which is played alone and at no location",
            self.spot(span).text()
        );
        Err(self.misplaced(
            span,
            message,
            "Use it in the script of a place that the routine visits.",
        ))
    }

    pub fn misplaced_change(&self, span: Span) -> Stop {
        let hint = "A location's counters are changed from afar under `ADD_DEFERRED`.";
        self.misplaced(span, "nothing can be changed here", hint)
    }

    fn not_of_a_location(&self, span: Span, message: String) -> Stop {
        let hint = "`.at` reaches only what this script declares as `location`, such as `stock(item) = 0`.";
        match self.misplaced(span, message, hint) {
            Stop::Error(error) => self.resolver.undeclared(|| error),
            quiet => quiet,
        }
    }
}
