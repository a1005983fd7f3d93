//! For each role: the states that its rules lead to, and what the runs made of them.

use std::collections::BTreeMap;

use loiter_runtime::bytecode::{CLOSING, Rule, Script, Terminate};
use loiter_runtime::{Name, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tally::{Micros, Passage, RoleKey, Spell, Tally};

/// How often each role took each passage.
type Taken = FxHashMap<RoleKey, Vec<(Passage, u64)>>;

pub(crate) struct RoleUse {
    pub script: Name,
    pub role: Name,
    /// From the one in which it starts, roughly in the order of play.
    pub states: Vec<StateUse>,
    /// Those that were taken, and with a count of 0 those that the rules only allow.
    pub passages: BTreeMap<Passage, u64>,
    pub idling: Micros,
    pub longest_idle: Option<Spell>,
}

pub(crate) struct StateUse {
    pub state: Name,
    pub entered: u64,
    pub time: Micros,
}

impl RoleUse {
    pub fn all(program: &Program, tally: &Tally) -> Vec<Self> {
        let mut taken = Taken::default();
        for (&(role, passage), &count) in &tally.passages {
            taken.entry(role).or_default().push((passage, count));
        }
        program.images().flat_map(|script| Self::all_of(script, tally, &taken)).collect()
    }

    fn all_of(script: &Script, tally: &Tally, taken: &Taken) -> Vec<Self> {
        let mut charts: Vec<_> = (0..script.roles.len()).map(|at| Chart::of(script, at)).collect();
        // A state that nothing leads to belongs to whichever roles have rules for it.
        let mut reached: FxHashSet<u16> =
            charts.iter().flat_map(|chart| chart.known.clone()).collect();
        // A task's states are its own, and no role is ever in one.
        let is_a_way = |&rule: &u16| script.rules[usize::from(rule)].task.is_some();
        let is_of_a_task = |&state: &u16| {
            (0..script.roles.len())
                .any(|role| script.rules_for(role, Some(state)).iter().any(is_a_way))
        };
        reached.extend((0..=u16::MAX).take(script.states.len()).filter(is_of_a_task));
        for state in (0..=u16::MAX).take(script.states.len()).filter(|at| !reached.contains(at)) {
            for chart in charts.iter_mut().filter(|chart| chart.has_rules(state)) {
                chart.explore(state);
            }
        }
        charts.into_iter().map(|chart| chart.filled_in(tally, taken)).collect()
    }

    /// How long actors had this role.
    pub fn time(&self) -> Micros {
        self.states.iter().map(|state| state.time).sum()
    }
}

/// What a role's rules allow, whatever their conditions.
struct Chart<'a> {
    script: &'a Script,
    role: usize,
    states: Vec<u16>,
    known: FxHashSet<u16>,
    passages: Vec<(Option<u16>, Option<u16>)>,
}

impl<'a> Chart<'a> {
    fn of(script: &'a Script, role: usize) -> Self {
        let start = script.roles[role].start;
        let (states, known, passages) = (vec![], FxHashSet::default(), vec![(None, Some(start))]);
        let mut chart = Self { script, role, states, known, passages };
        chart.explore(start);
        for &rule in script.rules_for(role, None) {
            let rule = &script.rules[usize::from(rule)];
            chart.leads_to(rule).for_each(|to| chart.explore(to));
        }
        for rule in script.rules.iter().filter(|rule| rule.next_role == Some(role as u8)) {
            rule.next_state.into_iter().for_each(|to| chart.explore(to));
        }
        if chart.has_rules(CLOSING) {
            chart.explore(CLOSING);
        }
        chart
    }

    fn is_left_by(&self, rule: &Rule) -> bool {
        rule.next_role.is_some_and(|role| usize::from(role) != self.role)
    }

    fn leads_to(&self, rule: &Rule) -> impl Iterator<Item = u16> + use<> {
        rule.next_state.filter(|_| !self.is_left_by(rule)).into_iter().chain(rule.fail_state)
    }

    fn has_rules(&self, state: u16) -> bool {
        !self.script.rules_for(self.role, Some(state)).is_empty()
    }

    /// Adds a state, and all that it leads to.
    fn explore(&mut self, first: u16) {
        let mut next = self.states.len();
        self.add(first);
        while let Some(&from) = self.states.get(next) {
            next += 1;
            for &rule in self.script.rules_for(self.role, Some(from)) {
                let rule = &self.script.rules[usize::from(rule)];
                for to in self.leads_to(rule) {
                    self.passages.push((Some(from), Some(to)));
                    self.add(to);
                }
                if self.is_left_by(rule) {
                    self.passages.push((Some(from), None));
                } else if matches!(rule.terminate, Terminate::Actor | Terminate::Failed) {
                    self.passages.push((Some(rule.next_state.unwrap_or(from)), None));
                }
            }
        }
    }

    fn add(&mut self, state: u16) {
        if self.known.insert(state) {
            self.states.push(state);
        }
    }

    fn filled_in(mut self, tally: &Tally, taken: &Taken) -> RoleUse {
        let script = self.script;
        let key = (script.name, script.roles[self.role].name);
        let name = |state: u16| script.states[usize::from(state)];
        let allowed = self.passages.iter().map(|&(from, to)| ((from.map(name), to.map(name)), 0));
        let mut passages: BTreeMap<Passage, u64> = allowed.collect();
        let mut entries = FxHashMap::<Option<Name>, u64>::default();
        for &(passage, count) in taken.get(&key).into_iter().flatten() {
            passages.insert(passage, count);
            *entries.entry(passage.1).or_default() += count;
        }
        // Every scene can close, so that state is worth a mention only if it has rules or was seen.
        if entries.contains_key(&Some(name(CLOSING))) {
            self.add(CLOSING);
        }
        let states = self.states.iter().map(|&state| name(state)).map(|state| StateUse {
            state,
            entered: entries.get(&Some(state)).copied().unwrap_or(0),
            time: tally.states.get(&(key, state)).copied().unwrap_or(0),
        });
        RoleUse {
            script: key.0,
            role: key.1,
            states: states.collect(),
            passages,
            idling: tally.idling.get(&key).copied().unwrap_or(0),
            longest_idle: tally.longest_idle.get(&key).cloned(),
        }
    }
}
