//! All that an actor has under way.

use std::mem::MaybeUninit;

use loiter_runtime::ActorId;

use crate::ids::{Handle, LoiterActor};
use crate::lent::under_way::{LoiterPlanStep, LoiterUnderWay};
use crate::pointers::{answer_list, refill};
use crate::status::LoiterStatus;
use crate::world::{LoiterWorld, call};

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
            Ok(refill(&mut it.lists.plan, plan.iter().map(LoiterPlanStep::from)))
        })
    })
}
