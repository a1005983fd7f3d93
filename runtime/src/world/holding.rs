//! Holding a location still, for a cutscene or a menu.

use super::core::World;
use crate::basics::clock::Time;
use crate::basics::error::Error;
use crate::basics::handle::{ActorId, LocationId, Owner};
use crate::format::v2::recording::{Call, Id};
use crate::state::life::{Progress, Wish};
use crate::state::news::News;

impl World {
    /// Pauses a location until it is [released](Self::release). Its actions are cancelled with the reason
    /// `Paused`, nobody joins or leaves but by the game's own calls, and its timers stand still.
    pub fn hold(&mut self, location: LocationId) -> Result<(), Error> {
        self.record(|| Some(Call::Hold(Id::of(location.to_bits()), true)));
        let (owner, now) = (self.owner(location)?, self.shared.now);
        let extras = self.shared.locations[owner.index()].extras.get_or_insert_default();
        extras.held_since.get_or_insert(now);
        self.play(owner, |play| {
            (0..play.scene.members.len()).for_each(|seat| play.set_paused(seat, true))
        });
        Ok(())
    }

    /// Lets a location go on from where it was held. Its actions start again at once.
    pub fn release(&mut self, location: LocationId) -> Result<(), Error> {
        self.record(|| Some(Call::Hold(Id::of(location.to_bits()), false)));
        let (owner, now) = (self.owner(location)?, self.shared.now);
        let extras = self.shared.locations[owner.index()].extras.as_mut();
        let Some(since) = extras.and_then(|extras| extras.held_since.take()) else { return Ok(()) };
        self.all_at_once(|world| {
            world.postpone(owner, now - since);
            for seat in 0..world.scenes[owner].members.len() {
                let wish = world.remind_of_visit(world.scenes[owner].members[seat].id(), location);
                world.play(owner, |play| play.set_paused(seat, wish != Wish::Stay));
            }
            world.recast(owner.index());
        });
        self.play(owner, |play| play.settle());
        Ok(())
    }

    /// Whether the game is holding a location.
    pub fn is_held(&self, location: LocationId) -> Result<bool, Error> {
        Ok(self.location(location)?.is_held())
    }

    fn postpone(&mut self, owner: Owner, by: Time) {
        let (here, scene) = (&mut self.shared.locations[owner.index()], &mut self.scenes[owner]);
        let barred =
            here.extras.iter_mut().flat_map(|extras| &mut extras.barred).map(|bar| &mut bar.1);
        let cooling = here.offers.iter_mut().map(|offer| &mut offer.ready_at);
        barred.chain(cooling).for_each(|time| *time = time.saturating_add(by));
        scene.postpone(by, self.shared.now);
        scene.rouse_everyone();
        let place = scene.location;
        for expected in here.room().expected.clone() {
            let Some(until) = expected.waits_until else { continue };
            self.shared.change_visit(
                expected.actor,
                |it| it.place == place && it.is_expected(),
                |visit| {
                    (visit.progress, visit.is_pending) =
                        (Progress::AtTheDoor(until.saturating_add(by)), true);
                },
            );
            self.shared.news.push_back(News::Visit(expected.actor));
        }
    }

    /// Has a place act on what a guest's rule wished while it was held, and gives that wish.
    fn remind_of_visit(&mut self, actor: ActorId, place: LocationId) -> Wish {
        let life = self.shared.entities.actors[actor.0.index].life();
        let mut visits = life.into_iter().flat_map(|life| &life.visits);
        let Some(&visit) = visits.find(|it| it.place == place && it.progress == Progress::Inside)
        else {
            return Wish::Stay;
        };
        self.shared.news.extend(visit.is_pending.then_some(News::Visit(actor)));
        visit.wish
    }
}
