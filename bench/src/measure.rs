//! Runs workloads in turns, so that whatever else the machine does falls on all of them alike.

use std::time::{Duration, Instant};

use crate::Outcome;

const ROUNDS: usize = 15;

pub trait Workload {
    /// Plays some ticks of a 60th of a second, and gives the number of actions started.
    fn play(&mut self, ticks: u32) -> Outcome<u64>;
}

pub struct Contender {
    workload: Box<dyn Workload>,
    figures: Figures,
}

#[derive(Default)]
pub struct Figures {
    pub name: &'static str,
    /// For a decision, in each round.
    pub nanoseconds: Vec<f64>,
    pub decisions: u64,
    pub median_tick: Duration,
    pub worst_tick: Duration,
    /// On the heap at the end.
    pub bytes: i64,
    /// After warming up.
    pub allocations: u64,
}

impl Contender {
    pub fn new<W: Workload + 'static>(
        name: &'static str,
        make: impl FnOnce() -> Outcome<W>,
    ) -> Outcome<Self> {
        let mut figures = Figures { name, ..Figures::default() };
        Ok(Self { workload: Box::new(figures.count_heap(make)?), figures })
    }

    fn time(&mut self, ticks: u32) -> Outcome<(u64, Duration)> {
        self.figures.count_heap(|| {
            let began = Instant::now();
            Ok((self.workload.play(ticks)?, began.elapsed()))
        })
    }
}

impl Figures {
    /// The median, over the rounds, of its time for a decision over the other's.
    pub fn time_over(&self, other: &Self) -> f64 {
        median(self.nanoseconds.iter().zip(&other.nanoseconds).map(|(own, other)| own / other))
    }

    fn count_heap<T>(&mut self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let mut outcome = None;
        let heap = allocation_counter::measure(|| outcome = Some(work()));
        self.bytes += heap.bytes_current;
        self.allocations += heap.count_total;
        outcome.ok_or("the work was not done")?
    }
}

pub fn race(
    mut contenders: Vec<Contender>,
    warm_up: u32,
    ticks_a_round: u32,
) -> Outcome<Vec<Figures>> {
    for contender in &mut contenders {
        contender.time(warm_up)?;
        contender.figures.allocations = 0;
    }
    for _ in 0..ROUNDS {
        for contender in &mut contenders {
            let (decisions, time) = contender.time(ticks_a_round)?;
            contender.figures.decisions += decisions;
            contender.figures.nanoseconds.push(time.as_secs_f64() * 1e9 / decisions as f64);
        }
    }
    // Apart from the rounds, since reading the clock takes as long as a decision.
    for contender in &mut contenders {
        let mut ticks = (0..600).map(|_| Ok(contender.time(1)?.1)).collect::<Outcome<Vec<_>>>()?;
        ticks.sort();
        (contender.figures.median_tick, contender.figures.worst_tick) = (ticks[300], ticks[599]);
    }
    Ok(contenders.into_iter().map(|contender| contender.figures).collect())
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
