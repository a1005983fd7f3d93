//! What a game can ask about the things in a world.

use std::mem::MaybeUninit;

use loiter_runtime::{ActorId, LocationId};

use crate::ids::{Handle, LoiterActor, LoiterLocation};
use crate::lent::survey::{LoiterActorInfo, LoiterContents, LoiterLocationInfo};
use crate::pointers::answer;
use crate::status::LoiterStatus;
use crate::world::{LoiterWorld, call};

/// Lists every location and actor. The arrays are lent.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_contents(
    world: Option<&mut LoiterWorld>,
    contents: Option<&mut MaybeUninit<LoiterContents>>,
) -> LoiterStatus {
    call(world, |it| answer(contents, "contents", || Ok(it.lists.survey.contents(&it.world))))
}

/// Describes an actor. The tags are lent.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_actor_info(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    info: Option<&mut MaybeUninit<LoiterActorInfo>>,
) -> LoiterStatus {
    call(world, |it| {
        answer(info, "info", || it.lists.survey.actor(&it.world, ActorId::from_c(actor)?))
    })
}

/// Describes a location. The arrays are lent.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_location_info(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
    info: Option<&mut MaybeUninit<LoiterLocationInfo>>,
) -> LoiterStatus {
    call(world, |it| {
        answer(info, "info", || it.lists.survey.location(&it.world, LocationId::from_c(location)?))
    })
}
