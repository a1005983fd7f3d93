//! What a world is made of, and the one way in which its calls reach a scene.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::recorder::Recording;
use crate::basics::clock::{NEVER, Time};
use crate::basics::error::Error;
use crate::basics::event_buffer::{Mark, Size};
use crate::basics::handle::{ActorId, LocationId, Owner, Ticket};
use crate::basics::name::Name;
use crate::format::v2::recording::Call;
use crate::machine::memory::Machine;
use crate::machine::view::SceneView;
use crate::program::linked::Program;
use crate::scene::play::{Play, Watching};
use crate::state::entities::Actor;
use crate::state::location::Location;
use crate::state::reads::Reads;
use crate::state::scenes::Scenes;
use crate::state::senses::Senses;
use crate::state::shared::Shared;
use crate::state::watch::Watch;
use crate::systems::casting::caster::Caster;
use crate::systems::fetcher::Fetcher;
use crate::systems::followers::Followers;
use crate::systems::location_grid::LocationGrid;
use crate::systems::mentions::Mentions;
use crate::systems::schedule::Schedule;

/// Locations, props and actors, and the scenes that play among them.
///
/// Scenes settle in [`tick`](Self::tick), and when the game reports on an action, takes an actor
/// out, stops a scene or removes something from one. Facts and positions that the game sets are seen
/// at the next settling. Events pile up until the game [takes](Self::take_events) them.
#[derive(Clone)]
pub struct World {
    pub(crate) program: Program,
    /// These two are all of its state. The rest follows from them, or is working memory.
    pub(crate) scenes: Scenes,
    pub(crate) shared: Shared,

    pub(crate) machine: Box<Machine>,
    pub(crate) watching: Watching,
    pub(crate) caster: Caster,
    pub(crate) mentions: Mentions,
    pub(super) location_grid: LocationGrid,
    pub(super) schedule: Schedule,
    pub(super) recorder: Recording,
    pub(super) watch: Watch,
    /// By location, whether its scene may care where its actors are. If not, a move need not visit it.
    pub(super) watches_poses: Vec<bool>,
    /// For each world fact, the owners of the scenes that may read it, and for each event the directors. Some may be gone.
    pub(super) readers: FxHashMap<Name, Vec<Owner>>,
    /// Working memory: locations, each after two numbers to sort it by.
    pub(super) near: Vec<(u64, u64, u32)>,
    /// When next to give back memory, and the most events that were taken at once since the last time.
    pub(super) trim_at: Time,
    pub(super) most_events: Size,
    /// The most events for which a buffer keeps its room.
    pub(super) roomiest: Size,

    /// These two are state too: the budget of a tick, and the order of the scene at which it ran out.
    pub(super) budget: Option<u64>,
    pub(super) stopped_at: Option<u64>,
    pub(super) followers: Followers,
    /// While it is set, news waits for whoever set it.
    pub(super) is_passing_news: bool,
    /// The events before this have been sifted for the unseen.
    pub(super) sifted: Mark,
    #[cfg(feature = "explore")]
    pub(crate) overheard: Option<Box<super::overheard::Overheard>>,
    /// An entry counts only while its time is the `alarm` of its actor's action.
    pub(super) unseen_alarms: BinaryHeap<Reverse<(Time, ActorId)>>,
    /// Working memory: the unseen actions that are over, each after its serial number.
    pub(super) unseen_over: Vec<(u64, Ticket, ActorId)>,
    /// When a tick next has something to do that is no scene's.
    pub(super) lives_alarm: Time,
    /// These count up, and only their differences matter.
    pub(super) visits_attended: usize,
    pub(super) work_done: u64,
}

impl World {
    /// An empty world at time 0. The same program, seed and calls give the same events.
    pub fn new(program: Program, seed: u64) -> Self {
        let mut machine = Box::<Machine>::default();
        machine.afar.program = Some(program.clone());
        Self {
            shared: Shared {
                seed,
                feeling_rules: program.feeling_rules(),
                needs: program.needs().to_vec(),
                has_lives: program.has_lives(),
                senses: Senses {
                    nearby: program.has_senses().then(Box::default),
                    directors: program.scripts().filter(|&it| program.is_director(it)).collect(),
                    ..Senses::default()
                },
                ..Shared::default()
            },
            program,
            scenes: Scenes::default(),
            machine,
            watching: Watching::default(),
            caster: Caster::default(),
            mentions: Mentions::default(),
            location_grid: LocationGrid::default(),
            schedule: Schedule::default(),
            recorder: Recording::default(),
            watch: Watch::default(),
            watches_poses: Vec::new(),
            readers: FxHashMap::default(),
            near: Vec::new(),
            trim_at: 0,
            most_events: [0; _],
            roomiest: [usize::MAX; _],
            budget: None,
            stopped_at: None,
            followers: Followers::default(),
            is_passing_news: false,
            sifted: Mark::default(),
            #[cfg(feature = "explore")]
            overheard: None,
            unseen_alarms: BinaryHeap::new(),
            unseen_over: Vec::new(),
            lives_alarm: NEVER,
            visits_attended: 0,
            work_done: 0,
        }
    }

    /// The program that it plays.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The clock: the sum of all ticks, in whole microseconds.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.shared.now as u64)
    }

    /// Works on an owner's scene, if one is playing, and then on what follows for the world.
    #[inline(always)]
    pub(crate) fn play<T>(&mut self, owner: Owner, work: impl FnOnce(&mut Play) -> T) -> Option<T> {
        let scene = self.scenes.get_mut(owner)?;
        let script = self.program.try_script(scene.script()?)?;
        self.machine.refill_budget();
        let (shared, machine, watching) =
            (&mut self.shared, &mut *self.machine, &mut self.watching);
        let mut play = Play { script, scene, shared, machine, watching };
        if play.has_nevers() {
            play.recall_excuses();
        }
        let result = work(&mut play);
        let has_news = !play.shared.mentioned.is_empty() || !play.shared.freed.is_empty();
        if has_news
            || play.shared.has_lives
            || play.scene.wake < play.scene.alarm
            || play.scene.is_listening_to(Reads::POSES)
        {
            self.follow_up(owner);
        }
        Some(result)
    }

    /// An owner's scene with one of the program's scripts, whether or not it plays that.
    pub(crate) fn play_with(
        &mut self,
        owner: Owner,
        script: u32,
    ) -> (Play<'_>, &mut Caster, &Program) {
        let Self { program, scenes, shared, machine, watching, caster, .. } = self;
        let play = Play {
            script: program.script(script),
            scene: &mut scenes[owner],
            shared,
            machine,
            watching,
        };
        (play, caster, program)
    }

    /// `None` if nothing plays there.
    pub(crate) fn view(&self, owner: Owner) -> Option<SceneView<'_>> {
        SceneView::of(&self.program, self.scenes.get(owner)?, &self.shared)
    }

    /// Every scene that is playing.
    pub(crate) fn views(&self) -> impl Iterator<Item = SceneView<'_>> {
        self.scenes.iter().filter_map(|scene| SceneView::of(&self.program, scene, &self.shared))
    }

    /// `None` in a small world.
    #[inline(always)]
    pub(super) fn fetcher(&self) -> Option<Fetcher<'_>> {
        Fetcher::of(&self.scenes, &self.shared)
    }

    /// `call` gives `None` for one that can change nothing.
    #[inline(always)]
    pub(super) fn record(&mut self, call: impl FnOnce() -> Option<Call>) {
        if let Some(recorder) = &mut self.recorder.0 {
            recorder.write(&self.shared.events, call);
        }
    }

    #[inline]
    pub(crate) fn actor(&self, actor: ActorId) -> Result<&Actor, Error> {
        self.shared.entities.actors.get(actor.0).ok_or(Error::StaleActor(actor))
    }

    #[inline]
    pub(super) fn actor_mut(&mut self, actor: ActorId) -> Result<&mut Actor, Error> {
        self.shared.entities.actors.get_mut(actor.0).ok_or(Error::StaleActor(actor))
    }

    pub(crate) fn location(&self, location: LocationId) -> Result<&Location, Error> {
        self.shared.locations.get(location.0).ok_or(Error::StaleLocation(location))
    }

    /// A location as the owner of its scene.
    pub(crate) fn owner(&self, location: LocationId) -> Result<Owner, Error> {
        self.location(location).map(|_| Owner::of_location(location.0.index))
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("now", &self.now()).finish_non_exhaustive()
    }
}
