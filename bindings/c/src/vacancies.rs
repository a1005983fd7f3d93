//! Where there is room, for the game's own AI and its spawner.

use std::mem::MaybeUninit;

use loiter_runtime::LocationId;

use crate::ids::{Handle, LoiterLocation, LoiterName, names};
use crate::lent::vacancies::LoiterVacancy;
use crate::pointers::answer_list;
use crate::status::LoiterStatus;
use crate::value::LoiterVector;
use crate::world::{LoiterWorld, call};

/// Lends the roles that an actor with these tags could take within `range` metres, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_world_vacancies(
    world: Option<&mut LoiterWorld>,
    position: LoiterVector,
    range: f64,
    tags: *const LoiterName,
    tag_count: usize,
    vacancies: Option<&mut MaybeUninit<*const LoiterVacancy>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        // SAFETY: the header's contract.
        let tags = unsafe { names(&mut it.lists.names, (tags, tag_count), "tags") }?;
        let list = &mut it.lists.vacancies;
        answer_list((vacancies, count), "vacancies", || {
            it.world.vacancies(position.into(), range, tags, &mut list.source)?;
            Ok(list.translate(it.world.program()))
        })
    })
}

/// Lends the roles that are below their MIN at a location: those of its scene, or if it has none, of
/// each script that lacks nothing but actors.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_shortages(
    world: Option<&mut LoiterWorld>,
    location: LoiterLocation,
    shortages: Option<&mut MaybeUninit<*const LoiterVacancy>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        let list = &mut it.lists.shortages;
        answer_list((shortages, count), "shortages", || {
            it.world.shortages(LocationId::from_c(location)?, &mut list.source)?;
            Ok(list.translate(it.world.program()))
        })
    })
}
