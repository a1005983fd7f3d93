//! While checking, notices an action on which the game has not reported for far too long.

use rustc_hash::FxHashMap;

use super::core::World;
use crate::basics::clock;
use crate::basics::event::FaultKind;
use crate::basics::handle::Ticket;
use crate::format::{LISTEN, Length, Rule};
use crate::machine::view::SceneView;

/// An action is overdue after this, or after ten times the longest that it `lasts` if that is more.
const PATIENCE_SECONDS: f64 = 600.0;
/// One long tick does not use the patience up, since the game could not play meanwhile.
const MOST_SECONDS_AT_ONCE: f64 = 540.0;
const SECONDS_BETWEEN_LOOKS: f64 = 10.0;

impl World {
    /// For a stand-in game, which loses no ticket however long its actions take. Not part of the public API.
    #[doc(hidden)]
    pub fn expect_long_actions(&mut self) {
        self.watch.is_off = true;
    }

    pub(super) fn look_for_overdue_actions(&mut self) {
        let passed = clock::seconds(self.shared.now - self.watch.looked_at);
        if self.watch.is_off || passed < SECONDS_BETWEEN_LOOKS {
            return;
        }
        let (mut ages, mut overdue) = (FxHashMap::default(), Vec::new());
        for view in self.views() {
            for seat in 0..view.scene.members.len() {
                let Some((ticket, patience, cell)) = self.awaited_report(view, seat) else {
                    continue;
                };
                let age =
                    self.watch.ages.get(&ticket).unwrap_or(&0.0) + passed.min(MOST_SECONDS_AT_ONCE);
                ages.insert(ticket, age);
                overdue.extend((age > patience).then_some((view.scene.owner(), cell)));
            }
        }
        (self.watch.looked_at, self.watch.ages) = (self.shared.now, ages);
        for (owner, cell) in overdue {
            self.play(owner, |play| play.report(FaultKind::Overdue, cell));
        }
    }

    /// The ticket, the patience and the rule's cell, for an action that only the game's report is meant to end.
    fn awaited_report(&self, view: SceneView, seat: usize) -> Option<(Ticket, f64, u32)> {
        let running = view.running(seat)?;
        let (rule, (action, _)) = (running.rule(), running.game_action()?);
        let has_another_end = |rule: &Rule| rule.until.or(rule.during).is_some();
        let ends_by_itself =
            action == LISTEN || view.stack(seat).any(|it| has_another_end(it.rule()));
        let longest = match self.program.length_of(view.script.name, action) {
            Some(Length::Seconds([_, most])) => most,
            Some(Length::Walk) | None => 0.0,
        };
        let ticket = running.activity.end.ticket()?;
        (!ends_by_itself && !self.is_hidden(view.scene.members[seat].id())).then_some((
            ticket,
            PATIENCE_SECONDS.max(10.0 * longest),
            rule.cell,
        ))
    }

    /// Each action that is running counts as begun now.
    pub(super) fn start_watching(&mut self) {
        self.watch.looked_at = self.shared.now;
        self.watch.ages.clear();
    }
}
