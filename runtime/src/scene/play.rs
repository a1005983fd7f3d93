//! A scene together with all that it can see and change.

use std::any::Any;

use crate::basics::clock::{AT_ONCE, Time};
use crate::basics::event::{Event, FaultKind};
use crate::basics::handle::ActorId;
use crate::basics::name::Name;
use crate::basics::value::Word;
use crate::format::{Address, Formula, Step};
use crate::machine::memory::Machine;
use crate::machine::readiness::Blocker;
use crate::machine::view::SceneView;
use crate::machine::watcher::{Moment, Watcher};
use crate::program::script::Script;
use crate::state::scene::Scene;
use crate::state::shared::Shared;

pub(crate) struct Play<'a> {
    pub script: &'a Script,
    pub scene: &'a mut Scene,
    pub shared: &'a mut Shared,
    pub machine: &'a mut Machine,
    pub watching: &'a mut Watching,
}

/// A tool that looks on while scenes play, and may decide their draws.
pub(crate) trait SceneWatcher: Watcher + Any + Send + Sync {
    /// What a copy of the world gets.
    fn copy(&self) -> Option<Box<dyn SceneWatcher>>;

    /// While it tries every draw: whether it remembers what the turn that begins could come to.
    fn recalls_turn(&mut self) -> bool;

    /// It has now been told of each rule that could fire. It may be that none does.
    fn end_offers(&mut self, may_pass: bool);

    /// One of those rules, and the slots of its match.
    fn pick(&mut self, moment: Moment, actor: Word) -> Option<(u16, &[Word])>;

    /// While it is [shuffling](Self::shuffles_casts): which of the candidates that are left is looked at next.
    /// `None` if all of them stay away.
    fn next_candidate(&mut self, left: &mut dyn Iterator<Item = ActorId>) -> Option<usize>;

    /// Whether it decides in which order casting finds actors.
    fn shuffles_casts(&self) -> bool;

    fn seeks_possibles(&self) -> bool;

    /// One of the script's `possible` rows holds, after so many actions have started.
    fn notice(&mut self, script: Name, row: usize, started: u64);

    /// The chooser has finished for a member, and nothing has changed yet.
    fn after_choosing(
        &mut self,
        view: SceneView,
        machine: &Machine,
        seat: usize,
        rule: Option<u16>,
    );

    fn before_changes(&mut self, view: SceneView);

    fn after_changes(&mut self, view: SceneView, machine: &Machine, cause: Cause);
}

/// Why facts have changed.
#[cfg_attr(
    not(feature = "explore"),
    expect(dead_code, reason = "only the tools' watchers look at it")
)]
pub(crate) struct Cause<'a> {
    pub actor: Word,
    /// That of the first change. A departure has none.
    pub cell: Option<u32>,
    /// If they are a rule's effects. Its values are still in the machine.
    pub step: Option<&'a Step>,
}

/// A world's watcher, if it has one.
#[derive(Default)]
pub(crate) struct Watching(pub Option<Box<dyn SceneWatcher>>);

impl Watching {
    /// Only the tools set one, so a game does not even pay for asking.
    #[inline(always)]
    pub fn get(&mut self) -> Option<&mut dyn SceneWatcher> {
        self.0.as_deref_mut().filter(|_| cfg!(feature = "explore"))
    }
}

impl Clone for Watching {
    fn clone(&self) -> Self {
        Self(self.0.as_ref().and_then(|watcher| watcher.copy()))
    }
}

/// Runs `$work` with a matcher for the scene as it is. Without a watcher, all of its hooks compile away.
macro_rules! with_matcher {
    ($play:expr, |$matcher:pat_param| $work:expr) => {{
        use $crate::machine::{matcher::Matcher, source::Real, view::SceneView, watcher};
        let view = SceneView { script: $play.script, scene: $play.scene, shared: $play.shared };
        match $play.watching.get() {
            None => {
                let unwatched = &mut watcher::Unwatched;
                let $matcher = Matcher::new(view, &Real, $play.machine, unwatched);
                $work
            }
            Some(tool) => {
                let $matcher =
                    Matcher::new(view, &Real, $play.machine, tool as &mut dyn watcher::Watcher);
                $work
            }
        }
    }};
}
pub(super) use with_matcher;

impl Play<'_> {
    #[inline(always)]
    pub fn now(&self) -> Time {
        self.shared.now
    }

    #[inline(always)]
    pub fn view(&self) -> SceneView<'_> {
        SceneView { script: self.script, scene: self.scene, shared: self.shared }
    }

    /// Runs a condition, or the code for some values. Any fault in it is left in the machine.
    pub fn test(&mut self, entry: Address) -> bool {
        with_matcher!(self, |mut matcher| matcher.holds(entry))
    }

    /// The same, and reports any fault.
    #[inline]
    pub fn holds(&mut self, entry: Address) -> bool {
        let holds = self.test(entry);
        self.report_faults();
        holds
    }

    /// `None` after a fault, which it reports.
    pub fn work_out(&mut self, formula: &Formula) -> Option<f64> {
        let value = with_matcher!(self, |mut matcher| matcher.work_out(formula));
        self.report_faults();
        value
    }

    #[inline]
    pub fn is_ahead(&mut self, until: Time) -> bool {
        with_matcher!(self, |mut matcher| matcher.is_ahead(until))
    }

    /// Says whether `until` is still ahead, and if so asks to be woken then.
    #[inline]
    pub fn must_wait_for(&mut self, until: Time) -> bool {
        with_matcher!(self, |mut matcher| matcher.must_wait_for(until))
    }

    /// What keeps the script from starting. What could change that, and any fault, is left in the machine.
    pub fn blocker(&mut self, ready_at: Time) -> Option<Blocker> {
        with_matcher!(self, |mut matcher| matcher.blocker(ready_at))
    }

    /// The same for those who only ask. A fault is left for casting to find and report.
    pub fn ask_blocker(&mut self, ready_at: Time) -> Option<Blocker> {
        self.machine.refill_budget();
        let blocker = self.blocker(ready_at);
        self.machine.faults.clear();
        blocker
    }

    /// Timeouts up to this time are over, and can be forgotten.
    pub fn forgettable(&mut self) -> Time {
        if self.watching.get().is_some_and(|tool| tool.is_searching()) {
            AT_ONCE
        } else {
            self.now()
        }
    }

    #[inline(always)]
    pub fn report_faults(&mut self) {
        if !self.machine.faults.is_empty() {
            self.report_each_fault();
        }
    }

    #[cold]
    fn report_each_fault(&mut self) {
        while let Some((cell, kind)) = self.machine.faults.pop_first() {
            self.report(kind, cell);
        }
    }

    /// Tells the game of a fault, once.
    #[cold]
    pub fn report(&mut self, kind: FaultKind, cell: u32) {
        let site = self.script.site(cell);
        if self.shared.reported.insert((site, kind)) {
            let location = self.scene.location;
            self.shared.events.push(Event::Fault { location, kind, site, cause: None });
        }
    }

    /// Changes facts, with the watcher told before and after.
    #[inline(always)]
    pub(super) fn changing<T>(
        &mut self,
        actor: Word,
        step: Option<&Step>,
        cell: impl FnOnce() -> Option<u32>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if let Some(tool) = self.watching.get() {
            tool.before_changes(SceneView {
                script: self.script,
                scene: self.scene,
                shared: self.shared,
            });
        }
        let result = work(self);
        if let Some(tool) = self.watching.get() {
            let view = SceneView { script: self.script, scene: self.scene, shared: self.shared };
            tool.after_changes(view, self.machine, Cause { actor, cell: cell(), step });
        }
        result
    }

    /// Tells a watcher what the chooser has found.
    pub(super) fn announce_choice(&mut self, seat: usize, rule: Option<u16>) {
        if let Some(tool) = self.watching.get() {
            let view = SceneView { script: self.script, scene: self.scene, shared: self.shared };
            tool.after_choosing(view, self.machine, seat, rule);
        }
    }

    /// Tells a watcher that seeks them of each `possible` row that holds.
    #[inline(always)]
    pub(super) fn look_for_possibles(&mut self) {
        if self.watching.get().is_some_and(|tool| tool.seeks_possibles()) {
            self.notice_possibles();
        }
    }

    #[inline(never)]
    fn notice_possibles(&mut self) {
        let script = self.script;
        for (row, &possible) in script.possible.iter().enumerate() {
            self.machine.save_slots(script);
            if self.holds(possible)
                && let Some(tool) = self.watching.get()
            {
                tool.notice(script.name, row, self.scene.last_ticket.serial());
            }
            self.machine.load_slots(script);
        }
    }
}
