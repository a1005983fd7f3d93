//! The game of `cafe.c` on the runtime itself, to show that the bindings change nothing.
//!
//! `CAFE_CONSTANTS=/path/to/cafe.loiter.rs cargo run --example cafe --features cafe cafe.loiter SEED`

use std::time::Duration;

use loiter_runtime::{
    ActorId, Casting, Error, Event, Events, Holder, LocationId, Name, Program, Ticket, Value, World,
};

include!(env!("CAFE_CONSTANTS"));

const CHAIRS: u32 = 6;
const ACTORS: usize = 9;
const FRAMES: u64 = 7200;

struct Game {
    world: World,
    /// By actor, its ticket and the last frame of its animation.
    playing: [Option<(Ticket, u64)>; ACTORS],
    frame: u64,
    dice: u64,
    hash: u64,
    events: u64,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, seed] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: cafe cafe.loiter SEED".into());
    };
    let (program, dice) = (Program::load(&std::fs::read(path)?)?, seed.parse()?);
    let mut world = World::new(program.clone(), dice);
    let (terrace, last_guest) = populate(&mut world)?;
    let mut game = Game { world, playing: [None; _], frame: 0, dice, hash: 0, events: 0 };

    let (mut events, rain) = (Events::new(), Value::Symbol(symbols::RAIN));
    while game.frame < FRAMES {
        match game.frame {
            300 => game.world.remove_actor(last_guest)?,
            2000 => {
                let save = game.world.save()?;
                game.world = World::new(program.clone(), 0);
                game.world.restore(&save)?;
            }
            6000 => _ = game.world.raise(Holder::World, facts::WEATHER, &[rain])?,
            6600 => _ = game.world.consume(Holder::World, facts::WEATHER, &[Some(rain)])?,
            _ => {}
        }
        game.play_frame(&mut events)?;
        game.frame += 1;
    }
    let takings = game.world.counter(terrace, counters::TILL, &[])?;
    println!("{} events, {takings} in the till, hash {:016x}", game.events, game.hash);
    Ok(())
}

fn populate(world: &mut World) -> Result<(LocationId, ActorId), Error> {
    let terrace = world.add_location([0.0; 3], 10.0, &[scripts::CAFE])?;
    for chair in 0..CHAIRS {
        world.add_prop(terrace, props::CHAIR, [chair.into(), 0.0, 0.0])?;
    }
    world.add_prop(terrace, props::COUNTER, [0.0, 4.0, 0.0])?;
    let mut last = world.add_actor([0.0, 4.0, 0.0], &[tags::STAFF])?;
    world.set_casting(last, Casting::Assigned(terrace))?;
    for guest in 1..ACTORS {
        last = world.add_actor([guest as f64, -3.0, 0.0], &[])?;
    }
    Ok((terrace, last))
}

impl Game {
    fn play_frame(&mut self, events: &mut Events) -> Result<(), Error> {
        for (ticket, last_frame) in self.playing.into_iter().flatten() {
            if last_frame == self.frame {
                let report = if self.roll(20) == 0 { World::fail } else { World::finish };
                report(&mut self.world, ticket);
            }
        }
        self.world.tick(Duration::from_millis(50));
        self.world.take_events(events);
        for event in events.iter() {
            self.mix_event(event);
            match event {
                Event::Started { ticket, actor, action, args, .. } => {
                    let mut frames = 20 + self.roll(60);
                    match (action, args) {
                        (actions::SIT, [Value::Prop(chair)]) => {
                            self.world.move_actor(actor, [chair.index() as f64, 0.0, 0.0])?;
                        }
                        (actions::EAT, _) => frames += 300,
                        _ => {}
                    }
                    self.playing[actor.index()] = Some((ticket, self.frame + frames));
                }
                Event::Finished { actor, .. }
                | Event::Failed { actor, .. }
                | Event::Cancelled { actor, .. } => self.playing[actor.index()] = None,
                _ => {}
            }
        }
        Ok(())
    }

    fn roll(&mut self, sides: u64) -> u64 {
        self.dice = self.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.dice >> 33) % sides
    }

    fn mix(&mut self, numbers: impl IntoIterator<Item = u64>) {
        for number in numbers {
            self.hash = (self.hash ^ number).wrapping_mul(0x0100_0000_01b3);
        }
    }

    /// Kinds have the numbers that the C header gives them.
    fn mix_event(&mut self, event: Event) {
        let (index, id) = (|it: ActorId| it.index() as u64, |it: Name| u64::from(it.to_bits()));
        let (fields, reason) = match event {
            Event::SceneStarted { script, .. } => ([1, 0, 0, id(script), 0], ""),
            Event::SceneClosing { reason, .. } => ([2, 0, 0, 0, 0], reason.as_str()),
            Event::SceneEnded { script, .. } => ([3, 0, 0, id(script), 0], ""),
            Event::Joined { actor, role, reason, .. } => {
                ([4, 0, index(actor), id(role), 0], reason.as_str())
            }
            Event::Left { actor, reason, .. } => ([5, 0, index(actor), 0, 0], reason.as_str()),
            Event::Started { ticket, actor, action, site, .. } => {
                ([6, ticket.to_bits(), index(actor), id(action), site.cell.into()], "")
            }
            Event::Finished { ticket, actor, action, reason, .. } => {
                ([7, ticket.to_bits(), index(actor), id(action), 0], reason.as_str())
            }
            Event::Failed { ticket, actor, action, reason, .. } => {
                ([8, ticket.to_bits(), index(actor), id(action), 0], reason.as_str())
            }
            Event::Cancelled { ticket, actor, action, reason, .. } => {
                ([9, ticket.to_bits(), index(actor), id(action), 0], reason.as_str())
            }
            other => panic!("the cafe gave {other:?}"),
        };
        self.events += 1;
        self.mix([self.frame].into_iter().chain(fields).chain(reason.bytes().map(u64::from)));
        if let Event::Started { args, modifiers, .. } = event {
            self.mix(args.iter().flat_map(numbers));
            for modifier in modifiers.iter() {
                self.mix([id(modifier.name)]);
                self.mix(modifier.args.iter().flat_map(numbers));
            }
        }
    }
}

fn numbers(value: &Value) -> [u64; 2] {
    match *value {
        Value::Number(number) => [1, (number * 1000.0) as i64 as u64],
        Value::Symbol(name) => [2, name.to_bits().into()],
        Value::Text(text) => [3, text.to_bits()],
        Value::Actor(actor) => [4, actor.index() as u64],
        Value::Prop(prop) => [5, prop.index() as u64],
        other => panic!("the cafe gave {other:?}"),
    }
}
