//! A stage whose every name has been looked up and every number checked.

use std::path::PathBuf;

use loiter_compiler::tooling::Assignment;
use loiter_runtime::bytecode::{Address, Operand, Role, Script, Term};
use loiter_runtime::{Appraisal, Name, TextId, Value};
use rustc_hash::FxHashMap;

/// Microseconds.
pub(crate) type Time = u64;
pub(crate) type Point = [f64; 3];

/// The longest time that a stage or a run can speak of: about 30 years.
pub const LONGEST_SECONDS: f64 = 1e9;
pub(crate) const MOST_ACTORS: usize = 1_000_000;

/// What stands in for the game.
#[derive(Clone)]
pub struct Stage {
    /// The seed of the world and of the stage's own draws.
    pub seed: u64,
    /// How long to play it.
    pub seconds: f64,
    /// How often to save the world, drop it and restore it, which must change nothing.
    pub resave_every: Option<f64>,
    pub(crate) step: f64,
    pub(crate) unlisted_action: Action,
    pub(crate) actions: FxHashMap<Name, Action>,
    pub(crate) locations: Vec<Location>,
    pub(crate) props: Vec<Prop>,
    pub(crate) actors: Vec<Actor>,
    /// Those of the world and of the locations.
    pub(crate) facts: Vec<Statement>,
    pub(crate) cues: Vec<Cue>,
    /// With this, nothing happens but the cues, and nothing is left to chance.
    pub(crate) playback: Option<Playback>,
    /// Whether it was made up for scripts that have none.
    pub(crate) is_improvised: bool,
    /// The files of its scripts.
    pub(crate) sources: Vec<PathBuf>,
    /// The spellings that the scripts may not know.
    pub(crate) names: FxHashMap<Name, String>,
    pub(crate) texts: FxHashMap<TextId, String>,
}

/// Seconds, drawn evenly from the first to the second.
pub(crate) type Spread = [f64; 2];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Action {
    pub seconds: Spread,
    pub walk: bool,
    pub fail_rate: f64,
}

#[derive(Clone)]
pub(crate) struct Location {
    pub name: String,
    pub at: Point,
    pub radius: f64,
    pub scripts: Vec<Name>,
    /// What `verify` lets the game raise and consume, if the stage says.
    pub inputs: Option<Vec<Statement>>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Prop {
    pub name: String,
    pub kind: Name,
    pub location: usize,
    pub at: Point,
    pub facing: Option<Point>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Actor {
    pub name: String,
    pub at: Point,
    pub facing: Option<Point>,
    pub tags: Vec<Name>,
    pub facts: Vec<Statement>,
    pub assigned: Option<usize>,
    /// `None` for one that never does.
    pub arrives: Option<Spread>,
    pub stays: Option<Spread>,
    pub away: Option<Spread>,
    pub speed: f64,
    /// How far from `at` it strolls while it is free.
    pub wander: f64,
    /// In a playback, it cannot be cast until it is admitted.
    pub outside: bool,
}

/// A fact to raise or consume, or a counter's change.
#[derive(Clone, PartialEq)]
pub(crate) struct Statement {
    pub text: String,
    pub holder: Holder,
    pub name: Name,
    pub args: Vec<Argument>,
    pub assignment: Option<(Assignment, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder {
    World,
    Location(usize),
    Actor(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Argument {
    Plain(Value),
    Entity(Entity),
    Any,
}

/// An index into the stage's actors or props.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Entity {
    Actor(usize),
    Prop(usize),
}

/// An `[[event]]`.
#[derive(Clone, PartialEq)]
pub(crate) struct Cue {
    pub time: Option<f64>,
    pub every: Option<Spread>,
    pub deed: Deed,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Deed {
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
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Appraising {
    pub actor: usize,
    pub goal: Name,
    pub cause: Option<usize>,
    /// Without its cause, which has no handle yet.
    pub event: Appraisal,
}

#[derive(Clone, Default)]
pub(crate) struct Playback {
    pub draws: Vec<Draw>,
    /// The step, the address of a `.rand`, and where between its limits it falls.
    pub rands: Vec<(u64, Address, f64)>,
}

/// Which rule an actor draws after so many firings and finishes, and what it draws for its variables.
#[derive(Clone)]
pub(crate) struct Draw {
    pub step: u64,
    pub actor: usize,
    pub rule: u16,
    pub values: Vec<Argument>,
}

impl Statement {
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.args
            .iter()
            .filter_map(|arg| if let Argument::Entity(entity) = arg { Some(*entity) } else { None })
    }
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            seed: 1,
            seconds: 120.0,
            resave_every: None,
            step: 0.1,
            unlisted_action: Action { seconds: [1.0; 2], walk: false, fail_rate: 0.0 },
            actions: FxHashMap::default(),
            locations: Vec::new(),
            props: Vec::new(),
            actors: Vec::new(),
            facts: Vec::new(),
            cues: Vec::new(),
            playback: None,
            is_improvised: false,
            sources: Vec::new(),
            names: FxHashMap::default(),
            texts: FxHashMap::default(),
        }
    }
}

impl Stage {
    /// Keeps the first `count` actors, or adds copies of those that are assigned nowhere.
    pub(crate) fn resize_cast(&mut self, count: usize) {
        self.actors.iter_mut().skip(count).for_each(|actor| actor.arrives = None);
        let mut models: Vec<usize> =
            (0..self.actors.len()).filter(|&at| self.actors[at].assigned.is_none()).collect();
        if models.is_empty() {
            models.extend(0..self.actors.len());
        }
        for &model in models.iter().cycle().take(count.saturating_sub(self.actors.len())) {
            let name = format!("{}_{}", self.actors[model].name, self.actors.len() + 1);
            self.actors.push(self.actors[model].copy(model, self.actors.len(), name));
        }
    }
}

impl Actor {
    /// Metres a second, at a stroll.
    pub const SPEED: f64 = 1.4;

    pub fn new(name: String, at: Point, tags: Vec<Name>) -> Self {
        let (facing, assigned, stays, away) = (None, None, None, None);
        Self {
            name,
            at,
            facing,
            tags,
            facts: Vec::new(),
            assigned,
            arrives: Some([0.0; 2]),
            stays,
            away,
            speed: Self::SPEED,
            wander: 0.0,
            outside: false,
        }
    }

    /// With the tags that a role needs.
    pub fn for_role(name: String, at: Point, role: &Role) -> Self {
        Self::new(
            name,
            at,
            role.tags.iter().filter(|(_, wanted)| *wanted).map(|(tag, _)| *tag).collect(),
        )
    }

    /// A copy of the actor at `index` that is to stand at `new_index`, and whose facts name itself.
    pub fn copy(&self, index: usize, new_index: usize, name: String) -> Self {
        let mut copy = Self { name, ..self.clone() };
        for fact in &mut copy.facts {
            if fact.holder == Holder::Actor(index) {
                fact.holder = Holder::Actor(new_index);
            }
            let own =
                fact.args.iter_mut().filter(|arg| **arg == Argument::Entity(Entity::Actor(index)));
            own.for_each(|arg| *arg = Argument::Entity(Entity::Actor(new_index)));
        }
        copy
    }
}

pub(crate) fn constant_values(script: &Script) -> impl Iterator<Item = Value> {
    (0..script.constants.len() as u32)
        .filter_map(|index| constant_value(script, Term::Is(Operand::Constant(index))))
}

pub(crate) fn constant_value(script: &Script, term: Term) -> Option<Value> {
    let Term::Is(Operand::Constant(index)) = term else { return None };
    Some(script.constants[index as usize].value())
}

#[inline]
pub(crate) fn micros(seconds: f64) -> Time {
    (seconds * 1e6 + 0.5) as Time
}
