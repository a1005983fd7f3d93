//! The answer to "Why not?".

use std::ops::Range;
use std::time::Duration;

use crate::basics::event::{FaultKind, NoRoom, Site};
use crate::basics::handle::LocationId;
use crate::basics::name::Name;
use crate::basics::value::Value;
use crate::state::senses::Hidden;
use crate::world::under_way::PlanStep;

/// How one rule stands for one actor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The rule.
    pub site: Site,
    /// That of its scene, or [`LocationId::NOWHERE`] for a rule of the actor's routine.
    pub location: LocationId,
    /// In a word.
    pub standing: Standing,
    /// What fails in its precondition or, if it is running, in its `UNTIL`. It needs symbols.
    pub obstacle: Option<Obstacle>,
    /// The highest `SCORE` of its matches as they are now, even if it is running.
    pub score: Option<f64>,
    /// The `WEIGHT` of its first match.
    pub weight: Option<f64>,
    /// How much of its `COOLDOWN`, its `RETRY` or its running `.wait` is left, or how long it is until
    /// its `DURING` begins.
    pub time_left: Option<Duration>,
    /// One that came of trying the rule.
    pub fault: Option<FaultKind>,
    /// For a visit, the places that would not take the actor, in the order they were tried.
    pub places: Vec<(LocationId, NoRoom)>,
    /// What comes of its `.achieve`, if that is under way or the rule's precondition holds.
    pub prospect: Option<Prospect>,
    /// Only the tools fill it in. The score or the weight is then the one with which the rule lost.
    #[doc(hidden)]
    pub defeat: Option<Defeat>,
}

/// How a rule fared in the choice of what its actor is doing. Not part of the public API.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Defeat {
    pub winner: Site,
    /// Its own score or weight as things are now, if it still matches.
    pub number_now: Option<f64>,
}

/// What planning for a goal comes to, as things are now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Prospect {
    /// The plan that is being followed, or else the cheapest.
    Plan(Vec<PlanStep>),
    /// There is none. With symbols, this is the first part of the goal that nothing can bring about,
    /// together with the parts before it.
    NoPlan(Option<Obstacle>),
    /// The search is too long to be made for an answer.
    Unknown,
}

/// Whether a rule could fire, or the first reason why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// It has fired, and its action, task or plan goes on.
    Running,
    /// It matches. The actor is busy, or has yet to take its turn.
    Matches,
    /// It is not for the state that the actor is in.
    OtherState,
    /// Its precondition is false.
    Fails,
    /// It is cooling down, or pausing after a failure.
    Paused,
    /// Its group has no line that can be said.
    NoLine,
    /// Its weight is not above 0, or its weight or score has a fault.
    NoWeight,
    /// Its `UNTIL` or its goal holds already, and it has no effect, `NEXT_STATE` or `TERMINATE`.
    AlreadyOver,
    /// No place that it could visit has room for the actor.
    NoRoom,
    /// It has fired, and is paused until something else is over.
    SetAside,
    /// It is not the time of day that its `DURING` names.
    OutOfHours,
    /// It is a way to do a task that the actor is not in.
    OtherTask,
    /// It has failed in the task or the plan that is under way, and is not tried again there.
    Tried,
    /// A partner is busy, or is no other actor of the scene.
    NoPartner,
    /// Its `NEXT_ROLE` has no room, or asks for other tags.
    RoleTaken,
    /// It matches, but has a `COST`, and so fires only as a step of a plan.
    Means,
    /// It has fired at this very instant. Only the tools, which watch each choice, say so.
    Chosen,
    /// It matched when another was chosen by score or weight, and no longer does. Only the tools say so.
    Lost,
}

/// The part of a condition that no match got past.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The condition.
    pub site: Site,
    /// The part, in bytes of [`Cell::text`](crate::Cell::text).
    pub span: Range<usize>,
    /// Its variables, as they were in the first match to get that far.
    pub values: Vec<(String, Value)>,
    /// For a comparison, what its two sides came to.
    pub sides: Option<[Value; 2]>,
    /// For a `!` before a fact, a fact that is there.
    pub fact: Option<(Name, Vec<Value>)>,
    /// For a `|`, what stops each of its sides. For a `!( )`, what makes its inside true.
    pub clues: Vec<Clue>,
}

/// Something that was found inside an [`Obstacle`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Clue {
    /// What the two sides of a comparison came to.
    Compares([Value; 2]),
    /// A fact that is there. `None` is any value.
    There(Name, Vec<Option<Value>>),
    /// A fact that is not.
    NotThere(Name, Vec<Option<Value>>),
    /// A variable that no fact gave its value.
    Is(String, Value),
    /// Why a `.sees` is false.
    OutOfSight(Hidden),
}

impl Standing {
    /// A word for logs, the same that `loiter run --why` prints.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Matches => "matches",
            Self::OtherState => "other-state",
            Self::Fails => "fails",
            Self::Paused => "paused",
            Self::NoLine => "no-line",
            Self::NoWeight => "no-weight",
            Self::AlreadyOver => "already-over",
            Self::NoRoom => "no-room",
            Self::SetAside => "set-aside",
            Self::OutOfHours => "out-of-hours",
            Self::OtherTask => "other-task",
            Self::Tried => "tried",
            Self::NoPartner => "no-partner",
            Self::RoleTaken => "role-taken",
            Self::Means => "means",
            Self::Chosen => "chosen",
            Self::Lost => "lost",
        }
    }
}
