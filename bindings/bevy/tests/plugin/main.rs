//! Drives the plugin as a game does. It is one program, since linking Bevy is slow.

mod actions;
mod despawning;
mod game;
mod lives;
mod reloading;
mod saving;
#[cfg(feature = "source")]
mod sources;
mod spawning;
