//! The visual debugger behind `loiter debug`: a page, and the session that plays a scene for it. The
//! command serves both, and the playground runs the session in the browser.
//!
//! The run is played ahead and logged. To show a moment, it is played again from the checkpoint before.
//! Meddling and saved scripts are inputs at a time, so they too are played again.
//!
//! This crate serves the `loiter` command of the same version. Neither its API nor the page's routes
//! are a promise.

mod breaks;
#[cfg(test)]
mod declarations;
mod diary;
mod direction;
mod editions;
mod editor;
mod effect;
mod feelings;
mod finding;
mod frame;
mod lanes;
mod ledger;
mod lives;
mod log;
mod moves;
mod needs;
mod outline;
mod patterns;
mod player;
mod questions;
mod rule_keys;
mod senses;
#[cfg(not(target_family = "wasm"))]
mod server;
mod session;
mod setup;
mod shapes;
mod subject;
mod table;
mod time;
mod timeline;
mod why;

pub use questions::Question;
#[cfg(not(target_family = "wasm"))]
pub use server::Server;
pub use session::Session;
pub use subject::{Files, Subject};
