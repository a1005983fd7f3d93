//! What the rest of a stage does to a location, and is lost when that location is cut out.

use loiter_project::reach::Group;
use loiter_project::stage::{Argument, Entity, Holder, Statement};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{Relation, Scope, Script};
use rustc_hash::FxHashSet;

use crate::sorting::{Sorted, actors_in};

/// A fact that could be otherwise on the whole stage.
pub(crate) struct Omission {
    pub name: Name,
    pub reason: String,
    /// Whether the search then also has runs that the stage does not.
    pub invents_runs: bool,
}

/// The `cast` is some of the `candidates`. That the others stay away is a bound of the search, and no omission.
pub(crate) struct Omissions<'o> {
    pub sorted: &'o Sorted<'o>,
    pub location: usize,
    pub scripts: &'o [&'o Script],
    pub cast: &'o [usize],
    pub candidates: &'o [Group],
}

impl Omissions<'_> {
    pub fn all<'a>(
        &self,
        statements: impl Iterator<Item = &'a Statement>,
        first_facts: usize,
    ) -> Vec<Omission> {
        let stage = &self.sorted.production.stage;
        let is_elsewhere = |entity| match entity {
            Entity::Actor(actor) => !self.candidates.iter().any(|group| group.contains(&actor)),
            Entity::Prop(prop) => stage.props[prop].location != self.location,
        };
        let is_late = |actor: usize| {
            stage.actors[actor].arrives != Some([0.0; 2]) || stage.actors[actor].away.is_some()
        };
        let late = |fact: &Statement, actor: usize| {
            invented(fact, &format!("is raised only when {} arrives", stage.actors[actor].name))
        };
        let mut found = Vec::new();
        for (number, fact) in statements.enumerate().filter(|it| self.is_here(it.1)) {
            let mut others = actors_in(fact).filter(|&it| fact.holder != Holder::Actor(it));
            if fact.entities().any(is_elsewhere) {
                found.push(invented(fact, "names something that is not at this location"));
            } else if let Some(actor) = others.find(|&it| number < first_facts && is_late(it)) {
                found.push(late(fact, actor));
            }
        }
        for (fact, bringers) in self.sorted.strays.iter().filter(|it| self.is_here(it.0)) {
            // A plain fact is the same whoever brings it.
            let is_plain = fact.assignment.is_none() && fact.entities().next().is_none();
            let bringers = bringers.clone().take(if is_plain { 1 } else { usize::MAX });
            let holder = if let Holder::Actor(actor) = fact.holder { Some(actor) } else { None };
            let missed = bringers.chain(holder).find(|&it| is_late(it) || !self.cast.contains(&it));
            found.extend(missed.map(|actor| late(fact, actor)));
        }
        let mut seen = FxHashSet::default();
        let relations = self
            .scripts
            .iter()
            .flat_map(|script| &script.relations)
            .filter(|it| it.scope == Scope::Actor && seen.insert(it.name));
        found.extend(relations.filter_map(|relation| self.carried(relation)));
        found
    }

    fn is_here(&self, fact: &Statement) -> bool {
        match fact.holder {
            Holder::World => true,
            Holder::Location(other) => other == self.location,
            Holder::Actor(actor) => self.cast.contains(&actor),
        }
    }

    /// If an actor could come back from another location with this fact changed.
    fn carried(&self, relation: &Relation) -> Option<Omission> {
        let (production, stage) = (self.sorted.production, &self.sorted.production.stage);
        let changer =
            self.sorted.changers.get(&relation.name)?.iter().find(|it| it.1 != self.location)?;
        let is_an_input = |actor: usize| {
            let mut listed = stage.locations[self.location].inputs.iter().flatten();
            !relation.is_counter()
                && listed.any(|it| {
                    it.name == relation.name && it.args == [Argument::Entity(Entity::Actor(actor))]
                })
        };
        // Elsewhere, a script can also change the facts of an actor whom it only names.
        let is_at_risk = |&actor: &usize| {
            self.sorted.movement.is_shared(stage, actor) || self.sorted.names_anyone
        };
        self.cast.iter().find(|actor| is_at_risk(actor) && !is_an_input(**actor))?;
        let [script, fact] = [changer.0, relation.name].map(|name| production.name(name));
        let advice = if relation.arity == 1 && !relation.is_counter() {
            ", so list that among this one's `inputs`"
        } else {
            ""
        };
        Some(Omission {
            name: relation.name,
            reason: format!("`{script}` changes `{fact}` at another location{advice}"),
            invents_runs: false,
        })
    }
}

fn invented(fact: &Statement, what: &str) -> Omission {
    Omission { name: fact.name, reason: format!("`{}` {what}", fact.text), invents_runs: true }
}
