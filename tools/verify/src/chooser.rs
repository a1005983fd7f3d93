//! Answers the runtime's questions, in every way there is: a step is run once for each.

use loiter_runtime::bytecode::Address;
use loiter_runtime::explore::{Guide, Moment, Options, Word};
use loiter_runtime::{ActorId, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::looseness::Looseness;
use crate::model::Model;
use crate::state::{Anchor, Elapsed, GRAIN, HUGE_FROM, State, is_between_grains, locate};

/// A die with more sides than this is only sampled.
const MOST_SIDES: f64 = 32.0;

#[derive(Default)]
pub(crate) struct Chooser {
    exact_rands: FxHashMap<(Name, Address), bool>,
    measures: FxHashMap<(Name, Address), Vec<f64>>,
    /// The rules whose match depends on what is closest.
    seekers: FxHashSet<(Name, u16)>,
    looseness: Looseness,
    /// The choices of the run under way. Those from `made` on are left over from the run before.
    trail: Vec<Choice>,
    made: usize,
    /// How many of them this run must make as they are.
    fixed: usize,
    /// Whether no time passes, so that no timer runs out that has not already.
    pub is_hasty: bool,
    /// Whether the clock has been asked about since the turn began.
    has_asked: bool,
    /// For the world's start and then each timer: what has elapsed at least, and what has not.
    elapsed: Vec<Elapsed>,
    ceilings: Vec<Elapsed>,
    /// The `.rand` to be answered with its lower limit, by its place among the run's.
    pub lowered_rand: Option<usize>,
    pub is_recording: bool,
    pub record: Record,
}

/// What a run was asked and told.
#[derive(Clone, Default)]
pub(crate) struct Record {
    pub answers: Vec<Answer>,
    /// The step, the actor, the rule and its slots, where there was a choice. Only while recording.
    pub picks: Vec<(Moment, usize, u16, Vec<Word>)>,
    pub rands: Vec<(Moment, Address, f64)>,
    /// Each `possible` row that held, and how many actions had started.
    pub possibles: Vec<(Name, usize, u64)>,
    pub has_sampled: bool,
    /// Whether the clock was asked about a time too far from any timer to tell which it meant.
    pub has_overreached: bool,
    /// Whether a time that was asked about had to be rounded.
    pub has_rounded: bool,
    /// Whether someone came who might have stayed away, and whether anyone came out of turn, or stayed
    /// away who perhaps cannot.
    pub has_visitors: bool,
    pub is_shuffled: bool,
    /// Whether anyone has been passed over who may yet be taken.
    has_skipped: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Answer {
    pub anchor: Anchor,
    pub threshold: Elapsed,
    pub has_come: bool,
}

#[derive(Default)]
struct Choice {
    taken: usize,
    count: usize,
    /// For a turn. Unless they depend on the clock, later runs need not work them out again.
    options: Options,
    is_reusable: bool,
    /// Whether it is up to the clock, or to where things stand. Nobody can count on such a choice.
    is_fate: bool,
}

impl Chooser {
    pub fn new(model: &Model) -> Self {
        let Model { usage, looseness, .. } = model;
        let (exact_rands, measures, seekers) =
            (usage.exact_rands.clone(), usage.measures.clone(), usage.seekers.clone());
        Self { exact_rands, measures, seekers, looseness: *looseness, ..Self::default() }
    }

    /// The first choice in which this run differs from the one before, counted from 1, and whether that is fate's.
    pub fn fork(&self) -> (usize, bool) {
        (self.fixed, self.fixed.checked_sub(1).is_some_and(|last| self.trail[last].is_fate))
    }

    /// Starts on a new step, whose first run makes these choices.
    pub fn start_step(&mut self, choices: &[usize]) {
        self.trail.resize_with(self.trail.len().max(choices.len()), Choice::default);
        self.trail
            .iter_mut()
            .zip(choices)
            .for_each(|(choice, &taken)| (choice.taken, choice.is_reusable) = (taken, false));
        self.fixed = choices.len();
    }

    /// `at_rest` are the times that would have woken the scene, and so have not come.
    pub fn start_run(&mut self, state: &State, at_rest: &[Answer]) {
        self.made = 0;
        self.elapsed.clear();
        self.elapsed
            .extend([state.age].into_iter().chain(state.timers.iter().map(|timer| timer.elapsed)));
        self.ceilings.clear();
        self.ceilings.resize(self.elapsed.len(), Elapsed::MAX);
        for answer in at_rest.iter().filter(|answer| !answer.has_come) {
            self.place(answer.anchor)
                .into_iter()
                .for_each(|at| self.ceilings[at] = self.ceilings[at].min(answer.threshold));
        }
        [self.record.has_visitors, self.record.is_shuffled, self.record.has_skipped] = [false; 3];
        let Record { answers, picks, rands, possibles, .. } = &mut self.record;
        answers.clear();
        picks.clear();
        rands.clear();
        possibles.clear();
    }

    /// Says whether there is another way through the step.
    pub fn next_run(&mut self) -> bool {
        let last =
            self.trail[..self.made].iter().rposition(|choice| choice.taken + 1 < choice.count);
        self.fixed = last.map_or(0, |last| last + 1);
        last.map(|last| self.trail[last].taken += 1).is_some()
    }

    /// Whether fate had a say in this run.
    pub fn is_fated(&self) -> bool {
        self.record.is_shuffled
            || self.trail[..self.made].iter().any(|it| it.is_fate && it.count > 1)
    }

    pub fn choices(&self) -> Vec<usize> {
        self.trail[..self.made].iter().map(|choice| choice.taken).collect()
    }

    /// Of the world's start, and of each timer.
    pub fn elapsed(&self) -> (Elapsed, &[Elapsed]) {
        (self.elapsed[0], &self.elapsed[1..])
    }

    fn place(&self, anchor: Anchor) -> Option<usize> {
        match anchor {
            Anchor::WorldStart => Some(0),
            Anchor::Timer(timer) => Some(timer + 1).filter(|&at| at < self.elapsed.len()),
            Anchor::Now => None,
        }
    }

    fn upcoming(&mut self) -> &mut Choice {
        if self.made == self.trail.len() {
            self.trail.push(Choice::default());
        }
        &mut self.trail[self.made]
    }

    fn choose(&mut self, count: usize, is_fate: bool) -> usize {
        let is_new = self.made >= self.fixed;
        let choice = self.upcoming();
        (choice.taken, choice.count, choice.is_fate) =
            (if is_new { 0 } else { choice.taken }, count, is_fate);
        self.made += 1;
        self.trail[self.made - 1].taken
    }

    fn choose_plainly(&mut self, count: usize) -> usize {
        self.upcoming().is_reusable = false;
        self.choose(count, false)
    }

    fn leave_to_fate(&mut self, count: usize) -> usize {
        (self.upcoming().is_reusable, self.has_asked) = (false, true);
        self.choose(count, true)
    }
}

impl Guide for Chooser {
    fn has_come(&mut self, time: f64, strictly: bool) -> Option<bool> {
        // Most often there is nothing to wait for, which the runtime writes as 0.
        (time > 0.0 || strictly).then_some(())?;
        let (anchor, after) = locate(time);
        let is_far = (after.abs() * GRAIN) as f64 >= 1e6 * HUGE_FROM;
        self.record.has_overreached |=
            matches!(anchor, Anchor::Timer(_)) && (is_far || self.place(anchor).is_none());
        let (at, threshold) = (self.place(anchor)?, 2 * after + Elapsed::from(strictly));
        self.has_asked = true;
        self.record.has_rounded |= is_between_grains(time);
        let is_open = threshold < self.ceilings[at];
        let has_come = threshold <= self.elapsed[at]
            || (is_open && !self.is_hasty && self.leave_to_fate(2) == 1);
        if has_come {
            self.elapsed[at] = self.elapsed[at].max(threshold);
        } else {
            self.ceilings[at] = self.ceilings[at].min(threshold);
        }
        self.record.answers.push(Answer { anchor, threshold, has_come });
        Some(has_come)
    }

    fn recalls(&mut self) -> bool {
        self.has_asked = false;
        self.made < self.fixed && self.trail[self.made].is_reusable
    }

    fn offer(&mut self, options: &Options) {
        let is_reusable = !self.has_asked;
        let choice = self.upcoming();
        choice.options.copy_from(options);
        choice.is_reusable = is_reusable;
    }

    fn pick(&mut self, moment: Moment, actor: Word) -> Option<(u16, &[Word])> {
        let options = &self.trail[self.made].options;
        let (passes, count) = (usize::from(options.may_pass), options.count());
        let seeks = |index| {
            options.get(index).is_some_and(|it| self.seekers.contains(&(moment.script, it.0)))
        };
        // A draw that comes to nothing stays as it is until something else happens in the scene.
        let is_fate = options.may_pass || (self.looseness.is_adrift && (0..count).any(seeks));
        let index = self.choose(passes + count, is_fate).checked_sub(passes)?;
        let (rule, slots) = self.trail[self.made - 1].options.get(index)?;
        if self.is_recording && passes + count > 1 {
            self.record.picks.push((moment, actor.index(), rule, slots.to_vec()));
        }
        Some((rule, slots))
    }

    fn fraction(&mut self, moment: Moment, address: Address, [low, high]: [f64; 2]) -> f64 {
        let (place, first) = (self.record.rands.len(), low.floor());
        let fraction = match self.exact_rands.get(&(moment.script, address)) {
            _ if self.lowered_rand == Some(place) => 0.0,
            // Each a little different, so that two moments that are drawn together are not one.
            None => 1.0 - (place % 1024 + 1) as f64 / 4096.0,
            Some(true) if low < high && high.ceil() - first <= MOST_SIDES => {
                let side = first + self.choose_plainly((high.ceil() - first) as usize) as f64;
                (side.max(low).midpoint((side + 1.0).min(high)) - low) / (high - low)
            }
            Some(_) => {
                self.record.has_sampled |= low != high;
                [0.0, 0.5, 0.999][self.choose_plainly(3)]
            }
        };
        self.record.rands.push((moment, address, fraction));
        fraction
    }

    fn is_adrift(&self) -> bool {
        self.looseness.is_adrift
    }

    fn measure(&mut self, moment: Moment, address: Address) -> Option<f64> {
        let index = self.leave_to_fate(self.measures.get(&(moment.script, address))?.len());
        Some(self.measures[&(moment.script, address)][index])
    }

    fn shuffles_casts(&self) -> bool {
        self.looseness.shuffles
    }

    /// An assigned actor who is sure to be there comes before all that are not assigned.
    fn next_candidate(&mut self, left: &mut dyn Iterator<Item = ActorId>) -> Option<usize> {
        let Looseness { absent, assigned, elusive, .. } = self.looseness;
        let left = left.fold(0, |bits: u32, actor| bits | 1 << actor.index());
        let sure = left & !absent;
        // The assigned are listed first.
        let open = if sure & assigned == 0 { left } else { left & assigned }.count_ones() as usize;
        let taken = self.choose_plainly(open + usize::from(sure == 0));
        self.record.is_shuffled |= taken > 0 && left & !elusive != 0;
        (taken < open).then_some(())?;
        self.record.has_visitors |= sure == 0;
        self.record.is_shuffled |= std::mem::replace(&mut self.record.has_skipped, taken > 0);
        Some(taken)
    }

    fn notice(&mut self, script: Name, row: usize, started: u64) {
        if !self.record.possibles.iter().any(|known| (known.0, known.1) == (script, row)) {
            self.record.possibles.push((script, row, started));
        }
    }
}
