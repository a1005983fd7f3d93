//! The stage's ticks, and what is due at each.

use std::collections::BTreeMap;

use loiter_project::stage::Time;

/// The number of a tick, from 0.
pub(crate) type Tick = u64;

#[derive(Clone, Copy)]
pub(crate) struct Ticks {
    /// In microseconds, but not rounded, so that 60 steps of a 60th make a second.
    step: f64,
    per_microsecond: f64,
}

/// Things that are due at some tick, in the order they were added.
#[derive(Clone)]
pub(crate) struct Agenda<T> {
    /// The next ticks, each at its number modulo the length.
    near: Box<[Vec<T>; NEAR as usize]>,
    near_count: usize,
    far: BTreeMap<Tick, Vec<T>>,
    /// The first tick that has not been taken.
    first: Tick,
}

const NEAR: Tick = 1024;

impl Ticks {
    pub fn new(step_seconds: f64) -> Self {
        Self { step: step_seconds * 1e6, per_microsecond: 1e-6 / step_seconds }
    }

    #[inline]
    pub fn time(self, tick: Tick) -> Time {
        // Signed numbers convert in one instruction.
        (tick as i64 as f64 * self.step + 0.5) as i64 as Time
    }

    /// The first tick that is not before `time`.
    #[inline]
    pub fn reaching(self, time: Time) -> Tick {
        let estimate = (time as i64 as f64 - 0.5) * self.per_microsecond;
        let tick = estimate as i64;
        // Only close to a tick can rounding put the estimate on the wrong side of it.
        if (0.01..0.99).contains(&(estimate - tick as f64)) && estimate < 1e12 {
            tick as Tick + 1
        } else {
            self.search_for(time)
        }
    }

    #[cold]
    fn search_for(self, time: Time) -> Tick {
        let mut tick = (time.saturating_sub(1) as f64 * self.per_microsecond) as Tick;
        while self.time(tick) < time {
            tick += 1;
        }
        tick
    }
}

impl<T> Default for Agenda<T> {
    fn default() -> Self {
        Self {
            near: Box::new([const { Vec::new() }; _]),
            near_count: 0,
            far: BTreeMap::new(),
            first: 0,
        }
    }
}

impl<T> Agenda<T> {
    /// What is due at a tick that has been taken is due at the next.
    #[inline(always)]
    pub fn add(&mut self, tick: Tick, item: T) {
        let tick = tick.max(self.first);
        if tick - self.first < NEAR {
            self.near[(tick % NEAR) as usize].push(item);
            self.near_count += 1;
        } else {
            self.add_far(tick, item);
        }
    }

    #[cold]
    fn add_far(&mut self, tick: Tick, item: T) {
        self.far.entry(tick).or_default().push(item);
    }

    #[cold]
    pub fn remove(&mut self, item: &T)
    where
        T: PartialEq,
    {
        let lists = self.near.iter_mut().chain(self.far.values_mut());
        lists.for_each(|list| list.retain(|other| other != item));
        self.near_count = self.near.iter().map(Vec::len).sum();
    }

    /// Whether something is sure to be due at the first tick that has not been taken.
    #[inline]
    pub fn is_due_next(&self) -> bool {
        !self.near[(self.first % NEAR) as usize].is_empty()
    }

    /// Takes a tick if nothing is due at any, and says whether it did.
    #[inline]
    pub fn skip_if_empty(&mut self, tick: Tick) -> bool {
        let is_empty = self.near_count == 0 && self.far.is_empty();
        if is_empty {
            self.first = tick + 1;
        }
        is_empty
    }

    #[inline]
    pub fn next(&self) -> Option<Tick> {
        let mut near = (self.first..self.first + NEAR).take_while(|_| self.near_count > 0);
        let near = near.find(|tick| !self.near[(tick % NEAR) as usize].is_empty());
        near.into_iter().chain(self.far.keys().next().copied()).min()
    }

    /// Replaces the content of `due`. No tick before this one may have anything left.
    #[inline]
    pub fn take(&mut self, tick: Tick, due: &mut Vec<T>) {
        self.first = tick + 1;
        due.clear();
        if !self.far.is_empty() {
            due.extend(self.far.remove(&tick).into_iter().flatten());
        }
        if self.near_count > 0 {
            let near = &mut self.near[(tick % NEAR) as usize];
            self.near_count -= near.len();
            if due.is_empty() { std::mem::swap(due, near) } else { due.append(near) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn things_come_due_in_the_order_they_were_added() {
        let (mut agenda, mut due, mut seen) = (Agenda::default(), Vec::new(), Vec::new());
        agenda.add(2000, "far");
        agenda.add(1500, "first");
        while let Some(tick) = agenda.next() {
            agenda.take(tick, &mut due);
            seen.push((tick, due.join(" ")));
            if tick == 1500 {
                agenda.add(2000, "near");
                agenda.add(7, "late");
            }
        }
        assert_eq!(
            seen,
            [(1500, "first".into()), (1501, "late".into()), (2000, "far near".into())]
        );
    }

    #[test]
    fn the_quick_estimate_of_a_tick_agrees_with_a_search() {
        for step in [1e-6, 3e-6, 0.001, 0.016_667, 1.0 / 60.0, 0.1, 7.0] {
            let ticks = Ticks::new(step);
            let around = |tick| ticks.time(tick).saturating_sub(200)..ticks.time(tick) + 200;
            for time in [0, 1, 2, 59, 1_000_003, 99_999_999].into_iter().flat_map(around) {
                assert_eq!(ticks.reaching(time), ticks.search_for(time), "{step} {time}");
            }
        }
    }

    #[test]
    fn a_step_that_is_no_whole_microsecond_does_not_drift() {
        let ticks = Ticks::new(1.0 / 60.0);
        assert_eq!(ticks.time(216_000), 3_600_000_000);
        assert_eq!([0, 1, 16_667, 16_668].map(|time| ticks.reaching(time)), [0, 1, 1, 2]);
    }
}
