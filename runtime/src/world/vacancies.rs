//! Where there is room, for the game's own AI and its spawner. Asking changes nothing.

use super::core::World;
use crate::basics::error::Error;
use crate::basics::geometry::distance;
use crate::basics::handle::{LocationId, Owner};
use crate::basics::name::Name;
use crate::limits;
use crate::program::roles::{Headcount, has_tags};
use crate::state::location::Area;
use crate::systems::casting::caster::on_their_way;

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
        let (area, mut near) = (Area::checked(position, range)?, std::mem::take(&mut self.near));
        self.location_grid.within(area, |index| {
            let metres = distance(position, self.shared.locations[index].area.centre);
            let birth = self.scenes[Owner::of_location(index)].birth();
            near.extend((metres <= area.radius).then_some((metres.to_bits(), birth, index)));
        });
        near.sort_unstable();
        near.dedup();
        found.clear();
        for (metres, _, index) in near.drain(..) {
            self.list_vacancies(index, Some(tags), |vacancy| {
                found.push(Vacancy { distance: f64::from_bits(metres), ..vacancy })
            });
        }
        self.near = near;
        Ok(())
    }

    /// Replaces the content of `found` with the roles that are below their `MIN` at a location: those of
    /// its scene, or if it has none, of each script that lacks nothing but actors.
    pub fn shortages(
        &mut self,
        location: LocationId,
        found: &mut Vec<Vacancy>,
    ) -> Result<(), Error> {
        let index = self.owner(location)?.index();
        found.clear();
        self.list_vacancies(index, None, |vacancy| {
            found.extend((vacancy.needed > 0).then_some(vacancy))
        });
        Ok(())
    }

    fn list_vacancies(&mut self, index: u32, tags: Option<&[Name]>, mut list: impl FnMut(Vacancy)) {
        let owner = Owner::of_location(index);
        let playing = self.scenes[owner].script();
        let offers = if self.scenes[owner].is_closing || self.shared.locations[index].is_held() {
            0
        } else {
            self.shared.locations[index].offers.len()
        };
        for offer in 0..offers {
            let offer = self.shared.locations[index].offers[offer];
            let (mut play, caster, _) = self.play_with(owner, offer.script);
            let headcount = match playing {
                Some(playing) if playing == offer.script => {
                    Headcount::of(play.scene.members.iter().map(|member| member.role))
                }
                None if play.ask_blocker(offer.ready_at).is_none() => {
                    caster.waiting(&mut play, index, tags)
                }
                _ => continue,
            };
            let seats = limits::SCENE_ACTORS - play.scene.members.len();
            let expected = &play.shared.locations[index].room().expected;
            if playing.is_none() && expected.iter().any(|it| it.script != play.script.name) {
                continue;
            }
            let counts = headcount.0.into_iter().zip(on_their_way(&play).0);
            for (role, actors) in
                play.script.roles.iter().zip(counts.map(|(here, coming)| here + coming))
            {
                let room =
                    role.max.map_or(seats, |max| seats.min(max.saturating_sub(actors).into()));
                if room > 0
                    && (role.join || playing.is_none())
                    && tags.is_none_or(|tags| has_tags(tags, role))
                {
                    list(Vacancy {
                        location: play.scene.location,
                        script: play.script.name,
                        role: role.name,
                        needed: role.min.saturating_sub(actors).into(),
                        room,
                        is_playing: playing.is_some(),
                        distance: 0.0,
                    });
                }
            }
        }
    }
}
