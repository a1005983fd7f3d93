//! What a game can ask about all that an actor is in the middle of.

use super::core::World;
use crate::basics::error::Error;
use crate::basics::event::Site;
use crate::basics::handle::{ActorId, LocationId, Owner};
use crate::basics::name::Name;
use crate::basics::value::{Value, Word};
use crate::format::Action;
use crate::machine::activity::ActivityView;
use crate::machine::view::SceneView;
use crate::program::script::Script;
use crate::state::life::{Progress, Visit};
use crate::state::pursuit::PlannedStep;

/// A rule that has fired for an actor, and is not over.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnderWay {
    /// That of its scene, or [`LocationId::NOWHERE`] for a rule of the routine.
    pub location: LocationId,
    /// The rule.
    pub site: Site,
    /// The action that it has got to. A visit has `go_to` until the actor arrives, and a `.wait` has none.
    pub action: Option<Name>,
    /// The place that it is on its way to, or at.
    pub visits: Option<LocationId>,
    /// Whether it has been set aside.
    pub is_paused: bool,
    /// If it is a way of a task or a step of a plan, where in the same list the rule is that waits for it.
    pub caller: Option<usize>,
    /// If the actor is a partner in it, the actor who fired it.
    pub lead: Option<ActorId>,
    /// The task that it is waiting for, with the arguments.
    pub task: Option<(Name, Vec<Value>)>,
    /// The plan that it is following. That is empty while the search for one goes on.
    pub plan: Option<Vec<PlanStep>>,
}

/// One step of a plan.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlanStep {
    /// The means.
    pub site: Site,
    /// What the plan has chosen for its variables.
    pub values: Vec<Value>,
    /// What its `COST` came to.
    pub cost: f64,
    /// Whether it has fired. Of those that have, the last may still be under way.
    pub has_begun: bool,
}

impl PlanStep {
    pub(crate) fn list(script: &Script, steps: &[PlannedStep], begun: usize) -> Vec<Self> {
        let step = |(position, step): (usize, &PlannedStep)| Self {
            site: script.site(script.rule(step.rule).cell),
            values: step.choices.iter().copied().map(Word::to_value).collect(),
            cost: step.cost as f64 / 1e6,
            has_begun: position < begun,
        };
        steps.iter().enumerate().map(step).collect()
    }
}

impl World {
    /// Every rule that an actor has under way: those of its routine, and then those of each scene that it is
    /// in. In each, what is paused or waiting comes before what is running.
    pub fn under_way(&self, actor: ActorId) -> Result<Vec<UnderWay>, Error> {
        let record = self.actor(actor)?;
        let visits = record.life().map_or(&[][..], |life| &life.visits);
        let owners = [Owner::of_actor(actor.0.index)].into_iter().chain(record.scenes());
        let mut all = Vec::new();
        for (view, seat) in owners.filter_map(|owner| self.seat_in(actor, owner)) {
            let first = all.len();
            all.extend(view.stack(seat).enumerate().map(|(depth, it)| {
                let rule = describe(view, (seat, depth), it, visits);
                UnderWay { caller: rule.caller.map(|depth| first + depth), ..rule }
            }));
        }
        Ok(all)
    }
}

fn describe(
    view: SceneView,
    (seat, depth): (usize, usize),
    it: ActivityView,
    visits: &[Visit],
) -> UnderWay {
    let (extras, ties) = (view.scene.extras(seat), it.activity.ties);
    let pursuit = extras.stack.get(depth).and_then(|stacked| stacked.pursuit.as_deref());
    // A task can have a rule in the stack twice, and then only the upper one has a visit.
    let may_visit = pursuit.is_none()
        && view.stack(seat).skip(depth + 1).all(|above| above.activity.rule != it.activity.rule);
    let own = || {
        visits.iter().filter(|visit| may_visit && visit.is_of(view.scene.owner(), it.activity.rule))
    };
    let visit = own().find(|visit| !visit.is_by_chance);
    let lead = (ties.partner > 0)
        .then(|| view.partakers(ties.joint).find(|it| it.2.partner == 0))
        .flatten();
    UnderWay {
        location: view.scene.location,
        site: view.script.site(it.rule().cell),
        action: it
            .deed()
            .map(|deed| deed.0)
            .filter(|_| visit.is_none_or(|it| it.progress == Progress::OnTheWay)),
        visits: visit.map(|visit| visit.place),
        is_paused: view.is_set_aside(seat, depth) || own().any(|visit| visit.is_by_chance),
        caller: ties.caller(),
        lead: lead.map(|(seat, ..)| view.scene.members[seat].id()),
        task: match it.action() {
            Action::Do(task, _) => {
                Some((task.name, it.values(task.args).map(Word::to_value).collect()))
            }
            _ => None,
        },
        plan: (pursuit.filter(|_| matches!(it.action(), Action::Achieve(_))))
            .map(|it| PlanStep::list(view.script, &it.steps, it.steps_begun)),
    }
}
