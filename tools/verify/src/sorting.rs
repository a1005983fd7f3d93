//! Sorts a stage's contents by where they matter, so that cutting out a location takes no pass over
//! the rest.

use std::collections::BTreeSet;

use loiter_project::Production;
use loiter_project::reach::{Group, Reach};
use loiter_project::stage::{Deed, Entity, Holder, Statement};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{Edit, Scope, Script};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::movement::Movement;
use crate::piles::Piles;
use crate::thresholds::most_actors;

pub(crate) struct Sorted<'a> {
    pub production: &'a Production,
    pub reach: Reach<'a>,
    scripts: Vec<&'a Script>,
    pub facts: Shelves<'a>,
    /// What the stage's events raise and consume, each once.
    pub cued: Shelves<'a>,
    pub piles: Piles,
    /// By script, the most actors that it can tell from one fewer.
    pub thresholds: FxHashMap<Name, usize>,
    /// For each actor fact, a script that changes it and a location that offers that. Two are enough to tell.
    pub changers: FxHashMap<Name, Vec<(Name, usize)>>,
    /// The facts that come with an actor and yet are not its own, each with the actors that bring it.
    pub strays: Vec<(&'a Statement, Group)>,
    /// By the name of a fact, the actors whom it names. An actor's own first facts do not count for itself.
    pub named: FxHashMap<Name, BTreeSet<usize>>,
    /// Whether any statement names an actor other than its holder.
    pub names_anyone: bool,
    pub movement: Movement,
}

/// Statements by whose they are, each with whether it is raised and not consumed.
#[derive(Default)]
pub(crate) struct Shelves<'a> {
    all: Vec<(&'a Statement, bool)>,
    by_shelf: FxHashMap<Shelf, Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shelf {
    World(Name),
    Location(usize),
    Actor(usize),
}

impl<'a> Sorted<'a> {
    pub fn of(production: &'a Production) -> Self {
        let stage = &production.stage;
        let (mut facts, mut cued, mut seen) =
            (Shelves::default(), Shelves::default(), FxHashSet::default());
        stage.facts.iter().for_each(|fact| facts.add(fact, true));
        for cue in &stage.cues {
            let (statements, is_raised) = match &cue.deed {
                Deed::Raise(choices) => (&choices[..], true),
                Deed::Consume(statement) => (std::slice::from_ref(statement), false),
                _ => continue,
            };
            for statement in statements {
                if seen.insert((is_raised, Shelf::of(statement), &statement.text)) {
                    cued.add(statement, is_raised);
                }
            }
        }
        let (scripts, mut changers) =
            (production.offered_scripts(), FxHashMap::<_, Vec<_>>::default());
        let (mut offering, mut lists) =
            (FxHashMap::<Name, Vec<usize>>::default(), FxHashMap::<_, usize>::default());
        for (location, place) in stage.locations.iter().enumerate() {
            let uses = *lists.entry(place.scripts.as_ptr()).and_modify(|it| *it += 1).or_insert(1);
            place
                .scripts
                .iter()
                .take(if uses > 2 { 0 } else { usize::MAX })
                .for_each(|&it| offering.entry(it).or_default().push(location));
        }
        for script in &scripts {
            let changes =
                script.changes.iter().filter(|it| !matches!(it.edit, Edit::Appraise { .. }));
            let changed = changes.map(|change| &script.relations[usize::from(change.relation)]);
            for relation in changed.filter(|relation| relation.scope == Scope::Actor) {
                let known = changers.entry(relation.name).or_default();
                for &location in offering.get(&script.name).into_iter().flatten().take(2) {
                    known.extend(
                        (known.len() < 2
                            && known.iter().all(|it: &(Name, usize)| it.1 != location))
                        .then_some((script.name, location)),
                    );
                }
            }
        }
        let (mut strays, mut named) = (Vec::new(), FxHashMap::<_, BTreeSet<_>>::default());
        for (fact, _) in facts.all.iter().chain(&cued.all) {
            named.entry(fact.name).or_default().extend(actors_in(fact));
        }
        for entry in stage.actors.chunk_by(|one, other| one.first == other.first) {
            let first = entry[0].first;
            for fact in &entry[0].facts {
                let others = actors_in(fact).filter(|&actor| actor != first);
                named.entry(fact.name).or_default().extend(others);
            }
            let brought = entry[0].facts.iter().filter(|it| it.holder != Holder::Actor(first));
            strays.extend(brought.map(|fact| (fact, first..first + entry.len())));
        }
        let reach = Reach::of(stage);
        let movement = Movement::of(production, &scripts, &reach);
        let names_another =
            |it: &Statement| actors_in(it).any(|actor| it.holder != Holder::Actor(actor));
        let names_anyone = stage.statements().any(names_another);
        let mut seen = FxHashSet::default();
        let numbers: Vec<&Statement> = stage
            .statements()
            .filter(|it| {
                it.assignment.is_some_and(|(how, amount)| {
                    seen.insert((it.name, how as u8, amount.to_bits()))
                })
            })
            .collect();
        let thresholds = scripts.iter().map(|it| (it.name, most_actors(it, &numbers))).collect();
        Self {
            thresholds,
            production,
            reach,
            scripts,
            facts,
            cued,
            piles: Piles::of(stage),
            changers,
            strays,
            named,
            names_anyone,
            movement,
        }
    }

    /// Those that a location offers, each once and in the program's order.
    pub fn scripts_at(&self, location: usize) -> Vec<&'a Script> {
        let place = |script: &Name| self.production.index.places[script];
        let offers = self.production.stage.locations[location].scripts.iter();
        let found = offers
            .map(|name| self.scripts.binary_search_by_key(&place(name), |it| place(&it.name)));
        let mut found: Vec<usize> = found.flatten().collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|at| self.scripts[at]).collect()
    }
}

impl<'a> Shelves<'a> {
    /// In the stage's order: the location's, the cast's, and the world's that these scripts know of.
    pub fn here(
        &self,
        location: usize,
        cast: &[usize],
        scripts: &[&Script],
    ) -> Vec<(&'a Statement, bool)> {
        let relations = scripts.iter().flat_map(|script| &script.relations);
        let shelves: FxHashSet<Shelf> = (relations.map(|relation| Shelf::World(relation.name)))
            .chain(cast.iter().map(|&actor| Shelf::Actor(actor)))
            .chain([Shelf::Location(location)])
            .collect();
        let mut found: Vec<usize> = shelves
            .iter()
            .filter_map(|shelf| self.by_shelf.get(shelf))
            .flatten()
            .copied()
            .collect();
        found.sort_unstable();
        found.into_iter().map(|at| self.all[at]).collect()
    }

    fn add(&mut self, statement: &'a Statement, is_raised: bool) {
        self.by_shelf.entry(Shelf::of(statement)).or_default().push(self.all.len());
        self.all.push((statement, is_raised));
    }
}

impl Shelf {
    pub fn of(statement: &Statement) -> Self {
        match statement.holder {
            Holder::World => Self::World(statement.name),
            Holder::Location(location) => Self::Location(location),
            Holder::Actor(actor) => Self::Actor(actor),
        }
    }
}

pub(crate) fn actors_in(statement: &Statement) -> impl Iterator<Item = usize> {
    statement
        .entities()
        .filter_map(|it| if let Entity::Actor(actor) = it { Some(actor) } else { None })
}
