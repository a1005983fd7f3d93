//! Shows that a `never` row about a scene's facts cannot be true, however large the cast.
//!
//! If it were true, it would be true of a few individuals. So it is enough to follow those: their facts, roles,
//! states and running rules. The others may fire any rule that the facts of the few allow, at any time.

use std::collections::BTreeSet;

use loiter_runtime::bytecode::{Action, Address, CLOSING, Rule, Scope, Script, Trait};
use rustc_hash::FxHashSet;

use super::clauses::Clause;
use super::grounding::{
    Atoms, Effect, Grounding, Guard, Individual, Instance, Running, combinations, variables,
};
use super::paths::paths;
use super::survey::Survey;
use super::values::{ACTOR, PROP, Values};

const MOST_INDIVIDUALS: usize = 4;
/// Rules tried in all states together, for one alternative of a row.
const MOST_WORK: usize = 3_000_000;
const MOST_RULES: usize = 400;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Situation {
    facts: Atoms,
    /// Those that a rule has found to be the oldest of their name. Each stays so until it is removed.
    oldest: Atoms,
    /// The role and state of each individual that is in the scene.
    members: [Option<(usize, u16)>; MOST_INDIVIDUALS],
    /// The running rule of each individual, and then that of another in each role that has one place.
    lanes: Vec<Option<Running>>,
    /// Those that any number of others may be running, each by the first instance that ends like it.
    crowd: BTreeSet<usize>,
}

struct Focus<'s, 'a> {
    survey: &'s Survey<'a>,
    setting: usize,
    grounding: Grounding<'a>,
    instances: Vec<Instance>,
    mentions: Vec<Atoms>,
    follows_states: bool,
    /// Whether an actor can have several rules under way.
    has_stacks: bool,
}

pub(super) fn rules_out(survey: &Survey, setting: usize, row: Address) -> bool {
    let script = survey.settings.all[setting].script;
    let is_plain =
        script.rules.len() <= MOST_RULES && !script.rules.iter().any(Rule::changes_roles);
    let paths = paths(script, Some(row)).filter(|_| is_plain);
    paths.is_some_and(|paths| {
        paths.iter().all(|path| refutes(survey, setting, &Clause::of(script, path)))
    })
}

/// Tries it with more and more detail.
fn refutes(survey: &Survey, setting: usize, clause: &Clause) -> bool {
    let place = &survey.settings.all[setting];
    let script = place.script;
    let is_followed = |&number: &u16| survey.settings.is_the_scripts_own(script, number);
    let relations_of = |clause: &Clause| {
        clause.facts.iter().map(|it| it.0.relation).filter(is_followed).collect::<BTreeSet<_>>()
    };
    let mut relations = relations_of(clause);
    let own: Vec<u16> = relations.iter().copied().collect();
    let kinds = variables(clause, &clause.facts, &own).into_iter().map(|variable| {
        Individual::kinds_of(&values_of(survey, setting, clause, variable), place.kind.is_some())
    });
    let Some(casts) = combinations(kinds.collect())
        .filter(|it| it.iter().all(|cast| cast.len() <= MOST_INDIVIDUALS))
    else {
        return false;
    };
    let mut work = MOST_WORK;
    for level in 0..4 {
        let feeding = script.rules.iter().filter(|rule| changes_any(script, rule, &relations));
        let paths = feeding.flat_map(|rule| paths(script, rule.precondition).unwrap_or_default());
        let clauses: Vec<Clause> = paths.map(|path| Clause::of(script, &path)).collect();
        let queues = clauses.iter().flat_map(|it| &it.oldest).map(|it| it.0.relation);
        match level {
            0 => {}
            1 => relations.extend(queues.filter(is_followed)),
            _ => relations.extend(clauses.iter().flat_map(relations_of)),
        }
        let is_safe = |cast: &Vec<Individual>| {
            let focus = Focus::of(survey, setting, cast.clone(), &relations, level > 0);
            focus
                .and_then(|focus| {
                    focus.avoids(&focus.grounding.guards_of_a_row(clause)?, &mut work)
                })
                .is_some()
        };
        if casts.iter().all(is_safe) {
            return true;
        }
    }
    false
}

/// All that a variable of a row could be.
fn values_of(survey: &Survey, setting: usize, clause: &Clause, variable: usize) -> Values {
    let script = survey.settings.all[setting].script;
    let columns = clause.facts.iter().filter(|it| it.1).filter_map(|(pattern, _)| {
        let relation = &script.relations[usize::from(pattern.relation)];
        let position = pattern.args.iter().position(|&arg| arg == Some(variable))?;
        Some(if relation.scope == Scope::Prop {
            Values::of_kind(PROP)
        } else {
            survey.tables.column(survey.table(setting, relation), position)
        })
    });
    let member = clause.members.iter().any(|it| it.0 == variable).then(|| Values::of_kind(ACTOR));
    let known = clause.constants[variable]
        .map(Values::of)
        .or(member)
        .or(columns.reduce(|all, more| all.shared_with(&more)));
    known.unwrap_or_else(|| Values::anything(survey.settings.kinds.len()))
}

fn changes_any(script: &Script, rule: &Rule, relations: &BTreeSet<u16>) -> bool {
    let spans =
        [rule.fire, rule.finish].into_iter().flat_map(|step| [step.removals, step.additions]);
    spans.flat_map(|span| &script.changes[span.range()]).any(|it| relations.contains(&it.relation))
}

impl<'s, 'a> Focus<'s, 'a> {
    fn of(
        survey: &'s Survey<'a>,
        setting: usize,
        cast: Vec<Individual>,
        relations: &BTreeSet<u16>,
        with_states: bool,
    ) -> Option<Self> {
        let grounding =
            Grounding::of(survey, setting, cast, &relations.iter().copied().collect::<Vec<_>>())?;
        let script = grounding.script;
        let has_stacks = script.rules.iter().any(|rule| rule.calls() || rule.pauses);
        let (follows_states, mut instances) = (with_states && !has_stacks, Vec::new());
        for (number, rule) in
            script.rules.iter().enumerate().filter(|it| survey.plays[setting].rules[it.0].is_some())
        {
            if changes_any(script, rule, relations)
                || (follows_states && rule.next_state.or(rule.fail_state).is_some())
            {
                instances.extend(grounding.instances(number, rule)?);
            }
        }
        let mentions = (0..grounding.individuals.len()).map(|it| grounding.mentions(it)).collect();
        Some(Self { survey, setting, grounding, instances, mentions, follows_states, has_stacks })
    }

    /// `None` if one of the guards may come true, or if it takes too long to tell.
    fn avoids(&self, guards: &[Guard], work: &mut usize) -> Option<()> {
        let script = self.grounding.script;
        let mut open = vec![Situation {
            lanes: vec![None; MOST_INDIVIDUALS + script.roles.len()],
            ..Situation::default()
        }];
        for step in &script.start {
            // A row with a fault raises nothing.
            let effects = self
                .grounding
                .starts(step)?
                .into_iter()
                .chain(step.values.map(|_| Effect::default()));
            let effects: Vec<Effect> = effects.collect();
            let after: FxHashSet<_> = open
                .iter()
                .flat_map(|it| effects.iter().map(|&effect| self.changed(it.clone(), effect)))
                .collect();
            open = after.into_iter().collect();
        }
        let mut seen: FxHashSet<Situation> = open.iter().cloned().collect();
        while let Some(situation) = open.pop() {
            *work = work.checked_sub(self.instances.len() + 32)?;
            guards.iter().all(|guard| !self.allows(&situation, guard)).then_some(())?;
            let mut next = Vec::new();
            self.comings_and_goings(&situation, &mut next);
            self.endings(&situation, &mut next);
            self.instances
                .iter()
                .filter(|it| self.allows(&situation, &it.guard))
                .for_each(|it| self.fire(&situation, it, &mut next));
            open.extend(
                next.into_iter().filter(|it| !seen.contains(it) && seen.insert(it.clone())),
            );
        }
        Some(())
    }

    fn allows(&self, situation: &Situation, guard: &Guard) -> bool {
        let script = self.grounding.script;
        let is_so = |&(who, by): &(usize, _)| {
            situation.members[who].is_some_and(|(role, state)| match by {
                Some((Trait::Role, name)) => script.roles[role].name == name,
                Some((Trait::State, name)) if self.follows_states => {
                    script.states[usize::from(state)] == name
                }
                _ => true,
            })
        };
        situation.facts & guard.absent & self.grounding.exact == 0
            && guard.present.iter().all(|atoms| situation.facts & atoms != 0)
            && situation.oldest & guard.not_oldest == 0
            && (guard.oldest == 0 || situation.oldest & self.grounding.rivals(guard.oldest) == 0)
            && guard.members.iter().all(is_so)
    }

    /// A scene's fact cannot name an actor who is not in it.
    fn changed(&self, mut situation: Situation, effect: Effect) -> Situation {
        situation.facts = effect.applied_to(situation.facts);
        for who in self.actors().filter(|&who| situation.members[who].is_none()) {
            situation.facts &= !self.mentions[who];
        }
        situation.oldest &= situation.facts & !effect.removed;
        situation
    }

    fn actors(&self) -> impl Iterator<Item = usize> {
        (0..self.mentions.len()).filter(|&who| self.grounding.individuals[who].is_actor)
    }

    fn places(&self, role: usize) -> usize {
        self.survey.settings.all[self.setting].places[role]
    }

    fn moved(&self, mut situation: Situation, who: Option<usize>, state: Option<u16>) -> Situation {
        if let Some((member, state)) = who
            .and_then(|who| situation.members[who].as_mut())
            .zip(state)
            .filter(|_| self.follows_states)
        {
            member.1 = state;
        }
        situation
    }

    fn comings_and_goings(&self, now: &Situation, next: &mut Vec<Situation>) {
        for who in self.actors() {
            if now.members[who].is_none() {
                for (role, played) in self.grounding.script.roles.iter().enumerate() {
                    let taken = now.members.iter().flatten().filter(|it| it.0 == role).count()
                        + usize::from(now.lanes[MOST_INDIVIDUALS + role].is_some());
                    let mut joined = now.clone();
                    joined.members[who] = Some((role, played.start));
                    next.extend((taken < self.places(role)).then_some(joined));
                }
                continue;
            }
            // Whatever leaving or closing does to a running rule, a failure can do just before.
            let is_ended = |it: &Running| it.me == Some(who) || it.named >> who & 1 == 1;
            if now.lanes[who].is_none() {
                next.push(self.moved(now.clone(), Some(who), Some(CLOSING)));
            }
            if !now.lanes.iter().flatten().any(is_ended) {
                let mut left = now.clone();
                left.members[who] = None;
                left.crowd.retain(|&it| !is_ended(&self.instances[it].running));
                next.push(self.changed(left, Effect::default()));
            }
        }
    }

    fn endings(&self, now: &Situation, next: &mut Vec<Situation>) {
        for (lane, running) in
            now.lanes.iter().enumerate().filter_map(|(lane, it)| Some((lane, (*it)?)))
        {
            let mut over = now.clone();
            over.lanes[lane] = None;
            self.end(over, running, next);
        }
        for running in now.crowd.iter().map(|&it| self.instances[it].running) {
            next.push(self.changed(now.clone(), running.finish));
            let claims =
                (0..Atoms::BITS).map(|bit| running.claims & 1 << bit).filter(|&it| it != 0);
            next.extend(
                claims.map(|removed| self.changed(now.clone(), Effect { removed, added: 0 })),
            );
        }
    }

    /// It finishes, fails or is cancelled.
    fn end(&self, now: Situation, running: Running, next: &mut Vec<Situation>) {
        let rule = &self.grounding.script.rules[running.rule];
        next.push(self.moved(
            self.changed(now.clone(), running.finish),
            running.me,
            rule.next_state,
        ));
        if rule.action != Action::None || !rule.finish.is_empty() {
            let undone = self.changed(now, Effect { removed: running.claims, added: 0 });
            next.extend([self.moved(undone.clone(), running.me, rule.fail_state), undone]);
        }
    }

    fn fire(&self, now: &Situation, instance: &Instance, next: &mut Vec<Situation>) {
        let (running, play) = (instance.running, &self.survey.plays[self.setting]);
        let (rule, by) = (
            &self.grounding.script.rules[running.rule],
            play.rules[running.rule].iter().flat_map(|it| &it.by),
        );
        let me = running.me.filter(|&who| self.grounding.individuals[who].is_actor);
        let lanes: BTreeSet<Option<usize>> = match me {
            Some(who) => {
                let fits = |it: &&(usize, u16)| {
                    now.members[who]
                        .is_some_and(|own| own.0 == it.0 && (own.1 == it.1 || !self.follows_states))
                };
                by.filter(fits).map(|_| Some(who)).collect()
            }
            None => {
                let has_room = |&role: &usize| {
                    now.members.iter().flatten().filter(|it| it.0 == role).count()
                        < self.places(role)
                };
                by.map(|it| it.0)
                    .filter(has_room)
                    .map(|role| (self.places(role) == 1).then_some(MOST_INDIVIDUALS + role))
                    .collect()
            }
        };
        // That none of these was there has just been found out.
        let removed = instance.fire.removed | instance.guard.absent;
        let found = Situation { oldest: now.oldest | instance.guard.oldest, ..now.clone() };
        let fired = self.changed(found, Effect { removed, ..instance.fire });
        let own = Running {
            me,
            claims: running.claims & fired.facts & !(now.facts & !removed),
            ..running
        };
        for lane in lanes.into_iter().map(|lane| lane.filter(|_| !self.has_stacks)) {
            let mut fired = fired.clone();
            match lane {
                Some(lane) if now.lanes[lane].is_some() && !rule.has_only_effects() => continue,
                _ if rule.action == Action::None => {
                    self.end(fired, own, next);
                    continue;
                }
                Some(lane) => fired.lanes[lane] = Some(own),
                None if running.claims == 0 && running.finish == Effect::default() => {}
                None => {
                    let ends_alike =
                        |it: &Instance| Running { rule: running.rule, ..it.running } == running;
                    fired.crowd.extend(self.instances.iter().position(ends_alike))
                }
            }
            next.push(fired);
        }
    }
}
