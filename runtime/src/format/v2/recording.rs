//! The calls in a recording.
//!
//! A recording is a magic number and a version, then blocks: a length of 8 bytes, a CRC-32, and calls.
//! Each block is complete in itself, so a game that crashes leaves a file that plays up to the last.

use serde::{Deserialize, Serialize};

use super::save::Casting;
use crate::basics::geometry::{Point, Up};
use crate::basics::handle::{KEY_BITS, KEY_MAX};
use crate::basics::name::Name;

/// A handle or ticket in two halves, each of which is mostly small.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Id(pub u32, pub u64);

#[derive(Serialize, Deserialize)]
pub(crate) enum Call {
    /// The bytecode, and a save.
    Begin(Vec<Vec<u8>>, Vec<u8>),
    Tick(u64),
    Finish(Id),
    Fail(Id),
    /// By how each coordinate differs from what it was.
    MoveActor(Id, [u64; 3]),
    FaceActor(Id, Point),
    AddActor(Point, Vec<Name>),
    RemoveActor(Id),
    SetTags(Id, Vec<Name>),
    SetCasting(Id, Casting),
    TakeOut(Id),
    AddLocation(Point, f64, Vec<Name>),
    MoveLocation(Id, Point, f64),
    RemoveLocation(Id),
    Stop(Id),
    AddProp(Id, Name, Point),
    MoveProp(Id, Point),
    FaceProp(Id, Point),
    RemoveProp(Id),
    Raise(Subject),
    Consume(Subject),
    SetCounter(Subject, f64),
    AddToCounter(Subject, f64),
    SetTracing(bool),
    SetChecking(bool),
    Restore(Vec<u8>),
    RestorePart(Vec<u8>),
    Reload(Vec<Vec<u8>>),
    /// The goal; the congruence and certainty; the cause; whether it is absolute.
    Appraise(Id, Name, [f64; 2], Option<Id>, bool),
    SetScripts(Id, Vec<Name>),
    SetRoutine(Id, Option<Name>),
    SuspendRoutine(Id, bool),
    SetUnseen(Id, bool),
    SetSpeed(Id, f64),
    SetOffers(Id, Vec<Name>),
    /// Whether it is held.
    Hold(Id, bool),
    SetTimeOfDay(u32, f64),
    /// In microseconds, like the next.
    SetDayLength(i64),
    /// The ticks that play it follow.
    StartSkip(i64),
    SetBudget(Option<u64>),
    /// The bits of a thing as a value.
    SetKey(u64, Option<u64>),
    /// With the most microseconds to live through.
    RestorePartAndCatchUp(Vec<u8>, i64),
    /// No call, but the handles of locations, props and actors that a restore had left behind by then.
    Abandoned([Vec<(u32, Abandoned)>; 3]),
    /// No call, but the hash of the events since the last of these.
    Outcome(u32),
    SetUp(Up),
    AddWall([Point; 2]),
    RemoveWall([Point; 2]),
    /// The metres and the degrees.
    SetSight(Id, [f64; 2]),
    Signal(Subject, Point, f64),
}

/// The latest generation that a place in an arena gave out before the world went back to a save.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Abandoned {
    pub generation: u32,
    /// That of its tenant, unless that had been removed.
    pub mark: Option<u32>,
}

/// A fact or counter, and whose it is.
#[derive(Serialize, Deserialize)]
pub(crate) struct Subject {
    pub location: Option<Id>,
    pub actor: Option<Id>,
    pub name: Name,
    pub args: Vec<u64>,
}

impl Id {
    pub fn of(bits: u64) -> Self {
        Self(bits as u32 & KEY_MAX, bits >> KEY_BITS)
    }

    #[cfg(feature = "replay")]
    pub fn bits(self) -> u64 {
        self.1 << KEY_BITS | u64::from(self.0 & KEY_MAX)
    }
}

/// Most games have positions of 32 bits, which leave so many at the low end of 64 empty.
const SPARE_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

/// A small step changes few bits, and those are turned to the low end, where they take least room.
pub(crate) fn difference(from: Point, to: Point) -> [u64; 3] {
    [0, 1, 2].map(|axis| (from[axis].to_bits() ^ to[axis].to_bits()).rotate_right(SPARE_BITS))
}

#[cfg(feature = "replay")]
pub(crate) fn moved(from: Point, difference: [u64; 3]) -> Point {
    [0, 1, 2]
        .map(|axis| f64::from_bits(from[axis].to_bits() ^ difference[axis].rotate_left(SPARE_BITS)))
}
