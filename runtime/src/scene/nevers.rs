//! Tests a script's `never` rows, if the world is checking.
//!
//! A scene that is short of an actor is about to be given another, or to close. In that moment a row
//! such as "both carry, or neither" is true through no fault of the script. So a row is excused if the
//! departure itself made it true, or if closing would make it false. Any other still counts.

use super::play::Play;
use crate::basics::event::FaultKind;
use crate::basics::value::Word;
use crate::format::{Address, CLOSING};
use crate::machine::matcher::Matcher;
use crate::machine::source::Imagined;
use crate::machine::view::SceneView;
use crate::machine::watcher::{Unwatched, Watcher};

impl Play<'_> {
    #[inline(always)]
    pub fn has_nevers(&self) -> bool {
        self.shared.checking && !self.script.never.is_empty()
    }

    /// Call it before working on the scene. Whatever is true by now was reported, or was excused.
    #[inline(never)]
    pub fn recall_excuses(&mut self) {
        self.machine.excused.clear();
        self.excuse_nevers(&[]);
    }

    /// Excuses the rows that have come true, if the scene is short.
    pub(super) fn excuse_nevers(&mut self, true_before: &[usize]) {
        if self.has_nevers() && self.is_waiting_for_casting() {
            let rows = self.true_nevers();
            self.machine.excused.extend(rows.into_iter().filter(|row| !true_before.contains(row)));
        }
    }

    pub(super) fn true_nevers(&mut self) -> Vec<usize> {
        let rows = if self.has_nevers() { &self.script.never[..] } else { &[] };
        self.machine.begin_look(None);
        let rows = (0..rows.len()).filter(|&row| self.test(rows[row])).collect();
        // The scene is not at rest, so a fault in a row does not count yet.
        self.machine.faults.clear();
        rows
    }

    #[inline(never)]
    pub(super) fn check_nevers(&mut self) {
        let script = self.script;
        self.machine.begin_look(None);
        for (row, &never) in script.never.iter().enumerate() {
            if self.holds(never) && !(self.is_waiting_for_casting() && self.is_excused(row, never))
            {
                self.report(FaultKind::Never, script.cell_at(never));
            }
        }
        self.scene.listen_itself(self.machine.wakeup(self.shared.now));
    }

    fn is_waiting_for_casting(&self) -> bool {
        !self.scene.is_closing && self.view().is_short()
    }

    fn is_excused(&mut self, row: usize, never: Address) -> bool {
        self.machine.excused.contains(&row) || !self.would_hold_once_closing(never)
    }

    /// With every action cancelled, its claims given back, and everyone in the state `closing`.
    fn would_hold_once_closing(&mut self, never: Address) -> bool {
        let view = SceneView { script: self.script, scene: self.scene, shared: self.shared };
        let (mut scene, mut facts) = (self.scene.clone(), Imagined::default());
        for seat in 0..scene.members.len() {
            for claim in view.stack(seat).flat_map(|activity| activity.claims()) {
                let (scope, actor) = (claim.relation.scope, claim.owner().unwrap_or(Word::NOTHING));
                if let Some(facts) = facts.facts_mut(view, scope, actor)
                    && let Some(relation) = self.script.find_relation(claim.relation.name)
                    && let Some(table) = view.table_in(facts, scope, relation)
                {
                    claim.give_back(facts, table);
                }
            }
            scene.release(seat);
            scene.members[seat].state = CLOSING;
        }
        let mut unwatched = Unwatched;
        let watcher: &mut dyn Watcher = match self.watching.get() {
            Some(tool) => tool,
            None => &mut unwatched,
        };
        let holds =
            Matcher::new(SceneView { scene: &scene, ..view }, &facts, self.machine, watcher)
                .holds(never);
        self.machine.faults.clear();
        holds
    }
}
