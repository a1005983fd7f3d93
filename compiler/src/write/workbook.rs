//! Writes .xlsx workbooks that are pleasant to edit, and in which text stays text.

use std::sync::Arc;

use rust_xlsxwriter::{
    Color, DocProperties, ExcelDateTime, Format, FormatAlign, Note, Workbook, Worksheet, XlsxError,
};
use rustc_hash::FxHashSet;

use super::grid::Row;
use crate::cell::{Origin, trim};
use crate::diagnostic::{Code, Diagnostic, Fallible, listed};
use crate::spelling::folded;
use crate::table::Heading;

/// What Excel has room for. It measures text in UTF-16 units.
pub(super) const ROWS: u32 = 1 << 20;
pub(super) const COLUMNS: u16 = 1 << 14;
pub(super) const CELL_UNITS: usize = 32_767;
const NOTE_UNITS: usize = 32_000;
const NAME_UNITS: usize = 31;

/// With more rows than this above it, a frozen header would take up the window.
const FROZEN_NOTES: u32 = 6;
/// Columns beyond the table that are formatted as text too, for the writer to grow into.
const SPARE_COLUMNS: usize = 12;
const WIDEST: usize = 48;

/// The part that a cell plays, which decides how it looks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Header,
    Note,
    Plain,
}

/// A worksheet that is being filled from the top down. Rows and columns count from 0.
pub(super) struct Page<'a> {
    pub sheet: &'a mut Worksheet,
    /// By [`Look`].
    formats: [Format; 3],
    widths: Vec<usize>,
    has_header: bool,
    /// Whether its headings are those of a script.
    has_help: bool,
}

/// The names of a workbook's sheets.
#[derive(Default)]
pub(super) struct SheetNames(FxHashSet<String>);

pub(super) fn write(sheets: &[(String, Vec<Row>)]) -> Result<Vec<u8>, XlsxError> {
    let (mut book, mut names) = (new_workbook()?, SheetNames::default());
    for (name, rows) in sheets {
        let mut page = Page::new(book.add_worksheet().set_name(names.take(name))?);
        for (number, row) in (0..).zip(rows) {
            let look = match row {
                Row::Header(_) => Look::Header,
                Row::Note(_) => Look::Note,
                Row::Empty | Row::Cells(_) => Look::Plain,
            };
            for (column, text) in (0..COLUMNS).zip(row.texts()).filter(|cell| !cell.1.is_empty()) {
                page.put(number, column, &text, look)?;
            }
        }
        page.finish()?;
    }
    book.save_to_buffer()
}

/// With a fixed date, so that the same content gives the same bytes.
pub(super) fn new_workbook() -> Result<Workbook, XlsxError> {
    let mut book = Workbook::new();
    book.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    Ok(book)
}

/// A script is named after its sheet, so a new name would change its id and break what includes it.
///
/// Each script comes with its name, and the name that its sheet would get.
pub(super) fn keep_names<'a>(
    scripts: impl Iterator<Item = (&'a Arc<Origin>, &'a str, String)>,
) -> Fallible<()> {
    let renamed: Vec<_> = scripts.filter(|(_, name, given)| *name != trim(given)).collect();
    let Some((first, ..)) = renamed.first() else { return Ok(()) };
    let sheets = listed(renamed.iter().map(|(_, name, _)| *name));
    let message = format!(
        "an .xlsx workbook would have to rename {sheets}, and a script is known by its sheet's name"
    );
    Err(Diagnostic::new(Code::BadValue, first.whole(), message)
        .hint("Excel allows 31 characters, none of `[ ] : * ? / \\`, no `'` at either end, no two names alike, and not `history`.")
        .hint("Rename the sheet, and whatever includes it."))
}

impl SheetNames {
    /// The nearest name that Excel allows, and that no other sheet has.
    pub fn take(&mut self, wanted: &str) -> String {
        let is_barred = |letter: char| "[]:*?/\\".contains(letter) || letter.is_control();
        let allowed = storable(start_of(wanted, NAME_UNITS)).replace(is_barred, "_");
        let mut numbered = (1..).map(|number: usize| {
            let suffix = if number > 1 { format!(" ({number})") } else { String::new() };
            start_of(&allowed, NAME_UNITS - suffix.len()).trim_matches('\'').to_owned() + &suffix
        });
        let is_free = |name: &String| {
            !name.trim().is_empty() && folded(name) != "history" && self.0.insert(folded(name))
        };
        numbered.find(is_free).unwrap_or_default()
    }
}

impl<'a> Page<'a> {
    pub fn new(sheet: &'a mut Worksheet) -> Self {
        let formats = [
            text_format().set_bold().set_font_color(Color::White).set_background_color(0x2f4858),
            text_format().set_italic().set_font_color(0x5f6b73),
            text_format().set_text_wrap(),
        ];
        Self { sheet, formats, widths: Vec::new(), has_header: false, has_help: true }
    }

    pub fn without_help(self) -> Self {
        Self { has_help: false, ..self }
    }

    /// Makes room in a column that has been begun, for what is yet to be typed there.
    pub fn widen(&mut self, column: usize) {
        self.widths[column] = WIDEST;
    }

    /// A column's name gets its help as a note, and the first header is frozen.
    pub fn put(&mut self, row: u32, column: u16, text: &str, look: Look) -> Result<(), XlsxError> {
        let format = &self.formats[look as usize];
        self.sheet.write_string_with_format(row, column, storable(text), format)?;
        let at = usize::from(column);
        self.widths.resize(self.widths.len().max(at + 1), 0);
        if look != Look::Note {
            let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
            self.widths[at] = self.widths[at].max(longest);
        }
        if look == Look::Header {
            if let (true, Heading::Known(known)) = (self.has_help, Heading::of(text)) {
                self.sheet.insert_note(row, column, &pop_up(known.help()))?;
            }
            if !std::mem::replace(&mut self.has_header, true) {
                self.sheet.set_freeze_panes(if row <= FROZEN_NOTES { row + 1 } else { 0 }, 1)?;
            }
        }
        Ok(())
    }

    /// Puts a line through a cell that has been filled.
    pub fn strike(&mut self, row: u32, column: u16, look: Look) -> Result<(), XlsxError> {
        let format = self.formats[look as usize].clone().set_font_strikethrough();
        self.sheet.set_cell_format(row, column, &format).map(drop)
    }

    pub fn finish(mut self) -> Result<(), XlsxError> {
        self.widths.resize(self.widths.len() + SPARE_COLUMNS, 12);
        for (column, width) in (0..COLUMNS).zip(self.widths) {
            self.sheet
                .set_column_width(column, (width + 3).clamp(10, WIDEST) as f64)?
                .set_column_format(column, &self.formats[Look::Plain as usize])?;
        }
        Ok(())
    }
}

/// As text, a cell never becomes a formula or a date, whatever is typed into it later.
pub(super) fn text_format() -> Format {
    const TEXT: u8 = 49;
    Format::new().set_num_format_index(TEXT).set_align(FormatAlign::Top)
}

pub(super) fn pop_up(text: &str) -> Note {
    let lines: usize = text.lines().map(|line| 1 + line.chars().count() / 50).sum();
    Note::new(storable(&shortened(text, NOTE_UNITS)))
        .set_author("Loiter")
        .add_author_prefix(false)
        .set_width(340)
        .set_height(24 + 18 * lines.min(30) as u32)
}

/// Ends in `…` if anything had to go.
pub(super) fn shortened(text: &str, units: usize) -> String {
    if start_of(text, units) == text {
        text.into()
    } else {
        format!("{}…", start_of(text, units - 1))
    }
}

fn start_of(text: &str, mut units: usize) -> &str {
    let is_beyond =
        |letter: char| units.checked_sub(letter.len_utf16()).map(|left| units = left).is_none();
    &text[..text.find(is_beyond).unwrap_or(text.len())]
}

/// XML has no way to write these two, and a spreadsheet would refuse the whole file.
fn storable(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
