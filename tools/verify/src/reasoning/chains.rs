//! Shows that a scene always comes to rest within its rounds.
//!
//! Whatever happens in a round was brought about by something in the round before, or it would have happened
//! then. So there are no more rounds than there are turns along the longest chain of causes. A chain can go round
//! a loop only as often as the rarest incident on the loop can happen.

use std::collections::{BTreeMap, BTreeSet};

use loiter_runtime::bytecode::{Action, CLOSING, Operand, Rule, Step, Terminate};
use loiter_runtime::limits;

use super::causes::{Causes, Incident, may_lack_a_line};
use super::paths::{literals, paths};
use super::sizes::Sizes;
use super::survey::{Firing, Survey};

const MOST_RULES: usize = 400;
/// For the first and the last round, and for visitors who take up an action again.
const SPARE_ROUNDS: f64 = 6.0;

struct Chains<'c, 's, 'a> {
    causes: Causes<'s, 'a>,
    sizes: &'c Sizes<'s, 'a>,
    places: &'s [usize],
    seats: usize,
    /// The incidents at which loops are cut, each with how often it can happen.
    cuts: BTreeMap<Incident, f64>,
    lengths: BTreeMap<Incident, Length>,
    trail: Vec<Incident>,
}

/// The most turns on a chain that passes no cut: on any, and on one that ends at a cut.
#[derive(Clone, Copy)]
struct Length {
    any: f64,
    to_a_cut: f64,
}

pub(super) fn comes_to_rest<'s, 'a>(
    survey: &'s Survey<'a>,
    setting: usize,
    sizes: &Sizes<'s, 'a>,
) -> bool {
    let place = &survey.settings.all[setting];
    let is_followed =
        |rule: &Rule| !(rule.visits() || rule.calls() || rule.pauses || rule.changes_roles());
    if place.script.rules.len() > MOST_RULES || !place.script.rules.iter().all(is_followed) {
        return false;
    }
    let (cuts, lengths, trail) = Default::default();
    let mut chains = Chains {
        causes: Causes::of(survey, setting),
        sizes,
        places: &place.places,
        seats: place.seats,
        cuts,
        lengths,
        trail,
    };
    chains.most_turns().map(|turns| turns + SPARE_ROUNDS).is_some_and(|rounds| {
        rounds < limits::ROUNDS as f64
            && rounds * sizes.steps_of_a_round() < limits::SETTLING_STEPS as f64
    })
}

impl Chains<'_, '_, '_> {
    /// `None` if some loop could go round for ever.
    fn most_turns(&mut self) -> Option<f64> {
        let all: Vec<Incident> = self.causes.effects.keys().copied().collect();
        while let Some(loop_) = all.iter().find_map(|&incident| self.length(incident).err()) {
            let bounded = loop_
                .into_iter()
                .filter_map(|incident| Some((incident, self.most_times(incident)?)));
            let (incident, times) = bounded.min_by(|one, other| one.1.total_cmp(&other.1))?;
            self.cuts.insert(incident, times);
            self.lengths.clear();
            self.trail.clear();
        }
        let longest = self.lengths.values().map(|it| it.any).fold(0.0, f64::max);
        let between = self.cuts.iter().map(|(cut, times)| {
            times * self.lengths.get(cut).map_or(0.0, |it| it.to_a_cut.max(0.0))
        });
        Some(2.0 * longest + between.sum::<f64>())
    }

    /// Of the chains that begin with an incident. The error is a loop.
    fn length(&mut self, incident: Incident) -> Result<Length, Vec<Incident>> {
        if let Some(&known) = self.lengths.get(&incident) {
            return Ok(known);
        } else if let Some(at) = self.trail.iter().position(|&it| it == incident) {
            return Err(self.trail[at..].to_vec());
        }
        self.trail.push(incident);
        let mut rest = Length { any: 0.0, to_a_cut: f64::NEG_INFINITY };
        for effect in self.causes.effects.get(&incident).cloned().unwrap_or_default() {
            let further = if self.cuts.contains_key(&effect) {
                Length { any: 0.0, to_a_cut: 0.0 }
            } else {
                self.length(effect)?
            };
            rest = Length {
                any: rest.any.max(further.any),
                to_a_cut: rest.to_a_cut.max(further.to_a_cut),
            };
        }
        self.trail.pop();
        let turns = f64::from(match incident {
            // A joint rule that has broken may fail only in the next round.
            Incident::Fail(number) => self.causes.script.rules[number].is_joint(),
            _ => matches!(incident, Incident::Fire(_) | Incident::Leave(_)),
        });
        let length = Length { any: turns + rest.any, to_a_cut: turns + rest.to_a_cut };
        self.lengths.insert(incident, length);
        Ok(length)
    }

    /// In one settling.
    fn most_times(&self, incident: Incident) -> Option<f64> {
        let number = match incident {
            Incident::Leave(role) => return Some(self.places[role] as f64),
            Incident::Close => return Some(1.0),
            Incident::Fire(number) | Incident::Fail(number) => number,
            _ => return None,
        };
        let &(_, rule, firing) = self.causes.rules.iter().find(|it| it.0 == number)?;
        let roles: BTreeSet<usize> = firing.by.iter().map(|it| it.0).collect();
        let actors =
            roles.into_iter().map(|role| self.places[role]).sum::<usize>().min(self.seats) as f64;
        if incident == Incident::Fail(number) {
            let targets = rule.target.map(|slot| {
                self.sizes
                    .entities(&firing.slots.read(self.causes.script, Operand::Slot(slot)), false)
            });
            return (rule.retry_seconds >= 1e-6).then(|| actors * (1.0 + targets.unwrap_or(0.0)));
        }
        // An interruption that is spoilt starts no cooldown, and uses nothing up.
        let effects = &self.causes.effects[&incident];
        if rule.interrupt && effects.iter().any(|it| matches!(it, Incident::Idle(..))) {
            return None;
        }
        let is_once = rule.cooldown.is_some_and(|it| self.causes.takes_time(it, firing))
            || self.is_one_way(rule, firing);
        // A rule that goes on running is ended only when the scene closes, or when another actor leaves.
        let closing = f64::from(firing.by.iter().any(|it| it.1 == CLOSING));
        let others =
            if firing.needs_others(self.causes.script, rule) { self.seats as f64 } else { 0.0 };
        let bounds = [
            is_once.then_some(actors),
            self.keeps_running(number, rule, firing).then_some(actors * (1.0 + closing + others)),
            self.supply(rule),
        ];
        bounds.into_iter().flatten().reduce(f64::min)
    }

    fn may_end_itself(&self, rule: &Rule, firing: &Firing) -> bool {
        self.causes.may_be_instant(rule, firing) || rule.until.is_some()
    }

    fn keeps_running(&self, number: usize, rule: &Rule, firing: &Firing) -> bool {
        let mut firings = self.causes.effects.iter().filter(|it| matches!(it.0, Incident::Fire(_)));
        !(self.may_end_itself(rule, firing)
            || rule.only_while.is_some()
            || may_lack_a_line(rule)
            || firings.any(|it| it.1.contains(&Incident::Cancel(number))))
    }

    /// Whether it takes its actor at once to where it can never fire again.
    fn is_one_way(&self, rule: &Rule, firing: &Firing) -> bool {
        let mut ahead: BTreeSet<u16> = rule.next_state.into_iter().chain([CLOSING]).collect();
        loop {
            let from_there = self
                .causes
                .rules
                .iter()
                .filter(|it| it.2.by.iter().any(|by| ahead.contains(&by.1)));
            let further: Vec<u16> = from_there
                .flat_map(|it| [it.1.next_state, it.1.fail_state])
                .flatten()
                .filter(|it| !ahead.contains(it))
                .collect();
            if further.is_empty() {
                break;
            }
            ahead.extend(further);
        }
        let moves_on =
            rule.next_state.is_some() && firing.by.iter().all(|by| !ahead.contains(&by.1));
        rule.action == Action::None
            && !rule.interrupt
            && (moves_on || matches!(rule.terminate, Terminate::Actor | Terminate::Failed))
    }

    /// If each firing uses up a fact that nothing can add meanwhile, how many of those there can be.
    fn supply(&self, rule: &Rule) -> Option<f64> {
        let script = self.causes.script;
        let adds = |step: &Step, relation| {
            script.changes[step.additions.range()].iter().any(|it| it.relation == relation)
        };
        let is_renewed = |relation| {
            self.causes.rules.iter().any(|&(_, rule, firing)| {
                adds(&rule.fire, relation)
                    || (self.may_end_itself(rule, firing) && adds(&rule.finish, relation))
            })
        };
        let removals = &script.changes[rule.fire.removals.range()];
        let of_path = |path: &Vec<u32>| {
            let tests = literals(script, rule, path, true)
                .into_iter()
                .filter(|it| !is_renewed(it.relation));
            let used =
                tests.filter(|test| removals.iter().any(|it| test.is_used_up_by(script, it)));
            used.map(|it| self.sizes.rows(&script.relations[usize::from(it.relation)]))
                .reduce(f64::min)
        };
        paths(script, rule.precondition.filter(|_| rule.fire.values.is_none()))?
            .iter()
            .map(of_path)
            .sum()
    }
}
