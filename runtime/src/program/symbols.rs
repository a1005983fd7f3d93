//! Readable names and cell addresses, for logs and tools. A world plays the same without them.

use std::fmt;

use rustc_hash::FxHashMap;

use super::linked::Program;
use crate::basics::error::LoadError;
use crate::basics::event::Site;
use crate::basics::name::{Name, fold_case};
use crate::format::files::SYMBOLS;
use crate::format::{ScriptSymbols, cell_address, describe_place};

/// The debug symbols of one or more builds. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    names: FxHashMap<Name, String>,
    scripts: FxHashMap<Name, ScriptSymbols>,
}

/// Where a cell is, and what it holds. It displays as `cafe.xlsx C9` or `shop.rules:12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell<'a> {
    /// The file, relative to the folder that holds the whole build.
    pub file: &'a str,
    /// The sheet, in a workbook with several scripts.
    pub sheet: Option<&'a str>,
    /// The row, from 1. In the text form, the line.
    pub row: u32,
    /// The column, from 1. The text form has none.
    pub column: Option<u32>,
    /// What the writer typed there.
    pub text: &'a str,
    /// The name of the rule to which the cell belongs, if it has one.
    pub rule: Option<&'a str>,
}

impl Symbols {
    /// Loads the symbol file that `loiter build` wrote together with `program`'s bytecode. Symbols
    /// of any other build are refused, since they would point at the wrong cells.
    pub fn load(symbols: &[u8], program: &Program) -> Result<Self, LoadError> {
        let mut loaded = Self::default();
        loaded.add(symbols, program)?;
        Ok(loaded)
    }

    /// Adds the symbols of one more of the builds in `program`. After an error, none were added.
    pub fn add(&mut self, symbols: &[u8], program: &Program) -> Result<(), LoadError> {
        let image = SYMBOLS.read(symbols)?;
        let fits = |symbols: &ScriptSymbols| {
            let script = program.find_script(symbols.name).map(|index| program.script(index));
            script.is_some_and(|script| script.checksums.contains(&symbols.checksum))
        };
        if !image.scripts.iter().all(fits) {
            return Err(LoadError::Invalid("these symbols are of another build".into()));
        }
        for spelling in &image.names {
            let name = Name::new(spelling);
            if self.name(name).is_some_and(|known| !fold_case(known).eq(fold_case(spelling))) {
                return Err(LoadError::Conflict(name));
            }
        }
        for spelling in image.names {
            self.names.entry(Name::new(&spelling)).or_insert(spelling);
        }
        self.scripts.extend(image.scripts.into_iter().map(|script| (script.name, script)));
        Ok(())
    }

    /// How the scripts spell a name.
    pub fn name(&self, name: Name) -> Option<&str> {
        self.names.get(&name).map(String::as_str)
    }

    /// The cell that an event names.
    pub fn cell(&self, site: Site) -> Option<Cell<'_>> {
        let script = self.script(site.script)?;
        let cell = script.cells.get(site.cell as usize)?;
        let (file, sheet) = script.sources.get(cell.source as usize)?;
        let rule = cell.rule.and_then(|rule| script.rules.get(usize::from(rule))?.name.as_deref());
        let (row, column) = (cell.row, cell.column);
        Some(Cell { file, sheet: sheet.as_deref(), row, column, text: &cell.text, rule })
    }

    /// A script's symbols as they were in the file. Not part of the public API.
    #[doc(hidden)]
    pub fn script(&self, name: Name) -> Option<&ScriptSymbols> {
        self.scripts.get(&name)
    }
}

impl Cell<'_> {
    /// Its address in a table, such as `C9`.
    pub fn address(&self) -> Option<String> {
        Some(cell_address(self.row, self.column?))
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&describe_place(self.file, self.sheet, self.row, self.column))
    }
}
