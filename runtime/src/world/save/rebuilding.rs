//! Gives saved locations, props and actors their facts and all else, in a whole world or a part.

use rustc_hash::FxHashMap;

use super::adjustment::Adjustment;
use crate::basics::clock::Time;
use crate::basics::event::FaultKind;
use crate::basics::handle::{ActorId, LocationId, Owner, PropId};
use crate::basics::value::Word;
use crate::format::v2::save::{self, Hours, Table, Things};
use crate::format::v2::waiting::{Waiting, WaitingKind};
use crate::format::{Relation, Scope};
use crate::state::entities::{Actor, Casting};
use crate::state::facts::{Facts, Label};
use crate::state::feelings::is_reserved;
use crate::state::location::{Area, Location, Offer};
use crate::state::news::Topic;
use crate::world::core::World;
use crate::world::requests::Holder;

/// By now, all that the image names has the handle that it is to have.
pub(super) struct Rebuilding<'a> {
    pub world: &'a mut World,
    pub adjustments: Vec<Adjustment>,
    /// When it was saved, how feelings were fading, and what needs went by.
    pub then: Time,
    fading: f64,
    pub hours: &'a Hours,
    /// Each actor's rules that were cancelled. A task can have the same rule further down the stack, and that
    /// must not inherit its visit.
    pub cancelled: FxHashMap<(Word, Owner), Vec<save::Rule>>,
    /// The lasting facts that the saved program knew, and this one does not.
    pub newly_lost: FxHashMap<Owner, Vec<Table>>,
    /// Those who must leave their scenes.
    pub leavers: Vec<(Owner, ActorId)>,
}

impl<'a> Rebuilding<'a> {
    pub fn of(world: &'a mut World, (then, fading): (Time, f64), hours: &'a Hours) -> Self {
        let (adjustments, cancelled, newly_lost, leavers) = Default::default();
        Self { world, adjustments, then, fading, hours, cancelled, newly_lost, leavers }
    }

    /// Gives the things, which are in their arenas by now, all else that they had.
    pub fn furnish(&mut self, things: &Things) {
        things.locations.iter().for_each(|saved| self.furnish_location(saved));
        for saved in &things.props {
            let prop = Word::prop(PropId::from_bits(saved.id));
            self.world.shared.entities.face(prop, saved.facing.unwrap_or_default());
        }
        for saved in &things.actors {
            let id = ActorId::from_bits(saved.id);
            let mut facts = self.facts(id.into(), &saved.facts);
            self.adopt_needs(&mut facts);
            self.furnish_life(id, saved.life.as_ref());
            let casting = match saved.casting {
                save::Casting::Nearby => Casting::Nearby,
                save::Casting::Assigned(bits) => self.assign(id, LocationId::from_bits(bits)),
                save::Casting::Never => Casting::Never,
            };
            let entities = &mut self.world.shared.entities;
            entities.face(Word::actor(id), saved.facing.unwrap_or_default());
            entities.actors[id.0.index].set_casting(casting);
            if !saved.facts.is_empty() {
                *entities.actors[id.0.index].facts_mut() = facts;
                self.world.shared.adopt_feelings(Word::actor(id), self.fading, self.then);
            }
            self.world.shared.start_needs(Word::actor(id));
        }
    }

    fn assign(&mut self, actor: ActorId, location: LocationId) -> Casting {
        let Some(here) = self.world.shared.locations.get_mut(location.0) else {
            self.adjustments.push(Adjustment::Unassigned { actor });
            return self.world.shared.entities.actors[actor.0.index].casting_without_its_place();
        };
        here.extras.get_or_insert_default().assigned.push(actor);
        Casting::Assigned(location)
    }

    fn furnish_location(&mut self, saved: &save::Location) {
        let id = LocationId::from_bits(saved.id);
        let barred = saved.barred.iter().map(|&(actor, until)| (ActorId::from_bits(actor), until));
        let mut barred: Vec<_> = barred.filter(|bar| self.world.actor(bar.0).is_ok()).collect();
        barred.sort_unstable();
        let World { program, shared, .. } = &mut *self.world;
        let (here, mut offers) =
            (&mut shared.locations[id.0.index], Vec::with_capacity(saved.offers.len()));
        for (at, &(name, recency, ready_at)) in saved.offers.iter().enumerate() {
            if let Some(script) = program.find_script(name).filter(|_| !program.is_routine(name)) {
                offers.push(Offer { script, recency, ready_at });
            } else {
                here.extras.get_or_insert_default().missing.push((at, (name, recency, ready_at)));
                self.adjustments.push(Adjustment::ScriptMissing { location: id, script: name });
            }
        }
        here.set_offers(offers);
        if !barred.is_empty() {
            here.extras.get_or_insert_default().barred = barred;
        }
        if saved.held_since.is_some() || !saved.offered.is_empty() {
            let extras = here.extras.get_or_insert_default();
            (extras.held_since, extras.added_offers) = (saved.held_since, saved.offered.clone());
        }
        self.world.shared.locations[id.0.index].facts = self.facts(id.into(), &saved.facts);
        self.world.file_location(id.0.index);
    }

    /// Brings back all that was under way. Everything is awake afterwards, and will be looked at in the next tick.
    pub fn finish(
        mut self,
        things: &Things,
        (scenes, scripts): (&[save::Scene], &[save::Script]),
        waiting: Vec<Waiting>,
    ) -> Vec<Adjustment> {
        scripts.iter().for_each(|script| self.remember_faults(script));
        let starts: FxHashMap<_, _> = scripts.iter().map(|it| (it.name, &it.start[..])).collect();
        for scene in scenes {
            self.scene(scene, starts.get(&scene.script).copied().unwrap_or_default());
        }
        for saved in &things.actors {
            saved.life.iter().for_each(|life| self.resume_life(ActorId::from_bits(saved.id), life));
        }
        for saved in &things.locations {
            self.world.offer_scripts(LocationId::from_bits(saved.id).0.index);
        }
        for actor in things.actors.iter().map(|saved| ActorId::from_bits(saved.id)) {
            self.restart_routine(actor);
            self.world.offer_for_casting(actor);
            self.world.refile(Word::actor(actor));
            self.world.tell_followers(Topic::Everyone);
        }
        self.send_leavers_out();
        waiting.into_iter().for_each(|waiting| self.world.admit_or_keep(waiting));
        self.world.record_mentions();
        self.adjustments
    }

    /// Facts that no script speaks of any more are kept, in case one does again. Those whose name now has
    /// another shape wait for the old one.
    pub fn facts(&mut self, holder: Holder, tables: &[Table]) -> Facts {
        let mut facts = Facts::default();
        for table @ Table { relation, words } in tables {
            let (name, label) = (relation.name, Label::of(relation));
            let at = self.world.still_means(relation).then(|| facts.find_or_add(label));
            let at = at.filter(|&at| facts.label(at) == label);
            at.into_iter().for_each(|at| self.fill(holder, table, &mut facts, at));
            let is_known = relation.scope == Scope::Prop
                || is_reserved(name)
                || !self.world.program.relations_named(name).is_empty();
            if words.is_empty() || (is_known && at.is_some()) {
                continue;
            } else if at.is_some() {
                self.adjustments.push(Adjustment::FactsUnknown { holder, name });
            } else {
                self.keep_waiting(holder, table);
                self.adjustments.push(Adjustment::FactsDropped { holder, name });
            }
            if let Some(owner) = holder.owner().filter(|_| relation.declared) {
                self.newly_lost.entry(owner).or_default().push(table.clone());
            }
        }
        facts
    }

    fn keep_waiting(&mut self, holder: Holder, Table { relation, words }: &Table) {
        let words: Vec<Word> = words.iter().copied().map(Word).collect();
        for row in words.chunks(relation.width()).filter(|row| is_its_own(holder, relation, row)) {
            let waiting = self.world.as_waiting(holder.word(), WaitingKind::Fact(*relation), row);
            waiting.into_iter().for_each(|waiting| self.world.shared.waiting.add(waiting));
        }
    }

    /// Adds the rows that name only what is there. If two tables have been given one name, it merges them.
    pub fn fill(
        &mut self,
        holder: Holder,
        Table { relation, words }: &Table,
        facts: &mut Facts,
        at: usize,
    ) {
        let (mut row, mut is_whole, merges) = (Vec::new(), true, !facts.words(at).is_empty());
        let scope = self.world.naming_scope(holder.owner(), relation);
        for saved in words.chunks(relation.width()) {
            row.splice(.., saved.iter().copied().map(Word));
            let args = &row[..relation.arity.into()];
            if !is_its_own(holder, relation, &row)
                || !self.world.shared.admit(holder.owner(), scope, args)
            {
                is_whole = false;
            } else if !(merges && facts.has_row(at, args)) {
                facts.put(at, &row);
            }
        }
        if !is_whole && !is_reserved(relation.name) {
            self.adjustments.push(Adjustment::FactsDropped { holder, name: relation.name });
        }
    }

    /// Cells are numbered anew by every edit, so an edited script reports its faults again.
    fn remember_faults(&mut self, saved: &save::Script) {
        let World { program, shared, .. } = &mut *self.world;
        let script = program.find_script(saved.name).map(|script| program.script(script));
        if let Some(script) = script.filter(|script| script.checksums.contains(&saved.checksum)) {
            shared.reported.extend(saved.reported.iter().filter_map(|&(cell, kind)| {
                Some((script.site(cell), *FaultKind::ALL.get(usize::from(kind))?))
            }));
        }
    }
}

fn is_its_own(holder: Holder, relation: &Relation, row: &[Word]) -> bool {
    relation.scope != Scope::Actor || holder.word() == Some(row[0])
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
