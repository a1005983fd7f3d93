//! The interpreter. It runs one condition or formula at a time, changes nothing in the world, and
//! notes what it read, so that the scene can sleep until some of that changes.

#[cfg(feature = "explore")]
mod collect;
mod compute;
mod lookup;
mod reads;
mod search;
mod shortcuts;
mod sieve;

use lookup::Lookup;
pub(crate) use lookup::Operation;
pub(crate) use reads::Reads;
pub(crate) use shortcuts::Shortcut;
pub(crate) use sieve::{Scoring, Sieve};

use crate::bytecode::{Address, Instruction, ME, Operand, Slot, Span, Term};
use crate::clock::{self, AT_ONCE, NEVER, Time};
use crate::event::FaultKind;
use crate::limits;
use crate::program::Script;
use crate::scene::{Member, Play};
use crate::space::fingerprint;
use crate::value::Word;

/// Room for the arguments of one fact.
pub(crate) type Row = [Word; limits::ARGUMENTS];

/// Working memory. Nothing in it outlives a settling.
#[derive(Clone)]
pub(crate) struct Machine {
    /// Twice as many as a rule can have, so that an index into them needs no check.
    slots: [Word; 2 * shortcuts::ZERO_SLOT as usize],
    /// When the actor that is `.me` entered its state.
    entered: Time,
    /// What was read since [`Machine::attend`].
    pub reads: Reads,
    /// What decided only the order of the matches. That matters to a weight alone.
    pub order_reads: Reads,
    /// The earliest time at which the clock alone could change a result.
    wake: Time,
    /// Another such time, as seconds from now. It is rounded only if the actor goes to sleep.
    wake_in: f64,
    /// The faintest feeling that has been read for the comparison under way. One left over only wakes early.
    faintest: f64,
    /// For the rule being matched, if its precondition is not all that counts.
    pub sieve: Option<Sieve>,
    pub best_score: Option<f64>,
    set_aside: Vec<Word>,
    /// The first fault of the latest run.
    pub fault: Option<(Address, FaultKind)>,
    /// The cell of the rule that fired last, to blame for spinning.
    pub last_fired: u32,
    /// The matching rules of a weighted group.
    pub weighted: Vec<(u16, f64)>,
    /// Steps left for this settling, and how many must be left after this run.
    fuel: isize,
    floor: isize,
    /// Stacks for the instructions that are under way.
    candidates: Vec<search::Candidate>,
    tallies: Vec<u128>,
    #[cfg(feature = "explore")]
    pub guidance: crate::explore::Guidance,
}

/// Where a search goes after an instruction.
enum Next {
    At(Address),
    /// To the latest instruction that has another alternative.
    Back,
    Over,
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            slots: [Word::ZERO; _],
            entered: 0,
            reads: Reads::NOTHING,
            order_reads: Reads::NOTHING,
            wake: NEVER,
            wake_in: f64::INFINITY,
            faintest: f64::INFINITY,
            sieve: None,
            best_score: None,
            set_aside: Vec::new(),
            fault: None,
            last_fired: 0,
            weighted: Vec::new(),
            fuel: 0,
            floor: 0,
            candidates: Vec::new(),
            tallies: Vec::new(),
            #[cfg(feature = "explore")]
            guidance: Default::default(),
        }
    }
}

impl Machine {
    pub fn refill_budget(&mut self) {
        self.fuel = limits::SETTLING_STEPS as isize;
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) {
        self.fuel -= steps as isize;
    }

    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.fuel < 0
    }

    /// Makes `member` the one who is `.me`, and starts a fresh note of what is read.
    #[inline]
    pub fn attend(&mut self, member: Option<&Member>) {
        let (actor, entered) = member.map_or((Word::NOTHING, 0), |m| (m.actor, m.entered));
        self.set(ME, actor);
        self.entered = entered;
        (self.reads, self.order_reads) = (Reads::NOTHING, Reads::NOTHING);
        (self.wake, self.wake_in) = (NEVER, f64::INFINITY);
    }

    /// When to look again at what was just evaluated, if nothing that it read is changed first.
    #[inline]
    pub fn next_look(&self, now: Time) -> Time {
        match self.wake_in {
            _ if self.reads.overlaps(Reads::OUTSIDE) => AT_ONCE,
            f64::INFINITY => self.wake,
            seconds => self.wake.min(clock::after(now, seconds).max(now + 1)),
        }
    }

    /// Runs code to its first full match, which it leaves in the slots.
    #[inline(always)]
    pub fn evaluate(&mut self, play: &Play, entry: Address, inline: bool) -> bool {
        self.floor = (self.fuel - limits::MATCH_STEPS as isize).max(0);
        let accepted = if inline { self.run_inline(play, entry) } else { self.run(play, entry) };
        if self.fuel < self.floor { self.run_away(entry) } else { accepted }
    }

    #[cold]
    fn run_away(&mut self, entry: Address) -> bool {
        if !self.is_exhausted() {
            self.fault = Some((entry, FaultKind::RunawayMatch));
        }
        false
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Word {
        self.slots[usize::from(slot)]
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: Word) {
        self.slots[usize::from(slot)] = value;
    }

    #[inline]
    pub fn read(&self, script: &Script, operand: Operand) -> Word {
        match operand {
            Operand::Slot(slot) => self.get(slot),
            Operand::Constant(index) => script.words[index as usize],
        }
    }

    /// The values of some terms. A wildcard gives [`Word::NOTHING`].
    #[inline]
    pub fn values(&self, script: &Script, terms: Span) -> impl ExactSizeIterator<Item = Word> {
        script.terms[terms.range()].iter().map(|term| self.value(script, *term))
    }

    #[inline]
    pub fn row<'r>(&self, script: &Script, terms: Span, row: &'r mut Row) -> &'r [Word] {
        row.iter_mut().zip(self.values(script, terms)).for_each(|(word, value)| *word = value);
        &row[..usize::from(terms.len)]
    }

    #[inline(always)]
    pub fn few<const COUNT: usize>(&self, script: &Script, terms: Span) -> [Word; COUNT] {
        let terms = &script.terms[terms.start as usize..][..COUNT];
        std::array::from_fn(|at| self.value(script, terms[at]))
    }

    #[inline]
    fn value(&self, script: &Script, term: Term) -> Word {
        term.operand().map_or(Word::NOTHING, |operand| self.read(script, operand))
    }

    /// Takes steps from the fuel, and says whether it has run out.
    #[inline]
    fn burn(&mut self, steps: usize) -> bool {
        self.spend(steps);
        self.fuel < self.floor
    }

    /// Says whether the search is over: by reaching `Accept`, or by running out of fuel.
    #[inline(never)]
    fn run(&mut self, play: &Play, at: Address) -> bool {
        self.run_inline(play, at)
    }

    /// Runs one instruction in full. One that tries alternatives runs the rest of the condition too.
    #[inline(never)]
    fn step(&mut self, play: &Play, at: Address) -> Next {
        if self.burn(1) {
            return Next::Over;
        }
        let (script, next) = (play.script, at + 1);
        let go_on = |passed, to| if passed { Next::At(to) } else { Next::Back };
        let Operation { instruction, lookup } = &script.operations[at as usize];
        let is_over = match *instruction {
            Instruction::Accept => self.sieve.is_none() || self.passes_sieve(play),
            Instruction::Tally { values } => self.tally(script, values),
            Instruction::Each { .. } => self.each(play, lookup, next),
            Instruction::AnyOf { item, draw, .. } => self.any_of(play, lookup, item, draw, next),
            Instruction::ClosestOf { item, from, .. } => {
                self.closest_of(play, lookup, item, from, at)
            }
            Instruction::AnyActor { actor, but_me, draw } => {
                self.any_actor(play, actor, but_me, draw, next)
            }
            Instruction::Describe { by, args } => self.describe(play, by, args, next),
            Instruction::Unify { slot, value } => self.unify_slot(play, slot, value, next),
            Instruction::Jump { to } => return Next::At(to),
            Instruction::Either { or } => {
                return if self.run(play, next) { Next::Over } else { Next::At(or) };
            }
            Instruction::Not { end } => {
                let sieve = self.sieve.take();
                #[cfg(feature = "explore")]
                let collecting = self.guidance.collecting.take();
                let found = self.run(play, next);
                #[cfg(feature = "explore")]
                {
                    self.guidance.collecting = collecting;
                }
                self.sieve = sieve;
                return go_on(!found, end);
            }
            Instruction::Count { into, end } => {
                self.count(play, into, next);
                return Next::At(end);
            }
            Instruction::Has { expected, .. } => {
                return go_on(self.has(play, lookup) == expected, next);
            }
            Instruction::Oldest { .. } => return go_on(self.oldest(play, lookup), next),
            _ => {
                return go_on(
                    self.compute(play, instruction, at).unwrap_or_else(|kind| self.trip(at, kind)),
                    next,
                );
            }
        };
        if is_over { Next::Over } else { Next::Back }
    }

    /// Notes a fault, which makes its test false.
    #[cold]
    fn trip(&mut self, at: Address, kind: FaultKind) -> bool {
        self.fault.get_or_insert((at, kind));
        false
    }

    /// Says whether `until` is still ahead, and if so asks to be woken then.
    #[inline]
    pub fn must_wait_for(&mut self, until: Time, now: Time) -> bool {
        let is_ahead = self.is_ahead(until, now);
        if is_ahead {
            self.wake = self.wake.min(until);
        }
        is_ahead
    }

    #[inline]
    pub fn is_ahead(&mut self, until: Time, now: Time) -> bool {
        #[cfg(feature = "explore")]
        if let Some(is_over) = self.ask_if_over(until) {
            return !is_over;
        }
        until > now
    }

    /// Timeouts up to this time are over, and can be forgotten.
    #[inline]
    pub fn forgettable(&self, now: Time) -> Time {
        #[cfg(feature = "explore")]
        if self.guidance.is_searching {
            return AT_ONCE;
        }
        now
    }

    #[inline(never)]
    fn tally(&mut self, script: &Script, values: Span) -> bool {
        self.tallies.push(fingerprint(self.values(script, values)));
        self.burn(values.len.into())
    }

    #[inline(never)]
    fn count(&mut self, play: &Play, into: Slot, body: Address) {
        let base = self.tallies.len();
        self.run(play, body);
        let tallies = &mut self.tallies[base..];
        tallies.sort_unstable();
        let different = tallies.chunk_by(PartialEq::eq).count();
        self.tallies.truncate(base);
        self.set(into, Word::number(different as f64).unwrap_or(Word::ZERO));
    }

    #[inline(never)]
    fn unify_slot(&mut self, play: &Play, slot: Slot, value: Operand, next: Address) -> bool {
        let (before, value) = (self.get(slot), self.read(play.script, value));
        if before != Word::NOTHING && before != value {
            return false;
        }
        self.set(slot, value);
        let over = self.run(play, next);
        if !over {
            self.set(slot, before);
        }
        over
    }
}
