//! A condition outside any script, as a stage's expectations write them.
//!
//! It is compiled as the precondition of a made-up routine. A word that nothing knows would only make it
//! false for good, so every name is looked up first.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use loiter_runtime::Name;
use loiter_runtime::bytecode::{
    Constant, Kind, PROGRAM, Relation, SYMBOLS, Scope, Script, ScriptSymbols,
};
use rustc_hash::FxHashMap;

use crate::cell::{Cell, Origin, Span, trim};
use crate::compile::Compiler;
use crate::diagnostic::{Diagnostic, Severity, counted};
use crate::resolve::BuiltIn;
use crate::spelling::id_of;
use crate::syntax::{Call, Expr, ExprKind, Ident, parse_condition, parse_value};
use crate::table::Column;

/// The built-ins that need a scene or an actor's own rule.
const OF_SCENES: [&str; 11] = [
    "formation",
    "queue",
    "me",
    "waited",
    "anyOther",
    "here",
    "roleOf",
    "stateOf",
    "doing",
    "resumed",
    "rand",
];

/// A compiled condition. `T` is an actor, a prop or a location, in the asker's terms.
#[derive(Clone)]
pub struct Question<T> {
    /// The condition is the precondition of its first rule.
    pub script: Script,
    /// For finding the part that is false.
    pub symbols: ScriptSymbols,
    /// Each thing that it names, once.
    pub subjects: Vec<Subject<T>>,
    /// With a param in place of each of those.
    text: String,
}

/// Something that a question names.
#[derive(Clone)]
pub struct Subject<T> {
    /// What the name means.
    pub thing: T,
    /// As it was first written.
    pub spelling: String,
    /// The symbol that stands for it among the script's constants.
    pub stand_in: Name,
    /// Whether a number is read of it, which means nothing unless it is in the world.
    pub is_measured: bool,
}

/// What an argument has to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// An actor.
    Actor,
    /// A location.
    Place,
    /// Anything that has a position.
    Thing,
    /// A tag or an offer.
    Word,
    /// An actor, a prop, or else a word.
    Argument,
    /// A side of a comparison, which may be any of these.
    Value,
}

/// How the scripts declare a fact or a counter.
#[derive(Clone, Copy)]
pub struct Declared {
    /// Its scope, kind and arguments.
    pub relation: Relation,
    /// A bit for each argument that is a place.
    pub places: u16,
    /// For a need, how much it moves in an hour.
    pub rate: Option<f64>,
}

/// What is wrong with a question.
pub struct Objection {
    /// What is wrong.
    pub message: String,
    /// What to type.
    pub hints: Vec<String>,
}

/// Says what the names in a question mean.
pub trait Glossary {
    /// An actor, a prop or a location.
    type Thing: Copy + PartialEq;

    /// The fact or counter of this name.
    fn declared(&self, name: &str) -> Result<Declared, Objection>;

    /// `None` for a word that is known, and is only a word.
    fn thing(&self, name: &str, sort: Sort) -> Result<Option<Self::Thing>, Objection>;

    /// Whether a name with a capital is that of a thing, and not a variable.
    fn is_a_name(&self, name: &str, is_used_once: bool) -> Result<bool, Objection>;
}

struct Reader<'a, G: Glossary> {
    glossary: &'a G,
    /// How often each name with a capital is used.
    uses: FxHashMap<&'a str, usize>,
    declared: Vec<(&'a str, Declared)>,
    subjects: Vec<Subject<G::Thing>>,
    /// Where each subject is named.
    mentions: Vec<(Span, usize)>,
    is_inside_at: bool,
}

impl<T: Copy + PartialEq> Question<T> {
    /// Checks every name in a condition, and compiles it.
    pub fn compile(text: &str, glossary: &impl Glossary<Thing = T>) -> Result<Self, Objection> {
        Self::in_column(Column::Precondition, text, glossary)
    }

    /// The same for a number, which becomes the `SCORE` of its first rule.
    pub fn number(text: &str, glossary: &impl Glossary<Thing = T>) -> Result<Self, Objection> {
        Self::in_column(Column::Score, text, glossary)
    }

    fn in_column(
        column: Column,
        text: &str,
        glossary: &impl Glossary<Thing = T>,
    ) -> Result<Self, Objection> {
        let text = trim(text).replace(char::is_control, " ");
        let (cell, mut errors) = (Arc::new(Cell::on_line(&Origin::file(""), 1, "", &text)), vec![]);
        let parsed = match column {
            Column::Score => parse_value(&cell).map_err(|error| errors.push(error)).ok(),
            _ => parse_condition(&cell, &mut errors),
        };
        errors.first().map_or(Ok(()), |error| Err(Objection::of(error, str::to_owned)))?;
        let condition = parsed.ok_or_else(|| Objection::new("there is no condition here"))?;

        let (uses, declared, subjects, mentions) = Default::default();
        let mut reader =
            Reader { glossary, uses, declared, subjects, mentions, is_inside_at: false };
        reader.count_variables(&condition);
        reader.condition(&condition)?;
        let text = reader.with_params(&text);
        let build =
            Compiler::new().source("expectation.rules", reader.source(column, &text)).compile();
        let subjects = reader.subjects;
        if let Some(error) = build.diagnostics().iter().find(|it| it.severity() == Severity::Error)
        {
            return Err(Objection::of(error, |words| as_written(words, &subjects)));
        }
        let compiled = build.output().and_then(|output| {
            let script = PROGRAM.read(output.bytecode()).ok()?.scripts.pop()?;
            Some((script, SYMBOLS.read(output.symbols()).ok()?.scripts.pop()?))
        });
        let (script, symbols) = compiled.ok_or_else(|| Objection::new("this cannot be checked"))?;
        Ok(Self { script, symbols, subjects, text })
    }

    /// What a constant of its script stands for, if that is a subject.
    pub fn subject_of(&self, constant: &Constant) -> Option<&Subject<T>> {
        self.subjects.iter().find(|subject| *constant == Constant::Symbol(subject.stand_in))
    }

    /// A part that its symbols point at, as it was written.
    pub fn part(&self, span: Range<usize>) -> Option<String> {
        Some(as_written(self.text.get(span)?, &self.subjects))
    }
}

impl Objection {
    /// With no hint yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hints: Vec::new() }
    }

    /// Adds a hint, if there is one.
    pub fn hint(mut self, hint: impl Into<Option<String>>) -> Self {
        self.hints.extend(hint.into());
        self
    }

    fn of(error: &Diagnostic, reword: impl Fn(&str) -> String) -> Self {
        Self { message: reword(error.message()), hints: error.hints().map(reword).collect() }
    }
}

impl<'a, G: Glossary> Reader<'a, G> {
    fn count_variables(&mut self, expr: &'a Expr) {
        if let Some(name) = expr.variable() {
            *self.uses.entry(&name.text).or_default() += 1;
        }
        expr.children().iter().for_each(|child| self.count_variables(child));
    }

    fn condition(&mut self, expr: &'a Expr) -> Result<(), Objection> {
        match &expr.kind {
            ExprKind::All(_) | ExprKind::Either(_) | ExprKind::Not(_) => {
                expr.children().iter().try_for_each(|part| self.condition(part))
            }
            ExprKind::Call(call) => self.call(call),
            _ => self.value(expr, Sort::Value).map(drop),
        }
    }

    /// Gives the number of the subject, if it names one.
    fn value(&mut self, expr: &'a Expr, sort: Sort) -> Result<Option<usize>, Objection> {
        if let Some(name) = expr.bare_name() {
            return self.word(name, expr.variable().is_some(), sort);
        }
        match &expr.kind {
            ExprKind::Param(name) => {
                let message = format!("`${}` is a param, which only its script knows", name.text);
                return Err(Objection::new(message).hint("Write its value.".to_owned()));
            }
            ExprKind::Call(call) => self.call(call)?,
            _ => {
                for child in expr.children() {
                    self.value(child, Sort::Value)?;
                }
            }
        }
        Ok(None)
    }

    fn word(
        &mut self,
        name: &'a Ident,
        has_capital: bool,
        sort: Sort,
    ) -> Result<Option<usize>, Objection> {
        let text = name.text.as_str();
        if has_capital && !self.glossary.is_a_name(text, self.uses[text] == 1)? {
            return Ok(None);
        }
        if let Some(built_in) = BuiltIn::dotless(text).filter(|it| it.takes_no_arguments()) {
            return allowed(built_in).map(|()| None);
        }
        let is_a_number = |it: Declared| it.relation.is_counter() && it.relation.arity == 0;
        if matches!(sort, Sort::Argument | Sort::Value)
            && self.glossary.declared(text).is_ok_and(is_a_number)
        {
            return self.declare(text, 0).map(|_| None);
        }
        let Some(thing) = self.glossary.thing(text, sort)? else { return Ok(None) };
        let number = self.subjects.iter().position(|it| it.thing == thing).unwrap_or_else(|| {
            let (spelling, stand_in) = (text.to_owned(), id_of(&stand_in(self.subjects.len())));
            self.subjects.push(Subject { thing, spelling, stand_in, is_measured: false });
            self.subjects.len() - 1
        });
        self.mentions.push((name.span, number));
        Ok(Some(number))
    }

    fn call(&mut self, call: &'a Call) -> Result<(), Objection> {
        match BuiltIn::meant_by(call) {
            Some(built_in) => self.built_in(built_in, &call.args),
            // The compiler knows what might be meant.
            None if call.dotted => Ok(()),
            None => self.fact(&call.name.text, &call.args),
        }
    }

    fn fact(&mut self, name: &'a str, args: &'a [Expr]) -> Result<(), Objection> {
        let Declared { relation, places, .. } = self.declare(name, args.len())?;
        for (position, arg) in args.iter().enumerate() {
            let sort = match position {
                0 if relation.scope == Scope::Actor => Sort::Actor,
                _ if places >> position & 1 == 1 => Sort::Place,
                _ => Sort::Argument,
            };
            self.argument(arg, sort, relation.is_counter())?;
        }
        Ok(())
    }

    fn argument(&mut self, arg: &'a Expr, sort: Sort, is_measured: bool) -> Result<(), Objection> {
        if let Some(number) = self.value(arg, sort)? {
            self.subjects[number].is_measured |= is_measured;
        }
        Ok(())
    }

    fn built_in(&mut self, built_in: &BuiltIn, args: &'a [Expr]) -> Result<(), Objection> {
        allowed(built_in)?;
        let (sorts, is_measured): (&[_], _) = match (built_in.name, args) {
            ("count" | "oldest", [condition]) => return self.condition(condition),
            ("at", [place, inner]) => {
                self.argument(place, Sort::Place, false)?;
                let was_inside = std::mem::replace(&mut self.is_inside_at, true);
                return self.condition(inner).map(|()| self.is_inside_at = was_inside);
            }
            ("anyOf" | "closestOf", [kind, item, from @ ..]) => {
                if let Some(kind) = kind.bare_name() {
                    self.fact(&kind.text, std::slice::from_ref(item))?;
                }
                return from.iter().try_for_each(|from| self.argument(from, Sort::Thing, true));
            }
            ("any", _) => (&[Some(Sort::Actor)], false),
            ("where", _) => (&[Some(Sort::Actor), Some(Sort::Place)], false),
            ("hasTag", _) => (&[Some(Sort::Actor), Some(Sort::Word)], false),
            ("place", _) => (&[Some(Sort::Word), Some(Sort::Place)], false),
            ("near", [_, _]) => {
                let hint = "Write, say, `.near(X, 5, ana)`.".to_owned();
                return Err(Objection::new("this does not say near what").hint(hint));
            }
            ("near", _) => (&[Some(Sort::Actor), Some(Sort::Value), Some(Sort::Thing)], true),
            ("spot", _) => (&[Some(Sort::Thing), Some(Sort::Value), Some(Sort::Value)], true),
            ("distance" | "infrontOf" | "sees", _) => (&[Some(Sort::Thing); 2], true),
            // The compiler checks the emotion.
            ("feels" | "mood", _) => (&[Some(Sort::Actor), None, Some(Sort::Actor)], true),
            _ => (&[Some(Sort::Value); 3], false),
        };
        let mut sorted = args.iter().zip(sorts).filter_map(|(arg, sort)| Some((arg, (*sort)?)));
        sorted.try_for_each(|(arg, sort)| self.argument(arg, sort, is_measured))
    }

    fn declare(&mut self, name: &'a str, arguments: usize) -> Result<Declared, Objection> {
        let declared = self.glossary.declared(name)?;
        let Relation { scope, arity, .. } = declared.relation;
        if usize::from(arity) != arguments {
            let expected = counted(arity.into(), "argument");
            return Err(Objection::new(format!("`{name}` has {expected}, not {arguments}")));
        }
        match scope {
            Scope::Scene | Scope::Prop => {
                let message = format!("`{name}` belongs to one scene or routine, and ends with it");
                let hint =
                    "An expectation reads what is declared as `world`, `actor` or `location`.";
                return Err(Objection::new(message).hint(hint.to_owned()));
            }
            Scope::Location if !self.is_inside_at => {
                let message =
                    format!("`{name}` belongs to a location, and nothing here says which");
                return Err(
                    Objection::new(message).hint(format!("Write `.at(place, {name} ...)`."))
                );
            }
            Scope::Location | Scope::Actor | Scope::World => {}
        }
        if self.declared.iter().all(|known| known.1.relation.name != declared.relation.name) {
            self.declared.push((name, declared));
        }
        Ok(declared)
    }

    fn with_params(&mut self, text: &str) -> String {
        self.mentions.sort();
        let (mut rewritten, mut done) = (String::new(), 0);
        for &(span, number) in &self.mentions {
            _ = write!(rewritten, "{}${}", &text[done..span.start], stand_in(number));
            done = span.end;
        }
        rewritten + &text[done..]
    }

    fn source(&self, column: Column, condition: &str) -> String {
        let mut source = String::from("routine\n");
        for name in (0..self.subjects.len()).map(stand_in) {
            _ = writeln!(source, "param {name} = {name}");
        }
        for &(name, Declared { relation, rate, .. }) in &self.declared {
            let args = vec!["x"; relation.arity.into()].join(", ");
            let head = if args.is_empty() { name.to_owned() } else { format!("{name}({args})") };
            let scope = match relation.scope {
                Scope::Actor => "actor",
                Scope::Location => "location",
                Scope::World | Scope::Scene | Scope::Prop => "world",
            };
            _ = match (relation.kind, rate) {
                (Kind::Counter { unchanged }, Some(rate)) => {
                    let way = if rate < 0.0 { "falling" } else { "rising" };
                    writeln!(source, "need {head} = {unchanged} {way} {}", rate.abs())
                }
                (Kind::Counter { unchanged }, None) => {
                    writeln!(source, "{scope} {head} = {unchanged}")
                }
                (Kind::Fact | Kind::Event, _) => writeln!(source, "{scope} {head}"),
            };
        }
        let key = if column == Column::Score { "Score" } else { "Pre" };
        source + &format!("\nRule:\n  {key}: {condition}\n  Action: .wait\n")
    }
}

fn allowed(built_in: &BuiltIn) -> Result<(), Objection> {
    if !OF_SCENES.contains(&built_in.name) {
        return Ok(());
    }
    let message = format!("`.{}` means something only in a rule", built_in.name);
    let hint = "Name the actor, and ask `.where` it is, or about a fact that its rules add.";
    Err(Objection::new(message).hint(hint.to_owned()))
}

/// The name of a subject's param, and its value too. None is the start of another.
fn stand_in(number: usize) -> String {
    format!("subject_{number}_of_a_question")
}

fn as_written<T>(text: &str, subjects: &[Subject<T>]) -> String {
    subjects.iter().enumerate().fold(text.to_owned(), |text, (number, subject)| {
        let name = stand_in(number);
        text.replace(&format!("${name}"), &subject.spelling).replace(&name, &subject.spelling)
    })
}
