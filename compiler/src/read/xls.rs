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

use super::biff::{Record, next_record};
use super::sheet::{Allowance, Merge, Sheet};
use super::unreadable;
use super::value::put_value;
use super::workbook::{damaged, sheet_named};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;

const BEGIN: u16 = 0x0809;
const END: u16 = 0x000a;
const PASSWORD: u16 = 0x002f;
const DATE_SYSTEM: u16 = 0x0022;
const NUMBER_FORMAT: u16 = 0x041e;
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
struct Book {
    /// The name of each worksheet, and where in the stream it begins.
    sheets: Vec<(String, usize)>,
    texts: Vec<String>,
    /// The number format of each style.
    styles: Vec<u16>,
    /// Whether each of the workbook's own number formats shows a date or a time.
    formats: FxHashMap<u16, bool>,
    counts_from_1904: bool,
    is_locked: bool,
}

/// What the records of one sheet have told so far. Positions count from 0.
#[derive(Default)]
struct Found {
    values: Vec<((u32, u32), Data)>,
    merges: Vec<Merge>,
    /// A formula whose result is in a record yet to come.
    awaiting_text: Option<(u32, u32)>,
}

pub(super) fn read(path: &Path, bytes: &[u8]) -> Fallible<Vec<Sheet>> {
    let stream = workbook_stream(path, bytes)?;
    let book = Book::read(&stream).ok_or_else(|| cut_short(path))?;
    if book.is_locked {
        return Err(locked(path));
    }
    let mut starts: Vec<usize> = book.sheets.iter().map(|&(_, start)| start).collect();
    starts.sort_unstable();
    if starts.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(damaged(path)("two sheets share their cells"));
    }
    let mut allowance = Allowance::default();
    let sheets = book.sheets.iter().map(|(name, start)| {
        let next = starts.get(starts.partition_point(|other| other <= start));
        let records = stream.get(*start..next.copied().unwrap_or(stream.len()));
        book.sheet(path, name, records.unwrap_or_default(), &mut allowance)
    });
    sheets.collect()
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

impl Book {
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
                STYLE => {
                    let (_font, format) = (record.short()?, record.short()?);
                    book.styles.push(format);
                }
                SHEET => {
                    let (start, [_hidden, kind, length]) = (record.long()?, record.bytes()?);
                    let name = record.text_of(length.into())?;
                    book.sheets.extend((kind == WORKSHEET).then_some((name, start as usize)));
                }
                SHARED_TEXTS => {
                    let _counts: [u8; 8] = record.bytes()?;
                    // With more texts than this, there are too many cells as well.
                    while !record.is_over() && book.texts.len() <= limits::CELLS {
                        book.texts.push(record.text()?);
                    }
                }
                _ => {}
            }
        }
    }

    fn sheet(
        &self,
        path: &Path,
        name: &str,
        mut stream: &[u8],
        allowance: &mut Allowance,
    ) -> Fallible<Sheet> {
        let (mut sheet, mut found) = (sheet_named(path, name), Found::default());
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
            for (position, value) in found.values.drain(..) {
                // Only a formula that waits for its result is empty here.
                put_value(&mut sheet, position, value, Some("…"), allowance)?;
            }
        }
        sheet.merge(&found.merges, allowance)?;
        Ok(sheet)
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
                    let value = self.number(record.short()?, record.packed_number()?);
                    found.values.push(((row, column), value));
                }
            }
            FORMULA_TEXT => {
                let text = Data::String(record.text()?);
                found.values.extend(found.awaiting_text.take().map(|position| (position, text)));
            }
            SHARED_TEXT | TEXT | RICH_TEXT | NUMBER | PACKED_NUMBER | TRUTH_OR_ERROR | FORMULA => {
                let (position, value) = (position(&mut record)?, self.value(record)?);
                found.awaiting_text = (value == Data::Empty).then_some(position);
                found.values.push((position, value));
            }
            _ => {}
        }
        Some(())
    }

    fn value(&self, mut record: Record) -> Option<Data> {
        let style = record.short()?;
        Some(match record.kind {
            SHARED_TEXT => Data::String(self.texts.get(record.long()? as usize)?.clone()),
            TEXT | RICH_TEXT => Data::String(record.text()?),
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
        let is_date = self.styles.get(usize::from(style)).is_some_and(|format| {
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

/// Whether a number format has a day, month, year, hour or second outside its literal text.
fn shows_a_date(format: &str) -> bool {
    let format = format.to_ascii_lowercase();
    let mut letters = format.chars();
    while let Some(letter) = letters.next() {
        match letter {
            'd' | 'm' | 'y' | 'h' | 's' => return true,
            '\\' | '_' | '*' => _ = letters.next(),
            '"' => _ = letters.find(|&letter| letter == '"'),
            // `[h]` counts hours, but `[red]` is a colour.
            '[' => {
                let inside = letters.by_ref().take_while(|&letter| letter != ']');
                if inside.filter(|letter| !"hms".contains(*letter)).count() == 0 {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::shows_a_date;

    #[test]
    fn formats_of_dates_are_told_from_those_of_numbers() {
        for date in ["DD/MM/YY", "[$-409]mmm\\-yy", "[h]", "mm:ss.0"] {
            assert!(shows_a_date(date), "{date}");
        }
        for number in ["General", "0.0\" seconds\"", "0\\s", "[Red]0.00", "0.00E+00", "0_s", "@"] {
            assert!(!shows_a_date(number), "{number}");
        }
    }
}
