//! Where the stage's actors are, and where they are walking.

use std::collections::BTreeMap;

use loiter_project::geometry::{distance, part_way};
use loiter_project::stage::{Point, Time, micros};

#[derive(Clone)]
pub(crate) struct Motion {
    /// By the actor's index in the stage.
    positions: Vec<Point>,
    walks: BTreeMap<usize, Walk>,
}

#[derive(Clone)]
struct Walk {
    from: Point,
    to: Point,
    starts: Time,
    ends: Time,
    /// Whether its action is over when it gets there.
    is_a_journey: bool,
}

impl Motion {
    pub fn new(positions: Vec<Point>) -> Self {
        Self { positions, walks: BTreeMap::new() }
    }

    pub fn add(&mut self, at: Point) {
        self.positions.push(at);
    }

    pub fn position(&self, actor: usize) -> Point {
        self.positions[actor]
    }

    pub fn is_still(&self) -> bool {
        self.walks.is_empty()
    }

    pub fn place(&mut self, actor: usize, at: Point) {
        self.halt(actor);
        self.positions[actor] = at;
    }

    #[inline]
    pub fn halt(&mut self, actor: usize) {
        self.walks.remove(&actor);
    }

    /// Sets off in a straight line, to stop `gap` metres short. Gives the time of arrival.
    pub fn walk(&mut self, actor: usize, towards: Point, gap: f64, speed: f64, now: Time) -> Time {
        let from = self.positions[actor];
        let metres = distance(from, towards);
        if metres <= gap {
            return now;
        }
        let ends = now + micros(((metres - gap) / speed).min(loiter_project::LONGEST_SECONDS));
        let to = if gap > 0.0 { part_way(from, towards, 1.0 - gap / metres) } else { towards };
        self.walks.insert(actor, Walk { from, to, starts: now, ends, is_a_journey: false });
        ends
    }

    /// The same, for an action that is nothing but the walk.
    pub fn journey(
        &mut self,
        actor: usize,
        towards: Point,
        gap: f64,
        speed: f64,
        now: Time,
    ) -> Time {
        let ends = self.walk(actor, towards, gap, speed, now);
        self.walks.entry(actor).and_modify(|walk| walk.is_a_journey = true);
        ends
    }

    pub fn journeys_end(&self, actor: usize) -> Option<Point> {
        self.walks.get(&actor).filter(|walk| walk.is_a_journey).map(|walk| walk.to)
    }

    /// Brings every walk up to `now`, and tells `moved` of each new position.
    pub fn advance(&mut self, now: Time, mut moved: impl FnMut(usize, Point)) {
        if self.is_still() {
            return;
        }
        self.walks.retain(|&actor, walk| {
            let share = (now - walk.starts) as f64 / (walk.ends - walk.starts) as f64;
            self.positions[actor] =
                if now < walk.ends { part_way(walk.from, walk.to, share) } else { walk.to };
            moved(actor, self.positions[actor]);
            now < walk.ends
        });
    }
}
