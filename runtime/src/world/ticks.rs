//! A tick: which scenes it visits and in what order, and how much work it may do.

use std::num::NonZeroU32;
use std::time::Duration;

use super::core::World;
use crate::basics::clock::{self, AT_ONCE, NEVER};
use crate::basics::event::LeaveReason;
use crate::basics::handle::Owner;
use crate::format::v2::recording::Call;
use crate::limits;

impl World {
    /// Advances the clock, then settles and casts wherever that could come to anything.
    ///
    /// A tick of no length is a way to have new facts and positions seen at once. However long one is, each scene
    /// takes one step in it; to live through the time, [`skip`](Self::skip) it.
    #[inline]
    pub fn tick(&mut self, elapsed: Duration) {
        // The clock would stop for good at its end, some 584 years on.
        let is_absurd = elapsed.as_secs() > limits::TICK_SECONDS as u64;
        let elapsed =
            if is_absurd { Duration::from_secs(limits::SKIP_SECONDS as u64) } else { elapsed };
        let elapsed = elapsed.as_nanos() as u64;
        self.record(|| Some(Call::Tick(elapsed)));
        self.shared.set_clock(self.shared.nanoseconds.saturating_add(elapsed));
        let alarm = self.schedule.earliest().unwrap_or(NEVER).min(self.lives_alarm);
        if alarm.min(self.trim_at) <= self.shared.now {
            self.do_all_that_is_due();
        }
    }

    /// Until the clock reaches this time, a tick will do nothing unless another call comes first.
    /// `None` if no tick ever would.
    #[inline]
    pub fn next_due(&self) -> Option<Duration> {
        let alarm = self.schedule.earliest().unwrap_or(NEVER).min(self.lives_alarm);
        (alarm != NEVER).then(|| Duration::from_micros(alarm.max(self.shared.now) as u64))
    }

    /// Limits a tick to so many scenes and routines in which something happens, and as many unseen actions.
    /// The rest wait their turn at the next, so a whole town can set out at 8:00 without a slow frame. The
    /// budget counts work and not time, so play stays deterministic. `None`, as at first, is no limit.
    pub fn set_budget(&mut self, budget: Option<NonZeroU32>) {
        self.budget = budget.map(|most| most.get().into());
        let budget = self.budget;
        self.record(|| Some(Call::SetBudget(budget)));
    }

    /// The [budget](Self::set_budget) of a tick.
    pub fn budget(&self) -> Option<NonZeroU32> {
        NonZeroU32::new(u32::try_from(self.budget?).unwrap_or(u32::MAX))
    }

    #[inline(never)]
    fn do_all_that_is_due(&mut self) {
        if self.shared.now >= self.trim_at {
            self.trim();
            if self.shared.checking {
                self.look_for_overdue_actions();
            }
        }
        if self.lives_alarm <= self.shared.now {
            self.move_the_unseen();
        }
        // A skip draws no frames between its ticks.
        let budget = self.budget.filter(|_| self.shared.skips_until.is_none()).unwrap_or(u64::MAX);
        let (mut left, stopped_at) = (budget, self.stopped_at.take());
        if stopped_at.is_some() {
            self.go_round(stopped_at, &mut left);
        }
        if left > 0 {
            self.go_round(None, &mut left);
        }
        if self.lives_alarm <= self.shared.now {
            // An action that has just begun may be over already, as a walk of no length is.
            self.move_the_unseen();
            self.finish_the_unseen(budget);
            self.end_skip_if_over();
        }
        self.set_lives_alarm();
    }

    /// Visits the scenes that are due, from the first or after one at which an earlier tick stopped.
    ///
    /// Only a visit that changes something counts, since a restored world looks at more than it must.
    fn go_round(&mut self, after: Option<u64>, left: &mut u64) {
        self.schedule.begin_tick(&mut self.scenes, self.shared.now, after);
        if let Some(fetcher) = self.fetcher() {
            fetcher.first_visits(&self.schedule);
        }
        while let Some(owner) = self.schedule.next_visit(&self.scenes) {
            if let Some(fetcher) = self.fetcher() {
                fetcher.next_visits(&self.schedule);
            }
            let progress = |world: &Self| {
                let scene = &world.scenes[owner];
                (scene.steps_taken, scene.members.len(), world.visits_attended)
            };
            let before = progress(self);
            self.visit(owner);
            self.work_done += 1;
            *left -= u64::from(progress(self) != before);
            if *left == 0 {
                self.stopped_at = self.schedule.break_off();
                break;
            }
        }
    }

    pub(super) fn set_lives_alarm(&mut self) {
        let unseen = self.unseen_alarms.peek().map(|alarm| alarm.0.0);
        let alarms = [unseen, self.shared.skips_until, self.stopped_at.map(|_| AT_ONCE)];
        self.lives_alarm = alarms.into_iter().flatten().min().unwrap_or(NEVER);
    }

    /// Gives back the memory of a burst, such as a whole town starting in one tick, once it is well past.
    #[cold]
    fn trim(&mut self) {
        self.trim_at = clock::after(self.shared.now, 4.0);
        self.roomiest = std::mem::take(&mut self.most_events).map(|most| 8 * most.max(256));
        if self.shared.events.is_empty() {
            self.shared.events.clear(self.roomiest);
        }
        self.caster.grid.trim();
        self.schedule.trim();
    }

    /// One scene's part of a tick.
    pub(crate) fn visit(&mut self, owner: Owner) {
        let here = |world: &'_ Self| {
            world.shared.locations.at(owner.location()?).map(|it| (it.cast_at, it.is_held()))
        };
        if here(self).is_some_and(|(_, is_held)| is_held) {
            // Releasing it has it visited again.
            return self.schedule.end_visit(&mut self.scenes, owner, NEVER);
        }
        if owner.is_actor() {
            self.ask_after_room(owner);
            let wake = self.scenes[owner].wake;
            if wake > self.shared.now {
                return self.schedule.end_visit(&mut self.scenes, owner, wake);
            }
        }
        self.play(owner, |play| {
            if play.scene.closes_at().is_some_and(|time| !play.is_ahead(time)) {
                play.dismiss(LeaveReason::TimedOut);
            } else {
                play.settle();
            }
        });
        if here(self).is_some_and(|(cast_at, _)| cast_at <= self.shared.now) {
            self.cast_at(owner.index());
            // A routine must have paused its action before the scene starts another.
            self.pass_on_news();
            self.play(owner, |play| play.settle());
        }
        let next = here(self).map_or(NEVER, |(cast_at, _)| cast_at).min(self.scenes[owner].wake);
        self.schedule.end_visit(&mut self.scenes, owner, next);
    }

    fn cast_at(&mut self, location: u32) {
        let (owner, here) = (Owner::of_location(location), &mut self.shared.locations[location]);
        match self.scenes[owner].script().or(here.offers.first().map(|offer| offer.script)) {
            Some(script) => {
                self.machine.refill_budget();
                let (mut play, caster, program) = self.play_with(owner, script);
                caster.cast(program, &mut play, location);
            }
            None => here.cast_at = NEVER,
        }
    }
}
