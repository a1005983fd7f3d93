//! Works out which states each role might reach, which rules might fire, and which facts might be
//! raised with which constants: each of them only as far as the others allow.
//!
//! It errs towards "might". The game may raise any event, and any location, actor or world fact.

mod patterns;
mod satisfy;
mod values;

use std::collections::BTreeSet;

use loiter_runtime::bytecode::{Kind, Scope, Terminate, Trait};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use satisfy::Bindings;
pub(super) use values::Values;

use super::questions::{Reading, may_match};
use super::{RoleSet, RuleId};
use crate::ir::{Action, Change, Constant, Edit, Function, Query, RelationId, Rule, Script, Value};
use crate::names::Word;
use crate::syntax::Assignment;
use patterns::{PatternId, Patterns, shape_of};

#[derive(Clone)]
pub(super) struct Flow<'a> {
    script: &'a Script,
    /// The roles that can have an actor.
    pub cast: RoleSet,
    /// For each state, the roles that might enter it.
    reached: FxHashMap<Word, RoleSet>,
    /// By rule: the roles that might fire it, and whether its action might finish.
    firers: Vec<RoleSet>,
    finishes: Vec<bool>,
    patterns: Patterns,
    counters: Vec<Values>,
    /// By relation: each change to it, with its rule unless it is a `start`.
    pub changes: Vec<Vec<(Option<RuleId>, &'a Change)>>,
    pub actions: FxHashSet<Word>,
    changes_roles: bool,
    closing_states: FxHashSet<Word>,
    taken_while_closing: RoleSet,
    watchers: FxHashMap<Watch, Vec<RuleId>>,
    pending: BTreeSet<RuleId>,
    work: usize,
}

/// What makes a rule worth another look when it grows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Watch {
    Pattern(PatternId),
    Counter(RelationId),
    State(Word),
}

impl<'a> Flow<'a> {
    /// `None` if it takes too much work. `is_possible` rules out what contradicts itself.
    pub fn of(script: &'a Script, is_possible: impl Fn(RuleId) -> bool) -> Option<Self> {
        let castable = script.roles.iter().enumerate().filter(|(_, role)| role.max != Some(0));
        let closing_states = closing_states(script);
        let mut flow = Self {
            script,
            cast: castable.fold(0, |set, (role, _)| set | 1 << role),
            reached: FxHashMap::default(),
            firers: vec![0; script.rules.len()],
            finishes: vec![false; script.rules.len()],
            patterns: Patterns::default(),
            counters: vec![Values::default(); script.relations.len()],
            changes: vec![Vec::new(); script.relations.len()],
            actions: script.rules.iter().flat_map(Rule::played).collect(),
            changes_roles: script.rules.iter().any(Rule::changes_roles),
            taken_while_closing: roles_taken_while_closing(script, &closing_states),
            closing_states,
            watchers: FxHashMap::default(),
            pending: (0..script.rules.len()).collect(),
            work: 0,
        };
        flow.index();
        flow.begin();
        flow.settle(is_possible).then_some(flow)
    }

    /// The same, if every rule could fire whatever its state and precondition.
    pub fn with_every_rule(&self) -> Option<Self> {
        let mut flow = Self { work: 0, ..self.clone() };
        for (id, rule) in self.script.rules.iter().enumerate() {
            let bindings = self
                .bindings(id)
                .unwrap_or_else(|| Bindings::open(rule.variables.len(), rule.roles));
            rule.changes().for_each(|change| flow.apply(change, &bindings));
        }
        flow.settle(|_| true).then_some(flow)
    }

    pub fn may_fire(&self, rule: RuleId) -> bool {
        self.firers[rule] != 0
    }

    pub fn firers(&self, rule: RuleId) -> RoleSet {
        self.firers[rule]
    }

    pub fn may_finish(&self, rule: RuleId) -> bool {
        self.finishes[rule]
    }

    pub fn reaching(&self, state: Word) -> RoleSet {
        self.reached.get(&state).copied().unwrap_or(0)
    }

    /// The roles that might be in one of a rule's states.
    pub fn looking_at(&self, rule: &Rule) -> RoleSet {
        let anywhere = if rule.states.any { self.cast } else { 0 };
        rule.roles
            & rule.states.named.iter().fold(anywhere, |set, &state| set | self.reaching(state))
    }

    /// The values of each argument, among the facts that could match these.
    pub fn matches(&self, relation: RelationId, args: &[Value]) -> Option<&[Values]> {
        self.patterns.matches(relation, shape_of(args))
    }

    /// The same, among all facts of that name.
    pub fn raised(&self, relation: RelationId) -> Option<&[Values]> {
        self.patterns.matches(relation, vec![None; self.script.relations[relation].arity])
    }

    /// The additions that could match, whether or not their rules can fire.
    pub fn raisers(
        &self,
        relation: RelationId,
        args: &[Value],
    ) -> impl Iterator<Item = (Option<RuleId>, &'a Change)> {
        let changes = self.changes[relation].iter().copied();
        changes.filter(move |(_, change)| {
            matches!(change.edit, Edit::Add) && may_match(args, &change.args)
        })
    }

    /// What a rule's variables might be once it matches.
    pub fn bindings(&self, id: RuleId) -> Option<Bindings> {
        let rule = &self.script.rules[id];
        let mut bindings = Bindings::open(rule.variables.len(), self.looking_at(rule));
        let blocked = |pre| self.satisfy(pre, &mut bindings).is_err();
        (!rule.precondition.as_ref().is_some_and(blocked) && bindings.me != 0).then_some(bindings)
    }

    fn index(&mut self) {
        let script = self.script;
        for (relation, declared) in script.relations.iter().enumerate() {
            self.patterns.add(relation, vec![None; declared.arity]);
        }
        for fact in &script.start {
            self.changes[fact.content.relation].push((None, &fact.content));
        }
        for (relation, args) in
            Reading::of(script.conditions()).questions.iter().filter_map(|q| q.fact())
        {
            self.patterns.add(relation, shape_of(args));
        }
        for (id, rule) in script.rules.iter().enumerate() {
            rule.changes()
                .for_each(|change| self.changes[change.relation].push((Some(id), change)));
            let Reading { questions, functions } = Reading::of_rule(rule);
            let mut watched: Vec<Watch> =
                rule.states.named.iter().copied().map(Watch::State).collect();
            watched.extend(questions.iter().filter_map(|question| match question.fact() {
                Some((relation, args)) => {
                    Some(Watch::Pattern(self.patterns.add(relation, shape_of(args))))
                }
                None if question.query == Query::Describe(Trait::State) => {
                    question.args[1].symbol().map(Watch::State)
                }
                None => None,
            }));
            watched.extend(functions.iter().filter_map(|read| match read.1 {
                Function::Counter(relation) => Some(Watch::Counter(relation)),
                _ => None,
            }));
            watched.into_iter().for_each(|watch| self.watchers.entry(watch).or_default().push(id));
        }
    }

    fn begin(&mut self) {
        let script = self.script;
        for (id, relation) in script.relations.iter().enumerate() {
            match (relation.scope, relation.kind) {
                (Scope::Scene, Kind::Fact) => {}
                (Scope::Scene, Kind::Counter { unchanged }) => {
                    self.counters[id] = Values::just(Constant::Number(unchanged + 0.0));
                }
                (_, Kind::Counter { .. }) => self.counters[id] = Values::numbers(),
                (Scope::Prop, _) => self.raise(id, &[Values::props()]),
                (scope, _) => {
                    let mut fact = vec![Values::anything(); relation.arity];
                    if scope == Scope::Actor {
                        fact[0] = Values::actors(self.cast);
                    }
                    self.raise(id, &fact);
                }
            }
        }
        for fact in &script.start {
            self.apply(&fact.content, &Bindings::open(fact.variables.len(), 0));
        }
        if !script.lives.is_routine {
            self.reach(script.closing, self.cast);
        }
        for (index, role) in script.roles.iter().enumerate() {
            self.reach(role.start, self.cast & 1 << index);
        }
    }

    /// Says whether it got to the end within its budget.
    fn settle(&mut self, is_possible: impl Fn(RuleId) -> bool) -> bool {
        let size: usize =
            self.watchers.values().map(Vec::len).sum::<usize>() + self.script.start.len();
        while let Some(id) = self.pending.pop_first() {
            if self.work > 1_000_000 + 200 * size {
                return false;
            }
            if let Some(bindings) = self.bindings(id).filter(|_| is_possible(id)) {
                self.fire(id, bindings);
            }
        }
        true
    }

    fn fire(&mut self, id: RuleId, mut bindings: Bindings) {
        let rule = &self.script.rules[id];
        self.firers[id] = bindings.me;
        rule.immediate.iter().for_each(|change| self.apply(change, &bindings));
        rule.fail_state.into_iter().for_each(|state| self.reach(state, bindings.me));
        for action in rule.actions() {
            if let Action::Do(_, first_state, _) = action {
                self.reach(*first_state, bindings.me);
            }
        }
        let may_end = |until| self.satisfy(until, &mut bindings).is_ok();
        if !rule.ends_in_a_bare_wait() || rule.until.as_ref().is_some_and(may_end) {
            self.finishes[id] = true;
            rule.deferred.iter().for_each(|change| self.apply(change, &bindings));
            rule.next_state
                .into_iter()
                .for_each(|state| self.reach(state, rule.roles_after(bindings.me)));
        }
    }

    fn apply(&mut self, change: &Change, bindings: &Bindings) {
        let value = match &change.edit {
            Edit::Remove | Edit::Appraise { .. } | Edit::Signal(_) | Edit::Order(_) => return,
            Edit::Add => {
                let mut fact: Vec<Values> =
                    change.args.iter().map(|arg| self.values(arg, bindings)).collect();
                // The fact stays when its actor takes another role.
                for arg in fact.iter_mut().filter(|arg| self.changes_roles && arg.actors != 0) {
                    arg.actors |= self.cast;
                }
                return self.raise(change.relation, &fact);
            }
            Edit::Count(Assignment::Set, value) => {
                self.values(value, bindings).meet(&Values::numbers())
            }
            Edit::Count(..) => Values::numbers(),
        };
        if self.counters[change.relation].join(&value) {
            self.wake(Watch::Counter(change.relation));
        }
    }

    fn raise(&mut self, relation: RelationId, fact: &[Values]) {
        let (grown, work) = self.patterns.raise(relation, fact);
        self.work += work;
        grown.into_iter().for_each(|pattern| self.wake(Watch::Pattern(pattern)));
    }

    fn reach(&mut self, state: Word, mut roles: RoleSet) {
        if roles != 0 && self.closing_states.contains(&state) {
            roles |= self.taken_while_closing & self.cast;
        }
        if roles & !self.reaching(state) != 0 {
            *self.reached.entry(state).or_default() |= roles;
            self.wake(Watch::State(state));
        }
    }

    fn wake(&mut self, watch: Watch) {
        let rules = self.watchers.get(&watch).map_or(&[][..], Vec::as_slice);
        self.work += rules.len();
        self.pending.extend(rules);
    }
}

/// The states that an actor can be in while its scene is closing.
pub(super) fn closing_states(script: &Script) -> FxHashSet<Word> {
    let mut leads_to: FxHashMap<Word, Vec<Word>> = FxHashMap::default();
    for rule in &script.rules {
        for &state in &rule.states.named {
            leads_to
                .entry(state)
                .or_default()
                .extend(rule.next_state.iter().chain(&rule.fail_state));
        }
    }
    let (mut found, mut open) = (FxHashSet::default(), vec![script.closing]);
    while let Some(state) = open.pop() {
        found.insert(state);
        open.extend(leads_to.remove(&state).unwrap_or_default());
    }
    found
}

/// While a scene closes, a new role does not lead to its `START`, so the actor takes it into the state that it is in.
fn roles_taken_while_closing(script: &Script, states: &FxHashSet<Word>) -> RoleSet {
    let applies = |rule: &&Rule| rule.states.named.iter().any(|state| states.contains(state));
    let taken = script.rules.iter().filter(applies).flat_map(|rule| {
        let own = rule.next_role.filter(|_| rule.next_state.is_none());
        rule.partners.iter().filter_map(|partner| partner.next_role).chain(own)
    });
    taken.fold(0, |set, role| set | 1 << role)
}

impl Rule {
    /// The roles in which finishing leaves those who fired it in these.
    pub(super) fn roles_after(&self, roles: RoleSet) -> RoleSet {
        self.next_role.map_or(roles, |role| 1 << role)
    }

    /// The state in which finishing leaves the actor to choose again.
    pub(super) fn lasting_state(&self) -> Option<Word> {
        self.next_state.filter(|_| self.terminate == Terminate::No)
    }
}
