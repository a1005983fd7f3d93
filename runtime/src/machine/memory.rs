//! The machine's working memory. No result of play depends on what it holds from an earlier settling.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

use crate::basics::clock::{self, AT_ONCE, NEVER, Time};
use crate::basics::event::{FaultKind, NoRoom};
use crate::basics::few::for_each_of_few;
use crate::basics::handle::{ActorId, LocationId};
use crate::basics::value::Word;
use crate::format::{Address, ME, Operand, Rule, Span};
use crate::limits;
use crate::program::linked::Program;
use crate::program::ops::registers::Registers;
use crate::program::script::Script;
use crate::state::facts::Row;
use crate::state::member::Member;
use crate::state::news::Topic;
use crate::state::places::Ranked;
use crate::state::reads::{Reads, Wakeup};

pub(crate) struct Machine {
    pub registers: Registers,
    /// When the actor that is `.me` entered its state.
    pub entered: Time,
    /// The faintest feeling that has been read for the comparison under way. One left over only wakes early.
    pub(super) faintest: f64,
    /// How many steps must be left after this condition.
    pub(super) floor: isize,
    /// The cell and kind of each fault that is yet to be reported.
    pub faults: BTreeSet<(u32, FaultKind)>,
    pub(super) candidates: Vec<Word>,
    /// Candidates to be sorted: the bits of each one's distance, which sort as the number does, and its age.
    pub(super) by_distance: Vec<(u64, usize, Word)>,
    pub(super) tallies: Vec<u128>,
    /// The instructions that are known to have no candidate for any actor, and what was read to know it.
    pub dead_ends: Vec<(usize, Reads)>,
    /// A stack of slots to go back to.
    saved: Vec<Word>,
    /// The matching rules of a weighted group.
    pub weighted: Vec<(u16, f64)>,
    /// The rule that fired last, and its actor, to blame for spinning.
    pub last_fired: (u16, Word),
    /// The `never` rows that are true only for lack of an actor.
    pub excused: Vec<usize>,
    /// Whether lines are being picked for an action that starts again.
    pub is_resumed: bool,
    pub afar: Afar,
}

/// What it takes to look beyond one scene.
#[derive(Default)]
pub(crate) struct Afar {
    /// The world's program, in which the scripts of other places are.
    pub program: Option<Program>,
    /// A second machine, for their `when` rows.
    pub(super) spare: Option<Box<Machine>>,
    pub(super) ranked: Vec<Ranked>,
    /// The [`Head::seeks_room`](crate::program::heads::Head::seeks_room) of the rule that is being matched.
    pub seeks_room: Option<Address>,
    /// What the scene must be told of, for the world to note.
    pub topics: Vec<Topic>,
    /// Whether any scene has asked what is on offer, since the world last told them all of a change.
    pub has_read_places: bool,
    /// While tracing: the places that had no room in this turn.
    pub refusals: Vec<(LocationId, NoRoom)>,
    /// While a tool overhears: the refusals of turns in which no rule fired.
    pub dropped_refusals: Option<Vec<(ActorId, LocationId, NoRoom)>>,
}

impl Afar {
    #[cold]
    pub fn drop_refusals(&mut self, actor: ActorId) {
        let refusals = self.refusals.drain(..).map(|(place, why)| (actor, place, why));
        if let Some(dropped) = &mut self.dropped_refusals {
            dropped.extend(refusals);
        }
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            registers: Registers::default(),
            entered: 0,
            faintest: f64::INFINITY,
            floor: 0,
            faults: BTreeSet::new(),
            candidates: Vec::new(),
            by_distance: Vec::new(),
            tallies: Vec::new(),
            dead_ends: Vec::new(),
            saved: Vec::new(),
            weighted: Vec::new(),
            last_fired: (0, Word::NOTHING),
            excused: Vec::new(),
            is_resumed: false,
            afar: Afar::default(),
        }
    }
}

/// A copy of a world needs next to none of it.
impl Clone for Machine {
    fn clone(&self) -> Self {
        let (program, has_read_places) = (self.afar.program.clone(), self.afar.has_read_places);
        let dropped_refusals = self.afar.dropped_refusals.clone();
        let afar = Afar { program, has_read_places, dropped_refusals, ..Afar::default() };
        Self { afar, ..Self::default() }
    }
}

impl Deref for Machine {
    type Target = Registers;

    #[inline(always)]
    fn deref(&self) -> &Registers {
        &self.registers
    }
}

impl DerefMut for Machine {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Registers {
        &mut self.registers
    }
}

impl Machine {
    #[inline]
    pub fn refill_budget(&mut self) {
        self.fuel = limits::SETTLING_STEPS as isize;
    }

    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.fuel < 0
    }

    /// Takes steps from the fuel, and says whether the condition under way has had all that it may.
    #[inline(always)]
    pub fn burn(&mut self, steps: usize) -> bool {
        self.spend(steps);
        self.fuel < self.floor
    }

    /// Makes `member` the one who is `.me`, and starts a fresh note of what is read.
    #[inline(always)]
    pub fn begin_look(&mut self, member: Option<&Member>) {
        let (actor, entered) = member.map_or((Word::NOTHING, 0), |it| (it.actor, it.entered));
        self.set(ME, actor);
        self.entered = entered;
        (self.reads, self.order_reads) = (Reads::NOTHING, Reads::NOTHING);
        (self.wake, self.wake_in) = (NEVER, f64::INFINITY);
    }

    /// Begins a look for a member, with the values that one of its rules has kept back in their slots.
    #[inline(always)]
    pub fn recall(&mut self, member: &Member, rule: &Rule, kept: &[Word]) {
        self.begin_look(Some(member));
        for_each_of_few(&rule.kept, |position, &slot| self.set(slot, kept[position]));
    }

    /// Notes that the look depends on something far off.
    pub fn follow(&mut self, topic: Topic) {
        self.reads |= Reads::AFAR;
        if self.afar.topics.last() != Some(&topic) {
            self.afar.topics.push(topic);
        }
    }

    /// The part of [`Machine::wakeup`] that concerns some rules, which can read no more than `most`.
    #[inline]
    pub fn wakeup_for(&self, most: Reads, now: Time) -> Wakeup {
        if most == Reads::EVERYTHING {
            self.wakeup(now)
        } else {
            Wakeup { reads: self.reads & most, time: self.wake }
        }
    }

    /// What could change the result of the look so far.
    #[inline]
    pub fn wakeup(&self, now: Time) -> Wakeup {
        let time = match self.wake_in {
            _ if self.reads.overlaps(Reads::OUTSIDE) => AT_ONCE,
            f64::INFINITY => self.wake,
            seconds => self.wake.min(clock::after(now, seconds).max(now + 1)),
        };
        Wakeup { reads: self.reads, time }
    }

    #[inline]
    pub fn read(&self, script: &Script, operand: Operand) -> Word {
        match operand {
            Operand::Slot(slot) => self.get(slot),
            Operand::Constant(index) => script.words[index as usize],
        }
    }

    /// The values of some terms. One that has none gives [`Word::NOTHING`].
    #[inline(always)]
    pub fn values(&self, script: &Script, terms: Span) -> impl ExactSizeIterator<Item = Word> {
        script.inputs(terms).iter().map(|input| input.read(&self.slots))
    }

    #[inline]
    pub fn row<'r>(&self, script: &Script, terms: Span, row: &'r mut Row) -> &'r [Word] {
        row.iter_mut().zip(self.values(script, terms)).for_each(|(word, value)| *word = value);
        &row[..usize::from(terms.len)]
    }

    pub fn few<const COUNT: usize>(&self, script: &Script, terms: Span) -> [Word; COUNT] {
        std::array::from_fn(|at| script.inputs(terms)[at].read(&self.slots))
    }

    /// Keeps a copy of a script's slots, for [`Machine::load_slots`].
    pub fn save_slots(&mut self, script: &Script) {
        self.spend(script.slots / 8);
        self.saved.extend_from_slice(&self.registers.slots[..script.slots]);
    }

    pub fn load_slots(&mut self, script: &Script) {
        let first = self.saved.len() - script.slots;
        self.registers.slots[..script.slots].copy_from_slice(&self.saved[first..]);
        self.saved.truncate(first);
    }
}
