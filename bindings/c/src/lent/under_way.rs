//! Rules under way and the steps of plans, as plain structs.

use loiter_runtime::{Name, PlanStep, UnderWay};

use crate::ids::{Handle, LoiterLocation, LoiterName, location_or_0};
use crate::program::LoiterSite;

/// A rule that has fired for an actor, and is not over.
#[repr(C)]
pub struct LoiterUnderWay {
    /// That of its scene, or 0 for a rule of the routine.
    pub location: LoiterLocation,
    /// The place that it is on its way to or at, or 0.
    pub visits: LoiterLocation,
    pub site: LoiterSite,
    /// The action that it has got to. A visit has `go_to` until the actor arrives, and then 0, as a
    /// `.wait` has.
    pub action: LoiterName,
    /// 1 if it has been set aside, and else 0.
    pub is_paused: u32,
    /// If it is a way of a task or a step of a plan, where in the same list the rule is that waits for it.
    /// Otherwise -1.
    pub caller: i32,
    /// The task that it is waiting for, or 0.
    pub task: LoiterName,
}

/// One step of a plan.
#[repr(C)]
pub struct LoiterPlanStep {
    /// The means.
    pub site: LoiterSite,
    pub cost: f64,
    /// 1 if it has fired, and else 0. Of those that have, the last may still be under way.
    pub has_begun: u32,
    pub reserved: [u32; 3],
}

impl From<UnderWay> for LoiterUnderWay {
    fn from(rule: UnderWay) -> Self {
        Self {
            location: location_or_0(rule.location),
            visits: rule.visits.map_or(0, Handle::to_c),
            site: rule.site.into(),
            action: rule.action.map_or(0, Name::to_bits),
            is_paused: rule.is_paused.into(),
            caller: rule.caller.map_or(-1, |position| position as i32),
            task: rule.task.map_or(0, |(name, _)| name.to_bits()),
        }
    }
}

impl From<&PlanStep> for LoiterPlanStep {
    fn from(step: &PlanStep) -> Self {
        Self {
            site: step.site.into(),
            cost: step.cost,
            has_begun: step.has_begun.into(),
            reserved: [0; _],
        }
    }
}
