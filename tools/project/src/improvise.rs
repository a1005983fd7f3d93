//! Makes up a stage for scripts that have none: one location, two of each prop, and a small cast.

use std::sync::Arc;

use loiter_runtime::bytecode::{Instruction, Role, Scope, Script};
use loiter_runtime::{Name, Symbols};

use crate::code::constant_value;
use crate::guess_inputs::{SOMETHING, inputs};
use crate::stage::{Actor, Argument, Holder, Location, Profile, Prop, Stage, Statement};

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
    let actors = cast(scripts, actors).into_iter().enumerate().map(|(index, role)| {
        let name = NAMES
            .get(index)
            .map_or_else(|| format!("actor{}", index + 1), |name| (*name).to_owned());
        Actor::new(name, Profile::for_role([1.0 + index as f64 / 2.0, 0.0, 0.0], role))
    });
    Stage {
        locations: vec![Location {
            name: "here".into(),
            at: [0.0; 3],
            radius: f64::INFINITY,
            scripts: scripts.iter().map(|script| script.name).collect(),
            inputs: Some(scripts.iter().flat_map(|script| inputs(script)).collect()),
        }],
        props: props.collect(),
        actors: actors.collect(),
        facts: scripts.iter().flat_map(|script| preconditions(script)).collect(),
        names: Arc::new([(Name::ascii(SOMETHING), SOMETHING.into())].into_iter().collect()),
        is_improvised: true,
        ..Stage::default()
    }
}

/// The role that each actor is made for: the `MIN` places, one for each optional role, then more.
fn cast<'a>(scripts: &[&'a Script], wanted: Option<usize>) -> Vec<&'a Role> {
    let roles: Vec<&Role> = scripts.iter().flat_map(|script| &script.roles).collect();
    let mut cast: Vec<&Role> =
        roles.iter().flat_map(|&role| std::iter::repeat_n(role, role.min.into())).collect();
    cast.extend(roles.iter().filter(|role| role.min == 0 && role.max != Some(0)));
    let size = wanted.unwrap_or(cast.len().max(SMALL_CAST));
    for extra in 1.. {
        let has_room = |role: &&&Role| {
            role.max.is_none_or(|max| usize::from(role.min.max(1)) + extra <= max.into())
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
