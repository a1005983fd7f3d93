//! The interpreter. It runs one condition or formula at a time, changes nothing in the world, and
//! notes what it read, so that the scene can sleep until some of that changes.

mod compute;
mod reads;
mod search;

pub(crate) use reads::Reads;

use crate::bytecode::{Address, Instruction, ME, Operand, Slot, Span, Term};
use crate::clock::{AT_ONCE, NEVER, Time};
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
    slots: [Word; 1 << Slot::BITS],
    /// When the actor that is `.me` entered its state.
    entered: Time,
    /// What was read since [`Machine::attend`].
    pub reads: Reads,
    /// What decided only the order of the matches. That matters to a weight alone.
    pub order_reads: Reads,
    /// The earliest time at which the clock alone could change a result.
    wake: Time,
    /// The rule being matched, and the slot of its target, if the actor has targets to avoid.
    pub avoid: Option<(u16, Slot)>,
    /// The first fault of the latest run.
    pub fault: Option<(Address, FaultKind)>,
    /// The cell of the rule that fired last, to blame for spinning.
    pub last_fired: u32,
    /// The matching rules of a weighted group.
    pub weighted: Vec<(u16, f64)>,
    /// Steps left for this run, and for this settling.
    fuel: isize,
    budget: isize,
    /// Stacks for the instructions that are under way.
    candidates: Vec<search::Candidate>,
    tallies: Vec<u128>,
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            slots: [Word::NOTHING; _],
            entered: 0,
            reads: Reads::NOTHING,
            order_reads: Reads::NOTHING,
            wake: NEVER,
            avoid: None,
            fault: None,
            last_fired: 0,
            weighted: Vec::new(),
            fuel: 0,
            budget: 0,
            candidates: Vec::new(),
            tallies: Vec::new(),
        }
    }
}

impl Machine {
    pub fn refill_budget(&mut self) {
        self.budget = limits::SETTLING_STEPS as isize;
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) {
        self.budget = self.budget.saturating_sub(steps as isize);
    }

    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.budget < 0
    }

    /// Makes `member` the one who is `.me`, and starts a fresh note of what is read.
    #[inline]
    pub fn attend(&mut self, member: Option<&Member>) {
        let (actor, entered) = member.map_or((Word::NOTHING, 0), |m| (m.actor, m.entered));
        self.set(ME, actor);
        self.entered = entered;
        (self.reads, self.order_reads, self.wake) = (Reads::NOTHING, Reads::NOTHING, NEVER);
    }

    /// When to look again at what was just evaluated, if nothing that it read is changed first.
    #[inline]
    pub fn next_look(&self) -> Time {
        if self.reads.overlaps(Reads::OUTSIDE) { AT_ONCE } else { self.wake }
    }

    /// Runs code to its first full match, which it leaves in the slots.
    #[inline]
    pub fn evaluate(&mut self, play: &Play, entry: Address) -> bool {
        let fuel = self.budget.min(limits::MATCH_STEPS as isize);
        self.fuel = fuel;
        let accepted = self.run(play, entry);
        self.budget -= fuel - self.fuel;
        if self.fuel < 0 && !self.is_exhausted() {
            self.fault = Some((entry, FaultKind::RunawayMatch));
        }
        accepted && self.fuel >= 0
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

    #[inline]
    fn value(&self, script: &Script, term: Term) -> Word {
        term.operand().map_or(Word::NOTHING, |operand| self.read(script, operand))
    }

    /// Takes steps from the fuel, and says whether it has run out.
    #[inline]
    fn burn(&mut self, steps: usize) -> bool {
        self.fuel -= steps as isize;
        self.fuel < 0
    }

    /// Says whether the search is over: by reaching `Accept`, or by running out of fuel.
    fn run(&mut self, play: &Play, mut at: Address) -> bool {
        let script = play.script;
        loop {
            if self.burn(1) {
                return true;
            }
            let next = at + 1;
            let passed = match script.code[at as usize] {
                Instruction::Accept => return self.avoid.is_none() || self.target_is_free(play),
                Instruction::Jump { to } => {
                    at = to;
                    continue;
                }
                Instruction::Either { or } => {
                    if self.run(play, next) {
                        return true;
                    }
                    at = or;
                    continue;
                }
                Instruction::Not { end } => {
                    let avoid = self.avoid.take();
                    let found = self.run(play, next);
                    self.avoid = avoid;
                    if found {
                        return false;
                    }
                    at = end;
                    continue;
                }
                Instruction::Count { into, end } => {
                    self.count(play, into, next);
                    at = end;
                    continue;
                }
                Instruction::Tally { values } => {
                    self.tallies.push(fingerprint(self.values(script, values)));
                    return self.burn(values.len.into());
                }
                Instruction::Each { relation, args } => {
                    return self.each(play, relation, args, next);
                }
                Instruction::AnyOf { relation, item, draw } => {
                    return self.any_of(play, relation, item, draw, next);
                }
                Instruction::ClosestOf { relation, item, from } => {
                    return self.closest_of(play, relation, item, from, at);
                }
                Instruction::AnyActor { actor, but_me, draw } => {
                    return self.any_actor(play, actor, but_me, draw, next);
                }
                Instruction::Describe { by, args } => return self.describe(play, by, args, next),
                Instruction::Unify { slot, value } => {
                    return self.unify_slot(play, slot, value, next);
                }
                Instruction::Has { relation, args, expected } => {
                    self.has(play, relation, args) == expected
                }
                Instruction::Oldest { relation, args } => self.oldest(play, relation, args),
                other => self.compute(play, other).unwrap_or_else(|kind| self.trip(at, kind)),
            };
            if !passed {
                return false;
            }
            at = next;
        }
    }

    /// Notes a fault, which makes its test false.
    #[cold]
    fn trip(&mut self, at: Address, kind: FaultKind) -> bool {
        self.fault.get_or_insert((at, kind));
        false
    }

    #[cold]
    pub fn target_is_free(&mut self, play: &Play) -> bool {
        let Some((rule, slot)) = self.avoid else { return true };
        let until = play.here.scene.pauses.until(self.get(ME), rule, self.get(slot));
        !self.must_wait_for(until, play.now())
    }

    /// Says whether `until` is still ahead, and if so asks to be woken then.
    #[inline]
    pub fn must_wait_for(&mut self, until: Time, now: Time) -> bool {
        if until > now {
            self.wake = self.wake.min(until);
        }
        until > now
    }

    fn count(&mut self, play: &Play, into: Slot, body: Address) {
        let base = self.tallies.len();
        self.run(play, body);
        let tallies = &mut self.tallies[base..];
        tallies.sort_unstable();
        let different = tallies.chunk_by(PartialEq::eq).count();
        self.tallies.truncate(base);
        self.set(into, Word::number(different as f64).unwrap_or(Word::ZERO));
    }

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
