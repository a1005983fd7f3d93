//! Streams the cells of an .xlsx workbook from calamine.

use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use calamine::{Data, Dimensions, Reader, SheetType, Xlsx, XlsxFormulaMetadata};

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

/// Whether `xl/workbook.xml` asks to be calculated on opening, as those of libraries that cannot
/// calculate do. They put 0 or an empty text where a formula's result belongs.
pub(super) fn is_uncalculated(workbook: impl BufRead) -> bool {
    let mut tags = workbook.split(b'<').map_while(Result::ok);
    let settings = tags.find(|tag| tag.starts_with(b"calcPr "));
    settings.is_some_and(|tag| String::from_utf8_lossy(&tag).contains("fullCalcOnLoad=\"1\""))
}

pub(super) fn read(path: &Path, bytes: &[u8], is_uncalculated: bool) -> Fallible<Vec<Sheet>> {
    const READINGS: usize = 8;
    let file =
        Metered { file: Cursor::new(bytes), bytes_left: READINGS * bytes.len() + (64 << 10) };
    let mut book = Xlsx::new(file).map_err(damaged(path))?;
    // A chart can be a sheet too.
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let mut allowance = Allowance::default();
    names
        .iter()
        .map(|name| read_sheet(path, name, &mut book, is_uncalculated, &mut allowance))
        .collect()
}

fn read_sheet(
    path: &Path,
    name: &str,
    book: &mut Xlsx<Metered>,
    is_uncalculated: bool,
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
        let mut value: Data = found.value.into();
        if is_uncalculated && formula.is_some() && (value == 0.0 || value == "") {
            value = Data::Empty;
        }
        put_value(&mut sheet, found.pos, value, formula, allowance)?;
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
