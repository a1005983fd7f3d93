//! The actors that a location could cast, in the order of casting. They are found as they are needed.

use crate::basics::clock::{NEVER, Time};
use crate::basics::geometry::distance;
use crate::basics::handle::ActorId;
use crate::basics::name::Name;
use crate::program::roles::RoleSet;
use crate::scene::play::Play;
use crate::state::shared::Shared;
use crate::systems::actor_grid::ActorGrid;
use crate::systems::nearest::NearestFirst;

#[derive(Clone, Default)]
pub(super) struct Candidates {
    location: u32,
    /// Those that have been found so far.
    pub found: Vec<Candidate>,
    /// The visitors who are at the door and yet to come, by when they give up and by birth. The first is last.
    visitors: Vec<(Time, u64, ActorId, (Name, u8))>,
    /// The assigned actors that are yet to come, by distance and birth. The first is last.
    assigned: Vec<(u64, u64, ActorId)>,
    nearby: NearestFirst,
    /// Those of which a watcher has yet to say when they come.
    on_offer: Vec<Candidate>,
    /// When the first of those that were passed over for their `REJOIN` may come back.
    pub barred_until: Time,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub actor: ActorId,
    pub role: Option<u8>,
    /// For a visitor, the script and the role in which it has room.
    held: Option<(Name, u8)>,
}

impl Candidates {
    pub fn begin(&mut self, grid: &ActorGrid, shared: &Shared, location: u32) {
        let (here, actors) = (&shared.locations[location], &shared.entities.actors);
        (self.location, self.barred_until) = (location, NEVER);
        self.found.clear();
        self.assigned.clear();
        self.on_offer.clear();
        let at_the_door = here.room().expected.iter().filter_map(|it| {
            let (until, actor) = (it.waits_until?, &actors[it.actor.0.index]);
            // A damaged save can have an actor knock where it is already.
            let is_inside = actor.scenes().any(|scene| scene.location() == Some(location));
            (!is_inside).then_some((until, actor.birth, it.actor, (it.script, it.role)))
        });
        self.visitors.splice(.., at_the_door);
        self.visitors.sort_unstable_by(|one, other| other.cmp(one));
        for &id in here.assigned() {
            let actor = &actors[id.0.index];
            if actor.scene().is_none() && !actor.follows_a_routine() {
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
            let next = if play.watching.get().is_some_and(|tool| tool.shuffles_casts()) {
                self.next_as_told(grid, play)
            } else {
                self.next(grid, play)
            };
            self.found.push(next?);
        }
        let Candidate { actor, held, .. } = self.found[nth];
        let (script, record) = (play.script, &play.shared.entities.actors[actor.0.index]);
        let fits = match held {
            Some((name, role)) => {
                RoleSet::of(&script.roles, |at, _| (name, usize::from(role)) == (script.name, at))
            }
            None if record.follows_a_routine() && !self.is_open(actor, play) => RoleSet::NONE,
            None => RoleSet::fitting(&script.roles, record.tags()),
        };
        Some((actor, fits))
    }

    #[inline]
    fn next(&mut self, grid: &ActorGrid, play: &mut Play) -> Option<Candidate> {
        if let Some((_, _, actor, held)) = self.visitors.pop() {
            return Some(Candidate { actor, role: None, held: Some(held) });
        }
        loop {
            let actors = &play.shared.entities.actors;
            let actor = match self.assigned.pop() {
                Some((_, _, actor)) => actor,
                None => ActorId(actors.key(self.nearby.next(grid, actors)?)),
            };
            let until = play.shared.locations[self.location].barred_until(actor);
            if !play.is_ahead(until) {
                return Some(Candidate { actor, role: None, held: None });
            }
            self.barred_until = self.barred_until.min(until);
        }
    }

    #[cold]
    fn next_as_told(&mut self, grid: &ActorGrid, play: &mut Play) -> Option<Candidate> {
        while let Some(candidate) = self.next(grid, play) {
            self.on_offer.push(candidate);
        }
        let told =
            play.watching.get()?.next_candidate(&mut self.on_offer.iter().map(|it| it.actor));
        if told.is_none() {
            self.on_offer.clear();
        }
        Some(self.on_offer.remove(told?))
    }

    /// Whether an actor's routine lets the script of `play` take it here. One who is on its way here
    /// waits until it has arrived.
    fn is_open(&self, actor: ActorId, play: &Play) -> bool {
        let here = &play.shared.locations[self.location];
        let life = play.shared.entities.actors[actor.0.index].life();
        let open = life.and_then(|life| life.open_rule).zip(play.machine.afar.program.as_ref());
        let wanted = open.map_or(&[][..], |((script, rule), program)| {
            &program.script(script).rule(rule).open_to
        });
        let mut offers = play.script.lives.offers.iter().chain(here.added_offers());
        offers.any(|offer| wanted.contains(offer))
            && here.room().expected.iter().all(|it| it.actor != actor)
    }
}
