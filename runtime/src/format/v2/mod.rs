//! Today's version of every format.
//!
//! Fields and variants are encoded by position. Once this version is released, it is frozen beside
//! version 1, and changes go into a new one.

mod fingerprint;
pub(crate) mod instruction;
pub(crate) mod language;
pub(crate) mod recording;
pub(crate) mod relation;
pub(crate) mod renames;
pub(crate) mod rule;
pub(crate) mod save;
mod save_pieces;
pub(crate) mod script;
pub(crate) mod search;
pub(crate) mod symbols;
pub(crate) mod validate;
mod validate_save;
pub(crate) mod waiting;
