//! What the rest of a stage does to a location, and is lost when that location is cut out.

use loiter_project::reach::Group;
use loiter_project::stage::{Entity, Holder, Statement};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{Scope, Script};
use rustc_hash::FxHashSet;

use crate::sorting::Sorted;

/// The facts that could be otherwise on the whole stage, each with the reason. The `cast` is some of
/// the `candidates`: that the others stay away is a bound of the search, and no omission.
pub(crate) fn omissions<'a>(
    sorted: &Sorted,
    location: usize,
    scripts: &[&Script],
    (cast, candidates): (&[usize], &[Group]),
    statements: impl Iterator<Item = &'a Statement>,
) -> Vec<(Name, String)> {
    let (production, stage) = (sorted.production, &sorted.production.stage);
    let is_here = |fact: &&Statement| match fact.holder {
        Holder::World => true,
        Holder::Location(other) => other == location,
        Holder::Actor(actor) => cast.contains(&actor),
    };
    let is_elsewhere = |entity| match entity {
        Entity::Actor(actor) => !candidates.iter().any(|group| group.contains(&actor)),
        Entity::Prop(prop) => stage.props[prop].location != location,
    };
    let mut found: Vec<_> = statements
        .filter(|fact| is_here(fact) && fact.entities().any(is_elsewhere))
        .map(|fact| {
            (fact.name, format!("`{}` names something that is not at this location", fact.text))
        })
        .collect();

    let can_travel = cast.iter().any(|&actor| stage.actors[actor].assigned.is_none());
    let is_an_input = |name| match &stage.locations[location].inputs {
        Some(listed) => listed.iter().any(|input| input.name == name),
        None => sorted.cued.names.contains(&name),
    };
    let offered: FxHashSet<Name> = scripts.iter().map(|script| script.name).collect();
    let mut seen = FxHashSet::default();
    let carried = (scripts.iter().flat_map(|script| &script.relations))
        .filter(|relation| can_travel && relation.scope == Scope::Actor)
        .filter(|relation| seen.insert(relation.name) && !is_an_input(relation.name));
    found.extend(carried.filter_map(|relation| {
        let changer = sorted.changers.get(&relation.name)?.iter().find(|it| !offered.contains(it))?;
        let [script, fact] = [*changer, relation.name].map(|name| production.name(name));
        let why = format!(
            "`{script}` changes `{fact}` at another location, so list that among this one's `inputs`"
        );
        Some((relation.name, why))
    }));
    found
}
