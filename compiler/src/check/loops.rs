//! Finds rules that fire over and over while no time passes.
//!
//! From each such rule it follows one actor, knowing only that the rule's precondition held. If that
//! must lead back to the same rule, and nobody else can get in the way, the scene spins.

use loiter_runtime::bytecode::{Kind, Terminate};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;
use super::logic::{Block, Claim, Preconditions, Prover, Term};
use super::questions::{Reading, Sense, Topic, may_match};
use super::{Review, RuleId};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Action, Change, Condition, Edit, Query, Rule, Value, ValueKind, members};
use crate::names::Word;

const MOST_STEPS: usize = 32;
/// Of a state's rules, and of a fact's changes.
const MOST_LOOKED_AT: usize = 48;

struct Walk<'r, 'a> {
    review: &'r Review<'a>,
    preconditions: &'r Preconditions,
    flow: &'r Flow<'a>,
    /// The first rules of each state, and under `None` those of `any`.
    lists: &'r FxHashMap<Option<Word>, Vec<RuleId>>,
    role: usize,
    known: Vec<Claim>,
    fired: Vec<RuleId>,
    /// What was read by rules that might have matched but are taken not to, and in which state.
    assumed: FxHashMap<Topic, Word>,
    changed: FxHashSet<Topic>,
}

pub(super) fn check<'a>(review: &mut Review<'a>, preconditions: &Preconditions, flow: &Flow<'a>) {
    let live =
        || review.rules().filter(|(id, rule)| preconditions[*id].is_some() && !rule.is_nested());
    let mut lists: FxHashMap<Option<Word>, Vec<RuleId>> = FxHashMap::default();
    for (id, rule) in live() {
        for state in
            rule.states.named.iter().copied().map(Some).chain(rule.states.any.then_some(None))
        {
            let list = lists.entry(state).or_default();
            list.extend((list.len() < MOST_LOOKED_AT).then_some(id));
        }
    }
    let (mut loops, mut looping) = (Vec::new(), FxHashSet::default());
    for (id, rule) in live()
        .filter(|(_, rule)| !rule.has_action() || rule.until.is_some() || is_instant_wait(rule))
    {
        let mut starts = members(flow.firers(id).into()).take(4).flat_map(|role| {
            let first = rule.states.any.then_some(review.script.roles[role].start);
            let states = rule.states.named.iter().copied().chain(first).take(4);
            states
                .filter(move |&state| flow.reaching(state) >> role & 1 == 1)
                .map(move |state| (role, state))
        });
        let found =
            starts.find_map(|(role, state)| {
                let (fired, assumed, changed) = Default::default();
                let mut known =
                    preconditions[id].as_ref().filter(|_| !looping.contains(&id))?.claims.clone();
                // A wait has ended once its `UNTIL` holds, and then the same wait may begin again.
                known.extend(awaited(rule).into_iter().flat_map(|until| {
                    Block::of(id, &until.cell, [&until.test], rule.bound).claims
                }));
                (!Prover::new(review.script).is_impossible(&known)).then_some(())?;
                Walk {
                    review,
                    preconditions,
                    flow,
                    lists: &lists,
                    role,
                    known,
                    fired,
                    assumed,
                    changed,
                }
                .round_trip(id, state)
            });
        looping.extend(found.iter().flatten().copied());
        loops.extend(found);
    }
    for rules in loops {
        review.report(rules.clone(), describe(review, &rules));
    }
}

impl Walk<'_, '_> {
    fn round_trip(mut self, first: RuleId, home: Word) -> Option<Vec<RuleId>> {
        let (mut id, mut state) = (first, home);
        for _ in 0..MOST_STEPS {
            state = self.fire(id)?.unwrap_or(state);
            id = self.choose(state)?;
            if (id, state) == (first, home) {
                // Whatever ends a wait may at the same time make other rules match, or this one not.
                let until = awaited(&self.review.script.rules[first]);
                let is_stable = self
                    .assumed
                    .keys()
                    .all(|topic| until.is_none() && !self.changed.contains(topic));
                return (is_stable && !self.can_be_broken(until)).then_some(self.fired);
            }
        }
        None
    }

    /// Gives its next state, or `None` if time passes or the actor leaves.
    fn fire(&mut self, id: RuleId) -> Option<Option<Word>> {
        let rule = &self.review.script.rules[id];
        (rule.terminate == Terminate::No
            && !rule.cools_down()
            && !rule.competes()
            && rule.prompt.is_none()
            && !rule.is_joint()
            && !rule.changes_roles()
            && rule.goals().next().is_none()
            && !rule.has_feelings())
        .then_some(())?;
        rule.immediate.iter().for_each(|change| self.apply(change));
        let is_over = |until: &Condition| {
            // Only the first rule's variables are the ones that `known` speaks of.
            let outer = if self.fired.is_empty() { rule.bound } else { 0 };
            let goal = Block::of(id, &until.cell, [&until.test], outer);
            (self.fired.is_empty() || rule.bound == 0)
                && Prover::new(self.review.script).implies(&self.known, &goal)
        };
        let until = rule.until.as_ref().filter(|_| !rule.yields_to_its_until());
        (!rule.has_action() || is_instant_wait(rule) || until.is_some_and(is_over)).then_some(())?;
        rule.deferred.iter().for_each(|change| self.apply(change));
        if rule.next_state.is_some() {
            self.known
                .retain(|claim| !claim.is_about(Topic::States) && !claim.is_about(Topic::Waited));
        }
        self.fired.push(id);
        Some(rule.next_state)
    }

    fn apply(&mut self, Change { relation, args, edit, place, .. }: &Change) {
        let (topic, query) = (Topic::Relation(*relation), Query::Fact(*relation));
        self.changed.insert(topic);
        if place.is_some() {
            // That may be any place, this one too.
            return self.known.retain(|claim| !claim.is_about(topic));
        }
        let is_other_fact = |others: &[Term]| {
            args.iter().zip(others).any(|(arg, other)| matches!((arg.constant(), other), (Some(a), Term::Constant(b)) if a != b))
        };
        self.known.retain(|claim| match (claim, edit) {
            (Claim::Ask(asked, others), Edit::Remove) if *asked == query => is_other_fact(others),
            (Claim::Ask(asked, _), Edit::Add) if *asked == query => true,
            _ => !claim.is_about(topic),
        });
        let mut own = Vec::new();
        let term = |(position, arg): (usize, &Value)| {
            let variable = (usize::MAX / 2, position);
            own.extend(matches!(arg.kind, ValueKind::Wildcard).then_some(variable));
            Term::fixed(arg)
                .or(matches!(arg.kind, ValueKind::Wildcard).then_some(Term::Variable(variable)))
        };
        let Some(terms) = args.iter().enumerate().map(term).collect() else { return };
        let is_event = self.review.script.relations[*relation].kind == Kind::Event;
        match edit {
            Edit::Add => self.known.push(Claim::Ask(query, terms)),
            Edit::Remove if !is_event => {
                self.known.push(Claim::Not(Block { own, claims: vec![Claim::Ask(query, terms)] }))
            }
            _ => {}
        }
    }

    /// The rule that must fire next, unless those above it match for reasons of their own.
    fn choose(&mut self, state: Word) -> Option<RuleId> {
        let script = self.review.script;
        let lists = [Some(Some(state)), (state != script.closing).then_some(None)];
        let mut listed: Vec<RuleId> = lists
            .iter()
            .flatten()
            .filter_map(|list| self.lists.get(list))
            .flatten()
            .copied()
            .collect();
        listed.sort_unstable();
        for &id in listed
            .iter()
            .take(MOST_LOOKED_AT)
            .filter(|&&id| self.flow.firers(id) >> self.role & 1 == 1)
        {
            let goal = self.preconditions[id].as_ref()?;
            if Prover::new(script).implies(&self.known, goal) {
                return Some(id);
            }
            if Prover::new(script).is_impossible(&[&self.known[..], &goal.claims].concat()) {
                continue;
            }
            // A rule that reads what is known, or what another state's rules read, may be there to
            // catch just this case.
            for (topic, _) in Reading::of(script.rules[id].requirements()).topics() {
                let is_related = self.known.iter().any(|claim| claim.is_about(topic));
                (!is_related
                    && (*self.assumed.entry(topic).or_insert(state) == state
                        || topic == Topic::Members))
                    .then_some(())?;
            }
        }
        None
    }

    /// Whether another actor, in its turn, could take away what the loop needs.
    fn can_be_broken(&self, until: Option<&Condition>) -> bool {
        let (review, rules) = (self.review, &self.review.script.rules);
        let is_behind_the_loop = |other: RuleId| {
            self.fired.iter().any(|&id| {
                let (rule, other_rule) = (&rules[id], &rules[other]);
                let has_its_states = rule.states.any
                    || (!other_rule.states.any
                        && other_rule.states.named.iter().all(|&s| rule.applies_in(s)));
                id <= other
                    && self.flow.firers(other) & !self.flow.firers(id) == 0
                    && has_its_states
            })
        };
        let reading =
            Reading::of(self.fired.iter().flat_map(|&id| &rules[id].precondition).chain(until));
        let breaks = |relation: usize, sense: Sense| {
            let changes = &self.flow.changes[relation];
            changes.len() > MOST_LOOKED_AT
                || changes.iter().any(|&(rule, change)| {
                    let is_harmless = matches!(
                        (&change.edit, sense),
                        (Edit::Add, Sense::Help) | (Edit::Remove, Sense::Hinder)
                    );
                    let is_at_once = |id: RuleId| {
                        until.is_some()
                            || !rules[id].has_action()
                            || rules[id].until.is_some()
                            || rules[id].immediate.iter().any(|c| std::ptr::eq(c, change))
                    };
                    let is_afar =
                        reading.questions.iter().any(|q| q.query == Query::Afar(relation));
                    let is_asked = is_afar
                        || reading
                            .questions
                            .iter()
                            .filter_map(|q| q.fact())
                            .all(|fact| fact.0 != relation)
                        || reading
                            .questions
                            .iter()
                            .filter_map(|q| q.fact())
                            .any(|fact| fact.0 == relation && may_match(fact.1, &change.args));
                    !is_harmless
                        && is_asked
                        && rule.is_some_and(|id| {
                            self.flow.may_fire(id) && is_at_once(id) && !is_behind_the_loop(id)
                        })
                })
        };
        review.capacity(self.flow.cast) > 1
            && reading.topics().any(|(topic, sense)| match topic {
                Topic::Relation(relation) => breaks(relation, sense),
                Topic::States | Topic::Actions => true,
                Topic::Members => {
                    until.is_some() || rules.iter().take(MOST_LOOKED_AT).any(Rule::changes_roles)
                }
                Topic::Waited | Topic::Day | Topic::Offers => false,
            })
    }
}

/// The `UNTIL` of a bare `.wait`: the only way in which it finishes.
fn awaited(rule: &Rule) -> Option<&Condition> {
    rule.until.as_ref().filter(|_| rule.ends_in_a_bare_wait())
}

fn is_instant_wait(rule: &Rule) -> bool {
    rule.actions().all(|action| {
        matches!(action, Action::Wait(Some(seconds)) if seconds.number().is_some_and(|seconds| seconds <= 0.0))
    })
}

fn describe(review: &Review, rules: &[RuleId]) -> Diagnostic {
    let rules: Vec<&Rule> = rules.iter().map(|&id| &review.script.rules[id]).collect();
    let what = match rules[..] {
        [rule] if rule.has_action() => {
            "once this rule's action is over as soon as it starts, the rule still matches"
        }
        [_] => "this rule has no action, and still matches after it has fired",
        _ => "these rules lead back to each other with no action between them",
    };
    let follows = match review.script.lives.is_routine {
        true => "the routine spins, which is a fault",
        false => "the scene spins and everyone leaves",
    };
    let message = format!("{what}, so {follows}");
    let finding = Diagnostic::new(Code::ActionlessLoop, rules[0].anchor.whole(), message);
    let finding = rules[1..]
        .iter()
        .fold(finding, |finding, rule| finding.also(rule.anchor.whole(), "then this fires"));
    finding.hint(match rules[0] {
        rule if rule.until.is_some() => "Put the opposite of its `UNTIL` in its precondition, or give it a `NEXT_STATE`.",
        rule if rule.precondition.is_some() => "Make it remove what it reacts to, or give it an action such as `.wait(1)`, or a `COOLDOWN`.",
        _ => "Give it an action such as `.wait(1)`, or a `COOLDOWN`.",
    })
}
