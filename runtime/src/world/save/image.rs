//! The content of a save. It knows things by name and never by row, so it outlasts edits to the scripts.
//!
//! Fields are encoded by position: any change here, or to [`Relation`], needs a new format version.

use serde::{Deserialize, Serialize};

use crate::bytecode::{LargeFormat, Relation};
use crate::clock::Time;
use crate::geometry::{Facing, Point};
use crate::limits;
use crate::name::Name;
use crate::scene::Claims;

pub(super) const WORLD: LargeFormat<WorldImage> =
    LargeFormat::new("save", b"\0LOITERW", 1, limits::SAVE_BYTES);
pub(super) const PART: LargeFormat<Part> =
    LargeFormat::new("partial save", b"\0LOITERP", 1, limits::SAVE_BYTES);

/// The bits of a handle, a ticket or a value.
pub(super) type Bits = u64;

#[derive(Serialize, Deserialize)]
pub(super) struct WorldImage {
    pub seed: u64,
    pub nanoseconds: u64,
    /// The rate at which feelings were fading.
    pub fading: f64,
    pub actor_births: u64,
    pub location_births: u64,
    pub retired_tickets: u64,
    /// Those of the arenas of locations, props and actors.
    pub layouts: [(Vec<u32>, Vec<u32>); 3],
    pub things: Things,
    pub facts: Vec<Table>,
    pub scenes: Vec<Scene>,
    pub scripts: Vec<Script>,
    /// Each line that has been said, with its turn among them all and its time.
    pub heard: Vec<(Bits, (u64, Time))>,
    /// Those that the game had not yet taken.
    pub events: Vec<Event>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Part {
    pub seed: u64,
    pub now: Time,
    pub fading: f64,
    pub things: Things,
    /// The entities and the locations that it names but does not hold. With the seed, the birth of each tells
    /// it from a stranger who has the same handle in another world.
    pub outsiders: Vec<(Bits, u64)>,
    pub outposts: Vec<(Bits, u64)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Things {
    pub locations: Vec<Location>,
    pub props: Vec<Prop>,
    pub actors: Vec<Actor>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Location {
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
}

#[derive(Serialize, Deserialize)]
pub(super) struct Prop {
    pub id: Bits,
    pub location: Bits,
    pub position: Point,
    pub facing: Option<Facing>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Actor {
    pub id: Bits,
    pub position: Point,
    pub facing: Option<Facing>,
    pub birth: u64,
    pub casting: Casting,
    pub tags: Vec<Name>,
    pub facts: Vec<Table>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::world) enum Casting {
    Nearby,
    Assigned(Bits),
    Never,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Table {
    pub relation: Relation,
    pub words: Vec<Bits>,
}

/// What is kept of a script that has played.
#[derive(Serialize, Deserialize)]
pub(super) struct Script {
    pub name: Name,
    /// The fingerprint of each `start` entry and, for a plain fact, how to take it back.
    pub start: Vec<(u64, Option<Undoing>)>,
    /// The cell and kind of each fault that has been reported, and the checksum of the script that had it.
    pub reported: Vec<(u32, u8)>,
    pub checksum: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scene {
    pub location: Bits,
    pub script: Name,
    pub closes_at: Option<Time>,
    pub facts: Vec<Table>,
    pub members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    pub actor: Bits,
    pub role: Name,
    pub state: Name,
    pub entered: Time,
    pub running: Option<Running>,
    /// Each with its target and its end.
    pub pauses: Vec<(Rule, Bits, Time)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Rule {
    pub name: Option<Name>,
    pub fingerprint: u64,
    /// A number for the states in which the actor's role had it.
    pub states: u64,
    /// How many of the role's rules above it were the same in all three.
    pub twins_above: u16,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Running {
    pub rule: Rule,
    /// The ticket and the action, or the end of the `.wait`.
    pub end: Result<(Bits, Name), Time>,
    pub kept: Vec<Bits>,
    pub claims: Claims,
    /// The same claims spelt out, to be given back if the rule is gone.
    pub undoing: Vec<Undoing>,
}

/// A fact to remove, or a counter to add to.
#[derive(Serialize, Deserialize)]
pub(super) struct Undoing {
    pub relation: Relation,
    pub args: Vec<Bits>,
    pub amount: f64,
}

/// Each reason is its place in that reason's list.
#[derive(Serialize, Deserialize)]
pub(super) enum Event {
    SceneStarted(Bits, Name),
    SceneClosing(Bits, u8),
    SceneEnded(Bits, Name),
    Joined(Bits, Bits, Name, u8),
    Left(Bits, Bits, u8),
    /// The ticket, location and actor; the site; the modifiers and last the action, each with its arguments.
    Started([Bits; 3], (Name, u32), Vec<(Name, Vec<Bits>)>),
    Finished(Bits, Bits, Name, u8),
    Failed(Bits, Bits, Name, u8),
    Cancelled(Bits, Bits, Name, u8),
    Fault(Bits, u8, (Name, u32)),
    Fired(Bits, Bits, (Name, u32)),
    Entered(Bits, Bits, Name),
}
