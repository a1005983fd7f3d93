//! What a location offers, and holding it still.

use std::mem::MaybeUninit;

use loiter_runtime::LocationId;

use crate::ids::{Handle, LoiterLocation, LoiterName, names};
use crate::pointers::{answer, answer_list, refill};
use crate::status::LoiterStatus;
use crate::world::{LoiterWorld, call};

/// Says what a location offers besides what its scripts declare under `offers`. It replaces what an earlier
/// call said.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_set_offers(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
    offers: *const LoiterName,
    count: usize,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let offers = unsafe { names(&mut it.lists.names, (offers, count), "offers") }?;
        Ok(it.world.set_offers(LocationId::from_c(location)?, offers)?)
    })
}

/// Lends all that a location offers, by its scripts and by loiter_world_set_offers.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_offers(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
    offers: Option<&mut MaybeUninit<*const LoiterName>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        answer_list((offers, count), "offers", || {
            let offers = it.world.offers(LocationId::from_c(location)?)?;
            Ok(refill(&mut it.lists.offers, offers.iter().map(|offer| offer.to_bits())))
        })
    })
}

/// Pauses a location until it is released. Its actions are cancelled with the reason PAUSED, nobody joins or
/// leaves but by the game's own calls, and its timers stand still.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_hold(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.hold(LocationId::from_c(location)?)?))
}

/// Lets a location go on from where it was held. Its actions start again at once.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_release(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
) -> LoiterStatus {
    call(world, |it| Ok(it.world.release(LocationId::from_c(location)?)?))
}

/// Says whether the game is holding a location.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_is_held(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
    is_held: Option<&mut MaybeUninit<bool>>,
) -> LoiterStatus {
    call(world, |it| {
        answer(is_held, "is_held", || Ok(it.world.is_held(LocationId::from_c(location)?)?))
    })
}
