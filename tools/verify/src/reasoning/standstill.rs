//! Supposes that the first individual never does anything again, and shows that no run can go on so.
//!
//! The run is one that the game could give: it finishes each action of an individual, and lets time pass. It
//! finishes no other action, raises nothing and brings about no fault. All else may happen, in the worst order.

use loiter_runtime::bytecode::{Action, Rule, Scope, Script, Step as Changes, Terminate};
use rustc_hash::FxHashMap;

use super::causes::may_spoil;
use super::certainties::Certainty;
use super::grounding::{Atoms, Effect, Instance, Running};
use super::paths::used_up;
use super::situations::{Focus, MOST_INDIVIDUALS, Situation};
use super::survey::Firing;
use super::ways_on::WaysOn;
use crate::loops::{Marks, Step, keep_endless};

const WAITER: usize = 0;
/// A mark for each individual, given when it goes on or when nothing is sure to make it.
const FAIRNESS: Marks = (1 << MOST_INDIVIDUALS) - 1;
const SOMEONE_LEAVES: Marks = 1 << MOST_INDIVIDUALS;

/// What the other marks say has happened.
#[derive(Clone, Copy)]
enum Mark {
    Added(u16),
    Failed(usize),
    FiredByAnother(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Moment {
    situation: Situation,
    /// The waiter's fact in the queue and that of the head, each for as long as it has not been removed.
    queued: Atoms,
}

/// One thing that happens.
struct Move {
    to: Moment,
    gives: Marks,
    needs: Marks,
}

/// What a rule's firing, and its finish, give and need.
type Costs = [[Marks; 2]; 2];

/// What is sure of a rule, for one individual in one role.
struct Outlook {
    matches: Vec<Certainty>,
    ends: Vec<Certainty>,
}

pub(super) struct Standstill<'f, 's, 'a> {
    focus: &'f Focus<'s, 'a>,
    script: &'a Script,
    /// By rule.
    firings: &'s [Option<Firing>],
    costs: Vec<Costs>,
    /// By individual and role, and then by rule.
    outlooks: FxHashMap<(usize, usize), Vec<Outlook>>,
    /// The roles and states in which some rule always matches.
    never_idle: Vec<(usize, u16)>,
    /// The facts of the queue, and the waiter's among them.
    queue: Atoms,
    own: Atoms,
}

impl Mark {
    /// Two may share a bit, which only allows more runs.
    fn bit(self) -> Marks {
        let number = match self {
            Self::Added(relation) => 3 * usize::from(relation),
            Self::Failed(rule) => 3 * rule + 1,
            Self::FiredByAnother(rule) => 3 * rule + 2,
        };
        SOMEONE_LEAVES << (1 + number % (Marks::BITS as usize - MOST_INDIVIDUALS - 1))
    }
}

impl<'f, 's, 'a> Standstill<'f, 's, 'a> {
    /// `None` if an action could end by changing a fact about one who has left, and come back in another role or been replaced.
    pub fn of(focus: &'f Focus<'s, 'a>, ways: &WaysOn, queue: Option<u16>) -> Option<Self> {
        let (grounding, play) = (&focus.grounding, &focus.survey.plays[focus.setting]);
        let (script, mut outlooks) = (grounding.script, FxHashMap::default());
        for who in focus.actors() {
            let own = grounding.individuals[who].role;
            let outlasts_it = |Instance { running, .. }: &Instance| {
                (running.finish.added | running.finish.removed) & focus.mentions[who] != 0
                    && script.rules[running.rule].action != Action::None
                    && running.me != Some(who)
                    && running.named >> who & 1 == 0
            };
            let may_change = script.roles.len() > 1 || own.is_some_and(|it| focus.is_held(it));
            if may_change && focus.instances.iter().any(outlasts_it) {
                return None;
            }
            for role in (0..script.roles.len()).filter(|&role| own.is_none_or(|it| it == role)) {
                let outlook = |(rule, firing): (&Rule, &Option<Firing>)| {
                    let sure = |entry| Certainty::all_of(ways, grounding, entry, (who, role));
                    let is_free =
                        firing.as_ref().is_some_and(|it| ways.fires_if_it_matches(rule, it));
                    Outlook {
                        matches: if is_free { sure(rule.precondition) } else { Vec::new() },
                        ends: rule.until.map_or(Vec::new(), |until| sure(Some(until))),
                    }
                };
                outlooks.insert(
                    (who, role),
                    script.rules.iter().zip(&play.rules).map(outlook).collect(),
                );
            }
        }
        let stands = (play.states.iter().enumerate())
            .flat_map(|(role, states)| states.iter().map(move |&state| (role, state)));
        let queue = queue.map_or(0, |relation| grounding.atoms_of(relation) & grounding.exact);
        Some(Self {
            focus,
            script,
            firings: &play.rules,
            costs: script.rules.iter().map(|rule| costs(script, rule)).collect(),
            outlooks,
            never_idle: stands.filter(|it| ways.has_a_rule(it.0, it.1)).collect(),
            queue,
            own: queue & focus.mentions[WAITER],
        })
    }

    /// Whether the waiter surely goes on from each of them, or else comes nearer to the head of the queue.
    pub fn is_over_from(
        &self,
        situations: impl IntoIterator<Item = Situation>,
        work: &mut usize,
    ) -> bool {
        let (mut numbers, mut open, mut steps) = (FxHashMap::default(), Vec::new(), Vec::new());
        let mut number_of = |moment: Moment, open: &mut Vec<_>| {
            let next = numbers.len();
            *numbers.entry(moment).or_insert_with_key(|it| {
                open.push((next, it.clone()));
                next
            })
        };
        for moment in situations.into_iter().flat_map(|it| self.beginnings(it)) {
            number_of(moment, &mut open);
        }
        while let Some((from, now)) = open.pop() {
            let Some(left) = work.checked_sub(self.focus.instances.len() + 32) else {
                return false;
            };
            *work = left;
            let due = self.focus.actors().filter(|&who| self.is_due(&now.situation, who));
            let idle = due.fold(FAIRNESS, |marks, who| marks & !(1 << who));
            for Move { mut to, gives, needs } in
                self.moves(&now).into_iter().filter(|it| !it.to.situation.is_closing)
            {
                if to.queued & self.own == 0 {
                    to.queued = 0;
                } else if to.queued == self.own {
                    continue;
                }
                let to = number_of(to, &mut open);
                steps.push(Step { from, to, gives: gives | idle, needs: needs | FAIRNESS });
            }
        }
        keep_endless(&mut steps, |step| step);
        steps.is_empty()
    }

    /// If the waiter is in the queue, there is one for each individual that could be at its head.
    fn beginnings(&self, mut situation: Situation) -> Vec<Moment> {
        let is_playing = situation.lanes[WAITER].is_some_and(|it| !self.waits(it));
        if situation.members[WAITER].is_none() || situation.leaving[WAITER] || is_playing {
            return Vec::new();
        }
        situation.lanes.truncate(MOST_INDIVIDUALS);
        situation.crowd.clear();
        if situation.facts & self.own == 0 {
            return vec![Moment { situation, queued: 0 }];
        }
        let heads = self.focus.mentions.iter().map(|it| it & self.queue & situation.facts);
        let begin = |head: Atoms| Moment {
            situation: Situation { oldest: situation.oldest | head, ..situation.clone() },
            queued: if head == self.own { 0 } else { self.own | head },
        };
        heads.filter(|&it| it != 0 && situation.oldest & self.queue & !it == 0).map(begin).collect()
    }

    fn waits(&self, running: Running) -> bool {
        self.script.rules[running.rule].action == Action::Wait(None)
    }

    fn is_listed(&self, rule: usize, stand: (usize, u16)) -> bool {
        self.firings[rule].as_ref().is_some_and(|it| it.by.contains(&stand))
    }

    /// Whether something is sure to happen to an individual, if this lasts.
    fn is_due(&self, now: &Situation, who: usize) -> bool {
        let Some(stand) = now.members[who] else {
            // The scene closes unless someone takes the place.
            return self.place_of(who).is_some_and(|role| self.script.roles[role].min > 0);
        };
        let outlooks = &self.outlooks[&(who, stand.0)];
        let holds = |all: &[Certainty]| all.iter().any(|it| it.holds(now));
        let matches = |rule: usize| self.is_listed(rule, stand) && holds(&outlooks[rule].matches);
        match now.lanes[who] {
            Some(running) => !self.waits(running) || holds(&outlooks[running.rule].ends),
            None => {
                now.leaving[who]
                    || self.never_idle.contains(&stand)
                    || (0..outlooks.len()).any(matches)
            }
        }
    }

    /// The role whose one place an individual stands for.
    fn place_of(&self, who: usize) -> Option<usize> {
        self.focus.grounding.individuals[who].role.filter(|&role| self.focus.is_held(role))
    }

    fn moves(&self, now: &Moment) -> Vec<Move> {
        let mut moves = vec![Move { to: now.clone(), gives: 0, needs: 0 }];
        for instance in self.focus.instances.iter().filter(|it| it.running.me.is_none()) {
            self.add_moves_of_another(now, instance, &mut moves);
        }
        for who in self.focus.actors().filter(|&who| who != WAITER) {
            let (mut to, gives) = (now.clone(), 1 << who);
            match (now.situation.members[who], now.situation.lanes[who]) {
                (None, _) => {
                    let Some(role) = self.place_of(who) else { continue };
                    to.situation.members[who] = Some((role, self.script.roles[role].start));
                    moves.push(Move { to, gives, needs: 0 });
                }
                _ if now.situation.leaving[who] => {
                    (to.situation.members[who], to.situation.leaving[who]) = (None, false);
                    let to = self.without(to, self.focus.mentions[who]);
                    moves.push(Move { to, gives: gives | SOMEONE_LEAVES, needs: 0 });
                }
                (Some(stand), None) => {
                    for instance in self.allowed(now, who, stand) {
                        let mut fired = self.fire(now, instance);
                        fired.needs |= self.outranking(now, who, stand, instance.running.rule);
                        // A turn spent in passing may have been its only one with every role filled.
                        if fired.gives & gives == 0 {
                            let (gives, needs) =
                                (fired.gives | gives, fired.needs | SOMEONE_LEAVES);
                            moves.push(Move { to: fired.to.clone(), gives, needs });
                        }
                        moves.push(fired);
                    }
                }
                (Some(stand), Some(running)) => {
                    self.add_moves_of_the_busy(now, (who, stand), running, &mut moves)
                }
            }
        }
        moves
    }

    /// It may be running any rule, since nothing is kept of it.
    fn add_moves_of_another(&self, now: &Moment, instance: &Instance, moves: &mut Vec<Move>) {
        let (number, focus) = (instance.running.rule, self.focus);
        let rule = &self.script.rules[number];
        let roles = || self.firings[number].iter().flat_map(|it| &it.by).map(|it| it.0);
        if roles().any(|role| focus.has_room(&now.situation, role))
            && focus.allows(&now.situation, &instance.guard)
        {
            moves.push(self.fire(now, instance));
        }
        let ends_by_itself = matches!(rule.action, Action::Wait(Some(_)))
            || (rule.action != Action::None && rule.until.is_some());
        if ends_by_itself && !roles().all(|role| focus.is_held(role)) {
            let began =
                Move { to: now.clone(), gives: 0, needs: Mark::FiredByAnother(number).bit() };
            moves.push(self.finish(began, instance.running));
        }
    }

    fn add_moves_of_the_busy(
        &self,
        now: &Moment,
        (who, stand): (usize, (usize, u16)),
        running: Running,
        moves: &mut Vec<Move>,
    ) {
        let (rule, gives) = (&self.script.rules[running.rule], 1 << who);
        let mut over = now.clone();
        over.situation.lanes[who] = None;
        if !self.waits(running) || rule.until.is_some() {
            moves.push(self.finish(Move { to: over.clone(), gives, needs: 0 }, running));
        }
        let undone = self.without(over, running.claims);
        let firing = self.firings[running.rule].as_ref();
        if rule.only_while.is_some() || firing.is_some_and(|it| it.needs_others(self.script, rule))
        {
            let situation = self.focus.moved(undone.situation.clone(), Some(who), rule.fail_state);
            moves.push(Move {
                to: Moment { situation, ..undone },
                gives: gives | Mark::Failed(running.rule).bit(),
                needs: if rule.only_while.is_some() { 0 } else { SOMEONE_LEAVES },
            });
        }
        for instance in self.allowed(now, who, stand).filter(|it| it.running.rule < running.rule) {
            let upper = &self.script.rules[instance.running.rule];
            if upper.interrupt && upper.has_only_effects() {
                moves.push(self.fire(now, instance));
            } else if upper.interrupt {
                // Its match is looked for afresh once the action is cancelled.
                let again = self.allowed(&undone, who, stand);
                let again = again.filter(|it| it.running.rule == instance.running.rule);
                moves.extend(again.map(|it| self.fire(&undone, it)));
                if may_spoil(self.script, upper, rule) {
                    moves.push(Move { to: undone.clone(), gives, needs: 0 });
                }
            }
        }
    }

    fn allowed(
        &self,
        now: &Moment,
        who: usize,
        stand: (usize, u16),
    ) -> impl Iterator<Item = &Instance> {
        self.focus.instances.iter().filter(move |it| {
            it.running.me == Some(who)
                && self.is_listed(it.running.rule, stand)
                && self.focus.allows(&now.situation, &it.guard)
        })
    }

    /// A rule below one that surely matches fires only while that one rests after a failure.
    fn outranking(&self, now: &Moment, who: usize, stand: (usize, u16), number: usize) -> Marks {
        let (rules, outlooks) = (&self.script.rules, &self.outlooks[&(who, stand.0)]);
        let kind = |rule: &Rule| [rule.weight, rule.score].map(|it| it.is_some());
        let outranks = |&upper: &usize| {
            self.is_listed(upper, stand)
                && rules[upper].cooldown.is_none()
                && (kind(&rules[upper]) != kind(&rules[number])
                    || kind(&rules[upper]) == [false; 2])
                && outlooks[upper].matches.iter().any(|it| !it.may_lag && it.holds(&now.situation))
        };
        (0..number).filter(outranks).fold(0, |marks, upper| marks | Mark::Failed(upper).bit())
    }

    fn fire(&self, now: &Moment, instance: &Instance) -> Move {
        let (situation, running) = self.focus.started(&now.situation, instance);
        let (rule, [gives, needs]) =
            (&self.script.rules[running.rule], self.costs[running.rule][0]);
        // A scene never comes to rest with such a rule left to fire, so firing it is no way to be treated fairly.
        let is_in_passing = rule.has_only_effects() && rule.cooldown.is_none();
        let own = running.me.map_or(Mark::FiredByAnother(running.rule).bit(), |who| {
            Marks::from(!is_in_passing) << who
        });
        let to = Moment { situation, queued: now.queued & !instance.fire.removed };
        let mut fired = Move { to, gives: gives | own, needs };
        if rule.action == Action::None {
            return self.finish(fired, running);
        } else if let Some(who) = running.me {
            fired.to.situation.lanes[who] = Some(running);
        }
        fired
    }

    fn finish(&self, Move { to, gives, needs }: Move, running: Running) -> Move {
        let [more_given, more_needed] = self.costs[running.rule][1];
        let leaves =
            running.me.is_none() && self.script.rules[running.rule].terminate != Terminate::No;
        Move {
            to: Moment {
                situation: self.focus.finished(to.situation, running),
                queued: to.queued & !running.finish.removed,
            },
            gives: gives | more_given | if leaves { SOMEONE_LEAVES } else { 0 },
            needs: needs | more_needed,
        }
    }

    fn without(&self, now: Moment, removed: Atoms) -> Moment {
        let situation = self.focus.changed(now.situation, Effect { removed, added: 0 });
        Moment { situation, queued: now.queued & !removed }
    }
}

/// A fact can be used up for ever only if it is added for ever.
fn costs(script: &Script, rule: &Rule) -> Costs {
    let marks = |relations: &mut dyn Iterator<Item = u16>| {
        relations.fold(0, |marks, relation| marks | Mark::Added(relation).bit())
    };
    [&rule.fire, &rule.finish].map(|step: &Changes| {
        let mut added = script.changes[step.additions.range()].iter().map(|it| it.relation);
        // Those who arrive bring facts of their own.
        let is_the_scenes = |&it: &u16| script.relations[usize::from(it)].scope == Scope::Scene;
        let used = used_up(script, rule, step).into_iter().map(|it| it.relation);
        [marks(&mut added), marks(&mut used.filter(is_the_scenes))]
    })
}
