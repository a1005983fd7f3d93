//! A running scene, and everything that the language says about how it plays.

mod actions;
mod changes;
mod checks;
mod choose;
mod frames;
mod heard;
mod membership;
mod pauses;
mod play;
mod settle;

pub(crate) use checks::Checks;
pub(crate) use choose::Gate;
pub(crate) use frames::{Claims, frame_width};
pub(crate) use play::{Commons, Play};

use crate::bytecode::Terminate;
use crate::clock::{AT_ONCE, NEVER, Time};
use crate::handle::{ActorId, Ticket};
use crate::machine::{Machine, Reads};
use crate::program::Script;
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
    /// For each seat, what its running rule keeps: some slots, then the claims if there may be many.
    frames: Box<[Word]>,
    pub pauses: Pauses,
    /// Covers the `checks` of every member.
    checks: Checks,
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
    /// The bits of the running action's ticket, or [`Member::WAITS`] and the time at which it is over.
    mark: u64,
    terminate: Terminate,
    /// With none, the member sleeps until something in `reads` changes or the clock reaches `wake`.
    checks: Checks,
    /// A bit for each of the running rule's first additions that is a claim.
    claims: u8,
    reads: Reads,
    wake: Time,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            script: None,
            members: Vec::new(),
            facts: Space::default(),
            frames: Box::default(),
            checks: Checks::NONE,
            pauses: Pauses::default(),
            listening: Reads::NOTHING,
            wake: NEVER,
            closes_at: NEVER,
        }
    }
}

impl Scene {
    #[inline]
    pub fn is_closing(&self) -> bool {
        self.closes_at != NEVER
    }

    #[inline]
    pub fn seat_of(&self, actor: Word) -> Option<usize> {
        self.members.iter().position(|member| member.actor == actor)
    }

    #[inline]
    pub fn is_listening_to(&self, change: Reads) -> bool {
        self.listening.overlaps(change)
    }

    /// Wakes the members that read something that has changed, and says whether there may be any.
    #[inline(always)]
    pub fn touch(&mut self, changed: Reads) -> bool {
        let is_heard = self.listening.overlaps(changed);
        if is_heard {
            self.rouse(|member| member.reads.overlaps(changed));
        }
        is_heard
    }

    /// Reads a word of each cache line that a settling is likely to need. The memory then fetches them
    /// all at once, and not each when it is come to.
    #[inline]
    pub fn preload(&self) {
        let mut sum = self.frames.first().map_or(0, |word| word.0) ^ self.facts.preload();
        self.members
            .iter()
            .take(4)
            .for_each(|member| sum ^= member.actor.0 ^ u64::from(member.rule));
        std::hint::black_box(sum);
    }

    #[inline]
    pub fn preload_own(&self) -> u64 {
        (self.members.len() ^ self.frames.len() ^ self.facts.len()) as u64
            ^ (self.wake ^ self.closes_at) as u64
    }

    #[inline(never)]
    pub fn rouse(&mut self, affected: impl Fn(&Member) -> bool) {
        self.listening = Reads::NOTHING;
        for member in &mut self.members {
            if affected(member) {
                self.checks |= member.rouse();
            }
            self.listening |= member.reads;
        }
        self.wake = AT_ONCE;
    }

    /// Adds an idle member, last in order and awake.
    pub fn seat(&mut self, script: &Script, actor: ActorId, role: u8, state: u16, entered: Time) {
        self.members.push(Member {
            actor: Word::actor(actor),
            role,
            state,
            entered,
            rule: Member::IDLE,
            mark: 0,
            terminate: Terminate::No,
            checks: Checks::TURN,
            claims: 0,
            reads: Reads::NOTHING,
            wake: NEVER,
        });
        self.checks |= Checks::TURN;
        self.make_frames(self.members.len() * script.frame_width);
    }

    /// Leaves nothing playing, and tells nobody.
    pub fn clear(&mut self) {
        self.members.clear();
        self.facts.reset(&[]);
        self.pauses.clear();
        (self.script, self.listening, self.checks) = (None, Reads::NOTHING, Checks::NONE);
        (self.wake, self.closes_at) = (NEVER, NEVER);
    }

    /// Adds what the machine has just read to what would wake the member at `seat`.
    #[inline]
    fn listen(&mut self, seat: usize, machine: &Machine, now: Time) {
        let member = &mut self.members[seat];
        member.reads |= machine.reads;
        member.wake = member.wake.min(machine.next_look(now));
        self.listening |= machine.reads;
        if member.wake != NEVER {
            self.checks |= Checks::TIMER;
        }
    }
}

impl Member {
    const IDLE: u16 = u16::MAX;
    /// A bit of `mark` that no time or ticket has.
    const WAITS: u64 = 1 << 63;

    pub fn id(&self) -> ActorId {
        ActorId(self.actor.key())
    }

    #[inline]
    pub fn running(&self) -> Option<u16> {
        (self.rule != Self::IDLE).then_some(self.rule)
    }

    /// That of the action which the game is playing for it.
    #[inline]
    pub fn ticket(&self) -> Option<Ticket> {
        (self.mark & Self::WAITS == 0 && self.rule != Self::IDLE)
            .then_some(Ticket::from_bits(self.mark))
    }

    /// The end of its `.wait`, if that is what it is doing.
    #[inline]
    pub fn waits_until(&self) -> Option<Time> {
        (self.mark & Self::WAITS != 0 && self.rule != Self::IDLE)
            .then_some((self.mark & !Self::WAITS) as Time)
    }

    /// Gives its checks, for the scene to note.
    #[inline]
    #[must_use]
    fn rouse(&mut self) -> Checks {
        self.wake_for(if self.rule == Self::IDLE {
            Checks::TURN
        } else {
            Checks::TURN | Checks::UNTIL | Checks::WHILE
        })
    }

    #[inline]
    #[must_use]
    fn wake_for(&mut self, checks: Checks) -> Checks {
        (self.checks, self.reads, self.wake) = (checks, Reads::NOTHING, NEVER);
        checks
    }
}
