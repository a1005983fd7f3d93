//! Rewrites a part's image for the world that it enters: with that world's handles, tickets and times.

use rustc_hash::FxHashMap;

use super::adjustment::Adjustment;
use super::part_capture::kind_of_lasting;
use crate::basics::clock::{NEVER, Time};
use crate::basics::handle::{ActorId, LocationId, Owner, PropId, Ticket};
use crate::basics::value::Word;
use crate::format::v2::save::{self, Bits, Casting, PartialImage, Progress, SceneOwner, Table};
use crate::format::v2::waiting::{Identity, Waiting, WaitingKind};
use crate::state::feelings::{FELT_AT, is_reserved};
use crate::world::core::World;
use crate::world::requests::Holder;

pub(super) struct Renewal<'a> {
    pub world: &'a World,
    /// For each handle in the part whose thing is here, the handle that it has now.
    pub handles: FxHashMap<Word, Word>,
    /// Those of the others.
    pub away: FxHashMap<Word, Identity>,
    pub adjustments: Vec<Adjustment>,
}

impl Renewal<'_> {
    pub fn renew(&mut self, part: &mut PartialImage) {
        self.set_aside_what_must_wait(part);
        let of_scenes = part.scenes.iter_mut().flat_map(save::Scene::values_mut);
        part.things.values_mut().chain(of_scenes).for_each(|bits| *bits = self.word(Word(*bits)).0);

        // Scenes have stood still. All else has gone on, unless this world's clock is behind.
        let now = self.world.shared.now;
        let (away_for, behind) = (now - part.now, (now - part.now).min(0));
        let mut held_for = FxHashMap::default();
        for here in &mut part.things.locations {
            here.id = self.place(here.id);
            let held = here.held_since.as_mut().map(|since| now - std::mem::replace(since, now));
            held_for.extend(held.map(|by| (here.id, by)));
            here.barred.iter_mut().for_each(|bar| bar.0 = self.actor(bar.0));
            let times = here.barred.iter_mut().map(|bar| &mut bar.1);
            let times = times.chain(here.offers.iter_mut().map(|offer| &mut offer.2));
            times.for_each(|time| postpone(time, held.unwrap_or(behind)));
        }
        for prop in &mut part.things.props {
            prop.id = self.word(Word::prop(PropId::from_bits(prop.id))).key().to_bits();
        }
        let mut tickets = FxHashMap::default();
        for scene in &mut part.scenes {
            self.renew_cast(scene, &mut tickets);
            let held =
                if let SceneOwner::Location(id) = scene.owner { held_for.get(&id) } else { None };
            postpone_scene(scene, held.copied().unwrap_or(away_for));
        }
        for actor in &mut part.things.actors {
            actor.id = self.actor(actor.id);
            if let Casting::Assigned(place) = &mut actor.casting {
                *place = self.place(*place);
            }
            actor.life.iter_mut().for_each(|life| self.renew_life(life, &tickets, away_for));
        }
        for waiting in &mut part.waiting {
            if let WaitingKind::Feeling(since) = &mut waiting.kind {
                *since = since.saturating_add(behind);
            }
        }
    }

    fn set_aside_what_must_wait(
        &mut self,
        PartialImage { things, scenes, waiting, .. }: &mut PartialImage,
    ) {
        for here in &mut things.locations {
            let holder = Holder::Location(LocationId::from_bits(here.id));
            for table in &mut here.facts {
                self.set_aside(holder, WaitingKind::Fact(table.relation), table, waiting);
            }
        }
        for actor in &mut things.actors {
            let holder = Holder::Actor(ActorId::from_bits(actor.id));
            let moment = actor.facts.iter().find(|table| table.relation.name == FELT_AT.name);
            let felt_at = moment.and_then(|it| Word(*it.words.last()?).as_number()).unwrap_or(0.0);
            for table in &mut actor.facts {
                self.set_aside(
                    holder,
                    kind_of_lasting(table.relation, || felt_at as Time),
                    table,
                    waiting,
                );
            }
            if let Casting::Assigned(place) = actor.casting {
                let row = [Word::place(LocationId::from_bits(place))];
                waiting.extend(self.if_it_must_wait(holder, WaitingKind::Assignment, &row));
            }
        }
        for scene in scenes {
            let SceneOwner::Actor { id, .. } = scene.owner else { continue };
            for table in &mut scene.facts {
                let kind = WaitingKind::RoutineFact(scene.script, table.relation);
                self.set_aside(Holder::Actor(ActorId::from_bits(id)), kind, table, waiting);
            }
        }
    }

    /// Moves the rows that name something which is away.
    fn set_aside(
        &mut self,
        holder: Holder,
        kind: WaitingKind,
        table: &mut Table,
        waiting: &mut Vec<Waiting>,
    ) {
        let words: Vec<Word> = table.words.drain(..).map(Word).collect();
        for row in words.chunks(table.relation.width()) {
            match self.if_it_must_wait(holder, kind, row) {
                Some(row) => waiting.push(row),
                None => table.words.extend(row.iter().map(|word| word.0)),
            }
        }
        if table.words.len() < words.len() && !is_reserved(table.relation.name) {
            let holder = holder.renewed(|handle| self.word(handle));
            self.adjustments.push(Adjustment::FactsWaiting { holder, name: table.relation.name });
        }
    }

    fn if_it_must_wait(&self, holder: Holder, kind: WaitingKind, row: &[Word]) -> Option<Waiting> {
        row.iter().find(|word| self.away.contains_key(word))?;
        let identity = |word| {
            self.away.get(&word).copied().or_else(|| self.world.identity_of(self.word(word)))
        };
        Waiting::of(holder.word(), kind, row, identity).filter(|it| it.validate().is_ok())
    }

    /// It notes in `tickets` the new one for each old one.
    fn renew_cast(&self, scene: &mut save::Scene, tickets: &mut FxHashMap<Bits, Bits>) {
        let mut serial = self.world.shared.retired_tickets;
        let owner = match &mut scene.owner {
            SceneOwner::Location(id) => {
                *id = self.place(*id);
                Owner::of_location(LocationId::from_bits(*id).0.index)
            }
            SceneOwner::Actor { id, tickets, .. } => {
                (*id, *tickets) = (self.actor(*id), serial + 1);
                Owner::of_actor(ActorId::from_bits(*id).0.index)
            }
        };
        for member in &mut scene.members {
            member.actor = self.actor(member.actor);
            if let Some(Ok((ticket, _))) = member.running.as_mut().map(|it| &mut it.end) {
                serial += 1;
                let new = Ticket::new(owner, serial).to_bits();
                tickets.insert(std::mem::replace(ticket, new), new);
            }
        }
    }

    fn renew_life(&self, life: &mut save::Life, tickets: &FxHashMap<Bits, Bits>, by: Time) {
        life.last_seen_in.clear();
        life.scenes.iter_mut().for_each(|place| *place = self.place(*place));
        for visit in &mut life.visits {
            (visit.from, visit.place) =
                (visit.from.map(|it| self.place(it)), self.place(visit.place));
            postpone(&mut visit.began, by);
            if let Progress::AtTheDoor(until) = &mut visit.progress {
                postpone(until, by);
            }
        }
        life.playing = life.playing.take().and_then(|mut playing| {
            playing.ticket = *tickets.get(&playing.ticket)?;
            let times =
                playing.ends.iter_mut().chain(playing.walk.iter_mut().map(|walk| &mut walk.2));
            times.chain([&mut playing.started]).for_each(|time| postpone(time, by));
            Some(playing)
        });
    }

    /// A stale one for a thing that is not here.
    fn word(&self, saved: Word) -> Word {
        if saved.is_entity() {
            self.handles.get(&saved).copied().unwrap_or(saved.stale())
        } else {
            saved
        }
    }

    fn actor(&self, saved: Bits) -> Bits {
        self.word(Word::actor(ActorId::from_bits(saved))).key().to_bits()
    }

    fn place(&self, saved: Bits) -> Bits {
        self.word(Word::place(LocationId::from_bits(saved))).key().to_bits()
    }
}

fn postpone(time: &mut Time, by: Time) {
    if *time != NEVER {
        *time = time.saturating_add(by).max(0);
    }
}

fn postpone_scene(scene: &mut save::Scene, by: Time) {
    scene.closes_at.iter_mut().for_each(|time| postpone(time, by));
    for member in &mut scene.members {
        let pauses = member.pauses.iter_mut().map(|pause| &mut pause.2);
        pauses
            .chain(&mut member.leaves_at)
            .chain([&mut member.entered])
            .for_each(|it| postpone(it, by));
        for running in member.under_way_mut() {
            let of_pursuit =
                running.pursuit.iter_mut().flat_map(|it| [&mut it.entered, &mut it.plans_at]);
            of_pursuit.chain(running.end.as_mut().err()).for_each(|time| postpone(time, by));
        }
    }
}
