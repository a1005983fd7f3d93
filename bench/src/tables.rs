//! Three actors and three chairs at each location, played by `tables.csv`.

use loiter_compiler::Compiler;
use loiter_runtime::{Event, Name, Program, Value};

use crate::Outcome;
use crate::host::Host;
use crate::measure::Workload;

pub const SCRIPT: &str = include_str!("../tables.csv");
/// Five minutes, by when the actors no longer get up all together.
pub const WARM_UP_TICKS: u32 = 18_000;

const SIT: Name = Name::ascii("sit");

pub struct Tables {
    pub host: Host,
    chairs: Vec<[f32; 2]>,
}

pub fn program() -> Outcome<Program> {
    let build = Compiler::new().source("tables.csv", SCRIPT).compile();
    Ok(Program::load(build.output().ok_or("tables.csv does not compile")?.bytecode())?)
}

/// Far enough apart that each location casts its own actors.
pub fn centre(location: usize) -> [f64; 2] {
    [location % 200, location / 200].map(|steps| steps as f64 * 40.0)
}

impl Tables {
    pub fn new(program: &Program, locations: usize) -> Outcome<Self> {
        let (mut host, mut chairs) = (Host::new(program), Vec::with_capacity(3 * locations));
        for [x, y] in (0..locations).map(centre) {
            let location = host.world.add_location([x, y, 0.0], 10.0, &[Name::new("tables")])?;
            for _ in 0..3 {
                let mut somewhere =
                    || [x - 5.0 + host.dice.up_to(10.0), y - 5.0 + host.dice.up_to(10.0), 0.0];
                let (chair, actor) = (somewhere(), somewhere());
                host.world.add_prop(location, Name::new("chair"), chair)?;
                host.world.add_actor(actor, &[])?;
                chairs.push([chair[0] as f32, chair[1] as f32]);
            }
        }
        let mut tables = Self { host, chairs };
        tables.play(1)?;
        Ok(tables)
    }
}

impl Workload for Tables {
    fn play(&mut self, ticks: u32) -> Outcome<u64> {
        let frame = |_| {
            self.host.frame(|world, event| {
                if let Event::Started { actor, action: SIT, args: [Value::Prop(chair)], .. } = event
                {
                    let [x, y] = self.chairs[chair.index()].map(f64::from);
                    _ = world.move_actor(actor, [x, y, 0.0]);
                }
            })
        };
        Ok((0..ticks).map(frame).sum())
    }
}
