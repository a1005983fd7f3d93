//! A small game with walkers, which tells what its people do in a few words each.

use std::time::Duration;

use loiter_compiler::Compiler;
use loiter_compiler::tooling::{Argument, Statement};
use loiter_runtime::bytecode::Length;
use loiter_runtime::{
    ActorId, Event, Events, Holder, LocationId, Name, Program, Symbols, Ticket, Value, World,
};

use crate::harness::load;

/// An hour takes 60 seconds, and the day begins at 8:00. Everything lies on one line, and people walk a
/// metre a second.
#[derive(Clone)]
pub struct Town {
    pub world: World,
    /// One walk in so many fails.
    pub bad_walks: Option<usize>,
    pub step: Duration,
    symbols: Symbols,
    things: Vec<(String, Value)>,
    running: Vec<Running>,
    story: Vec<(f64, String)>,
    walks: usize,
}

#[derive(Clone, Copy)]
struct Running {
    ticket: Ticket,
    actor: ActorId,
    ends: f64,
    walks_to: Option<f64>,
    fails: bool,
}

pub fn compile(scripts: &[(&str, &str)]) -> (Program, Symbols) {
    let add = |compiler: Compiler, (name, rules): &(&str, &str)| {
        compiler.source(format!("{name}.rules"), *rules)
    };
    load(&scripts.iter().fold(Compiler::new(), add).compile())
}

impl Town {
    pub fn new(scripts: &[(&str, &str)]) -> Self {
        let ((program, symbols), (things, running, story)) = (compile(scripts), Default::default());
        let (world, step) = (World::new(program, 1), Duration::from_millis(500));
        Self { world, bad_walks: None, step, symbols, things, running, story, walks: 0 }
    }

    /// Its radius is 2.
    pub fn place(&mut self, name: &str, at: f64, script: &str) -> LocationId {
        let place = self.world.add_location([at, 0.0, 0.0], 2.0, &[Name::new(script)]).unwrap();
        self.things.push((name.to_owned(), Value::Location(place)));
        place
    }

    /// It has its own name as a tag, and no routine if that is blank.
    pub fn person(&mut self, name: &str, at: f64, routine: &str) -> ActorId {
        let actor = self.world.add_actor([at, 0.0, 0.0], &[Name::new(name)]).unwrap();
        self.world.set_routine(actor, (!routine.is_empty()).then(|| Name::new(routine))).unwrap();
        self.world.set_speed(actor, 1.0).unwrap();
        self.things.push((name.to_owned(), Value::Actor(actor)));
        actor
    }

    /// A fact belongs to the actor that it names first, or else to the world.
    pub fn raise(&mut self, fact: &str) {
        let (holder, name, args) = self.fact(fact);
        assert_eq!(self.world.raise(holder, name, &args), Ok(true));
    }

    pub fn counter(&self, counter: &str) -> f64 {
        let (holder, name, args) = self.fact(counter);
        self.world.counter(holder, name, &args).unwrap()
    }

    pub fn stock(&self, place: LocationId, counter: &str) -> f64 {
        self.world.counter(place, Name::new(counter), &[]).unwrap()
    }

    pub fn is_in(&self, actor: ActorId) -> Option<LocationId> {
        self.world.part(actor).unwrap().map(|part| part.location)
    }

    /// Plays until the clock shows so many seconds, and gives what has happened since it was last asked.
    pub fn until(&mut self, seconds: f64) -> String {
        self.listen();
        self.tick(Duration::ZERO);
        while self.now() < seconds {
            self.tick(self.step);
        }
        let told: Vec<String> =
            self.story.drain(..).map(|(time, words)| format!("{time} {words}")).collect();
        told.join("; ")
    }

    /// Goes on in a new world from a save, as a game does that has been started again.
    pub fn save_and_load(&mut self) {
        self.listen();
        let save = self.world.save().unwrap();
        self.world = World::new(self.world.program().clone(), 0);
        assert_eq!(self.world.restore(&save), Ok(Vec::new()));
    }

    fn now(&self) -> f64 {
        self.world.now().as_secs_f64()
    }

    fn fact(&self, text: &str) -> (Holder, Name, Vec<Value>) {
        let Statement { name, args, .. } = Statement::parse(text).unwrap();
        let value = |arg: &Argument| match arg {
            Argument::Name(name) => self
                .things
                .iter()
                .find(|it| it.0 == *name)
                .map_or(Value::Symbol(Name::new(name)), |it| it.1),
            _ => unimplemented!("only names are needed"),
        };
        let args: Vec<Value> = args.iter().map(value).collect();
        let holder = if let Some(&Value::Actor(actor)) = args.first() {
            actor.into()
        } else {
            Holder::World
        };
        (holder, Name::new(&name), args)
    }

    fn tick(&mut self, step: Duration) {
        let now = self.now() + step.as_secs_f64();
        for Running { actor, walks_to, .. } in self.running.clone() {
            if let Some((to, Ok([at, ..]))) = walks_to.zip(Some(self.world.actor_position(actor))) {
                let stride = (to - at).clamp(-step.as_secs_f64(), step.as_secs_f64());
                self.world.move_actor(actor, [at + stride, 0.0, 0.0]).unwrap();
            }
        }
        self.world.tick(step);
        self.listen();
        for Running { ticket, ends, fails, .. } in self.running.clone() {
            if ends <= now + 1e-6 {
                _ = if fails { self.world.fail(ticket) } else { self.world.finish(ticket) };
                self.listen();
            }
        }
        // Whoever has just arrived is cast.
        self.world.tick(Duration::ZERO);
        self.listen();
    }

    fn listen(&mut self) {
        let mut events = Events::new();
        self.world.take_events(&mut events);
        for event in events.iter() {
            let words = self.words(event);
            self.story.extend(words.map(|words| (self.now(), words)));
            match event {
                Event::Started { .. } => self.start(event),
                Event::Finished { ticket, .. }
                | Event::Failed { ticket, .. }
                | Event::Cancelled { ticket, .. } => {
                    self.running.retain(|running| running.ticket != ticket);
                }
                _ => {}
            }
        }
    }

    fn start(&mut self, event: Event) {
        let Event::Started { ticket, actor, action, args, site, elapsed, .. } = event else {
            return;
        };
        assert!(self.running.iter().all(|running| running.actor != actor), "two actions at once");
        let (seconds, walks_to) = match (self.world.program().length_of(site.script, action), args)
        {
            (Some(Length::Seconds([seconds, _])), _) => (seconds - elapsed, None),
            (_, [Value::Location(place)])
                if let (Ok(([to, ..], _)), Ok([at, ..])) =
                    (self.world.area(*place), self.world.actor_position(actor)) =>
            {
                ((to - at).abs(), Some(to))
            }
            _ => (1.0 - elapsed, None),
        };
        self.walks += usize::from(walks_to.is_some());
        let fails = walks_to.is_some()
            && self.bad_walks.is_some_and(|every| self.walks.is_multiple_of(every));
        let ends = self.now() + if fails { seconds / 2.0 } else { seconds };
        self.running.push(Running { ticket, actor, ends, walks_to, fails });
    }

    fn words(&self, event: Event) -> Option<String> {
        let word = |name| self.symbols.name(name).unwrap_or("?");
        let thing = |value: Value| match value {
            Value::Symbol(name) => word(name).to_owned(),
            Value::Number(number) => number.to_string(),
            Value::Text(text) => self.world.program().text(text).unwrap().to_owned(),
            _ => self.things.iter().find(|it| it.1 == value).unwrap().0.clone(),
        };
        let (who, place) =
            (|actor| thing(Value::Actor(actor)), |place| thing(Value::Location(place)));
        Some(match event {
            Event::Started { actor, action, args, .. } => {
                let words = [who(actor), word(action).to_owned()].into_iter();
                words.chain(args.iter().copied().map(thing)).collect::<Vec<_>>().join(" ")
            }
            Event::Failed { actor, action, .. } => format!("{} fails {}", who(actor), word(action)),
            Event::Cancelled { actor, action, reason, .. } => {
                format!("{} {} {}", who(actor), word(action), reason.as_str())
            }
            Event::Joined { actor, location, .. } => {
                format!("{} joins {}", who(actor), place(location))
            }
            Event::Left { actor, location, reason, .. } => {
                format!("{} leaves {} {}", who(actor), place(location), reason.as_str())
            }
            Event::Fault { kind, .. } => format!("fault {}", kind.as_str()),
            _ => return None,
        })
    }
}
