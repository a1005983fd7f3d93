//! The city on Loiter, with a game that plays the actions on a wheel as `city.lua` does.

use std::path::Path;
use std::time::Duration;

use loiter_compiler::Compiler;
use loiter_runtime::bytecode::Length;
use loiter_runtime::{ActorId, Event, Events, Holder, Name, Program, Ticket, Value, World};

use super::layout::Layout;
use super::{ACTIONS, City, Counts, DAY, FIRST_HOUR, HOUR};
use crate::Outcome;
use crate::host::{Dice, FRAME};

const SLOTS: usize = 16_384;
const TICKS_A_METRE: f64 = 60.0 / 1.4;
const RADIUS: f64 = 4.0;
const RAIN_BEGINS: u32 = (15 - FIRST_HOUR) * HOUR;
const RAIN_ENDS: u32 = RAIN_BEGINS + HOUR;
const WEATHER: Name = Name::ascii("weather");
const RAIN: Value = Value::Symbol(Name::ascii("rain"));

pub struct Scripts {
    program: Program,
    routine: Name,
    names: [Name; ACTIONS.len()],
    /// The least and the most ticks that each action lasts. A walk has none.
    pub ticks: [[usize; 2]; ACTIONS.len()],
}

pub struct Game<'a> {
    pub world: World,
    scripts: &'a Scripts,
    now: u32,
    dice: Dice,
    events: Events,
    counts: Counts,
    places: Vec<[f64; 2]>,
    bodies: Vec<Body>,
    /// The actions that end in each tick, each with its actor if it is a walk.
    wheel: Vec<Vec<(Ticket, Option<ActorId>)>>,
    due: Vec<Ticket>,
}

/// It stays where it is until a walk is over.
struct Body {
    at: [f64; 2],
    spot: [f64; 2],
    /// Its action, if that is a walk, and to which place.
    walk: Option<(Ticket, usize)>,
}

impl Scripts {
    pub fn compile() -> Outcome<Self> {
        Self::of(&["city"], "citizen")
    }

    pub fn watchful() -> Outcome<Self> {
        Self::of(&["city", "watchful.rules"], "watchful")
    }

    fn of(paths: &[&str], routine: &str) -> Outcome<Self> {
        let paths = paths.iter().map(|path| Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
        let build = paths.fold(Compiler::new(), Compiler::path).compile();
        let problems: String = build.diagnostics().iter().map(|it| it.render(false)).collect();
        let program = Program::load(build.output().ok_or(problems)?.bytecode())?;
        let names = ACTIONS.map(Name::new);
        let ticks = names.map(|action| {
            match program.scripts().find_map(|script| program.length_of(script, action)) {
                Some(Length::Seconds(range)) => range.map(|seconds| (seconds * 60.0) as usize),
                _ => [0; 2],
            }
        });
        Ok(Self { program, routine: Name::new(routine), names, ticks })
    }
}

impl<'a> Game<'a> {
    pub fn new(scripts: &'a Scripts, layout: &Layout) -> Outcome<Self> {
        let mut world = World::new(scripts.program.clone(), 1);
        world.set_time_of_day(0, FIRST_HOUR.into())?;
        let locations = (layout.places.iter())
            .map(|&(script, [x, y])| world.add_location([x, y, 0.0], RADIUS, &[Name::new(script)]));
        let locations = locations.collect::<Result<Vec<_>, _>>()?;
        let mut bodies = Vec::with_capacity(layout.citizens.len());
        for citizen in &layout.citizens {
            let at = beside(layout.places[citizen.home].1, citizen.spot);
            let tag = citizen.is_outdoor.then(|| Name::new("outdoor"));
            let actor = world.add_actor([at[0], at[1], 0.0], tag.as_slice())?;
            for (fact, place) in [("home", citizen.home), ("job", citizen.job)] {
                let args = [actor.into(), Value::Location(locations[place])];
                world.raise(actor, Name::new(fact), &args)?;
            }
            world.set_counter(actor, Name::new("endurance"), &[actor.into()], citizen.endurance)?;
            world.set_routine(actor, Some(scripts.routine))?;
            bodies.push(Body { at, spot: citizen.spot, walk: None });
        }
        Ok(Self {
            world,
            scripts,
            now: 0,
            dice: Dice::new(),
            events: Events::new(),
            counts: Counts::default(),
            places: layout.places.iter().map(|place| place.1).collect(),
            bodies,
            wheel: vec![Vec::new(); SLOTS],
            due: Vec::new(),
        })
    }

    /// Skips some hours, and gives the number of actions that the game is handed afterwards.
    pub fn skip(&mut self, hours: u32) -> Outcome<usize> {
        self.world.skip(Duration::from_secs((hours * HOUR / 60).into()))?;
        self.world.take_events(&mut self.events);
        Ok(self.events.iter().filter(|event| matches!(event, Event::Started { .. })).count())
    }

    fn tick(&mut self) -> Outcome {
        self.now += 1;
        match self.now % DAY {
            RAIN_BEGINS => _ = self.world.raise(Holder::World, WEATHER, &[RAIN])?,
            RAIN_ENDS => _ = self.world.consume(Holder::World, WEATHER, &[Some(RAIN)])?,
            _ => {}
        }
        self.world.tick(FRAME);
        // A walk that this tick has cancelled must not move anyone.
        self.hear()?;
        for (ticket, walker) in self.wheel[self.now as usize % SLOTS].drain(..) {
            if let Some(actor) = walker
                && let body = &mut self.bodies[actor.index()]
                && let Some((_, place)) = body.walk.take_if(|walk| walk.0 == ticket)
            {
                body.at = beside(self.places[place], body.spot);
                self.world.move_actor(actor, [body.at[0], body.at[1], 0.0])?;
            }
            self.due.push(ticket);
        }
        if !self.due.is_empty() {
            self.world.finish_all(&self.due);
            self.due.clear();
        }
        self.hear()
    }

    #[inline]
    fn hear(&mut self) -> Outcome {
        if !self.world.has_events() {
            return Ok(());
        }
        self.world.take_events(&mut self.events);
        for event in self.events.iter() {
            match event {
                Event::Started { ticket, actor, action, args, .. } => {
                    let kind = self.scripts.names.iter().position(|&name| name == action);
                    let kind = kind.ok_or("an action has no length")?;
                    self.counts[kind] += 1;
                    let (ticks, walker) = if let [Value::Location(place)] = args {
                        let body = &mut self.bodies[actor.index()];
                        body.walk = Some((ticket, place.index()));
                        (ticks_between(body.at, self.places[place.index()]), Some(actor))
                    } else {
                        let [least, most] = self.scripts.ticks[kind];
                        (least + self.dice.below(most - least + 1), None)
                    };
                    self.wheel[(self.now as usize + ticks) % SLOTS].push((ticket, walker));
                }
                Event::Cancelled { actor, .. } => self.bodies[actor.index()].walk = None,
                Event::Failed { .. } | Event::Fault { .. } => {
                    return Err(format!("the city went wrong: {event:?}").into());
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl City for Game<'_> {
    fn play(&mut self, ticks: u32) -> Outcome {
        (0..ticks).try_for_each(|_| self.tick())
    }

    fn counts(&self) -> Outcome<Counts> {
        Ok(self.counts)
    }
}

fn beside(centre: [f64; 2], spot: [f64; 2]) -> [f64; 2] {
    [centre[0] + spot[0], centre[1] + spot[1]]
}

fn ticks_between(from: [f64; 2], to: [f64; 2]) -> usize {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    (((x * x + y * y).sqrt() * TICKS_A_METRE).ceil() as usize).clamp(1, SLOTS - 1)
}
