//! Rules a goal out without a search, where it can. Counters make a search endless, so this is what lets
//! an actor give up on the bread when the shop is shut, though he could go on earning coins for ever.

use super::steps::Planner;
use super::tables::Tables;
use crate::basics::value::Word;
use crate::format::{Change, Edit, Kind, Scope};
use crate::machine::hoping::UNKNOWN;
use crate::machine::source::{Hopes, Imagined};
use crate::machine::view::SceneView;
use crate::state::facts::fingerprint;

/// After so much work it stops, and rules nothing out.
const MOST_WORK: usize = 8_192;

impl Planner<'_> {
    /// Takes every step that there is, but never takes anything away, until that leads to nothing new.
    /// It adds its work to `work`, and is the last thing that a planner can do.
    pub fn may_be_reached(&mut self, work: &mut usize) -> bool {
        let (most, state) = (*work + MOST_WORK, self.first_state());
        self.tables = Tables::new(self.view, self.goal, state, Vec::new());
        self.tables.facts.hopes = Some(Hopes::default());
        let faults = std::mem::take(&mut self.machine.faults);
        let may_be = self.apart(|planner| {
            let (mut states, mut is_growing) = (vec![state], true);
            while std::mem::take(&mut is_growing) {
                for at in 0..states.len() {
                    planner.imagine_state(states[at]);
                    if *work > most || planner.goal_holds() || !planner.list_steps() {
                        return true;
                    }
                    *work += planner.means_tried() + 2 * planner.steps.len();
                    for step in 0..planner.steps.len() {
                        is_growing |= planner.hope_for(step, &mut states);
                    }
                }
            }
            planner.tables.facts.hopes.as_ref().is_some_and(|hopes| hopes.is_in_doubt.get())
        });
        // A condition that faulted here might not have in any real situation.
        !std::mem::replace(&mut self.machine.faults, faults).is_empty() || may_be
    }

    /// Says whether the step has led to anything new.
    fn hope_for(&mut self, step: usize, states: &mut Vec<u16>) -> bool {
        let (script, mut is_new) = (self.view.script, false);
        let rule = script.rule(self.steps[step].0);
        self.recall_step(step);
        for changes in [&rule.fire, &rule.finish] {
            self.work_out_values(changes);
            for index in changes.removals.range().chain(changes.additions.range()) {
                is_new |= self.goal.matters[index] && self.hope_for_change(&script.changes[index]);
            }
        }
        if let Some(state) = rule.next_state.filter(|state| !states.contains(state))
            && let Some(hopes) = &mut self.tables.facts.hopes
        {
            states.push(state);
            (hopes.has_other_states, is_new) = (true, true);
        }
        is_new
    }

    fn hope_for_change(&mut self, change: &Change) -> bool {
        let (view, facts, mut row) = (self.view, &mut self.tables.facts, [Word::NOTHING; _]);
        let (args, relation) = (
            self.machine.row(view.script, change.args, &mut row),
            view.script.relation(change.relation),
        );
        let whose = change.place.map(|place| self.machine.read(view.script, place));
        let whose = whose
            .or(args.first().copied().filter(|_| relation.scope == Scope::Actor))
            .unwrap_or(Word::NOTHING);
        let mut is_new = change.edit == Edit::Add && add(facts, view, change.relation, whose, args);
        let Some(hopes) = &mut facts.hopes else { return false };
        if change.edit != Edit::Remove && args.contains(&UNKNOWN) {
            hopes.is_in_doubt.set(true);
        }
        if relation.is_counter() {
            is_new = hopes.counters.insert((change.relation, fingerprint(args.iter().copied())));
        }
        let changes_it = is_new || change.edit == Edit::Remove || relation.kind == Kind::Event;
        is_new | (changes_it && hopes.relations.insert(change.relation))
    }
}

fn add(facts: &mut Imagined, view: SceneView, relation: u16, whose: Word, args: &[Word]) -> bool {
    let scope = view.script.relation(relation).scope;
    facts.facts_mut(view, scope, whose).is_some_and(|facts| {
        let label = view.script.labels[usize::from(relation)];
        let table = if scope == Scope::Scene { relation.into() } else { facts.find_or_add(label) };
        facts.label(table) == label && facts.insert_any(table, args)
    })
}
