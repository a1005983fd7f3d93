//! The instruction set.
//!
//! Code runs forward until it reaches `Accept` or an instruction fails. A failure goes back to the
//! latest instruction that has another alternative to try. Every jump leads forward, so the only
//! loops are those over facts and actors.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// An index into a script's code.
pub type Address = u32;
/// Where a variable or an intermediate result is held.
pub type Slot = u8;

/// The slot that holds `.me`.
pub const ME: Slot = 0;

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

/// A value that an instruction reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operand {
    Slot(Slot),
    Constant(u32),
}

/// What to do with one argument of a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Term {
    Any,
    Bind(Slot),
    Is(Operand),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instruction {
    /// Succeeds.
    Accept,
    Jump {
        to: Address,
    },
    /// Tries the code that follows, then that at `or`.
    Either {
        or: Address,
    },
    /// Fails if the code that follows succeeds, else goes on at `end`.
    Not {
        end: Address,
    },
    /// Counts the different `Tally`s that the code that follows reaches, then goes on at `end`.
    Count {
        into: Slot,
        end: Address,
    },
    /// Notes these values for the `Count` around it, and fails.
    Tally {
        values: Span,
    },

    /// Tries each fact that matches, oldest first.
    Each {
        relation: u16,
        args: Span,
    },
    /// Fails unless there being a fact that matches is as `expected`.
    Has {
        relation: u16,
        args: Span,
        expected: bool,
    },
    /// Matches the oldest fact only.
    Oldest {
        relation: u16,
        args: Span,
    },
    /// Tries each fact of one argument, in random order.
    AnyOf {
        relation: u16,
        item: Term,
        draw: u16,
    },
    /// Tries each entity among the facts of one argument, nearest first.
    ClosestOf {
        relation: u16,
        item: Term,
        from: Operand,
    },
    /// Tries each actor of the scene, in random order.
    AnyActor {
        actor: Term,
        but_me: bool,
        draw: u16,
    },
    /// Tries each actor of the scene together with this trait of it, in the order they joined.
    Describe {
        by: Trait,
        args: Span,
    },

    Compare {
        how: Comparison,
        left: Operand,
        right: Operand,
    },
    /// A comparison in which `left - right` grows by `slope` each second.
    CompareClock {
        how: Comparison,
        left: Operand,
        right: Operand,
        slope: i16,
    },
    InFront {
        entity: Operand,
        of: Operand,
    },

    Copy {
        into: Slot,
        value: Operand,
    },
    /// Marks a variable as without a value, on a branch that gives it none.
    Clear {
        slot: Slot,
    },
    /// Gives a cleared variable this value, or compares it with the one that it has.
    Unify {
        slot: Slot,
        value: Operand,
    },
    Compute {
        how: Arithmetic,
        into: Slot,
        left: Operand,
        right: Operand,
    },
    Abs {
        into: Slot,
        value: Operand,
    },
    Floor {
        into: Slot,
        value: Operand,
    },
    Rand {
        into: Slot,
        low: Operand,
        high: Operand,
        draw: u16,
    },
    Distance {
        into: Slot,
        from: Operand,
        to: Operand,
    },
    Counter {
        into: Slot,
        relation: u16,
        args: Span,
    },
    Now {
        into: Slot,
    },
    Waited {
        into: Slot,
    },
    /// An emotion, or after those one of the moods: of an actor, and perhaps toward another.
    Feeling {
        into: Slot,
        which: u8,
        args: Span,
    },
    /// Asks to be woken when fading could turn a comparison: its two sides, then the two with all faded.
    Fading {
        sides: Span,
    },

    /// Has the next instruction read the facts of this place, and not of the scene's location.
    At {
        place: Operand,
    },
    /// Tries each location that offers something, nearest first.
    Place {
        offer: Operand,
        place: Term,
    },
    Here {
        into: Slot,
    },
    /// Fails unless the time of day is between two hours.
    Between {
        from: Operand,
        to: Operand,
    },
    Day {
        into: Slot,
        which: DayReading,
    },
    /// A counter that moves with the hours. Ahead, it is where its present course leads in one.
    Need {
        into: Slot,
        relation: u16,
        args: Span,
        is_ahead: bool,
    },
    /// Asks to be woken when the hours could turn a comparison: its two sides, then the two an hour ahead.
    Drifting {
        sides: Span,
    },
    /// Fails unless a line is being picked for an action that starts again.
    Resumed,
    /// Tries each actor or point that a sense finds.
    Sense {
        by: Sense,
        args: Span,
    },
}

/// Fingerprints hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sense {
    /// Who, within how many metres, of what.
    Near = 0,
    /// Who sees what.
    Sees = 1,
    /// Around what, from and to how many metres, and the point.
    Spot = 2,
    /// The centre, and the point.
    Formation = 3,
    /// What the line is at, the number in it, and the point.
    Queue = 4,
}

impl Sense {
    pub fn arguments(self) -> usize {
        [3, 2, 4, 2, 3][self as usize]
    }

    /// Those of its arguments that it finds. The others must have values.
    pub fn outputs(self) -> Range<usize> {
        [0..1, 0..0, 3..4, 1..2, 1..3][self as usize].clone()
    }
}

/// Fingerprints hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DayReading {
    Hour = 0,
    /// One more than that, even past 24.
    HourAhead = 1,
    Number = 2,
    SecondsAnHour = 3,
}

/// Fingerprints hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trait {
    Role = 0,
    State = 1,
    Tag = 2,
    /// The action, and as a third argument perhaps its target.
    Action = 3,
    /// The location of its innermost scene.
    Place = 4,
}

/// Fingerprints hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Equal = 0,
    NotEqual = 1,
    Less = 2,
    LessOrEqual = 3,
    Greater = 4,
    GreaterOrEqual = 5,
}

/// Fingerprints hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Arithmetic {
    Add = 0,
    Subtract = 1,
    Multiply = 2,
    Divide = 3,
    Remainder = 4,
    Min = 5,
    Max = 6,
    Power = 7,
    /// Of the distance from the middle, and the steepness.
    Logistic = 8,
}

impl Comparison {
    #[inline]
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }
}

impl Arithmetic {
    /// The compiler works out constants with this too, so the two cannot disagree.
    #[inline]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => match left % right {
                rest if rest != 0.0 && (rest < 0.0) != (right < 0.0) => rest + right,
                rest => rest,
            },
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Power => libm::pow(left, right),
            Self::Logistic => 1.0 / (1.0 + libm::exp(-(left * right))),
        }
    }
}

impl Term {
    pub fn operand(self) -> Option<Operand> {
        match self {
            Self::Is(operand) => Some(operand),
            Self::Any | Self::Bind(_) => None,
        }
    }
}

impl Instruction {
    /// Its number in fingerprints, which never changes.
    pub fn opcode(self) -> u8 {
        match self {
            Self::Accept => 0,
            Self::Jump { .. } => 1,
            Self::Either { .. } => 2,
            Self::Not { .. } => 3,
            Self::Count { .. } => 4,
            Self::Tally { .. } => 5,
            Self::Each { .. } => 6,
            Self::Has { .. } => 7,
            Self::Oldest { .. } => 8,
            Self::AnyOf { .. } => 9,
            Self::ClosestOf { .. } => 10,
            Self::AnyActor { .. } => 11,
            Self::Describe { .. } => 12,
            Self::Compare { .. } => 13,
            Self::CompareClock { .. } => 14,
            Self::InFront { .. } => 15,
            Self::Copy { .. } => 16,
            Self::Clear { .. } => 17,
            Self::Unify { .. } => 18,
            Self::Compute { .. } => 19,
            Self::Abs { .. } => 20,
            Self::Floor { .. } => 21,
            Self::Rand { .. } => 22,
            Self::Distance { .. } => 23,
            Self::Counter { .. } => 24,
            Self::Now { .. } => 25,
            Self::Waited { .. } => 26,
            Self::Feeling { .. } => 27,
            Self::Fading { .. } => 28,
            Self::At { .. } => 29,
            Self::Place { .. } => 30,
            Self::Here { .. } => 31,
            Self::Between { .. } => 32,
            Self::Day { .. } => 33,
            Self::Need { .. } => 34,
            Self::Drifting { .. } => 35,
            Self::Resumed => 36,
            Self::Sense { .. } => 37,
        }
    }

    /// Whether it stays on the stack while the rest of its condition runs.
    pub fn tries_alternatives(self) -> bool {
        matches!(
            self,
            Self::Each { .. }
                | Self::AnyOf { .. }
                | Self::ClosestOf { .. }
                | Self::AnyActor { .. }
                | Self::Describe { .. }
                | Self::Unify { .. }
                | Self::Place { .. }
                | Self::Sense { .. }
        )
    }

    /// Whether it is about places, the day, needs, pauses or senses.
    pub fn is_about_lives(self) -> bool {
        self.opcode() >= Self::At { place: Operand::Slot(ME) }.opcode()
            || matches!(self, Self::Describe { by: Trait::Place, .. })
    }

    /// Its arguments in the script's terms.
    pub fn span(self) -> Span {
        match self {
            Self::Each { args, .. }
            | Self::Has { args, .. }
            | Self::Oldest { args, .. }
            | Self::Describe { args, .. }
            | Self::Sense { args, .. }
            | Self::Counter { args, .. }
            | Self::Feeling { args, .. }
            | Self::Fading { sides: args }
            | Self::Need { args, .. }
            | Self::Drifting { sides: args }
            | Self::Tally { values: args } => args,
            _ => Span::default(),
        }
    }

    /// The facts or the counter that it reads.
    pub fn relation(self) -> Option<u16> {
        match self {
            Self::Each { relation, .. }
            | Self::Has { relation, .. }
            | Self::Oldest { relation, .. }
            | Self::AnyOf { relation, .. }
            | Self::ClosestOf { relation, .. }
            | Self::Need { relation, .. }
            | Self::Counter { relation, .. } => Some(relation),
            _ => None,
        }
    }

    /// The slot that it gives a value, but for those in a span of terms.
    pub fn output(self) -> Option<Slot> {
        match self {
            Self::AnyOf { item: Term::Bind(into), .. }
            | Self::ClosestOf { item: Term::Bind(into), .. }
            | Self::AnyActor { actor: Term::Bind(into), .. }
            | Self::Count { into, .. }
            | Self::Copy { into, .. }
            | Self::Clear { slot: into }
            | Self::Unify { slot: into, .. }
            | Self::Compute { into, .. }
            | Self::Abs { into, .. }
            | Self::Floor { into, .. }
            | Self::Rand { into, .. }
            | Self::Distance { into, .. }
            | Self::Counter { into, .. }
            | Self::Feeling { into, .. }
            | Self::Place { place: Term::Bind(into), .. }
            | Self::Here { into }
            | Self::Day { into, .. }
            | Self::Need { into, .. }
            | Self::Now { into }
            | Self::Waited { into } => Some(into),
            _ => None,
        }
    }

    /// The values that it reads, but for those in a span of terms.
    pub fn operands(self) -> impl Iterator<Item = Operand> {
        let operands = match self {
            Self::AnyOf { item, .. } | Self::AnyActor { actor: item, .. } => [item.operand(), None],
            Self::ClosestOf { item, from, .. } | Self::Place { place: item, offer: from } => {
                [item.operand(), Some(from)]
            }
            Self::Compare { left, right, .. }
            | Self::CompareClock { left, right, .. }
            | Self::Compute { left, right, .. }
            | Self::InFront { entity: left, of: right }
            | Self::Between { from: left, to: right }
            | Self::Rand { low: left, high: right, .. }
            | Self::Distance { from: left, to: right, .. } => [Some(left), Some(right)],
            Self::Copy { value, .. }
            | Self::Unify { value, .. }
            | Self::At { place: value }
            | Self::Abs { value, .. }
            | Self::Floor { value, .. } => [Some(value), None],
            Self::Accept
            | Self::Jump { .. }
            | Self::Either { .. }
            | Self::Not { .. }
            | Self::Count { .. }
            | Self::Tally { .. }
            | Self::Each { .. }
            | Self::Has { .. }
            | Self::Oldest { .. }
            | Self::Describe { .. }
            | Self::Clear { .. }
            | Self::Counter { .. }
            | Self::Feeling { .. }
            | Self::Fading { .. }
            | Self::Here { .. }
            | Self::Day { .. }
            | Self::Need { .. }
            | Self::Drifting { .. }
            | Self::Resumed
            | Self::Sense { .. }
            | Self::Now { .. }
            | Self::Waited { .. } => [None, None],
        };
        operands.into_iter().flatten()
    }
}
