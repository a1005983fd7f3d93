//! Saves and edited scripts. A reload is a save that never becomes bytes, restored under the new program.

pub(crate) mod adjustment;
mod calls;
mod capture;
mod identity;
mod lives;
mod members;
mod partial;
mod rebuild;
mod rebuilding;
mod scenes;
mod stacks;
