//! Checks all of an image that does not depend on the program, so that rebuilding it need not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::relation::{Kind, Relation, Scope};
use super::save::{
    Bits, Casting, Claim, Hours, Life, PartialImage, Scene, SceneOwner, Script, Table, Things,
    WorldImage,
};
use super::validate::{Verdict, require};
use super::waiting::{Identity, Stored, Waiting, WaitingKind};
use crate::basics::geometry::{Facing, Point, checked_position};
use crate::basics::handle::{Key, Owner, Ticket};
use crate::basics::value::Word;
use crate::limits;

/// No world lasts long enough to count further, and from here none can overflow.
const MOST_COUNTED: u64 = 1 << 62;
const MOST_TICKETS: u64 = 1 << Ticket::SERIAL_BITS;

impl WorldImage {
    pub fn validate(&self) -> Verdict {
        let now = (self.nanoseconds / 1000) as i64;
        self.things.validate(now)?;
        check_hours(&self.hours, now)?;
        require(self.pace.actions < Some(MOST_COUNTED), "a count is out of range")?;
        check_fading(self.fading)?;
        check_tables(&self.facts, &[Scope::World])?;
        require(self.walls.len() <= limits::WALLS, "too many walls")?;
        self.walls.as_flattened().iter().try_for_each(|&end| check_pose(end, None))?;
        require(
            self.actor_births.max(self.location_births) < MOST_COUNTED
                && self.retired_tickets < MOST_TICKETS,
            "a count is out of range",
        )?;
        let places: FxHashSet<Bits> = self.things.locations.iter().map(|here| here.id).collect();
        let is_placed = |casting| !matches!(casting, Casting::Assigned(location) if !places.contains(&location));
        require(
            self.things.actors.iter().all(|actor| is_placed(actor.casting)),
            "an actor is assigned to nowhere",
        )?;
        check_streaming(&self.identities, &self.waiting)?;
        self.things.validate_scenes(&self.scenes, &self.scripts, now)
    }
}

impl PartialImage {
    pub fn validate(&self) -> Verdict {
        require((0..=(u64::MAX / 1000) as i64).contains(&self.now), "a time is out of range")?;
        check_fading(self.fading)?;
        check_hours(&self.hours, self.now)?;
        check_streaming(&self.identities, &self.waiting)?;
        self.things.validate(self.now)?;
        self.things.validate_scenes(&self.scenes, &self.scripts, self.now)
    }
}

impl Things {
    fn validate_scenes(&self, scenes: &[Scene], scripts: &[Script], now: i64) -> Verdict {
        let starts = scripts.iter().flat_map(|script| &script.start);
        starts.flat_map(|start| &start.1).try_for_each(check_claim)?;
        let mut idle: FxHashMap<Bits, u64> =
            self.locations.iter().map(|here| (here.id, here.tickets)).collect();
        let lives: FxHashMap<Bits, Option<&Life>> =
            self.actors.iter().map(|actor| (actor.id, actor.life.as_ref())).collect();
        let mut seated = FxHashSet::default();
        for scene in scenes {
            let last_ticket = match scene.owner {
                SceneOwner::Location(id) => {
                    let tickets = idle.remove(&id).ok_or("a scene has no location of its own")?;
                    Ticket::new(Owner::of_location(Key::from_bits(id).index), tickets)
                }
                SceneOwner::Actor { id, steps_taken, tickets } => {
                    require(
                        steps_taken < MOST_COUNTED && tickets < MOST_TICKETS,
                        "a count is out of range",
                    )?;
                    require(
                        scene.members.iter().all(|it| it.actor == id),
                        "an actor is not alone in its own scene",
                    )?;
                    Ticket::new(Owner::of_actor(Key::from_bits(id).index), tickets)
                }
            };
            // An actor may have a routine, and be in several scenes only as its life lists them.
            let mut may_sit = |actor: Bits| {
                let life = *lives.get(&actor)?;
                let seat = match (scene.owner, life) {
                    (SceneOwner::Actor { .. }, _) => life?.routine.map(|_| usize::MAX)?,
                    (SceneOwner::Location(_), None) => 0,
                    (SceneOwner::Location(id), Some(life)) => {
                        life.scenes.iter().position(|&listed| listed == id)?
                    }
                };
                seated.insert((actor, seat)).then_some(())
            };
            require(
                scene.members.iter().all(|member| may_sit(member.actor).is_some()),
                "a scene has an actor that is not its own",
            )?;
            check_scene(scene, last_ticket, now)?;
        }
        Ok(())
    }

    fn validate(&self, now: i64) -> Verdict {
        let ids = [
            self.locations.iter().map(|it| it.id).collect::<Vec<_>>(),
            self.props.iter().map(|it| it.id).collect(),
            self.actors.iter().map(|it| it.id).collect(),
        ];
        for ids in ids {
            let mut seen = FxHashSet::default();
            require(
                ids.into_iter().all(|id| Key::from_bits(id).to_bits() == id && seen.insert(id)),
                "a handle is wrong",
            )?;
        }
        let mut unlisted: FxHashMap<Bits, Bits> =
            self.props.iter().map(|prop| (prop.id, prop.location)).collect();
        for here in &self.locations {
            check_pose(here.centre, None)?;
            require(
                (0.0..=4.0 * limits::COORDINATE).contains(&here.radius),
                "a radius is out of range",
            )?;
            require(
                here.birth.max(here.steps_taken) < MOST_COUNTED && here.tickets < MOST_TICKETS,
                "a count is out of range",
            )?;
            require(here.offered.len() <= limits::LIST_ENTRIES, "a location offers too much")?;
            require(
                here.held_since.is_none_or(|it| (0..=now).contains(&it)),
                "a time is out of range",
            )?;
            let mut scripts = FxHashSet::default();
            require(
                here.offers.iter().all(|offer| offer.2 >= 0 && scripts.insert(offer.0)),
                "an offer is wrong",
            )?;
            check_tables(&here.facts, &[Scope::Location, Scope::Prop])?;
            let mut props = here
                .facts
                .iter()
                .filter(|table| table.relation.scope == Scope::Prop)
                .flat_map(|table| &table.words);
            require(
                props.all(|&prop| {
                    Word(prop).as_prop().and_then(|prop| unlisted.remove(&prop.to_bits()))
                        == Some(here.id)
                }),
                "a location has a prop that is not its own",
            )?;
        }
        require(unlisted.is_empty(), "a prop has no location")?;
        self.props.iter().try_for_each(|prop| check_pose(prop.position, prop.facing))?;
        self.actors.iter().try_for_each(|actor| {
            check_pose(actor.position, actor.facing)?;
            require(actor.birth < MOST_COUNTED, "a count is out of range")?;
            require(actor.tags.len() <= limits::LIST_ENTRIES, "an actor has too many tags")?;
            actor.life.iter().try_for_each(|life| check_life(life, now))?;
            check_tables(&actor.facts, &[Scope::Actor])
        })
    }
}

fn check_streaming(identities: &[(Word, Identity)], waiting: &[Waiting]) -> Verdict {
    let is_a_thing = |word: Word| word.is_entity() && word.is_sound();
    require(
        identities.iter().all(|(word, it)| is_a_thing(*word) && word.is_like(it.origin.handle))
            && waiting.iter().flat_map(Waiting::ends).all(|it| is_a_thing(it.origin.handle)),
        "a handle is wrong",
    )?;
    waiting.iter().try_for_each(Waiting::validate)
}

impl Waiting {
    pub fn validate(&self) -> Verdict {
        let Self { holder, kind, row } = self;
        let word = |stored: &Stored| match *stored {
            Stored::Value(word) => (word.is_sound() && !word.is_entity()).then_some(word),
            Stored::Thing(identity) => Some(identity.origin.handle),
        };
        let words: Vec<Word> =
            row.iter().map(word).collect::<Option<_>>().ok_or("a value is of no kind")?;
        let scope = holder.map_or(Scope::World, |it| match it.origin.handle {
            handle if handle.as_actor().is_some() => Scope::Actor,
            handle if handle.as_place().is_some() => Scope::Location,
            _ => Scope::Prop,
        });
        let is_its_own = row.first().copied() == holder.map(Stored::Thing);
        let ends_in_a_number = words.last().is_some_and(|word| word.as_number().is_some());
        let fits = |relation: &Relation, scope| {
            check_relation(relation, &[scope]).is_ok()
                && words.len() == relation.width()
                && (ends_in_a_number || !relation.is_counter())
        };
        let is_sound = match (kind, scope) {
            (WaitingKind::Fact(relation), Scope::Actor) => fits(relation, scope) && is_its_own,
            (WaitingKind::Fact(relation), Scope::Location | Scope::World) => fits(relation, scope),
            (WaitingKind::RoutineFact(_, relation), Scope::Actor) => fits(relation, Scope::Scene),
            (WaitingKind::Feeling(_), Scope::Actor) => {
                words.len() == 4 && is_its_own && ends_in_a_number
            }
            (WaitingKind::Assignment, Scope::Actor) => {
                matches!(words[..], [it] if it.as_place().is_some())
            }
            _ => false,
        };
        require(is_sound, "a fact that waits is wrong")
    }
}

fn check_hours(Hours { day, needs }: &Hours, now: i64) -> Verdict {
    require(day.is_sound(now), "the time of day is out of range")?;
    require(needs.iter().all(|need| need.1.abs() <= limits::NEED_RATE), "a need is out of range")
}

fn check_life(life: &Life, now: i64) -> Verdict {
    require(limits::SPEED.contains(&life.speed), "a speed is out of range")?;
    require(life.sight.is_sound(), "a range of sight is out of range")?;
    let most = life.scenes.len().max(life.last_seen_in.len());
    require(most <= limits::NESTED_VISITS, "an actor is in too many scenes")?;
    require(life.visits.len() <= 4 * limits::NESTED_VISITS, "an actor has too many visits")?;
    life.playing.iter().try_for_each(|playing| {
        let mut times = playing.walk.iter().map(|walk| walk.2).chain([playing.started]);
        let is_timely =
            times.all(|time| (0..=now).contains(&time)) && playing.ends.unwrap_or(0) >= 0;
        require(is_timely, "a time is out of range")?;
        let mut points = playing.walk.iter().flat_map(|walk| [walk.0, walk.1]);
        points.try_for_each(|point| check_pose(point, None))
    })
}

fn check_scene(scene: &Scene, last_ticket: Ticket, now: i64) -> Verdict {
    require(
        (1..=limits::SCENE_ACTORS).contains(&scene.members.len()),
        "a scene has a wrong number of actors",
    )?;
    require(scene.closes_at.is_none_or(|time| time >= 0), "a time is out of range")?;
    check_tables(&scene.facts, &[Scope::Scene])?;
    let (owner, mut tickets) = (last_ticket.owner(), FxHashSet::default());
    for member in &scene.members {
        require((0..=now).contains(&member.entered), "a time is out of range")?;
        member.failures.iter().try_for_each(|failure| check_words(&[failure.1]))?;
        require(member.stack.len() <= limits::RULES, "an actor has set too much aside")?;
        require(
            member.stack.iter().all(|it| it.end.is_err()),
            "an action that is set aside has a ticket",
        )?;
        for running in member.running.iter().chain(&member.stack) {
            let is_due = match running.end.map(|(bits, _)| Ticket::from_bits(bits)) {
                Ok(ticket) => {
                    ticket.owner() == owner
                        && (Ticket::new(owner, 1)..=last_ticket).contains(&ticket)
                        && tickets.insert(ticket)
                }
                Err(until) => until >= 0,
            };
            require(is_due, "an action has a wrong ticket or end")?;
            check_words(&running.kept)?;
            running.claims.iter().try_for_each(check_claim)?;
            if let Some(pursuit) = &running.pursuit {
                require((0..=now).contains(&pursuit.entered), "a time is out of range")?;
                pursuit.failed.iter().try_for_each(|failure| check_words(&[failure.1]))?;
                pursuit.steps.iter().try_for_each(|step| check_words(&step.1))?;
            }
        }
    }
    Ok(())
}

fn check_claim(Claim { relation, args, .. }: &Claim) -> Verdict {
    check_relation(relation, &[Scope::Scene, Scope::Location, Scope::Actor, Scope::World])?;
    require(args.len() == usize::from(relation.arity), "a claim has a wrong number of arguments")?;
    check_words(args)
}

fn check_fading(factor: f64) -> Verdict {
    require((0.0..=1.0).contains(&factor), "the rate of fading is out of range")
}

fn check_tables(tables: &[Table], scopes: &[Scope]) -> Verdict {
    let (mut rows, mut names) = (0, FxHashSet::default());
    for Table { relation, words } in tables {
        check_relation(relation, scopes)?;
        require(
            names.insert((relation.name, relation.scope == Scope::Prop)),
            "a fact is listed twice",
        )?;
        require(words.len() % relation.width() == 0, "a fact is cut short")?;
        let has_number = |row: &[Bits]| Word(row[row.len() - 1]).as_number().is_some();
        require(
            !relation.is_counter() || words.chunks(relation.width()).all(has_number),
            "a counter has no number",
        )?;
        check_words(words)?;
        rows += words.len() / relation.width();
    }
    // Giving claims back can go a little past the limit.
    require(rows.max(tables.len()) <= 2 * limits::FACTS, "there are too many facts")
}

fn check_relation(relation: &Relation, scopes: &[Scope]) -> Verdict {
    let is_sound = match relation.scope {
        Scope::Prop => relation.is_like(&Relation::of_props(relation.name)),
        Scope::Actor if relation.arity == 0 => false,
        scope => scope == Scope::Scene || relation.kind != Kind::Event,
    };
    require(
        is_sound
            && scopes.contains(&relation.scope)
            && usize::from(relation.arity) <= limits::ARGUMENTS,
        "impossible kind of fact",
    )
}

fn check_words(words: &[Bits]) -> Verdict {
    require(words.iter().all(|&bits| Word(bits).is_sound()), "a value is of no kind")
}

fn check_pose(position: Point, facing: Option<Facing>) -> Verdict {
    require(
        checked_position(position).is_ok() && facing.iter().flatten().all(|part| part.abs() <= 1.0),
        "a position is out of range",
    )
}
