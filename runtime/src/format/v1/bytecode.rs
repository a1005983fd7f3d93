//! The content of a bytecode file of version 1. A script's checksum is that of its encoding.

use serde::{Deserialize, Serialize};

pub(crate) type Name = u32;
pub(crate) type Address = u32;
pub(crate) type Slot = u8;

#[derive(Serialize, Deserialize)]
pub(crate) struct Image {
    pub scripts: Vec<Script>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Script {
    pub name: Name,
    pub constants: Vec<Constant>,
    pub relations: Vec<Relation>,
    pub roles: Vec<Role>,
    pub states: Vec<Name>,
    pub rules: Vec<Rule>,
    pub index: Vec<Span>,
    pub listed: Vec<u16>,
    pub start: Vec<Step>,
    pub when: Vec<Address>,
    pub never: Vec<Address>,
    pub possible: Vec<Address>,
    pub cooldown: Option<Formula>,
    pub lines: Vec<Line>,
    pub temper: Temper,
    pub code: Vec<Instruction>,
    pub terms: Vec<Term>,
    pub changes: Vec<Change>,
    pub cell_starts: Vec<(Address, u32)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Constant {
    Number(f64),
    Symbol(Name),
    Text(String),
    Line { id: String, text: String },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Line {
    pub text: u32,
    pub condition: Option<Address>,
    pub specificity: u16,
    pub cooldown_seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Prompt {
    pub group: Name,
    pub lines: Span,
    pub args: Span,
    pub into: Slot,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Temper {
    pub goals: Vec<(u16, bool)>,
    pub liking: Option<u16>,
    pub fading: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Relation {
    pub name: Name,
    pub arity: u8,
    pub scope: Scope,
    pub kind: Kind,
    pub declared: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Scope {
    Scene,
    Prop,
    Location,
    Actor,
    World,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Kind {
    Fact,
    Event,
    Counter { unchanged: f64 },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Role {
    pub name: Name,
    pub cell: u32,
    pub min: u16,
    pub max: Option<u16>,
    pub tags: Vec<(Name, bool)>,
    pub start: u16,
    pub join: bool,
    pub rejoin_seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rule {
    pub name: Option<Name>,
    pub cell: u32,
    pub precondition: Option<Address>,
    pub target: Option<Slot>,
    pub weight: Option<Formula>,
    pub score: Option<Formula>,
    pub prompt: Option<Prompt>,
    pub interrupt: bool,
    pub fire: Step,
    pub cooldown: Option<Seconds>,
    pub action: Action,
    pub modifiers: Vec<Call>,
    pub kept: Vec<Slot>,
    pub until: Option<Address>,
    pub only_while: Option<Address>,
    pub finish: Step,
    pub next_state: Option<u16>,
    pub fail_state: Option<u16>,
    pub terminate: Terminate,
    pub retry_seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Action {
    None,
    Wait(Option<Seconds>),
    Play(Call),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Call {
    pub name: Name,
    pub args: Span,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Seconds {
    pub value: Operand,
    pub cell: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Formula {
    pub code: Option<Address>,
    pub result: Operand,
    pub cell: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Terminate {
    No,
    Actor,
    Scene,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Step {
    pub values: Option<Address>,
    pub removals: Span,
    pub additions: Span,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Change {
    pub relation: u16,
    pub args: Span,
    pub edit: Edit,
    pub cell: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Edit {
    Remove,
    Add,
    Set(Operand),
    Increase(Operand),
    Decrease(Operand),
    Appraise { details: Span, is_absolute: bool },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u16,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Operand {
    Slot(Slot),
    Constant(u32),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Term {
    Any,
    Bind(Slot),
    Is(Operand),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Instruction {
    Accept,
    Jump { to: Address },
    Either { or: Address },
    Not { end: Address },
    Count { into: Slot, end: Address },
    Tally { values: Span },
    Each { relation: u16, args: Span },
    Has { relation: u16, args: Span, expected: bool },
    Oldest { relation: u16, args: Span },
    AnyOf { relation: u16, item: Term, draw: u16 },
    ClosestOf { relation: u16, item: Term, from: Operand },
    AnyActor { actor: Term, but_me: bool, draw: u16 },
    Describe { by: Trait, args: Span },

    Compare { how: Comparison, left: Operand, right: Operand },
    CompareClock { how: Comparison, left: Operand, right: Operand, slope: i16 },
    InFront { entity: Operand, of: Operand },

    Copy { into: Slot, value: Operand },
    Clear { slot: Slot },
    Unify { slot: Slot, value: Operand },
    Compute { how: Arithmetic, into: Slot, left: Operand, right: Operand },
    Abs { into: Slot, value: Operand },
    Floor { into: Slot, value: Operand },
    Rand { into: Slot, low: Operand, high: Operand, draw: u16 },
    Distance { into: Slot, from: Operand, to: Operand },
    Counter { into: Slot, relation: u16, args: Span },
    Now { into: Slot },
    Waited { into: Slot },
    Feeling { into: Slot, which: u8, args: Span },
    Fading { sides: Span },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Trait {
    Role,
    State,
    Tag,
    Action,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Power,
    Logistic,
}
