//! Works out who is led on from the state in which a plan ends, by the rule that wanted the plan.

use loiter_runtime::bytecode::Terminate;
use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::questions::{Reading, Topic};
use super::{Review, RoleSet};
use crate::ir::Rule;
use crate::table::Column;

#[derive(Default)]
pub(super) struct WaysOut {
    /// For each thing that a goal reads, the roles that might go on once it is reached.
    after_finishing: FxHashMap<Topic, RoleSet>,
    after_failing: RoleSet,
}

impl WaysOut {
    pub fn of(review: &Review, flow: &Flow) -> Self {
        let mut ways = Self::default();
        for (id, rule) in review.rules().filter(|(_, rule)| rule.goals().next().is_some()) {
            // A way or a means has a caller of its own, which might lead on.
            if rule.is_nested() || rule.fail_state.is_some() {
                ways.after_failing |= flow.firers(id);
            }
            if rule.is_nested()
                || rule.next_state.is_some()
                || rule.next_role.is_some()
                || rule.terminate != Terminate::No
            {
                for (topic, _) in Reading::of(rule.goals()).topics() {
                    *ways.after_finishing.entry(topic).or_default() |= flow.firers(id);
                }
            }
        }
        ways
    }

    /// The roles that might only pass through the state that a rule names in this column.
    pub fn passing(&self, rule: &Rule, column: Column) -> RoleSet {
        match column {
            _ if rule.cost.is_none() => 0,
            Column::FailState => self.after_failing,
            // No step can follow in a state with no rules, so this one must reach the goal.
            _ => rule
                .changes()
                .map(|change| Topic::Relation(change.relation))
                .chain([Topic::States])
                .filter_map(|topic| self.after_finishing.get(&topic))
                .fold(0, |set, roles| set | roles),
        }
    }
}
