//! From some locations and actors to their image, as they will be left once the game has removed them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::capture::capture_scene;
use crate::basics::clock::{NEVER, Time};
use crate::basics::handle::{ActorId, LocationId, Owner};
use crate::basics::value::Word;
use crate::format::v2::save::{self, Casting, PartialImage, Progress, SceneOwner, Things};
use crate::format::v2::waiting::{Waiting, WaitingKind};
use crate::format::{Relation, Scope};
use crate::machine::activity::ActivityView;
use crate::machine::view::SceneView;
use crate::state::facts::claim::Claim;
use crate::state::facts::{Facts, Label};
use crate::state::feelings::{INTENSITY, felt_at};
use crate::world::core::World;

/// The line between a part and the rest of its world.
struct Border<'a> {
    world: &'a World,
    /// Its actors, locations and props.
    things: FxHashSet<Word>,
    /// The owners of the scenes that go on in it.
    scenes: BTreeSet<Owner>,
    /// Copies of an owner's lasting facts, or its scene's, in which claims have been given back.
    settled: BTreeMap<(Owner, bool), Facts>,
}

impl World {
    pub(super) fn capture_part(
        &self,
        locations: &[LocationId],
        actors: &[ActorId],
    ) -> PartialImage {
        let places = locations.iter().flat_map(|&it| self.with_its_props(it));
        let handles: Vec<Word> = places.chain(actors.iter().copied().map(Word::actor)).collect();
        let mut border = Border::around(self, &handles);
        let neighbours = border.neighbours(&handles);
        neighbours
            .iter()
            .filter_map(|&it| self.view(it))
            .for_each(|view| border.give_back_claims(view));

        let views = || border.scenes.iter().filter_map(|&owner| self.view(owner));
        let mut scenes: Vec<_> = views().map(|view| border.capture_scene(view)).collect();
        let mut things = self.capture_things(locations.iter().copied(), actors.iter().copied());
        border.cut_out(&mut things, &mut scenes);

        let mut waiting = border.held_by_others(&neighbours, locations);
        let identities = handles.iter().filter_map(|&it| self.identity_of(it));
        waiting.extend(self.shared.waiting.concerning(identities).into_values());
        let named = named_by(&mut things, &mut scenes).into_iter().chain(handles);
        let identities = BTreeSet::from_iter(named)
            .into_iter()
            .filter_map(|it| Some((it, self.identity_of(it)?)));
        PartialImage {
            now: self.shared.now,
            fading: self.shared.feeling_rules.factor(),
            things,
            scenes,
            scripts: self.capture_scripts(views(), &FxHashSet::default()),
            hours: self.capture_hours(),
            identities: identities.collect(),
            waiting,
            renames: self.program.renames_seen(),
        }
    }
}

fn named_by(things: &mut Things, scenes: &mut [save::Scene]) -> Vec<Word> {
    let barred = things.locations.iter().flat_map(|here| &here.barred);
    let mut named: Vec<Word> = barred.map(|bar| Word::actor(ActorId::from_bits(bar.0))).collect();
    for actor in &things.actors {
        if let Casting::Assigned(location) = actor.casting {
            named.push(Word::place(LocationId::from_bits(location)));
        }
    }
    let values = things.values_mut().chain(scenes.iter_mut().flat_map(save::Scene::values_mut));
    named.extend(values.map(|bits| Word(*bits)).filter(|word| word.is_entity()));
    named
}

impl<'a> Border<'a> {
    /// A scene goes on if the part has its owner and its whole cast, and each scene that those have come from.
    fn around(world: &'a World, handles: &[Word]) -> Self {
        let things: FxHashSet<Word> = handles.iter().copied().collect();
        let views = handles.iter().filter_map(|handle| world.view(handle.as_owner()?));
        let whole =
            views.filter(|view| view.scene.members.iter().all(|it| things.contains(&it.actor)));
        let mut scenes: BTreeSet<Owner> = whole.map(|view| view.scene.owner()).collect();
        let actors = || handles.iter().filter_map(|it| world.actor(it.as_actor()?).ok());
        loop {
            let inner =
                actors().flat_map(|actor| actor.scenes().skip_while(|it| scenes.contains(it)));
            let cut_off: Vec<Owner> = inner.filter(|it| scenes.contains(it)).collect();
            if cut_off.is_empty() {
                return Self { world, things, scenes, settled: BTreeMap::new() };
            }
            cut_off.iter().for_each(|owner| _ = scenes.remove(owner));
        }
    }

    /// The owners in the part, and all whose facts or scenes may name anything in it.
    fn neighbours(&self, handles: &[Word]) -> BTreeSet<Owner> {
        let mentions = handles.iter().flat_map(|&it| self.world.mentions.of(it)).copied();
        let actors = handles.iter().filter_map(|it| self.world.actor(it.as_actor()?).ok());
        let own = handles.iter().filter_map(|it| it.as_owner());
        mentions.chain(actors.flat_map(|actor| actor.scenes())).chain(own).collect()
    }

    fn has(&self, owner: Owner) -> bool {
        self.things.contains(&self.handle_of(owner))
    }

    fn handle_of(&self, owner: Owner) -> Word {
        let shared = &self.world.shared;
        match owner.location() {
            Some(index) => Word::place(LocationId(shared.locations.key(index))),
            None => Word::actor(ActorId(shared.entities.actors.key(owner.index()))),
        }
    }

    fn is_named_in(&self, row: &[Word]) -> bool {
        row.iter().any(|word| self.things.contains(word))
    }

    /// A rule of a scene that goes on must not hold anything outside, since the removal gives that back.
    fn reaches_out(&self, activity: ActivityView) -> bool {
        let is_outside = |arg: &Word| arg.is_entity() && !self.things.contains(arg);
        (activity.claims())
            .any(|it| it.relation.scope == Scope::World || it.args().iter().any(is_outside))
    }

    /// Those that the removal will cancel, or that it will keep from being given back later.
    fn give_back_claims(&mut self, view: SceneView) {
        let owner = view.scene.owner();
        for activity in (0..view.scene.members.len()).flat_map(|seat| view.stack(seat)) {
            let (goes_on, rule) = (self.scenes.contains(&owner), activity.rule());
            let kept = &activity.activity.kept[..rule.kept.len()];
            let loses = |value: &Word| {
                self.things.contains(value) && (rule.is_joint() || activity.names(*value))
            };
            let is_over = match goes_on {
                true => self.reaches_out(activity),
                false => {
                    self.has(owner)
                        || self.things.contains(&activity.actor)
                        || kept.iter().any(loses)
                }
            };
            let deferred = &view.script.changes[rule.finish.additions.range()];
            for claim in activity.claims() {
                let would_be_undone = !claim.relation.is_counter()
                    || deferred
                        .iter()
                        .any(|it| *view.script.relation(it.relation) == claim.relation);
                if is_over || (!goes_on && would_be_undone && self.is_named_in(claim.args())) {
                    self.give_back(view, &claim);
                }
            }
        }
    }

    fn give_back(&mut self, view: SceneView, claim: &Claim) -> Option<()> {
        let holder = claim.owner().map_or(Some(view.scene.owner()), Word::as_owner)?;
        let of_the_scene = claim.relation.scope == Scope::Scene;
        let real = if of_the_scene { &view.scene.facts } else { view.shared.facts_of(holder)? };
        let facts = self.settled.entry((holder, of_the_scene)).or_insert_with(|| real.clone());
        // One that is not there has been purged, with something that it named.
        let table =
            facts.find(Label::of(&claim.relation)).filter(|&it| facts.has_row(it, claim.args()))?;
        claim.give_back(facts, table);
        Some(())
    }

    fn lasting_facts(&self, owner: Owner) -> Option<&Facts> {
        self.settled.get(&(owner, false)).or(self.world.shared.facts_of(owner))
    }

    fn scene_facts(&self, view: SceneView<'a>) -> &Facts {
        self.settled.get(&(view.scene.owner(), true)).unwrap_or(&view.scene.facts)
    }

    fn capture_scene(&self, view: SceneView<'a>) -> save::Scene {
        let mut scene = capture_scene(view, self.scene_facts(view));
        for (seat, member) in scene.members.iter_mut().enumerate() {
            for (saved, activity) in member.under_way_mut().zip(view.stack(seat)) {
                if self.reaches_out(activity) {
                    // No script has such a rule, so it is cancelled when the part comes back.
                    (saved.rule.fingerprint, saved.claims) = (0, Vec::new());
                }
                if let Some(pursuit) = &mut saved.pursuit {
                    (pursuit.search, pursuit.is_queued) = (None, false);
                }
            }
        }
        scene
    }

    /// Leaves the things with their settled facts, and with as much of their lives as stays in the part.
    fn cut_out(&self, things: &mut Things, scenes: &mut [save::Scene]) {
        let settled =
            |owner, scope| Some(self.world.tables(self.settled.get(&(owner, false))?, scope));
        for here in &mut things.locations {
            let owner = Owner::of_location(LocationId::from_bits(here.id).0.index);
            settled(owner, Scope::Location).into_iter().for_each(|tables| here.facts = tables);
        }
        let mut walkers = BTreeMap::new();
        for saved in &mut things.actors {
            let actor = ActorId::from_bits(saved.id);
            settled(Owner::of_actor(actor.0.index), Scope::Actor)
                .into_iter()
                .for_each(|it| saved.facts = it);
            saved.position =
                self.world.shared.walked_to(Word::actor(actor)).unwrap_or(saved.position);
            let Some(life) = &mut saved.life else { continue };
            if let Some((from, _, starts)) = life.playing.as_mut().and_then(|it| it.walk.as_mut()) {
                (*from, *starts) = (saved.position, self.world.shared.now);
            }
            life.last_seen_in.clear();
            life.scenes.retain(|&place| self.goes_on(place));
            for visit in life.visits.extract_if(.., |visit| !self.keeps(visit)) {
                walkers.extend(visit.rule.map(|rule| ((saved.id, visit.from), rule)));
            }
        }
        // A rule whose visit is left out looks for room again, and then sets out anew.
        for scene in scenes {
            let from = if let SceneOwner::Location(id) = scene.owner { Some(id) } else { None };
            for member in &mut scene.members {
                let rule = walkers.get(&(member.actor, from));
                let running = member.running.iter_mut().filter(|it| Some(&it.rule) == rule);
                running.for_each(|running| running.end = Err(NEVER));
            }
        }
    }

    fn goes_on(&self, place: save::Bits) -> bool {
        self.scenes.contains(&Owner::of_location(LocationId::from_bits(place).0.index))
    }

    fn keeps(&self, visit: &save::Visit) -> bool {
        let has_its_place = self.things.contains(&Word::place(LocationId::from_bits(visit.place)));
        visit.from.is_none_or(|from| self.goes_on(from))
            && match visit.progress {
                Progress::OnTheWay | Progress::AtTheDoor(_) => has_its_place,
                Progress::Inside => self.goes_on(visit.place),
                Progress::Finished | Progress::Failed => true,
            }
    }

    /// All that names the part's things, and that their removal will take from the rest of the world.
    fn held_by_others(
        &self,
        neighbours: &BTreeSet<Owner>,
        locations: &[LocationId],
    ) -> Vec<Waiting> {
        let (world, mut waiting) = (self.world, Vec::new());
        let mut take =
            |holder: Option<Word>, facts: &Facts, kind: &dyn Fn(usize, Label) -> WaitingKind| {
                for (at, (label, rows)) in facts.tables().enumerate() {
                    let naming = rows.filter(|row| self.is_named_in(row));
                    waiting.extend(
                        naming.filter_map(|row| world.as_waiting(holder, kind(at, label), row)),
                    );
                }
            };
        take(None, &world.shared.facts, &|_, label| {
            WaitingKind::Fact(label.relation(Scope::World))
        });
        for &owner in neighbours.iter().filter(|&&owner| !self.has(owner)) {
            let holder = self.handle_of(owner);
            let scope = if owner.is_actor() { Scope::Actor } else { Scope::Location };
            if let Some(facts) = self.lasting_facts(owner) {
                let kind = |_, label: Label| {
                    kind_of_lasting(label.relation(scope), || felt_at(facts, holder))
                };
                take(Some(holder), facts, &kind);
            }
            if let Some(view) = world.view(owner).filter(|_| owner.is_actor()) {
                let kind = |at: usize, _| {
                    WaitingKind::RoutineFact(view.script.name, view.script.relations[at])
                };
                take(Some(holder), self.scene_facts(view), &kind);
            }
        }
        for &place in locations {
            let assigned =
                world.shared.locations[place.0.index].assigned().iter().copied().map(Word::actor);
            waiting.extend(assigned.filter(|it| !self.things.contains(it)).filter_map(|actor| {
                world.as_waiting(Some(actor), WaitingKind::Assignment, &[Word::place(place)])
            }));
        }
        waiting
    }
}

/// A feeling goes on fading while it waits.
pub(super) fn kind_of_lasting(relation: Relation, felt_at: impl FnOnce() -> Time) -> WaitingKind {
    match relation.name == INTENSITY.name && relation.is_like(&INTENSITY) {
        true => WaitingKind::Feeling(felt_at()),
        false => WaitingKind::Fact(relation),
    }
}
