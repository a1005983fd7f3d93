//! Compiles Loiter's rule tables to bytecode and debug symbols.
//!
//! ```
//! use loiter_compiler::Compiler;
//! use loiter_runtime::Program;
//!
//! let build = Compiler::new().source("greeter.rules", "Rule greet:\n  Action: wave\n").compile();
//! for diagnostic in build.diagnostics() {
//!     eprintln!("{}", diagnostic.render(false));
//! }
//! let output = build.output().expect("there were no errors");
//! assert!(Program::load(output.bytecode()).is_ok());
//! ```

mod cell;
mod check;
mod compile;
mod diagnostic;
mod disassemble;
#[doc(hidden)]
pub mod editing;
mod emit;
mod garbled;
mod ir;
pub mod limits;
mod list;
mod names;
mod patch;
mod question;
mod read;
mod resolve;
mod sources;
mod spelling;
mod statement;
mod syntax;
mod table;
mod tuning;
mod write;

pub use compile::{Build, Compiler, Output};
pub use diagnostic::{Code, Diagnostic, Place, Severity};
pub use read::{Encoding, UnknownEncoding};

/// What the `loiter` command of the same version shares with the compiler. Not part of the public API.
#[doc(hidden)]
pub mod tooling {
    pub use crate::diagnostic::{closest, counted, listed, printable};
    pub use crate::disassemble::disassemble;
    pub use crate::list::{List, ListCell};
    pub use crate::patch::Released;
    pub use crate::question::{Declared, Glossary, Objection, Question, Sort, Subject};
    pub use crate::read::stamps::{Poller, Stamp};
    pub use crate::read::{
        EXTENSIONS, decode, encoding_note, files_in, is_script, is_stage_sheet, read_file,
    };
    pub use crate::resolve::YET_TO_STAGGER;
    pub use crate::sources::{SheetText, sheets_of};
    pub use crate::spelling::{folded, id_of};
    pub use crate::statement::{Argument, Statement, number};
    pub use crate::syntax::{Assignment, quote, time_of_day};
    pub use crate::table::names_a_total;
    pub use crate::tuning::{Knob, WrittenParam};
    pub use crate::write::{
        Grid, Original, SourceLine, Strings, StringsFormat, annotate, as_text, convert,
    };
}
