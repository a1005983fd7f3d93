//! Writes a copy of the sources in which each faulty cell is coloured and tells what is wrong.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rust_xlsxwriter::{Format, FormatUnderline, Url, Worksheet, XlsxError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::workbook::{
    CELL_UNITS, COLUMNS, Look, Page, ROWS, SheetNames, keep_names, new_workbook, pop_up, shortened,
    text_format,
};
use crate::cell::{Cell, Flaw, trim};
use crate::diagnostic::{Code, Diagnostic, Fallible, Place, Severity, printable};
use crate::limits;
use crate::read::{self, Encoding, Sheet, read_file, stem, unreadable};
use crate::resolve::identity;
use crate::table::header_strength;

/// With more files than this, the sound ones would bury the others.
const FEW_FILES: usize = 8;
const LIST_NAME: &str = "Loiter findings";
/// Each row of the list starts with `#`, so that the compiler takes it for a note.
const LIST_HEADER: [&str; 5] = ["# Severity", "Code", "Place", "Message", "Help"];
/// Excel allows no more on a sheet.
const LINKS: u32 = 65_530;

/// A row and a column, from 0.
type Position = (u32, u16);

/// One sheet of the copy.
struct Copied {
    file: PathBuf,
    source: Sheet,
    name: String,
}

/// A diagnostic, and the sheet and cell of the copy that it is about.
struct Finding<'a> {
    diagnostic: &'a Diagnostic,
    at: Option<(usize, Position)>,
}

/// The bytes of an .xlsx copy of `files`, with `diagnostics` on their cells and in a last sheet.
///
/// Every cell is text, at its true address. Of many files, only those with a diagnostic are copied.
pub fn annotate(
    files: &[&Path],
    diagnostics: &[Diagnostic],
    encoding: Option<Encoding>,
) -> Result<Vec<u8>, Diagnostic> {
    let mut identities = FxHashMap::default();
    for file in diagnostics.iter().map(|diagnostic| diagnostic.place().file()) {
        identities.entry(file).or_insert_with(|| identity(file));
    }
    let mut names = SheetNames::default();
    let copies = copy(files, &identities.values().collect(), encoding, &mut names);
    keep_script_names(&copies)?;
    let by_source: FxHashMap<_, _> = (copies.iter().enumerate())
        .map(|(index, copy)| ((&copy.file, copy.source.origin.sheet.as_deref()), index))
        .collect();
    let losses: Vec<_> = copies.iter().flat_map(|copy| losses(&copy.source)).collect();
    let located = diagnostics.iter().map(|diagnostic| {
        let place = diagnostic.place();
        let sheet = by_source.get(&(&identities[place.file()], place.sheet())).copied();
        Finding { diagnostic, at: sheet.zip(position_of(place)) }
    });
    let lost = losses.iter().map(|diagnostic| Finding { diagnostic, at: None });
    write(&copies, &located.chain(lost).collect::<Vec<_>>(), &names.take(LIST_NAME)).map_err(
        |error| {
            let file = files.first().copied().unwrap_or(Path::new("."));
            unreadable(file, format!("the annotated copy cannot be made: {error}"))
        },
    )
}

/// A file that cannot be read has no sheets. The list tells why.
fn copy(
    files: &[&Path],
    faulty: &FxHashSet<&PathBuf>,
    encoding: Option<Encoding>,
    names: &mut SheetNames,
) -> Vec<Copied> {
    let mut seen = FxHashSet::default();
    let mut files: Vec<_> = files.iter().map(|&path| (path, identity(path))).collect();
    files.retain(|(_, file)| seen.insert(file.clone()));
    if files.len() > FEW_FILES {
        files.retain(|(_, file)| faulty.contains(file));
    }
    let mut copies = Vec::new();
    for (path, file) in files {
        let bytes = read_file(path, limits::FILE_BYTES).ok();
        let sheets =
            bytes.and_then(|bytes| read::sheets(path, &bytes, encoding).ok()).unwrap_or_default();
        for source in sheets.into_iter().filter(|sheet| !is_earlier_list(sheet)) {
            copies.push(Copied { file: file.clone(), source, name: String::new() });
        }
    }
    // A workbook's sheets choose first, since they include each other by name.
    let mut by_right: Vec<_> = copies.iter_mut().collect();
    by_right.sort_by_key(|copy| copy.source.origin.sheet.is_none());
    for Copied { source, name, .. } in by_right {
        let origin = &source.origin;
        *name = names.take(&origin.sheet.clone().unwrap_or_else(|| stem(&origin.path)));
    }
    copies
}

/// The copy of a single workbook may take its place, so its scripts must be the same ones.
fn keep_script_names(copies: &[Copied]) -> Fallible<()> {
    let has_table = |copy: &&Copied| copy.source.rows().any(|(_, cells)| is_header(cells));
    let scripts: Vec<&Copied> = copies.iter().filter(has_table).collect();
    // A lone script is named after its file.
    if scripts.len() < 2 || scripts.iter().any(|copy| copy.file != scripts[0].file) {
        return Ok(());
    }
    keep_names(scripts.into_iter().filter_map(|Copied { source, name, .. }| {
        Some((&source.origin, trim(source.origin.sheet.as_ref()?), name.clone()))
    }))
}

fn is_header(cells: &[Arc<Cell>]) -> bool {
    header_strength(cells.iter().map(|cell| &*cell.text)) > 0
}

/// A mended copy may be checked in its turn, and then its list is out of date.
fn is_earlier_list(sheet: &Sheet) -> bool {
    let mut firsts = sheet.rows().map(|(_, cells)| cells[0].text.as_str());
    sheet.origin.sheet.as_ref().is_some_and(|name| name.starts_with(LIST_NAME))
        && firsts.next() == Some(LIST_HEADER[0])
        && firsts.all(|text| text.starts_with('#'))
}

/// What a worksheet has no room for.
fn losses(sheet: &Sheet) -> Vec<Diagnostic> {
    let cells = || sheet.rows().flat_map(|(_, cells)| cells);
    let outside = cells().find(|cell| position(cell.row, cell.column).is_none());
    let outside = outside.map(|cell| {
        (cell, "the copy lacks this cell and any others that lie beyond the edge of a worksheet")
    });
    let long = cells().filter(|cell| cell.text.encode_utf16().count() > CELL_UNITS);
    let long = long.map(|cell| {
        (cell, "the copy has only the start of this cell, which is too long for a worksheet")
    });
    let losses = long.chain(outside).map(|(cell, message)| {
        Diagnostic::new(Code::OverLimit, cell.whole(), message)
            .hint("Make your changes in the original file.")
    });
    losses.collect()
}

fn position_of(place: Place) -> Option<Position> {
    position(place.row()?, place.column())
}

/// From numbers that count from 1. The lines of the text form are in the first column.
fn position(row: u32, column: Option<u32>) -> Option<Position> {
    let (row, column) = (row.checked_sub(1)?, column.unwrap_or(1).checked_sub(1)?);
    Some((row, u16::try_from(column).ok()?)).filter(|&(row, column)| row < ROWS && column < COLUMNS)
}

fn write(copies: &[Copied], findings: &[Finding], list_name: &str) -> Result<Vec<u8>, XlsxError> {
    let mut marks = vec![BTreeMap::<_, Vec<_>>::new(); copies.len()];
    for Finding { diagnostic, at } in findings {
        if let Some((sheet, position)) = at {
            marks[*sheet].entry(*position).or_default().push(*diagnostic);
        }
    }
    let mut book = new_workbook()?;
    let first_faulty = marks.iter().position(|marks| !marks.is_empty()).unwrap_or(copies.len());
    for (copy, marks) in copies.iter().zip(marks) {
        write_copy(book.add_worksheet().set_name(&copy.name)?, &copy.source, marks)?;
    }
    write_list(book.add_worksheet().set_name(list_name)?, copies, findings)?;
    book.worksheet_from_index(first_faulty)?.set_active(true);
    book.save_to_buffer()
}

fn write_copy(
    sheet: &mut Worksheet,
    source: &Sheet,
    mut marks: BTreeMap<Position, Vec<&Diagnostic>>,
) -> Result<(), XlsxError> {
    let mut page = Page::new(sheet);
    let is_table = read::Format::of(&source.origin.path) != Some(read::Format::Text);
    let (mut is_preface, mut struck) = (is_table, FxHashSet::default());
    for (row, cells) in source.rows() {
        let look = if is_table && is_header(cells) {
            is_preface = false;
            Look::Header
        } else if is_preface || cells[0].text.starts_with('#') {
            Look::Note
        } else {
            Look::Plain
        };
        for cell in cells {
            let Some(at) = position(row, cell.column) else { continue };
            page.put(at.0, at.1, &shortened(&cell.text, CELL_UNITS), look)?;
            // Without its line, struck text would play in a mended copy.
            if cell.flaw == Some(Flaw::Struck) {
                page.strike(at.0, at.1, look)?;
                struck.insert(at);
            }
            // A merged cell is repeated in each of its rows, and must be mended in each.
            let top = position(cell.row, cell.column).filter(|&top| top != at);
            if let Some(diagnostics) = top.and_then(|top| marks.get(&top)) {
                marks.insert(at, diagnostics.clone());
            }
        }
    }
    for (&(row, column), diagnostics) in &marks {
        let notes: Vec<String> = diagnostics.iter().map(|diagnostic| note(diagnostic)).collect();
        let mut format = coloured(worst(diagnostics));
        if struck.contains(&(row, column)) {
            format = format.set_font_strikethrough();
        }
        page.sheet.set_cell_format(row, column, &format)?.insert_note(
            row,
            column,
            &pop_up(&notes.join("\n\n")),
        )?;
    }
    if !marks.is_empty() {
        page.sheet.set_tab_color(colours(worst(marks.values().flatten())).1);
    }
    page.finish()?;
    if !is_table {
        sheet.set_column_width(0, 110)?;
    }
    Ok(())
}

fn write_list(
    sheet: &mut Worksheet,
    copies: &[Copied],
    findings: &[Finding],
) -> Result<(), XlsxError> {
    let mut page = Page::new(sheet);
    for (column, text) in (0..).zip(LIST_HEADER) {
        page.put(0, column, text, Look::Header)?;
    }
    let link = text_format()
        .set_text_wrap()
        .set_font_color(0x0563c1)
        .set_underline(FormatUnderline::Single);
    let shown = findings.len().min(ROWS as usize - 2);
    for (row, Finding { diagnostic, at }) in (1..).zip(&findings[..shown]) {
        let texts = [
            format!("# {}", diagnostic.severity().as_str()),
            diagnostic.code().as_str().to_owned(),
            printable(&diagnostic.place().to_string()),
            printable(diagnostic.message()),
            help(diagnostic).join("\n"),
        ];
        for (column, text) in (0..).zip(&texts) {
            page.put(row, column, &shortened(text, CELL_UNITS), Look::Plain)?;
        }
        page.sheet.set_row_height(row, height_for(&texts))?;
        page.sheet.set_cell_format(row, 0, &coloured(diagnostic.severity()))?;
        if let Some((sheet, (to_row, to_column))) = at.filter(|_| row <= LINKS) {
            let cell = rust_xlsxwriter::utility::row_col_to_cell(to_row, to_column);
            let target = format!("internal:'{}'!{cell}", copies[sheet].name.replace('\'', "''"));
            page.sheet.write_url_with_format(row, 2, Url::new(target), &link)?;
            page.sheet.write_string_with_format(row, 2, shortened(&texts[2], CELL_UNITS), &link)?;
        }
    }
    match findings.len() - shown {
        0 if shown == 0 => page.put(1, 0, "# No mistakes were found.", Look::Note)?,
        0 => {}
        more => page.put(ROWS - 1, 0, &format!("# There are {more} more."), Look::Note)?,
    }
    page.finish()
}

/// In points. Not every spreadsheet fits a row to its wrapped text by itself.
fn height_for(texts: &[String]) -> f64 {
    const LETTERS_IN_A_LINE: usize = 42;
    const LINE: usize = 15;
    const TALLEST: usize = 409;
    let lines = |text: &String| -> usize {
        text.lines().map(|line| line.chars().count().div_ceil(LETTERS_IN_A_LINE)).sum()
    };
    (LINE * texts.iter().map(lines).max().unwrap_or(1)).min(TALLEST) as f64
}

fn note(diagnostic: &Diagnostic) -> String {
    let (severity, code) = (diagnostic.severity().as_str(), diagnostic.code().as_str());
    let mut lines = help(diagnostic);
    lines.insert(0, format!("{severity} [{code}]: {}", printable(diagnostic.message())));
    lines.join("\n")
}

fn help(diagnostic: &Diagnostic) -> Vec<String> {
    let related = diagnostic.related().map(|(place, words)| format!("{place}: {words}"));
    related.chain(diagnostic.hints().map(str::to_owned)).map(|line| printable(&line)).collect()
}

fn worst<'a>(diagnostics: impl IntoIterator<Item = &'a &'a Diagnostic>) -> Severity {
    diagnostics.into_iter().map(|diagnostic| diagnostic.severity()).max().unwrap_or(Severity::Error)
}

/// The fill and the ink of a spreadsheet's own "Bad" and "Neutral" styles.
fn colours(severity: Severity) -> (u32, u32) {
    match severity {
        Severity::Error => (0xffc7ce, 0x9c0006),
        Severity::Warning => (0xffeb9c, 0x7f6000),
    }
}

fn coloured(severity: Severity) -> Format {
    let (fill, ink) = colours(severity);
    text_format().set_text_wrap().set_background_color(fill).set_font_color(ink)
}
