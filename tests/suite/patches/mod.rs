//! Old saves under patched scripts.

mod against;
mod random_edits;
mod renamed;
mod without_rows;

use std::time::Duration;

use loiter_runtime::{ActorId, Adjustment, Event, Events, LocationId, Name, Program, Value, World};

use crate::harness::program;

const BENCH: &str = "location till = 0
prop chair
Rule sit:
  Pre: .closestOf(chair, C, .me) & !seat(C, _)
  Action: sit(C)
  Add: seat(C, .me)
  Next-State: seated
Rule rest:
  State: seated
  Action: rest
  Del-Deferred: seat(_, .me)
  Terminate: yes
";

/// Replaces whole words.
pub fn respelt(text: &str, names: &[(&str, &str)]) -> String {
    let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let respell = |piece: &str| {
        let word =
            piece.trim_end_matches(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let new = names.iter().find(|name| name.0 == word).map_or(word, |name| name.1);
        format!("{new}{}", &piece[word.len()..])
    };
    words.map(respell).collect()
}

/// One chair, 500 in the till, and two actors of whom the first is resting.
struct Park {
    world: World,
    here: LocationId,
    actors: [ActorId; 2],
}

impl Park {
    fn new(rules: &str) -> Self {
        let mut world = World::new(program(rules), 1);
        let here = world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
        world.add_prop(here, Name::new("chair"), [1.0; 3]).unwrap();
        let actors = [0.0, 1.0].map(|x| world.add_actor([x, 0.0, 0.0], &[]).unwrap());
        world.set_counter(here, Name::new("till"), &[], 500.0).unwrap();
        world.tick(Duration::ZERO);
        let mut park = Self { world, here, actors };
        park.finish(0);
        park.started();
        park
    }

    /// Loads its save in a new world.
    fn patch(&mut self, program: Program) -> Vec<Adjustment> {
        let save = self.world.save().unwrap();
        self.world = World::new(program, 0);
        self.world.restore(&save).unwrap()
    }

    fn finish(&mut self, actor: usize) {
        let part = self.world.part(self.actors[actor]).unwrap().unwrap();
        assert!(self.world.finish(part.ticket.unwrap()));
    }

    /// Who starts what in the next tick.
    fn started(&mut self) -> Vec<(usize, Name)> {
        let mut events = Events::new();
        self.world.tick(Duration::ZERO);
        self.world.take_events(&mut events);
        let start = |event| match event {
            Event::Started { actor, action, .. } => Some((actor.index(), action)),
            _ => None,
        };
        events.iter().filter_map(start).collect()
    }

    fn counter(&self, name: &str, args: &[Value]) -> f64 {
        self.world.counter(self.here, Name::new(name), args).unwrap()
    }
}
