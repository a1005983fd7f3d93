//! The runtime and the formatter for JavaScript. It translates calls and results, and decides nothing.
//!
//! The comments on public items become those of the TypeScript declarations.

mod facts;
mod files;
mod lives;
mod population;
mod program;
mod senses;
mod types;
mod values;
mod world;
