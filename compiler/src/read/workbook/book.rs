//! Gathers what a workbook stores in its cells, as the text that later stages read.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use calamine::{Data, ExcelDateTime};

use super::placeholders::{Suspect, may_be_a_placeholder, unmasked};
use crate::cell::{Cell, Flaw, Origin};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::read::files::unreadable;
use crate::read::sheet::{Allowance, Merge, Sheet};

/// A workbook that is being read, one sheet after another. Positions count from 0.
pub(super) struct Book<'a> {
    pub path: &'a Path,
    sheets: Vec<Sheet>,
    /// By sheet. They wait until the end, since a formula can use a cell that a merge hides.
    merges: Vec<Vec<Merge>>,
    merge_count: usize,
    suspects: Vec<Suspect>,
    allowance: Allowance,
}

/// What the fonts inside one text say about a line through it.
#[derive(Clone, Copy, Default)]
pub(super) struct Runs {
    some_are_struck: bool,
    some_follow_the_cell: bool,
}

impl Runs {
    pub const PLAIN: Self = Self { some_are_struck: false, some_follow_the_cell: true };

    /// `None` for a run with no font of its own.
    pub fn add(&mut self, is_struck: Option<bool>) {
        self.some_are_struck |= is_struck == Some(true);
        self.some_follow_the_cell |= is_struck.is_none();
    }

    pub fn are_struck(self, cell_is_struck: bool) -> bool {
        self.some_are_struck || (self.some_follow_the_cell && cell_is_struck)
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

impl<'a> Book<'a> {
    pub fn new(path: &'a Path) -> Self {
        let (sheets, merges, suspects, allowance) = Default::default();
        Self { path, sheets, merges, merge_count: 0, suspects, allowance }
    }

    /// What follows goes on this sheet.
    pub fn begin_sheet(&mut self, name: &str, is_hidden: bool) {
        let mut sheet = Sheet::new(Arc::new(Origin {
            path: self.path.to_owned(),
            sheet: Some(name.to_owned()),
        }));
        sheet.is_hidden = is_hidden;
        self.sheets.push(sheet);
        self.merges.push(Vec::new());
    }

    /// Says whether that filled the cell. The formula has no `=`.
    pub fn put(
        &mut self,
        position: (u32, u32),
        value: Data,
        formula: Option<&str>,
    ) -> Fallible<bool> {
        const MOST_SUSPECTS: usize = 20_000;
        const LONGEST_FORMULA: usize = 1024;
        let (sheet, is_blank) = (self.sheets.len() - 1, value == "");
        if let Some(formula) = formula.filter(|_| self.suspects.len() < MOST_SUSPECTS)
            && may_be_a_placeholder(&value)
        {
            let formula = if formula.len() > LONGEST_FORMULA { "…" } else { formula }.to_owned();
            self.suspects.push(Suspect { sheet, position, formula, is_blank });
        }
        put_value(&mut self.sheets[sheet], position, value, formula, &mut self.allowance)
    }

    pub fn strike(&mut self, (row, column): (u32, u32)) {
        if let Some(sheet) = self.sheets.last_mut() {
            sheet.mark(row.saturating_add(1), column.saturating_add(1), Flaw::Struck);
        }
    }

    pub fn merge(&mut self, merge: Merge) {
        if let Some(merges) = self.merges.last_mut().filter(|_| self.merge_count < limits::CELLS) {
            merges.push(merge);
            self.merge_count += 1;
        }
    }

    pub fn finish(mut self) -> Fallible<Vec<Sheet>> {
        for Suspect { sheet, position, formula, .. } in unmasked(&self.sheets, self.suspects) {
            put_value(
                &mut self.sheets[sheet],
                position,
                Data::Empty,
                Some(&formula),
                &mut self.allowance,
            )?;
        }
        for (sheet, merges) in self.sheets.iter_mut().zip(&self.merges) {
            sheet.merge(merges, &mut self.allowance)?;
        }
        Ok(self.sheets)
    }
}

fn put_value(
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
