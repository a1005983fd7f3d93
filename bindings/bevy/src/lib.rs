//! Plays Loiter scenes in a Bevy game. `docs/bevy.md` in the repository is the guide.
//!
//! Add the [`LoiterPlugin`], and spawn entities with a [`Location`], a [`Prop`] or an [`Actor`].
//! Play each [`Action`], which comes as a [`SceneMessage`] and as a component, and report its
//! outcome to the [`Loiter`] resource.

mod asset;
mod components;
mod error;
mod line;
mod links;
mod lives;
mod loader;
mod messages;
mod plugin;
mod publish;
mod reload;
mod resource;
mod save;
#[cfg(feature = "source")]
mod source;
// The tools' own poller, without the rest of the compiler.
#[path = "../../../compiler/src/read/stamps.rs"]
mod stamps;
mod sync;
mod unseen;
mod watch;

pub use asset::Scripts;
pub use components::{Actor, Casting, InScene, Location, Named, Prop};
pub use error::Error;
pub use lives::{Offers, Routine, Unseen};
pub use loiter_runtime as runtime;
pub use messages::{Action, Arg, Line, Notice, SceneMessage};
pub use plugin::{LoiterPlugin, LoiterSystems};
pub use reload::ActiveScripts;
pub use resource::Loiter;
pub use save::Save;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../../tests/fixtures/manual/v1/bevy.md")]
struct ReleasedGuide;
