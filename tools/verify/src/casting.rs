//! Picks the actors of a search, and says how many it takes for each property to be at risk at all.

use loiter_project::reach::Group;
use loiter_project::stage::{Argument, Entity, Stage};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{Instruction, ME, Operand, Role, Scope, Script, Term, Trait};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bounds::MOST_ACTORS;
use crate::sorting::{Sorted, actors_in};

/// A location with up to so many actors keeps them all, and one with more gets the usual number.
const FEW_ACTORS: usize = 4;
const USUAL_CAST: usize = 3;

/// The candidates, those that matter most first.
pub(crate) struct Lineup {
    order: Vec<usize>,
    /// So many fill the `MIN` places and give each role an actor.
    least: usize,
    /// So many could break any property.
    pub enough: usize,
    pub crowd: usize,
}

impl Lineup {
    pub fn of(sorted: &Sorted, location: usize, scripts: &[&Script], candidates: &[Group]) -> Self {
        let (stage, movement) = (&sorted.production.stage, &sorted.movement);
        let known: FxHashSet<Name> =
            scripts.iter().flat_map(|it| &it.relations).map(|it| it.name).collect();
        // Whoever a fact or an input names is like nobody else.
        let mut named: FxHashSet<usize> =
            stage.locations[location].inputs.iter().flatten().flat_map(actors_in).collect();
        for actors in known.iter().filter_map(|name| sorted.named.get(name)) {
            named.extend(candidates.iter().flat_map(|group| actors.range(group.clone())));
        }
        let moved = movement.moved.iter();
        let moved: Vec<usize> = moved
            .filter_map(|&it| if let Entity::Actor(actor) = it { Some(actor) } else { None })
            .collect();
        // Of actors that are all alike, the first are as good as any.
        let picks = |group: &Group| {
            group
                .clone()
                .take(MOST_ACTORS + 1)
                .chain(named.iter().chain(&moved).copied().filter(|it| group.contains(it)))
                .collect::<FxHashSet<_>>()
        };
        let mut all: Vec<usize> = candidates.iter().flat_map(picks).collect();
        all.sort_by_key(|&actor| (stage.actors[actor].assigned.is_none(), actor));
        all.dedup();
        let mut order = Vec::new();
        scripts.iter().for_each(|script| {
            fill(stage, script, |role| role.min.max(1).into(), &all, &mut order)
        });
        let least = order.len();
        scripts.iter().for_each(|script| {
            fill(stage, script, |role| places_at_risk(sorted, script, role), &all, &mut order)
        });

        let reads_tags = scripts
            .iter()
            .flat_map(|it| &it.code)
            .any(|it| matches!(it, Instruction::Describe { by: Trait::Tag, .. }));
        let roles = || scripts.iter().flat_map(|script| &script.roles);
        let sort = |actor: usize| {
            let profile = &stage.actors[actor];
            let own = |arg: &Argument| {
                if *arg == Argument::Entity(Entity::Actor(profile.first)) {
                    Argument::Any
                } else {
                    *arg
                }
            };
            let facts = profile.facts.iter().filter(|it| known.contains(&it.name));
            let facts: Vec<_> = facts
                .map(|it| (it.name, it.args.iter().map(own).collect::<Vec<_>>(), it.assignment))
                .collect();
            let fits: Vec<bool> = roles().map(|role| profile.fits(role)).collect();
            let habits = [
                profile.arrives != Some([0.0; 2]),
                profile.assigned.is_some(),
                profile.stays.is_some(),
                profile.away.is_some(),
                profile.wander > 0.0,
                movement.is_shared(stage, actor),
                movement.moved.contains(&Entity::Actor(actor)),
            ];
            let tags = reads_tags.then_some(&profile.tags);
            format!("{:?}", (fits, tags, facts, habits, named.get(&actor)))
        };
        let mut counts = FxHashMap::<String, usize>::default();
        order.iter().for_each(|&actor| *counts.entry(sort(actor)).or_default() += 1);
        let mut rest = Vec::new();
        for actor in all.into_iter().filter(|it| !order[..].contains(it)).collect::<Vec<_>>() {
            let fitting = scripts
                .iter()
                .flat_map(|&script| script.roles.iter().map(move |role| (script, role)));
            let wanted = fitting
                .filter(|it| stage.actors[actor].fits(it.1))
                .map(|it| places_at_risk(sorted, it.0, it.1))
                .max();
            let count = counts.entry(sort(actor)).or_default();
            *count += 1;
            if Some(*count) <= wanted { &mut order } else { &mut rest }.push(actor);
        }
        let enough = order.len();
        rest.sort_by_key(|&actor| {
            !roles().any(|role| role.max != Some(1) && stage.actors[actor].fits(role))
        });
        order.extend(rest);
        Self { order, least, enough, crowd: candidates.iter().map(Group::len).sum() }
    }

    /// Ascending.
    pub fn cast(&self, size: Option<usize>) -> Vec<usize> {
        let usual = if self.crowd <= FEW_ACTORS { self.crowd } else { self.least.max(USUAL_CAST) };
        let mut cast: Vec<usize> = self.order.iter().copied().take(size.unwrap_or(usual)).collect();
        cast.sort_unstable();
        cast
    }
}

pub(crate) fn too_few(enough: usize) -> String {
    let at_least = if enough > MOST_ACTORS { "at least " } else { "" };
    format!(
        "it could take {at_least}{enough} actors to break it, which are too many to search. With --actors it is proved for fewer"
    )
}

pub(crate) fn enough_for_a_made_up_stage(sorted: &Sorted, scripts: &[&Script]) -> usize {
    scripts
        .iter()
        .flat_map(|script| script.roles.iter().map(|role| places_at_risk(sorted, script, role)))
        .sum()
}

/// Adds those that it takes for each role to have so many.
fn fill(
    stage: &Stage,
    script: &Script,
    places: impl Fn(&Role) -> usize,
    all: &[usize],
    cast: &mut Vec<usize>,
) {
    let mut free: Vec<usize> =
        cast.iter().chain(all.iter().filter(|actor| !cast.contains(actor))).copied().collect();
    let roles = || script.roles.iter().filter(|role| role.max != Some(0));
    let needed = roles().flat_map(|role| std::iter::repeat_n(role, role.min.into()));
    let optional = roles()
        .flat_map(|role| std::iter::repeat_n(role, places(role).saturating_sub(role.min.into())));
    for role in needed.chain(optional).take(4 * MOST_ACTORS) {
        // The one that fits the fewest roles is the least missed elsewhere.
        let fitting = (0..free.len()).filter(|&at| stage.actors[free[at]].fits(role));
        let best = fitting.min_by_key(|&at| {
            script.roles.iter().filter(|role| stage.actors[free[at]].fits(role)).count()
        });
        cast.extend(best.map(|at| free.remove(at)).filter(|actor| !cast.contains(actor)));
    }
}

/// How many actors of a role it could take to break something. More than its `MAX` matter if they are remembered.
fn places_at_risk(sorted: &Sorted, script: &Script, role: &Role) -> usize {
    let remembers = script.changes.iter().any(|it| {
        let relation = &script.relations[usize::from(it.relation)];
        relation.scope == Scope::Actor
            || (relation.is_shared()
                && script.terms[it.args.range()].contains(&Term::Is(Operand::Slot(ME))))
    });
    let most = role.max.filter(|&max| !remembers || max == 0).map_or(usize::MAX, usize::from);
    sorted.thresholds[&script.name].max(role.min.into()).min(most)
}
