//! How long each action took in a game's recordings and how often it failed, as a script.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use loiter_compiler::tooling::counted;
use loiter_project::geometry::distance;
use loiter_runtime::bytecode::{GO_TO, Length, Rate};
use loiter_runtime::{Event, Events, FailReason, FinishReason, Name, Replay, Ticket, World};
use loiter_stage::Recording;
use rustc_hash::FxHashMap;

use crate::rounded;

/// How a script of timings begins.
pub const NOTICE: &str = "# Written by `loiter measure`.";
/// An action that was seen less often says too little.
const FEWEST: usize = 5;
/// A walk of fewer metres is only a turn on the spot.
const SHORTEST_WALK: f64 = 0.5;

/// What has been seen of each action, by its name.
#[derive(Default)]
pub struct Timings(BTreeMap<String, Seen>);

#[derive(Default)]
struct Seen {
    /// Of each that the game finished.
    seconds: Vec<f64>,
    failures: usize,
    walks: Vec<(f64, Way)>,
    is_a_walk: bool,
}

/// The straight line to where a walk was going.
#[derive(Clone, Copy)]
struct Way {
    metres: f64,
    /// What that takes at the actor's own speed.
    seconds: f64,
}

struct Begun {
    at: Duration,
    is_a_walk: bool,
    way: Option<Way>,
}

impl Timings {
    /// Takes in the actions that the game played from their start to their end. On failure, why it cannot.
    pub fn add(&mut self, recording: &Recording) -> Result<(), String> {
        let mut replay = Replay::new(recording.bytes()).map_err(|error| error.to_string())?;
        let (mut events, mut clock) = (Events::new(), replay.world().now());
        let mut begun: FxHashMap<Ticket, Begun> = FxHashMap::default();
        let mut seen: FxHashMap<Name, Seen> = FxHashMap::default();
        while replay.step(&mut events).map_err(|error| error.to_string())? {
            let world = replay.world();
            if std::mem::replace(&mut clock, world.now()) > clock {
                // The game has gone back to a save.
                begun.clear();
            }
            for event in events.iter() {
                match event {
                    Event::Started { ticket, elapsed: 0.0, .. } => {
                        begun.extend(Begun::of(world, event).map(|it| (ticket, it)));
                    }
                    Event::Finished { ticket, action, reason, .. } => {
                        let whole =
                            begun.remove(&ticket).filter(|_| reason == FinishReason::Reported);
                        whole
                            .into_iter()
                            .for_each(|it| seen.entry(action).or_default().finish(&it, clock));
                    }
                    Event::Failed { ticket, action, reason, .. } => {
                        let whole =
                            begun.remove(&ticket).filter(|_| reason == FailReason::Reported);
                        whole
                            .into_iter()
                            .for_each(|_| seen.entry(action).or_default().failures += 1);
                    }
                    Event::Cancelled { ticket, .. } => _ = begun.remove(&ticket),
                    _ => {}
                }
            }
        }
        for (action, more) in seen {
            let spelling = recording.productions().iter().find_map(|it| it.symbols.name(action));
            let spelling = spelling.or((action == GO_TO).then_some("go_to"));
            let spelling =
                spelling.ok_or("its actions have no names; give the build's --symbols")?;
            // A file of symbols could hold anything, and this goes into a script.
            let is_a_word = spelling.chars().all(|it| {
                it == '_'
                    || it.is_alphanumeric()
                    || !it.is_ascii() && !it.is_whitespace() && !it.is_control()
            });
            is_a_word.then_some(()).ok_or("its symbols are damaged")?;
            self.0.entry(spelling.to_lowercase()).or_default().absorb(more);
        }
        Ok(())
    }

    /// `None` if no action was seen often enough.
    pub fn script(&self) -> Option<String> {
        let mut script = format!("{NOTICE} Include it in any one script of the game.\n");
        let mut has_any = false;
        for (action, seen) in &self.0 {
            let count = seen.seconds.len() + seen.failures;
            _ = write!(script, "\n# {action}: played {}", counted(count, "time"));
            if count < FEWEST {
                script += ", which is too few to tell.\n";
                continue;
            }
            has_any = true;
            match seen.speed_and_pace() {
                Some([speed, pace]) => {
                    _ = writeln!(script, ", at {speed} metres a second in a straight line.");
                    _ = writeln!(script, "pace {action} = {pace}");
                }
                None => script += ".\n",
            }
            if let Some([least, most]) = seen.range() {
                let upper = if most > least { format!("..{most}") } else { String::new() };
                _ = writeln!(script, "measured {action} = {least}{upper}");
            }
            if seen.failures > 0 {
                _ = writeln!(
                    script,
                    "fails {action} = {}",
                    rounded(seen.failures as f64 / count as f64)
                );
            }
        }
        has_any.then_some(script)
    }
}

impl Begun {
    fn of(world: &World, started: Event) -> Option<Self> {
        let Event::Started { actor, action, args, site, .. } = started else { return None };
        let is_a_walk =
            action == GO_TO || world.program().length_of(site.script, action) == Some(Length::Walk);
        let way = || {
            let metres =
                distance(world.actor_position(actor).ok()?, world.destination_of(actor, args)?);
            (metres >= SHORTEST_WALK)
                .then_some(Way { metres, seconds: metres / world.speed(actor).ok()? })
        };
        Some(Self { at: world.now(), is_a_walk, way: is_a_walk.then(way).flatten() })
    }
}

impl Seen {
    fn finish(&mut self, begun: &Begun, now: Duration) {
        let seconds = (now - begun.at).as_secs_f64();
        self.seconds.push(seconds);
        self.walks.extend(begun.way.map(|way| (seconds, way)));
        self.is_a_walk |= begun.is_a_walk;
    }

    fn absorb(&mut self, more: Self) {
        self.seconds.extend(more.seconds);
        self.walks.extend(more.walks);
        self.failures += more.failures;
        self.is_a_walk |= more.is_a_walk;
    }

    /// Times that are drawn evenly from it have the same mean and, as far as they can, the same spread.
    fn range(&self) -> Option<[f64; 2]> {
        let count = Some(self.seconds.len()).filter(|&it| it > 0 && !self.is_a_walk)? as f64;
        let mean = self.seconds.iter().sum::<f64>() / count;
        let variance = self.seconds.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / count;
        let shortest = self.seconds.iter().copied().fold(mean, f64::min);
        let half = (3.0 * variance).sqrt().min(mean - shortest);
        Some([mean - half, mean + half].map(|seconds| (seconds * 100.0).round() / 100.0))
    }

    fn speed_and_pace(&self) -> Option<[f64; 2]> {
        let total = |of: fn(&(f64, Way)) -> f64| self.walks.iter().map(of).sum::<f64>();
        let taken = Some(total(|it| it.0)).filter(|&it| it > 0.0 && self.walks.len() >= FEWEST)?;
        let (pace, range) = (total(|it| it.1.seconds) / taken, Rate::Pace.range());
        Some(
            [total(|it| it.1.metres) / taken, pace.clamp(*range.start(), *range.end())]
                .map(rounded),
        )
    }
}
