//! The answer to "Why not?", as plain structs.

use std::any::Any;
use std::ffi::c_char;
use std::ptr;

use loiter_runtime::{Explanation, Obstacle, Prospect, Standing, Symbols};

use super::under_way::LoiterPlanStep;
use crate::ids::{Handle, LoiterLocation, location_or_0};
use crate::pointers::{lent, refill};
use crate::program::LoiterSite;
use crate::reason::LoiterReason;
use crate::value::LoiterValue;

/// Whether a rule could fire, or the first reason why not.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum LoiterStanding {
    /// A reason that has no number of its own.
    Other = 0,
    /// It has fired, and its action, task or plan goes on.
    Running = 1,
    /// It could fire. The actor is busy, or has yet to take its turn.
    Matches = 2,
    /// It is not for the state that the actor is in.
    OtherState = 3,
    /// Its precondition is false.
    Fails = 4,
    /// It is cooling down, or pausing after a failure.
    Paused = 5,
    /// Its group has no line that can be said.
    NoLine = 6,
    /// Its weight is not above 0, or its weight or score has a fault.
    NoWeight = 7,
    /// Its UNTIL or its goal holds already.
    AlreadyOver = 8,
    /// No place that it could visit has room for the actor.
    NoRoom = 9,
    /// It has fired, and is paused until something else is over.
    SetAside = 10,
    /// It is not the time of its DURING.
    OutOfHours = 11,
    /// It is a way to do a task that the actor is not in.
    OtherTask = 12,
    /// It has failed in the task or the plan that is under way.
    Tried = 13,
    /// A partner is busy, or is no other actor of the scene.
    NoPartner = 14,
    /// Its NEXT_ROLE has no room, or asks for other tags.
    RoleTaken = 15,
    /// It matches, but fires only as a step of a plan.
    Means = 16,
}

/// A variable of a condition, with its value.
#[repr(C)]
pub struct LoiterBinding {
    pub value: LoiterValue,
    pub name: *const c_char,
}

/// The part of a condition that no match gets past. It needs symbols.
#[repr(C)]
pub struct LoiterObstacle {
    /// The condition.
    pub site: LoiterSite,
    /// The part as it is written, such as "stock(bun) > 0".
    pub part: *const c_char,
    /// For a comparison, what its two sides came to. Otherwise NULL.
    pub sides: *const LoiterValue,
    /// As they were in the first match to get that far.
    pub variables: *const LoiterBinding,
    pub variable_count: usize,
}

/// A place that would not take a visitor.
#[repr(C)]
pub struct LoiterRefusal {
    pub location: LoiterLocation,
    pub reason: LoiterReason,
    pub reserved: u32,
}

/// How one rule stands for one actor. A number that it lacks is NaN, and a pointer NULL.
#[repr(C)]
pub struct LoiterExplanation {
    pub site: LoiterSite,
    /// That of its scene, or 0 for a rule of the routine.
    pub location: LoiterLocation,
    pub standing: LoiterStanding,
    /// One that came of trying the rule, or NONE.
    pub fault: LoiterReason,
    /// The highest SCORE of its matches, and the WEIGHT of the first.
    pub score: f64,
    pub weight: f64,
    /// What is left of its COOLDOWN, its RETRY or its `.wait`, or the time until its DURING begins.
    pub seconds_left: f64,
    pub reserved: [u64; 2],
    /// The rule's name. It needs symbols.
    pub name: *const c_char,
    /// What fails in its precondition or, if it is running, in its UNTIL.
    pub obstacle: *const LoiterObstacle,
    /// For a goal that has no plan, the part of it that nothing can bring about.
    pub unreachable: *const LoiterObstacle,
    /// For a goal, the plan that is being followed, or else the cheapest.
    pub steps: *const LoiterPlanStep,
    pub step_count: usize,
    /// For a visit, in the order in which they were tried.
    pub refusals: *const LoiterRefusal,
    pub refusal_count: usize,
}

#[derive(Default)]
pub(crate) struct ExplanationList {
    explanations: Vec<LoiterExplanation>,
    arrays: Arrays,
}

/// All that the explanations point to.
#[derive(Default)]
struct Arrays(Vec<Box<dyn Any>>);

impl ExplanationList {
    pub fn fill(&mut self, rules: &[Explanation], symbols: &Symbols) -> &[LoiterExplanation] {
        self.arrays.0.clear();
        refill(
            &mut self.explanations,
            rules.iter().map(|rule| self.arrays.explanation(rule, symbols)),
        )
    }
}

impl Arrays {
    fn lend<T: 'static>(&mut self, items: impl IntoIterator<Item = T>) -> *const T {
        let items: Vec<T> = items.into_iter().collect();
        let first = lent(&items);
        self.0.push(Box::new(items));
        first
    }

    fn text(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.lend(text.bytes().chain([0])).cast())
    }

    fn obstacle(
        &mut self,
        obstacle: Option<&Obstacle>,
        symbols: &Symbols,
    ) -> *const LoiterObstacle {
        let Some(it) = obstacle else { return ptr::null() };
        let binding = |(name, value): &(String, _)| LoiterBinding {
            value: LoiterValue::from(*value),
            name: self.text(Some(name)),
        };
        let variables: Vec<_> = it.values.iter().map(binding).collect();
        let obstacle = LoiterObstacle {
            site: it.site.into(),
            part: self.text(symbols.cell(it.site).and_then(|cell| cell.text.get(it.span.clone()))),
            sides: self.lend(it.sides.into_iter().flatten().map(LoiterValue::from)),
            variable_count: variables.len(),
            variables: self.lend(variables),
        };
        self.lend([obstacle])
    }

    fn explanation(&mut self, it: &Explanation, symbols: &Symbols) -> LoiterExplanation {
        let (steps, unreachable) = match &it.prospect {
            Some(Prospect::Plan(steps)) => (&steps[..], None),
            Some(Prospect::NoPlan(part)) => (&[][..], part.as_ref()),
            _ => (&[][..], None),
        };
        let refusals = it.places.iter().map(|(at, why)| LoiterRefusal {
            location: at.to_c(),
            reason: LoiterReason::called(why.as_str()),
            reserved: 0,
        });
        LoiterExplanation {
            site: it.site.into(),
            location: location_or_0(it.location),
            standing: it.standing.into(),
            fault: it.fault.map(|kind| LoiterReason::called(kind.as_str())).unwrap_or_default(),
            score: it.score.unwrap_or(f64::NAN),
            weight: it.weight.unwrap_or(f64::NAN),
            seconds_left: it.time_left.map_or(f64::NAN, |left| left.as_secs_f64()),
            reserved: [0; _],
            name: self.text(symbols.cell(it.site).and_then(|cell| cell.rule)),
            obstacle: self.obstacle(it.obstacle.as_ref(), symbols),
            unreachable: self.obstacle(unreachable, symbols),
            steps: self.lend(steps.iter().map(LoiterPlanStep::from)),
            step_count: steps.len(),
            refusals: self.lend(refusals),
            refusal_count: it.places.len(),
        }
    }
}

impl From<Standing> for LoiterStanding {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Running => Self::Running,
            Standing::Matches => Self::Matches,
            Standing::OtherState => Self::OtherState,
            Standing::Fails => Self::Fails,
            Standing::Paused => Self::Paused,
            Standing::NoLine => Self::NoLine,
            Standing::NoWeight => Self::NoWeight,
            Standing::AlreadyOver => Self::AlreadyOver,
            Standing::NoRoom => Self::NoRoom,
            Standing::SetAside => Self::SetAside,
            Standing::OutOfHours => Self::OutOfHours,
            Standing::OtherTask => Self::OtherTask,
            Standing::Tried => Self::Tried,
            Standing::NoPartner => Self::NoPartner,
            Standing::RoleTaken => Self::RoleTaken,
            Standing::Means => Self::Means,
            _ => Self::Other,
        }
    }
}
