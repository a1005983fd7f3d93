//! The hooks by which `loiter verify` drives a world through every run, and the debugger looks into one.
//!
//! **Not part of the public API**, and compiled only with the feature `explore`, which a game leaves off.

#![allow(missing_docs, reason = "fields are documented where their names do not suffice")]

mod hindrance;
mod journal;
mod snapshot;

use std::any::Any;

pub use hindrance::Hindrance;
pub use journal::{JournalEntry, JournalFact};
pub use snapshot::{Player, Presence, Set, Snapshot, Timeout};

use crate::bytecode::{Address, Comparison};
use crate::clock::{self, Time};
use crate::machine::Machine;
use crate::name::Name;
use crate::scene::{Member, Play};
pub use crate::value::Word;
use crate::world::World;

/// Decides what chance and the clock would. The runtime asks, and does the rest as ever.
pub trait Guide: Any + Send + Sync {
    /// Whether the clock has reached a time, in seconds, or `strictly` passed it. `None` leaves it to
    /// the world's own clock.
    fn has_come(&mut self, time: f64, strictly: bool) -> Option<bool>;

    /// Whether it remembers the options of the turn that begins, and needs no `offer`.
    fn recalls(&mut self) -> bool;

    fn offer(&mut self, options: &Options);

    /// One of the options: a rule and the slots of its match.
    fn pick(&mut self, moment: Moment, actor: Word) -> Option<(u16, &[Word])>;

    /// Where between its limits a `.rand` falls, from 0 to 1.
    fn fraction(&mut self, moment: Moment, address: Address, limits: [f64; 2]) -> f64;

    /// One of the script's `possible` rows holds, after so many actions have started.
    fn notice(&mut self, script: Name, row: usize, started: u64);
}

#[derive(Clone, Copy)]
pub struct Moment {
    pub script: Name,
    /// How many firings and finishes there have been at the location.
    pub step: u64,
}

/// All that a turn could come to, whatever is drawn.
#[derive(Clone, Default)]
pub struct Options {
    rules: Vec<u16>,
    /// The slots of each rule's match, one after another.
    slots: Vec<Word>,
    pub may_pass: bool,
}

/// The machine's part.
#[derive(Default)]
pub(crate) struct Guidance {
    pub guide: Option<Box<dyn Guide>>,
    /// While every match is wanted: how many slots one has.
    pub collecting: Option<usize>,
    pub matches: Vec<Word>,
    /// A stack of slots to go back to.
    pub saved: Vec<Word>,
    pub options: Options,
    /// Whether the world is a snapshot's. Then timeouts that look earlier than the clock may not be over, and
    /// must not be tidied away, and one line is as good as another.
    pub is_searching: bool,
}

/// A copy of a world is unguided.
impl Clone for Guidance {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Options {
    pub fn count(&self) -> usize {
        self.rules.len()
    }

    pub fn get(&self, index: usize) -> Option<(u16, &[Word])> {
        let (rule, width) = (*self.rules.get(index)?, self.slots.len() / self.rules.len());
        Some((rule, &self.slots[index * width..][..width]))
    }

    /// Keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.rules.clone_from(&other.rules);
        self.slots.clone_from(&other.slots);
        self.may_pass = other.may_pass;
    }

    pub(crate) fn clear(&mut self) {
        self.rules.clear();
        self.slots.clear();
        self.may_pass = true;
    }

    pub(crate) fn push(&mut self, rule: u16, slots: &[Word]) {
        self.rules.push(rule);
        self.slots.extend_from_slice(slots);
    }
}

impl World {
    pub fn set_guide(&mut self, guide: impl Guide) {
        self.machine.guidance.guide = Some(Box::new(guide));
    }

    pub fn guide<G: Guide>(&mut self) -> Option<&mut G> {
        (&mut **self.machine.guidance.guide.as_mut()? as &mut dyn Any).downcast_mut()
    }
}

impl Machine {
    pub(crate) fn is_guided(&self) -> bool {
        self.guidance.guide.is_some()
    }

    pub(crate) fn ask_if_over(&mut self, until: Time) -> Option<bool> {
        self.guidance.guide.as_mut()?.has_come(clock::seconds(until), false)
    }

    /// A comparison in which `left` gains `slope` on `right` each second.
    pub(crate) fn ask_clock(
        &mut self,
        now: f64,
        how: Comparison,
        [left, right]: [f64; 2],
        slope: i16,
    ) -> Option<bool> {
        let in_the_end = how.holds(slope.into(), 0.0);
        let meeting = now + (right - left) / f64::from(slope);
        let has_come =
            self.guidance.guide.as_mut()?.has_come(meeting, how.holds(0.0, 0.0) != in_the_end)?;
        Some(has_come == in_the_end)
    }
}

impl Play<'_> {
    pub(crate) fn moment(&self) -> Moment {
        Moment { script: self.script.name, step: self.here.steps_taken }
    }

    /// Tells the guide of each `possible` row that holds, and leaves the machine as it was.
    #[inline]
    pub(crate) fn look_for_possibles(&mut self, machine: &mut Machine) {
        if machine.is_guided() && !self.script.possible.is_empty() {
            self.notice_possibles(machine);
        }
    }

    #[inline(never)]
    fn notice_possibles(&mut self, machine: &mut Machine) {
        let script = self.script;
        let saved = machine.save_slots(script.slots);
        for (row, &possible) in script.possible.iter().enumerate() {
            if self.holds(machine, possible)
                && let Some(guide) = &mut machine.guidance.guide
            {
                guide.notice(script.name, row, self.here.tickets);
            }
        }
        machine.load_saved_slots(saved);
        machine.guidance.saved.truncate(saved);
    }

    /// The turn of a guided actor, which may fire any of these rules. Leaves the match in the machine.
    pub(crate) fn choose_guided(
        &mut self,
        machine: &mut Machine,
        seat: usize,
        rules: impl Iterator<Item = u16>,
    ) -> Option<u16> {
        if !machine.guidance.guide.as_mut()?.recalls() {
            let mut options = std::mem::take(&mut machine.guidance.options);
            self.list_options(machine, seat, rules, &mut options);
            machine.guidance.guide.as_mut()?.offer(&options);
            machine.guidance.options = options;
        } else {
            machine.reads = crate::machine::Reads::ANY_CHANGE;
        }
        let mut guide = machine.guidance.guide.take()?;
        let picked =
            guide.pick(self.moment(), self.here.scene.members[seat].actor).map(|(rule, slots)| {
                machine.load_slots(slots);
                rule
            });
        machine.guidance.guide = Some(guide);
        picked
    }

    /// Whether a paused rule would not match without its pause, so that the clock need not be asked.
    fn is_out_anyway(&self, machine: &mut Machine, seat: usize, number: u16) -> bool {
        let (scene, rule) = (&self.here.scene, &self.script.rules[usize::from(number)]);
        let is_paused = scene.pauses.until(scene.members[seat].actor, number, Word::NOTHING) > 0;
        rule.precondition.filter(|_| is_paused).is_some_and(|entry| {
            !machine.evaluate(self, entry, false) & machine.fault.take().is_none()
        })
    }

    fn list_options(
        &mut self,
        machine: &mut Machine,
        seat: usize,
        rules: impl Iterator<Item = u16>,
        options: &mut Options,
    ) {
        let (script, running) = (self.script, Member::running(&self.here.scene.members[seat]));
        options.clear();
        let mut rules =
            rules.take_while(|&number| running.is_none_or(|running| number < running)).peekable();
        while let Some(mut number) = rules.next() {
            if script.rules[usize::from(number)].score.is_some() && options.may_pass {
                let Some(best) = self.best_scored(machine, seat, number, &mut rules) else {
                    continue;
                };
                number = best;
            }
            let rule = &script.rules[usize::from(number)];
            if rule.weight.is_none() && !options.may_pass {
                break;
            }
            if (running.is_some() && !rule.interrupt) || self.is_out_anyway(machine, seat, number) {
                continue;
            }
            machine.guidance.collecting = Some(script.slots);
            let is_matched = self.matches(machine, seat, number);
            machine.guidance.collecting = None;
            if is_matched && machine.guidance.matches.is_empty() {
                machine.collect_match(script.slots);
            }
            let mut matches = std::mem::take(&mut machine.guidance.matches);
            let mut may_be_out = !is_matched;
            for slots in matches.chunks(script.slots).filter(|_| is_matched) {
                machine.load_slots(slots);
                if rule.weight.as_ref().is_none_or(|weight| {
                    self.work_out(machine, weight).is_some_and(|weight| weight > 0.0)
                }) {
                    options.push(number, slots);
                } else {
                    may_be_out = true;
                    machine.reads |= machine.order_reads;
                }
            }
            matches.clear();
            machine.guidance.matches = matches;
            options.may_pass &= may_be_out;
            if rule.weight.is_none() && is_matched {
                break;
            }
        }
    }
}
