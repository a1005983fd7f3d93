//! Cuts one location out of a stage, with a cast that is small enough to explore.

use loiter_runtime::Name;
use loiter_runtime::bytecode::{Role, Script};

use super::Bounds;
use super::geometry::{Geometry, casting_order};
use super::omissions::omissions;
use crate::motion::{distance, part_way};
use crate::production::Production;
use crate::stage::{Actor, Argument, Deed, Entity, Holder, Location, Stage, Statement};

/// A location with up to so many actors keeps them all, and one with more gets the usual number.
const FEW_ACTORS: usize = 4;
const USUAL_CAST: usize = 3;
const USUAL_PROPS: usize = 2;
/// With the spares, seats must fit in the bits of a number.
pub(super) const MOST_ACTORS: usize = 16;
const MOST_SPARES: usize = 8;

pub(super) struct Cut {
    /// Its stage has the one location, the cast, and after those a spare actor for each role.
    pub production: Production,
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

pub(super) struct Input {
    pub statement: Statement,
    pub is_raised: bool,
    pub is_consumed: bool,
}

/// The stage's indices of those that are kept.
struct Selection {
    location: usize,
    actors: Vec<usize>,
    props: Vec<usize>,
}

impl Cut {
    pub fn new(production: &Production, location: usize, bounds: &Bounds) -> Self {
        let (stage, place) = (&production.stage, &production.stage.locations[location]);
        let scripts: Vec<&Script> = production
            .program
            .images()
            .filter(|script| place.scripts.contains(&script.name))
            .collect();
        let roles: Vec<&Role> = scripts.iter().flat_map(|script| &script.roles).collect();
        let is_moved = |actor| {
            stage.cues.iter().any(
                |cue| matches!(cue.deed, Deed::Move(moved, _) if moved == Entity::Actor(actor)),
            )
        };
        let could_come = |&index: &usize| {
            let actor = &stage.actors[index];
            let is_in_reach =
                distance(place.at, actor.at) <= place.radius + actor.wander || is_moved(index);
            actor.arrives.is_some()
                && actor.assigned.map_or(is_in_reach, |assigned| assigned == location)
                && roles.iter().any(|role| fits(actor, role))
        };
        let candidates: Vec<usize> = (0..stage.actors.len()).filter(could_come).collect();
        let actors = match bounds.actors {
            None if candidates.len() <= FEW_ACTORS => candidates.clone(),
            wanted => choose_cast(stage, &scripts, &candidates, wanted),
        };
        let inputs = inputs_of(stage, place);
        let all_props: Vec<usize> =
            (0..stage.props.len()).filter(|&prop| stage.props[prop].location == location).collect();
        let is_kept = |&(at, &prop): &(usize, &usize)| {
            let alike = all_props[..at]
                .iter()
                .filter(|&&other| stage.props[other].kind == stage.props[prop].kind)
                .count();
            let mut statements = (stage.facts.iter())
                .chain(actors.iter().flat_map(|&actor| &stage.actors[actor].facts))
                .chain(inputs.iter().map(|input| &input.statement));
            actors.len() == candidates.len()
                || alike < USUAL_PROPS
                || statements.any(|fact| fact.entities().any(|named| named == Entity::Prop(prop)))
        };
        let props = all_props.iter().enumerate().filter(is_kept).map(|(_, &prop)| prop).collect();
        let omissions = omissions(production, location, [&actors, &candidates], &inputs);
        let selection = Selection { location, actors, props };

        let mut small = selection.stage(stage);
        let size = small.actors.len();
        for role in roles.iter().filter(|role| role.max != Some(0)) {
            let spare =
                Actor { outside: true, ..Actor::for_role("someone".into(), place.at, role) };
            if small.actors.len() < size + MOST_SPARES
                && small.actors[size..].iter().all(|other| other.tags != spare.tags)
            {
                small.actors.push(spare);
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
            whole: [candidates.len(), all_props.len()],
            geometry: Geometry::of(&scripts),
            walks: (scripts.iter().flat_map(|script| &script.rules))
                .filter_map(|rule| rule.action.name())
                .filter(|name| stage.actions.get(name).unwrap_or(&stage.unlisted_action).walk)
                .collect(),
            omissions,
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
    fn stage(&self, whole: &Stage) -> Stage {
        let place = &whole.locations[self.location];
        let statements = |all: &[Statement]| {
            all.iter().filter_map(|statement| self.statement(statement)).collect()
        };
        // Nobody has said when a made-up cast arrives, and for a lone actor it makes no difference.
        let is_any_time = whole.is_improvised && self.actors.len() > 1;
        let actor = |&index: &usize| {
            let actor = &whole.actors[index];
            let metres = distance(place.at, actor.at);
            let is_far = actor.assigned.is_none() && metres > place.radius;
            Actor {
                facing: actor.facing,
                facts: statements(&actor.facts),
                assigned: actor.assigned.map(|_| 0),
                outside: is_far || is_any_time || actor.outside || actor.arrives != Some([0.0; 2]),
                ..Actor::new(
                    actor.name.clone(),
                    if is_far {
                        part_way(place.at, actor.at, 0.9 * place.radius / metres)
                    } else {
                        actor.at
                    },
                    actor.tags.clone(),
                )
            }
        };
        Stage {
            locations: vec![Location { inputs: None, ..place.clone() }],
            props: self
                .props
                .iter()
                .map(|&prop| crate::stage::Prop { location: 0, ..whole.props[prop].clone() })
                .collect(),
            actors: self.actors.iter().map(actor).collect(),
            facts: statements(&whole.facts),
            is_improvised: whole.is_improvised,
            sources: whole.sources.clone(),
            names: whole.names.clone(),
            texts: whole.texts.clone(),
            ..Stage::default()
        }
    }

    /// `None` if it is about something that is left out.
    fn statement(&self, statement: &Statement) -> Option<Statement> {
        let among = |kept: &[usize], index| kept.iter().position(|&other| other == index);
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
            plain => Some(plain),
        });
        Some(Statement { holder, args: args.collect::<Option<_>>()?, ..statement.clone() })
    }
}

/// Its own list, or else whatever the stage's events raise and consume.
fn inputs_of(stage: &Stage, location: &Location) -> Vec<Input> {
    let input = |statement: &Statement, is_raised, is_consumed| Input {
        statement: statement.clone(),
        is_raised,
        is_consumed,
    };
    if let Some(listed) = &location.inputs {
        return listed
            .iter()
            .map(|statement| input(statement, true, statement.assignment.is_none()))
            .collect();
    }
    let mut inputs: Vec<Input> = Vec::new();
    for cue in &stage.cues {
        let (statements, is_raised) = match &cue.deed {
            Deed::Raise(choices) => (&choices[..], true),
            Deed::Consume(statement) => (std::slice::from_ref(statement), false),
            _ => continue,
        };
        for statement in statements {
            let is_same = |other: &Input| {
                (other.is_raised, other.statement.holder, &other.statement.text)
                    == (is_raised, statement.holder, &statement.text)
            };
            inputs.extend(
                (!inputs.iter().any(is_same)).then(|| input(statement, is_raised, !is_raised)),
            );
        }
    }
    inputs
}

/// Those for the `MIN` places, then one for each optional role, then more where there is room.
fn choose_cast(
    stage: &Stage,
    scripts: &[&Script],
    candidates: &[usize],
    wanted: Option<usize>,
) -> Vec<usize> {
    let mut order = candidates.to_vec();
    order.sort_by_key(|&actor| stage.actors[actor].assigned.is_none());
    let mut cast: Vec<usize> = Vec::new();
    for script in scripts {
        let mut free =
            [cast.clone(), order.iter().copied().filter(|actor| !cast.contains(actor)).collect()]
                .concat();
        let roles = script.roles.iter().filter(|role| role.max != Some(0));
        let needed = roles.clone().flat_map(|role| std::iter::repeat_n(role, role.min.into()));
        for role in needed.chain(roles.filter(|role| role.min == 0)) {
            // The one that fits the fewest roles is the least missed elsewhere.
            let fitting = (0..free.len()).filter(|&at| fits(&stage.actors[free[at]], role));
            let best = fitting.min_by_key(|&at| {
                script.roles.iter().filter(|role| fits(&stage.actors[free[at]], role)).count()
            });
            cast.extend(best.map(|at| free.remove(at)).filter(|actor| !cast.contains(actor)));
        }
    }
    let size = wanted.unwrap_or(cast.len().max(USUAL_CAST));
    let has_room = |actor: usize| {
        scripts
            .iter()
            .flat_map(|script| &script.roles)
            .any(|role| role.max != Some(1) && fits(&stage.actors[actor], role))
    };
    order.retain(|actor| !cast.contains(actor));
    order.sort_by_key(|&actor| !has_room(actor));
    cast.extend(order);
    cast.truncate(size);
    cast.sort_unstable();
    cast
}

fn fits(actor: &Actor, role: &Role) -> bool {
    role.tags.iter().all(|(tag, wanted)| actor.tags.contains(tag) == *wanted)
}
