//! The language server behind `loiter lsp`. It has no stable API of its own.
//!
//! This crate knows the protocol. What it says of the language comes from the compiler.

mod answers;
mod client;
mod documents;
mod folders;
mod icons;
mod position;
mod rename;
mod server;
mod transport;
mod uri;

pub use server::{Ending, serve};
