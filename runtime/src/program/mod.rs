//! Loaded bytecode: checked, linked, and lowered to what the interpreter runs.
//!
//! Making scripts faster belongs here and not in the compiler, since nothing here is ever stored.

pub(crate) mod effects;
pub(crate) mod goals;
pub(crate) mod heads;
pub(crate) mod input;
pub(crate) mod language;
pub(crate) mod linked;
pub(crate) mod lists;
pub(crate) mod ops;
pub(crate) mod probes;
mod readings;
pub(crate) mod roles;
pub(crate) mod script;
pub(crate) mod symbols;
