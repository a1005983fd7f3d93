//! The one table of built-ins.

use loiter_runtime::bytecode::{Arithmetic, Trait};

use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic, Fallible, counted};
use crate::ir::{Function, Query};
use crate::syntax::Call;

pub(super) struct BuiltIn {
    pub name: &'static str,
    /// Its arguments as the manual writes them. One that starts with `?` may be left out.
    parameters: &'static [&'static str],
    pub meaning: Meaning,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Me,
    Number(f64),
    Function(Function),
    Count,
    Query(Query),
    AnyOf,
    ClosestOf,
    Oldest,
    Wait,
}

const fn built_in(
    name: &'static str,
    parameters: &'static [&'static str],
    meaning: Meaning,
) -> BuiltIn {
    BuiltIn { name, parameters, meaning }
}

#[rustfmt::skip]
const BUILT_INS: &[BuiltIn] = &[
    built_in("me",        &[],                       Meaning::Me),
    built_in("now",       &[],                       Meaning::Function(Function::Now)),
    built_in("second",    &[],                       Meaning::Number(1.0)),
    built_in("minute",    &[],                       Meaning::Number(60.0)),
    built_in("hour",      &[],                       Meaning::Number(3600.0)),
    built_in("waited",    &[],                       Meaning::Function(Function::Waited)),
    built_in("any",       &["X"],                    Meaning::Query(Query::AnyActor { but_me: false })),
    built_in("anyOther",  &["X"],                    Meaning::Query(Query::AnyActor { but_me: true })),
    built_in("anyOf",     &["kind", "X"],            Meaning::AnyOf),
    built_in("closestOf", &["kind", "X", "From"],    Meaning::ClosestOf),
    built_in("oldest",    &["fact"],                 Meaning::Oldest),
    built_in("roleOf",    &["X", "Role"],            Meaning::Query(Query::Describe(Trait::Role))),
    built_in("stateOf",   &["X", "State"],           Meaning::Query(Query::Describe(Trait::State))),
    built_in("hasTag",    &["X", "Tag"],             Meaning::Query(Query::Describe(Trait::Tag))),
    built_in("doing",     &["X", "Action", "?Target"], Meaning::Query(Query::Describe(Trait::Action))),
    built_in("infrontOf", &["A", "B"],               Meaning::Query(Query::InFront)),
    built_in("distance",  &["A", "B"],               Meaning::Function(Function::Distance)),
    built_in("count",     &["condition"],            Meaning::Count),
    built_in("min",       &["a", "b"],               Meaning::Function(Function::Compute(Arithmetic::Min))),
    built_in("max",       &["a", "b"],               Meaning::Function(Function::Compute(Arithmetic::Max))),
    built_in("abs",       &["a"],                    Meaning::Function(Function::Abs)),
    built_in("floor",     &["a"],                    Meaning::Function(Function::Floor)),
    built_in("rand",      &["a", "b"],               Meaning::Function(Function::Rand)),
    built_in("wait",      &["?seconds"],             Meaning::Wait),
];

/// Only these may go without their dot, ever, so that a new built-in never takes a writer's name.
const DOTLESS: &[&str] =
    &["me", "now", "minute", "rand", "any", "anyOther", "closestOf", "roleOf", "infrontOf"];

impl BuiltIn {
    /// The built-in of this name, if it were written with a dot.
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILT_INS.iter().find(|built_in| built_in.name.eq_ignore_ascii_case(name))
    }

    /// The built-in that `call` means, if any, whatever its arguments.
    pub fn meant_by(call: &Call) -> Option<&'static Self> {
        let name = call.name.text.as_str();
        if call.dotted {
            return Self::named(name);
        }
        DOTLESS
            .iter()
            .find(|dotless| dotless.eq_ignore_ascii_case(name))
            .and_then(|name| Self::named(name))
    }

    pub fn takes_no_arguments(&self) -> bool {
        self.parameters.is_empty()
    }

    pub fn check_arguments(&self, given: usize, spot: &Spot) -> Fallible<()> {
        let most = self.parameters.len();
        let least = self.parameters.iter().filter(|name| !name.starts_with('?')).count();
        if (least..=most).contains(&given) {
            return Ok(());
        }
        let or = if least < most { format!("{least} or ") } else { String::new() };
        let message =
            format!("`.{}` takes {or}{}, not {given}", self.name, counted(most, "argument"));
        let list = if most > 0 {
            format!("({})", self.parameters.join(", ").replace('?', ""))
        } else {
            String::new()
        };
        Err(Diagnostic::new(Code::ArgumentCount, spot.clone(), message)
            .hint(format!("Write `.{}{list}`.", self.name)))
    }
}

pub(super) fn unknown(name: &str, spot: Spot) -> Diagnostic {
    Diagnostic::new(Code::UnknownBuiltIn, spot, format!("there is no built-in `.{name}`"))
        .suggest(
            &format!(".{name}"),
            BUILT_INS.iter().map(|built_in| format!(".{}", built_in.name)),
        )
        .or_hint("Your own facts, counters and actions are written without a dot.")
}
