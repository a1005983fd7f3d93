//! What can bring about what, while a scene settles and no time passes.

use std::collections::{BTreeMap, BTreeSet};

use loiter_project::code::constant_name;
use loiter_runtime::Name;
use loiter_runtime::bytecode::{
    Action, Address, CLOSING, Edit, Instruction, Relation, Rule, Scope, Script, Seconds, Sense,
    Step, Terminate, Trait,
};

use super::paths::{has_a_ready_line, is_surely};
use super::survey::{Firing, Survey};
use super::values::ACTOR;
use crate::dataflow::deciding_lines;

/// Rules and roles go by their numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Incident {
    Fire(usize),
    Finish(usize),
    Fail(usize),
    Cancel(usize),
    /// An actor of a role is left in a state with nothing to do.
    Idle(usize, u16),
    Leave(usize),
    Close,
    /// Something comes to be so, or stops being so.
    Change(Topic, bool),
    /// Any firing or ending at all.
    Anything,
    /// Someone is free to be a partner.
    Freedom,
    /// A joint rule has had a round to itself.
    Delay,
}

/// `None` stands for all of its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Fact(u16),
    Doing(Option<Name>),
    State(Option<Name>),
    Role(Option<Name>),
    Feelings,
}

pub(super) struct Causes<'s, 'a> {
    pub script: &'a Script,
    /// The rules that can fire.
    pub rules: Vec<(usize, &'a Rule, &'s Firing)>,
    pub effects: BTreeMap<Incident, BTreeSet<Incident>>,
    /// Each role and state that there can be.
    stands: Vec<(usize, u16)>,
}

impl<'s, 'a> Causes<'s, 'a> {
    pub fn of(survey: &'s Survey<'a>, setting: usize) -> Self {
        let (script, play) = (survey.settings.all[setting].script, &survey.plays[setting]);
        let rules = script.rules.iter().zip(&play.rules).enumerate();
        let rules = rules
            .filter_map(|(number, (rule, firing))| Some((number, rule, firing.as_ref()?)))
            .collect();
        let stands = play
            .states
            .iter()
            .enumerate()
            .flat_map(|(role, all)| all.iter().map(move |&state| (role, state)));
        let mut causes = Self { script, rules, effects: BTreeMap::new(), stands: stands.collect() };
        for (number, rule, firing) in causes.rules.clone() {
            causes.add_firing(number, rule, firing);
            causes.add_endings(number, rule, firing);
            causes.add_interruptions(number, rule, firing);
        }
        let names_actors = |&(_, relation): &(u16, &Relation)| {
            let rows = survey.tables.rows(survey.table(setting, relation));
            relation.scope == Scope::Actor
                || rows.iter().flat_map(|row| &row.columns).any(|it| it.kinds & ACTOR != 0)
        };
        let relations = (0..)
            .zip(&script.relations)
            .filter(|it| matches!(it.1.scope, Scope::Scene | Scope::Actor));
        causes.add_departures(&relations.filter(names_actors).map(|it| it.0).collect::<Vec<_>>());
        causes
    }

    /// Whether it is over as soon as it has fired, whatever the facts.
    pub fn may_be_instant(&self, rule: &Rule, firing: &Firing) -> bool {
        rule.actions().all(|action| match action {
            Action::Wait(Some(seconds)) => !self.takes_time(*seconds, firing),
            _ => *action == Action::None,
        })
    }

    pub fn takes_time(&self, seconds: Seconds, firing: &Firing) -> bool {
        firing
            .slots
            .read(self.script, seconds.value)
            .numbers()
            .is_some_and(|range| range.low >= 1e-6)
    }

    fn link(&mut self, cause: Incident, effect: Incident) {
        self.effects.entry(cause).or_default().insert(effect);
    }

    fn change(&mut self, cause: Incident, topic: Topic, comes: bool) {
        let whole = match topic {
            Topic::Doing(_) => Topic::Doing(None),
            Topic::State(_) => Topic::State(None),
            Topic::Role(_) => Topic::Role(None),
            other => other,
        };
        [topic, whole]
            .into_iter()
            .for_each(|topic| self.link(cause, Incident::Change(topic, comes)));
    }

    fn add_firing(&mut self, number: usize, rule: &Rule, firing: &Firing) {
        let (script, fire) = (self.script, Incident::Fire(number));
        let until = rule.until.filter(|_| rule.leaves_no_trace());
        let is_fickle = rule.converses()
            || rule.prompt.is_some_and(|it| !has_a_ready_line(script, it))
            || (rule.weight.is_some() && firing.weight.is_none_or(|range| range.low <= 0.0))
            || (rule.interrupt && rule.weight.or(rule.score).is_some());
        let idling = firing.by.iter().map(|&(role, state)| Incident::Idle(role, state));
        let causes = (turning(script, rule.precondition, true)
            .into_iter()
            .chain(turning(script, until, false))
            .chain(idling))
        .chain(is_fickle.then_some(Incident::Anything))
        .chain([if rule.is_joint() { Incident::Freedom } else { Incident::Delay }]);
        causes.for_each(|cause| self.link(cause, fire));
        self.link(fire, Incident::Anything);
        self.add_step(fire, &rule.fire);
        self.add_doing(fire, rule, true);
        if rule.has_steps() {
            self.add_doing(fire, rule, false);
        }
        let shares_its_turn = |&(other, joint, its): &(usize, &Rule, &Firing)| {
            joint.is_joint()
                && (number <= other || joint.weight.or(joint.score).is_some())
                && its.by.iter().any(|it| firing.by.contains(it))
        };
        if self.rules.iter().any(shares_its_turn) {
            self.link(fire, Incident::Delay);
        }
    }

    fn add_endings(&mut self, number: usize, rule: &Rule, firing: &Firing) {
        let script = self.script;
        let [fire, finish, fail, cancel] =
            [Incident::Fire, Incident::Finish, Incident::Fail, Incident::Cancel]
                .map(|it| it(number));
        let may_be_over =
            |until| !rule.leaves_no_trace() && !is_surely(false, script, rule, until, true);
        if self.may_be_instant(rule, firing) || rule.until.is_some_and(may_be_over) {
            self.link(fire, finish);
        }
        if may_lack_a_line(rule)
            || rule.only_while.is_some_and(|guard| !is_surely(true, script, rule, guard, true))
        {
            self.link(fire, fail);
        }
        turning(script, rule.until, true).into_iter().for_each(|cause| self.link(cause, finish));
        turning(script, rule.only_while, false)
            .into_iter()
            .for_each(|cause| self.link(cause, fail));
        if firing.needs_others(script, rule) {
            self.link(Incident::Change(Topic::Role(None), false), fail);
        }
        self.link(Incident::Close, cancel);
        self.add_step(finish, &rule.finish);
        for ending in [finish, fail, cancel] {
            self.link(ending, Incident::Anything);
            self.add_doing(ending, rule, false);
            for (role, state) in self.stands.clone().into_iter().filter(|_| rule.is_joint()) {
                self.link(ending, Incident::Idle(role, state));
            }
            for claim in
                script.changes[rule.fire.additions.range()].iter().filter(|_| ending != finish)
            {
                self.change(ending, Topic::Fact(claim.relation), false);
            }
        }
        for &(role, state) in &firing.by {
            self.add_passage(fail, (role, state), rule.fail_state);
            // Others can see the state of one who is about to leave.
            self.add_entering(finish, state, rule.next_state);
            match rule.terminate {
                Terminate::Actor | Terminate::Failed => self.link(finish, Incident::Leave(role)),
                Terminate::Scene => [Incident::Close, Incident::Leave(role)]
                    .into_iter()
                    .for_each(|it| self.link(finish, it)),
                _ => self.link(finish, Incident::Idle(role, rule.next_state.unwrap_or(state))),
            }
        }
    }

    fn add_interruptions(&mut self, number: usize, rule: &Rule, firing: &Firing) {
        if !rule.interrupt || rule.has_only_effects() {
            return;
        }
        for (lower, other, its) in
            self.rules.clone().into_iter().filter(|it| it.0 > number && it.1.action != Action::None)
        {
            if rule.is_joint() || other.is_joint() || its.by.iter().any(|it| firing.by.contains(it))
            {
                self.link(Incident::Fire(number), Incident::Cancel(lower));
                let is_spoilt = may_spoil(self.script, rule, other);
                for &(role, state) in firing.by.iter().filter(|_| is_spoilt) {
                    self.link(Incident::Fire(number), Incident::Idle(role, state));
                }
            }
        }
    }

    /// `purged` are the relations that lose facts when an actor leaves.
    fn add_departures(&mut self, purged: &[u16]) {
        // In a closing scene an actor with no rule leaves, even if it has gone on to another state.
        let strays = self.rules.iter().any(|(_, rule, firing)| {
            rule.next_state.or(rule.fail_state).is_some()
                && firing.by.iter().any(|it| it.1 == CLOSING)
        });
        for (role, state) in self.stands.clone() {
            let leave = Incident::Leave(role);
            self.link(Incident::Idle(role, state), Incident::Freedom);
            [Incident::Idle(role, if strays { state } else { CLOSING }), Incident::Delay]
                .into_iter()
                .for_each(|cause| self.link(cause, leave));
            self.link(leave, Incident::Anything);
            self.change(leave, Topic::Role(Some(self.script.roles[role].name)), false);
            self.change(leave, Topic::State(Some(self.script.states[usize::from(state)])), false);
            self.change(leave, Topic::Feelings, false);
            purged.iter().for_each(|&relation| self.change(leave, Topic::Fact(relation), false));
            self.add_passage(Incident::Close, (role, state), Some(CLOSING));
        }
        self.link(Incident::Close, Incident::Anything);
    }

    fn add_passage(&mut self, cause: Incident, (role, from): (usize, u16), to: Option<u16>) {
        self.link(cause, Incident::Idle(role, to.unwrap_or(from)));
        self.add_entering(cause, from, to);
    }

    fn add_entering(&mut self, cause: Incident, from: u16, to: Option<u16>) {
        for (state, comes) in to.into_iter().flat_map(|to| [(from, false), (to, true)]) {
            self.change(cause, Topic::State(Some(self.script.states[usize::from(state)])), comes);
        }
    }

    fn add_doing(&mut self, cause: Incident, rule: &Rule, comes: bool) {
        for action in rule.played().map(Some).chain((rule.action != Action::None).then_some(None)) {
            self.change(cause, Topic::Doing(action), comes);
        }
    }

    fn add_step(&mut self, cause: Incident, step: &Step) {
        for change in [step.removals, step.additions]
            .into_iter()
            .flat_map(|span| &self.script.changes[span.range()])
        {
            let topic = if let Edit::Appraise { .. } = change.edit {
                Topic::Feelings
            } else {
                Topic::Fact(change.relation)
            };
            self.change(cause, topic, change.edit != Edit::Remove);
        }
    }
}

/// Whether it comes to a conversation whose first line was not looked for when it matched.
pub(super) fn may_lack_a_line(rule: &Rule) -> bool {
    rule.sequel.iter().any(|it| matches!(it, Action::Converse(..)))
}

/// Whether a rule that has interrupted another could match no more, once that one is cancelled.
pub(super) fn may_spoil(script: &Script, rule: &Rule, other: &Rule) -> bool {
    let lines = match &rule.prompt {
        _ if rule.converses() => &script.lines[..],
        Some(prompt) => deciding_lines(script, prompt),
        None => &[],
    };
    let wanted = lines.iter().map(|it| it.condition).chain([rule.precondition]);
    let unwanted = [rule.until.filter(|_| rule.leaves_no_trace()), rule.only_goal()];
    let mut spoilers = (wanted.flat_map(|entry| turning(script, entry, false)))
        .chain(unwanted.into_iter().flat_map(|entry| turning(script, entry, true)))
        .chain(rule.weight.or(rule.score).map(|_| Incident::Anything));
    spoilers.any(|cause| match cause {
        Incident::Change(Topic::Fact(relation), false) => {
            script.changes[other.fire.additions.range()].iter().any(|it| it.relation == relation)
        }
        Incident::Change(Topic::Doing(action), false) => {
            action.is_none_or(|it| other.played().any(|name| name == it))
        }
        cause => cause == Incident::Anything,
    })
}

/// What could make a condition come to be as `wanted`.
fn turning(script: &Script, entry: Option<Address>, wanted: bool) -> Vec<Incident> {
    use Instruction as I;
    // For each `!` or `.count` that is open: its end, and which changes count within it.
    let (mut causes, mut open) = (Vec::new(), vec![(Address::MAX, Some(wanted))]);
    for (at, instruction) in entry.into_iter().flat_map(|entry| script.code_from(entry)) {
        open.retain(|it| it.0 > at);
        let (way, terms) =
            (open.last().and_then(|it| it.1), &script.terms[instruction.span().range()]);
        let named = || constant_name(script, *terms.get(1)?);
        let (topic, way) = match instruction {
            I::Not { end } => {
                open.push((end, way.map(|it| !it)));
                continue;
            }
            I::Count { end, .. } => {
                open.push((end, None));
                continue;
            }
            I::Rand { .. } => {
                causes.push(Incident::Anything);
                continue;
            }
            I::Has { relation, expected, .. } => {
                (Topic::Fact(relation), way.map(|it| it == expected))
            }
            I::Each { relation, .. }
            | I::AnyOf { relation, .. }
            | I::ClosestOf { relation, .. } => (Topic::Fact(relation), way),
            I::Oldest { relation, .. } | I::Counter { relation, .. } | I::Need { relation, .. } => {
                (Topic::Fact(relation), None)
            }
            I::Describe { by: Trait::Action, .. } => (Topic::Doing(named()), way),
            I::Describe { by: Trait::State, .. } => (Topic::State(named()), way),
            I::Describe { by: Trait::Role, .. } => (Topic::Role(named()), way),
            I::Describe { .. } | I::AnyActor { .. } => (Topic::Role(None), way),
            I::Feeling { .. } => (Topic::Feelings, None),
            // Nobody moves while a scene settles, so only a place in a ring or a line can change.
            I::Sense { by: Sense::Formation, .. } => (Topic::Role(None), None),
            I::Sense { by: Sense::Queue, .. } => (Topic::State(None), None),
            _ => continue,
        };
        causes.extend(
            [true, false]
                .into_iter()
                .filter(|&it| way.is_none_or(|way| way == it))
                .map(|it| Incident::Change(topic, it)),
        );
    }
    causes
}
