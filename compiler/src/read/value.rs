//! Turns what a workbook stores in a cell into the text that later stages read.

use calamine::{Data, ExcelDateTime};

use super::sheet::{Allowance, Sheet};
use crate::cell::{Cell, Flaw};
use crate::diagnostic::Fallible;

/// Says whether that filled the cell. The position counts from 0, and the formula has no `=`.
pub(super) fn put_value(
    sheet: &mut Sheet,
    (row, column): (u32, u32),
    value: Data,
    formula: Option<&str>,
    allowance: &mut Allowance,
) -> Fallible<bool> {
    let (text, flaw) = match (value, formula) {
        (Data::Empty, None) => return Ok(false),
        (Data::Empty, Some(formula)) => (format!("={formula}"), Some(Flaw::UnsavedFormula)),
        (Data::String(text), _) => (text.replace("\r\n", "\n").replace('\r', "\n"), None),
        (Data::Float(number), _) if !number.is_finite() => ("#NUM!".into(), Some(Flaw::ErrorValue)),
        (number @ (Data::Int(_) | Data::Float(_)), _) => (number.to_string(), Some(Flaw::Value)),
        (Data::Bool(truth), _) => (truth.to_string().to_uppercase(), Some(Flaw::Value)),
        (Data::DateTime(date), _) => (shown(date), Some(Flaw::Date)),
        (Data::DateTimeIso(date) | Data::DurationIso(date), _) => (date, Some(Flaw::Date)),
        (Data::Error(error), _) => (error.to_string(), Some(Flaw::ErrorValue)),
    };
    let cell =
        Cell::in_table(&sheet.origin, row.saturating_add(1), column.saturating_add(1), &text);
    // One long run of spaces can be shared by any number of cells, and takes time in each.
    allowance.spend_bytes(&sheet.origin, text.len() - cell.text.len())?;
    let is_filled = !cell.text.is_empty();
    sheet.put(Cell { flaw, ..cell }, allowance)?;
    Ok(is_filled)
}

/// Never as its count of days, which the writer has not seen, and which in a copy would pass for a
/// number that they meant.
fn shown(date: ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_465.0;
    if !(0.0..=LAST_DAY).contains(&date.as_f64()) {
        return "(a date out of range)".into();
    }
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    let (day, time) =
        (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    match date.as_f64() {
        ..1.0 => time,
        days if days.fract() == 0.0 => day,
        _ => format!("{day} {time}"),
    }
}
