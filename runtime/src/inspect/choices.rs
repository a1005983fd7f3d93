//! Remembers choices as the chooser made them, since a firing changes what they were made on.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::explanation::{Defeat, Explanation, Standing};
use super::why::explain_rules;
use crate::basics::clock::Time;
use crate::basics::event::Site;
use crate::basics::handle::{ActorId, Owner};
use crate::basics::spot::Spot;
use crate::machine::memory::Machine;
use crate::machine::view::SceneView;
use crate::program::symbols::Symbols;

#[derive(Clone, Default)]
pub(super) struct Choices {
    /// The rules that have entered the choice under way, each with its score or weight.
    pub weighed: Vec<(u16, f64)>,
    /// The points that they have scored.
    pub spots: Vec<(u16, Spot, f64)>,
    /// By an actor's index, the last contest that each of its rules has won, the latest last.
    contests: FxHashMap<usize, Vec<Arc<Contest>>>,
    /// Whose every choice is to be explained in full.
    pub asked: Option<(ActorId, Arc<Symbols>)>,
    /// For each of those, the rule that was chosen, and how all of its scene's stood.
    pub answers: Vec<(Site, Vec<Explanation>)>,
}

/// A choice by score or by weight.
pub(super) struct Contest {
    /// Who chose, in which scene, and the checksum of its script.
    chooser: (ActorId, Owner, u32),
    time: Time,
    winner: u16,
    numbers: Vec<(u16, f64)>,
    /// Those that the winner scored.
    pub spots: Vec<(Spot, f64)>,
}

impl Contest {
    pub fn owner(&self) -> Owner {
        self.chooser.1
    }

    /// Whether its winner is under way in its scene.
    pub fn goes_on(&self, view: SceneView) -> bool {
        let mut seats =
            (0..view.scene.members.len()).filter(|&it| chooser(view, it) == self.chooser);
        seats.any(|seat| view.stack(seat).any(|it| it.activity.rule == self.winner))
    }
}

impl Choices {
    pub fn of_actor(&self, actor: ActorId) -> Vec<Arc<Contest>> {
        self.contests.get(&actor.index()).cloned().unwrap_or_default()
    }

    pub fn note(&mut self, view: SceneView, machine: &Machine, seat: usize, rule: Option<u16>) {
        let (numbers, chooser) = (std::mem::take(&mut self.weighed), chooser(view, seat));
        let spots = std::mem::take(&mut self.spots).into_iter().filter(|it| Some(it.0) == rule);
        let Some(winner) = rule else { return };
        if numbers.iter().any(|it| it.0 == winner) {
            let contests = self.contests.entry(chooser.0.index()).or_default();
            contests.retain(|old| {
                old.chooser.0 == chooser.0 && (old.chooser, old.winner) != (chooser, winner)
            });
            let spots = spots.map(|(_, spot, score)| (spot, score)).collect();
            contests
                .push(Contest { chooser, time: view.shared.now, winner, numbers, spots }.into());
        }
        if let Some((_, symbols)) = self.asked.as_ref().filter(|asked| asked.0 == chooser.0) {
            // The machine still holds the match that is about to fire.
            let mut rules = explain_rules(view, seat, &mut machine.clone(), symbols);
            self.amend(view, seat, &mut rules);
            let site = site_of(view, winner);
            rules
                .iter_mut()
                .filter(|it| it.site == site)
                .for_each(|it| it.standing = Standing::Chosen);
            self.answers.push((site, rules));
        }
    }

    /// Puts in the numbers on which the rules that are under way, or have just fired, were chosen.
    pub fn amend(&self, view: SceneView, seat: usize, rules: &mut [Explanation]) {
        let is_under_way =
            |it: &Explanation| matches!(it.standing, Standing::Running | Standing::SetAside);
        rules.iter_mut().filter(|it| is_under_way(it)).for_each(|it| it.score = None);
        let (chooser, now) = (chooser(view, seat), view.shared.now);
        let is_its_own = |rule| {
            view.stack(seat).any(|it| it.activity.rule == rule && it.activity.ties.partner == 0)
        };
        let contests = self.contests.get(&chooser.0.index()).into_iter().flatten();
        for contest in
            contests.filter(|it| it.chooser == chooser && (it.time == now || is_its_own(it.winner)))
        {
            for &(number, value) in &contest.numbers {
                let Some(rule) = rules.iter_mut().find(|it| it.site == site_of(view, number))
                else {
                    continue;
                };
                if number == contest.winner {
                    if !is_under_way(rule) {
                        (rule.standing, rule.obstacle, rule.time_left) =
                            (Standing::Chosen, None, None);
                    }
                    rule.defeat = None;
                } else if is_under_way(rule) {
                    continue;
                } else {
                    let number_now =
                        rule.defeat.map_or(rule.score.or(rule.weight), |it| it.number_now);
                    rule.defeat =
                        Some(Defeat { winner: site_of(view, contest.winner), number_now });
                    if rule.standing != Standing::Matches {
                        rule.standing = Standing::Lost;
                    }
                }
                let is_scored = view.script.rule(number).score.is_some();
                *if is_scored { &mut rule.score } else { &mut rule.weight } = Some(value);
            }
        }
    }
}

fn chooser(view: SceneView, seat: usize) -> (ActorId, Owner, u32) {
    (view.scene.members[seat].id(), view.scene.owner(), view.script.checksum)
}

fn site_of(view: SceneView, rule: u16) -> Site {
    view.script.site(view.script.rule(rule).cell)
}
