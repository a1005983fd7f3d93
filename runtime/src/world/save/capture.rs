//! From a world to its image.

use std::collections::BTreeMap;

use super::events;
use super::image::{self, Table, Things, Undoing, WorldImage};
use crate::bytecode::{Action, Change, Edit, Operand, Relation, Scope, Step, Term, checksum};
use crate::entity::{Casting, Location, Offer};
use crate::geometry::Facing;
use crate::handle::{ActorId, PropId};
use crate::program::Script;
use crate::scene::Scene;
use crate::space::{NamedSpace, Rows};
use crate::value::Word;
use crate::world::World;

impl World {
    pub(super) fn capture(&self) -> WorldImage {
        let entities = &self.commons.entities;
        let locations = || self.locations.iter().map(|(_, location)| location);
        WorldImage {
            seed: self.commons.seed,
            nanoseconds: self.nanoseconds,
            fading: self.commons.nature.factor(),
            actor_births: self.actor_births,
            location_births: self.location_births,
            retired_tickets: self.retired_tickets,
            layouts: [self.locations.layout(), entities.props.layout(), entities.actors.layout()],
            things: self.capture_things(locations(), self.actors()),
            facts: tables(&self.commons.facts, Scope::World),
            scenes: locations().filter_map(|location| self.capture_scene(location)).collect(),
            scripts: self.capture_scripts(),
            heard: self.commons.heard.entries(),
            events: self.commons.events.iter().map(events::capture).collect(),
        }
    }

    pub(super) fn capture_things<'a>(
        &self,
        locations: impl Iterator<Item = &'a Location>,
        actors: impl Iterator<Item = ActorId>,
    ) -> Things {
        let (entities, mut things) = (&self.commons.entities, Things::default());
        let facing =
            |entity| Some(entities.facing(entity)).filter(|&facing| facing != Facing::default());
        for here in locations {
            things.locations.push(self.capture_location(here));
            things.props.extend(here.facts.props_by_kind().map(|(_, prop)| image::Prop {
                id: PropId(prop.key()).to_bits(),
                location: here.id.to_bits(),
                position: entities.props[prop.key().index].position,
                facing: facing(prop),
            }));
        }
        things.actors.extend(actors.map(|id| {
            let actor = &entities.actors[id.0.index];
            image::Actor {
                id: id.to_bits(),
                position: actor.position,
                facing: facing(Word::actor(id)),
                birth: actor.birth,
                casting: actor.casting().into(),
                tags: actor.tags().to_vec(),
                facts: actor.facts().map(|facts| tables(facts, Scope::Actor)).unwrap_or_default(),
            }
        }));
        things
    }

    fn capture_location(&self, here: &Location) -> image::Location {
        let (area, extras) = (self.caster.grid.area(here.index()), || here.extras.iter());
        let offer =
            |offer: &Offer| (self.program.script(offer.script).name, offer.recency, offer.ready_at);
        let mut offers: Vec<_> = here.offers.iter().map(offer).collect();
        extras().flat_map(|extras| &extras.missing).for_each(|&(at, lost)| offers.insert(at, lost));
        let barred =
            extras().flat_map(|extras| &extras.barred).filter(|bar| bar.1 > self.commons.now);
        image::Location {
            id: here.id.to_bits(),
            centre: area.centre,
            radius: area.radius,
            birth: here.birth,
            steps_taken: here.steps_taken,
            tickets: here.tickets,
            offers,
            barred: barred
                .filter(|bar| self.actor(bar.0).is_ok())
                .map(|&(actor, until)| (actor.to_bits(), until))
                .collect(),
            facts: tables(&here.facts, Scope::Location),
        }
    }

    fn capture_scene(&self, here: &Location) -> Option<image::Scene> {
        let (scene, script) = (&here.scene, self.program.script(here.scene.script?));
        let members = scene.members.iter().enumerate().map(|(seat, member)| {
            let pauses = scene
                .pauses
                .iter()
                .filter(|&&((actor, ..), until)| actor == member.actor && until > self.commons.now);
            image::Member {
                actor: member.id().to_bits(),
                role: script.roles[usize::from(member.role)].name,
                state: script.states[usize::from(member.state)],
                entered: member.entered,
                running: running(script, scene, seat),
                pauses: pauses
                    .map(|&((_, number, target), until)| {
                        (image::Rule::of(script, member.role, number), target.0, until)
                    })
                    .collect(),
            }
        });
        let relations = script.relations[..script.scene_relations].iter().enumerate();
        let facts = relations.map(|(at, &relation)| table((relation, scene.facts.rows(at))));
        Some(image::Scene {
            location: here.id.to_bits(),
            script: script.name,
            closes_at: scene.is_closing().then_some(scene.closes_at),
            facts: facts.filter(|table| !table.words.is_empty()).collect(),
            members: members.collect(),
        })
    }

    fn capture_scripts(&self) -> Vec<image::Script> {
        let playing = self.locations.iter().filter_map(|(_, here)| here.scene.script);
        let mut scripts: BTreeMap<u32, Vec<(u32, u8)>> =
            playing.map(|script| (script, Vec::new())).collect();
        for &(site, kind) in &self.commons.reported {
            if let Some(script) = self.program.find_script(site.script) {
                scripts.entry(script).or_default().push((site.cell, kind as u8));
            }
        }
        let scripts = scripts.into_iter().map(|(index, mut reported)| {
            let script = self.program.script(index);
            reported.sort_unstable();
            image::Script {
                name: script.name,
                start: script.start.iter().map(|step| start_entry(script, step)).collect(),
                checksum: if reported.is_empty() { 0 } else { checksum(&**script) },
                reported,
            }
        });
        scripts.collect()
    }
}

impl From<Casting> for image::Casting {
    fn from(casting: Casting) -> Self {
        match casting {
            Casting::Nearby => Self::Nearby,
            Casting::Assigned(location) => Self::Assigned(location.to_bits()),
            Casting::Never => Self::Never,
        }
    }
}

fn start_entry(script: &Script, step: &Step) -> (u64, Option<Undoing>) {
    let constant = |term: &Term| match term.operand()? {
        Operand::Constant(index) => Some(script.words[index as usize].0),
        Operand::Slot(_) => None,
    };
    let undoing = match script.changes[step.additions.range()] {
        [Change { relation, args, edit: Edit::Add, .. }] if script.is_of_the_scene(relation) => {
            let args: Option<_> = script.terms[args.range()].iter().map(constant).collect();
            args.map(|args| Undoing { relation: *script.relation(relation), args, amount: 0.0 })
        }
        _ => None,
    };
    (script.step_fingerprint(step), undoing)
}

pub(super) fn running(script: &Script, scene: &Scene, seat: usize) -> Option<image::Running> {
    let (member, number) = (&scene.members[seat], scene.members[seat].running()?);
    let fired = &script.rules[usize::from(number)];
    let claims = scene.claims(script, seat, fired);
    let claimed = script.changes[fired.fire.additions.range()]
        .iter()
        .enumerate()
        .filter(|(at, _)| claims[at / 64] >> (at % 64) & 1 == 1);
    let undoing = claimed.map(|(_, change)| {
        let number = |amount| scene.kept_value(script, seat, amount).as_number().unwrap_or(0.0);
        Undoing {
            relation: *script.relation(change.relation),
            args: scene.kept_values(script, seat, change.args).map(|word| word.0).collect(),
            amount: match change.edit {
                Edit::Increase(amount) => -number(amount),
                Edit::Decrease(amount) => number(amount),
                _ => 0.0,
            },
        }
    });
    // A scene cannot reach the counters of an actor who has left it.
    let is_in_reach = |Undoing { relation, args, .. }: &Undoing| {
        relation.scope != Scope::Actor || scene.seat_of(Word(args[0])).is_some()
    };
    Some(image::Running {
        rule: image::Rule::of(script, member.role, number),
        end: match fired.action {
            Action::Play(call) => Ok((member.ticket()?.to_bits(), call.name)),
            Action::None | Action::Wait(_) => Err(member.waits_until()?),
        },
        kept: scene.frame(script, seat)[..fired.kept.len()].iter().map(|word| word.0).collect(),
        claims,
        undoing: undoing.filter(is_in_reach).collect(),
    })
}

/// The empty ones too, since their order is the order in which facts are listed.
fn tables(space: &NamedSpace, scope: Scope) -> Vec<Table> {
    space.relations(scope).map(table).collect()
}

fn table((relation, rows): (Relation, Rows)) -> Table {
    Table { relation, words: rows.words().iter().map(|word| word.0).collect() }
}
