//! What each location offers to those who look for a place.

use super::core::World;
use crate::basics::error::Error;
use crate::basics::handle::{LocationId, Owner};
use crate::basics::name::Name;
use crate::format::v2::recording::{Call, Id};
use crate::limits;
use crate::state::places::Place;
use crate::state::reads::Reads;

impl World {
    /// Says what a location offers besides what its scripts declare under `offers`. It replaces what an
    /// earlier call said.
    pub fn set_offers(&mut self, location: LocationId, offers: &[Name]) -> Result<(), Error> {
        self.record(|| Some(Call::SetOffers(Id::of(location.to_bits()), offers.to_vec())));
        let index = self.owner(location)?.index();
        if offers.len() > limits::LIST_ENTRIES {
            return Err(Error::Full { what: "offers of a location", limit: limits::LIST_ENTRIES });
        }
        if self.shared.locations[index].added_offers() == offers {
            return Ok(());
        }
        self.shared.locations[index].extras.get_or_insert_default().added_offers = offers.to_vec();
        self.list_place(index);
        self.recast(index);
        Ok(())
    }

    /// All that a location offers, by its scripts and by [`set_offers`](Self::set_offers).
    pub fn offers(&self, location: LocationId) -> Result<&[Name], Error> {
        Ok(self.location(location)?.all_offers())
    }

    /// Files a location under all that it offers now.
    pub(super) fn list_place(&mut self, index: u32) {
        self.unlist_place(index);
        let (here, place) = (&self.shared.locations[index], self.place(index));
        let of_scripts =
            here.offers.iter().flat_map(|it| &self.program.script(it.script).lives.offers);
        let mut all: Vec<Name> = of_scripts.chain(here.added_offers()).copied().collect();
        all.sort_unstable();
        all.dedup();
        if !all.is_empty() {
            all.iter().for_each(|&offer| self.shared.places.add(offer, place));
            self.shared.locations[index].extras.get_or_insert_default().all_offers = all;
            self.announce_places();
            // It may be on someone's way.
            self.alert_walkers(|life| life.open_rule.is_some());
        }
    }

    /// Call it before a location moves or goes.
    pub(super) fn unlist_place(&mut self, index: u32) {
        let (place, here) = (self.place(index), &mut self.shared.locations[index]);
        let listed = here.extras.as_mut().map(|extras| std::mem::take(&mut extras.all_offers));
        for offer in listed.unwrap_or_default() {
            self.shared.places.remove(offer, place);
            self.announce_places();
        }
    }

    /// Wakes every scene that may have asked where places are, or what they offer.
    pub(super) fn announce_places(&mut self) {
        if std::mem::take(&mut self.machine.afar.has_read_places) {
            let readers = self.scenes.iter().filter(|scene| scene.is_listening_to(Reads::AFAR));
            let readers: Vec<Owner> = readers.map(|scene| scene.owner()).collect();
            readers.into_iter().for_each(|owner| self.touch_scene(owner, Reads::AFAR));
        }
    }

    fn place(&self, index: u32) -> Place {
        let (locations, birth) =
            (&self.shared.locations, self.scenes[Owner::of_location(index)].birth());
        Place { id: LocationId(locations.key(index)), birth, area: locations[index].area }
    }
}
