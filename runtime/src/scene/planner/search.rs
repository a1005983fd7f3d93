//! The search itself: explores the situation that promises the cheapest plan, until one meets the goal.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use super::steps::Planner;
use crate::format::v2::search::{Cost, Search, Situation, stretch};
use crate::limits;
use crate::program::goals::HOPELESS;
use crate::state::pursuit::{OpenSearch, PlannedStep};

pub(crate) enum Outcome {
    Plan(Vec<PlannedStep>),
    NoPlan,
    /// It can go on from where it is.
    Unfinished,
    TooLong,
}

impl Planner<'_> {
    /// Goes on with a search, or begins a new one, until it has done about so much more work.
    pub fn search(&mut self, open: &mut OpenSearch, work: usize) -> Outcome {
        self.apart(|planner| planner.explore_until(open, open.search.work.saturating_add(work)))
    }

    fn explore_until(&mut self, open: &mut OpenSearch, most_work: usize) -> Outcome {
        self.tables.open(&mut open.search);
        if open.search.situations.is_empty() {
            let firsts = open.search.versions.iter();
            let estimate =
                firsts.fold(0, |sum: Cost, version| sum.saturating_add(version.estimate));
            if estimate == HOPELESS {
                return Outcome::NoPlan;
            }
            open.search.situations.push(Situation { estimate, ..Situation::default() });
            open.known.insert(0, 0);
            open.enqueue(0);
        }
        let mut assessed = Vec::new();
        while open.search.work < most_work {
            let Some(Reverse((_, _, number))) = open.queue.pop() else { return Outcome::NoPlan };
            let search = &mut open.search;
            // A situation is in the queue once for each time that a cheaper way to it was found.
            if std::mem::replace(&mut search.situations[number as usize].is_explored, true) {
                continue;
            }
            self.show(
                search,
                stretch(&search.differences, &search.situations[number as usize].differences),
            );
            if self.goal_holds() {
                return Outcome::Plan(steps_to(search, number));
            } else if !self.list_steps() {
                return Outcome::TooLong;
            }
            search.work += 1 + (self.means_tried() + search.tables.len()) / 16;
            for step in 0..self.steps.len() {
                if self.try_step(&mut open.search, step) {
                    self.arrive(open, number, step, &mut assessed);
                }
                self.tables.undo(&open.search);
                if open.search.work > limits::PLAN_WORK
                    || open.search.situations.len() > limits::PLAN_SITUATIONS
                {
                    return Outcome::TooLong;
                }
            }
        }
        Outcome::Unfinished
    }

    /// Notes the situation that a step from `before` has led to. `assessed` is working memory.
    #[inline]
    fn arrive(
        &mut self,
        open: &mut OpenSearch,
        before: u32,
        step: usize,
        assessed: &mut Vec<(u32, (u64, Cost))>,
    ) {
        let (search, (rule, cost)) = (&mut open.search, self.steps[step]);
        let from = &search.situations[before as usize];
        let (cost, mut hash, mut estimate, mut words) =
            (from.cost.saturating_add(cost), from.hash, from.estimate, 0);
        assessed.clear();
        for &table in &self.tables.touched {
            let (old, new) =
                (self.tables.version_before(search, table), self.tables.assess(search, table));
            words += self.tables.words(table).len();
            if new.0 != old.hash && estimate != HOPELESS {
                hash = hash.wrapping_sub(old.hash).wrapping_add(new.0);
                estimate = estimate.saturating_sub(old.estimate).saturating_add(new.1);
                assessed.push((table, new));
            }
        }
        search.work += 1 + words / 16;
        if estimate == HOPELESS {
            return;
        }
        let number = match open.known.entry(hash) {
            Entry::Occupied(known) => {
                let known = (*known.get(), &search.situations[*known.get() as usize]);
                if known.1.is_explored || known.1.cost <= cost {
                    return;
                }
                known.0
            }
            Entry::Vacant(unknown) => {
                let differences = self.store_differences(search, before, assessed);
                // What it keeps counts too, which bounds the memory of a search.
                search.work += (words + differences.len()) / 4;
                search.situations.push(Situation {
                    differences,
                    hash,
                    estimate,
                    ..Situation::default()
                });
                *unknown.insert(search.situations.len() as u32 - 1)
            }
        };
        let first = search.words.len() as u32;
        search.words.extend(
            self.view.script.rule(rule).choices.iter().map(|&slot| self.value_of(step, slot)),
        );
        let situation = &mut search.situations[number as usize];
        (situation.before, situation.rule, situation.cost) = (before, rule, cost);
        situation.choices = first..search.words.len() as u32;
        open.enqueue(number);
    }

    fn store_differences(
        &self,
        search: &mut Search,
        before: u32,
        changed: &[(u32, (u64, Cost))],
    ) -> std::ops::Range<u32> {
        let first = search.differences.len() as u32;
        for at in search.situations[before as usize].differences.clone() {
            let Some(&version) = search.differences.get(at as usize) else { break };
            if changed.iter().all(|it| it.0 != search.versions[version as usize].table) {
                search.differences.push(version);
            }
        }
        for &(table, assessed) in changed {
            let version = self.tables.store(search, table, assessed);
            search.differences.push(version);
        }
        first..search.differences.len() as u32
    }
}

fn steps_to(search: &Search, mut number: u32) -> Vec<PlannedStep> {
    let mut steps = Vec::new();
    while number != 0 && steps.len() < search.situations.len() {
        let situation = &search.situations[number as usize];
        let cost = situation.cost.saturating_sub(search.situations[situation.before as usize].cost);
        steps.push(PlannedStep {
            rule: situation.rule,
            choices: stretch(&search.words, &situation.choices).to_vec(),
            cost,
        });
        number = situation.before;
    }
    steps.reverse();
    steps
}
