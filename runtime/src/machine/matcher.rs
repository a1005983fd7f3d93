//! What the rest of the runtime asks of the machine.

use super::memory::Machine;
use super::source::FactSource;
use super::view::SceneView;
use super::watcher::{Moment, Watcher};
use crate::basics::clock::{self, Time};
use crate::basics::event::FaultKind;
use crate::basics::value::Word;
use crate::format::Address;
use crate::limits;

/// The machine at work on one scene, with its facts from `S` and `W` looking on.
pub(crate) struct Matcher<'a, S, W: ?Sized> {
    pub view: SceneView<'a>,
    pub source: &'a S,
    pub machine: &'a mut Machine,
    pub watcher: &'a mut W,
    /// Whether nothing has changed since the machine's dead ends were found.
    pub trusts_dead_ends: bool,
}

/// A match that is in the slots, and how to go on to the next.
#[derive(Clone, Copy, Default)]
pub(crate) struct Match {
    /// How many of the machine's choices it has open.
    pub(super) choices: usize,
}

impl<'a, S: FactSource, W: Watcher + ?Sized> Matcher<'a, S, W> {
    #[inline(always)]
    pub fn new(
        view: SceneView<'a>,
        source: &'a S,
        machine: &'a mut Machine,
        watcher: &'a mut W,
    ) -> Self {
        Self { view, source, machine, watcher, trusts_dead_ends: false }
    }

    /// Starts on a condition, which has its own budget of steps.
    #[inline(always)]
    pub fn begin_condition(&mut self) {
        self.machine.floor = (self.machine.fuel - limits::MATCH_STEPS as isize).max(0);
        self.machine.candidates.clear();
    }

    /// A condition that has used up its budget is false, whatever was found.
    #[inline(always)]
    pub fn end_condition(&mut self, entry: Address, holds: bool) -> bool {
        if self.machine.fuel < self.machine.floor { self.run_away(entry) } else { holds }
    }

    #[cold]
    fn run_away(&mut self, entry: Address) -> bool {
        !self.machine.is_exhausted() && self.fault(entry as usize, FaultKind::RunawayMatch)
    }

    /// Notes a fault, which makes its test false.
    #[cold]
    #[inline(never)]
    pub(super) fn fault(&mut self, at: usize, kind: FaultKind) -> bool {
        self.machine.faults.insert((self.view.script.cell_at(at as Address), kind));
        false
    }

    /// `None`, with a fault at this cell, for a value that is no number.
    #[inline]
    pub fn number(&mut self, value: Word, cell: u32) -> Option<f64> {
        if value.as_number().is_none() {
            self.machine.faults.insert((cell, FaultKind::WrongKind));
        }
        value.as_number()
    }

    #[inline]
    pub fn is_ahead(&mut self, until: Time) -> bool {
        let is_over = self.watcher.has_come(clock::seconds(until), false);
        is_over.map_or(until > self.view.shared.now, |is_over| !is_over)
    }

    /// Says whether `until` is still ahead, and if so asks to be woken then.
    #[inline]
    pub fn must_wait_for(&mut self, until: Time) -> bool {
        let is_ahead = self.is_ahead(until);
        if is_ahead {
            self.machine.wake = self.machine.wake.min(until);
        }
        is_ahead
    }

    pub fn moment(&self) -> Moment {
        Moment { script: self.view.script.name, step: self.view.scene.steps_taken }
    }
}
