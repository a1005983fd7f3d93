//! A fact as the user types it to filter by or to break on.

use loiter_compiler::tooling::{Argument, Statement, closest, counted, folded, id_of, quote};
use loiter_runtime::Value;
use loiter_runtime::bytecode::Scope;
use loiter_stage::View;

use crate::log::Log;

/// Whether a fact has the name and, if the pattern has any, the arguments.
pub fn fits(pattern: &Statement, fact: &str) -> bool {
    let agree = |(wanted, found): (&Argument, &Argument)| match (wanted, found) {
        (Argument::Any, _) => true,
        (Argument::Name(wanted), Argument::Name(found)) => folded(wanted) == folded(found),
        _ => wanted == found,
    };
    let has_the_arguments = |fact: Statement| {
        fact.args.len() == pattern.args.len() && pattern.args.iter().zip(&fact.args).all(agree)
    };
    fact.split('(').next().is_some_and(|name| folded(name) == folded(&pattern.name))
        && (pattern.args.is_empty() || Statement::parse(fact).is_ok_and(has_the_arguments))
}

/// It may be copied from a rule, so a variable or `.me` stands for any value.
pub fn read(text: &str, view: &View, log: &Log) -> Result<Statement, String> {
    let text = text.trim().trim_start_matches('!');
    // Every other piece is inside a text, which stays as it is.
    let pieces = text.split('"').enumerate();
    let pieces =
        pieces.map(|(at, it)| if at % 2 == 0 { it.replace(".me", "_") } else { it.into() });
    let mut pattern = Statement::parse(&pieces.collect::<Vec<_>>().join("\""))?;
    let things = things(view, log);
    for arg in &mut pattern.args {
        if matches!(arg, Argument::Name(name) if name.starts_with(char::is_uppercase) && !things.contains(name))
        {
            *arg = Argument::Any;
        }
    }
    Ok(pattern)
}

/// The pattern in its plain form, if any change could ever fit it. Otherwise, what is wrong.
pub fn for_a_break(text: &str, view: &View, log: &Log) -> Result<String, String> {
    if text.trim().is_empty() {
        return Err("Type the fact to break on.".into());
    }
    let Statement { name, args, assignment } =
        read(text, view, log).map_err(|why| format!("`{}` is no fact: {why}.", text.trim()))?;
    let production = view.production();
    let relations = || production.program.images().flat_map(|script| &script.relations);
    let hint = |meant: Option<String>| {
        meant.map(|it| format!(" Did you mean `{it}`?")).unwrap_or_default()
    };
    let Some(relation) = relations().find(|it| it.name == id_of(&name)) else {
        let meant = closest(&name, relations().map(|it| production.name(it.name).into_owned()));
        return Err(format!("No script has a fact `{name}`.{}", hint(meant)));
    };
    if relation.scope == Scope::Prop {
        return Err(format!("`{name}` is a kind of prop, and no rule changes those."));
    } else if assignment.is_some() {
        return Err(format!("A break is on any change of `{name}`, so leave its value out."));
    } else if !args.is_empty()
        && !relations().any(|it| it.name == relation.name && usize::from(it.arity) == args.len())
    {
        let arity = counted(relation.arity.into(), "argument");
        return Err(format!("`{name}` has {arity}. Write `_` for any value."));
    }
    let things = things(view, log);
    let is_known = |word: &str| {
        things.iter().any(|thing| folded(thing) == folded(word))
            || production.symbols.name(id_of(word)).is_some()
            || production.stage.names.contains_key(&id_of(word))
    };
    let args = args.into_iter().map(|arg| match arg {
        Argument::Name(word) if is_known(&word) => Ok(word),
        Argument::Name(word) => {
            Err(format!("Nothing is called `{word}`.{}", hint(closest(&word, things.clone()))))
        }
        Argument::Number(number) => Ok(number.to_string()),
        Argument::Text(text) => Ok(quote(&text)),
        Argument::Any => Ok("_".into()),
    });
    let args = args.collect::<Result<Vec<_>, _>>()?;
    Ok(if args.is_empty() { name } else { format!("{name}({})", args.join(", ")) })
}

/// The names of the actors, props and places.
fn things(view: &View, log: &Log) -> Vec<String> {
    let world = view.world();
    let props = world.locations().flat_map(|place| world.props(place)).flatten();
    let props = props.map(|(prop, _)| view.value(Value::Prop(prop)).into_owned());
    let places = world.locations().map(|place| view.location(place));
    view.everyone().chain(log.actors()).chain(places).map(str::to_owned).chain(props).collect()
}
