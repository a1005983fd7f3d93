//! The content of a save. It knows things by name and never by row, so it outlasts edits to the scripts.

use serde::{Deserialize, Serialize};

use super::relation::Relation;
use crate::basics::clock::Time;
use crate::basics::geometry::{Facing, Point};
use crate::basics::name::Name;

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

/// Some locations and actors without their world.
#[derive(Serialize, Deserialize)]
pub(crate) struct PartialImage {
    pub seed: u64,
    pub now: Time,
    pub fading: f64,
    pub things: Things,
    /// The entities and the locations that it names but does not hold. With the seed, the birth of each tells
    /// it from a stranger who has the same handle in another world.
    pub other_entities: Vec<(Bits, u64)>,
    pub other_locations: Vec<(Bits, u64)>,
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
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Casting {
    Nearby,
    Assigned(Bits),
    Never,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Table {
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
}

#[derive(Clone, Copy, Serialize, Deserialize)]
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
    /// The ticket, location and actor; the site; the modifiers and last the action, each with its arguments.
    Started([Bits; 3], (Name, u32), Vec<(Name, Vec<Bits>)>),
    Finished(Bits, Bits, Name, u8),
    Failed(Bits, Bits, Name, u8),
    Cancelled(Bits, Bits, Name, u8),
    Fault(Bits, u8, (Name, u32), Option<(Name, u32)>),
    Fired(Bits, Bits, (Name, u32)),
    Entered(Bits, Bits, Name),
}
