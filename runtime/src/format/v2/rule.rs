//! A rule in bytecode, and the one list of its pieces.

use serde::{Deserialize, Serialize};

use super::instruction::{Address, Operand, Slot, Span};
use crate::basics::name::Name;

/// The action with which a visit begins.
pub const GO_TO: Name = Name::ascii("go_to");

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
}

impl Rule {
    /// How many of the pieces version 1 had.
    pub const PIECES_OF_VERSION_1: usize = 15;

    /// Its pieces, each with its name. Validation, fingerprints and listings go by this list, so a
    /// new column needs only a place at its end.
    pub fn pieces(&self) -> [(&'static str, Piece<'_>); 19] {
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
        } = *self;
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
        ]
    }

    /// Its one action, or those of its sequence.
    pub fn actions(&self) -> impl Iterator<Item = &Action> + Clone {
        std::iter::once(&self.action).chain(&self.sequel)
    }

    pub fn visits(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::Visit(..)))
    }

    /// Whether the end of one action may not be the end of the rule.
    pub fn has_steps(&self) -> bool {
        !self.sequel.is_empty() || self.visits()
    }

    /// Whether it has no effect, `NEXT_STATE` or `TERMINATE`.
    pub fn leaves_no_trace(&self) -> bool {
        let changes = |step: Step| step.removals.len > 0 || step.additions.len > 0;
        !changes(self.fire)
            && !changes(self.finish)
            && self.next_state.is_none()
            && self.terminate == Terminate::No
    }

    /// Whether it leaves a running action alone when it interrupts.
    #[inline]
    pub fn has_only_effects(&self) -> bool {
        self.action == Action::None && self.next_state.is_none() && self.terminate == Terminate::No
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
}
