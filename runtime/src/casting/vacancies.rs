//! Where there is room, for the game's own AI and its spawner. Asking changes nothing.

use super::{Caster, Headcount, count, fitting, has_tags, missing_prop, unmet_when, with_room};
use crate::error::Error;
use crate::geometry::distance;
use crate::handle::LocationId;
use crate::limits;
use crate::machine::Machine;
use crate::name::Name;
use crate::scene::Play;
use crate::world::{World, checked_area};

/// A role that could take one more actor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vacancy {
    /// Where.
    pub location: LocationId,
    /// The script that is playing there, or that could start.
    pub script: Name,
    /// [`Program::role_tags`](crate::Program::role_tags) says who fits it.
    pub role: Name,
    /// How many more it needs to reach its `MIN`. Free actors who are waiting there count as found.
    pub needed: usize,
    /// How many more it has room for.
    pub room: usize,
    /// Whether the scene is playing already. If not, it starts once no role needs anyone.
    pub is_playing: bool,
    /// Metres from the position that was asked about to the location's. 0 from [`World::shortages`].
    pub distance: f64,
}

impl World {
    /// Replaces the content of `found` with the roles that an actor with these tags could take at the
    /// locations within `range` metres, nearest first.
    pub fn vacancies(
        &mut self,
        position: [f64; 3],
        range: f64,
        tags: &[Name],
        found: &mut Vec<Vacancy>,
    ) -> Result<(), Error> {
        if range.is_nan() || range < 0.0 {
            return Err(Error::OutOfRange { what: "range" });
        }
        let (area, grid) = (checked_area(position, range)?, &self.caster.grid);
        let mut near = std::mem::take(&mut self.caster.near);
        grid.locations_within(area, |index| {
            let metres = distance(position, grid.area(index).centre);
            near.extend(
                (metres <= area.radius)
                    .then(|| (metres.to_bits(), self.locations[index].birth, index)),
            );
        });
        near.sort_unstable();
        near.dedup();
        found.clear();
        for (metres, _, index) in near.drain(..) {
            self.list_vacancies(index, Some(tags), |vacancy| {
                found.push(Vacancy { distance: f64::from_bits(metres), ..vacancy })
            });
        }
        self.caster.near = near;
        Ok(())
    }

    /// Replaces the content of `found` with the roles that are below their `MIN` at a location: those of
    /// its scene, or if it has none, of each script that lacks nothing but actors.
    pub fn shortages(
        &mut self,
        location: LocationId,
        found: &mut Vec<Vacancy>,
    ) -> Result<(), Error> {
        let index = self.location(location)?.index();
        found.clear();
        self.list_vacancies(index, None, |vacancy| {
            found.extend((vacancy.needed > 0).then_some(vacancy))
        });
        Ok(())
    }

    fn list_vacancies(&mut self, index: u32, tags: Option<&[Name]>, mut list: impl FnMut(Vacancy)) {
        let Self { locations, program, commons, caster, machine, .. } = self;
        let here = &mut locations[index];
        let (playing, cast_at) = (here.scene.script, here.cast_at);
        let offers = if here.scene.is_closing() { 0 } else { here.offers.len() };
        for offer in 0..offers {
            let script = here.offers[offer].script;
            let play = &mut Play { script: program.script(script), here, commons };
            let headcount = match playing {
                Some(playing) if playing == script => {
                    count(play.here.scene.members.iter().map(|member| member.role))
                }
                None if could_start(play, machine, offer) => caster.waiting(play, machine, tags),
                _ => continue,
            };
            let seats = limits::SCENE_ACTORS - play.here.scene.members.len();
            for (role, actors) in play.script.roles.iter().zip(headcount) {
                let room =
                    role.max.map_or(seats, |max| seats.min(max.saturating_sub(actors).into()));
                if room > 0
                    && (role.join || playing.is_none())
                    && tags.is_none_or(|tags| has_tags(tags, role))
                {
                    let (needed, is_playing) =
                        (role.min.saturating_sub(actors).into(), playing.is_some());
                    list(Vacancy {
                        location: play.here.id,
                        script: play.script.name,
                        role: role.name,
                        needed,
                        room,
                        is_playing,
                        distance: 0.0,
                    });
                }
            }
        }
        here.cast_at = cast_at;
    }
}

impl Caster {
    /// How many of each role's places the free actors at an idle location could fill. Where they have a
    /// choice, they leave open the roles that these tags fit, and then those that are easiest to fill.
    fn waiting(
        &mut self,
        play: &mut Play,
        machine: &mut Machine,
        tags: Option<&[Name]>,
    ) -> Headcount {
        self.gather(play.here, play.commons, machine);
        let roles = &play.script.roles[..];
        let fits = self.candidates.iter().map(|candidate| fitting(play, candidate.actor));
        self.places.fill(roles, fits);
        let order = &mut std::array::from_fn::<_, { limits::ROLES }, _>(|role| role)[..roles.len()];
        order.sort_unstable_by_key(|&at| {
            let required = roles[at].tags.iter().filter(|tag| tag.1).count();
            (tags.is_some_and(|tags| !has_tags(tags, &roles[at])), required, at)
        });
        order.iter().for_each(|&role| self.places.leave_open(role as u8));

        self.places.kept().iter().for_each(|it| self.candidates[it.candidate].role = Some(it.role));
        let mut headcount = count(self.places.kept().iter().map(|kept| kept.role));
        let others = self.candidates.iter().filter(|candidate| candidate.role.is_none());
        for candidate in others.take(limits::SCENE_ACTORS) {
            let open = fitting(play, candidate.actor) & with_room(roles, &headcount);
            open.first().into_iter().for_each(|role| headcount[usize::from(role)] += 1);
        }
        headcount
    }
}

fn could_start(play: &Play, machine: &mut Machine, offer: usize) -> bool {
    missing_prop(play).is_none()
        && play.here.offers[offer].ready_at <= play.now()
        && unmet_when(play, machine).is_none()
}
