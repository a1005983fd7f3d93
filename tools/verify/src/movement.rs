//! Works out who can get to which locations of a stage, by strolling, by walking or by being moved.

use loiter_project::Production;
use loiter_project::geometry::distance;
use loiter_project::reach::{Group, Reach};
use loiter_project::stage::{Argument, Deed, Entity, Holder, Point, Stage, Statement};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{GO_TO, Length, Script};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) struct Movement {
    /// By script, one of its actions that is a walk.
    pub walks: FxHashMap<Name, Name>,
    /// The free actors whom a walk could take out of one location and into any other.
    pub roamers: Vec<Group>,
    /// The same by the first actor of each entry.
    roaming: FxHashSet<usize>,
    /// In the same way, those that start within reach of several locations.
    shared: FxHashSet<usize>,
    /// What the stage's events move.
    pub moved: FxHashSet<Entity>,
}

impl Movement {
    pub fn of(production: &Production, scripts: &[&Script], reach: &Reach) -> Self {
        let stage = &production.stage;
        let walks: FxHashMap<Name, Name> =
            scripts.iter().filter_map(|it| Some((it.name, walk_of(production, it)?))).collect();
        let moved = stage.cues.iter().filter_map(|cue| {
            if let Deed::Move(entity, _) = cue.deed { Some(entity) } else { None }
        });
        let moved: FxHashSet<Entity> = moved.collect();
        let mut by_list = FxHashMap::default();
        let walking: Vec<usize> = (0..stage.locations.len())
            .filter(|&at| {
                let offered = &stage.locations[at].scripts;
                *by_list
                    .entry(offered.as_ptr())
                    .or_insert_with(|| offered.iter().any(|it| walks.contains_key(it)))
            })
            .collect();
        let free = |location| {
            reach
                .actors(location)
                .filter(|group: &Group| stage.actors[group.start].assigned.is_none())
        };
        let (mut seen, mut shared) = (FxHashMap::default(), FxHashSet::default());
        for (location, first) in (0..stage.locations.len())
            .flat_map(|at| free(at).map(move |it| (at, stage.actors[it.start].first)))
        {
            shared.extend((*seen.entry(first).or_insert(location) != location).then_some(first));
        }
        let leaks = !walking.is_empty()
            && (production.has_lives()
                || !moved.is_empty()
                || stage.statements().any(|it| leads_afar(stage, it))
                || overlap(stage, reach, &walking));
        let mut roamers: Vec<Group> =
            walking.iter().filter(|_| leaks).flat_map(|&at| free(at)).collect();
        roamers.sort_by_key(|group| (group.start, group.end));
        roamers.dedup_by(|later, earlier| later.end <= earlier.end);
        let roaming = roamers.iter().map(|group| stage.actors[group.start].first).collect();
        Self { walks, roamers, roaming, shared, moved }
    }

    pub fn roams(&self, stage: &Stage, actor: usize) -> bool {
        self.roaming.contains(&stage.actors[actor].first)
    }

    /// Whether more than one location could cast it.
    pub fn is_shared(&self, stage: &Stage, actor: usize) -> bool {
        self.shared.contains(&stage.actors[actor].first)
            || (stage.locations.len() > 1 && self.roams(stage, actor))
    }
}

fn walk_of(production: &Production, script: &Script) -> Option<Name> {
    let stage = &production.stage;
    script.rules.iter().flat_map(|rule| rule.played()).find(|&name| {
        stage.actions.get(&name).unwrap_or(&stage.unlisted_action).walk
            || production.program.length_of(script.name, name) == Some(Length::Walk)
            || (name == GO_TO && production.has_lives())
    })
}

/// Whether it names something that an actor could walk to, other than its holder and what stands there.
fn leads_afar(stage: &Stage, statement: &Statement) -> bool {
    statement.args.iter().any(|&arg| match arg {
        Argument::Entity(Entity::Actor(actor)) => statement.holder != Holder::Actor(actor),
        Argument::Entity(Entity::Prop(prop)) => {
            statement.holder != Holder::Location(stage.props[prop].location)
        }
        Argument::Place(_) => true,
        Argument::Plain(_) | Argument::Any => false,
    })
}

/// Whether the props and actors of one of the `walking` locations spread into another's radius.
fn overlap(stage: &Stage, reach: &Reach, walking: &[usize]) -> bool {
    // A slanting line tells locations apart whichever way their street runs.
    let along = |[x, y, z]: Point| 0.8 * x + 0.48 * y + 0.36 * z;
    let mut order: Vec<_> = stage.locations.iter().enumerate().collect();
    order.sort_by(|one, other| along(one.1.at).total_cmp(&along(other.1.at)));
    let widest = stage.locations.iter().map(|it| it.radius).fold(0.0, f64::max);
    walking.iter().any(|&location| {
        let place = &stage.locations[location];
        let props =
            reach.props(location).iter().map(|&prop| distance(place.at, stage.props[prop].at));
        let actors = reach.actors(location).map(|group| &stage.actors[group.start]);
        let extent = props
            .chain(actors.map(|it| distance(place.at, it.at) + it.wander))
            .fold(place.radius, f64::max);
        let first = order.partition_point(|it| along(it.1.at) < along(place.at) - extent - widest);
        let mut near = order[first..]
            .iter()
            .take_while(|it| along(it.1.at) <= along(place.at) + extent + widest);
        near.any(|&(other, there)| {
            other != location && distance(place.at, there.at) <= extent + there.radius
        })
    })
}
