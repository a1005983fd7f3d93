//! Goes through every way in which a scene's word facts can stand together, whoever is in the scene.
//!
//! Any rule may fire whenever those facts allow it. So there is no real situation that this misses, and no real run
//! that is shorter than the one which this finds.

use loiter_runtime::bytecode::{Action, Address, Rule};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grounding::Atoms;
use super::spelling::{Fact, Move, Spelling};
use super::survey::Survey;

const MOST_SITUATIONS: usize = 2_000_000;
const BYTES_A_SITUATION: usize = 100;
/// Tests made in all situations together.
const MOST_WORK: usize = 400_000_000;

/// A bit for each of a script's rules.
pub(super) type Rules = u128;

/// The fewest actions by which a lone actor could make a row true.
#[derive(Clone)]
pub(crate) struct Route {
    /// The relations that it speaks of.
    pub relations: Vec<u16>,
    /// Each rule, and the facts once it has fired.
    pub steps: Vec<(u16, Vec<Fact>)>,
}

#[derive(Default)]
pub(super) struct WordFacts {
    /// The rules that cannot fire, and the rows that cannot be true.
    unfired: Rules,
    pub false_rows: Vec<Address>,
    pub routes: FxHashMap<Address, Route>,
    /// For each situation, the rules whose precondition surely holds in it. Empty if nothing is known.
    sure: FxHashSet<Rules>,
}

/// How a situation was first reached: from which, and by which move.
type Origin = (u32, u32);

impl WordFacts {
    /// `None` if there are none that change, or if they can stand in too many ways.
    pub fn of(survey: &Survey, setting: usize, most_bytes: usize) -> Option<Self> {
        let place = &survey.settings.all[setting];
        let script = Some(place.script).filter(|it| it.rules.len() <= Rules::BITS as usize)?;
        let mut spelling = Spelling::of(survey, setting)?;
        let rows = script.never.iter().chain(&script.possible);
        let mut open_rows: Vec<_> =
            rows.filter_map(|&row| Some((row, spelling.tests_of(script, row)?))).collect();
        let tests = spelling.moves.len() + open_rows.iter().map(|it| it.1.len()).sum::<usize>();
        let most =
            MOST_SITUATIONS.min(most_bytes / BYTES_A_SITUATION).min(MOST_WORK / tests.max(1));
        let is_one_action =
            |rule: &Rule| matches!(rule.action, Action::Play(_)) && !rule.has_steps();
        let has_routes = place.seats == 1 && script.rules.iter().all(is_one_action);

        let mut found = Self { unfired: Rules::MAX, ..Self::default() };
        let (mut situations, mut origins) = (vec![spelling.start], vec![(0, 0)]);
        let (mut seen, mut at) = (FxHashSet::from_iter([spelling.start]), 0);
        while let Some(&facts) = situations.get(at) {
            (situations.len() <= most).then_some(())?;
            open_rows.retain(|(row, tests)| {
                let mut passed = tests.iter().filter(|test| test.passes(facts)).peekable();
                let is_open = passed.peek().is_none();
                if has_routes && passed.any(|test| test.is_exact) {
                    found.routes.insert(*row, route(&spelling, &situations, &origins, at));
                }
                is_open
            });
            let mut sure = 0;
            for (number, Move { rule, test, fire, finish }) in
                spelling.moves.iter().enumerate().filter(|it| it.1.test.passes(facts))
            {
                found.unfired &= !(1 << rule);
                sure |= Rules::from(test.is_exact) << rule;
                // If the action fails, the facts stay as its firing left them.
                let fired = fire.applied_to(facts);
                for next in [Some(finish.applied_to(fired)).filter(|&it| it != fired), Some(fired)]
                    .into_iter()
                    .flatten()
                {
                    if seen.insert(next) {
                        situations.push(next);
                        origins.push((at as u32, number as u32));
                    }
                }
            }
            found.sure.insert(sure);
            at += 1;
        }
        Some(Self { false_rows: open_rows.into_iter().map(|it| it.0).collect(), ..found })
    }

    pub fn rules_out(&self, rule: usize) -> bool {
        self.unfired.unbounded_shr(rule as u32) & 1 == 1
    }

    /// Whether, however the facts stand, the precondition of one of these rules holds.
    pub fn always_allow(&self, rules: impl Iterator<Item = usize> + Clone) -> bool {
        let allows = |sure: &Rules| rules.clone().any(|rule| sure >> rule & 1 == 1);
        !self.sure.is_empty() && self.sure.iter().all(allows)
    }
}

fn route(spelling: &Spelling, situations: &[Atoms], origins: &[Origin], mut at: usize) -> Route {
    let mut steps = Vec::new();
    while at != 0 {
        let (before, Move { rule, fire, .. }) =
            (origins[at].0 as usize, spelling.moves[origins[at].1 as usize]);
        let fired = fire.applied_to(situations[before]);
        let facts = spelling.atoms.iter().enumerate().filter(|it| fired >> it.0 & 1 == 1);
        steps.push((rule as u16, facts.map(|it| it.1.clone()).collect()));
        at = before;
    }
    steps.reverse();
    let mut relations: Vec<u16> = spelling.atoms.iter().map(|it| it.0).collect();
    relations.sort_unstable();
    relations.dedup();
    Route { relations, steps }
}
