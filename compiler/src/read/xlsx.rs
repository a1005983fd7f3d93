//! Streams the cells of an .xlsx workbook from calamine.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use calamine::{Dimensions, Reader, SheetType, Xlsx, XlsxFormulaMetadata};

use super::sheet::{Allowance, Merge, Sheet};
use super::value::put_value;
use super::workbook::{damaged, sheet_named};
use crate::diagnostic::Fallible;

/// A file that can be read only so many times over. Otherwise any number of sheets could name the
/// same large part of it, and get round the limit on unpacking.
struct Metered<'a> {
    file: Cursor<&'a [u8]>,
    bytes_left: usize,
}

pub(super) fn read(path: &Path, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    const READINGS: usize = 8;
    let file =
        Metered { file: Cursor::new(bytes), bytes_left: READINGS * bytes.len() + (64 << 10) };
    let mut book = Xlsx::new(file).map_err(damaged(path))?;
    // A chart can be a sheet too.
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let mut allowance = Allowance::default();
    names.iter().map(|name| read_sheet(path, name, &mut book, &mut allowance)).collect()
}

fn read_sheet(
    path: &Path,
    name: &str,
    book: &mut Xlsx<Metered>,
    allowance: &mut Allowance,
) -> Fallible<Sheet> {
    let mut sheet = sheet_named(path, name);
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged(path))?;
    while let Some(found) = cells.next_cell_with_formula_metadata().map_err(damaged(path))? {
        let formula = found.formula.as_ref().map(|formula| match formula {
            XlsxFormulaMetadata::Normal { formula }
            | XlsxFormulaMetadata::Shared { formula, .. } => formula.as_str(),
            _ => "…",
        });
        put_value(&mut sheet, found.pos, found.value.into(), formula, allowance)?;
    }
    drop(cells);
    let merges = book.merge_cells_by_sheet_name(name).map_err(damaged(path))?;
    sheet.merge(&merges.iter().map(merge).collect::<Vec<_>>(), allowance)?;
    Ok(sheet)
}

fn merge(Dimensions { start, end }: &Dimensions) -> Merge {
    let from_one = |first: u32, last: u32| first.saturating_add(1)..=last.saturating_add(1);
    Merge { rows: from_one(start.0, end.0), columns: from_one(start.1, end.1) }
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.bytes_left = (self.bytes_left.checked_sub(count))
            .ok_or_else(|| io::Error::other("its sheets share their cells"))?;
        Ok(count)
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
