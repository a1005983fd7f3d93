//! What the runtime takes from the heap. These count, and do not time.

use std::collections::VecDeque;
use std::time::Duration;

use allocation_counter::measure;
use loiter_compiler::Compiler;
use loiter_runtime::{ActorId, Event, Events, Name, Ticket, World};

use crate::harness::{Dice, load, project};

/// A game in which every action takes three ticks of a second.
struct Game {
    world: World,
    actors: Vec<ActorId>,
    events: Events,
    playing: VecDeque<(Duration, Ticket)>,
}

impl Game {
    /// Each location has these props, and an actor with each of these tags.
    fn new(path: &str, locations: usize, props: &[&str], tags: &[&str]) -> Self {
        let (program, _) = load(&Compiler::new().path(project(path)).compile());
        let scripts: Vec<Name> = program.scripts().collect();
        let (mut world, mut actors) = (World::new(program, 1), Vec::new());
        for at in (0..locations)
            .map(|index| [(index % 200) as f64 * 40.0, (index / 200) as f64 * 40.0, 0.0])
        {
            let location = world.add_location(at, 10.0, &scripts).unwrap();
            props
                .iter()
                .for_each(|kind| _ = world.add_prop(location, Name::new(kind), at).unwrap());
            for tag in tags {
                let tags = Vec::from_iter((!tag.is_empty()).then(|| Name::new(tag)));
                actors.push(world.add_actor(at, &tags).unwrap());
            }
        }
        Self { world, actors, events: Events::new(), playing: VecDeque::new() }
    }

    /// Gives the number of actions started.
    fn play(&mut self, ticks: usize, mut each_tick: impl FnMut(&mut World, &[ActorId])) -> usize {
        let mut started = 0;
        for _ in 0..ticks {
            each_tick(&mut self.world, &self.actors);
            self.world.tick(Duration::from_secs(1));
            while let Some((_, ticket)) =
                self.playing.pop_front_if(|(ends, _)| *ends <= self.world.now())
            {
                self.world.finish(ticket);
            }
            self.world.take_events(&mut self.events);
            for event in self.events.iter() {
                if let Event::Started { ticket, .. } = event {
                    self.playing.push_back((self.world.now() + Duration::from_secs(3), ticket));
                    started += 1;
                }
            }
        }
        started
    }
}

#[test]
fn nothing_is_allocated_in_steady_state() {
    let games = [
        Game::new("bench/tables.csv", 4, &["chair"; 3], &[""; 3]),
        Game::new("scripts/cafe", 2, &["counter", "chair", "chair"], &["staff", "", "", ""]),
        Game::new("scripts/conversation", 2, &[], &[""; 5]),
    ];
    for mut game in games {
        let (mut dice, mut started) = (Dice::new(1), 0);
        let mut stroll = |world: &mut World, actors: &[ActorId]| {
            world.move_actor(dice.pick(actors), [dice.below(55) as f64 - 7.0, 0.0, 0.0]).unwrap();
        };
        game.play(40_000, &mut stroll);
        let heap = measure(|| started = game.play(3_000, &mut stroll));
        assert!(started > 1_000, "{started}");
        assert_eq!(heap.count_total, 0);
    }
}

#[test]
fn an_actor_with_its_share_of_everything_takes_at_most_400_bytes() {
    const LOCATIONS: usize = 33_333;
    let mut kept = None;
    let heap = measure(|| {
        let mut game = Game::new("bench/tables.csv", LOCATIONS, &["chair"; 3], &[""; 3]);
        game.play(10, |_, _| {});
        // All of this game's actions start together, so let the burst pass.
        game.playing = VecDeque::new();
        game.play(10, |_, _| {});
        kept = Some(game.world);
    });
    assert!(heap.bytes_current <= 400 * 3 * LOCATIONS as i64, "{heap:?}");
}

#[test]
fn finishing_together_is_finishing_one_by_one() {
    let [mut singly, mut together] =
        [(); 2].map(|()| Game::new("bench/tables.csv", 1_100, &["chair"; 3], &[""; 3]));
    for game in [&mut singly, &mut together] {
        game.play(1, |_, _| {});
    }
    let mut tickets: Vec<Ticket> = singly.playing.iter().map(|playing| playing.1).collect();
    tickets.extend([tickets[0], Ticket::from_bits(u64::MAX)]);
    Dice::new(1).shuffle(&mut tickets);
    tickets.iter().for_each(|&ticket| _ = singly.world.finish(ticket));
    together.world.finish_all(&tickets);
    for game in [&mut singly, &mut together] {
        game.world.take_events(&mut game.events);
    }
    assert!(singly.events.len() > 6_000 && singly.events.iter().eq(together.events.iter()));
}
