//! Checks the facts that a stage file speaks of against what its scripts declare.

use std::sync::Arc;

use loiter_compiler::tooling::{self, counted, id_of};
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

impl Reader<'_> {
    /// Those that have no mistake. `location` is the one that the file puts them under.
    pub fn statements(
        &mut self,
        texts: &[Text],
        location: Option<usize>,
        purpose: Purpose,
    ) -> Vec<Statement> {
        let location = location.or((self.stage.locations.len() == 1).then_some(0));
        texts.iter().filter_map(|text| self.statement(text, location, purpose)).collect()
    }

    fn statement(
        &mut self,
        text: &Text,
        location: Option<usize>,
        purpose: Purpose,
    ) -> Option<Statement> {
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
        let checked = self.check(&parsed, relation, location, purpose);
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
        location: Option<usize>,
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
        let args = parsed
            .args
            .iter()
            .map(|arg| self.argument(arg, location))
            .collect::<Result<Vec<_>, _>>()?;
        let problem = match (relation.is_counter(), parsed.assignment, purpose) {
            (true, _, Purpose::Consume) => "is a counter, and only a fact can be consumed",
            (true, None, _) => "is a counter, so it needs `= number`, `+= number` or `-= number`",
            (false, Some(_), _) => "is a fact, and has no number",
            _ if purpose != Purpose::Consume && args.contains(&Argument::Any) => {
                "needs a value in place of `_`"
            }
            _ => match (relation.scope, location, args.first()) {
                (Scope::World, ..) => return Ok((Holder::World, args)),
                (Scope::Actor, _, Some(&Argument::Entity(Entity::Actor(actor)))) => {
                    return Ok((Holder::Actor(actor), args));
                }
                (Scope::Actor, ..) => {
                    "belongs to an actor, so its first argument must be one of this stage's actors"
                }
                (Scope::Scene, ..) if purpose == Purpose::Begin => {
                    "belongs to a scene, and there is none yet; raise it with an `[[event]]`"
                }
                (_, Some(location), _) => return Ok((Holder::Location(location), args)),
                (_, None, _) => "belongs to a location, and nothing here says which",
            },
        };
        Err(format!("`{name}` {problem}"))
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
