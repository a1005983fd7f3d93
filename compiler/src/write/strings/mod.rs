//! The file that translators work in: every line with its context, and what they have made of it so far.
//!
//! [`Strings::merge`] takes in the file as it was and those that have come back, and
//! [`Strings::update`] then brings it into line with the scripts.

mod columns;
mod exchanges;
mod file;
mod guess;
mod language;
mod markup;
mod matching;
mod merge;
mod po;
mod row;
mod source_lines;
mod table;
mod translations;
mod units;
mod update;
mod xliff;

pub use source_lines::SourceLine;
pub(crate) use source_lines::lines_of;
pub use table::Strings;
pub use translations::StringsFormat;
