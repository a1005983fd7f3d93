//! Roles that have room, as plain structs.

use std::ptr;

use loiter_runtime::{Program, Vacancy};

use crate::ids::{Handle, LoiterLocation, LoiterName};
use crate::pointers::lend_next;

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

#[derive(Default)]
pub(crate) struct VacancyList {
    pub source: Vec<Vacancy>,
    vacancies: Vec<LoiterVacancy>,
    tags: Vec<LoiterName>,
}

impl VacancyList {
    pub fn translate(&mut self, program: &Program) -> &[LoiterVacancy] {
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
