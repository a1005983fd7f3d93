//! A running scene, and everything that the language says about how it plays.

mod actions;
mod changes;
mod choose;
mod membership;
mod pauses;
mod play;
mod settle;

pub(crate) use actions::frame_width;
pub(crate) use changes::fits;
pub(crate) use play::{Commons, Play};

use crate::bytecode::Terminate;
use crate::clock::{AT_ONCE, NEVER, Time};
use crate::handle::{ActorId, Ticket};
use crate::machine::{Machine, Reads};
use crate::space::Space;
use crate::value::Word;
use pauses::Pauses;

/// Part of every location. While nothing plays there it is empty, but keeps its memory.
#[derive(Clone)]
pub(crate) struct Scene {
    pub script: Option<u32>,
    /// In the order they joined. A member's position here is its *seat*.
    pub members: Vec<Member>,
    pub facts: Space,
    /// For each seat, what its running rule keeps: some slots, then a bit for each claim.
    frames: Vec<Word>,
    pub pauses: Pauses,
    /// Covers the `reads` of every member.
    listening: Reads,
    /// No later than the `wake` of any member.
    pub wake: Time,
    /// When whoever remains must leave. [`NEVER`] unless the scene is closing.
    pub closes_at: Time,
}

/// An actor's part in a scene.
#[derive(Clone)]
pub(crate) struct Member {
    pub actor: Word,
    pub role: u8,
    pub state: u16,
    pub entered: Time,
    /// The running rule, or [`Member::IDLE`].
    rule: u16,
    /// The bits of the running action's ticket, or for a `.wait` the time at which it is over.
    mark: u64,
    terminate: Terminate,
    /// Whether its action might finish, or fail, and whether its turn might come to anything. While
    /// none is so the member sleeps, until something in `reads` changes or the clock reaches `wake`.
    check_until: bool,
    check_while: bool,
    check_turn: bool,
    reads: Reads,
    wake: Time,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            script: None,
            members: Vec::new(),
            facts: Space::default(),
            frames: Vec::new(),
            pauses: Pauses::default(),
            listening: Reads::NOTHING,
            wake: NEVER,
            closes_at: NEVER,
        }
    }
}

impl Scene {
    pub fn is_closing(&self) -> bool {
        self.closes_at != NEVER
    }

    pub fn seat_of(&self, actor: Word) -> Option<usize> {
        self.members.iter().position(|member| member.actor == actor)
    }

    /// Wakes the members that read something that has changed.
    #[inline]
    pub fn touch(&mut self, changed: Reads) {
        if self.listening.overlaps(changed) {
            self.rouse(|member| member.reads.overlaps(changed));
        }
    }

    pub fn rouse(&mut self, affected: impl Fn(&Member) -> bool) {
        self.listening = Reads::NOTHING;
        for member in &mut self.members {
            if affected(member) {
                member.rouse();
            }
            self.listening |= member.reads;
        }
        self.wake = AT_ONCE;
    }

    /// Adds what the machine has just read to what would wake the member at `seat`.
    #[inline]
    fn listen(&mut self, seat: usize, machine: &Machine) {
        let member = &mut self.members[seat];
        member.reads |= machine.reads;
        member.wake = member.wake.min(machine.next_look());
        self.listening |= machine.reads;
    }
}

impl Member {
    const IDLE: u16 = u16::MAX;

    pub fn id(&self) -> ActorId {
        ActorId(self.actor.key())
    }

    #[inline]
    pub fn running(&self) -> Option<u16> {
        (self.rule != Self::IDLE).then_some(self.rule)
    }

    /// Meaningful only while it plays one of the game's actions.
    pub fn ticket(&self) -> Ticket {
        Ticket::from_bits(self.mark)
    }

    #[inline]
    fn rouse(&mut self) {
        (self.check_until, self.check_while, self.check_turn) = (true, true, true);
        (self.reads, self.wake) = (Reads::NOTHING, NEVER);
    }
}
