//! A world of one location, at rest, as plain data.
#![allow(missing_docs, reason = "fields are documented where their names do not suffice")]

use crate::basics::clock::{AT_ONCE, NEVER, Time};
use crate::basics::handle::{ActorId, LocationId, Owner, PropId, Ticket};
use crate::basics::value::Word;
use crate::format::{Action, Relation, Scope};
use crate::state::entities::{Actor, Casting, Entities, Whereabouts};
use crate::state::facts::{Facts, Label};
use crate::state::member::{Activity, Claims, End, Member, MemberExtras, Pause, Share, Ties};
use crate::systems::schedule::DUE;
use crate::world::core::World;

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
    /// If it takes part in a joint action: the seat of the lead, and which partner it is or else 0.
    pub joint: Option<(u8, u8)>,
    /// Whether its share in that is over.
    pub is_done: bool,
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
    /// The actor, the rule and the target. Of one actor's failures with one rule, the latest is last.
    pub failures: Vec<(usize, u16, Word)>,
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

    fn owner(&self) -> Owner {
        Owner::of_location(self.location.0.index)
    }

    pub fn lasting(&self) -> &[Relation] {
        &self.lasting
    }
}

impl World {
    /// Takes the world as it is, before its first tick, for the start of every run.
    pub fn set(&self, location: LocationId) -> Set {
        let here = &self.shared.locations[location.0.index];
        let relations =
            || here.offers.iter().flat_map(|offer| &self.program.script(offer.script).relations);
        let mut lasting: Vec<Relation> =
            relations().filter(|relation| relation.is_shared()).copied().collect();
        lasting.sort_by_key(|relation| relation.name);
        lasting.dedup_by_key(|relation| relation.name);
        let mut props: Vec<_> = here
            .facts
            .props()
            .map(|(kind, prop)| (PropId(prop.key()), Relation::of_props(kind)))
            .collect();
        props.sort_by_key(|prop| prop.0);
        let mut entities = self.shared.entities.clone();
        (0..entities.actors.places() as u32)
            .for_each(|index| entities.actors[index].whereabouts = Whereabouts::Aside);
        Set { location, entities, props, lasting }
    }

    pub fn take_snapshot(&self, set: &Set, into: &mut Snapshot) {
        let (here, Entities { actors, props, .. }) =
            (&self.shared.locations[set.location.0.index], &self.shared.entities);
        let (scene, timeout) =
            (&self.scenes[set.owner()], |time: Time| (time != AT_ONCE).then_some(time));
        into.offer = here.offers.iter().position(|offer| Some(offer.script) == scene.script());
        refill(
            &mut into.offers,
            here.offers.iter().map(|offer| (offer.recency, timeout(offer.ready_at))),
        );
        into.steps = scene.steps_taken;
        into.closes_at = scene.closes_at();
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

        let script = scene.script().map(|script| self.program.script(script));
        into.tables.resize_with(
            set.lasting.len() + script.map_or(0, |script| script.scene_relations),
            Vec::new,
        );
        let (lasting, of_the_scene) = into.tables.split_at_mut(set.lasting.len());
        for (table, relation) in lasting.iter_mut().zip(&set.lasting) {
            table.clear();
            let mut copy = |space: &Facts| {
                table.extend(space.find(Label::of(relation)).map_or(&[][..], |at| space.words(at)))
            };
            match relation.scope {
                Scope::World => copy(&self.shared.facts),
                Scope::Actor => actors.iter().filter_map(|(_, actor)| actor.facts()).for_each(copy),
                _ => copy(&here.facts),
            }
        }
        for (at, table) in of_the_scene.iter_mut().enumerate() {
            table.clear();
            table.extend_from_slice(scene.facts.words(at));
        }
        into.players.clear();
        into.kept.clear();
        into.pauses.clear();
        into.failures.clear();
        for member in self.view(set.owner()).into_iter().flat_map(|view| view.members()) {
            let (actor, running) = (member.actor.index(), member.running);
            into.kept.extend(running.iter().flat_map(|running| running.kept));
            // The verifier proves nothing of a script that can set a rule aside.
            let MemberExtras { pauses, failures, ties, .. } = member.extras;
            let is_lead = |&seat: &usize| matches!(scene.extras(seat).ties, Ties { joint, partner: 0, .. } if joint == ties.joint);
            let lead = (0..scene.members.len()).filter(|_| ties.joint != 0).find(is_lead);
            into.pauses.extend(pauses.iter().map(|it| (actor, it.rule, it.target, Some(it.until))));
            into.failures.extend(failures.iter().map(|&(rule, target)| (actor, rule, target)));
            into.players.push(Player {
                actor,
                role: member.role,
                state: member.state,
                entered: member.entered,
                rule: running.map(|running| running.rule),
                waits_until: running
                    .and_then(|running| running.end.time())
                    .filter(|&until| until != NEVER),
                claims: running.map(|running| running.claims.0).unwrap_or_default(),
                joint: lead.map(|seat| (seat as u8, ties.partner)),
                is_done: ties.share == Share::Done,
            });
        }
    }

    /// Everyone is awake afterwards, and casting is due. Ticks are played by [`World::look`].
    pub fn return_to(&mut self, set: &Set, snapshot: &Snapshot, now: Time) {
        self.shared.set_now(now);
        self.instruments().is_searching = true;
        self.shared.heard = Default::default();
        self.shared.has_lives = false;
        self.shared.reported.clear();
        self.restore_entities(set, snapshot);
        self.restore_lasting_facts(set, snapshot);
        let (here, scene) =
            (&mut self.shared.locations[set.location.0.index], &mut self.scenes[set.owner()]);
        here.cast_at = AT_ONCE;
        for (offer, &(recency, ready_at)) in here.offers.iter_mut().zip(&snapshot.offers) {
            (offer.recency, offer.ready_at) = (recency, ready_at.unwrap_or(AT_ONCE));
        }
        scene.clear();
        let ticket = |serial: usize| Ticket::new(set.owner(), serial as u64);
        // An alarm that is always past keeps the scene out of the schedule.
        (scene.steps_taken, scene.last_ticket, scene.alarm) =
            (0, ticket(snapshot.players.len()), DUE);
        let Some(offer) = snapshot.offer.map(|offer| here.offers[offer].script) else { return };
        let script = self.program.script(offer);
        scene.start(offer, script.frame, snapshot.players.len());
        if let Some(time) = snapshot.closes_at {
            scene.close_at(time);
        }
        scene.facts.reset(script.scene_labels());
        for (table, words) in snapshot.tables[set.lasting.len()..].iter().enumerate() {
            scene.facts.replace(table, words);
        }
        let mut kept = &snapshot.kept[..];
        for player in &snapshot.players {
            let actor = Word::actor(set.actor(player.actor));
            let seat = scene.seat(Member::new(actor, player.role, player.state, player.entered));
            for &(_, rule, target, until) in
                snapshot.pauses.iter().filter(|it| it.0 == player.actor)
            {
                scene
                    .extras_mut(seat)
                    .pause(Pause { rule, target, until: until.unwrap_or(AT_ONCE) }, AT_ONCE);
            }
            for &(_, rule, target) in snapshot.failures.iter().filter(|it| it.0 == player.actor) {
                scene.extras_mut(seat).failures.push((rule, target));
            }
            let Some(number) = player.rule else { continue };
            let (rule, claims) = (script.rule(number), Claims(player.claims));
            let (lead, partner) =
                player.joint.map_or((0, 0), |(lead, partner)| (u32::from(lead) + 1, partner));
            let share = if player.is_done { Share::Done } else { Share::Open };
            let ties = Ties { caller: 0, joint: lead, partner, share };
            let is_played =
                !player.is_done && (partner > 0 || matches!(rule.action, Action::Play(_)));
            let played = End::of_ticket(ticket(seat + 1)).filter(|_| is_played);
            let end = played.unwrap_or(End::at(player.waits_until.unwrap_or(NEVER)));
            let kept = kept.split_off(..rule.kept.len()).unwrap_or_default();
            scene.take_up(seat, Activity { rule: number, end, kept, claims, ties });
        }
    }

    /// Plays the location's part of a tick, or without `casts` only settles it.
    pub fn look(&mut self, set: &Set, casts: bool) {
        if casts {
            self.visit(set.owner());
        } else {
            self.play(set.owner(), |play| play.settle());
        }
    }

    /// Has a despawn look for an entity everywhere, since who names it is not in a snapshot.
    pub fn expect_despawn(&mut self, set: &Set, entity: Word) {
        let owners =
            (0..set.entities.actors.places() as u32).map(Owner::of_actor).chain([set.owner()]);
        self.mentions.0.insert(entity, owners.collect());
    }

    fn restore_entities(&mut self, set: &Set, snapshot: &Snapshot) {
        let entities = &mut self.shared.entities;
        if entities.actors.has_lost_any() || entities.props.has_lost_any() {
            entities.clone_from(&set.entities);
        }
        let here = &mut self.shared.locations[set.location.0.index];
        here.extras.iter_mut().for_each(|extras| {
            extras.assigned.clear();
            extras.barred.clear()
        });
        self.caster.grid.clear();
        for (index, &(presence, barred_until)) in snapshot.actors.iter().enumerate() {
            let (id, actors) = (set.actor(index), &mut entities.actors);
            let is_playing = snapshot.players.iter().any(|player| player.actor == index);
            actors[id.0.index].whereabouts =
                if is_playing { Whereabouts::InScene(set.owner()) } else { Whereabouts::Aside };
            here.bar(id, barred_until.unwrap_or(AT_ONCE), AT_ONCE);
            match (presence, actors[id.0.index].casting()) {
                (Presence::Gone, _) => drop(actors.remove(id.0)),
                (Presence::Here, Casting::Assigned(_)) => {
                    here.extras.get_or_insert_default().assigned.push(id)
                }
                (Presence::Here, _) if !is_playing => self.caster.grid.add(actors, id.0.index),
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
            (&mut self.shared.locations[set.location.0.index], &mut self.shared.entities.actors);
        here.facts.clear_rows();
        self.shared.facts.clear_rows();
        for index in 0..actors.places() as u32 {
            actors
                .at_mut(index)
                .into_iter()
                .flat_map(|actor| &mut actor.extras)
                .for_each(|extras| extras.facts.clear_rows());
        }
        for ((prop, kind), _) in
            set.props.iter().zip(&snapshot.props).filter(|(_, is_here)| **is_here)
        {
            here.facts.put_named(Label::of(kind), &[Word::prop(*prop)]);
        }
        for (relation, table) in set.lasting.iter().zip(&snapshot.tables) {
            for row in table.chunks(relation.width()) {
                let space = match relation.scope {
                    Scope::World => &mut self.shared.facts,
                    Scope::Actor => actors[row[0].key().index].facts_mut(),
                    _ => &mut here.facts,
                };
                space.put_named(Label::of(relation), row);
            }
        }
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
