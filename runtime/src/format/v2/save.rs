//! The content of a save. It knows things by name and never by row, so it outlasts edits to the scripts.

use serde::{Deserialize, Serialize};

use super::relation::Relation;
use super::renames::Renamed;
use super::search::Search;
use super::waiting::{Identity, Waiting};
use crate::basics::clock::Time;
use crate::basics::day::Day;
use crate::basics::geometry::{Facing, Point, Up};
use crate::basics::name::Name;
use crate::basics::value::Word;

/// The bits of a handle, a ticket or a value.
pub(crate) type Bits = u64;

#[derive(Serialize, Deserialize)]
pub(crate) struct WorldImage {
    pub seed: u64,
    pub nanoseconds: u64,
    /// The rate at which feelings were fading.
    pub fading: f64,
    pub actor_births: u64,
    pub location_births: u64,
    pub retired_tickets: u64,
    /// Those of the arenas of locations, props and actors.
    pub layouts: [Layout; 3],
    pub things: Things,
    pub facts: Vec<Table>,
    pub scenes: Vec<Scene>,
    pub scripts: Vec<Script>,
    /// Each line that has been said, with its turn among them all and its time.
    pub heard: Vec<(Bits, (u64, Time))>,
    /// For each actor and group, the line that it said last.
    pub said: Vec<(Bits, Name, Bits)>,
    /// Those that the game had not yet taken.
    pub events: Vec<Event>,
    pub hours: Hours,
    pub pace: Pace,
    /// Those of the things that have come from a part, or have a key.
    pub identities: Vec<(Word, Identity)>,
    pub waiting: Vec<Waiting>,
    pub renames: RenamesSeen,
    /// Version 1 does not say, and takes that of the world that restores it.
    pub up: Option<Up>,
    /// The two ends of each.
    pub walls: Vec<[Point; 2]>,
}

/// For each script of the program, the rows of `renamed` that it had. It is empty if none had any.
pub(crate) type RenamesSeen = Vec<(Name, Vec<(Renamed, u64, u64)>)>;

/// The places of an arena.
#[derive(Serialize, Deserialize)]
pub(crate) struct Layout {
    pub generations: Vec<u32>,
    pub marks: Vec<u32>,
    /// In the reverse of the order in which they will be taken.
    pub free: Vec<u32>,
}

/// What the stored numbers of needs go by.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Hours {
    pub day: Day,
    /// The rate of each need.
    pub needs: Vec<(Name, f64)>,
}

/// How the world's ticks are being played.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub budget: Option<u64>,
    /// The order of the last scene that a tick had work for, if its budget ran out.
    pub stopped_at: Option<u64>,
    pub skips_until: Option<Time>,
    /// How many actions have been noted, if the world notes them.
    pub actions: Option<u64>,
    /// The latest time at which anyone planned, and how much work that was for all of them.
    pub planned: (Time, usize),
}

/// Some locations and actors without their world.
#[derive(Serialize, Deserialize)]
pub(crate) struct PartialImage {
    pub now: Time,
    pub fading: f64,
    pub things: Things,
    /// The routines of its actors, and the scenes whose whole cast it has.
    pub scenes: Vec<Scene>,
    pub scripts: Vec<Script>,
    pub hours: Hours,
    /// Those of all that it holds, and of all that those name.
    pub identities: Vec<(Word, Identity)>,
    /// What others store about its things, and what was waiting for them already.
    pub waiting: Vec<Waiting>,
    pub renames: RenamesSeen,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Things {
    pub locations: Vec<Location>,
    pub props: Vec<Prop>,
    pub actors: Vec<Actor>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Location {
    pub id: Bits,
    pub centre: Point,
    pub radius: f64,
    pub birth: u64,
    pub steps_taken: u64,
    pub tickets: u64,
    /// Each script, its recency and the end of its cooldown.
    pub offers: Vec<(Name, u32, Time)>,
    pub barred: Vec<(Bits, Time)>,
    /// Those of scope `Prop` give its props their kinds and their order.
    pub facts: Vec<Table>,
    /// What the game has added to the `offers` of its scripts.
    pub offered: Vec<Name>,
    pub held_since: Option<Time>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Prop {
    pub id: Bits,
    pub location: Bits,
    pub position: Point,
    pub facing: Option<Facing>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Actor {
    pub id: Bits,
    pub position: Point,
    pub facing: Option<Facing>,
    pub birth: u64,
    pub casting: Casting,
    pub tags: Vec<Name>,
    pub facts: Vec<Table>,
    pub life: Option<Life>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Life {
    pub routine: Option<Name>,
    pub is_suspended: bool,
    pub speed: f64,
    pub sight: Sight,
    pub is_unseen: bool,
    pub last_seen_in: Vec<(Bits, Name)>,
    /// The locations of its scenes, the outermost first.
    pub scenes: Vec<Bits>,
    pub visits: Vec<Visit>,
    pub instant_visits: u8,
    pub playing: Option<Playing>,
}

/// How far an actor sees, and how wide.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sight {
    pub metres: f64,
    pub degrees: f64,
}

impl Sight {
    pub const USUAL: Self = Self { metres: 20.0, degrees: 120.0 };

    pub fn is_sound(self) -> bool {
        self.metres >= 0.0 && self.metres.is_finite() && (0.0..=360.0).contains(&self.degrees)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Visit {
    /// The location of the scene whose rule it is. `None` for the actor's routine.
    pub from: Option<Bits>,
    pub rule: Option<Rule>,
    pub place: Bits,
    /// The script and the role.
    pub role: Option<(Name, Name)>,
    pub progress: Progress,
    pub is_by_chance: bool,
    pub began: Time,
    pub wish: Wish,
    pub farewell: Option<Farewell>,
    pub is_pending: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Progress {
    OnTheWay,
    /// It has arrived, and gives up at this time.
    AtTheDoor(Time),
    Inside,
    Finished,
    Failed,
}

/// What a rule wants of the actor's part in the scene that it visits.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Wish {
    Stay,
    Pause,
    Leave,
}

/// Why an actor leaves politely.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Farewell {
    Until,
    OutOfHours,
    /// The task or plan that the visit is a part of has to end.
    Abandoned,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Playing {
    pub ticket: Bits,
    pub started: Time,
    pub serial: u64,
    /// If the runtime plays it, when it ends.
    pub ends: Option<Time>,
    /// If that is a walk: from where, to where and since when.
    pub walk: Option<(Point, Point, Time)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Casting {
    Nearby,
    Assigned(Bits),
    Never,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Table {
    /// Among lasting facts, it is `declared` if the program knew it.
    pub relation: Relation,
    pub words: Vec<Bits>,
}

/// What is kept of a script that has played.
#[derive(Serialize, Deserialize)]
pub(crate) struct Script {
    pub name: Name,
    /// The fingerprint of each `start` entry and, for a plain fact, how to take it back.
    pub start: Vec<(u64, Option<Claim>)>,
    /// The cell and kind of each fault that has been reported, and the checksum of the script that had it.
    pub reported: Vec<(u32, u8)>,
    pub checksum: u32,
    /// They say which of several old names a state had. Version 1 lists none.
    pub states: Vec<Name>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Scene {
    pub owner: SceneOwner,
    pub script: Name,
    pub closes_at: Option<Time>,
    pub facts: Vec<Table>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum SceneOwner {
    /// It keeps its own count of steps and tickets, from scene to scene.
    Location(Bits),
    Actor {
        id: Bits,
        steps_taken: u64,
        tickets: u64,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Member {
    pub actor: Bits,
    pub role: Name,
    pub state: Name,
    pub entered: Time,
    pub running: Option<Running>,
    /// What it has set aside, the earliest first.
    pub stack: Vec<Running>,
    /// Each with its target and its end.
    pub pauses: Vec<(Rule, Bits, Time)>,
    /// Each with its target, the latest last.
    pub failures: Vec<(Rule, Bits)>,
    pub is_paused: bool,
    /// If it alone is closing, when it is put out.
    pub leaves_at: Option<Time>,
}

#[derive(Clone, Copy, Serialize, Deserialize, PartialEq)]
pub(crate) struct Rule {
    pub name: Option<Name>,
    pub fingerprint: u64,
    /// A number for the states in which the actor's role had it.
    pub states: u64,
    /// How many of the role's rules above it were the same in all three.
    pub twins_above: u16,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Running {
    pub rule: Rule,
    /// The ticket and the action, or the end of the `.wait`. An action that is set aside waits for ever.
    pub end: Result<(Bits, Name), Time>,
    pub kept: Vec<Bits>,
    /// The positions of the claims among the rule's additions.
    pub claimed: Vec<u16>,
    /// The same claims spelt out, to be given back if the rule is gone.
    pub claims: Vec<Claim>,
    pub ties: Ties,
    pub pursuit: Option<Pursuit>,
}

/// What ties a rule that is under way to others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ties {
    /// One more than the depth in the stack of the rule whose task or plan it serves. 0 if there is none.
    pub caller: u16,
    /// The same for all who take part in one joint action, and else 0.
    pub joint: u32,
    /// 0 for the actor who fired the rule, and else which of its partners this is, from 1.
    pub partner: u8,
    pub share: Share,
}

/// How an actor's share in the present step of a joint action stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Share {
    #[default]
    Open,
    Done,
    /// A partner has dropped out, so the rule is about to fail.
    Broken,
}

/// A task or a plan.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pursuit {
    pub state: Name,
    pub entered: Time,
    /// Each with its target.
    pub failed: Vec<(Rule, Bits)>,
    /// Each with its choices and its cost.
    pub steps: Vec<(Rule, Vec<Bits>, u64)>,
    pub steps_begun: usize,
    pub plans_at: Time,
    pub is_queued: bool,
    /// It goes on only under the script with this checksum.
    pub search: Option<(u32, Search)>,
}

/// To give it back, the fact is removed, or the amount is added to the counter.
#[derive(Serialize, Deserialize)]
pub(crate) struct Claim {
    pub relation: Relation,
    pub args: Vec<Bits>,
    pub amount: f64,
}

/// Each reason is its place in that reason's list.
#[derive(Serialize, Deserialize)]
pub(crate) enum Event {
    SceneStarted(Bits, Name),
    SceneClosing(Bits, u8),
    SceneEnded(Bits, Name),
    Joined(Bits, Bits, Name, u8),
    Left(Bits, Bits, u8),
    /// The ticket, location and actor; the site; the modifiers and last the action, each with its arguments;
    /// and the seconds elapsed.
    Started([Bits; 3], (Name, u32), Vec<(Name, Vec<Bits>)>, f64),
    Finished(Bits, Bits, Name, u8),
    Failed(Bits, Bits, Name, u8),
    Cancelled(Bits, Bits, Name, u8),
    Fault(Bits, u8, (Name, u32), Option<(Name, u32)>),
    Fired(Bits, Bits, (Name, u32)),
    Entered(Bits, Bits, Name),
    TurnedAway(Bits, Bits, u8),
    RoleChanged(Bits, Bits, Name),
}
