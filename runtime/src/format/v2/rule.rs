//! A rule in bytecode, and the one list of its pieces.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::instruction::{Address, Operand, Slot, Span};
use crate::basics::name::Name;

/// The action with which a visit begins.
pub const GO_TO: Name = Name::ascii("go_to");
/// The two actions of a conversation.
pub const SAY: Name = Name::ascii("say");
pub const LISTEN: Name = Name::ascii("listen");

/// In the default rule every column is blank.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// Whether, when it interrupts, the other rule is set aside and not cancelled.
    pub pauses: bool,
    /// The actions that follow the first, in a sequence.
    pub sequel: Vec<Action>,
    /// The kept slot that counts how many of a sequence's actions are done.
    pub progress: Option<Slot>,
    /// The hours outside which its action is cancelled. The precondition begins with the same test.
    pub during: Option<Address>,
    /// The offers of the locations that may take its actor meanwhile.
    pub open_to: Vec<Name>,
    /// The task that it is a way to do. It finds the task's arguments in slots 1, 2, ...
    pub task: Option<Name>,
    /// With one it is a means, which fires only as a step of a plan.
    pub cost: Option<Formula>,
    /// The slots that tell one match of a means from another.
    pub choices: Vec<Slot>,
    pub partners: Vec<Partner>,
    pub next_role: Option<u8>,
    /// So many at the end of `kept` only fill in its line. They are no part of its fingerprint.
    pub kept_for_line: u8,
    /// A number for what it says, by which a save knows it again.
    pub fingerprint: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Action {
    #[default]
    None,
    Wait(Option<Seconds>),
    Play(Call),
    /// The call is [`GO_TO`] with the place. After it may come the role to take there.
    Visit(Call, Option<Operand>),
    /// A task with its arguments, and the state in which it begins.
    Do(Call, u16),
    /// The condition that a plan is to bring about.
    Achieve(Address),
    /// The group of the first line, with its arguments.
    Converse(Call, Conversation),
}

/// Another actor's part in a firing. Its arguments do not use [`ME`](super::instruction::ME).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Partner {
    pub who: Slot,
    /// One for each of the first actions of the rule.
    pub actions: Vec<Call>,
    pub next_role: Option<u8>,
}

/// The run of kept slots that says where a conversation has got to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    pub first: Slot,
    /// The most arguments that any of its groups has.
    pub width: u8,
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

/// Fingerprints hold these numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Terminate {
    #[default]
    No = 0,
    Actor = 1,
    Scene = 2,
    /// The actor leaves, and the visit that brought it fails.
    Failed = 3,
    /// The task that the rule is a way to do is over.
    TaskDone = 4,
    TaskFailed = 5,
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
    /// The location whose facts it changes, if not the scene's own.
    pub place: Option<Operand>,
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
    /// Raises an event wherever it is heard within so many metres.
    Signal(Operand),
    /// Raises an event in this actor's routine.
    Order(Operand),
}

impl Edit {
    /// Whether it raises an event somewhere else, and changes nothing by itself.
    pub fn is_sent(self) -> bool {
        matches!(self, Self::Signal(_) | Self::Order(_))
    }
}

/// A rule's call for one of the lines of a group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub group: Name,
    pub lines: Span,
    pub args: Span,
    pub into: Slot,
}

/// What one column of a rule was compiled to, or a few that belong together.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Condition(Option<Address>),
    Formula(Option<Formula>),
    Prompt(Option<Prompt>),
    Step(Step),
    /// What starts when the rule fires.
    Start {
        action: Action,
        modifiers: &'a [Call],
        cooldown: Option<Seconds>,
    },
    State(Option<u16>),
    Flag(bool),
    Terminate(Terminate),
    Seconds(f64),
    Kept(&'a [Slot]),
    Actions(&'a [Action]),
    Names(&'a [Name]),
    Partners(&'a [Partner]),
    Role(Option<u8>),
}

impl Rule {
    /// How many of the pieces version 1 had.
    pub const PIECES_OF_VERSION_1: usize = 15;

    /// Its pieces, each with its name. Validation, fingerprints and listings go by this list, so a
    /// new column needs only a place at its end.
    pub fn pieces(&self) -> [(&'static str, Piece<'_>); 24] {
        let Self {
            name: _,
            cell: _,
            target: _,
            fingerprint: _,
            precondition,
            weight,
            score,
            prompt,
            interrupt,
            fire,
            cooldown,
            action,
            ref modifiers,
            ref kept,
            until,
            only_while,
            finish,
            next_state,
            fail_state,
            terminate,
            retry_seconds,
            pauses,
            ref sequel,
            progress: _,
            during,
            ref open_to,
            ref task,
            cost,
            ref choices,
            ref partners,
            next_role,
            kept_for_line,
        } = *self;
        let kept = &kept[..kept.len().saturating_sub(kept_for_line.into())];
        [
            ("precondition", Piece::Condition(precondition)),
            ("until", Piece::Condition(until)),
            ("while", Piece::Condition(only_while)),
            ("weight", Piece::Formula(weight)),
            ("score", Piece::Formula(score)),
            ("line", Piece::Prompt(prompt)),
            ("fire", Piece::Step(fire)),
            ("finish", Piece::Step(finish)),
            ("action", Piece::Start { action, modifiers, cooldown }),
            ("next state", Piece::State(next_state)),
            ("fail state", Piece::State(fail_state)),
            ("interrupt", Piece::Flag(interrupt)),
            ("terminate", Piece::Terminate(terminate)),
            ("retry", Piece::Seconds(retry_seconds)),
            ("keep", Piece::Kept(kept)),
            ("pause", Piece::Flag(pauses)),
            ("then", Piece::Actions(sequel)),
            ("during", Piece::Condition(during)),
            ("open to", Piece::Names(open_to)),
            ("task", Piece::Names(task.as_slice())),
            ("cost", Piece::Formula(cost)),
            ("choose", Piece::Kept(choices)),
            ("with", Piece::Partners(partners)),
            ("next role", Piece::Role(next_role)),
        ]
    }

    /// Its one action, or those of its sequence.
    pub fn actions(&self) -> impl Iterator<Item = &Action> + Clone {
        std::iter::once(&self.action).chain(&self.sequel)
    }

    /// The actions that it names for the game to play, its partners' too.
    pub fn calls_to_the_game(&self) -> impl Iterator<Item = &Call> {
        self.actions()
            .filter_map(Action::call)
            .chain(self.partners.iter().flat_map(|it| &it.actions))
    }

    /// The name of each action that the game may hear of.
    pub fn played(&self) -> impl Iterator<Item = Name> {
        let spoken = self.converses().then_some([SAY, LISTEN]);
        self.calls_to_the_game().map(|call| call.name).chain(spoken.into_iter().flatten())
    }

    pub fn visits(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::Visit(..)))
    }

    /// Whether the end of one action may not be the end of the rule.
    pub fn has_steps(&self) -> bool {
        !self.sequel.is_empty() || self.visits() || self.calls() || self.converses()
    }

    /// Whether it has other rules fire for it, by `.do` or `.achieve`.
    pub fn calls(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::Do(..) | Action::Achieve(_)))
    }

    pub fn converses(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::Converse(..)))
    }

    /// Whether it fires only for another rule, as a way or a means.
    pub fn is_nested(&self) -> bool {
        self.task.is_some() || self.cost.is_some()
    }

    /// Whether other actors take part in it.
    pub fn is_joint(&self) -> bool {
        !self.partners.is_empty() || self.converses()
    }

    pub fn changes_roles(&self) -> bool {
        self.next_role.is_some() || self.partners.iter().any(|it| it.next_role.is_some())
    }

    /// Whether it has no effect, `NEXT_STATE`, `NEXT_ROLE` or `TERMINATE`.
    pub fn leaves_no_trace(&self) -> bool {
        let changes = |step: Step| step.removals.len > 0 || step.additions.len > 0;
        !changes(self.fire)
            && !changes(self.finish)
            && self.next_state.is_none()
            && !self.changes_roles()
            && self.terminate == Terminate::No
    }

    /// The goal of a rule that does nothing but achieve it.
    pub fn only_goal(&self) -> Option<Address> {
        let Action::Achieve(goal) = self.action else { return None };
        (self.sequel.is_empty() && self.leaves_no_trace()).then_some(goal)
    }

    /// Whether it leaves a running action alone when it interrupts.
    #[inline]
    pub fn has_only_effects(&self) -> bool {
        self.action == Action::None
            && self.next_state.is_none()
            && self.next_role.is_none()
            && self.terminate == Terminate::No
    }
}

impl Piece<'_> {
    /// Whether it is as in the default rule.
    pub fn is_blank(&self) -> bool {
        match *self {
            Self::Condition(entry) => entry.is_none(),
            Self::Formula(formula) => formula.is_none(),
            Self::Prompt(prompt) => prompt.is_none(),
            Self::Step(step) => step.is_empty(),
            Self::Start { action, modifiers, cooldown } => {
                action == Action::None && modifiers.is_empty() && cooldown.is_none()
            }
            Self::State(state) => state.is_none(),
            Self::Flag(is_set) => !is_set,
            Self::Terminate(terminate) => terminate == Terminate::No,
            Self::Seconds(seconds) => seconds == 0.0,
            Self::Kept(slots) => slots.is_empty(),
            Self::Actions(actions) => actions.is_empty(),
            Self::Names(names) => names.is_empty(),
            Self::Partners(partners) => partners.is_empty(),
            Self::Role(role) => role.is_none(),
        }
    }
}

impl Step {
    pub fn is_empty(&self) -> bool {
        self.values.is_none() && self.removals.len == 0 && self.additions.len == 0
    }
}

impl Action {
    /// Its name, if it is one that the game plays.
    pub fn name(&self) -> Option<Name> {
        self.call().map(|call| call.name)
    }

    /// What it asks of the game, if anything.
    pub fn call(&self) -> Option<&Call> {
        if let Self::Play(call) | Self::Visit(call, _) = self { Some(call) } else { None }
    }

    /// The arguments that the game, a task or a group of lines is given.
    pub fn args(&self) -> Span {
        match self {
            Self::Play(call)
            | Self::Visit(call, _)
            | Self::Do(call, _)
            | Self::Converse(call, _) => call.args,
            Self::None | Self::Wait(_) | Self::Achieve(_) => Span::default(),
        }
    }
}

impl Conversation {
    /// The line, its speaker, its group and the next group come before the arguments of the two groups.
    const FIXED: usize = 4;

    pub fn slots(self) -> Range<usize> {
        let first = usize::from(self.first);
        first..first + Self::FIXED + 2 * usize::from(self.width)
    }

    pub fn line(self) -> Slot {
        self.first
    }

    pub fn speaker(self) -> Slot {
        self.first + 1
    }

    pub fn group(self) -> Slot {
        self.first + 2
    }

    pub fn next_group(self) -> Slot {
        self.first + 3
    }

    pub fn args(self) -> Range<usize> {
        self.slots().start + Self::FIXED..self.next_args().start
    }

    pub fn next_args(self) -> Range<usize> {
        self.slots().end - usize::from(self.width)..self.slots().end
    }
}
