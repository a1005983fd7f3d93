//! A city whose people sleep, work, eat and shelter by a routine, beside the same city in LuaJIT.

mod game;
mod layout;
mod peer;
mod saves;
pub mod senses;

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::Outcome;
use crate::measure::median;
use game::{Game, Scripts};
use layout::Layout;
use peer::Peer;

const SIZES: [usize; 2] = [2_400, 24_000];
/// In ticks.
const HOUR: u32 = 3_600;
const DAY: u32 = 24 * HOUR;
const FIRST_HOUR: u32 = 7;
const TIMED_DAYS: usize = 5;
const REPEATS: usize = 3;
const BUDGET: u32 = 128;
/// `city.lua` numbers them in this order.
const ACTIONS: [&str; 9] =
    ["go_to", "stroll", "sleep", "breakfast", "work", "tidy", "order", "eat", "huddle"];
/// How far apart the counts may be: of all actions together, and of each. The dice differ.
const TOLERANCES: [f64; 2] = [0.005, 0.03];

/// How often each of the actions has started.
type Counts = [u64; ACTIONS.len()];

trait City {
    /// Plays some ticks of a 60th of a second.
    fn play(&mut self, ticks: u32) -> Outcome;
    fn counts(&self) -> Outcome<Counts>;
}

#[derive(Clone, Copy)]
enum Player {
    Loiter,
    LoiterOnABudget,
    LuaJit,
    LuaJitOff,
}

struct Entrant<'a> {
    player: Player,
    city: Box<dyn City + 'a>,
    /// The processor's time for each day after the first.
    seconds: Vec<f64>,
    bytes: i64,
}

/// The time, the decisions and the memory of a day, at both sizes.
pub fn compare() -> Outcome {
    let (scripts, mut fields) = (Scripts::compile()?, Vec::new());
    for lives in SIZES {
        let (layout, players) =
            (Layout::new(lives), [Player::Loiter, Player::LuaJit, Player::LuaJitOff]);
        let field = players.into_iter().map(|player| Entrant::new(player, &scripts, &layout));
        fields.push(field.collect::<Outcome<Vec<_>>>()?);
    }
    for _ in 0..TIMED_DAYS {
        fields.iter_mut().flatten().try_for_each(Entrant::time_a_day)?;
    }
    for (lives, field) in SIZES.into_iter().zip(&fields) {
        println!(
            "\n{:<24}{:>13}{:>17}{:>14}{:>14}{:>14}",
            format!("City, {lives} lives"),
            "a day",
            "decisions a day",
            "a decision",
            "Loiter takes",
            "bytes a life"
        );
        for entrant in field {
            let decisions = entrant.city.counts()?.iter().sum::<u64>() / (TIMED_DAYS as u64 + 1);
            let seconds = median(entrant.seconds.iter().copied());
            println!(
                "  {:<22}{:>10.1} ms{decisions:>17}{:>11.0} ns{:>13.2}×{:>14}",
                entrant.player.name(),
                seconds * 1e3,
                seconds * 1e9 / decisions as f64,
                field[0].time_over(entrant),
                entrant.bytes / lives as i64,
            );
        }
        field[1..].iter().try_for_each(|peer| check(&*field[0].city, &*peer.city))?;
    }
    println!(
        "  Ten times the size costs {:.1} times as much.",
        fields[1][0].time_over(&fields[0][0])
    );
    Ok(())
}

/// The slowest tick of the second day, with and without a budget.
pub fn worst_ticks() -> Outcome {
    let scripts = Scripts::compile()?;
    for lives in SIZES {
        println!("\n{:<24}{:>13}{:>8}", format!("City, {lives} lives"), "worst tick", "at");
        let (layout, mut cities) = (Layout::new(lives), Vec::new());
        for player in [Player::Loiter, Player::LoiterOnABudget, Player::LuaJit] {
            // Each repeat plays the same ticks, so the least of a tick's times is the least disturbed.
            let mut times = vec![Duration::MAX; DAY as usize];
            for repeat in 0..REPEATS {
                let mut city = player.build(&scripts, &layout)?;
                city.play(DAY)?;
                for least in &mut times {
                    let began = Instant::now();
                    city.play(1)?;
                    *least = began.elapsed().min(*least);
                }
                cities.extend((repeat == 0).then_some(city));
            }
            let (worst, tick) = times.into_iter().zip(1..).max().ok_or("a day has no ticks")?;
            let minutes = (FIRST_HOUR * HOUR + tick) % DAY / 60;
            let micros = worst.as_secs_f64() * 1e6;
            println!(
                "  {:<22}{micros:>10.0} µs{:>5}:{:02}",
                player.name(),
                minutes / 60,
                minutes % 60
            );
        }
        cities[1..].iter().try_for_each(|other| check(&*cities[0], &**other))?;
    }
    Ok(())
}

/// Eight hours in one call, by day and by night.
pub fn skips() -> Outcome {
    let scripts = Scripts::compile()?;
    println!();
    for (lives, hour) in SIZES.into_iter().flat_map(|lives| [(lives, 8), (lives, 22)]) {
        let layout = Layout::new(lives);
        let repeats = (0..REPEATS).map(|_| time_a_skip(&scripts, &layout, hour));
        let seconds = median(repeats.collect::<Outcome<Vec<_>>>()?.into_iter());
        println!(
            "Skipping eight hours from {hour}:00 with {lives} lives: {:.1} ms.",
            seconds * 1e3
        );
    }
    Ok(())
}

/// Saving, loading and streaming at 11:00.
pub fn saves() -> Outcome {
    let scripts = Scripts::compile()?;
    SIZES.into_iter().map(Layout::new).try_for_each(|layout| {
        let mut game = Game::new(&scripts, &layout)?;
        game.play((11 - FIRST_HOUR) * HOUR)?;
        saves::measure(layout.citizens.len(), game.world)
    })
}

/// Plays one thing alone, for a profiler or to see the counts. A skip is from 8:00, for eight hours.
pub fn profile(workload: &str, lives: usize, ticks: u32) -> Outcome {
    let scripts = if workload == "city-senses" { Scripts::watchful() } else { Scripts::compile() };
    let (scripts, layout) = (scripts?, Layout::new(lives));
    let mut city = match workload {
        "city-senses" => Box::new(senses::build(&scripts, &layout)?),
        "city" => Player::Loiter.build(&scripts, &layout)?,
        "city-lua" => Player::LuaJit.build(&scripts, &layout)?,
        "city-skip" => return time_a_skip(&scripts, &layout, 8).map(drop),
        _ => return Err(format!("there is no workload `{workload}`").into()),
    };
    city.play(ticks)?;
    let counts = city.counts()?;
    let each = ACTIONS.iter().zip(counts).map(|(action, count)| format!("{count} {action}"));
    println!("{} decisions: {}", counts.iter().sum::<u64>(), each.collect::<Vec<_>>().join(", "));
    Ok(())
}

fn time_a_skip(scripts: &Scripts, layout: &Layout, hour: u32) -> Outcome<f64> {
    let mut game = Game::new(scripts, layout)?;
    // It stops a tick short, so that the rush of that hour falls in the skip.
    game.play((hour - FIRST_HOUR) * HOUR - 1)?;
    let began = ThreadTime::now();
    let busy = game.skip(8)?;
    let seconds = began.elapsed().as_secs_f64();
    if busy < layout.citizens.len() / 100 * 99 {
        return Err(format!("only {busy} citizens have something to do after a skip").into());
    }
    Ok(seconds)
}

/// Times can be compared only if the same was played.
fn check(one: &dyn City, other: &dyn City) -> Outcome {
    let (ours, theirs) = (one.counts()?, other.counts()?);
    let gap = |ours: u64, theirs: u64| ours.abs_diff(theirs) as f64 / theirs.max(1) as f64;
    let in_all = gap(ours.iter().sum(), theirs.iter().sum());
    let widest =
        ours.iter().zip(theirs).map(|(&ours, theirs)| gap(ours, theirs)).fold(0.0, f64::max);
    if in_all > TOLERANCES[0] || widest > TOLERANCES[1] || ours.contains(&0) {
        return Err(format!("the counts of {ACTIONS:?} disagree: {ours:?} and {theirs:?}").into());
    }
    println!(
        "  The decisions agree within {:.2}%, and those of each action within {:.2}%.",
        in_all * 100.0,
        widest * 100.0
    );
    Ok(())
}

impl Player {
    fn name(self) -> String {
        match self {
            Self::Loiter => "Loiter".into(),
            Self::LoiterOnABudget => format!("Loiter, budget of {BUDGET}"),
            Self::LuaJit => "LuaJIT".into(),
            Self::LuaJitOff => "LuaJIT, JIT off".into(),
        }
    }

    fn build<'a>(self, scripts: &'a Scripts, layout: &Layout) -> Outcome<Box<dyn City + 'a>> {
        Ok(match self {
            Self::Loiter => Box::new(Game::new(scripts, layout)?),
            Self::LoiterOnABudget => {
                let mut game = Game::new(scripts, layout)?;
                game.world.set_budget(NonZeroU32::new(BUDGET));
                Box::new(game)
            }
            Self::LuaJit => Box::new(Peer::new(scripts, layout, true)?),
            Self::LuaJitOff => Box::new(Peer::new(scripts, layout, false)?),
        })
    }
}

impl<'a> Entrant<'a> {
    /// Plays the first day, to warm up and to see what the city takes on the heap.
    fn new(player: Player, scripts: &'a Scripts, layout: &Layout) -> Outcome<Self> {
        let mut built = None;
        let heap = allocation_counter::measure(|| {
            let city = player.build(scripts, layout);
            built = Some(city.and_then(|mut city| city.play(DAY).map(|()| city)));
        });
        let city = built.ok_or("the city was not built")??;
        Ok(Self { player, city, seconds: Vec::new(), bytes: heap.bytes_current })
    }

    fn time_a_day(&mut self) -> Outcome {
        let began = ThreadTime::now();
        self.city.play(DAY)?;
        self.seconds.push(began.elapsed().as_secs_f64());
        Ok(())
    }

    /// The median, over the days, of its time over the other's.
    fn time_over(&self, other: &Self) -> f64 {
        median(self.seconds.iter().zip(&other.seconds).map(|(own, other)| own / other))
    }
}
