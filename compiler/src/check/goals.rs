//! Finds goals, and parts of them, that no means can bring about.

use loiter_runtime::bytecode::{Comparison, Scope, Trait};

use super::flow::Flow;
use super::questions::{Reading, Sense, Topic, may_match};
use super::{Review, RoleSet};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{
    Change, Condition, Edit, Function, Query, RelationId, Rule, Test, TestKind, Value, ValueKind,
    mirrored,
};
use crate::syntax::Assignment;

/// Among more changes to one fact than this, one is taken to help.
const MOST_CHANGES: usize = 256;

/// What the means that can fire do to a part of a goal.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Influence {
    None,
    /// Only a rule that is no means, or one for another role or that never fires, would help.
    Elsewhere(usize, &'static str),
    Harm,
    Help,
}

struct Planner<'r, 'a> {
    review: &'r Review<'a>,
    flow: &'r Flow<'a>,
    roles: RoleSet,
    /// Whether any means has a `NEXT_STATE`.
    changes_states: bool,
}

pub(super) fn check<'a>(review: &mut Review<'a>, flow: &Flow<'a>) {
    let changes_states =
        review.rules().any(|(_, rule)| rule.cost.is_some() && rule.next_state.is_some());
    for (id, rule) in review.rules().filter(|(id, _)| flow.may_fire(*id)) {
        for goal in rule.goals() {
            let findings = Planner { review, flow, roles: flow.firers(id), changes_states }
                .findings(rule, goal);
            findings.into_iter().for_each(|finding| review.report([id], finding));
        }
    }
}

impl Planner<'_, '_> {
    fn findings(&self, rule: &Rule, goal: &Condition) -> Vec<Diagnostic> {
        let as_condition = |part: &Test| Condition { cell: goal.cell.clone(), test: part.clone() };
        let parts: Vec<(&Test, Influence)> = goal
            .test
            .parts()
            .iter()
            .map(|part| (part, self.influence(&as_condition(part))))
            .collect();
        // Other parts may only give a variable its value, or say what the plan must keep true.
        let is_wanted = |part: &Test| {
            let reading = as_condition(part);
            let is_the_scripts = |topic| matches!(topic, Topic::Relation(id) if !matches!(self.review.script.relations[id].scope, Scope::World | Scope::Prop));
            part.variables() & !rule.bound == 0
                && Reading::of([&reading])
                    .topics()
                    .any(|(topic, sense)| is_the_scripts(topic) && sense != Sense::Hinder)
        };
        let mut blamed: Vec<_> = parts
            .iter()
            .copied()
            .filter(|&(part, it)| it < Influence::Harm && is_wanted(part))
            .collect();
        if blamed.is_empty() && parts.iter().all(|part| part.1 != Influence::Help) {
            blamed.push((
                &goal.test,
                parts.iter().map(|part| part.1).max().unwrap_or(Influence::None),
            ));
        }
        let describe = |(part, influence): (&Test, Influence)| {
            let spot = goal.cell.spot(part.span);
            let message = format!(
                "no means can bring about `{}`, so there is no plan unless it is true already",
                spot.text()
            );
            let finding = Diagnostic::new(Code::UnreachableGoal, spot, message);
            match influence {
                Influence::Elsewhere(id, why) => finding.also(self.review.script.rules[id].anchor.whole(), format!("this would, but {why}")),
                _ => finding,
            }
            .hint("A means is a rule with a `COST`. Give one that effect, or move this to the precondition.")
        };
        blamed.into_iter().map(describe).collect()
    }

    fn influence(&self, part: &Condition) -> Influence {
        let reading = Reading::of([part]);
        let of_facts =
            reading.questions.iter().map(|question| match (question.query, question.fact()) {
                (Query::Afar(relation), _) => {
                    self.on(relation, &question.args[1..], question.sense)
                }
                (Query::Oldest(relation), _) => self.on(relation, &[], Sense::Counted),
                (_, Some((relation, args))) => self.on(relation, args, question.sense),
                (Query::Describe(Trait::State), _) if self.changes_states => Influence::Help,
                _ => Influence::None,
            });
        let of_counters = reading.functions.iter().map(|&(_, function, args)| match function {
            Function::Counter(relation) | Function::Need(relation) => {
                self.on(relation, args, sense_of_counter(&part.test))
            }
            Function::Afar(relation) => self.on(relation, &args[1..], sense_of_counter(&part.test)),
            _ => Influence::None,
        });
        of_facts.chain(of_counters).max().unwrap_or(Influence::None)
    }

    fn on(&self, relation: RelationId, args: &[Value], sense: Sense) -> Influence {
        let changes = &self.flow.changes[relation];
        if changes.len() > MOST_CHANGES {
            return Influence::Help;
        }
        let of_rules = changes
            .iter()
            .filter(|(_, change)| may_match(args, &change.args))
            .filter_map(|&(id, change)| Some((id?, change)));
        let influences = of_rules.map(|(id, change)| {
            let rule = &self.review.script.rules[id];
            let obstacles = [
                (rule.cost.is_none(), "has no `COST`"),
                (rule.roles & self.roles == 0, "is for another role"),
                (!self.flow.may_finish(id), "can never be played"),
            ];
            let why_not = obstacles.into_iter().find_map(|(applies, why)| applies.then_some(why));
            match (why_not, may_help(change, sense)) {
                (None, true) => Influence::Help,
                (None, false) => Influence::Harm,
                (Some(why), true) => Influence::Elsewhere(id, why),
                (Some(_), false) => Influence::None,
            }
        });
        influences.max().unwrap_or(Influence::None)
    }
}

/// What a higher number does for a test, if that only compares a counter with a constant.
fn sense_of_counter(test: &Test) -> Sense {
    let TestKind::Ask(Query::Compare(how), sides) = &test.kind else { return Sense::Counted };
    let is_counter = |side: &Value| match &side.kind {
        ValueKind::Apply(Function::Counter(_) | Function::Need(_) | Function::Afar(_), args) => {
            args.iter().all(|arg| !matches!(arg.kind, ValueKind::Apply(..) | ValueKind::Count(_)))
        }
        _ => false,
    };
    let how = match (sides[0].constant(), sides[1].constant()) {
        (None, Some(_)) if is_counter(&sides[0]) => *how,
        (Some(_), None) if is_counter(&sides[1]) => mirrored(*how),
        _ => return Sense::Counted,
    };
    match how {
        Comparison::Greater | Comparison::GreaterOrEqual => Sense::Help,
        Comparison::Less | Comparison::LessOrEqual => Sense::Hinder,
        Comparison::Equal | Comparison::NotEqual => Sense::Counted,
    }
}

fn may_help(change: &Change, sense: Sense) -> bool {
    let is_more = match &change.edit {
        Edit::Appraise { .. } | Edit::Signal(_) | Edit::Order(_) => return false,
        Edit::Add => Some(true),
        Edit::Remove => Some(false),
        Edit::Count(Assignment::Set, _) => None,
        Edit::Count(how, amount) => amount
            .constant()
            .and_then(|it| it.number())
            .map(|it| (it > 0.0) == (*how == Assignment::Increase)),
    };
    sense == Sense::Counted || is_more.is_none_or(|is_more| is_more == (sense == Sense::Help))
}
