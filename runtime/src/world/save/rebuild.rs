//! From a valid image to locations, props, actors and their facts, under whatever program there is now.

use rustc_hash::FxHashMap;

use super::image::{self, Bits, Table, Things, WorldImage};
use super::validate::Verdict;
use super::{Adjustment, events};
use crate::arena::Arena;
use crate::bytecode::{Relation, Scope, checksum};
use crate::clock::{self, NEVER, Time};
use crate::entity::{Actor, Area, Casting, Location, Offer, Prop, Whereabouts};
use crate::event::FaultKind;
use crate::feelings::RESERVED;
use crate::handle::{ActorId, Key, LocationId, PropId};
use crate::program::Program;
use crate::space::NamedSpace;
use crate::value::Word;
use crate::world::{Holder, Keeper, World};

/// The bits of a handle that nothing has.
const STALE: Bits = 0;

pub(super) struct Rebuilding<'a> {
    pub world: &'a mut World,
    pub adjustments: Vec<Adjustment>,
    /// `None` for a whole world, in which everything keeps its handle.
    renewals: Option<Renewals>,
    /// When it was saved, and how feelings were fading.
    then: Time,
    fading: f64,
}

/// What the handles in a part stand for now. Any other stands for nothing.
pub(super) struct Renewals {
    pub entities: FxHashMap<Word, Word>,
    pub locations: FxHashMap<Bits, LocationId>,
}

impl World {
    pub(super) fn rebuild(
        program: Program,
        image: &WorldImage,
    ) -> Verdict<(Self, Vec<Adjustment>)> {
        image.validate()?;
        let (mut world, things, misfit) =
            (Self::new(program, image.seed), &image.things, "a handle does not fit");
        (world.nanoseconds, world.retired_tickets) = (image.nanoseconds, image.retired_tickets);
        (world.actor_births, world.location_births) = (image.actor_births, image.location_births);
        world.commons.now = (image.nanoseconds / 1000) as Time;
        world.commons.seconds = clock::seconds(world.commons.now);
        world.commons.heard = image.heard.iter().copied().collect();

        let locations = things.locations.iter().map(|saved| {
            let id = LocationId::from_bits(saved.id);
            (
                id.0,
                Location {
                    steps_taken: saved.steps_taken,
                    ..Location::new(id, saved.birth, saved.tickets, Box::default())
                },
            )
        });
        world.locations = Arena::rebuild(&image.layouts[0], locations.collect()).ok_or(misfit)?;
        let props = things.props.iter().map(|saved| {
            (
                Key::from_bits(saved.id),
                Prop { position: saved.position, location: LocationId::from_bits(saved.location) },
            )
        });
        world.commons.entities.props =
            Arena::rebuild(&image.layouts[1], props.collect()).ok_or(misfit)?;
        let actors = things
            .actors
            .iter()
            .map(|saved| (Key::from_bits(saved.id), bare_actor(saved, saved.birth)));
        world.commons.entities.actors =
            Arena::rebuild(&image.layouts[2], actors.collect()).ok_or(misfit)?;
        image
            .events
            .iter()
            .try_for_each(|saved| events::rebuild(saved, &mut world.commons.events))
            .ok_or("an event is of no kind")?;

        let now = world.commons.now;
        let mut work = Rebuilding::of(&mut world, None, now, image.fading);
        work.furnish(things);
        work.world.commons.facts = work.space(Holder::World, &image.facts);
        image.scripts.iter().for_each(|script| work.remember_faults(script));
        let starts: FxHashMap<_, _> =
            image.scripts.iter().map(|script| (script.name, &script.start[..])).collect();
        image.scenes.iter().for_each(|scene| {
            work.scene(scene, starts.get(&scene.script).copied().unwrap_or_default())
        });
        let adjustments = work.finish(things);
        Ok((world, adjustments))
    }
}

impl<'a> Rebuilding<'a> {
    pub fn of(world: &'a mut World, renewals: Option<Renewals>, then: Time, fading: f64) -> Self {
        Self { world, adjustments: Vec::new(), renewals, then, fading }
    }

    /// Gives the things, which are in their arenas by now, all else that they had.
    pub fn furnish(&mut self, things: &Things) {
        self.world.watching_poses.resize(self.world.locations.places(), false);
        things.locations.iter().for_each(|saved| self.furnish_location(saved));
        for saved in &things.props {
            let prop = self.entity(Word::prop(PropId::from_bits(saved.id)));
            self.world.commons.entities.face(prop, saved.facing.unwrap_or_default());
        }
        for saved in &things.actors {
            let id = self.actor(saved.id);
            let facts = self.space(id.into(), &saved.facts);
            let casting = match saved.casting {
                image::Casting::Nearby => Casting::Nearby,
                image::Casting::Assigned(bits)
                    if self.world.location(self.location(bits)).is_ok() =>
                {
                    let location = self.location(bits);
                    self.world.locations[location.0.index]
                        .extras
                        .get_or_insert_default()
                        .assigned
                        .push(id);
                    Casting::Assigned(location)
                }
                image::Casting::Assigned(_) => {
                    self.adjustments.push(Adjustment::Unassigned { actor: id });
                    Casting::Never
                }
                image::Casting::Never => Casting::Never,
            };
            let entities = &mut self.world.commons.entities;
            entities.face(Word::actor(id), saved.facing.unwrap_or_default());
            entities.actors[id.0.index].set_casting(casting);
            if !saved.facts.is_empty() {
                *entities.actors[id.0.index].facts_mut() = facts;
                self.world.commons.adopt_feelings(Word::actor(id), self.fading, self.then);
            }
        }
    }

    fn furnish_location(&mut self, saved: &image::Location) {
        let id = self.location(saved.id);
        let facts = self.space(id.into(), &saved.facts);
        // In a world whose clock is behind, what was left of a wait is still all that is left.
        let ahead = (self.then - self.world.commons.now).max(0);
        let end = |time: Time| if time == NEVER { time } else { time.max(ahead) - ahead };
        let barred = saved.barred.iter().map(|&(actor, until)| (self.actor(actor), end(until)));
        let mut barred: Vec<_> = barred.filter(|bar| self.world.actor(bar.0).is_ok()).collect();
        barred.sort_unstable();
        let World { locations, program, caster, commons, .. } = &mut *self.world;
        let (here, mut offers) =
            (&mut locations[id.0.index], Vec::with_capacity(saved.offers.len()));
        for (at, &(name, recency, ready_at)) in saved.offers.iter().enumerate() {
            let ready_at = end(ready_at);
            if let Some(script) = program.find_script(name) {
                offers.push(Offer { script, recency, ready_at });
            } else {
                here.extras.get_or_insert_default().missing.push((at, (name, recency, ready_at)));
                self.adjustments.push(Adjustment::ScriptMissing { location: id, script: name });
            }
        }
        here.set_offers(offers);
        here.facts = facts;
        if !barred.is_empty() {
            here.extras.get_or_insert_default().barred = barred;
        }
        caster.grid.add_location(
            &mut commons.entities.actors,
            id.0.index,
            Area { centre: saved.centre, radius: saved.radius },
        );
        self.world.subscribe_to_world_facts(id);
    }

    /// Everything is awake afterwards, and will be looked at in the next tick.
    pub fn finish(self, things: &Things) -> Vec<Adjustment> {
        for saved in &things.locations {
            let index = self.location(saved.id).0.index;
            self.world.recast(index);
        }
        for saved in &things.actors {
            let actor = self.actor(saved.id);
            self.world.offer_for_casting(actor);
        }
        self.world.record_mentions();
        self.adjustments
    }

    /// Facts that no script speaks of any more are kept, in case one does again.
    fn space(&mut self, holder: Holder, tables: &[Table]) -> NamedSpace {
        let mut space = NamedSpace::default();
        for table in tables {
            let is_whole = if self.still_means(&table.relation) {
                let at = space.find_or_add(&table.relation);
                self.each_row(holder, table, |row| space.0.put(at, &table.relation, row))
                    || RESERVED.iter().any(|own| own.name == table.relation.name)
            } else {
                table.words.is_empty()
            };
            if !is_whole {
                self.adjustments
                    .push(Adjustment::FactsDropped { holder, name: table.relation.name });
            }
        }
        space
    }

    pub fn still_means(&self, saved: &Relation) -> bool {
        saved.scope == Scope::Prop
            || self
                .world
                .program
                .relations_named(saved.name)
                .iter()
                .chain(RESERVED.iter().filter(|own| own.name == saved.name))
                .all(|now| now.is_like(saved))
    }

    /// Those that name only what is there. Says whether that is all of them.
    pub fn each_row(
        &mut self,
        holder: Holder,
        Table { relation, words }: &Table,
        mut put: impl FnMut(&[Word]),
    ) -> bool {
        let (mut row, mut is_whole) = (Vec::new(), true);
        for saved in words.chunks(relation.width()) {
            row.splice(.., saved.iter().map(|&bits| self.entity(Word(bits))));
            if self.admit(holder, relation.scope, &row[..relation.arity.into()]) {
                put(&row);
            } else {
                is_whole = false;
            }
        }
        is_whole
    }

    /// Says whether a fact may name these, and notes those that it names away from home.
    pub fn admit(&mut self, holder: Holder, scope: Scope, args: &[Word]) -> bool {
        let (keeper, here, owner) = match holder {
            Holder::World => (None, None, None),
            Holder::Location(location) => {
                (Some(Keeper::Location(location.0.index)), Some(location.0.index), None)
            }
            Holder::Actor(actor) => {
                (Some(Keeper::Actor(actor.0.index)), None, Some(Word::actor(actor)))
            }
        };
        let commons = &mut self.world.commons;
        owner.is_none_or(|owner| args[0] == owner)
            && args.iter().filter(|&&arg| arg.is_entity() && Some(arg) != owner).all(|&entity| {
                let Some((_, location)) = commons.entities.locate(entity) else { return false };
                let (is_here, is_actor) =
                    (here.is_some() && location == here, entity.as_actor().is_some());
                if !is_here || (is_actor && scope != Scope::Scene) {
                    commons.mentioned.extend(keeper.map(|keeper| (entity, keeper)));
                }
                is_here || !is_actor || scope != Scope::Scene
            })
    }

    /// Cells are numbered anew by every edit, so an edited script reports its faults again.
    fn remember_faults(&mut self, saved: &image::Script) {
        let World { program, commons, .. } = &mut *self.world;
        let script = program.find_script(saved.name).map(|script| program.script(script));
        if let Some(script) = script
            .filter(|script| !saved.reported.is_empty() && checksum(&***script) == saved.checksum)
        {
            commons.reported.extend(saved.reported.iter().filter_map(|&(cell, kind)| {
                Some((script.site(cell), *FaultKind::ALL.get(usize::from(kind))?))
            }));
        }
    }

    fn entity(&self, saved: Word) -> Word {
        let Some(renewals) = self.renewals.as_ref().filter(|_| saved.is_entity()) else {
            return saved;
        };
        renewals.entities.get(&saved).copied().unwrap_or(Word::actor(ActorId::from_bits(STALE)))
    }

    fn actor(&self, saved: Bits) -> ActorId {
        ActorId(self.entity(Word::actor(ActorId::from_bits(saved))).key())
    }

    fn location(&self, saved: Bits) -> LocationId {
        let Some(renewals) = &self.renewals else { return LocationId::from_bits(saved) };
        renewals.locations.get(&saved).copied().unwrap_or(LocationId::from_bits(STALE))
    }
}

pub(super) fn bare_actor(saved: &image::Actor, birth: u64) -> Actor {
    let mut actor =
        Actor { position: saved.position, birth, whereabouts: Whereabouts::Aside, extras: None };
    // Validation has counted them.
    _ = actor.set_tags(&saved.tags);
    actor
}
