//! Reads and writes the file as a table, which has been or will be in a spreadsheet.

use std::path::Path;
use std::sync::Arc;

use rust_xlsxwriter::XlsxError;
use rustc_hash::FxHashMap;

use super::columns::OwnColumns;
use super::row::{CONDITION, HEADINGS, ID, Note, OLD_SOURCE, Row, SOURCE, STATUS, TRANSLATION};
use super::table::Strings;
use crate::cell::{Cell, Origin};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::read::{self, Encoding, Format, Headings, Sheet, translator_sheets};
use crate::table::{Column, ERROR_VALUES, inspect};
use crate::write::workbook::{Look, Page, new_workbook};

/// What a file holds.
#[derive(Default)]
pub(super) struct Contents {
    pub preface: Vec<Note>,
    pub entries: Vec<Entry>,
    /// The notes below the last row.
    pub ending: Vec<Note>,
    /// The code of the language that it says it is in.
    pub language: Option<String>,
    /// Those of a PO file.
    pub headers: Vec<(String, String)>,
}

pub(super) struct Entry {
    pub row: Row,
    pub id_cell: Arc<Cell>,
    /// Whether its table has these columns. A translator may have left them out.
    pub has_status: bool,
    pub has_condition: bool,
}

/// Which of our columns each column of a sheet is.
type Layout = FxHashMap<Option<u32>, usize>;

const OF_STRINGS: Headings = Headings {
    strength: header_strength,
    holds_words: |heading| {
        [SOURCE, TRANSLATION, OLD_SOURCE]
            .iter()
            .any(|&at| HEADINGS[at].eq_ignore_ascii_case(heading))
    },
};

/// Whether a row of the file is our header, whatever may be wrong with the rest.
pub(super) fn has_header(path: &Path, bytes: &[u8]) -> bool {
    if Format::of(path) == Some(Format::Workbook) {
        let sheets = translator_sheets(path, bytes, None, OF_STRINGS).unwrap_or_default();
        return sheets.iter().flat_map(Sheet::rows).any(|(_, cells)| is_header(cells));
    }
    let cells =
        |line| str::split(line, [',', ';', '\t', '|']).map(|it| it.trim().trim_matches('"'));
    read::decode(bytes).lines().any(|line| header_strength(&mut cells(line)) > 0)
}

/// `is_a_line` tells an id from a translator's heading for the rows below it.
pub(super) fn read(
    path: &Path,
    bytes: &[u8],
    encoding: Option<Encoding>,
    columns: &mut OwnColumns,
    is_a_line: impl Fn(&str) -> bool,
) -> Fallible<Contents> {
    let mut sheets = translator_sheets(path, bytes, encoding, OF_STRINGS)?;
    sheets.retain(|sheet| sheet.rows().any(|(_, cells)| is_header(cells)));
    if sheets.is_empty() {
        let message =
            "this is no file of strings: it has no header with `ID`, `SOURCE` and `TRANSLATION`";
        return Err(Diagnostic::new(Code::UnreadableFile, Origin::file(path).whole(), message));
    }
    let is_unicode = Format::of(path) == Some(Format::Workbook)
        || encoding_rs::Encoding::for_bom(bytes).is_some()
        || (!bytes.is_ascii() && str::from_utf8(bytes).is_ok());
    let mut contents = Contents::default();
    for sheet in &sheets {
        let mut header = None;
        for (_, cells) in sheet.rows() {
            if is_header(cells) {
                header = Some(layout_of(cells, columns));
                continue;
            }
            let Some(layout) = &header else {
                contents.preface.push(in_place(cells));
                continue;
            };
            let under = |column| cells.iter().find(|it| layout.get(&it.column) == Some(&column));
            let id = under(ID);
            let starts_with_hash =
                cells[0].text.starts_with('#') && !is_error_value(&cells[0].text);
            if starts_with_hash && id.is_none_or(|id| id.column == cells[0].column) {
                contents.ending.push(in_place(cells));
            } else if under(TRANSLATION).is_none()
                && id.is_none_or(|id| under(SOURCE).is_none() && !is_a_line(&id.text))
            {
                contents.ending.push(under_headings(cells, layout, columns.width()));
            } else {
                let id_cell = id.cloned().ok_or_else(|| {
                    Diagnostic::new(Code::BadValue, cells[0].whole(), "this row has no `ID`")
                        .hint("Put its `ID` back. If the row is a note, start it with `#`.")
                })?;
                let row = read_row(cells, layout, columns.width(), is_unicode)?;
                let row = Row { notes_above: std::mem::take(&mut contents.ending), ..row };
                let [has_status, has_condition] =
                    [STATUS, CONDITION].map(|column| layout.values().any(|&it| it == column));
                contents.entries.push(Entry { row, id_cell, has_status, has_condition });
            }
        }
    }
    Ok(contents)
}

/// With the mark by which Excel knows UTF-8.
pub(super) fn write_csv(strings: &Strings) -> csv::Result<Vec<u8>> {
    let mut writer =
        csv::WriterBuilder::new().flexible(true).from_writer("\u{feff}".as_bytes().to_vec());
    for (cells, _) in table(strings) {
        let padding = strings.columns.width().saturating_sub(cells.len());
        let cells = cells.iter().map(|text| defused(text));
        writer.write_record(cells.chain(std::iter::repeat_n(String::new(), padding)))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

pub(super) fn write_workbook(strings: &Strings) -> Result<Vec<u8>, XlsxError> {
    let mut book = new_workbook()?;
    let mut page = Page::new(book.add_worksheet().set_name("strings")?).without_help();
    for (row, (cells, look)) in (0..).zip(table(strings)) {
        for (column, text) in (0..=u16::MAX).zip(&cells).filter(|cell| !cell.1.is_empty()) {
            // A cell of text is never a formula, so only what reading would change needs the apostrophe.
            let is_misread =
                rearmed(text) != text || is_error_value(text) || text.starts_with("Err:");
            page.put(row, column, &if is_misread { defused(text) } else { text.clone() }, look)?;
        }
    }
    page.widen(TRANSLATION);
    page.finish()?;
    book.save_to_buffer()
}

fn table<'a>(strings: &'a Strings) -> impl Iterator<Item = (Vec<String>, Look)> + 'a {
    let notes = |notes: &'a [Note]| notes.iter().map(|note| (note.clone(), Look::Note));
    let header = [&HEADINGS.map(str::to_owned), strings.columns.headings()].concat();
    let rows = strings
        .rows
        .iter()
        .flat_map(move |row| notes(&row.notes_above).chain([(row.cells(), Look::Plain)]));
    notes(&strings.preface)
        .chain([(header, Look::Header)])
        .chain(rows)
        .chain(notes(&strings.ending))
}

fn layout_of(header: &[Arc<Cell>], columns: &mut OwnColumns) -> Layout {
    let place = |cell: &Arc<Cell>| {
        let ours = HEADINGS.iter().position(|heading| heading.eq_ignore_ascii_case(&cell.text));
        let own = || HEADINGS.len() + columns.find_or_add(rearmed(&cell.text));
        (cell.column, ours.unwrap_or_else(own))
    };
    header.iter().map(place).collect()
}

fn read_row(cells: &[Arc<Cell>], layout: &Layout, width: usize, is_unicode: bool) -> Fallible<Row> {
    let mut row = vec![String::new(); width];
    for cell in cells {
        let Some(&column) = layout.get(&cell.column).filter(|&&at| row[at].is_empty()) else {
            let message = "this cell is in a column that has no name of its own, and would be lost";
            return Err(Diagnostic::new(Code::UnknownColumn, cell.whole(), message)
                .hint("If it is a note, give its column a heading.")
                .hint(
                    "In a CSV typed by hand, a cell that holds a comma needs \"quotes\" around it.",
                ));
        };
        match column {
            ID | STATUS | SOURCE | OLD_SOURCE => inspect(Column::Rule, cell)?,
            TRANSLATION if !is_unicode && has_lost_letters(&cell.text) => {
                let message = "letters of this translation seem to have been saved as `?`";
                return Err(Diagnostic::new(Code::BadEncoding, cell.whole(), message)
                    .hint("Save the original as a workbook, or as \"CSV UTF-8\"."));
            }
            TRANSLATION => inspect(Column::Text, cell)?,
            _ => {}
        }
        row[column] = rearmed(&cell.text).to_owned();
    }
    Ok(Row::of(row))
}

/// A note whose cells stay in the columns in which they are.
fn in_place(cells: &[Arc<Cell>]) -> Note {
    let mut note = Note::new();
    for cell in cells {
        note.resize(cell.column.unwrap_or(1) as usize - 1, String::new());
        note.push(rearmed(&cell.text).to_owned());
    }
    note
}

/// A note whose cells follow their headings, so that it cannot pass for a translation later.
fn under_headings(cells: &[Arc<Cell>], layout: &Layout, width: usize) -> Note {
    let mut note = vec![String::new(); width];
    for cell in cells {
        let text = rearmed(&cell.text).to_owned();
        match layout.get(&cell.column).filter(|&&at| note[at].is_empty()) {
            Some(&at) => note[at] = text,
            None => note.push(text),
        }
    }
    note
}

fn is_header(cells: &[Arc<Cell>]) -> bool {
    header_strength(&mut cells.iter().map(|cell| &*cell.text)) > 0
}

fn header_strength(cells: &mut dyn Iterator<Item = &str>) -> usize {
    let known: Vec<usize> = cells
        .filter_map(|cell| HEADINGS.iter().position(|heading| heading.eq_ignore_ascii_case(cell)))
        .collect();
    if [ID, SOURCE, TRANSLATION].iter().all(|needed| known.contains(needed)) {
        known.len()
    } else {
        0
    }
}

/// A spreadsheet writes `?` for each letter that the file's encoding lacks.
fn has_lost_letters(text: &str) -> bool {
    text.split('?')
        .skip(1)
        .any(|after| after.starts_with(|letter: char| letter.is_ascii_alphabetic()))
        || text.contains("??")
}

fn is_error_value(text: &str) -> bool {
    text.starts_with('#') && ERROR_VALUES.split(' ').any(|value| value == text)
}

fn could_be_a_formula(text: &str) -> bool {
    let text = text.trim_start_matches(['\'', ' ', '\n']);
    text.starts_with(['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'])
        || text.starts_with("Err:")
        || is_error_value(text.trim_end())
}

/// The apostrophe keeps a spreadsheet from seeing a formula, or the error of one.
fn defused(text: &str) -> String {
    if could_be_a_formula(text) { format!("'{text}") } else { text.to_owned() }
}

fn rearmed(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| could_be_a_formula(rest)).unwrap_or(text)
}
