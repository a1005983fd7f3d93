//! A tiny game that embeds the runtime: `cargo run --example game_loop`.

use std::error::Error;
use std::time::Duration;

use loiter_compiler::Compiler;
use loiter_runtime::{Event, Events, Holder, Name, Program, Symbols, Ticket, World};

const FRAME: Duration = Duration::from_micros(16_667);
const EAT: Name = Name::ascii("eat");

fn main() -> Result<(), Box<dyn Error>> {
    // A real game runs `loiter build` beforehand, ships the bytes and leaves the compiler out.
    let cafe = include_bytes!("../scripts/cafe/cafe.xlsx");
    let build = Compiler::new().source("cafe.xlsx", cafe).compile();
    let output = build.output().ok_or("the cafe does not compile")?;
    let program = Program::load(output.bytecode())?;
    let symbols = Symbols::load(output.symbols(), &program)?;

    let mut world = World::new(program, 7);
    let terrace = world.add_location([0.0, 0.0, 0.0], 10.0, &[Name::new("cafe")])?;
    world.add_prop(terrace, Name::new("counter"), [0.0, 4.0, 0.0])?;
    world.add_actor([0.0, 4.0, 0.0], &[Name::new("staff")])?;
    for x in [-1.0, 1.0] {
        world.add_prop(terrace, Name::new("chair"), [x, 0.0, 0.0])?;
        world.add_actor([x, -5.0, 0.0], &[])?;
    }

    let mut events = Events::new();
    let mut animations: Vec<(Ticket, Duration)> = Vec::new();
    while world.now() < Duration::from_secs(90) {
        world.tick(FRAME);
        let now = world.now();
        if now > Duration::from_secs(75) {
            world.raise(Holder::World, Name::new("weather"), &[Name::new("rain").into()])?;
        }
        for (ticket, _) in animations.extract_if(.., |(_, ends)| *ends <= now) {
            world.finish(ticket);
        }

        world.take_events(&mut events);
        for event in events.iter() {
            match event {
                Event::Started { ticket, actor, action, .. } => {
                    let name = symbols.name(action).unwrap_or("?");
                    println!("{:5.1}  actor {} plays {name}", now.as_secs_f64(), actor.index());
                    let seconds = if action == EAT { 12 } else { 3 };
                    animations.push((ticket, now + Duration::from_secs(seconds)));
                }
                // The scene can end an action before its animation is over.
                Event::Finished { ticket, .. }
                | Event::Failed { ticket, .. }
                | Event::Cancelled { ticket, .. } => {
                    animations.retain(|playing| playing.0 != ticket)
                }
                Event::Fault { kind, site, .. } => {
                    eprintln!("{kind:?} at {:?}", symbols.cell(site))
                }
                _ => {}
            }
        }
    }
    Ok(())
}
