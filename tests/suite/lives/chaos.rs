//! A game that does everything to its people at random, in worlds that must not differ: one is left
//! alone, one never sleeps, one is not traced, and one is saved and loaded again and again.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::time::Duration;

use loiter_runtime::{
    ActorId, Casting, Event, Events, Holder, LocationId, Name, Program, Replay, Ticket, Value,
    World,
};

use super::chaos_scripts::{SCENES, program};
use crate::harness::{Dice, seeds};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Treatment {
    None,
    Woken,
    Restored,
    Reloaded,
    Untraced,
}

pub struct Game {
    pub world: World,
    pub dice: Dice,
    pub places: Vec<LocationId>,
    pub people: Vec<ActorId>,
    running: BTreeMap<ActorId, (Ticket, Option<LocationId>)>,
    tickets: BTreeSet<Ticket>,
    scenes: BTreeSet<(ActorId, LocationId)>,
    pub log: Vec<String>,
}

impl Game {
    pub fn new(program: &Program, seed: u64) -> Self {
        let (places, people, running, tickets, scenes, log) = Default::default();
        let (world, dice) = (World::new(program.clone(), seed), Dice::new(seed));
        let mut game = Self { world, dice, places, people, running, tickets, scenes, log };
        game.world.start_recording();
        game.world.set_tracing(true);
        game.world.set_day_length(Duration::from_secs(240)).unwrap();
        [0, 0, 1, 1, 2, 3].into_iter().for_each(|script| game.add_place(script));
        (0..6).for_each(|_| game.add_person());
        game
    }

    fn position(&mut self) -> [f64; 3] {
        [self.dice.below(30) as f64, self.dice.below(4) as f64, 0.0]
    }

    fn routine(&mut self) -> Option<Name> {
        self.dice
            .pick(&[Some("early"), Some("early"), Some("late"), Some("late"), None])
            .map(Name::new)
    }

    fn add_place(&mut self, script: usize) {
        let position = self.position();
        self.places
            .push(self.world.add_location(position, 5.0, &[Name::new(SCENES[script].0)]).unwrap());
    }

    fn add_person(&mut self) {
        let (position, routine) = (self.position(), self.routine());
        let actor = self.world.add_actor(position, &[]).unwrap();
        self.people.push(actor);
        let (home, friend) = (self.dice.pick(&self.places), self.dice.pick(&self.people));
        _ = self.world.raise(actor, Name::new("home"), &[actor.into(), Value::Location(home)]);
        _ = self.world.raise(actor, Name::new("friend"), &[actor.into(), friend.into()]);
        self.world.set_routine(actor, routine).unwrap();
    }

    pub fn step(&mut self) {
        match self.dice.below(20) {
            0..=6 => {
                self.world.tick(Duration::from_millis(self.dice.pick(&[0, 100, 700, 2000, 6000])))
            }
            7..=16 => self.end_an_action(),
            17 | 18 => self.meddle(),
            _ => self.upset(),
        }
        self.listen();
    }

    fn end_an_action(&mut self) {
        let running: Vec<_> = self.running.clone().into_iter().collect();
        let Some((actor, (ticket, to))) = self.dice.pick_any(&running) else { return };
        if self.dice.one_in(15) {
            return assert!(self.world.fail(ticket));
        }
        if let Some(Ok((centre, _))) = to.map(|place| self.world.area(place)) {
            self.world.move_actor(actor, centre).unwrap();
        }
        assert!(self.world.finish(ticket));
    }

    fn meddle(&mut self) {
        let (actor, other, place) = (
            self.dice.pick(&self.people),
            self.dice.pick(&self.people),
            self.dice.pick(&self.places),
        );
        let (flag, position, choice) =
            (Name::new(self.dice.pick(&["rain", "alarm"])), self.position(), self.dice.below(12));
        self.log.push(format!("meddle {choice} {actor:?} {place:?}"));
        let world = &mut self.world;
        match choice {
            0 => _ = world.raise(Holder::World, flag, &[]),
            1 | 2 => _ = world.consume(Holder::World, flag, &[]),
            3 | 4 => _ = world.raise(actor, Name::new("called"), &[other.into()]),
            5 => _ = world.set_counter(place, Name::new("bread"), &[], 3.0),
            6 => _ = world.move_actor(actor, position),
            7 | 8 => _ = world.set_unseen(actor, choice == 7),
            9 => self.places.iter().for_each(|&place| _ = world.release(place)),
            10 => self.people.iter().for_each(|&actor| _ = world.resume_routine(actor)),
            _ => _ = world.set_counter(actor, Name::new("hunger"), &[actor.into()], 0.65),
        }
    }

    fn upset(&mut self) {
        let (actor, place, routine) =
            (self.dice.pick(&self.people), self.dice.pick(&self.places), self.routine());
        let (position, amount, choice) =
            (self.position(), self.dice.below(24), self.dice.below(17));
        self.log.push(format!("upset {choice} {actor:?} {place:?} {amount}"));
        let world = &mut self.world;
        match choice {
            0 => _ = world.hold(place),
            1 => _ = world.suspend_routine(actor),
            2 => _ = world.set_routine(actor, routine),
            3 => world.set_time_of_day(amount as u32 % 3, amount as f64).unwrap(),
            4 => world.skip(Duration::from_secs(3 * amount as u64)).unwrap(),
            5 => world.start_skip(Duration::from_secs(amount as u64)).unwrap(),
            6 => world.set_budget(NonZeroU32::new(amount as u32 % 4)),
            7 => _ = world.take_out(actor),
            8 => _ = world.stop(place),
            9 if world.remove_actor(actor).is_ok() => self.add_person(),
            10 if world.remove_location(place).is_ok() => self.add_place(amount % 4),
            11 => _ = world.move_location(place, position, 5.0),
            12 => {
                _ = world.set_offers(place, &[Name::new("roof"), Name::new("talk")][..amount % 3])
            }
            13 => {
                _ = world.set_casting(
                    actor,
                    [Casting::Nearby, Casting::Assigned(place), Casting::Nearby, Casting::Never]
                        [amount % 4],
                )
            }
            14 => world.set_day_length(Duration::from_secs(120 + 10 * amount as u64)).unwrap(),
            15 => {
                _ = world.set_scripts(
                    place,
                    &[Name::new(SCENES[amount % 4].0), Name::new(SCENES[amount / 6].0)],
                )
            }
            _ => {}
        }
    }

    /// Each ticket has one outcome, nobody does two things at once, and nobody leaves where it is not.
    pub fn listen(&mut self) {
        let mut events = Events::new();
        self.world.take_events(&mut events);
        for event in events.iter() {
            self.log.push(format!("{:?} {event:?}", self.world.now()));
            let is_sound = match event {
                Event::Started { ticket, actor, args, .. } => {
                    let to = if let [Value::Location(place)] = args { Some(*place) } else { None };
                    self.tickets.insert(ticket)
                        && self.running.insert(actor, (ticket, to)).is_none()
                }
                Event::Finished { ticket, actor, .. }
                | Event::Failed { ticket, actor, .. }
                | Event::Cancelled { ticket, actor, .. } => {
                    self.running.remove(&actor).is_some_and(|running| running.0 == ticket)
                }
                Event::Joined { actor, location, .. } => self.scenes.insert((actor, location)),
                Event::Left { actor, location, .. } => self.scenes.remove(&(actor, location)),
                _ => true,
            };
            assert!(is_sound, "{}", self.log[self.log.len().saturating_sub(40)..].join("\n"));
        }
    }

    /// Once nobody has a routine or a scene, every role has all its room again.
    pub fn check_that_no_room_is_held(&mut self) {
        self.world.continue_skip(usize::MAX);
        for actor in self.world.actors().collect::<Vec<_>>() {
            self.world.set_unseen(actor, false).unwrap();
            self.world.set_casting(actor, Casting::Never).unwrap();
            self.world.set_routine(actor, None).unwrap();
            self.world.take_out(actor).unwrap();
            assert_eq!(self.world.under_way(actor), Ok(Vec::new()));
        }
        self.listen();
        assert!(self.running.is_empty(), "{:?} never ended", self.running);
        let mut vacancies = Vec::new();
        self.world.vacancies([0.0; 3], 100.0, &[], &mut vacancies).unwrap();
        assert!(vacancies.iter().all(|it| it.room >= 2), "{vacancies:?}");
        let optional = Name::new("helper");
        assert!(vacancies.iter().all(|it| it.needed > 0 || it.role == optional), "{vacancies:?}");
    }
}

fn play(program: &Program, seed: u64, treatment: Treatment) -> Game {
    let mut game = Game::new(program, seed);
    for _ in 0..400 {
        game.step();
        match treatment {
            Treatment::None => {}
            Treatment::Woken => game.world.wake_everything(),
            Treatment::Restored => {
                let save = game.world.save().unwrap();
                game.world = World::new(program.clone(), 0);
                game.world.set_tracing(true);
                assert_eq!(game.world.restore(&save), Ok(Vec::new()));
            }
            Treatment::Untraced => game.world.set_tracing(false),
            Treatment::Reloaded => assert_eq!(game.world.reload(program.clone()), Ok(Vec::new())),
        }
    }
    game
}

/// Each seed, and whether its scripts have tasks, plans, partners and conversations.
pub fn cases(
    plain: impl Iterator<Item = u64>,
    with_tasks: impl Iterator<Item = u64>,
) -> Vec<(u64, bool)> {
    plain.map(|seed| (seed, false)).chain(with_tasks.map(|seed| (seed, true))).collect()
}

fn check_that_nothing_is_changed_by(treatment: Treatment) {
    // The last three reach a held place, a seat that comes free in mid-turn, and two who return at once.
    for (seed, has_tasks) in cases(seeds(10).chain([50, 147, 571]), seeds(10)) {
        let program = program(&mut Dice::new(seed), has_tasks);
        let is_compared = |line: &String| {
            let is_trace = ["Fired", "Entered", "TurnedAway {"].iter().any(|it| line.contains(it));
            !is_trace || treatment != Treatment::Untraced
        };
        let [usual, treated] = [Treatment::None, treatment].map(|treatment| {
            play(&program, seed, treatment).log.into_iter().filter(is_compared).collect::<Vec<_>>()
        });
        let at = (0..usual.len().max(treated.len())).find(|&at| usual.get(at) != treated.get(at));
        if let Some(at) = at {
            let excerpt = |log: &[String], from, to: usize| log[from..to.min(log.len())].join("\n");
            let before = excerpt(&usual, at.saturating_sub(25), at);
            let [usual, treated] = [&usual, &treated].map(|log| excerpt(log, at, at + 4));
            panic!(
                "seed {seed}, tasks: {has_tasks}:\n{before}\n-- usually:\n{usual}\n-- {treatment:?}:\n{treated}"
            );
        }
    }
}

#[test]
fn sleeping_changes_nothing() {
    check_that_nothing_is_changed_by(Treatment::Woken);
}

#[test]
fn tracing_changes_nothing() {
    check_that_nothing_is_changed_by(Treatment::Untraced);
}

#[test]
fn saving_and_loading_changes_nothing() {
    check_that_nothing_is_changed_by(Treatment::Restored);
}

#[test]
fn reloading_the_same_scripts_changes_nothing() {
    check_that_nothing_is_changed_by(Treatment::Reloaded);
}

#[test]
fn any_life_replays_and_gives_all_room_back() {
    for (seed, has_tasks) in cases(seeds(30), seeds(20)) {
        println!("seed {seed}, tasks: {has_tasks}");
        let (mut game, mut recording) =
            (play(&program(&mut Dice::new(seed), has_tasks), seed, Treatment::None), Vec::new());
        game.check_that_no_room_is_held();
        game.world.take_recording(&mut recording);
        let (mut replay, mut events) = (Replay::new(&recording).unwrap(), Events::new());
        while replay.step(&mut events).unwrap() {}
    }
}

#[test]
fn lives_go_on_under_other_scripts() {
    for (seed, has_tasks) in cases(seeds(20).chain([239, 1884]), seeds(20)) {
        println!("seed {seed}, tasks: {has_tasks}");
        let mut dice = Dice::new(seed);
        let programs = [(); 3].map(|()| program(&mut dice, has_tasks));
        let mut game = Game::new(&programs[0], seed);
        for _ in 0..20 {
            (0..20).for_each(|_| game.step());
            game.world.reload(dice.pick(&programs)).unwrap();
            game.listen();
        }
        game.check_that_no_room_is_held();
    }
}

#[test]
fn the_scripts_with_tasks_use_them() {
    let logs = (0..10)
        .flat_map(|seed| play(&program(&mut Dice::new(seed), true), seed, Treatment::None).log);
    let log = logs.collect::<Vec<_>>().join("\n");
    let actions = ["borrow", "knead", "spin", "follow", "listen"]
        .map(|name| format!("{:?}", Name::new(name)));
    for words in ["RoleChanged", "Abandoned", "reason: Partner", "LineOver"]
        .into_iter()
        .chain(actions.iter().map(|it| &**it))
    {
        assert!(log.contains(words), "{words}");
    }
}
