//! What every game here has: dice, and a wheel of the actions that are playing.

use std::time::Duration;

use loiter_runtime::{Event, Events, Program, Ticket, World};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub const FRAME: Duration = Duration::from_nanos(16_666_667);

pub struct Dice(Pcg64Mcg);

/// Things that are due 2 to 6 seconds after they are added.
pub struct Wheel<T> {
    slots: Vec<Vec<T>>,
    pub now: u32,
}

pub struct Host {
    pub world: World,
    pub dice: Dice,
    /// Whether it calls `finish` for each ticket, and not `finish_all`.
    pub reports_singly: bool,
    wheel: Wheel<Ticket>,
    events: Events,
}

impl Dice {
    pub fn new() -> Self {
        Self(Pcg64Mcg::seed_from_u64(1))
    }

    pub fn below(&mut self, count: usize) -> usize {
        (((self.0.next_u64() >> 32) * count as u64) >> 32) as usize
    }

    pub fn up_to(&mut self, most: f64) -> f64 {
        self.below(1 << 24) as f64 / f64::from(1 << 24) * most
    }
}

impl<T> Wheel<T> {
    const SLOTS: usize = 512;

    pub fn new() -> Self {
        Self { slots: (0..Self::SLOTS).map(|_| Vec::new()).collect(), now: 0 }
    }

    pub fn add(&mut self, item: T, dice: &mut Dice) {
        self.slots[(self.now as usize + 120 + dice.below(241)) % Self::SLOTS].push(item);
    }

    pub fn due(&mut self) -> &mut Vec<T> {
        &mut self.slots[self.now as usize % Self::SLOTS]
    }
}

impl Host {
    pub fn new(program: &Program) -> Self {
        Self {
            world: World::new(program.clone(), 1),
            dice: Dice::new(),
            reports_singly: false,
            wheel: Wheel::new(),
            events: Events::new(),
        }
    }

    /// Plays one frame, and gives the number of actions started.
    pub fn frame(&mut self, mut hear: impl FnMut(&mut World, Event)) -> u64 {
        self.wheel.now += 1;
        self.world.tick(FRAME);
        if self.reports_singly {
            self.wheel.due().iter().for_each(|&ticket| _ = self.world.finish(ticket));
        } else {
            self.world.finish_all(self.wheel.due());
        }
        self.wheel.due().clear();
        self.world.take_events(&mut self.events);
        let mut started = 0;
        for event in self.events.iter() {
            if let Event::Started { ticket, .. } = event {
                self.wheel.add(ticket, &mut self.dice);
                started += 1;
            }
            hear(&mut self.world, event);
        }
        started
    }
}
