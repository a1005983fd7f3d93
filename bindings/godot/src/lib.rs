//! Loiter for Godot 4. It follows nodes and gives signals, and decides nothing about play.
//!
//! The comments on classes, properties, signals and functions become the editor's help.

mod action;
mod body;
#[cfg(feature = "editor")]
mod compiling;
mod joining;
mod nodes;
mod scripts;
mod signals;
mod town;
mod variants;
mod world;

use godot::prelude::*;

struct Loiter;

// SAFETY: Godot calls this entry as its interface says, and nothing else here is unsafe.
#[gdextension(entry_symbol = loiter_init)]
unsafe impl ExtensionLibrary for Loiter {}
