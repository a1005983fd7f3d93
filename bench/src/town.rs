//! The shipped scenes on a grid of streets, with five actors for each location, all moved every tick.

use std::path::Path;

use loiter_compiler::Compiler;
use loiter_runtime::{ActorId, Casting, Event, LocationId, Name, Program, Value};

use crate::Outcome;
use crate::host::Host;
use crate::measure::Workload;

const BLOCK_METRES: f64 = 25.0;
const METRES_A_TICK: f64 = 1.4 / 60.0;

pub struct Town {
    host: Host,
    /// Locations along one side.
    side: usize,
    walkers: Vec<Walker>,
    /// Each with what it sells.
    shops: Vec<(LocationId, Name)>,
}

struct Walker {
    actor: ActorId,
    at: [f64; 2],
    to: [f64; 2],
    /// One that is in a scene, or works there, paces about instead of walking on.
    stays: bool,
    works_here: bool,
}

pub fn program() -> Outcome<Program> {
    let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts");
    let compiler = ["cafe", "shop", "conversation"]
        .map(|scene| scripts.join(scene))
        .into_iter()
        .fold(Compiler::new(), Compiler::path);
    Ok(Program::load(compiler.compile().output().ok_or("the scenes do not compile")?.bytecode())?)
}

impl Town {
    pub fn new(program: &Program, locations: usize) -> Outcome<Self> {
        let mut town = Self {
            host: Host::new(program),
            side: locations.isqrt(),
            walkers: Vec::with_capacity(5 * locations),
            shops: Vec::new(),
        };
        for index in 0..locations {
            let at =
                [index % town.side, index / town.side].map(|blocks| blocks as f64 * BLOCK_METRES);
            let (script, radius, chairs, staff, goods): (_, _, _, &[&str], _) = match index % 6 {
                0 | 3 => ("cafe", 10.0, 6, &["staff"], None),
                1 => ("bakery", 7.0, 0, &["baker", "menu"], Some("bun")),
                4 => ("fishmonger", 7.0, 0, &["fishmonger", "menu"], Some("crab")),
                _ => ("conversation", 6.0, 0, &[], None),
            };
            let world = &mut town.host.world;
            let location = world.add_location([at[0], at[1], 0.0], radius, &[Name::new(script)])?;
            for prop in (0..=chairs).filter(|_| !staff.is_empty()) {
                let kind = Name::new(if prop == 0 { "counter" } else { "chair" });
                world.add_prop(location, kind, [at[0] + f64::from(prop) - 3.0, at[1], 0.0])?;
            }
            for tag in (0..5).map(|place| staff.get(place)) {
                let actor = world
                    .add_actor([at[0], at[1], 0.0], &[Name::new(tag.unwrap_or(&"shopper"))])?;
                world.set_casting(
                    actor,
                    tag.map_or(Casting::Nearby, |_| Casting::Assigned(location)),
                )?;
                let at = at.map(|metres| {
                    metres + tag.map_or_else(|| town.host.dice.up_to(BLOCK_METRES), |_| 0.0)
                });
                town.walkers.push(Walker {
                    actor,
                    at,
                    to: at,
                    stays: tag.is_some(),
                    works_here: tag.is_some(),
                });
            }
            town.shops.extend(goods.map(|goods| (location, Name::new(goods))));
        }
        Ok(town)
    }

    fn walk(&mut self) -> Outcome {
        let Host { world, dice, .. } = &mut self.host;
        for Walker { actor, at, to, stays, .. } in &mut self.walkers {
            let [x, y] = [to[0] - at[0], to[1] - at[1]];
            let metres = (x * x + y * y).sqrt();
            if metres > METRES_A_TICK {
                *at = [at[0] + x / metres * METRES_A_TICK, at[1] + y / metres * METRES_A_TICK];
            } else {
                let mut next_block = || if *stays { 0.0 } else { dice.below(3) as f64 - 1.0 };
                let block = at.map(|metres| {
                    ((metres / BLOCK_METRES).round() + next_block()).clamp(0.0, self.side as f64)
                });
                *to = block.map(|block| block * BLOCK_METRES + dice.up_to(6.0) - 3.0);
            }
            world.move_actor(*actor, [at[0], at[1], 0.0])?;
        }
        Ok(())
    }

    /// At each shop, a click in the menu about every ten seconds.
    fn click(&mut self) -> Outcome {
        let Host { world, dice, .. } = &mut self.host;
        for _ in 0..(self.shops.len() + dice.below(600)) / 600 {
            let (shop, goods) = self.shops[dice.below(self.shops.len())];
            match dice.below(8) {
                0 => world.set_counter(shop, Name::ascii("stock"), &[Value::Symbol(goods)], 4.0)?,
                1 | 2 => world.raise(shop, Name::ascii("menu_closed"), &[])?,
                _ => world.raise(shop, Name::ascii("bought"), &[Value::Symbol(goods)])?,
            };
        }
        Ok(())
    }
}

impl Workload for Town {
    fn play(&mut self, ticks: u32) -> Outcome<u64> {
        let mut started = 0;
        for _ in 0..ticks {
            self.walk()?;
            self.click()?;
            started += self.host.frame(|_, event| {
                if let Event::Joined { actor, .. } | Event::Left { actor, .. } = event {
                    let walker = &mut self.walkers[actor.index()];
                    walker.stays = walker.works_here || matches!(event, Event::Joined { .. });
                    walker.to = walker.at;
                }
            });
        }
        Ok(started)
    }
}
