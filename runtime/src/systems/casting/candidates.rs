//! The actors that a location could cast, in the order of casting. They are found as they are needed.

use super::roles::RoleSet;
use crate::basics::clock::{NEVER, Time};
use crate::basics::geometry::distance;
use crate::basics::handle::ActorId;
use crate::scene::play::Play;
use crate::state::shared::Shared;
use crate::systems::actor_grid::ActorGrid;
use crate::systems::nearest::NearestFirst;

#[derive(Clone, Default)]
pub(super) struct Candidates {
    location: u32,
    /// Those that have been found so far.
    pub found: Vec<Candidate>,
    /// The assigned actors that are yet to come, by distance and birth. The first is last.
    assigned: Vec<(u64, u64, ActorId)>,
    nearby: NearestFirst,
    /// When the first of those that were passed over for their `REJOIN` may come back.
    pub barred_until: Time,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub actor: ActorId,
    pub role: Option<u8>,
}

impl Candidates {
    pub fn begin(&mut self, grid: &ActorGrid, shared: &Shared, location: u32) {
        let (here, actors) = (&shared.locations[location], &shared.entities.actors);
        (self.location, self.barred_until) = (location, NEVER);
        self.found.clear();
        self.assigned.clear();
        for &id in here.assigned() {
            let actor = &actors[id.0.index];
            if actor.scene().is_none() {
                // The bits of a number that is not negative sort as the number does.
                self.assigned.push((
                    distance(here.area.centre, actor.position).to_bits(),
                    actor.birth,
                    id,
                ));
            }
        }
        self.assigned.sort_unstable_by(|one, other| other.cmp(one));
        self.nearby.begin(grid, actors, here.area);
    }

    /// One of them, and the roles of the script of `play` that it fits.
    pub fn get(
        &mut self,
        nth: usize,
        grid: &ActorGrid,
        play: &mut Play,
    ) -> Option<(ActorId, RoleSet)> {
        while self.found.len() <= nth {
            let actors = &play.shared.entities.actors;
            let actor = match self.assigned.pop() {
                Some((_, _, actor)) => actor,
                None => ActorId(actors.key(self.nearby.next(grid, actors)?)),
            };
            let until = play.shared.locations[self.location].barred_until(actor);
            if play.is_ahead(until) {
                self.barred_until = self.barred_until.min(until);
            } else {
                self.found.push(Candidate { actor, role: None });
            }
        }
        let actor = self.found[nth].actor;
        Some((
            actor,
            RoleSet::fitting(&play.script.roles, play.shared.entities.actors[actor.0.index].tags()),
        ))
    }
}
