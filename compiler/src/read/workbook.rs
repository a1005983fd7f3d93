//! Reads .xlsx and .xls workbooks with calamine, and guards the unpacking of any that is zipped.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use calamine::{Data, Dimensions, Reader, SheetType, Xls, Xlsx};
use zip::ZipArchive;

use super::sheet::{Allowance, Merge, Sheet};
use super::{ods, unreadable};
use crate::cell::{Cell, Flaw, Origin};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// Goes by the content, since people rename one kind of workbook to another.
pub(super) fn read(path: &Path, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return read_xls(path, bytes);
    }
    if !bytes.starts_with(ZIP) {
        let why =
            if bytes.is_empty() { "this file is empty" } else { "this file is not a workbook" };
        return Err(
            unreadable(path, why).hint("If it is text, rename it to end in .csv, .tsv or .rules.")
        );
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged(path))?;
    check_unpacking(path, &mut archive)?;
    match archive.by_name("content.xml") {
        Ok(content) => ods::read(path, io::BufReader::new(content)),
        Err(_) => read_xlsx(path, bytes),
    }
}

pub(super) fn damaged<E: Display>(path: &Path) -> impl Fn(E) -> Diagnostic {
    move |error| {
        unreadable(
            path,
            format!("this workbook is damaged, cut short or locked with a password ({error})"),
        )
        .hint("Open it in a spreadsheet program and save it again.")
    }
}

pub(super) fn sheet_named(path: &Path, name: &str) -> Sheet {
    Sheet::new(Arc::new(Origin { path: path.to_owned(), sheet: Some(name.to_owned()) }))
}

/// Unpacks everything once into nowhere, because an archive can lie about its sizes.
fn check_unpacking(path: &Path, archive: &mut ZipArchive<Cursor<&[u8]>>) -> Fallible<()> {
    // Even a million empty rows shrink far less than this.
    const MOST_SHRINKAGE: u64 = 200;
    const ALWAYS_FINE: u64 = 32 << 20;
    let packed = archive.clone().into_inner().get_ref().len() as u64;
    let limit = (packed * MOST_SHRINKAGE).clamp(ALWAYS_FINE, limits::UNPACKED_BYTES as u64);
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged(path))?;
        unpacked += io::copy(&mut part.take(limit - unpacked + 1), &mut io::sink())
            .map_err(damaged(path))?;
        if unpacked > limit {
            let why = format!(
                "this workbook unpacks to more than {} MiB, too much for its size",
                limit >> 20
            );
            return Err(unreadable(path, why));
        }
    }
    Ok(())
}

fn read_xlsx(path: &Path, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged(path))?;
    let mut allowance = Allowance::default();
    let read_sheet = |name: String, book: &mut Xlsx<_>, allowance: &mut Allowance| {
        let mut sheet = sheet_named(path, &name);
        let mut cells = book.worksheet_cells_reader(&name).map_err(damaged(path))?;
        while let Some(found) = cells.next_cell_with_formula_metadata().map_err(damaged(path))? {
            if let Some(cell) = cell(&sheet, found.pos, found.value.into(), found.formula.is_some())
            {
                sheet.put(cell, allowance)?;
            }
        }
        drop(cells);
        let merges = book.merge_cells_by_sheet_name(&name).map_err(damaged(path))?;
        sheet.merge(&merges.iter().map(merge).collect::<Vec<_>>(), allowance)?;
        Ok(sheet)
    };
    worksheets(&book).into_iter().map(|name| read_sheet(name, &mut book, &mut allowance)).collect()
}

fn read_xls(path: &Path, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    let mut book = Xls::new(Cursor::new(bytes)).map_err(damaged(path))?;
    let (mut sheets, mut allowance) = (Vec::new(), Allowance::default());
    for name in worksheets(&book) {
        let mut sheet = sheet_named(path, &name);
        let range = book.worksheet_range(&name).map_err(damaged(path))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            if let Some(cell) =
                cell(&sheet, (top + row as u32, left + column as u32), value.clone(), false)
            {
                sheet.put(cell, &mut allowance)?;
            }
        }
        let merges = book.merge_cells_by_sheet_name(&name).map_err(damaged(path))?;
        sheet.merge(&merges.iter().map(merge).collect::<Vec<_>>(), &mut allowance)?;
        sheets.push(sheet);
    }
    Ok(sheets)
}

/// The names of the sheets that have cells, as a chart has not.
fn worksheets<R: io::Read + io::Seek>(book: &impl Reader<R>) -> Vec<String> {
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    sheets.map(|sheet| sheet.name.clone()).collect()
}

/// The position counts from 0.
pub(super) fn cell(
    sheet: &Sheet,
    (row, column): (u32, u32),
    value: Data,
    is_formula: bool,
) -> Option<Cell> {
    let (text, flaw) = match value {
        Data::Empty if is_formula => ("=…".to_owned(), Some(Flaw::UnsavedFormula)),
        Data::Empty => return None,
        Data::String(text) => (text.replace("\r\n", "\n").replace('\r', "\n"), None),
        Data::Int(_) | Data::Float(_) => (value.to_string(), None),
        Data::Bool(truth) => (truth.to_string().to_uppercase(), None),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            (value.to_string(), Some(Flaw::Date))
        }
        Data::Error(error) => (error.to_string(), Some(Flaw::ErrorValue)),
    };
    Some(Cell {
        flaw,
        ..Cell::in_table(&sheet.origin, row.saturating_add(1), column.saturating_add(1), &text)
    })
}

fn merge(Dimensions { start, end }: &Dimensions) -> Merge {
    let from_one = |first: u32, last: u32| first.saturating_add(1)..=last.saturating_add(1);
    Merge { rows: from_one(start.0, end.0), columns: from_one(start.1, end.1) }
}
