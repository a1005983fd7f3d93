//! Gives a claim back to whoever holds its fact or counter.

use super::effects::FactChanger;
use super::play::Play;
use crate::basics::handle::Owner;
use crate::basics::value::{Word, counter_sum};
use crate::format::Scope;
use crate::machine::activity::claims_of;
use crate::program::script::Script;
use crate::state::facts::Label;
use crate::state::facts::claim::Claim;
use crate::state::member::Claims;
use crate::state::news::News;
use crate::state::reads::Reads;
use crate::state::scene::Scene;
use crate::state::shared::Shared;

impl Play<'_> {
    /// A scene cannot change the facts of an actor who has left it. But a rule that holds a claim on one of
    /// those counters still makes its deferred changes to it, since they are how it gives the claim back.
    #[inline(never)]
    pub(super) fn settle_with_the_departed(&mut self, number: u16, claims: Claims) {
        let (script, view, machine) = (self.script, self.view(), &*self.machine);
        let has_left = |claim: &Claim| claim.owner().is_some_and(|it| view.own_actor(it).is_none());
        let held = claims_of(script, number, claims, |operand| machine.read(script, operand));
        let held: Vec<Claim> = held.filter(has_left).collect();
        for change in &script.changes[script.rule(number).finish.additions.range()] {
            let is_changed = |claim: &&Claim| {
                claim.relation == *script.relation(change.relation)
                    && self.machine.values(script, change.args).eq(claim.args().iter().copied())
            };
            if let Some(&(mut claim)) = held.iter().find(is_changed) {
                let owner = claim.owner().and_then(Word::as_owner);
                let facts = owner.and_then(|owner| self.shared.facts_of(owner));
                let before = self.view().counter_in(facts, change.relation, claim.args());
                claim.amount = self.edited(change.edit, before) - before;
                give_back(&claim, Some(script), self.scene, self.shared);
            }
        }
    }
}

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
        (_, Scope::World) => return give_back_to_the_world(claim, shared),
        (Some(actor), _) => Owner::of_actor(actor.as_actor()?.0.index),
        (None, Scope::Location) => Owner::of_location(scene.owner().location()?),
        (None, _) => scene.owner(),
    };
    let scope = script.map_or(relation.scope, |script| script.naming_scope(relation.scope));
    shared.admit(Some(holder), scope, claim.args()).then_some(())?;
    let index = script.and_then(|script| script.find_alike(relation));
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
        let is_away =
            |actor: Word| shared.entities.actors[actor.key().index].scene() != Some(scene.owner());
        if shared.has_lives || claim.owner().is_some_and(is_away) {
            // A mention has the world follow this up, even if it has no lives.
            shared
                .mentioned
                .extend(claim.owner().filter(|_| !shared.has_lives).map(|it| (it, scene.owner())));
            shared.news.push_back(News::Facts(holder, relation.name, scene.owner()));
            scene.touch(Reads::AFAR);
        }
    }
    scene.touch(Reads::relation(index?));
    Some(())
}

fn give_back_to_the_world(claim: &Claim, shared: &mut Shared) -> Option<()> {
    shared.admit(None, Scope::World, claim.args()).then_some(())?;
    let (facts, label) = (&mut shared.facts, Label::of(&claim.relation));
    let table = Some(facts.find_or_add(label)).filter(|&table| facts.label(table) == label)?;
    claim.give_back(facts, table);
    shared.news.push_back(News::World(claim.relation.name));
    Some(())
}
