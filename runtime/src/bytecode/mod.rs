//! The file formats, shared with the compiler of the same version.
//!
//! **Not part of the public API.** The bytes are a promise; these types are not. Fields and variants
//! are encoded by position, so any change but a new last variant needs a new format version. No type
//! contains itself, which keeps the decoder's stack shallow.
#![allow(missing_docs, reason = "fields are documented where their names do not suffice")]

mod container;
mod debug;
mod fingerprint;
mod instruction;
mod validate;

use std::mem::discriminant;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use crate::feelings::MOODS;
pub use crate::name::fold_case;
pub use container::{Format, LANGUAGE, PROGRAM, SYMBOLS, checksum};
pub(crate) use container::{LANGUAGE_V1, LargeFormat, append, checked};
pub use debug::{
    CellSymbol, PartSymbol, RuleSymbol, ScriptSymbols, SymbolImage, cell_address, describe_place,
};
pub use instruction::{Address, Arithmetic, Comparison, Instruction, Operand, Slot, Term, Trait};
pub(crate) use validate::validate;

use crate::name::{Name, TextId};
use crate::value::Value;

/// The slot that holds `.me`.
pub const ME: Slot = 0;
/// The index of `closing` among a script's states.
pub const CLOSING: u16 = 0;

/// The content of a bytecode file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub scripts: Vec<Script>,
}

/// The content of a language file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LanguageImage {
    /// Each line's id, and its translation.
    pub lines: Vec<(String, String)>,
    /// The words of each text that is no line, and its translation.
    pub texts: Vec<(String, String)>,
}

/// One script with all that it includes. It refers to nothing outside itself but by [`Name`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub name: Name,
    pub constants: Vec<Constant>,
    /// Those of scope [`Scope::Scene`] come first.
    pub relations: Vec<Relation>,
    pub roles: Vec<Role>,
    pub states: Vec<Name>,
    pub rules: Vec<Rule>,
    /// For each role: a span of `listed` for each state, then one for the rules of state `any`.
    pub index: Vec<Span>,
    /// Rule numbers, ascending within each span of `index`.
    pub listed: Vec<u16>,
    pub start: Vec<Step>,
    pub when: Vec<Address>,
    pub never: Vec<Address>,
    pub possible: Vec<Address>,
    pub cooldown: Option<Formula>,
    /// Group by group, and in each the most specific first.
    pub lines: Vec<Line>,
    pub temper: Temper,
    pub code: Vec<Instruction>,
    pub terms: Vec<Term>,
    pub changes: Vec<Change>,
    /// Where each cell's code begins, and that cell's number, ascending by address.
    pub cell_starts: Vec<(Address, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    Number(f64),
    Symbol(Name),
    Text(String),
    /// A text that is known by its id, and not by its words.
    Line {
        id: String,
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Among the constants.
    pub text: u32,
    /// It finds the group's arguments in slots 1, 2, ...
    pub condition: Option<Address>,
    pub specificity: u16,
    pub cooldown_seconds: f64,
}

/// A rule's call for one of the lines of a group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub group: Name,
    pub lines: Span,
    pub args: Span,
    pub into: Slot,
}

/// What a script says about feelings. Its relations are counters of actors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Temper {
    /// Each goal's utility, and whether it is a maintenance goal.
    pub goals: Vec<(u16, bool)>,
    pub liking: Option<u16>,
    /// What is left of a feeling after a second.
    pub fading: Option<f64>,
}

/// All the facts, or all the values of a counter, that share a name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    pub name: Name,
    pub arity: u8,
    pub scope: Scope,
    pub kind: Kind,
    /// The game may change only what is declared.
    pub declared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scope {
    Scene,
    Prop,
    Location,
    Actor,
    World,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Fact,
    Event,
    Counter { unchanged: f64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Role {
    pub name: Name,
    pub cell: u32,
    pub min: u16,
    pub max: Option<u16>,
    /// Each tag, and whether an actor must have it or lack it.
    pub tags: Vec<(Name, bool)>,
    pub start: u16,
    pub join: bool,
    pub rejoin_seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub name: Option<Name>,
    pub cell: u32,
    pub precondition: Option<Address>,
    /// The slot of the action's first argument, if that could be an entity.
    pub target: Option<Slot>,
    pub weight: Option<Formula>,
    pub score: Option<Formula>,
    pub prompt: Option<Prompt>,
    pub interrupt: bool,
    /// Its values include those of the action, the modifiers and the cooldown.
    pub fire: Step,
    pub cooldown: Option<Seconds>,
    pub action: Action,
    pub modifiers: Vec<Call>,
    /// The slots that are read again after the firing.
    pub kept: Vec<Slot>,
    pub until: Option<Address>,
    pub only_while: Option<Address>,
    pub finish: Step,
    pub next_state: Option<u16>,
    pub fail_state: Option<u16>,
    pub terminate: Terminate,
    pub retry_seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    None,
    Wait(Option<Seconds>),
    Play(Call),
}

/// An action or modifier, with its arguments in `terms`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub name: Name,
    pub args: Span,
}

/// A length of time, and the cell to blame if it turns out to be no number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seconds {
    pub value: Operand,
    pub cell: u32,
}

/// Code that works out a number, and where the number is then.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    pub code: Option<Address>,
    pub result: Operand,
    pub cell: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Terminate {
    No,
    Actor,
    Scene,
}

/// Code that works out values, then the changes that use them. Both happen, or neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub values: Option<Address>,
    pub removals: Span,
    pub additions: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub relation: u16,
    pub args: Span,
    pub edit: Edit,
    pub cell: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Remove,
    Add,
    Set(Operand),
    Increase(Operand),
    Decrease(Operand),
    /// Of a goal. The terms are the congruence, the cause and the certainty.
    Appraise {
        details: Span,
        is_absolute: bool,
    },
}

/// A stretch of one of a script's arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub len: u16,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        let start = self.start as usize;
        start..start.wrapping_add(usize::from(self.len))
    }
}

impl Constant {
    pub fn value(&self) -> Value {
        match self {
            Self::Number(number) => Value::Number(*number),
            Self::Symbol(name) => Value::Symbol(*name),
            Self::Text(text) => Value::Text(TextId::new(text)),
            Self::Line { id, .. } => Value::Text(TextId::of_line(id)),
        }
    }
}

impl Line {
    pub fn is_always_ready(&self) -> bool {
        self.condition.is_none() && self.cooldown_seconds == 0.0
    }
}

impl Action {
    /// Its name, if it is one that the game plays.
    pub fn name(&self) -> Option<Name> {
        if let Self::Play(call) = self { Some(call.name) } else { None }
    }
}

impl Relation {
    pub fn is_counter(&self) -> bool {
        matches!(self.kind, Kind::Counter { .. })
    }

    /// That of a kind of prop.
    pub fn of_props(kind: Name) -> Self {
        Self { name: kind, arity: 1, scope: Scope::Prop, kind: Kind::Fact, declared: true }
    }

    /// The words of one of its rows: the arguments, and a counter's value. Never none.
    pub fn width(&self) -> usize {
        (usize::from(self.arity) + usize::from(self.is_counter())).max(1)
    }

    /// Whether the name means one thing throughout a build.
    pub fn is_shared(&self) -> bool {
        matches!(self.scope, Scope::Location | Scope::Actor | Scope::World)
    }

    /// Whether the rows of one would do for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.scope, self.arity, discriminant(&self.kind))
            == (other.scope, other.arity, discriminant(&other.kind))
    }

    /// Whether two scripts may both use this name, one as `self` and one as `other`.
    pub fn agrees_with(&self, other: &Self) -> bool {
        !(self.is_shared() || other.is_shared()) || self.is_like(other)
    }
}

impl Script {
    /// The rules of `role` that name `state`, or for `None` those of state `any`.
    #[inline]
    pub fn rules_for(&self, role: usize, state: Option<u16>) -> &[u16] {
        let states = self.states.len();
        &self.listed[self.index[role * (states + 1) + state.map_or(states, usize::from)].range()]
    }

    /// The instructions from `entry` to the first `Accept` that no jump leads past.
    pub fn code_from(&self, entry: Address) -> impl Iterator<Item = (Address, Instruction)> {
        let (mut furthest, mut is_over) = (entry, false);
        let code = (entry..).zip(self.code[entry as usize..].iter().copied());
        code.take_while(move |&(address, instruction)| {
            let goes_on = !is_over;
            match instruction {
                Instruction::Jump { to }
                | Instruction::Either { or: to }
                | Instruction::Not { end: to }
                | Instruction::Count { end: to, .. } => furthest = furthest.max(to),
                Instruction::Accept | Instruction::Tally { .. } => is_over = address >= furthest,
                _ => {}
            }
            goes_on
        })
    }

    /// The number of the cell from which the instruction at `address` was made.
    pub fn cell_at(&self, address: Address) -> u32 {
        let after = self.cell_starts.partition_point(|&(start, _)| start <= address);
        self.cell_starts[..after].last().map_or(0, |&(_, cell)| cell)
    }
}
