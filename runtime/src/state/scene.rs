//! A scene: its members and facts, and what would wake it.

use super::checks::Checks;
use super::facts::Facts;
use super::member::{Activity, Claims, End, Member, MemberExtras, Ties};
use super::reads::{Reads, Wakeup};
use crate::basics::clock::{AT_ONCE, NEVER, Time};
use crate::basics::handle::{LocationId, Owner, Ticket};
use crate::basics::prefetch::prefetch;
use crate::basics::value::Word;

/// Every location has one, and an actor may have one of its own. While nothing plays it is empty, but
/// keeps its memory. It fills two cache lines, and a finish needs nothing else of its owner.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Scene {
    /// [`LocationId::NOWHERE`] if an actor owns it.
    pub location: LocationId,
    /// Its owner's birth, under two bits that say in which part of a tick it plays.
    order: u64,
    /// How many firings and finishes there have been here.
    pub steps_taken: u64,
    pub last_ticket: Ticket,
    /// [`Scene::NO_SCRIPT`] while nothing plays.
    script: u32,
    /// In the order they joined. A member's position here is its *seat*.
    pub members: Vec<Member>,
    pub facts: Facts,
    /// For each seat, what its running rule keeps.
    frames: Box<[Word]>,
    frame: Frame,
    extras: Option<Box<SceneExtras>>,
    pub is_closing: bool,
    /// Covers the `checks` of every member.
    pub checks: Checks,
    /// Covers the `reads` of every member.
    listening: Reads,
    /// No later than the `wake` of any member, nor than the end of closing.
    pub wake: Time,
    /// When the schedule will next visit.
    pub alarm: Time,
}

/// How much a member needs while an action runs, in a given script.
#[derive(Clone, Copy, Default)]
pub(crate) struct Frame {
    /// The most values that any rule keeps.
    pub kept: u8,
    /// The words for claims that follow those. None if every rule's claims fit in the member itself.
    pub claim_words: u8,
}

/// What many scenes do without.
#[derive(Clone, Default)]
struct SceneExtras {
    closes_at: Time,
    /// By seat, as far as any has needed them.
    members: Vec<MemberExtras>,
}

impl Frame {
    #[inline]
    fn width(self) -> usize {
        usize::from(self.kept) + usize::from(self.claim_words)
    }
}

impl Scene {
    const NO_SCRIPT: u32 = u32::MAX;
    const AFTER_DIRECTORS: u64 = 1 << 62;
    const AFTER_ROUTINES: u64 = 1 << 63;

    /// One in which nothing plays. Its tickets go on after `last_ticket`, which says whose it is.
    pub fn new(location: LocationId, birth: u64, last_ticket: Ticket) -> Self {
        let is_a_routine = last_ticket.owner().is_actor();
        Self {
            location,
            order: birth | if is_a_routine { Self::AFTER_DIRECTORS } else { Self::AFTER_ROUTINES },
            steps_taken: 0,
            last_ticket,
            script: Self::NO_SCRIPT,
            members: Vec::new(),
            facts: Facts::default(),
            frames: Box::default(),
            frame: Frame::default(),
            extras: None,
            is_closing: false,
            checks: Checks::NONE,
            listening: Reads::NOTHING,
            wake: NEVER,
            alarm: NEVER,
        }
    }

    #[inline]
    pub fn owner(&self) -> Owner {
        self.last_ticket.owner()
    }

    /// Its owner's. It counts up over the world's life.
    #[inline]
    pub fn birth(&self) -> u64 {
        self.order & !(Self::AFTER_DIRECTORS | Self::AFTER_ROUTINES)
    }

    /// Its place in a tick: directors, other routines, then locations, and the older owner before the younger.
    #[inline]
    pub fn order(&self) -> u64 {
        self.order
    }

    /// Has a director obeyed in the tick in which it decides. It must not be in the schedule yet.
    pub fn play_first(&mut self) {
        self.order = self.birth();
    }

    /// What sets its random draws apart from those of every other scene.
    #[inline]
    pub fn stream(&self) -> u64 {
        (self.order & !Self::AFTER_DIRECTORS) ^ Self::AFTER_ROUTINES
    }

    #[inline]
    pub fn script(&self) -> Option<u32> {
        (self.script != Self::NO_SCRIPT).then_some(self.script)
    }

    /// Has it play a script, with room for a cast of `actors`. Its facts are the caller's to reset.
    pub fn start(&mut self, script: u32, frame: Frame, actors: usize) {
        (self.script, self.frame) = (script, frame);
        self.members.reserve_exact(actors);
        self.make_frames(actors);
    }

    /// Leaves nothing playing, and tells nobody.
    pub fn clear(&mut self) {
        self.members.clear();
        self.facts.reset(&[]);
        if let Some(extras) = &mut self.extras {
            extras.members.iter_mut().for_each(MemberExtras::clear);
        }
        (self.script, self.is_closing) = (Self::NO_SCRIPT, false);
        (self.checks, self.listening, self.wake) = (Checks::NONE, Reads::NOTHING, NEVER);
    }

    /// When whoever remains must leave.
    pub fn closes_at(&self) -> Option<Time> {
        self.extras.as_ref().filter(|_| self.is_closing).map(|extras| extras.closes_at)
    }

    pub fn close_at(&mut self, time: Time) {
        self.extras.get_or_insert_default().closes_at = time;
        self.is_closing = true;
        self.checks |= Checks::TIMER;
    }

    /// Whether the scene is closing, or this member alone.
    #[inline]
    pub fn is_closing_for(&self, seat: usize) -> bool {
        self.is_closing || self.extras(seat).leaves_at.is_some()
    }

    /// Puts off all that it is waiting for, as if the clock had stood still.
    pub fn postpone(&mut self, by: Time, now: Time) {
        let later = |end: &mut End| {
            *end = end.time().map_or(*end, |time| End::at(time.saturating_add(by)));
        };
        for member in &mut self.members {
            member.entered = now.min(member.entered + by);
            later(&mut member.end);
        }
        let Some(extras) = &mut self.extras else { return };
        extras.closes_at = extras.closes_at.saturating_add(by);
        for member in &mut extras.members {
            for stacked in &mut member.stack {
                later(&mut stacked.activity.end);
                stacked.pursuit.iter_mut().for_each(|it| it.entered = now.min(it.entered + by));
            }
            let pauses = member.pauses.iter_mut().map(|pause| &mut pause.until);
            pauses.chain(&mut member.leaves_at).for_each(|time| *time = time.saturating_add(by));
        }
    }

    #[inline]
    pub fn seat_of(&self, actor: Word) -> Option<usize> {
        self.members.iter().position(|member| member.actor == actor)
    }

    /// The seat of the member whose running action has this ticket.
    #[inline]
    pub fn seat_of_ticket(&self, ticket: Ticket) -> Option<usize> {
        let end = End::of_ticket(ticket)?;
        self.members.iter().position(|member| member.end == end)
    }

    /// Adds a member, last in order, and gives its seat.
    pub fn seat(&mut self, member: Member) -> usize {
        self.checks |= member.checks;
        self.members.push(member);
        self.make_frames(self.members.len());
        self.members.len() - 1
    }

    /// Those after it move up.
    pub fn unseat(&mut self, seat: usize) -> Member {
        let width = self.frame.width();
        self.frames.copy_within((seat + 1) * width..self.members.len() * width, seat * width);
        if let Some(from_here) = self.extras.as_mut().and_then(|it| it.members.get_mut(seat..))
            && let Some(own) = from_here.first_mut()
        {
            own.clear();
            from_here.rotate_left(1);
        }
        self.members.remove(seat)
    }

    #[inline]
    pub fn extras(&self, seat: usize) -> &MemberExtras {
        let extras = self.extras.as_ref().and_then(|extras| extras.members.get(seat));
        extras.unwrap_or(MemberExtras::NONE)
    }

    /// Whether any member can have extras.
    #[inline]
    pub fn has_extras(&self) -> bool {
        self.extras.is_some()
    }

    pub fn extras_mut(&mut self, seat: usize) -> &mut MemberExtras {
        let members = &mut self.extras.get_or_insert_default().members;
        if members.len() <= seat {
            members.reserve_exact(self.members.capacity().max(seat + 1) - members.len());
            members.resize_with(seat + 1, MemberExtras::default);
        }
        &mut members[seat]
    }

    /// What a member is doing. Its `kept` may go on past the values of its rule.
    pub fn activity(&self, seat: usize) -> Option<Activity<&[Word]>> {
        let (member, kept) = (&self.members[seat], self.kept(seat));
        let (claims, ties) = (self.claims(seat), self.extras(seat).ties);
        Some(Activity { rule: member.running()?, end: member.end, kept, claims, ties })
    }

    /// Sets those of a member's running rule, or of the one that it is about to fire, and gives the old ones.
    #[inline]
    pub fn replace_ties(&mut self, seat: usize, ties: Ties) -> Ties {
        let before = self.extras(seat).ties;
        if before != ties {
            self.extras_mut(seat).ties = ties;
        }
        before
    }

    /// Those of a member's running rule.
    #[inline]
    pub fn claims(&self, seat: usize) -> Claims {
        let mut claims = Claims::default();
        claims.0[0] = self.members[seat].claims.into();
        if self.frame.claim_words > 0 {
            let words = &self.kept(seat)[self.frame.kept.into()..self.frame.width()];
            claims.0.iter_mut().zip(words).for_each(|(bits, word)| *bits = word.0);
        }
        claims
    }

    pub fn set_end(&mut self, seat: usize, end: End) {
        self.members[seat].end = end;
    }

    /// The values that a member's rule keeps, and perhaps more.
    #[inline]
    pub fn kept(&self, seat: usize) -> &[Word] {
        &self.frames[seat * self.frame.width()..]
    }

    #[inline(always)]
    pub fn frame_mut(&mut self, seat: usize) -> &mut [Word] {
        &mut self.frames[seat * self.frame.width()..]
    }

    /// Makes a member busy. Its frame, and what it is to look at meanwhile, are the caller's to set.
    #[inline(always)]
    pub fn occupy(&mut self, seat: usize, rule: u16, end: End, claims: &Claims) {
        let Frame { kept, claim_words } = self.frame;
        if claim_words > 0 {
            let words = self.frame_mut(seat)[kept.into()..].iter_mut().take(claim_words.into());
            words.zip(claims.0).for_each(|(word, bits)| *word = Word(bits));
        }
        let member = &mut self.members[seat];
        (member.rule, member.end, member.claims) = (rule, end, claims.0[0] as u8);
    }

    /// Makes a member busy and awake, with what was saved or set aside.
    pub fn take_up(
        &mut self,
        seat: usize,
        Activity { rule, end, kept, claims, ties }: Activity<&[Word]>,
    ) {
        self.replace_ties(seat, ties);
        self.frame_mut(seat)[..kept.len()].copy_from_slice(kept);
        self.occupy(seat, rule, end, &claims);
        self.rouse_member(seat);
    }

    /// Makes a member idle and awake. What it kept stays until it is busy again.
    #[inline(always)]
    pub fn release(&mut self, seat: usize) {
        let member = &mut self.members[seat];
        (member.rule, member.end) = (Member::IDLE, End::NONE);
        self.checks |= member.rouse();
    }

    #[inline(always)]
    pub fn rouse_member(&mut self, seat: usize) {
        self.checks |= self.members[seat].rouse();
    }

    /// Adds to what would wake a member.
    #[inline]
    pub fn listen(&mut self, seat: usize, wakeup: Wakeup) {
        let member = &mut self.members[seat];
        member.reads |= wakeup.reads;
        self.listening |= wakeup.reads;
        if wakeup.time < member.wake {
            member.wake = wakeup.time;
            self.checks |= Checks::TIMER;
        }
    }

    /// Adds to what would wake the scene itself.
    pub fn listen_itself(&mut self, wakeup: Wakeup) {
        self.listening |= wakeup.reads;
        self.wake = self.wake.min(wakeup.time);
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
            self.rouse(changed, -1);
        }
        is_heard
    }

    /// Wakes the members that read something in `changed`, or that sleep until `now` or earlier.
    #[inline(never)]
    pub fn rouse(&mut self, changed: Reads, now: Time) {
        let (mut listening, mut checks) = (Reads::NOTHING, self.checks);
        for member in &mut self.members {
            if member.reads.overlaps(changed) || member.wake <= now {
                checks |= member.rouse();
            }
            listening |= member.reads;
        }
        (self.listening, self.checks, self.wake) = (listening, checks, AT_ONCE);
    }

    pub fn rouse_everyone(&mut self) {
        self.rouse(Reads::EVERYTHING, NEVER);
    }

    /// Sets `wake`, now that nobody is awake.
    #[inline]
    pub fn fall_asleep(&mut self) {
        self.wake = NEVER;
        if self.checks.has(Checks::TIMER) {
            let closes_at = self.closes_at().unwrap_or(NEVER);
            self.wake = self.members.iter().fold(closes_at, |wake, member| wake.min(member.wake));
            if self.wake == NEVER {
                self.checks.take(Checks::TIMER);
            }
        }
    }

    /// Fetches ahead what lies one link away from it.
    #[inline]
    pub fn prefetch_content(&self) {
        prefetch(&self.members[..]);
        prefetch(&self.frames[..]);
        if self.owner().is_actor() {
            // The rest of a routine's block is mostly spare room for signals.
            self.facts.prefetch_first(6);
        } else {
            self.facts.prefetch();
        }
        self.extras.as_deref().into_iter().for_each(prefetch);
    }

    fn make_frames(&mut self, seats: usize) {
        let (words, len) = (seats * self.frame.width(), self.frames.len());
        if len < words {
            let more = std::iter::repeat_n(Word::NOTHING, (words - len).max(len / 2));
            self.frames = self.frames.iter().copied().chain(more).collect();
        }
    }
}
