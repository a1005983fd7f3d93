//! What keeps a free actor out of a location's scenes.

use std::time::Duration;

use crate::basics::clock::Time;
use crate::basics::error::Error;
use crate::basics::event::Site;
use crate::basics::handle::{ActorId, LocationId};
use crate::basics::name::Name;
use crate::machine::readiness::Blocker;
use crate::machine::view::SceneView;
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
    /// The game is holding the location.
    Held,
    /// Visitors have room in this other script, which therefore plays next.
    Promised(Name),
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
        let rejoin = self.rejoin_left(actor, location).map(WhyNotCast::Rejoin);
        let held = here.is_held().then_some(WhyNotCast::Held);
        let mut expected = here.room().expected.clone();
        expected.retain(|it| it.actor != actor);
        let mut offers = here.offers.to_vec();
        offers.retain(|offer| playing.is_none_or(|playing| playing == offer.script));
        let reasons = offers.into_iter().map(|offer| {
            let (mut play, ..) = self.play_with(owner, offer.script);
            let blocker = playing.is_none().then(|| play.ask_blocker(offer.ready_at)).flatten();
            let of_starting = blocker.map(|blocker| match blocker {
                Blocker::NoProp(kind) => WhyNotCast::NoProp(kind),
                Blocker::Cooldown(until) => WhyNotCast::Cooldown(left(until)),
                Blocker::When(row) => WhyNotCast::When(play.script.site(play.script.cell_at(row))),
            });
            let closing = play.scene.is_closing.then_some(WhyNotCast::Closing);
            let name = play.script.name;
            let promised = expected.iter().find(|it| playing.is_none() && it.script != name);
            let promised = promised.map(|it| WhyNotCast::Promised(it.script));
            let coming = expected.iter().filter(|it| it.script == name).map(|it| it.role);
            let of_roles = shut_roles(play.view(), &tags, &Headcount::of(coming));
            (name, held.or(closing).or(of_starting).or(promised).or(of_roles).or(rejoin))
        });
        Ok(reasons.collect())
    }

    /// For how much longer `REJOIN` keeps an actor out of a location, if it does.
    pub fn rejoin_left(&self, actor: ActorId, location: LocationId) -> Option<Duration> {
        let left =
            self.location(location).ok()?.barred_until(actor).saturating_sub(self.shared.now);
        (left > 0).then(|| Duration::from_micros(left as u64))
    }

    /// Those for whom a location holds room, each with whether it has got to the door.
    pub fn visitors(&self, location: LocationId) -> impl Iterator<Item = (ActorId, bool)> {
        let expected = self.location(location).into_iter().flat_map(|here| &here.room().expected);
        expected.map(|it| (it.actor, it.waits_until.is_some()))
    }

    /// Whether the running rule of an actor's routine is `OPEN_TO` what a script offers at a location.
    pub fn is_open_to(&self, actor: ActorId, location: LocationId, script: Name) -> bool {
        let is_open = || {
            let (routine, rule) = self.actor(actor).ok()?.life()?.open_rule?;
            let wanted = &self.program.script(routine).rule(rule).open_to;
            let own = &self.program.script(self.program.find_script(script)?).lives.offers;
            let mut offers = own.iter().chain(self.location(location).ok()?.added_offers());
            Some(offers.any(|offer| wanted.contains(offer)))
        };
        is_open() == Some(true)
    }
}

/// `None` if some role that fits these tags is open. Room is held for those who are `coming`.
fn shut_roles(view: SceneView, tags: &[Name], coming: &Headcount) -> Option<WhyNotCast> {
    let roles = &view.script.roles[..];
    let inside = Headcount::of(view.members().map(|member| member.role));
    let with_room = inside.with_room_beside(roles, coming);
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
