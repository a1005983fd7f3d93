//! `.achieve`: follows a plan from step to step, and has a new one made when it no longer holds.

use super::choose::Chooser;
use super::planner::{Outcome, Planner};
use super::play::{Play, with_matcher};
use crate::basics::event::FaultKind;
use crate::basics::value::Word;
use crate::format::{Action, Address};
use crate::machine::view::SceneView;
use crate::state::pursuit::{OpenSearch, Planning};
use crate::state::reads::{Reads, Wakeup};

/// The work that a search may do at once when it begins. Most are over by then.
const FIRST_SLICE: usize = 2_048;
/// The work that the one long search does at each further tick.
const SLICE: usize = 8_192;
/// Once the searches that began at one tick have done so much work, others wait for the next.
const TICK_WORK: usize = 8_192;

impl Play<'_> {
    /// The turn of a member who is between two steps. Says whether it changed anything.
    pub(super) fn follow_plan(&mut self, seat: usize, depth: usize) -> bool {
        let Some(&Action::Achieve(goal)) = self.view().at_depth(seat, depth).map(|it| it.action())
        else {
            return false;
        };
        self.recall_caller(seat, depth);
        if self.holds(goal) {
            self.end_pursuit(seat, depth, true);
            return true;
        }
        self.scene.listen(seat, self.machine.wakeup(self.shared.now));
        if self.take_step(seat, depth) {
            return true;
        }
        let (now, Some(pursuit)) = (self.now(), self.pursuit_mut(seat, Some(depth))) else {
            return false;
        };
        (pursuit.steps, pursuit.steps_begun) = (Vec::new(), 0);
        let is_fresh = pursuit.search.is_none();
        let outcome = if pursuit.plans_at > now {
            Outcome::Unfinished
        } else {
            self.search(seat, depth, goal)
        };
        let Some(pursuit) = self.pursuit_mut(seat, Some(depth)) else { return false };
        match outcome {
            Outcome::Unfinished => {
                pursuit.plans_at = now + 1;
                self.scene.listen(seat, Wakeup { reads: Reads::NOTHING, time: now + 1 });
                return false;
            }
            Outcome::Plan(steps) => {
                let first = steps.first().map(|step| step.rule);
                pursuit.steps = steps;
                // If nothing has changed since the search, only chance can have spoilt its first step.
                if !self.take_step(seat, depth)
                    && is_fresh
                    && let Some(pursuit) = self.pursuit_mut(seat, Some(depth))
                {
                    match first {
                        Some(rule) => pursuit.failed.push((rule, Word::NOTHING)),
                        None => self.end_pursuit(seat, depth, false),
                    }
                }
                self.scene.rouse_member(seat);
            }
            Outcome::NoPlan => self.end_pursuit(seat, depth, false),
            Outcome::TooLong => {
                self.report(FaultKind::SearchTooLong, self.script.cell_at(goal));
                self.end_pursuit(seat, depth, false);
            }
        }
        true
    }

    /// Gives up the search that a member has open, if any, so that another can have its turn.
    pub(super) fn drop_search(&mut self, seat: usize) {
        let top = self.scene.extras(seat).stack.len().checked_sub(1);
        if self.pursuit_mut(seat, top).is_some_and(|pursuit| pursuit.search.take().is_some()) {
            self.shared.planning.has_long_search = false;
        }
    }

    /// Fires the next step of a plan, if it has one that still matches.
    fn take_step(&mut self, seat: usize, depth: usize) -> bool {
        let pursuit = self.scene.extras(seat).stack[depth].pursuit.as_deref();
        let Some(step) = pursuit.and_then(|it| it.steps.get(it.steps_begun)) else { return false };
        let rule = step.rule;
        let matches = with_matcher!(self, |matcher| Chooser::new(matcher, seat)
            .within(Some(depth), None)
            .matches_step(step));
        self.report_faults();
        if let Some(pursuit) = self.pursuit_mut(seat, Some(depth)).filter(|_| matches) {
            pursuit.steps_begun += 1;
            self.machine.dead_ends.clear();
            self.fire_within(seat, Some(depth), rule);
        }
        matches
    }

    /// Does as much of a search as this tick has room for.
    fn search(&mut self, seat: usize, depth: usize, goal: Address) -> Outcome {
        let (now, mut planning) = (self.now(), self.shared.planning);
        if planning.at != now {
            planning = Planning { at: now, work: 0, ..planning };
        }
        let Some(pursuit) = self.pursuit_mut(seat, Some(depth)) else { return Outcome::NoPlan };
        let is_long = pursuit.search.is_some();
        if !is_long
            && (planning.work >= TICK_WORK || (pursuit.is_queued && planning.has_long_search))
        {
            return Outcome::Unfinished;
        }
        let mut open = pursuit.search.take().unwrap_or_else(Box::<OpenSearch>::default);
        let view = SceneView { script: self.script, scene: self.scene, shared: self.shared };
        let caller = &view.scene.extras(seat).stack[depth].activity;
        let mut planner =
            Planner::new(view, self.machine, seat, (caller.rule, &caller.kept), goal, Some(depth));
        let mut outcome = planner.search(&mut open, if is_long { SLICE } else { FIRST_SLICE });
        if is_long {
            planning.has_long_search = false;
        } else {
            planning.work = planning.work.saturating_add(open.search.work);
            if matches!(outcome, Outcome::Unfinished) && !planner.may_be_reached(&mut planning.work)
            {
                outcome = Outcome::NoPlan;
            }
        }
        self.report_faults();
        self.drop_refusals(seat);
        if let Some(pursuit) = self.pursuit_mut(seat, Some(depth)) {
            let is_unfinished = matches!(outcome, Outcome::Unfinished);
            pursuit.is_queued = is_unfinished && planning.has_long_search;
            if is_unfinished && !planning.has_long_search {
                (pursuit.search, planning.has_long_search) = (Some(open), true);
            }
        }
        self.shared.planning = planning;
        outcome
    }
}
