//! Checks the facts that a stage file speaks of against what its scripts declare.

use std::sync::Arc;

use loiter_compiler::tooling::{self, counted, folded, id_of};
use loiter_runtime::bytecode::{Relation, Scope};
use loiter_runtime::{TextId, Value};

use super::Reader;
use crate::file::Text;
use crate::scripts::is_the_games;
use crate::stage::{Argument, Entity, Holder, Statement};

/// What is done with a fact.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// It holds from the start, before there is any scene.
    Begin,
    Raise,
    Consume,
}

/// What the file puts a fact under.
#[derive(Clone, Copy, Default)]
pub(super) struct Under {
    pub location: Option<usize>,
    /// The actor whose routine is meant, by a fact or event that routines declare for themselves.
    pub routine_of: Option<usize>,
}

impl Under {
    pub fn location(location: usize) -> Self {
        Self { location: Some(location), routine_of: None }
    }
}

impl Reader<'_> {
    /// Those that have no mistake.
    pub fn statements(&mut self, texts: &[Text], under: Under, purpose: Purpose) -> Vec<Statement> {
        let location = under.location.or((self.stage.locations.len() == 1).then_some(0));
        texts
            .iter()
            .filter_map(|text| self.statement(text, Under { location, ..under }, purpose))
            .collect()
    }

    fn statement(&mut self, text: &Text, under: Under, purpose: Purpose) -> Option<Statement> {
        let parsed = tooling::Statement::parse(text.get_ref());
        let parsed =
            parsed.map_err(|message| self.complain(text.span(), message, |error| error)).ok()?;
        let (name, scripts) = (id_of(&parsed.name), self.scripts);
        let declared = || {
            let relations = scripts.program.images().flat_map(|script| &script.relations);
            relations.filter(|relation| is_the_games(relation))
        };
        let named = || scripts.index.declared.get(&name).into_iter().flatten();
        let Some(relation) = named()
            .find(|relation| usize::from(relation.arity) == parsed.args.len())
            .or(named().next())
        else {
            self.complain(text.span(), format!("no script declares `{}`", parsed.name), |error| {
                let known = declared().filter_map(|relation| scripts.symbols.name(relation.name));
                let hint = "The game can change only what is declared as `world`, `location`, `actor`, `event` or `scene`.";
                error.suggest(&parsed.name, known).or_hint(hint)
            });
            return None;
        };
        self.name(&parsed.name);
        let checked = self.check(&parsed, relation, under, purpose);
        let (holder, args) =
            checked.map_err(|message| self.complain(text.span(), message, |error| error)).ok()?;
        for arg in &args {
            if let Argument::Plain(Value::Symbol(word)) = *arg {
                self.words.entry(word).or_insert(text.span());
            }
        }
        Some(Statement {
            text: text.get_ref().trim().to_owned(),
            holder,
            name,
            args,
            assignment: parsed.assignment,
        })
    }

    fn check(
        &mut self,
        parsed: &tooling::Statement,
        relation: &Relation,
        Under { location, routine_of }: Under,
        purpose: Purpose,
    ) -> Result<(Holder, Vec<Argument>), String> {
        let name = &parsed.name;
        if usize::from(relation.arity) != parsed.args.len() {
            return Err(format!(
                "`{name}` has {}, not {}",
                counted(relation.arity.into(), "argument"),
                parsed.args.len()
            ));
        }
        let index = &self.scripts.index;
        let args = parsed.args.iter().enumerate().map(|(position, arg)| {
            let place = index.is_a_place(relation.name, position).then(|| self.place(arg));
            place.flatten().map_or_else(|| self.argument(arg, location), Ok)
        });
        let args = args.collect::<Result<Vec<_>, _>>()?;
        let is_a_routines = index.of_routines.contains(&relation.name);
        let routine_of = routine_of.filter(|_| is_a_routines);
        let problem = match (relation.is_counter(), parsed.assignment, purpose) {
            (true, _, Purpose::Consume) => "is a counter, and only a fact can be consumed",
            (true, None, _) => "is a counter, so it needs `= number`, `+= number` or `-= number`",
            (false, Some(_), _) => "is a fact, and has no number",
            _ if purpose != Purpose::Consume && args.contains(&Argument::Any) => {
                "needs a value in place of `_`"
            }
            _ => match (relation.scope, location, routine_of, args.first()) {
                (Scope::World, ..) => return Ok((Holder::World, args)),
                (Scope::Actor, .., Some(&Argument::Entity(Entity::Actor(actor))))
                | (Scope::Scene, _, Some(actor), _) => {
                    return Ok((Holder::Actor(actor), args));
                }
                (Scope::Actor, ..) => {
                    "belongs to an actor, so its first argument must be one of this stage's actors"
                }
                (Scope::Scene, ..)
                    if is_a_routines && !index.of_scenes.contains(&relation.name) =>
                {
                    "belongs to a routine, and nothing here says whose; in an `[[event]]`, name the `actor`"
                }
                (Scope::Scene, ..) if purpose == Purpose::Begin => {
                    "belongs to a scene, and there is none yet; raise it with an `[[event]]`"
                }
                (_, Some(location), ..) => return Ok((Holder::Location(location), args)),
                (_, None, ..) => "belongs to a location, and nothing here says which",
            },
        };
        Err(format!("`{name}` {problem}"))
    }

    fn place(&self, arg: &tooling::Argument) -> Option<Argument> {
        let tooling::Argument::Name(name) = arg else { return None };
        self.locations.get(&folded(name)).copied().map(Argument::Place)
    }

    pub fn argument(
        &mut self,
        arg: &tooling::Argument,
        location: Option<usize>,
    ) -> Result<Argument, String> {
        Ok(match arg {
            tooling::Argument::Any => Argument::Any,
            tooling::Argument::Number(number) => Argument::Plain(Value::Number(*number)),
            tooling::Argument::Text(text) => {
                Arc::make_mut(&mut self.stage.texts).insert(TextId::new(text), text.clone());
                Argument::Plain(Value::Text(TextId::new(text)))
            }
            tooling::Argument::Name(name) => match self.find_entity(name, location)? {
                Some(entity) => Argument::Entity(entity),
                None => Argument::Plain(Value::Symbol(self.name(name))),
            },
        })
    }
}
