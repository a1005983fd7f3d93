//! Some locations and actors without their world, to be put back into it or into another.

use std::collections::{BTreeMap, BTreeSet};

use super::adjustment::Restored;
use super::capture::tables;
use super::rebuilding::{Rebuilding, Renewals, bare_actor, bare_location};
use crate::basics::handle::{ActorId, LocationId, Owner, PropId};
use crate::basics::value::Word;
use crate::format::Scope;
use crate::format::v2::save::{Bits, Casting, PartialImage, Things};
use crate::state::entities::Prop;
use crate::state::facts::{Facts, Label};
use crate::world::core::World;

impl World {
    pub(super) fn capture_part(
        &self,
        locations: &[LocationId],
        actors: &[ActorId],
    ) -> PartialImage {
        let mut things = self.capture_things(locations.iter().copied(), actors.iter().copied());
        self.give_back_claims(&mut things, locations, actors);
        for life in things.actors.iter_mut().flat_map(|actor| &mut actor.life) {
            (life.last_seen_in, life.scenes, life.visits, life.playing) = Default::default();
        }

        let location_tables = things.locations.iter().flat_map(|here| &here.facts);
        let tables = location_tables.chain(things.actors.iter().flat_map(|actor| &actor.facts));
        let barred = things.locations.iter().flat_map(|here| &here.barred);
        let barred = barred.map(|bar| Word::actor(ActorId::from_bits(bar.0)));
        let words = tables.flat_map(|table| &table.words).copied().map(Word).chain(barred);
        let named: BTreeSet<Word> = words.filter(|word| word.is_entity()).collect();
        let assigned = things.actors.iter().filter_map(|actor| match actor.casting {
            Casting::Assigned(location) => Some((location, self.birth_of_location(location)?)),
            Casting::Nearby | Casting::Never => None,
        });
        PartialImage {
            seed: self.shared.seed,
            now: self.shared.now,
            fading: self.shared.feeling_rules.factor(),
            other_entities: named
                .iter()
                .filter_map(|&it| Some((it.0, self.birth_of(it)?)))
                .collect(),
            other_locations: BTreeSet::from_iter(assigned).into_iter().collect(),
            things,
            hours: self.capture_hours(),
        }
    }

    /// `None`, with nothing changed, if there is no room.
    pub(super) fn rebuild_part(
        &mut self,
        part @ PartialImage { things, .. }: &PartialImage,
    ) -> Option<Restored> {
        let entities = &self.shared.entities;
        (self.shared.locations.has_room_for(things.locations.len())
            && entities.props.has_room_for(things.props.len())
            && entities.actors.has_room_for(things.actors.len()))
        .then_some(())?;
        let (mut renewals, mut restored) = (self.acquaintances_of(part), Restored::default());
        for saved in &things.locations {
            let id = self.insert_location(bare_location(saved))?;
            renewals.locations.insert(saved.id, id);
            restored.locations.push((LocationId::from_bits(saved.id), id));
        }
        for saved in &things.props {
            let location = renewals.locations.get(&saved.location)?.0.index;
            let prop = Prop { position: saved.position, location };
            let (old, new) = (saved.id, self.shared.entities.props.insert(prop)?);
            restored.props.push((PropId::from_bits(old), PropId(new)));
        }
        for saved in &things.actors {
            let actor = bare_actor(saved, self.shared.actor_births);
            self.shared.actor_births += 1;
            let (old, new) = (saved.id, self.shared.entities.actors.insert(actor)?);
            restored.actors.push((ActorId::from_bits(old), ActorId(new)));
        }
        let props = restored.props.iter().map(|&(old, new)| (Word::prop(old), Word::prop(new)));
        let actors = restored.actors.iter().map(|&(old, new)| (Word::actor(old), Word::actor(new)));
        let places =
            restored.locations.iter().map(|&(old, new)| (Word::place(old), Word::place(new)));
        renewals.entities.extend(props.chain(actors).chain(places));
        let adjustments = self.all_at_once(|world| {
            if !world.shared.has_lives {
                world.sifted = world.shared.events.mark();
            }
            let mut work =
                Rebuilding::of(world, Some(renewals), (part.now, part.fading), &part.hours);
            work.furnish(things);
            work.finish(things)
        });
        Some(Restored { adjustments, ..restored })
    }

    /// The part comes back without its scenes, so their actions count as cancelled.
    fn give_back_claims(&self, things: &mut Things, locations: &[LocationId], actors: &[ActorId]) {
        let locations: Vec<Owner> =
            locations.iter().map(|it| Owner::of_location(it.0.index)).collect();
        let actors: Vec<Owner> = actors.iter().map(|it| Owner::of_actor(it.0.index)).collect();
        let saved: BTreeSet<Owner> = locations.iter().chain(&actors).copied().collect();
        let homes =
            actors.iter().flat_map(|actor| self.shared.entities.actors[actor.index()].scenes());
        let homes = homes.chain(actors.iter().copied());
        let mut changed: BTreeMap<Owner, Facts> = BTreeMap::new();
        for view in BTreeSet::from_iter(homes.chain(locations.iter().copied()))
            .into_iter()
            .filter_map(|it| self.view(it))
        {
            let of_actor = |actor: Word| Owner::of_actor(actor.key().index);
            let is_cut_short = |&seat: &usize| {
                saved.contains(&view.scene.owner())
                    || saved.contains(&of_actor(view.scene.members[seat].actor))
            };
            let cut_short = (0..view.scene.members.len())
                .filter(is_cut_short)
                .flat_map(|seat| view.stack(seat));
            let claims = cut_short.flat_map(|activity| activity.claims());
            for claim in
                claims.filter(|claim| claim.relation.scope != Scope::Scene && view.reaches(claim))
            {
                let holder = claim.owner().map_or(view.scene.owner(), of_actor);
                let facts = changed
                    .entry(holder)
                    .or_insert_with(|| self.shared.facts_of(holder).cloned().unwrap_or_default());
                // One that is not there has been purged, with something that it named.
                let is_there = |&table: &usize| facts.counter(table, claim.args()).is_some();
                if let Some(table) = facts.find(Label::of(&claim.relation)).filter(is_there) {
                    claim.give_back(facts, table);
                }
            }
        }
        let of_locations = things.locations.iter_mut().map(|it| (&mut it.facts, Scope::Location));
        let all =
            of_locations.chain(things.actors.iter_mut().map(|it| (&mut it.facts, Scope::Actor)));
        for ((saved, scope), owner) in all.zip(locations.iter().chain(&actors)) {
            if let Some(facts) = changed.get(owner) {
                *saved = tables(facts, scope);
            }
        }
    }

    /// Those that the part names and that are still here.
    fn acquaintances_of(&self, part: &PartialImage) -> Renewals {
        let is_home = part.seed == self.shared.seed;
        let other_entities = (part.other_entities.iter().map(|&(bits, birth)| (Word(bits), birth)))
            .filter(|&(entity, birth)| is_home && self.birth_of(entity) == Some(birth));
        let other_locations = (part.other_locations.iter())
            .filter(|&&(bits, birth)| is_home && self.birth_of_location(bits) == Some(birth));
        Renewals {
            entities: other_entities.map(|(entity, _)| (entity, entity)).collect(),
            locations: other_locations
                .map(|&(bits, _)| (bits, LocationId::from_bits(bits)))
                .collect(),
        }
    }

    /// A prop has that of its location.
    fn birth_of(&self, entity: Word) -> Option<u64> {
        match (entity.as_actor(), entity.as_place()) {
            (Some(actor), _) => Some(self.actor(actor).ok()?.birth),
            (_, Some(place)) => self.birth_of_location(place.to_bits()),
            _ => Some(self.scenes[self.shared.entities.locate(entity)?.1?].birth),
        }
    }

    fn birth_of_location(&self, location: Bits) -> Option<u64> {
        Some(self.scenes[self.owner(LocationId::from_bits(location)).ok()?].birth)
    }
}
