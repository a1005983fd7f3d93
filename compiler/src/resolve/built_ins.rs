//! The one table of built-ins.

use loiter_runtime::bytecode::{Arithmetic, DayReading, Sense, Trait};

use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic, Fallible, counted};
use crate::ir::{Function, Query};
use crate::syntax::Call;

pub(crate) struct BuiltIn {
    pub name: &'static str,
    /// Its arguments as the manual writes them. One that starts with `?` may be left out.
    pub parameters: &'static [&'static str],
    pub meaning: Meaning,
    pub help: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meaning {
    Me,
    Number(f64),
    Function(Function),
    Count,
    Query(Query),
    AnyOf,
    ClosestOf,
    Oldest,
    Wait,
    Curve(Curve),
    Line,
    Feels,
    Mood,
    Appraise { is_absolute: bool },
    At,
    Visit,
    Do,
    Achieve,
    Converse,
    GameMinute,
    Signal,
    Order,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Curve {
    Clamp,
    Linear,
    Logistic,
}

const fn built_in(
    name: &'static str,
    parameters: &'static [&'static str],
    meaning: Meaning,
    help: &'static str,
) -> BuiltIn {
    BuiltIn { name, parameters, meaning, help }
}

#[rustfmt::skip]
pub(crate) const BUILT_INS: &[BuiltIn] = &[
    built_in("me",        &[],                       Meaning::Me,
        "The actor whose rule this is."),
    built_in("now",       &[],                       Meaning::Function(Function::Now),
        "Seconds on the world's clock."),
    built_in("second",    &[],                       Meaning::Number(1.0),
        "1."),
    built_in("minute",    &[],                       Meaning::Number(60.0),
        "60 seconds."),
    built_in("hour",      &[],                       Meaning::Number(3600.0),
        "3,600 seconds."),
    built_in("waited",    &[],                       Meaning::Function(Function::Waited),
        "Seconds since this actor joined or last entered a state."),
    built_in("any",       &["X"],                    Meaning::Query(Query::AnyActor { but_me: false }),
        "Each actor of the scene, in random order."),
    built_in("anyOther",  &["X"],                    Meaning::Query(Query::AnyActor { but_me: true }),
        "Each actor of the scene but this one, in random order."),
    built_in("anyOf",     &["kind", "X"],            Meaning::AnyOf,
        "Each X for which kind(X) is a fact, in random order."),
    built_in("closestOf", &["kind", "X", "From"],    Meaning::ClosestOf,
        "Each X for which kind(X) is a fact, nearest to From first."),
    built_in("oldest",    &["fact"],                 Meaning::Oldest,
        "Matches only the oldest fact of that name."),
    built_in("roleOf",    &["X", "Role"],            Meaning::Query(Query::Describe(Trait::Role)),
        "X is in the scene, and has that role."),
    built_in("stateOf",   &["X", "State"],           Meaning::Query(Query::Describe(Trait::State)),
        "X is in the scene, and in that state."),
    built_in("hasTag",    &["X", "Tag"],             Meaning::Query(Query::Describe(Trait::Tag)),
        "X has that tag. Unless something else has found X, it is an actor of the scene."),
    built_in("doing",     &["X", "Action", "?Target"], Meaning::Query(Query::Describe(Trait::Action)),
        "The game is playing that action for X, with that first argument."),
    built_in("infrontOf", &["A", "B"],               Meaning::Query(Query::InFront),
        "A is within 90 degrees of where B faces."),
    built_in("distance",  &["A", "B"],               Meaning::Function(Function::Distance),
        "Metres between A and B."),
    built_in("count",     &["condition"],            Meaning::Count,
        "How many different matches the condition has."),
    built_in("min",       &["a", "b"],               Meaning::Function(Function::Compute(Arithmetic::Min)),
        "The smaller of the two."),
    built_in("max",       &["a", "b"],               Meaning::Function(Function::Compute(Arithmetic::Max)),
        "The larger of the two."),
    built_in("abs",       &["a"],                    Meaning::Function(Function::Abs),
        "The number without its sign."),
    built_in("floor",     &["a"],                    Meaning::Function(Function::Floor),
        "The number rounded down."),
    built_in("rand",      &["a", "b"],               Meaning::Function(Function::Rand),
        "A random number from a up to b."),
    built_in("wait",      &["?seconds"],             Meaning::Wait,
        "An action that the game never hears of. Without a time, something else must end it."),
    built_in("clamp",     &["x", "low", "high"], Meaning::Curve(Curve::Clamp),
        "x, but no less than low and no more than high."),
    built_in("linear",    &["x", "from", "to"], Meaning::Curve(Curve::Linear),
        "0 where x is at from, 1 where it is at to, and a straight line between."),
    built_in("power",     &["x", "exponent"], Meaning::Function(Function::Compute(Arithmetic::Power)),
        "x raised to a power."),
    built_in("logistic",  &["x", "middle", "steepness"], Meaning::Curve(Curve::Logistic),
        "An S from 0 to 1 that is 0.5 where x is at the middle."),
    built_in("line",      &["group"], Meaning::Line,
        "The best line of a group. A rule with none to say does not match."),
    built_in("feels",     &["Who", "emotion", "?Toward"], Meaning::Feels,
        "How strongly Who feels an emotion, or the part of it that is toward someone."),
    built_in("mood",      &["Who", "measure"], Meaning::Mood,
        "The pleasure, arousal or dominance that Who's emotions add up to."),
    built_in("appraise",  &["goal(Who)", "congruence", "?Cause", "?certainty"], Meaning::Appraise { is_absolute: false },
        "Under ADD: makes a goal more likely, or below 0 less, and stirs feelings."),
    built_in("reappraise", &["goal(Who)", "congruence", "?Cause", "?certainty"], Meaning::Appraise { is_absolute: true },
        "Under ADD: sets how likely a goal is, from -1 for lost to 1 for won, and stirs feelings."),
    built_in("place",     &["offer", "Place"], Meaning::Query(Query::Place),
        "Each location that offers this, nearest first."),
    built_in("here",      &[], Meaning::Function(Function::Here),
        "The location of this scene."),
    built_in("where",     &["Who", "Place"], Meaning::Query(Query::Describe(Trait::Place)),
        "Who is in the scene at that location."),
    built_in("at",        &["Place", "condition"], Meaning::At,
        "Reads a location's facts and counters from afar. Under ADD_DEFERRED or DEL_DEFERRED, it changes them."),
    built_in("visit",     &["Place", "?role"], Meaning::Visit,
        "An action: go to a location, take part in its scene, and finish on leaving."),
    built_in("between",   &["from", "to"], Meaning::Query(Query::Between),
        "The time of day is between the two, as in .between(22:00, 6:00). The end is left out."),
    built_in("time",      &[], Meaning::Function(Function::Day(DayReading::Hour)),
        "The hour of the day, from 0 up to 24."),
    built_in("day",       &[], Meaning::Function(Function::Day(DayReading::Number)),
        "The number of midnights so far."),
    built_in("gameHour",  &[], Meaning::Function(Function::Day(DayReading::SecondsAnHour)),
        "The seconds that an hour of this world's day takes."),
    built_in("gameMinute", &[], Meaning::GameMinute,
        "The seconds that a minute of this world's day takes."),
    built_in("resumed",   &[], Meaning::Query(Query::Resumed),
        "In a line's condition: the line is for an action that starts again after a pause."),
    built_in("do",        &["task"], Meaning::Do,
        "An action: do a task, by the rules that have it under TASK."),
    built_in("achieve",   &["condition"], Meaning::Achieve,
        "An action: make a condition true, by the cheapest sequence of rules that have a COST."),
    built_in("converse",  &["group"], Meaning::Converse,
        "An action: say a line of a group, and those that its THEN leads to, with the actors that it names."),
    built_in("near",      &["X", "metres", "?Around"], Meaning::Query(Query::Sense(Sense::Near)),
        "Each other actor within so many metres of this one, or of something else, nearest first."),
    built_in("sees",      &["A", "B"], Meaning::Query(Query::Sense(Sense::Sees)),
        "B is within A's range and field of view, with no wall between."),
    built_in("spot",      &["Around", "from", "to", "Point"], Meaning::Query(Query::Sense(Sense::Spot)),
        "Each point from so many to so many metres around something, and not behind a wall from it."),
    built_in("formation", &["Centre", "Point"], Meaning::Query(Query::Sense(Sense::Formation)),
        "This actor's point in a ring of the scene's actors."),
    built_in("queue",     &["Head", "Number", "Point"], Meaning::Query(Query::Sense(Sense::Queue)),
        "This actor's number and point in a line of all who have its role and state."),
    built_in("signal",    &["event", "metres"], Meaning::Signal,
        "Under ADD: raises an event in every scene and routine within so many metres."),
    built_in("order",     &["Who", "event"], Meaning::Order,
        "Under ADD: raises an event in one actor's routine."),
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
        if call.dotted { Self::named(name) } else { Self::dotless(name) }
    }

    /// The built-in that this name means without a dot.
    pub fn dotless(name: &str) -> Option<&'static Self> {
        DOTLESS
            .iter()
            .find(|dotless| dotless.eq_ignore_ascii_case(name))
            .and_then(|name| Self::named(name))
    }

    pub fn takes_no_arguments(&self) -> bool {
        self.parameters.is_empty()
    }

    pub fn is_an_action(&self) -> bool {
        matches!(
            self.meaning,
            Meaning::Wait | Meaning::Visit | Meaning::Do | Meaning::Achieve | Meaning::Converse
        )
    }

    /// Whether it is about places, the day, pauses or senses.
    pub fn is_about_lives(&self) -> bool {
        matches!(
            self.meaning,
            Meaning::At
                | Meaning::Visit
                | Meaning::GameMinute
                | Meaning::Signal
                | Meaning::Order
                | Meaning::Query(Query::Sense(_))
                | Meaning::Function(Function::Here | Function::Day(_))
                | Meaning::Query(
                    Query::Place | Query::Between | Query::Resumed | Query::Describe(Trait::Place)
                )
        )
    }

    pub fn check_arguments(&self, given: usize, spot: &Spot) -> Fallible<()> {
        let most = self.parameters.len();
        let least = self.parameters.iter().filter(|name| !name.starts_with('?')).count();
        if (least..=most).contains(&given) {
            return Ok(());
        }
        let or = if least < most {
            format!("{least} {} ", if least + 1 == most { "or" } else { "to" })
        } else {
            String::new()
        };
        let message =
            format!("`.{}` takes {or}{}, not {given}", self.name, counted(most, "argument"));
        let list = if most > 0 {
            format!("({})", self.parameters.join(", ").replace('?', ""))
        } else {
            String::new()
        };
        Err(Diagnostic::new(Code::ArgumentCount, spot.clone(), message)
            .hint(format!("Write `.{}{list}`. {}", self.name, self.help)))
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
