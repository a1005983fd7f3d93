//! Writes down every call that changes a world.
//!
//! A recording is a magic number and a version, then blocks: a length of 8 bytes, a CRC-32, and calls.
//! Each block is complete in itself, so a game that crashes leaves a file that plays up to the last.

use serde::{Deserialize, Serialize};

use super::save::SavedCasting;
use super::{Holder, World};
use crate::bytecode::{LargeFormat, append};
use crate::geometry::Point;
use crate::handle::{ActorId, KEY_BITS, KEY_MAX};
use crate::name::Name;
use crate::value::{Value, Word};

pub(super) const RECORDING: LargeFormat<Call> =
    LargeFormat::new("recording", b"\0LOITERR", 1, usize::MAX);

/// A handle or ticket in two halves, each of which is mostly small.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Id(u32, u64);

/// Variants are encoded by position, so a new one goes last.
#[derive(Serialize, Deserialize)]
pub(super) enum Call {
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
    SetCasting(Id, SavedCasting),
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
}

/// A fact or counter, and whose it is.
#[derive(Serialize, Deserialize)]
pub(super) struct Subject {
    pub location: Option<Id>,
    pub actor: Option<Id>,
    pub name: Name,
    pub args: Vec<u64>,
}

/// A world's recorder, if it is recording.
#[derive(Default)]
pub(super) struct Recording(pub Option<Box<Recorder>>);

/// A clone goes its own way, and its calls would make the file tell of two runs as if they were one.
impl Clone for Recording {
    fn clone(&self) -> Self {
        Self(None)
    }
}

pub(super) struct Recorder {
    has_begun: bool,
    calls: Vec<u8>,
}

impl World {
    /// Begins a recording, from the world as it is now. It holds the bytecode too, so that
    /// [`Replay`](crate::Replay) and `loiter replay` need nothing else. A clone of the world does not record.
    pub fn start_recording(&mut self) {
        self.recorder.0 = Some(Box::new(Recorder { has_begun: false, calls: Vec::new() }));
        let (tracing, checking) = (self.commons.tracing, self.commons.checking);
        let begin = Call::Begin(self.program.to_builds(), self.saved_bytes());
        for call in [begin, Call::SetTracing(tracing), Call::SetChecking(checking)] {
            self.record(|| Some(call));
        }
    }

    /// Appends to `bytes` what has been recorded since the last call. The pieces, one after another, are
    /// the file. Until they are taken they pile up in memory.
    pub fn take_recording(&mut self, bytes: &mut Vec<u8>) {
        let Some(recorder) = self.recorder.0.as_mut().filter(|recorder| !recorder.calls.is_empty())
        else {
            return;
        };
        if !std::mem::replace(&mut recorder.has_begun, true) {
            bytes.extend(RECORDING.heading());
        }
        bytes.extend((recorder.calls.len() as u64).to_le_bytes());
        bytes.extend(crc32fast::hash(&recorder.calls).to_le_bytes());
        bytes.append(&mut recorder.calls);
    }

    /// Ends the recording, and drops whatever of it has not been taken.
    pub fn stop_recording(&mut self) {
        self.recorder.0 = None;
    }

    #[cold]
    pub(super) fn record_move(&mut self, actor: ActorId, to: Point) {
        let change = self
            .actor_position(actor)
            .ok()
            .map(|from| difference(from, to))
            .filter(|change| *change != [0; 3]);
        self.record(|| Some(Call::MoveActor(Id::of(actor.to_bits()), change?)));
    }

    /// `call` gives `None` for one that can change nothing.
    #[inline(always)]
    pub(super) fn record(&mut self, call: impl FnOnce() -> Option<Call>) {
        if let Some(recorder) = &mut self.recorder.0 {
            recorder.write(call);
        }
    }
}

impl Recorder {
    #[cold]
    #[inline(never)]
    fn write(&mut self, call: impl FnOnce() -> Option<Call>) {
        call().iter().for_each(|call| append(call, &mut self.calls));
    }
}

impl Id {
    pub fn of(bits: u64) -> Self {
        Self(bits as u32 & KEY_MAX, bits >> KEY_BITS)
    }

    pub fn bits(self) -> u64 {
        self.1 << KEY_BITS | u64::from(self.0 & KEY_MAX)
    }
}

impl Subject {
    pub fn of<V: Copy + Into<Option<Value>>>(
        holder: Holder,
        name: Name,
        args: &[V],
    ) -> Option<Self> {
        let (location, actor) = match holder {
            Holder::World => (None, None),
            Holder::Location(location) => (Some(Id::of(location.to_bits())), None),
            Holder::Actor(actor) => (None, Some(Id::of(actor.to_bits()))),
        };
        let bits = |&arg: &V| Some(arg.into().map_or(Some(Word::NOTHING), Word::from_value)?.0);
        Some(Self { location, actor, name, args: args.iter().map(bits).collect::<Option<_>>()? })
    }
}

/// Most games have positions of 32 bits, which leave so many at the low end of 64 empty.
const SPARE_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

/// A small step changes few bits, and those are turned to the low end, where they take least room.
fn difference(from: Point, to: Point) -> [u64; 3] {
    [0, 1, 2].map(|axis| (from[axis].to_bits() ^ to[axis].to_bits()).rotate_right(SPARE_BITS))
}

pub(super) fn moved(from: Point, difference: [u64; 3]) -> Point {
    [0, 1, 2]
        .map(|axis| f64::from_bits(from[axis].to_bits() ^ difference[axis].rotate_left(SPARE_BITS)))
}
