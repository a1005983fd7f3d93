//! A script with its includes merged, its names looked up and its conditions in running order.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use loiter_runtime::bytecode::{
    Arithmetic, Comparison, DayReading, Kind, Length, Rate, Rename, Scope, Sense, Terminate, Trait,
};
use rustc_hash::FxHashMap;

use crate::cell::{Cell, Origin, Span, Spot};
use crate::diagnostic::{Code, Diagnostic};
use crate::names::Word;
use crate::syntax::Assignment;
use crate::table::Column;
use crate::tuning::WrittenParam;

/// An index into a script's relations.
pub(crate) type RelationId = usize;
/// An index into a rule's variables.
pub(crate) type VariableId = usize;
/// A bit for each of a rule's variables.
pub(crate) type VariableSet = u128;

pub(crate) struct Script {
    pub name: Word,
    pub origin: Arc<Origin>,
    /// The sheets whose workbook has several scripts.
    pub shared_sheets: Vec<Arc<Origin>>,
    pub relations: Vec<Relation>,
    pub roles: Vec<Role>,
    pub rules: Vec<Rule>,
    pub start: Vec<Scoped<Change>>,
    pub when: Vec<Scoped<Condition>>,
    pub never: Vec<Scoped<Condition>>,
    pub possible: Vec<Scoped<Condition>>,
    pub cooldown: Option<Scoped<Formula>>,
    pub closing_seconds: Option<f64>,
    pub lines: Vec<Line>,
    pub language: Option<String>,
    pub emotions: Emotions,
    pub lives: Lives,
    pub renames: Vec<Rename>,
    pub params: Vec<WrittenParam>,
    /// The errors for its own rows of `renamed` that lead nowhere. They count unless it is included.
    pub idle_renames: Vec<Diagnostic>,
    pub closing: Word,
    /// Its own file or sheet and those that it includes, each with its rank. The lower wins.
    pub precedence: FxHashMap<Arc<Origin>, usize>,
    pub allowances: Vec<Allowance>,
    /// Those that were found while its names were looked up.
    pub warnings: Vec<Diagnostic>,
}

pub(crate) struct Line {
    pub id: String,
    /// Whether the writer gave it that id.
    pub is_named: bool,
    pub group: Word,
    /// The cell that names the group, here or above.
    pub group_cell: Arc<Cell>,
    /// So many of its first variables are the group's arguments.
    pub arity: usize,
    pub variables: Vec<Variable>,
    pub condition: Option<Condition>,
    pub cooldown: f64,
    pub is_mixed: bool,
    /// One of the group's arguments. With none, it is whoever asked for the line.
    pub speaker: Option<VariableId>,
    /// The group of the next line.
    pub then: Option<(Call, Spot)>,
    pub text: String,
    pub cell: Arc<Cell>,
    pub comments: Vec<String>,
    /// If its `GROUP` is blank: that of a commented-out line just above it.
    pub commented_out: Option<(String, Arc<Cell>)>,
}

/// A rule's `.line`.
pub(crate) struct Prompt {
    pub group: Word,
    pub args: Vec<Value>,
    /// The variable that stands for the line.
    pub into: VariableId,
}

/// What a script declares about feelings.
#[derive(Default)]
pub(crate) struct Emotions {
    /// Each with whether it is a maintenance goal.
    pub goals: Vec<(RelationId, bool)>,
    pub liking: Option<RelationId>,
    pub fading: Option<(f64, Spot)>,
}

/// What a script says about life between scenes.
#[derive(Default)]
pub(crate) struct Lives {
    /// Whether it has anything about routines, places, the day or pauses.
    pub are_used: bool,
    pub is_routine: bool,
    pub is_director: bool,
    /// Whether it has a `.near`, and so reaches actors outside its scene.
    pub looks_around: bool,
    pub offers: Vec<(Word, Spot)>,
    /// Each with how much it rises in an hour of the day.
    pub needs: Vec<(RelationId, f64, Spot)>,
    pub lasts: Vec<(Word, Length, Spot)>,
    pub measured: Vec<(Word, Length, Spot)>,
    pub rates: Vec<(Rate, Word, f64, Spot)>,
}

/// A warning that the writer does not want.
pub(crate) struct Allowance {
    pub code: Code,
    pub rule: Option<Word>,
    /// It covers the script in which it stands, and those that come later in precedence.
    pub rank: usize,
}

pub(crate) struct Relation {
    pub name: Word,
    pub arity: usize,
    pub scope: Scope,
    pub kind: Kind,
    pub declared: bool,
    /// It counts as a kind of prop only because it stands in `.closestOf`.
    pub is_guessed_prop: bool,
    /// A bit for each argument that is declared as `place`.
    pub place_arguments: u16,
    /// Its declaration, or else its first use.
    pub spot: Spot,
}

pub(crate) struct Role {
    pub name: Word,
    pub spot: Spot,
    pub min: u16,
    pub max: Option<u16>,
    pub tags: Vec<(Word, bool)>,
    pub start: Word,
    /// The `START` cell, or else the name.
    pub start_spot: Spot,
    pub join: bool,
    pub rejoin: f64,
}

pub(crate) struct Rule {
    pub name: Option<Word>,
    pub anchor: Arc<Cell>,
    /// A bit for each of the script's roles.
    pub roles: u64,
    /// Whether they are listed, here or above, and not just `any`.
    pub names_roles: bool,
    /// Those that are filled.
    pub cells: Vec<(Column, Arc<Cell>)>,
    pub comments: Vec<String>,
    /// For a blank `ROLE` or `STATE`, what a commented-out rule just above has there, and where.
    pub commented_out: Vec<(Column, String, Arc<Cell>)>,
    /// Those of a way are its task's own, and are named as in `fetch/default`.
    pub states: States,
    pub task: Option<Task>,
    pub cost: Option<Formula>,
    pub variables: Vec<Variable>,
    pub during: Option<Condition>,
    pub precondition: Option<Condition>,
    /// The variables to which the precondition gives values.
    pub bound: VariableSet,
    pub weight: Option<Formula>,
    pub score: Option<Formula>,
    pub prompt: Option<Prompt>,
    pub interrupt: bool,
    /// Whether what it interrupts goes on afterwards.
    pub pauses: bool,
    pub open_to: Vec<(Word, Spot)>,
    pub action: Action,
    /// The actions after the first, in a sequence.
    pub sequel: Vec<Action>,
    pub modifiers: Vec<Call>,
    pub partners: Vec<Partner>,
    pub cooldown: Option<Formula>,
    /// Removals first.
    pub immediate: Vec<Change>,
    pub deferred: Vec<Change>,
    pub until: Option<Condition>,
    pub only_while: Option<Condition>,
    pub next_state: Option<Word>,
    pub fail_state: Option<Word>,
    pub next_role: Option<usize>,
    pub terminate: Terminate,
    pub retry: f64,
}

/// What a rule is a way to do.
pub(crate) struct Task {
    pub name: Word,
    pub spot: Spot,
    /// The state in which it begins.
    pub first_state: Word,
    /// So many of the rule's first variables are its arguments.
    pub arity: usize,
    /// What a way such as `fetch(flour)` asks of them.
    pub fits: Option<Condition>,
}

/// Another actor's part in a rule.
pub(crate) struct Partner {
    pub who: VariableId,
    pub actions: Vec<Call>,
    pub next_role: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct States {
    pub any: bool,
    pub named: Vec<Word>,
}

pub(crate) struct Variable {
    pub name: String,
    pub uses: usize,
    /// Its values are counted, so it matters even if it is used only once.
    pub counted: bool,
}

/// A declaration's content, with the variables that it has of its own.
pub(crate) struct Scoped<T> {
    pub variables: Vec<Variable>,
    pub content: T,
}

pub(crate) enum Action {
    None,
    Wait(Option<Formula>),
    Play(Call),
    /// The call is `go_to` with the place. After it may come the role to take there.
    Visit(Call, Option<Formula>),
    /// A task, the state in which it begins, and where it is named.
    Do(Call, Word, Spot),
    Achieve(Condition),
    /// The group of the first line, and the actions `say` and `listen`.
    Converse(Call, [Word; 2]),
}

/// An action or modifier. Its arguments may come from two cells.
pub(crate) struct Call {
    pub name: Word,
    pub args: Vec<Formula>,
}

pub(crate) struct Formula {
    pub cell: Arc<Cell>,
    pub value: Value,
}

pub(crate) struct Condition {
    pub cell: Arc<Cell>,
    pub test: Test,
}

pub(crate) struct Change {
    pub spot: Spot,
    pub relation: RelationId,
    pub args: Vec<Value>,
    pub edit: Edit,
    /// The location whose facts it changes, if not the scene's own.
    pub place: Option<Value>,
}

pub(crate) enum Edit {
    Remove,
    Add,
    Count(Assignment, Value),
    /// Of a goal: the congruence, the cause and the certainty.
    Appraise {
        details: Vec<Value>,
        is_absolute: bool,
    },
    /// To all within so many metres.
    Signal(Value),
    /// To this actor.
    Order(Value),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Constant {
    Number(f64),
    Symbol(Word),
    Text(Arc<str>),
}

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub span: Span,
    pub kind: ValueKind,
}

#[derive(Clone, Debug)]
pub(crate) enum ValueKind {
    Constant(Constant),
    Variable(VariableId),
    Wildcard,
    Me,
    Apply(Function, Vec<Value>),
    Count(Box<Inner>),
}

/// Each but `Here` gives a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Compute(Arithmetic),
    Abs,
    Floor,
    Rand,
    Distance,
    Counter(RelationId),
    Now,
    Waited,
    /// As the instruction numbers them.
    Feeling(u8),
    /// A location's counter. The place comes before the counter's own arguments.
    Afar(RelationId),
    Need(RelationId),
    Day(DayReading),
    Here,
}

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub span: Span,
    pub kind: TestKind,
}

#[derive(Clone, Debug)]
pub(crate) enum TestKind {
    Ask(Query, Vec<Value>),
    Not(Box<Inner>),
    All(Vec<Test>),
    Either(Vec<Test>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Query {
    Fact(RelationId),
    Oldest(RelationId),
    AnyOf(RelationId),
    /// Its arguments are the entity and `From`.
    ClosestOf(RelationId),
    AnyActor {
        but_me: bool,
    },
    Describe(Trait),
    InFront,
    Compare(Comparison),
    /// A location's fact. The place comes before the fact's own arguments.
    Afar(RelationId),
    /// Its arguments are the offer and the place.
    Place,
    Between,
    Resumed,
    Sense(Sense),
}

/// The condition under a `!` or in a `.count`.
#[derive(Clone, Debug)]
pub(crate) struct Inner {
    pub test: Test,
    /// Those that occur directly in it and nowhere around it.
    pub own: VariableSet,
    /// Those that must have values before it runs.
    pub inputs: VariableSet,
}

impl Script {
    /// The rank of the script that has this cell.
    pub fn rank(&self, cell: &Cell) -> usize {
        self.precedence.get(&cell.origin).copied().unwrap_or(0)
    }

    /// The bit of the role with this name, if there is one.
    pub fn role_set(&self, name: Word) -> u64 {
        self.roles.iter().position(|role| role.name == name).map_or(0, |role| 1 << role)
    }

    /// Those of its declarations and lines.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.when
            .iter()
            .chain(&self.never)
            .chain(&self.possible)
            .map(|scoped| &scoped.content)
            .chain(self.lines.iter().flat_map(|line| &line.condition))
    }
}

impl Rule {
    pub fn cell(&self, column: Column) -> Option<&Arc<Cell>> {
        self.cells.iter().find(|(of, _)| *of == column).map(|(_, cell)| cell)
    }

    /// Those that it is in or leads to, and the first of its task.
    pub fn all_states(&self) -> impl Iterator<Item = Word> {
        let of_task = self.task.iter().map(|task| &task.first_state);
        self.states
            .named
            .iter()
            .chain(&self.next_state)
            .chain(&self.fail_state)
            .chain(of_task)
            .copied()
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.precondition.iter().chain(&self.until).chain(&self.only_while).chain(self.goals())
    }

    /// Its `DURING`, what it asks of its task's arguments, and its precondition.
    pub fn requirements(&self) -> impl Iterator<Item = &Condition> {
        self.during
            .iter()
            .chain(self.task.iter().flat_map(|task| &task.fits))
            .chain(&self.precondition)
    }

    pub fn goals(&self) -> impl Iterator<Item = &Condition> {
        self.actions()
            .filter_map(|action| if let Action::Achieve(goal) = action { Some(goal) } else { None })
    }

    /// The first group of each of its conversations.
    pub fn conversations(&self) -> impl Iterator<Item = &Call> {
        self.actions().filter_map(|action| {
            if let Action::Converse(call, _) = action { Some(call) } else { None }
        })
    }

    /// The groups from which it asks for a line itself.
    pub fn groups(&self) -> impl Iterator<Item = Word> {
        self.prompt
            .iter()
            .map(|prompt| prompt.group)
            .chain(self.conversations().map(|call| call.name))
    }

    /// The actions that it names for the game to play, its partners' too.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.actions()
            .filter_map(Action::call)
            .chain(self.partners.iter().flat_map(|it| &it.actions))
    }

    /// The name of each action that the game may hear of.
    pub fn played(&self) -> impl Iterator<Item = Word> {
        let spoken = self
            .actions()
            .filter_map(|it| if let Action::Converse(_, names) = it { Some(*names) } else { None });
        self.calls().map(|call| call.name).chain(spoken.flatten())
    }

    /// Whether it fires only for another rule, as a way or a means.
    pub fn is_nested(&self) -> bool {
        self.task.is_some() || self.cost.is_some()
    }

    pub fn is_joint(&self) -> bool {
        !self.partners.is_empty() || self.conversations().next().is_some()
    }

    pub fn changes_roles(&self) -> bool {
        self.next_role.is_some() || self.partners.iter().any(|it| it.next_role.is_some())
    }

    /// Its one action, or those of its sequence.
    pub fn actions(&self) -> impl Iterator<Item = &Action> + Clone {
        std::iter::once(&self.action).chain(&self.sequel)
    }

    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.immediate.iter().chain(&self.deferred)
    }

    pub fn cools_down(&self) -> bool {
        self.cooldown.as_ref().is_some_and(|seconds| seconds.number().is_none_or(|s| s > 0.0))
    }
}

impl Action {
    /// What it asks of the game.
    pub fn call(&self) -> Option<&Call> {
        if let Self::Play(call) | Self::Visit(call, _) = self { Some(call) } else { None }
    }

    /// Those that the game, a task or a group of lines is given.
    pub fn args(&self) -> &[Formula] {
        match self {
            Self::Play(call)
            | Self::Visit(call, _)
            | Self::Do(call, ..)
            | Self::Converse(call, _) => &call.args,
            Self::None | Self::Wait(_) | Self::Achieve(_) => &[],
        }
    }
}

impl Formula {
    /// Its value, if that is a constant.
    pub fn number(&self) -> Option<f64> {
        self.value.constant()?.number()
    }
}

impl Constant {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// `None` if it would be a fault.
    pub fn compare(&self, how: Comparison, other: &Self) -> Option<bool> {
        match how {
            Comparison::Equal | Comparison::NotEqual => {
                Some((self == other) == (how == Comparison::Equal))
            }
            _ => Some(how.holds(self.number()?, other.number()?)),
        }
    }
}

/// Its numbers are finite, and never -0.
impl Eq for Constant {}

impl Hash for Constant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Number(number) => number.to_bits().hash(state),
            Self::Symbol(word) => word.hash(state),
            Self::Text(text) => text.hash(state),
        }
    }
}

/// The comparison that says the same with its sides swapped.
pub(crate) fn mirrored(how: Comparison) -> Comparison {
    match how {
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        Comparison::Equal | Comparison::NotEqual => how,
    }
}

impl Query {
    /// Which of so many arguments can be given a value by it.
    pub fn outputs(self, arguments: usize) -> Range<usize> {
        match self {
            Self::InFront | Self::Compare(_) | Self::Between => 0..0,
            Self::ClosestOf(_) => 0..1,
            Self::Sense(by) => by.outputs(),
            Self::Afar(_) | Self::Place => 1..arguments,
            _ => 0..arguments,
        }
    }

    /// The facts that it reads where its scene is.
    pub fn relation(self) -> Option<RelationId> {
        match self {
            Self::Fact(id) | Self::Oldest(id) | Self::AnyOf(id) | Self::ClosestOf(id) => Some(id),
            _ => None,
        }
    }
}

impl Value {
    pub fn variable(&self) -> Option<VariableId> {
        if let ValueKind::Variable(id) = self.kind { Some(id) } else { None }
    }

    pub fn constant(&self) -> Option<&Constant> {
        if let ValueKind::Constant(constant) = &self.kind { Some(constant) } else { None }
    }

    pub fn symbol(&self) -> Option<Word> {
        if let Constant::Symbol(word) = self.constant()? { Some(*word) } else { None }
    }

    /// The variables that it uses, but for a `.count`'s own.
    pub fn variables(&self) -> VariableSet {
        match &self.kind {
            ValueKind::Variable(id) => 1 << id,
            ValueKind::Apply(_, args) => variables_of(args),
            ValueKind::Count(inner) => inner.inputs,
            ValueKind::Constant(_) | ValueKind::Wildcard | ValueKind::Me => 0,
        }
    }

    /// Whether a feeling is in it, other than in a `.count`.
    pub fn fades(&self) -> bool {
        self.applies(|function| matches!(function, Function::Feeling(_)))
    }

    /// The same for a need or `.time`.
    pub fn drifts(&self) -> bool {
        self.applies(|function| {
            matches!(function, Function::Need(_) | Function::Day(DayReading::Hour))
        })
    }

    fn applies(&self, test: fn(Function) -> bool) -> bool {
        matches!(&self.kind, ValueKind::Apply(function, args) if test(*function) || args.iter().any(|arg| arg.applies(test)))
    }

    /// How much it grows each second, if the clock is only added and subtracted in it.
    pub fn slope(&self) -> Option<i32> {
        let ValueKind::Apply(function, args) = &self.kind else { return None };
        let sign = match function {
            Function::Now | Function::Waited => return Some(1),
            Function::Compute(Arithmetic::Add) => 1,
            Function::Compute(Arithmetic::Subtract) => -1,
            _ => return None,
        };
        let (left, right) = (args[0].slope(), args[1].slope());
        left.or(right).map(|_| left.unwrap_or(0) + sign * right.unwrap_or(0))
    }
}

impl Test {
    /// Those that `&` joins, or else just itself.
    pub fn parts(&self) -> &[Self] {
        if let TestKind::All(parts) = &self.kind { parts } else { std::slice::from_ref(self) }
    }

    /// The variables that it uses, but for those of the `!` and `.count` inside it.
    pub fn variables(&self) -> VariableSet {
        match &self.kind {
            TestKind::Ask(_, args) => variables_of(args),
            TestKind::Not(inner) => inner.inputs,
            TestKind::All(parts) | TestKind::Either(parts) => {
                parts.iter().fold(0, |set, part| set | part.variables())
            }
        }
    }
}

impl Change {
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.place.iter().chain(&self.args).chain(match &self.edit {
            Edit::Count(_, it) | Edit::Signal(it) | Edit::Order(it) => std::slice::from_ref(it),
            Edit::Appraise { details, .. } => details,
            Edit::Add | Edit::Remove => &[],
        })
    }
}

pub(crate) fn variables_of<'a>(values: impl IntoIterator<Item = &'a Value>) -> VariableSet {
    values.into_iter().fold(0, |set, value| set | value.variables())
}

/// The variables of a set, ascending.
pub(crate) fn members(mut set: VariableSet) -> impl Iterator<Item = VariableId> {
    std::iter::from_fn(move || {
        let id = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(id)
    })
}
