//! Keeps the timeline to what the user has set up, and decides where a meddling lands.

use loiter_project::stage::{self, Cue};
use loiter_project::{LONGEST_SECONDS, Production};
use typed_arena::Arena;

use crate::effect::Effect;
use crate::lives;
use crate::log::{Entry, Kind, logged_action};
use crate::player::Player;
use crate::setup::{Act, Deed, History, Setup};
use crate::time::{Cursor, Time};
use crate::timeline::{Input, Timeline};

pub struct Direction<'a> {
    pub productions: &'a Arena<Production>,
    pub history: History,
    /// `None` until something has compiled. It has an input for each act of the setup that it follows.
    pub timeline: Option<Timeline<'a>>,
    followed: Setup,
}

impl<'a> Direction<'a> {
    pub fn new(productions: &'a Arena<Production>, seed: Option<u64>) -> Self {
        let present = Setup { seed, ..Setup::default() };
        let history = History { present, ..History::default() };
        Self { productions, history, timeline: None, followed: Setup::default() }
    }

    pub fn timeline(&mut self) -> Result<&mut Timeline<'a>, String> {
        self.timeline.as_mut().ok_or_else(|| "nothing has compiled yet".into())
    }

    /// Plays again from where the setup differs from the one before. The run lasts at least until `shown`.
    pub fn follow(&mut self, builds: &[&'a Production], shown: Time) -> Result<(), String> {
        let setup = self.history.present.clone();
        let is_same_start =
            (setup.edition, setup.seed) == (self.followed.edition, self.followed.seed);
        if self.timeline.is_none() || !is_same_start {
            self.timeline = None;
            self.timeline = Some(self.begin(builds, &setup)?);
            self.followed.acts.clear();
        }
        let kept = setup.acts.iter().zip(&self.followed.acts).take_while(|(a, b)| a == b).count();
        let (arena, timeline) = (self.productions, self.timeline()?);
        let mut production = timeline.production_after(kept);
        let inputs = setup.acts[kept..].iter().map(|act| {
            let altered = altered(production, &act.deed, builds).map(|it| &*arena.alloc(it));
            production = altered.as_ref().copied().unwrap_or(production);
            Input { time: act.time, production, refusal: altered.err() }
        });
        let inputs = inputs.collect();
        let last = builds[setup.last_edition()];
        if !last.stage.is_playback() {
            let reach = setup.acts.last().map_or(0, |act| act.time).max(shown);
            let length = stage::micros(last.stage.seconds);
            timeline.end = length.max(reach).max(if is_same_start { timeline.known } else { 0 });
        }
        timeline.replace_inputs(kept, inputs);
        self.followed = setup;
        Ok(())
    }

    /// Adds a meddling at the moment that is shown, unless it is refused or would change nothing.
    /// Gives the time at which it happens.
    pub fn meddle(
        &mut self,
        builds: &[&'a Production],
        at: Cursor,
        deed: Deed,
    ) -> Result<Time, String> {
        let (arena, timeline) = (self.productions, self.timeline()?);
        let wanted = landing(timeline, at, &deed)?;
        // On a copy first, so that what the runtime refuses leaves the run as it was.
        let mut trial = timeline.seek(Cursor { time: wanted, entry: None }).0.player.clone();
        let production = altered(trial.view().production(), &deed, builds)?;
        let adjustments =
            trial.adopt(arena.alloc(production), wanted).map_err(|it| it.to_string())?;
        if let Some(why) = Effect::of(&trial.notes().entries, &adjustments).idleness(&deed) {
            return Err(format!("That would change nothing: {why}."));
        }
        let (time, words) = (trial.now(), deed.words());
        self.history.change(self.history.present.with(Act { time, deed }), words);
        self.follow(builds, at.time).map(|()| time)
    }

    /// One that neither the stage nor any meddling has.
    pub fn name_for_a_guest(&mut self) -> Result<String, String> {
        let stage = &self.timeline()?.production_after(usize::MAX).stage;
        let is_added = |wanted: &String| {
            let mut deeds = self.history.present.acts.iter().map(|act| &act.deed);
            deeds.any(|deed| matches!(deed, Deed::Guest { name, .. } if name == wanted))
        };
        let mut names = (1..).map(|number| format!("guest{number}"));
        Ok(names.find(|name| !stage.has_thing(name) && !is_added(name)).unwrap_or_default())
    }

    fn begin(&self, builds: &[&'a Production], setup: &Setup) -> Result<Timeline<'a>, String> {
        let mut production = builds[setup.edition].clone();
        let (end, stage) = (stage::micros(production.stage.seconds), &mut production.stage);
        stage.seed = setup.seed.unwrap_or(stage.seed);
        if !stage.is_playback() {
            stage.seconds = LONGEST_SECONDS;
        } else if stage.cues.last().is_some_and(|last| last.deed != stage::Deed::Tick) {
            // The run ends once the jam is certain, and it may take a tick to show.
            stage.cues.push(Cue {
                time: Some(stage.seconds),
                every: None,
                deed: stage::Deed::Tick,
            });
        }
        let has_lives = lives::are_in(&production);
        let player =
            Player::staged(self.productions.alloc(production)).map_err(|it| it.to_string())?;
        Ok(Timeline::new(player, [0, end], has_lives))
    }
}

fn altered(
    production: &Production,
    deed: &Deed,
    builds: &[&Production],
) -> Result<Production, String> {
    match deed {
        Deed::Event(keys) => production.with_event(keys),
        Deed::Guest { name, location, tags } => production.with_guest(name, location, tags),
        Deed::Reload(edition) => Ok(production.with_scripts_of(builds[*edition])),
    }
}

/// A game cannot act between two rules of one instant. So an action that is shown there, and that the
/// instant goes on to end, is failed or finished just before it.
fn landing(timeline: &Timeline, at: Cursor, deed: &Deed) -> Result<Time, String> {
    let (Cursor { time, .. }, count) = timeline.settle(at);
    let Deed::Event(keys) = deed else { return Ok(time) };
    let Some(actor) = keys.get("fail").or(keys.get("finish")) else { return Ok(time) };
    let (past, future) = timeline.log.lane(actor, count);
    let entry = |&at: &usize| &timeline.log.entries[at];
    let changes_action = |it: &Entry| {
        matches!(it.kind, Kind::Started { .. } | Kind::Finished | Kind::Failed | Kind::Cancelled)
    };
    if !future.iter().map(entry).take_while(|it| it.time == time).any(changes_action) {
        return Ok(time);
    }
    match logged_action(past.iter().rev().map(entry)) {
        Some(start) if start.time < time => Ok(time - 1),
        _ => Err(format!(
            "A game cannot act between two rules of one instant, and {actor} has not yet settled on an \
             action. Step on first."
        )),
    }
}
