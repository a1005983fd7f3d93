//! From the bytes of a file to its scripts. Only this stage knows file formats.

mod delimited;
mod encoding;
mod files;
mod guess;
mod headings;
mod sheet;
pub(crate) mod stamps;
mod stray_delimiters;
mod text_form;
mod text_slips;
mod workbook;

use std::path::Path;

pub(crate) use delimited::announced_delimiter;
pub use encoding::{Encoding, UnknownEncoding};
pub use files::{EXTENSIONS, files_in, is_script, is_stage_sheet, read_file};
pub(crate) use files::{Format, is_dead_link, stem, unreadable};
pub use guess::decode;
pub(crate) use headings::Headings;
pub(crate) use sheet::Sheet;
pub(crate) use workbook::xlsx_cells::{Block, Cells};
pub(crate) use workbook::xml::attribute;

use crate::cell::Origin;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::limits;
use crate::table::{
    Column, Document, Entry, Heading, cut_short, doubtful_points, header_strength, lay_out,
};
use guess::{Basis, Decoded};

const OF_A_SCRIPT: Headings = Headings {
    strength: |cells| header_strength(cells),
    holds_words: |heading| Heading::of(heading) == Heading::Known(Column::Text),
};

/// The scripts of a file. Mistakes in single cells are reported, and the rest is still read.
pub(crate) fn read(
    path: &Path,
    bytes: &[u8],
    stated: Option<Encoding>,
    report: &mut Vec<Diagnostic>,
) -> Fallible<Vec<Document>> {
    let origin = Origin::file(path);
    let format = accept(path, bytes)?;
    let text = match format {
        Format::Workbook => String::new(),
        Format::Delimited(_) | Format::Text => text_of(path, bytes, format, stated, report)?,
    };
    let (mut loose_notes, mut has_semicolons) = (Vec::new(), false);
    let mut tables = |sheet: Sheet| {
        let entries = lay_out(&sheet.rows().collect::<Vec<_>>(), report);
        if entries.iter().all(|entry| entry.record().is_none()) {
            loose_notes.extend(entries);
            return None;
        }
        has_semicolons |= sheet.delimiter == Some(b';');
        Some((sheet.origin, sheet.is_hidden, entries))
    };
    let mut scripts: Vec<(_, _, Vec<Entry>)> = match format {
        Format::Delimited(usual) => {
            tables(delimited::read(&origin, &text, usual, OF_A_SCRIPT)?).into_iter().collect()
        }
        Format::Workbook => workbook::read(path, bytes)?.into_iter().filter_map(tables).collect(),
        Format::Text => text_form::read(&origin, &text, report)?
            .map(|all| (origin.clone(), false, all))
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
    scripts.last_mut().into_iter().for_each(|(.., entries)| entries.append(&mut loose_notes));
    let shares_file = scripts.len() > 1;
    let documents = scripts.into_iter().map(|(origin, is_hidden, entries)| {
        let sheet = origin.sheet.as_deref().filter(|_| shares_file).map(crate::cell::trim);
        Document {
            name: sheet.map_or_else(|| stem(path), str::to_owned),
            origin,
            shares_file,
            is_hidden,
            entries,
        }
    });
    let documents: Vec<Document> = documents.collect();
    report.extend(doubtful_points(&documents, has_semicolons));
    Ok(documents)
}

/// What to tell the user if a file is read on a guess at its encoding.
pub fn encoding_note(path: &Path, bytes: &[u8], stated: Option<Encoding>) -> Option<String> {
    Format::of(path).filter(|&format| format != Format::Workbook)?;
    Decoded::new(bytes, stated).note(path)
}

/// Every sheet of a file as it stands, script or not. The text form is one column, with a line in each
/// row.
pub(crate) fn sheets(path: &Path, bytes: &[u8], stated: Option<Encoding>) -> Fallible<Vec<Sheet>> {
    let text = || Decoded::new(bytes, stated).for_showing(bytes);
    let origin = Origin::file(path);
    match accept(path, bytes)? {
        Format::Delimited(usual) => {
            Ok(vec![delimited::read(&origin, &text(), usual, OF_A_SCRIPT)?])
        }
        Format::Workbook => workbook::read(path, bytes),
        Format::Text => Ok(vec![Sheet::of_lines(&origin, &text())?]),
    }
}

/// The sheets of a translator's file. It can be in any language, so its encoding is never guessed.
/// Each cell that matters has still to go through [`crate::table::inspect`].
pub(crate) fn translator_sheets(
    path: &Path,
    bytes: &[u8],
    stated: Option<Encoding>,
    headings: Headings,
) -> Fallible<Vec<Sheet>> {
    let format = accept(path, bytes)?;
    if format == Format::Workbook {
        return workbook::read(path, bytes);
    }
    let known = Encoding::known(bytes, stated);
    let text = known.unwrap_or(Encoding::UTF_8).decode(bytes);
    guess::unmarked_utf_16(path, &text).map_or(Ok(()), Err)?;
    let sheet = cells_of(path, &text, format, headings);
    if known.is_none() {
        return Err(guess::unstated(path, sheet.ok()));
    }
    let sheet = sheet?;
    let cut = sheet.rows().flat_map(|(_, cells)| cells).find_map(cut_short);
    cut.map_or(Ok(vec![sheet]), Err)
}

/// The text of a translator's file that is no table. Its encoding is never guessed either.
pub(crate) fn translator_text(
    path: &Path,
    bytes: &[u8],
    stated: Option<Encoding>,
) -> Fallible<String> {
    let text =
        Encoding::known(bytes, stated).ok_or_else(|| guess::unstated(path, None))?.decode(bytes);
    guess::unmarked_utf_16(path, &text).map_or(Ok(text), Err)
}

/// The whole text of a file, if it is certain that no letter of it is misread.
pub(crate) fn sure_text(bytes: &[u8], stated: Option<Encoding>) -> Option<String> {
    let text = Encoding::known(bytes, stated)?.decode(bytes);
    (!text.contains(['\u{fffd}', '\0'])).then_some(text)
}

/// The text of a script, unless its encoding is in doubt.
fn text_of(
    path: &Path,
    bytes: &[u8],
    format: Format,
    stated: Option<Encoding>,
    report: &mut Vec<Diagnostic>,
) -> Fallible<String> {
    let Decoded { text, basis } = Decoded::new(bytes, stated);
    guess::unmarked_utf_16(path, &text).map_or(Ok(()), Err)?;
    let Basis::Refused(guess) = basis else { return Ok(text) };
    let cells_of = |text: &str| cells_of(path, text, format, OF_A_SCRIPT).ok();
    let mut errors = guess::refusals(path, bytes, guess, cells_of);
    report.extend(errors.drain(1..));
    Err(errors.remove(0))
}

fn cells_of(path: &Path, text: &str, format: Format, headings: Headings) -> Fallible<Sheet> {
    match format {
        Format::Delimited(usual) => delimited::read(&Origin::file(path), text, usual, headings),
        Format::Text | Format::Workbook => Sheet::of_plain_lines(&Origin::file(path), text),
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
    if bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(bytes)
        .starts_with(b"version https://git-lfs.github.com/spec/")
    {
        return Err(unreadable(path, "this is only a Git LFS pointer, and the file itself was never fetched")
            .hint("Run `git lfs install` and `git lfs pull`. On GitHub Actions, give the checkout step `lfs: true`."));
    }
    if format != Format::Workbook && workbook::is_workbook(bytes) {
        return Err(unreadable(path, "this is a workbook, but its name says that it is text")
            .hint("Rename it to end in .xlsx, .xls or .ods."));
    }
    Ok(format)
}
