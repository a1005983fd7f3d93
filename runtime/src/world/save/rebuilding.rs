//! Gives saved locations, props and actors their facts and all else, in a whole world or a part.

use rustc_hash::FxHashMap;

use super::adjustment::Adjustment;
use crate::basics::clock::{NEVER, Time};
use crate::basics::event::FaultKind;
use crate::basics::handle::{ActorId, LocationId, Owner, PropId};
use crate::basics::value::Word;
use crate::format::v2::save::{self, Bits, Hours, Table, Things};
use crate::format::{Relation, Scope};
use crate::state::entities::{Actor, Casting};
use crate::state::facts::{Facts, Label};
use crate::state::feelings::RESERVED;
use crate::state::location::{Area, Location, Offer};
use crate::world::core::World;
use crate::world::requests::Holder;

/// The bits of a handle that nothing has.
const STALE: Bits = 0;

pub(super) struct Rebuilding<'a> {
    pub world: &'a mut World,
    pub adjustments: Vec<Adjustment>,
    /// `None` for a whole world, in which everything keeps its handle.
    renewals: Option<Renewals>,
    /// When it was saved, how feelings were fading, and what needs went by.
    pub then: Time,
    fading: f64,
    pub hours: &'a Hours,
    /// Each actor's rules that were cancelled. A task can have the same rule further down the stack, and that
    /// must not inherit its visit.
    pub cancelled: FxHashMap<(Word, Owner), Vec<save::Rule>>,
}

/// What the handles in a part stand for now. Any other stands for nothing.
pub(super) struct Renewals {
    pub entities: FxHashMap<Word, Word>,
    pub locations: FxHashMap<Bits, LocationId>,
}

impl<'a> Rebuilding<'a> {
    pub fn of(
        world: &'a mut World,
        renewals: Option<Renewals>,
        (then, fading): (Time, f64),
        hours: &'a Hours,
    ) -> Self {
        Self {
            world,
            adjustments: Vec::new(),
            renewals,
            then,
            fading,
            hours,
            cancelled: FxHashMap::default(),
        }
    }

    /// Gives the things, which are in their arenas by now, all else that they had.
    pub fn furnish(&mut self, things: &Things) {
        things.locations.iter().for_each(|saved| self.furnish_location(saved));
        for saved in &things.props {
            let prop = self.entity(Word::prop(PropId::from_bits(saved.id)));
            self.world.shared.entities.face(prop, saved.facing.unwrap_or_default());
        }
        for saved in &things.actors {
            let id = self.actor(saved.id);
            let mut facts = self.facts(id.into(), &saved.facts);
            self.adopt_needs(&mut facts);
            let casting = match saved.casting {
                save::Casting::Nearby => Casting::Nearby,
                save::Casting::Assigned(bits)
                    if self.world.location(self.location(bits)).is_ok() =>
                {
                    let location = self.location(bits);
                    self.world.shared.locations[location.0.index]
                        .extras
                        .get_or_insert_default()
                        .assigned
                        .push(id);
                    Casting::Assigned(location)
                }
                save::Casting::Assigned(_) => {
                    self.adjustments.push(Adjustment::Unassigned { actor: id });
                    let has_a_routine = saved.life.as_ref().is_some_and(|it| it.routine.is_some());
                    if has_a_routine { Casting::Nearby } else { Casting::Never }
                }
                save::Casting::Never => Casting::Never,
            };
            let entities = &mut self.world.shared.entities;
            entities.face(Word::actor(id), saved.facing.unwrap_or_default());
            entities.actors[id.0.index].set_casting(casting);
            if !saved.facts.is_empty() {
                *entities.actors[id.0.index].facts_mut() = facts;
                self.world.shared.adopt_feelings(Word::actor(id), self.fading, self.then);
            }
            self.furnish_life(id, saved.life.as_ref());
        }
    }

    fn furnish_location(&mut self, saved: &save::Location) {
        let id = self.location(saved.id);
        let facts = self.facts(id.into(), &saved.facts);
        // In a world whose clock is behind, what was left of a wait is still all that is left.
        let ahead = (self.then - self.world.shared.now).max(0);
        let end = |time: Time| if time == NEVER { time } else { time.max(ahead) - ahead };
        let barred = saved.barred.iter().map(|&(actor, until)| (self.actor(actor), end(until)));
        let mut barred: Vec<_> = barred.filter(|bar| self.world.actor(bar.0).is_ok()).collect();
        barred.sort_unstable();
        let World { program, shared, .. } = &mut *self.world;
        let (here, mut offers) =
            (&mut shared.locations[id.0.index], Vec::with_capacity(saved.offers.len()));
        for (at, &(name, recency, ready_at)) in saved.offers.iter().enumerate() {
            let ready_at = end(ready_at);
            if let Some(script) = program.find_script(name).filter(|_| !program.is_routine(name)) {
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
        // A part comes back without its scene, and so with nothing to hold still.
        let held_since = saved.held_since.filter(|_| self.renewals.is_none());
        if held_since.is_some() || !saved.offered.is_empty() {
            let extras = here.extras.get_or_insert_default();
            (extras.held_since, extras.added_offers) = (held_since, saved.offered.clone());
        }
        self.world.file_location(id.0.index);
    }

    /// Everything is awake afterwards, and will be looked at in the next tick.
    pub fn finish(mut self, things: &Things) -> Vec<Adjustment> {
        for saved in &things.locations {
            let index = self.location(saved.id).0.index;
            self.world.offer_scripts(index);
        }
        for saved in &things.actors {
            let actor = self.actor(saved.id);
            self.restart_routine(actor);
            self.world.offer_for_casting(actor);
        }
        self.world.record_mentions();
        self.adjustments
    }

    /// Facts that no script speaks of any more are kept, in case one does again.
    pub fn facts(&mut self, holder: Holder, tables: &[Table]) -> Facts {
        let mut facts = Facts::default();
        for table in tables {
            let is_whole = if self.still_means(&table.relation) {
                let at = facts.find_or_add(Label::of(&table.relation));
                self.each_row(holder, table, |row| facts.put(at, row))
                    || RESERVED.iter().any(|own| own.name == table.relation.name)
            } else {
                table.words.is_empty()
            };
            if !is_whole {
                self.adjustments
                    .push(Adjustment::FactsDropped { holder, name: table.relation.name });
            }
        }
        facts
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
            let args = &row[..relation.arity.into()];
            let is_its_own = !matches!(holder, Holder::Actor(actor) if relation.scope == Scope::Actor && args[0] != Word::actor(actor));
            if is_its_own && self.world.shared.admit(holder.owner(), relation.scope, args) {
                put(&row);
            } else {
                is_whole = false;
            }
        }
        is_whole
    }

    /// Cells are numbered anew by every edit, so an edited script reports its faults again.
    pub fn remember_faults(&mut self, saved: &save::Script) {
        let World { program, shared, .. } = &mut *self.world;
        let script = program.find_script(saved.name).map(|script| program.script(script));
        if let Some(script) = script.filter(|script| script.checksums.contains(&saved.checksum)) {
            shared.reported.extend(saved.reported.iter().filter_map(|&(cell, kind)| {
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

pub(super) fn bare_actor(saved: &save::Actor, birth: u64) -> Actor {
    let mut actor = Actor::new(saved.position, birth);
    // Validation has counted them.
    _ = actor.set_tags(&saved.tags);
    actor
}

pub(super) fn bare_location(saved: &save::Location) -> Location {
    Location::new(Area { centre: saved.centre, radius: saved.radius }, Box::default())
}
