//! What keeps a free actor out of a location's scenes.

use std::time::Duration;

use crate::casting::{has_tags, missing_prop, unmet_when};
use crate::clock::Time;
use crate::error::Error;
use crate::event::Site;
use crate::handle::{ActorId, LocationId};
use crate::name::Name;
use crate::scene::Play;
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hindrance {
    /// So much is left.
    Rejoin(Duration),
    Cooldown(Duration),
    Closing,
    /// It fits no role.
    Tags,
    /// The first role that it fits is at its `MAX`, or does not let anyone join late.
    Full(Name),
    NoJoining(Name),
    NoProp(Name),
    When(Site),
}

impl World {
    /// For the script that plays there, or else for each: the first thing in the way, unless it is a lack of actors.
    pub fn hindrances(
        &mut self,
        actor: ActorId,
        location: LocationId,
    ) -> Result<Vec<(Name, Option<Hindrance>)>, Error> {
        let (tags, index) = (self.tags(actor)?.to_vec(), self.location(location)?.index());
        let Self { locations, program, commons, machine, .. } = self;
        let (here, now) = (&mut locations[index], commons.now);
        let left = |until: Time| (until > now).then(|| Duration::from_micros((until - now) as u64));
        let (playing, mut found) = (here.scene.script, Vec::new());
        for offer in 0..here.offers.len() {
            let (script, ready_at) = (here.offers[offer].script, here.offers[offer].ready_at);
            if playing.is_some_and(|playing| playing != script) {
                continue;
            }
            let play = &Play { script: program.script(script), here, commons };
            let roles = (0..).zip(&play.script.roles).filter(|(_, role)| has_tags(&tags, role));
            let shut = roles.map(|(number, role)| {
                let members = play.here.scene.members.iter().filter(|member| member.role == number);
                if role.max.is_some_and(|max| members.count() >= max.into()) {
                    Some(Hindrance::Full(role.name))
                } else {
                    (playing.is_some() && !role.join).then_some(Hindrance::NoJoining(role.name))
                }
            });
            let of_roles =
                shut.reduce(|first, next| next.and(first)).unwrap_or(Some(Hindrance::Tags));
            let of_starting = || {
                let when = unmet_when(play, machine)
                    .map(|when| play.script.site(play.script.cell_at(when)));
                (missing_prop(play).map(Hindrance::NoProp))
                    .or(when.map(Hindrance::When))
                    .or(left(ready_at).map(Hindrance::Cooldown))
            };
            let hindrance = (play.here.scene.is_closing().then_some(Hindrance::Closing))
                .or(playing.is_none().then(of_starting).flatten())
                .or(of_roles)
                .or(left(play.here.barred_until(actor)).map(Hindrance::Rejoin));
            found.push((play.script.name, hindrance));
        }
        Ok(found)
    }
}
