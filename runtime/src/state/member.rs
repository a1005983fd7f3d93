//! An actor's part in a scene: who it is there, what it is doing, and what it has set aside.
#![allow(missing_docs, reason = "what is public here is so only for the verifier")]

use smallvec::SmallVec;

use super::checks::Checks;
use super::pursuit::Pursuit;
use super::reads::Reads;
use crate::basics::clock::{AT_ONCE, NEVER, Time};
use crate::basics::handle::{ActorId, Ticket};
use crate::basics::value::Word;
use crate::format::Terminate;
pub use crate::format::v2::save::{Share, Ties};
use crate::limits;

/// What every member has. The scene holds the rest: the values that it keeps, and its extras.
#[derive(Clone)]
pub(crate) struct Member {
    pub actor: Word,
    pub role: u8,
    pub state: u16,
    pub entered: Time,
    /// The running rule, or [`Member::IDLE`].
    pub(super) rule: u16,
    pub(super) end: End,
    /// The first of the running rule's claims.
    pub(super) claims: u8,
    /// It is set by a finish, and acted on before the scene comes to rest.
    pub terminate: Terminate,
    /// With none, the member sleeps until something in `reads` changes or the clock reaches `wake`.
    pub checks: Checks,
    pub reads: Reads,
    pub wake: Time,
}

/// What many members do without.
#[derive(Clone, Default)]
pub struct MemberExtras {
    /// Sorted by rule and target.
    pub pauses: SmallVec<[Pause; 1]>,
    /// Each rule and target that has failed since the rule last finished, the latest last.
    pub failures: Vec<(u16, Word)>,
    /// The rules that are paused, or wait for a task or a plan, the earliest first. The running rule is the
    /// top of this stack, and is held apart since most actors have nothing beneath it.
    pub stack: Vec<Stacked>,
    /// Those of the running rule.
    pub ties: Ties,
    /// It gets no turn, since its visit is paused, its location held or its routine suspended.
    pub is_paused: bool,
    /// If it alone is closing, when it is put out.
    pub leaves_at: Option<Time>,
    /// Whether its life may have a visit from this scene.
    pub is_visiting: bool,
}

/// A rule that an actor may not fire yet, because of `COOLDOWN` or `RETRY`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pause {
    pub rule: u16,
    /// [`Word::NOTHING`] when the whole rule pauses.
    pub target: Word,
    pub until: Time,
}

/// A rule that has fired and is not over.
#[derive(Clone, Copy, PartialEq)]
pub struct Activity<Kept = Vec<Word>> {
    pub rule: u16,
    pub end: End,
    /// The values of the rule's `kept` slots.
    pub kept: Kept,
    pub claims: Claims,
    pub ties: Ties,
}

/// A rule beneath the running one. Those that serve its task or plan come right after it.
#[derive(Clone)]
pub struct Stacked {
    pub activity: Activity,
    /// `None` if it is paused.
    pub pursuit: Option<Box<Pursuit>>,
}

/// What ends an action: a report on its ticket, or for a `.wait` the clock.
#[derive(Clone, Copy, PartialEq)]
pub struct End(u64);

/// A bit for each of a firing's additions that a failure must take back.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Claims(pub [u64; Claims::WORDS]);

impl Member {
    pub(super) const IDLE: u16 = u16::MAX;

    /// Idle and awake.
    pub fn new(actor: Word, role: u8, state: u16, entered: Time) -> Self {
        Self {
            actor,
            role,
            state,
            entered,
            rule: Self::IDLE,
            end: End::NONE,
            claims: 0,
            terminate: Terminate::No,
            checks: Checks::TURN,
            reads: Reads::NOTHING,
            wake: NEVER,
        }
    }

    #[inline]
    pub fn id(&self) -> ActorId {
        ActorId(self.actor.key())
    }

    #[inline]
    pub fn running(&self) -> Option<u16> {
        (self.rule != Self::IDLE).then_some(self.rule)
    }

    /// That of an idle member is neither a ticket nor a time that comes.
    #[inline]
    pub fn end(&self) -> End {
        self.end
    }

    /// Makes it look again at all that it could be waiting for. Gives its checks, for the scene to note.
    #[inline]
    #[must_use]
    pub(super) fn rouse(&mut self) -> Checks {
        let checks = if self.rule == Self::IDLE { Checks::TURN } else { Checks::ALL_OF_A_MEMBER };
        (self.checks, self.reads, self.wake) = (checks, Reads::NOTHING, NEVER);
        checks
    }
}

impl MemberExtras {
    pub(super) const NONE: &Self = &Self {
        pauses: SmallVec::new_const(),
        failures: Vec::new(),
        stack: Vec::new(),
        ties: Ties::NONE,
        is_paused: false,
        leaves_at: None,
        is_visiting: false,
    };

    /// The time from which the rule may fire at this target.
    pub fn paused_until(&self, rule: u16, target: Word) -> Time {
        self.find_pause(rule, target).map_or(AT_ONCE, |at| self.pauses[at].until)
    }

    /// Pauses that were over by `forgettable` may be dropped.
    pub(crate) fn pause(&mut self, pause: Pause, forgettable: Time) {
        match self.find_pause(pause.rule, pause.target) {
            Ok(at) => self.pauses[at].until = self.pauses[at].until.max(pause.until),
            Err(at) => {
                self.pauses.insert(at, pause);
                self.pauses.retain(|pause| pause.until > forgettable);
            }
        }
    }

    /// How far back a target stands among a rule's matches: 0 if it has not failed, and else the higher
    /// the later it did.
    pub fn setback(&self, rule: u16, target: Word) -> usize {
        self.failures.iter().position(|&failure| failure == (rule, target)).map_or(0, |at| at + 1)
    }

    /// Whether there is more to its turn than choosing a rule.
    #[inline(always)]
    pub(crate) fn is_out_of_the_ordinary(&self) -> bool {
        self.is_paused | self.is_visiting | self.leaves_at.is_some() | !self.stack.is_empty()
    }

    /// It keeps its memory.
    pub fn clear(&mut self) {
        let Self { pauses, failures, stack, ties, is_paused, leaves_at, is_visiting } = self;
        (*ties, *is_paused, *leaves_at, *is_visiting) = (Ties::NONE, false, None, false);
        pauses.clear();
        failures.clear();
        stack.clear();
    }

    /// Those of the rule at a depth of the stack, or just above it of the running rule.
    pub fn ties_at(&self, depth: usize) -> Ties {
        self.stack.get(depth).map_or(self.ties, |stacked| stacked.activity.ties)
    }

    pub(crate) fn ties_mut(&mut self, depth: usize) -> &mut Ties {
        self.stack.get_mut(depth).map_or(&mut self.ties, |stacked| &mut stacked.activity.ties)
    }

    /// The depths of the rules whose tasks and plans lead to the one at `depth`, the innermost first.
    pub fn callers_of(&self, depth: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.ties_at(depth).caller(), |&caller| self.ties_at(caller).caller())
    }

    /// Takes a rule out of the stack. None may be serving it.
    pub(crate) fn unstack(&mut self, depth: usize) -> Stacked {
        let stacked = self.stack.remove(depth);
        for above in depth..=self.stack.len() {
            let ties = self.ties_mut(above);
            ties.caller -= u16::from(ties.caller() > Some(depth));
        }
        stacked
    }

    fn find_pause(&self, rule: u16, target: Word) -> Result<usize, usize> {
        self.pauses.binary_search_by_key(&(rule, target), |pause| (pause.rule, pause.target))
    }
}

impl Ties {
    pub const NONE: Self = Self { caller: 0, joint: 0, partner: 0, share: Share::Open };

    /// Those of a rule that serves the task or plan at this depth, if any.
    pub fn serving(caller: Option<usize>) -> Self {
        Self { caller: caller.map_or(0, |depth| depth as u16 + 1), ..Self::NONE }
    }

    #[inline]
    pub fn caller(self) -> Option<usize> {
        usize::from(self.caller).checked_sub(1)
    }
}

impl<Kept: AsRef<[Word]>> Activity<Kept> {
    pub fn borrowed(&self) -> Activity<&[Word]> {
        let Self { rule, end, claims, ties, .. } = *self;
        Activity { rule, end, kept: self.kept.as_ref(), claims, ties }
    }

    pub fn owned(&self) -> Activity {
        let Self { rule, end, claims, ties, .. } = *self;
        Activity { rule, end, kept: self.kept.as_ref().to_vec(), claims, ties }
    }
}

impl End {
    /// A bit that no time or ticket has.
    const WAITS: u64 = 1 << 63;
    pub const NONE: Self = Self::at(NEVER);
    /// That of a step which is over, as its scene will find when it next settles.
    pub const DUE: Self = Self::at(0);

    /// `None` for bits that no scene gives out.
    #[inline]
    pub fn of_ticket(ticket: Ticket) -> Option<Self> {
        (ticket.to_bits() & Self::WAITS == 0).then_some(Self(ticket.to_bits()))
    }

    pub const fn at(time: Time) -> Self {
        Self(time as u64 | Self::WAITS)
    }

    #[inline]
    pub fn ticket(self) -> Option<Ticket> {
        (self.0 & Self::WAITS == 0).then_some(Ticket::from_bits(self.0))
    }

    #[inline]
    pub fn time(self) -> Option<Time> {
        (self.0 & Self::WAITS != 0).then_some((self.0 & !Self::WAITS) as Time)
    }
}

impl Claims {
    pub const WORDS: usize = limits::LIST_ENTRIES.div_ceil(64);

    #[inline]
    pub fn add(&mut self, position: usize) {
        if let Some(bits) = self.0.get_mut(position / 64) {
            *bits |= 1 << (position % 64);
        }
    }

    pub fn has(&self, position: usize) -> bool {
        self.0.get(position / 64).is_some_and(|bits| bits >> (position % 64) & 1 == 1)
    }
}
