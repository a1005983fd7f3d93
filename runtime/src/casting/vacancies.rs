//! Where there is room, for the game's own AI and its spawner. Asking changes nothing.

use super::{Caster, Headcount, count, fitting, has_props, has_tags};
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
                None if could_start(play, machine, offer) => caster.waiting(play, machine),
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
    /// How many of each role's `MIN` places the free actors at an idle location could fill.
    fn waiting(&mut self, play: &mut Play, machine: &mut Machine) -> Headcount {
        self.gather(play.here, play.commons, machine);
        self.places.fill(
            &play.script.roles,
            self.candidates.iter().map(|candidate| fitting(play, candidate.actor)),
        );
        count(self.places.roles_held())
    }
}

/// A fault in a `when` is left for casting to report.
fn could_start(play: &Play, machine: &mut Machine, offer: usize) -> bool {
    machine.refill_budget();
    machine.attend(None);
    let could = has_props(play)
        && play.here.offers[offer].ready_at <= play.now()
        && play.script.when.iter().all(|&when| machine.evaluate(play, when, false));
    machine.fault = None;
    could
}
