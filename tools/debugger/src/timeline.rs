//! One run, which can be seen at any moment and changed from any time on.

use std::io;
use std::sync::Arc;

use loiter_project::Production;
use loiter_runtime::{ActorId, Explanation, Site, Symbols};

use crate::diary::Diary;
use crate::effect::Effect;
use crate::lives;
use crate::log::{Entry, Log};
use crate::player::Player;
use crate::time::{Cursor, Time};

/// How far past the moment that is shown the run is played, if the work allows.
const FORESIGHT: Time = 600_000_000;
/// Work is steps and entries. So much is done for one question, or between two checkpoints at first.
const WORK_AT_ONCE: usize = 150_000;
const WORK_BETWEEN_CHECKPOINTS: usize = 500;
const MOST_CHECKPOINTS: usize = 128;
const MOST_ENTRIES: usize = 3_000_000;

/// From a time on, after all else that happens then, the run follows another production.
pub struct Input<'a> {
    pub time: Time,
    pub production: &'a Production,
    /// Why the production is still the one before.
    pub refusal: Option<String>,
}

#[derive(Clone)]
pub struct Playhead<'a> {
    pub player: Player<'a>,
    /// How many of the inputs and of the log's entries are behind it.
    inputs: usize,
    pub count: usize,
    steps: usize,
}

struct Step {
    entries: Vec<Entry>,
    /// If it played an input.
    effect: Option<Effect>,
}

pub struct Timeline<'a> {
    pub log: Log,
    /// Only a run with lives keeps one.
    pub diary: Option<Diary>,
    pub inputs: Vec<Input<'a>>,
    /// One for each input that has been played.
    pub effects: Vec<Effect>,
    /// That with which the run begins.
    first: &'a Production,
    pub start: Time,
    pub end: Time,
    /// The log is complete up to this time.
    pub known: Time,
    /// Why it cannot go on from there.
    pub stopped: Option<String>,
    /// The first is before anything has happened.
    checkpoints: Vec<Playhead<'a>>,
    spacing: usize,
    since_checkpoint: usize,
    /// Where the log ends.
    front: Playhead<'a>,
    shown: Playhead<'a>,
}

impl<'a> Playhead<'a> {
    /// The next step that is not after `until`, if there is one.
    fn step(&mut self, inputs: &[Input<'a>], until: Time) -> io::Result<Option<Step>> {
        let (input, mut effect) =
            (inputs.get(self.inputs).filter(|input| input.time <= until), None);
        if !self.player.step(input.map_or(until, |input| input.time))? {
            let Some(input) = input else { return Ok(None) };
            self.inputs += 1;
            let adjustments = self.player.adopt(input.production, input.time)?;
            effect = Some(Effect::of(&self.player.notes().entries, &adjustments));
        }
        let notes = self.player.notes();
        (self.count, self.steps) = (notes.count, self.steps + 1);
        Ok(Some(Step { entries: std::mem::take(&mut notes.entries), effect }))
    }
}

impl<'a> Timeline<'a> {
    pub fn new(mut player: Player<'a>, [start, end]: [Time; 2], has_lives: bool) -> Self {
        let log = Log::new(matches!(player, Player::Staged(_)));
        let production = player.view().production();
        let first = Playhead { player, inputs: 0, count: 0, steps: 0 };
        let mut timeline = Self {
            log,
            diary: has_lives.then(Diary::default),
            inputs: Vec::new(),
            effects: Vec::new(),
            first: production,
            start,
            end,
            known: start,
            stopped: None,
            checkpoints: vec![first.clone()],
            spacing: WORK_BETWEEN_CHECKPOINTS,
            since_checkpoint: 0,
            front: first.clone(),
            shown: first,
        };
        timeline.play_ahead(start);
        timeline
    }

    /// Plays further ahead if `time` is near the end of what is known. Says whether it did.
    pub fn foresee(&mut self, time: Time) -> bool {
        let margin = ((self.known - self.start) / 8).min(FORESIGHT / 4);
        let is_due = self.known < self.end && self.stopped.is_none() && time >= self.known - margin;
        if is_due {
            self.play_ahead(time);
        }
        is_due
    }

    /// Plays towards `time`, unless that is known. Says whether it did.
    pub fn reach(&mut self, time: Time) -> bool {
        let is_due = self.known < time.min(self.end) && self.stopped.is_none();
        if is_due {
            self.play_ahead(time);
        }
        is_due
    }

    /// The nearest moment that there is, and the number of entries before it.
    pub fn settle(&self, cursor: Cursor) -> (Cursor, usize) {
        let entries = &self.log.entries;
        let time = cursor.time.clamp(self.start, self.known);
        let all = entries.partition_point(|entry| entry.time <= time);
        let is_then = |&count: &usize| (1..all).contains(&count) && entries[count - 1].time == time;
        if cursor.is_opening() && time == self.start {
            return (Cursor { time, ..cursor }, all);
        }
        let entry = cursor.entry.filter(is_then);
        (Cursor { time, entry }, entry.unwrap_or(all))
    }

    /// Just after the entry at `at`, and what belongs to it.
    pub fn after(&self, at: usize) -> Cursor {
        Cursor { time: self.log.entries[at].time, entry: Some(self.log.end_of(at)) }
    }

    /// The run at a settled cursor, or if that is within a step, at the step's end.
    pub fn seek(&mut self, Cursor { time, entry }: Cursor) -> (&mut Playhead<'a>, &Log) {
        let count = entry.filter(|&count| count > 0).unwrap_or(usize::MAX);
        let is_before = |head: &Playhead| head.player.now() <= time && head.count < count;
        let before = self.checkpoints.iter().rfind(|head| is_before(head));
        let checkpoint = before.unwrap_or(&self.checkpoints[0]);
        if !is_before(&self.shown) || self.shown.player.now() < checkpoint.player.now() {
            self.shown = checkpoint.clone();
        }
        // An error has been met by the front, and is in `stopped`.
        while self.shown.count < count && matches!(self.shown.step(&self.inputs, time), Ok(Some(_)))
        {
        }
        (&mut self.shown, &self.log)
    }

    /// How an actor's rules stood at each choice that it made at a time, by playing that again.
    pub fn choices_at(
        &self,
        time: Time,
        actor: ActorId,
        symbols: &Arc<Symbols>,
    ) -> Vec<(Site, Vec<Explanation>)> {
        let before = self.checkpoints.iter().rfind(|head| head.player.now() < time);
        let (mut head, mut choices) = (before.unwrap_or(&self.checkpoints[0]).clone(), Vec::new());
        while time > 0 && matches!(head.step(&self.inputs, time - 1), Ok(Some(_))) {}
        loop {
            head.player.world_mut().explain_choices_of(actor, symbols.clone());
            if !matches!(head.step(&self.inputs, time), Ok(Some(_))) {
                return choices;
            }
            let made = head.player.world_mut().take_explained_choices();
            // Those from before a reload at this time are of other rules.
            if Arc::ptr_eq(&head.player.view().production().symbols, symbols) {
                choices.extend(made);
            }
        }
    }

    /// The one that plays once so many inputs have.
    pub fn production_after(&self, count: usize) -> &'a Production {
        self.inputs.iter().take(count).next_back().map_or(self.first, |input| input.production)
    }

    /// Keeps the first `count` inputs, and has these follow them.
    pub fn replace_inputs(&mut self, count: usize, later: Vec<Input<'a>>) {
        let changed = self.inputs.get(count).into_iter().chain(later.first());
        let Some(time) = changed.map(|input| input.time).min() else { return };
        self.inputs.truncate(count);
        self.forget_after(time);
        if self.diary.is_none() && later.iter().any(|input| lives::are_in(input.production)) {
            // A save has brought the first lives, and the diary must begin at the start.
            self.diary = Some(Diary::default());
            self.return_to(0);
        }
        self.inputs.extend(later);
        self.play_ahead(time);
    }

    fn forget_after(&mut self, time: Time) {
        let holds = |head: &Playhead| head.player.now() <= time && head.inputs <= self.inputs.len();
        self.return_to(self.checkpoints.partition_point(holds).saturating_sub(1));
    }

    fn return_to(&mut self, checkpoint: usize) {
        self.checkpoints.truncate(checkpoint + 1);
        self.front = self.checkpoints[checkpoint].clone();
        if let Some(diary) = &mut self.diary {
            diary.forget_after(self.front.steps);
        }
        self.shown = self.front.clone();
        self.log.truncate(self.front.count);
        self.effects.truncate(self.front.inputs);
        (self.known, self.stopped, self.since_checkpoint) = (self.front.player.now(), None, 0);
    }

    fn play_ahead(&mut self, time: Time) {
        let target = time.saturating_add(FORESIGHT).min(self.end).max(self.known);
        let (mut until, mut work) = (target, 0);
        loop {
            let before = self.front.player.now();
            match self.front.step(&self.inputs, until) {
                Ok(Some(step)) => work += self.note(step),
                Ok(None) => return self.known = until,
                Err(error) => {
                    self.known =
                        before.min(self.front.player.now().saturating_sub(1)).max(self.start);
                    return self.stopped = Some(error.to_string());
                }
            }
            if self.log.entries.len() > MOST_ENTRIES {
                self.stopped = Some(format!("a run can have at most {MOST_ENTRIES} events here"));
            }
            let now = self.front.player.now();
            let is_past_inputs = self.inputs.last().is_none_or(|input| input.time <= now);
            if self.stopped.is_some() || (work > WORK_AT_ONCE && is_past_inputs) {
                until = now;
            }
        }
    }

    /// Gives the work that the step was.
    fn note(&mut self, Step { entries, effect }: Step) -> usize {
        self.effects.extend(effect);
        let (work, front) = (1 + entries.len(), &mut self.front);
        if let Some(diary) =
            self.diary.as_mut().filter(|it| it.is_due(front.player.now(), &entries))
        {
            diary.note(front.player.view(), front.steps, &entries);
        }
        entries.into_iter().for_each(|entry| self.log.push(entry));
        self.since_checkpoint += work;
        if self.since_checkpoint >= self.spacing {
            self.since_checkpoint = 0;
            self.checkpoints.push(self.front.clone());
        }
        if self.checkpoints.len() > MOST_CHECKPOINTS {
            self.checkpoints =
                std::mem::take(&mut self.checkpoints).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
        work
    }
}
