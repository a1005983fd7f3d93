//! A location at rest, with its times made abstract.
//!
//! The runtime's clock stands still at [`NOW`]. Each stored time is a *timer*, and is given a value of
//! its own far from all others. So when the runtime asks whether some time has come, the value says
//! which timer it means and how long after. All that a state knows of a timer is how long ago it is at least.

use loiter_runtime::bytecode::Kind;
use loiter_runtime::explore::{Presence, Snapshot, Timeout, Word};
use loiter_runtime::{ActorId, limits};

use crate::model::Model;

/// Seconds between the values of two timers, and the value of the first.
const EPOCH: i64 = 1 << 22;
const FIRST: i64 = 1 << 32;
pub(crate) const MOST_TIMERS: usize = 255;
/// So many seconds could reach from the value of one timer toward that of the next.
pub(crate) const HUGE_FROM: f64 = 1e6;

/// In microseconds.
pub(crate) const NOW: i64 = (FIRST + MOST_TIMERS as i64 * EPOCH) * 1_000_000;
/// Times are rounded to so many microseconds, which is well above the error of sums at [`NOW`].
pub(crate) const GRAIN: i64 = 100;

/// The error of a sum at [`NOW`] is less than so many microseconds.
const NOISE: f64 = 3.0;

#[derive(Clone, Default)]
pub(crate) struct State {
    pub snapshot: Snapshot,
    pub timers: Vec<Timer>,
    /// The world's start, as a timer.
    pub age: Elapsed,
    pub faults: u8,
}

/// Twice a number of grains, plus 1 for "more than".
pub(crate) type Elapsed = i64;

#[derive(Clone, Copy)]
pub(crate) struct Timer {
    pub elapsed: Elapsed,
    /// Whether a script holds it as a number, and not the runtime as a deadline.
    pub is_value: bool,
    /// What it was made from in the latest step, and how many grains after that it is.
    pub origin: (Anchor, i64),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    WorldStart,
    Timer(usize),
    Now,
}

/// The anchor that a time is counted from, and the grains after it.
pub(crate) fn locate(seconds: f64) -> (Anchor, i64) {
    let epoch = ((seconds - FIRST as f64) / EPOCH as f64).round();
    let (anchor, base) = match epoch {
        ..0.0 => (Anchor::WorldStart, 0),
        epoch if epoch < MOST_TIMERS as f64 => {
            (Anchor::Timer(epoch as usize), FIRST + epoch as i64 * EPOCH)
        }
        _ => (Anchor::Now, NOW / 1_000_000),
    };
    // So long that it might as well be for ever, and short enough to add up safely.
    const LONGEST: f64 = 1e11;
    (
        anchor,
        ((seconds - base as f64).clamp(-LONGEST, LONGEST) * (1e6 / GRAIN as f64)).round() as i64,
    )
}

/// Whether [`locate`] has to round a time, and so could take another for the same.
pub(crate) fn is_between_grains(seconds: f64) -> bool {
    let grains = seconds.fract() * (1e6 / GRAIN as f64);
    (grains - grains.round()).abs() * GRAIN as f64 > NOISE
}

/// Stands for an actor or prop that has been despawned, so that none that comes later is taken for it. A rule may
/// compare two that it has kept, so each has a number.
fn ghost(number: usize) -> Word {
    let nobody = limits::ENTITIES as u64;
    Word::actor(ActorId::from_bits((number as u64 + 1) * (nobody + 1) + nobody))
}

fn is_a_ghost(value: Word) -> bool {
    value.as_actor().is_some() && value.index() == limits::ENTITIES
}

pub(crate) fn timer_time(timer: usize) -> i64 {
    (FIRST + timer as i64 * EPOCH) * 1_000_000
}

pub(crate) fn timer_word(timer: usize) -> Word {
    Word(((FIRST + timer as i64 * EPOCH) as f64).to_bits())
}

/// Gives each time in a fresh snapshot a timer of its own.
struct Renumbering<'a> {
    before: &'a [Elapsed],
    timers: &'a mut Vec<Timer>,
    /// Equal values must stay equal.
    values: Vec<(Word, usize)>,
}

impl State {
    pub fn first(model: &Model) -> Self {
        let mut state = Self::default();
        model.world().take_snapshot(&model.set, &mut state.snapshot);
        let actors = model.cut.production.stage.actors.iter().zip(&mut state.snapshot.actors);
        for (index, (actor, (presence, _))) in actors.enumerate() {
            *presence = if actor.outside && !model.may_be_absent(index) {
                Presence::Away
            } else {
                Presence::Here
            };
        }
        // The stage may have given a number that looks like a timer.
        state.renumber(model, &[]);
        if model.is_coarse {
            state.blur(model);
        }
        state
    }

    /// `elapsed` is what is known of each timer of the state before.
    pub fn renumber(&mut self, model: &Model, elapsed: &[Elapsed]) {
        let Self { snapshot, timers, .. } = self;
        timers.clear();
        let mut times = Renumbering { before: elapsed, timers, values: Vec::new() };
        let (actors, props) = (&mut snapshot.actors, &snapshot.props);
        for (actor, (presence, barred)) in actors.iter_mut().enumerate() {
            *barred = times.deadline(
                barred.filter(|_| *presence != Presence::Gone && !model.may_be_absent(actor)),
            );
        }
        let is_gone = |value: Word| match value {
            _ if is_a_ghost(value) => true,
            _ if value.as_actor().is_some() => actors[value.index()].0 == Presence::Gone,
            _ => value.is_entity() && !props[value.index()],
        };
        snapshot.offers.iter_mut().for_each(|(_, ready)| *ready = times.deadline(*ready));
        snapshot.closes_at = times.deadline(snapshot.closes_at);
        let matters = |actor: usize, rule: u16, target: Word| {
            let player = snapshot.players.iter().find(|player| player.actor == actor);
            let may_come = player.zip(snapshot.offer).is_some_and(|(player, offer)| {
                model.usage.scripts[offer].may_come_to(player, rule)
            });
            may_come && !is_gone(target)
        };
        snapshot.pauses.retain_mut(|(actor, rule, target, until)| {
            *until = times.deadline(until.filter(|_| matters(*actor, *rule, *target)));
            until.is_some()
        });
        snapshot.failures.retain(|&(actor, rule, target)| matters(actor, rule, target));
        // Only the order among the failures of one rule counts.
        let seat = |actor| snapshot.players.iter().position(|player| player.actor == actor);
        snapshot.failures.sort_by_key(|&(actor, rule, _)| (seat(actor), rule));
        let mut kept = &mut snapshot.kept[..];
        for (player, script) in snapshot
            .players
            .iter_mut()
            .zip(snapshot.offer.iter().cycle().map(|&offer| &model.usage.scripts[offer]))
        {
            let is_read = script.waiting.contains(&(player.role, player.state));
            player.entered = if is_read {
                timer_time(times.moment(player.entered as f64 / 1e6, false))
            } else {
                0
            };
            player.waits_until = times.deadline(player.waits_until);
            let uses = player.rule.map_or(&[][..], |rule| &script.rules[usize::from(rule)].kept);
            let own = kept.split_off_mut(..uses.len()).unwrap_or_default();
            for (at, &(is_live, is_time)) in uses.iter().enumerate().take(own.len()) {
                let value = own[at];
                if is_gone(value) && !is_a_ghost(value) {
                    own.iter_mut().filter(|it| **it == value).for_each(|it| *it = ghost(at));
                } else if is_live && is_time {
                    times.value(&mut own[at]);
                }
            }
        }
        for (rows, table) in snapshot
            .tables
            .iter_mut()
            .zip(model.tables(snapshot.offer))
            .filter(|(_, table)| table.times != 0)
        {
            for row in rows.chunks_mut(table.relation.width()) {
                row.iter_mut()
                    .enumerate()
                    .filter(|(column, _)| table.times >> column & 1 == 1)
                    .for_each(|(_, value)| times.value(value));
            }
        }
    }

    /// Lets so much time pass that every timer has run out.
    pub fn expire(&mut self, model: &Model) {
        const AGES: Elapsed = 1 << 52;
        self.renumber(model, &vec![AGES; self.timers.len()]);
        self.age = AGES;
    }

    /// Whether two facts differ only in their times. Had those been stored in one tick, there would be only one.
    pub fn has_twin_times(&self, model: &Model) -> bool {
        let tables = self.snapshot.tables.iter().zip(model.tables(self.snapshot.offer));
        tables.filter(|(_, table)| table.times != 0 && table.relation.kind == Kind::Fact).any(
            |(rows, table)| {
                let rows = || rows.chunks(table.relation.width());
                let are_twins = |one: &[Word], other: &[Word]| {
                    (0..one.len()).all(|at| table.times >> at & 1 == 1 || one[at] == other[at])
                };
                rows()
                    .enumerate()
                    .any(|(at, row)| rows().take(at).any(|earlier| are_twins(row, earlier)))
            },
        )
    }

    /// Forgets which cooldowns and `REJOIN`s are running, who has yet to arrive, and how long anyone has
    /// waited. What is left can do all that any of the states that it stands for can, and more.
    pub fn blur(&mut self, model: &Model) {
        let Self { snapshot, timers, faults, .. } = self;
        *faults = 0;
        for player in &snapshot.players {
            if let (Anchor::Timer(timer), _) = locate(player.entered as f64 / 1e6) {
                timers[timer].elapsed = 0;
            }
        }
        let mut times = Renumbering { before: &[], timers, values: Vec::new() };
        let mut pending = || times.deadline(Some(NOW + 1));
        for (actor, (presence, barred)) in
            snapshot.actors.iter_mut().enumerate().take(model.cut.size)
        {
            if *presence != Presence::Gone
                && !model.may_be_absent(actor)
                && snapshot.players.iter().all(|player| player.actor != actor)
            {
                (*presence, *barred) = (Presence::Here, barred.or_else(&mut pending));
            }
        }
        for ((_, ready), _) in snapshot
            .offers
            .iter_mut()
            .zip(&model.scripts)
            .filter(|(_, script)| script.cooldown.is_some())
        {
            *ready = ready.or_else(&mut pending);
        }
        for (player, &offer) in snapshot.players.iter().zip(snapshot.offer.iter().cycle()) {
            let script = &model.usage.scripts[offer];
            for &rule in script.cooling[usize::from(player.role)]
                .iter()
                .filter(|&&rule| script.may_come_to(player, rule))
            {
                if snapshot
                    .pauses
                    .iter()
                    .all(|pause| (pause.0, pause.1, pause.2) != (player.actor, rule, Word::NOTHING))
                {
                    snapshot.pauses.push((player.actor, rule, Word::NOTHING, pending()));
                }
            }
        }
    }
}

impl Renumbering<'_> {
    /// One that is over is forgotten, and of any other it is known only that it is not yet.
    fn deadline(&mut self, deadline: Timeout) -> Timeout {
        let (time, origin) = (deadline?, locate(deadline? as f64 / 1e6));
        let is_over =
            if let Anchor::Timer(timer) = origin.0 { self.before[timer] >= 0 } else { time <= NOW };
        (!is_over).then(|| timer_time(self.add(Timer { elapsed: -1, is_value: false, origin })))
    }

    fn moment(&mut self, seconds: f64, is_value: bool) -> usize {
        let origin @ (anchor, after) = locate(seconds);
        let elapsed = if let Anchor::Timer(timer) = anchor {
            self.before.get(timer).copied().unwrap_or(0)
        } else {
            0
        };
        self.add(Timer { elapsed: elapsed - 2 * after, is_value, origin })
    }

    fn value(&mut self, value: &mut Word) {
        let Some(seconds) =
            value.as_number().filter(|&seconds| locate(seconds).0 != Anchor::WorldStart)
        else {
            return;
        };
        let timer = self
            .values
            .iter()
            .find(|known| known.0 == *value)
            .map(|known| known.1)
            .unwrap_or_else(|| self.moment(seconds, true));
        self.values.push((*value, timer));
        *value = timer_word(timer);
    }

    /// Past the limit, timers run together. The search sees that there are too many, and gives up.
    fn add(&mut self, timer: Timer) -> usize {
        self.timers.push(timer);
        self.timers.len().min(MOST_TIMERS) - 1
    }
}
