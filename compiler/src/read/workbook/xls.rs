//! Reads the cells of an .xls workbook, as Excel has saved them since 1997.
//!
//! calamine's reader takes memory for every empty cell up to the furthest filled one, copies a shared
//! text for each use before anyone can count them, and panics on short records. So the few records
//! that hold values are streamed here.

use std::io::{Cursor, Read};
use std::path::Path;

use calamine::{CellErrorType, Data, ExcelDateTime, ExcelDateTimeType};
use cfb::CompoundFile;
use rustc_hash::FxHashMap;

use super::biff::{Record, RichText, next_record};
use super::book::{Book, Runs, damaged};
use super::placeholders::may_be_a_placeholder;
use super::xls_dates::shows_a_date;
use super::xls_formula::spell;
use crate::cell::trim;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::read::files::unreadable;
use crate::read::sheet::Merge;

const BEGIN: u16 = 0x0809;
const END: u16 = 0x000a;
const PASSWORD: u16 = 0x002f;
const DATE_SYSTEM: u16 = 0x0022;
const NUMBER_FORMAT: u16 = 0x041e;
const FONT: u16 = 0x0031;
const LINKED_BOOK: u16 = 0x01ae;
const LINKED_SHEETS: u16 = 0x0017;
const STYLE: u16 = 0x00e0;
const SHEET: u16 = 0x0085;
const SHARED_TEXTS: u16 = 0x00fc;
const SHARED_TEXT: u16 = 0x00fd;
const TEXT: u16 = 0x0204;
const RICH_TEXT: u16 = 0x00d6;
const NUMBER: u16 = 0x0203;
const PACKED_NUMBER: u16 = 0x027e;
const PACKED_NUMBERS: u16 = 0x00bd;
const TRUTH_OR_ERROR: u16 = 0x0205;
const FORMULA: u16 = 0x0006;
const FORMULA_TEXT: u16 = 0x0207;
const MERGES: u16 = 0x00e5;

/// What the sheets of a workbook share.
#[derive(Default)]
struct Shared {
    tabs: Vec<Tab>,
    texts: Vec<(String, Runs)>,
    /// Whether each font is struck through.
    fonts: Vec<bool>,
    /// The font and number format of each style.
    styles: Vec<(u16, u16)>,
    /// Whether each workbook that formulas name is this one.
    linked_books: Vec<bool>,
    /// The tab for each index by which formulas name a sheet, if it is one of this workbook.
    linked_tabs: Vec<Option<u16>>,
    /// Whether each of the workbook's own number formats shows a date or a time.
    formats: FxHashMap<u16, bool>,
    counts_from_1904: bool,
    is_locked: bool,
}

/// A sheet of any kind.
struct Tab {
    name: String,
    /// Where in the stream its records begin.
    start: usize,
    is_worksheet: bool,
    is_hidden: bool,
}

/// What a record says about a cell. Its position counts from 0.
#[derive(Clone)]
struct Stored {
    position: (u32, u32),
    value: Data,
    formula: Option<String>,
    is_struck: bool,
}

/// What the records of one sheet have told so far.
#[derive(Default)]
struct Found {
    cells: Vec<Stored>,
    merges: Vec<Merge>,
    /// A formula whose result is in a record yet to come.
    awaiting_text: Option<Stored>,
}

pub(super) fn read(book: &mut Book, bytes: &[u8]) -> Fallible<()> {
    let path = book.path;
    let stream = workbook_stream(path, bytes)?;
    let shared = Shared::read(&stream).ok_or_else(|| cut_short(path))?;
    if shared.is_locked {
        return Err(locked(path));
    }
    let worksheets = || shared.tabs.iter().filter(|tab| tab.is_worksheet);
    let mut starts: Vec<usize> = worksheets().map(|tab| tab.start).collect();
    starts.sort_unstable();
    if starts.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(damaged(path)("two sheets share their cells"));
    }
    for Tab { name, start, is_hidden, .. } in worksheets() {
        let next = starts.get(starts.partition_point(|other| other <= start));
        let records = stream.get(*start..next.copied().unwrap_or(stream.len()));
        book.begin_sheet(name, *is_hidden);
        shared.sheet(book, records.unwrap_or_default())?;
    }
    Ok(())
}

fn workbook_stream(path: &Path, bytes: &[u8]) -> Fallible<Vec<u8>> {
    let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(damaged(path))?;
    if file.is_stream("EncryptedPackage") {
        return Err(locked(path));
    }
    if file.is_stream("Book") && !file.is_stream("Workbook") {
        return Err(unreadable(path, "this workbook is in the format of Excel 95 or earlier")
            .hint("Open it in a spreadsheet program and save it as .xlsx."));
    }
    let mut stream = Vec::new();
    file.open_stream("Workbook")
        .and_then(|part| part.take(bytes.len() as u64).read_to_end(&mut stream))
        .map_err(damaged(path))?;
    Ok(stream)
}

fn locked(path: &Path) -> Diagnostic {
    unreadable(path, "this workbook is locked with a password").hint("Save it without one.")
}

fn cut_short(path: &Path) -> Diagnostic {
    damaged(path)("a record is incomplete")
}

impl Shared {
    fn read(mut stream: &[u8]) -> Option<Self> {
        const EXCEL_97: u16 = 0x0600;
        const WORKSHEET: u8 = 0;
        let mut book = Self::default();
        let mut first = next_record(&mut stream)?;
        if (first.kind, first.short()?) != (BEGIN, EXCEL_97) {
            return None;
        }
        loop {
            let mut record = next_record(&mut stream)?;
            match record.kind {
                END => return Some(book),
                PASSWORD => return Some(Self { is_locked: true, ..book }),
                DATE_SYSTEM => book.counts_from_1904 = record.short()? == 1,
                NUMBER_FORMAT => {
                    book.formats.insert(record.short()?, shows_a_date(&record.text()?));
                }
                FONT => {
                    const STRUCK: u16 = 8;
                    let (_height, flags) = (record.short()?, record.short()?);
                    // No font has the number 4.
                    book.fonts.extend((book.fonts.len() == 4).then_some(false));
                    book.fonts.push(flags & STRUCK != 0);
                }
                STYLE => book.styles.push((record.short()?, record.short()?)),
                SHEET => {
                    let (start, [state, kind, length]) = (record.long()? as usize, record.bytes()?);
                    let (name, is_hidden) = (record.text_of(length.into())?, state & 3 != 0);
                    book.tabs.push(Tab { name, start, is_worksheet: kind == WORKSHEET, is_hidden });
                }
                LINKED_BOOK => book.linked_books.push(matches!(record.bytes(), Some([_, _, 1, 4]))),
                LINKED_SHEETS => {
                    let _count = record.short();
                    while let (Some(linked), Some(first), Some(last)) =
                        (record.short(), record.short(), record.short())
                    {
                        let is_own = book.linked_books.get(usize::from(linked)) == Some(&true);
                        book.linked_tabs.push((is_own && first == last).then_some(first));
                    }
                }
                SHARED_TEXTS => {
                    let _counts: [u8; 8] = record.bytes()?;
                    // With more texts than this, there are too many cells as well.
                    while !record.is_over() && book.texts.len() <= limits::CELLS {
                        let length = record.short()?;
                        book.texts.push(book.text(record.rich_text_of(length)?));
                    }
                }
                _ => {}
            }
        }
    }

    fn sheet(&self, book: &mut Book, mut stream: &[u8]) -> Fallible<()> {
        let (path, mut found) = (book.path, Found::default());
        next_record(&mut stream).filter(|first| first.kind == BEGIN).ok_or(cut_short(path))?;
        // A chart on the sheet has records of its own, with copies of the numbers that it shows.
        let mut depth = 1;
        while depth > 0 {
            let record = next_record(&mut stream).ok_or_else(|| cut_short(path))?;
            match record.kind {
                BEGIN => depth += 1,
                END => depth -= 1,
                _ if depth == 1 => self.take(record, &mut found).ok_or_else(|| cut_short(path))?,
                _ => {}
            }
            for Stored { position, value, formula, is_struck } in found.cells.drain(..) {
                if book.put(position, value, formula.as_deref())? && is_struck {
                    book.strike(position);
                }
            }
            found.merges.drain(..).for_each(|merge| book.merge(merge));
        }
        Ok(())
    }

    fn take(&self, mut record: Record, found: &mut Found) -> Option<()> {
        match record.kind {
            MERGES => {
                for _ in 0..record.short()? {
                    let mut edge = || record.short().map(|edge| u32::from(edge) + 1);
                    found
                        .merges
                        .push(Merge { rows: edge()?..=edge()?, columns: edge()?..=edge()? });
                }
            }
            PACKED_NUMBERS => {
                let (row, first) = position(&mut record)?;
                for column in (first..).take(record.remaining() / 6) {
                    let style = record.short()?;
                    let (value, is_struck) =
                        (self.number(style, record.packed_number()?), self.is_struck(style));
                    found.cells.push(Stored {
                        position: (row, column),
                        value,
                        formula: None,
                        is_struck,
                    });
                }
            }
            FORMULA_TEXT => {
                let value = Data::String(record.text()?);
                found.cells.extend(found.awaiting_text.take().map(|cell| Stored { value, ..cell }));
            }
            SHARED_TEXT | TEXT | RICH_TEXT | NUMBER | PACKED_NUMBER | TRUTH_OR_ERROR | FORMULA => {
                let cell = self.cell(record)?;
                found.awaiting_text = (cell.value == Data::Empty).then(|| cell.clone());
                found.cells.push(cell);
            }
            _ => {}
        }
        Some(())
    }

    fn cell(&self, mut record: Record) -> Option<Stored> {
        let (position, style) = (position(&mut record)?, record.short()?);
        let (text, runs) = match record.kind {
            SHARED_TEXT => self.texts.get(record.long()? as usize)?.clone(),
            TEXT | RICH_TEXT => {
                let length = record.short()?;
                let (units, _) = record.rich_text_of(length)?;
                let runs = record.short().and_then(|count| record.runs(count));
                self.text((units, runs.unwrap_or_default()))
            }
            kind => {
                let value = self.value(style, &mut record)?;
                let formula = (kind == FORMULA).then(|| {
                    // Only a result that may be a placeholder needs its formula.
                    let is_suspect = may_be_a_placeholder(&value) && record.remaining() < 1024;
                    is_suspect
                        .then(|| spell(record, |link| self.linked_sheet(link)))
                        .flatten()
                        .unwrap_or("…".into())
                });
                return Some(Stored { position, value, formula, is_struck: self.is_struck(style) });
            }
        };
        let is_struck = runs.are_struck(self.is_struck(style));
        Some(Stored { position, value: Data::String(text), formula: None, is_struck })
    }

    fn text(&self, (units, changes): RichText) -> (String, Runs) {
        let (mut runs, mut start, mut is_struck) = (Runs::default(), 0, None);
        for (at, font) in changes.into_iter().chain([(u16::MAX, 0)]) {
            let end = usize::from(at).clamp(start, units.len());
            if !trim(&String::from_utf16_lossy(&units[start..end])).is_empty() {
                runs.add(is_struck);
            }
            (start, is_struck) = (end, self.fonts.get(usize::from(font)).copied());
        }
        (String::from_utf16_lossy(&units), runs)
    }

    fn is_struck(&self, style: u16) -> bool {
        let font = self.styles.get(usize::from(style)).map(|&(font, _)| usize::from(font));
        font.and_then(|font| self.fonts.get(font)) == Some(&true)
    }

    fn linked_sheet(&self, link: u16) -> Option<&str> {
        let tab = (*self.linked_tabs.get(usize::from(link))?)?;
        Some(&self.tabs.get(usize::from(tab))?.name)
    }

    fn value(&self, style: u16, record: &mut Record) -> Option<Data> {
        Some(match record.kind {
            NUMBER => self.number(style, f64::from_le_bytes(record.bytes()?)),
            PACKED_NUMBER => self.number(style, record.packed_number()?),
            TRUTH_OR_ERROR => match record.bytes()? {
                [truth, 0] => Data::Bool(truth != 0),
                [code, _] => error(code),
            },
            _ => match record.bytes::<8>()? {
                [0, .., 0xff, 0xff] => Data::Empty,
                [1, _, truth, .., 0xff, 0xff] => Data::Bool(truth != 0),
                [2, _, code, .., 0xff, 0xff] => error(code),
                [3, .., 0xff, 0xff] => Data::String(String::new()),
                number => self.number(style, f64::from_le_bytes(number)),
            },
        })
    }

    /// Only its format tells a date from a number.
    fn number(&self, style: u16, number: f64) -> Data {
        let is_date = self.styles.get(usize::from(style)).is_some_and(|(_, format)| {
            let is_built_in_date =
                matches!(format, 14..=22 | 27..=36 | 45..=47 | 50..=58 | 71..=81);
            self.formats.get(format).copied().unwrap_or(is_built_in_date)
        });
        if is_date {
            let kind = ExcelDateTimeType::DateTime;
            Data::DateTime(ExcelDateTime::new(number, kind, self.counts_from_1904))
        } else {
            Data::Float(number)
        }
    }
}

fn position(record: &mut Record) -> Option<(u32, u32)> {
    Some((record.short()?.into(), record.short()?.into()))
}

fn error(code: u8) -> Data {
    Data::Error(match code {
        0x00 => CellErrorType::Null,
        0x07 => CellErrorType::Div0,
        0x0f => CellErrorType::Value,
        0x17 => CellErrorType::Ref,
        0x1d => CellErrorType::Name,
        0x24 => CellErrorType::Num,
        _ => CellErrorType::NA,
    })
}
