//! Resolves the table of declarations, but for its params and includes.

use std::sync::Arc;

use loiter_formatter::Grammar;
use loiter_runtime::bytecode::{Kind, Scope};

use super::built_ins::BuiltIn;
use super::plain_cells::bad_value;
use super::values::{Lowering, Setting};
use super::variables::Variables;
use super::{Merged, Outcome, Resolver, Stop};
use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic, counted, listed};
use crate::ir::{Relation, Scoped, Script};
use crate::names::Word;
use crate::syntax::{Assignment, Call, Expr, ExprKind, Item};
use crate::table::{Column, Declaration, Record, Table};

impl<'r> Resolver<'r> {
    /// Takes in the declared facts, counters, props and actions.
    pub(super) fn declare_names(&mut self, merged: &Merged) {
        let records = merged.by_precedence.iter().flat_map(|document| document.records());
        for record in records.filter(|record| record.table == Table::Declarations) {
            let declared = self.declare(record);
            self.incomplete |= self.recover(declared).is_none();
        }
    }

    /// Takes in what says how a scene starts and ends, and what must hold in it.
    pub(super) fn scene_declarations(&mut self, merged: &Merged, script: &mut Script) {
        let rule_names = script.rules.iter().filter_map(|rule| rule.name).collect();
        for (kind, cell) in merged.entries.iter().filter_map(|entry| entry.record()?.declaration())
        {
            let (conditions, setting) = match kind {
                Declaration::When => (&mut script.when, Setting::When),
                Declaration::Never => (&mut script.never, Setting::Scene),
                Declaration::Possible => (&mut script.possible, Setting::Scene),
                Declaration::Allow => {
                    let allowances = self.allowances(cell, &rule_names, script);
                    script.allowances.extend(allowances);
                    continue;
                }
                Declaration::Start => {
                    let facts = self.scoped(cell, Setting::Scene, |cell| {
                        cell.each(usize::MAX, Lowering::start_fact)
                    });
                    script.start.extend(facts.into_iter().flat_map(|facts| facts.content));
                    continue;
                }
                _ => continue,
            };
            conditions.extend(self.scoped(cell, setting, |cell| cell.condition()));
        }
        for cell in self.given_once(merged, Declaration::Cooldown, "the cooldown") {
            let cooldown = self.scoped(cell, Setting::Scene, |cell| cell.amount());
            script.cooldown = script.cooldown.take().or(cooldown);
        }
        for cell in self.given_once(merged, Declaration::Closing, "the time for closing") {
            let seconds = self.closing_seconds(cell);
            script.closing_seconds = script.closing_seconds.or(self.recover(seconds));
        }
        for cell in self.given_once(merged, Declaration::Language, "the language") {
            let code = self.recover(language(cell));
            script.language = script.language.take().or(code);
        }
    }

    /// Each file's value for something that it may declare only once. The includer's comes first.
    pub(super) fn given_once<'m>(
        &mut self,
        merged: &'m Merged,
        kind: Declaration,
        what: &str,
    ) -> Vec<&'m Arc<Cell>> {
        let mut firsts = Vec::new();
        for document in &merged.by_precedence {
            let declared = document.records().filter_map(Record::declaration);
            let mut cells = declared.filter(|found| found.0 == kind).map(|found| found.1);
            let Some(first) = cells.next() else { continue };
            self.report.extend(cells.map(|second| {
                Diagnostic::new(Code::Duplicate, second.whole(), format!("{what} is given twice"))
                    .also(first.whole(), "the first")
            }));
            firsts.push(first);
        }
        firsts
    }

    fn closing_seconds(&mut self, cell: &Arc<Cell>) -> Outcome<f64> {
        const A_DAY: f64 = 86_400.0;
        let seconds = self.seconds(cell)?;
        if seconds == 0.0 || seconds > A_DAY {
            let error = bad_value(cell.whole(), "`closing` must be above 0, and at most a day");
            return Err(error.hint("It is a number of seconds. Write, say, `60`.").into());
        }
        Ok(seconds)
    }

    /// `arguments` is `None` where only the name matters.
    pub(super) fn check_action(
        &self,
        name: Word,
        arguments: Option<usize>,
        spot: &Spot,
    ) -> Outcome<()> {
        let spelling = self.names.spelling(name);
        match (self.actions.get(&name), arguments) {
            (None, _) if !self.actions.is_empty() => Err(self.undeclared(|| {
                let error = Diagnostic::new(
                    Code::UnknownAction,
                    spot.clone(),
                    format!("the action `{spelling}` is not declared"),
                );
                let error = if spelling.eq_ignore_ascii_case("wait") {
                    error.hint("Did you mean `.wait`?")
                } else {
                    error
                };
                error
                    .suggest(spelling, self.some_of(&self.actions))
                    .or_hint("If the game can play it, declare it with `action`.")
            })),
            (Some(forms), Some(given)) if forms.iter().all(|(arity, _)| *arity != given) => {
                let expected = counted(forms[0].0, "argument");
                let message = format!(
                    "the action `{spelling}` has {} here, but is declared with {expected}",
                    counted(given, "argument")
                );
                Err(Diagnostic::new(Code::ArgumentCount, spot.clone(), message)
                    .also(forms[0].1.clone(), expected)
                    .into())
            }
            _ => Ok(()),
        }
    }

    fn scoped<T>(
        &mut self,
        cell: &Arc<Cell>,
        setting: Setting,
        resolve: impl FnOnce(&mut Lowering<'_, 'r>) -> Outcome<T>,
    ) -> Option<Scoped<T>> {
        let mut variables = Variables::default();
        let content = resolve(&mut self.lowering(cell, setting, &mut variables));
        Some(Scoped { content: self.recover(content)?, variables: variables.all })
    }

    fn declare(&mut self, record: &Record) -> Outcome<()> {
        let word = record.get(Column::Declare).and_then(|word| Declaration::of(&word.text));
        if let Some(kind @ (Declaration::Routine | Declaration::Director)) = word {
            return self.declare_routine(record, kind);
        }
        let (kind, cell) = record.declaration().ok_or_else(|| half_a_declaration(record))?;
        let (scope, fact) = match kind {
            Declaration::Prop => (Scope::Prop, Kind::Fact),
            Declaration::Scene => (Scope::Scene, Kind::Fact),
            Declaration::Location => (Scope::Location, Kind::Fact),
            Declaration::Actor => (Scope::Actor, Kind::Fact),
            Declaration::World => (Scope::World, Kind::Fact),
            Declaration::Event => (Scope::Scene, Kind::Event),
            Declaration::Action => {
                return self.each_declared(cell, |cell, item| cell.declare_action(item));
            }
            Declaration::Goal | Declaration::Maintain | Declaration::Liking => {
                return self
                    .each_declared(cell, |cell, item| cell.declare_feeling_counter(item, kind));
            }
            Declaration::Need => return self.declare_needs(cell),
            Declaration::Fading => return self.declare_fading(cell),
            _ => return Ok(()),
        };
        self.each_declared(cell, |cell, item| cell.declare_relation(item, scope, fact))
    }

    pub(super) fn each_declared(
        &mut self,
        cell: &Arc<Cell>,
        declare: impl Fn(&mut Lowering<'_, 'r>, &Item) -> Outcome<()>,
    ) -> Outcome<()> {
        self.lowering(cell, Setting::Constant, &mut Variables::default())
            .each(usize::MAX, declare)
            .map(drop)
    }
}

impl Lowering<'_, '_> {
    /// Each has variables of its own, so that a list of any length stays within the limit on them.
    fn start_fact(&mut self, item: &Item) -> Outcome<Scoped<crate::ir::Change>> {
        let change = self.addition(item);
        let variables = std::mem::take(self.variables).all;
        change.map(|content| Scoped { variables, content })
    }

    fn declare_action(&mut self, item: &Item) -> Outcome<()> {
        let call = self.own_name(item, "an action, such as `sit(chair)`")?;
        let (spot, arity) = (self.spot(item.head.span), self.parameters(call)?);
        let name = self.resolver.names.intern(&call.name.text, &spot);
        self.resolver.actions.entry(name).or_default().push((arity, spot));
        Ok(())
    }

    pub fn declare_relation(&mut self, item: &Item, scope: Scope, fact: Kind) -> Outcome<()> {
        let spot = self.spot(item.span());
        let bad =
            |message: &str, hint: &str| Err(bad_value(spot.clone(), message).hint(hint).into());
        let (name, arity) = match &item.head.kind {
            ExprKind::Call(call) if call.dotted || BuiltIn::meant_by(call).is_some() => {
                return bad(
                    "this is the name of a built-in",
                    "Choose another name, without a dot.",
                );
            }
            ExprKind::Call(call) => {
                (self.resolver.names.intern(&call.name.text, &spot), self.parameters(call)?)
            }
            _ => (self.resolver.name(self.cell, &item.head)?, 0),
        };
        let kind = match &item.assignment {
            None => fact,
            Some(_) if scope == Scope::Prop || fact == Kind::Event => {
                return bad(
                    "a prop or an event has no number",
                    "Counters are declared as `scene`, `location`, `actor` or `world`.",
                );
            }
            Some((Assignment::Set, value)) => {
                Kind::Counter { unchanged: self.resolver.constant_number(self.cell, value)? }
            }
            Some(_) => {
                return bad("a counter is declared with a plain `=`", "Write, say, `cups = 3`.");
            }
        };
        let arity = match (scope, arity) {
            (Scope::Prop, 0 | 1) => 1,
            (Scope::Prop, _) => {
                return bad("a kind of prop is just a name", "Write, say, `chair`.");
            }
            (Scope::Actor, 0) => {
                return bad("an actor's fact names that actor first", "Write, say, `tired(who)`.");
            }
            _ => arity,
        };
        let is_a_place = |arg: &Expr| {
            arg.bare_name().is_some_and(|word| word.text.eq_ignore_ascii_case("place"))
        };
        let places = (0..u16::BITS).zip(item.head.children()).filter(|(_, arg)| is_a_place(arg));
        self.resolver.add_declared(Relation {
            place_arguments: places.fold(0, |set, (position, _)| set | 1 << position),
            name,
            arity,
            scope,
            kind,
            declared: true,
            is_guessed_prop: false,
            spot,
        })
    }

    /// How many arguments a declaration has. They are only words for the reader.
    fn parameters(&self, call: &Call) -> Outcome<usize> {
        match call
            .args
            .iter()
            .find(|arg| arg.bare_name().is_none() && !matches!(arg.kind, ExprKind::Wildcard))
        {
            None => Ok(call.args.len()),
            Some(arg) => Err(bad_value(
                self.spot(arg.span),
                "in a declaration, an argument is just a word that says what goes there",
            )
            .hint("Write, say, `stock(item)`. To raise a fact when the scene starts, use `start`.")
            .into()),
        }
    }
}

impl Resolver<'_> {
    /// The first declaration of a name wins, and later ones must agree with it.
    fn add_declared(&mut self, relation: Relation) -> Outcome<()> {
        let Some(id) = self.relations.find(relation.name) else {
            return Ok(self.relations.add(relation).map(drop)?);
        };
        self.relations.note_places(id, relation.place_arguments);
        let winner = &self.relations[id];
        winner.check_same(&relation, self.names)?;
        if winner.kind != relation.kind && winner.spot.cell.origin == relation.spot.cell.origin {
            let message = format!(
                "the counter `{}` is given two first values",
                self.names.spelling(relation.name)
            );
            return Err(Diagnostic::new(Code::Duplicate, relation.spot, message)
                .also(winner.spot.clone(), "the first")
                .hint("A counter starts at one value whatever its arguments. Set single ones with `start`.")
                .into());
        }
        Ok(())
    }
}

fn language(cell: &Arc<Cell>) -> Outcome<String> {
    let unknown = || {
        bad_value(cell.whole(), format!("`{}` is not the code of a language", cell.text))
            .hint("Write, say, `en`, `cs`, `ja` or `pt-BR`.")
    };
    Ok(Grammar::of(&cell.text).map(|_| cell.text.clone()).ok_or_else(unknown)?)
}

fn half_a_declaration(record: &Record) -> Stop {
    let kinds = format!("The kinds are {}.", listed(Declaration::WORDS));
    Stop::Error(match record.get(Column::Declare) {
        Some(word) if Declaration::of(&word.text).is_none() => Diagnostic::new(
            Code::UnknownDeclaration,
            word.whole(),
            format!("`{}` is not a kind of declaration", word.text),
        )
        .suggest(&word.text, Declaration::WORDS)
        .or_hint(kinds),
        _ if record.damaged => return Stop::Quietly,
        Some(word) => bad_value(word.whole(), format!("this `{}` has no value", word.text)),
        None => bad_value(record.anchor.whole(), "nothing under `DECLARE` says what this is")
            .hint(kinds),
    })
}
