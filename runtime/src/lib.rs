//! Plays compiled Loiter scripts: the part of the toolchain that a game links.
//!
//! Load a [`Program`], make a [`World`], and tell it about locations, props and actors. Each frame,
//! [`tick`](World::tick) it and read its [`Events`]: play every action that starts, and report back
//! with the action's [`Ticket`].
//!
//! ```no_run
//! use std::time::Duration;
//! use loiter_runtime::{Event, Events, Name, Program, World};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let bytecode: Vec<u8> = Vec::new();
//! let mut world = World::new(Program::load(&bytecode)?, 1);
//! let park = world.add_location([0.0, 0.0, 0.0], 15.0, &[Name::new("bench")])?;
//! world.add_prop(park, Name::new("seat"), [1.0, 0.0, 0.0])?;
//! world.add_actor([3.0, 0.0, 0.0], &[])?;
//!
//! let mut events = Events::new();
//! world.tick(Duration::from_millis(16));
//! world.take_events(&mut events);
//! for event in events.iter() {
//!     if let Event::Started { ticket, .. } = event {
//!         world.finish(ticket); // A real game does this when the animation ends.
//!     }
//! }
//! # Ok(()) }
//! ```
//!
//! The runtime touches no file, clock, thread or system randomness, and has no global state. The
//! same bytecode, seed and calls give the same events on every platform.

// Each of these imports only from those above it.
pub mod limits;

mod basics;

mod format;

mod state;

mod program;

mod machine;

mod scene;

mod systems;

mod world;

mod inspect;

pub use basics::emotion::{Emotion, Mood};
pub use basics::error::{Error, LoadError};
pub use basics::event::{
    CancelReason, CloseReason, Event, FailReason, FaultKind, FinishReason, JoinReason, LeaveReason,
    Line, Modifier, Modifiers, NoRoom, Site,
};
pub use basics::event_buffer::Events;
pub use basics::geometry::Up;
pub use basics::handle::{ActorId, LocationId, PropId, Ticket};
pub use basics::name::{Name, TextId};
pub use basics::spot::Spot;
pub use basics::value::Value;
#[cfg(feature = "inspect")]
pub use inspect::explanation::{Clue, Explanation, Obstacle, Prospect, Standing};
#[cfg(feature = "replay")]
pub use inspect::replay::Replay;
pub use program::language::Language;
pub use program::linked::Program;
pub use program::symbols::{Cell, Symbols};
pub use state::appraisal::Appraisal;
pub use state::entities::Casting;
#[cfg(feature = "inspect")]
pub use state::senses::Hidden;
pub use world::core::World;
pub use world::facts::Fact;
pub use world::requests::Holder;
pub use world::save::adjustment::{Adjustment, Restored};
pub use world::survey::{Part, Routine};
pub use world::under_way::{PlanStep, UnderWay};
pub use world::vacancies::Vacancy;

/// Today's file formats, shared with the compiler of the same version.
///
/// **Not part of the public API.** The bytes are a promise; these types are not.
#[doc(hidden)]
pub mod bytecode {
    pub use crate::basics::emotion::MOODS;
    pub use crate::basics::name::fold_case;
    pub use crate::format::container::Format;
    pub use crate::format::files::{LANGUAGE, PROGRAM, SYMBOLS};
    pub use crate::format::*;
}

/// The hooks by which `loiter verify` drives a world through every run, and the debugger looks into one.
///
/// **Not part of the public API**, and compiled only with the feature `explore`, which a game leaves off.
#[cfg(feature = "explore")]
#[doc(hidden)]
pub mod explore {
    pub use crate::basics::value::Word;
    pub use crate::inspect::explanation::Defeat;
    pub use crate::inspect::guide::{Guide, Options};
    pub use crate::inspect::journal::{JournalEntry, JournalFact};
    pub use crate::inspect::questions::Question;
    pub use crate::inspect::snapshot::{Player, Presence, Set, Snapshot, Timeout};
    pub use crate::inspect::why_not_cast::WhyNotCast;
    pub use crate::machine::watcher::Moment;
    pub use crate::world::overheard::Overheard;
}
