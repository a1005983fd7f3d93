//! Keeps track of the facts, to put each change into the log.
//!
//! The runtime's journal says what rules did. Whatever else changes is found by comparing.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use loiter_runtime::explore::{JournalEntry, JournalFact, Word};
use loiter_runtime::{ActorId, Fact, Holder, Name, Value, World};
use loiter_stage::View;
use rustc_hash::{FxHashMap, FxHasher};

use crate::log::{Amount, Change, Entry};
use crate::needs::{Course, needs_of};

/// Each in words, without a counter's value. An event can be there several times.
pub type Facts = Vec<(String, Amount)>;

#[derive(Clone, Default)]
pub struct Ledger {
    /// By holder: its facts, and their hash if that is up to date.
    holders: BTreeMap<String, (Facts, Option<u64>)>,
    /// Needs are kept apart from those, since they never stand still.
    needs: FxHashMap<(ActorId, Name), Course>,
}

impl Ledger {
    pub fn read(&mut self, view: &View, journal: &JournalEntry) -> Vec<Entry> {
        let mut sides: BTreeMap<String, [Facts; 2]> = BTreeMap::new();
        let (mut of_needs, needs) = (Vec::new(), needs_of(view.world()));
        for (side, facts) in [&journal.removed, &journal.added].into_iter().enumerate() {
            for JournalFact { holder, name, args, count } in facts {
                let fact = (view.term(*name, args.iter().copied()), Amount::of(*count));
                if let Some(&(need, rate)) = needs.iter().find(|need| need.0 == *name)
                    && let (&Holder::Actor(actor), &Some(value)) = (holder, count)
                {
                    // Of the two sides, the new value comes last.
                    self.needs
                        .insert((actor, need), Course::new(view.world(), view.now(), value, rate));
                    of_needs.push(fact.0.clone());
                }
                sides.entry(holder_name(view, *holder).into()).or_default()[side].push(fact);
            }
        }
        let who = journal.actor.map_or(view.location(journal.location), |actor| view.actor(actor));
        let mut changes = Vec::new();
        for (holder, [before, after]) in sides {
            let (facts, hash) = self.holders.entry(holder.clone()).or_default();
            *hash = None;
            for change in differences(&holder, before, &after) {
                if !of_needs.contains(&change.fact) {
                    alter(facts, &change.fact, change.before, change.after);
                }
                changes.push(change);
            }
        }
        for JournalFact { holder, name, args, .. } in &journal.renewed {
            let (holder, fact) =
                (holder_name(view, *holder), view.term(*name, args.iter().copied()));
            for [before, after] in
                [[Amount::Present, Amount::Absent], [Amount::Absent, Amount::Present]]
            {
                let change =
                    Change { holder: holder.to_string(), fact: fact.clone(), before, after };
                changes.push(change);
            }
        }
        let entry =
            |change| Entry::of_change(view, who, journal.actor.is_some(), journal.site, change);
        changes.into_iter().map(entry).collect()
    }

    pub fn compare(&mut self, view: &View, world: &World, who: &str) -> Vec<Entry> {
        let (mut old, mut changes) = (std::mem::take(&mut self.holders), Vec::new());
        let needs = needs_of(world);
        let others = |holder| {
            let facts = world.facts(holder).into_iter().flatten();
            facts.filter(|fact| needs.iter().all(|need| need.0 != fact.name()))
        };
        for holder in holders(world) {
            let Some(hash) = hash_of(others(holder)) else { continue };
            let name = holder_name(view, holder).into_owned();
            let (mut facts, known_hash) = old.remove(&name).unwrap_or_default();
            if known_hash != Some(hash) {
                let before = std::mem::replace(&mut facts, in_words(view, others(holder)));
                changes.extend(differences(&name, before, &facts));
            }
            self.holders.insert(name, (facts, Some(hash)));
        }
        changes.extend(old.into_iter().flat_map(|(name, (gone, _))| differences(&name, gone, &[])));
        changes.extend(self.compare_needs(view, world, &needs));
        changes.into_iter().map(|change| Entry::of_change(view, who, false, None, change)).collect()
    }

    fn compare_needs(&mut self, view: &View, world: &World, needs: &[(Name, f64)]) -> Vec<Change> {
        let mut changes = Vec::new();
        for &(need, rate) in needs {
            for actor in world.actors() {
                let Ok(value) = world.counter(actor, need, &[actor.into()]) else { continue };
                let course = Course::new(world, view.now(), value, rate);
                let old = self.needs.insert((actor, need), course);
                if !old.is_some_and(|old| old.leads_to(course)) {
                    changes.push(Change {
                        holder: holder_name(view, actor.into()).into(),
                        fact: view.term(need, [actor.into()]),
                        before: old.map_or(Amount::Absent, |old| Amount::Count(old.at(view.now()))),
                        after: Amount::Count(value),
                    });
                }
            }
        }
        changes
    }
}

pub fn holders(world: &World) -> impl Iterator<Item = Holder> {
    let locations = world.locations().map(Holder::from);
    [Holder::World].into_iter().chain(locations).chain(world.actors().map(Holder::from))
}

pub fn holder_name<'a>(view: &'a View, holder: Holder) -> Cow<'a, str> {
    match holder {
        Holder::Location(location) => view.location(location).into(),
        Holder::Actor(actor) => view.value(Value::Actor(actor)),
        _ => "(world)".into(),
    }
}

pub fn facts_of(view: &View, world: &World, holder: Holder) -> Facts {
    in_words(view, world.facts(holder).into_iter().flatten())
}

fn in_words<'a>(view: &View, facts: impl Iterator<Item = Fact<'a>>) -> Facts {
    facts.map(|fact| (view.term(fact.name(), fact.args()), Amount::of(fact.count()))).collect()
}

pub fn alter(facts: &mut Facts, fact: &str, from: Amount, to: Amount) {
    let at = facts.iter().position(|(known, _)| known == fact).filter(|_| from != Amount::Absent);
    match (at, to) {
        (Some(at), Amount::Absent) => _ = facts.remove(at),
        (Some(at), _) => facts[at].1 = to,
        (None, Amount::Absent) => {}
        (None, _) => facts.push((fact.to_owned(), to)),
    }
}

/// `None` if there are none.
fn hash_of<'a>(facts: impl Iterator<Item = Fact<'a>>) -> Option<u64> {
    let mut hasher = None;
    for fact in facts {
        let hasher = hasher.get_or_insert_with(FxHasher::default);
        (fact.name(), fact.count().map(f64::to_bits)).hash(hasher);
        fact.args().for_each(|arg| Word::from_value(arg).hash(hasher));
    }
    hasher.map(|hasher| hasher.finish())
}

/// Removals first.
fn differences(holder: &str, before: Facts, after: &[(String, Amount)]) -> Vec<Change> {
    let mut left: BTreeMap<String, Vec<Amount>> = BTreeMap::new();
    before.into_iter().for_each(|(fact, amount)| left.entry(fact).or_default().push(amount));
    let change = |fact: &str, before, after| Change {
        holder: holder.into(),
        fact: fact.into(),
        before,
        after,
    };
    let changed = after.iter().filter_map(|(fact, amount)| {
        let before = left.get_mut(fact).and_then(Vec::pop).unwrap_or(Amount::Absent);
        (before != *amount).then(|| change(fact, before, *amount))
    });
    let changed: Vec<Change> = changed.collect();
    let removed = left.iter().flat_map(|(fact, amounts)| {
        amounts.iter().map(move |&amount| change(fact, amount, Amount::Absent))
    });
    removed.chain(changed).collect()
}
