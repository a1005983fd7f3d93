//! Senses, points, directors, and walking among walls.

mod directors;
mod mistakes;
mod noticing;
mod paths;
mod square;
mod village;
mod watching;

use std::time::Duration;

use loiter_runtime::{ActorId, Event, Events, Name, Symbols, Ticket, Value, World};

use crate::lives::town::compile;

/// A world whose actions never end by themselves.
struct Field {
    world: World,
    symbols: Symbols,
    people: Vec<(ActorId, &'static str)>,
    tickets: Vec<Ticket>,
}

impl Field {
    fn new(scripts: &[(&str, &str)]) -> Self {
        let (program, symbols) = compile(scripts);
        Self { world: World::new(program, 1), symbols, people: Vec::new(), tickets: Vec::new() }
    }

    /// It has its own name as a tag, and no routine if that is blank.
    fn person(&mut self, name: &'static str, [x, y]: [f64; 2], routine: &str) -> ActorId {
        let actor = self.world.add_actor([x, y, 0.0], &[Name::new(name)]).unwrap();
        self.world.set_routine(actor, (!routine.is_empty()).then(|| Name::new(routine))).unwrap();
        self.people.push((actor, name));
        actor
    }

    /// What starts or goes wrong in a second.
    fn second(&mut self) -> String {
        let mut events = Events::new();
        (0..10).for_each(|_| self.world.tick(Duration::from_millis(100)));
        self.world.take_events(&mut events);
        let mut story = Vec::new();
        for event in events.iter() {
            match event {
                Event::Started { ticket, actor, action, args, .. } => {
                    let words =
                        [actor.into(), action.into()].into_iter().chain(args.iter().copied());
                    story.push(words.map(|value| self.word(value)).collect::<Vec<_>>().join(" "));
                    self.tickets.push(ticket);
                }
                Event::Fault { kind, .. } => story.push(kind.as_str().into()),
                _ => {}
            }
        }
        story.join("; ")
    }

    fn word(&self, value: Value) -> String {
        match value {
            Value::Actor(actor) => self.people.iter().find(|it| it.0 == actor).unwrap().1.into(),
            Value::Symbol(name) => self.symbols.name(name).unwrap().into(),
            Value::Number(number) => number.to_string(),
            Value::Point(spot) => format!("{:?}", spot.position()),
            other => format!("{other:?}"),
        }
    }
}
