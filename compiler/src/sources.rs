//! What tools show of the sources: whole sheets.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::read::{self, Encoding, read_file, unreadable};

/// A file, or one sheet of a workbook, as it stands.
#[derive(Clone, Debug)]
pub struct SheetText {
    /// As it was given.
    pub file: PathBuf,
    /// In a workbook. Symbols name a sheet only if its workbook has several scripts.
    pub sheet: Option<String>,
    /// The row, column and text of each filled cell, in reading order. The text form is one column of lines.
    pub cells: Vec<(u32, u32, String)>,
}

/// Every sheet of a file, script or not.
pub fn sheets_of(path: &Path, encoding: Option<Encoding>) -> Result<Vec<SheetText>, Diagnostic> {
    let bytes = read_file(path, limits::FILE_BYTES).map_err(|why| unreadable(path, why))?;
    let text = |sheet: read::Sheet| SheetText {
        file: path.to_owned(),
        sheet: sheet.origin.sheet.clone(),
        cells: sheet
            .rows()
            .flat_map(|(row, cells)| {
                cells.iter().map(move |cell| (row, cell.column.unwrap_or(1), cell.text.clone()))
            })
            .collect(),
    };
    Ok(read::sheets(path, &bytes, encoding)?.into_iter().map(text).collect())
}
