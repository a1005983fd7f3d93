//! The content of a save, and of a partial save, of version 1.

use serde::Deserialize;

use super::bytecode::{Name, Relation};

type Bits = u64;
type Time = i64;
type Facing = [f32; 3];
type Claims = [u64; 4];
pub(crate) type Point = [f64; 3];

#[derive(Deserialize)]
pub(crate) struct WorldImage {
    pub seed: u64,
    pub nanoseconds: u64,
    pub fading: f64,
    pub actor_births: u64,
    pub location_births: u64,
    pub retired_tickets: u64,
    pub layouts: [(Vec<u32>, Vec<u32>); 3],
    pub things: Things,
    pub facts: Vec<Table>,
    pub scenes: Vec<Scene>,
    pub scripts: Vec<Script>,
    pub heard: Vec<(Bits, (u64, Time))>,
    pub events: Vec<Event>,
}

#[derive(Deserialize)]
pub(crate) struct Part {
    pub seed: u64,
    pub now: Time,
    pub fading: f64,
    pub things: Things,
    pub outsiders: Vec<(Bits, u64)>,
    pub outposts: Vec<(Bits, u64)>,
}

#[derive(Deserialize)]
pub(crate) struct Things {
    pub locations: Vec<Location>,
    pub props: Vec<Prop>,
    pub actors: Vec<Actor>,
}

#[derive(Deserialize)]
pub(crate) struct Location {
    pub id: Bits,
    pub centre: Point,
    pub radius: f64,
    pub birth: u64,
    pub steps_taken: u64,
    pub tickets: u64,
    pub offers: Vec<(Name, u32, Time)>,
    pub barred: Vec<(Bits, Time)>,
    pub facts: Vec<Table>,
}

#[derive(Deserialize)]
pub(crate) struct Prop {
    pub id: Bits,
    pub location: Bits,
    pub position: Point,
    pub facing: Option<Facing>,
}

#[derive(Deserialize)]
pub(crate) struct Actor {
    pub id: Bits,
    pub position: Point,
    pub facing: Option<Facing>,
    pub birth: u64,
    pub casting: Casting,
    pub tags: Vec<Name>,
    pub facts: Vec<Table>,
}

#[derive(Deserialize)]
pub(crate) enum Casting {
    Nearby,
    Assigned(Bits),
    Never,
}

#[derive(Deserialize)]
pub(crate) struct Table {
    pub relation: Relation,
    pub words: Vec<Bits>,
}

#[derive(Deserialize)]
pub(crate) struct Script {
    pub name: Name,
    pub start: Vec<(u64, Option<Undoing>)>,
    pub reported: Vec<(u32, u8)>,
    pub checksum: u32,
}

#[derive(Deserialize)]
pub(crate) struct Scene {
    pub location: Bits,
    pub script: Name,
    pub closes_at: Option<Time>,
    pub facts: Vec<Table>,
    pub members: Vec<Member>,
}

#[derive(Deserialize)]
pub(crate) struct Member {
    pub actor: Bits,
    pub role: Name,
    pub state: Name,
    pub entered: Time,
    pub running: Option<Running>,
    pub pauses: Vec<(Rule, Bits, Time)>,
}

#[derive(Deserialize)]
pub(crate) struct Rule {
    pub name: Option<Name>,
    pub fingerprint: u64,
    pub states: u64,
    pub twins_above: u16,
}

#[derive(Deserialize)]
pub(crate) struct Running {
    pub rule: Rule,
    pub end: Result<(Bits, Name), Time>,
    pub kept: Vec<Bits>,
    pub claims: Claims,
    pub undoing: Vec<Undoing>,
}

#[derive(Deserialize)]
pub(crate) struct Undoing {
    pub relation: Relation,
    pub args: Vec<Bits>,
    pub amount: f64,
}

#[derive(Deserialize)]
pub(crate) enum Event {
    SceneStarted(Bits, Name),
    SceneClosing(Bits, u8),
    SceneEnded(Bits, Name),
    Joined(Bits, Bits, Name, u8),
    Left(Bits, Bits, u8),
    Started([Bits; 3], (Name, u32), Vec<(Name, Vec<Bits>)>),
    Finished(Bits, Bits, Name, u8),
    Failed(Bits, Bits, Name, u8),
    Cancelled(Bits, Bits, Name, u8),
    Fault(Bits, u8, (Name, u32)),
    Fired(Bits, Bits, (Name, u32)),
    Entered(Bits, Bits, Name),
}
