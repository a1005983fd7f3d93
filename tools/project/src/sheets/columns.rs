//! What the headings of a sheet of people or places mean.

use loiter_compiler::tooling::{Statement, closest, counted, folded, id_of, listed};
use loiter_runtime::bytecode::Scope;
use rustc_hash::FxHashSet;

use super::Listed;
use crate::file::{Mistake, Text};
use crate::scripts::Scripts;

pub(super) enum Column {
    /// One of the keys of a stage's entry, or an axis.
    Key(&'static str),
    Fact(FactColumn),
}

/// A column that is named after a fact or a counter, such as `home` or `stock(bread)`.
pub(super) struct FactColumn {
    pub name: String,
    /// What stands between the heading's brackets.
    pub arguments: Option<String>,
    pub content: Content,
}

/// What a cell under a fact's name holds.
#[derive(Clone, Copy)]
pub(super) enum Content {
    /// Yes or no.
    Truth,
    /// The last argument, or several for as many facts.
    Arguments,
    Number,
}

impl Column {
    pub fn all(
        headings: impl Iterator<Item = Text>,
        of: Listed,
        scripts: &Scripts,
    ) -> Result<Vec<Self>, Vec<Mistake>> {
        let (mut columns, mut mistakes, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for heading in headings {
            let key = folded(heading.get_ref());
            let column = match of.keys().iter().find(|known| **known == key) {
                _ if !seen.insert(key.clone()) => {
                    let message = format!("the column `{}` is given twice", heading.get_ref());
                    Err(Mistake::at(heading.span(), message))
                }
                Some(key) => Ok(Self::Key(key)),
                None => FactColumn::of(&heading, of, scripts).map(Self::Fact),
            };
            columns.extend(column.map_err(|mistake| mistakes.push(mistake)));
        }
        if mistakes.is_empty() { Ok(columns) } else { Err(mistakes) }
    }
}

impl FactColumn {
    fn of(heading: &Text, of: Listed, scripts: &Scripts) -> Result<Self, Mistake> {
        let (text, scope) = (heading.get_ref(), scope_of(of));
        let parsed = Statement::parse(text).ok().filter(|parsed| parsed.assignment.is_none());
        let found = parsed.and_then(|parsed| {
            let declared = scripts.index.declared.get(&id_of(&parsed.name))?;
            Some((parsed, declared.iter().find(|relation| relation.scope == scope)?))
        });
        let (Statement { name, args, .. }, relation) =
            found.ok_or_else(|| unknown(heading, of, scripts))?;
        // The first argument of an actor's fact is the row's own.
        let given = args.len() + usize::from(of == Listed::People);
        let content = match (usize::from(relation.arity).checked_sub(given), relation.is_counter())
        {
            (Some(0), true) => Content::Number,
            (Some(0), false) => Content::Truth,
            (Some(1), false) => Content::Arguments,
            _ => {
                let arity = counted(relation.arity.into(), "argument");
                let message = format!("`{name}` has {arity}, which does not fit this heading");
                let hint = "The row gives an actor's name, and the cell a counter's number or a fact's last argument. Put any others in the heading, as in `stock(bread)`.";
                return Err(Mistake::at(heading.span(), message).hint(hint));
            }
        };
        let brackets = text.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
        let arguments = brackets.filter(|_| !args.is_empty()).map(str::to_owned);
        Ok(Self { name, arguments, content })
    }

    /// The fact, as a stage file would have it.
    pub fn text(&self, owner: Option<&str>, last: Option<&str>) -> String {
        let args: Vec<&str> =
            [owner, self.arguments.as_deref(), last].into_iter().flatten().collect();
        if args.is_empty() {
            self.name.clone()
        } else {
            format!("{}({})", self.name, args.join(", "))
        }
    }
}

fn scope_of(listed: Listed) -> Scope {
    match listed {
        Listed::People => Scope::Actor,
        Listed::Places => Scope::Location,
    }
}

fn unknown(heading: &Text, of: Listed, scripts: &Scripts) -> Mistake {
    let relations = scripts.program.images().flat_map(|script| &script.relations);
    let facts = relations
        .filter(|it| it.scope == scope_of(of))
        .filter_map(|it| scripts.symbols.name(it.name));
    let typed = heading.get_ref().split('(').next().unwrap_or_default();
    let hint = match closest(typed, of.keys().iter().copied().chain(facts)) {
        Some(meant) => format!("Did you mean `{meant}`?"),
        None => format!(
            "It can have {}, and any fact or counter that a script declares as `{}`. For notes, name it `comment`.",
            listed(of.keys()),
            if of == Listed::People { "actor" } else { "location" }
        ),
    };
    let message = format!("a sheet of {} has no column `{}`", of.title(), heading.get_ref());
    Mistake::at(heading.span(), message).hint(hint)
}
