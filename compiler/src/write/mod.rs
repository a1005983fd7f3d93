//! Writes scripts out again, in any of the formats that a writer edits.

mod annotate;
mod grid;
mod params;
mod retyping;
mod strings;
mod text_form;
mod workbook;

use std::path::Path;

pub use annotate::annotate;
pub use retyping::{Grid, Original};
pub(crate) use strings::lines_of;
pub use strings::{SourceLine, Strings, StringsFormat};
pub(crate) use text_form::key;

use crate::cell::{Cell, Origin, trim};
use crate::diagnostic::{Code, Diagnostic, Fallible, listed};
use crate::read::{self, Encoding, Format, stem, unreadable};
use crate::spelling::folded;
use crate::syntax::{escape_breaks_in_texts, quote, words_of};
use crate::table::{Column, Document, ERROR_VALUES, Entry, Note, Record, Table};

/// The bytes of the file `to`, with the scripts and comments of `from`, or of one sheet of it.
///
/// The result is read back and compared, so nothing is ever changed or lost on the way.
pub fn convert(
    from: &Path,
    bytes: &[u8],
    encoding: Option<Encoding>,
    sheet: Option<&str>,
    to: &Path,
) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let documents = read_whole(from, bytes, encoding, sheet)?;
    if let Some(error) =
        documents.iter().flat_map(|document| &document.entries).find_map(lost_letters)
    {
        return Err(vec![error]);
    }
    let converted = write(&documents, from, to).map_err(|error| vec![error])?;
    let again = read::read(to, &converted, None, &mut Vec::new()).unwrap_or_default();
    let mut written = again.iter().flat_map(meanings);
    for (document, record, meaning) in documents.iter().flat_map(meanings) {
        if written.next().is_none_or(|(_, _, again)| again != meaning) {
            let message =
                format!("this cannot be written to `{}` without changing it", to.display());
            let spot = if record.anchor.text.is_empty() {
                document.origin.whole()
            } else {
                record.anchor.whole()
            };
            let hint = "See that it is not empty, and that `loiter check` finds no mistake in it.";
            return Err(vec![Diagnostic::new(Code::BadValue, spot, message).hint(hint)]);
        }
    }
    Ok(converted)
}

/// All the scripts of a file in the text form, for reading.
pub fn as_text(
    from: &Path,
    bytes: &[u8],
    encoding: Option<Encoding>,
    sheet: Option<&str>,
) -> Result<String, Vec<Diagnostic>> {
    let documents = read_whole(from, bytes, encoding, sheet)?;
    let parts = documents.iter().map(|document| {
        let title = if documents.len() > 1 {
            format!("# ===== Sheet: {} =====\n\n", document.name)
        } else {
            String::new()
        };
        title + &text_form::write(document)
    });
    Ok(parts.collect::<Vec<_>>().join("\n"))
}

/// Refuses a file of which any cell would be left out.
fn read_whole(
    path: &Path,
    bytes: &[u8],
    encoding: Option<Encoding>,
    sheet: Option<&str>,
) -> Result<Vec<Document>, Vec<Diagnostic>> {
    let mut report = Vec::new();
    let mut documents =
        read::read(path, bytes, encoding, &mut report).map_err(|error| vec![error])?;
    if let Some(sheet) = sheet {
        let is_meant = |document: &Document| {
            document.origin.sheet.as_ref().is_some_and(|name| folded(name) == folded(sheet))
        };
        if !documents.iter().any(is_meant) {
            let known = documents.iter().filter_map(|document| document.origin.sheet.as_ref());
            return Err(vec![
                unreadable(path, format!("there is no script on a sheet named `{sheet}`"))
                    .suggest(sheet, known),
            ]);
        }
        documents.retain(is_meant);
        report.retain(|error| error.spot.cell.origin == documents[0].origin);
    }
    if report.is_empty() { Ok(documents) } else { Err(report) }
}

/// What cannot be read in a comment does not stop a build, but a new file would lose it for good.
fn lost_letters(entry: &Entry) -> Option<Diagnostic> {
    let (cell, texts) = match entry {
        Entry::Note(note) => (&note.cell, std::slice::from_ref(&note.text)),
        Entry::Record(record) => (&record.anchor, &record.comments[..]),
    };
    texts.iter().any(|text| text.contains(['\u{fffd}', '\0'])).then(|| {
        let message = "a comment here cannot be read in the file's encoding";
        Diagnostic::new(Code::BadEncoding, cell.whole(), message)
            .hint("Save the file as UTF-8 (in a spreadsheet: \"CSV UTF-8\"), then convert it.")
    })
}

fn write(documents: &[Document], from: &Path, to: &Path) -> Fallible<Vec<u8>> {
    let is_xlsx = to.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx"));
    match (Format::of(to), documents) {
        (Some(Format::Workbook), _) if is_xlsx => {
            // A lone script is named after its file, and its sheet may be called anything.
            if documents.len() > 1 {
                let mut names = workbook::SheetNames::default();
                let sheets =
                    documents.iter().map(|it| (&it.origin, &*it.name, names.take(&it.name)));
                workbook::keep_names(sheets).map_err(|error| {
                    error.hint("Or convert it to a file of its own with `--sheet`.")
                })?;
            }
            let name = |document: &Document| {
                if documents.len() > 1 { document.name.clone() } else { stem(to) }
            };
            let sheets: Vec<_> = documents
                .iter()
                .map(|document| (name(document), grid::arrange(document)))
                .collect();
            workbook::write(&sheets)
                .map_err(|error| unreadable(to, format!("the workbook cannot be made: {error}")))
        }
        (Some(Format::Text), [document]) => Ok(text_form::write(document).into_bytes()),
        (Some(Format::Delimited(delimiter)), [document]) => {
            grid::delimited(&grid::arrange(document), delimiter)
                .map_err(|error| unreadable(to, error))
        }
        (Some(Format::Text | Format::Delimited(_)), _) => {
            let sheets = listed(documents.iter().map(|document| &document.name));
            Err(Diagnostic::new(
                Code::UnreadableFile,
                Origin::file(from).whole(),
                "this workbook has several scripts, and a text file holds one",
            )
            .hint(format!(
                "Convert {sheets} one by one with `--sheet`, each to a file of that name."
            )))
        }
        _ => Err(unreadable(to, "only .rules, .csv, .tsv and .xlsx files can be written")),
    }
}

type Meaning = (Vec<(Column, String)>, Vec<String>);

/// Each record with all that counts of it: its cells with `ROLE` and `STATE` carried down, and its
/// comments.
fn meanings(document: &Document) -> impl Iterator<Item = (&Document, &Record, Meaning)> {
    let mut carried = blanks();
    document.records().map(move |record| {
        let mut cells: Vec<_> =
            record.cells.iter().map(|(column, cell)| (*column, content(*column, cell))).collect();
        if record.starts_table {
            carried = blanks();
        }
        for (column, text) in carried.iter_mut().filter(|_| record.table == Table::Rules) {
            match record.get(*column) {
                Some(cell) => *text = content(*column, cell),
                None => cells.push((*column, text.clone())),
            }
        }
        cells.sort();
        (document, record, (cells, comment_lines(record).map(str::to_owned).collect()))
    })
}

/// What blank cells mean at the top of a table of rules.
fn blanks() -> [(Column, String); 2] {
    [(Column::Role, "any".into()), (Column::State, "default".into())]
}

/// A cell's text, with no indents and no empty lines.
fn content(column: Column, cell: &Cell) -> String {
    if column == Column::Text {
        let words = words_of(&cell.text);
        let is_plain =
            !words.contains(['#', '\n']) && words_of(&words) == words && !words.is_empty();
        return if is_plain { words } else { quote(&words) };
    }
    let separator = if column == Column::Rule { " " } else { "\n" };
    let text =
        if column == Column::Rule { cell.text.clone() } else { escape_breaks_in_texts(&cell.text) };
    filled_lines(&text).collect::<Vec<_>>().join(separator)
}

fn comment_lines(record: &Record) -> impl Iterator<Item = &str> {
    record.comments.iter().flat_map(|comment| filled_lines(comment))
}

/// Each starts with `#`.
fn note_lines(note: &Note) -> impl Iterator<Item = String> {
    let is_marked =
        |line: &str| line.starts_with('#') && !ERROR_VALUES.split(' ').any(|value| value == line);
    filled_lines(&note.text)
        .map(move |line| if is_marked(line) { line.to_owned() } else { format!("# {line}") })
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(trim).filter(|line| !line.is_empty())
}
