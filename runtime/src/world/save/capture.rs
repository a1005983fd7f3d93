//! From a world to its image.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::members::{bits, capture_member};
use crate::basics::event::{FaultKind, Site};
use crate::basics::geometry::Facing;
use crate::basics::handle::{ActorId, LocationId, Owner, PropId};
use crate::basics::value::Word;
use crate::format::v2::save::{self, SceneOwner, Table, Things, WorldImage};
use crate::format::{Change, Edit, Operand, Relation, Scope, Step, Term, saved_events};
use crate::machine::view::SceneView;
use crate::program::script::Script;
use crate::state::entities::Casting;
use crate::state::facts::Facts;
use crate::state::location::Offer;
use crate::world::core::World;

impl World {
    pub(super) fn capture(&self) -> WorldImage {
        let entities = &self.shared.entities;
        WorldImage {
            seed: self.shared.seed,
            nanoseconds: self.shared.nanoseconds,
            fading: self.shared.feeling_rules.factor(),
            actor_births: self.shared.actor_births,
            location_births: self.shared.location_births,
            retired_tickets: self.shared.retired_tickets,
            layouts: [
                self.shared.locations.layout(),
                entities.props.layout(),
                entities.actors.layout(),
            ],
            things: self.capture_things(self.locations(), self.actors()),
            facts: self.tables(&self.shared.facts, Scope::World),
            scenes: self.views().map(|view| capture_scene(view, &view.scene.facts)).collect(),
            scripts: self.capture_scripts(self.views(), &self.shared.reported),
            heard: self.shared.heard.entries(),
            said: self.shared.heard.said_by(self.actors().map(Word::actor)),
            events: self.shared.events.iter().map(saved_events::capture).collect(),
            hours: self.capture_hours(),
            pace: self.capture_pace(),
            identities: self.shared.identities.entries(),
            waiting: self.shared.waiting.iter().cloned().collect(),
            renames: self.program.renames_seen(),
            up: Some(self.up()),
            walls: self.walls(),
        }
    }

    pub(super) fn capture_things(
        &self,
        locations: impl Iterator<Item = LocationId>,
        actors: impl Iterator<Item = ActorId>,
    ) -> Things {
        let (entities, mut things) = (&self.shared.entities, Things::default());
        let facing =
            |entity| Some(entities.facing(entity)).filter(|&facing| facing != Facing::default());
        for id in locations {
            things.locations.push(self.capture_location(id));
            things.props.extend(self.shared.locations[id.0.index].facts.props().map(
                |(_, prop)| save::Prop {
                    id: PropId(prop.key()).to_bits(),
                    location: id.to_bits(),
                    position: entities.props[prop.key().index].position,
                    facing: facing(prop),
                },
            ));
        }
        things.actors.extend(actors.map(|id| {
            let actor = &entities.actors[id.0.index];
            save::Actor {
                id: id.to_bits(),
                position: actor.position,
                facing: facing(Word::actor(id)),
                birth: actor.birth,
                casting: actor.casting().into(),
                tags: actor.tags().to_vec(),
                facts: actor
                    .facts()
                    .map(|facts| self.tables(facts, Scope::Actor))
                    .unwrap_or_default(),
                life: self.capture_life(id),
            }
        }));
        things
    }

    fn capture_location(&self, id: LocationId) -> save::Location {
        let (here, scene) =
            (&self.shared.locations[id.0.index], &self.scenes[Owner::of_location(id.0.index)]);
        let (area, extras) = (here.area, || here.extras.iter());
        let offer =
            |offer: &Offer| (self.program.script(offer.script).name, offer.recency, offer.ready_at);
        let mut offers: Vec<_> = here.offers.iter().map(offer).collect();
        extras().flat_map(|extras| &extras.missing).for_each(|&(at, lost)| offers.insert(at, lost));
        let now = self.shared.now_at(scene.owner());
        let barred = extras().flat_map(|extras| &extras.barred).filter(|bar| bar.1 > now);
        save::Location {
            id: id.to_bits(),
            centre: area.centre,
            radius: area.radius,
            birth: scene.birth(),
            steps_taken: scene.steps_taken,
            tickets: scene.last_ticket.serial(),
            offers,
            barred: barred
                .filter(|bar| self.actor(bar.0).is_ok())
                .map(|&(actor, until)| (actor.to_bits(), until))
                .collect(),
            facts: self.tables(&here.facts, Scope::Location),
            offered: here.added_offers().to_vec(),
            held_since: extras().find_map(|extras| extras.held_since),
        }
    }

    /// The empty ones too, since their order is the order in which facts are listed.
    pub(super) fn tables(&self, facts: &Facts, scope: Scope) -> Vec<Table> {
        let tables = facts.labels().enumerate().map(|(at, label)| {
            let declared = !self.program.relations_named(label.name()).is_empty();
            table(Relation { declared, ..label.relation(scope) }, facts.words(at))
        });
        tables.collect()
    }

    pub(super) fn capture_scripts<'a>(
        &self,
        scenes: impl Iterator<Item = SceneView<'a>>,
        reported: &FxHashSet<(Site, FaultKind)>,
    ) -> Vec<save::Script> {
        let playing = scenes.filter_map(|view| view.scene.script());
        let mut scripts: BTreeMap<u32, Vec<(u32, u8)>> =
            playing.map(|script| (script, Vec::new())).collect();
        for &(site, kind) in reported {
            if let Some(script) = self.program.find_script(site.script) {
                scripts.entry(script).or_default().push((site.cell, kind as u8));
            }
        }
        let scripts = scripts.into_iter().map(|(index, mut reported)| {
            let script = self.program.script(index);
            reported.sort_unstable();
            save::Script {
                name: script.name,
                start: (script.start_fingerprints.iter().copied())
                    .zip(script.start.iter().map(|step| start_fact(script, step)))
                    .collect(),
                checksum: script.checksum,
                reported,
                states: script.states.clone(),
            }
        });
        scripts.collect()
    }
}

impl From<Casting> for save::Casting {
    fn from(casting: Casting) -> Self {
        match casting {
            Casting::Nearby => Self::Nearby,
            Casting::Assigned(location) => Self::Assigned(location.to_bits()),
            Casting::Never => Self::Never,
        }
    }
}

pub(super) fn capture_scene(view: SceneView, facts: &Facts) -> save::Scene {
    let SceneView { script, scene, shared } = view;
    let relations = script.relations[..script.scene_relations].iter().enumerate();
    let facts = relations.map(|(at, &relation)| table(relation, facts.words(at)));
    save::Scene {
        owner: match scene.owner().location() {
            Some(_) => SceneOwner::Location(scene.location.to_bits()),
            None => SceneOwner::Actor {
                id: shared.entities.actors.key(scene.owner().index()).to_bits(),
                steps_taken: scene.steps_taken,
                tickets: scene.last_ticket.serial(),
            },
        },
        script: script.name,
        closes_at: scene.closes_at(),
        facts: facts.filter(|table| !table.words.is_empty()).collect(),
        members: view.members().map(|member| capture_member(view, member)).collect(),
    }
}

/// How to take a `start` entry back, if it is a plain fact.
fn start_fact(script: &Script, step: &Step) -> Option<save::Claim> {
    let [Change { relation, args, edit: Edit::Add, .. }] = script.changes[step.additions.range()]
    else {
        return None;
    };
    let constant = |term: &Term| match term.operand()? {
        Operand::Constant(index) => Some(script.words[index as usize].0),
        Operand::Slot(_) => None,
    };
    let args = script.terms[args.range()].iter().map(constant).collect::<Option<_>>()?;
    let relation = *script.relation(relation);
    (relation.scope == Scope::Scene).then_some(save::Claim { relation, args, amount: 0.0 })
}

fn table(relation: Relation, words: &[Word]) -> Table {
    Table { relation, words: bits(words) }
}
