//! All that an actor has under way.

use std::mem::MaybeUninit;

use loiter_runtime::{ActorId, Name, UnderWay};

use crate::ids::{Handle, LoiterActor, LoiterLocation, LoiterName, location_or_0};
use crate::pointers::{answer_list, refill};
use crate::program::LoiterSite;
use crate::status::LoiterStatus;
use crate::world::{LoiterWorld, call};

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

/// Lends every rule that an actor has under way: those of its routine, and then those of each scene that it
/// is in. In each, what is paused or waiting comes before what is running.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_under_way(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    rules: Option<&mut MaybeUninit<*const LoiterUnderWay>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        answer_list((rules, count), "rules", || {
            let all = it.world.under_way(ActorId::from_c(actor)?)?;
            Ok(refill(&mut it.lists.under_way, all.into_iter().map(LoiterUnderWay::from)))
        })
    })
}

/// Lends the steps of the plan that a rule is following, given its place in the list of loiter_world_under_way.
/// There are none if it has no plan, or is still searching for one.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_plan(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    rule: usize,
    steps: Option<&mut MaybeUninit<*const LoiterPlanStep>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        answer_list((steps, count), "steps", || {
            let all = it.world.under_way(ActorId::from_c(actor)?)?;
            let plan = all.into_iter().nth(rule).and_then(|rule| rule.plan).unwrap_or_default();
            let steps = plan.into_iter().map(|step| LoiterPlanStep {
                site: step.site.into(),
                cost: step.cost,
                has_begun: step.has_begun.into(),
                reserved: [0; _],
            });
            Ok(refill(&mut it.lists.plan, steps))
        })
    })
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
