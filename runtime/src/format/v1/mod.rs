//! Version 1 of every format, exactly as it was released. **Nothing in this folder may change.**
//!
//! Fields and variants are encoded by position, so these types are the format. They depend on no
//! other type of the runtime. Today's types say what each field means.

pub(crate) mod bytecode;
pub(crate) mod recording;
pub(crate) mod save;
pub(crate) mod symbols;

/// The content of a language file: each line's id and words.
pub(crate) type Language = Vec<(String, String)>;
