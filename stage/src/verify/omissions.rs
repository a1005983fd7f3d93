//! What the rest of a stage does to a location, and is lost when that location is cut out.

use loiter_runtime::Name;
use loiter_runtime::bytecode::{Edit, Scope};

use super::cast::Input;
use crate::production::Production;
use crate::stage::{Entity, Holder, Statement};

/// The facts that could be otherwise on the whole stage, each with the reason. The `cast` is some of
/// the `candidates`: that the others stay away is a bound of the search, and no omission.
pub(super) fn omissions(
    production: &Production,
    location: usize,
    [cast, candidates]: [&[usize]; 2],
    inputs: &[Input],
) -> Vec<(Name, String)> {
    let stage = &production.stage;
    let is_here = |fact: &&Statement| match fact.holder {
        Holder::World => true,
        Holder::Location(other) => other == location,
        Holder::Actor(actor) => cast.contains(&actor),
    };
    let is_elsewhere = |entity| match entity {
        Entity::Actor(actor) => candidates.binary_search(&actor).is_err(),
        Entity::Prop(prop) => stage.props[prop].location != location,
    };
    let mut found: Vec<_> = (stage.facts.iter())
        .chain(cast.iter().flat_map(|&actor| &stage.actors[actor].facts))
        .chain(inputs.iter().map(|input| &input.statement))
        .filter(|fact| is_here(fact) && fact.entities().any(is_elsewhere))
        .map(|fact| {
            (fact.name, format!("`{}` names something that is not at this location", fact.text))
        })
        .collect();

    let can_travel = cast.iter().any(|&actor| stage.actors[actor].assigned.is_none());
    let others = production.program.images().filter(|script| {
        can_travel
            && !stage.locations[location].scripts.contains(&script.name)
            && stage.locations.iter().any(|place| place.scripts.contains(&script.name))
    });
    for script in others {
        let changes =
            script.changes.iter().filter(|change| !matches!(change.edit, Edit::Appraise { .. }));
        let carried = changes
            .map(|change| &script.relations[usize::from(change.relation)])
            .filter(|relation| relation.scope == Scope::Actor)
            .filter(|relation| inputs.iter().all(|input| input.statement.name != relation.name));
        found.extend(carried.map(|relation| {
            let [script, fact] = [script.name, relation.name].map(|name| production.name(name));
            (relation.name, format!("`{script}` changes `{fact}` at another location, so list that among this one's `inputs`"))
        }));
    }
    found
}
