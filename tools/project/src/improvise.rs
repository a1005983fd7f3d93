//! Makes up a stage for scripts that have none: one location, two of each prop, and a small cast.

use std::sync::Arc;

use loiter_runtime::bytecode::{Instruction, Role, Scope, Script};
use loiter_runtime::{Name, Symbols};

use crate::code::constant_value;
use crate::guess_inputs::{SOMETHING, inputs};
use crate::stage::{Actor, Argument, Entity, Holder, Location, Profile, Prop, Stage, Statement};

const NAMES: [&str; 8] = ["ana", "bo", "cy", "di", "eli", "fay", "gus", "hal"];
const SMALL_CAST: usize = 3;

pub(crate) fn stage(scripts: &[&Script], symbols: &Symbols, actors: Option<usize>) -> Stage {
    let mut kinds: Vec<(String, Name)> = Vec::new();
    for relation in scripts
        .iter()
        .flat_map(|script| &script.relations)
        .filter(|relation| relation.scope == Scope::Prop)
    {
        kinds.push((
            symbols
                .name(relation.name)
                .map_or_else(|| format!("{}_", relation.name), str::to_owned),
            relation.name,
        ));
    }
    kinds.sort();
    kinds.dedup();
    let props = kinds.iter().enumerate().flat_map(|(row, (spelling, kind))| {
        let at = move |number: u8| [f64::from(number), 2.0 + row as f64, 0.0];
        [1, 2].map(|number| Prop {
            name: format!("{spelling}{number}"),
            kind: *kind,
            location: 0,
            at: at(number),
            facing: None,
        })
    });
    let actors = cast(scripts, actors).into_iter().enumerate().map(|(index, (script, role))| {
        let name = NAMES
            .get(index)
            .map_or_else(|| format!("actor{}", index + 1), |name| (*name).to_owned());
        let plain = Profile::for_role([1.0 + index as f64 / 2.0, 0.0, 0.0], role);
        let routine = script.lives.is_routine.then_some(script.name);
        let facts = routine.map(|_| haunts(script, index)).unwrap_or_default();
        Actor::new(name, Profile { routine, facts, first: index, ..plain })
    });
    let scenes = || scripts.iter().filter(|script| !script.lives.is_routine);
    Stage {
        locations: vec![Location {
            name: "here".into(),
            at: [0.0; 3],
            radius: f64::INFINITY,
            scripts: scenes().map(|script| script.name).collect(),
            offers: Vec::new(),
            inputs: Some(scenes().flat_map(|script| inputs(script)).collect()),
        }],
        props: props.collect(),
        actors: actors.collect(),
        facts: scripts.iter().flat_map(|script| preconditions(script)).collect(),
        names: Arc::new([(Name::ascii(SOMETHING), SOMETHING.into())].into_iter().collect()),
        is_improvised: true,
        ..Stage::default()
    }
}

/// Makes the one location an actor's home, its place of work, and whatever else its routine has a place for.
fn haunts(routine: &Script, actor: usize) -> Vec<Statement> {
    let facts = routine.lives.place_arguments.iter().filter_map(|&(relation, places)| {
        let relation = routine.relations[usize::from(relation)];
        let is_plain =
            relation.scope == Scope::Actor && relation.arity == 2 && !relation.is_counter();
        (is_plain && places == 0b10).then(|| Statement {
            text: String::new(),
            holder: Holder::Actor(actor),
            name: relation.name,
            args: vec![Argument::Entity(Entity::Actor(actor)), Argument::Place(0)],
            assignment: None,
        })
    });
    facts.collect()
}

/// A role, and the script that has it.
type Part<'a> = (&'a Script, &'a Role);

/// The role that each actor is made for: the `MIN` places, one for each optional role, then more.
fn cast<'a>(scripts: &[&'a Script], wanted: Option<usize>) -> Vec<Part<'a>> {
    let parts = |&script: &&'a Script| script.roles.iter().map(move |role| (script, role));
    let roles: Vec<Part> = scripts.iter().flat_map(parts).collect();
    let mut cast: Vec<Part> =
        roles.iter().flat_map(|&part| std::iter::repeat_n(part, part.1.min.into())).collect();
    cast.extend(roles.iter().filter(|(_, role)| role.min == 0 && role.max != Some(0)));
    let size = wanted.unwrap_or(cast.len().max(SMALL_CAST));
    for extra in 1.. {
        let has_room = |(script, role): &&Part| {
            script.lives.is_routine
                || role.max.is_none_or(|max| usize::from(role.min.max(1)) + extra <= max.into())
        };
        let before = cast.len();
        cast.extend(roles.iter().filter(has_room));
        if cast.len() == before || cast.len() >= size {
            break;
        }
    }
    // Those for whom there is no room wait their turn.
    if wanted.is_some() {
        cast.extend(roles.iter().cycle().take(size.saturating_sub(cast.len())));
    }
    cast.truncate(size);
    cast
}

/// The plain facts that a script's `when` rows begin with, without which it would never start.
fn preconditions(script: &Script) -> Vec<Statement> {
    let statement = |instruction: &Instruction| {
        let Instruction::Has { relation, args, expected: true } = *instruction else { return None };
        let relation = &script.relations[usize::from(relation)];
        let holder = match relation.scope {
            Scope::World => Holder::World,
            Scope::Location => Holder::Location(0),
            _ => return None,
        };
        let args = script.terms[args.range()]
            .iter()
            .map(|&term| constant_value(script, term).map(Argument::Plain))
            .collect::<Option<_>>()?;
        Some(Statement { text: String::new(), holder, name: relation.name, args, assignment: None })
    };
    let goes_on =
        |next: &&Instruction| matches!(next, Instruction::Has { .. } | Instruction::Either { .. });
    script
        .when
        .iter()
        .flat_map(|&entry| script.code[entry as usize..].iter().take_while(goes_on))
        .filter_map(statement)
        .collect()
}
