//! Follows a few individuals in a scene of any size: their facts, roles, states and running rules.
//!
//! The others may fire any rule that the facts of the few allow, at any time.

use std::collections::BTreeSet;

use loiter_runtime::bytecode::{Action, CLOSING, Rule, Script, Terminate, Trait};
use rustc_hash::FxHashSet;

use super::grounding::{Atoms, Effect, Grounding, Guard, Individual, Instance, Running};
use super::survey::Survey;

pub(super) const MOST_INDIVIDUALS: usize = 4;
/// Rules tried in all situations together, for one question.
pub(super) const MOST_WORK: usize = 3_000_000;
pub(super) const MOST_RULES: usize = 400;

/// What is followed of the individuals. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Detail {
    Facts,
    States,
    /// Every rule that they run, and whether they are about to leave, until the scene begins to close.
    Everything,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Situation {
    pub facts: Atoms,
    /// Those that a rule has found to be the oldest of their name. Each stays so until it is removed.
    pub oldest: Atoms,
    /// The role and state of each individual that is in the scene.
    pub members: [Option<(usize, u16)>; MOST_INDIVIDUALS],
    pub leaving: [bool; MOST_INDIVIDUALS],
    pub is_closing: bool,
    /// The running rule of each individual, and then that of another in each role that has one place.
    pub lanes: Vec<Option<Running>>,
    /// Those that any number of others may be running, each by the first instance that ends like it.
    pub crowd: BTreeSet<usize>,
}

pub(super) struct Focus<'s, 'a> {
    pub survey: &'s Survey<'a>,
    pub setting: usize,
    pub grounding: Grounding<'a>,
    pub instances: Vec<Instance>,
    pub mentions: Vec<Atoms>,
    detail: Detail,
    /// Whether an actor can have several rules under way.
    has_stacks: bool,
}

pub(super) fn changes_any(script: &Script, rule: &Rule, relations: &BTreeSet<u16>) -> bool {
    let spans =
        [rule.fire, rule.finish].into_iter().flat_map(|step| [step.removals, step.additions]);
    spans.flat_map(|span| &script.changes[span.range()]).any(|it| relations.contains(&it.relation))
}

impl<'s, 'a> Focus<'s, 'a> {
    pub fn of(
        survey: &'s Survey<'a>,
        setting: usize,
        cast: Vec<Individual>,
        relations: &BTreeSet<u16>,
        detail: Detail,
    ) -> Option<Self> {
        let grounding =
            Grounding::of(survey, setting, cast, &relations.iter().copied().collect::<Vec<_>>())?;
        let script = grounding.script;
        let has_stacks = script.rules.iter().any(|rule| rule.calls() || rule.pauses);
        let (detail, mut instances) = (if has_stacks { Detail::Facts } else { detail }, Vec::new());
        for (number, rule) in
            script.rules.iter().enumerate().filter(|it| survey.plays[setting].rules[it.0].is_some())
        {
            if changes_any(script, rule, relations)
                || detail == Detail::Everything
                || (detail == Detail::States && rule.next_state.or(rule.fail_state).is_some())
            {
                instances.extend(grounding.instances(
                    number,
                    rule,
                    !survey.plays[setting].risks.is_empty(),
                )?);
            }
        }
        let mentions = (0..grounding.individuals.len()).map(|it| grounding.mentions(it)).collect();
        Some(Self { survey, setting, grounding, instances, mentions, detail, has_stacks })
    }

    /// All that there can be. `None` if one of the guards may come true, or if it takes too long to tell.
    pub fn situations(&self, guards: &[Guard], work: &mut usize) -> Option<FxHashSet<Situation>> {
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
        let changes_something = |it: &&Instance| {
            let rule = &script.rules[it.running.rule];
            !rule.has_only_effects()
                || rule.fail_state.is_some()
                || [it.fire, it.running.finish] != [Effect::default(); 2]
        };
        let instances: Vec<&Instance> = self.instances.iter().filter(changes_something).collect();
        let mut seen: FxHashSet<Situation> = open.iter().cloned().collect();
        while let Some(situation) = open.pop() {
            *work = work.checked_sub(instances.len() + 32)?;
            guards.iter().all(|guard| !self.allows(&situation, guard)).then_some(())?;
            let mut next = Vec::new();
            self.comings_and_goings(&situation, &mut next);
            self.endings(&situation, &mut next);
            instances
                .iter()
                .filter(|it| self.allows(&situation, &it.guard))
                .for_each(|it| self.fire(&situation, it, &mut next));
            next.retain(|it| !it.is_closing);
            open.extend(
                next.into_iter().filter(|it| !seen.contains(it) && seen.insert(it.clone())),
            );
        }
        Some(seen)
    }

    pub fn allows(&self, situation: &Situation, guard: &Guard) -> bool {
        let script = self.grounding.script;
        let is_so = |&(who, by): &(usize, _)| {
            situation.members[who].is_some_and(|(role, state)| match by {
                Some((Trait::Role, name)) => script.roles[role].name == name,
                Some((Trait::State, name)) if self.follows_states() => {
                    script.states[usize::from(state)] == name
                }
                _ => true,
            })
        };
        situation.facts & guard.absent & self.grounding.exact == 0
            && guard.present.iter().all(|atoms| situation.facts & atoms != 0)
            && situation.oldest & guard.not_oldest == 0
            && guard.members.iter().all(is_so)
    }

    /// A scene's fact cannot name an actor who is not in it.
    pub fn changed(&self, mut situation: Situation, effect: Effect) -> Situation {
        situation.facts = effect.applied_to(situation.facts);
        for who in self.actors().filter(|&who| situation.members[who].is_none()) {
            situation.facts &= !self.mentions[who];
        }
        situation.oldest &= situation.facts & !effect.removed;
        situation
    }

    fn follows_states(&self) -> bool {
        self.detail >= Detail::States
    }

    pub fn actors(&self) -> impl Iterator<Item = usize> {
        (0..self.mentions.len()).filter(|&who| self.grounding.individuals[who].is_actor)
    }

    fn places(&self, role: usize) -> usize {
        self.survey.settings.all[self.setting].places[role]
    }

    /// Whether an individual stands for whoever has this role, so that no other can have it.
    pub fn is_held(&self, role: usize) -> bool {
        self.places(role) == 1 && self.grounding.individuals.iter().any(|it| it.role == Some(role))
    }

    /// Whether one who is no individual could have a role.
    pub fn has_room(&self, now: &Situation, role: usize) -> bool {
        !self.is_held(role)
            && now.members.iter().flatten().filter(|it| it.0 == role).count() < self.places(role)
    }

    pub fn moved(
        &self,
        mut situation: Situation,
        who: Option<usize>,
        state: Option<u16>,
    ) -> Situation {
        if let Some((member, state)) = who
            .and_then(|who| situation.members[who].as_mut())
            .zip(state)
            .filter(|_| self.follows_states())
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
                    let own = self.grounding.individuals[who].role;
                    let fits = own.map_or(!self.is_held(role), |own| own == role);
                    next.extend((fits && taken < self.places(role)).then_some(joined));
                }
                continue;
            }
            // Whatever leaving or closing does to a running rule, a failure can do just before.
            let is_ended = |it: &Running| it.me == Some(who) || it.named >> who & 1 == 1;
            if now.lanes[who].is_none() && self.detail < Detail::Everything {
                next.push(self.moved(now.clone(), Some(who), Some(CLOSING)));
            }
            if !now.lanes.iter().flatten().any(is_ended) {
                let mut left = now.clone();
                (left.members[who], left.leaving[who]) = (None, false);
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

    pub fn finished(&self, now: Situation, running: Running) -> Situation {
        let rule = &self.grounding.script.rules[running.rule];
        let mut after = self.moved(self.changed(now, running.finish), running.me, rule.next_state);
        match (self.detail, rule.terminate, running.me) {
            (Detail::Everything, Terminate::Scene, _) => after.is_closing = true,
            (Detail::Everything, Terminate::Actor | Terminate::Failed, Some(who)) => {
                after.leaving[who] = true
            }
            _ => {}
        }
        after
    }

    /// The situation just after a firing, and the rule with the claims that are its own.
    pub fn started(&self, now: &Situation, instance: &Instance) -> (Situation, Running) {
        // That none of these was there has just been found out.
        let removed = instance.fire.removed | instance.guard.absent;
        let found = Situation { oldest: now.oldest | instance.guard.oldest, ..now.clone() };
        let fired = self.changed(found, Effect { removed, ..instance.fire });
        let running = instance.running;
        let own = Running {
            me: running.me.filter(|&who| self.grounding.individuals[who].is_actor),
            claims: running.claims & fired.facts & !(now.facts & !removed),
            ..running
        };
        (fired, own)
    }

    /// It finishes, fails or is cancelled.
    fn end(&self, now: Situation, running: Running, next: &mut Vec<Situation>) {
        let rule = &self.grounding.script.rules[running.rule];
        next.push(self.finished(now.clone(), running));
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
                    now.members[who].is_some_and(|own| {
                        own.0 == it.0 && (own.1 == it.1 || !self.follows_states())
                    })
                };
                by.filter(fits).filter(|_| !now.leaving[who]).map(|_| Some(who)).collect()
            }
            None => (by.map(|it| it.0).filter(|&role| self.has_room(now, role)))
                .map(|role| (self.places(role) == 1).then_some(MOST_INDIVIDUALS + role))
                .collect(),
        };
        let (fired, own) = self.started(now, instance);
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
