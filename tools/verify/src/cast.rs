//! Cuts one location out of a stage, with a cast that is small enough to explore.

use std::collections::BTreeSet;

use loiter_project::Production;
use loiter_project::geometry::{distance, part_way};
use loiter_project::reach::Group;
use loiter_project::stage::{Actor, Argument, Entity, Holder, Location, Profile, Stage, Statement};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{Role, Script};

use crate::bounds::Bounds;
use crate::casting::Lineup;
use crate::geometry::{Geometry, casting_order};
use crate::looseness::Looseness;
use crate::omissions::{Omission, Omissions};
use crate::piles::own_additions;
use crate::sorting::Sorted;

const MOST_SPARES: usize = 8;

/// Who may be in the cast.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// Those who surely can come, so that a run with them is real.
    Near,
    /// Also those who might, so that a proof with them is sound.
    Afar,
}

pub(crate) struct Cut<'a> {
    /// Its stage has the one location, the cast, and after those a spare actor for each role.
    pub production: Production,
    /// Those that the location offers, in the program's order.
    pub scripts: Vec<&'a Script>,
    pub size: usize,
    pub inputs: Vec<Input>,
    /// What the stage raises or consumes, and the location's own list of inputs leaves out.
    pub unlisted: Vec<String>,
    /// Of one name, waiting at once.
    pub most_events: usize,
    /// How many actors the stage has for this location.
    pub crowd: usize,
    pub geometry: Geometry,
    /// So many actors could break any property.
    pub enough: usize,
    /// An action with which an actor walks on the whole stage.
    pub walk: Option<Name>,
    pub looseness: Looseness,
    pub omissions: Vec<Omission>,
}

pub(crate) struct Input {
    pub statement: Statement,
    pub is_raised: bool,
    pub is_consumed: bool,
}

/// The stage's indices of those that are kept, ascending.
struct Selection {
    location: usize,
    actors: Vec<usize>,
    props: Vec<usize>,
}

impl<'a> Cut<'a> {
    pub fn new(
        sorted: &Sorted<'a>,
        location: usize,
        reach: Reach,
        size: Option<usize>,
        bounds: &Bounds,
    ) -> Self {
        let production = sorted.production;
        let (stage, place) = (&production.stage, &production.stage.locations[location]);
        let scripts = sorted.scripts_at(location);
        let roles: Vec<&Role> = scripts.iter().flat_map(|script| &script.roles).collect();
        // A location that could take somebody with a routine is never cut out.
        let fits = |group: &Group| {
            let actor = &stage.actors[group.start];
            actor.routine.is_none() && roles.iter().any(|role| actor.fits(role))
        };
        let mut candidates: Vec<Group> = sorted.reach.actors(location).filter(fits).collect();
        if reach == Reach::Near {
            candidates.retain(|group| !sorted.reach.only_passes(group.start, location));
        } else if !sorted.movement.roamers.is_empty() {
            candidates.extend(sorted.movement.roamers.iter().filter(|it| fits(it)).cloned());
            candidates.sort_by_key(|group| (group.start, std::cmp::Reverse(group.end)));
            candidates.dedup_by(|later, earlier| later.end <= earlier.end);
        }
        let lineup = Lineup::of(sorted, location, &scripts, &candidates);
        let (actors, crowd) = (lineup.cast(size), lineup.crowd);

        let facts = sorted.facts.here(location, &actors, &scripts);
        let facts: Vec<&Statement> = facts.into_iter().map(|(fact, _)| fact).collect();
        let own: Vec<_> = actors.iter().flat_map(|&actor| stage.facts_of(actor)).collect();
        let cued = sorted.cued.here(location, &actors, &scripts);
        let (inputs, unlisted) = inputs_of(place, cued);
        let raised = inputs.iter().filter(|it| it.is_raised).map(|it| it.statement.name);
        let raised = raised.collect();
        let most_events = bounds.most_events.max(sorted.piles.to_search(&scripts, &raised))
            + actors.len() * own_additions(&scripts, &raised);
        let statements = || {
            (facts.iter().copied().chain(own.iter().map(|fact| &**fact)))
                .chain(inputs.iter().map(|input| &input.statement))
        };
        let props = sorted.reach.props(location).to_vec();
        let omissions = Omissions {
            sorted,
            location,
            scripts: &scripts,
            cast: &actors,
            candidates: &candidates,
        }
        .all(statements(), facts.len() + own.len());
        let geometry = Geometry::of(&scripts);
        let looseness =
            Looseness::of(sorted, location, (&actors, &props), actors.len() < crowd, &geometry);
        let selection = Selection { location, actors, props };

        let mut small = selection.stage(stage, &facts);
        let size = small.actors.len();
        for role in roles.iter().filter(|role| role.max != Some(0)) {
            let spare = Profile { outside: true, ..Profile::for_role(place.at, role) };
            if small.actors.len() < size + MOST_SPARES
                && small.actors[size..].iter().all(|other| other.tags != spare.tags)
            {
                small.actors.push(Actor::new("someone".into(), spare));
            }
        }
        let inputs = inputs.into_iter().filter_map(|input| {
            Some(Input { statement: selection.statement(&input.statement)?, ..input })
        });
        Self {
            production: production.with_stage(small),
            size,
            inputs: inputs.collect(),
            unlisted,
            most_events,
            crowd,
            geometry,
            enough: lineup.enough,
            walk: scripts.iter().find_map(|it| sorted.movement.walks.get(&it.name).copied()),
            looseness,
            omissions,
            scripts,
        }
    }

    /// The same for two locations that would have the same runs.
    pub fn likeness(&self) -> String {
        let (stage, geometry) = (&self.production.stage, &self.geometry);
        let facts = stage.facts.iter().chain(stage.actors.iter().flat_map(|actor| &actor.facts));
        let inputs = self.inputs.iter();
        let statements: Vec<_> = (facts.map(|fact| (fact, None)))
            .chain(
                inputs.map(|input| (&input.statement, Some((input.is_raised, input.is_consumed)))),
            )
            .map(|(fact, how)| (fact.name, &fact.args, fact.assignment, how))
            .collect();
        let is_named = |actor: usize| {
            statements.iter().any(|fact| fact.1.contains(&Argument::Entity(Entity::Actor(actor))))
        };
        let actor = |index: usize| {
            let actor = &stage.actors[index];
            let place = (actor.assigned, actor.outside, geometry.of_actor(stage, actor));
            let habits = (self.looseness.of_actor(index), actor.facts.len());
            (&actor.tags, place, habits, is_named(index).then_some(index))
        };
        let actors: Vec<_> = casting_order(stage, self.size).into_iter().map(actor).collect();
        let props: Vec<_> = (stage.props.iter())
            .map(|prop| (prop.kind, geometry.pose(stage, prop.at, prop.facing)))
            .collect();
        // Unless all is on a binary grid, like layouts have distances that differ in their last digit.
        let points =
            || stage.actors.iter().map(|it| it.at).chain(stage.props.iter().map(|it| it.at));
        let is_exact =
            points().chain([stage.locations[0].at]).flatten().all(|it| (it * 256.0).fract() == 0.0);
        let counts = geometry.sees_positions && !self.looseness.is_adrift && !is_exact;
        let layout: Vec<_> = points().filter(|_| counts).collect();
        let omitted: Vec<Name> = self.omissions.iter().map(|it| it.name).collect();
        let is_a_part = self.crowd != self.size;
        format!(
            "{:?}",
            (actors, props, layout, statements, omitted, self.looseness, self.enough, is_a_part)
        )
    }
}

impl Selection {
    fn stage(&self, whole: &Stage, facts: &[&Statement]) -> Stage {
        let place = &whole.locations[self.location];
        // Nobody has said when a made-up cast arrives, and for a lone actor it makes no difference.
        let is_any_time = whole.is_improvised && self.actors.len() > 1;
        let actor = |(first, &index): (usize, &usize)| {
            let actor = &whole.actors[index];
            let metres = distance(place.at, actor.at);
            let is_far = actor.assigned.is_none() && metres > place.radius;
            let inside = || part_way(place.at, actor.at, 0.9 * place.radius / metres);
            let profile = Profile {
                facing: actor.facing,
                facts: whole.facts_of(index).filter_map(|fact| self.statement(&fact)).collect(),
                first,
                assigned: actor.assigned.map(|_| 0),
                outside: is_far || is_any_time || actor.outside || actor.arrives != Some([0.0; 2]),
                ..Profile::new(if is_far { inside() } else { actor.at }, actor.tags.clone())
            };
            Actor::new(actor.name.clone(), profile)
        };
        Stage {
            locations: vec![Location { inputs: None, ..place.clone() }],
            props: self
                .props
                .iter()
                .map(|&prop| loiter_project::stage::Prop {
                    location: 0,
                    ..whole.props[prop].clone()
                })
                .collect(),
            actors: self.actors.iter().enumerate().map(actor).collect(),
            facts: facts.iter().filter_map(|fact| self.statement(fact)).collect(),
            is_improvised: whole.is_improvised,
            sources: whole.sources.clone(),
            names: whole.names.clone(),
            texts: whole.texts.clone(),
            notes: whole.notes.clone(),
            ..Stage::default()
        }
    }

    /// `None` if it is about something that is left out.
    fn statement(&self, statement: &Statement) -> Option<Statement> {
        let among = |kept: &[usize], index| kept.binary_search(&index).ok();
        let holder = match statement.holder {
            Holder::World => Holder::World,
            Holder::Location(location) => Holder::Location(among(&[self.location], location)?),
            Holder::Actor(actor) => Holder::Actor(among(&self.actors, actor)?),
        };
        let args = statement.args.iter().map(|&arg| match arg {
            Argument::Entity(Entity::Actor(actor)) => {
                Some(Argument::Entity(Entity::Actor(among(&self.actors, actor)?)))
            }
            Argument::Entity(Entity::Prop(prop)) => {
                Some(Argument::Entity(Entity::Prop(among(&self.props, prop)?)))
            }
            Argument::Place(_) => None,
            plain => Some(plain),
        });
        Some(Statement { holder, args: args.collect::<Option<_>>()?, ..statement.clone() })
    }
}

/// What the location lists, and what the stage's events do with any other name. The events that a list leaves out
/// come second.
fn inputs_of(place: &Location, cued: Vec<(&Statement, bool)>) -> (Vec<Input>, Vec<String>) {
    let input = |statement: &Statement, is_raised, is_consumed| Input {
        statement: statement.clone(),
        is_raised,
        is_consumed,
    };
    let listed = || place.inputs.iter().flatten();
    let (named, others): (Vec<_>, Vec<_>) =
        cued.into_iter().partition(|it| listed().any(|input| input.name == it.0.name));
    let is_listed = |it: &Statement| {
        listed().any(|input| {
            (input.name, &input.args, input.assignment) == (it.name, &it.args, it.assignment)
        })
    };
    let left_out = named.into_iter().filter(|it| !is_listed(it.0)).map(|it| it.0.text.clone());
    let others =
        others.into_iter().map(|(statement, is_raised)| input(statement, is_raised, !is_raised));
    (
        listed().map(|it| input(it, true, it.assignment.is_none())).chain(others).collect(),
        left_out.collect::<BTreeSet<_>>().into_iter().collect(),
    )
}
