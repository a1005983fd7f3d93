//! A stage whose every name has been looked up and every number checked.

#![expect(
    missing_docs,
    reason = "most fields are the keys of a stage file, which the manual describes"
)]

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loiter_compiler::Encoding;
use loiter_compiler::tooling::Assignment;
use loiter_runtime::bytecode::{Address, Role};
use loiter_runtime::{Appraisal, Language, Name, Site, TextId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub use crate::day::{Clock, Expectation, When, hour_text};
use crate::tuning::{Dial, Target};

/// Microseconds.
pub type Time = u64;
pub type Point = [f64; 3];

/// The longest time that a stage or a run can speak of: about 30 years.
pub const LONGEST_SECONDS: f64 = 1e9;
pub const MOST_ACTORS: usize = 1_000_000;
pub const MOST_WALLS: usize = 10_000;

/// What stands in for the game.
#[derive(Clone)]
pub struct Stage {
    /// The seed of the world and of the stage's own draws.
    pub seed: u64,
    /// How long to play it.
    pub seconds: f64,
    /// How often to save the world, drop it and restore it, which must change nothing.
    pub resave_every: Option<f64>,
    pub step: f64,
    /// Without one, the world keeps its own.
    pub clock: Option<Clock>,
    pub unlisted_action: Action,
    pub actions: FxHashMap<Name, Action>,
    pub locations: Vec<Location>,
    pub props: Vec<Prop>,
    pub actors: Vec<Actor>,
    /// Those of the world and of the locations.
    pub facts: Vec<Statement>,
    pub cues: Vec<Cue>,
    pub expectations: Vec<Expectation>,
    /// The two ends of each.
    pub walls: Arc<[[Point; 2]]>,
    pub dials: Arc<[Dial]>,
    pub targets: Arc<[Target]>,
    /// With this, nothing happens but the cues, and nothing is left to chance.
    pub playback: Option<Playback>,
    /// What `loiter verify` saved it to show.
    pub finding: Option<Arc<crate::finding::Finding>>,
    /// Whether it was made up for scripts that have none.
    pub is_improvised: bool,
    /// The file that describes it just as it is, if there is one.
    pub file: Option<Arc<Path>>,
    /// The files of its scripts.
    pub sources: Arc<[PathBuf]>,
    /// The code page that was stated for them.
    pub encoding: Option<Encoding>,
    /// The translation in which its texts are shown.
    pub language: Option<Arc<Language>>,
    /// The spellings that the scripts may not know.
    pub names: Arc<FxHashMap<Name, String>>,
    pub texts: Arc<FxHashMap<TextId, String>>,
    pub notes: Arc<Notes>,
}

/// What came of setting a stage beside its scripts.
#[derive(Clone, Default)]
pub struct Notes {
    /// The names about which the stage wants no warning.
    pub allowed: FxHashSet<Name>,
    /// The scripts that it was warned can never start.
    pub unplayable: FxHashSet<Name>,
    /// By cell, the words that stand where an actor or a prop of that name is meant.
    pub namesakes: FxHashMap<Site, Vec<Name>>,
    /// A hash of its file and its sheets, as they were when they were read.
    pub fingerprint: u64,
}

/// Seconds, drawn evenly from the first to the second.
pub type Spread = [f64; 2];

#[derive(Clone, Copy, PartialEq)]
pub struct Action {
    pub seconds: Spread,
    /// Whether the stage says how long it takes, which counts for more than `lasts`.
    pub is_timed: bool,
    pub walk: bool,
    pub fail_rate: f64,
    /// Whether the stage gives that rate, which counts for more than `fails`.
    pub is_rated: bool,
}

#[derive(Clone)]
pub struct Location {
    pub name: String,
    pub at: Point,
    pub radius: f64,
    pub scripts: Arc<[Name]>,
    /// Besides what its scripts declare.
    pub offers: Vec<Name>,
    /// What `verify` lets the game raise and consume, if the stage says.
    pub inputs: Option<Vec<Statement>>,
}

#[derive(Clone, PartialEq)]
pub struct Prop {
    pub name: String,
    pub kind: Name,
    pub location: usize,
    pub at: Point,
    pub facing: Option<Point>,
}

#[derive(Clone, PartialEq)]
pub struct Actor {
    pub name: String,
    pub profile: Arc<Profile>,
}

/// All about an actor but its name. The actors of an entry with a `count` share one.
#[derive(Clone, PartialEq)]
pub struct Profile {
    pub at: Point,
    pub facing: Option<Point>,
    pub tags: Vec<Name>,
    /// As the first of those actors has them. [`Stage::facts_of`] gives them for any other.
    pub facts: Vec<Statement>,
    /// The index of that first actor.
    pub first: usize,
    pub assigned: Option<usize>,
    pub routine: Option<Name>,
    pub unseen: bool,
    /// `None` for one that never does.
    pub arrives: Option<Spread>,
    pub stays: Option<Spread>,
    pub away: Option<Spread>,
    pub speed: f64,
    /// The metres and the degrees, where the stage says.
    pub sight: [Option<f64>; 2],
    /// How far from `at` it strolls while it is free.
    pub wander: f64,
    /// In a playback, it cannot be cast until it is admitted.
    pub outside: bool,
}

/// A fact to raise or consume, or a counter's change.
#[derive(Clone, PartialEq)]
pub struct Statement {
    pub text: String,
    pub holder: Holder,
    pub name: Name,
    pub args: Vec<Argument>,
    pub assignment: Option<(Assignment, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    World,
    Location(usize),
    /// Also for the facts and events of its routine.
    Actor(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Plain(Value),
    Entity(Entity),
    /// An index into the stage's locations.
    Place(usize),
    Any,
}

/// An index into the stage's actors or props.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Actor(usize),
    Prop(usize),
}

/// An `[[event]]`.
#[derive(Clone, PartialEq)]
pub struct Cue {
    pub time: Option<f64>,
    pub every: Option<Spread>,
    pub deed: Deed,
}

#[derive(Clone, PartialEq)]
pub enum Deed {
    /// One of these, drawn at random.
    Raise(Vec<Statement>),
    Consume(Statement),
    Fail(usize),
    Remove(usize),
    Despawn(Entity),
    Stop(usize),
    Move(Entity, Point),
    Finish(usize),
    Admit(usize),
    Tick,
    Appraise(Appraising),
    /// So many seconds.
    Skip(f64),
    SetTime {
        day: Option<u32>,
        hour: f64,
    },
    Hold(usize),
    Release(usize),
    /// For each of the actors with these indices.
    Change(Vec<Range<usize>>, Change),
}

/// What a game does to an actor.
#[derive(Clone, PartialEq)]
pub enum Change {
    Unseen,
    Seen,
    Tags(Vec<Name>),
    Assign(Option<usize>),
    Routine(Option<Name>),
    Suspend,
    Resume,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Appraising {
    pub actor: usize,
    pub goal: Name,
    pub cause: Option<usize>,
    /// Without its cause, which has no handle yet.
    pub event: Appraisal,
}

#[derive(Clone, Default)]
pub struct Playback {
    pub draws: Vec<Draw>,
    /// The step, the address of a `.rand`, and where between its limits it falls.
    pub rands: Vec<(u64, Address, f64)>,
}

/// Which rule an actor draws after so many firings and finishes, and what it draws for its variables.
#[derive(Clone)]
pub struct Draw {
    pub step: u64,
    pub actor: usize,
    pub rule: u16,
    pub values: Vec<Argument>,
}

impl Statement {
    /// With the actor at the index `to` in place of that at `from`.
    pub fn moved(&self, from: usize, to: usize) -> Cow<'_, Self> {
        if from == to {
            return Cow::Borrowed(self);
        }
        let mut moved = self.clone();
        if moved.holder == Holder::Actor(from) {
            moved.holder = Holder::Actor(to);
        }
        for arg in &mut moved.args {
            if *arg == Argument::Entity(Entity::Actor(from)) {
                *arg = Argument::Entity(Entity::Actor(to));
            }
        }
        Cow::Owned(moved)
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.args
            .iter()
            .filter_map(|arg| if let Argument::Entity(entity) = arg { Some(*entity) } else { None })
    }
}

impl Change {
    /// That of an `[[event]]` which makes it.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Unseen => "unseen",
            Self::Seen => "seen",
            Self::Tags(_) => "retag",
            Self::Assign(Some(_)) => "assign",
            Self::Assign(None) => "unassign",
            Self::Routine(Some(_)) => "give",
            Self::Routine(None) => "end_routine",
            Self::Suspend => "suspend",
            Self::Resume => "resume",
        }
    }
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            seed: 1,
            seconds: 120.0,
            resave_every: None,
            step: 0.1,
            clock: None,
            unlisted_action: Action {
                seconds: [1.0; 2],
                is_timed: false,
                walk: false,
                fail_rate: 0.0,
                is_rated: false,
            },
            actions: FxHashMap::default(),
            locations: Vec::new(),
            props: Vec::new(),
            actors: Vec::new(),
            facts: Vec::new(),
            cues: Vec::new(),
            expectations: Vec::new(),
            walls: Arc::default(),
            dials: Arc::default(),
            targets: Arc::default(),
            playback: None,
            finding: None,
            is_improvised: false,
            file: None,
            sources: Arc::default(),
            encoding: None,
            language: None,
            names: Arc::default(),
            texts: Arc::default(),
            notes: Arc::default(),
        }
    }
}

impl Stage {
    /// Gives every action this chance of failing, whatever the stage says.
    pub fn set_fail_rate(&mut self, rate: f64) {
        for action in self.actions.values_mut().chain([&mut self.unlisted_action]) {
            (action.fail_rate, action.is_rated) = (rate, true);
        }
    }

    /// Keeps the first `count` actors, or adds copies of those that are assigned nowhere.
    pub fn resize_cast(&mut self, count: usize) {
        let dropped = self.actors.get_mut(count..).unwrap_or_default();
        for alike in dropped.chunk_by_mut(Actor::shares_profile) {
            let absent = Arc::new(Profile { arrives: None, ..Profile::clone(&alike[0]) });
            alike.iter_mut().for_each(|actor| actor.profile = absent.clone());
        }
        let mut models: Vec<usize> =
            (0..self.actors.len()).filter(|&at| self.actors[at].assigned.is_none()).collect();
        if models.is_empty() {
            models.extend(0..self.actors.len());
        }
        for &model in models.iter().cycle().take(count.saturating_sub(self.actors.len())) {
            let name = format!("{}_{}", self.actors[model].name, self.actors.len() + 1);
            self.actors.push(Actor { name, profile: self.actors[model].profile.clone() });
        }
    }

    /// All that it raises or consumes, at any time. Actors that share their facts count once.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        let owners = self.actors.iter().enumerate().filter(|(index, actor)| actor.first == *index);
        let cued = self.cues.iter().flat_map(|cue| match &cue.deed {
            Deed::Raise(choices) => &choices[..],
            Deed::Consume(statement) => std::slice::from_ref(statement),
            _ => &[],
        });
        (self.facts.iter().chain(cued))
            .chain(owners.flat_map(|(_, actor)| &actor.profile.facts))
            .chain(self.locations.iter().flat_map(|location| location.inputs.iter().flatten()))
    }

    /// What its events do to which actors.
    pub fn changes(&self) -> impl Iterator<Item = (&[Range<usize>], &Change)> {
        self.cues.iter().filter_map(|cue| match &cue.deed {
            Deed::Change(actors, change) => Some((&actors[..], change)),
            _ => None,
        })
    }

    /// The routines that its actors have at any time, with repeats.
    pub fn routines(&self) -> impl Iterator<Item = Name> {
        let given = self.changes().filter_map(|(_, change)| match change {
            Change::Routine(routine) => *routine,
            _ => None,
        });
        self.actors.iter().filter_map(|actor| actor.routine).chain(given)
    }

    /// Whether the runtime ever plays an actor's actions.
    pub fn hides_anyone(&self) -> bool {
        let hides = |cue: &Cue| matches!(cue.deed, Deed::Skip(_) | Deed::Change(_, Change::Unseen));
        self.actors.iter().any(|actor| actor.unseen) || self.cues.iter().any(hides)
    }

    pub fn entity_name(&self, entity: Entity) -> &str {
        match entity {
            Entity::Actor(actor) => &self.actors[actor].name,
            Entity::Prop(prop) => &self.props[prop].name,
        }
    }

    /// The facts that are raised when an actor spawns.
    pub fn facts_of(&self, index: usize) -> impl Iterator<Item = Cow<'_, Statement>> {
        let actor = &self.actors[index];
        actor.facts.iter().map(move |fact| fact.moved(actor.first, index))
    }
}

impl Actor {
    pub fn new(name: String, profile: Profile) -> Self {
        Self { name, profile: profile.into() }
    }

    pub fn shares_profile(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.profile, &other.profile)
    }
}

impl Deref for Actor {
    type Target = Profile;

    fn deref(&self) -> &Profile {
        &self.profile
    }
}

impl Profile {
    /// Metres a second, at a stroll.
    pub const SPEED: f64 = 1.4;

    pub fn new(at: Point, tags: Vec<Name>) -> Self {
        Self {
            at,
            facing: None,
            tags,
            facts: Vec::new(),
            first: 0,
            assigned: None,
            routine: None,
            unseen: false,
            arrives: Some([0.0; 2]),
            stays: None,
            away: None,
            speed: Self::SPEED,
            sight: [None; 2],
            wander: 0.0,
            outside: false,
        }
    }

    /// With the tags that a role needs.
    pub fn for_role(at: Point, role: &Role) -> Self {
        Self::new(at, role.tags.iter().filter(|(_, wanted)| *wanted).map(|(tag, _)| *tag).collect())
    }

    pub fn fits(&self, role: &Role) -> bool {
        crate::code::tags_fit(&self.tags, role)
    }
}

#[inline]
pub fn micros(seconds: f64) -> Time {
    // A signed number converts faster, and no time is negative.
    (seconds * 1e6 + 0.5) as i64 as Time
}
