//! Cuts one location out of a stage, with a cast that is small enough to explore.

use loiter_project::Production;
use loiter_project::geometry::{distance, part_way};
use loiter_project::reach::Group;
use loiter_project::stage::{Actor, Argument, Entity, Holder, Location, Profile, Stage, Statement};
use loiter_runtime::Name;
use loiter_runtime::bytecode::{GO_TO, Length, Role, Script};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Bounds;
use crate::geometry::{Geometry, casting_order};
use crate::omissions::omissions;
use crate::sorting::Sorted;

/// A location with up to so many actors keeps them all, and one with more gets the usual number.
const FEW_ACTORS: usize = 4;
const USUAL_CAST: usize = 3;
const USUAL_PROPS: usize = 2;
/// With the spares, seats must fit in the bits of a number.
pub(crate) const MOST_ACTORS: usize = 16;
const MOST_SPARES: usize = 8;

pub(crate) struct Cut<'a> {
    /// Its stage has the one location, the cast, and after those a spare actor for each role.
    pub production: Production,
    /// Those that the location offers, in the program's order.
    pub scripts: Vec<&'a Script>,
    pub size: usize,
    pub inputs: Vec<Input>,
    /// Of one name, waiting at once.
    pub most_events: usize,
    /// How many actors and props the stage has for this location.
    pub whole: [usize; 2],
    pub geometry: Geometry,
    /// The actions with which an actor walks on the whole stage. Here nobody does.
    pub walks: Vec<Name>,
    /// The facts that could be otherwise on the whole stage, each with the reason.
    pub omissions: Vec<(Name, String)>,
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
    pub fn new(sorted: &Sorted<'a>, location: usize, bounds: &Bounds) -> Self {
        let production = sorted.production;
        let (stage, place) = (&production.stage, &production.stage.locations[location]);
        let scripts = sorted.scripts_at(location);
        let roles: Vec<&Role> = scripts.iter().flat_map(|script| &script.roles).collect();
        // A location that could take somebody with a routine is never cut out.
        let fits = |group: &Group| {
            let actor = &stage.actors[group.start];
            actor.routine.is_none() && roles.iter().any(|role| actor.fits(role))
        };
        let candidates: Vec<Group> = sorted.reach.actors(location).filter(fits).collect();
        let crowd = candidates.iter().map(Group::len).sum();
        let wanted = bounds.actors.or((crowd <= FEW_ACTORS).then_some(crowd));
        let actors = choose_cast(stage, &scripts, &candidates, wanted);

        let facts = sorted.facts.here(location, &actors, &scripts);
        let facts: Vec<&Statement> = facts.into_iter().map(|(fact, _)| fact).collect();
        let own: Vec<_> = actors.iter().flat_map(|&actor| stage.facts_of(actor)).collect();
        let inputs = inputs_of(sorted, location, &actors, &scripts);
        let statements = || {
            (facts.iter().copied().chain(own.iter().map(|fact| &**fact)))
                .chain(inputs.iter().map(|input| &input.statement))
        };
        let named: FxHashSet<Entity> = statements().flat_map(Statement::entities).collect();
        let (all_props, mut alike) = (sorted.reach.props(location), FxHashMap::default());
        let is_kept = |&prop: &usize| {
            let count: &mut usize = alike.entry(stage.props[prop].kind).or_default();
            *count += 1;
            actors.len() == crowd
                || *count <= USUAL_PROPS
                || named.contains(&Entity::Prop(prop))
                || sorted.facts.props.contains(&prop)
                || (place.inputs.is_none() && sorted.cued.props.contains(&prop))
        };
        let props = all_props.iter().copied().filter(is_kept).collect();
        let omissions = omissions(sorted, location, &scripts, (&actors, &candidates), statements());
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
            most_events: bounds.most_events,
            whole: [crowd, all_props.len()],
            geometry: Geometry::of(&scripts),
            walks: scripts.iter().flat_map(|script| walks_of(production, script)).collect(),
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
            (&actor.tags, place, is_named(index).then_some(index))
        };
        let actors: Vec<_> = casting_order(stage, self.size).into_iter().map(actor).collect();
        let props: Vec<_> = (stage.props.iter())
            .map(|prop| (prop.kind, geometry.pose(stage, prop.at, prop.facing)))
            .collect();
        let omitted: Vec<Name> = self.omissions.iter().map(|(name, _)| *name).collect();
        format!("{:?}", (&stage.locations[0].scripts, actors, props, statements, omitted))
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

fn walks_of(production: &Production, script: &Script) -> impl Iterator<Item = Name> {
    let stage = &production.stage;
    script.rules.iter().filter_map(|rule| rule.action.name()).filter(move |&name| {
        stage.actions.get(&name).unwrap_or(&stage.unlisted_action).walk
            || production.program.length_of(script.name, name) == Some(Length::Walk)
            || (name == GO_TO && production.has_lives())
    })
}

/// Its own list, or else whatever the stage's events raise and consume.
fn inputs_of(sorted: &Sorted, location: usize, cast: &[usize], scripts: &[&Script]) -> Vec<Input> {
    let input = |statement: &Statement, is_raised, is_consumed| Input {
        statement: statement.clone(),
        is_raised,
        is_consumed,
    };
    if let Some(listed) = &sorted.production.stage.locations[location].inputs {
        return listed
            .iter()
            .map(|statement| input(statement, true, statement.assignment.is_none()))
            .collect();
    }
    let cued = sorted.cued.here(location, cast, scripts).into_iter();
    cued.map(|(statement, is_raised)| input(statement, is_raised, !is_raised)).collect()
}

/// Those for the `MIN` places, then one for each optional role, then more where there is room.
fn choose_cast(
    stage: &Stage,
    scripts: &[&Script],
    candidates: &[Group],
    wanted: Option<usize>,
) -> Vec<usize> {
    let roles = scripts.iter().flat_map(|script| &script.roles);
    let places: usize = roles.map(|role| usize::from(role.min.max(1))).sum();
    // Of actors that are all alike, the first are as good as any.
    let enough = places.max(wanted.unwrap_or(USUAL_CAST));
    let mut order: Vec<usize> = candidates.iter().flat_map(|it| it.clone().take(enough)).collect();
    order.sort_by_key(|&actor| (stage.actors[actor].assigned.is_none(), actor));
    let mut cast: Vec<usize> = Vec::new();
    for script in scripts {
        let mut free =
            [cast.clone(), order.iter().copied().filter(|actor| !cast.contains(actor)).collect()]
                .concat();
        let roles = script.roles.iter().filter(|role| role.max != Some(0));
        let needed = roles.clone().flat_map(|role| std::iter::repeat_n(role, role.min.into()));
        for role in needed.chain(roles.filter(|role| role.min == 0)) {
            // The one that fits the fewest roles is the least missed elsewhere.
            let fitting = (0..free.len()).filter(|&at| stage.actors[free[at]].fits(role));
            let best = fitting.min_by_key(|&at| {
                script.roles.iter().filter(|role| stage.actors[free[at]].fits(role)).count()
            });
            cast.extend(best.map(|at| free.remove(at)).filter(|actor| !cast.contains(actor)));
        }
    }
    let size = wanted.unwrap_or(cast.len().max(USUAL_CAST));
    let has_room = |actor: usize| {
        scripts
            .iter()
            .flat_map(|script| &script.roles)
            .any(|role| role.max != Some(1) && stage.actors[actor].fits(role))
    };
    order.retain(|actor| !cast.contains(actor));
    order.sort_by_key(|&actor| !has_room(actor));
    cast.extend(order);
    cast.truncate(size);
    cast.sort_unstable();
    cast
}
