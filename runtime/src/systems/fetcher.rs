//! Fetches scenes and lives from memory before their turn. A large world does not fit in the processor's cache.

use smallvec::SmallVec;

use super::schedule::Schedule;
use crate::basics::handle::{Owner, Ticket};
use crate::basics::prefetch::prefetch;
use crate::state::scenes::Scenes;
use crate::state::shared::Shared;

/// So many scenes stay in the processor's cache, and fetching them ahead gains nothing.
const CACHED_SCENES: usize = 1024;
/// So many scenes are fetched side by side. Many more would not stay in the cache until their turn.
pub(crate) const TOGETHER: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Fetcher<'a> {
    scenes: &'a Scenes,
    shared: &'a Shared,
}

/// What an owner has is a chain of pointers. To ask for a link waits for those before it, so each is
/// asked for some time after the last.
#[derive(Clone, Copy)]
pub(crate) enum Link {
    /// What its index leads to: its scene and its record.
    Records,
    /// The scene's members and facts, and the extras of both.
    Content,
    /// An actor's life and facts, or who is expected at a location, and the extras of the first member.
    Life,
    /// Its visits and pauses.
    Lists,
}

impl Link {
    const ALL: [Self; 4] = [Self::Records, Self::Content, Self::Life, Self::Lists];
}

impl<'a> Fetcher<'a> {
    /// `None` for a world that is too small to gain by it.
    #[inline(always)]
    pub fn of(scenes: &'a Scenes, shared: &'a Shared) -> Option<Self> {
        (scenes.places() > CACHED_SCENES).then_some(Self { scenes, shared })
    }

    /// Brings the first scenes of a tick as far as [`next_visits`](Self::next_visits) expects them to be.
    #[inline(never)]
    pub fn first_visits(self, schedule: &Schedule) {
        for (link, count) in Link::ALL.into_iter().zip((1..=Link::ALL.len()).rev()) {
            let first = (0..count).map_while(|ahead| schedule.upcoming(ahead));
            first.for_each(|owner| self.fetch(owner, link));
        }
    }

    /// Goes one link further for each of the scenes that come next in a tick. It arrives while another plays.
    #[inline(never)]
    pub fn next_visits(self, schedule: &Schedule) -> Option<()> {
        self.fetch(schedule.upcoming(0)?, Link::Lists);
        self.fetch(schedule.upcoming(1)?, Link::Life);
        self.fetch(schedule.upcoming(2)?, Link::Content);
        let furthest = schedule.upcoming(3)?;
        self.fetch(furthest, Link::Records);
        schedule.prefetch(furthest);
        Some(())
    }

    /// One link of each of the first owners.
    #[inline(always)]
    pub fn each(self, owners: &[Owner], link: Link) {
        owners.iter().take(2 * TOGETHER).for_each(|&owner| self.fetch(owner, link));
    }

    /// Every link of each of the first owners.
    #[inline(never)]
    pub fn all_of(self, owners: &[Owner]) {
        Link::ALL.into_iter().for_each(|link| self.each(owners, link));
    }

    /// The scenes of some tickets, and the lives of their actors.
    #[inline(never)]
    pub fn finishes(self, tickets: &[Ticket]) {
        let scenes = || tickets.iter().filter_map(|&it| Some((it, self.scenes.get(it.owner())?)));
        scenes().for_each(|(_, scene)| prefetch(scene));
        scenes().for_each(|(_, scene)| scene.prefetch_content());
        if !self.shared.has_lives {
            return;
        }
        let mut owners = SmallVec::<[Owner; 2 * TOGETHER]>::new();
        for (ticket, scene) in scenes() {
            let Some(seat) = scene.seat_of_ticket(ticket) else { continue };
            prefetch(scene.extras(seat));
            owners.push(Owner::of_actor(scene.members[seat].id().0.index));
            owners.extend(ticket.owner().location().map(Owner::of_location));
        }
        for link in Link::ALL {
            owners.iter().for_each(|&owner| self.fetch_of_owner(owner, link));
        }
        let actors = owners.iter().filter(|it| it.is_actor());
        let lives = actors.filter_map(|it| self.shared.entities.actors.at(it.index())?.life());
        lives.for_each(|life| prefetch(&life.playing));
    }

    #[inline(always)]
    pub fn fetch(self, owner: Owner, link: Link) {
        if let Some(scene) = self.scenes.get(owner) {
            match link {
                Link::Records => prefetch(scene),
                Link::Content => scene.prefetch_content(),
                Link::Life => prefetch(scene.extras(0)),
                Link::Lists => prefetch(&scene.extras(0).pauses[..]),
            }
        }
        self.fetch_of_owner(owner, link);
    }

    /// All but its scene.
    #[inline(always)]
    fn fetch_of_owner(self, owner: Owner, link: Link) {
        match owner.location() {
            Some(index) => self.fetch_of_location(index, link),
            None => self.fetch_of_actor(owner.index(), link),
        };
    }

    #[inline(always)]
    fn fetch_of_actor(self, index: u32, link: Link) -> Option<()> {
        let actors = &self.shared.entities.actors;
        match link {
            Link::Records => actors.prefetch(index),
            Link::Content => prefetch(actors.at(index)?.extras.as_deref()?),
            Link::Life => {
                actors.at(index)?.facts()?.prefetch();
                actors.at(index)?.life()?.prefetch_for_a_turn();
            }
            Link::Lists => prefetch(&actors.at(index)?.life()?.visits[..]),
        }
        Some(())
    }

    #[inline(always)]
    fn fetch_of_location(self, index: u32, link: Link) -> Option<()> {
        let locations = &self.shared.locations;
        match link {
            Link::Records => locations.prefetch(index),
            Link::Content => {
                locations.at(index)?.facts.prefetch();
                prefetch(locations.at(index)?.extras.as_deref()?);
            }
            Link::Life => locations.at(index)?.room().prefetch(),
            Link::Lists => {}
        }
        Some(())
    }
}
