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

mod arena;
#[doc(hidden)]
pub mod bytecode;
mod casting;
mod clock;
mod draw;
mod entity;
mod error;
mod event;
mod event_buffer;
#[cfg(feature = "explore")]
#[doc(hidden)]
pub mod explore;
mod feelings;
mod geometry;
mod handle;
mod language;
pub mod limits;
mod machine;
mod name;
mod program;
mod scene;
mod space;
mod symbols;
mod value;
mod world;

pub use casting::Vacancy;
pub use entity::Casting;
pub use error::{Error, LoadError};
pub use event::{
    CancelReason, CloseReason, Event, FailReason, FaultKind, FinishReason, JoinReason, LeaveReason,
    Site,
};
pub use event_buffer::{Events, Modifier, Modifiers};
pub use feelings::{Appraisal, Emotion, Mood};
pub use handle::{ActorId, LocationId, PropId, Ticket};
pub use language::Language;
pub use name::{Name, TextId};
pub use program::Program;
pub use symbols::{Cell, Symbols};
pub use value::Value;
pub use world::{
    Adjustment, Explanation, Fact, Holder, Obstacle, Part, Replay, Restored, Standing, World,
};
