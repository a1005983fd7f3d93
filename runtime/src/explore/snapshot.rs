//! A world of one location, at rest, as plain data.

use super::Word;
use crate::bytecode::{Action, Relation, Scope};
use crate::clock::{self, AT_ONCE, NEVER, Time};
use crate::entity::{Actor, Entities, Whereabouts};
use crate::handle::{ActorId, LocationId, PropId, Ticket};
use crate::space::NamedSpace;
use crate::world::{Keeper, World};

/// In microseconds. `None` if there is nothing to wait for.
pub type Timeout = Option<Time>;

/// What stays the same in every run: the location, and everything that was made at the start.
pub struct Set {
    location: LocationId,
    entities: Entities,
    /// Each prop's kind.
    props: Vec<(PropId, Relation)>,
    /// The facts and counters that outlast a scene, but for props.
    lasting: Vec<Relation>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Here,
    /// It exists, but cannot be cast.
    Away,
    Gone,
}

#[derive(Clone, Copy, Default)]
pub struct Player {
    pub actor: usize,
    pub role: u8,
    pub state: u16,
    pub entered: Time,
    pub rule: Option<u16>,
    pub waits_until: Timeout,
    pub claims: [u64; 4],
}

/// Actors and props are known by their index, and are all made before the first is removed.
#[derive(Clone, Default)]
pub struct Snapshot {
    /// How many firings and finishes there have been since the world was restored.
    pub steps: u64,
    /// Which of the location's scripts is playing.
    pub offer: Option<usize>,
    /// For each, its recency and the end of its cooldown.
    pub offers: Vec<(u32, Timeout)>,
    pub closes_at: Timeout,
    pub players: Vec<Player>,
    /// The values that each player's rule keeps, one player after another.
    pub kept: Vec<Word>,
    /// The actor, the rule, the target and the end.
    pub pauses: Vec<(usize, u16, Word, Timeout)>,
    /// Each with the end of its `REJOIN`.
    pub actors: Vec<(Presence, Timeout)>,
    pub props: Vec<bool>,
    /// The rows of each lasting relation, then of each of the scene's.
    pub tables: Vec<Vec<Word>>,
}

impl Set {
    pub fn actor(&self, index: usize) -> ActorId {
        ActorId(self.entities.actors.key(index as u32))
    }

    pub fn prop(&self, index: usize) -> PropId {
        self.props[index].0
    }

    pub fn location(&self) -> LocationId {
        self.location
    }

    pub fn lasting(&self) -> &[Relation] {
        &self.lasting
    }
}

impl World {
    /// Takes the world as it is, before its first tick, for the start of every run.
    pub fn set(&self, location: LocationId) -> Set {
        let here = &self.locations[location.0.index];
        let relations =
            || here.offers.iter().flat_map(|offer| &self.program.script(offer.script).relations);
        let mut lasting: Vec<Relation> =
            relations().filter(|relation| relation.is_shared()).copied().collect();
        lasting.sort_by_key(|relation| relation.name);
        lasting.dedup_by_key(|relation| relation.name);
        let mut props: Vec<_> = here
            .facts
            .props_by_kind()
            .map(|(kind, prop)| (PropId(prop.key()), Relation::of_props(kind)))
            .collect();
        props.sort_by_key(|prop| prop.0);
        let mut entities = self.commons.entities.clone();
        (0..entities.actors.places() as u32)
            .for_each(|index| entities.actors[index].whereabouts = Whereabouts::Aside);
        Set { location, entities, props, lasting }
    }

    pub fn take_snapshot(&self, set: &Set, into: &mut Snapshot) {
        let (here, Entities { actors, props, .. }) =
            (&self.locations[set.location.0.index], &self.commons.entities);
        let (scene, timeout) = (&here.scene, |time: Time| (time != AT_ONCE).then_some(time));
        into.offer = here.offers.iter().position(|offer| Some(offer.script) == scene.script);
        refill(
            &mut into.offers,
            here.offers.iter().map(|offer| (offer.recency, timeout(offer.ready_at))),
        );
        into.steps = here.steps_taken;
        into.closes_at = scene.is_closing().then_some(scene.closes_at);
        refill(
            &mut into.pauses,
            scene
                .pauses
                .iter()
                .map(|&((actor, rule, target), until)| (actor.index(), rule, target, Some(until))),
        );
        let presence = |actor: &Actor| {
            let is_assigned = here
                .extras
                .iter()
                .flat_map(|extras| &extras.assigned)
                .any(|id| std::ptr::eq(&actors[id.0.index], actor));
            if is_assigned || actor.whereabouts != Whereabouts::Aside {
                Presence::Here
            } else {
                Presence::Away
            }
        };
        let ids = (0..set.entities.actors.places()).map(|index| set.actor(index));
        refill(
            &mut into.actors,
            ids.map(|id| {
                actors.get(id.0).map_or((Presence::Gone, None), |actor| {
                    (presence(actor), timeout(here.barred_until(id)))
                })
            }),
        );
        refill(&mut into.props, set.props.iter().map(|(prop, _)| props.get(prop.0).is_some()));

        let script = scene.script.map(|script| self.program.script(script));
        into.tables.resize_with(
            set.lasting.len() + script.map_or(0, |script| script.scene_relations),
            Vec::new,
        );
        let (lasting, of_the_scene) = into.tables.split_at_mut(set.lasting.len());
        for (table, relation) in lasting.iter_mut().zip(&set.lasting) {
            table.clear();
            let mut copy = |space: &NamedSpace| {
                table.extend(
                    space.find(relation).into_iter().flat_map(|at| space.0.rows(at)).flatten(),
                )
            };
            match relation.scope {
                Scope::World => copy(&self.commons.facts),
                Scope::Actor => actors.iter().filter_map(|(_, actor)| actor.facts()).for_each(copy),
                _ => copy(&here.facts),
            }
        }
        for (at, table) in of_the_scene.iter_mut().enumerate() {
            table.clear();
            table.extend_from_slice(scene.facts.rows(at).words());
        }
        into.players.clear();
        into.kept.clear();
        for (seat, member) in scene.members.iter().enumerate() {
            let rule = script
                .zip(member.running())
                .map(|(script, number)| (script, &script.rules[usize::from(number)]));
            into.kept.extend(
                rule.into_iter()
                    .flat_map(|(script, rule)| &scene.frame(script, seat)[..rule.kept.len()]),
            );
            into.players.push(Player {
                actor: member.actor.index(),
                role: member.role,
                state: member.state,
                entered: member.entered,
                rule: member.running(),
                waits_until: member.waits_until().filter(|&until| until != NEVER),
                claims: rule
                    .map(|(script, rule)| scene.claims(script, seat, rule))
                    .unwrap_or_default(),
            });
        }
    }

    /// Everyone is awake afterwards, and casting is due. Ticks are played by [`World::look`].
    pub fn return_to(&mut self, set: &Set, snapshot: &Snapshot, now: Time) {
        (self.commons.now, self.commons.seconds) = (now, clock::seconds(now));
        self.machine.guidance.is_searching = true;
        self.commons.heard = Default::default();
        self.commons.reported.clear();
        self.restore_entities(set, snapshot);
        self.restore_lasting_facts(set, snapshot);
        let here = &mut self.locations[set.location.0.index];
        // An alarm that is always past keeps the location out of the schedule.
        (here.steps_taken, here.tickets, here.cast_at, here.alarm) =
            (0, snapshot.players.len() as u64, AT_ONCE, -1);
        for (offer, &(recency, ready_at)) in here.offers.iter_mut().zip(&snapshot.offers) {
            (offer.recency, offer.ready_at) = (recency, ready_at.unwrap_or(AT_ONCE));
        }
        let scene = &mut here.scene;
        scene.clear();
        let Some(offer) = snapshot.offer.map(|offer| here.offers[offer].script) else { return };
        let script = self.program.script(offer);
        (scene.script, scene.closes_at) = (Some(offer), snapshot.closes_at.unwrap_or(NEVER));
        scene.facts.fill(
            &script.relations[..script.scene_relations],
            &snapshot.tables[set.lasting.len()..],
        );
        for &(actor, rule, target, until) in &snapshot.pauses {
            scene.pauses.add(
                (Word::actor(set.actor(actor)), rule, target),
                until.unwrap_or(AT_ONCE),
                AT_ONCE,
            );
        }
        let mut kept = &snapshot.kept[..];
        for (seat, player) in snapshot.players.iter().enumerate() {
            scene.seat(script, set.actor(player.actor), player.role, player.state, player.entered);
            let Some(number) = player.rule else { continue };
            let rule = &script.rules[usize::from(number)];
            let values = kept.split_off(..rule.kept.len()).unwrap_or_default().iter().copied();
            let ticket = matches!(rule.action, Action::Play(_))
                .then(|| Ticket::new(set.location.0.index, seat as u64 + 1));
            scene.occupy(
                script,
                seat,
                number,
                ticket.ok_or(player.waits_until.unwrap_or(NEVER)),
                values,
                &player.claims,
            );
        }
    }

    /// Plays the location's part of a tick, or without `casts` only settles it.
    pub fn look(&mut self, set: &Set, casts: bool) {
        let index = set.location.0.index;
        if casts {
            self.visit(index);
        } else {
            self.play(index, |play, machine| play.settle(machine));
        }
    }

    /// Has a despawn look for an entity everywhere, since who names it is not in a snapshot.
    pub fn expect_despawn(&mut self, set: &Set, entity: Word) {
        let keepers = (0..set.entities.actors.places() as u32)
            .map(Keeper::Actor)
            .chain([Keeper::Location(set.location.0.index)]);
        self.mentions.insert(entity, keepers.collect());
    }

    fn restore_entities(&mut self, set: &Set, snapshot: &Snapshot) {
        let entities = &mut self.commons.entities;
        if entities.actors.has_lost_any() || entities.props.has_lost_any() {
            entities.clone_from(&set.entities);
        }
        let here = &mut self.locations[set.location.0.index];
        here.extras.iter_mut().for_each(|extras| extras.clear());
        self.caster.grid.remove_all_actors();
        for (index, &(presence, barred_until)) in snapshot.actors.iter().enumerate() {
            let (id, actors) = (set.actor(index), &mut entities.actors);
            let is_playing = snapshot.players.iter().any(|player| player.actor == index);
            actors[id.0.index].whereabouts =
                if is_playing { Whereabouts::InScene(here.index()) } else { Whereabouts::Aside };
            here.bar(id, barred_until.unwrap_or(AT_ONCE), AT_ONCE);
            match (presence, actors[id.0.index].casting()) {
                (Presence::Gone, _) => drop(actors.remove(id.0)),
                (Presence::Here, crate::Casting::Assigned(_)) => {
                    here.extras.get_or_insert_default().assigned.push(id)
                }
                (Presence::Here, _) if !is_playing => {
                    self.caster.grid.add_actor(actors, id.0.index)
                }
                _ => {}
            }
        }
        for ((prop, _), _) in
            set.props.iter().zip(&snapshot.props).filter(|(_, is_here)| !**is_here)
        {
            entities.props.remove(prop.0);
        }
    }

    fn restore_lasting_facts(&mut self, set: &Set, snapshot: &Snapshot) {
        let (here, actors) =
            (&mut self.locations[set.location.0.index], &mut self.commons.entities.actors);
        here.facts.0.empty_from(1);
        self.commons.facts.0.empty_from(1);
        for index in 0..actors.places() as u32 {
            actors
                .at_mut(index)
                .into_iter()
                .flat_map(|actor| &mut actor.extras)
                .for_each(|extras| extras.facts.0.empty_from(1));
        }
        for ((prop, kind), _) in
            set.props.iter().zip(&snapshot.props).filter(|(_, is_here)| **is_here)
        {
            here.facts.put(kind, &[Word::prop(*prop)]);
        }
        for (relation, table) in set.lasting.iter().zip(&snapshot.tables) {
            for row in table.chunks(relation.width()) {
                let space = match relation.scope {
                    Scope::World => &mut self.commons.facts,
                    Scope::Actor => actors[row[0].key().index].facts_mut(),
                    _ => &mut here.facts,
                };
                space.put(relation, row);
            }
        }
    }
}

impl Word {
    /// The index of an actor or a prop.
    pub fn index(self) -> usize {
        self.key().index as usize
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
