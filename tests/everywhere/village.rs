//! Plays a day of the village on the runtime itself. The tests of the web and Godot
//! bindings make the same calls in `village.js` and `village.gd`, and `compare` checks that all three tell one story.
//!
//! `everywhere FOLDER NAME [SAVE]` writes NAME.txt, NAME.noon and NAME.end there. With a save it plays on from
//! noon. It also writes what the other two need: the build, and the village as JSON.
//!
//! The game keeps no state of its own. An action ends at a step that depends on its actor and its name.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use loiter_compiler::Compiler;
use loiter_formatter::Formatter;
use loiter_project::Production;
use loiter_project::stage::{Argument, Entity, Holder as Owner, Statement};
use loiter_runtime::{ActorId, Event, Events, Holder, LocationId, Name, Ticket, Up, Value, World};
use serde_json::{Value as Json, json};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const VILLAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/village");
const NOON: usize = 1440;
const DAY: usize = 5760;

struct Game<'a> {
    village: &'a Production,
    world: World,
    /// The locations, the props and the actors. A thing's key is its place here, from 1.
    things: Vec<Value>,
    actors: Vec<ActorId>,
    /// For each actor: its ticket, the length of its action's name, and where that leads.
    playing: Vec<Option<(Ticket, usize, Option<LocationId>)>>,
    story: String,
}

fn main() -> Outcome {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [folder, name, save @ ..] = &arguments[..] else {
        return Err("give a folder and a name".into());
    };
    let write = |file: &str, content: &[u8]| fs::write(Path::new(folder).join(file), content);
    let village =
        loiter_project::load(Path::new(VILLAGE), None, None).content.ok_or("no village")?;
    let build = Compiler::new().path(VILLAGE).compile();
    let output = build.output().ok_or("no build")?;
    write("village.loiter", output.bytecode())?;
    write("village.loiter.sym", output.symbols())?;
    write("village.json", described(&village).to_string().as_bytes())?;

    let mut game = Game::new(&village)?;
    if let [save] = save {
        let mut events = Events::new();
        game.world.restore(&fs::read(save)?)?;
        game.world.running_actions(&mut events);
        game.hear(0, &events)?;
        game.story.clear();
    }
    for step in if save.is_empty() { 0 } else { NOON }..DAY {
        if step == NOON {
            write(&format!("{name}.noon"), &game.world.save()?)?;
        }
        game.play(step)?;
    }
    write(&format!("{name}.end"), &game.world.save()?)?;
    Ok(write(&format!("{name}.txt"), game.story.as_bytes())?)
}

fn first_facts(village: &Production) -> impl Iterator<Item = &Statement> {
    let stage = &village.stage;
    stage.facts.iter().chain(stage.actors.iter().flat_map(|actor| &actor.profile.facts))
}

/// An argument's or a holder's place among the things.
fn index_of(village: &Production, argument: Argument) -> Option<usize> {
    let (locations, props) = (village.stage.locations.len(), village.stage.props.len());
    match argument {
        Argument::Place(index) => Some(index),
        Argument::Entity(Entity::Prop(index)) => Some(locations + index),
        Argument::Entity(Entity::Actor(index)) => Some(locations + props + index),
        Argument::Plain(_) | Argument::Any => None,
    }
}

fn holder_of(village: &Production, fact: &Statement) -> Option<usize> {
    match fact.holder {
        Owner::World => None,
        Owner::Location(index) => Some(index),
        Owner::Actor(index) => index_of(village, Argument::Entity(Entity::Actor(index))),
    }
}

fn described(village: &Production) -> Json {
    let stage = &village.stage;
    let words = |names: &[Name]| names.iter().map(|&it| village.name(it)).collect::<Vec<_>>();
    let argument = |&it: &Argument| match it {
        Argument::Plain(Value::Symbol(word)) => json!(village.name(word)),
        _ => json!(index_of(village, it)),
    };
    let locations = stage.locations.iter();
    let locations = locations
        .map(|it| json!({"at": it.at, "radius": it.radius, "scripts": words(&it.scripts)}));
    let props = stage
        .props
        .iter()
        .map(|it| json!({"at": it.at, "kind": village.name(it.kind), "location": it.location}));
    let actors = stage.actors.iter().map(|actor| &actor.profile).map(|it| {
        json!({"at": it.at, "tags": words(&it.tags), "routine": it.routine.map(|name| village.name(name))})
    });
    let facts = first_facts(village).map(|it| {
        let (args, count): (Json, _) = (it.args.iter().map(argument).collect(), it.assignment.map(|it| it.1));
        json!({"holder": holder_of(village, it), "name": village.name(it.name), "args": args, "count": count})
    });
    json!({"things": locations.chain(props).chain(actors).collect::<Json>(), "facts": facts.collect::<Json>()})
}

impl<'a> Game<'a> {
    fn new(village: &'a Production) -> Outcome<Self> {
        const AHEAD: [f64; 3] = [0.0, 0.0, -1.0];
        let (stage, mut world) = (&village.stage, World::new(village.program.clone(), 7));
        // As in Godot, since a save says which axis is up.
        world.set_up(Up::Y);
        let (mut things, mut locations, mut actors) = (Vec::<Value>::new(), Vec::new(), Vec::new());
        for it in &stage.locations {
            locations.push(world.add_location(it.at, it.radius, &it.scripts)?);
            things.extend(locations.last().map(|&it| Value::from(it)));
        }
        for it in &stage.props {
            let prop = world.add_prop(locations[it.location], it.kind, it.at)?;
            world.face_prop(prop, AHEAD)?;
            things.push(prop.into());
        }
        for it in stage.actors.iter().map(|actor| &actor.profile) {
            let actor = world.add_actor(it.at, &it.tags)?;
            world.face_actor(actor, AHEAD)?;
            world.set_routine(actor, it.routine)?;
            actors.push(actor);
            things.push(actor.into());
        }
        (1..).zip(&things).try_for_each(|(key, &thing)| world.set_key(thing, Some(key)))?;
        world.set_time_of_day(0, 6.0)?;
        for fact in first_facts(village) {
            let holder = match holder_of(village, fact).map(|index| things[index]) {
                Some(Value::Actor(actor)) => actor.into(),
                Some(Value::Location(location)) => location.into(),
                _ => Holder::World,
            };
            let value = |&it: &Argument| match it {
                Argument::Plain(value) => Some(value),
                _ => index_of(village, it).map(|index| things[index]),
            };
            let args: Vec<Value> = fact.args.iter().filter_map(value).collect();
            match fact.assignment {
                Some((_, count)) => world.set_counter(holder, fact.name, &args, count)?,
                None => world.raise(holder, fact.name, &args)?,
            };
        }
        let playing = vec![None; actors.len()];
        Ok(Self { village, world, things, actors, playing, story: String::new() })
    }

    fn play(&mut self, step: usize) -> Outcome {
        let (world, weather, rain) =
            (&mut self.world, Name::new("weather"), Value::from(Name::new("rain")));
        for (index, (&actor, playing)) in self.actors.iter().zip(&self.playing).enumerate() {
            let Some((ticket, _, goal)) =
                playing.filter(|it| (step + index).is_multiple_of(4 + 3 * it.1))
            else {
                continue;
            };
            if (step + index).is_multiple_of(37) {
                world.fail(ticket);
                continue;
            } else if let Some(goal) = goal {
                world.move_actor(actor, world.area(goal)?.0)?;
            }
            world.finish(ticket);
        }
        if step.is_multiple_of(20) {
            let (turn, count) = (step / 20, self.actors.len());
            world.set_unseen(self.actors[turn % count], (turn / count + turn % count) % 2 == 0)?;
        }
        match step {
            2160 => _ = world.raise(Holder::World, weather, &[rain])?,
            2400 => _ = world.consume(Holder::World, weather, &[Some(rain)])?,
            _ => {}
        }
        let mut events = Events::new();
        world.tick(Duration::from_millis(250));
        world.take_events(&mut events);
        self.hear(step, &events)
    }

    fn hear(&mut self, step: usize, events: &Events) -> Outcome {
        for event in events.iter() {
            let name = |name| self.village.name(name);
            let (actor, words) = match event {
                Event::Joined { actor, location, role, .. } => {
                    (actor, format!("joined {} {}", self.shown(location.into()), name(role)))
                }
                Event::Left { actor, location, reason, .. } => {
                    (actor, format!("left {} {}", self.shown(location.into()), reason.as_str()))
                }
                Event::Finished { actor, reason, .. } => {
                    (actor, format!("finished {}", reason.as_str()))
                }
                Event::Failed { actor, reason, .. } => {
                    (actor, format!("failed {}", reason.as_str()))
                }
                Event::Cancelled { actor, reason, .. } => {
                    (actor, format!("cancelled {}", reason.as_str()))
                }
                Event::Started { actor, action, args, elapsed, .. } => {
                    let formatter = Formatter::new(&self.world, None);
                    let line = event.line().and_then(|it| {
                        formatter.fill(it.text, it.values(), |it| Some(self.shown(it)))
                    });
                    let args: Vec<String> = args.iter().map(|&it| self.shown(it)).collect();
                    let (args, elapsed) = (args.join(","), self.shown(elapsed.into()));
                    (
                        actor,
                        format!(
                            "started {}({args}) {elapsed} {}",
                            name(action),
                            line.unwrap_or_default()
                        ),
                    )
                }
                _ => continue,
            };
            let playing = &mut self.playing[actor.index()];
            match event {
                Event::Started { ticket, action, args, .. } => {
                    let goal = args
                        .iter()
                        .find_map(|it| if let Value::Location(at) = *it { Some(at) } else { None });
                    *playing = Some((ticket, self.village.name(action).len(), goal));
                }
                Event::Joined { .. } | Event::Left { .. } => {}
                _ => *playing = None,
            }
            let actor = self.shown(actor.into());
            writeln!(self.story, "{step} {actor} {words}")?;
        }
        Ok(())
    }

    fn shown(&self, value: Value) -> String {
        match value {
            Value::Number(number) => (number * 1e6).round().to_string(),
            Value::Symbol(word) => self.village.name(word).into_owned(),
            Value::Text(text) => format!("text{}", text.to_bits()),
            _ => format!(
                "thing{}",
                self.things.iter().position(|&it| it == value).unwrap_or(usize::MAX)
            ),
        }
    }
}
