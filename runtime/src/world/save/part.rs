//! Some locations and actors without their world, to be put back into it or into another.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Restored;
use super::capture::running;
use super::image::{Bits, Casting, Part, Table, Things, Undoing};
use super::rebuild::{Rebuilding, Renewals, bare_actor};
use crate::bytecode::Scope;
use crate::entity::{Location, Prop};
use crate::handle::{ActorId, LocationId, PropId};
use crate::value::Word;
use crate::world::World;

impl World {
    pub(super) fn capture_part(&self, locations: &[&Location], actors: &[ActorId]) -> Part {
        let mut things = self.capture_things(locations.iter().copied(), actors.iter().copied());
        self.give_back_claims(&mut things, locations, actors);

        let location_tables = things.locations.iter().flat_map(|here| &here.facts);
        let tables = location_tables.chain(things.actors.iter().flat_map(|actor| &actor.facts));
        let barred = things.locations.iter().flat_map(|here| &here.barred);
        let barred = barred.map(|bar| Word::actor(ActorId::from_bits(bar.0)));
        let words = tables.flat_map(|table| &table.words).copied().map(Word).chain(barred);
        let named: BTreeSet<Word> = words.filter(|word| word.is_entity()).collect();
        let posts = things.actors.iter().filter_map(|actor| match actor.casting {
            Casting::Assigned(location) => Some((location, self.birth_of_location(location)?)),
            Casting::Nearby | Casting::Never => None,
        });
        Part {
            seed: self.commons.seed,
            now: self.commons.now,
            fading: self.commons.nature.factor(),
            outsiders: named.iter().filter_map(|&it| Some((it.0, self.birth_of(it)?))).collect(),
            outposts: BTreeSet::from_iter(posts).into_iter().collect(),
            things,
        }
    }

    /// `None`, with nothing changed, if there is no room.
    pub(super) fn rebuild_part(&mut self, part @ Part { things, .. }: &Part) -> Option<Restored> {
        let entities = &self.commons.entities;
        (self.locations.has_room_for(things.locations.len())
            && entities.props.has_room_for(things.props.len())
            && entities.actors.has_room_for(things.actors.len()))
        .then_some(())?;
        let (mut renewals, mut restored) = (self.acquaintances_of(part), Restored::default());
        for saved in &things.locations {
            self.location_births += 1;
            let (birth, tickets) = (self.location_births, self.retired_tickets);
            let make = |key| Location::new(LocationId(key), birth, tickets, Box::default());
            let id = LocationId(self.locations.insert(make)?);
            renewals.locations.insert(saved.id, id);
            restored.locations.push((LocationId::from_bits(saved.id), id));
        }
        for saved in &things.props {
            let location = *renewals.locations.get(&saved.location)?;
            let prop = Prop { position: saved.position, location };
            let (old, new) = (saved.id, self.commons.entities.props.insert(|_| prop)?);
            restored.props.push((PropId::from_bits(old), PropId(new)));
        }
        for saved in &things.actors {
            let actor = bare_actor(saved, self.actor_births);
            self.actor_births += 1;
            let (old, new) = (saved.id, self.commons.entities.actors.insert(|_| actor)?);
            restored.actors.push((ActorId::from_bits(old), ActorId(new)));
        }
        let props = restored.props.iter().map(|&(old, new)| (Word::prop(old), Word::prop(new)));
        let actors = restored.actors.iter().map(|&(old, new)| (Word::actor(old), Word::actor(new)));
        renewals.entities.extend(props.chain(actors));
        let mut work = Rebuilding::of(self, Some(renewals), part.now, part.fading);
        work.furnish(things);
        Some(Restored { adjustments: work.finish(things), ..restored })
    }

    /// The part comes back without its scenes, so their actions count as cancelled.
    fn give_back_claims(&self, things: &mut Things, locations: &[&Location], actors: &[ActorId]) {
        let homes = actors.iter().filter_map(|&actor| self.actor(actor).ok()?.location());
        let homes: BTreeSet<u32> = homes.chain(locations.iter().map(|it| it.index())).collect();
        let mut of_locations: FxHashMap<Bits, _> =
            things.locations.iter_mut().map(|here| (here.id, &mut here.facts)).collect();
        let mut of_actors: FxHashMap<Word, _> = (actors.iter().zip(&mut things.actors))
            .map(|(&id, actor)| (Word::actor(id), &mut actor.facts))
            .collect();
        for Location { id, scene, .. } in homes.into_iter().map(|index| &self.locations[index]) {
            let Some(script) = scene.script.map(|at| self.program.script(at)) else { continue };
            let is_cut_short = |&seat: &usize| {
                of_locations.contains_key(&id.to_bits())
                    || of_actors.contains_key(&scene.members[seat].actor)
            };
            let seats = (0..scene.members.len()).filter(is_cut_short);
            let cut: Vec<_> = seats.filter_map(|seat| running(script, scene, seat)).collect();
            for undoing in cut.iter().flat_map(|running| &running.undoing) {
                let tables = match undoing.relation.scope {
                    Scope::Location => of_locations.get_mut(&id.to_bits()),
                    Scope::Actor => of_actors.get_mut(&Word(undoing.args[0])),
                    _ => None,
                };
                tables.into_iter().for_each(|tables| _ = undo(tables, undoing));
            }
        }
    }

    /// Those that the part names and that are still here.
    fn acquaintances_of(&self, part: &Part) -> Renewals {
        let is_home = part.seed == self.commons.seed;
        let outsiders = (part.outsiders.iter().map(|&(bits, birth)| (Word(bits), birth)))
            .filter(|&(entity, birth)| is_home && self.birth_of(entity) == Some(birth));
        let outposts = (part.outposts.iter())
            .filter(|&&(bits, birth)| is_home && self.birth_of_location(bits) == Some(birth));
        Renewals {
            entities: outsiders.map(|(entity, _)| (entity, entity)).collect(),
            locations: outposts.map(|&(bits, _)| (bits, LocationId::from_bits(bits))).collect(),
        }
    }

    /// A prop has that of its location.
    fn birth_of(&self, entity: Word) -> Option<u64> {
        match entity.as_actor() {
            Some(actor) => Some(self.actor(actor).ok()?.birth),
            None => Some(self.locations[self.commons.entities.locate(entity)?.1?].birth),
        }
    }

    fn birth_of_location(&self, location: Bits) -> Option<u64> {
        Some(self.location(LocationId::from_bits(location)).ok()?.birth)
    }
}

/// Outside a scene, only a change to a counter is a claim.
fn undo(tables: &mut [Table], Undoing { relation, args, amount }: &Undoing) -> Option<()> {
    let is_it = |table: &&mut Table| {
        relation.is_counter()
            && table.relation.name == relation.name
            && table.relation.is_like(relation)
    };
    let mut rows = tables.iter_mut().find(is_it)?.words.chunks_mut(relation.width());
    let value = rows.find(|row| row.starts_with(args))?.last_mut()?;
    *value = Word::number(Word(*value).as_number()? + amount)?.0;
    Some(())
}
