//! What keeps a free actor out of a location's scenes.

use std::time::Duration;

use crate::basics::clock::Time;
use crate::basics::error::Error;
use crate::basics::event::Site;
use crate::basics::handle::{ActorId, LocationId};
use crate::basics::name::Name;
use crate::machine::view::SceneView;
use crate::machine::readiness::Blocker;
use crate::program::roles::{Headcount, RoleSet};
use crate::world::core::World;

/// Why a script does not take an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WhyNotCast {
    /// So much of its `REJOIN` is left.
    Rejoin(Duration),
    /// So much of the script's `cooldown` is left.
    Cooldown(Duration),
    /// The scene is closing.
    Closing,
    /// It fits no role.
    Tags,
    /// The first role that it fits is at its `MAX`.
    Full(Name),
    /// The first role that it fits does not let anyone join late.
    NoJoining(Name),
    /// The location has no prop of this kind.
    NoProp(Name),
    /// This row is false.
    When(Site),
}

impl World {
    /// For the script that plays there, or else for each: the first thing in the way, unless it is a lack of actors.
    pub fn why_not_cast(
        &mut self,
        actor: ActorId,
        location: LocationId,
    ) -> Result<Vec<(Name, Option<WhyNotCast>)>, Error> {
        let (tags, owner, now) =
            (self.tags(actor)?.to_vec(), self.owner(location)?, self.shared.now);
        let left = |until: Time| Duration::from_micros(until.saturating_sub(now).max(0) as u64);
        let (here, playing) = (self.location(location)?, self.scenes[owner].script());
        let rejoin = Some(left(here.barred_until(actor)))
            .filter(|left| !left.is_zero())
            .map(WhyNotCast::Rejoin);
        let mut offers = here.offers.to_vec();
        offers.retain(|offer| playing.is_none_or(|playing| playing == offer.script));
        let reasons = offers.into_iter().map(|offer| {
            let (mut play, ..) = self.play_with(owner, offer.script);
            let blocker =
                playing.is_none().then(|| play.ask_blocker(offer.ready_at)).flatten();
            let of_starting = blocker.map(|blocker| match blocker {
                Blocker::NoProp(kind) => WhyNotCast::NoProp(kind),
                Blocker::Cooldown(until) => WhyNotCast::Cooldown(left(until)),
                Blocker::When(row) => WhyNotCast::When(play.script.site(play.script.cell_at(row))),
            });
            let closing = play.scene.is_closing.then_some(WhyNotCast::Closing);
            (
                play.script.name,
                closing.or(of_starting).or(shut_roles(play.view(), &tags)).or(rejoin),
            )
        });
        Ok(reasons.collect())
    }
}

/// `None` if some role that fits these tags is open.
fn shut_roles(view: SceneView, tags: &[Name]) -> Option<WhyNotCast> {
    let roles = &view.script.roles[..];
    let with_room = Headcount::of(view.members().map(|member| member.role)).with_room(roles);
    let shut = RoleSet::fitting(roles, tags).iter().map(|number| {
        let role = &roles[usize::from(number)];
        if with_room.iter().all(|other| other != number) {
            Some(WhyNotCast::Full(role.name))
        } else {
            (view.scene.script().is_some() && !role.join)
                .then_some(WhyNotCast::NoJoining(role.name))
        }
    });
    shut.reduce(|first, next| next.and(first)).unwrap_or(Some(WhyNotCast::Tags))
}
