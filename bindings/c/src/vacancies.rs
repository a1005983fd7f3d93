//! Where there is room, for the game's own AI and its spawner.

use std::mem::MaybeUninit;
use std::ptr;

use loiter_runtime::{LocationId, Program, Vacancy};

use crate::ids::{Handle, LoiterLocation, LoiterName, names};
use crate::pointers::{answer_list, lend_next};
use crate::status::LoiterStatus;
use crate::value::LoiterVector;
use crate::world::{LoiterWorld, call};

/// A role that could take one more actor.
#[repr(C)]
pub struct LoiterVacancy {
    pub location: LoiterLocation,
    /// Metres from the position that was asked about. 0 from loiter_world_shortages.
    pub distance: f64,
    /// The script that is playing there, or that could start.
    pub script: LoiterName,
    pub role: LoiterName,
    /// How many more it needs to reach its MIN, and how many more it has room for.
    pub needed: u32,
    pub room: u32,
    /// 1 if the scene is playing, and 0 if it starts once no role needs anyone.
    pub is_playing: u32,
    pub reserved: u32,
    /// The tags that an actor must have for the role, and those that it must lack.
    pub required_tags: *const LoiterName,
    pub required_tag_count: usize,
    pub forbidden_tags: *const LoiterName,
    pub forbidden_tag_count: usize,
}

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

#[derive(Default)]
pub(crate) struct VacancyList {
    source: Vec<Vacancy>,
    vacancies: Vec<LoiterVacancy>,
    tags: Vec<LoiterName>,
}

impl VacancyList {
    fn translate(&mut self, program: &Program) -> &[LoiterVacancy] {
        self.vacancies.clear();
        self.tags.clear();
        for vacancy in &self.source {
            let asked = program.role_tags(vacancy.script, vacancy.role).unwrap_or_default();
            let [required_tag_count, forbidden_tag_count] = [true, false].map(|must_have| {
                let tags = asked.iter().filter(|tag| tag.1 == must_have);
                self.tags.extend(tags.clone().map(|tag| tag.0.to_bits()));
                tags.count()
            });
            self.vacancies.push(LoiterVacancy {
                location: vacancy.location.to_c(),
                distance: vacancy.distance,
                script: vacancy.script.to_bits(),
                role: vacancy.role.to_bits(),
                needed: vacancy.needed.try_into().unwrap_or(u32::MAX),
                room: vacancy.room.try_into().unwrap_or(u32::MAX),
                is_playing: vacancy.is_playing.into(),
                reserved: 0,
                required_tags: ptr::null(),
                required_tag_count,
                forbidden_tags: ptr::null(),
                forbidden_tag_count,
            });
        }
        let mut tags = &self.tags[..];
        for vacancy in &mut self.vacancies {
            vacancy.required_tags = lend_next(&mut tags, vacancy.required_tag_count);
            vacancy.forbidden_tags = lend_next(&mut tags, vacancy.forbidden_tag_count);
        }
        &self.vacancies
    }
}
