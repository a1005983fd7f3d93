//! The tests that go through the compiler, the runtime and the command together. They are one
//! program, since linking takes longer than running them.

mod api;
mod bytecode;
mod character;
mod check;
mod command;
mod conditions;
mod conformance;
mod debugger;
mod diagnostics;
mod docs;
mod emit;
mod game;
mod generator;
mod harness;
mod language;
mod limits;
mod lsp;
mod memory;
mod misreads;
mod outputs;
mod parts;
mod properties;
mod questions;
mod rehearse;
mod reload;
mod replay;
mod saves;
mod scale;
mod scenes;
mod soundness;
mod stage_warnings;
mod stages;
mod strings;
mod verify;
mod verify_soundness;
