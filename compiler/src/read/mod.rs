//! From the bytes of a file to its scripts. Only this stage knows file formats.

mod biff;
mod delimited;
mod encoding;
mod files;
mod ods;
mod panics;
mod sheet;
mod text_form;
mod value;
mod workbook;
mod xls;
mod xlsx;

use std::path::Path;

pub use encoding::decode;
pub(crate) use files::{Format, stem};
pub use files::{files_in, is_script, read_file};
pub(crate) use sheet::Sheet;

use crate::cell::Origin;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::limits;
use crate::table::{Document, Entry, header_strength, lay_out};
use delimited::Strength;

const OF_A_SCRIPT: Strength = |cells| header_strength(cells);

/// The scripts of a file. Mistakes in single cells are reported, and the rest is still read.
pub(crate) fn read(
    path: &Path,
    bytes: &[u8],
    report: &mut Vec<Diagnostic>,
) -> Fallible<Vec<Document>> {
    let origin = Origin::file(path);
    let format = accept(path, bytes)?;
    let mut loose_notes = Vec::new();
    let mut tables = |sheet: Sheet| {
        let entries = lay_out(&sheet, report);
        if entries.iter().all(|entry| entry.record().is_none()) {
            loose_notes.extend(entries);
            return None;
        }
        Some((sheet.origin, entries))
    };
    let mut scripts: Vec<(_, Vec<Entry>)> = match format {
        Format::Delimited(usual) => {
            tables(delimited::read(&origin, &decode(bytes), usual, OF_A_SCRIPT)?)
                .into_iter()
                .collect()
        }
        Format::Workbook => workbook::read(path, bytes)?.into_iter().filter_map(tables).collect(),
        Format::Text => text_form::read(&origin, &decode(bytes), report)?
            .map(|all| (origin.clone(), all))
            .into_iter()
            .collect(),
    };
    if scripts.is_empty() {
        let hint = match format {
            Format::Text => {
                "A rule starts with a line such as `Rule greet:`, followed by `  Action: wave`."
            }
            _ => {
                "A table starts with a header row of column names, such as `[STATE]`, `[PRECONDITION]`, `[ACTION]`."
            }
        };
        let message = if bytes.is_empty() {
            "this file is empty"
        } else {
            "there are no rules, roles or declarations in this file"
        };
        return Err(Diagnostic::new(Code::NoTable, origin.whole(), message).hint(hint));
    }
    // A sheet of notes is no script, but converting the workbook must not lose it.
    scripts.last_mut().into_iter().for_each(|(_, entries)| entries.append(&mut loose_notes));
    let shares_file = scripts.len() > 1;
    let documents = scripts.into_iter().map(|(origin, entries)| {
        let sheet = origin.sheet.as_deref().filter(|_| shares_file).map(crate::cell::trim);
        Document {
            name: sheet.map_or_else(|| stem(path), str::to_owned),
            origin,
            shares_file,
            entries,
        }
    });
    Ok(documents.collect())
}

/// Every sheet of a file as it stands, script or not. The text form is one column, with a line in each
/// row.
pub(crate) fn sheets(path: &Path, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    sheets_headed_by(path, bytes, OF_A_SCRIPT)
}

/// The same for a file whose header rows are not those of a script.
pub(crate) fn sheets_headed_by(
    path: &Path,
    bytes: &[u8],
    header: Strength,
) -> Fallible<Vec<Sheet>> {
    let origin = Origin::file(path);
    match accept(path, bytes)? {
        Format::Delimited(usual) => {
            Ok(vec![delimited::read(&origin, &decode(bytes), usual, header)?])
        }
        Format::Workbook => workbook::read(path, bytes),
        Format::Text => Ok(vec![Sheet::of_lines(&origin, &decode(bytes))?]),
    }
}

/// The format of a file that is worth opening.
fn accept(path: &Path, bytes: &[u8]) -> Fallible<Format> {
    let format = Format::of(path).ok_or_else(|| {
        unreadable(path, "this is not a kind of file that holds scripts")
            .hint("Scripts are in .csv, .tsv, .rules, .xlsx, .xls and .ods files.")
    })?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(unreadable(path, files::too_large(limits::FILE_BYTES)));
    }
    if format != Format::Workbook && workbook::is_workbook(bytes) {
        return Err(unreadable(path, "this is a workbook, but its name says that it is text")
            .hint("Rename it to end in .xlsx, .xls or .ods."));
    }
    Ok(format)
}

pub(crate) fn unreadable(path: &Path, why: impl ToString) -> Diagnostic {
    Diagnostic::new(Code::UnreadableFile, Origin::file(path).whole(), why.to_string())
}
