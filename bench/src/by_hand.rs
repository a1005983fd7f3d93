//! The tables as an event-driven state machine: as fast as this behaviour can be.

use crate::Outcome;
use crate::host::{Dice, Wheel};
use crate::measure::Workload;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Sit,
    Talk,
    Listen,
    Stand,
}

#[derive(Clone, Copy)]
struct Sitter {
    at: [f32; 2],
    action: Option<Action>,
    target: u8,
    chair: u8,
    /// The tick at which it gets up, if it is sitting.
    sits_until: Option<std::num::NonZeroU32>,
}

struct Table {
    sitters: [Sitter; 3],
    chairs: [[f32; 2]; 3],
    taken: [bool; 3],
    talker: Option<u8>,
}

pub struct ByHand {
    tables: Vec<Table>,
    /// Each is a table's index times 4, plus a sitter's.
    wheel: Wheel<u32>,
    dice: Dice,
}

impl ByHand {
    pub fn new(locations: usize) -> Self {
        let mut dice = Dice::new();
        let mut somewhere = |()| [(); 2].map(|()| dice.up_to(10.0) as f32);
        let sitter = |at| Sitter { at, action: None, target: 0, chair: 0, sits_until: None };
        let table = |_| Table {
            sitters: [(); 3].map(&mut somewhere).map(sitter),
            chairs: [(); 3].map(&mut somewhere),
            taken: [false; 3],
            talker: None,
        };
        let mut by_hand =
            Self { tables: (0..locations).map(table).collect(), wheel: Wheel::new(), dice };
        (0..locations).for_each(|table| _ = by_hand.think(table));
        by_hand
    }

    fn think(&mut self, index: usize) -> u64 {
        let (table, mut started) = (&mut self.tables[index], 0);
        for me in 0..3 {
            if table.sitters[me].action.is_none()
                && let Some((action, target)) = table.choose(me, self.wheel.now, &mut self.dice)
            {
                (table.sitters[me].action, table.sitters[me].target) = (Some(action), target);
                self.wheel.add((index * 4 + me) as u32, &mut self.dice);
                started += 1;
            }
        }
        started
    }
}

impl Table {
    fn choose(&mut self, me: usize, now: u32, dice: &mut Dice) -> Option<(Action, u8)> {
        let Some(until) = self.sitters[me].sits_until else {
            let [x, y] = self.sitters[me].at;
            let distance = |&chair: &usize| {
                (self.chairs[chair][0] - x).powi(2) + (self.chairs[chair][1] - y).powi(2)
            };
            let chair = (0..3)
                .filter(|&chair| !self.taken[chair])
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            (self.taken[chair], self.sitters[me].chair) = (true, chair as u8);
            return Some((Action::Sit, chair as u8));
        };
        if now >= until.get() {
            return Some((Action::Stand, 0));
        }
        let seated =
            || (0..3u8).filter(|&other| self.sitters[usize::from(other)].sits_until.is_some());
        let talker = match self.talker {
            None if seated().count() >= 2 => seated().nth(dice.below(seated().count()))?,
            talker => talker?,
        };
        self.talker = Some(talker);
        if usize::from(talker) != me {
            return Some((Action::Listen, talker));
        }
        let other =
            seated().filter(|&other| other != talker).nth(dice.below(seated().count() - 1))?;
        Some((Action::Talk, other))
    }

    fn finish(&mut self, me: usize, now: u32, dice: &mut Dice) {
        let sitter = &mut self.sitters[me];
        match sitter.action.take() {
            Some(Action::Talk) => self.talker = None,
            Some(Action::Sit) => {
                sitter.at = self.chairs[usize::from(sitter.chair)];
                sitter.sits_until = (now + 3600 + dice.below(3601) as u32).try_into().ok();
            }
            Some(Action::Stand) => {
                (self.taken[usize::from(sitter.chair)], sitter.sits_until) = (false, None);
                self.talker = self.talker.filter(|&talker| usize::from(talker) != me);
            }
            Some(Action::Listen) | None => {}
        }
    }
}

impl Workload for ByHand {
    fn play(&mut self, ticks: u32) -> Outcome<u64> {
        let mut started = 0;
        for _ in 0..ticks {
            self.wheel.now += 1;
            let mut due = std::mem::take(self.wheel.due());
            for key in due.drain(..).map(|key| key as usize) {
                self.tables[key / 4].finish(key % 4, self.wheel.now, &mut self.dice);
                started += self.think(key / 4);
            }
            *self.wheel.due() = due;
        }
        Ok(started)
    }
}
