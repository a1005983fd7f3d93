//! Plays a stage: does for the runtime all that a game would.

mod agenda;
mod crowd;
mod cues;
mod detours;
mod dice;
mod directing;
mod expectations;
mod first_facts;
mod lengths;
mod motion;
mod paths;
mod playback;
mod relay;
mod steering;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use loiter_project::Production;
use loiter_project::geometry::offset;
use loiter_project::stage::{Point, Stage, Time, micros};
use loiter_runtime::explore::Overheard;
use loiter_runtime::{Error, Events, Ticket, World};
use rustc_hash::FxHashSet;

use crate::closing::Closings;
use crate::happening::{Audience, Happening};
use crate::view::View;
use agenda::{Agenda, Tick, Ticks};
use crowd::{Errand, Visit, roams};
use dice::Dice;
use expectations::Watch;
use first_facts::FirstFacts;
use motion::{Haste, Motion};
use playback::Prompts;

/// One run of a stage.
pub struct Performance<'a, A> {
    stage: &'a Stage,
    view: View<'a>,
    audience: A,
    tracing: bool,
    /// Working memory, which is away while the events are passed on.
    events: Option<Box<Events>>,
    overheard: Option<Box<Overheard>>,
    dice: Dice,
    ticks: Ticks,
    /// The last time of the run. Nothing later needs to be remembered.
    end: Time,
    /// The last tick that is not after that.
    last: Tick,
    /// The tickets of the actions, at the tick at which each is over.
    outcomes: Agenda<Ticket>,
    /// Those of them that will fail.
    doomed: FxHashSet<Ticket>,
    /// The walks that are to fail because they have no way to go.
    walled_off: FxHashSet<Ticket>,
    /// Working memory.
    due: Vec<Ticket>,
    /// The latest tick, or in a playback how many cues. `None` before the start.
    played: Option<Tick>,
    prompts: Option<Arc<Prompts>>,
    errands: Agenda<(usize, Errand)>,
    cues: Agenda<usize>,
    visits: Vec<Visit>,
    motion: Motion,
    /// By actor, the tickets of the walks to other actors.
    pursuits: BTreeMap<usize, Ticket>,
    /// Whether anything on this stage ever walks. If not, there is less to keep track of.
    lively: bool,
    /// The actors who stroll or go away when they are free, if the stage may not hear when that is.
    roamers: Vec<usize>,
    /// One for each expectation.
    watches: Vec<Watch>,
    /// Whether there are any of either.
    has_chores: bool,
    prop_positions: Vec<Point>,
    first_facts: FirstFacts<'a>,
    closings: Closings,
}

impl<'a, A: FnMut(&View, Happening) -> io::Result<()>> Performance<'a, A> {
    /// Sets the stage. With `tracing`, the audience also hears of every rule and state.
    pub fn new(production: &'a Production, tracing: bool, audience: A) -> io::Result<Self> {
        Self::before(production, tracing, audience)
    }
}

impl<'a, A: Audience> Performance<'a, A> {
    /// As [`new`](Self::new), for an audience that is no closure.
    pub fn before(production: &'a Production, tracing: bool, audience: A) -> io::Result<Self> {
        let stage = &production.stage;
        let mut view = View::new(production).map_err(refused)?;
        view.world.set_tracing(tracing || needs_firings(production));
        view.world.set_journal(A::FOLLOWS_FACTS);
        view.world.set_overhearing(A::OVERHEARS);
        let (ticks, end) = (Ticks::new(stage.step), micros(stage.seconds));
        let mut performance = Self {
            stage,
            view,
            audience,
            tracing,
            events: None,
            overheard: None,
            dice: Dice::new(stage.seed),
            ticks,
            end,
            last: ticks.reaching(end + 1) - 1,
            outcomes: Agenda::default(),
            due: Vec::new(),
            doomed: FxHashSet::default(),
            walled_off: FxHashSet::default(),
            played: None,
            prompts: None,
            errands: Agenda::default(),
            cues: Agenda::default(),
            visits: vec![Visit::default(); stage.actors.len()],
            motion: Motion::new(stage),
            pursuits: BTreeMap::new(),
            lively: stage.actions.values().any(|action| action.walk)
                || stage.actors.iter().any(roams),
            roamers: Vec::new(),
            watches: Vec::new(),
            has_chores: false,
            prop_positions: stage.props.iter().map(|prop| prop.at).collect(),
            first_facts: FirstFacts::of(stage),
            closings: Closings::default(),
        };
        performance.plan_expectations();
        performance.take_stock();
        performance.plan_arrivals();
        performance.plan_cues();
        Ok(performance)
    }

    /// Plays to the stage's end, and gives what is left.
    pub fn play(mut self) -> io::Result<View<'a>> {
        if self.stage.playback.is_some() {
            while self.step(self.end)? {}
        } else {
            while self.play_tick(self.last)? {}
        }
        Ok(self.view)
    }

    /// Plays the next tick at which anything is due, or else the last that is not after `until`, in
    /// microseconds. Says whether there was one. Where it pauses makes no difference to the run.
    pub fn step(&mut self, until: u64) -> io::Result<bool> {
        let (stage, until) = (self.stage, until.min(self.end));
        match &stage.playback {
            Some(playback) => self.play_back(playback, until),
            None => {
                let last = if until == self.end { self.last } else { self.last_tick(until) };
                self.play_tick(last)
            }
        }
    }

    /// From now on, [`View::possibles_so_far`] says which `possible` rows have come true.
    pub fn seek_possibles(&mut self) {
        self.view.world.seek_possibles();
    }

    /// For a tool to fit its instruments.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.view.world
    }

    /// How things are now.
    pub fn view(&self) -> &View<'a> {
        &self.view
    }

    /// On a stage with walls: the corners that one of its actors has yet to pass, and the end of its walk.
    pub fn way_ahead(&self, actor: usize) -> &[Point] {
        self.motion.way_ahead(actor)
    }

    /// How things are now, and who is watching.
    pub fn parts(&mut self) -> (&View<'a>, &mut A) {
        (&self.view, &mut self.audience)
    }

    fn last_tick(&self, until: Time) -> Tick {
        self.ticks.reaching(until + 1) - 1
    }

    fn play_tick(&mut self, last: Tick) -> io::Result<bool> {
        let tick = match self.played {
            None => 0,
            Some(tick) if tick >= last => return Ok(false),
            Some(tick) => self.next_busy_tick(tick).map_or(last, |next| next.clamp(tick + 1, last)),
        };
        self.played = Some(tick);
        let elapsed = self.ticks.time(tick) - self.view.now;
        self.view.now += elapsed;
        if self.stage.resave_every.is_some() {
            self.resave_if_due(elapsed)?;
        }
        self.begin_tick(tick, Duration::from_micros(elapsed))?;
        if !self.pursuits.is_empty() {
            self.keep_up_pursuits();
        }
        if !self.cues.skip_if_empty(tick) {
            self.play_cues(tick)?;
        }
        if self.has_chores {
            return self.end_tick_with_chores(tick).map(|()| true);
        }
        self.report_outcomes(tick);
        self.relay().map(|()| true)
    }

    #[inline(never)]
    fn end_tick_with_chores(&mut self, tick: Tick) -> io::Result<()> {
        self.glance()?;
        self.report_outcomes(tick);
        self.relay()?;
        (0..self.roamers.len()).for_each(|at| self.follow(self.roamers[at]));
        self.check_expectations(tick)
    }

    /// Works out what there is to keep track of, at the start and after an edit.
    fn take_stock(&mut self) {
        let stage = self.stage;
        self.view.has_lives = self.view.production.has_lives();
        self.lively |= self.view.has_lives;
        let actors = if stage.hides_anyone() { 0..stage.actors.len() } else { 0..0 };
        self.roamers = actors.filter(|&actor| roams(&stage.actors[actor])).collect();
        self.has_chores = !self.roamers.is_empty() || !self.watches.is_empty();
    }

    fn begin_tick(&mut self, tick: Tick, elapsed: Duration) -> io::Result<()> {
        self.motion.advance(&mut self.view);
        if tick == 0 || !self.errands.skip_if_empty(tick) {
            self.run_errands(tick)?;
        }
        self.view.world.tick(elapsed);
        self.relay()
    }

    /// Of several that fall in ticks that were skipped, one does for all.
    #[cold]
    fn resave_if_due(&mut self, elapsed: Time) -> io::Result<()> {
        let (now, every) =
            (self.view.now, self.stage.resave_every.map(|seconds| micros(seconds).max(1)));
        if every.is_some_and(|every| now / every > (now - elapsed) / every) {
            let save = self.view.world.save().map_err(refused)?;
            let mut world = World::new(self.view.world.program().clone(), 0);
            world.set_tracing(self.tracing || needs_firings(self.view.production));
            world.set_checking(true);
            world.expect_long_actions();
            world.restore(&save).map_err(io::Error::other)?;
            world.set_overhearing(A::OVERHEARS);
            if self.view.world.keeps_choices() {
                world.keep_choices();
            }
            self.view.world = world;
        }
        Ok(())
    }

    #[inline(always)]
    fn report_outcomes(&mut self, tick: Tick) {
        self.outcomes.take(tick, &mut self.due);
        let (world, mut rest) = (&mut self.view.world, &self.due[..]);
        while !self.doomed.is_empty()
            && let Some(at) = rest.iter().position(|ticket| self.doomed.remove(ticket))
        {
            world.finish_all(&rest[..at]);
            world.fail(rest[at]);
            rest = &rest[at + 1..];
        }
        world.finish_all(rest);
    }

    /// The ticks before this one would do nothing, and are skipped.
    fn next_busy_tick(&self, tick: Tick) -> Option<Tick> {
        if !self.motion.is_still() || self.outcomes.is_due_next() {
            return Some(tick + 1);
        }
        let world = self.view.world.next_due();
        let world = world.map(|time| self.ticks.reaching((time.as_micros() as Time).min(self.end)));
        let agendas = [self.outcomes.next(), self.errands.next(), self.cues.next()];
        let look = if self.has_chores { self.next_look(tick) } else { None };
        agendas.into_iter().chain([world, look]).flatten().min()
    }

    /// Call it only when all events have been relayed.
    #[inline]
    fn own_up(&mut self, who: &str) {
        self.audience.look(&self.view, &self.view.world, who);
    }

    fn walk(&mut self, actor: usize, towards: Point, gap: f64) -> Time {
        self.turn(actor, towards);
        let haste = Haste::Speed(self.stage.actors[actor].speed);
        self.motion.walk(&self.view, actor, (towards, gap), haste)
    }

    fn turn(&mut self, actor: usize, towards: Point) {
        let direction = offset(self.motion.position(actor), towards);
        if let Some(handle) = self.view.actors[actor].filter(|_| direction != [0.0; 3]) {
            _ = self.view.world.face_actor(handle, direction);
        }
    }

    /// `None` if that is after the end.
    #[inline]
    fn tick_at(&self, time: Time) -> Option<Tick> {
        (time <= self.end).then(|| self.ticks.reaching(time))
    }

    fn tell(&mut self, happening: Happening) -> io::Result<()> {
        self.audience.hear(&self.view, happening)
    }
}

/// Only its firing tells of a `.wait` that the end of a closing may cut short.
fn needs_firings(production: &Production) -> bool {
    !production.index.closing_waits.is_empty()
}

/// A stage is checked before it plays, so only a limit or an overflowing counter gets this far.
fn refused(error: Error) -> io::Error {
    io::Error::other(format!("the runtime refused what the stage asked for: {error}"))
}
