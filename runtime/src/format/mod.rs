//! The files that Loiter writes: their envelope, each version's content, and the way from old to new.
#![allow(missing_docs, reason = "fields are documented where their names do not suffice")]

pub(crate) mod container;
pub(crate) mod files;
mod migration;
pub(crate) mod saved_events;
pub(crate) mod v1;
pub(crate) mod v2;

pub use v2::instruction::{
    Address, Arithmetic, Comparison, DayReading, Instruction, ME, Operand, Sense, Slot, Span, Term,
    Trait,
};
pub use v2::language::LanguageImage;
pub use v2::relation::{Kind, Relation, Scope};
pub use v2::renames::{Rename, Renamed};
pub use v2::rule::{
    Action, Call, Change, Conversation, Edit, Formula, GO_TO, LISTEN, Partner, Piece, Prompt, Rule,
    SAY, Seconds, Step, Terminate,
};
pub use v2::script::{
    CLOSING, CLOSING_SECONDS, Constant, Emotions, Image, Length, Line, Lives, Rate, Role, Script,
};
pub use v2::symbols::{
    CellSymbol, PartSymbol, RuleSymbol, ScriptSymbols, SymbolImage, cell_address, describe_place,
};
