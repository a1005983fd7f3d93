//! A sheet with a row for each thing, such as a stage's people. It knows nothing of what the columns mean.

use std::path::Path;
use std::sync::Arc;

use crate::cell::{Cell, trim};
use crate::diagnostic::{Code, Diagnostic, Fallible, listed};
use crate::read::{Encoding, Headings, Sheet, translator_sheets, unreadable};
use crate::spelling::folded;
use crate::table::{Column, inspect};

const HEADINGS: Headings = Headings { strength: header_strength, holds_words: |_| false };

/// The rows under a header that has the column `name`.
pub struct List {
    /// Those of the header's cells that are filled, but for the columns of notes.
    pub headings: Vec<ListCell>,
    /// The filled cells of each row, each with the index of its heading.
    pub rows: Vec<Vec<(usize, ListCell)>>,
}

/// A cell that knows its place.
#[derive(Clone)]
pub struct ListCell(Arc<Cell>);

impl List {
    /// Reads a CSV or TSV file, or the sheet of a workbook that has the `title`, or else its only list.
    pub fn read(
        path: &Path,
        bytes: &[u8],
        title: &str,
        encoding: Option<Encoding>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let sheets = translator_sheets(path, bytes, encoding, HEADINGS).map_err(reworded);
        let sheet = sheets.and_then(|all| choose(path, all, title)).map_err(|error| vec![error])?;
        let mut rows = sheet.rows().map(|(_, cells)| cells).skip_while(|cells| !is_header(cells));
        let header = rows.next().unwrap_or_default();
        let is_notes = |heading: &str| is_note(heading) || key_of(heading) == "comment";
        let kept: Vec<_> = header.iter().filter(|cell| !is_notes(&cell.text)).collect();
        let (mut list, mut errors) = (Vec::new(), Vec::new());
        for cells in rows.filter(|cells| !is_note(&cells[0].text) || sound(&cells[0]).is_err()) {
            let mut row = Vec::new();
            for cell in cells {
                if let Ok(at) = kept.binary_search_by_key(&cell.column, |heading| heading.column) {
                    errors.extend(sound(cell).err());
                    row.push((at, ListCell(cell.clone())));
                } else if header.binary_search_by_key(&cell.column, |it| it.column).is_err() {
                    let message = "this cell is in a column that has no heading";
                    let hint = "For notes, name the column `comment`. In a CSV file, put \"quotes\" around a cell that has a comma.";
                    errors.push(
                        Diagnostic::new(Code::UnknownColumn, cell.whole(), message).hint(hint),
                    );
                }
            }
            list.extend((!row.is_empty()).then_some(row));
        }
        let headings = kept.into_iter().cloned().map(ListCell).collect();
        if errors.is_empty() { Ok(Self { headings, rows: list }) } else { Err(errors) }
    }
}

impl ListCell {
    /// Without the spaces around it.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// A heading's text, without the square brackets that those of a script may have.
    pub fn heading(&self) -> &str {
        bare(&self.0.text)
    }

    /// An error or a warning about it.
    pub fn diagnostic(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, self.0.whole(), message)
    }
}

fn choose(path: &Path, mut sheets: Vec<Sheet>, title: &str) -> Fallible<Sheet> {
    let is_titled =
        |sheet: &Sheet| sheet.origin.sheet.as_deref().is_some_and(|it| key_of(it) == title);
    if sheets.iter().any(is_titled) {
        sheets.retain(is_titled);
    }
    sheets.retain(|sheet| sheet.rows().any(|(_, cells)| is_header(cells)));
    if sheets.len() > 1 {
        let names = listed(sheets.iter().filter_map(|sheet| sheet.origin.sheet.as_ref()));
        let message = format!("the sheets {names} could each be the list of {title}");
        return Err(unreadable(path, message).hint(format!("Name the right one `{title}`.")));
    }
    sheets.pop().ok_or_else(|| {
        unreadable(path, format!("there is no list of {title} in this file"))
            .hint("A list starts with a header row, in which one column is `name`.")
    })
}

/// Whether a cell still holds what the writer typed.
fn sound(cell: &Arc<Cell>) -> Fallible<()> {
    inspect(Column::Tags, cell)
}

/// The reader speaks of translations when it will not guess at an encoding.
fn reworded(error: Diagnostic) -> Diagnostic {
    if error.code() != Code::BadEncoding {
        return error;
    }
    let plain = Diagnostic::new(error.code(), error.spot.clone(), "this file is not UTF-8");
    error.hints().fold(plain, Diagnostic::hint)
}

fn is_header(cells: &[Arc<Cell>]) -> bool {
    header_strength(&mut cells.iter().map(|cell| cell.text.as_str())) > 0
}

fn header_strength(cells: &mut dyn Iterator<Item = &str>) -> usize {
    let headings: Vec<String> = cells.filter(|cell| !cell.is_empty()).map(key_of).collect();
    if headings.iter().any(|heading| heading == "name") { headings.len() } else { 0 }
}

fn is_note(text: &str) -> bool {
    text.starts_with('#')
}

fn key_of(heading: &str) -> String {
    folded(bare(heading))
}

fn bare(heading: &str) -> &str {
    trim(trim(heading).trim_start_matches('[').trim_end_matches(']'))
}
