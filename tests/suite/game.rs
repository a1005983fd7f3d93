//! A game that makes random calls, and checks after each what the runtime promises.
//!
//! The determinism hash depends on the calls that this makes for a seed, so they must not change.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use loiter_runtime::{
    ActorId, Casting, Event, Events, Holder, LocationId, Name, Program, PropId, Symbols, Ticket,
    Value, World,
};

use crate::generator::{DISHES, TAGS, is_of_the_scene};
use crate::harness::Dice;

pub struct Game {
    pub world: World,
    /// Whether it fails actions and removes things.
    pub mishaps: bool,
    /// Every event but the faults, without the numbers that the runtime is free to choose.
    pub log: Vec<String>,
    pub dice: Dice,
    /// All there ever were, so that stale handles get used too.
    pub locations: Vec<LocationId>,
    pub actors: Vec<ActorId>,
    pub props: Vec<PropId>,
    /// What happened in the latest step.
    pub events: Events,
    running: Vec<Ticket>,
    tickets: BTreeSet<Ticket>,
    scenes: BTreeMap<ActorId, LocationId>,
}

impl Game {
    pub fn new(program: &Program, seed: u64) -> Self {
        let (log, locations, actors, props, events, running, tickets, scenes) = Default::default();
        let (world, dice) = (World::new(program.clone(), seed), Dice::new(seed));
        let mut game = Self {
            world,
            mishaps: true,
            log,
            dice,
            locations,
            actors,
            props,
            events,
            running,
            tickets,
            scenes,
        };
        game.world.set_tracing(true);
        (0..2).for_each(|_| game.add_location());
        (0..5).for_each(|_| game.add_actor());
        game
    }

    pub fn step(&mut self) {
        match self.dice.below(20) {
            0..=5 => {
                self.world.tick(Duration::from_millis(self.dice.pick(&[0, 100, 500, 1000, 4000])))
            }
            6..=12 => {
                if let Some(ticket) = self.dice.pick_any(&self.running) {
                    assert!(self.world.finish(ticket));
                    assert!(!self.world.finish(ticket) && !self.world.fail(ticket));
                }
            }
            13..=15 => self.change_facts(),
            16..=18 => self.change_someone(),
            _ if self.mishaps => self.mishap(),
            _ => {}
        }
        self.read_events();
    }

    /// Removes every location, after which no ticket may be without its outcome.
    pub fn end(mut self) -> Vec<String> {
        for location in self.locations.clone() {
            _ = self.world.remove_location(location);
        }
        self.read_events();
        assert_eq!((&self.running, &self.scenes), (&Vec::new(), &BTreeMap::new()));
        self.log
    }

    /// Nothing names what is gone, and no scene fact names an actor outside its scene.
    pub fn check_facts(&mut self, symbols: &Symbols) {
        let holders = self.locations.iter().map(|&location| Holder::Location(location));
        let holders = holders.chain(self.actors.iter().map(|&actor| actor.into()));
        let mut props = BTreeSet::new();
        for holder in holders.chain([Holder::World]) {
            for fact in self.world.facts(holder).into_iter().flatten() {
                let of_the_scene = is_of_the_scene(symbols.name(fact.name()).unwrap());
                for arg in fact.args() {
                    if let Value::Actor(actor) = arg {
                        let part = self.world.part(actor).expect("a fact names one that is gone");
                        let at = part.map(|part| Holder::Location(part.location));
                        assert!(!of_the_scene || at == Some(holder), "{fact:?} names an outsider");
                    }
                    props.extend(if let Value::Prop(prop) = arg { Some(prop) } else { None });
                }
            }
        }
        for prop in props {
            self.world.face_prop(prop, [0.0; 3]).expect("a fact names a prop that is gone");
        }
    }

    fn position(&mut self) -> [f64; 3] {
        [self.dice.below(36) as f64, self.dice.below(5) as f64, 0.0]
    }

    fn tags(&mut self) -> Vec<Name> {
        TAGS.into_iter().filter(|_| self.dice.one_in(2)).map(Name::new).collect()
    }

    fn add_location(&mut self) {
        let program = self.world.program();
        let mut scripts: Vec<Name> =
            program.scripts().filter(|&it| !program.is_routine(it)).collect();
        self.dice.shuffle(&mut scripts);
        let position = self.position();
        self.locations.push(self.world.add_location(position, 18.0, &scripts).unwrap());
        (0..2).for_each(|_| self.add_prop(self.locations[self.locations.len() - 1]));
    }

    fn add_prop(&mut self, location: LocationId) {
        let position = self.position();
        self.props.extend(self.world.add_prop(location, Name::new("chair"), position));
    }

    fn add_actor(&mut self) {
        let (position, tags) = (self.position(), self.tags());
        self.actors.push(self.world.add_actor(position, &tags).unwrap());
    }

    /// Mostly among the latest, which are likely to be still there.
    fn someone(&mut self) -> (LocationId, ActorId, PropId) {
        fn latest<T>(all: &[T], count: usize) -> &[T] {
            &all[all.len().saturating_sub(count)..]
        }
        let location = self.dice.pick(latest(&self.locations, 3));
        (location, self.dice.pick(latest(&self.actors, 7)), self.dice.pick(latest(&self.props, 6)))
    }

    fn change_facts(&mut self) {
        let ((location, actor, prop), (_, other, _)) = (self.someone(), self.someone());
        let dish = Value::Symbol(Name::new(self.dice.pick(&DISHES)));
        let (holder, name, args) = match self.dice.below(9) {
            0 => (Holder::World, "weather", vec![dish]),
            1 | 2 => (location.into(), "bell", vec![dish]),
            3 => (location.into(), "note", vec![dish]),
            4 => (location.into(), "owner", vec![prop.into(), actor.into()]),
            5 => (actor.into(), "knows", vec![actor.into(), other.into()]),
            6 => (Holder::World, "hour", vec![]),
            7 => (location.into(), "stock", vec![dish]),
            _ => (actor.into(), "mood", vec![actor.into()]),
        };
        let (world, name) = (&mut self.world, Name::new(name));
        let pattern: Vec<_> = args.iter().map(|&arg| self.dice.one_in(2).then_some(arg)).collect();
        let changed = match (world.counter(holder, name, &args), self.dice.below(3)) {
            (Ok(_), value) => world.set_counter(holder, name, &args, value as f64),
            (_, 0) => world.consume(holder, name, &pattern),
            _ => world.raise(holder, name, &args),
        };
        self.log.push(format!("changed {:?}", changed.ok()));
    }

    fn change_someone(&mut self) {
        let ((location, actor, prop), position, tags) =
            (self.someone(), self.position(), self.tags());
        let casting =
            [Casting::Nearby, Casting::Nearby, Casting::Assigned(location), Casting::Never];
        let done = match self.dice.below(12) {
            0..=4 => self.world.move_actor(actor, position),
            5 | 6 => self.world.face_actor(actor, [position[0] - 18.0, 1.0, 0.0]),
            7 => self.world.move_prop(prop, position),
            8 => self.world.move_location(location, position, 18.0),
            9 => self.world.set_tags(actor, &tags),
            _ => self.world.set_casting(actor, self.dice.pick(&casting)),
        };
        self.log.push(format!("done {}", done.is_ok()));
    }

    fn mishap(&mut self) {
        let (location, actor, prop) = self.someone();
        match self.dice.below(12) {
            0..=4 => _ = self.dice.pick_any(&self.running).map(|ticket| self.world.fail(ticket)),
            5 | 6 => _ = self.world.take_out(actor),
            7 | 8 => _ = self.world.stop(location),
            9 => _ = self.world.remove_actor(actor).map(|()| self.add_actor()),
            10 => _ = self.world.remove_prop(prop).map(|()| self.add_prop(location)),
            _ => _ = self.world.remove_location(location).map(|()| self.add_location()),
        }
    }

    pub fn read_events(&mut self) {
        let mut events = std::mem::take(&mut self.events);
        self.world.take_events(&mut events);
        for event in events.iter() {
            self.follow(event);
            self.log.extend(self.describe(event));
        }
        self.events = events;
        for (&actor, &location) in &self.scenes {
            let part = self.world.part(actor).unwrap().unwrap();
            assert_eq!(part.location, location);
            assert!(part.ticket.is_none_or(|ticket| self.running.contains(&ticket)));
        }
    }

    fn follow(&mut self, event: Event) {
        match event {
            Event::Joined { actor, location, .. } => {
                assert_eq!(self.scenes.insert(actor, location), None, "in two scenes");
            }
            Event::Left { actor, location, .. } => {
                assert_eq!(self.scenes.remove(&actor), Some(location));
            }
            Event::Started { ticket, actor, location, .. } => {
                assert!(self.tickets.insert(ticket), "a ticket is used again");
                assert_eq!(self.scenes.get(&actor), Some(&location));
                self.running.push(ticket);
            }
            Event::Finished { ticket, .. }
            | Event::Failed { ticket, .. }
            | Event::Cancelled { ticket, .. } => {
                let at = self.running.iter().position(|&running| running == ticket);
                self.running.remove(at.expect("a ticket has a second outcome"));
            }
            _ => {}
        }
    }

    fn describe(&self, event: Event) -> Option<String> {
        fn number<T: PartialEq>(all: &[T], one: T) -> Option<usize> {
            all.iter().position(|other| *other == one)
        }
        let (who, at) =
            (|actor| number(&self.actors, actor), |place| number(&self.locations, place));
        let value = |arg: &Value| match *arg {
            Value::Actor(actor) => format!("actor {:?}", who(actor)),
            Value::Prop(prop) => format!("prop {:?}", number(&self.props, prop)),
            other => format!("{other:?}"),
        };
        let outcome = |actor, action, what: &str, why: &str| {
            format!("{:?} {what} {action} {why}", who(actor))
        };
        let text = match event {
            Event::SceneStarted { location, script, .. } => {
                format!("{:?} plays {script}", at(location))
            }
            Event::SceneClosing { location, reason, .. } => {
                format!("{:?} closes {}", at(location), reason.as_str())
            }
            Event::SceneEnded { location, .. } => format!("{:?} ends", at(location)),
            Event::Joined { actor, role, reason, .. } => {
                outcome(actor, role, "joins", reason.as_str())
            }
            Event::Left { actor, reason, .. } => {
                format!("{:?} leaves {}", who(actor), reason.as_str())
            }
            Event::Started { actor, action, args, .. } => {
                outcome(actor, action, "starts", &args.iter().map(value).collect::<String>())
            }
            Event::Finished { actor, action, reason, .. } => {
                outcome(actor, action, "finishes", reason.as_str())
            }
            Event::Failed { actor, action, reason, .. } => {
                outcome(actor, action, "fails", reason.as_str())
            }
            Event::Cancelled { actor, action, reason, .. } => {
                outcome(actor, action, "drops", reason.as_str())
            }
            Event::Entered { actor, state, .. } => outcome(actor, state, "enters", ""),
            _ => return None,
        };
        Some(format!("{} {text}", self.world.now().as_micros()))
    }
}
