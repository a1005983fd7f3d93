//! Finds states that have rules but are never reached, and those that are reached but have no rules.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Bindings, Flow};
use super::never_raised::why_never;
use super::questions::{Reading, names_me};
use super::ways_out::WaysOut;
use super::{Review, RoleSet, RuleId};
use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic, Place, closest};
use crate::ir::{Query, Rule, members};
use crate::names::Word;
use crate::table::Column;
use loiter_runtime::bytecode::Trait;

struct Map<'r, 'a> {
    review: &'r mut Review<'a>,
    flow: &'r Flow<'a>,
    /// For each state, the roles that have a rule that names it.
    served: BTreeMap<Word, RoleSet>,
    /// For each state, the rules that lead to it, and by which column.
    ways_in: BTreeMap<Word, Vec<(RuleId, Column)>>,
    /// Those that some `.stateOf` asks about.
    watched: FxHashSet<Word>,
}

pub(super) fn check<'a>(review: &mut Review<'a>, flow: &Flow<'a>) {
    let (served, ways_in, watched) = Default::default();
    let mut map = Map { review, flow, served, ways_in, watched };
    for (id, rule) in map.review.rules() {
        rule.states
            .named
            .iter()
            .for_each(|&state| *map.served.entry(state).or_default() |= rule.roles);
        for (state, column) in
            [(rule.next_state, Column::NextState), (rule.fail_state, Column::FailState)]
        {
            state
                .into_iter()
                .for_each(|state| map.ways_in.entry(state).or_default().push((id, column)));
        }
    }
    map.find_unreachable();
    map.find_unknown_in_conditions();
    map.find_dead_ends();
}

impl<'a> Map<'_, 'a> {
    fn find_unreachable(&mut self) {
        let mut found: BTreeMap<(Word, RoleSet), Vec<RuleId>> = BTreeMap::new();
        for (id, rule) in self.review.rules() {
            // That nobody does a task has a warning of its own, and a shared way may be for more roles than do it.
            if let Some(task) = &rule.task
                && self.flow.reaching(task.first_state) & rule.roles == 0
            {
                continue;
            }
            // A rule for several roles and several states need not be for every pair of them.
            let lost = if rule.names_roles && rule.task.is_none() {
                rule.roles & self.flow.cast & !self.flow.looking_at(rule)
            } else {
                0
            };
            for &state in &rule.states.named {
                let roles = if self.flow.reaching(state) & rule.roles == 0 {
                    rule.roles & self.flow.cast
                } else {
                    lost
                };
                if roles != 0 {
                    found.entry((state, roles)).or_default().push(id);
                }
            }
        }
        for ((state, roles), rules) in found {
            let finding =
                self.describe_unreachable(state, roles, &self.review.script.rules[rules[0]]);
            self.review.report(rules, finding);
        }
    }

    fn describe_unreachable(&self, state: Word, roles: RoleSet, rule: &Rule) -> Diagnostic {
        let (review, name) = (&*self.review, self.review.spelling(state));
        let spot = rule.cell(Column::State).unwrap_or(&rule.anchor).whole();
        let who = if rule.names_roles {
            format!("no {}", review.roles(roles).replace(" and ", " or "))
        } else {
            "nobody".into()
        };
        let mut ways = self.ways_in.get(&state).into_iter().flatten().filter(|way| {
            let rule = &review.script.rules[way.0];
            rule.roles & roles != 0 && (rule.states.any || rule.states.named != [state])
        });
        let from_outside =
            ways.clone().find(|way| self.flow.looking_at(&review.script.rules[way.0]) & roles != 0);
        let (why, blamed) = match (from_outside.or(ways.next()), self.flow.reaching(state)) {
            (Some(&way), _) => self.why_closed(way, roles, &spot),
            (None, 0) => ("no rule of another state leads to it".into(), None),
            (None, others) => (format!("only {} is led there", review.roles(others)), None),
        };
        let mut finding = Diagnostic::new(
            Code::UnreachableState,
            spot,
            format!("{who} ever reaches the state `{name}`: {why}"),
        );
        finding = match blamed {
            Some(spot) => finding.also(spot, "the way in"),
            None => match closest(name, self.entered()) {
                Some(near) => finding
                    .hint(format!("Actors are led to `{near}`. One of the two may be misspelt.")),
                None => finding,
            },
        };
        match rule.cell(Column::State) {
            _ if state == review.script.closing && review.script.lives.is_routine => finding.hint("A routine never closes. A visitor's goodbye goes in the script of the place."),
            None if name == "default" => finding.hint("A blank `STATE` at the top of a table is `default`. Write the role's first state here."),
            None => finding.hint("A blank `STATE` repeats the rule above, even one of another role. Write the state here."),
            Some(_) => finding.or_hint("Its rules never fire. Lead to it with `NEXT_STATE`, or make it a role's `START`."),
        }
    }

    /// Why a rule never leads where it says.
    fn why_closed(
        &self,
        (id, column): (RuleId, Column),
        roles: RoleSet,
        beside: &Spot,
    ) -> (String, Option<Spot>) {
        let (review, rule) = (&*self.review, &self.review.script.rules[id]);
        let way = rule.cell(column).unwrap_or(&rule.anchor).whole();
        let mut bindings = Bindings::open(rule.variables.len(), self.flow.looking_at(rule) & roles);
        let why = if bindings.me == 0 {
            "is in a state that is never reached".to_owned()
        } else {
            let mut conditions = rule
                .precondition
                .iter()
                .chain(rule.until.iter().filter(|_| self.flow.may_fire(id)));
            match conditions.find_map(|condition| {
                Some((condition, self.flow.satisfy(condition, &mut bindings).err()?))
            }) {
                Some((condition, part)) => {
                    let needed = condition.cell.spot(part.span);
                    format!(
                        "needs `{}`, {}",
                        needed.text(),
                        why_never(review, self.flow, part, beside)
                    )
                }
                None if self.flow.may_fire(id) && rule.runs_out_of_hours() => {
                    "waits until its `DURING` cancels it, and so never finishes".into()
                }
                None if self.flow.may_fire(id) => "waits for ever".into(),
                None => "has a precondition that contradicts itself".into(),
            }
        };
        (format!("the way in, at {}, {why}", Place(&way).beside(Place(beside))), Some(way))
    }

    fn entered(&self) -> impl Iterator<Item = &'a str> {
        let script = self.review.script;
        let states = script
            .roles
            .iter()
            .map(|role| &role.start)
            .chain([&script.closing])
            .chain(self.ways_in.keys());
        states.map(|&state| self.review.spelling(state))
    }

    fn find_unknown_in_conditions(&mut self) {
        let of_rules = self.review.rules().map(|(id, rule)| (Some(id), Reading::of_rule(rule)));
        for (rule, reading) in
            of_rules.chain([(None, Reading::of(self.review.script.conditions()))])
        {
            for question in
                reading.questions.iter().filter(|q| q.query == Query::Describe(Trait::State))
            {
                let Some(state) = question.args[1].symbol() else { continue };
                self.watched.insert(state);
                // A routine asks about the states of other scripts too.
                if self.flow.reaching(state) == 0
                    && !self.review.script.lives.is_routine
                    && !self.served.contains_key(&state)
                    && !self.ways_in.contains_key(&state)
                {
                    let name = self.review.spelling(state);
                    let message =
                        format!("nobody ever reaches the state `{name}`: no rule leads to it");
                    let finding = Diagnostic::new(
                        Code::UnreachableState,
                        question.cell.spot(question.args[1].span),
                        message,
                    );
                    self.review.report(rule, finding.suggest(name, self.entered()));
                }
            }
        }
    }

    fn find_dead_ends(&mut self) {
        let (script, flow) = (self.review.script, self.flow);
        let with_rules_anywhere = script
            .rules
            .iter()
            .filter(|rule| rule.states.any)
            .fold(0, |set, rule| set | rule.roles);
        let mut entries = Vec::new();
        let active = script.rules.iter().filter(|rule| {
            rule.task.is_none() && rule.states.named.iter().any(|&state| state != script.closing)
        });
        for role in members((active.fold(0, |set, rule| set | rule.roles) & flow.cast).into()) {
            entries.push((
                None,
                script.roles[role].start_spot.clone(),
                script.roles[role].start,
                1 << role,
            ));
        }
        for (id, rule) in self.review.rules().filter(|(id, _)| flow.may_fire(*id)) {
            let next = rule.lasting_state().filter(|_| flow.may_finish(id));
            for (state, column) in [(next, Column::NextState), (rule.fail_state, Column::FailState)]
            {
                let roles = if column == Column::NextState {
                    rule.roles_after(flow.firers(id))
                } else {
                    flow.firers(id)
                };
                let entry = state.zip(rule.cell(column));
                let way = Some((id, column));
                entries.extend(entry.map(|(state, cell)| (way, cell.whole(), state, roles)));
            }
        }
        let unreached: Vec<&str> = self
            .served
            .keys()
            .filter(|&&state| flow.reaching(state) == 0)
            .map(|&state| self.review.spelling(state))
            .collect();
        let mut slips = FxHashMap::default();
        let ways_out = WaysOut::of(self.review, flow);
        for (way, spot, state, roles) in entries {
            let rule = way.map(|way| way.0);
            let (name, served) =
                (self.review.spelling(state), self.served.get(&state).copied().unwrap_or(0));
            let is_slip = served == 0
                && *slips.entry(state).or_insert_with(|| closest(name, &unreached).is_some());
            let is_of_a_task = rule.is_some_and(|id| script.rules[id].task.is_some());
            let passing = way.map_or(0, |(id, column)| ways_out.passing(&script.rules[id], column));
            let going_on = if is_slip || is_of_a_task { 0 } else { with_rules_anywhere | passing };
            let stuck = roles & !served & !going_on;
            let is_meant = (state == script.closing && !script.lives.is_routine)
                || (self.watched.contains(&state) && !is_slip);
            let may_sort_roles =
                stuck != roles && rule.is_some_and(|id| asks_about_me(&script.rules[id]));
            // A role that was never written has no cell, and its rules are reported as unreachable.
            if stuck != 0 && !is_meant && !may_sort_roles && !spot.cell.text.is_empty() {
                let finding = self.describe_dead_end(spot, state, stuck, is_of_a_task);
                self.review.report(rule, finding);
            }
        }
    }

    fn describe_dead_end(
        &self,
        spot: Spot,
        state: Word,
        roles: RoleSet,
        is_of_a_task: bool,
    ) -> Diagnostic {
        let (review, name) = (&*self.review, self.review.spelling(state));
        let whom = if review.script.roles.len() > 1 {
            format!(" for {}", review.roles(roles))
        } else {
            String::new()
        };
        let follows = if is_of_a_task {
            "the task fails there"
        } else {
            "whoever enters it just stands there"
        };
        let message = format!("the state `{name}` has no rules{whom}, so {follows}");
        Diagnostic::new(Code::DeadEndState, spot, message)
            .suggest(name, self.served.keys().map(|&state| review.spelling(state)))
            .or_hint(match review.script.lives.is_routine {
                _ if is_of_a_task => "A task has states of its own. Give this one a rule with the same `TASK`, or write `done` or `failed` under `TERMINATE`.",
                true => "Give it a rule, or lead to a state that has some.",
                false => "Give it a rule, or if the actor is done, write `yes` under `TERMINATE`.",
            })
    }
}

/// Its tags or its own facts could keep the rule to some of its roles.
fn asks_about_me(rule: &Rule) -> bool {
    let Reading { questions, functions } = Reading::of(&rule.precondition);
    questions.iter().any(|question| names_me(question.args))
        || functions.iter().any(|read| names_me(read.2))
}
