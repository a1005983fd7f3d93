//! A game whose calls follow from the world alone, so that it can take up any save.
//!
//! The stories in the fixtures depend on these calls and on these words, so neither may change.

use std::fmt::Write;
use std::time::Duration;

use loiter_runtime::{Event, Events, Holder, Name, Value, World};

/// Plays one second, and leaves its events in the world.
pub fn play_a_second(world: &mut World) {
    let mut running = Events::new();
    world.running_actions(&mut running);
    world.tick(Duration::from_secs(1));
    let second = world.now().as_secs();
    for event in running.iter() {
        let Event::Started { ticket, .. } = event else { continue };
        match crc32fast::hash(&(ticket.to_bits() + (second << 48)).to_le_bytes()) % 31 {
            0 => _ = world.fail(ticket),
            1..=12 => _ = world.finish(ticket),
            _ => {}
        }
    }
    let symbol = |name| [Value::Symbol(Name::new(name))];
    let (weather, inn) = (Name::new("weather"), world.locations().next().unwrap());
    match second % 47 {
        5 | 6 => _ = world.raise(inn, Name::new("bell"), &symbol("ale")).unwrap(),
        11 => _ = world.raise(Holder::World, weather, &symbol("rain")).unwrap(),
        29 => _ = world.raise(Holder::World, weather, &symbol("thunder")).unwrap(),
        32 => _ = world.consume(Holder::World, weather, &[None]).unwrap(),
        38 => _ = world.set_counter(inn, Name::new("stock"), &symbol("cider"), 0.0).unwrap(),
        _ => {}
    }
}

/// The story of the next seconds, beginning with the events that the world still holds.
pub fn go_on(world: &mut World, seconds: u32) -> String {
    let (mut events, mut story) = (Events::new(), String::new());
    for _ in 0..seconds {
        world.take_events(&mut events);
        story += &tell(world, &events);
        play_a_second(world);
    }
    story
}

/// Cells are left out, since a compiler may number them as it likes.
pub fn tell(world: &World, events: &Events) -> String {
    let mut story = String::new();
    for event in events.iter() {
        let words = match event {
            Event::SceneStarted { location, script, .. } => format!("{location:?} plays {script}"),
            Event::SceneClosing { location, reason, .. } => {
                format!("{location:?} closes, {}", reason.as_str())
            }
            Event::SceneEnded { location, .. } => format!("{location:?} ends"),
            Event::Joined { actor, role, reason, .. } => {
                format!("{actor:?} joins as {role}, {}", reason.as_str())
            }
            Event::Left { actor, reason, .. } => format!("{actor:?} leaves, {}", reason.as_str()),
            Event::Started { ticket, actor, action, args, modifiers, .. } => {
                let modifiers: Vec<_> = modifiers.iter().map(|it| (it.name, it.args)).collect();
                format!("{actor:?} starts {} {action} {args:?} {modifiers:?}", ticket.to_bits())
            }
            Event::Finished { ticket, reason, .. } => {
                format!("{} finishes, {}", ticket.to_bits(), reason.as_str())
            }
            Event::Failed { ticket, reason, .. } => {
                format!("{} fails, {}", ticket.to_bits(), reason.as_str())
            }
            Event::Cancelled { ticket, reason, .. } => {
                format!("{} is cancelled, {}", ticket.to_bits(), reason.as_str())
            }
            Event::Entered { actor, state, .. } => format!("{actor:?} enters {state}"),
            _ => continue,
        };
        writeln!(story, "{} {words}", world.now().as_secs()).unwrap();
    }
    story
}
