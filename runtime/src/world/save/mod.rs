//! Saves and edited scripts. A reload is a save that never becomes bytes, restored under the new program.

pub(crate) mod adjustment;
mod calls;
mod capture;
mod catching_up;
mod former_rules;
mod holdings;
mod identity;
mod lives;
mod members;
mod part_arrival;
mod part_capture;
mod rebuild;
mod rebuilding;
mod renaming;
mod renewal;
mod scenes;
mod stacks;
