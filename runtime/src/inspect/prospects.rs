//! "Why not?" for a goal: the plan, or the part of the goal that nothing can bring about.

use super::explanation::{Obstacle, Prospect};
use crate::format::{Action, Address, ScriptSymbols};
use crate::limits;
use crate::machine::activity::ActivityView;
use crate::machine::memory::Machine;
use crate::machine::view::SceneView;
use crate::scene::planner::{Outcome, Planner};
use crate::state::pursuit::OpenSearch;
use crate::world::under_way::PlanStep;

/// Someone is waiting for the answer, so a search gets only a part of its budget.
const MOST_WORK: usize = limits::PLAN_WORK / 64;

/// For the next `.achieve` of a rule, if it has one. If the rule has fired, it is at `depth`.
pub(super) fn prospect(
    view: SceneView,
    machine: &mut Machine,
    symbols: Option<&ScriptSymbols>,
    (seat, depth): (usize, Option<usize>),
    rule: ActivityView,
) -> Option<Prospect> {
    let mut actions = rule.rule().actions().skip(rule.steps_done());
    let goal = actions
        .find_map(|action| if let Action::Achieve(goal) = action { Some(*goal) } else { None })?;
    let pursuit =
        depth.and_then(|depth| view.scene.extras(seat).stack.get(depth)?.pursuit.as_deref());
    let pursuit = pursuit.filter(|_| matches!(rule.action(), Action::Achieve(_)));
    if let Some(pursuit) = pursuit.filter(|it| !it.steps.is_empty()) {
        return Some(Prospect::Plan(PlanStep::list(
            view.script,
            &pursuit.steps,
            pursuit.steps_begun,
        )));
    }
    let mut plan_up_to = |stop: Option<Address>| {
        let (fired, caller) = ((rule.activity.rule, rule.activity.kept), pursuit.and(depth));
        let mut planner = Planner::new(view, machine, seat, fired, goal, caller);
        if let Some(stop) = stop {
            planner = planner.cut_short(stop);
        }
        match planner.search(&mut OpenSearch::default(), MOST_WORK) {
            Outcome::Unfinished | Outcome::TooLong if !planner.may_be_reached(&mut 0) => {
                Outcome::NoPlan
            }
            outcome => outcome,
        }
    };
    Some(match plan_up_to(None) {
        Outcome::Plan(steps) => Prospect::Plan(PlanStep::list(view.script, &steps, 0)),
        Outcome::Unfinished | Outcome::TooLong => Prospect::Unknown,
        Outcome::NoPlan => Prospect::NoPlan(symbols.and_then(|symbols| {
            let end = view.script.code_from(goal).last()?.0;
            let mut parts = symbols.parts.iter().filter(|it| {
                goal <= it.code.start && it.code.start < it.code.end && it.code.end <= end
            });
            let part = parts.find(|part| {
                part.code.end == end || matches!(plan_up_to(Some(part.code.end)), Outcome::NoPlan)
            })?;
            let names = &symbols.rules.get(usize::from(rule.activity.rule))?.variables;
            let kept = part.inputs.iter().filter(|slot| rule.rule().kept.contains(slot));
            let values = kept.filter_map(|&slot| {
                Some((
                    names.get(usize::from(slot).checked_sub(1)?)?.clone(),
                    rule.slot(slot).to_value(),
                ))
            });
            let (site, span) = (
                view.script.site(view.script.cell_at(part.code.start)),
                part.text.start as usize..part.text.end as usize,
            );
            Some(Obstacle {
                site,
                span,
                values: values.collect(),
                sides: None,
                fact: None,
                clues: Vec::new(),
            })
        })),
    })
}
