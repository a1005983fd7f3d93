//! What can go wrong in a call. What goes wrong in a script is an [`Event`](crate::Event) instead.

use std::time::Duration;

use super::handle::{ActorId, LocationId, PropId};
use super::name::Name;

/// Why a call on a [`World`](crate::World) was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The actor was removed, or never was in this world.
    #[error("{0:?} is not in this world (any more)")]
    StaleActor(ActorId),
    /// The prop was removed, or never was in this world.
    #[error("{0:?} is not in this world (any more)")]
    StaleProp(PropId),
    /// The location was removed, or never was in this world.
    #[error("{0:?} is not in this world (any more)")]
    StaleLocation(LocationId),
    /// The program has no script of this name.
    #[error("the program has no script {0}")]
    UnknownScript(Name),
    /// The script is a routine, and no location can play it.
    #[error("{0} is a routine, which is given to an actor and not to a location")]
    NotAScene(Name),
    /// The script does not declare `routine`.
    #[error("{0} is not a routine")]
    NotARoutine(Name),
    /// No script declares this fact or counter.
    #[error("no script declares {0}")]
    Undeclared(Name),
    /// The name belongs to another kind of holder, or to the actor named first.
    #[error("{0} does not belong to that holder")]
    WrongHolder(Name),
    /// The name is a fact, and the call is for counters.
    #[error("{0} is a fact, not a counter")]
    NotACounter(Name),
    /// The name is a counter, and the call is for facts.
    #[error("{0} is a counter, not a fact")]
    NotAFact(Name),
    /// No script declares this name as an `event`.
    #[error("no script declares {0} as an event")]
    NotAnEvent(Name),
    /// The scripts give this name another number of arguments.
    #[error("{name} takes {expected} argument(s), not {given}")]
    #[non_exhaustive]
    WrongArgumentCount {
        /// The fact or counter.
        name: Name,
        /// How many it takes.
        expected: usize,
        /// How many the call had.
        given: usize,
    },
    /// Another thing in this world has that key.
    #[error("another actor, prop or location has the key {0}")]
    KeyTaken(u64),
    /// The value is no actor, prop or location.
    #[error("only an actor, a prop or a location can have a key")]
    NotAThing,
    /// A number is not finite, a radius is negative, or a position is past the limit.
    #[error("the {what} is not finite, or is out of range")]
    #[non_exhaustive]
    OutOfRange {
        /// Which one.
        what: &'static str,
    },
    /// One of the [`limits`](crate::limits) has been reached.
    #[error("there is no room for more than {limit} {what}")]
    #[non_exhaustive]
    Full {
        /// What there is too much of.
        what: &'static str,
        /// The limit.
        limit: usize,
    },
}

/// Why a file was refused: bytecode, symbols, a save or a recording.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not begin with this kind of file's magic number.
    #[error("this is not a Loiter {expected} file")]
    #[non_exhaustive]
    WrongKind {
        /// The kind of file that was expected.
        expected: &'static str,
    },
    /// The file is from a later release.
    #[error("the file has format version {found}, and this release reads up to {supported}")]
    #[non_exhaustive]
    NewerVersion {
        /// The file's version.
        found: u32,
        /// The latest that this release reads.
        supported: u32,
    },
    /// The file is larger than the [limit](crate::limits) for its kind.
    #[error("the file is larger than any that Loiter writes")]
    TooLarge,
    /// The file was cut short or changed after it was written.
    #[error("the file is damaged: its checksum does not match")]
    Damaged,
    /// The checksum is right, but the content is not something that Loiter writes.
    #[error("the file is not valid: {0}")]
    Invalid(String),
    /// Two builds that are loaded together mean different things by this name.
    #[error("the builds disagree about {0}")]
    Conflict(Name),
    /// A replay gave other events than the game had, because play has been corrected since.
    #[error("from {} s on, the replay goes another way than the recorded game did", at.as_secs_f64())]
    #[non_exhaustive]
    Diverged {
        /// The world's clock when the events first differed.
        at: Duration,
    },
}
