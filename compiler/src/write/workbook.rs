//! Writes .xlsx workbooks that are pleasant to edit, and in which text stays text.

use rust_xlsxwriter::{
    Color, DocProperties, ExcelDateTime, Format, FormatAlign, Note, Workbook, Worksheet, XlsxError,
};

use super::grid::Row;
use crate::names::folded;

/// With more rows than this above it, a frozen header would take up the window.
const FROZEN_NOTES: u32 = 6;
/// Columns beyond the table that are formatted as text too, for the writer to grow into.
const SPARE_COLUMNS: usize = 12;

pub(super) fn write(sheets: &[(String, Vec<Row>)]) -> Result<Vec<u8>, XlsxError> {
    let mut book = new_workbook()?;
    let mut names = Vec::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(sheet_name(name, &mut names))?;
        fill(sheet, (0..).zip(rows))?;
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

/// A name that Excel allows, and that is not among those `taken`.
pub(super) fn sheet_name(wanted: &str, taken: &mut Vec<String>) -> String {
    let allowed = wanted.chars().map(|letter| {
        if "[]:*?/\\".contains(letter) || letter.is_control() { '_' } else { letter }
    });
    let allowed: String = allowed.collect();
    let numbered = (1..).map(|number: usize| {
        let suffix = if number > 1 { format!(" ({number})") } else { String::new() };
        let start: String = allowed.chars().take(31 - suffix.len()).collect();
        start.trim_matches('\'').to_owned() + &suffix
    });
    let mut free = numbered.filter(|name| {
        !name.is_empty() && !taken.contains(&folded(name)) && folded(name) != "history"
    });
    let name = free.next().unwrap_or_default();
    taken.push(folded(&name));
    name
}

/// As text, a cell never becomes a formula or a date, whatever is typed into it later.
pub(super) fn text_format() -> Format {
    Format::new().set_num_format("@").set_align(FormatAlign::Top)
}

/// The rows count from 0.
pub(super) fn fill<'a>(
    sheet: &mut Worksheet,
    rows: impl Iterator<Item = (u32, &'a Row)>,
) -> Result<(), XlsxError> {
    let plain = text_format().set_text_wrap();
    let header =
        text_format().set_bold().set_font_color(Color::White).set_background_color(0x2f4858);
    let note = text_format().set_italic().set_font_color(0x5f6b73);
    let (mut widths, mut frozen) = (Vec::<usize>::new(), false);
    for (number, row) in rows {
        let format = match row {
            Row::Header(_) => &header,
            Row::Note(_) => &note,
            Row::Empty | Row::Cells(_) => &plain,
        };
        for (column, text) in (0..=u16::MAX).zip(row.texts()).filter(|(_, text)| !text.is_empty()) {
            sheet.write_string_with_format(number, column, &text, format)?;
            widths.resize(widths.len().max(usize::from(column) + 1), 0);
            if !matches!(row, Row::Note(_)) {
                let longest = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
                widths[usize::from(column)] = widths[usize::from(column)].max(longest);
            }
        }
        if let Row::Header(columns) = row {
            for (position, column) in (0..=u16::MAX).zip(columns) {
                if let Some(column) = column {
                    sheet.insert_note(number, position, &help_note(column.help()))?;
                }
            }
            if !std::mem::replace(&mut frozen, true) {
                sheet.set_freeze_panes(if number <= FROZEN_NOTES { number + 1 } else { 0 }, 1)?;
            }
        }
    }
    widths.resize((widths.len() + SPARE_COLUMNS).min(16_384), 12);
    for (column, width) in (0..=u16::MAX).zip(widths) {
        sheet
            .set_column_width(column, (width + 3).clamp(10, 48) as f64)?
            .set_column_format(column, &plain)?;
    }
    Ok(())
}

pub(super) fn help_note(text: &str) -> Note {
    let lines: usize = text.lines().map(|line| 1 + line.chars().count() / 50).sum();
    Note::new(text)
        .set_author("Loiter")
        .add_author_prefix(false)
        .set_width(340)
        .set_height(24 + 18 * lines.min(30) as u32)
}
