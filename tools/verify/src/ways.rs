//! The ways on from a state, and whom they are sure to get going.
//!
//! Actions can be counted on to finish, inputs to come and draws to fall every way. The order in which timers run
//! out cannot, nor can where things stand. So the runs of a state form a tree: at a fork of the first kind one good
//! branch is enough, and at one of the second all must be good.

use crate::state::State;
use crate::steps::{Move, SCENE, Seats, Stepper};

pub(crate) type StateId = u32;

/// One run of a move that is no fault. Those of a state follow each other in the order of their tree.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub from: StateId,
    pub to: StateId,
    /// The seats whose actor does something in it, and those that it empties.
    pub moved: Seats,
    pub left: Seats,
    /// How deep in the tree it parts from the run before, and whether fate decides there.
    fork: u16,
    is_fate: bool,
    standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Sure,
    /// It can be avoided by waiting longer.
    Premature,
    /// The stage may not have it.
    Doubtful,
}

/// Follows the runs of one state, of which those of a plain tick come first.
pub(crate) struct Scout {
    /// Whether all time can run out with nothing happening.
    pub can_idle: bool,
}

impl Way {
    pub fn leading_to(self, to: StateId) -> Self {
        Self { to, ..self }
    }
}

impl Scout {
    pub fn new() -> Self {
        Self { can_idle: true }
    }

    /// For the latest run. `is_idle` says whether it leads back to the same state.
    pub fn way(
        &mut self,
        stepper: &mut Stepper,
        state: &State,
        next: Move,
        from: StateId,
        is_idle: bool,
    ) -> Way {
        let ((moved, left), is_quiet) = (stepper.progress(state), stepper.events.is_empty());
        let chooser = stepper.chooser();
        let ((fork, is_fate), record) = (chooser.fork(), &chooser.record);
        let (is_early, is_a_tick) =
            (record.answers.iter().any(|it| !it.has_come), next == Move::Tick { arriving: 0 });
        self.can_idle &= !is_a_tick || record.has_visitors || (is_quiet && moved == 0);
        let standing = match is_a_tick {
            _ if record.is_shuffled => Standing::Doubtful,
            true if is_early && is_idle && moved & !SCENE == 0 => Standing::Premature,
            false if is_early && self.can_idle => Standing::Premature,
            _ => Standing::Sure,
        };
        Way {
            from,
            to: from,
            moved,
            left,
            fork: fork.try_into().unwrap_or(u16::MAX),
            is_fate,
            standing,
        }
    }
}

/// Those whom the ways of one state surely help, given whom each way helps. `None` if all are premature.
pub(crate) fn surely_helped(ways: &[Way], helped: &impl Fn(&Way) -> Seats) -> Option<Seats> {
    let Some(top) = ways.get(1..)?.iter().min_by_key(|way| way.fork) else {
        return match ways[0].standing {
            Standing::Sure => Some(helped(&ways[0])),
            Standing::Premature => None,
            Standing::Doubtful => Some(0),
        };
    };
    let branches =
        ways.chunk_by(|_, next| next.fork > top.fork).filter_map(|it| surely_helped(it, helped));
    branches.reduce(|one, other| if top.is_fate { one & other } else { one | other })
}
