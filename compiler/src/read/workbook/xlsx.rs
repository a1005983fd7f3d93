//! Streams the cells of an .xlsx workbook from calamine.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxFormulaMetadata};

use super::book::{Book, damaged};
use super::package::{Archive, Package};
use super::xlsx_strikes::Strikes;
use super::xml::{Node, attribute};
use crate::diagnostic::Fallible;
use crate::read::sheet::Merge;

/// A file that can be read only so many times over. Otherwise any number of sheets could name the
/// same large part of it, and get round the limit on unpacking.
struct Metered<'a> {
    file: Cursor<&'a [u8]>,
    bytes_left: usize,
}

pub(super) fn read(book: &mut Book, archive: Archive, bytes: &[u8]) -> Fallible<()> {
    const READINGS: usize = 8;
    let (path, mut package) = (book.path, Package::open(archive));
    if has_endless_format(&mut package) {
        return Err(damaged(path)("a number format has more brackets than any can"));
    }
    let mended = package.mended().map_err(damaged(path))?;
    let bytes = mended.as_deref().unwrap_or(bytes);
    let file =
        Metered { file: Cursor::new(bytes), bytes_left: READINGS * bytes.len() + (64 << 10) };
    let mut reader = Xlsx::new(file).map_err(damaged(path))?;
    let strikes = Strikes::read(&mut package);
    // A chart can be a sheet too.
    let mut sheets = reader.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    for sheet in sheets {
        book.begin_sheet(&sheet.name, sheet.visible != SheetVisible::Visible);
        read_sheet(book, &sheet.name, &mut reader, package.is_uncalculated)?;
        strikes.find(&mut package, &sheet.name, |position| book.strike(position));
    }
    Ok(())
}

/// calamine counts a format's brackets in one byte, and would panic.
fn has_endless_format(package: &mut Package) -> bool {
    let mut is_found = false;
    package.walk_shared("styles.xml", |node| {
        if let Node::Open("numFmt", format, _) = node {
            let code = attribute(format, "formatCode").unwrap_or_default();
            is_found |= code.matches('[').count() > u8::MAX.into();
        }
    });
    is_found
}

fn read_sheet(
    book: &mut Book,
    name: &str,
    reader: &mut Xlsx<Metered>,
    is_uncalculated: bool,
) -> Fallible<()> {
    let path = book.path;
    let mut cells = reader.worksheet_cells_reader(name).map_err(damaged(path))?;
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
        book.put(found.pos, value, formula)?;
    }
    drop(cells);
    for cells in reader.merge_cells_by_sheet_name(name).map_err(damaged(path))? {
        book.merge(merge(&cells));
    }
    Ok(())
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
