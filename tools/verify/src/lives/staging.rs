//! What a stage itself can do to a location that the search does not try: holding it, changing its actors,
//! and facts that name a place or somebody with a routine.

use loiter_project::Production;
use loiter_project::stage::{Actor, Argument, Change, Deed, Entity, Holder, Stage, Statement};
use loiter_runtime::Name;
use loiter_runtime::bytecode::Script;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Staging<'a> {
    stage: &'a Stage,
    /// By location, the names of the facts that name it.
    naming: Vec<Vec<Name>>,
    /// By location, the first event that holds it.
    holds: FxHashMap<usize, usize>,
    /// Each event that bears on casting, once for each group of actors that it changes.
    changes: Vec<(usize, &'a Actor, &'a Change)>,
    /// By the first actor of its entry, what events do to an actor.
    fates: FxHashMap<usize, Fate>,
    /// Those that name a place or somebody with a routine, and that a scene could read.
    foreign: Vec<&'a Statement>,
}

#[derive(Default)]
struct Fate {
    is_retagged: bool,
    loses_its_routine: bool,
    is_unassigned: bool,
    assignments: FxHashSet<usize>,
}

impl<'a> Staging<'a> {
    pub fn of(production: &'a Production) -> Self {
        let stage = &production.stage;
        let (holds, changes, fates, foreign) = Default::default();
        let naming = vec![Vec::new(); stage.locations.len()];
        let mut staging = Self { stage, naming, holds, changes, fates, foreign };
        for (event, cue) in stage.cues.iter().enumerate() {
            match &cue.deed {
                Deed::Hold(location) => _ = staging.holds.entry(*location).or_insert(event),
                Deed::Change(_, Change::Unseen | Change::Seen) => {}
                Deed::Change(groups, change) => {
                    let actors = groups.iter().map(|group| &stage.actors[group.clone()]);
                    for alike in actors.flat_map(|actors| actors.chunk_by(Actor::shares_profile)) {
                        staging.add_change(event, &alike[0], change);
                    }
                }
                _ => {}
            }
        }
        stage.statements().for_each(|statement| staging.add_statement(statement));
        staging
    }

    pub fn facts_naming(&self, location: usize) -> &[Name] {
        &self.naming[location]
    }

    /// `reads` are the facts that the location's scripts ask about.
    pub fn touching(
        &self,
        location: usize,
        scripts: &[&Script],
        reads: &FxHashSet<Name>,
    ) -> Option<String> {
        let event = |index: usize, what: &str| {
            format!(
                "the stage's event number {} {what}, and the search does not try that",
                index + 1
            )
        };
        if let Some(&hold) = self.holds.get(&location) {
            return Some(event(hold, "holds this location"));
        }
        let may_join = |actor| self.may_join(actor, location, scripts);
        if let Some((index, actor, change)) = self.changes.iter().find(|it| may_join(it.1)) {
            let what = match change {
                Change::Tags(_) => "tags",
                Change::Assign(_) => "assignment",
                _ => "routine",
            };
            return Some(event(*index, &format!("changes the {what} of `{}`", actor.name)));
        }
        let is_here = |fact: &Statement| match fact.holder {
            Holder::World => true,
            Holder::Location(other) => other == location,
            Holder::Actor(actor) => may_join(&self.stage.actors[actor]),
        };
        let fact = self.foreign.iter().find(|fact| reads.contains(&fact.name) && is_here(fact))?;
        Some(format!(
            "`{}` names a place or an actor with a routine, and the search does not follow those",
            fact.text
        ))
    }

    /// Whether casting could take an actor that is on no visit. One that is free may have walked anywhere.
    fn may_join(&self, actor: &Actor, location: usize, scripts: &[&Script]) -> bool {
        let untouched = Fate::default();
        let fate = self.fates.get(&actor.first).unwrap_or(&untouched);
        let is_free = (actor.routine.is_none() || fate.loses_its_routine)
            && (actor.assigned.is_none() || fate.is_unassigned);
        let is_assigned = actor.assigned == Some(location) || fate.assignments.contains(&location);
        let mut roles = scripts.iter().flat_map(|script| &script.roles);
        (is_free || is_assigned) && (fate.is_retagged || roles.any(|role| actor.fits(role)))
    }

    fn add_change(&mut self, event: usize, actor: &'a Actor, change: &'a Change) {
        let fate = self.fates.entry(actor.first).or_default();
        match *change {
            Change::Tags(_) => fate.is_retagged = true,
            Change::Routine(None) => fate.loses_its_routine = true,
            Change::Assign(None) => fate.is_unassigned = true,
            Change::Assign(Some(location)) => _ = fate.assignments.insert(location),
            _ => {}
        }
        self.changes.push((event, actor, change));
    }

    fn add_statement(&mut self, statement: &'a Statement) {
        let mut is_foreign = false;
        for &arg in &statement.args {
            match arg {
                Argument::Place(place) => {
                    let names = &mut self.naming[place];
                    names.extend(Some(statement.name).filter(|name| !names.contains(name)));
                    is_foreign = true;
                }
                Argument::Entity(Entity::Actor(actor)) => {
                    is_foreign |= self.stage.actors[actor].routine.is_some();
                }
                _ => {}
            }
        }
        // Most belong to actors that only ever visit, and each location would pass over them again.
        let only_visits =
            |actor: &Actor| actor.routine.is_some() && !self.fates.contains_key(&actor.first);
        if is_foreign
            && !matches!(statement.holder, Holder::Actor(at) if only_visits(&self.stage.actors[at]))
        {
            self.foreign.push(statement);
        }
    }
}
