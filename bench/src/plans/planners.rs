//! Loiter and its two peers, each set up for one problem.

use std::time::{Duration, Instant};

use dogoap::prelude::{Action, Compare, Datum, Goal, LocalState, Mutator};
use loiter_compiler::Compiler;
use loiter_runtime::{ActorId, Event, Events, Holder, Name, Program, World};

use super::problem::{Ground, Problem};
use crate::Outcome;
use crate::tables::centre;

const GO: Name = Name::ascii("go");
const FRAME: Duration = Duration::from_micros(16_667);

/// Plans once. It gives the time that took, and the plan's cost if there is a plan.
pub type Planner = Box<dyn FnMut() -> Outcome<(Duration, Option<f64>)>>;

/// Actors who each have the problem at a location of their own.
pub struct Crowd {
    pub world: World,
    actors: Vec<ActorId>,
    events: Events,
}

impl Crowd {
    pub fn new(problem: &Problem, size: usize) -> Outcome<Self> {
        let build = Compiler::new().source("problem.rules", problem.script()).compile();
        let output = build.output().ok_or_else(|| format!("{:#?}", build.diagnostics()))?;
        let (mut world, mut actors) =
            (World::new(Program::load(output.bytecode())?, 1), Vec::new());
        for [x, y] in (0..size).map(centre) {
            world.add_location([x, y, 0.0], 10.0, &[Name::new("problem")])?;
            actors.push(world.add_actor([x, y, 0.0], &[])?);
        }
        world.tick(FRAME);
        Ok(Self { world, actors, events: Events::new() })
    }

    /// Has everyone plan, and gives the time of each tick until so many have begun to act.
    pub fn plan(&mut self, mut waiting: usize) -> Outcome<Vec<Duration>> {
        let mut ticks = Vec::new();
        self.world.raise(Holder::World, GO, &[])?;
        while waiting > 0 {
            let began = Instant::now();
            self.world.tick(FRAME);
            self.world.take_events(&mut self.events);
            ticks.push(began.elapsed());
            for event in self.events.iter() {
                match event {
                    Event::Started { .. } => waiting = waiting.saturating_sub(1),
                    Event::Fault { kind, .. } => return Err(kind.as_str().into()),
                    _ => {}
                }
            }
        }
        Ok(ticks)
    }

    /// Nothing has finished, so all is as at the start, once the pause after a failure is over.
    pub fn give_up(&mut self) -> Outcome {
        self.world.consume(Holder::World, GO, &[])?;
        self.world.tick(Duration::from_secs(10));
        self.world.take_events(&mut self.events);
        Ok(())
    }
}

pub fn loiter(problem: &Problem) -> Outcome<Planner> {
    let mut crowd = Crowd::new(problem, 1)?;
    Ok(Box::new(move || {
        let time = crowd.plan(1)?.iter().sum();
        let plan = crowd.world.under_way(crowd.actors[0])?.swap_remove(0).plan;
        crowd.give_up()?;
        Ok((time, plan.map(|steps| steps.iter().map(|step| step.cost).sum())))
    }))
}

pub fn dogoap(problem: &Ground) -> Planner {
    const TRUE: Compare = Compare::Equals(Datum::Bool(true));
    let data = problem.start.iter().map(|(fact, &holds)| (fact.clone(), Datum::Bool(holds)));
    let start = LocalState { data: data.collect() };
    let goal = problem.goal.iter().fold(Goal::new(), |goal, fact| goal.with_req(fact, TRUE));
    let actions = problem.actions.iter().map(|it| {
        let action = Action::new(&it.name);
        let action =
            it.needs.iter().fold(action, |action, fact| action.with_precondition(fact, TRUE));
        let sets =
            it.sets.iter().map(|(fact, &holds)| Mutator::Set(fact.clone(), Datum::Bool(holds)));
        sets.fold(action, Action::add_mutator).set_cost(it.cost)
    });
    let actions: Vec<Action> = actions.collect();
    Box::new(move || {
        let began = Instant::now();
        let plan = dogoap::planner::make_plan(&start, &actions, &goal);
        Ok((began.elapsed(), plan.map(|(_, cost)| cost as f64)))
    })
}

pub fn goap(problem: &Ground) -> Planner {
    use goap::prelude::{Action, Goal, Planner, State};
    let start =
        problem.start.iter().fold(State::new(), |state, (fact, &holds)| state.set(fact, holds));
    let goal = problem.goal.iter().fold(Goal::new("goal"), |goal, fact| goal.requires(fact, true));
    let actions = problem.actions.iter().map(|it| {
        let action = Action::new(&it.name).cost(it.cost as f64);
        let action = it.needs.iter().fold(action, |action, fact| action.requires(fact, true));
        it.sets.iter().fold(action, |action, (fact, &holds)| action.sets(fact, holds)).build()
    });
    let (start, goal, actions) = (start.build(), goal.build(), actions.collect::<Vec<_>>());
    Box::new(move || {
        let (start, began) = (start.clone(), Instant::now());
        let plan = Planner::new().plan(start, &goal, &actions);
        Ok((began.elapsed(), plan.ok().map(|plan| plan.cost)))
    })
}
