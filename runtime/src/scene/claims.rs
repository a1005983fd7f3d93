//! Gives a claim back to whoever holds its fact or counter.

use crate::basics::handle::Owner;
use crate::basics::value::{Word, counter_sum};
use crate::format::Scope;
use crate::program::script::Script;
use crate::state::facts::Label;
use crate::state::facts::claim::Claim;
use crate::state::news::News;
use crate::state::reads::Reads;
use crate::state::scene::Scene;
use crate::state::shared::Shared;

/// `script` is what the scene plays now, which after an edit may not know the claim's name any more.
/// Gives `None` if there is nothing left to give it back to.
pub(crate) fn give_back(
    claim: &Claim,
    script: Option<&Script>,
    scene: &mut Scene,
    shared: &mut Shared,
) -> Option<()> {
    let relation = &claim.relation;
    let holder = match (claim.owner(), relation.scope) {
        (Some(actor), _) => Owner::of_actor(actor.as_actor()?.0.index),
        (None, Scope::Location) => Owner::of_location(scene.owner().location()?),
        (None, _) => scene.owner(),
    };
    shared.admit(Some(holder), relation.scope, claim.args()).then_some(())?;
    let is_alike = |script: &Script, index| script.relation(index).is_like(relation);
    let index =
        script.and_then(|it| it.find_relation(relation.name).filter(|&index| is_alike(it, index)));
    if relation.scope == Scope::Scene {
        claim.give_back(&mut scene.facts, index?.into());
    } else {
        let (facts, label) = (shared.facts_of_mut(holder)?, Label::of(relation));
        let table = Some(facts.find_or_add(label)).filter(|&table| facts.label(table) == label)?;
        match facts.label(table).is_counter().then(|| facts.counter(table, claim.args())).flatten()
        {
            // A need that has reached its end meanwhile has stopped there.
            Some(stored) if shared.need_rate(relation.name).is_some() => {
                let value = counter_sum(shared.counter_value(relation.name, stored), claim.amount);
                let stored = Word::number(shared.counter_row(relation.name, value))?;
                shared.facts_of_mut(holder)?.set_counter(table, claim.args(), stored);
            }
            _ => claim.give_back(shared.facts_of_mut(holder)?, table),
        }
        if shared.has_lives {
            shared.news.push_back(News::Facts(holder, relation.name, scene.owner()));
            scene.touch(Reads::AFAR);
        }
    }
    scene.touch(Reads::relation(index?));
    Some(())
}
